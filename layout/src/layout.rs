//! Where each file and document of one revision stands.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use inkdex_storage::{DocumentIndex, DocumentKind, FileDetail, FileEntry, FileIndex, IndexRange};
use inkdex_text::paths::{and_above, folder_of};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use crate::decide::{Decision, decide};
use crate::files::Files;
use crate::role::Reason;
use crate::set::{Member, Share};
use crate::{Book, Role, inkos};

/// The books and roles of one revision. Files are given by their indexes in its catalog.
#[derive(Debug, Default)]
pub struct Layout {
    pub(crate) shape: Shape,
    pub(crate) books: Vec<Book>,
    pub(crate) places: Vec<FilePlace>,
    /// The files that a manifest names as sheets.
    sheets: HashMap<FileIndex, DocumentKind>,
    /// The titles that a manifest gives to files.
    titles: HashMap<FileIndex, String>,
    /// The files that a query does not see by default, ascending.
    left_out: Vec<FileIndex>,
    /// Each file's place in reading order; empty if that is the catalog's order.
    ranks: Vec<FileIndex>,
    /// The files that cannot be read, and may be manuscript.
    pub(crate) unreadable: Vec<FileIndex>,
    /// The books in which no chapter was found.
    pub(crate) undivided: Vec<FileIndex>,
}

/// What a work is on the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// A story or a series with its apparatus. Roles apply only here.
    Project,
    /// Unrelated books.
    Library,
    /// Notes.
    #[default]
    Vault,
}

/// Where one file stands. Keep it small: a work can have 500,000.
#[derive(Clone, Debug)]
pub(crate) struct FilePlace {
    pub role: Role,
    pub reason: Reason,
    /// The book that it is part of, or lies among.
    pub book: Option<u32>,
    /// Whether it is one of that book's files.
    pub is_member: bool,
    pub share: Share,
    /// The chapters that have text in it.
    pub positions: Range<u32>,
}

/// A chapter as replies show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Chapter {
    /// Counts from 1 in reading order; a prologue is 0.
    pub position: u32,
    /// The number that is printed on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(description = "")]
    pub number: Option<u32>,
    /// The number of its volume.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(description = "")]
    pub volume: Option<u32>,
    /// Its heading, or else the name of its file or folder.
    #[schemars(description = "")]
    pub title: String,
}

/// How much of a file is known to lie at or before a cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// None of it.
    Hidden,
    /// The documents to which [`Layout::documents`] gives a position up to the cut.
    Partly,
    /// All of it.
    Whole,
}

impl Layout {
    /// The layout of a catalog's files.
    pub fn new(entries: &[Arc<FileEntry>]) -> Self {
        let mut files = Files::new(entries);
        let Decision { shape, books: sets, sheets, titles } = decide(&mut files);
        let place = |settled: &Option<(Role, Reason)>| {
            let (role, reason) = settled.unwrap_or((Role::Notes, Reason::Default));
            let (share, positions) = (Share::Nothing, 0..0);
            FilePlace { role, reason, book: None, is_member: false, share, positions }
        };
        let mut places: Vec<FilePlace> = files.roles.iter().map(place).collect();
        let mut books = Vec::with_capacity(sets.len());
        for (index, (set, standing)) in (0..).zip(sets) {
            let book = Book::new(&files, &set, standing);
            let mut next = book.first_position;
            for member in set.members {
                let starts = member.chapters(&files);
                let Member { file, share } = member;
                let goes_on =
                    matches!(share, Share::Scene | Share::RunOn) && next > book.first_position;
                let place = &mut places[file];
                if files.roles[file].is_none() {
                    (place.role, place.reason) = (Role::Manuscript, Reason::Chapter);
                }
                place.positions = next - u32::from(goes_on)..next + starts;
                (place.book, place.is_member, place.share) = (Some(index), true, share);
                next += starts;
            }
            books.push(book);
        }
        let by_path: HashMap<&str, u32> = books.iter().map(|it| &*it.path).zip(0..).collect();
        for (place, entry) in
            places.iter_mut().zip(entries).filter(|it| !it.0.is_member && !by_path.is_empty())
        {
            let home = entry.preset.book.as_deref().unwrap_or(folder_of(&entry.path));
            place.book = by_path.get(home).copied();
        }
        for (place, entry) in places.iter().zip(entries).filter(|it| inkos::holds_title(it.1)) {
            place
                .book
                .into_iter()
                .for_each(|book| books[book as usize].title = entry.title.to_string());
        }
        let is_left_out =
            |&file: &FileIndex| shape == Shape::Project && !places[file].role.is_searched();
        let left_out = files.indexes().filter(is_left_out).collect();
        let (sheets, titles) = (sheets.into_iter().collect(), titles.into_iter().collect());
        let mut ranks = Vec::new();
        for book in books.iter().filter(|book| !book.files.is_sorted()) {
            ranks.extend(files.indexes().skip(ranks.len()));
            book.files
                .iter()
                .zip(book.files.iter().sorted())
                .for_each(|(&file, &rank)| ranks[file] = rank);
        }
        let mut layout =
            Self { shape, books, places, sheets, titles, left_out, ranks, ..Self::default() };
        (layout.unreadable, layout.undivided) = layout.find_unread(entries);
        layout
    }

