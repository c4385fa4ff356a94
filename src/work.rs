//! The work that a command is about.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use inkdex_library::{Homes, Library, LibraryError, Location, Roots, Work};

use crate::progress::Bar;

/// Which work, which part of it, and how far into it.
#[derive(clap::Args)]
pub struct WorkArguments {
    /// A file, an InkOS book, or a folder; it is indexed first if need be
    pub path: PathBuf,
    /// Only this file or folder of the work; picks the book where there are several
    #[arg(long = "path", value_name = "PART")]
    pub part: Option<String>,
    /// Answer as if the book ended after this chapter: a position, or a label such as "Chapter 23"
    #[arg(long, value_name = "CHAPTER")]
    pub until_chapter: Option<String>,
}

impl WorkArguments {
    /// The position of the chapter that the book is cut after.
    pub fn until(&self) -> Result<Option<u32>, LibraryError> {
        self.position_of(self.until_chapter.as_deref())
    }

    /// The position of a chapter that is given as one, or by its label.
    pub fn position_of(&self, chapter: Option<&str>) -> Result<Option<u32>, LibraryError> {
        let by_label =
            |label| open(&self.path)?.position_of(label, self.part.as_deref(), &Bar::new());
        chapter.map(|chapter| chapter.trim().parse().or_else(|_| by_label(chapter))).transpose()
    }

    /// Opens the work and asks it something. A work with no sources is a mistaken path.
    pub fn ask<T, E: From<LibraryError>>(
        &self,
        question: impl FnOnce(&Arc<Work>) -> Result<T, E>,
    ) -> Result<(Arc<Work>, T), E> {
        let work = open(&self.path)?;
        let answer = question(&work)?;
        if work.is_empty()? {
            return Err(LibraryError::NoSources(self.path.clone()).into());
        }
        Ok((work, answer))
    }
}

/// A library for paths that the user gives directly, so that no roots apply.
pub fn library() -> Library {
    Library::new(Roots::default(), Homes::from_environment())
}

pub fn open(path: &Path) -> Result<Arc<Work>, LibraryError> {
    library().open(Location::of(path)?)
}
