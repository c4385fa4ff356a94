//! The same queries on each engine, and as whole tool calls.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use inkdex_baselines::{Language, Queries, Timings};
use serde_json::json;

use super::{Comparison, Rival};
use crate::queries::opening;
use crate::report::{Table, Target};
use crate::{process, ripgrep};

const PHRASES_TRIED: usize = 100;

impl Comparison {
    /// Returns FTS5's timings, which a whole call is also held against.
    pub(super) fn retrieval(
        &self,
        queries: &Queries,
        targets: &mut Table,
    ) -> Result<Option<Timings>> {
        let file = self.lab.path("queries.json");
        fs::write(&file, serde_json::to_vec(queries)?)?;
        let mut table = Table::of_timings("Top 10 of eight terms, in process");
        let ours = self.subject.time_retrieval(queries)?;
        table.timings("Inkdex", &ours);
        let mut fts5 = None;
        for contestant in &self.rivals {
            if !contestant.index.exists() {
                self.build_rival(contestant)?;
            }
            let mut command = Command::new(&contestant.program);
            command.args(["query", self.subject.language.name()]).arg(&file).arg(&contestant.index);
            let theirs: Timings = serde_json::from_str(&process::measure(&command)?.stdout)?;
            table.timings(contestant.rival.name(), &theirs);
            match contestant.rival {
                Rival::Fts5 => fts5 = Some(theirs),
                Rival::Tantivy => {
                    for percent in [50, 95] {
                        let ratio = ours.percentile(percent) / theirs.percentile(percent);
                        let measure = format!("Top-10 time / Tantivy, p{percent}");
                        targets.target(&measure, ratio, Target::AtMost(1.0));
                    }
                }
            }
        }
        println!("{table}");
        Ok(fts5)
    }

    pub(super) fn calls(
        &self,
        queries: &Queries,
        fts5: Option<&Timings>,
        targets: &mut Table,
    ) -> Result<()> {
        // A server each, so that neither finds the other's passages in a cache.
        let time = |operation| {
            let (mut client, work) = self.subject.serve(&self.lab)?;
            queries.time(|query| client.explore(&work, operation, query))
        };
        let (search, quote) = (time("search")?, time("quote")?);
        let mut table = Table::of_timings("Whole calls over stdio, with the client's JSON parsing");
        table.timings("search", &search);
        table.timings("quote", &quote);
        self.common_quotes(queries, &mut table, targets)?;
        println!("{table}");
        if let Some(fts5) = fts5.filter(|_| self.subject.language == Language::English) {
            let ratio = fts5.percentile(50) / search.percentile(50);
            targets.target("FTS5's bare query / a search call", ratio, Target::AtLeast(20.0));
        }
        let ratio = quote.percentile(50) / search.percentile(50);
        targets.target("A quote call / a search call", ratio, Target::AtMost(3.0));
        Ok(())
    }

    /// Phrases that occur over 1,000 times, beside ripgrep if it is installed. Results are matches.
    fn common_quotes(
        &self,
        queries: &Queries,
        table: &mut Table,
        targets: &mut Table,
    ) -> Result<()> {
        let Self { subject, lab, .. } = self;
        let (mut client, work) = subject.serve(lab)?;
        let mut count = |phrase: &str| {
            let arguments = json!({"workRef": work, "operation": "quote", "query": phrase});
            let data = client.data("writing_explore", arguments)?;
            Ok(data["metrics"]["candidateCount"].as_u64().context("a reply without a count")?
                as usize)
        };
        let openings = queries.timed.iter().map(|query| opening(subject.language, query));
        let mut common = Vec::new();
        for phrase in openings.take(PHRASES_TRIED).collect::<BTreeSet<_>>() {
            if count(&phrase)? > 1_000 {
                common.push(phrase);
            }
        }
        if common.is_empty() || !process::is_installed("rg") {
            return Ok(());
        }
        // Warm on both sides: ripgrep's files are in the page cache.
        let common = Queries { warm_up: Vec::new(), timed: common };
        let ours = common.time(count)?;
        let theirs = common.time(|phrase| ripgrep::matches(&subject.corpus, phrase, &[]))?;
        table.timings("quote, a common phrase", &ours);
        table.timings("ripgrep, the same phrase", &theirs);
        let ratio = ours.percentile(50) / theirs.percentile(50);
        targets.target("A common quote / ripgrep", ratio, Target::AtMost(1.0));
        Ok(())
    }
}
