//! Chooses the files of a story, and keeps the last few stories.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;
use inkdex_storage::{DocumentKind, FileEntry};
use inkdex_text::{Phrase, Strictness};
use parking_lot::Mutex;

use super::lookup::has_words;
use super::shelf::Shelf;
use super::{Story, StorySettings};
use crate::cast::spelling_key;
use crate::scope::{Scope, SeveralBooks};
use crate::view::View;
use crate::{QueryError, sheets};

const KEPT: usize = 12;
/// The stories before the latest have at most this many mentions in all: about 50 MB.
const KEPT_MENTIONS: usize = 1 << 20;
/// A packet is not held up to look for a cast among more notes than this.
pub(crate) const MOST_FILES_FOR_SHEETS: usize = 5_000;

#[derive(Default)]
pub(crate) struct Stories {
    kept: Mutex<Kept>,
    pub(super) shelf: Option<Shelf>,
}

#[derive(Default)]
struct Kept {
    settings: Arc<StorySettings>,
    /// The latest used comes last.
    entries: Vec<Entry>,
}

/// How much of a story is worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// The names in sheets and settings, for which no prose is read.
    Declared,
    Whole,
}

/// Which story is meant: a book's path, or the files of a work with no chapters, and the cut.
type Key = (Result<String, std::ops::Range<usize>>, Option<u32>, Depth);

struct Entry {
    key: Key,
    /// The catalog for which `files` was last found to hold.
    version: (i64, i64),
    files: Vec<(usize, Arc<FileEntry>)>,
    story: Arc<Story>,
}

impl Stories {
    pub fn kept_in(private_folder: PathBuf) -> Self {
        Self { shelf: Some(Shelf::within(private_folder)), ..Self::default() }
    }

    pub fn clear_shelf(&self) {
        self.shelf.iter().for_each(Shelf::clear);
    }

    pub fn configure(&self, settings: &StorySettings) {
        let mut kept = self.kept.lock();
        if *kept.settings != *settings {
            *kept = Kept { settings: Arc::new(settings.clone()), entries: Vec::new() };
        }
    }

    pub fn settings(&self) -> Arc<StorySettings> {
        self.kept.lock().settings.clone()
    }

    fn find(&self, key: &Key, holds: impl Fn(&mut Entry) -> bool) -> Option<Arc<Story>> {
        let entries = &mut self.kept.lock().entries;
        let at = entries.iter_mut().position(|entry| entry.key == *key && holds(entry))?;
        entries[at..].rotate_left(1);
        entries.last().map(|entry| entry.story.clone())
    }

    fn keep(&self, entry: Entry, settings: &Arc<StorySettings>) {
        let mut kept = self.kept.lock();
        if Arc::ptr_eq(&kept.settings, settings) {
            kept.entries.retain(|old| old.key != entry.key);
            // A search's story of declared names is small, and must not push out a large one.
            let mut mentions = 0;
            let staying = kept.entries.iter().rev().take(KEPT - 1).take_while(|old| {
                mentions += old.story.mentions.all.len();
                mentions <= KEPT_MENTIONS || entry.key.2 == Depth::Declared
            });
            let excess = kept.entries.len() - staying.count();
            kept.entries.drain(..excess);
            kept.entries.push(entry);
        }
    }
}

