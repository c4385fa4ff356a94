//! An open work: its index, its settings and the queries that it answers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use inkdex_formats::format_of;
use inkdex_layout::Report as LayoutReport;
use inkdex_meaning::{ModelStore, Vectors};
use inkdex_query::{Engine, Exploration, ExploreRequest};
use inkdex_storage::{Catalog, Index, Notice, Snapshot};
use inkdex_story::{
    AnyDetails, AnyOperation, CheckRequest, Checked, ContextRequest, OperationName, Overview,
    Packet, Stories,
};
use inkdex_text::Code;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::anchor::Anchor;
use crate::background::Builder;
use crate::config::LoadedConfig;
use crate::home::{CACHE_TAG_FILE, INDEX_FILE};
use crate::upkeep::Upkeep;
use crate::watch::Watch;
use crate::{Caller, Config, Current, Freshness, Homes, LibraryError, Location, WorkRef};

/// An open work, which any number of calls may share.
pub struct Work {
    location: Location,
    folder: PathBuf,
    config: Mutex<LoadedConfig>,
    /// A version of the catalog, and how many of its files could not be read.
    skipped: Mutex<((i64, i64), usize)>,
    pub(crate) homes: Homes,
    pub(crate) index: Arc<Index>,
    pub(crate) engine: Engine,
    pub(crate) stories: Stories,
    pub(crate) models: Option<Arc<ModelStore>>,
    pub(crate) vectors: Arc<Vectors>,
    pub(crate) builder: Builder,
    pub(crate) root: Anchor,
    pub(crate) watch: Watch,
    /// The last catalog that this process has held against the files itself.
    pub(crate) verified: Mutex<Arc<Catalog>>,
    /// What befell the index, for the next reply to say.
    pub(crate) pending_notices: Mutex<Vec<Notice>>,
    pub(crate) upkeep: Option<Upkeep>,
}

/// What a query found, and in which revision of which work.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer<T> {
    /// The work.
    pub work_ref: WorkRef,
    /// The revision that was read.
    pub revision: u64,
    /// Whether that revision has every save.
    pub freshness: Freshness,
    /// What was found.
    #[serde(flatten)]
    pub found: T,
}

/// A page of results, with the operation that gave it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Explored {
    /// The operation.
    pub operation: OperationName,
    /// The page.
    #[serde(flatten)]
    pub exploration: Exploration<AnyDetails>,
}

impl Work {
    /// A work that is `served` stays open for long, so it is watched and kept compact.
    pub(crate) fn open(
        location: Location,
        homes: &Homes,
        models: Option<Arc<ModelStore>>,
        index_file: Option<PathBuf>,
        served: bool,
    ) -> Result<Self, LibraryError> {
        let folder = homes.folder_for(&location)?;
        let index = match &index_file {
            Some(chosen) => Index::open_as_guest(chosen)?,
            None => Index::open(&folder.join(INDEX_FILE))?,
        };
        let displaced = index_file
            .filter(|chosen| chosen.file_name() != index.path().file_name())
            .map(|chosen| {
                let (chosen, used) = (chosen.display(), index.path().display());
                let message = format!(
                    "{chosen} is not an Inkdex index and was left alone; the index is {used}"
                );
                Notice::new(Code::IndexDisplaced, message)
            });
        Ok(Self {
            index: Arc::new(index),
            engine: Engine::new(location.work_ref.to_string()),
            stories: Stories::kept_in(&folder),
            models,
            vectors: Arc::new(Vectors::kept_in(&folder, served)),
            config: Mutex::default(),
            skipped: Mutex::default(),
            builder: Builder::default(),
            root: Anchor::new(&location.root, &folder),
            // For one file, a look at its stamp costs no more than a barrier.
            watch: Watch::new(&location.root, &folder, served && location.only.is_none()),
            verified: Mutex::default(),
            pending_notices: Mutex::new(Vec::from_iter(displaced)),
            upkeep: served.then(Upkeep::default),
            homes: homes.clone(),
            location,
            folder,
        })
    }

    /// Makes the private folder again if it was deleted.
    pub(crate) fn restore_folder(&self) -> Result<(), LibraryError> {
        if self.folder.join(CACHE_TAG_FILE).exists() {
            Ok(())
        } else {
            self.homes.folder_for(&self.location).map(drop)
        }
    }

    /// The latest revision, current or not. An index that must be rebuilt is as good as none.
    pub(crate) fn latest(&self) -> Result<Snapshot, LibraryError> {
        match self.index.snapshot() {
            Err(fault) if fault.needs_rebuild() => Ok(Snapshot::default()),
            snapshot => Ok(snapshot?),
        }
    }

    /// Where it is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The private folder for data derived from the work.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What answers its queries.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// What is remembered of its books.
    pub fn stories(&self) -> &Stories {
        &self.stories
    }

