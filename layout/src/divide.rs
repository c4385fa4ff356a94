//! Decides what a file is, and has it divided into documents if it is a book.

use inkdex_formats::chapters::{Division, Expecting, made_up_parts};
use inkdex_formats::{Content, title};
use inkdex_storage::{ChapterLabel, Document, DocumentKind, Notice, Preset};
use inkdex_text::Code;
use inkdex_text::paths::stem_of;

use itertools::Itertools;

use crate::names::{self, ChapterName, volume_of_path};

/// A longer text is divided even if it has no headings.
const MAX_UNDIVIDED_BYTES: u64 = 128 << 10;

/// Whether a file is a role card, which is named by its file whatever its headings are.
pub fn is_role_card(path: &str, preset: &Preset) -> bool {
    preset.kind == Some(DocumentKind::Character) && path.contains("roles/")
}

/// The title of the file at `path`, and its documents, each with its start.
pub fn divide(
    path: &str,
    preset: &Preset,
    content: &mut Content,
) -> (String, Vec<(u64, Document)>) {
    if content.note.is_some() {
        // In Markdown, `- Chapter 3: they sail` is an item of a list.
        content.marks.retain(|mark| !mark.title.starts_with("- ") || mark.title.ends_with(" -"));
    }
    let stem = stem_of(path);
    let title = content.title.as_deref().map_or_else(|| stem.to_owned(), title);
    let is_book = inkdex_formats::is_book(path);
    let declared = content.note.as_ref().and_then(|note| note.kind.as_deref());
    let stated = preset.kind.or(declared.and_then(names::named));
    let printed = || names::of_heading(content.opening()?.heading)?.number;
    let kind = stated.or_else(|| names::of_path(path, printed)).filter(|_| !is_book);
    if let Some(kind) = kind.filter(|kind| *kind != DocumentKind::Chapter) {
        return whole(kind, if is_role_card(path, preset) { stem.to_owned() } else { title }, None);
    }

    let is_wiki_page = stated.is_none() && declared.is_some_and(|kind| !names::is_book_type(kind));
    let is_long = content.body.bytes() > MAX_UNDIVIDED_BYTES;
    let name = names::of_file_name(stem)
        .filter(|name| !(name.bare && (is_wiki_page || is_long)) && !is_book);
    let opening = content.opening().filter(|_| !is_wiki_page);
    let opening =
        opening.and_then(|mark| Some((mark.title.to_string(), names::of_heading(mark.heading)?)));
    if !is_wiki_page && preset.kind.is_none() {
        let is_one_chapter = stated.is_some() || name.is_some();
        let expecting = Expecting::of(content, is_one_chapter || kind.is_some() && !is_long);
        let division = Division::find(content, expecting);
        let chapters = division.chapters();
        let is_stated = chapters > 0 && !content.stated.is_empty();
        if is_stated
            || chapters > 1
            || chapters == 1
                && !is_one_chapter
                && (opening.is_none() && !is_book || division.headings() > 1)
        {
            let is_heading = opening.as_ref().is_some_and(|(heading, _)| *heading == title);
            let own = if is_heading { stem.to_owned() } else { title.clone() };
            let documents = division.into_documents(&own);
            // A chapter may end with its heading again: "End of Chapter 3".
            let labels = documents.iter().map(|(_, it)| it.chapter.as_ref());
            let mut numbers = labels.map(|label| Some((label?.volume, label?.number?)));
            // A chapter that was moved may still have its old heading under the new one.
            let named = name.and_then(|name| name.number).filter(|_| chapters == 2);
            let is_renumbered = (numbers.clone().flatten().map(|it| it.1).collect_tuple())
                .is_some_and(|(new, old)| named == Some(new) && old < new);
            let is_one = is_renumbered || numbers.all_equal_value().is_ok_and(|it| it.is_some());
            if is_stated || opening.is_none() || !is_one {
                return (own, documents);
            }
        }
        if is_long && expecting == Expecting::Book && opening.is_none() {
            let parts = made_up_parts(&content.body, &title);
            if parts.len() > 1 {
                content.notices.push(made_up(parts.len()));
                return (title, parts);
            }
        }
    }

    let is_among_chapters =
        preset.kind.is_some() || kind.is_some() && !is_wiki_page && !names::is_about_folder(stem);
    if name.is_none() && opening.is_none() && !is_among_chapters && !is_book {
        return whole(DocumentKind::Document, title, None);
    }
    let label = label(path, preset, name, opening.as_ref().map(|(_, printed)| *printed), content);
    let is_bare = name.is_some_and(|name| name.bare) && !stem.starts_with('0');
    let label =
        ChapterLabel { doubtful: is_bare && opening.is_none() && !is_among_chapters, ..label };
    let title = opening.filter(|_| content.title.is_none()).map_or(title, |(heading, _)| heading);
    whole(DocumentKind::Chapter, title, Some(label))
}

/// The label of a file that is one chapter, from its name, its first line and its front matter.
fn label(
    path: &str,
    preset: &Preset,
    name: Option<ChapterName>,
    printed: Option<ChapterName>,
    content: &Content,
) -> ChapterLabel {
    // The name orders the files, so its number counts, unless it is only there to sort them.
    let telling = name.filter(|name| !name.bare || preset.kind.is_some());
    let ChapterName { number, volume, prologue, .. } =
        telling.or(printed).or(name).unwrap_or_default();
    let folder = || volume_of_path(path);
    ChapterLabel {
        number: number.or(content.note.as_ref().and_then(|note| note.chapter)),
        volume: volume.or(printed.and_then(|name| name.volume)).or_else(folder),
        prologue,
        ..ChapterLabel::default()
    }
}

fn whole(
    kind: DocumentKind,
    title: String,
    chapter: Option<ChapterLabel>,
) -> (String, Vec<(u64, Document)>) {
    (title.clone(), vec![(0, Document { kind, title, piece: None, chapter })])
}

fn made_up(parts: usize) -> Notice {
    let message = format!(
        "no chapter headings were found, so the text is cut into {parts} made-up parts; if it has \
         headings, describe them with chapter_pattern in inkdex.toml"
    );
    Notice::new(Code::ChaptersMadeUp, message)
}
