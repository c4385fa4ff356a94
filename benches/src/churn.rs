//! An index after thousands of edits beside a fresh build of the same files.

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};
use fastrand::Rng;
use inkdex_baselines::Queries;

use crate::corpus::Recipe;
use crate::lab::{self, Lab, LabOptions};
use crate::queries::QueryOptions;
use crate::report::{Table, Target, megabytes};
use crate::subject::Subject;

/// A server is taken to have finished merging when its index has not changed for this long.
const QUIET: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub struct Options {
    /// Each is followed by a query, and so makes a revision.
    #[arg(long, default_value_t = 10_000)]
    edits: usize,
    #[command(flatten)]
    queries: QueryOptions,
    #[command(flatten)]
    lab: LabOptions,
    #[command(flatten, next_help_heading = "The corpus")]
    recipe: Recipe,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let corpus = lab.empty_folder("corpus")?;
    options.recipe.write(&corpus)?;
    let worn = Subject::index(&lab, &corpus, "worn")?;
    let (mut client, work) = worn.serve(&lab)?;
    let (mut files, mut rng) = (lab::files(&corpus)?, Rng::with_seed(options.recipe.seed));
    let timed = (0..options.edits).map(|edit| format!("edit{edit}x")).collect();
    let rounds = Queries { warm_up: Vec::new(), timed }.time(|marker| {
        let chosen = rng.usize(..files.len());
        if rng.u8(..10) == 0 {
            let renamed = files[chosen].with_file_name(format!("{marker}.txt"));
            fs::rename(std::mem::replace(&mut files[chosen], renamed.clone()), renamed)?;
        }
        let text = fs::read_to_string(&files[chosen])?;
        let at =
            text[..text.floor_char_boundary(rng.usize(..text.len()))].rfind("\n\n").unwrap_or(0);
        fs::write(&files[chosen], format!("{} {marker} {}", &text[..at], &text[at..]))?;
        client.explore(&work, "quote", marker)
    })?;
    ensure!(rounds.results == options.edits, "only {} edits were seen at once", rounds.results);

    let busy_bytes = lab::folder_bytes(&worn.indexes)?;
    let state = || -> Result<Vec<_>> {
        lab::files(&worn.indexes)?.iter().map(|file| Ok(file.metadata()?.modified()?)).collect()
    };
    let mut before = Vec::new();
    while before != state()? {
        before = state()?;
        std::thread::sleep(QUIET);
    }
    let idle_bytes = lab::folder_bytes(&worn.indexes)?;

    let fresh = Subject::index(&lab, &corpus, "fresh")?;
    let queries = fresh.queries(options.queries)?;
    let mut times = Table::of_timings(format!("{} edits to {} files", options.edits, files.len()));
    let mut targets = Table::of_targets();
    times.timings("An edit and the query that sees it", &rounds);
    let call = |subject: &Subject| {
        let (mut client, work) = subject.serve(&lab)?;
        queries.time(|query| client.explore(&work, "search", query))
    };
    let tops = ("Top 10", worn.time_retrieval(&queries)?, fresh.time_retrieval(&queries)?);
    for (name, edited, built) in [tops, ("Search call", call(&worn)?, call(&fresh)?)] {
        times.timings(&format!("{name}, edited"), &edited);
        times.timings(&format!("{name}, fresh"), &built);
        let ratio = edited.percentile(50) / built.percentile(50);
        targets.target(&format!("{name}, edited / fresh"), ratio, Target::AtMost(1.3));
    }
    let mut sizes = Table::new("Index size, with its log", &["", "MB"]);
    for (name, bytes) in
        [("At the last edit", busy_bytes), ("Idle", idle_bytes), ("Fresh", fresh.index_bytes)]
    {
        sizes.row([name.into(), format!("{:.1}", megabytes(bytes))]);
    }
    targets.target(
        "Size, idle / fresh",
        idle_bytes as f64 / fresh.index_bytes as f64,
        Target::AtMost(1.3),
    );
    print!("{times}\n{sizes}\n{targets}");
    Ok(())
}
