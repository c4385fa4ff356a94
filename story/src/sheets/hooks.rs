//! Hooks, from tables, lists and sections.
//!
//! Invariant: a hook is resolved only if the sheet says that it is paid off, and in no chapter that
//! is still unwritten. A payoff that is only meant to happen is the chapter in which it is due.

use std::ops::Range;

use super::calendar::{Named, volume_in};
use super::columns::{self, Cell, Meaning, Record, is_blank};
use super::markup::{Markup, Section};
use super::status::Verdict;
use super::words::Topic;
use super::{Declaration, Detail, EntityKind, Form, Hook, HookStatus, cover};

const DATES: [Meaning; 5] =
    [Meaning::Planted, Meaning::Echoed, Meaning::LastAdvanced, Meaning::Resolved, Meaning::Due];
const CLAUSE_ENDS: [char; 14] =
    ['(', ')', '（', '）', ',', '，', ';', '；', '。', '→', '|', '—', ':', '：'];
/// A longer description is cut at a clause to make a title, in characters.
const LONGEST_TITLE: usize = 60;

/// Whether the place lies under a heading that names hooks.
fn is_among_hooks(page: &Markup, offset: usize) -> bool {
    page.sections_at(offset).any(|it| Topic::of(&page.text[it.title.clone()]) == Some(Topic::Hooks))
}

/// Parts the tables of hooks from the others, and fills in the meanings of their columns.
pub(super) fn part_tables(
    page: &Markup,
    tables: Vec<Vec<Record>>,
    is_hook_sheet: bool,
) -> (Vec<Record>, Vec<Record>) {
    // Beside a table that says it is of hooks, one that does not is a legend or a log.
    let has_labelled = tables.iter().any(|table| is_labelled(page, table, is_hook_sheet));
    let (mut hooks, mut others) = (Vec::new(), Vec::new());
    for mut table in tables {
        let is_labelled = is_labelled(page, &table, is_hook_sheet);
        let is_placed = |first: &Record| is_hook_sheet || is_among_hooks(page, first.range.start);
        if is_labelled || !has_labelled && table.first().is_some_and(is_placed) {
            columns::infer(page, &mut table);
            if is_labelled || table[0].has(Meaning::Planted) || table[0].has(Meaning::Status) {
                hooks.append(&mut table);
            }
        }
        others.append(&mut table);
    }
    (hooks, others)
}

/// Whether a table's labels say that its rows are hooks.
fn is_labelled(page: &Markup, table: &[Record], is_hook_sheet: bool) -> bool {
    use Meaning::*;
    let Some(first) = table.first() else { return false };
    let any = |row: &Record, meanings: &[Meaning]| meanings.iter().any(|&it| row.has(it));
    let names_hooks = first.cells.iter().any(|cell| match cell.meaning {
        Id => page.words(&cell.label).has("hook|伏笔"),
        meaning => meaning == Hook,
    });
    if first.cells.iter().any(|cell| page.words(&cell.label).has("subplot*|支线")) && !is_hook_sheet
    {
        return false;
    }
    let lists_chapters = first.has(Chapter) && any(first, &[Events, Title]);
    names_hooks && !lists_chapters && any(first, &[Planted, Status, Resolved, Due])
        || first.has(Planted) && any(first, &[Resolved, Due])
}

/// How far the hook of a record has come.
pub(super) fn course(page: &Markup, record: &Record) -> Hook {
    use Meaning::*;
    let text = |meaning| record.get(page, meaning).map(|value| &page.text[value]);
    let dates = |meaning| record.chapters(page, meaning);
    let (mut payoff, last_advanced) = (dates(Resolved), dates(LastAdvanced).pop());
    let heading = || {
        let titles = page.sections_at(record.range.start).filter(|it| it.range != record.range);
        titles
            .filter(|it| it.parent.is_some() || it.level > 1)
            .find_map(|it| group_status(page, it))
    };
    // A short word or a mark may stand where the chapter of the payoff would.
    let in_payoff =
        || text(Resolved).filter(|it| it.len() < 16 && payoff.is_empty()).and_then(Verdict::of);
    let verdict = text(Status).and_then(Verdict::of).or_else(in_payoff).or_else(heading);
    if verdict == Some(Verdict::Resolved) && payoff.is_empty() {
        // Where there is no column for it, a resolved hook's last advance is its payoff.
        payoff = dates(Status);
        payoff.extend(last_advanced.filter(|_| payoff.is_empty() && !record.has(Resolved)));
    }
    let is_written =
        |&chapter: &u32| !page.calendar.has_chapters() || !page.calendar.is_unwritten(chapter);
    let is_paid = match verdict {
        Some(Verdict::Resolved) => payoff.iter().all(is_written),
        None => !payoff.is_empty() && payoff.iter().all(is_written),
        Some(_) => false,
    };
    let planted = dates(Planted).first().copied().filter(|_| verdict != Some(Verdict::Unplanted));
    let resolved = payoff.iter().copied().max().filter(|_| is_paid);
    let mut echoed = [dates(Echoed), Vec::from_iter(last_advanced)].concat();
    echoed.retain(|&chapter| chapter > planted.unwrap_or(0) && Some(chapter) != resolved);
    echoed.sort_unstable();
    let status = match verdict {
        _ if is_paid => HookStatus::Resolved,
        Some(Verdict::Dropped) => HookStatus::Resolved,
        Some(Verdict::Deferred) => HookStatus::Deferred,
        Some(Verdict::Progressing) => HookStatus::Progressing,
        None | Some(Verdict::Resolved) if echoed.iter().any(is_written) => HookStatus::Progressing,
        _ => HookStatus::Open,
    };
    // A sentence on how it will be paid off may cite any chapter.
    let planned =
        text(Due).filter(|it| it.len() < 40).and_then(|it| page.calendar.read(it).first().copied());
    let due = payoff.into_iter().chain(planned).next().filter(|_| status != HookStatus::Resolved);
    super::Hook { status, planted, echoed, resolved, due }
}

