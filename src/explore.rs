//! `inkdex search` and `inkdex quote`, and the page of results that other commands show too.

use std::io::{self, Write};
use std::path::Path;

use inkdex_library::query::{Exploration, ExploreRequest, Item, Quote};
use inkdex_library::story::{AnyDetails, AnyOperation};

use crate::between;
use crate::evidence::{from_here, list_books, write_item};
use crate::failure::Failure;
use crate::output::{DETAIL, counted, show};
use crate::progress::Bar;
use crate::work::WorkArguments;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scope: WorkArguments,
    /// What to look for
    #[arg(allow_hyphen_values = true)]
    query: String,
    #[command(flatten)]
    page: PageArguments,
}

/// The options of every command that shows a page of results.
#[derive(clap::Args)]
pub struct PageArguments {
    /// The most results to show [default: 20]
    #[arg(long, short = 'n', value_name = "N", value_parser = between(1, 100))]
    limit: Option<usize>,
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

pub fn run(
    operation: &AnyOperation,
    Arguments { scope, query, page }: Arguments,
) -> Result<(), Failure> {
    ask(operation, &scope, query, page, write_item)
}

/// Shows one page of an operation's results, each as `write` gives it.
pub fn ask(
    operation: &AnyOperation,
    scope: &WorkArguments,
    query: String,
    PageArguments { limit, budget, cursor, json }: PageArguments,
    write: fn(&mut Vec<u8>, &Path, &Item<AnyDetails>) -> io::Result<()>,
) -> Result<(), Failure> {
    let usual = ExploreRequest::new(query);
    let request = ExploreRequest {
        limit: limit.unwrap_or(usual.limit),
        path: scope.part.clone(),
        until_chapter: scope.until()?,
        budget_tokens: budget.unwrap_or(usual.budget_tokens),
        cursor,
        ..usual
    };
    let (work, answer) = scope.ask(|work| work.explore(operation, &request, &Bar::new()))?;
    let (root, found) = (from_here(&work.location().root), &answer.found.exploration);
    Ok(show(json, &answer, &found.diagnostics, |text| {
        found.results.iter().try_for_each(|item| write(text, root, item))?;
        describe_rest(text, root, operation, found)
    })?)
}

/// What follows the results: what to choose from, their number, and the way to more.
fn describe_rest(
    text: &mut Vec<u8>,
    root: &Path,
    operation: &AnyOperation,
    found: &Exploration<AnyDetails>,
) -> io::Result<()> {
    if found.ambiguous.iter().any(|item| item.kind == "book") {
        list_books(text, &found.ambiguous)?;
    } else if found.results.is_empty() && !found.ambiguous.is_empty() {
        writeln!(text, "No exact match. The nearest:\n")?;
        found.ambiguous.iter().try_for_each(|item| write_item(text, root, item))?;
    }
    if operation.operation == AnyOperation::of(&Quote {}).operation && !found.results.is_empty() {
        writeln!(text, "{} in all", counted(found.metrics.candidate_count, "place"))?;
    }
    match &found.next_cursor {
        Some(cursor) => writeln!(text, "{DETAIL}For more, add --cursor {cursor}{DETAIL:#}"),
        None => Ok(()),
    }
}
