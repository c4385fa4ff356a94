//! The records of a book's chapters: extracted once, stored under each chapter's hash, and held in
//! memory while a story of the book is.
//!
//! Invariant: what is kept never changes an answer. A record is a function of its chapter's text,
//! and the names that it was completed with count only where a cast seeks them.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use inkdex_cast::{Book, Cast, Declarations, Finder, Record, Sought, extract};
use inkdex_formats::markdown::FrontMatter;
use inkdex_query::{QueryError, View, phrase_candidates};
use inkdex_storage::{
    ChapterHash, FileIndex, Keeping, PassageIndex, RecordStore, StoredText, TextReader,
};
use inkdex_text::{Class, Phrase, Strictness};
use rayon::prelude::*;

use super::Part;

/// So many chapters are extracted or loaded at a time. It bounds the memory of their stored form,
/// and a build that is cancelled keeps what it has done.
const BATCH: usize = 512;

/// What is held in memory of one book.
#[derive(Default)]
pub(crate) struct Records {
    /// Every name that any cast of the book has sought. It only grows.
    sought: IndexSet<Sought>,
    /// Each record, and how many of `sought` it has been completed with.
    held: HashMap<ChapterHash, (Arc<Record>, usize)>,
}

/// The prose of a book, and where its records are stored.
pub(crate) struct Prose<'a> {
    view: &'a View<'a>,
    store: Option<&'a RecordStore>,
    /// Empty for the notes of a work that has no chapters.
    book: &'a str,
    chapters: Vec<(ChapterHash, &'a Part)>,
}

impl<'a> Prose<'a> {
    pub fn new(view: &'a View<'a>, store: Option<&'a RecordStore>, parts: &'a [Part]) -> Self {
        let prose = parts.iter().filter(|part| part.is_prose);
        let chapters: Vec<_> = prose.map(|part| (part.hash, part)).collect();
        let book = chapters.first().and_then(|(_, part)| view.layout.book_of(part.file));
        Self { view, store, book: book.map_or("", |book| &book.path), chapters }
    }

    /// Extracts and stores the chapters that have no stored record, and keeps none in memory.
    pub fn store_missing(&self) -> Result<(), QueryError> {
        let stored = self.store.map(|store| store.hashes(self.book)).unwrap_or_default();
        for batch in self.distinct(|hash| !stored.contains(hash)).chunks(BATCH) {
            self.extract(batch)?;
        }
        self.drop_other_records();
        Ok(())
    }

    /// Each chapter that passes the test, once.
    fn distinct(&self, test: impl Fn(&ChapterHash) -> bool) -> Vec<(ChapterHash, &'a Part)> {
        let mut seen = HashSet::default();
        self.chapters.iter().filter(|(hash, _)| test(hash) && seen.insert(*hash)).copied().collect()
    }

    /// A reader for a pass over the text, which would only flood the cache.
    fn reader(&self) -> TextReader<'a> {
        TextReader::new(self.view.snapshot, Keeping::Nothing)
    }

    fn text(&self, reader: &mut TextReader, part: &Part) -> Result<StoredText, QueryError> {
        Ok(reader.text(&self.view.open(part.file)?.detail, part.range.clone())?)
    }

    /// Makes the records of these chapters on all cores, and stores them.
    fn extract(
        &self,
        chapters: &[(ChapterHash, &Part)],
    ) -> Result<Vec<(ChapterHash, Record)>, QueryError> {
        let made = chapters.par_iter().map_init(
            || self.reader(),
            |reader, &(hash, part)| {
                let text = self.text(reader, part)?;
                let record = extract(&text, FrontMatter::find(&text).map_or(0, |it| it.range.end));
                let bytes = self.store.and_then(|_| postcard::to_stdvec(&record).ok());
                Ok(((hash, record), bytes.map(|bytes| (hash, bytes))))
            },
        );
        let (records, stored): (Vec<_>, Vec<_>) = made.collect::<Result<_, QueryError>>()?;
        if let Some(store) = self.store.filter(|_| !records.is_empty()) {
            store.store(self.book, stored.into_iter().flatten().collect());
        }
        Ok(records)
    }

    fn load(&self, chapters: &[(ChapterHash, &Part)]) -> Vec<(ChapterHash, Record)> {
        let hashes: Vec<_> = chapters.iter().map(|&(hash, _)| hash).collect();
        let stored = self.store.map(|store| store.load(self.book, &hashes)).unwrap_or_default();
        let decode = |(hash, bytes): (_, Vec<u8>)| Some((hash, postcard::from_bytes(&bytes).ok()?));
        stored.into_par_iter().filter_map(decode).collect()
    }

    /// The passages that may hold any of these names; `None` unless the index is sure to know. It is
    /// of names that it has character by character, which no rule of spelling can hide.
    fn holders(
        &self,
        names: &indexmap::set::Slice<Sought>,
    ) -> Result<Option<BTreeSet<(FileIndex, PassageIndex)>>, QueryError> {
        let (view, mut holders) = (self.view, BTreeSet::new());
        for name in names.iter().map(Sought::name) {
            let is_plain = name.chars().all(|character| Class::of(character) == Class::Gram);
            let Some(phrase) = Phrase::new(name, Strictness::Words).filter(|_| is_plain) else {
                return Ok(None);
            };
            let passages = phrase_candidates(view, &phrase, view.snapshot.live())?;
            holders.extend(
                passages.iter().map(|it| view.snapshot.place(it)).map(|it| (it.file, it.passage)),
            );
        }
        Ok(Some(holders))
    }

    fn hashes(&self) -> HashSet<ChapterHash> {
        self.chapters.iter().map(|&(hash, _)| hash).collect()
    }

    /// Drops the stored records of text that is gone. The prose must be the whole book's.
    fn drop_other_records(&self) {
        let books: HashSet<&str> =
            self.view.layout.books().iter().map(|book| &*book.path).collect();
        if let Some(store) = self.store {
            store.retain(self.book, &self.hashes(), |book| {
                book == self.book || books.contains(book)
            });
        }
    }
}

