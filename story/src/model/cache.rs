//! Chooses the files of a story, and keeps the last few stories.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;
use foldhash::HashSet;
use foldhash::quality::FixedState;
use inkdex_query::{
    Aliases, Background, QueryError, Question, Scope, SeveralBooks, View, books_meant,
    phrase_candidates, starts_in,
};
use inkdex_storage::{DocumentKind, FileEntry, FileIndex, IndexRange, RecordStore};
use inkdex_text::{Phrase, Strictness};
use parking_lot::Mutex;

use super::Story;
use super::background::background;
use super::build::{build_story, parts_of};
use super::lookup::has_words;
use super::names::spelling_key;
use super::records::{Prose, Records};
use super::settings::StorySettings;
use crate::sheets;

const KEPT: usize = 12;
/// The stories before the latest have at most this many mentions in all: about 50 MB.
const KEPT_MENTIONS: usize = 1 << 20;
/// A packet is not held up to look for a cast among more notes than this.
pub(crate) const MOST_FILES_FOR_SHEETS: usize = 5_000;

/// A search is not held up to work out the cast of a longer book than this: about 80 MB.
const MOST_PASSAGES_FOR_QUESTIONS: u32 = 40_000;

/// The stories of one work's books, each worked out on first use.
#[derive(Default)]
pub struct Stories {
    settings: Mutex<Arc<StorySettings>>,
    kept: DashMap<Key, Entry>,
    /// Counts uses, to tell which story was used last.
    clock: AtomicU64,
    /// The records of each book that has a kept story. A build holds its book's lock, so calls that
    /// need the same story wait for one build.
    records: DashMap<Subject, Arc<Mutex<Records>>>,
    store: Option<RecordStore>,
}

/// How much of a story is worked out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Depth {
    /// The names in sheets and settings, for which no prose is read.
    Declared,
    Whole,
}

/// What a story is of: a book's path, or the files of a work with no chapters.
type Subject = Result<String, std::ops::Range<FileIndex>>;

/// Which story is meant: its subject, its cut and its depth.
type Key = (Subject, Option<u32>, Depth);

struct Entry {
    last_used: u64,
    settings: Arc<StorySettings>,
    /// The catalog for which `files` was last found to hold.
    version: (i64, i64),
    files: Vec<(FileIndex, Arc<FileEntry>)>,
    story: Arc<Story>,
}

impl Stories {
    /// Also stores each chapter's record in this folder, for later processes.
    pub fn kept_in(private_folder: &Path) -> Self {
        let store = Some(RecordStore::within(private_folder, inkdex_cast::RULES_VERSION));
        Self { store, ..Self::default() }
    }

    /// Deletes the stored records, which may hold names from text that is gone.
    pub fn delete_files(&self) {
        self.store.iter().for_each(RecordStore::clear);
    }

    /// Stores a record of each chapter of a writing project that has none. The books of a library
    /// wait until they are asked about, so that indexing them for search pays nothing.
    pub fn extract(&self, view: &View) -> Result<(), QueryError> {
        let is_project = view.layout.shape() == inkdex_layout::Shape::Project;
        for book in view.layout.books().iter().filter(|book| is_project && book.is_current()) {
            let (parts, _) = parts_of(view, book.files.iter().copied(), None)?;
            Prose::new(view, self.store.as_ref(), &parts).store_missing()?;
        }
        Ok(())
    }

    /// Sets the corrections to each book's cast, from the next query on.
    pub fn configure(&self, settings: &StorySettings) {
        let mut current = self.settings.lock();
        if **current != *settings {
            *current = Arc::new(settings.clone());
        }
    }

    /// The settings in force.
    pub(crate) fn settings(&self) -> Arc<StorySettings> {
        self.settings.lock().clone()
    }

    fn find(&self, key: &Key, holds: impl Fn(&mut Entry) -> bool) -> Option<Arc<Story>> {
        let settings = self.settings.lock().clone();
        let mut entry = self.kept.get_mut(key)?;
        entry.last_used = self.clock.fetch_add(1, Relaxed);
        (Arc::ptr_eq(&entry.settings, &settings) && holds(&mut entry)).then(|| entry.story.clone())
    }

    fn keep(&self, key: Key, entry: Entry) {
        let others = self.kept.iter().filter(|old| *old.key() != key);
        let mut others: Vec<_> =
            others.map(|old| (old.last_used, old.story.mentions.all.len())).collect();
        others.sort_unstable();
        // A search's story of declared names is small, and must not push out a large one.
        let mut mentions = 0;
        let staying = others.iter().rev().take(KEPT - 1).take_while(|(_, count)| {
            mentions += count;
            mentions <= KEPT_MENTIONS || key.2 == Depth::Declared
        });
        let oldest = staying.last().map_or(u64::MAX, |&(last_used, _)| last_used);
        self.kept.retain(|_, old| old.last_used >= oldest);
        self.kept.insert(key, entry);
        let subjects: HashSet<Subject> =
            self.kept.iter().map(|kept| kept.key().0.clone()).collect();
        self.records.retain(|subject, records| {
            subjects.contains(subject) || Arc::strong_count(records) > 1
        });
    }
}

impl Aliases for Stories {
    fn aliases(&self, view: &View, scope: &Scope, query: &str) -> Result<Vec<String>, QueryError> {
        Ok(aliases_in(view, self, scope, query)?.concat())
    }

    fn background(
        &self,
        view: &View,
        scope: &Scope,
        query: &str,
        question: &Question,
    ) -> Result<Background, QueryError> {
        if books_meant(view, scope).len() != 1 || scope.passages.len() > MOST_PASSAGES_FOR_QUESTIONS
        {
            return Ok(Background::default());
        }
        let Ok(story) = story_of(view, self, scope)? else { return Ok(Background::default()) };
        background(view, &story, query, question)
    }

