//! What a user should know of a layout: chapters that stand twice, and text that is not read.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use inkdex_storage::{FileDetail, FileEntry, FileIndex, Notice};
use inkdex_text::Code;
use inkdex_text::paths::{folder_of, stem_of};
use itertools::Itertools;

use crate::report::quoted;
use crate::role::Reason;
use crate::set::{Origin, Share};
use crate::{Book, Chapter, Layout, Role, Shape, names};

/// A notice names this many files.
const MOST_NAMED: usize = 3;

impl Layout {
    /// A notice for each file that claims a chapter which another file of its book holds. Under a
    /// cut, only for those up to `until`.
    pub fn repeats(
        &self,
        book: &Book,
        files: &[Arc<FileEntry>],
        until: Option<u32>,
    ) -> Vec<Notice> {
        let is_shown =
            |file: FileIndex| until.is_none_or(|until| self.positions_in(file).start <= until);
        let (mut claims, mut notices, mut last) = (HashMap::default(), Vec::new(), None);
        // A list or a manifest has the last word on which files are chapters.
        let is_stated = matches!(book.origin, Origin::List(_) | Origin::Manifest(_));
        for &file in book.files.iter().filter(|&&file| !is_stated && is_shown(file)) {
            let (entry, place) = (&files[file], &self.places[file]);
            let is_one = place.share == Share::Chapters && place.positions.len() == 1;
            let Some(label) = entry.first_chapter.as_ref().filter(|_| is_one) else { continue };
            let Some(number) = label.number else { continue };
            // The numbering starts anew with each act, though nothing else may mark one.
            let folder = folder_of(&entry.path);
            let before = last.replace((folder, number));
            if number == 1 && before.is_some_and(|before| before.0 != folder || before.1 > 1) {
                claims.clear();
            }
            match claims.entry((label.volume, number)) {
                Entry::Vacant(claim) => _ = claim.insert(entry),
                Entry::Occupied(first)
                    if names::part_mark(first.get()) != names::part_mark(entry) => {}
                Entry::Occupied(first) => {
                    let message = format!(
                        "this and {} are both chapter {number}, and each takes a position; if they \
                         are two drafts, set roles.{} = \"copy\" in inkdex.toml",
                        first.get().path,
                        quoted(&entry.path)
                    );
                    notices.push(Notice::new(Code::ChapterRepeated, message).at(&*entry.path));
                }
            }
        }
        for (entry, place) in files
            .iter()
            .zip(&self.places)
            .take_while(|_| self.shape == Shape::Project && until.is_none())
        {
            let Reason::TwinOf(kept) = place.reason else { continue };
            if self.book_of(kept).is_some_and(|own| std::ptr::eq(own, book)) {
                let message = format!(
                    "this is taken for another state of {}, which counts as the chapter; to count \
                     this one, set roles.{} = \"copy\" in inkdex.toml",
                    files[kept].path,
                    quoted(&files[kept].path)
                );
                notices.push(Notice::new(Code::ChapterRepeated, message).at(&*entry.path));
            }
        }
        notices
    }

    /// The same for the chapters inside one file. "Interlude" may come again and again there, so
    /// only neighbours are suspect.
    pub fn repeats_within(
        &self,
        file: FileIndex,
        entry: &FileEntry,
        detail: &FileDetail,
        until: Option<u32>,
    ) -> Vec<Notice> {
        let shown = self
            .chapters(file, detail)
            .take_while(|it| until.is_none_or(|until| it.position <= until));
        let is_repeat = |(a, b): &(Chapter, Chapter)| {
            (a.number, a.volume) == (b.number, b.volume)
                && (a.title == b.title
                    || a.number.is_some() && names::mark_in(&a.title) == names::mark_in(&b.title))
        };
        let describe = |(first, second): (Chapter, Chapter)| {
            let message = format!(
                "positions {} and {} may be drafts of one chapter, {:?}; each counts until one is removed",
                first.position, second.position, first.title
            );
            Notice::new(Code::ChapterRepeated, message).at(&*entry.path)
        };
        shown.tuple_windows().filter(is_repeat).map(describe).collect()
    }

    /// The repeated files of every current book.
    pub fn all_repeats(&self, files: &[Arc<FileEntry>]) -> Vec<Notice> {
        let books = self.books.iter().filter(|book| book.is_current());
        books.flat_map(|book| self.repeats(book, files, None)).collect()
    }

