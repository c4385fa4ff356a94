//! Decides where the chapters of a book in one file start, in the same way for every format.
//!
//! The evidence is tried from the best down: what the format states, a table of contents, real headings, lines of text, and
//! last the files of an archive. `run` picks the lines that number the chapters, `outline` reads
//! headings that have levels, and `book` labels the pieces.
//!
//! Invariant: documents tile the text, so no division can lose or repeat any of it.

mod book;
mod outline;
mod run;
mod stated;

use inkdex_text::{Document, LinkKind, Note};

pub use self::book::made_up_parts;
use self::book::{Cut, Opens};
use self::outline::{Entry, Extent};
pub(crate) use self::stated::Rank;
pub use self::stated::Stated;
use crate::heading::{HeadingKind, Style};
use crate::{Body, Content, HeadingLine, title};

/// Markdown shorter than this is a note, unless its headings say "Chapter".
const MIN_BOOK_BYTES: u64 = 48 << 10;

/// How readily a file is taken for a book.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expecting {
    /// Any run of headings divides it.
    Book,
    /// Bare numbers and titles mark its scenes.
    Chapter,
    /// Only a whole run of chapter headings makes it a book.
    Note,
}

impl Expecting {
    /// What to expect of a file, which its name or place may already call one chapter.
    pub fn of(content: &Content, is_one_chapter: bool) -> Self {
        let is_page = |note: &Note| {
            content.body.bytes() < MIN_BOOK_BYTES
                || note.links.iter().any(|link| link.kind == LinkKind::Wiki)
        };
        let is_short = content.may_be_note && content.body.bytes() < MIN_BOOK_BYTES;
        match is_short || content.note.as_ref().is_some_and(is_page) {
            true => Self::Note,
            false if is_one_chapter => Self::Chapter,
            false => Self::Book,
        }
    }
}

/// The places where a file's chapters, volumes and other matter start.
pub struct Division {
    cuts: Vec<Cut>,
    /// Where the first line with text on it starts.
    first_text: u64,
}

impl Division {
    /// Divides a file. A heading that stands twice is added to its notices.
    pub fn find(content: &mut Content, expecting: Expecting) -> Self {
        let cuts = book::join_repeats(find(content, expecting), &mut content.notices);
        Self { cuts, first_text: content.body.leading_blank() }
    }

    /// The number of chapters.
    pub fn chapters(&self) -> usize {
        chapters(&self.cuts)
    }

    /// The number of headings, those of volumes and other matter included.
    pub fn headings(&self) -> usize {
        self.cuts.len()
    }

    /// Each document with its start. Text above the first heading takes the book's `title`.
    pub fn into_documents(self, title: &str) -> Vec<(u64, Document)> {
        book::documents(self.cuts, title, self.first_text)
    }
}

fn find(content: &Content, expecting: Expecting) -> Vec<Cut> {
    let length = content.notes_start.unwrap_or(content.body.bytes());
    let extent = Extent {
        length,
        title: content.title.as_deref(),
        files: &content.entries,
        is_markdown: content.note.is_some(),
    };
    let all: Vec<&HeadingLine> =
        content.marks.iter().take_while(|mark| mark.start < length).collect();
    let in_text = from_text(&all, extent, expecting);
    let stated = Some(stated::cuts(&content.stated)).filter(|cuts| chapters(cuts) > 0);
    let is_stated = stated.is_some();
    let listed = stated.unwrap_or_else(|| from_contents(&content.contents, extent));
    // A conversion may list only its volumes, or files that were cut at random.
    let overrules = |found: &Proposal| match found.style {
        Some(Style::Custom) => true,
        _ if is_stated => false,
        Some(Style::Chapter) => chapters(&found.cuts) >= chapters(&listed) * 2,
        _ => chapters(&listed) < 2,
    };
    let mut cuts = in_text.filter(overrules).map_or(listed, |found| found.cuts);
    if chapters(&cuts) < 2
        && !is_stated
        && content.entries.len() > 1
        && cuts.iter().all(|cut| cut.number().is_none())
    {
        cuts = from_files(content, length);
    }
    if let Some(start) = content.notes_start.filter(|_| chapters(&cuts) > 0) {
        cuts.push(Cut { start, next_text: start, title: "Notes".into(), opens: Opens::Matter });
    }
    cuts
}

