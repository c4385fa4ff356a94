//! `inkdex search` and `inkdex quote`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use inkdex_library::query::{Evidence, Exploration, ExploreRequest, Item, Operation};
use inkdex_library::{LibraryError, Work};

use crate::failure::Failure;
use crate::output::{
    DETAIL, MATCH, PLACE, TITLE, counted, print, print_json, print_notices, printable,
};
use crate::progress::Bar;

/// Notices that explain every search. They are in the JSON, and would be noise on a terminal.
pub const ROUTINE: [&str; 3] = ["QUERY_ANALYZED", "PRF_EXPANDED", "PRF_NO_EXPANSION"];

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, an InkOS book, or a folder; it is indexed first if need be
    path: PathBuf,
    /// What to look for
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// The most results to show [default: 20]
    #[arg(long, short = 'n', value_name = "N", value_parser = between(1, 100))]
    limit: Option<usize>,
    /// Only this file or folder of the work
    #[arg(long = "path", value_name = "PART")]
    part: Option<String>,
    /// Answer as if the book ended after the chapter at this position
    #[arg(long, value_name = "POSITION")]
    until_chapter: Option<u32>,
    /// The most tokens that the results may take [default: 6000]
    #[arg(long, value_name = "TOKENS", value_parser = between(1, 1_000_000))]
    budget: Option<usize>,
    /// Go on from an earlier page of the same query
    #[arg(long)]
    cursor: Option<String>,
    /// Print the tool's data as JSON
    #[arg(long)]
    json: bool,
}

pub fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

pub fn run(operation: Operation, arguments: Arguments) -> Result<(), Failure> {
    let work = crate::open_work(&arguments.path)?;
    let usual = ExploreRequest::new(operation, arguments.query);
    let request = ExploreRequest {
        limit: arguments.limit.unwrap_or(usual.limit),
        path: arguments.part,
        until_chapter: arguments.until_chapter,
        budget_tokens: arguments.budget.unwrap_or(usual.budget_tokens),
        cursor: arguments.cursor,
        ..usual
    };
    let answer = work.explore(&request, &Bar::new())?;
    if work.is_empty()? {
        return Err(LibraryError::NoSources(arguments.path).into());
    }
    if arguments.json {
        return Ok(print_json(&answer)?);
    }
    let found = &answer.found.exploration;
    print(|text| describe(text, &shown_root(&work), operation, found))?;
    print_notices(found.diagnostics.iter().filter(|notice| !ROUTINE.contains(&&*notice.code)));
    Ok(())
}

/// The work's folder from where the user stands, so that an editor can open `path:line`.
pub fn shown_root(work: &Work) -> PathBuf {
    let root = &work.location().root;
    let here = std::env::current_dir().unwrap_or_default();
    root.strip_prefix(here).unwrap_or(root).to_owned()
}

fn describe(
    text: &mut Vec<u8>,
    root: &Path,
    operation: Operation,
    found: &Exploration,
) -> io::Result<()> {
    found.results.iter().try_for_each(|item| write_item(text, root, item))?;
    if found.results.is_empty() && !found.ambiguous.is_empty() {
        writeln!(text, "No exact match. The nearest:\n")?;
        found.ambiguous.iter().try_for_each(|item| write_item(text, root, item))?;
    }
    if operation == Operation::Quote && !found.results.is_empty() {
        writeln!(text, "{} in all", counted(found.metrics.candidate_count, "place"))?;
    }
    match &found.next_cursor {
        Some(cursor) => writeln!(text, "{DETAIL}For more, add --cursor {cursor}{DETAIL:#}"),
        None => Ok(()),
    }
}

pub fn write_item(text: &mut Vec<u8>, root: &Path, item: &Item) -> io::Result<()> {
    let Evidence { relative_path, start_line, excerpt, matches, chapter, .. } = &item.evidence;
    let path = root.join(relative_path);
    write!(text, "{PLACE}{}:{start_line}{PLACE:#}", printable(&path.to_string_lossy()))?;
    write!(text, "  {TITLE}{}{TITLE:#}", printable(&item.title))?;
    if let Some(chapter) = chapter {
        write!(text, "  {DETAIL}chapter {}{DETAIL:#}", chapter.position)?;
    }
    writeln!(text)?;
    let mut written = 0;
    for range in matches {
        // Matches may overlap, as Chinese pairs do.
        let start = range.start.max(written);
        if let (Some(before), Some(matched)) =
            (excerpt.get(written..start), excerpt.get(start..range.end))
        {
            write!(text, "{}{MATCH}{}{MATCH:#}", printable(before), printable(matched))?;
            written = range.end;
        }
    }
    writeln!(text, "{}\n", printable(&excerpt[written..]))
}
