//! `inkdex cast`.

use std::io::{self, Write};

use inkdex_library::query::{Exploration, ExploreRequest, Item, SourceKind};
use inkdex_library::story::{AnyDetails, AnyOperation, Lookup, NameDetails, NamedKind, Order};

use crate::between;
use crate::evidence::list_books;
use crate::failure::Failure;
use crate::output::{DETAIL, TITLE, printable, show};
use crate::progress::Bar;
use crate::work::WorkArguments;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scope: WorkArguments,
    /// What to list: character, location, organization or item [default: character]
    #[arg(long)]
    kind: Option<NamedKind>,
    /// The order: mentions, firstSeen or lastSeen [default: mentions]
    #[arg(long, value_name = "ORDER")]
    sort: Option<Order>,
    /// The most people to show
    #[arg(long, short = 'n', value_name = "N", default_value = "50", value_parser = between(1, 100))]
    limit: usize,
    /// Go on from an earlier page
    #[arg(long)]
    cursor: Option<String>,
    /// Print the tool's data as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { scope, kind, sort, limit, cursor, json }: Arguments) -> Result<(), Failure> {
    let request = ExploreRequest {
        limit,
        cursor,
        path: scope.part.clone(),
        until_chapter: scope.until()?,
        budget_tokens: usize::MAX,
        ..ExploreRequest::new("")
    };
    let (_, answer) = scope.ask(|work| {
        work.explore(&AnyOperation::of(&Lookup { kind, sort }), &request, &Bar::new())
    })?;
    let cast = &answer.found.exploration;
    Ok(show(json, &answer, &cast.diagnostics, |text| describe(text, cast))?)
}

fn describe(text: &mut Vec<u8>, cast: &Exploration<AnyDetails>) -> io::Result<()> {
    list_books(text, &cast.ambiguous)?;
    if !cast.results.is_empty() {
        writeln!(text, "{DETAIL}mentions   chapters  found by   name{DETAIL:#}")?;
    }
    for Item { title, source_kind, confidence, details, .. } in &cast.results {
        let details: NameDetails = details.read().unwrap_or_default();
        let chapters = details.first_chapter.zip(details.last_chapter);
        let chapters = chapters.map(|(first, last)| format!("{first}-{last}")).unwrap_or_default();
        let found_by = match source_kind {
            SourceKind::Heuristic => format!("rule {confidence:.2}"),
            _ => "author".to_owned(),
        };
        let mentions = details.mention_count;
        write!(
            text,
            "{mentions:>8} {chapters:>10}  {found_by:<9}  {TITLE}{}{TITLE:#}",
            printable(title)
        )?;
        match &details.aliases[..] {
            [] => writeln!(text)?,
            aliases => writeln!(text, "  {DETAIL}{}{DETAIL:#}", printable(&aliases.join(", ")))?,
        }
    }
    match &cast.next_cursor {
        Some(cursor) => writeln!(
            text,
            "{DETAIL}{} in all. For more, add --cursor {cursor}{DETAIL:#}",
            cast.metrics.candidate_count
        ),
        None => Ok(()),
    }
}
