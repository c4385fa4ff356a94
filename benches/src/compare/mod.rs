//! Inkdex beside FTS5 and Tantivy on one corpus.

mod bulk;
mod cores;
mod earlier;
mod quotes;
mod reindex;
mod search;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use crate::corpus::Recipe;
use crate::lab::{Lab, LabOptions};
use crate::process;
use crate::queries::QueryOptions;
use crate::report::{Table, megabytes};
use crate::subject::Subject;

#[derive(clap::Args)]
pub struct Options {
    /// A folder of books in one language. Without one, a seeded corpus is made.
    corpus: Option<PathBuf>,
    /// Inkdex always runs; these run beside it.
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = "fts5,tantivy,tantivy-tuned")]
    against: Vec<Rival>,
    #[arg(long, value_delimiter = ',', default_value = "index,cores,reindex,query,calls,quotes")]
    parts: Vec<Part>,
    /// An earlier build of `inkdex`, whose indexing and `search` calls are timed beside this one's.
    #[arg(long, value_name = "PROGRAM")]
    earlier: Option<PathBuf>,
    #[command(flatten)]
    queries: QueryOptions,
    #[command(flatten)]
    lab: LabOptions,
    #[command(flatten, next_help_heading = "A made corpus")]
    recipe: Recipe,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// A bulk index by each engine.
    Index,
    /// One job against two, on the corpus and on one file of all its text.
    Cores,
    /// A run with nothing changed, and one after an edit.
    Reindex,
    /// Top-10 retrieval in process.
    Query,
    /// Whole tool calls over stdio.
    Calls,
    /// `inkdex quote` as a command, beside ripgrep.
    Quotes,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Rival {
    Fts5,
    /// With its defaults, which store positions.
    Tantivy,
    /// With no positions, and no merges while it is timed.
    TantivyTuned,
}

impl Rival {
    fn name(self) -> &'static str {
        match self {
            Self::Fts5 => "FTS5",
            Self::Tantivy => "Tantivy",
            Self::TantivyTuned => "Tantivy-tuned",
        }
    }
}

/// What the parts share.
struct Comparison {
    lab: Lab,
    subject: Subject,
    passages: PathBuf,
    rivals: Vec<Contestant>,
}

struct Contestant {
    rival: Rival,
    program: PathBuf,
    index: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let mut rivals = Vec::new();
    for &rival in &options.against {
        let program = lab.baseline(&rival.name().to_lowercase())?;
        rivals.push(Contestant { rival, program, index: lab.path(rival.name()) });
    }
    let corpus = options.corpus.clone().unwrap_or(lab.path("corpus"));
    if options.corpus.is_none() {
        options.recipe.write(&corpus)?;
    }
    let subject = Subject::index(&lab, &corpus, "inkdex")?;
    let passages = lab.path("passages");
    println!(
        "## {:.1} MB of {}, {} files, {} passages; {} cores\n",
        megabytes(subject.source_bytes),
        subject.language.name(),
        subject.report["files"],
        subject.export(&passages)?,
        std::thread::available_parallelism()?,
    );

    let comparison = Comparison { lab, subject, passages, rivals };
    let wants = |part| options.parts.contains(&part);
    let mut targets = Table::of_targets();
    if wants(Part::Index) {
        comparison.bulk(&mut targets)?;
    }
    if wants(Part::Cores) {
        comparison.cores(&mut targets)?;
    }
    if wants(Part::Reindex) {
        comparison.reindex(&mut targets)?;
    }
    if wants(Part::Query) || wants(Part::Calls) || wants(Part::Quotes) || options.earlier.is_some()
    {
        let queries = comparison.subject.queries(options.queries)?;
        let fts5 =
            if wants(Part::Query) { comparison.retrieval(&queries, &mut targets)? } else { None };
        if wants(Part::Calls) {
            comparison.calls(&queries, fts5.as_ref(), &mut targets)?;
        }
        if wants(Part::Quotes) && process::is_installed("rg") {
            comparison.quotes(&queries, &mut targets)?;
        }
        if let Some(program) = &options.earlier {
            comparison.earlier(program, &queries, &mut targets)?;
        }
    }
    print!("{targets}");
    Ok(())
}
