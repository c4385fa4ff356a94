//! A corpus beside one ten times its size, made by the same recipe and asked the same queries.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::corpus::Recipe;
use crate::lab::{Lab, LabOptions, folder_bytes, read_through};
use crate::process;
use crate::queries::QueryOptions;
use crate::report::{Table, Target, megabytes};
use crate::subject::Subject;

#[derive(clap::Args)]
pub struct Options {
    /// Two corpora that `corpus` has made. Without them, both are made for this run.
    #[arg(num_args = 2, value_names = ["SMALLER", "LARGER"])]
    corpora: Vec<PathBuf>,
    /// Merge each index before it is queried, as a server would have when idle.
    #[arg(long)]
    compact: bool,
    /// Do not read each corpus and index into the system's cache before it is timed.
    #[arg(long)]
    as_left: bool,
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
    let mut targets = Table::of_targets();
    let (mut asked, mut figures) = (None, Vec::new());
    let mut corpora = options.corpora.clone();
    for factor in [1, 10].into_iter().skip(corpora.len()) {
        let made = lab.empty_folder(&format!("corpus-{factor}"))?;
        let megabytes = options.recipe.megabytes * factor;
        Recipe { megabytes, ..options.recipe.clone() }.write(&made)?;
        corpora.push(made);
    }
    let warm = |folder: &Path| if options.as_left { Ok(()) } else { read_through(folder) };
    // The sizes take turns, since the machine's speed drifts in the minutes that this takes.
    let mut all_runs = [Vec::new(), Vec::new()];
    for _ in 1..lab.runs {
        for (corpus, runs) in corpora.iter().zip(&mut all_runs) {
            let indexes = lab.empty_folder("inkdex")?;
            runs.push(warm(corpus).and_then(|()| lab.index(corpus, &indexes, &[]))?);
        }
    }
    for (corpus, mut runs) in corpora.iter().zip(all_runs) {
        warm(corpus)?;
        let subject = Subject::index(&lab, corpus, "inkdex")?;
        runs.push(subject.build.clone());
        let (build, bytes) = (process::median(runs)?, subject.source_bytes);
        let name = format!("{:.0} MB, {} files", megabytes(bytes), subject.report["files"]);
        builds.build(&name, &build, bytes, subject.index_bytes);
        let mut peak = build.peak_bytes;
        if options.compact {
            let run = lab.index(corpus, &subject.indexes, &["--compact"])?;
            builds.build("then compacted", &run, bytes, folder_bytes(&subject.indexes)?);
            peak = peak.max(run.peak_bytes);
        }
        targets.target(
            &format!("{name}: peak MB, indexing"),
            megabytes(peak),
            Target::PEAK_MEGABYTES,
        );

        let queries = match &asked {
            Some(queries) => queries,
            None => asked.insert(subject.queries(options.queries)?),
        };
        let top = warm(&subject.indexes).and_then(|()| subject.time_retrieval(queries))?;
        warm(&subject.indexes)?;
        let (mut client, work) = subject.serve(&lab)?;
        let calls = queries.time(|query| client.explore(&work, "search", query))?;
        if let Some(peak) = client.peak_bytes() {
            targets.target(
                &format!("{name}: peak MB, serving"),
                megabytes(peak),
                Target::PEAK_MEGABYTES,
            );
        }
        searches.timings(&format!("{name}: top 10"), &top);
        searches.timings(&format!("{name}: search call"), &calls);
        figures.push([build.seconds, top.percentile(50), calls.percentile(50)]);
    }
    let limits = [("Index time", 11.0), ("Top-10 time", 6.0), ("Search call time", 6.0)];
    for (column, (name, limit)) in limits.into_iter().enumerate() {
        let growth = figures[1][column] / figures[0][column];
        targets.target(&format!("{name}, larger / smaller"), growth, Target::AtMost(limit));
    }
    print!("{builds}\n{searches}\n{targets}");
    Ok(())
}
