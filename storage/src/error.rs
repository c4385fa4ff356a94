//! What can go wrong with an index file.

use inkdex_text::Code;
use rusqlite::ErrorCode;

/// What went wrong with an index file.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    /// It is damaged in this way.
    #[error("the index is damaged: {0}")]
    Damaged(String),
    /// It has another version's format.
    #[error("the index was made by another version of Inkdex")]
    OtherVersion,
    /// Another program's file is at its path.
    #[error("the file at the index's path is not an Inkdex index")]
    Foreign,
    /// The disk is full.
    #[error("the disk that holds the index is full")]
    DiskFull,
    /// Another process is writing it.
    #[error("another process is holding the index")]
    Busy,
    /// The system refused for this reason.
    #[error("the index could not be read or written: {0}")]
    Io(String),
    /// The caller cancelled.
    #[error("the call was cancelled")]
    Cancelled,
    /// The caller's time ran out.
    #[error("the query ran out of time")]
    TimedOut,
    /// Seen by workers only: the writer's own error is the one to report.
    #[error("the index writer has stopped")]
    WriterGone,
}

impl StorageError {
    /// Whether the index can only be thrown away. Being busy, full or unreadable is not that.
    pub fn needs_rebuild(&self) -> bool {
        matches!(self, Self::Damaged(_) | Self::OtherVersion | Self::Foreign)
    }

    /// The code that replies give it.
    pub fn code(&self) -> Code {
        match self {
            Self::Damaged(_) | Self::Foreign => Code::IndexValidationFailed,
            Self::OtherVersion => Code::IndexSchemaIncompatible,
            Self::DiskFull => Code::DiskFull,
            Self::Busy => Code::IndexBusy,
            Self::Cancelled => Code::Cancelled,
            Self::TimedOut => Code::ExploreTimeLimitExceeded,
            Self::Io(_) | Self::WriterGone => Code::IndexIoError,
        }
    }

    /// What the caller can do about it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Damaged(_) | Self::OtherVersion => {
                "Rebuild the index: it holds nothing but what the sources do."
            }
            Self::Foreign => {
                "Move that file away, or keep indexes elsewhere with INKDEX_INDEX_DIR."
            }
            Self::DiskFull => {
                "Free some space, or keep indexes on another disk with INKDEX_INDEX_DIR."
            }
            Self::Busy | Self::Cancelled => "Try again in a moment.",
            Self::TimedOut => "Narrow it with `path`, or with rarer words.",
            Self::Io(_) | Self::WriterGone => {
                "Check that the index folder is writable, or choose one with INKDEX_INDEX_DIR."
            }
        }
    }
}

impl From<rusqlite::Error> for StorageError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            // SQLite names a full disk only where a plain write meets it, and a quota never.
            Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen)
                if matches!(std::io::Error::last_os_error().into(), Self::DiskFull) =>
            {
                Self::DiskFull
            }
            Some(ErrorCode::OperationInterrupted) => Self::Cancelled,
            // Our statements are fixed, so one that fails like this has met a spoiled schema or key.
            Some(ErrorCode::Unknown | ErrorCode::ConstraintViolation) => {
                Self::Damaged(error.to_string())
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            // With no code, a row is missing or has a value of the wrong type.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Io(error.to_string()),
        }
    }
}

impl From<std::io::Error> for StorageError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Io(error.to_string()),
        }
    }
}

impl From<postcard::Error> for StorageError {
    fn from(error: postcard::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
