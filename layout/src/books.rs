//! Joins a revision's files into books.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use inkdex_storage::{DocumentKind, FileEntry, FileIndex};
use inkdex_text::paths::folder_of;

use crate::names::means_chapters;
use crate::{framed, inkos, shelf};

/// Chapters that are read in order, in one file or in many.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    /// Its file or folder in the work; empty for the work's own folder.
    pub path: String,
    /// Its title; empty if only the work's own folder could name it.
    pub title: String,
    /// Indexes into the catalog's files, in reading order.
    pub files: Vec<FileIndex>,
    /// How many chapters it has.
    pub chapters: u32,
    /// The position of its first chapter: 0 for a prologue, else 1.
    pub first_position: u32,
}

impl Book {
    /// The positions of its chapters.
    pub fn positions(&self) -> Range<u32> {
        self.first_position..self.first_position + self.chapters
    }
}

/// The books that have chapters, in the reading order of their first files.
pub(crate) fn join(files: &[Arc<FileEntry>]) -> Vec<Book> {
    let (mut books, mut by_path) = (Vec::new(), HashMap::default());
    let (shelved, framed) = (shelf::shelved(files), framed::folders(files));
    for (index, file) in FileIndex::numbering(files) {
        let path = if shelved.contains(&*file.path) { &file.path } else { path_of(file) };
        let path = if framed.contains(path) { folder_of(path) } else { path };
        let number = *by_path.entry(path).or_insert_with(|| {
            let is_file = path == &*file.path;
            let title = if is_file { &file.title } else { title_of_folder(path.split('/')) };
            let (path, title) = (path.into(), title.into());
            books.push(Book { path, title, files: Vec::new(), chapters: 0, first_position: 1 });
            books.len() - 1
        });
        let book = &mut books[number];
        if inkos::holds_title(file) {
            book.title = file.title.to_string();
        }
        if book.chapters == 0 && file.first_chapter.as_ref().is_some_and(|label| label.prologue) {
            book.first_position = 0;
        }
        book.files.push(index);
        book.chapters += file.count_of(DocumentKind::Chapter);
    }
    books.retain(|book| book.chapters > 0);
    books
}

/// The path of the book that a file alone suggests: the one it was put in, itself, or its folder.
pub(crate) fn path_of(file: &FileEntry) -> &str {
    match &file.preset.book {
        Some(book) => book,
        None if inkdex_formats::is_book(&file.path) || file.count_of(DocumentKind::Chapter) > 1 => {
            &file.path
        }
        None => folder_of(&file.path),
    }
}

/// The title of the folder with these names on its path: `Saltmarsh/chapters` is Saltmarsh.
pub fn title_of_folder<'a>(mut names: impl DoubleEndedIterator<Item = &'a str>) -> &'a str {
    names.rfind(|name| !means_chapters(name)).unwrap_or_default()
}
