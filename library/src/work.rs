//! An open work: its index, its settings and the queries that it answers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use inkdex_query::{Engine, Exploration, ExploreRequest, Operation};
use inkdex_storage::{Index, Notice, Snapshot};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::background::Builder;
use crate::config::LoadedConfig;
use crate::{Caller, Config, Current, Freshness, LibraryError, Location, WorkRef};

pub struct Work {
    location: Location,
    folder: PathBuf,
    config: Mutex<LoadedConfig>,
    /// A version of the catalog, and how many of its files could not be read.
    skipped: Mutex<((i64, i64), usize)>,
    pub(crate) index: Index,
    pub(crate) engine: Engine,
    pub(crate) builder: Builder,
}

/// What a query found, and in which revision of which work.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer<T> {
    pub work_ref: WorkRef,
    pub revision: u64,
    pub freshness: Freshness,
    #[serde(flatten)]
    pub found: T,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Explored {
    pub operation: Operation,
    #[serde(flatten)]
    pub exploration: Exploration,
}

impl Work {
    pub(crate) fn open(
        location: Location,
        folder: PathBuf,
        index_file: Option<PathBuf>,
    ) -> Result<Self, LibraryError> {
        let index_file = index_file.unwrap_or_else(|| folder.join("inkdex.sqlite"));
        Ok(Self {
            index: Index::open(&index_file)?,
            engine: Engine::new(location.work_ref.to_string()),
            config: Mutex::default(),
            skipped: Mutex::default(),
            builder: Builder::default(),
            location,
            folder,
        })
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The private folder for data derived from the work.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The latest revision, current or not; 0 before the first build.
    pub fn revision(&self) -> Result<u64, LibraryError> {
        Ok(self.index.snapshot()?.revision())
    }

    /// Whether the latest revision has no file at all.
    pub fn is_empty(&self) -> Result<bool, LibraryError> {
        Ok(self.index.snapshot()?.files().is_empty())
    }

    pub fn config(&self) -> Result<Arc<Config>, LibraryError> {
        self.config.lock().reload(&self.location.root)
    }

    pub fn explore(
        self: &Arc<Self>,
        request: &ExploreRequest,
        caller: &dyn Caller,
    ) -> Result<Answer<Explored>, LibraryError> {
        let mut current = self.current(caller)?;
        let mut exploration = self.engine.explore(&current.snapshot, request)?;
        exploration.diagnostics.append(&mut current.notices);
        exploration.diagnostics.extend(self.left_out(&current.snapshot));
        Ok(self.answer(&current, Explored { operation: request.operation, exploration }))
    }

    /// Says so if an answer cannot have drawn on all that the caller may think it has.
    fn left_out(&self, snapshot: &Snapshot) -> Option<Notice> {
        let mut skipped = self.skipped.lock();
        if skipped.0 != snapshot.version() {
            let count = snapshot.files().iter().filter(|file| file.skipped).count();
            *skipped = (snapshot.version(), count);
        }
        let (count, all) = (skipped.1, snapshot.files().len());
        if all == 0 {
            let error = LibraryError::NoSources("The work".into());
            return Some(Notice::new(error.code(), format!("{error}. {}", error.remedy())));
        }
        (count > 0).then(|| {
            let message = format!(
                "{count} of {all} files could not be read. `inkdex index` or writing_index says why."
            );
            Notice::new("FILES_SKIPPED", message)
        })
    }

    fn answer<T>(&self, current: &Current, found: T) -> Answer<T> {
        Answer {
            work_ref: self.location.work_ref.clone(),
            revision: current.snapshot.revision(),
            freshness: current.freshness,
            found,
        }
    }
}
