//! Joins a revision's files into books, and gives each chapter its position.

mod framed;
mod numbered;

use foldhash::HashMap;
use inkdex_storage::{Catalog, DocumentKind};
use inkdex_text::paths::{folder_of, means_chapters};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    /// Its file or folder in the work; empty for the work's own folder.
    pub path: String,
    pub title: String,
    /// Indexes into the catalog's files, in reading order.
    pub files: Vec<usize>,
    /// A folder of notes is a book with none.
    pub chapters: u32,
    /// 0 if it opens with a prologue, else 1.
    pub first_position: u32,
}

impl Book {
    pub fn positions(&self) -> std::ops::Range<u32> {
        self.first_position..self.first_position + self.chapters
    }
}

#[derive(Debug, Default)]
pub struct Books {
    books: Vec<Book>,
    /// For each file: its book, and how many of that book's chapters come before it.
    of_file: Vec<(usize, u32)>,
}

impl Books {
    pub(crate) fn join(catalog: &Catalog) -> Self {
        let (mut joined, mut by_path) = (Self::default(), HashMap::default());
        let (shelved, framed) = (numbered::shelved(catalog), framed::folders(catalog));
        for (index, file) in catalog.files().iter().enumerate() {
            let path = if shelved.contains(&*file.path) { &file.path } else { file.book() };
            let path = if framed.contains(path) { folder_of(path) } else { path };
            let number = *by_path.entry(path).or_insert_with(|| {
                let title = if path == &*file.path { &file.title } else { title_of(path) };
                joined.books.push(Book {
                    path: path.into(),
                    title: title.into(),
                    files: Vec::new(),
                    chapters: 0,
                    first_position: 1,
                });
                joined.books.len() - 1
            });
            let book = &mut joined.books[number];
            if file.role.kind.is_some() && file.path.ends_with("book.json") {
                // An InkOS book keeps its title there.
                book.title = file.title.to_string();
            }
            if book.chapters == 0
                && file.first_chapter.as_ref().is_some_and(|chapter| chapter.prologue)
            {
                book.first_position = 0;
            }
            joined.of_file.push((number, book.chapters));
            book.files.push(index);
            book.chapters += file.count_of(DocumentKind::Chapter);
        }
        joined
    }

    /// In the reading order of their first files.
    pub fn all(&self) -> &[Book] {
        &self.books
    }

    /// The index in [`Self::all`] of a file's book.
    pub fn index_of(&self, file: usize) -> usize {
        self.of_file[file].0
    }

    /// The position of a file's first chapter, or of the next chapter if it has none.
    pub fn first_position_in(&self, file: usize) -> u32 {
        let (book, before) = self.of_file[file];
        self.books[book].first_position + before
    }
}

/// `Saltmarsh/chapters` is Saltmarsh. Empty if only the work's own folder could name it.
fn title_of(folder: &str) -> &str {
    folder.rsplit('/').find(|name| !means_chapters(name)).unwrap_or_default()
}
