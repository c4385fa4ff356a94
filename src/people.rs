//! `inkdex profile` and `inkdex dialogue`.

use std::io::{self, Write};
use std::path::Path;

use inkdex_library::query::{Evidence, Item};
use inkdex_library::story::{AnyDetails, AnyOperation, Dialogue, Profile};

use crate::evidence::write_place;
use crate::explore::{PageArguments, ask};
use crate::failure::Failure;
use crate::output::{DETAIL, TITLE, printable};
use crate::work::WorkArguments;

#[derive(clap::Args)]
pub struct ProfileArguments {
    #[command(flatten)]
    scope: WorkArguments,
    /// Any of the person's names
    name: String,
    #[command(flatten)]
    page: PageArguments,
}

#[derive(clap::Args)]
pub struct DialogueArguments {
    #[command(flatten)]
    scope: WorkArguments,
    /// Only what this person says
    name: Option<String>,
    /// Only what is said to this person
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
    /// Only this chapter: a position, or a label such as "Chapter 23"
    #[arg(long, value_name = "N")]
    chapter: Option<String>,
    #[command(flatten)]
    page: PageArguments,
}

pub fn profile(ProfileArguments { scope, name, page }: ProfileArguments) -> Result<(), Failure> {
    ask(&AnyOperation::of(&Profile {}), &scope, name, page, |text, root, item| {
        let field = |name| item.details.text(name);
        let conflict = field("conflict").zip(field("value"));
        let note = conflict.map(|(attribute, value)| format!("conflicting {attribute}: {value}"));
        write_line(text, root, item, field("facet").unwrap_or_default(), note)
    })
}

pub fn dialogue(arguments: DialogueArguments) -> Result<(), Failure> {
    let DialogueArguments { scope, name, to, chapter, page } = arguments;
    let target_chapter = scope.position_of(chapter.as_deref())?;
    let operation = AnyOperation::of(&Dialogue { other: to, target_chapter });
    ask(&operation, &scope, name.unwrap_or_default(), page, |text, root, item| {
        let field = |name| item.details.text(name);
        let speaker = field("speaker").unwrap_or("?");
        let label = field("listener").map_or(speaker.into(), |it| format!("{speaker} to {it}"));
        let note = field("basis").map(|basis| format!("{basis} {:.2}", item.confidence));
        write_line(text, root, item, &label, note)
    })
}

/// A label and the excerpt on one line, with its place below.
fn write_line(
    text: &mut Vec<u8>,
    root: &Path,
    item: &Item<AnyDetails>,
    label: &str,
    note: Option<String>,
) -> io::Result<()> {
    let Evidence { relative_path, start_line, excerpt, chapter, .. } = &item.evidence;
    let words = Vec::from_iter(excerpt.split_whitespace()).join(" ");
    write!(text, "{TITLE}{}:{TITLE:#} {}\n  ", printable(label), printable(&words))?;
    write_place(text, &root.join(relative_path), *start_line)?;
    let chapter = chapter.as_ref().map(|chapter| format!("chapter {}", chapter.position));
    for detail in chapter.into_iter().chain(note) {
        write!(text, "  {DETAIL}{}{DETAIL:#}", printable(&detail))?;
    }
    writeln!(text)
}
