//! A term's postings in every segment of a snapshot, read as they are needed.

use std::ops::Range;
use std::sync::Arc;

use crate::list::{List, RUN, covers, skip_to};
use crate::{Block, PassageNumber, Selection, Snapshot, StorageError};

/// The passages that hold a term, dead ones included.
#[derive(Clone)]
pub struct Postings<'a> {
    snapshot: &'a Snapshot,
    /// By ascending passage.
    pieces: Vec<ListPiece>,
}

/// A short list, or a chunk of a long one.
#[derive(Clone)]
struct ListPiece {
    passages: Range<PassageNumber>,
    count: u32,
    bytes: Bytes,
}

#[derive(Clone)]
enum Bytes {
    /// They came with the term, and start at this place in its block.
    Held(Arc<Vec<u8>>, usize),
    Stored(Block),
}

impl<'a> Postings<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, pieces: Vec::new() }
    }

    /// Adds the next segment's list, which is at `start` in `bytes`, a part of `block`.
    pub(crate) fn push(
        &mut self,
        passages: Range<PassageNumber>,
        block: Block,
        bytes: Arc<Vec<u8>>,
        start: usize,
    ) {
        let list = List { passages: passages.clone(), bytes: &bytes[start..] };
        if let Some(chunks) = list.chunks() {
            return self.pieces.extend(chunks.map(|chunk| ListPiece {
                bytes: Bytes::Stored(block.chunk(&chunk)),
                passages: chunk.passages,
                count: chunk.count,
            }));
        }
        self.pieces.push(ListPiece {
            passages,
            count: list.count(),
            bytes: Bytes::Held(bytes, start),
        });
    }

    /// How long the list is as stored: a measure of cost, not a statistic.
    pub fn stored_len(&self) -> u32 {
        self.pieces.iter().map(|piece| piece.count).sum()
    }

    /// About how much of the list is among `passages`. Reads nothing.
    pub fn stored_among(&self, passages: &Range<PassageNumber>) -> usize {
        let pieces = self.pieces_from(passages.start).iter();
        let share = |ListPiece { passages: own, count, .. }: &ListPiece| {
            let shared = own.start.max(passages.start)..own.end.min(passages.end);
            (*count as usize * shared.len()).div_ceil(own.len())
        };
        pieces.take_while(|piece| piece.passages.start < passages.end).map(share).sum()
    }

    /// Calls `visit` with runs of the selected passages that hold the term, and their frequencies.
    #[inline]
    pub fn visit(
        &self,
        within: &Selection,
        mut visit: impl FnMut(&[PassageNumber], &[u32]),
    ) -> Result<(), StorageError> {
        self.walk(within, |_| false, &mut visit)
    }

    /// How many of the selected passages hold the term.
    pub fn count(&self, within: &Selection) -> Result<u32, StorageError> {
        let (mut whole, mut counted) = (0, 0);
        let take_whole = |count| {
            whole += count;
            true
        };
        self.walk(within, take_whole, &mut |passages, _| counted += passages.len() as u32)?;
        Ok(whole + counted)
    }

    /// The selected passages that hold the term.
    pub fn select(&self, within: &Selection) -> Result<Selection, StorageError> {
        let mut holders = Selection::default();
        self.visit(within, |passages, _| {
            passages.iter().for_each(|&passage| holders.push(passage..passage + 1))
        })?;
        Ok(holders)
    }

    fn pieces_from(&self, passage: PassageNumber) -> &[ListPiece] {
        &self.pieces[self.pieces.partition_point(|piece| piece.passages.end <= passage)..]
    }

    /// Postings that are all selected are first offered to `take_whole` by their number, which can
    /// spare reading them.
    #[inline]
    fn walk(
        &self,
        within: &Selection,
        mut take_whole: impl FnMut(u32) -> bool,
        visit: &mut impl FnMut(&[PassageNumber], &[u32]),
    ) -> Result<(), StorageError> {
        let mut ranges = within.ranges();
        for ListPiece { passages, count, bytes } in
            self.pieces_from(ranges.first().map_or(0, |range| range.start))
        {
            let Some(range) = skip_to(&mut ranges, passages.start) else { break };
            if range.start >= passages.end || (covers(range, passages) && take_whole(*count)) {
                continue;
            }
            let stored;
            let bytes = match bytes {
                Bytes::Held(block, start) => &block[*start..],
                Bytes::Stored(block) => {
                    stored = self.snapshot.cached_block(*block)?;
                    &stored[..]
                }
            };
            let list = List { passages: passages.clone(), bytes };
            list.walk(&mut ranges, &mut || take_whole(RUN as u32), visit);
        }
        Ok(())
    }
}
