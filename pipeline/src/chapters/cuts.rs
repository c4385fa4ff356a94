//! Decides where the chapters of a book in one file start. The evidence is tried from the best
//! down: a table of contents, real headings, lines of text, and last the files of an EPUB.

use inkdex_storage::LinkKind;

use super::Mark;
use super::book::{self, Cut, Opens};
use super::heading::{Heading, Style};
use super::outline::{self, Entry, Extent};
use super::run;
use crate::formats::Draft;
use crate::reading::Body;

/// Markdown shorter than this is a note, unless its headings say "Chapter".
const MIN_BOOK_BYTES: u64 = 48 << 10;

/// How readily a file is taken for a book.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expecting {
    Book,
    /// Bare numbers and titles mark its scenes.
    Chapter,
    /// Only a whole run of chapter headings makes it a book.
    Note,
}

impl Expecting {
    pub(super) fn of(draft: &Draft, is_one_chapter: bool) -> Self {
        let is_page = |note: &inkdex_storage::Note| {
            draft.body.len() < MIN_BOOK_BYTES
                || note.links.iter().any(|link| link.kind == LinkKind::Wiki)
        };
        match draft.note.as_ref().is_some_and(is_page) {
            true => Self::Note,
            false if is_one_chapter => Self::Chapter,
            false => Self::Book,
        }
    }
}

pub(super) fn find(draft: &Draft, expecting: Expecting) -> Vec<Cut> {
    let length = draft.notes_start.unwrap_or(draft.body.len());
    let extent = Extent {
        length,
        title: draft.title.as_deref(),
        files: &draft.entries,
        is_markdown: draft.note.is_some(),
    };
    let all: Vec<&Mark> = draft.marks.iter().take_while(|mark| mark.start < length).collect();
    let in_text = from_text(&all, extent, expecting);
    let listed = from_contents(&draft.contents, extent);
    // A conversion may list only its volumes, or files that were cut at random.
    let overrules = |found: &Found| match found.style {
        Some(Style::Custom) => true,
        Some(Style::Chapter) => chapters(&found.cuts) >= chapters(&listed) * 2,
        _ => chapters(&listed) < 2,
    };
    let mut cuts = in_text.filter(overrules).map_or(listed, |found| found.cuts);
    if chapters(&cuts) < 2
        && draft.entries.len() > 1
        && cuts.iter().all(|cut| cut.number().is_none())
    {
        cuts = from_files(draft, length);
    }
    if let Some(start) = draft.notes_start.filter(|_| chapters(&cuts) > 0) {
        cuts.push(Cut { start, next_text: start, title: "Notes".into(), opens: Opens::Matter });
    }
    cuts
}

pub(super) fn chapters(cuts: &[Cut]) -> usize {
    cuts.iter().filter(|cut| cut.is_chapter()).count()
}

struct Found {
    cuts: Vec<Cut>,
    /// `None` where the chapters have no numbers.
    style: Option<Style>,
}

fn from_contents(contents: &[Mark], extent: Extent) -> Vec<Cut> {
    let entries = outline::prune(&contents.iter().collect::<Vec<_>>(), extent);
    // An epilogue that holds chapters is not one itself.
    let marks = entries.iter().filter(|entry| !entry.is_group || entry.mark.numbered().is_some());
    let marks: Vec<&Mark> = marks.map(|entry| entry.mark).collect();
    match numbered(&marks, extent, Expecting::Book)
        .filter(|found| found.style != Some(Style::Volume))
    {
        Some(found) => outline::complete(found.cuts, &entries, extent),
        None => outline::cuts(&entries, extent),
    }
}

