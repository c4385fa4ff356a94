//! Hooks, dated facts and chapter summaries. A record is a table row, a section's labelled lines
//! or a JSON object; its fields are found by label, since their order drifts.

use std::ops::Range;

use inkdex_storage::DocumentKind;
use inkdex_text::fold;

use super::markup::{Markup, Row, Section};
use super::{Dated, Declaration, Detail, Hook};
use super::{EntityKind, HookStatus};

const HOOK: &str = "hookid|hook|foreshadow|foreshadowing|clue|伏笔|伏笔id|线索";
const PLANTED: &str = "startchapter|planted|plantedin|起始章节|埋设|埋下|埋设章节";
const ECHOED: &str = "echoed|echoes|advanced|推进|呼应|呼应章节";
const LAST_ADVANCED: &str = "lastadvancedchapter|lastadvanced|最近推进";
const RESOLVED: &str = "resolved|resolvedin|paidoff|回收|回收章节";
const STATUS: &str = "status|状态";
const SUBJECT: &str = "subject|who|character|主体|角色|人物";
const PREDICATE: &str = "predicate|field|字段|属性";
const STATEMENT: &str = "fact|object|value|emotionalstate|事实|值|情绪状态";
const FROM: &str = "from|since|validfromchapter|fromchapter|chapter|起|始于|起始章节|章节";
const UNTIL: &str = "until|to|validuntilchapter|untilchapter|止|止于|结束章节";
const EVENTS: &str = "keyevents|events|关键事件";
const CURRENT_CHAPTER: &str = "currentchapter|当前章节";

pub struct Record {
    pub range: Range<usize>,
    /// Labels and values.
    pub fields: Vec<(Range<usize>, Range<usize>)>,
}

impl Record {
    fn get(&self, page: &Markup, labels: &str) -> Option<Range<usize>> {
        let field = self.fields.iter().find(|(label, _)| page.is_label(label, labels));
        field.map(|(_, value)| value.clone())
    }

    fn chapters(&self, page: &Markup, labels: &str) -> Vec<u32> {
        self.get(page, labels).map_or_else(Vec::new, |value| page.calendar.read(&page.text[value]))
    }

    fn chapter(&self, page: &Markup, labels: &str) -> Option<u32> {
        self.chapters(page, labels).first().copied()
    }

    fn hook(&self, page: &Markup) -> Hook {
        let status =
            self.get(page, STATUS).map(|value| fold(&page.plain(&value))).unwrap_or_default();
        let says = |words: &[&str]| words.iter().any(|word| status.starts_with(word));
        let planted = self.chapter(page, PLANTED);
        let last_advanced = self.chapter(page, LAST_ADVANCED);
        let mut echoed = self.chapters(page, ECHOED);
        echoed.extend(last_advanced);
        echoed.sort_unstable();
        let mut resolved = self.chapter(page, RESOLVED);
        let is_closed = says(&[
            "resolved",
            "closed",
            "done",
            "paid",
            "superseded",
            "已回收",
            "已解决",
            "已完成",
            "已揭",
            "回收",
        ]);
        if is_closed && self.get(page, RESOLVED).is_none() {
            // InkOS has no column for it: a resolved hook's last advance is its payoff.
            resolved = last_advanced;
        }
        echoed.retain(|&chapter| chapter > planted.unwrap_or(0) && Some(chapter) != resolved);
        let status = if is_closed || resolved.is_some() {
            HookStatus::Resolved
        } else if says(&["deferred", "paused", "延后", "搁置", "暂缓"]) {
            HookStatus::Deferred
        } else if says(&["progress", "in progress", "advanc", "推进", "进行"])
            || status.is_empty() && !echoed.is_empty()
        {
            HookStatus::Progressing
        } else {
            HookStatus::Open
        };
        Hook { status, planted, echoed, resolved }
    }

