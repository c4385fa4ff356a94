//! A bulk index by each engine, as whole processes, into empty folders.

use std::process::Command;

use anyhow::{Context, Result};
use inkdex_baselines::Language;
use serde_json::Value;

use super::{Comparison, Contestant, Rival};
use crate::lab::folder_bytes;
use crate::process::{self, Run};
use crate::report::{Table, Target, megabytes};

impl Comparison {
    pub(super) fn bulk(&self, targets: &mut Table) -> Result<()> {
        let Self { lab, subject, rivals, .. } = self;
        let engines: Vec<_> = [None].into_iter().chain(rivals.iter().map(Some)).collect();
        let runs = process::race(lab.runs, &engines, |engine| match engine {
            None => lab.index(&subject.corpus, &lab.empty_folder("bulk")?, &[]),
            Some(contestant) => self.build_rival(contestant),
        })?;
        let (ours, source) = (&runs[0], subject.source_bytes);
        let index_bytes = folder_bytes(&lab.path("bulk"))?;
        let mut table = Table::of_builds(format!("Bulk index, median of {}", lab.runs));
        table.build("Inkdex", ours, source, index_bytes);
        let (is_english, mut tantivy) = (subject.language == Language::English, Vec::new());
        for (Contestant { rival, index, .. }, theirs) in rivals.iter().zip(&runs[1..]) {
            table.build(rival.name(), theirs, source, folder_bytes(index)?);
            let gain = theirs.seconds / ours.seconds;
            if *rival == Rival::Fts5 {
                let floor = Target::AtLeast(if is_english { 4.0 } else { 12.0 });
                targets.target("Index speed / FTS5", gain, floor);
            } else {
                tantivy.push(gain);
            }
        }
        if let Some(gain) = tantivy.into_iter().reduce(f64::min) {
            let floor = Target::AtLeast(if is_english { 8.0 } else { 10.0 });
            targets.target("Index speed / the faster Tantivy", gain, floor);
        }
        println!("{table}");

        let largest = if is_english { 1.0 } else { 1.5 };
        let size = index_bytes as f64 / source as f64;
        targets.target("Index size / source", size, Target::AtMost(largest));
        targets.target("Peak memory, MB", megabytes(ours.peak_bytes), Target::PEAK_MEGABYTES);
        stages(ours, targets)
    }

    pub(super) fn build_rival(&self, contestant: &Contestant) -> Result<Run> {
        process::measure(
            Command::new(&contestant.program)
                .args(["index", self.subject.language.name()])
                .arg(&self.passages)
                .arg(self.lab.empty_folder(contestant.rival.name())?),
        )
    }
}

fn stages(run: &Run, targets: &mut Table) -> Result<()> {
    let report: Value = serde_json::from_str(&run.stdout)?;
    let mut table = Table::new("Inkdex's stages", &["", "Seconds", "Share %"]);
    let mut writer = f64::NAN;
    for stage in report["stages"].as_array().context("a report without `stages`")? {
        let number = |field: &str| stage[field].as_f64().context("a stage without its times");
        let (name, share) = (stage["name"].as_str().unwrap_or_default(), number("share")? * 100.0);
        table.row([name.into(), format!("{:.3}", number("seconds")?), format!("{share:.1}")]);
        if name == "write" {
            writer = share;
        }
    }
    println!("{table}");
    targets.target("The writer's share, %", writer, Target::AtMost(15.0));
    Ok(())
}
