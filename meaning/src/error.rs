//! Why a model cannot be added or used, with a stable code and a remedy.

use std::io;
use std::path::PathBuf;

use inkdex_text::{Code, Notice};

/// Why a model cannot be added, found or run.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// What was given is neither a folder nor a name on the hub.
    #[error("{0:?} is neither a folder nor a name of the form OWNER/MODEL")]
    NoSuchSource(String),
    /// No model of this name has been added.
    #[error("no model named {0:?} has been added")]
    NotAdded(String),
    /// A request to the hub failed.
    #[error("{url}: {reason}")]
    Download {
        /// What was asked for.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// The model is sound, but of a kind that cannot be run.
    #[error("the model {name} is not supported: {reason}")]
    Unsupported {
        /// The model.
        name: String,
        /// What sets it apart.
        reason: String,
    },
    /// One of the model's files is missing or cannot be read.
    #[error("the model {name} is incomplete or damaged: {reason}")]
    Damaged {
        /// The model.
        name: String,
        /// The file, and what is wrong with it.
        reason: String,
    },
    /// The store could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The path.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

/// What is wrong with a model's files, before it is known whose they are.
#[derive(Debug)]
pub(crate) enum Fault {
    Unsupported(String),
    Damaged(String),
}

impl Fault {
    /// For `map_err`: names the file that cannot be read.
    pub fn in_file<E: std::fmt::Display>(file: &str) -> impl FnOnce(E) -> Self {
        move |error| Self::Damaged(format!("{file}: {error}"))
    }

    /// The fault as that of the model `name`.
    pub fn of(self, name: &str) -> ModelError {
        match self {
            Self::Unsupported(reason) => ModelError::Unsupported { name: name.into(), reason },
            Self::Damaged(reason) => ModelError::Damaged { name: name.into(), reason },
        }
    }
}

impl ModelError {
    /// For `map_err`: names the path that an I/O error is about.
    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { path: path.into(), source }
    }

    /// The code, which never changes, and what the user can do.
    pub fn advice(&self) -> (Code, &'static str) {
        match self {
            Self::NoSuchSource(_) => {
                (Code::ModelNotFound, "Give a folder, or a name such as intfloat/e5-small-v2.")
            }
            Self::NotAdded(_) => (Code::ModelNotFound, "`inkdex model list` shows the names."),
            Self::Download { .. } => (
                Code::ModelDownloadFailed,
                "Check the name and the connection, or download the model yourself and give its folder.",
            ),
            Self::Unsupported { .. } => (
                Code::ModelUnsupported,
                "Choose a BERT or XLM-RoBERTa embedding model or cross-encoder, such as intfloat/e5-small-v2.",
            ),
            Self::Damaged { .. } => (
                Code::ModelDamaged,
                "Add a whole copy with `inkdex model add`, or drop it with `inkdex model remove`.",
            ),
            Self::Io { .. } => (Code::IoError, "Check the path and its disk, then try again."),
        }
    }

    /// For a call that goes on without the model.
    pub fn notice(&self) -> Notice {
        let (code, remedy) = self.advice();
        Notice::new(code, format!("Not used, since {self}. {remedy}"))
    }
}
