//! Gives back the space of what was deleted.
//!
//! Rows are only ever appended, so SQLite never fills the holes that deletions leave in a page.
//! Once enough has been deleted, the live rows are copied to a draft that replaces the index.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use rusqlite::Connection;

use crate::index::with_suffix;
use crate::schema::{self, State};
use crate::{Index, StorageError, WriteLock};

/// The share of the file, in percent, that may have been deleted before a repack is due.
const MOST_FREED: u64 = 12;
/// How often a copy asks whether to go on.
const POLL: Duration = Duration::from_millis(5);

impl Index {
    /// Whether [`Self::reclaim`] would make the index much smaller.
    pub fn is_swollen(&self) -> Result<bool, StorageError> {
        let Some(leases) = self.snapshot()?.leases else { return Ok(false) };
        let size =
            |suffix| with_suffix(self.path(), suffix).metadata().map_or(0, |file| file.len());
        Ok((State::read(&leases.first.lock())?.freed + size("-wal")) * 100 > size("") * MOST_FREED)
    }

    /// Changes no row that a reader sees. Fails with `Cancelled` if `keep_going` says no.
    pub fn reclaim(
        &self,
        lock: &WriteLock,
        keep_going: impl Fn() -> bool + Sync,
    ) -> Result<(), StorageError> {
        let db = schema::open(self.path())?;
        empty_log(&db)?;
        if State::read(&db)?.freed * 100 <= self.path().metadata()?.len() * MOST_FREED {
            return Ok(());
        }
        let replaced = self
            .copy_to_draft(db, &keep_going)
            .and_then(|()| self.install_draft(lock, &keep_going));
        self.drop_draft(lock).and(replaced)
    }

    fn copy_to_draft(
        &self,
        db: Connection,
        keep_going: &(impl Fn() -> bool + Sync),
    ) -> Result<(), StorageError> {
        let (path, interrupt) = (self.empty_draft()?, db.get_interrupt_handle());
        let (copying, copied) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while copied.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    if !keep_going() {
                        interrupt.interrupt();
                    }
                }
            });
            let _copying = copying;
            db.execute("VACUUM INTO CAST(? AS TEXT)", [path.as_os_str().as_encoded_bytes()])
        })?;
        let draft = schema::open(&path)?;
        State { freed: 0, ..State::read(&draft)? }.write(&draft)?;
        schema::finish_draft(draft, &path)
    }
}

/// Moves the log into the database and cuts it to nothing, unless a reader stays in it for long.
pub(crate) fn empty_log(db: &Connection) -> Result<(), StorageError> {
    db.busy_timeout(Duration::from_millis(50))?;
    Ok(db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
}
