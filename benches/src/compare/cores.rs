//! One job against two, on the corpus and on one file that holds all of its text.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::Result;
use inkdex_baselines::passages;

use super::Comparison;
use crate::lab::folder_bytes;
use crate::process;
use crate::report::{Table, Target};

impl Comparison {
    pub(super) fn cores(&self, targets: &mut Table) -> Result<()> {
        let Self { lab, subject, .. } = self;
        let huge = lab.empty_folder("huge")?;
        let mut file = BufWriter::new(File::create(huge.join("all.txt"))?);
        for passage in passages::read(&self.passages)? {
            file.write_all(passage?.as_bytes())?;
        }
        file.into_inner()?.sync_all()?;

        let mut table = Table::of_builds(format!("Use of cores, median of {}", lab.runs));
        let one_file = ("one file", &huge, folder_bytes(&huge)?);
        for (name, corpus, bytes) in [("corpus", &subject.corpus, subject.source_bytes), one_file] {
            let jobs = ["1", "2"];
            let runs = process::race(lab.runs, &jobs, |jobs| {
                lab.index(corpus, &lab.empty_folder(jobs)?, &["--jobs", jobs])
            })?;
            for (jobs, run) in jobs.iter().zip(&runs) {
                table.build(
                    &format!("{name}, --jobs {jobs}"),
                    run,
                    bytes,
                    folder_bytes(&lab.path(jobs))?,
                );
            }
            let gain = runs[0].seconds / runs[1].seconds;
            targets.target(&format!("Two jobs / one, {name}"), gain, Target::AtLeast(1.7));
        }
        println!("{table}");
        Ok(())
    }
}
