//! Why a call failed, with a stable code and a remedy.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use inkdex_pipeline::UpdateError;
use inkdex_query::QueryError;
use inkdex_storage::{Notice, StorageError};
use inkdex_text::Code;
use inkdex_wiki::WikiError;

use crate::BuildProgress;

/// Why a call on the library failed.
#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    /// The server has no roots.
    #[error("the server was started with no folder that it may read")]
    NoRoots,
    /// The path lies outside the roots.
    #[error("{} is outside the folders that may be read", .0.display())]
    OutsideRoots(PathBuf),
    /// A path could not be used.
    #[error("{}: {source}", path.display())]
    Io {
        /// The path.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// Nothing at the path can be indexed.
    #[error("{} holds nothing that can be indexed", .0.display())]
    NoSources(PathBuf),
    /// The path is a project with these books.
    #[error("the project has several books: {}", .0.join(", "))]
    SeveralBooks(Vec<String>),
    /// No work has this ref.
    #[error("no work under the roots has the ref {0:?}")]
    UnknownWork(String),
    /// The vault asked for is none of these.
    #[error("no vault has that name; there are: {}", .0.join(", "))]
    UnknownVault(Vec<String>),
    /// The root of this name is not there.
    #[error("the root {0:?} is not there, or is no folder")]
    MissingRoot(String),
    /// The vault of this name was not there at the start.
    #[error("the folder of the vault {0:?} was not there when the server started")]
    MissingVault(String),
    /// Two vaults have this name.
    #[error("two vaults are named {0:?}")]
    VaultNamedTwice(String),
    /// `inkdex.toml` has this fault.
    #[error("inkdex.toml is not valid: {0}")]
    Config(String),
    /// The caller could not wait for an update.
    #[error("the index is being built: {0}")]
    Building(BuildProgress),
    /// The caller cancelled.
    #[error("the call was cancelled")]
    Cancelled,
    /// An update panicked.
    #[error("indexing stopped on an internal fault")]
    BuildPanicked,
    /// Shared, since every caller that waited on one build gets its error.
    #[error(transparent)]
    Update(#[from] Arc<UpdateError>),
    /// The index failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// The query has no answer.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A call on a vault failed.
    #[error(transparent)]
    Wiki(WikiError),
}

impl LibraryError {
    /// For `map_err`: names the path that an I/O error is about.
    pub fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { path: path.into(), source }
    }

    /// Clients branch on the code, so it never changes.
    pub fn code(&self) -> Code {
        self.advice().0
    }

    /// What the caller can do about it.
    pub fn remedy(&self) -> &'static str {
        self.advice().1
    }

    /// For a fault that the call can report and go on from.
    pub(crate) fn notice(&self) -> Notice {
        Notice::new(self.code(), format!("{self}. {}", self.remedy()))
    }

    fn advice(&self) -> (Code, &'static str) {
        match self {
            Self::NoRoots => (
                Code::AuthorizedRootsRequired,
                "Start it as `inkdex serve FOLDER`, or set WRITING_MCP_ROOTS.",
            ),
            Self::OutsideRoots(_) => (
                Code::PathNotAllowed,
                "Use a path inside a root, or add its folder to `inkdex serve`.",
            ),
            Self::Io { source, .. } => match source.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                    (Code::Enoent, "Check the spelling of the path, and that its drive is mounted.")
                }
                io::ErrorKind::PermissionDenied => (Code::Eacces, "Check the path's permissions."),
                _ => (Code::IoError, "Check the path and its disk, then try again."),
            },
            Self::NoSources(_) => (
                Code::UnsupportedSource,
                "Give a Markdown, TXT, EPUB, DOCX, ODT, RTF, LaTeX or Org file, or a folder.",
            ),
            Self::SeveralBooks(_) => (Code::AmbiguousWork, "Give the folder of one of them."),
            Self::UnknownWork(_) => {
                (Code::WorkRefNotFound, "Call writing_resolve and use the workRef that it returns.")
            }
            Self::UnknownVault(_) => {
                (Code::VaultNotFound, "Name one of them, or none for the first.")
            }
            Self::MissingRoot(_) => (
                Code::SourceUnavailable,
                "Mount its drive, or correct the path given to the server.",
            ),
            Self::MissingVault(_) => (
                Code::SourceUnavailable,
                "Mount its drive or correct its path, and restart the server.",
            ),
            Self::VaultNamedTwice(_) => (Code::VaultNameTaken, "Name each as `--wiki NAME=DIR`."),
            Self::Wiki(error) => error.advice(),
            Self::Config(_) => (Code::ConfigInvalid, "Correct the file, or remove it."),
            Self::Building(_) => {
                (Code::IndexBuilding, "The build goes on. Repeat the call shortly.")
            }
            Self::Cancelled => (Code::Cancelled, "Repeat the call if it is still wanted."),
            Self::BuildPanicked => {
                (Code::InternalError, "The last revision is intact. Please report this fault.")
            }
            Self::Update(error) => (error.code(), error.remedy()),
            Self::Storage(error) => (error.code(), error.remedy()),
            Self::Query(error) => (error.code(), error.remedy()),
        }
    }
}

impl From<UpdateError> for LibraryError {
    fn from(error: UpdateError) -> Self {
        Self::Update(Arc::new(error))
    }
}

impl From<WikiError> for LibraryError {
    fn from(error: WikiError) -> Self {
        match error {
            WikiError::Query(error) => Self::Query(error),
            WikiError::Index { source, code, remedy } => match source.downcast() {
                Ok(own) => *own,
                Err(source) => Self::Wiki(WikiError::Index { source, code, remedy }),
            },
            error => Self::Wiki(error),
        }
    }
}

impl From<LibraryError> for WikiError {
    fn from(error: LibraryError) -> Self {
        Self::Index { code: error.code(), remedy: error.remedy(), source: Box::new(error) }
    }
}
