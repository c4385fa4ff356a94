//! An open vault: a work whose index is kept fresh for the wiki.

use std::path::Path;
use std::sync::Arc;

use inkdex_pipeline::Sources;
use inkdex_query::Engine;
use inkdex_storage::{Notice, Snapshot};
use inkdex_wiki::{Session, VaultIndex, VaultState, WikiError, WikiSettings};

use crate::{Caller, IndexMode, IndexReport, Library, LibraryError, Location, VaultSpec, Work};

/// A folder of notes, with its index.
pub struct Vault {
    work: Arc<Work>,
    state: VaultState,
}

impl Vault {
    /// Opens a vault, and fails now if its options cannot be honoured.
    pub fn open(library: &Library, spec: VaultSpec) -> Result<Self, LibraryError> {
        let location = Location::folder(&spec.folder)?;
        let folder_name = location.root.file_name().map(|name| name.to_string_lossy().into_owned());
        let name = spec.name.or(folder_name).unwrap_or_else(|| "wiki".into());
        let work = library.open_with_index(location, spec.index_file)?;
        let vault = Self { work, state: VaultState::new(name, spec.options) };
        vault.session(&(), None).wiki()?.check_options()?;
        Ok(vault)
    }

    /// The name by which calls choose it.
    pub fn name(&self) -> &str {
        self.state.name()
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.work.location().root
    }

    /// The wiki's tools for one caller, whose writes bear the name `author`.
    pub fn session<'a>(&'a self, caller: &'a dyn Caller, author: Option<&'a str>) -> Session<'a> {
        self.state.session(FreshIndex { work: &self.work, caller }, author)
    }

    /// Updates the index, or rebuilds it if `full`.
    pub fn reindex(&self, full: bool, caller: &dyn Caller) -> Result<IndexReport, LibraryError> {
        self.work.index(if full { IndexMode::Rebuild } else { IndexMode::Incremental }, caller)
    }
}

/// A work's index, brought up to date for as long as `caller` will wait.
struct FreshIndex<'a> {
    work: &'a Arc<Work>,
    caller: &'a dyn Caller,
}

impl VaultIndex for FreshIndex<'_> {
    fn settings(&self) -> Result<(Sources, WikiSettings), WikiError> {
        let config = self.work.config()?;
        self.work.root.confirm(false)?;
        Ok((self.work.location().sources(&config), config.wiki.clone()))
    }

    fn current(&self) -> Result<(Snapshot, Vec<Notice>), WikiError> {
        let current = self.work.current(self.caller)?;
        Ok((current.snapshot, current.notices))
    }

    fn fresh(&self) -> Result<Snapshot, WikiError> {
        Ok(self.work.fresh(self.caller)?)
    }

    fn backlog(&self) -> Result<(Snapshot, Option<Vec<String>>), WikiError> {
        self.work.watch.barrier();
        // Read before the snapshot, so that whatever has left the backlog is in it.
        let changed = self.work.watch.backlog().under;
        Ok((self.work.latest()?, changed))
    }

    fn is_lost(&self) -> bool {
        self.work.revision().is_ok_and(|revision| revision == 0)
    }

    fn bytes(&self) -> u64 {
        self.work.index.path().metadata().map_or(0, |file| file.len())
    }

    fn left_out(&self, snapshot: &Snapshot) -> Option<Notice> {
        self.work.left_out(snapshot)
    }

    fn engine(&self) -> &Engine {
        self.work.engine()
    }
}
