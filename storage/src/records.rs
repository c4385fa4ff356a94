//! What was derived from pieces of text, in small databases beside the index: what the `extract`
//! stage made of each chapter, and what a model made of each window.
//!
//! It is apart from the index because a query may fill it, and a query never takes the index's write
//! lock. It is a cache and nothing more: a record is stored under a hash of its text, so
//! one that is missing, damaged or cannot be written only costs time. That is why nothing here
//! fails, and why nothing is synced.

use std::fs::{self, File};
use std::hash::Hash;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;

use foldhash::HashSet;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::blob::{Blob, unseal};
use crate::index::remove_database;
use crate::schema::open_database;

const FILE: &str = "records.sqlite";
/// Waiting longer for another process would cost more than extracting a short book again.
const PATIENCE: Duration = Duration::from_millis(500);

/// A hash of one chapter's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChapterHash(pub i64);

/// A hash that records are stored under.
pub trait RecordKey: Copy + Eq + Hash {
    /// The hash that is stored as this number.
    fn from_number(number: i64) -> Self;

    /// The number that it is stored as.
    fn number(self) -> i64;
}

impl RecordKey for ChapterHash {
    fn from_number(number: i64) -> Self {
        Self(number)
    }

    fn number(self) -> i64 {
        self.0
    }
}

impl crate::FileDetail {
    /// The hash of a document's text.
    pub fn chapter_hash(&self, document: crate::DocumentIndex) -> ChapterHash {
        let range = self.document_range(document);
        ChapterHash(
            (self.fingerprints[document.get()] ^ (range.end - range.start).rotate_left(32)) as i64,
        )
    }
}

/// The stored records of one work, in groups: the chapters of a book, or the vectors of a model.
pub struct RecordStore<K = ChapterHash> {
    path: PathBuf,
    version: i32,
    key: PhantomData<K>,
}

impl RecordStore {
    /// The store of chapters in a work's private folder.
    pub fn within(private_folder: &Path, version: i32) -> Self {
        Self::at(private_folder.join(FILE), version)
    }
}

impl<K: RecordKey> RecordStore<K> {
    /// The store in a file. Records of any other `version` are dropped.
    pub fn at(path: PathBuf, version: i32) -> Self {
        Self { path, version, key: PhantomData }
    }

    /// The hashes of a group that have a record.
    pub fn hashes(&self, group: &str) -> HashSet<K> {
        self.with(false, |db| hashes(db, group)).unwrap_or_default()
    }

    /// The sound records among those with these hashes.
    pub fn load(&self, group: &str, wanted: &[K]) -> Vec<(K, Vec<u8>)> {
        let load = |db: &Connection| {
            let mut query = db.prepare("SELECT data FROM records WHERE book = ? AND hash = ?")?;
            let mut found = Vec::new();
            for &hash in wanted {
                if let Some(row) = query.query((group, hash.number()))?.next()? {
                    let bytes = unseal(hash.number(), row.get_ref(0)?.as_blob()?).ok();
                    found.extend(bytes.map(|bytes| (hash, bytes.to_vec())));
                }
            }
            Ok(found)
        };
        self.with(false, load).unwrap_or_default()
    }

    /// Adds records to a group.
    pub fn store(&self, group: &str, records: Vec<(K, Vec<u8>)>) {
        self.with(true, |db| {
            let mut insert = db.prepare("REPLACE INTO records VALUES (?, ?, ?)")?;
            records.into_iter().try_for_each(|(hash, bytes)| {
                insert
                    .execute((group, hash.number(), Blob::seal(bytes).bound_to(hash.number()).0))
                    .map(drop)
            })
        });
    }

    /// Drops a group's records with other hashes than these, and those of groups that are gone.
    pub fn retain(&self, group: &str, wanted: &HashSet<K>, is_group: impl Fn(&str) -> bool) {
        self.with(false, |db| {
            for hash in hashes(db, group)?.difference(wanted) {
                db.execute(
                    "DELETE FROM records WHERE book = ? AND hash = ?",
                    (group, hash.number()),
                )?;
            }
            let mut groups = db.prepare("SELECT DISTINCT book FROM records")?;
            let groups: Vec<String> =
                groups.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            for gone in groups.iter().filter(|group| !is_group(group)) {
                db.execute("DELETE FROM records WHERE book = ?", [gone])?;
            }
            Ok(())
        });
    }

    /// Deletes every record, since they hold names from text that may be gone.
    pub fn clear(&self) {
        _ = remove_database(&self.path);
    }

    /// Runs `task` in a transaction. A file that is damaged or of another version is deleted, and
    /// made anew if the task `may_create` it.
    fn with<T>(
        &self,
        may_create: bool,
        task: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Option<T> {
        let is_spoiled = |error: &rusqlite::Error| {
            let code = error.sqlite_error_code();
            !matches!(
                code,
                Some(ErrorCode::DatabaseBusy | ErrorCode::DiskFull | ErrorCode::ReadOnly)
            )
        };
        let checked = |error: rusqlite::Error| is_spoiled(&error).then(|| self.clear());
        let db = match self.open(may_create)? {
            Ok(db) => db,
            Err(error) => checked(error).and_then(|()| self.open(may_create)?.ok())?,
        };
        let outcome = task(&db).and_then(|value| db.execute_batch("COMMIT").map(|()| value));
        drop(db);
        outcome.map_err(checked).ok()
    }

    /// Opens the file and begins a transaction; `None` if there is no file.
    fn open(&self, may_create: bool) -> Option<rusqlite::Result<Connection>> {
        // A work may come from anyone, and a link in it would have us write somewhere else.
        if !fs::symlink_metadata(&self.path).is_ok_and(|file| file.is_file()) {
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            may_create.then(|| options.write(true).create_new(true).open(&self.path))?.ok()?;
        }
        let begin = |db: Connection| {
            db.busy_timeout(PATIENCE)?;
            db.execute_batch(
                "PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF",
            )?;
            db.execute_batch(if may_create { "BEGIN IMMEDIATE" } else { "BEGIN" })?;
            if db.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))?
                != self.version
            {
                db.execute_batch(&format!(
                    "DROP TABLE IF EXISTS records; PRAGMA user_version = {};
                     CREATE TABLE records (book TEXT, hash INTEGER, data BLOB, PRIMARY KEY (book, hash))",
                    self.version
                ))?;
            }
            Ok(db)
        };
        Some(open_database(&self.path, OpenFlags::empty()).and_then(begin))
    }
}

fn hashes<K: RecordKey>(db: &Connection, group: &str) -> rusqlite::Result<HashSet<K>> {
    let mut query = db.prepare("SELECT hash FROM records WHERE book = ?")?;
    query.query_map([group], |row| row.get(0).map(K::from_number))?.collect()
}
