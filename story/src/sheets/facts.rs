//! Facts: what holds of somebody or something, from one chapter to another.

use std::ops::Range;

use super::columns::Record;
use super::markup::{Markup, Section};
use super::{Dated, Declaration, Detail, EntityKind, cover};

const SUBJECT: &str = "subject|who|character|主体|角色|人物";
const PREDICATE: &str = "predicate|field|字段|属性";
const STATEMENT: &str = "fact|object|value|事实|值";
/// Columns that are a fact's field and hold its value, which lasts for that chapter alone.
const MEASURES: &str = "emotionalstate|情绪状态";
const FROM: &str = "from|since|validfromchapter|fromchapter|chapter|起|始于|起始章节|章节";
const UNTIL: &str = "until|to|validuntilchapter|untilchapter|止|止于|结束章节";
const CURRENT_CHAPTER: &str = "currentchapter|当前章节";

fn chapter(page: &Markup, record: &Record, labels: &str) -> Option<u32> {
    page.calendar.read(&page.text[record.labelled(page, labels)?]).first().copied()
}

/// The fact in a row or an object. `now` is the chapter that a sheet of current state describes.
pub(super) fn declare(
    page: &Markup,
    record: &Record,
    in_state: bool,
    now: Option<u32>,
) -> Option<Declaration> {
    let get = |labels| record.labelled(page, labels);
    let measure = record.cells.iter().find(|cell| page.is_label(&cell.label, MEASURES));
    let statement = get(STATEMENT).or(measure.map(|cell| cell.value.clone()));
    let statement =
        statement.filter(|value| !value.is_empty() && (in_state || get(FROM).is_some()))?;
    let [subject, predicate] =
        [SUBJECT, PREDICATE].map(|it| get(it).filter(|part| !part.is_empty()));
    let named_by =
        predicate.clone().or(measure.map(|cell| cell.label.clone())).unwrap_or(statement.clone());
    let name_range = subject.clone().unwrap_or(named_by.clone());
    if page.is_label(&name_range, CURRENT_CHAPTER) || page.is_label(&named_by, CURRENT_CHAPTER) {
        return None;
    }
    let name =
        Vec::from_iter(subject.iter().chain([&named_by]).map(|it| page.plain(it))).join(": ");
    let parts: Vec<Range<usize>> =
        subject.into_iter().chain(predicate).chain([statement.clone()]).collect();
    let whole = parts.iter().fold(statement.clone(), cover);
    // Another column between them, such as a remark, is no part of the statement.
    let is_split =
        record.cells.iter().any(|it| whole.contains(&it.value.start) && !parts.contains(&it.value));
    let from = match get(FROM) {
        Some(cell) if page.trim(cell.clone(), &['-', '—']).is_empty() => {
            Some((now.unwrap_or(0), now.is_none()))
        }
        Some(_) => chapter(page, record, FROM).map(|from| (from, false)),
        None => now.map(|now| (now, false)),
    };
    let detail = from.map_or(Detail::None, |(from, is_assumed)| {
        let statement = if is_split { statement } else { whole.clone() };
        Detail::Dated(Dated {
            from,
            is_assumed,
            until: chapter(page, record, UNTIL).or(measure.map(|_| from)),
            statement,
        })
    });
    Some(Declaration {
        detail,
        gist: whole,
        ..Declaration::new(EntityKind::Fact, name, record.range.clone(), name_range)
    })
}

/// The dates that the labelled lines under a heading give it.
pub(super) fn of_section(page: &Markup, section: &Section) -> Detail {
    let record = Record::of_lines(page, section.range.clone(), section.own.clone());
    chapter(page, &record, FROM).map_or(Detail::None, |from| {
        Detail::Dated(Dated {
            until: chapter(page, &record, UNTIL),
            ..Dated::since(from, section.title.clone())
        })
    })
}

/// The facts in `rows`, and in a state sheet's list of further ones. `chapter` is the one that the
/// sheet's front matter says it describes.
pub(super) fn read(
    page: &Markup,
    rows: &[&Record],
    in_state: bool,
    chapter: Option<u32>,
) -> Vec<Declaration> {
    let stated = page.tables.iter().flatten().find_map(|row| match &row.cells[..] {
        [label, value] if page.is_label(label, CURRENT_CHAPTER) => {
            page.calendar.read(&page.text[value.clone()]).pop()
        }
        _ => None,
    });
    let now = stated.or(chapter);
    let mut found: Vec<_> =
        rows.iter().filter_map(|row| declare(page, row, in_state, now)).collect();
    let extras = page
        .sections
        .iter()
        .filter(|section| in_state && page.is_label(&section.title, "additionalstate|其他状态"));
    for line in extras.flat_map(|section| page.lines(section.own.clone())) {
        let name = page.field(line.clone()).map_or(line.clone(), |field| field.label);
        let dated = now.map(|from| Dated::since(from, line.clone()));
        let fact = Declaration::new(EntityKind::Fact, page.plain(&name), line, name);
        found.push(Declaration { detail: dated.map_or(Detail::None, Detail::Dated), ..fact });
    }
    found
}
