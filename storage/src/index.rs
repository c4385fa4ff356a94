//! An index on disk, shared by any number of threads and processes.
//!
//! Renaming a new database over one that is open in WAL mode would corrupt it, so that is done
//! only with the `.users` lock held alone.

use std::fs::{self, File, Metadata};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rusqlite::backup::{Backup, StepResult};

use crate::cache::Sweeper;
use crate::pool::{Leases, Pool};
use crate::repack::empty_log;
use crate::schema::{self, State};
use crate::{Catalog, Snapshot, StorageError, WriteLock};

const PAGES_PER_STEP: i32 = 512;

/// An index on disk.
pub struct Index {
    path: PathBuf,
    /// The path is in a folder that is not ours, so what is there may be someone else's.
    is_guest: bool,
    reader: Mutex<Reader>,
    highest_seen: AtomicU64,
    sweeper: Mutex<Sweeper>,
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

impl Index {
    /// Touches nothing but the folder: the database appears with the first revision.
    pub fn open(path: &Path) -> Result<Self, StorageError> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let (reader, highest_seen, sweeper) = Default::default();
        Ok(Self { path: path.to_owned(), is_guest: false, reader, highest_seen, sweeper })
    }

    /// Opens an index at a path of the user's choice, or beside it if another file is there.
    pub fn open_as_guest(path: &Path) -> Result<Self, StorageError> {
        let mut path = std::path::absolute(path)?;
        while is_foreign(&path) {
            path = with_suffix(&path, ".inkdex");
        }
        Ok(Self { is_guest: true, ..Self::open(&path)? })
    }

    /// The path of its database.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The latest published revision. Never waits for a writer.
    pub fn snapshot(&self) -> Result<Snapshot, StorageError> {
        let mut reader = self.reader.lock();
        let mut identity = identify(&self.path)?;
        if identity != reader.identity {
            reader.close();
            if identity.is_some() {
                let users = self.lock_file("users")?;
                users.lock_shared()?;
                identity = identify(&self.path)?;
                (reader.users, reader.identity) = (Some(users), identity);
            }
        }
        if identity.is_none() {
            return Ok(Snapshot::default());
        }
        let lease = reader.pool.lease(&self.path)?;
        let state = State::read(&lease)?;
        lease.recall_damage(state.epoch)?;
        self.highest_seen.fetch_max(state.revision.unsigned_abs(), Relaxed);
        if state.version() != reader.catalog.version() {
            reader.catalog = Arc::new(reader.catalog.advance(&lease, state)?);
            self.sweeper.lock().follow(&reader.catalog);
        }
        Ok(Snapshot {
            catalog: reader.catalog.clone(),
            leases: Some(Box::new(Leases::new(lease, &self.path, state.version()))),
            guard: None,
        })
    }

    /// The highest revision that there is any trace of, even if its database is lost.
    pub fn last_revision(&self, lock: &WriteLock) -> u64 {
        self.highest_seen.load(Relaxed).max(lock.recorded_revision().into())
    }

    /// Deletes an index that cannot be used. Whoever has it open keeps the old files until their
    /// next snapshot.
    pub fn discard(&self, lock: &WriteLock) -> Result<(), StorageError> {
        let mut reader = self.reader.lock();
        *reader = Reader::default();
        self.confirm_ours()?;
        remove_database(&self.path)?;
        self.drop_draft(lock)
    }

    /// Deletes an unfinished build.
    pub fn drop_draft(&self, _lock: &WriteLock) -> Result<(), StorageError> {
        remove_database(&self.draft_path())
    }

    /// An empty file in the draft's place. It will hold a work's text, so it is its owner's alone.
    pub(crate) fn empty_draft(&self) -> Result<PathBuf, StorageError> {
        let (path, mut options) = (self.draft_path(), File::options());
        remove_database(&path)?;
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create_new(true).open(&path)?;
        Ok(path)
    }

    /// Where a whole new index is built, with no log to write twice, before it takes the place of this one.
    pub(crate) fn draft_path(&self) -> PathBuf {
        with_suffix(&self.path, ".draft")
    }

    /// Makes the finished draft the index. Readers keep the revision that they hold.
    pub(crate) fn install_draft(
        &self,
        lock: &WriteLock,
        keep_going: impl Fn() -> bool,
    ) -> Result<(), StorageError> {
        lock.confirm()?;
        let draft = self.draft_path();
        let mut reader = self.reader.lock();
        let users = self.lock_file("users")?;
        let idle = Arc::strong_count(&reader.pool) == 1;
        if idle {
            reader.close();
        }
        if (idle && users.try_lock().is_ok()) || !self.path.exists() {
            self.confirm_ours()?;
            remove_logs(&self.path)?;
            fs::rename(&draft, &self.path)?;
            return sync_folder(&self.path);
        }
        drop(reader);
        // Others have it open: copy the pages in as one transaction of its own log.
        let (source, mut target) = (schema::open(&draft)?, schema::open(&self.path)?);
        let copy = Backup::new(&source, &mut target)?;
        loop {
            match copy.step(PAGES_PER_STEP)? {
                StepResult::Done => break,
                StepResult::More if keep_going() => {}
                StepResult::More => return Err(StorageError::Cancelled),
                _ => return Err(StorageError::Busy),
            }
        }
        drop(copy);
        drop(source);
        remove_database(&draft)?;
        empty_log(&target)
    }

    /// Call it with no connection open: closing the file drops this process's locks on it.
    fn confirm_ours(&self) -> Result<(), StorageError> {
        if self.is_guest && is_foreign(&self.path) { Err(StorageError::Foreign) } else { Ok(()) }
    }
}

impl Reader {
    /// Keeps the catalog, which says for itself whether it fits the next file.
    fn close(&mut self) {
        *self = Self { catalog: self.catalog.clone(), ..Self::default() };
    }
}

/// Whether something is at `path` that is neither empty nor marked as ours. It is read without
/// SQLite, which might write to another program's database just by opening it.
fn is_foreign(path: &Path) -> bool {
    let mut header = [0; schema::HEADER_BYTES];
    match fs::metadata(path) {
        Err(_) => path.is_symlink(),
        Ok(file) if !file.is_file() => true,
        Ok(file) if file.len() == 0 => false,
        Ok(_) => {
            let read = File::open(path).and_then(|mut file| file.read_exact(&mut header));
            read.is_err() || !schema::is_our_header(&header)
        }
    }
}

type Identity = (u64, u64);

pub(crate) fn identity_of(_file: &Metadata) -> Identity {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (_file.dev(), _file.ino())
    }
    // Windows lets nobody delete or replace a database that is open.
    #[cfg(not(unix))]
    (0, 0)
}

pub(crate) fn identify(path: &Path) -> Result<Option<Identity>, StorageError> {
    match fs::metadata(path) {
        Ok(file) => Ok(Some(identity_of(&file))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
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
