//! What a sheet says of single chapters and runs of them: plans, and summaries of what is written.
//!
//! Invariant: nothing in an outline becomes an event, whether its chapter is written or not.

use std::ops::{Range, RangeInclusive};

use inkdex_text::{numerals, sentence_starts};

use super::calendar::{Named, volume_in};
use super::columns::{Meaning, Record};
use super::markup::Markup;
use super::words::{Topic, Words};
use super::{Dated, Declaration, Detail, EntityKind, Form, Sheet, cover};

/// A line's date is sought in this many bytes at its start.
const OPENING_BYTES: usize = 48;

/// A stretch of a sheet that is about some chapters.
struct Entry {
    named: Named,
    range: Range<usize>,
    name: Range<usize>,
    gist: Range<usize>,
    form: Form,
    /// Its column says that it is what happens in the chapter.
    has_events: bool,
}

impl Entry {
    fn new(named: Named, range: Range<usize>, name: Range<usize>, form: Form) -> Self {
        Self { named, gist: range.clone(), range, name, form, has_events: false }
    }

    fn is_single(&self) -> bool {
        self.named.first == self.named.last
    }
}

/// The plans and summaries of a page. `rows` are those of its tables that are not hooks.
pub(super) fn read(sheet: &Sheet, page: &Markup, rows: &[&Record]) -> Vec<Declaration> {
    let mut entries = Vec::from_iter(whole_file(sheet, page));
    entries.extend(sections(page));
    entries.extend(rows.iter().filter_map(|row| of_row(page, row)));
    entries.extend(lines(sheet, page));
    entries.sort_by_key(|entry| (entry.range.start, std::cmp::Reverse(entry.range.end)));

    // What stands inside one chapter's entry is part of it, unless it is the next one's heading.
    let (mut kept, mut single): (Vec<Entry>, Option<usize>) = Default::default();
    for entry in entries {
        if let Some(outer) =
            single.map(|at| &mut kept[at]).filter(|it| entry.range.start < it.range.end)
        {
            if entry.form != Form::Section
                || !entry.named.opens
                || entry.named.first == outer.named.first
            {
                continue;
            }
            outer.range = page.trim(outer.range.start..entry.range.start, &[]);
            outer.gist = outer.range.clone();
        }
        single = entry.is_single().then_some(kept.len());
        kept.push(entry);
    }

    // A volume matters only where its chapters are counted from 1 again.
    let mut volume: (Option<u32>, Option<bool>) = (None, None);
    let declare = |entry: Entry| {
        let before = &page.sections
            [..page.sections.partition_point(|it| it.range.start <= entry.range.start)];
        let above =
            before.iter().rev().take(400).find_map(|it| volume_in(&page.text[it.title.clone()]));
        let above = above.or(volume_in(sheet.stem));
        if above != volume.0 {
            volume = (above, None);
        }
        let restarts = *volume.1.get_or_insert(entry.named.first == 1);
        let span = page.calendar.span(entry.named, above.filter(|_| restarts))?;
        declare(sheet, page, entry, span)
    };
    kept.into_iter().filter_map(declare).collect()
}

fn declare(
    sheet: &Sheet,
    page: &Markup,
    entry: Entry,
    span: RangeInclusive<u32>,
) -> Option<Declaration> {
    let above = page.sections_at(entry.range.start).filter(|it| it.range.start < entry.range.start);
    let mut topics = above.filter_map(|it| Topic::of(&page.text[it.title.clone()]));
    let topic = match sheet.topic {
        Some(Topic::Plan) => sheet.topic,
        _ => topics.find(|topic| matches!(topic, Topic::Plan | Topic::Summary)).or(sheet.topic),
    };
    let is_summary =
        topic == Some(Topic::Summary) || topic != Some(Topic::Plan) && entry.has_events;
    // Under a cut the next chapter is written, and a note on it is not known to be its plan.
    let is_ahead = page.calendar.is_unwritten(*span.start()) && !page.calendar.is_cut;
    let may_plan = matches!(topic, None | Some(Topic::Focus | Topic::Intent | Topic::Summary));
    let (kind, detail) = if is_summary && !(is_ahead && page.calendar.has_chapters()) {
        let dated =
            Dated { until: Some(*span.end()), ..Dated::since(*span.end(), entry.range.clone()) };
        (EntityKind::Event, Detail::Dated(dated))
    } else if topic == Some(Topic::Plan)
        || is_ahead && page.calendar.has_chapters() && entry.named.opens && may_plan
    {
        (EntityKind::OutlineNode, Detail::Plan(span))
    } else {
        return None;
    };
    let name = if entry.name.is_empty() { sheet.stem.to_owned() } else { page.plain(&entry.name) };
    Some(Declaration {
        detail,
        form: entry.form,
        gist: entry.gist,
        ..Declaration::new(kind, name, entry.range, entry.name)
    })
}

