//! The workers' end of the channel to the writer.
//!
//! Blobs get their ids in the order of sending, so the writer appends them, and a file's row is
//! never stored before the blobs that it refers to.

use std::ops::Range;
use std::path::PathBuf;

use crossbeam_channel::{Receiver, Sender};
use foldhash::HashSet;
use parking_lot::Mutex;

use crate::segment::Segment;
use crate::{
    Blob, BlobId, Destination, FileDetail, FileEntry, FileId, RowId, SegmentId, StorageError,
};

const BATCH_BYTES: usize = 1 << 20;
/// With `BATCH_BYTES`, this bounds the channel in bytes.
const BATCHES_IN_FLIGHT: usize = 48;
/// A live index is written through its log, more slowly than it is fed, so its channel stays full.
const LIVE_BATCHES_IN_FLIGHT: usize = 8;

#[derive(Default)]
pub(crate) struct Batch {
    pub blobs: Vec<(i64, Blob)>,
    pub files: Vec<(i64, Blob)>,
    pub bytes: usize,
    /// Above every id handed out so far.
    pub next_id: i64,
    /// Commit after this batch, so that a crash does not lose it.
    pub checkpoint: bool,
}

/// What this run has sent, for the writer to tell what it replaces from what it keeps.
#[derive(Default)]
pub(crate) struct Sent {
    pub file_count: i64,
    /// The first id of each run of older blobs that a file which was sent goes on using.
    pub carried_over: HashSet<i64>,
    pub segments: HashSet<SegmentId>,
    pub untidy: bool,
}

/// The workers' end of the channel to the writer.
pub struct Outbox {
    /// The index's, where workers may spill.
    pub(crate) folder: PathBuf,
    first_id: i64,
    sender: Sender<Batch>,
    open: Mutex<(Batch, Sent)>,
}

impl Outbox {
    pub(crate) fn new(
        folder: PathBuf,
        first_id: i64,
        destination: Destination,
    ) -> (Self, Receiver<Batch>) {
        let (sender, receiver) = crossbeam_channel::bounded(match destination {
            Destination::Live => LIVE_BATCHES_IN_FLIGHT,
            Destination::Draft => BATCHES_IN_FLIGHT,
        });
        let open = Mutex::new((Batch { next_id: first_id, ..Batch::default() }, Sent::default()));
        (Self { folder, first_id, sender, open }, receiver)
    }

    /// Stores blobs under consecutive ids.
    pub(crate) fn put_all(&self, blobs: Vec<Blob>) -> Result<Range<BlobId>, StorageError> {
        let batch = &mut self.open.lock().0;
        let first = batch.next_id;
        for blob in blobs {
            let id = batch.admit(blob.0.len());
            batch.blobs.push((id, blob.bound_to(id)));
            self.send_if_due(batch)?;
        }
        Ok(BlobId(first)..BlobId(batch.next_id))
    }

    /// Sends a file's detail, and returns the id that it gets.
    pub fn put_detail(&self, detail: &FileDetail) -> Result<FileId, StorageError> {
        Ok(FileId(self.put_all(vec![Blob::of(detail)?])?.start))
    }

    pub(crate) fn reserve_segment(&self) -> SegmentId {
        SegmentId(BlobId(self.open.lock().0.admit(0)))
    }

    pub(crate) fn put_segment(&self, id: SegmentId, segment: &Segment) -> Result<(), StorageError> {
        let blob = Blob::of(segment)?;
        let batch = &mut self.open.lock().0;
        batch.admit(blob.0.len());
        batch.blobs.push((id.0.0, blob.bound_to(id.0.0)));
        self.send_if_due(batch)
    }

    /// Rows for `count` files. In reading order, they spare each reader of the catalog its sorting.
    pub fn reserve_rows(&self, count: usize) -> impl Fn(usize) -> RowId + use<> {
        let batch = &mut self.open.lock().0;
        let first = batch.next_id;
        batch.next_id += count as i64;
        move |index| RowId(first + index as i64)
    }

    /// Stores a file's row, unseen until the run is published.
    pub fn stage(&self, file: &FileEntry) -> Result<(), StorageError> {
        self.stage_in(self.reserve_rows(1)(0), file)
    }

    /// Sends a file's entry, to be stored in a row that was kept for it.
    pub fn stage_in(&self, RowId(id): RowId, file: &FileEntry) -> Result<(), StorageError> {
        let blob = Blob::of(file)?;
        let (batch, sent) = &mut *self.open.lock();
        sent.file_count += 1;
        sent.segments.extend(file.parts.iter().map(|part| part.segment));
        sent.carried_over
            .extend(file.blobs().map(|ids| ids.start).filter(|&id| id < self.first_id));
        batch.admit(blob.0.len());
        batch.files.push((id, blob.bound_to(id)));
        self.send_if_due(batch)
    }

    /// Has the writer commit what was sent so far, for a run that is killed to pick up.
    pub fn checkpoint(&self) -> Result<(), StorageError> {
        let batch = &mut self.open.lock().0;
        batch.checkpoint = true;
        self.send_if_due(batch)
    }

    /// Says that some blobs were sent for a file that then failed, so that they are swept up.
    pub fn abandon_blobs(&self) {
        self.open.lock().1.untidy = true;
    }

    /// Closes the channel and returns what was not yet sent.
    pub(crate) fn close(self) -> (Batch, Sent) {
        self.open.into_inner()
    }

    fn send_if_due(&self, batch: &mut Batch) -> Result<(), StorageError> {
        if batch.bytes < BATCH_BYTES && !batch.checkpoint {
            return Ok(());
        }
        let empty = Batch { next_id: batch.next_id, ..Batch::default() };
        self.sender.send(std::mem::replace(batch, empty)).map_err(|_| StorageError::WriterGone)
    }
}

impl Batch {
    fn admit(&mut self, bytes: usize) -> i64 {
        self.bytes += bytes + 64;
        self.next_id += 1;
        self.next_id - 1
    }
}
