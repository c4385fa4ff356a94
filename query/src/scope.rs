//! The part of a work that a query may see.
//!
//! Statistics are taken over the scope alone, so an answer is that of a work that held nothing
//! else: a filter comes before the top results are cut, and a later chapter sways no score.

use std::borrow::Cow;
use std::ops::Range;

use inkdex_layout::Visibility;
use inkdex_storage::{
    Catalog, DocumentIndex, DocumentKind, FileIndex, IndexRange, Notice, PassageIndex, Selection,
};
use inkdex_text::{Code, fold};

use crate::view::{OpenFile, View};
use crate::{Book, Exploration, Item, QueryError, SourceKind, excerpt, reference};

/// The part of a work that a query may see.
pub struct Scope<'a> {
    /// The files that `path` names, as indexes into the catalog's.
    pub files: Range<FileIndex>,
    /// A path was given, so of books that lie inside one another it chooses the outer.
    is_named: bool,
    /// If some are hidden: each run of visible passages with its file, in reading order.
    visible: Option<Vec<(FileIndex, Range<PassageIndex>)>>,
    /// The passages that are visible.
    pub passages: Cow<'a, Selection>,
    /// The position of the chapter that the book is cut after.
    pub until_chapter: Option<u32>,
    /// What the caller should know of a cut.
    pub notices: Vec<Notice>,
}

/// A call needs one book, and these are in its scope.
#[derive(Debug)]
pub struct SeveralBooks {
    /// Indexes into `Layout::books`.
    pub books: Vec<usize>,
    /// The call has a cut, so no text of any of them may be shown.
    pub is_cut: bool,
}

impl<'a> Scope<'a> {
    /// What every answer from this scope must say: its own notices, and the manuscript it lacks.
    pub fn all_notices(&self, view: &View) -> impl Iterator<Item = Notice> {
        let (files, is_cut) = (view.snapshot.files(), self.until_chapter.is_some());
        self.notices.iter().cloned().chain(view.layout.unreadable(
            self.files.clone(),
            files,
            is_cut,
        ))
    }

    /// All of a revision.
    pub fn whole(catalog: &'a Catalog) -> Self {
        Self {
            files: catalog.all_files(),
            is_named: false,
            visible: None,
            passages: Cow::Borrowed(catalog.live()),
            until_chapter: None,
            notices: Vec::new(),
        }
    }

    /// Each run of visible passages with its file, in reading order. A range may run past the file's end.
    pub fn visible(&self) -> impl Iterator<Item = (FileIndex, Range<PassageIndex>)> {
        let whole = self
            .files
            .each()
            .filter(|_| self.visible.is_none())
            .map(|file| (file, PassageIndex::ALL));
        whole.chain(self.visible.iter().flatten().cloned())
    }
}

/// The scope that `path` and a cut leave, or the books to choose from if a cut needs one.
pub fn scope_of<'a>(
    view: &View<'a>,
    path: Option<&str>,
    until_chapter: Option<u32>,
) -> Result<Result<Scope<'a>, SeveralBooks>, QueryError> {
    match until_chapter {
        Some(_) => scope_of_book(view, path, until_chapter),
        None => Ok(Ok(with_passages(view, searched(view, folder_scope(view, path)?)))),
    }
}

/// Every file at `path`, with the copies and the commentary.
pub(crate) fn scope_of_all<'a>(
    view: &View<'a>,
    path: Option<&str>,
) -> Result<Scope<'a>, QueryError> {
    Ok(with_passages(view, folder_scope(view, path)?))
}

/// Leaves out the files that are not searched by default.
fn searched<'a>(view: &View<'a>, mut scope: Scope<'a>) -> Scope<'a> {
    let left_out = view.layout.left_out(scope.files.clone());
    if let Some(notice) = view.layout.left_out_notice(left_out, view.snapshot.files()) {
        let visible = scope.visible().filter(|(file, _)| left_out.binary_search(file).is_err());
        scope.visible = Some(visible.collect());
        scope.notices.push(notice);
    }
    scope
}

