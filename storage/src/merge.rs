//! Joins segments into one, term by term, and leaves their dead passages behind.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;
use std::sync::Arc;

use crate::list::List;
use crate::segment::{BlockSink, Segment, TermEntry};
use crate::{
    Block, FileEntry, Outbox, Part, PassageIndex, PassageNumber, Reserved, SegmentId,
    SegmentWriter, Selection, Snapshot, StorageError,
};

/// An allowance for what a merge holds, with the rows that wait for the writer.
const BYTES_PER_PASSAGE: usize = 256;

/// A segment to merge, and the numbers that its passages go by.
pub(crate) struct Source<'a> {
    pub passages: Range<PassageNumber>,
    pub segment: &'a Segment,
}

/// Reads the terms of one segment in order, a block at a time.
struct TermCursor<'a> {
    source: Source<'a>,
    next_block: usize,
    block: Vec<u8>,
    /// Where in the block the current term's list is.
    list: Range<usize>,
}

/// Sorts as its bytes do. The number made of the first eight settles most comparisons.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Term(u64, Vec<u8>);

impl TermCursor<'_> {
    /// Turns `term` into the next term, if there is one.
    fn advance<E>(
        &mut self,
        read: impl Fn(Block) -> Result<Vec<u8>, E>,
        Term(prefix, term): &mut Term,
    ) -> Result<bool, E> {
        loop {
            if let Some(entry) = TermEntry::at(&self.block, self.list.end) {
                term.truncate(entry.shared);
                term.extend(&self.block[entry.suffix]);
                (*prefix, self.list) = (sort_prefix(term), entry.postings);
                return Ok(true);
            }
            let Some(&block) = self.source.segment.blocks.get(self.next_block) else {
                return Ok(false);
            };
            (self.block, self.next_block, self.list) = (read(block)?, self.next_block + 1, 0..0);
        }
    }

    /// Shows `visit` the current term's postings among `ranges`.
    fn visit<E>(
        &self,
        read: impl Fn(Block) -> Result<Vec<u8>, E>,
        ranges: &mut &[Range<PassageNumber>],
        visit: &mut impl FnMut(&[PassageNumber], &[u32]),
    ) -> Result<(), E> {
        let Source { passages, segment } = &self.source;
        let head = List { passages: passages.clone(), bytes: &self.block[self.list.start..] };
        let Some(chunks) = head.chunks() else {
            head.walk(ranges, &mut || false, visit);
            return Ok(());
        };
        for chunk in chunks {
            let bytes = &read(segment.blocks[self.next_block - 1].chunk(&chunk))?;
            List { passages: chunk.passages, bytes }.walk(ranges, &mut || false, visit);
        }
        Ok(())
    }
}

/// A term's first eight bytes, as a number that sorts as they do.
#[inline]
pub fn sort_prefix(term: &[u8]) -> u64 {
    let shifted = term.iter().zip([56, 48, 40, 32, 24, 16, 8, 0]);
    shifted.fold(0, |prefix, (&byte, shift)| prefix | u64::from(byte) << shift)
}

/// Numbers the selected passages from 0, in their order.
struct Renumbering<'a> {
    survivors: &'a [Range<PassageNumber>],
    /// How many passages are left out before each of those ranges.
    gaps: Vec<u32>,
}

impl<'a> Renumbering<'a> {
    fn new(survivors: &'a Selection) -> Self {
        let mut kept = 0;
        let gaps = survivors.ranges().iter().map(|range| {
            kept += range.end - range.start;
            range.end - kept
        });
        Self { gaps: gaps.collect(), survivors: survivors.ranges() }
    }

    #[inline]
    fn gap_before(&self, survivor: PassageNumber) -> u32 {
        self.gaps[self.survivors.partition_point(|range| range.end <= survivor)]
    }
}

/// Survivors keep their order, so the lists of a term need only be put end to end.
pub(crate) fn merge_terms<E: From<StorageError>>(
    sources: Vec<Source>,
    survivors: &Selection,
    read: impl Fn(Block) -> Result<Vec<u8>, E>,
    writer: &mut SegmentWriter,
) -> Result<(), E> {
    let cursor = |source| TermCursor { source, next_block: 0, block: Vec::new(), list: 0..0 };
    let mut cursors: Vec<_> = sources.into_iter().map(cursor).collect();
    let (mut queue, renumbering) = (BinaryHeap::new(), Renumbering::new(survivors));
    for (index, cursor) in cursors.iter_mut().enumerate() {
        let mut term = Term::default();
        if cursor.advance(&read, &mut term)? {
            queue.push(Reverse((term, index)));
        }
    }
    let (mut term, mut passages, mut frequencies) = (Term::default(), Vec::new(), Vec::new());
    while let Some(Reverse((least, _))) = queue.peek() {
        term.0 = least.0;
        term.1.clone_from(&least.1);
        let mut ranges = survivors.ranges();
        while let Some(mut top) = queue.peek_mut().filter(|top| top.0.0 == term) {
            let cursor = &mut cursors[top.0.1];
            // What is shown at once lies in one range of survivors.
            cursor.visit(&read, &mut ranges, &mut |old, counts| {
                let gap = renumbering.gap_before(old[0]);
                passages.extend(old.iter().map(|old| old - gap));
                frequencies.extend_from_slice(counts);
            })?;
            if !cursor.advance(&read, &mut top.0.0)? {
                PeekMut::pop(top);
            }
        }
        if !passages.is_empty() {
            writer.add(&term.1, &passages, &frequencies)?;
        }
        passages.clear();
        frequencies.clear();
    }
    Ok(())
}

/// Writes the merged segment and stages anew every file that had passages in `victims`.
/// Returns those files as they were, for the caller to retire.
pub fn merge_segments<E: From<StorageError>>(
    snapshot: &Snapshot,
    victims: &[SegmentId],
    outbox: &Outbox,
    keep_going: impl Fn() -> Result<(), E>,
) -> Result<Vec<Arc<FileEntry>>, E> {
    let views = snapshot.segments().iter().filter(|view| victims.contains(&view.id));
    let sources: Vec<_> = views
        .map(|view| Source { passages: view.passages.clone(), segment: &view.segment })
        .collect();
    let survivors =
        snapshot.live().intersect(&sources.iter().map(|source| source.passages.clone()).collect());
    let passages: usize = sources.iter().map(|source| source.passages.len()).sum();
    let _memory = Reserved::new(passages * BYTES_PER_PASSAGE);
    let (id, mut writer) = (outbox.reserve_segment(), SegmentWriter::new(BlockSink::Index(outbox)));
    let read = |block| keep_going().and_then(|()| Ok(snapshot.read_block(block)?));
    merge_terms(sources, &survivors, read, &mut writer)?;
    let lengths = survivors.iter().map(|old| snapshot.lengths()[old as usize]).collect();
    outbox.put_segment(id, &writer.finish(lengths)?)?;

    let renumbering = Renumbering::new(&survivors);
    let mut moved = Vec::new();
    for (index, file) in snapshot.numbered_files() {
        if file.parts.iter().any(|part| victims.contains(&part.segment)) {
            let parts = file.parts.iter().zip(snapshot.numbers(index, PassageIndex::ALL)).map(
                |(&part, numbers)| {
                    if victims.contains(&part.segment) {
                        let first = numbers.start - renumbering.gap_before(numbers.start);
                        Part { segment: id, first, ..part }
                    } else {
                        part
                    }
                },
            );
            outbox.stage(&FileEntry { parts: parts.collect(), ..FileEntry::clone(file) })?;
            moved.push(file.clone());
        }
    }
    Ok(moved)
}