    /// What the record declares. `now` is the chapter that a sheet of current state describes.
    pub fn declare(&self, page: &Markup, in_state: bool, now: Option<u32>) -> Option<Declaration> {
        let get = |labels| self.get(page, labels);
        let named = |kind, name: &Range<usize>| {
            Declaration::new(kind, page.plain(name), self.range.clone(), name.clone())
        };
        if let Some(name) = get(HOOK).filter(|_| get(PLANTED).or(get(STATUS)).is_some()) {
            return Some(Declaration {
                detail: Detail::Hook(self.hook(page)),
                ..named(EntityKind::Foreshadow, &name)
            });
        }
        let from = self.chapter(page, FROM);
        if let (Some(events), Some(from)) = (get(EVENTS), from) {
            let detail = Detail::Dated(Dated {
                until: Some(from),
                ..Dated::since(from, self.range.clone())
            });
            let title = get("title|标题").filter(|title| !title.is_empty());
            return Some(Declaration {
                detail,
                ..named(EntityKind::Event, &title.unwrap_or(events))
            });
        }
        let statement = get(STATEMENT)
            .filter(|value| !value.is_empty() && (in_state || get(FROM).is_some()))?;
        let parts: Vec<Range<usize>> = [get(SUBJECT), get(PREDICATE)]
            .into_iter()
            .flatten()
            .filter(|part| !part.is_empty())
            .collect();
        let mut fact = named(EntityKind::Fact, parts.first().unwrap_or(&statement));
        if page.is_label(&fact.name_range, CURRENT_CHAPTER) {
            return None;
        }
        if let [subject, predicate] = &parts[..] {
            fact.name = format!("{}: {}", page.plain(subject), page.plain(predicate));
        } else if get(PREDICATE).is_none() && !parts.is_empty() {
            fact.name = format!("{}: {}", fact.name, page.plain(&statement));
        }
        let cover = |all: Range<usize>, part: &Range<usize>| {
            all.start.min(part.start)..all.end.max(part.end)
        };
        let whole = parts.iter().fold(statement.clone(), cover);
        // Another column between them, such as a remark, is no part of the statement.
        let mut values = self.fields.iter().map(|(_, value)| value);
        let is_split =
            values.any(|it| whole.contains(&it.start) && *it != statement && !parts.contains(it));
        let is_blank = |cell: Range<usize>| page.trim(cell, &['-', '—']).is_empty();
        let from = match get(FROM) {
            Some(cell) if is_blank(cell.clone()) => Some((now.unwrap_or(0), now.is_none())),
            Some(_) => from.map(|from| (from, false)),
            None => now.map(|now| (now, false)),
        };
        fact.detail = from.map_or(Detail::None, |(from, is_assumed)| {
            let statement = if is_split { statement } else { whole };
            Detail::Dated(Dated { from, is_assumed, until: self.chapter(page, UNTIL), statement })
        });
        Some(fact)
    }
}

/// What the labelled lines under a heading add to it.
pub fn of_section(kind: EntityKind, page: &Markup, section: &Section) -> Detail {
    let fields = page.fields(section.own.clone()).map(|field| (field.label, field.value)).collect();
    let record = Record { range: section.range.clone(), fields };
    match (kind, record.chapter(page, FROM)) {
        (EntityKind::Foreshadow, _) => Detail::Hook(record.hook(page)),
        (EntityKind::Fact | EntityKind::Event, Some(from)) => Detail::Dated(Dated {
            until: record.chapter(page, UNTIL),
            ..Dated::since(from, section.title.clone())
        }),
        _ => Detail::None,
    }
}

/// `chapter` is the one that the sheet's front matter says it describes.
pub fn read(kind: DocumentKind, page: &Markup, chapter: Option<u32>) -> Vec<Declaration> {
    let in_state = kind == DocumentKind::State;
    let now = page.tables.iter().flatten().find_map(|row| match &row.cells[..] {
        [label, value] if page.is_label(label, CURRENT_CHAPTER) => {
            page.calendar.read(&page.text[value.clone()]).pop()
        }
        _ => None,
    });
    let now = now.or(chapter);
    let records =
        page.tables.iter().filter_map(|table| table.split_first()).flat_map(|(header, rows)| {
            rows.iter().map(|Row { range, cells }| Record {
                range: range.clone(),
                fields: header.cells.iter().cloned().zip(cells.iter().cloned()).collect(),
            })
        });
    let mut found: Vec<_> =
        records.filter_map(|record| record.declare(page, in_state, now)).collect();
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
