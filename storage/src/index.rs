//! An index on disk, shared by any number of threads and processes.
//!
//! Beside the database are two empty files that exist to be locked, and the system frees both when
//! a process dies. `.write` is held by the one writer. `.users` is held, shared, by every process
//! that may have the database open: renaming a new database over one that is open in WAL mode
//! would corrupt it, so that is done only with `.users` held alone.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::backup::{Backup, StepResult};

use crate::pool::Pool;
use crate::schema::{self, State};
use crate::{Catalog, Snapshot, StorageError};

pub struct Index {
    path: PathBuf,
    reader: Mutex<Reader>,
}

#[derive(Default)]
struct Reader {
    catalog: Arc<Catalog>,
    /// Each lease holds a clone.
    pool: Arc<Pool>,
    users: Option<File>,
    /// Tells the file that the pool has open from another at the same path.
    identity: Option<Identity>,
}

/// The right to write, held by one thread of one process.
pub struct WriteLock {
    _file: File,
}

impl Index {
    /// Touches nothing but the folder: the database appears with the first revision.
    pub fn open(path: &Path) -> Result<Self, StorageError> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        Ok(Self { path: path.to_owned(), reader: Mutex::default() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The latest published revision. Never waits for a writer.
    pub fn snapshot(&self) -> Result<Snapshot, StorageError> {
        let mut reader = self.reader.lock();
        let mut identity = identify(&self.path)?;
        if identity != reader.identity {
            *reader = Reader::default();
            if identity.is_some() {
                let users = self.lock_file("users")?;
                users.lock_shared()?;
                identity = identify(&self.path)?;
                (reader.users, reader.identity) = (Some(users), identity);
            }
        }
        if identity.is_none() {
            return Ok(Snapshot { catalog: Arc::default(), lease: None });
        }
        let lease = reader.pool.lease(&self.path)?;
        let state = State::read(&lease)?;
        if (state.epoch, state.published) != reader.catalog.version() {
            reader.catalog = Arc::new(reader.catalog.advance(&lease, state)?);
        }
        Ok(Snapshot { catalog: reader.catalog.clone(), lease: Some(Mutex::new(lease)) })
    }

    /// Waits for any other writer, for as long as `keep_waiting` says.
    pub fn lock(&self, keep_waiting: impl Fn() -> bool) -> Result<WriteLock, StorageError> {
        let file = self.lock_file("write")?;
        let mut pause = Duration::from_micros(200);
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(WriteLock { _file: file }),
                Err(TryLockError::WouldBlock) if keep_waiting() => std::thread::sleep(pause),
                Err(TryLockError::WouldBlock) => return Err(StorageError::Busy),
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
            pause = Duration::from_millis(10).min(pause * 2);
        }
    }

    /// Where a whole new index is built, with no log to write twice, before it takes the place of this one.
    pub(crate) fn draft_path(&self) -> PathBuf {
        with_suffix(&self.path, ".draft")
    }

    /// Makes the finished draft the index. Readers keep the revision that they hold.
    pub(crate) fn install_draft(&self) -> Result<(), StorageError> {
        let draft = self.draft_path();
        let mut reader = self.reader.lock();
        let users = self.lock_file("users")?;
        let idle = Arc::strong_count(&reader.pool) == 1;
        if idle {
            *reader = Reader::default();
        }
        if (idle && users.try_lock().is_ok()) || !self.path.exists() {
            remove_logs(&self.path)?;
            fs::rename(&draft, &self.path)?;
            return sync_folder(&self.path);
        }
        drop(reader);
        // Others have it open: copy the pages in as one transaction of its own log.
        let (source, mut target) = (schema::open(&draft)?, schema::open(&self.path)?);
        if Backup::new(&source, &mut target)?.step(-1)? != StepResult::Done {
            return Err(StorageError::Busy);
        }
        drop(source);
        remove_database(&draft)
    }

    fn lock_file(&self, name: &str) -> Result<File, StorageError> {
        let path = with_suffix(&self.path, &format!(".{name}"));
        let open =
            || File::options().read(true).write(true).create(true).truncate(false).open(&path);
        match (open(), path.parent()) {
            (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
                Ok(fs::create_dir_all(folder).and_then(|()| open())?)
            }
            (opened, _) => Ok(opened?),
        }
    }
}

#[cfg(unix)]
type Identity = (u64, u64);
/// Windows lets nobody delete or replace a database that is open.
#[cfg(not(unix))]
type Identity = ();

fn identify(path: &Path) -> Result<Option<Identity>, StorageError> {
    match fs::metadata(path) {
        #[cfg(unix)]
        Ok(file) => Ok(Some((
            std::os::unix::fs::MetadataExt::dev(&file),
            std::os::unix::fs::MetadataExt::ino(&file),
        ))),
        #[cfg(not(unix))]
        Ok(_) => Ok(Some(())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn remove_if_present(path: &Path) -> Result<(), StorageError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

fn remove_logs(database: &Path) -> Result<(), StorageError> {
    ["-wal", "-shm", "-journal"]
        .iter()
        .try_for_each(|suffix| remove_if_present(&with_suffix(database, suffix)))
}

pub(crate) fn remove_database(database: &Path) -> Result<(), StorageError> {
    remove_if_present(database)?;
    remove_logs(database)
}

/// Makes a rename durable, where the system has a way to.
fn sync_folder(file: &Path) -> Result<(), StorageError> {
    match file.parent() {
        Some(folder) if cfg!(unix) => Ok(File::open(folder)?.sync_all()?),
        _ => Ok(()),
    }
}
