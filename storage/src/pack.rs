//! Packs: blocks of any size, end to end, cut into rows that fill their pages exactly.
//!
//! With a row for each block, a sixth of the file would be the unused ends of pages.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::blob::Blob;
use crate::cache::Extent;
use crate::list::Chunk;
use crate::schema::PAGE_BYTES;
use crate::{BlobId, Outbox, StorageError};

/// Two rows fill a page, with their keys, headers and checksums.
pub(crate) const ROW_BYTES: usize = PAGE_BYTES / 2 - 28;

/// Where a block is. It may run on into the rows that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Block {
    pub(crate) row: BlobId,
    pub(crate) offset: u16,
    pub(crate) length: u32,
}

impl Block {
    pub(crate) fn part(self, bytes: Range<usize>) -> Self {
        let start = usize::from(self.offset) + bytes.start;
        Self {
            row: self.row.after(start / ROW_BYTES),
            offset: (start % ROW_BYTES) as u16,
            length: bytes.len() as u32,
        }
    }

    /// A chunk of the list whose head opens this block.
    pub(crate) fn chunk(self, &Chunk { distance, length, .. }: &Chunk) -> Self {
        let start = i64::from(self.offset) - i64::from(distance);
        let row = BlobId(self.row.0 + start.div_euclid(ROW_BYTES as i64));
        Self { row, offset: start.rem_euclid(ROW_BYTES as i64) as u16, length }
    }

    pub(crate) fn key(self) -> (BlobId, Extent) {
        (self.row, (self.offset, self.length))
    }

    /// Each of its rows, with the bytes of that row that are its own.
    pub(crate) fn pieces(self) -> impl Iterator<Item = (BlobId, Range<usize>)> {
        let (start, end) =
            (usize::from(self.offset), usize::from(self.offset) + self.length as usize);
        (0..end.div_ceil(ROW_BYTES)).map(move |index| {
            let before = index * ROW_BYTES;
            (self.row.after(index), start.saturating_sub(before)..ROW_BYTES.min(end - before))
        })
    }
}

/// Keeps its memory from one use to the next.
#[derive(Default)]
pub struct Pack {
    /// The closed blocks, then the open one.
    pub(crate) bytes: Vec<u8>,
    pub(crate) closed: Vec<Range<usize>>,
    open_start: usize,
    compressed: Vec<u8>,
}

impl Pack {
    /// Compresses a run of whole passages as one block.
    pub fn add_text(&mut self, text: &str) -> Result<(), StorageError> {
        let room = lz4_flex::block::get_maximum_output_size(text.len());
        self.compressed.resize(self.compressed.len().max(room), 0);
        let length = lz4_flex::block::compress_into(text.as_bytes(), &mut self.compressed)
            .map_err(|error| StorageError::Io(error.to_string()))?;
        self.bytes.extend((text.len() as u32).to_le_bytes());
        self.bytes.extend_from_slice(&self.compressed[..length]);
        self.close_block(&[]);
        Ok(())
    }

    pub(crate) fn open_length(&self) -> usize {
        self.bytes.len() - self.open_start
    }

    /// `following` goes after the block, and belongs to none.
    pub(crate) fn close_block(&mut self, following: &[u8]) {
        if self.open_length() > 0 {
            self.closed.push(self.open_start..self.bytes.len());
        }
        self.bytes.extend_from_slice(following);
        self.open_start = self.bytes.len();
    }

    /// Empties the pack. Returns where its blocks went, and the rows that they take.
    pub fn send(&mut self, outbox: &Outbox) -> Result<(Vec<Block>, Range<BlobId>), StorageError> {
        self.drain(|bytes| outbox.put_all(bytes.chunks(ROW_BYTES).map(Blob::copy_of).collect()))
    }

    /// As [`Self::send`], to wherever `store` keeps rows.
    pub(crate) fn drain(
        &mut self,
        store: impl FnOnce(&[u8]) -> Result<Range<BlobId>, StorageError>,
    ) -> Result<(Vec<Block>, Range<BlobId>), StorageError> {
        let rows = store(&self.bytes)?;
        self.bytes.clear();
        self.open_start = 0;
        let blocks = self.closed.drain(..).map(|block| Block {
            row: rows.start.after(block.start / ROW_BYTES),
            offset: (block.start % ROW_BYTES) as u16,
            length: block.len() as u32,
        });
        Ok((blocks.collect(), rows))
    }
}

/// The text of a block that [`Pack::add_text`] made.
pub(crate) fn unpack_text(block: &[u8]) -> Result<String, StorageError> {
    let damaged = || StorageError::Damaged("a block of text cannot be unpacked".into());
    let text = lz4_flex::block::decompress_size_prepended(block).map_err(|_| damaged())?;
    Ok(simdutf8::basic::from_utf8(&text).map_err(|_| damaged())?.to_owned())
}