/// A file such as `chapter-08-outline.md` is all about its chapter.
fn whole_file(sheet: &Sheet, page: &Markup) -> Option<Entry> {
    let named = page.calendar.named(sheet.stem).filter(|it| it.first == it.last)?;
    let title = page.sections.first().map_or(0..0, |it| it.title.clone());
    Some(Entry::new(named, page.trim(page.body..page.text.len(), &[]), title, Form::Section))
}

/// Sections whose heading names chapters, or whose first lines do: `Chapters: 1-20`.
fn sections<'a>(page: &'a Markup) -> impl Iterator<Item = Entry> + 'a {
    page.sections.iter().filter_map(|section| {
        let in_field = || {
            let fields = page.lines(section.own.clone()).take(2).filter_map(|it| page.field(it));
            let labels = "chapters|chapterrange|range|章节|章节范围|范围|对应章节";
            let mut ranges = fields.filter(|it| page.is_label(&it.label, labels));
            let named = ranges.find_map(|it| Named::within(&page.text[it.line]))?;
            Some(Named { opens: false, ..named })
        };
        let named = page.calendar.named(&page.text[section.title.clone()]).or_else(in_field)?;
        Some(Entry::new(
            named,
            page.trim(section.range.clone(), &['-']),
            section.title.clone(),
            Form::Section,
        ))
    })
}

/// A row whose chapter comes first, or right after a number or a name.
fn of_row(page: &Markup, row: &Record) -> Option<Entry> {
    let opens = |cell: &Range<usize>| {
        Named::within(&page.text[cell.clone()]).filter(|it| it.opens && cell.len() < OPENING_BYTES)
    };
    let by_label = row.cells.iter().take(4).find(|it| it.meaning == Meaning::Chapter);
    let first =
        row.cells.first().filter(|it| it.meaning != Meaning::Id || !row.has(Meaning::Events));
    let date = match (by_label, first) {
        (Some(cell), _) => cell,
        (None, Some(cell)) => Some(cell).filter(|it| opens(&it.value).is_some())?,
        (None, None) => row.cells.first()?,
    };
    let text = &page.text[date.value.clone()];
    let named = match page.calendar.read(text).is_empty() {
        true => return None,
        false => opens(&date.value).or_else(|| Named::within(&format!("ch {text}")))?,
    };
    let events = row.get(page, Meaning::Events);
    let longest = || {
        row.cells
            .iter()
            .map(|it| it.value.clone())
            .filter(|it| *it != date.value)
            .max_by_key(Range::len)
    };
    let about = events
        .clone()
        .or(row.get(page, Meaning::Text))
        .or_else(longest)
        .filter(|it| !it.is_empty())?;
    let name = row.get(page, Meaning::Title).unwrap_or(about.clone());
    let gist = cover(date.value.clone(), &about);
    Some(Entry {
        gist,
        has_events: events.is_some(),
        ..Entry::new(named, row.range.clone(), name, Form::Row)
    })
}

/// The summary in one of InkOS's objects.
pub(super) fn of_object(sheet: &Sheet, page: &Markup, object: &Record) -> Option<Declaration> {
    let chapter = object.labelled(page, "chapter")?;
    let named = Named::within(&format!("ch {}", &page.text[chapter.clone()]))?;
    let events = object.get(page, Meaning::Events)?;
    let name = object.get(page, Meaning::Title).unwrap_or(events.clone());
    let entry = Entry {
        gist: cover(name.clone(), &events),
        has_events: true,
        ..Entry::new(named, object.range.clone(), name, Form::Row)
    };
    declare(sheet, page, entry, page.calendar.span(named, None)?)
}

