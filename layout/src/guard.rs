//! Tells a manuscript, which the wiki leaves alone, from a note that only divides like one.

use inkdex_formats::heading::chapter_number;
use inkdex_storage::{ChapterLabel, DocumentKind, LinkKind, Note};
use inkdex_text::numerals::arabic;
use inkdex_text::paths::{folder_of, name_of, stem_of};

use crate::facts::is_wiki_page;
use crate::names::{is_manuscript_type, means_chapters};
use crate::texture::Texture;
use crate::{Disk, FileText, Role};

/// Chapters that average less than this may be notes on a book's chapters.
const SCANT_CHAPTER_BYTES: u64 = 2 << 10;

/// Whether a file of the work on `disk` holds the text of a book, as far as it shows that itself.
/// `None` for a story with no chapter of its own, which only the [`Layout`](crate::Layout) can
/// place. In a catalogue, such as a log, only numbered chapters count.
pub fn is_manuscript(file: &FileText, disk: &dyn Disk, is_catalogue: bool) -> Option<bool> {
    if let Some(role) = file.preset.role {
        return Some(role == Role::Manuscript as u8);
    }
    let note = file.note.cloned().unwrap_or_default();
    let texture = Texture::of(file.text.get(note.body_start as usize..).unwrap_or_default());
    if file.documents.iter().any(|(_, document)| document.chapter.is_some()) {
        return Some(are_real_chapters(file, &note, texture, disk, is_catalogue));
    }
    let may_be_scene = texture == Texture::Narrative
        && !is_catalogue
        && !is_wiki_page(&note)
        && file.preset.kind.is_none()
        && arabic(stem_of(file.path)).is_none_or(|(year, _)| year < 1900);
    (!may_be_scene && file.preset.named_book.is_none()).then_some(false)
}

/// Whether the chapters that a file was read with are a manuscript's, and not a note's sections.
fn are_real_chapters(
    file: &FileText,
    note: &Note,
    texture: Texture,
    disk: &dyn Disk,
    is_catalogue: bool,
) -> bool {
    let chapters: Vec<(&str, &ChapterLabel)> = (file.documents.iter())
        .filter_map(|(_, document)| Some((&*document.title, document.chapter.as_ref()?)))
        .collect();
    let Some(&(title, first)) = chapters.first() else { return false };
    if file.preset.kind == Some(DocumentKind::Chapter) {
        return true;
    }
    let is_narrative = texture == Texture::Narrative;
    let is_tagged = note.has_key("tags") || note.has_key("id");
    let is_typed = note.kind.as_deref().is_some_and(|kind| !is_manuscript_type(kind));
    if texture == Texture::Lists || is_wiki_page(note) || (is_typed || is_tagged) && !is_narrative {
        return false;
    }
    let has_wikilinks = note.links.iter().any(|link| link.kind == LinkKind::Wiki);
    if file.documents.len() == 1 && is_day(file.path) {
        return false;
    }
    if file.documents.len() == 1 {
        let is_plain = texture == Texture::Unclear && !has_wikilinks && file.headings.len() < 2;
        return !is_only_numbered(file.path, title)
            || (is_narrative || is_plain) && (!first.doubtful || has_neighbour(disk, file.path));
    }
    if chapters.iter().all(|(_, label)| label.number.is_none()) {
        let is_dated = |(title, _): &&(&str, _)| arabic(title).is_some_and(|(year, _)| year > 1800);
        let is_diary = chapters.iter().filter(is_dated).count() * 2 > chapters.len();
        return is_narrative && !is_diary && !is_catalogue;
    }
    let is_scant = file.length / (chapters.len() as u64) < SCANT_CHAPTER_BYTES;
    let has_title = file.documents[0].1.chapter.is_none();
    !is_scant || !calls_itself_notes(file) && (is_narrative || !has_wikilinks && !has_title)
}

/// Whether a path ends in a date, as `2020/03/01.md` and `2020-03/01 Sunday.md` do.
fn is_day(path: &str) -> bool {
    let numbers = || path.rsplit('/').map_while(|name| Some(arabic(name)?.0));
    numbers().next().is_some_and(|day| day <= 31)
        && numbers().skip(1).any(|year| (1900..2100).contains(&year))
}

/// Whether nothing but the number that opens its name makes a chapter of a file.
fn is_only_numbered(path: &str, title: &str) -> bool {
    arabic(stem_of(path)).is_some_and(|(_, rest)| {
        chapter_number(title)
            .or_else(|| chapter_number(rest.trim_start_matches(['.', ' '])))
            .is_none()
            && !folder_of(path).split('/').any(means_chapters)
    })
}

/// Whether a file beside this one has the number before or after its own. `404.md` has none.
fn has_neighbour(disk: &dyn Disk, path: &str) -> bool {
    let number = |name: &str| arabic(name).map(|(number, _)| number);
    let own = number(name_of(path)).unwrap_or(0);
    disk.names(folder_of(path))
        .iter()
        .filter_map(|name| number(name))
        .any(|it| it.abs_diff(own) == 1)
}

fn calls_itself_notes(file: &FileText) -> bool {
    let names = format!("{} {}", stem_of(file.path), file.title).to_lowercase();
    let words = ["notes", "summar", "review", "reading", "笔记", "筆記", "读书", "摘要", "概要"];
    words.iter().any(|word| names.contains(word))
}
