//! A check of the whole index, for when the checksums that each read tests are not enough.

use rusqlite::Connection;

use crate::blob::unseal;
use crate::schema::State;
use crate::{PassageIndex, Snapshot, StorageError};

impl Snapshot {
    /// Reads every page. Fails with [`StorageError::Damaged`] at the first fault.
    pub fn check(&self) -> Result<(), StorageError> {
        let damaged = |fault: &str| Err(StorageError::Damaged(fault.into()));
        let Some(leases) = &self.leases else { return Ok(()) };
        let db = leases.first.lock();
        let mut used = self.blobs().into_iter().flatten().peekable();
        let is_untidy = State::read(&db)?.untidy;
        check_rows(&db, |id| match used.next_if_eq(&id) {
            None if !is_untidy => damaged("its blocks are not those that its files refer to"),
            _ => Ok(()),
        })?;
        if used.peek().is_some() {
            return damaged("a block is missing");
        }

        let mut owned = vec![false; self.lengths().len()];
        for (index, file) in self.numbered_files() {
            let passages = self.numbers(index, PassageIndex::ALL).flatten();
            let mut claim = |number: &u32| {
                owned.get_mut(*number as usize).is_some_and(|taken| !std::mem::replace(taken, true))
            };
            if passages.filter(&mut claim).count() != file.passage_count() as usize {
                return damaged("two files claim one passage");
            }
        }
        Ok(())
    }
}

/// Checks the tree and the checksum of every blob, and shows `seen` each id in ascending order.
pub(crate) fn check_rows(
    db: &Connection,
    mut seen: impl FnMut(i64) -> Result<(), StorageError>,
) -> Result<(), StorageError> {
    let verdict: String = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(StorageError::Damaged(verdict));
    }
    let mut query = db.prepare("SELECT id, data FROM blobs ORDER BY id")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let id = row.get(0)?;
        unseal(id, row.get_ref(1)?.as_blob().map_err(rusqlite::Error::from)?)?;
        seen(id)?;
    }
    Ok(())
}
