//! Cards and rosters. A card is a file about one person or thing, and its headings are sections.
//! A roster lists several people, under headings, in a table or one to a line.

use std::ops::Range;

use inkdex_storage::DocumentKind;
use inkdex_text::fold;

use super::EntityKind;
use super::headings::{kind_named, prefixed};
use super::markup::{ALIASES, Markup, Row, Section};
use super::{Declaration, Form, Sheet};

const GROUP_WORDS: &str = "character characters cast people personae protagonists antagonists villains \
    main major minor supporting others index readme";
const CHINESE_GROUP_WORDS: [&str; 7] = ["角色", "人物", "主角", "配角", "反派", "人设", "龙套"];

/// What a sheet says about a person, which a roster's line or heading is not the name of.
const ATTRIBUTES: &str = "name|age|role|tags|appearance|personality|background|backstory|goal|goals|motivation|\
    relationships|speech|voice|notes|note|arc|current|description|history|occupation|gender|summary|\
    姓名|名字|年龄|性别|身份|定位|标签|外貌|性格|背景|经历|目标|动机|关系|说话|当前|备注|简介|职业|能力|说明";
const NAME: &str = "name|character|姓名|名字|角色|人物|角色名";

fn is_group(title: &str) -> bool {
    let title = fold(title);
    let mut words = title.split(|c: char| !c.is_alphanumeric());
    words.any(|word| GROUP_WORDS.split(' ').any(|known| known == word))
        || CHINESE_GROUP_WORDS.iter().any(|word| title.contains(word))
}

/// The name in "2. Ann Lee (the keeper)" or "主角：林秋".
fn name_in(page: &Markup, title: &Range<usize>) -> Range<usize> {
    let range = match page.field(title.clone()) {
        Some(field) if is_group(&page.text[field.label.clone()]) => field.value,
        Some(field) => field.label,
        None => title.clone(),
    };
    let text = &page.text[range.clone()];
    let end = text.find(['(', '（', '，', ',']).filter(|&at| at > 0).unwrap_or(text.len());
    let unnumbered = text[..end]
        .trim_start_matches(|c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c));
    let start = unnumbered.strip_prefix(['.', '、']).map_or(0, |name| end - name.len());
    page.trim(range.start + start..range.start + end, &['*', '[', ']'])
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
    let by_type = sheet.note_type.and_then(kind_named);
    let Some(kind) =
        by_type.or((sheet.kind == DocumentKind::Character).then_some(EntityKind::Character))
    else {
        return Vec::new();
    };
    let top = page.sections.first().filter(|section| section.level == 1);
    let title = top.map(|section| name_in(page, &section.title));
    let names_many =
        title.as_ref().map_or(is_group(sheet.stem), |title| is_group(&page.text[title.clone()]));
    let with_aliases =
        page.sections.iter().filter(|section| !page.aliases_in(section.own.clone()).is_empty());
    let is_roster = names_many && is_group(sheet.stem)
        || page.sections.iter().filter(|section| section.level == 1).count() > 1
            && is_group(sheet.stem)
        || names_many && page.value_of(0..page.text.len(), NAME).is_none()
        || with_aliases.count() > 1;
    if kind == EntityKind::Character && !sheet.is_role_card && is_roster {
        return roster(page);
    }
    if top.is_some_and(|section| prefixed(page, section).is_some()) && sheet.aliases.is_empty() {
        return Vec::new();
    }
    let whole = 0..page.text.len();
    let stated = page.value_of(whole.clone(), "name|姓名|名字");
    let stated =
        stated.or(title.filter(|_| !names_many)).or_else(|| page.value_of(0..page.body, "title"));
    let stated = stated
        .filter(|_| !sheet.is_role_card)
        .map(|name| name_in(page, &page.trim(name, &['"', '\''])));
    let name =
        stated.as_ref().map_or_else(|| sheet.stem.replace('_', " "), |name| page.plain(name));
    let in_text = page.text.find(&name).map_or(0..0, |at| at..at + name.len());
    let mut aliases = sheet.aliases.to_vec();
    aliases.extend(page.aliases_in(page.body..whole.end));
    let body = Some(page.trim(page.body..whole.end, &[])).filter(|body| !body.is_empty());
    vec![Declaration {
        aliases,
        form: Form::Card,
        ..Declaration::new(kind, name, body.unwrap_or(whole), stated.unwrap_or(in_text))
    }]
}

fn roster(page: &Markup) -> Vec<Declaration> {
    let mut people: Vec<Declaration> =
        page.tables.iter().flat_map(|table| in_table(page, table)).collect();
    let mut covered = 0;
    let opening =
        page.body..page.sections.first().map_or(page.text.len(), |first| first.range.start);
    let mut groups = vec![opening];
    for (at, section) in page.sections.iter().enumerate() {
        let name = name_in(page, &section.title);
        if section.range.start < covered || page.is_label(&name, ATTRIBUTES) {
            continue;
        }
        if prefixed(page, section).is_some() {
            covered = section.range.end;
        } else if is_group(&page.text[name.clone()])
            || heads_people(page, section, &page.sections[at + 1..])
        {
            groups.push(section.own.clone());
        } else {
            covered = section.range.end;
            let aliases = page.aliases_in(section.range.clone());
            people.push(Declaration {
                form: Form::Section,
                ..person(page, name, section.range.clone(), aliases)
            });
        }
    }
    people.extend(groups.into_iter().flat_map(|group| in_lines(page, group)));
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
        || (is_bare || is_title)
            && below.peek().is_some()
            && below.all(|next| {
                next.level > section.level + 1 || !page.is_label(&next.title, ATTRIBUTES)
            })
}

fn in_table(page: &Markup, table: &[Row]) -> Vec<Declaration> {
    let Some((header, rows)) = table.split_first() else { return Vec::new() };
    let column = |labels| header.cells.iter().position(|cell| page.is_label(cell, labels));
    let (name, aliases) = (column(NAME), column(ALIASES));
    let declare = |row: &Row| {
        let aliases = aliases.and_then(|at| row.cells.get(at)).map(|cell| page.list(cell));
        Some(person(
            page,
            name_in(page, row.cells.get(name?)?),
            row.range.clone(),
            aliases.unwrap_or_default(),
        ))
    };
    rows.iter().filter_map(declare).collect()
}

/// "- Ann Lee: the keeper", with any lines about her below it.
fn in_lines(page: &Markup, range: Range<usize>) -> Vec<Declaration> {
    let mut people: Vec<Declaration> = Vec::new();
    for field in page.fields(range) {
        let is_named = page.is_label(&field.label, NAME);
        let name = name_in(page, if is_named { &field.value } else { &field.line });
        let text = &page.text[name.clone()];
        if !is_named
            && (page.is_label(&field.label, ATTRIBUTES) || page.is_label(&field.label, ALIASES))
        {
            if let Some(last) = people.last_mut() {
                last.range.end = field.line.end;
                last.aliases.extend(page.aliases_in(field.line));
            }
        } else if text.split(' ').count() <= 4
            && text.chars().filter(|c| c.len_utf8() > 2).count() <= 8
        {
            people.push(person(page, name, field.line, Vec::new()));
        }
    }
    people
}
