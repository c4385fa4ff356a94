//! The layout in words: each book, every other file's role, and the reasons.

use std::collections::BTreeMap;
use std::sync::Arc;

use inkdex_storage::{FileDetail, FileEntry, FileIndex, Notice};
use schemars::JsonSchema;
use serde::Serialize;

use crate::books::Standing;
use crate::role::Reason;
use crate::set::Origin;
use crate::{Book, Chapter, Layout, Role, Shape};

/// The short form names this many books, and as many sets that were passed over.
const MOST_IN_BRIEF: usize = 10;

/// A work's layout, whole or in brief.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// What the work is on the whole.
    pub shape: Shape,
    /// Its books.
    pub books: Vec<BookReport>,
    /// How many more books there are than the short form names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_books: Option<usize>,
    /// The sets of chapters that are not taken for books.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<PassedOver>,
    /// How many files have each role.
    pub roles: BTreeMap<Role, usize>,
    /// Every file that holds no chapter of a book; empty in the short form.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileReport>,
    /// Chapters that stand twice, and manuscript that is not read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Notice>,
}

/// One book of a [`Report`].
#[derive(Clone, Debug, Serialize)]
pub struct BookReport {
    /// Its file or folder, which `path` chooses it by.
    pub path: String,
    /// Its title.
    pub title: String,
    /// How many chapters it has.
    pub chapters: u32,
    /// Why these files are the book, in this order.
    pub reason: String,
    /// Its chapters in order; empty in the short form.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub contents: Vec<ChapterReport>,
}

/// One chapter of a [`BookReport`].
#[derive(Clone, Debug, Serialize)]
pub struct ChapterReport {
    /// Its position, number and title.
    #[serde(flatten)]
    pub chapter: Chapter,
    /// The files that hold it.
    pub files: Vec<String>,
}

/// A set of chapters that is not taken for a book.
#[derive(Clone, Debug, Serialize)]
pub struct PassedOver {
    /// Its file or folder.
    pub path: String,
    /// How many chapters it has.
    pub chapters: u32,
    /// Why it was passed over.
    pub reason: String,
    /// The line of `inkdex.toml` that makes it a book.
    pub overrule: String,
}

/// A file that holds no chapter of a book.
#[derive(Clone, Debug, Serialize)]
pub struct FileReport {
    /// Its path in the work.
    pub path: String,
    /// What it is for.
    pub role: Role,
    /// Why.
    pub reason: String,
}

/// Replies describe the report in a sentence, which keeps the list of tools short.
impl JsonSchema for Report {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Layout".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object"})
    }

    fn inline_schema() -> bool {
        true
    }
}