    /// What the work is on the whole.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The books, in the order of their first files, with those that were passed over.
    pub fn books(&self) -> &[Book] {
        &self.books
    }

    /// The book that a file belongs to, or lies among.
    pub fn book_of(&self, file: FileIndex) -> Option<&Book> {
        Some(&self.books[self.places.get(file.get())?.book? as usize])
    }

    /// Puts `items`, which are in the catalog's order of their files, in reading order.
    pub fn sort<T>(&self, items: &mut [T], file: impl Fn(&T) -> FileIndex) {
        if !self.ranks.is_empty() {
            items.sort_by_key(|item| self.ranks[file(item)]);
        }
    }

    /// The title that a writing tool gives to a file, whose own name may say nothing: every text of
    /// a Scrivener project is `content.rtf`.
    pub fn listed_title(&self, file: FileIndex) -> Option<&str> {
        self.titles.get(&file).map(String::as_str)
    }

    /// What a file is for.
    pub fn role(&self, file: FileIndex) -> Role {
        self.places.get(file.get()).map_or(Role::Notes, |place| place.role)
    }

    /// The current books that have any of `files`, as indexes into [`Self::books`]. If there is
    /// none, those that were passed over: a path can choose one.
    pub fn books_among(&self, files: Range<FileIndex>) -> Vec<usize> {
        let places = self.places.get(files.plain()).unwrap_or_default();
        let mut books: Vec<_> = places.iter().filter_map(|it| Some(it.book? as usize)).collect();
        books.dedup();
        books.sort_unstable();
        books.dedup();
        if books.iter().any(|&book| self.books[book].is_current()) {
            books.retain(|&book| self.books[book].is_current());
        }
        books
    }

    /// Those of `files` that a query of them all does not see, ascending: the commentary and the
    /// copies, unless no manuscript is among the files, which a path then names for their own sake.
    pub fn left_out(&self, files: Range<FileIndex>) -> &[FileIndex] {
        let from = |file: FileIndex| self.left_out.partition_point(|&other| other < file);
        let among = &self.left_out[from(files.start)..from(files.end)];
        let is_project = || self.places[files.plain()].iter().any(|it| it.role == Role::Manuscript);
        if !among.is_empty() && is_project() { among } else { &[] }
    }

    /// The positions of the chapters that have text in a file.
    pub fn positions_in(&self, file: FileIndex) -> Range<u32> {
        self.places.get(file.get()).map_or(0..0, |place| place.positions.clone())
    }

    /// The files that hold the chapter at `position`, in reading order.
    pub fn files_of_chapter(&self, book: &Book, position: u32) -> impl Iterator<Item = FileIndex> {
        let first = book.files.partition_point(|&file| self.positions_in(file).end <= position);
        let files = book.files[first..].iter().copied();
        files
            .take_while(move |&file| self.positions_in(file).start <= position + 1)
            .filter(move |&file| self.positions_in(file).contains(&position))
    }

