//! Entities that a heading declares: by a prefix in any document, or by the kind of its sheet.

use inkdex_storage::DocumentKind;
use inkdex_text::{heading_term, label_terms, word_term};

use super::columns::Record;
use super::markup::{Field, Markup, Section};
use super::{Declaration, Detail, EntityKind, Form, facts, hooks};

const PREFIXES: [(EntityKind, &str); 6] = [
    (EntityKind::Character, "character|person|角色|人物"),
    (EntityKind::Location, "location|place|地点"),
    (EntityKind::Item, "item|物品|道具"),
    (EntityKind::Event, "event|事件"),
    (EntityKind::Fact, "fact|事实"),
    (EntityKind::Foreshadow, "hook|foreshadow|伏笔"),
];

/// Headings that name a sheet, rather than a thing in it.
const SHEET_TITLES: &str = "state|currentstate|facts|当前状态|状态|additionalstate|其他状态|事实";

/// The kind that a heading's prefix, or the `type` of front matter, names.
pub fn kind_named(word: &str) -> Option<EntityKind> {
    let word = inkdex_text::fold(word.trim());
    PREFIXES
        .iter()
        .find(|(_, words)| words.split('|').any(|known| known == word))
        .map(|&(kind, _)| kind)
}

/// Index terms, one of which each file has that declares anything by a prefix or by its `type`.
pub fn terms_of_kinds() -> impl Iterator<Item = String> {
    PREFIXES.iter().flat_map(|(_, words)| words.split('|')).flat_map(|word| {
        let in_heading = heading_term(&word_term(word));
        label_terms(Some(word), []).chain([in_heading])
    })
}

/// Whether a chapter with this heading needs to be read as a sheet too.
pub fn is_typed_heading(heading: &str) -> bool {
    heading.split_once([':', '：']).is_some_and(|(prefix, _)| kind_named(prefix).is_some())
}

pub fn prefixed(page: &Markup, section: &Section) -> Option<(EntityKind, Field)> {
    let field = page.field(section.title.clone())?;
    Some((kind_named(&page.text[field.label.clone()])?, field))
}

pub fn typed(page: &Markup) -> Vec<Declaration> {
    let declare = |section: &Section| {
        let (kind, Field { value, .. }) = prefixed(page, section)?;
        let named = Declaration::new(
            kind,
            page.plain(&value),
            page.trim(section.range.clone(), &[]),
            value,
        );
        let aliases = page.aliases_in(section.own.clone());
        Some(Declaration {
            aliases,
            detail: match kind {
                EntityKind::Foreshadow => Detail::Hook(hooks::course(
                    page,
                    &Record::of_lines(page, section.range.clone(), section.own.clone()),
                )),
                EntityKind::Fact | EntityKind::Event => facts::of_section(page, section),
                _ => Detail::None,
            },
            form: Form::Typed,
            ..named
        })
    };
    page.sections.iter().filter_map(declare).collect()
}

/// The headings of an outline or a state sheet under which nothing was `found` already.
pub fn untyped(kind: DocumentKind, page: &Markup, found: &[Declaration]) -> Vec<Declaration> {
    let kind = match kind {
        DocumentKind::Outline => EntityKind::OutlineNode,
        DocumentKind::State => EntityKind::Fact,
        _ => return Vec::new(),
    };
    let starts = found.iter().filter(|it| {
        kind == EntityKind::Fact || it.form == Form::Section || it.form == Form::Typed
    });
    let mut taken: Vec<usize> = starts.map(|declaration| declaration.range.start).collect();
    taken.sort_unstable();
    let is_free = |section: &&Section| {
        let next = taken.get(taken.partition_point(|&start| start < section.range.start));
        let is_empty = page.trim(section.own.clone(), &[]).is_empty();
        let is_table = page.text[section.own.clone()].trim_start().starts_with('|');
        let is_group = is_table || is_empty && section.range.end > section.own.end;
        next.is_none_or(|&start| start >= section.own.end)
            && !page.is_label(&section.title, SHEET_TITLES)
            && (kind == EntityKind::OutlineNode || !is_group)
    };
    let declare = |section: &Section| {
        let (name, range) =
            (page.plain(&section.title), page.trim(section.range.start..section.own.end, &[]));
        let detail =
            if kind == EntityKind::Fact { facts::of_section(page, section) } else { Detail::None };
        Declaration {
            detail,
            form: Form::Section,
            ..Declaration::new(kind, name, range, section.title.clone())
        }
    };
    page.sections.iter().filter(is_free).map(declare).collect()
}
