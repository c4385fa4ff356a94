//! The writer: sole owner of the read-write connection. It only stores what workers made.
//!
//! Invariant: rows are stored above the published mark, where no reader looks, and one
//! transaction moves the mark and deletes what they replace. A crash leaves the last revision,
//! and whatever was stored for the next.

use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cpu_time::ThreadTime;
use crossbeam_channel::Receiver;
use rusqlite::Connection;

use crate::check::check_rows;
use crate::flusher::flush_at_each;
use crate::outbox::{Batch, Sent};
use crate::schema::{self, State};
use crate::{Catalog, FileEntry, Index, Outbox, StorageError, WriteLock, garbage};

/// How much is written before the system is asked to start putting it on disk.
const FLUSH_BYTES: usize = 4 << 20;
/// How much an update of the live index may put in its log before it commits, unseen.
const LOG_BYTES: usize = 32 << 20;
/// About what a file's row takes.
const ROW_BYTES: u64 = 200;

/// Where a writer's rows go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Add to the index as it is.
    Live,
    /// Build a whole new index beside it.
    Draft,
}

/// What a run changes, besides the rows that it staged.
#[derive(Default)]
pub struct Publication {
    /// Published files that were deleted or staged anew.
    pub retired: Vec<Arc<FileEntry>>,
    /// False when every answer stays the same, as after a merge or a touch.
    pub new_revision: bool,
}

/// The one writer of an index.
pub struct Writer<'a> {
    index: &'a Index,
    lock: &'a WriteLock,
    destination: Destination,
    /// What this run adds to: empty for a draft.
    base: Arc<Catalog>,
    db: Connection,
    state: State,
    reused: i64,
}

impl<'a> Writer<'a> {
    /// `current` must have been read under the lock.
    pub fn begin(
        index: &'a Index,
        lock: &'a WriteLock,
        current: &Arc<Catalog>,
        destination: Destination,
    ) -> Result<Self, StorageError> {
        let (db, state, base) = match destination {
            Destination::Live => {
                index.drop_draft(lock)?;
                let db = schema::open(index.path())?;
                db.execute_batch(
                    "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 256;
                     PRAGMA journal_size_limit = 4194304; BEGIN IMMEDIATE",
                )?;
                let state = State::read(&db)?;
                (db, state, current.clone())
            }
            Destination::Draft => {
                let (db, state) = match resume_draft(index, current.state) {
                    Some(resumed) => resumed,
                    None => start_draft(index, current.state)?,
                };
                (db, state, Arc::default())
            }
        };
        Ok(Self { index, lock, destination, base, db, state, reused: 0 })
    }

    /// Keeps the whole files that an unfinished run stored, if `still_true`, and drops its other rows.
    pub fn reuse(
        &mut self,
        mut still_true: impl FnMut(&FileEntry) -> bool,
    ) -> Result<Vec<Arc<FileEntry>>, StorageError> {
        let mut kept = Vec::new();
        for file in schema::read_files(&self.db, self.state.published..i64::MAX)? {
            let mut whole = true;
            for part in &file.parts {
                whole &= schema::has_blob(&self.db, part.segment.0)?;
            }
            // A row that only restamps or moves a published file is cheap to make again.
            if whole && file.id.0.0 >= self.state.published && still_true(&file) {
                kept.push(file);
            } else {
                self.db.prepare_cached("DELETE FROM files WHERE id = ?")?.execute([file.row.0])?;
            }
        }
        self.reused = kept.len() as i64;
        Ok(kept)
    }

