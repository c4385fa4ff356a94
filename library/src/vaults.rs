//! The vaults of a process, and the choice among them.

use std::path::PathBuf;
use std::sync::Arc;

use inkdex_storage::Notice;
use inkdex_wiki::{Paged, Reply, SearchRequest, Session, VaultHit, WikiOptions};

use crate::roots::expand_home;
use crate::{Caller, Library, LibraryError, Vault};

/// A vault as whoever starts the program names it.
#[derive(Clone, Debug, Default)]
pub struct VaultSpec {
    /// By default, the name of the folder.
    pub name: Option<String>,
    /// The vault's folder.
    pub folder: PathBuf,
    /// Where its index goes, if not in the usual place.
    pub index_file: Option<PathBuf>,
    /// How it may be written to.
    pub options: WikiOptions,
}

/// The vaults that a caller may use. The first serves calls that name none.
#[derive(Clone, Default)]
pub struct Vaults {
    open: Vec<Arc<Vault>>,
    /// The name of each, in the order given, with those whose folders were not there.
    names: Vec<String>,
}

impl Vaults {
    /// Opens every vault, or fails.
    pub fn open(library: &Library, specs: Vec<VaultSpec>) -> Result<Self, LibraryError> {
        Self::open_where(library, specs, |_| true)
    }

    /// Opens the vaults whose folders are there, so that one unplugged drive stops no server. The
    /// others keep their places, and a call meant for one of them never reaches another vault.
    pub fn open_present(library: &Library, specs: Vec<VaultSpec>) -> Result<Self, LibraryError> {
        Self::open_where(library, specs, |spec| expand_home(&spec.folder).exists())
    }

    fn open_where(
        library: &Library,
        specs: Vec<VaultSpec>,
        is_wanted: impl Fn(&VaultSpec) -> bool,
    ) -> Result<Self, LibraryError> {
        let mut vaults = Self::default();
        for spec in specs {
            let name = if is_wanted(&spec) {
                vaults.open.push_mut(Arc::new(Vault::open(library, spec)?)).name().to_owned()
            } else {
                let folder = spec.folder.file_name().unwrap_or_default().to_string_lossy();
                spec.name.unwrap_or_else(|| folder.into_owned())
            };
            if vaults.names.contains(&name) {
                return Err(LibraryError::VaultNamedTwice(name));
            }
            vaults.names.push(name);
        }
        Ok(vaults)
    }

    /// The vaults that are open.
    pub fn all(&self) -> &[Arc<Vault>] {
        &self.open
    }

    /// The name of every vault, open or not.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A notice for each vault that is not open.
    pub fn missing(&self) -> impl Iterator<Item = Notice> {
        self.names.iter().filter_map(|name| Some(self.pick(Some(name)).err()?.notice()))
    }

    /// The same vaults, for a caller who may use only those named.
    pub fn only(&self, allowed: &[String]) -> Self {
        let mut kept = self.clone();
        kept.names.retain(|name| allowed.contains(name));
        kept.open.retain(|vault| allowed.iter().any(|name| name == vault.name()));
        kept
    }

    /// Searches the vault of that name, or all of them.
    pub fn search(
        &self,
        name: Option<&str>,
        request: &SearchRequest,
        caller: &dyn Caller,
    ) -> Result<Reply<Paged<VaultHit>>, LibraryError> {
        let vaults =
            if name.is_some() { std::slice::from_ref(self.pick(name)?) } else { self.all() };
        let sessions = Vec::from_iter(vaults.iter().map(|vault| vault.session(caller, None)));
        let reply = Session::search(&sessions, request, self.names.len() > 1)?;
        Ok(reply.with(self.missing().filter(|_| name.is_none())))
    }

    /// The vault of that name, or the first.
    pub fn pick(&self, name: Option<&str>) -> Result<&Arc<Vault>, LibraryError> {
        let name = self.names.iter().find(|known| name.is_none_or(|name| name == *known));
        let name = name.ok_or_else(|| LibraryError::UnknownVault(self.names.clone()))?;
        let found = self.open.iter().find(|vault| vault.name() == name);
        found.ok_or_else(|| LibraryError::MissingVault(name.clone()))
    }
}