    /// The kind of each document of a file, and the position of the chapter that it is part of.
    /// Several in a row may have one position.
    pub fn documents<'a>(
        &'a self,
        file: FileIndex,
        detail: &'a FileDetail,
    ) -> impl Iterator<Item = (DocumentKind, Option<u32>)> + use<'a> {
        let share = self.places.get(file.get()).map_or(&Share::Nothing, |place| &place.share);
        let mut positions = self.positions_in(file);
        let own = (!positions.is_empty()).then_some(positions.start);
        let chapters = detail.documents.iter().filter(|(_, document)| document.chapter.is_some());
        let mut run_on = (*share == Share::RunOn && positions.len() > chapters.count())
            .then(|| positions.next())
            .flatten();
        detail.documents.iter().map(move |(_, document)| {
            let position = match share {
                Share::Nothing => None,
                Share::Opening(_) | Share::Scene => own,
                _ if document.chapter.is_some() => {
                    run_on = None;
                    positions.next()
                }
                _ => run_on,
            };
            (self.settled_kind(file, document.kind, position.is_some()), position)
        })
    }

    /// The kind of one document of a file.
    pub fn kind(
        &self,
        file: FileIndex,
        detail: &FileDetail,
        document: DocumentIndex,
    ) -> DocumentKind {
        let described = &detail.documents[document].1;
        match self.places.get(file.get()).map(|place| &place.share) {
            None => described.kind,
            Some(Share::Chapters) => described.kind,
            _ => self.documents(file, detail).nth(document.get()).map_or(described.kind, |it| it.0),
        }
    }

    /// How many documents of each kind a file has, in the order of [`DocumentKind::ALL`].
    pub fn kinds_in(&self, file: FileIndex, entry: &FileEntry) -> [u32; DocumentKind::ALL.len()] {
        let Some(place) = self.places.get(file.get()) else { return entry.documents };
        let mut counts = [0; DocumentKind::ALL.len()];
        for (kind, count) in DocumentKind::ALL.into_iter().zip(entry.documents) {
            let is_in_chapter = match place.share {
                Share::Chapters | Share::RunOn => kind == DocumentKind::Chapter,
                ref share => *share != Share::Nothing,
            };
            counts[self.settled_kind(file, kind, is_in_chapter) as usize] += count;
        }
        counts
    }

    /// What a document that was read as `kind` is, given where its file stands.
    fn settled_kind(
        &self,
        file: FileIndex,
        kind: DocumentKind,
        is_in_chapter: bool,
    ) -> DocumentKind {
        match (kind, self.places.get(file.get())) {
            _ if is_in_chapter => DocumentKind::Chapter,
            (_, None) => kind,
            (_, Some(_)) if self.sheets.contains_key(&file) => self.sheets[&file],
            (DocumentKind::Chapter, Some(place)) if place.role == Role::Plan => {
                DocumentKind::Outline
            }
            (DocumentKind::Chapter, _) => DocumentKind::Document,
            (_, Some(place)) if place.is_member => DocumentKind::Document,
            _ => kind,
        }
    }

    /// The chapter that one document of a file is part of.
    pub fn chapter(
        &self,
        file: FileIndex,
        detail: &FileDetail,
        document: DocumentIndex,
    ) -> Option<Chapter> {
        self.chapter_at(
            file,
            detail,
            document,
            self.documents(file, detail).nth(document.get())?.1?,
        )
    }

    /// The chapter of each document of a file that is part of one.
    pub fn chapters<'a>(
        &'a self,
        file: FileIndex,
        detail: &'a FileDetail,
    ) -> impl Iterator<Item = Chapter> {
        let documents = DocumentIndex::numbering(self.documents(file, detail));
        documents
            .filter_map(move |(at, (_, position))| self.chapter_at(file, detail, at, position?))
    }

    fn chapter_at(
        &self,
        file: FileIndex,
        detail: &FileDetail,
        document: DocumentIndex,
        position: u32,
    ) -> Option<Chapter> {
        let described = &detail.documents[document].1;
        let (title, label) = match (&self.places[file].share, &described.chapter) {
            (Share::Chapters | Share::RunOn, Some(label)) => (&described.title, label),
            _ => {
                let heading = self.book_of(file)?.heading_at(position)?;
                (&heading.title, &heading.label)
            }
        };
        Some(Chapter { position, number: label.number, volume: label.volume, title: title.clone() })
    }

    /// How much of a file shows when `book` is cut after `position`. Only its chapters are known to
    /// lie before the cut: a note may tell the ending, and so may a preface or a contents page.
    pub fn visibility(
        &self,
        book: &Book,
        position: u32,
        file: FileIndex,
        entry: &FileEntry,
    ) -> Visibility {
        let positions = self.positions_in(file);
        let is_own = self.book_of(file).is_some_and(|own| std::ptr::eq(own, book));
        let chapters = self.kinds_in(file, entry)[DocumentKind::Chapter as usize];
        if !is_own || positions.is_empty() || positions.start > position {
            Visibility::Hidden
        } else if chapters == entry.document_count() && positions.end <= position + 1 {
            Visibility::Whole
        } else {
            Visibility::Partly
        }
    }

    /// The files that a book's story is made from, in reading order: its own, and the notes and
    /// plans whose nearest folder with a current book in it holds this one. So a series shares the
    /// notes that lie above its books.
    pub fn files_serving(&self, book: &Book, files: &[Arc<FileEntry>]) -> Vec<FileIndex> {
        let current = self.books.iter().filter(|book| book.is_current());
        let homes: HashSet<&str> = current.flat_map(|book| and_above(&book.path)).collect();
        let own_homes: Vec<&str> = and_above(&book.path).collect();
        let is_own =
            |file: FileIndex| self.book_of(file).is_some_and(|own| std::ptr::eq(own, book));
        let serves = |&index: &FileIndex| {
            let (file, place) = (&files[index], &self.places[index]);
            let home = || and_above(&file.path).skip(1).find(|folder| homes.contains(folder));
            let is_shared = file.preset.book.is_none() || place.book.is_none();
            match place.is_member {
                true => is_own(index),
                false if self.left_out.binary_search(&index).is_ok() => false,
                false => {
                    is_own(index) || is_shared && home().is_some_and(|it| own_homes.contains(&it))
                }
            }
        };
        let mut serving: Vec<_> = (0..files.len()).map(FileIndex::new).filter(serves).collect();
        self.sort(&mut serving, |&file| file);
        serving
    }
}
