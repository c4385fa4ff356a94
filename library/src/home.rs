//! Where derived data lives. An index holds the text of its work, so only its owner may read it.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::sharing::is_shared;
use crate::{LibraryError, Location, expand_home};

pub(crate) const INDEX_FILE: &str = "inkdex.sqlite";
pub(crate) const INDEX_FOLDER: &str = ".writing-index";
pub(crate) const CACHE_TAG_FILE: &str = "CACHEDIR.TAG";
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n\
    # Inkdex made this folder and can make it again.\n";

/// The folders in which Inkdex keeps its own data.
#[derive(Clone, Debug, Default)]
pub struct Homes {
    /// Holds every index, in place of the works' own folders.
    pub indexes: Option<PathBuf>,
    /// Holds the known works, and the indexes of works that are shared or cannot be written to.
    pub cache: Option<PathBuf>,
    /// Holds what cannot be made again, such as token hashes.
    pub config: Option<PathBuf>,
    /// Holds the models that the user has added.
    pub models: Option<PathBuf>,
}

impl Homes {
    /// The folders that the variables name, or else the system's usual ones.
    pub fn from_environment() -> Self {
        let named =
            |variable| std::path::absolute(expand_home(std::env::var_os(variable)?.as_ref())).ok();
        Self {
            indexes: named("INKDEX_INDEX_DIR"),
            cache: named("INKDEX_CACHE_DIR").or_else(|| Some(dirs::cache_dir()?.join("inkdex"))),
            config: named("INKDEX_CONFIG_DIR").or_else(|| Some(dirs::config_dir()?.join("inkdex"))),
            models: named("INKDEX_MODEL_DIR")
                .or_else(|| Some(dirs::data_local_dir()?.join("inkdex").join("models"))),
        }
    }

    /// Makes the folder for a work's index and diagnostics.
    pub(crate) fn folder_for(&self, location: &Location) -> Result<PathBuf, LibraryError> {
        let name = location.work_ref.file_name();
        let under = |home: &Path| {
            let folder = home.join(&name);
            claim(&folder).map_err(LibraryError::at(&folder)).map(|()| folder)
        };
        if let Some(indexes) = &self.indexes {
            return under(indexes);
        }
        let beside = location.root.join(INDEX_FOLDER);
        if let Some(cached) = self.cached_indexes()
            && !beside.join(&name).exists()
            && is_shared(&location.root)
        {
            return under(&cached);
        }
        let claimed = claim(&beside).map_err(LibraryError::at(&beside));
        claimed
            .and_then(|()| under(&beside))
            .or_else(|error| self.cached_indexes().map_or(Err(error), |cached| under(&cached)))
    }

    /// The folders that hold indexes apart from their works.
    pub(crate) fn apart(&self) -> impl Iterator<Item = PathBuf> {
        self.indexes.clone().into_iter().chain(self.cached_indexes())
    }

    fn cached_indexes(&self) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.join("indexes"))
    }
}

/// Makes a folder, and those above it, for the user alone.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Makes a private folder that git and backups pass over, and fails unless it can be written to.
fn claim(folder: &Path) -> io::Result<()> {
    create_private_folder(folder)?;
    let tag = folder.join(CACHE_TAG_FILE);
    // A work may come from anyone, and a link in it would have us write somewhere else.
    if folder.is_symlink() || tag.is_symlink() {
        return Err(io::Error::other("it is a link"));
    }
    for (path, text) in [(&tag, CACHE_TAG), (&folder.join(".gitignore"), "*\n")] {
        match fs::File::create_new(path) {
            Ok(mut file) => file.write_all(text.as_bytes())?,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
    OpenOptions::new().append(true).open(tag).map(drop)
}
