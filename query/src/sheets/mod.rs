//! What a writer declares: people, places, facts and hooks, read from sheets and tables.
//!
//! Every declaration keeps the byte ranges that it was read from, so its evidence is verbatim.
//! Chapter numbers are as written; the story turns them into positions.

mod headings;
mod inkos;
mod markup;
mod people;
mod records;

use std::ops::Range;

use inkdex_storage::DocumentKind;

use crate::story::{EntityKind, HookStatus};
pub(crate) use headings::is_typed_heading;
use markup::Page;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declaration {
    pub kind: EntityKind,
    pub name: String,
    pub aliases: Vec<String>,
    /// All that the sheet says of it.
    pub range: Range<usize>,
    /// As much as names it: empty where only the file's name does.
    pub name_range: Range<usize>,
    pub detail: Detail,
    pub form: Form,
}

/// How a declaration is written. One person may be in a table and have a card too, but two cards
/// are two people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Card,
    Section,
    Row,
    /// A heading such as `Location: X`.
    Typed,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Detail {
    #[default]
    None,
    Hook(Hook),
    /// A fact, or what happened in a chapter.
    Dated(Dated),
    /// The plan for a chapter.
    Plan(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hook {
    pub status: HookStatus,
    /// 0 if it was planned before the first chapter.
    pub planted: u32,
    pub echoed: Vec<u32>,
    pub resolved: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dated {
    pub from: u32,
    /// The last chapter in which it holds.
    pub until: Option<u32>,
    /// The statement without its dates, one of which may lie in the reader's future.
    pub statement: Range<usize>,
}

impl Declaration {
    fn new(kind: EntityKind, name: String, range: Range<usize>, name_range: Range<usize>) -> Self {
        let (aliases, detail) = Default::default();
        Self { kind, name, aliases, range, name_range, detail, form: Form::Row }
    }
}

pub(crate) struct Sheet<'a> {
    pub kind: DocumentKind,
    /// The file's name without its folder and extension.
    pub stem: &'a str,
    /// The `type` and `aliases` of its front matter.
    pub note_type: Option<&'a str>,
    pub aliases: &'a [String],
    /// Front matter's `chapter`, from which its facts hold.
    pub chapter: Option<u32>,
    /// The layout says that the file's name is a person's, whatever its headings are.
    pub is_role_card: bool,
    pub text: &'a str,
}

pub(crate) fn read(sheet: &Sheet) -> Vec<Declaration> {
    if sheet.kind != DocumentKind::Chapter
        && let Some(declarations) = inkos::read(sheet.text)
    {
        return declarations;
    }
    let page = Page::parse(sheet.text);
    let mut found = headings::typed(&page);
    if sheet.kind != DocumentKind::Chapter {
        found.extend(people::read(sheet, &page));
        found.extend(records::read(sheet.kind, &page));
        let untyped = headings::untyped(sheet.kind, &page, &found);
        found.extend(untyped);
    }
    for declaration in &mut found {
        if let (EntityKind::Fact | EntityKind::Event, Detail::None, Some(from)) =
            (declaration.kind, &declaration.detail, sheet.chapter)
        {
            declaration.detail =
                Detail::Dated(Dated { from, until: None, statement: declaration.range.clone() });
        }
    }
    found.retain(|declaration| !declaration.name.is_empty());
    found.sort_by_key(|declaration| declaration.range.start);
    found
}

#[cfg(test)]
mod tests;
