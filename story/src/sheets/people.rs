//! Cards and rosters. A card is a file about one person or thing, and its headings are sections.
//! A roster lists several people, under headings, in a table or one to a line.

use std::ops::Range;

use inkdex_text::Class;

use super::headings::{kind_named, prefixed};
use super::markup::{ALIASES, Markup, Row, Section};
use super::words::Words;
use super::{Declaration, EntityKind, Form, Sheet, Topic};

/// Words for several people.
const GROUP: &str = "characters|cast|people|personae|protagonists|antagonists|villains|allies|enemies|\
    figures|roster|matrix|profiles|main|major|minor|supporting|secondary|others|parents|siblings|index|readme|\
    角色|人物|配角|反派|人设|龙套|队友|成员|其他|势力|阵营";
/// Words for one person's part in the story.
const PART: &str = "character|protagonist|antagonist|villain|hero|heroine|profile|主角|女主|男主";

/// What a sheet says about a person, which a roster's line or heading is not the name of.
const ATTRIBUTES: &str = "name|age|role|tags|appearance|personality|background|backstory|goal*|motivation*|\
    relationship*|speech|voice|note|notes|arc|arcs|current|description|history|occupation|gender|summary|\
    identity|information|overview|abilities|skills|traits|conflict*|function|theme*|status|template|\
    姓名|名字|年龄|性别|身份|定位|标签|外貌|性格|背景|经历|目标|动机|关系|说话|当前|备注|简介|职业|能力|说明|\
    信息|设定|版本|用途|时间|状态|总结|原则|弧光|反差|已知|未知|模板|要点|提示|核心";
/// Fields that only a person has.
const PERSONAL: &str = "age|gender|sex|appearance|personality|occupation|年龄|性别|外貌|性格|身份";
const NAME_FIELD: &str = "name|fullname|姓名|名字|全名|本名";
const NAME_COLUMN: &str = "name|character|charactername|姓名|名字|角色|人物|角色名|名称";

fn is_group(title: &str) -> bool {
    let words = Words::of(title);
    words.has(GROUP) || words.has(PART)
}

/// Whether a text could be somebody's name, as a sentence, a blank to fill in or a topic cannot.
fn is_name(text: &str) -> bool {
    let han = text.chars().filter(|&c| Class::of(c) == Class::Gram).count();
    let words = Words::of(text);
    text.contains(char::is_alphabetic)
        && text.split(' ').count() <= 5
        && han <= 10
        && text.chars().nth(1).is_some()
        && !text.contains(['[', '{', '<', '&', '?', '？', '。', '`', '/', '→', '%'])
        && !words.has(ATTRIBUTES)
        && !words.has("and|vs|for|in|with|how|why|what|tbd|待定|与")
        && !words.is("none|unknown|unnamed")
        && !is_group(text)
}

/// The name in "2. Ann Lee (the keeper)" or "主角：林秋".
fn name_in(page: &Markup, title: &Range<usize>) -> Range<usize> {
    let range = match page.field(title.clone()) {
        Some(field) if is_group(&page.text[field.label.clone()]) => field.value,
        Some(field) => field.label,
        None => title.clone(),
    };
    let name = without_remark(&page.text[range.clone()]);
    page.trim(
        range.start + name.start..range.start + name.end,
        &['*', '[', ']', '“', '”', '「', '」', '【', '】'],
    )
}

/// A title without its number, and without what follows the name.
fn without_remark(text: &str) -> Range<usize> {
    let marks = ["(", "（", "，", ",", " - ", " — ", "——", " · ", "｜", " | "];
    let end = marks
        .iter()
        .filter_map(|mark| text.find(mark))
        .filter(|&at| at > 0)
        .min()
        .unwrap_or(text.len());
    let unnumbered = text[..end]
        .trim_start_matches(|c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c));
    let is_numbered = unnumbered.len() < end;
    unnumbered
        .strip_prefix(['.', '、', '-', '_'])
        .filter(|_| is_numbered)
        .map_or(0, |name| end - name.len())..end
}

/// The name that a card's file gives: `02_Ann_Lee (keeper)` is Ann Lee's.
fn name_of_file(stem: &str) -> String {
    let name = stem[without_remark(stem)].replace('_', " ");
    name.trim_matches([' ', '“', '”', '「', '」']).to_owned()
}

