//! An incremental run with nothing changed and after one edit, on a copy of the corpus.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Comparison;
use crate::lab;
use crate::process;
use crate::report::{Table, Target};

/// These processes last milliseconds, so they get more runs than a bulk index does.
const MORE_RUNS: usize = 7;

enum Step {
    Walk,
    Unchanged,
    Edited,
}

impl Comparison {
    pub(super) fn reindex(&self, targets: &mut Table) -> Result<()> {
        let Self { lab, subject, .. } = self;
        let (copy, mut texts) = (lab.empty_folder("copy")?, Vec::new());
        for file in lab::files(&subject.corpus)? {
            let target = copy.join(file.strip_prefix(&subject.corpus)?);
            fs::create_dir_all(target.parent().context("a file without a folder")?)?;
            let size = std::io::copy(&mut File::open(&file)?, &mut File::create(&target)?)?;
            if file.extension().is_some_and(|extension| extension == "txt" || extension == "md") {
                texts.push((size, target));
            }
        }
        texts.sort();
        let (_, edited) = texts.get(texts.len() / 2).context("there is no text file to edit")?;
        let indexes = lab.path("reindex");
        let build = |_| lab.index(&copy, &lab.empty_folder("reindex")?, &[]);
        let rebuild = process::median((0..lab.runs).map(build).collect::<Result<_>>()?)?;

        let walk = lab.baseline("walk")?;
        let update = |expected: u64| {
            let run = lab.index(&copy, &indexes, &[])?;
            let report: Value = serde_json::from_str(&run.stdout)?;
            let updated =
                report["stats"]["updated"].as_u64().context("a report without `stats`")?;
            ensure!(updated.min(1) == expected, "{updated} documents were updated");
            Ok(run)
        };
        let steps = [Step::Walk, Step::Unchanged, Step::Edited];
        let runs = process::race(lab.runs * MORE_RUNS, &steps, |step| match step {
            Step::Walk => process::measure(Command::new(&walk).arg(&copy)),
            Step::Unchanged => update(0),
            Step::Edited => {
                File::options().append(true).open(edited)?.write_all(b"One more line.\n")?;
                update(1)
            }
        })?;

        let mut table = Table::new("Reindex, whole processes", &["", "ms"]);
        let names = ["List and stat", "Nothing changed", "A file of median size edited", "Rebuild"];
        for (name, run) in names.into_iter().zip(runs.iter().chain([&rebuild])) {
            table.row([name.into(), format!("{:.1}", run.seconds * 1e3)]);
        }
        println!("{table}");
        let [walk, unchanged, edited] = [0, 1, 2].map(|step| runs[step].seconds);
        targets.target("Nothing changed / list and stat", unchanged / walk, Target::AtMost(2.0));
        let beyond = (edited - 2.0 * walk) / rebuild.seconds * 100.0;
        targets.target("One edit, less two listings, % of a rebuild", beyond, Target::AtMost(3.0));
        Ok(())
    }
}