/// The status that a heading such as `Open threads` or `已回收` gives to all under it.
fn group_status(page: &Markup, section: &Section) -> Option<Verdict> {
    // "Setups and payoffs" and `伏笔与回收` name the whole list, and `本卷回收` is a plan.
    let words = page.words(&section.title);
    let is_past = words.has("resolved|closed|paid|done|complete*|已");
    let verdict = Verdict::of(&page.text[section.title.clone()])
        .filter(|it| *it != Verdict::Resolved || is_past);
    verdict.filter(|_| !words.has("and|与|和") && section.title.len() < 48)
}

/// The hook in a row or an object.
pub(super) fn declare(page: &Markup, record: &Record) -> Option<Declaration> {
    use Meaning::*;
    let is_wordy = |cell: &&Cell| {
        let text = &page.text[cell.value.clone()];
        !is_blank(page, &cell.value) && (text.len() > 24 || page.calendar.read(text).is_empty())
    };
    let id = record.get(page, Id).filter(|id| page.text[id.clone()].contains(char::is_alphabetic));
    let stated = [Hook, Title, Text, Events].into_iter().find_map(|it| record.get(page, it));
    let unlabelled = || {
        let mut cells = record.cells.iter().filter(|cell| matches!(cell.meaning, Planted | Other));
        cells
            .find(is_wordy)
            .map(|cell| cell.value.clone())
            .filter(|_| id.is_none() && !record.has(Hook))
    };
    let text = stated.or_else(unlabelled);
    let name = id.clone().filter(|_| !record.has(Hook)).or(text.clone()).or(id.clone())?;
    // With no description, an id says nothing without the payoff that it waits for.
    let about = text.clone().or(record.get(page, Due).filter(|due| due.len() > 6));
    let gist = about
        .map_or(record.range.clone(), |about| cover(id.clone().unwrap_or(name.clone()), &about));
    Some(Declaration {
        aliases: Vec::from_iter(id.filter(|id| *id != name).map(|id| page.plain(&id))),
        detail: Detail::Hook(course(page, record)),
        gist,
        ..Declaration::new(
            EntityKind::Foreshadow,
            title(page, &name),
            record.range.clone(),
            text.unwrap_or(name),
        )
    })
}

fn title(page: &Markup, name: &Range<usize>) -> String {
    let mut title = page.plain(name);
    if let Some((most, _)) = title.char_indices().nth(LONGEST_TITLE) {
        let clause = title[..most].find(['；', '。', ';']).filter(|&at| at > 12);
        title.truncate(clause.or(title[..most].rfind([' ', '，'])).unwrap_or(most));
    }
    title
}

/// The hooks of a page with no table of them: the items of its lists, or else its sections.
pub(super) fn outside_tables(page: &Markup, is_hook_sheet: bool) -> Vec<Declaration> {
    let mut found = Vec::new();
    if is_hook_sheet {
        let opening = page.body..page.sections.first().map_or(page.text.len(), |it| it.range.start);
        found.extend(page.items_in(opening).filter_map(|item| of_item(page, item)));
    }
    let mut covered = 0;
    for section in &page.sections {
        if section.range.start < covered
            || !is_hook_sheet && !is_among_hooks(page, section.range.start)
        {
            continue;
        }
        let record = Record::of_lines(page, section.range.clone(), section.own.clone());
        let is_field = |cell: &Cell| {
            cell.label.len() < 24
                && !page.is_in_nested_item(cell.label.start)
                && (cell.meaning == Meaning::Status || DATES.contains(&cell.meaning))
        };
        let title = &page.text[section.title.clone()];
        let names_list =
            Topic::of(title) == Some(Topic::Hooks) && !title.contains(|c: char| c.is_ascii_digit());
        let is_group = names_list
            || group_status(page, section).is_some()
            || volume_or_chapter(title)
            || section.range.end > section.own.end
                && page.trim(section.own.clone(), &[]).is_empty()
            || section.level == 1
                && section.range.end == page.text.len()
                && section.parent.is_none()
                && page.sections.len() > 1;
        if super::headings::prefixed(page, section).is_some() {
            covered = section.range.end;
        } else if !names_list && record.cells.iter().any(is_field) || !is_group && is_hook_sheet {
            covered = section.range.end;
            let range = page.trim(section.range.clone(), &[]);
            found.push(Declaration {
                detail: Detail::Hook(course(page, &record)),
                form: Form::Section,
                ..Declaration::new(
                    EntityKind::Foreshadow,
                    page.plain(&section.title),
                    range,
                    section.title.clone(),
                )
            });
        } else {
            found.extend(page.items_in(section.own.clone()).filter_map(|item| of_item(page, item)));
        }
    }
    found
}

