//! The open works of a process, as seen through one set of roots.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::known::KnownWorks;
use crate::{Adapter, Homes, LibraryError, Location, Roots, Work, WorkRef};

/// Each open work holds connections and caches. One that is in use is never closed.
const MOST_OPEN_WORKS: usize = 16;

/// Cheap to clone; clones share their open works.
#[derive(Clone)]
pub struct Library {
    roots: Arc<Roots>,
    shelf: Arc<Shelf>,
}

struct Shelf {
    homes: Homes,
    served: bool,
    known: KnownWorks,
    /// The most recently used is last.
    open: Mutex<Vec<Arc<Work>>>,
}

impl Library {
    /// For a command that asks once and ends: each query looks at the files.
    pub fn new(roots: Roots, homes: Homes) -> Self {
        Self::with_shelf(roots, homes, false)
    }

    /// For a server: works are watched, and kept compact in the background.
    pub fn served(roots: Roots, homes: Homes) -> Self {
        Self::with_shelf(roots, homes, true)
    }

    fn with_shelf(roots: Roots, homes: Homes, served: bool) -> Self {
        let known = KnownWorks::new(homes.cache.as_deref());
        let shelf = Shelf { homes, served, known, open: Mutex::default() };
        Self { roots: Arc::new(roots), shelf: Arc::new(shelf) }
    }

    /// The same open works, for a caller who may read only `roots`.
    pub fn with_roots(&self, roots: Roots) -> Self {
        Self { roots: Arc::new(roots), shelf: Arc::clone(&self.shelf) }
    }

    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    pub fn homes(&self) -> &Homes {
        &self.shelf.homes
    }

    pub(crate) fn known(&self) -> &KnownWorks {
        &self.shelf.known
    }

    /// The work that a client names, if it is inside the roots.
    pub fn work(&self, work_ref: &str) -> Result<Arc<Work>, LibraryError> {
        if self.roots.is_empty() {
            return Err(LibraryError::NoRoots);
        }
        let unknown = || LibraryError::UnknownWork(work_ref.chars().take(80).collect());
        let work_ref = WorkRef::parse(work_ref).ok_or_else(unknown)?;
        match touch(&mut self.shelf.open.lock(), &work_ref) {
            Some(work) if self.roots.contains(&work.location().root) => return Ok(work),
            Some(_) => return Err(unknown()),
            None => {}
        }
        self.open(self.locate(&work_ref).ok_or_else(unknown)?)
    }

    fn locate(&self, work_ref: &WorkRef) -> Option<Location> {
        let remembered =
            self.shelf.known.recall(work_ref).and_then(|at| self.roots.confine(&at).ok());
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
        if let Some(work) = touch(&mut self.shelf.open.lock(), &location.work_ref) {
            return Ok(work);
        }
        // A work that was renamed lets go of its index, so that the new one can delete it.
        let is_gone = |work: &Arc<Work>| !work.location().path().exists();
        self.shelf.open.lock().retain(|work| Arc::strong_count(work) > 1 || !is_gone(work));
        // Opening may wait on the disk, so it happens outside the lock.
        let work =
            Arc::new(Work::open(location, &self.shelf.homes, index_file, self.shelf.served)?);
        let mut open = self.shelf.open.lock();
        if let Some(opened_meanwhile) = touch(&mut open, &work.location().work_ref) {
            return Ok(opened_meanwhile);
        }
        open.push(Arc::clone(&work));
        let excess = open.len().saturating_sub(MOST_OPEN_WORKS);
        let idle: Vec<_> =
            open.extract_if(.., |work| Arc::strong_count(work) == 1).take(excess).collect();
        drop(open);
        drop(idle);
        Ok(work)
    }

    /// Closes the works in a folder that is about to be deleted. False if one is still in use.
    pub fn close_under(&self, folder: &Path) -> bool {
        let mut open = self.shelf.open.lock();
        let is_under = |work: &Arc<Work>| work.location().root.starts_with(folder);
        open.retain(|work| !is_under(work) || Arc::strong_count(work) > 1);
        !open.iter().any(is_under)
    }

    /// Asks every running build to stop. What it has stored is kept for the next run.
    pub fn stop_builds(&self) {
        self.shelf.open.lock().iter().for_each(|work| work.builder.cancel());
    }
}

/// Finds an open work and makes it the most recently used.
fn touch(open: &mut [Arc<Work>], work_ref: &WorkRef) -> Option<Arc<Work>> {
    let at = open.iter().position(|work| work.location().work_ref == *work_ref)?;
    open[at..].rotate_left(1);
    open.last().cloned()
}