/// Paragraphs and items that open with a chapter, each with the text that belongs to it. In an
/// outline's prose, also the sentences on a run of chapters, up to the next such.
fn lines(sheet: &Sheet, page: &Markup) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    // Whether the last entry takes the rest of its paragraph, and whether the next ones too.
    let (mut in_paragraph, mut is_heading) = (false, false);
    let mut last_end = page.body;
    for line in page.lines(page.body..page.text.len()) {
        let text = &page.text[line.clone()];
        let before = &page.text[..std::mem::replace(&mut last_end, line.end)];
        let item =
            page.items[..page.items.partition_point(|it| it.range.start <= line.start)].last();
        let item = item.map(|it| it.range.clone()).filter(|it| line.start < it.start + 8);
        let is_new =
            item.is_some() || page.text[before.len()..line.start].matches('\n').count() != 1;
        // A wrapped sentence may bring a chapter to the start of a line.
        let is_wrapped = !is_new
            && !in_paragraph
            && before.ends_with(|c: char| c.is_ascii_alphabetic() || c == ',')
            && page.sections_at(line.start).next().is_none_or(|it| it.own.start < before.len());
        let opening = Named::within(&text[..text.floor_char_boundary(OPENING_BYTES)])
            .filter(|it| it.opens && !text.starts_with(['(', '（']));
        let opening = opening
            .filter(|it| it.first == it.last || text.len() < 400)
            .or_else(|| numbered(sheet, page, &line));
        in_paragraph &= !is_new;
        if text.starts_with(['#', '|']) || text.starts_with("---") {
            (in_paragraph, is_heading) = (false, false);
        } else if let Some(named) = opening.filter(|_| !is_wrapped) {
            // A paragraph in bold or in `【】`, or a bare `Chapter 3`, heads what follows as a heading would.
            in_paragraph = item.is_none();
            is_heading = in_paragraph
                && (text.starts_with("**") || text.starts_with('【') || text.len() < OPENING_BYTES);
            let name = line.start..line.start + text.floor_char_boundary(2 * OPENING_BYTES);
            entries.push(Entry::new(named, item.unwrap_or(line), name, Form::Item));
        } else if let Some(last) = entries.last_mut().filter(|_| in_paragraph || is_heading) {
            (last.range.end, last.gist.end) = (line.end, line.end);
        } else if sheet.topic == Some(Topic::Plan) && text.contains(|c: char| c.is_ascii_digit()) {
            entries.extend(runs_in_prose(page, line));
        }
    }
    entries
}

/// The chapter of a line such as `12. Rain` or `[12] Rain`, in a list that says it is of chapters.
fn numbered(sheet: &Sheet, page: &Markup, line: &Range<usize>) -> Option<Named> {
    let (number, rest) = numerals::arabic(page.text[line.clone()].trim_start_matches('['))?;
    rest.strip_prefix(['.', ')', ']', '、'])
        .filter(|it| !it.starts_with(|c: char| c.is_ascii_digit()))?;
    let title =
        page.sections_at(line.start).next().map_or(sheet.stem, |it| &page.text[it.title.clone()]);
    let lists_chapters = Words::of(title).has("chapters|chapter list|chapter by chapter|chapter outline|chapter plan|chapter summaries|recap ledger|章节列表|章节大纲|分章|逐章|章节目录");
    let is_listed =
        lists_chapters && Named::within(title).is_none() && !page.is_in_nested_item(line.start);
    let number = u32::try_from(number).ok().filter(|_| is_listed)?;
    Some(Named { volume: None, first: number, last: number, opens: true })
}

fn runs_in_prose(page: &Markup, line: Range<usize>) -> Vec<Entry> {
    let text = &page.text[line.clone()];
    let mut edges: Vec<usize> =
        [0].into_iter().chain(sentence_starts(text)).chain([text.len()]).collect();
    edges.dedup();
    let mut runs: Vec<Entry> = Vec::new();
    for &[start, end] in edges.array_windows() {
        let opening = start..text.floor_char_boundary(end.min(start + OPENING_BYTES));
        let is_volume = volume_in(&text[opening.clone()]).is_some();
        let sought = if is_volume {
            start..text.floor_char_boundary(end.min(start + 4 * OPENING_BYTES))
        } else {
            opening.clone()
        };
        let named =
            Named::within(&text[sought]).filter(|it| it.first < it.last && (it.opens || is_volume));
        let place =
            |range: Range<usize>| page.trim(line.start + range.start..line.start + range.end, &[]);
        match (named, runs.last_mut()) {
            (Some(named), _) => {
                runs.push(Entry::new(named, place(start..end), place(opening), Form::Item))
            }
            (None, Some(last)) => {
                (last.range.end, last.gist.end) = (place(start..end).end, place(start..end).end)
            }
            (None, None) => {}
        }
    }
    runs
}
