//! `inkdex quote` as a whole command, beside ripgrep, on phrases of each length.

use anyhow::{Result, ensure};
use inkdex_baselines::{Queries, Timings};

use super::Comparison;
use crate::queries::opening;
use crate::report::{Table, Target, milliseconds};
use crate::ripgrep;

/// In words, or in Han characters.
const LENGTHS: [usize; 5] = [1, 2, 3, 4, 8];
const PHRASES: usize = 41;

impl Comparison {
    /// Phrases are cut from the text at random, so a common one is drawn as often as it is written.
    pub(super) fn quotes(&self, queries: &Queries, targets: &mut Table) -> Result<()> {
        let Self { subject, lab, .. } = self;
        let quote = |phrase: &str| {
            let mut command = lab.inkdex(&subject.indexes);
            let output = command.arg("quote").arg(&subject.corpus).arg(phrase).output()?;
            ensure!(output.status.success(), "cannot quote {phrase:?}");
            Ok(1)
        };
        let header = ["Length", "Inkdex ms", "ripgrep ms", "Ratio", "Worst", "Its phrase"];
        let mut table = Table::new(format!("Quotes as commands, median of {PHRASES}"), &header);
        let mut worst = 0.0;
        for length in LENGTHS {
            let (mut ours, mut theirs) = (Timings::default(), Timings::default());
            let mut ratios = Vec::new();
            for query in queries.timed.iter().take(PHRASES) {
                let phrase = opening(subject.language, query, length);
                let once = Queries { warm_up: Vec::new(), timed: vec![phrase.clone()] };
                let our = once.time(quote)?.percentile(50);
                let their =
                    once.time(|it| ripgrep::matches(&subject.corpus, it, &[]))?.percentile(50);
                ours.milliseconds.push(our);
                theirs.milliseconds.push(their);
                ratios.push((our / their, phrase));
            }
            ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (median, (highest, phrase)) =
                (ratios[ratios.len() / 2].0, &ratios[ratios.len() - 1]);
            table.row([
                length.to_string(),
                milliseconds(ours.percentile(50)),
                milliseconds(theirs.percentile(50)),
                format!("{median:.2}"),
                format!("{highest:.2}"),
                phrase.clone(),
            ]);
            worst = highest.max(worst);
        }
        println!("{table}");
        targets.target("The worst quote / ripgrep", worst, Target::AtMost(0.5));
        Ok(())
    }
}
