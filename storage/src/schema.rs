//! The tables, and how a connection to them is opened.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};

use crate::blob::{decode, unseal};
use crate::{Blob, BlobId, FileEntry, RowId, StorageError};

/// Raise it whenever the same file would be stored differently: layout, splitting, folding, stemming.
pub const FORMAT_VERSION: i32 = 12;
/// "Inkd".
const APPLICATION_ID: i32 = 0x496E_6B64;
/// SQLite's header, up to the end of the application id.
pub(crate) const HEADER_BYTES: usize = 72;
pub(crate) const PAGE_BYTES: usize = 16 << 10;

/// The one row that says which of the others count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct State {
    /// The first id of this database file: it tells a rebuilt index from the one before.
    pub epoch: i64,
    /// Rows of `files` below this id are published.
    pub published: i64,
    pub revision: i64,
    pub file_count: i64,
    pub next_id: i64,
    /// An unfinished run may have left blobs that nothing refers to.
    pub untidy: bool,
    /// About how many bytes were deleted since the file was packed.
    pub freed: u64,
}

impl State {
    pub fn version(&self) -> (i64, i64) {
        (self.epoch, self.published)
    }

    pub fn read(db: &Connection) -> Result<Self, StorageError> {
        let mut query = db.prepare_cached("SELECT data FROM state")?;
        query.query_row([], |row| Ok(unseal(0, row.get_ref(0)?.as_blob()?).and_then(decode)))?
    }

    pub fn write(&self, db: &Connection) -> Result<(), StorageError> {
        db.execute("REPLACE INTO state VALUES (0, ?)", [Blob::of(self)?.0])?;
        Ok(())
    }
}

pub(crate) fn is_our_header(header: &[u8; HEADER_BYTES]) -> bool {
    header.ends_with(&APPLICATION_ID.to_be_bytes())
}

/// Opens any database of ours for reading and writing, however long its path is.
pub(crate) fn open_database(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    // Windows takes a path of over 260 characters only with the `\\?\` that a resolved one has.
    if cfg!(windows)
        && let Ok(real) = path.canonicalize()
    {
        return Connection::open_with_flags_and_vfs(real, flags, "win32-longpath");
    }
    Connection::open_with_flags(path, flags)
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, StorageError> {
    let db = open_database(path, flags)?;
    db.busy_timeout(Duration::from_secs(20))?;
    Ok(db)
}

/// Opens an index that exists, and checks that it is ours.
pub(crate) fn open(path: &Path) -> Result<Connection, StorageError> {
    let db = connect(path, OpenFlags::empty())?;
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION_ID, FORMAT_VERSION) => Ok(db),
        (APPLICATION_ID, _) => Err(StorageError::OtherVersion),
        _ => Err(StorageError::Foreign),
    }
}

/// Makes the tables in a new file, and leaves their transaction open.
pub(crate) fn create(path: &Path) -> Result<Connection, StorageError> {
    let db = connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
    db.execute_batch(&format!(
        "PRAGMA page_size = {PAGE_BYTES};
         PRAGMA synchronous = OFF;
         BEGIN;
         PRAGMA application_id = {APPLICATION_ID};
         PRAGMA user_version = {FORMAT_VERSION};
         CREATE TABLE state (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
         CREATE TABLE files (id INTEGER PRIMARY KEY, entry BLOB NOT NULL);
         CREATE TABLE blobs (id INTEGER PRIMARY KEY, data BLOB NOT NULL);"
    ))?;
    Ok(db)
}

/// Closes a draft in the mode that a live index has, and puts it on disk. Until now it was safe
/// from a kill by its journal, but not from a power cut: whoever takes one up must check it.
pub(crate) fn finish_draft(db: Connection, path: &Path) -> Result<(), StorageError> {
    // Stepped to its end, since the change is committed only then and may yet fail.
    db.pragma(None, "journal_mode", "WAL", |_| Ok(()))?;
    db.close().map_err(|(_, error)| error)?;
    Ok(std::fs::File::options().write(true).open(path)?.sync_all()?)
}

/// Hands the checked bytes of a blob to `take`, without copying them.
pub(crate) fn read_blob<T>(
    db: &Connection,
    id: BlobId,
    take: impl FnOnce(&[u8]) -> Result<T, StorageError>,
) -> Result<T, StorageError> {
    let mut query = db.prepare_cached("SELECT data FROM blobs WHERE id = ?")?;
    query.query_row([id.0], |row| Ok(unseal(id.0, row.get_ref(0)?.as_blob()?).and_then(take)))?
}

pub(crate) fn has_blob(db: &Connection, id: BlobId) -> Result<bool, StorageError> {
    Ok(db.prepare_cached("SELECT 1 FROM blobs WHERE id = ?")?.exists([id.0])?)
}

/// One at a time, since half a million entries are too many to hold twice.
pub(crate) fn each_file(
    db: &Connection,
    rows: std::ops::Range<i64>,
    mut take: impl FnMut(FileEntry),
) -> Result<(), StorageError> {
    let mut query = db.prepare_cached("SELECT id, entry FROM files WHERE id >= ? AND id < ?")?;
    let mut entries = query.query_map([rows.start, rows.end], |row| {
        let id = RowId(row.get(0)?);
        let entry = unseal(id.0, row.get_ref(1)?.as_blob()?).and_then(decode::<FileEntry>);
        Ok(entry.map(|entry| take(FileEntry { row: id, ..entry })))
    })?;
    entries.try_for_each(|outcome| outcome?)
}

pub(crate) fn read_files(
    db: &Connection,
    rows: std::ops::Range<i64>,
) -> Result<Vec<Arc<FileEntry>>, StorageError> {
    let mut files = Vec::new();
    each_file(db, rows, |file| files.push(Arc::new(file)))?;
    Ok(files)
}

/// In ascending order.
pub(crate) fn read_row_ids(db: &Connection) -> Result<Vec<RowId>, StorageError> {
    let mut query = db.prepare_cached("SELECT id FROM files ORDER BY id")?;
    Ok(query.query_map([], |row| row.get(0).map(RowId))?.collect::<Result<_, _>>()?)
}
