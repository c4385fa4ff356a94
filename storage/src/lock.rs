//! The files beside a database that exist to be locked. The system frees them when a process dies.
//!
//! - `.write` is held by the one writer, and remembers the last revision.
//! - `.wanted` is held, shared, by those who wait to write, so that upkeep can give way to them.
//! - `.users` is held, shared, by every process that may have the database open.

use std::fs::{File, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::index::{identify, identity_of, with_suffix};
use crate::{Index, StorageError};

/// The right to write, held by one thread of one process.
pub struct WriteLock {
    file: File,
    path: PathBuf,
}

impl Index {
    /// `None` if there is another writer.
    pub fn try_lock(&self) -> Result<Option<WriteLock>, StorageError> {
        let path = with_suffix(self.path(), ".write");
        let file = open_lock(&path)?;
        Ok(is_taken(file.try_lock())?.then_some(WriteLock { file, path }))
    }

    /// Waits for any other writer, for as long as `keep_waiting` says.
    pub fn lock(&self, keep_waiting: impl Fn() -> bool) -> Result<WriteLock, StorageError> {
        let (mut pause, mut waiting) = (Duration::from_micros(200), None);
        loop {
            match self.try_lock()? {
                Some(lock) => return Ok(lock),
                None if !keep_waiting() => return Err(StorageError::Busy),
                None if waiting.is_none() => {
                    waiting.insert(self.lock_file("wanted")?).lock_shared()?
                }
                None => std::thread::sleep(pause),
            }
            pause = Duration::from_millis(5).min(pause * 2);
        }
    }

    /// Whether someone is waiting for the write lock.
    pub fn is_lock_wanted(&self) -> Result<bool, StorageError> {
        Ok(!is_taken(self.lock_file("wanted")?.try_lock())?)
    }

    /// Whether no process, this one included, is reading or writing the index.
    pub fn is_idle(&self) -> Result<bool, StorageError> {
        Ok(self.try_lock()?.is_some() && is_taken(self.lock_file("users")?.try_lock())?)
    }

    pub(crate) fn lock_file(&self, name: &str) -> Result<File, StorageError> {
        open_lock(&with_suffix(self.path(), &format!(".{name}")))
    }
}

impl WriteLock {
    /// Outlives a database that is lost, so that revisions go on rising.
    pub(crate) fn recorded_revision(&self) -> u32 {
        let (mut file, mut bytes) = (&self.file, [0; 4]);
        file.rewind()
            .and_then(|()| file.read_exact(&mut bytes))
            .map_or(0, |()| u32::from_le_bytes(bytes))
    }

    /// The revision is published by now, so a failure here is not the run's.
    pub(crate) fn record_revision(&self, revision: i64) {
        let mut file = &self.file;
        _ = file.rewind().and_then(|()| file.write_all(&(revision as u32).to_le_bytes()));
    }

    /// Fails if the index's folder was deleted: someone else may hold a new lock by the same name.
    pub(crate) fn confirm(&self) -> Result<(), StorageError> {
        if identify(&self.path)? == Some(identity_of(&self.file.metadata()?)) {
            return Ok(());
        }
        Err(StorageError::Io("it was deleted while it was being written".into()))
    }
}

fn is_taken(attempt: Result<(), TryLockError>) -> Result<bool, StorageError> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn open_lock(path: &Path) -> Result<File, StorageError> {
    // An index folder may come with a work, and a link in it would have us write somewhere else.
    if path.is_symlink() {
        return Err(StorageError::Io(format!("{} is a link", path.display())));
    }
    Ok(File::options().read(true).write(true).create(true).truncate(false).open(path)?)
}
