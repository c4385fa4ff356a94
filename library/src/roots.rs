//! The folders that may be read. Links are resolved before a path is compared with them.

use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

use inkdex_storage::Notice;

use crate::LibraryError;

/// The folders that a caller may read.
#[derive(Clone, Debug, Default)]
pub struct Roots(Vec<Root>);

#[derive(Clone, Debug)]
struct Root {
    named: PathBuf,
    /// Settled when the folder is first found, so that a link put there later leads nowhere new.
    real: OnceLock<PathBuf>,
}

impl Root {
    fn at(real: &Path) -> Self {
        Self { named: real.into(), real: real.to_owned().into() }
    }

    fn real(&self) -> Result<&Path, LibraryError> {
        if let Some(real) = self.real.get() {
            return Ok(real);
        }
        let real = real_path(&self.named)?;
        if !real.is_dir() {
            return Err(LibraryError::at(&self.named)(io::ErrorKind::NotADirectory.into()));
        }
        Ok(self.real.get_or_init(|| real))
    }

    /// Names the root without telling where it is.
    fn absence(&self) -> LibraryError {
        let name = self.named.file_name().unwrap_or_default();
        LibraryError::MissingRoot(name.to_string_lossy().into_owned())
    }
}

impl Roots {
    /// Roots that must all be there.
    pub fn new(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, LibraryError> {
        let roots = Self::expecting(folders);
        roots.0.iter().try_for_each(|root| root.real().map(drop))?;
        Ok(roots)
    }

    /// Roots of which some may be on a drive that is away. Each counts from when it appears.
    pub fn expecting(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut roots = Self::default();
        for folder in folders {
            let root = Root { named: folder.as_ref().into(), real: OnceLock::new() };
            if !root.real().is_ok_and(|real| roots.folders().any(|known| known == real)) {
                roots.0.push(root);
            }
        }
        roots
    }

    /// Whether no root was named at all.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The real path of each root that is there.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|root| root.real().ok())
    }

    /// A notice for each root that is not there.
    pub fn missing(&self) -> impl Iterator<Item = Notice> {
        self.0.iter().filter(|root| root.real().is_err()).map(|root| root.absence().notice())
    }

    /// Whether a real path is inside a root.
    pub fn contains(&self, real: &Path) -> bool {
        self.folders().any(|root| real.starts_with(root))
    }

    /// What lies both inside these roots and inside one of `folders`, which are real paths.
    pub fn within(&self, folders: &[PathBuf]) -> Self {
        let whole = |root: &&Path| folders.iter().any(|folder| root.starts_with(folder));
        let part = |part: &&Path| self.contains(part) && self.folders().all(|root| root != *part);
        let parts = folders.iter().map(PathBuf::as_path).filter(part);
        Self(self.folders().filter(whole).chain(parts).map(Root::at).collect())
    }

    /// The real paths that `asked` can mean: a relative one is tried from every root.
    pub fn confine(&self, asked: &Path) -> Result<Vec<PathBuf>, LibraryError> {
        let mut found = Vec::new();
        let mut refusal = None;
        for root in &self.0 {
            let Ok(folder) = root.real() else {
                let named = expand_home(&root.named);
                let name = named.file_name().unwrap_or(named.as_os_str());
                if expand_home(asked).starts_with(&named) || asked.starts_with(name) {
                    refusal = Some(root.absence());
                }
                continue;
            };
            match self.confine_absolute(&from_root(folder, asked), asked) {
                Ok(real) if found.contains(&real) => {}
                Ok(real) => found.push(real),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        if found.is_empty() {
            return Err(refusal
                .or(self.0.first().map(Root::absence))
                .unwrap_or(LibraryError::NoRoots));
        }
        Ok(found)
    }

    /// A name for a real path that tells nothing of where the roots are, and that
    /// [`Self::confine`] accepts. With several roots it starts with the root's own name.
    pub fn relative(&self, real: &Path) -> String {
        let inside = |root| Some((root, real.strip_prefix(root).ok()?));
        let Some((root, rest)) = self.folders().find_map(inside) else { return ".".into() };
        let name = root.file_name().filter(|_| self.0.len() > 1);
        let parts: Vec<_> =
            name.into_iter().chain(rest).map(|part| part.to_string_lossy()).collect();
        if parts.is_empty() { ".".into() } else { parts.join("/") }
    }

    fn confine_absolute(&self, path: &Path, asked: &Path) -> Result<PathBuf, LibraryError> {
        let outside = || LibraryError::OutsideRoots(asked.to_owned());
        match canonical(path) {
            Ok(real) if self.contains(&real) => Ok(real),
            Ok(_) => Err(outside()),
            // Whether something exists outside the roots is not for a caller to learn.
            Err(error) => match path.ancestors().find_map(|above| canonical(above).ok()) {
                Some(real) if self.contains(&real) => Err(LibraryError::at(asked)(error)),
                _ => Err(outside()),
            },
        }
    }
}

/// Reads a leading `~` as the user's home folder. No shell stands between a client and its server.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) if !path.exists() => home.join(rest),
        _ => path.to_owned(),
    }
}

pub(crate) fn real_path(path: &Path) -> Result<PathBuf, LibraryError> {
    canonical(&expand_home(path)).map_err(LibraryError::at(path))
}

/// A path with its links resolved, spelt as people write it, so that any two can be compared.
///
/// Windows puts `\\?\` before a resolved path. That is dropped however long the path is, since the
/// standard library puts it back, and kept only if the path would name another file without it.
pub(crate) fn canonical(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    let plain = real.to_str().and_then(|text| text.strip_prefix(r"\\?\")).map(|rest| {
        rest.strip_prefix(r"UNC\").map_or_else(|| rest.into(), |share| format!(r"\\{share}"))
    });
    let is_same = |plain: &String| path::absolute(plain).is_ok_and(|it| it.as_os_str() == &**plain);
    Ok(plain.filter(is_same).map_or(real, PathBuf::from))
}

/// `asked` from `root`, which it may also name as its first part.
fn from_root(root: &Path, asked: &Path) -> PathBuf {
    let joined = root.join(asked);
    if joined.exists() {
        return joined;
    }
    let rest = root.file_name().and_then(|name| asked.strip_prefix(name).ok());
    root.join(rest.map_or_else(|| expand_home(asked), Path::to_owned))
}
