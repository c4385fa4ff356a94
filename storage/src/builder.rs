//! Builds a worker's segments, each from one batch of passages or from several.
//!
//! Memory bounds a batch, and a query looks for each term in every segment. So the batches of a
//! large build wait in a spill file, and only what they add up to goes into the index.

use crate::merge::{Source, merge_terms};
use crate::segment::{BlockSink, Segment};
use crate::spill::Spill;
use crate::{Outbox, SegmentId, SegmentWriter, Selection, StorageError};

/// Builds one worker's segments.
pub struct SegmentBuilder<'a> {
    outbox: &'a Outbox,
    id: Option<SegmentId>,
    spill: Option<Spill>,
    spilled: Vec<Segment>,
    passages: u32,
}

impl<'a> SegmentBuilder<'a> {
    /// A builder that sends its segments to `outbox`.
    pub fn new(outbox: &'a Outbox) -> Self {
        Self { outbox, id: None, spill: None, spilled: Vec::new(), passages: 0 }
    }

    /// The open segment, and the number in it of the next batch's first passage.
    pub fn position(&mut self) -> (SegmentId, u32) {
        (*self.id.get_or_insert_with(|| self.outbox.reserve_segment()), self.passages)
    }

    /// Adds a batch that is not the segment's last. `write` numbers its passages from 0.
    pub fn add(
        &mut self,
        lengths: Vec<u16>,
        write: impl FnOnce(&mut SegmentWriter) -> Result<(), StorageError>,
    ) -> Result<(), StorageError> {
        let spill = self.spill.take().map_or_else(|| Spill::new(&self.outbox.folder), Ok)?;
        let mut writer = SegmentWriter::new(BlockSink::Spill(self.spill.insert(spill)));
        write(&mut writer)?;
        self.passages += lengths.len() as u32;
        self.spilled.push(writer.finish(lengths)?);
        Ok(())
    }

    /// Adds a last batch and sends the segment. Until then, files with passages in it cannot be
    /// reused after a crash.
    pub fn finish(
        &mut self,
        mut lengths: Vec<u16>,
        write: impl FnOnce(&mut SegmentWriter) -> Result<(), StorageError>,
        keep_going: impl Fn() -> Result<(), StorageError>,
    ) -> Result<(), StorageError> {
        let mut writer = SegmentWriter::new(BlockSink::Index(self.outbox));
        if self.spilled.is_empty() {
            write(&mut writer)?;
        } else {
            self.add(lengths, write)?;
            lengths = self.join_spilled(&mut writer, keep_going)?;
        }
        let (id, _) = self.position();
        (self.id, self.passages) = (None, 0);
        self.outbox.put_segment(id, &writer.finish(lengths)?)
    }

    /// Returns the lengths of all the passages.
    fn join_spilled(
        &mut self,
        writer: &mut SegmentWriter,
        keep_going: impl Fn() -> Result<(), StorageError>,
    ) -> Result<Vec<u16>, StorageError> {
        let (batches, mut lengths) = (std::mem::take(&mut self.spilled), Vec::new());
        let Some(spill) = &mut self.spill else { return Ok(lengths) };
        let sources = batches.iter().map(|segment| {
            let first = lengths.len() as u32;
            lengths.extend(&segment.lengths);
            Source { passages: first..lengths.len() as u32, segment }
        });
        let (sources, all) = (sources.collect(), Selection::from(0..self.passages));
        let read = |block| keep_going().and_then(|()| spill.read(block));
        merge_terms(sources, &all, read, writer)?;
        spill.clear();
        Ok(lengths)
    }
}
