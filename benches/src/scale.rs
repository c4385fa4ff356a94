//! A corpus beside one ten times its size, made by the same recipe and asked the same queries.

use anyhow::Result;

use crate::corpus::Recipe;
use crate::lab::{Lab, LabOptions};
use crate::process;
use crate::queries::QueryOptions;
use crate::report::{Table, Target, megabytes};
use crate::subject::Subject;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    queries: QueryOptions,
    #[command(flatten)]
    lab: LabOptions,
    #[command(flatten, next_help_heading = "The smaller corpus")]
    recipe: Recipe,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let mut builds = Table::of_builds(format!("Bulk index, median of {}", lab.runs));
    let mut searches = Table::of_timings("Queries");
    let (mut asked, mut figures, mut peak) = (None, Vec::new(), 0);
    for factor in [1, 10] {
        let recipe =
            Recipe { megabytes: options.recipe.megabytes * factor, ..options.recipe.clone() };
        let corpus = lab.empty_folder("corpus")?;
        recipe.write(&corpus)?;
        let mut runs = Vec::new();
        for _ in 1..lab.runs {
            runs.push(lab.index(&corpus, &lab.empty_folder("inkdex")?, &[])?);
        }
        let subject = Subject::index(&lab, &corpus, "inkdex")?;
        runs.push(subject.build.clone());
        let build = process::median(runs)?;
        let name = format!("{} MB, {} files", recipe.megabytes, subject.report["files"]);
        builds.build(&name, &build, subject.source_bytes, subject.index_bytes);
        peak = peak.max(build.peak_bytes);

        let queries = match &asked {
            Some(queries) => queries,
            None => asked.insert(subject.queries(options.queries)?),
        };
        let top = subject.time_retrieval(queries)?;
        let (mut client, work) = subject.serve(&lab)?;
        let calls = queries.time(|query| client.explore(&work, "search", query))?;
        searches.timings(&format!("{name}: top 10"), &top);
        searches.timings(&format!("{name}: search call"), &calls);
        figures.push([build.seconds, top.percentile(50), calls.percentile(50)]);
    }
    let mut targets = Table::of_targets();
    let limits = [("Index time", 11.0), ("Top-10 time", 6.0), ("Search call time", 6.0)];
    for (column, (name, limit)) in limits.into_iter().enumerate() {
        let growth = figures[1][column] / figures[0][column];
        targets.target(&format!("{name}, larger / smaller"), growth, Target::AtMost(limit));
    }
    targets.target("Peak memory, MB", megabytes(peak), Target::PEAK_MEGABYTES);
    print!("{builds}\n{searches}\n{targets}");
    Ok(())
}
