//! What the `extract` stage made of each chapter, in a small database beside the index.
//!
//! It is apart from the index because a query may fill it, and a query never takes the index's write
//! lock. It is a cache and nothing more: a record is stored under a hash of its chapter's text, so
//! one that is missing, damaged or cannot be written only costs time. That is why nothing here
//! fails, and why nothing is synced.

use std::fs::{self, File};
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

impl crate::FileDetail {
    /// The hash of a document's text.
    pub fn chapter_hash(&self, document: crate::DocumentIndex) -> ChapterHash {
        let range = self.document_range(document);
        ChapterHash(
            (self.fingerprints[document.get()] ^ (range.end - range.start).rotate_left(32)) as i64,
        )
    }
}

/// The stored records of one work's books.
pub struct RecordStore {
    path: PathBuf,
    version: i32,
}

impl RecordStore {
    /// The store in a work's private folder. Records of any other `version` are dropped.
    pub fn within(private_folder: &Path, version: i32) -> Self {
        Self { path: private_folder.join(FILE), version }
    }

    /// The chapters of a book that have a record.
    pub fn hashes(&self, book: &str) -> HashSet<ChapterHash> {
        self.with(false, |db| hashes(db, book)).unwrap_or_default()
    }

    /// The sound records among those of these chapters.
    pub fn load(&self, book: &str, chapters: &[ChapterHash]) -> Vec<(ChapterHash, Vec<u8>)> {
        let load = |db: &Connection| {
            let mut query = db.prepare("SELECT data FROM records WHERE book = ? AND hash = ?")?;
            let mut found = Vec::new();
            for &hash in chapters {
                if let Some(row) = query.query((book, hash.0))?.next()? {
                    let bytes = unseal(hash.0, row.get_ref(0)?.as_blob()?).ok();
                    found.extend(bytes.map(|bytes| (hash, bytes.to_vec())));
                }
            }
            Ok(found)
        };
        self.with(false, load).unwrap_or_default()
    }

    /// Adds records to a book.
    pub fn store(&self, book: &str, records: Vec<(ChapterHash, Vec<u8>)>) {
        self.with(true, |db| {
            let mut insert = db.prepare("REPLACE INTO records VALUES (?, ?, ?)")?;
            records.into_iter().try_for_each(|(hash, bytes)| {
                insert.execute((book, hash.0, Blob::seal(bytes).bound_to(hash.0).0)).map(drop)
            })
        });
    }

    /// Drops the records of a book's other chapters than these, and those of books that are gone.
    pub fn retain(
        &self,
        book: &str,
        chapters: &HashSet<ChapterHash>,
        is_book: impl Fn(&str) -> bool,
    ) {
        self.with(false, |db| {
            for hash in hashes(db, book)?.difference(chapters) {
                db.execute("DELETE FROM records WHERE book = ? AND hash = ?", (book, hash.0))?;
            }
            let mut books = db.prepare("SELECT DISTINCT book FROM records")?;
            let books: Vec<String> =
                books.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            for gone in books.iter().filter(|book| !is_book(book)) {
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

fn hashes(db: &Connection, book: &str) -> rusqlite::Result<HashSet<ChapterHash>> {
    let mut query = db.prepare("SELECT hash FROM records WHERE book = ?")?;
    query.query_map([book], |row| row.get(0).map(ChapterHash))?.collect()
}