    /// The notice that counts the files `left_out` of a query.
    pub fn left_out_notice(
        &self,
        left_out: &[FileIndex],
        files: &[Arc<FileEntry>],
    ) -> Option<Notice> {
        let mut places: Vec<&str> = Vec::new();
        for path in left_out.iter().map(|&file| &*files[file].path) {
            let top = path.split('/').next().unwrap_or(path);
            places.extend((places.last() != Some(&top)).then_some(top));
        }
        let copies = left_out.iter().filter(|&&file| self.role(file) == Role::Copy).count();
        let message = format!(
            "Files left out: {copies} copies and {} of commentary, in {}. Give `path` to look in them.",
            left_out.len() - copies,
            some_of(&places)
        );
        (!left_out.is_empty()).then(|| Notice::new(Code::FilesLeftOut, message))
    }

    /// The notice of the manuscript among the files `some` that cannot be read. A name may tell
    /// the ending, so under a cut it gives none.
    pub fn unreadable(
        &self,
        some: Range<FileIndex>,
        files: &[Arc<FileEntry>],
        is_cut: bool,
    ) -> Option<Notice> {
        let notice =
            about(&self.unreadable, some, files, Code::ManuscriptNotRead, "The answer lacks")?;
        let message = "Part of the manuscript cannot be read, so positions may be off. `inkdex layout` names it.";
        Some(if is_cut { Notice::new(notice.code, message) } else { notice })
    }

    /// The notice of the long texts among the files `some` in which no chapter was found.
    pub fn undivided(&self, some: Range<FileIndex>, files: &[Arc<FileEntry>]) -> Option<Notice> {
        about(&self.undivided, some, files, Code::ChaptersMadeUp, "Chapters are not known in")
    }

    /// The files that cannot be read and may be manuscript, and the current books of made-up parts.
    pub(crate) fn find_unread(&self, files: &[Arc<FileEntry>]) -> (Vec<FileIndex>, Vec<FileIndex>) {
        let has_books = self.books.iter().any(Book::is_current);
        let numbers = std::cell::LazyCell::new(|| {
            let current = self.books.iter().filter(|book| book.is_current());
            let labels =
                current.flat_map(|book| &book.files).map(|&file| &files[file].first_chapter);
            labels.filter_map(|label| label.as_ref()?.number).collect::<HashSet<u32>>()
        });
        let is_unreadable = |&file: &FileIndex| {
            let (entry, place) = (&files[file], &self.places[file]);
            let is_named = || {
                let stem = stem_of(&entry.path);
                let is_lacking =
                    |name: names::ChapterName| name.number.is_none_or(|it| !numbers.contains(&it));
                let is_called = || {
                    [stem]
                        .into_iter()
                        .chain(folder_of(&entry.path).split('/'))
                        .any(names::means_chapters)
                };
                // A PDF of a chapter that is read in another form changes no answer.
                let is_missed =
                    |name| inkdex_formats::format_of(&entry.path).is_some() || is_lacking(name);
                names::of_file_name(stem).map_or_else(is_called, is_missed)
            };
            entry.skipped
                && place.role.is_searched()
                && (!has_books
                    || self.shape == Shape::Library
                    || place.reason == Reason::Chapter
                    || is_named())
        };
        let is_undivided = |&file: &FileIndex| {
            self.role(file) == Role::Manuscript
                && files[file].first_chapter.as_ref().is_some_and(|it| it.made_up)
        };
        let all = || (0..files.len()).map(FileIndex::new);
        (all().filter(is_unreadable).collect(), all().filter(is_undivided).collect())
    }
}

/// A notice that names those of `all` that are among `some`, with the problem of the first.
fn about(
    all: &[FileIndex],
    some: Range<FileIndex>,
    files: &[Arc<FileEntry>],
    code: Code,
    what: &str,
) -> Option<Notice> {
    let among = || all.iter().filter(|file| some.contains(file)).map(|&file| &files[file]);
    let (first, paths): (_, Vec<&str>) = (among().next()?, among().map(|it| &*it.path).collect());
    let (_, cause) = first.problems.last()?;
    Some(Notice::new(code, format!("{what} {}: {cause}.", some_of(&paths))).at(&*first.path))
}

fn some_of(names: &[&str]) -> String {
    let named = names[..names.len().min(MOST_NAMED)].join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