fn from_text(all: &[&Mark], extent: Extent, expecting: Expecting) -> Option<Found> {
    let headings: Vec<&Mark> = all.iter().copied().filter(|mark| mark.level.is_some()).collect();
    let by_lines = numbered(all, extent, expecting);
    if by_lines.as_ref().is_some_and(|found| found.style == Some(Style::Custom)) {
        return by_lines;
    }
    // A note that has headings would use them for its chapters.
    let by_lines = by_lines.filter(|_| expecting != Expecting::Note || headings.len() <= 1);
    let entries: Vec<Entry> = outline::prune(&headings, extent);
    let by_titles = (expecting == Expecting::Book).then(|| outline::cuts(&entries, extent));
    let by_titles =
        by_titles.filter(|cuts| chapters(cuts) > 1).map(|cuts| Found { cuts, style: None });
    let by_headings = numbered(&headings, extent, expecting);
    let is_strong = |found: &Found| found.style.is_some_and(|style| style <= Style::Section);
    match (by_headings, by_lines) {
        // Someone who styles headings by hand misses a few.
        (Some(few), Some(more))
            if more.style < few.style && is_strong(&more)
                || more.style == few.style && chapters(&more.cuts) > chapters(&few.cuts) =>
        {
            Some(more)
        }
        (Some(found), _) if found.style != Some(Style::Volume) => {
            Some(Found { cuts: outline::complete(found.cuts, &entries, extent), ..found })
        }
        (_, Some(found)) if is_strong(&found) || by_titles.is_none() => Some(found),
        _ if expecting == Expecting::Book => {
            by_titles.or_else(|| set_like_titles(all, extent.length))
        }
        _ => None,
    }
}

fn numbered(marks: &[&Mark], extent: Extent, expecting: Expecting) -> Option<Found> {
    let numbering = run::find(marks, extent.length, expecting == Expecting::Book);
    let (first, count) = (numbering.chapters.first()?.heading, numbering.chapters.len());
    let in_order = numbering
        .chapters
        .windows(2)
        .filter(|pair| pair[1].heading.number <= pair[0].heading.number + 1);
    let is_book = match (first.style, expecting) {
        (Style::Custom, _) | (_, Expecting::Book) | (Style::Chapter, Expecting::Chapter) => true,
        // A note on chapters 3, 17 and 40 is not a book.
        (Style::Chapter, Expecting::Note) => {
            (in_order.count() + 1) * 4 >= count * 3 && (first.number <= 1 || count > 1)
        }
        _ => false,
    };
    is_book
        .then(|| Found { cuts: book::numbered_cuts(&numbering, marks), style: Some(first.style) })
}

/// Lines in capitals, or short Chinese lines, that stand alone and are spread over a long text.
fn set_like_titles(all: &[&Mark], length: u64) -> Option<Found> {
    let alone = all.iter().filter(|mark| mark.stands_alone() && mark.numbered().is_none());
    let alone: Vec<&Mark> = alone.copied().collect();
    let ends = alone.iter().skip(1).map(|next| next.start).chain([length]);
    let titles = alone.iter().zip(ends).filter(|(mark, end)| *end > mark.next_text + 1000);
    let cuts: Vec<Cut> = titles
        .map(|(mark, _)| match mark.heading {
            Heading::Prologue => Cut::at(mark, Opens::Prologue),
            Heading::Matter => Cut::at(mark, Opens::Matter),
            _ => Cut::at(mark, Opens::UNNUMBERED),
        })
        .collect();
    let starts = || cuts.iter().map(|cut| cut.start);
    let sizes = starts()
        .chain([length])
        .zip([0].into_iter().chain(starts()))
        .map(|(end, start)| end - start);
    let is_spread = length >= MIN_BOOK_BYTES && sizes.max() <= Some(length / 3);
    // The signatures of letters are set like titles too, but they repeat.
    let distinct: foldhash::HashSet<&str> = cuts.iter().map(|cut| cut.title.as_str()).collect();
    (is_spread && distinct.len() * 10 >= cuts.len() * 8).then_some(Found { cuts, style: None })
}

/// Each file of an EPUB as a chapter, named by its first line.
fn from_files(draft: &Draft, length: u64) -> Vec<Cut> {
    let Body::Held(text) = &draft.body else { return Vec::new() };
    let starts = draft.entries.iter().map(|(start, _)| *start).filter(|start| *start < length);
    let cut = |start: u64| {
        let line = text[start as usize..].lines().next().unwrap_or_default();
        Cut { start, next_text: start, title: super::title(line), opens: Opens::UNNUMBERED }
    };
    starts.map(cut).collect()
}
