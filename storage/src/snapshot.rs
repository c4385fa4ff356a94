//! A snapshot: one whole revision, held by a read transaction for as long as it lives.

use std::any::Any;
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::blob::decode;
use crate::pool::Leases;
use crate::segment::find_term;
use crate::{
    BlobId, Block, Catalog, FileDetail, FileEntry, Keeping, Postings, StorageError, StoredText,
    TextReader, cache, schema,
};

/// A process that has looked up this many terms will look up more, so it reads whole blocks of
/// them, in as many segments as fit in the cache.
const READ_AHEAD_AFTER: u64 = 100;
/// What those blocks may take of the cache.
const READ_AHEAD_BYTES: u64 = 128 << 20;
static LOOKUPS: AtomicU64 = AtomicU64::new(0);

/// One whole revision, which threads may share. Drop it soon: the log
/// of a busy index cannot be emptied past it.
#[derive(Default)]
pub struct Snapshot {
    pub(crate) catalog: Arc<Catalog>,
    /// `None` before the first build.
    pub(crate) leases: Option<Box<Leases>>,
    pub(crate) guard: Option<Guard>,
}

/// Asked before each read; its error ends the query.
pub type Guard = Box<dyn Fn() -> Result<(), StorageError> + Send + Sync>;

impl Deref for Snapshot {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        &self.catalog
    }
}

impl Snapshot {
    /// Every long query keeps reading, so this bounds them all.
    pub fn guarded_by(self, guard: Guard) -> Self {
        Self { guard: Some(guard), ..self }
    }

    /// The catalog alone, which can be kept without holding the revision open.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// The layout of a file's text, through the cache.
    pub fn detail(&self, file: &FileEntry) -> Result<Arc<FileDetail>, StorageError> {
        self.cached((file.id.0, (0, 0)), || {
            self.read(file.id.0, |bytes| {
                Ok((decode(bytes)?, size_of::<FileDetail>() + 3 * bytes.len()))
            })
        })
    }

    /// For a pass over many files that keeps what it needs: it would only flood the cache.
    pub fn uncached_detail(&self, file: &FileEntry) -> Result<FileDetail, StorageError> {
        self.read(file.id.0, decode)
    }

    /// `range` must fall on character boundaries. Within one passage nothing is copied.
    pub fn text(&self, detail: &FileDetail, range: Range<u64>) -> Result<StoredText, StorageError> {
        TextReader::new(self, Keeping::All).text(detail, range)
    }

    /// The passages that hold a term.
    pub fn postings(&self, term: &str) -> Result<Postings<'_>, StorageError> {
        let mut postings = Postings::new(self);
        let is_busy = LOOKUPS.fetch_add(1, Relaxed) > READ_AHEAD_AFTER;
        let mut room = READ_AHEAD_BYTES;
        for view in self.segments() {
            let reads_ahead = is_busy && view.segment.block_bytes <= room;
            room -= if reads_ahead { view.segment.block_bytes } else { 0 };
            let Some((block, part)) = view.segment.block_for(term.as_bytes()) else { continue };
            let (read, restart) =
                if reads_ahead { (block, part.start) } else { (block.part(part), 0) };
            let bytes = self.cached_block(read)?;
            if let Some(start) = find_term(&bytes, restart, term.as_bytes()) {
                postings.push(view.passages.clone(), block, bytes, start);
            }
        }
        Ok(postings)
    }

    pub(crate) fn cached_block(&self, block: Block) -> Result<Arc<Vec<u8>>, StorageError> {
        self.cached(block.key(), || Ok((self.read_block(block)?, block.length as usize)))
    }

    pub(crate) fn cached<T: Any + Send + Sync>(
        &self,
        (row, extent): (BlobId, cache::Extent),
        load: impl FnOnce() -> Result<(T, usize), StorageError>,
    ) -> Result<Arc<T>, StorageError> {
        self.ask_guard()?;
        cache::get_or_load((self.catalog.state.epoch, row, extent), load)
    }

    pub(crate) fn ask_guard(&self) -> Result<(), StorageError> {
        self.guard.as_ref().map_or(Ok(()), |guard| guard())
    }

    pub(crate) fn read_block(&self, block: Block) -> Result<Vec<u8>, StorageError> {
        let mut bytes = Vec::with_capacity(block.length as usize);
        for (row, own) in block.pieces() {
            self.read(row, |row| {
                bytes.extend_from_slice(&row[own]);
                Ok(())
            })?;
        }
        Ok(bytes)
    }

    fn read<T>(
        &self,
        id: BlobId,
        take: impl FnOnce(&[u8]) -> Result<T, StorageError>,
    ) -> Result<T, StorageError> {
        let leases =
            self.leases.as_ref().ok_or_else(|| StorageError::Damaged("it has no file".into()))?;
        leases.with(|lease| {
            schema::read_blob(lease, id, take)
                .inspect_err(|error| lease.note_damage(self.state.epoch, error))
        })
    }
}
