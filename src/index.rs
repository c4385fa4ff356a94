//! `inkdex index`.

use std::io::{self, Write};
use std::path::PathBuf;

use indicatif::DecimalBytes;
use inkdex_library::meaning::{Embedded, Embedding};
use inkdex_library::pipeline::StageTime;
use inkdex_library::{IndexStats, Indexed, LibraryError, Notice, Update, WorkRef};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{PLACE, TITLE, counted, print, print_json, print_notices, printable};
use crate::progress::Bar;

/// A library has thousands of books; `--json` lists them all.
const MOST_BOOKS_SHOWN: usize = 200;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, an InkOS book, or a folder with everything in it
    path: PathBuf,
    /// Read every file again
    #[arg(long)]
    rebuild: bool,
    /// Then merge the index and give back its free space, as a server does when idle
    #[arg(long)]
    compact: bool,
    /// With an embedding model, compute vectors from now on however large the work is
    #[arg(long)]
    embed: bool,
    /// How many workers to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    work_ref: &'a WorkRef,
    revision: u64,
    files: u64,
    bytes: u64,
    /// Files and folders that ignore rules leave out.
    ignored: u64,
    resumed: u64,
    stats: &'a IndexStats,
    books: Vec<Book<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vectors: Option<Embedded>,
    problems: &'a [Notice],
    elapsed_ms: f64,
    stages: &'a [StageTime],
}

#[derive(Serialize)]
struct Book<'a> {
    path: &'a str,
    title: &'a str,
    chapters: u32,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let work = crate::work::open(&arguments.path)?;
    let jobs = arguments.jobs.map(usize::from);
    let wanted = Update { rebuild: arguments.rebuild, jobs, compact: arguments.compact };
    let Indexed { report, update, mut problems, snapshot } = work.update(&wanted, &Bar::new())?;
    if arguments.embed {
        work.embed_at_any_size()?;
    }
    let vectors = {
        let bar = Bar::of_embedding();
        let progress = &|done, all| bar.show(done as u64, Some(all as u64), String::new());
        work.embed(&snapshot, &Embedding { threads: jobs, progress }, &mut problems)?
    };
    let (layout, name) = (work.engine().layout(&snapshot), work.location().name());
    let books = layout.books().iter().filter(|book| book.is_current());
    let report = Report {
        work_ref: &report.work_ref,
        revision: report.revision,
        files: update.files,
        bytes: update.bytes,
        ignored: update.ignored,
        resumed: update.resumed,
        stats: &report.stats,
        books: books
            .map(|book| Book {
                path: &book.path,
                title: if book.title.is_empty() { &name } else { &book.title },
                chapters: book.chapters,
            })
            .collect(),
        vectors,
        problems: &problems,
        elapsed_ms: report.elapsed_ms,
        stages: &update.stages,
    };
    // Taking the last files out of an index is a job done; finding none is a mistaken path.
    let found_nothing = report.stats.documents == 0 && report.stats.deleted == 0;
    if arguments.json {
        print_json(&report)?;
    } else {
        print_notices(report.problems);
        if !found_nothing {
            print(|text| describe(text, &report))?;
        }
    }
    if found_nothing { Err(LibraryError::NoSources(arguments.path.clone()).into()) } else { Ok(()) }
}

fn describe(text: &mut Vec<u8>, report: &Report) -> io::Result<()> {
    for book in report.books.iter().take(MOST_BOOKS_SHOWN) {
        let chapters = counted(book.chapters.into(), "chapter");
        let path = printable(if book.path.is_empty() { "." } else { book.path });
        writeln!(text, "{chapters:>14}  {PLACE}{path}{PLACE:#}  {}", printable(book.title))?;
    }
    if let Some(more @ 1..) = report.books.len().checked_sub(MOST_BOOKS_SHOWN) {
        writeln!(text, "and {}; --json lists them all", counted(more as u64, "more book"))?;
    }
    if let Some(Embedded { model, windows, added }) = &report.vectors {
        let vectors = counted(*windows as u64, "vector");
        writeln!(text, "{vectors} by {}, {added} of them new", printable(model))?;
    }
    let IndexStats { added, updated, deleted, spans, .. } = report.stats;
    writeln!(
        text,
        "{TITLE}Revision {}{TITLE:#}: {}, {}, {}; {added} added, {updated} updated, \
         {deleted} deleted; {:.2} s",
        report.revision,
        counted(report.files, "file"),
        DecimalBytes(report.bytes),
        counted(*spans, "passage"),
        report.elapsed_ms / 1e3,
    )
}
