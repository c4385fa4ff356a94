//! `inkdex cast` and `inkdex context`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use inkdex_library::LibraryError;
use inkdex_library::query::{
    ContextRequest, Exploration, ExploreRequest, Item, Operation, Packet, SourceKind, Tokenizer,
};

use crate::explore::{ROUTINE, between, shown_root, write_item};
use crate::failure::Failure;
use crate::output::{DETAIL, TITLE, counted, print, print_json, print_notices, printable};
use crate::progress::Bar;

/// Which book, and how far into it.
#[derive(clap::Args)]
pub struct Book {
    /// A file, an InkOS book, or a folder; it is indexed first if need be
    pub path: PathBuf,
    /// The book, where the work has several
    #[arg(long = "path", value_name = "PART")]
    pub part: Option<String>,
    /// Answer as if the book ended after the chapter at this position
    #[arg(long, value_name = "POSITION")]
    pub until_chapter: Option<u32>,
}

#[derive(clap::Args)]
pub struct CastArguments {
    #[command(flatten)]
    book: Book,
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

#[derive(clap::Args)]
pub struct ContextArguments {
    #[command(flatten)]
    book: Book,
    /// The question or the scene; with none, the packet tells where the book stands
    #[arg(allow_hyphen_values = true, default_value = "", hide_default_value = true)]
    query: String,
    /// The most tokens that the excerpts may take
    #[arg(long, value_name = "TOKENS", default_value = "4000", value_parser = between(1, 1_000_000))]
    budget: usize,
    /// answer, revise, continue_chapter or draft_chapter
    #[arg(long, value_name = "TYPE")]
    task: Option<String>,
    /// The position of the chapter that is being written or revised
    #[arg(long, value_name = "POSITION")]
    target_chapter: Option<u32>,
    /// A ref that must be in the packet; may be repeated
    #[arg(long, value_name = "REF")]
    require: Vec<String>,
    /// A ref to take first, if it fits; may be repeated
    #[arg(long, value_name = "REF")]
    pin: Vec<String>,
    /// A ref to leave out, with all its passages; may be repeated
    #[arg(long, value_name = "REF")]
    exclude: Vec<String>,
    /// mixed-cjk-v1 estimates; o200k and cl100k count exactly
    #[arg(long, value_name = "NAME", default_value = "mixed-cjk-v1", value_parser = tokenizer)]
    tokenizer: Tokenizer,
    /// Print the tool's data as JSON
    #[arg(long)]
    json: bool,
}

fn tokenizer(name: &str) -> Result<Tokenizer, serde_json::Error> {
    serde_json::from_value(name.into())
}

pub fn cast(CastArguments { book, limit, cursor, json }: CastArguments) -> Result<(), Failure> {
    let work = crate::open_work(&book.path)?;
    let request = ExploreRequest {
        limit,
        cursor,
        path: book.part,
        until_chapter: book.until_chapter,
        budget_tokens: usize::MAX,
        ..ExploreRequest::new(Operation::Entity, "")
    };
    let answer = work.explore(&request, &Bar::new())?;
    if work.is_empty()? {
        return Err(LibraryError::NoSources(book.path).into());
    }
    if json {
        return Ok(print_json(&answer)?);
    }
    print(|text| describe_cast(text, &answer.found.exploration))?;
    print_notices(&answer.found.exploration.diagnostics);
    Ok(())
}

fn list_books(text: &mut Vec<u8>, books: &[Item]) -> io::Result<()> {
    books.iter().try_for_each(|book| writeln!(text, "{}", printable(&book.title)))
}

fn describe_cast(text: &mut Vec<u8>, cast: &Exploration) -> io::Result<()> {
    list_books(text, &cast.ambiguous)?;
    if !cast.results.is_empty() {
        writeln!(text, "{DETAIL}mentions   chapters  found by   name{DETAIL:#}")?;
    }
    for Item { title, source_kind, confidence, details, .. } in &cast.results {
        let chapters = details.first_chapter.zip(details.last_chapter);
        let chapters = chapters.map(|(first, last)| format!("{first}-{last}")).unwrap_or_default();
        let found_by = match source_kind {
            SourceKind::Heuristic => format!("rule {confidence:.2}"),
            _ => "author".to_owned(),
        };
        let mentions = details.mention_count.unwrap_or_default();
        write!(
            text,
            "{mentions:>8} {chapters:>10}  {found_by:<9}  {TITLE}{}{TITLE:#}",
            printable(title)
        )?;
        match details.aliases.as_deref().unwrap_or_default() {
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

pub fn context(arguments: ContextArguments) -> Result<(), Failure> {
    let work = crate::open_work(&arguments.book.path)?;
    let request = ContextRequest {
        query: arguments.query,
        budget_tokens: arguments.budget,
        required_refs: arguments.require,
        pinned_refs: arguments.pin,
        exclude_refs: arguments.exclude,
        target_chapter: arguments.target_chapter,
        until_chapter: arguments.book.until_chapter,
        task_type: arguments.task,
        path: arguments.book.part,
        tokenizer: arguments.tokenizer,
    };
    let answer = work.context(&request, &Bar::new())?;
    if work.is_empty()? {
        return Err(LibraryError::NoSources(arguments.book.path).into());
    }
    if arguments.json {
        return Ok(print_json(&answer)?);
    }
    print(|text| describe_packet(text, &shown_root(&work), &answer.found))?;
    print_notices(
        answer.found.diagnostics.iter().filter(|notice| !ROUTINE.contains(&&*notice.code)),
    );
    Ok(())
}

fn describe_packet(text: &mut Vec<u8>, root: &Path, packet: &Packet) -> io::Result<()> {
    list_books(text, &packet.ambiguous)?;
    for block in &packet.blocks {
        write!(text, "{DETAIL}{}{DETAIL:#} ", block.layer.name())?;
        write_item(text, root, &block.item)?;
    }
    for omission in &packet.omitted {
        let reason = serde_json::to_value(omission.reason)?;
        writeln!(
            text,
            "{DETAIL}omitted {}: {}{DETAIL:#}",
            printable(&omission.reference),
            reason.as_str().unwrap_or_default()
        )?;
    }
    let about = if packet.estimated { "about " } else { "" };
    let blocks = counted(packet.blocks.len() as u64, "block");
    writeln!(text, "{blocks}, {about}{} of {} tokens", packet.used_tokens, packet.budget_tokens)
}