    fn is_title(&self, word: &str) -> bool {
        inkdex_cast::is_title(word)
    }

    fn version(&self) -> u64 {
        FixedState::default().hash_one(&**self.settings.lock())
    }
}

/// The story of the one book in scope. A path inside a book chooses the whole of it.
pub(crate) fn story_of(
    view: &View,
    stories: &Stories,
    scope: &Scope,
) -> Result<Result<Arc<Story>, SeveralBooks>, QueryError> {
    story_to(view, Depth::Whole, stories, scope)
}

fn story_to(
    view: &View,
    depth: Depth,
    stories: &Stories,
    scope: &Scope,
) -> Result<Result<Arc<Story>, SeveralBooks>, QueryError> {
    let book = match books_meant(view, scope)[..] {
        [] => None,
        [book] => Some(&view.layout.books()[book]),
        ref books => return Ok(Err(SeveralBooks { books: books.to_vec(), is_cut: false })),
    };
    let key =
        (book.map(|book| book.path.clone()).ok_or(scope.files.clone()), scope.until_chapter, depth);
    let version = view.snapshot.version();
    if let Some(story) = stories.find(&key, |entry| entry.version == version) {
        return Ok(Ok(story));
    }
    let indexes = book.map_or_else(
        || scope.files.each().collect(),
        |book| view.layout.files_serving(book, view.snapshot.files()),
    );
    let is_read = |&file: &FileIndex| {
        let positions = view.layout.positions_in(file);
        positions.is_empty() || scope.until_chapter.is_none_or(|last| positions.start <= last)
    };
    let declaring = (depth == Depth::Declared).then(|| files_declaring(view)).transpose()?;
    let files: Vec<_> = indexes
        .into_iter()
        .filter(|file| declaring.as_ref().is_none_or(|files| files.contains(file)))
        .filter(is_read)
        .map(|file| (file, view.snapshot.files()[file].clone()))
        .collect();
    let identity = |(index, file): &(FileIndex, Arc<FileEntry>)| (*index, file.id, file.hash);
    let is_unchanged = |entry: &mut Entry| {
        let holds = entry.version.0 == version.0
            && entry.files.iter().map(identity).eq(files.iter().map(identity));
        entry.version = if holds { version } else { entry.version };
        holds
    };
    // A search needs no prose, and does not wait for a build that does.
    let records = match depth {
        Depth::Whole => stories.records.entry(key.0.clone()).or_default().clone(),
        Depth::Declared => Arc::default(),
    };
    let mut records = records.lock();
    if let Some(story) = stories.find(&key, is_unchanged) {
        return Ok(Ok(story));
    }
    let settings = stories.settings.lock().clone();
    // The story that this one replaces need not be in memory beside it.
    stories.kept.remove(&key);
    let story = Arc::new(build_story(
        view,
        (stories.store.as_ref(), &mut records),
        files.iter().map(|file| file.0),
        scope.until_chapter,
        &settings,
        depth,
    )?);
    let last_used = stories.clock.fetch_add(1, Relaxed);
    stories.keep(key, Entry { last_used, settings, version, files, story: story.clone() });
    Ok(Ok(story))
}

/// The files that may declare a name. The catalog and the index tell, so that a search among any
/// number of chapters and notes opens only these.
fn files_declaring(view: &View) -> Result<HashSet<FileIndex>, QueryError> {
    let all = view.snapshot.numbered_files();
    let people = all.filter(|(_, file)| {
        file.count_of(DocumentKind::Character) > 0 || sheets::may_list_people(&file.path)
    });
    let mut files: HashSet<FileIndex> = people.map(|(index, _)| index).collect();
    for term in sheets::terms_of_kinds() {
        let holders = view.snapshot.postings(&term)?.select(view.snapshot.live())?;
        files.extend(holders.iter().map(|passage| view.snapshot.place(passage).file));
    }
    Ok(files)
}

/// For each declared entity that `query` names, all its names. Empty unless the scope is one
/// book. Names that the rules group share a word anyway, and finding them would make a search
/// read the whole book after each edit.
pub(crate) fn aliases_in(
    view: &View,
    stories: &Stories,
    scope: &Scope,
    query: &str,
) -> Result<Vec<Vec<String>>, QueryError> {
    let is_one_book = books_meant(view, scope).len() == 1;
    let story = is_one_book.then(|| story_to(view, Depth::Declared, stories, scope)).transpose()?;
    let Some(Ok(story)) = story else { return Ok(Vec::new()) };
    let mut all = Vec::new();
    for id in story.owners_in(query) {
        let mut names = Vec::new();
        for name in story.entity(id).names() {
            if scope.until_chapter.is_none() || uses_name(view, scope, name)? {
                names.push(name.to_owned());
            }
        }
        // A name that a cut book has not used yet must not lead to who will bear it.
        let asked = spelling_key(query);
        if scope.until_chapter.is_none()
            || names.iter().any(|name| has_words(&asked, &spelling_key(name)))
        {
            all.push(names);
        }
    }
    Ok(all)
}

/// Whether the visible text has this name.
fn uses_name(view: &View, scope: &Scope, name: &str) -> Result<bool, QueryError> {
    let Some(phrase) = Phrase::new(name, Strictness::Words) else { return Ok(false) };
    for passage in phrase_candidates(view, &phrase, &scope.passages)?.iter() {
        if starts_in(view, &phrase, view.snapshot.place(passage))? {
            return Ok(true);
        }
    }
    Ok(false)
}