    /// The latest revision, current or not; 0 before the first build.
    pub fn revision(&self) -> Result<u64, LibraryError> {
        Ok(self.latest()?.revision())
    }

    /// Whether the latest revision has no file at all.
    pub fn is_empty(&self) -> Result<bool, LibraryError> {
        Ok(self.latest()?.files().is_empty())
    }

    /// Its settings as they are now.
    pub fn config(&self) -> Result<Arc<Config>, LibraryError> {
        self.config.lock().reload(&self.location.root)
    }

    /// One page of an operation's results.
    pub fn explore(
        self: &Arc<Self>,
        operation: &AnyOperation,
        request: &ExploreRequest,
        caller: &dyn Caller,
    ) -> Result<Answer<Explored>, LibraryError> {
        self.read(caller, |mut current| {
            let mut exploration =
                operation.answer(&self.engine, &self.stories, &current.snapshot, request)?;
            exploration.diagnostics.append(&mut current.notices);
            exploration.diagnostics.extend(self.left_out(&current.snapshot));
            Ok(self
                .answer(&current, Explored { operation: operation.operation.clone(), exploration }))
        })
    }

    /// The context packet for a task.
    pub fn context(
        self: &Arc<Self>,
        request: &ContextRequest,
        caller: &dyn Caller,
    ) -> Result<Answer<Packet>, LibraryError> {
        self.read(caller, |mut current| {
            let mut packet =
                inkdex_story::packet(&self.engine.view(&current.snapshot), &self.stories, request)?;
            packet.diagnostics.append(&mut current.notices);
            packet.diagnostics.extend(self.left_out(&current.snapshot));
            Ok(self.answer(&current, packet))
        })
    }

    /// What a draft, a saved chapter or a whole book gets wrong.
    pub fn check(
        self: &Arc<Self>,
        request: &CheckRequest,
        caller: &dyn Caller,
    ) -> Result<Answer<Checked>, LibraryError> {
        self.read(caller, |mut current| {
            let mut checked =
                inkdex_story::check(&self.engine.view(&current.snapshot), &self.stories, request)?;
            checked.diagnostics.append(&mut current.notices);
            checked.diagnostics.extend(self.left_out(&current.snapshot));
            Ok(self.answer(&current, checked))
        })
    }

    /// The whole of one book at a glance, or else the books to choose from.
    pub fn overview(
        self: &Arc<Self>,
        path: Option<&str>,
        until_chapter: Option<u32>,
        caller: &dyn Caller,
    ) -> Result<Result<Overview, Exploration>, LibraryError> {
        self.read(caller, |current| {
            let view = self.engine.view(&current.snapshot);
            Ok(inkdex_story::overview(&view, self.stories(), path, until_chapter)?)
        })
    }

    /// Whether the work as a whole is a story, rather than a vault of notes.
    pub fn is_story(self: &Arc<Self>, caller: &dyn Caller) -> Result<bool, LibraryError> {
        self.read(caller, |current| {
            Ok(self.engine.layout(&current.snapshot).is_story(current.snapshot.files()))
        })
    }

    /// The position of the chapter that a label such as `Chapter 23` names, in the book at `path`.
    pub fn position_of(
        self: &Arc<Self>,
        label: &str,
        path: Option<&str>,
        caller: &dyn Caller,
    ) -> Result<u32, LibraryError> {
        self.read(caller, |current| {
            Ok(inkdex_query::position_of_label(&self.engine.view(&current.snapshot), label, path)?)
        })
    }

    /// Each book with its chapters, and every other file's role.
    pub fn layout(
        self: &Arc<Self>,
        caller: &dyn Caller,
    ) -> Result<Answer<LayoutReport>, LibraryError> {
        self.read(caller, |mut current| {
            let (snapshot, name) = (&current.snapshot, self.location.name());
            let layout = self.engine.layout(snapshot);
            let mut report =
                layout.report(snapshot.files(), &name, |file| snapshot.detail(file))?;
            report.diagnostics.append(&mut current.notices);
            Ok(self.answer(&current, report))
        })
    }

    /// Says so if an answer cannot have drawn on all that the caller may think it has.
    pub(crate) fn left_out(&self, snapshot: &Snapshot) -> Option<Notice> {
        let mut skipped = self.skipped.lock();
        if skipped.0 != snapshot.version() {
            let count = snapshot
                .files()
                .iter()
                .filter(|file| file.skipped && format_of(&file.path).is_some())
                .count();
            *skipped = (snapshot.version(), count);
        }
        let (count, all) = (skipped.1, snapshot.files().len());
        if all == 0 {
            return Some(LibraryError::NoSources("The work".into()).notice());
        }
        (count > 0).then(|| {
            let message = format!(
                "{count} of {all} files could not be read. `inkdex index` or writing_index says why."
            );
            Notice::new(Code::FilesSkipped, message)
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