fn shown(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

/// A path as a TOML string, which is written as JSON's is.
pub(crate) fn quoted(path: &str) -> String {
    serde_json::Value::from(shown(path)).to_string()
}

impl Layout {
    /// The short form. `name` is the title of a book that only the work's own folder names.
    pub fn brief(&self, files: &[Arc<FileEntry>], name: &str) -> Report {
        let mut report = self.summary(files, name, MOST_IN_BRIEF);
        let all = self.books.iter().filter(|book| book.is_current()).count();
        report.more_books = Some(all - report.books.len()).filter(|&more| more > 0);
        report
    }

    /// The whole of it. `detail` gives the documents of a file.
    pub fn report<E>(
        &self,
        files: &[Arc<FileEntry>],
        name: &str,
        detail: impl Fn(&FileEntry) -> Result<Arc<FileDetail>, E>,
    ) -> Result<Report, E> {
        let mut report = self.summary(files, name, usize::MAX);
        let current = self.books.iter().filter(|book| book.is_current());
        for (book, BookReport { contents, .. }) in current.zip(&mut report.books) {
            for &file in &book.files {
                let (path, detail) = (files[file].path.to_string(), detail(&files[file])?);
                for chapter in self.chapters(file, &detail) {
                    match contents.last_mut().filter(|it| it.chapter.position == chapter.position) {
                        Some(last) if last.files.last() == Some(&path) => {}
                        Some(last) => last.files.push(path.clone()),
                        None => contents.push(ChapterReport { chapter, files: vec![path.clone()] }),
                    }
                }
            }
        }
        let others = self
            .places
            .iter()
            .zip(files)
            .filter(|(place, _)| place.role != Role::Manuscript || place.positions.is_empty());
        report.files.extend(others.map(|(place, file)| FileReport {
            path: file.path.to_string(),
            role: place.role,
            reason: match file.problems.first().filter(|_| file.skipped) {
                Some((_, problem)) => format!("it is not read: {problem}"),
                None => self.in_words(place.reason, files),
            },
        }));
        report.diagnostics.extend(self.all_repeats(files));
        Ok(report)
    }

    fn summary(&self, files: &[Arc<FileEntry>], name: &str, most: usize) -> Report {
        let current = self.books.iter().filter(|book| book.is_current());
        let books = current.take(most).map(|book| BookReport {
            path: shown(&book.path).to_owned(),
            title: if book.title.is_empty() { name } else { &book.title }.to_owned(),
            chapters: book.chapters,
            reason: origin_in_words(book, files),
            contents: Vec::new(),
        });
        let others = self.books.iter().filter(|book| !book.is_current());
        let passed_over = others.take(most).map(|book| PassedOver {
            path: shown(&book.path).to_owned(),
            chapters: book.chapters,
            reason: self.standing_in_words(book),
            overrule: self.overrule(book),
        });
        let mut roles = BTreeMap::new();
        self.places.iter().for_each(|place| *roles.entry(place.role).or_default() += 1);
        Report {
            shape: self.shape,
            books: books.collect(),
            more_books: None,
            passed_over: passed_over.collect(),
            roles,
            files: Vec::new(),
            diagnostics: self
                .unreadable(FileIndex::ALL, files, false)
                .into_iter()
                .chain(self.undivided(FileIndex::ALL, files))
                .collect(),
        }
    }

    /// The setting that makes `wanted` a book, in place of the one that it lost to.
    fn overrule(&self, wanted: &Book) -> String {
        let replaced =
            if let Standing::Rival { of, .. } = wanted.standing { Some(of) } else { None };
        let kept = self
            .books
            .iter()
            .enumerate()
            .filter(|(at, it)| it.is_current() && Some(*at) != replaced);
        let paths: Vec<_> =
            kept.map(|it| it.1).chain([wanted]).map(|it| quoted(&it.path)).collect();
        format!("manuscript = [{}]", paths.join(", "))
    }

    fn standing_in_words(&self, book: &Book) -> String {
        match book.standing {
            Standing::Rival { of, shared, advantage } => {
                format!("{} has {shared}, and {advantage}", shown(&self.books[of].path))
            }
            _ => "it lies beside the manuscript, as a source or a scrap does".into(),
        }
    }

    fn in_words(&self, reason: Reason, files: &[Arc<FileEntry>]) -> String {
        let (file, book) = (|at: FileIndex| &files[at].path, |at: u32| &self.books[at as usize]);
        match reason {
            Reason::Setting => "inkdex.toml says so".into(),
            Reason::ListedIn(list) => format!("{} says so", file(list)),
            Reason::NotListedIn(list) => format!("{} leaves it out", file(list)),
            Reason::Manifest => "it lists the files of a book".into(),
            Reason::Chapter => "it is front or back matter, or opens a part".into(),
            Reason::Rival(set) => {
                format!("it goes with {}, which is passed over", shown(&book(set).path))
            }
            Reason::TwinOf(twin) => format!("it is another state of {}", file(twin)),
            Reason::SameTextAs(set) => format!("its text is also in {}", shown(&book(set).path)),
            Reason::Sheet => "it is a sheet of people, hooks, state or plot".into(),
            Reason::Criticism => "it reads as a review".into(),
            Reason::NoStory => "it is numbered as a chapter, but tells no story".into(),
            Reason::FileName => "it is no chapter, and its name suggests so".into(),
            Reason::FolderName => "it is no chapter, and its folder's name suggests so".into(),
            Reason::Default => "it is no chapter".into(),
        }
    }
}

fn origin_in_words(book: &Book, files: &[Arc<FileEntry>]) -> String {
    match book.origin {
        Origin::Setting => "inkdex.toml names it".into(),
        Origin::Preset => "InkOS or inkdex.toml names its files as chapters".into(),
        Origin::Manifest(file) => format!("{} lists its files", files[file].path),
        Origin::List(file) => {
            format!("its files are chapters, in the order of {}", files[file].path)
        }
        Origin::Folder => "its files are chapters, in the order of their numbers and names".into(),
        Origin::File => "the file divides into chapters".into(),
    }
}
