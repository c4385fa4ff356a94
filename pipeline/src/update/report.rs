//! What an update tells its caller, while it runs and when it ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use foldhash::HashMap;
use inkdex_storage::{Catalog, FileDetail, Index, Notice, StorageError, WriteLock};
use inkdex_text::Code;

use super::StageTime;

/// How far a run has come. Other threads read it, and may cancel the run.
#[derive(Debug, Default)]
pub struct Progress {
    /// The bytes of source read so far.
    pub bytes_done: AtomicU64,
    /// The bytes of source to read in all.
    pub bytes_total: AtomicU64,
    /// The files read so far.
    pub files_done: AtomicU64,
    /// The files to read in all.
    pub files_total: AtomicU64,
    pub(super) files_resumed: AtomicU64,
    /// Set it to stop the run. What was stored is kept for the next one.
    pub cancelled: AtomicBool,
}

impl Progress {
    pub(super) fn check(&self) -> Result<(), UpdateError> {
        if self.cancelled.load(Relaxed) { Err(UpdateError::Cancelled) } else { Ok(()) }
    }

    /// Waits for any other writer, unless cancelled.
    pub(super) fn lock(&self, index: &Index) -> Result<WriteLock, UpdateError> {
        let lock = index.lock(|| self.check().is_ok());
        self.check()?;
        Ok(lock?)
    }
}

/// What an update changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Documents that are new.
    pub added: u64,
    /// Documents whose text has changed.
    pub updated: u64,
    /// Documents that are gone.
    pub deleted: u64,
    /// Files that could not be read.
    pub skipped: u64,
}

impl Changes {
    pub(super) fn count_edit(&mut self, before: &FileDetail, after: &FileDetail) {
        let mut old: HashMap<_, _> = before
            .documents
            .iter()
            .map(|(_, document)| &document.piece)
            .zip(&before.fingerprints)
            .collect();
        for ((_, document), fingerprint) in after.documents.iter().zip(&after.fingerprints) {
            match old.remove(&document.piece) {
                Some(old) => self.updated += u64::from(old != fingerprint),
                None => self.added += 1,
            }
        }
        self.deleted += old.len() as u64;
    }
}

/// What an update did.
#[derive(Clone)]
pub struct UpdateReport {
    /// The revision that the index has now.
    pub revision: u64,
    /// The sources that are in the index, changed or not.
    pub files: u64,
    /// The size of those sources.
    pub bytes: u64,
    /// Files and folders that an ignore rule left out.
    pub ignored: u64,
    /// Files that an unfinished run had stored, and that were not read again.
    pub resumed: u64,
    /// What differs from the revision before.
    pub changes: Changes,
    /// The problems of every file in the index, and of the part of the work that was walked.
    pub problems: Vec<Notice>,
    /// The time that each stage took.
    pub stages: Vec<StageTime>,
    /// The time that the whole run took.
    pub elapsed: Duration,
    /// Why the index had to be built again. It is the first of `problems` too.
    pub repair: Option<Notice>,
    /// As in [`crate::Listing`], for the part of the work that was walked.
    pub links: Vec<String>,
    /// The version of the catalog that the walk was compared with.
    pub base: (i64, i64),
    /// The catalog that came of it.
    pub catalog: Arc<Catalog>,
}

/// Why an update stopped. A bad file never stops one.
#[derive(Debug, thiserror::Error)]
pub enum UpdateError {
    /// The work's folder cannot be read.
    #[error("the work's folder cannot be read: {0}")]
    Root(std::io::Error),
    /// The caller asked for it to stop.
    #[error("indexing was cancelled")]
    Cancelled,
    /// The index cannot be read or written.
    #[error(transparent)]
    Storage(StorageError),
}

impl From<StorageError> for UpdateError {
    fn from(error: StorageError) -> Self {
        match error {
            StorageError::Cancelled => Self::Cancelled,
            error => Self::Storage(error),
        }
    }
}

impl UpdateError {
    /// A name for programs to branch on, which never changes.
    pub fn code(&self) -> Code {
        match self {
            Self::Root(_) => Code::SourceUnavailable,
            Self::Cancelled => Code::Cancelled,
            Self::Storage(error) => error.code(),
        }
    }

    /// What the user can do about it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Root(_) => {
                "Check that the folder is still there and its drive is mounted. The index is unchanged."
            }
            Self::Cancelled => "Index again to go on from what was stored.",
            Self::Storage(error) => error.remedy(),
        }
    }
}