/// As [`scope`], but a book's own path leaves out the books that lie in its folder.
pub fn scope_of_book<'a>(
    view: &View<'a>,
    path: Option<&str>,
    until_chapter: Option<u32>,
) -> Result<Result<Scope<'a>, SeveralBooks>, QueryError> {
    let mut scope = folder_scope(view, path)?;
    if let [book] = books_meant(view, &scope)[..]
        && view.layout.books_among(scope.files.clone()).len() > 1
    {
        let mut own = view.layout.files_serving(&view.layout.books()[book], view.snapshot.files());
        own.sort_unstable();
        let visible = scope.visible().filter(|(file, _)| own.binary_search(file).is_ok());
        scope.visible = Some(visible.collect());
    }
    scope.until_chapter = until_chapter;
    if let Some(position) = until_chapter {
        match one_book(view, &scope)? {
            Ok(book) => cut_scope(view, &mut scope, book, position)?,
            Err(several) => return Ok(Err(SeveralBooks { is_cut: true, ..several })),
        }
    } else {
        scope = searched(view, scope);
    }
    Ok(Ok(with_passages(view, scope)))
}

fn folder_scope<'a>(view: &View<'a>, path: Option<&str>) -> Result<Scope<'a>, QueryError> {
    Ok(Scope {
        files: files_at(view, path.unwrap_or_default())?,
        is_named: path.is_some_and(|path| !path.is_empty()),
        ..Scope::whole(view.snapshot)
    })
}

/// Works out `passages` from what is visible.
fn with_passages<'a>(view: &View<'a>, mut scope: Scope<'a>) -> Scope<'a> {
    if scope.visible.is_some() || scope.files.each().len() < view.snapshot.files().len() {
        let numbers = |(file, passages)| view.snapshot.numbers(file, passages);
        scope.passages = Cow::Owned(scope.visible().flat_map(numbers).collect());
    }
    scope
}

/// Takes a path as results give it, or as people type it.
fn files_at(view: &View, given: &str) -> Result<Range<FileIndex>, QueryError> {
    let tidy = given
        .replace('\\', "/")
        .split('/')
        .filter(|name| !matches!(*name, "" | "."))
        .collect::<Vec<_>>()
        .join("/");
    if tidy.is_empty() {
        return Ok(view.snapshot.under(""));
    }
    let mut before_hashes = tidy.match_indices('#').map(|(at, _)| &tidy[..at]);
    let without_entry = before_hashes.find(|path| inkdex_formats::is_book(path));
    let mut exact =
        [given, &tidy].into_iter().chain(without_entry).map(|path| view.snapshot.under(path));
    if let Some(files) = exact.find(|files| !files.is_empty()) {
        return Ok(files);
    }
    // The same name in another case or Unicode form.
    let (folded, depth) = (fold(&tidy), tidy.split('/').count());
    let mut starts = view.snapshot.files().iter().map(|file| {
        file.path.match_indices('/').nth(depth - 1).map_or(&*file.path, |(at, _)| &file.path[..at])
    });
    starts
        .find(|start| fold(start) == folded)
        .map(|start| view.snapshot.under(start))
        .ok_or_else(|| QueryError::NoSuchPath(given.into()))
}

/// The books that a call which needs one could mean.
pub fn books_meant(view: &View, scope: &Scope) -> Vec<usize> {
    let books = view.layout.books_among(scope.files.clone());
    if books.len() < 2 || !scope.is_named {
        return books;
    }
    let is_named =
        |&book: &usize| view.snapshot.under(&view.layout.books()[book].path) == scope.files;
    books.iter().copied().find(is_named).map_or(books, |named| vec![named])
}

pub fn one_book<'a>(
    view: &'a View,
    scope: &Scope,
) -> Result<Result<&'a Book, SeveralBooks>, QueryError> {
    let books = books_meant(view, scope);
    match books[..] {
        [] => Err(QueryError::NoChapters),
        [book] => Ok(Ok(&view.layout.books()[book])),
        _ => Ok(Err(SeveralBooks { books, is_cut: false })),
    }
}

/// The position of the chapter that `label` names, in the one book at `path`.
pub fn position_of_label(view: &View, label: &str, path: Option<&str>) -> Result<u32, QueryError> {
    let book = one_book(view, &folder_scope(view, path)?)?.map_err(QueryError::SeveralBooks)?;
    let mut chapters = Vec::with_capacity(book.chapters as usize);
    for &file in &book.files {
        chapters.extend(view.layout.chapters(file, &view.open(file)?.detail));
    }
    inkdex_layout::position_of_label(label, &chapters)
        .map_err(|error| QueryError::BadLabel(label.into(), error))
}

