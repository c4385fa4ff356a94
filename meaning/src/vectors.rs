//! A work's vectors: computed in batches, and stored under the hash of each window.
//!
//! Invariant: each batch is stored before the next begins. So a run that is stopped loses one batch
//! at most, and a window whose text is unchanged is never embedded twice.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::JoinHandle;

use foldhash::HashSet;
use inkdex_storage::{RecordStore, Snapshot, StorageError};
use parking_lot::Mutex;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::ModelError;
use crate::language::Language;
use crate::model::{Runner, Vector};
use crate::table::{Pending, Table};
use crate::windows::{WindowHash, language_of};

const FILE: &str = "vectors.sqlite";
/// Raise it when a vector is computed or encoded differently.
const VERSION: i32 = 1;
/// Its presence says that the user wants the work embedded, however large it is.
const ASKED_FILE: &str = "embed-all";
/// A work of more words than this is embedded only if the user asks.
pub(crate) const MOST_WORDS: u64 = 2_000_000;
/// How many windows each thread embeds between two writes.
const BATCH: usize = 32;

/// The vectors of one work, and the thread that adds to them.
pub struct Vectors {
    folder: PathBuf,
    records: RecordStore<WindowHash>,
    /// Whether the process stays, so that embedding can go on after a call has ended.
    pub(crate) is_served: bool,
    /// A version of the catalog, and the language of most of it.
    language: Mutex<((i64, i64), Option<Language>)>,
    table: Mutex<Option<Arc<Table>>>,
    background: Mutex<Option<JoinHandle<Result<(), ModelError>>>>,
    /// How many runs in the background have ended.
    pub(crate) runs: AtomicU64,
}

impl Vectors {
    /// The vectors in a work's private folder. Nothing is read until a model needs it.
    pub fn kept_in(folder: &Path, is_served: bool) -> Self {
        Self {
            folder: folder.into(),
            records: RecordStore::at(folder.join(FILE), VERSION),
            is_served,
            language: Mutex::default(),
            table: Mutex::default(),
            background: Mutex::default(),
            runs: AtomicU64::default(),
        }
    }

    /// Has the work embedded from now on, however large it is.
    pub fn lift_limit(&self) -> io::Result<()> {
        match File::create_new(self.folder.join(ASKED_FILE)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => Ok(()),
        }
    }

    pub(crate) fn is_too_large(&self, snapshot: &Snapshot) -> bool {
        snapshot.total_length(snapshot.live()) > MOST_WORDS
            && !self.folder.join(ASKED_FILE).exists()
    }

    /// The language of most of a revision.
    pub(crate) fn language(&self, snapshot: &Snapshot) -> Result<Option<Language>, StorageError> {
        let mut known = self.language.lock();
        if known.0 != snapshot.version() {
            *known = (snapshot.version(), language_of(snapshot)?);
        }
        Ok(known.1)
    }

    /// A revision's table, with every vector that is stored, and the hashes that have none.
    pub(crate) fn table(
        &self,
        snapshot: &Snapshot,
        runner: Arc<Runner>,
    ) -> Result<(Arc<Table>, HashSet<WindowHash>), StorageError> {
        let mut latest = self.table.lock();
        let table = match &*latest {
            Some(table)
                if table.catalog.version() == snapshot.version()
                    && Arc::ptr_eq(&table.runner, &runner) =>
            {
                table.clone()
            }
            earlier => Arc::new(Table::new(snapshot, runner, earlier.as_deref())?),
        };
        *latest = Some(table.clone());
        let mut missing = table.missing();
        if !missing.is_empty() {
            self.load(&table, &Vec::from_iter(missing));
            missing = table.missing();
        }
        Ok((table, missing))
    }

