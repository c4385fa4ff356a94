//! Divides a file into documents, in the same way for every format.
//!
//! [`heading`] reads a line, [`mark`] finds such lines, [`run`] picks those that number the
//! chapters, and [`book`] labels the pieces. [`kind`] tells chapter files and sheets by name.
//!
//! Invariant: documents tile the text, so no division can lose or repeat any of it.

mod book;
mod heading;
mod kind;
mod mark;
mod run;

use inkdex_storage::{ChapterLabel, Document, DocumentKind, LinkKind, Notice};

use self::book::Cut;
use self::heading::{Heading, Style};
use self::kind::ChapterName;
pub(crate) use self::kind::{number_of, volume_of_folder};
pub(crate) use self::mark::{Edges, Mark, lines, scan, title};
use crate::Found;
use crate::formats::Draft;
use crate::reading::Body;

/// Markdown shorter than this is a note unless its headings say "Chapter".
const MIN_BOOK_BYTES: u64 = 48 << 10;
/// A longer text is divided even if it has no numbered headings.
const MAX_UNDIVIDED_BYTES: u64 = 128 << 10;

/// The file's title and its documents.
pub(crate) fn divide(found: &Found, draft: &mut Draft) -> (String, Vec<(u64, Document)>) {
    let stem = kind::stem(&found.path);
    let title = draft.title.as_deref().map_or_else(|| stem.to_owned(), title);
    let declared = draft.note.as_ref().and_then(|note| note.kind.as_deref());
    let stated = found.role.kind.or(declared.and_then(kind::named));
    let kind = stated.or_else(|| kind::of_path(&found.path));
    if let Some(kind) = kind.filter(|kind| *kind != DocumentKind::Chapter) {
        // A role card is named by its file, whatever its headings are.
        let is_card = found.role.kind == Some(DocumentKind::Character);
        return whole(kind, if is_card { stem.to_owned() } else { title }, None);
    }
    let is_wiki_page = stated.is_none() && declared.is_some_and(|kind| !is_book_type(kind));
    let name = kind::of_file_name(stem).filter(|name| !(name.bare && is_wiki_page));
    let is_one_chapter = stated.is_some() || name.is_some_and(|name| !name.bare);
    let may_divide = !is_wiki_page && found.role.kind.is_none();
    let cuts = if may_divide { cuts(draft, is_one_chapter, name.is_some()) } else { Vec::new() };
    let chapters = cuts.iter().filter(|cut| cut.is_chapter()).count();
    let first_text = first_text(draft);
    let opening = draft.marks.first().filter(|mark| mark.start <= first_text);
    let opening = opening.and_then(|mark| Some((mark, kind::of_heading(mark.heading)?)));
    let is_book =
        chapters > 1 || chapters == 1 && opening.is_none() && name.is_none() && stated.is_none();
    if is_book {
        let title = if opening.is_some_and(|(mark, _)| *mark.title == title) {
            stem.to_owned()
        } else {
            title
        };
        let documents = book::documents(
            cuts,
            &title,
            if draft.note.is_some() { leading_blank(draft) } else { first_text },
        );
        return (title, documents);
    }
    let is_long = draft.body.len() > MAX_UNDIVIDED_BYTES;
    let heading = opening.filter(|_| !is_wiki_page);
    if is_long && may_divide && !is_one_chapter && heading.is_none() && !is_linked(draft) {
        let parts = book::made_up_parts(&draft.body, &title);
        if parts.len() > 1 {
            let message = format!(
                "no chapter headings were found, so the text is cut into {} made-up parts; if it has \
                 headings, describe them with chapter_pattern in inkdex.toml",
                parts.len()
            );
            draft.notices.push(Notice::new("CHAPTERS_MADE_UP", message));
            return (title, parts);
        }
    }
    let in_chapter_folder = kind.is_some() && !is_wiki_page && !is_about_folder(stem);
    if name.is_none() && heading.is_none() && !in_chapter_folder {
        return whole(DocumentKind::Document, title, None);
    }
    let printed = heading.map(|(_, name)| name);
    // The name orders the files, so its number counts unless it is only there to sort them.
    let own = name.filter(|name| !name.bare || found.role.kind.is_some()).or(printed).or(name);
    let ChapterName { number, volume, prologue, .. } = own.unwrap_or_default();
    let label = ChapterLabel {
        number: number.or(draft.note.as_ref().and_then(|note| note.chapter)),
        volume: volume
            .or(printed.and_then(|name| name.volume))
            .or_else(|| found.path.rsplit('/').skip(1).find_map(volume_of_folder)),
        prologue,
        made_up: false,
    };
    let title =
        heading.filter(|_| draft.title.is_none()).map_or(title, |(mark, _)| mark.title.to_string());
    whole(DocumentKind::Chapter, title, Some(label))
}

fn whole(
    kind: DocumentKind,
    title: String,
    chapter: Option<ChapterLabel>,
) -> (String, Vec<(u64, Document)>) {
    (title.clone(), vec![(0, Document { kind, title, piece: None, chapter })])
}