/// The value of a `Name` line in the range, if it is filled in.
fn stated_name(page: &Markup, range: Range<usize>, labels: &str) -> Option<Range<usize>> {
    let value = page.trim(page.value_of(range, labels)?, &['"', '\'', '*']);
    let name = without_remark(&page.text[value.clone()]);
    let name = page.trim(value.start + name.start..value.start + name.end, &['*']);
    // "Once known as Ann" is a remark.
    let text = &page.text[name.clone()];
    let is_remark = text.split(' ').any(|word| {
        word.len() > 4 && word.starts_with(char::is_lowercase) && text.contains(char::is_uppercase)
    });
    (is_name(text) && !is_remark).then_some(name)
}

fn person(
    page: &Markup,
    name: Range<usize>,
    range: Range<usize>,
    aliases: Vec<String>,
) -> Declaration {
    let range = page.trim(range, &[]);
    Declaration {
        aliases,
        ..Declaration::new(EntityKind::Character, page.plain(&name), range, name)
    }
}

pub fn read(sheet: &Sheet, page: &Markup) -> Vec<Declaration> {
    let whole = 0..page.text.len();
    let count =
        |labels| page.fields(whole.clone()).filter(|it| page.is_label(&it.label, labels)).count();
    let by_fields = || sheet.topic.is_none() && count(NAME_FIELD) > 0 && count(PERSONAL) > 1;
    let kind = match sheet.note_type.and_then(kind_named) {
        Some(kind) => kind,
        None if sheet.is_role_card || sheet.topic == Some(Topic::People) || by_fields() => {
            EntityKind::Character
        }
        None => return Vec::new(),
    };
    let top = page.sections.first().filter(|section| section.level == 1);
    let title = top.map(|section| name_in(page, &section.title));
    let title = title.filter(|it| kind != EntityKind::Character || is_name(&page.text[it.clone()]));
    let with_aliases =
        page.sections.iter().filter(|section| !page.aliases_in(section.own.clone()).is_empty());
    let stem = Words::of(sheet.stem);
    let is_roster = match count(NAME_FIELD) {
        _ if kind != EntityKind::Character || sheet.is_role_card => false,
        2.. if title.is_none() || stem.has(GROUP) => true,
        1 if !stem.has(GROUP) => false,
        _ => {
            stem.has(GROUP)
                || top.is_some() && title.is_none() && !is_name(sheet.stem)
                || with_aliases.count() > 1
        }
    };
    if is_roster {
        return roster(page);
    }
    if top.is_some_and(|section| prefixed(page, section).is_some()) && sheet.aliases.is_empty() {
        return Vec::new();
    }
    let in_front = || {
        page.value_of(0..page.body, "title").map(|it| name_in(page, &page.trim(it, &['"', '\''])))
    };
    let stated = stated_name(page, whole.clone(), NAME_FIELD).or(title.clone()).or_else(in_front);
    let stated = stated.filter(|_| !sheet.is_role_card);
    let name = stated.as_ref().map_or_else(|| name_of_file(sheet.stem), |name| page.plain(name));
    if stated.is_none() && !sheet.is_role_card && is_group(&name) {
        return Vec::new();
    }
    let in_text = page.text.find(&name).map_or(0..0, |at| at..at + name.len());
    let mut aliases = sheet.aliases.to_vec();
    aliases.extend(page.aliases_in(page.body..whole.end));
    // A card is headed by what the book calls somebody, which its `Name` line may not be.
    aliases.extend(title.map(|it| page.plain(&it)).filter(|it| *it != name && !sheet.is_role_card));
    let body = Some(page.trim(page.body..whole.end, &[])).filter(|body| !body.is_empty());
    vec![Declaration {
        aliases,
        form: Form::Card,
        ..Declaration::new(kind, name, body.unwrap_or(whole), stated.unwrap_or(in_text))
    }]
}

