//! A segment: the sorted terms of some passages, in blocks of about 64 KB.
//!
//! A term is looked for between two of a block's restarts, which are about 2 KB apart.
//! An entry of a block is the length shared with the term before, the length and bytes of the
//! rest of the term, and the length and bytes of its list. The head of a long list opens a block,
//! and its chunks come just before.

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::blob::{put_varint, take_varint};
use crate::spill::Spill;
use crate::{BlobId, Block, Outbox, Pack, StorageError, list};

const BLOCK_BYTES: usize = 64_000;
const RESTART_BYTES: usize = 2_000;
const PACK_BYTES: usize = 512 << 10;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Segment {
    /// The number of tokens in each passage.
    pub(crate) lengths: Vec<u16>,
    /// The terms of the restarts, end to end.
    term_bytes: Vec<u8>,
    restarts: Vec<Restart>,
    pub(crate) blocks: Vec<Block>,
    /// The size of all its blocks.
    pub(crate) block_bytes: u64,
    pub(crate) rows: Vec<Range<BlobId>>,
}

/// An entry that shares nothing with the one before.
#[derive(Debug, Serialize, Deserialize)]
struct Restart {
    term: Range<u32>,
    block: u32,
    offset: u32,
}

impl Segment {
    /// The only block that can hold `term`, and the part of it to look in.
    pub(crate) fn block_for(&self, term: &[u8]) -> Option<(Block, Range<usize>)> {
        Some(self.part(self.restarts_up_to(term).checked_sub(1)?))
    }

    /// The parts of blocks that can hold a term which starts with `prefix`.
    pub(crate) fn parts_starting(
        &self,
        prefix: &[u8],
    ) -> impl Iterator<Item = (Block, Range<usize>)> {
        // No UTF-8 has this byte, so it sorts after all that can follow the prefix.
        let end = self.restarts_up_to(&[prefix, &[u8::MAX]].concat());
        (self.restarts_up_to(prefix).saturating_sub(1)..end).map(|restart| self.part(restart))
    }

    /// How many restarts have a term that sorts no later than `term`.
    fn restarts_up_to(&self, term: &[u8]) -> usize {
        self.restarts.partition_point(|Restart { term: first, .. }| {
            self.term_bytes[first.start as usize..first.end as usize].iter().le(term)
        })
    }

    /// The block of a restart, and the part of it up to the next.
    fn part(&self, index: usize) -> (Block, Range<usize>) {
        let restart = &self.restarts[index];
        let block = self.blocks[restart.block as usize];
        let next = self.restarts.get(index + 1).filter(|next| next.block == restart.block);
        (block, restart.offset as usize..next.map_or(block.length, |next| next.offset) as usize)
    }
}

pub(crate) struct TermEntry {
    pub shared: usize,
    pub suffix: Range<usize>,
    pub postings: Range<usize>,
}

impl TermEntry {
    #[inline]
    pub fn at(block: &[u8], at: usize) -> Option<Self> {
        let &[shared, length] = block.get(at..)?.first_chunk()?;
        let suffix = at + 2..at + 2 + usize::from(length);
        let mut start = suffix.end;
        let length = take_varint(block, &mut start) as usize;
        Some(Self { shared: shared.into(), suffix, postings: start..start + length })
    }
}

