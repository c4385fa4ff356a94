//! The read-only pool: connections that each hold one read transaction at a time.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::Connection;

use crate::StorageError;
use crate::schema::{self, State};

const MOST_IDLE: usize = 8;

/// The connections to one database file. A file that replaces it gets a new pool.
#[derive(Default)]
pub(crate) struct Pool {
    idle: Mutex<Vec<Connection>>,
    /// What a read last found wrong, and in which epoch.
    damage: Mutex<Option<(i64, String)>>,
}

pub(crate) struct Lease {
    /// `None` only while it is dropped.
    db: Option<Connection>,
    pool: Arc<Pool>,
}

impl Pool {
    pub fn lease(self: &Arc<Self>, path: &Path) -> Result<Lease, StorageError> {
        let idle = self.idle.lock().pop();
        let db = match idle {
            Some(db) => db,
            None => {
                let db = schema::open(path)?;
                // Decoded blocks are cached above SQLite; its own cache need only hold the tree's branches.
                db.execute_batch("PRAGMA query_only = ON; PRAGMA cache_size = -1024")?;
                db
            }
        };
        db.prepare_cached("BEGIN")?.execute([])?;
        Ok(Lease { db: Some(db), pool: self.clone() })
    }
}

impl Lease {
    /// Makes every later snapshot of this epoch fail, so that whoever comes next rebuilds it.
    pub fn note_damage(&self, epoch: i64, error: &StorageError) {
        if let StorageError::Damaged(fault) = error {
            *self.pool.damage.lock() = Some((epoch, fault.clone()));
        }
    }

    pub fn recall_damage(&self, epoch: i64) -> Result<(), StorageError> {
        match &*self.pool.damage.lock() {
            Some((damaged, fault)) if *damaged == epoch => {
                Err(StorageError::Damaged(fault.clone()))
            }
            _ => Ok(()),
        }
    }
}

/// The connections that hold one snapshot's revision, so that its threads can read side by side.
pub(crate) struct Leases {
    pool: Arc<Pool>,
    path: PathBuf,
    /// The epoch and the published mark.
    version: (i64, i64),
    pub first: Mutex<Lease>,
    /// `None` once the index has moved on, and no other connection can see this revision.
    spare: Mutex<Option<Vec<Lease>>>,
}

impl Leases {
    pub fn new(first: Lease, path: &Path, version: (i64, i64)) -> Self {
        let spare = Mutex::new(Some(Vec::new()));
        Self {
            pool: first.pool.clone(),
            path: path.to_owned(),
            version,
            first: Mutex::new(first),
            spare,
        }
    }

    pub fn with<T>(&self, read: impl FnOnce(&Lease) -> T) -> T {
        if let Some(first) = self.first.try_lock() {
            return read(&first);
        }
        let Some(lease) = self.take_spare() else { return read(&self.first.lock()) };
        let value = read(&lease);
        if let Some(spare) = &mut *self.spare.lock() {
            spare.push(lease);
        }
        value
    }

    fn take_spare(&self) -> Option<Lease> {
        let mut spare = self.spare.lock();
        let lease = spare.as_mut()?.pop().or_else(|| {
            let lease = self.pool.lease(&self.path).ok()?;
            (State::read(&lease).ok()?.version() == self.version).then_some(lease)
        });
        if lease.is_none() {
            *spare = None;
        }
        lease
    }
}

impl Deref for Lease {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.db.as_ref().expect("a lease has its connection until it is dropped")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let ended = self.prepare_cached("ROLLBACK").and_then(|mut end| end.execute([])).is_ok();
        let mut idle = self.pool.idle.lock();
        if ended && idle.len() < MOST_IDLE {
            idle.extend(self.db.take());
        }
    }
}
