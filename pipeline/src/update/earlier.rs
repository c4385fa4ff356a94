//! The slices that the index holds of a long file, for its next reading to take over.
//!
//! A web novel is one huge file, and an edit changes one slice of it. The others keep their blocks
//! of text and their postings, and only move.

use std::sync::Arc;

use foldhash::HashMap;
use inkdex_storage::{Block, FileDetail, FileEntry, SliceHash, Snapshot, StorageError};
use parking_lot::Mutex;

use super::extract::Stored;

/// The reading of a file that a run replaces.
pub(super) struct Earlier<'a> {
    entry: &'a FileEntry,
    pub detail: Arc<FileDetail>,
    /// Each slice can be taken once, since a passage has one place.
    free: Mutex<HashMap<SliceHash, usize>>,
}

impl<'a> Earlier<'a> {
    /// Without `is_kept`, the run writes a new index, and no slice can be taken over.
    pub fn of(
        snapshot: &Snapshot,
        entry: &'a FileEntry,
        is_kept: bool,
    ) -> Result<Self, StorageError> {
        let detail = snapshot.detail(entry)?;
        let hashes = detail.slices.iter().map(|slice| slice.1).filter(|_| is_kept);
        Ok(Self { entry, free: Mutex::new(hashes.zip(0..).collect()), detail })
    }

    /// What is stored of the slice with this hash, moved so that it begins at `start`.
    pub fn take(&self, hash: SliceHash, start: u64) -> Option<Stored> {
        let (index, detail) = (self.free.lock().remove(&hash)?, &self.detail);
        let bytes = detail.range_of(&detail.slices, index);
        let first_from = |offset| detail.blocks.partition_point(|block| block.0 < offset);
        let blocks = &detail.blocks[first_from(bytes.start)..first_from(bytes.end)];
        let moved = |&(offset, block): &(u64, Block)| (offset - bytes.start + start, block);
        let blobs = self.entry.text_blobs.get(index)?.clone();
        let parts = self.entry.parts_of(detail.passages_in(bytes.clone())).collect();
        Some(Stored { blocks: blocks.iter().map(moved).collect(), blobs, parts })
    }
}