fn shared_length(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// Where the postings of `term` start in `block`, looking from the restart `at`.
pub(crate) fn find_term(block: &[u8], mut at: usize, term: &[u8]) -> Option<usize> {
    // `matched` bytes of `term` agree with the entry before, which sorts below it.
    let mut matched = 0;
    loop {
        let entry = TermEntry::at(block, at)?;
        if entry.shared < matched {
            return None;
        }
        if entry.shared == matched {
            let (suffix, rest) = (&block[entry.suffix], &term[matched..]);
            let more = shared_length(suffix, rest);
            match suffix.get(more).cmp(&rest.get(more)) {
                Ordering::Less => matched += more,
                Ordering::Equal => return Some(entry.postings.start),
                Ordering::Greater => return None,
            }
        }
        at = entry.postings.end;
    }
}

/// Where a segment's blocks go.
pub(crate) enum BlockSink<'a> {
    Index(&'a Outbox),
    Spill(&'a mut Spill),
}

/// Encodes a segment on a worker, and puts it away as it goes.
pub struct SegmentWriter<'a> {
    sink: BlockSink<'a>,
    segment: Segment,
    pack: Pack,

    /// Where in the open block the next restart is due.
    restart_due: usize,
    previous_term: Vec<u8>,
    list: Vec<u8>,
    chunks: Vec<u8>,
}

impl<'a> SegmentWriter<'a> {
    pub(crate) fn new(sink: BlockSink<'a>) -> Self {
        let (segment, pack, previous_term, list, chunks) = Default::default();
        Self { sink, segment, pack, restart_due: 0, previous_term, list, chunks }
    }

    /// Terms come in ascending order and have at most 255 bytes.
    #[inline]
    pub fn add(
        &mut self,
        term: &[u8],
        passages: &[u32],
        frequencies: &[u32],
    ) -> Result<(), StorageError> {
        debug_assert!(*self.previous_term < *term && term.len() <= 255);
        self.list.clear();
        let (open, chunks) = (self.pack.open_length(), (&mut self.chunks, self.pack.bytes.len()));
        if list::encode(passages, frequencies, &mut self.list, chunks) {
            // The pack is not sent here, so that the chunks and the head share it.
            self.pack.close_block(&self.chunks);
            self.restart_due = 0;
        } else if open > 0 && open + self.list.len() > BLOCK_BYTES {
            self.close_block()?;
        }
        if self.pack.open_length() + self.list.len() >= self.restart_due {
            self.restart(term);
        }
        let (shared, block) = (shared_length(&self.previous_term, term), &mut self.pack.bytes);
        block.extend([shared as u8, (term.len() - shared) as u8]);
        block.extend_from_slice(&term[shared..]);
        put_varint(block, self.list.len() as u32);
        block.extend_from_slice(&self.list);
        self.previous_term.clear();
        self.previous_term.extend_from_slice(term);
        if self.pack.bytes.len() > 2 * PACK_BYTES { self.close_block() } else { Ok(()) }
    }

    pub(crate) fn finish(mut self, lengths: Vec<u16>) -> Result<Segment, StorageError> {
        self.pack.close_block(&[]);
        self.send_pack()?;
        Ok(Segment { lengths, ..self.segment })
    }

    fn close_block(&mut self) -> Result<(), StorageError> {
        self.pack.close_block(&[]);
        self.restart_due = 0;
        if self.pack.bytes.len() > PACK_BYTES { self.send_pack() } else { Ok(()) }
    }

    fn restart(&mut self, term: &[u8]) {
        let (start, offset) = (self.segment.term_bytes.len() as u32, self.pack.open_length());
        self.segment.term_bytes.extend(term);
        let term = start..start + term.len() as u32;
        self.segment.restarts.push(Restart {
            term,
            block: (self.segment.blocks.len() + self.pack.closed.len()) as u32,
            offset: offset as u32,
        });
        self.restart_due = offset + RESTART_BYTES;
        self.previous_term.clear();
    }

    fn send_pack(&mut self) -> Result<(), StorageError> {
        let (blocks, rows) = match &mut self.sink {
            BlockSink::Index(outbox) => self.pack.send(outbox)?,
            BlockSink::Spill(spill) => self.pack.drain(|bytes| spill.put(bytes))?,
        };
        self.segment.block_bytes += blocks.iter().map(|it| u64::from(it.length)).sum::<u64>();
        self.segment.blocks.extend(blocks);
        self.segment.rows.push(rows);
        Ok(())
    }
}