fn chapters(cuts: &[Cut]) -> usize {
    cuts.iter().filter(|cut| cut.is_chapter()).count()
}

/// The cuts that one kind of evidence gives.
struct Proposal {
    cuts: Vec<Cut>,
    /// `None` where the chapters have no numbers.
    style: Option<Style>,
}

fn from_contents(contents: &[HeadingLine], extent: Extent) -> Vec<Cut> {
    let entries = outline::prune(&contents.iter().collect::<Vec<_>>(), extent);
    // An epilogue that holds chapters is not one itself.
    let marks = entries.iter().filter(|entry| !entry.is_group || entry.mark.numbered().is_some());
    let marks: Vec<&HeadingLine> = marks.map(|entry| entry.mark).collect();
    match numbered(&marks, extent, Expecting::Book)
        .filter(|found| found.style != Some(Style::Volume))
    {
        Some(found) => outline::complete(found.cuts, &entries, extent),
        None => outline::cuts(&entries, extent),
    }
}

fn from_text(all: &[&HeadingLine], extent: Extent, expecting: Expecting) -> Option<Proposal> {
    let headings: Vec<&HeadingLine> =
        all.iter().copied().filter(|mark| mark.level.is_some()).collect();
    let by_lines = numbered(all, extent, expecting);
    if by_lines.as_ref().is_some_and(|found| found.style == Some(Style::Custom)) {
        return by_lines;
    }
    // A note that has headings would use them for its chapters.
    let by_lines = by_lines.filter(|_| expecting != Expecting::Note || headings.len() <= 1);
    let entries: Vec<Entry> = outline::prune(&headings, extent);
    let by_titles = (expecting == Expecting::Book).then(|| outline::cuts(&entries, extent));
    let by_titles =
        by_titles.filter(|cuts| chapters(cuts) > 1).map(|cuts| Proposal { cuts, style: None });
    let by_headings = numbered(&headings, extent, expecting);
    let is_strong = |found: &Proposal| found.style.is_some_and(|style| style <= Style::Section);
    match (by_headings, by_lines) {
        // Someone who styles headings by hand misses a few.
        (Some(few), Some(more))
            if more.style < few.style && is_strong(&more)
                || more.style == few.style && chapters(&more.cuts) > chapters(&few.cuts) =>
        {
            Some(more)
        }
        (Some(found), _) if found.style != Some(Style::Volume) => {
            Some(Proposal { cuts: outline::complete(found.cuts, &entries, extent), ..found })
        }
        (_, Some(found)) if is_strong(&found) || by_titles.is_none() => Some(found),
        _ if expecting == Expecting::Book => {
            by_titles.or_else(|| set_like_titles(all, extent.length))
        }
        _ => None,
    }
}

fn numbered(marks: &[&HeadingLine], extent: Extent, expecting: Expecting) -> Option<Proposal> {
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
    is_book.then(|| Proposal {
        cuts: book::numbered_cuts(&numbering, marks),
        style: Some(first.style),
    })
}

/// Lines in capitals, or short Chinese lines, that stand alone and are spread over a long text.
fn set_like_titles(all: &[&HeadingLine], length: u64) -> Option<Proposal> {
    let alone = all.iter().filter(|mark| mark.stands_alone() && mark.numbered().is_none());
    let alone: Vec<&HeadingLine> = alone.copied().collect();
    let ends = alone.iter().skip(1).map(|next| next.start).chain([length]);
    let titles = alone.iter().zip(ends).filter(|(mark, end)| *end > mark.next_text + 1000);
    let cuts: Vec<Cut> = titles
        .map(|(mark, _)| match mark.heading {
            HeadingKind::Prologue => Cut::at(mark, Opens::Prologue),
            HeadingKind::Matter => Cut::at(mark, Opens::Matter),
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
    (is_spread && distinct.len() * 10 >= cuts.len() * 8).then_some(Proposal { cuts, style: None })
}

/// Each file of an archive as a chapter, named by its first line.
fn from_files(content: &Content, length: u64) -> Vec<Cut> {
    let Body::Held(text) = &content.body else { return Vec::new() };
    let starts = content.entries.iter().map(|(start, _)| *start).filter(|start| *start < length);
    let cut = |start: u64| {
        let line = text[start as usize..].lines().next().unwrap_or_default();
        Cut { start, next_text: start, title: title(line), opens: Opens::UNNUMBERED }
    };
    starts.map(cut).collect()
}