impl View<'_> {
    /// The story of the one book in scope. A path inside a book chooses the whole of it.
    pub(crate) fn story(
        &self,
        scope: &Scope,
        until_chapter: Option<u32>,
    ) -> Result<Result<Arc<Story>, SeveralBooks>, QueryError> {
        self.story_to(Depth::Whole, scope, until_chapter)
    }

    fn story_to(
        &self,
        depth: Depth,
        scope: &Scope,
        until_chapter: Option<u32>,
    ) -> Result<Result<Arc<Story>, SeveralBooks>, QueryError> {
        let book = match self.books_meant(scope)[..] {
            [] => None,
            [book] => Some(&self.layout.books()[book]),
            ref books => return Ok(Err(SeveralBooks { books: books.to_vec(), is_cut: false })),
        };
        let key =
            (book.map(|book| book.path.clone()).ok_or(scope.files.clone()), until_chapter, depth);
        let version = self.snapshot.version();
        if let Some(story) = self.stories.find(&key, |entry| entry.version == version) {
            return Ok(Ok(story));
        }
        let indexes = book.map_or_else(
            || scope.files.clone().collect(),
            |book| self.layout.files_serving(book, self.snapshot.files()),
        );
        let is_read = |&file: &usize| {
            let positions = self.layout.positions_in(file);
            positions.is_empty() || until_chapter.is_none_or(|last| positions.start <= last)
        };
        let declaring = (depth == Depth::Declared).then(|| self.files_declaring()).transpose()?;
        let files: Vec<_> = indexes
            .into_iter()
            .filter(|file| declaring.as_ref().is_none_or(|files| files.contains(file)))
            .filter(is_read)
            .map(|file| (file, self.snapshot.files()[file].clone()))
            .collect();
        let identity = |(index, file): &(usize, Arc<FileEntry>)| (*index, file.id, file.hash);
        let is_unchanged = |entry: &mut Entry| {
            let holds = entry.version.0 == version.0
                && entry.files.iter().map(identity).eq(files.iter().map(identity));
            entry.version = if holds { version } else { entry.version };
            holds
        };
        if let Some(story) = self.stories.find(&key, is_unchanged) {
            return Ok(Ok(story));
        }
        let settings = self.stories.settings();
        let story = Arc::new(self.build_story(
            files.iter().map(|file| file.0),
            until_chapter,
            &settings,
            depth,
        )?);
        self.stories.keep(Entry { key, version, files, story: story.clone() }, &settings);
        Ok(Ok(story))
    }

    /// The files that may declare a name. The catalog and the index tell, so that a search among any
    /// number of chapters and notes opens only these.
    fn files_declaring(&self) -> Result<HashSet<usize>, QueryError> {
        let all = self.snapshot.files().iter().enumerate();
        let people = all.filter(|(_, file)| file.count_of(DocumentKind::Character) > 0);
        let mut files: HashSet<usize> = people.map(|(index, _)| index).collect();
        for term in sheets::terms_of_kinds() {
            let holders = self.snapshot.postings(&term)?.select(self.snapshot.live())?;
            files.extend(holders.iter().map(|passage| self.snapshot.place(passage).file));
        }
        Ok(files)
    }

    /// For each declared entity that `query` names, all its names. Empty unless the scope is one
    /// book. Names that the rules group share a word anyway, and finding them would make a search
    /// read the whole book after each edit.
    pub(crate) fn aliases_in(
        &self,
        scope: &Scope,
        until_chapter: Option<u32>,
        query: &str,
    ) -> Result<Vec<Vec<String>>, QueryError> {
        if self.books_meant(scope).len() != 1 {
            return Ok(Vec::new());
        }
        let Ok(story) = self.story_to(Depth::Declared, scope, until_chapter)? else {
            return Ok(Vec::new());
        };
        let mut all = Vec::new();
        for id in story.bearers_in(query) {
            let mut names = Vec::new();
            for name in story.entity(id).names() {
                if until_chapter.is_none() || self.uses(scope, name)? {
                    names.push(name.to_owned());
                }
            }
            // A name that a cut book has not used yet must not lead to who will bear it.
            let asked = spelling_key(query);
            if until_chapter.is_none()
                || names.iter().any(|name| has_words(&asked, &spelling_key(name)))
            {
                all.push(names);
            }
        }
        Ok(all)
    }

    /// Whether the visible text has this name.
    fn uses(&self, scope: &Scope, name: &str) -> Result<bool, QueryError> {
        let Some(phrase) = Phrase::new(name, Strictness::Words) else { return Ok(false) };
        for passage in self.phrase_candidates(&phrase, &scope.passages)?.iter() {
            if self.starts_in(&phrase, self.snapshot.place(passage))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
