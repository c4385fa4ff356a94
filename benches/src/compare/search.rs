//! The same queries on each engine, and as whole tool calls.

use std::fs;
use std::process::Command;

use anyhow::Result;
use inkdex_baselines::{Language, Queries, Timings};

use super::{Comparison, Rival};
use crate::lab::read_through;
use crate::process;
use crate::report::{Table, Target};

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
        read_through(&self.subject.indexes)?;
        let ours = self.subject.time_retrieval(queries)?;
        table.timings("Inkdex", &ours);
        let (mut fts5, mut tantivy) = (None, Vec::new());
        for contestant in &self.rivals {
            if !contestant.index.exists() {
                self.build_rival(contestant)?;
            }
            read_through(&contestant.index)?;
            let mut command = Command::new(&contestant.program);
            command.args(["query", self.subject.language.name()]).arg(&file).arg(&contestant.index);
            let theirs: Timings = serde_json::from_str(&process::measure(&command)?.stdout)?;
            table.timings(contestant.rival.name(), &theirs);
            match contestant.rival {
                Rival::Fts5 => fts5 = Some(theirs),
                Rival::Tantivy | Rival::TantivyTuned => tantivy.push(theirs),
            }
        }
        for (percent, most) in [(50, 0.25), (95, 1.0)] {
            if let Some(theirs) = tantivy.iter().map(|it| it.percentile(percent)).reduce(f64::min) {
                let measure = format!("Top-10 time / the faster Tantivy, p{percent}");
                targets.target(&measure, ours.percentile(percent) / theirs, Target::AtMost(most));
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
        println!("{table}");
        if let Some(fts5) = fts5.filter(|_| self.subject.language == Language::English) {
            let ratio = fts5.percentile(50) / search.percentile(50);
            targets.target("FTS5's bare query / a search call", ratio, Target::AtLeast(20.0));
        }
        let ratio = quote.percentile(50) / search.percentile(50);
        targets.target("A quote call / a search call", ratio, Target::AtMost(3.0));
        Ok(())
    }
}
