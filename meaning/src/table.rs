//! The windows of one revision, with the vectors that one model has given them so far.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use inkdex_storage::{Catalog, FileEntry, FileIndex, Place, Selection, Snapshot, StorageError};
use parking_lot::RwLock;

use crate::model::{Runner, Vector};
use crate::windows::{Passage, Window, WindowHash, windows_of};

/// A window that has no vector yet, with the text to make it from.
pub(crate) type Pending = (WindowHash, String);

/// What a search by vectors scans.
pub(crate) struct Table {
    pub runner: Arc<Runner>,
    pub catalog: Arc<Catalog>,
    /// For each file of the catalog.
    windows: Vec<Arc<Vec<Window>>>,
    /// Shared with the tables of earlier revisions, since one of them may still be being filled.
    pub vectors: Arc<RwLock<HashMap<WindowHash, Vector>>>,
}

impl Table {
    /// Files that are as they were in an `earlier` table of the same model are not read again.
    pub fn new(
        snapshot: &Snapshot,
        runner: Arc<Runner>,
        earlier: Option<&Self>,
    ) -> Result<Self, StorageError> {
        let earlier = earlier.filter(|earlier| earlier.runner.model == runner.model);
        let kept = |file: &FileEntry| {
            let (earlier, index) =
                earlier.and_then(|it| Some((it, it.catalog.find(&file.path)?)))?;
            let old = &earlier.catalog.files()[index];
            let is_same = (old.hash, old.settings, &old.preset, old.passage_count())
                == (file.hash, file.settings, &file.preset, file.passage_count());
            is_same.then(|| earlier.windows[index].clone())
        };
        let windows = |file: &Arc<FileEntry>| match kept(file) {
            Some(windows) => Ok(windows),
            None if file.passage_count() == 0 => Ok(Arc::default()),
            None => windows_of(snapshot, &*snapshot.detail(file)?, &runner.model.card.languages)
                .map(Arc::new),
        };
        Ok(Self {
            windows: snapshot.files().iter().map(windows).collect::<Result<_, _>>()?,
            vectors: earlier.map(|earlier| earlier.vectors.clone()).unwrap_or_default(),
            catalog: snapshot.catalog().clone(),
            runner,
        })
    }

    fn all(&self) -> impl Iterator<Item = (FileIndex, &Window)> {
        FileIndex::numbering(&self.windows)
            .flat_map(|(file, windows)| windows.iter().map(move |window| (file, window)))
    }

    /// The hash of every window.
    pub fn hashes(&self) -> HashSet<WindowHash> {
        self.all().map(|(_, window)| window.hash).collect()
    }

    /// The hashes that have no vector.
    pub fn missing(&self) -> HashSet<WindowHash> {
        let vectors = self.vectors.read();
        self.all().map(|(_, window)| window.hash).filter(|it| !vectors.contains_key(it)).collect()
    }

    /// The texts of the windows with these hashes, in reading order.
    pub fn texts(
        &self,
        snapshot: &Snapshot,
        mut hashes: HashSet<WindowHash>,
    ) -> Result<Vec<Pending>, StorageError> {
        let text = |(file, window): (FileIndex, &Window)| {
            let detail = snapshot.detail(&snapshot.files()[file])?;
            let passage = Passage::read(snapshot, &detail, window.passage)?;
            Ok((window.hash, passage.input(window.range.clone())))
        };
        self.all().filter(|(_, window)| hashes.remove(&window.hash)).map(text).collect()
    }

    /// The `count` windows of `eligible` passages that are nearest to a vector, the nearest first.
    pub fn nearest(
        &self,
        query: &Vector,
        eligible: &Selection,
        count: usize,
    ) -> Vec<(Place, Range<usize>)> {
        let vectors = self.vectors.read();
        let score = |(file, window): (FileIndex, &Window)| {
            let place = Place { file, passage: window.passage };
            self.catalog.number(place).filter(|&number| eligible.contains(number))?;
            let similarity = vectors.get(&window.hash)?.similarity(query);
            Some((Reverse(similarity), place, window.range.start, window.range.end))
        };
        let mut scored: Vec<_> = self.all().filter_map(score).collect();
        if count < scored.len() {
            scored.select_nth_unstable(count);
            scored.truncate(count);
        }
        scored.sort_unstable();
        scored.into_iter().map(|(_, place, start, end)| (place, start..end)).collect()
    }
}
