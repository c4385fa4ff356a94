//! The folders that may be read. Links are resolved before a path is compared with them.

use std::io;
use std::path::{Path, PathBuf};

use crate::LibraryError;

#[derive(Clone, Debug, Default)]
pub struct Roots {
    folders: Vec<PathBuf>,
}

impl Roots {
    pub fn new(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, LibraryError> {
        let mut roots = Self::default();
        for folder in folders {
            let real = real_path(folder.as_ref())?;
            if !real.is_dir() {
                return Err(LibraryError::at(folder.as_ref())(io::ErrorKind::NotADirectory.into()));
            }
            if !roots.folders.contains(&real) {
                roots.folders.push(real);
            }
        }
        Ok(roots)
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn contains(&self, real: &Path) -> bool {
        self.folders.iter().any(|root| real.starts_with(root))
    }

    /// What lies both inside these roots and inside one of `folders`, which are real paths.
    pub fn within(&self, folders: &[PathBuf]) -> Self {
        let whole = |root: &&PathBuf| folders.iter().any(|folder| root.starts_with(folder));
        let part = |folder: &&PathBuf| self.contains(folder) && !self.folders.contains(folder);
        let kept = self.folders.iter().filter(whole).chain(folders.iter().filter(part));
        Self { folders: kept.cloned().collect() }
    }

    /// The real paths that `asked` can mean: a relative one is tried from every root.
    pub fn confine(&self, asked: &Path) -> Result<Vec<PathBuf>, LibraryError> {
        let mut found = Vec::new();
        let mut refusal = None;
        for root in &self.folders {
            match self.confine_absolute(&from_root(root, asked), asked) {
                Ok(real) if found.contains(&real) => {}
                Ok(real) => found.push(real),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        if found.is_empty() { Err(refusal.unwrap_or(LibraryError::NoRoots)) } else { Ok(found) }
    }

    /// A name for a real path that tells nothing of where the roots are, and that
    /// [`Self::confine`] accepts. With several roots it starts with the root's own name.
    pub fn relative(&self, real: &Path) -> String {
        let inside = |root| Some((root, real.strip_prefix(root).ok()?));
        let Some((root, rest)) = self.folders.iter().find_map(inside) else { return ".".into() };
        let name = root.file_name().filter(|_| self.folders.len() > 1);
        let parts: Vec<_> =
            name.into_iter().chain(rest).map(|part| part.to_string_lossy()).collect();
        if parts.is_empty() { ".".into() } else { parts.join("/") }
    }

    fn confine_absolute(&self, path: &Path, asked: &Path) -> Result<PathBuf, LibraryError> {
        let outside = || LibraryError::OutsideRoots(asked.to_owned());
        match dunce::canonicalize(path) {
            Ok(real) if self.contains(&real) => Ok(real),
            Ok(_) => Err(outside()),
            // Whether something exists outside the roots is not for a caller to learn.
            Err(error) => {
                match path.ancestors().find_map(|above| dunce::canonicalize(above).ok()) {
                    Some(real) if self.contains(&real) => Err(LibraryError::at(asked)(error)),
                    _ => Err(outside()),
                }
            }
        }
    }
}

pub(crate) fn real_path(path: &Path) -> Result<PathBuf, LibraryError> {
    dunce::canonicalize(path).map_err(LibraryError::at(path))
}

/// `asked` from `root`, which it may also name as its first part.
fn from_root(root: &Path, asked: &Path) -> PathBuf {
    let joined = root.join(asked);
    match root.file_name().and_then(|name| asked.strip_prefix(name).ok()) {
        Some(rest) if !joined.exists() => root.join(rest),
        _ => joined,
    }
}
