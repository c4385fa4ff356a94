//! This build of Inkdex beside an earlier one: a bulk index, and whole `search` calls.

use std::path::Path;

use anyhow::Result;
use inkdex_baselines::{Queries, Timings};

use super::Comparison;
use crate::client::Client;
use crate::lab::folder_bytes;
use crate::process;
use crate::report::{Table, Target};

/// The two servers take turns, each with this many queries, so a slow spell hits both alike.
const QUERIES_A_TURN: usize = 20;

impl Comparison {
    pub(super) fn earlier(
        &self,
        program: &Path,
        queries: &Queries,
        targets: &mut Table,
    ) -> Result<()> {
        let Self { lab, subject, .. } = self;
        let names = ["this build", "the earlier build"];
        let command = |name: &str| match name == names[0] {
            true => lab.inkdex(&lab.path(name)),
            false => lab.command(program, &lab.path(name)),
        };
        let runs = process::race(lab.runs, &names, |name| {
            lab.empty_folder(name)?;
            process::measure(command(name).arg("index").arg(&subject.corpus).arg("--json"))
        })?;
        let mut builds = Table::of_builds(format!("Two builds, median of {}", lab.runs));
        let mut servers = Vec::new();
        for (name, run) in names.into_iter().zip(&runs) {
            builds.build(name, run, subject.source_bytes, folder_bytes(&lab.path(name))?);
            let mut client = Client::start(command(name).arg("serve").arg(&subject.corpus))?;
            servers.push((client.resolve(&subject.corpus)?, client, Timings::default()));
        }
        let mut warm_up = queries.warm_up.clone();
        for timed in queries.timed.chunks(QUERIES_A_TURN) {
            let turn = Queries { warm_up: std::mem::take(&mut warm_up), timed: timed.to_vec() };
            for (work, client, all) in &mut servers {
                let timings = turn.time(|query| client.explore(work, "search", query))?;
                all.milliseconds.extend(timings.milliseconds);
                all.results += timings.results;
            }
        }
        let mut calls = Table::of_timings("Two builds' search calls");
        names.iter().zip(&servers).for_each(|(name, server)| calls.timings(name, &server.2));
        println!("{builds}\n{calls}");
        let most = Target::AtMost(1.0);
        targets.target("Index time / the earlier build", runs[0].seconds / runs[1].seconds, most);
        let ratio = servers[0].2.percentile(50) / servers[1].2.percentile(50);
        targets.target("A search call / the earlier build", ratio, most);
        Ok(())
    }
}