fn is_book_type(kind: &str) -> bool {
    ["novel", "book", "story", "draft", "小说"].iter().any(|name| kind.eq_ignore_ascii_case(name))
}

fn is_about_folder(stem: &str) -> bool {
    ["readme", "index", "notes", "summary", "toc", "目录"]
        .iter()
        .any(|name| stem.eq_ignore_ascii_case(name))
}

/// Wikilinks mark a long Markdown file as a page of a wiki.
fn is_linked(draft: &Draft) -> bool {
    draft.note.iter().flat_map(|note| &note.links).any(|link| link.kind == LinkKind::Wiki)
}

fn leading_blank(draft: &Draft) -> u64 {
    match &draft.body {
        Body::Held(text) => (text.len() - text.trim_start().len()) as u64,
        Body::OnDisk(_) => 0,
    }
}

/// Where the text starts, after any front matter.
fn first_text(draft: &Draft) -> u64 {
    let Body::Held(text) = &draft.body else { return 0 };
    let front = draft.note.as_ref().and_then(|_| crate::markdown::FrontMatter::find(text));
    (text.len() - text[front.map_or(0, |front| front.range.end)..].trim_start().len()) as u64
}

/// Where the chapters of a book in one file start. Real headings are tried before plain lines.
fn cuts(draft: &Draft, is_one_chapter: bool, is_numbered_file: bool) -> Vec<Cut> {
    let length = draft.body.len();
    let is_note = draft.note.is_some() && (length < MIN_BOOK_BYTES || is_linked(draft));
    // Inside a chapter, bare numbers and titles mark scenes.
    let has_scenes = is_one_chapter || is_numbered_file && length <= MAX_UNDIVIDED_BYTES;
    let all: Vec<&Mark> = draft.marks.iter().collect();
    let headings: Vec<&Mark> = draft.marks.iter().filter(|mark| mark.level.is_some()).collect();
    let numbered = |marks: &[&Mark]| {
        let numbering = run::find(marks, length, !is_note && !has_scenes);
        let first = numbering.chapters.first()?.heading;
        let in_order = numbering
            .chapters
            .windows(2)
            .filter(|pair| pair[1].heading.number == pair[0].heading.number + 1);
        // A note on chapters 3, 17 and 40 is not a book.
        let is_complete = in_order.count() + 1 >= numbering.chapters.len() * 3 / 4
            && (first.number <= 1 || numbering.chapters.len() > 2);
        let is_book = match first.style {
            Style::Custom => true,
            Style::Chapter => !is_note || is_complete,
            _ => !is_note && !has_scenes,
        };
        is_book.then(|| book::numbered_cuts(&numbering, marks))
    };
    let has_custom =
        all.iter().any(|mark| mark.numbered().is_some_and(|found| found.style == Style::Custom));
    let by_headings = numbered(&headings).filter(|_| !has_custom);
    let by_lines = (headings.len() < all.len() || has_custom).then(|| numbered(&all)).flatten();
    let by_lines = by_lines.filter(|_| has_custom || !is_note || headings.len() <= 1);
    match (by_headings, by_lines) {
        // Someone who styles headings by hand misses a few.
        (Some(few), Some(more))
            if more.len() > few.len()
                && more
                    .iter()
                    .filter(|cut| few.binary_search_by_key(&cut.start, |cut| cut.start).is_ok())
                    .count()
                    == few.len() =>
        {
            more
        }
        (Some(cuts), _) | (None, Some(cuts)) => cuts,
        (None, None) if is_note || has_scenes => Vec::new(),
        (None, None) => book::titled_cuts(&titles(&all, &headings, length)),
    }
}

/// The headings of a book whose chapters have no numbers.
fn titles<'a>(all: &[&'a Mark], headings: &[&'a Mark], length: u64) -> Vec<&'a Mark> {
    let with_text = |marks: Vec<&'a Mark>, least: u64| -> Vec<&'a Mark> {
        let ends = marks.iter().skip(1).map(|next| next.start).chain([length]);
        marks
            .iter()
            .zip(ends)
            .filter(|(mark, end)| *end > mark.next_text + least)
            .map(|(mark, _)| *mark)
            .collect()
    };
    for level in 1..=3 {
        let titles = with_text(
            headings.iter().copied().filter(|mark| mark.level <= Some(level)).collect(),
            0,
        );
        if titles.len() > 1 {
            return titles;
        }
    }
    let alone = all.iter().copied().filter(|mark| {
        mark.stands_alone() && mark.numbered().is_none() && mark.heading != Heading::Matter
    });
    let titles = with_text(alone.collect(), 1000);
    let starts = || titles.iter().map(|mark| mark.start);
    let longest = starts()
        .chain([length])
        .zip([0].into_iter().chain(starts()))
        .map(|(end, start)| end - start)
        .max();
    let spread = titles.len() >= 3 && length >= MIN_BOOK_BYTES && longest <= Some(length / 3);
    if spread { titles } else { Vec::new() }
}