fn roster(page: &Markup) -> Vec<Declaration> {
    let mut people: Vec<Declaration> = Vec::new();
    let mut covered = 0;
    let opening =
        page.body..page.sections.first().map_or(page.text.len(), |first| first.range.start);
    let mut groups = vec![opening];
    for (at, section) in page.sections.iter().enumerate() {
        let name = name_in(page, &section.title);
        let title = &page.text[name.clone()];
        let mut lines = page.lines(section.own.clone()).map(|line| page.field(line)).peekable();
        let is_unfilled =
            lines.peek().is_some() && lines.all(|it| it.is_some_and(|it| it.value.is_empty()));
        if section.range.start < covered || is_unfilled && section.own.end == section.range.end {
            continue;
        }
        // Under "The protagonist", a `Name` line may say who that is.
        let is_alone = page
            .fields(section.range.clone())
            .filter(|it| page.is_label(&it.label, NAME_FIELD))
            .nth(1)
            .is_none();
        let stated = match is_name(title) {
            true => stated_name(page, section.range.clone(), NAME_FIELD),
            false => stated_name(page, section.own.clone(), &format!("{NAME_FIELD}|id")),
        };
        let stated = stated.filter(|_| is_alone);
        if prefixed(page, section).is_some() {
            covered = section.range.end;
        } else if stated.is_some() && !is_name(title)
            || is_name(title) && !heads_people(page, section, &page.sections[at + 1..])
        {
            covered = section.range.end;
            let mut aliases = page.aliases_in(section.range.clone());
            aliases.extend(stated.as_ref().filter(|_| is_name(title)).map(|_| page.plain(&name)));
            people.push(Declaration {
                form: Form::Section,
                ..person(page, stated.unwrap_or(name), section.range.clone(), aliases)
            });
        } else if is_group(title) || is_name(title) {
            groups.push(section.own.clone());
        } else if section.level > 1 && page.words(&name).has(ATTRIBUTES) {
            covered = section.range.end;
        }
    }
    for group in groups {
        let tables = page.tables.iter().filter(|table| group.contains(&table[0].range.start));
        let mut listed: Vec<_> = tables.flat_map(|table| in_table(page, table)).collect();
        listed.extend(in_lines(page, group));
        // Somebody who is listed again under another heading is not a second person.
        listed.retain(|new| people.iter().all(|old| old.name != new.name));
        people.extend(listed);
    }
    people
}

/// Whether a heading such as "The crew" or "林家" has people under it, rather than being one.
fn heads_people(page: &Markup, section: &Section, later: &[Section]) -> bool {
    let mut below = later.iter().take_while(|next| next.range.start < section.range.end).peekable();
    let is_bare = page.trim(section.own.clone(), &[]).is_empty();
    let is_title = section.level == 1 && section.range.end == page.text.len();
    let is_table = page
        .tables
        .iter()
        .flatten()
        .any(|row| section.own.contains(&row.range.start) && row.cells.len() > 2);
    is_table
        || is_title
            && below.clone().filter(|next| next.level == 2).all(|next| {
                is_name(&page.text[name_in(page, &next.title)])
                    || is_group(&page.text[next.title.clone()])
            })
            && below.clone().nth(1).is_some()
        || (is_bare || is_title)
            && below.peek().is_some()
            && below.all(|next| {
                next.level > section.level + 1 || !page.words(&next.title).has(ATTRIBUTES)
            })
}

fn in_table(page: &Markup, table: &[Row]) -> Vec<Declaration> {
    let Some((header, rows)) = table.split_first() else { return Vec::new() };
    let column = |labels| header.cells.iter().position(|cell| page.is_label(cell, labels));
    let (name, aliases) = (column(NAME_COLUMN), column(ALIASES));
    let declare = |row: &Row| {
        let aliases = aliases.and_then(|at| row.cells.get(at)).map(|cell| page.list(cell));
        Some(person(
            page,
            name_in(page, row.cells.get(name?)?),
            row.range.clone(),
            aliases.unwrap_or_default(),
        ))
    };
    rows.iter().filter_map(declare).filter(|it| is_name(&it.name)).collect()
}

/// "- Ann Lee: the keeper", with any lines about her below it.
fn in_lines(page: &Markup, range: Range<usize>) -> Vec<Declaration> {
    let mut people: Vec<Declaration> = Vec::new();
    for field in page.lines(range).filter_map(|line| page.field(line)) {
        let is_named = page.is_label(&field.label, NAME_COLUMN);
        let name = name_in(page, if is_named { &field.value } else { &field.line });
        let text = &page.text[name.clone()];
        if !is_named
            && (page.words(&field.label).has(ATTRIBUTES) || page.is_label(&field.label, ALIASES))
        {
            if let Some(last) = people.last_mut() {
                last.range.end = field.line.end;
                last.aliases.extend(page.aliases_in(field.line));
            }
        } else if is_name(text) {
            people.push(person(page, name, field.line, Vec::new()));
        }
    }
    people
}