fn volume_or_chapter(title: &str) -> bool {
    volume_in(title).is_some() || Named::within(title).is_some_and(|it| it.opens)
}

/// `- [ ] The brass key (planted ch. 3, payoff ch. 9)`, with any labelled lines below it.
fn of_item(page: &Markup, item: Range<usize>) -> Option<Declaration> {
    let line = page.lines(item.clone()).next()?;
    let mut record = Record::of_lines(page, item.clone(), line.end..item.end);
    let text = page.text[line.clone()].trim_start_matches(|c: char| c.is_ascii_digit());
    let text = text.strip_prefix(['.', ')']).unwrap_or(&page.text[line.clone()]).trim_start();
    let mut start = line.end - text.len();
    let boxed = ["[ ]", "[x]", "[X]", "[/]"]
        .iter()
        .find(|it| text.starts_with(**it))
        .map_or(0, |it| it.len());
    let mut cell = |meaning, value: Range<usize>| {
        record.cells.push(Cell { meaning, label: value.clone(), value })
    };
    if boxed > 0 {
        cell(Meaning::Status, start..start + boxed);
        start += boxed;
    }
    let (mut name, mut open) = (None, None);
    let mut end = start;
    for piece in page.text[start..line.end].split_inclusive(CLAUSE_ENDS) {
        end += piece.len();
        // "Part 2, ch 1" is one date.
        let last_two = piece.rmatch_indices(' ').nth(1).map_or(piece, |(at, _)| &piece[at..]);
        if piece.ends_with([',', '，']) && end < line.end && volume_in(last_two).is_some() {
            continue;
        }
        let range = page
            .trim(page.trim(std::mem::replace(&mut start, end)..end, &CLAUSE_ENDS), &['*', '.']);
        let (clause, words) = (&page.text[range.clone()], page.words(&range));
        let meaning =
            Some(Meaning::of(&words)).filter(|it| DATES.contains(it) && clause.len() < 40);
        let is_date = Named::within(clause).is_some() && clause.len() < 40;
        if is_date || open.is_some() && !page.calendar.read(clause).is_empty() {
            // "planted: ch 3, 5" goes on in the clauses after its label.
            let is_after_arrow = page.text[line.start..range.start].contains('→');
            let usual = if is_after_arrow { Meaning::Resolved } else { Meaning::Planted };
            open = meaning.or(open.filter(|_| !is_after_arrow)).or(Some(usual));
            cell(open?, range);
        } else if name.is_none() && !words.is_empty() {
            name = Some(range.clone());
            if Verdict::of_mark(clause).is_some() {
                let mark = clause.find(char::is_alphanumeric).filter(|&at| at > 0);
                let words_end = clause.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
                cell(
                    Meaning::Status,
                    mark.map_or(range.start + words_end..range.end, |at| {
                        range.start..range.start + at
                    }),
                );
                name = Some(range.start + mark.unwrap_or(0)..range.start + words_end);
            }
        } else if meaning.is_some()
            && page.text[range.end..line.end].trim_start_matches('*').starts_with([':', '：'])
        {
            open = meaning;
        } else if clause.len() <= 14 && Verdict::of(clause).is_some() {
            cell(Meaning::Status, range);
        } else {
            open = None;
        }
    }
    let mut hook = course(page, &record);
    let chapter = page.sections_at(item.start).find_map(|it| {
        Named::within(&page.text[it.title.clone()]).filter(|it| it.opens && it.first == it.last)
    });
    hook.planted =
        hook.planted.or(chapter.and_then(|it| Some(*page.calendar.span(it, None)?.start())));
    // `[Describe the mystery]` is a blank to fill in.
    let is_blank = |it: &Range<usize>| {
        page.text[it.clone()].starts_with('[') && !page.text[it.clone()].starts_with("[[")
    };
    let name = name.filter(|it| !is_blank(it))?;
    Some(Declaration {
        detail: Detail::Hook(hook),
        form: Form::Item,
        gist: line,
        ..Declaration::new(EntityKind::Foreshadow, title(page, &name), item, name)
    })
}