    fn load(&self, table: &Table, hashes: &[WindowHash]) {
        let stored = self.records.load(&table.runner.model.fingerprint(), hashes).into_iter();
        let whole = stored.filter(|(_, bytes)| bytes.len() == 2 * table.runner.shape().hidden_size);
        table.vectors.write().extend(whole.map(|(hash, bytes)| {
            (hash, Vector(bytes.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)).collect()))
        }));
    }

    /// Embeds and stores one batch, less what another process has stored meanwhile.
    fn embed_batch(
        &self,
        table: &Table,
        batch: &[Pending],
        pool: &ThreadPool,
    ) -> Result<(), ModelError> {
        self.load(table, &Vec::from_iter(batch.iter().map(|(hash, _)| *hash)));
        let embedded = batch
            .par_iter()
            .with_max_len(1)
            .filter(|(hash, _)| !table.vectors.read().contains_key(hash))
            .map(|(hash, text)| Ok((*hash, table.runner.embed_passage(text)?)));
        let vectors = pool.install(|| embedded.collect::<Result<Vec<_>, ModelError>>())?;
        let encoded = vectors.iter().map(|(hash, vector)| {
            (*hash, vector.0.iter().flat_map(|value| value.to_le_bytes()).collect())
        });
        self.records.store(&table.runner.model.fingerprint(), encoded.collect());
        table.vectors.write().extend(vectors);
        Ok(())
    }

    /// Embeds on `threads` threads, or on all, and reports before each batch how many are done.
    pub(crate) fn embed(
        &self,
        table: &Table,
        pending: &[Pending],
        threads: Option<usize>,
        progress: &dyn Fn(usize),
    ) -> Result<(), ModelError> {
        let pool = pool(threads)?;
        let size = BATCH * pool.current_num_threads();
        pending.chunks(size).enumerate().try_for_each(|(index, batch)| {
            progress(index * size);
            self.embed_batch(table, batch, &pool)
        })
    }

    /// Drops the vectors of text that is gone, and of other models. False if some are not stored.
    pub(crate) fn tidy(&self, table: &Table) -> bool {
        let (model, hashes) = (table.runner.model.fingerprint(), table.hashes());
        table.vectors.write().retain(|hash, _| hashes.contains(hash));
        self.records.retain(&model, &hashes, |other| other == model);
        self.records.hashes(&model).len() == hashes.len()
    }

    /// Embeds on half of the cores while the work stays open, unless that is under way. The error
    /// is that of the last such run.
    pub(crate) fn embed_in_background(
        self: &Arc<Self>,
        table: Arc<Table>,
        pending: impl FnOnce(&Table) -> Result<Vec<Pending>, StorageError>,
    ) -> Result<Option<ModelError>, StorageError> {
        let mut background = self.background.lock();
        if background.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return Ok(None);
        }
        if let Some(Ok(Err(error))) = background.take().map(JoinHandle::join) {
            return Ok(Some(error));
        }
        let (pending, owner) = (pending(&table)?, Arc::downgrade(self));
        let run = move || {
            let threads =
                std::thread::available_parallelism().map_or(1, |all| all.get().div_ceil(2));
            let pool = pool(Some(threads))?;
            let is_wanted = |owner: &Arc<Self>| {
                owner
                    .table
                    .lock()
                    .as_ref()
                    .is_some_and(|it| Arc::ptr_eq(&it.vectors, &table.vectors))
            };
            for batch in pending.chunks(BATCH * threads) {
                let Some(owner) = owner.upgrade().filter(is_wanted) else { break };
                owner.embed_batch(&table, batch, &pool)?;
            }
            if let Some(owner) = owner.upgrade() {
                let latest = owner.table.lock().clone();
                latest.inspect(|latest| _ = owner.tidy(latest));
                owner.runs.fetch_add(1, Relaxed);
            }
            Ok(())
        };
        Ok(match std::thread::Builder::new().name("embed".into()).spawn(run) {
            Ok(thread) => background.replace(thread).and(None),
            Err(error) => Some(ModelError::at("the embedding thread")(error)),
        })
    }
}

/// Embedding has threads of its own, so that no query's task waits behind it.
fn pool(threads: Option<usize>) -> Result<ThreadPool, ModelError> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    pool.map_err(|error| ModelError::at("the embedding threads")(io::Error::other(error)))
}
