//! The open works of a process, as seen through one set of roots.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use dashmap::DashMap;
use inkdex_meaning::ModelStore;

use crate::known::KnownWorks;
use crate::{Adapter, Homes, LibraryError, Location, Roots, Work, WorkRef};

/// Each open work holds connections and caches. One that is in use is never closed.
const MOST_OPEN_WORKS: usize = 16;

/// The works that a caller may open. It is cheap to clone, and clones share their open works.
#[derive(Clone)]
pub struct Library {
    roots: Arc<Roots>,
    shared: Arc<Shared>,
}

/// What all clones of a library have in common.
struct Shared {
    homes: Homes,
    served: bool,
    models: Option<Arc<ModelStore>>,
    known: KnownWorks,
    open: DashMap<WorkRef, OpenWork>,
}

struct OpenWork {
    work: Arc<Work>,
    last_used: Instant,
}

impl OpenWork {
    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.work) == 1
    }

    fn touch(&mut self) -> Arc<Work> {
        self.last_used = Instant::now();
        Arc::clone(&self.work)
    }
}

impl Library {
    /// For a command that asks once and ends: each query looks at the files.
    pub fn new(roots: Roots, homes: Homes) -> Self {
        Self::with_none_open(roots, homes, false)
    }

    /// For a server: works are watched, and kept compact in the background.
    pub fn served(roots: Roots, homes: Homes) -> Self {
        Self::with_none_open(roots, homes, true)
    }

    fn with_none_open(roots: Roots, homes: Homes, served: bool) -> Self {
        let known = KnownWorks::new(homes.cache.as_deref());
        let models = homes.models.clone().map(|folder| Arc::new(ModelStore::new(folder)));
        let shared = Shared { homes, served, models, known, open: DashMap::default() };
        Self { roots: Arc::new(roots), shared: Arc::new(shared) }
    }

    /// The same open works, for a caller who may read only `roots`.
    pub fn with_roots(&self, roots: Roots) -> Self {
        Self { roots: Arc::new(roots), shared: Arc::clone(&self.shared) }
    }

    /// The folders that it may read.
    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// Where it keeps its own data.
    pub fn homes(&self) -> &Homes {
        &self.shared.homes
    }

    pub(crate) fn known(&self) -> &KnownWorks {
        &self.shared.known
    }

    /// The work that a client names, if it is inside the roots.
    pub fn work(&self, work_ref: &str) -> Result<Arc<Work>, LibraryError> {
        if self.roots.is_empty() {
            return Err(LibraryError::NoRoots);
        }
        let unknown = || LibraryError::UnknownWork(work_ref.chars().take(80).collect());
        let work_ref = WorkRef::parse(work_ref).ok_or_else(unknown)?;
        match self.already_open(&work_ref) {
            Some(work) if self.roots.contains(&work.location().root) => return Ok(work),
            Some(_) => return Err(unknown()),
            None => {}
        }
        self.open(self.locate(&work_ref).ok_or_else(unknown)?)
    }

    fn locate(&self, work_ref: &WorkRef) -> Option<Location> {
        let remembered =
            self.shared.known.recall(work_ref).and_then(|at| self.roots.confine(&at).ok());
        let paths = remembered.iter().flatten().map(PathBuf::as_path).chain(self.roots.folders());
        paths
            .flat_map(|path| {
                [Adapter::Generic, Adapter::Inkos].map(|hint| Location::all_at(path, Some(hint)))
            })
            .flatten()
            .find(|found| found.work_ref == *work_ref && self.roots.contains(&found.root))
    }

    /// Opens a work that the user named directly: the roots do not apply.
    pub fn open(&self, location: Location) -> Result<Arc<Work>, LibraryError> {
        self.open_with_index(location, None)
    }

    /// As [`Self::open`], with the index in `index_file` if one is given.
    pub fn open_with_index(
        &self,
        location: Location,
        index_file: Option<PathBuf>,
    ) -> Result<Arc<Work>, LibraryError> {
        if let Some(work) = self.already_open(&location.work_ref) {
            return Ok(work);
        }
        // A work that was renamed lets go of its index, so that the new one can delete it.
        self.close_idle(|work| !work.location().path().exists());
        // Opening may wait on the disk, so it happens outside the map's locks.
        let Shared { homes, served, models, open, .. } = &*self.shared;
        let work = Arc::new(Work::open(location, homes, models.clone(), index_file, *served)?);
        let entry = open.entry(work.location().work_ref.clone());
        let work = entry.or_insert(OpenWork { work, last_used: Instant::now() }).touch();
        let mut idle: Vec<_> = open
            .iter()
            .filter(|it| it.is_idle())
            .map(|it| (it.last_used, it.key().clone()))
            .collect();
        idle.sort_unstable_by_key(|(last_used, _)| *last_used);
        idle.truncate(open.len().saturating_sub(MOST_OPEN_WORKS));
        self.close_idle(|work| idle.iter().any(|(_, old)| *old == work.location().work_ref));
        Ok(work)
    }

    fn already_open(&self, work_ref: &WorkRef) -> Option<Arc<Work>> {
        Some(self.shared.open.get_mut(work_ref)?.touch())
    }

    fn close_idle(&self, is_unwanted: impl Fn(&Work) -> bool) {
        self.shared.open.retain(|_, open| !(open.is_idle() && is_unwanted(&open.work)));
    }

    /// Closes the works in a folder that is about to be deleted. False if one is still in use.
    pub fn close_under(&self, folder: &Path) -> bool {
        let is_under = |work: &Work| work.location().root.starts_with(folder);
        self.close_idle(is_under);
        !self.shared.open.iter().any(|open| is_under(&open.work))
    }

    /// Asks every running build to stop. What it has stored is kept for the next run.
    pub fn stop_builds(&self) {
        self.shared.open.iter().for_each(|open| open.work.builder.cancel());
    }
}