impl Records {
    /// Reads a book from the records of its prose, extracting only the chapters that have none.
    /// Unless the prose `is_whole`, records of other chapters are kept.
    pub fn read(
        &mut self,
        prose: &Prose,
        declarations: &Declarations,
        is_whole: bool,
    ) -> Result<Book, QueryError> {
        let mut has_changed = self.held.is_empty();
        for batch in prose.distinct(|hash| !self.held.contains_key(hash)).chunks(BATCH) {
            self.hold(prose.load(batch));
            let new = batch.iter().filter(|(hash, _)| !self.held.contains_key(hash));
            let new: Vec<_> = new.copied().collect();
            has_changed |= !new.is_empty();
            self.hold(prose.extract(&new)?);
        }
        if is_whole && !prose.chapters.is_empty() {
            let (hashes, before) = (prose.hashes(), self.held.len());
            self.held.retain(|hash, _| hashes.contains(hash));
            if has_changed || self.held.len() < before {
                prose.drop_other_records();
            }
        }
        let records = prose.chapters.iter().map(|(hash, _)| &*self.held[hash].0);
        let cast = Cast::join(&records.collect::<Vec<_>>(), declarations);
        if !prose.chapters.is_empty() {
            self.complete(prose, &cast.sought)?;
        }
        Ok(Book::new(
            cast,
            prose.chapters.iter().map(|(hash, _)| self.held[hash].0.clone()).collect(),
        ))
    }

    fn hold(&mut self, records: Vec<(ChapterHash, Record)>) {
        self.held.extend(records.into_iter().map(|(hash, record)| (hash, (Arc::new(record), 0))));
    }

    /// Looks in each chapter for the sought names that it has not been searched for.
    fn complete(&mut self, prose: &Prose, sought: &[Sought]) -> Result<(), QueryError> {
        for name in sought {
            if !self.sought.contains(name) {
                self.sought.insert(name.clone());
            }
        }
        let mut behind = prose.distinct(|hash| self.held[hash].1 < self.sought.len());
        // An edit or a cut brings a few names, and the index tells which chapters may have them.
        let searched = behind.iter().map(|(hash, _)| self.held[hash].1).filter(|&done| done > 0);
        if let Some(done) = searched.min()
            && let Some(holders) = prose.holders(&self.sought[done..])?
        {
            behind.retain(|(hash, part)| {
                let Some((_, done)) = self.held.get_mut(hash).filter(|(_, done)| *done > 0) else {
                    return true;
                };
                let place = |passage| (part.file, passage);
                let may_hold = holders
                    .range(place(part.passages.start)..place(part.passages.end))
                    .next()
                    .is_some();
                *done = if may_hold { *done } else { self.sought.len() };
                may_hold
            });
        }
        let mut finders = HashMap::default();
        for (hash, _) in &behind {
            let done = self.held[hash].1;
            finders.entry(done).or_insert_with(|| Finder::new(&self.sought[done..]));
        }
        for batch in behind.chunks(BATCH) {
            let completed = batch.par_iter().map_init(
                || prose.reader(),
                |reader, (hash, part)| {
                    let (record, done) = &self.held[hash];
                    let fuller = finders[done].complete(record, &prose.text(reader, part)?);
                    Ok((
                        *hash,
                        (fuller.map_or_else(|| record.clone(), Arc::new), self.sought.len()),
                    ))
                },
            );
            let completed: Vec<_> = completed.collect::<Result<_, QueryError>>()?;
            self.held.extend(completed);
        }
        Ok(())
    }
}
