//! What a writer declares: people, places, facts and hooks, read from sheets and tables.
//!
//! Every declaration keeps the byte ranges that it was read from, so its evidence is verbatim.
//! Chapters are given by position, whatever the sheet calls them.

mod calendar;
mod chapters;
mod columns;
mod facts;
mod guidance;
mod headings;
mod hooks;
mod inkos;
mod markup;
mod people;
mod status;
mod traits;
mod twins;
mod words;

use std::ops::{Range, RangeInclusive};

use inkdex_storage::DocumentKind;
use inkdex_text::paths::{folder_of, name_of, stem_of};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use calendar::Calendar;
pub(crate) use guidance::{guidance, latest_state};
pub(crate) use headings::{is_typed_heading, terms_of_kinds};
use markup::Markup;
pub(crate) use traits::traits;
pub(crate) use twins::{Read, reconcile};
pub(crate) use words::{Topic, Words};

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
    /// The part of that which matters most, such as a row up to its events.
    pub gist: Range<usize>,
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
    /// An item of a list, or a line or some sentences of prose.
    Item,
    /// An object in one of InkOS's JSON files.
    Object,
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
    /// The plan for a chapter, or a run of them.
    Plan(RangeInclusive<u32>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hook {
    pub status: HookStatus,
    /// `None` if the sheet does not say, and 0 if it was planned before the first chapter.
    pub planted: Option<u32>,
    pub echoed: Vec<u32>,
    pub resolved: Option<u32>,
    /// Where it is meant to be paid off, if it is not yet.
    pub due: Option<u32>,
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
            due: self.due,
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
        Self {
            kind,
            name,
            aliases,
            gist: range.clone(),
            range,
            name_range,
            detail,
            form: Form::Row,
        }
    }
}

pub(crate) struct Sheet<'a> {
    pub kind: DocumentKind,
    /// The file's name without its folder and extension.
    pub stem: &'a str,
    /// What it is about, going by its kind and its name.
    pub topic: Option<Topic>,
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

/// What a file is about. Its own name says more than its folder, which gave it its kind, except that
/// nothing among the plans is a summary, and a card may bear any name.
pub(crate) fn topic_of(
    name: &str,
    folder: &str,
    kind: DocumentKind,
    is_plan: bool,
) -> Option<Topic> {
    let named = Topic::of(name).or_else(|| Topic::of(folder));
    match (kind, named) {
        (DocumentKind::Chapter, _) => None,
        (_, Some(Topic::Template | Topic::Hooks)) => named,
        (
            DocumentKind::Character,
            None | Some(Topic::Focus | Topic::Rules | Topic::World | Topic::Intent),
        ) => Some(Topic::People),
        (DocumentKind::Foreshadow, _) => Some(Topic::Hooks),
        (_, None | Some(Topic::Summary)) if is_plan || kind == DocumentKind::Outline => {
            Some(Topic::Plan)
        }
        (DocumentKind::State, None) => Some(Topic::State),
        _ => named,
    }
}

/// Whether a file's name or its folder's says that it is about people.
pub(crate) fn may_list_people(path: &str) -> bool {
    topic_of(stem_of(path), name_of(folder_of(path)), DocumentKind::Document, false)
        == Some(Topic::People)
}

/// The least range that holds both.
fn cover(one: Range<usize>, other: &Range<usize>) -> Range<usize> {
    one.start.min(other.start)..one.end.max(other.end)
}

/// All that a sheet declares, in its order.
pub(crate) fn read(sheet: &Sheet) -> Vec<Declaration> {
    if sheet.topic == Some(Topic::Template) {
        return Vec::new();
    }
    if sheet.kind != DocumentKind::Chapter
        && let Some(declarations) = inkos::read(sheet)
    {
        return declarations;
    }
    let page = Markup::parse(sheet.text, sheet.calendar);
    let chapter = sheet.chapter.and_then(|number| sheet.calendar.position(None, number));
    let mut found = headings::typed(&page);
    if sheet.kind != DocumentKind::Chapter {
        let is_hook_sheet = sheet.topic == Some(Topic::Hooks);
        let (of_hooks, others) = hooks::part_tables(&page, columns::tables(&page), is_hook_sheet);
        found.extend(of_hooks.iter().filter_map(|row| hooks::declare(&page, row)));
        if of_hooks.is_empty() {
            found.extend(hooks::outside_tables(&page, is_hook_sheet));
        }
        let mut rows: Vec<_> = others.iter().collect();
        let in_state = sheet.kind == DocumentKind::State;
        let facts = facts::read(&page, &rows, in_state, chapter);
        rows.retain(|row| {
            facts.binary_search_by_key(&row.range.start, |it| it.range.start).is_err()
        });
        let people = people::read(sheet, &page);
        if people.is_empty() && !is_hook_sheet {
            found.extend(chapters::read(sheet, &page, &rows));
        }
        found.extend(people.into_iter().chain(facts));
        if matches!(sheet.topic, Some(Topic::Plan | Topic::State)) {
            found.extend(headings::untyped(sheet.kind, &page, &found));
        }
    }
    for declaration in found.iter_mut().filter(|declaration| declaration.form != Form::Row) {
        if let (EntityKind::Fact | EntityKind::Event, Detail::None, Some(from)) =
            (declaration.kind, &declaration.detail, chapter)
        {
            declaration.detail = Detail::Dated(Dated::since(from, declaration.range.clone()));
        }
    }
    for row in found.iter_mut().filter(|declaration| declaration.form == Form::Row) {
        row.gist.start = row.range.start;
    }
    found.retain(|declaration| !declaration.name.is_empty());
    found.sort_by_key(|declaration| declaration.range.start);
    found
}

#[cfg(test)]
mod tests;
