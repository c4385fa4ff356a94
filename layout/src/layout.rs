//! Where each file and document of one revision stands.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use inkdex_storage::{DocumentIndex, DocumentKind, FileDetail, FileEntry, FileIndex, IndexRange};
use inkdex_text::paths::and_above;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Book, books};

/// The books of one revision. Files are given by their indexes in its catalog.
#[derive(Debug, Default)]
pub struct Layout {
    books: Vec<Book>,
    places: Vec<FilePlace>,
}

/// Where one file stands. Keep it small: a work can have 500,000.
#[derive(Clone, Debug, Default)]
struct FilePlace {
    book: Option<u32>,
    positions: Range<u32>,
}

// A chapter as replies show it. A doc comment here would go into every tool's schema.
#[allow(missing_docs)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Chapter {
    /// Counts from 1 in reading order; a prologue is 0.
    pub position: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volume: Option<u32>,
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
    pub fn new(files: &[Arc<FileEntry>]) -> Self {
        let (books, mut places) = (books::join(files), vec![FilePlace::default(); files.len()]);
        for (index, book) in (0..).zip(&books) {
            let mut next = book.first_position;
            for &file in &book.files {
                let positions = next..next + files[file].count_of(DocumentKind::Chapter);
                next = positions.end;
                places[file] = FilePlace { book: Some(index), positions };
            }
        }
        Self { books, places }
    }

    /// The books, in the reading order of their first files.
    pub fn books(&self) -> &[Book] {
        &self.books
    }

    /// The book that a file belongs to.
    pub fn book_of(&self, file: FileIndex) -> Option<&Book> {
        Some(&self.books[self.places.get(file.get())?.book? as usize])
    }

    /// The books that have any of `files`, as indexes into [`Self::books`].
    pub fn books_among(&self, files: Range<FileIndex>) -> Vec<usize> {
        let places = self.places.get(files.plain()).unwrap_or_default();
        let mut books: Vec<_> = places.iter().filter_map(|it| Some(it.book? as usize)).collect();
        books.sort_unstable();
        books.dedup();
        books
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
            .take_while(move |&file| self.positions_in(file).start <= position)
            .filter(move |&file| self.positions_in(file).contains(&position))
    }

    /// The kind of each document of a file, and the position of the chapter that it is part of.
    pub fn documents<'a>(
        &self,
        file: FileIndex,
        detail: &'a FileDetail,
    ) -> impl Iterator<Item = (DocumentKind, Option<u32>)> + use<'a> {
        let mut positions = self.positions_in(file).start..;
        detail.documents.iter().map(move |(_, document)| {
            (document.kind, document.chapter.as_ref().and_then(|_| positions.next()))
        })
    }

    /// The kind of one document of a file.
    pub fn kind(
        &self,
        _file: FileIndex,
        detail: &FileDetail,
        document: DocumentIndex,
    ) -> DocumentKind {
        detail.documents[document].1.kind
    }

    /// The chapter that one document of a file is part of.
    pub fn chapter(
        &self,
        file: FileIndex,
        detail: &FileDetail,
        document: DocumentIndex,
    ) -> Option<Chapter> {
        let described = &detail.documents[document].1;
        let label = described.chapter.as_ref()?;
        let position = self.documents(file, detail).nth(document.get())?.1?;
        let title = described.title.clone();
        Some(Chapter { position, number: label.number, volume: label.volume, title })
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
        if !is_own || positions.is_empty() || positions.start > position {
            Visibility::Hidden
        } else if positions.len() == entry.document_count() as usize
            && positions.end <= position + 1
        {
            Visibility::Whole
        } else {
            Visibility::Partly
        }
    }

    /// A book's own files, and the sheets and notes whose nearest folder with a book in it holds
    /// this one.
    pub fn files_serving(&self, book: &Book, files: &[Arc<FileEntry>]) -> Vec<FileIndex> {
        let homes: HashSet<&str> = self.books.iter().flat_map(|it| and_above(&it.path)).collect();
        let own_homes: Vec<&str> = and_above(&book.path).collect();
        let serves = |&index: &FileIndex| {
            let file = &files[index];
            let home = || and_above(&file.path).skip(1).find(|folder| homes.contains(folder));
            let is_sheet = self.positions_in(index).is_empty() && file.preset.book.is_none();
            self.book_of(index).is_some_and(|own| std::ptr::eq(own, book))
                || is_sheet && home().is_some_and(|home| own_homes.contains(&home))
        };
        (0..files.len()).map(FileIndex::new).filter(serves).collect()
    }
}
