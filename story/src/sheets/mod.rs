//! What a writer declares: people, places, facts and hooks, read from sheets and tables.
//!
//! Every declaration keeps the byte ranges that it was read from, so its evidence is verbatim.
//! Chapters are given by position, whatever the sheet calls them.

mod calendar;
mod headings;
mod inkos;
mod markup;
mod people;
mod records;

use std::ops::Range;

use inkdex_storage::DocumentKind;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use calendar::Calendar;
pub(crate) use headings::{is_typed_heading, terms_of_kinds};
use markup::Markup;

/// What sort of thing an entity is. Lists give the kinds in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
pub(crate) enum EntityKind {
    Character,
    Location,
    Organization,
    Item,
    Event,
    Fact,
    Foreshadow,
    OutlineNode,
    Chapter,
}

/// How far a hook has come. Lists give the hooks in this order.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(ascii_case_insensitive)]
pub enum HookStatus {
    /// Planted, and not taken up since.
    Open,
    /// Taken up again, and not paid off.
    Progressing,
    /// Set aside by the author.
    Deferred,
    /// Paid off.
    Resolved,
}

/// One thing that a sheet declares.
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
    /// `None` if the sheet does not say, and 0 if it was planned before the first chapter.
    pub planted: Option<u32>,
    pub echoed: Vec<u32>,
    pub resolved: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dated {
    pub from: u32,
    /// No chapter is given, so it is taken to hold from the start, but is not known to.
    pub is_assumed: bool,
    /// The last chapter in which it holds.
    pub until: Option<u32>,
    /// The statement without its dates, one of which may lie in the reader's future.
    pub statement: Range<usize>,
}

impl Hook {
    /// The hook as it stood after the chapter at `now`; `None` if it was not planted yet.
    pub fn as_of(&self, now: u32) -> Option<Self> {
        let echoed: Vec<u32> =
            self.echoed.iter().copied().filter(|&chapter| chapter <= now).collect();
        let resolved = self.resolved.filter(|&chapter| chapter <= now);
        let is_undated = self.status == HookStatus::Resolved && self.resolved.is_none();
        let status = match (self.last_advanced() <= now && !is_undated, echoed.is_empty()) {
            _ if resolved.is_some() => HookStatus::Resolved,
            (true, _) => self.status,
            (false, true) => HookStatus::Open,
            (false, false) => HookStatus::Progressing,
        };
        (self.planted <= Some(now)).then_some(Self {
            status,
            planted: self.planted,
            echoed,
            resolved,
        })
    }

    pub fn last_advanced(&self) -> u32 {
        self.chapters().last().unwrap_or(0)
    }

    /// The chapters that plant, echo and resolve it.
    pub fn chapters(&self) -> impl Iterator<Item = u32> {
        self.planted.into_iter().chain(self.echoed.iter().copied()).chain(self.resolved)
    }
}

impl Dated {
    fn since(from: u32, statement: Range<usize>) -> Self {
        Self { from, is_assumed: false, until: None, statement }
    }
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
    pub calendar: &'a Calendar,
}

pub(crate) fn read(sheet: &Sheet) -> Vec<Declaration> {
    if sheet.kind != DocumentKind::Chapter
        && let Some(declarations) = inkos::read(sheet.text, sheet.calendar)
    {
        return declarations;
    }
    let page = Markup::parse(sheet.text, sheet.calendar);
    let chapter = sheet.chapter.and_then(|number| sheet.calendar.position(None, number));
    let mut found = headings::typed(&page);
    if sheet.kind != DocumentKind::Chapter {
        found.extend(people::read(sheet, &page));
        found.extend(records::read(sheet.kind, &page, chapter));
        let untyped = headings::untyped(sheet.kind, &page, &found);
        found.extend(untyped);
    }
    for declaration in found.iter_mut().filter(|declaration| declaration.form != Form::Row) {
        if let (EntityKind::Fact | EntityKind::Event, Detail::None, Some(from)) =
            (declaration.kind, &declaration.detail, chapter)
        {
            declaration.detail = Detail::Dated(Dated::since(from, declaration.range.clone()));
        }
    }
    found.retain(|declaration| !declaration.name.is_empty());
    found.sort_by_key(|declaration| declaration.range.start);
    found
}

#[cfg(test)]
mod tests;