    /// Stores what `produce` sends, on a thread of its own, then publishes it. Call [`Self::reuse`]
    /// first. Returns the CPU time that storing took.
    pub fn run<E: From<StorageError>>(
        mut self,
        produce: impl FnOnce(&Outbox) -> Result<Publication, E>,
    ) -> Result<Duration, E> {
        let inherited_garbage = self.state.untidy;
        let folder = self.index.draft_path().with_file_name("");
        let (outbox, inbox) = Outbox::new(folder, self.state.next_id, self.destination);
        let (produced, (last, mut sent), stored) = std::thread::scope(|scope| {
            let writer = scope.spawn(|| self.store_all(inbox));
            let produced = produce(&outbox);
            (
                produced,
                outbox.close(),
                writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        });
        // The writer's error comes first: it is why the workers stopped.
        let (storing, publication) = (stored?, produced?);
        let started = ThreadTime::now();
        sent.untidy |= inherited_garbage;
        self.store(&last)?;
        self.publish(&publication, &sent)?;
        Ok(storing + started.elapsed())
    }

    fn store_all(&mut self, inbox: Receiver<Batch>) -> Result<Duration, StorageError> {
        let started = ThreadTime::now();
        let (nudge, nudges) = crossbeam_channel::bounded(1);
        // Closing a second handle drops a process's locks on a file; nobody else opens a draft.
        let draft = (self.destination == Destination::Draft)
            .then(|| File::options().write(true).open(self.index.draft_path()))
            .transpose()?;
        std::thread::scope(|scope| {
            let flusher = draft.map(|draft| scope.spawn(move || flush_at_each(nudges, &draft)));
            let (mut unflushed, mut uncommitted) = (0, 0);
            for batch in inbox {
                self.store(&batch)?;
                (unflushed, uncommitted) = (unflushed + batch.bytes, uncommitted + batch.bytes);
                if batch.checkpoint
                    || (self.destination == Destination::Live && uncommitted > LOG_BYTES)
                {
                    State { untidy: true, ..self.state }.write(&self.db)?;
                    self.db.execute_batch("COMMIT; BEGIN IMMEDIATE")?;
                    uncommitted = 0;
                } else if unflushed > FLUSH_BYTES && nudge.try_send(()).is_ok() {
                    unflushed = 0;
                }
            }
            drop(nudge);
            flusher
                .map(|flusher| {
                    flusher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .transpose()?;
            Ok(started.elapsed())
        })
    }

    fn store(&mut self, batch: &Batch) -> Result<(), StorageError> {
        for (sql, rows) in [
            ("INSERT INTO blobs VALUES (?, ?)", &batch.blobs),
            ("INSERT INTO files VALUES (?, ?)", &batch.files),
        ] {
            let mut insert = self.db.prepare_cached(sql)?;
            for (id, blob) in rows {
                insert.execute((id, &blob.0))?;
            }
        }
        self.state.next_id = batch.next_id;
        Ok(())
    }

    fn publish(self, publication: &Publication, sent: &Sent) -> Result<(), StorageError> {
        let Self { db, state, base, .. } = self;
        let retired =
            if self.destination == Destination::Live { &publication.retired[..] } else { &[] };
        for file in retired {
            db.prepare_cached("DELETE FROM files WHERE id = ?")?.execute([file.row.0])?;
        }
        let freed = if sent.untidy {
            garbage::sweep(&db)?
        } else {
            garbage::release(&db, &base, retired, sent)?
        };
        let revision = match publication.new_revision {
            true => state.revision.max(self.index.last_revision(self.lock) as i64) + 1,
            false => state.revision,
        };
        // One id is spent so that the mark moves even when files were only deleted.
        let next_id = state.next_id + 1;
        State {
            published: next_id,
            next_id,
            revision,
            freed: state.freed + freed + retired.len() as u64 * ROW_BYTES,
            file_count: state.file_count + self.reused + sent.file_count - retired.len() as i64,
            untidy: false,
            ..state
        }
        .write(&db)?;
        db.execute_batch("COMMIT")?;
        if self.destination == Destination::Draft {
            schema::finish_draft(db, &self.index.draft_path())?;
            self.index.install_draft(self.lock, || true)?;
        }
        self.lock.record_revision(revision);
        Ok(())
    }
}

/// A draft that was begun on the current revision and not finished. Anything else there is junk.
fn resume_draft(index: &Index, current: State) -> Option<(Connection, State)> {
    let db = schema::open(&index.draft_path()).ok()?;
    let state = State::read(&db)
        .ok()
        .filter(|state| state.published == state.epoch && state.revision == current.revision)?;
    check_rows(&db, |_| Ok(())).ok()?;
    db.execute_batch("PRAGMA synchronous = OFF; BEGIN IMMEDIATE").ok()?;
    Some((db, state))
}

fn start_draft(index: &Index, current: State) -> Result<(Connection, State), StorageError> {
    let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as i64);
    let epoch = now.max(current.next_id + 1);
    let state = State {
        epoch,
        published: epoch,
        next_id: epoch,
        revision: current.revision,
        ..State::default()
    };
    Ok((schema::create(&index.empty_draft()?)?, state))
}
