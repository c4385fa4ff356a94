//! `inkdex context`.

use std::io::{self, Write};
use std::path::Path;

use inkdex_library::query::Tokenizer;
use inkdex_library::story::{ContextRequest, Packet};

use crate::between;
use crate::evidence::{from_here, list_books, write_item};
use crate::failure::Failure;
use crate::output::{DETAIL, counted, printable, show};
use crate::progress::Bar;
use crate::work::WorkArguments;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scope: WorkArguments,
    /// The question or the scene; with none, the packet tells where the book stands
    #[arg(allow_hyphen_values = true, default_value = "", hide_default_value = true)]
    query: String,
    /// The most tokens that the excerpts may take
    #[arg(long, value_name = "TOKENS", default_value = "4000", value_parser = between(1, 1_000_000))]
    budget: usize,
    /// answer, revise, continue_chapter or draft_chapter
    #[arg(long, value_name = "TYPE")]
    task: Option<String>,
    /// The chapter that is being written or revised: a position, or a label such as "Chapter 23"
    #[arg(long, value_name = "CHAPTER")]
    target_chapter: Option<String>,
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

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let request = ContextRequest {
        query: arguments.query,
        budget_tokens: arguments.budget,
        required_refs: arguments.require,
        pinned_refs: arguments.pin,
        exclude_refs: arguments.exclude,
        target_chapter: arguments.scope.position_of(arguments.target_chapter.as_deref())?,
        until_chapter: arguments.scope.until()?,
        task_type: arguments.task,
        path: arguments.scope.part.clone(),
        tokenizer: arguments.tokenizer,
    };
    let (work, answer) = arguments.scope.ask(|work| work.context(&request, &Bar::new()))?;
    let (root, packet) = (from_here(&work.location().root), &answer.found);
    Ok(show(arguments.json, &answer, &packet.diagnostics, |text| describe(text, root, packet))?)
}

fn describe(text: &mut Vec<u8>, root: &Path, packet: &Packet) -> io::Result<()> {
    list_books(text, &packet.ambiguous)?;
    for block in &packet.blocks {
        write!(text, "{DETAIL}{}{DETAIL:#} ", <&str>::from(block.layer))?;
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
