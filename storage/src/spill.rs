//! A nameless file that holds a worker's batches until they are joined into a segment.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use crate::pack::ROW_BYTES;
use crate::{BlobId, Block, StorageError};

/// Rows numbered from 0. The system deletes the file however the process ends.
pub(crate) struct Spill {
    file: File,
    next_row: BlobId,
}

impl Spill {
    pub fn new(folder: &Path) -> Result<Self, StorageError> {
        Ok(Self { file: tempfile::tempfile_in(folder)?, next_row: BlobId::default() })
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<Range<BlobId>, StorageError> {
        let first = self.next_row;
        self.at(first, 0)?.write_all(bytes)?;
        self.next_row = first.after(bytes.len().div_ceil(ROW_BYTES));
        Ok(first..self.next_row)
    }

    pub fn read(&self, block: Block) -> Result<Vec<u8>, StorageError> {
        let mut bytes = vec![0; block.length as usize];
        self.at(block.row, block.offset)?.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Keeps the room, which is quicker to write over than to get again.
    pub fn clear(&mut self) {
        self.next_row = BlobId::default();
    }

    fn at(&self, row: BlobId, offset: u16) -> Result<&File, StorageError> {
        (&self.file).seek(SeekFrom::Start(row.0 as u64 * ROW_BYTES as u64 + u64::from(offset)))?;
        Ok(&self.file)
    }
}