/// Each file and document of the chapter at `position`, in reading order; at least one.
pub fn chapter_at<'a>(
    view: &View<'a>,
    book: &Book,
    position: u32,
) -> Result<Vec<(OpenFile<'a>, DocumentIndex)>, QueryError> {
    let mut found = Vec::new();
    for file in view.layout.files_of_chapter(book, position) {
        let file = view.open(file)?;
        let documents = DocumentIndex::numbering(view.layout.documents(file.index, &file.detail));
        let own = documents.filter(|(_, (_, at))| *at == Some(position));
        found.extend(own.map(|(document, _)| (file.clone(), document)));
    }
    let (first, last) = (book.first_position, book.positions().end - 1);
    match found.is_empty() {
        true => Err(QueryError::NoSuchChapter { asked: position, first, last }),
        false => Ok(found),
    }
}

/// Hides all but the book's chapters up to `position`.
fn cut_scope(view: &View, scope: &mut Scope, book: &Book, position: u32) -> Result<(), QueryError> {
    let position = position.min(book.positions().end - 1);
    let (last_file, last) = &chapter_at(view, book, position)?[0];
    let (mut visible, mut withheld) = (Vec::new(), 0);
    for (file, _) in scope.visible() {
        let entry = &view.snapshot.files()[file];
        withheld += entry.document_count()
            - view.layout.kinds_in(file, entry)[DocumentKind::Chapter as usize];
        match view.layout.visibility(book, position, file, entry) {
            Visibility::Hidden => {}
            Visibility::Whole => visible.push((file, PassageIndex::ALL)),
            Visibility::Partly => {
                let detail = view.open(file)?.detail;
                let documents = DocumentIndex::numbering(view.layout.documents(file, &detail));
                let shown = documents.filter(|(_, (_, at))| at.is_some_and(|at| at <= position));
                visible.extend(shown.map(|(document, _)| (file, detail.passages_of(document))));
            }
        }
    }
    scope.visible = Some(visible);
    let title = view.chapter(last_file, *last).map(|chapter| chapter.title).unwrap_or_default();
    let later = book.positions().end - 1 - position;
    let message =
        format!("The book is read as if it ended with \"{title}\". Later chapters: {later}.");
    scope.notices.push(Notice::new(Code::UntilChapter, message));
    if withheld > 0 {
        let message = format!(
            "Documents withheld: {withheld}. Sheets, notes and front and back matter may tell what comes later; writing_context gives one whose ref is required or pinned."
        );
        scope.notices.push(Notice::new(Code::TextWithheld, message));
    }
    Ok(())
}

/// The answer to a call that needs one book: the books to choose from.
pub fn ask_which_book(
    view: &View,
    SeveralBooks { books, is_cut }: &SeveralBooks,
    limit: usize,
) -> Result<Exploration, QueryError> {
    let mut answer = Exploration { truncated: books.len() > limit, ..Exploration::default() };
    for book in books.iter().take(limit).map(|&book| &view.layout.books()[book]) {
        let has_text = |&&file: &&FileIndex| view.snapshot.files()[file].passage_count() > 0;
        let Some(&first) = book.files.iter().find(has_text) else { continue };
        let file = view.open(first)?;
        let text = view.passage_text(&file, PassageIndex::FIRST)?;
        let start = excerpt::trim(&text, 0..text.len()).start;
        let shown = excerpt::around(&text, start..text.len(), start..start, 120);
        let mut opening = view.span_item(
            &file,
            PassageIndex::FIRST,
            if *is_cut { 0..0 } else { shown },
            [],
            0.0,
        )?;
        opening.evidence.chapter.take_if(|_| *is_cut);
        let name = if *is_cut { "" } else { &book.title };
        let path = if book.path.is_empty() { "." } else { &book.path };
        let unit = if book.chapters == 1 { "chapter" } else { "chapters" };
        let title = format!("{name} (path: {path}, {} {unit})", book.chapters);
        answer.ambiguous.push(Item {
            reference: reference("book", &[view.work_ref, &book.path]),
            kind: "book".into(),
            title: title.trim_start().into(),
            source_kind: SourceKind::Native,
            ..opening
        });
    }
    let message = format!(
        "Chapters, cast and hooks belong to one book, and there are {} here. Choose one with `path`; if they are one book, `join` them in inkdex.toml.",
        books.len()
    );
    answer.diagnostics.push(Notice::new(Code::AmbiguousBook, message));
    answer.metrics.omitted_estimate = books.len().saturating_sub(limit) as u64;
    Ok(answer)
}
