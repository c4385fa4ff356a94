//! Where a work is, and the ref that names it.

use std::fmt;
use std::path::{Path, PathBuf};

use inkdex_pipeline::Sources;
use inkdex_query::reference;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::roots::real_path;
use crate::{Config, LibraryError, inkos};

/// `work:` and 24 hex digits, which depend only on where the work is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct WorkRef(String);

impl WorkRef {
    /// Only a well-formed ref parses, so one is safe as part of a file name.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix("work:")?;
        let is_hex = digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        (digits.len() == 24 && is_hex).then(|| Self(text.to_owned()))
    }

    pub(crate) fn of(parts: &[&str]) -> Self {
        Self(reference("work", parts))
    }

    /// The ref as replies give it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn file_name(&self) -> String {
        self.0.replace(':', "-")
    }

    pub(crate) fn of_file_name(name: &str) -> Option<Self> {
        Self::parse(&name.replacen('-', ":", 1))
    }
}

impl fmt::Display for WorkRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The way in which a work is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Adapter {
    /// As an InkOS book.
    Inkos,
    /// As plain files.
    Generic,
}

/// Where a work is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The ref that names it.
    pub work_ref: WorkRef,
    /// The real path of the folder that evidence paths are relative to.
    pub root: PathBuf,
    /// The name of the file, for a work of one file.
    pub only: Option<String>,
    /// How it is read.
    pub adapter: Adapter,
}

impl Location {
    /// The one work at a path that the user gave directly, so that no roots apply.
    pub fn of(path: &Path) -> Result<Self, LibraryError> {
        match <[Self; 1]>::try_from(Self::all_at(&real_path(path)?, None)) {
            Ok([location]) => Ok(location),
            Err(books) => Err(LibraryError::SeveralBooks(
                books.iter().map(|book| book.root.display().to_string()).collect(),
            )),
        }
    }

    /// A folder with everything in it, whatever its layout.
    pub fn folder(path: &Path) -> Result<Self, LibraryError> {
        let location = Self::generic(&real_path(path)?);
        match location.only {
            None => Ok(location),
            Some(_) => Err(LibraryError::at(path)(std::io::ErrorKind::NotADirectory.into())),
        }
    }

    /// The InkOS books at a real path, or else the file or folder itself.
    pub(crate) fn all_at(real: &Path, hint: Option<Adapter>) -> Vec<Self> {
        let mut found =
            if hint == Some(Adapter::Generic) { Vec::new() } else { inkos::books_at(real) };
        if found.is_empty() && hint != Some(Adapter::Inkos) {
            found.push(Self::generic(real));
        }
        found
    }

    /// The ref of the file or folder at a real path.
    pub(crate) fn generic_ref(real: &Path) -> WorkRef {
        WorkRef::of(&["generic", &real.to_string_lossy()])
    }

    pub(crate) fn generic(real: &Path) -> Self {
        let work_ref = Self::generic_ref(real);
        let (root, only) = match (real.parent(), real.file_name()) {
            (Some(folder), Some(name)) if !real.is_dir() => {
                (folder, Some(name.to_string_lossy().into_owned()))
            }
            _ => (real, None),
        };
        Self { work_ref, root: root.to_owned(), only, adapter: Adapter::Generic }
    }

    pub(crate) fn sources(&self, config: &Config) -> Sources {
        Sources {
            root: self.root.clone(),
            only: self.only.clone(),
            settings: config.reading.clone(),
        }
    }

    /// The file of a one-file work, or else the folder.
    pub fn path(&self) -> PathBuf {
        self.only.as_ref().map_or_else(|| self.root.clone(), |name| self.root.join(name))
    }

    /// The name of its folder, or of the one above a folder such as `chapters`.
    pub fn name(&self) -> String {
        let names: Vec<_> = self.root.iter().map(|name| name.to_string_lossy()).collect();
        inkdex_layout::title_of_folder(names.iter().map(|name| &**name)).into()
    }
}
