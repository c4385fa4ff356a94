//! Takes one slice of a file through split, compress and invert, on one worker.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use inkdex_formats::Slice;
use inkdex_storage::{
    BlobId, Block, Outbox, Pack, Part, PassageStart, SliceHash, StorageError, index_at,
};
use inkdex_text::leading_gram;
use inkdex_text::paths::stem_of;

use super::earlier::Earlier;
use super::stages::{Stage, Stopwatch};
use crate::Reading;
use crate::invert::{Inverter, Passage};
use crate::split::{joins_next_heading, split_section};

/// Passages are compressed together until a block has this many bytes. A hit unpacks one block.
const BLOCK_BYTES: usize = 14 << 10;
/// How much of a passage's names is indexed.
const NAMES_BYTES: usize = 1 << 10;

pub(super) struct Extract {
    pub end: u64,
    pub passages: Vec<PassageStart>,
    /// A quick hash of each passage.
    pub fingerprints: Vec<u64>,
    /// The slice's start and hash, if its file has others.
    pub hash: Option<(u64, SliceHash)>,
    pub stored: Stored,
}

/// Where a slice's text and postings are in the index.
pub(super) struct Stored {
    pub blocks: Vec<(u64, Block)>,
    pub blobs: Range<BlobId>,
    pub parts: Vec<Part>,
}

/// What a worker keeps from one slice to the next.
pub(super) struct Tools<'a> {
    pub pack: Pack,
    pub inverter: Inverter<'a>,
}

pub(super) struct SliceOfFile<'a> {
    pub path: &'a str,
    pub reading: &'a Reading,
    pub slice: &'a Slice<'a>,
}

impl SliceOfFile<'_> {
    /// Takes over what is stored for the `earlier` reading, if that had the same slice.
    pub fn extract(
        &self,
        earlier: Option<&Earlier>,
        outbox: &Outbox,
        tools: &mut Tools,
        watch: &mut Stopwatch,
    ) -> Result<Extract, StorageError> {
        let (text, start) = (&*self.slice.text, self.slice.start);
        let bounds = self.passage_bounds();
        let ranges = || bounds.windows(2).map(|pair| pair[0]..pair[1]);
        let hasher = foldhash::fast::FixedState::default();
        let fingerprints: Vec<_> = ranges().map(|range| hasher.hash_one(&text[range])).collect();
        let passages = self.number_lines(ranges());
        let hash =
            (self.reading.text.slice_count() > 1).then(|| self.hash(ranges().zip(&fingerprints)));
        watch.lap(Stage::Split);
        let stored = match earlier.zip(hash).and_then(|(earlier, hash)| earlier.take(hash, start)) {
            Some(stored) => stored,
            None => self.store(&bounds, outbox, tools, watch)?,
        };
        let (end, hash) = (self.offset(text.len()), hash.map(|hash| (start, hash)));
        Ok(Extract { end, passages, fingerprints, hash, stored })
    }

    /// Covers all that [`Self::store`] looks at, but not where in the file the slice lies.
    fn hash<'f>(&self, passages: impl Iterator<Item = (Range<usize>, &'f u64)>) -> SliceHash {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        for (range, fingerprint) in passages {
            (fingerprint, range.end, self.is_hard_break(range.end)).hash(&mut hasher);
            self.names(range).hash(&mut hasher);
        }
        let note = self.reading.note.as_ref().filter(|_| self.slice.start == 0);
        note.map(|note| (&note.kind, &note.tags, &note.aliases, &self.reading.title))
            .hash(&mut hasher);
        SliceHash(hasher.finish())
    }

    fn store(
        &self,
        bounds: &[usize],
        outbox: &Outbox,
        Tools { pack, inverter }: &mut Tools,
        watch: &mut Stopwatch,
    ) -> Result<Stored, StorageError> {
        let text = &*self.slice.text;
        let ranges = || bounds.windows(2).map(|pair| pair[0]..pair[1]);
        let blocks = group_into_blocks(ranges());
        blocks.iter().try_for_each(|block| pack.add_text(&text[block.clone()]))?;
        let (stored, blobs) = pack.send(outbox)?;
        let blocks = blocks.iter().map(|block| self.offset(block.start)).zip(stored).collect();
        watch.lap(Stage::Compress);

        let (mut parts, titles) = (Vec::new(), &[&*self.reading.title, stem_of(self.path)]);
        for range in ranges() {
            let after = &text[range.end..text.floor_char_boundary(range.end + BLOCK_BYTES)];
            let following = if self.is_hard_break(range.end) { None } else { leading_gram(after) };
            let note = self.reading.note.as_ref().filter(|_| self.offset(range.start) == 0);
            let names = &self.names(range.clone());
            if inverter.is_full() {
                watch.lap(Stage::Invert);
                inverter.make_room()?;
                watch.lap(Stage::Encode);
            }
            inverter
                .add(&Passage { text: &text[range], following, names, note, titles }, &mut parts)?;
        }
        watch.lap(Stage::Invert);
        Ok(Stored { blocks, blobs, parts })
    }

    fn offset(&self, at: usize) -> u64 {
        self.slice.start + at as u64
    }

    /// The items that start in `range` of the slice.
    fn starting_in<'i, T>(&self, items: &'i [(u64, T)], range: Range<usize>) -> &'i [(u64, T)] {
        let first_from = |at| items.partition_point(|item| item.0 < self.offset(at));
        &items[first_from(range.start)..first_from(range.end)]
    }

    fn starts_in_slice<'i, T>(
        &self,
        items: &'i [(u64, T)],
    ) -> impl Iterator<Item = usize> + use<'i, T> {
        let start = self.slice.start;
        self.starting_in(items, 0..self.slice.text.len())
            .iter()
            .map(move |item| (item.0 - start) as usize)
    }

    /// Whether a document or an entry starts here, so that nothing runs on from the text before.
    fn is_hard_break(&self, at: usize) -> bool {
        !self.starting_in(&self.reading.documents, at..at + 1).is_empty()
            || !self.starting_in(&self.reading.entries, at..at + 1).is_empty()
    }

    /// The start of each passage, then the end of the slice.
    fn passage_bounds(&self) -> Vec<usize> {
        let (text, reading) = (&*self.slice.text, self.reading);
        let hard =
            self.starts_in_slice(&reading.documents).chain(self.starts_in_slice(&reading.entries));
        let mut cuts: Vec<usize> =
            hard.chain(self.starts_in_slice(&reading.headings)).chain([text.len()]).collect();
        cuts.sort_unstable();
        let body_start = reading.note.as_ref().map_or(0, |note| u64::from(note.body_start));
        let front_matter = body_start.saturating_sub(self.slice.start) as usize;
        let (mut bounds, mut start) = (Vec::new(), 0);
        for cut in cuts {
            let forced = cut == text.len() || self.is_hard_break(cut);
            if cut > start
                && (forced
                    || !joins_next_heading(&text[start..cut], front_matter.saturating_sub(start)))
            {
                split_section(text, start..cut, &mut bounds);
                start = cut;
            }
        }
        bounds.push(text.len());
        bounds
    }

    fn number_lines(&self, passages: impl Iterator<Item = Range<usize>>) -> Vec<PassageStart> {
        let mut next_line = self.slice.first_line;
        let starts = passages.map(|range| {
            let opens_entry =
                !self.starting_in(&self.reading.entries, range.start..range.start + 1).is_empty();
            let start = PassageStart {
                offset: self.offset(range.start),
                line: if opens_entry { 1 } else { next_line },
            };
            next_line = start.line
                + memchr::memchr_iter(b'\n', &self.slice.text.as_bytes()[range]).count() as u64;
            start
        });
        starts.collect()
    }

    /// The headings in a passage, the title of a document that it opens, and a note's other names.
    fn names(&self, range: Range<usize>) -> String {
        let reading = self.reading;
        let mut names: Vec<&str> = self
            .starting_in(&reading.headings, range.clone())
            .iter()
            .map(|heading| &*heading.1)
            .collect();
        let document = index_at(&reading.documents, self.offset(range.start))
            .map(|index| &reading.documents[index]);
        if let Some((start, document)) =
            document.filter(|document| document.0 == self.offset(range.start))
        {
            names.extend(
                document
                    .chapter
                    .as_ref()
                    .is_none_or(|chapter| !chapter.made_up)
                    .then_some(&*document.title),
            );
            if *start == 0 && document.piece.is_none() {
                names.extend(
                    std::path::Path::new(self.path).file_stem().and_then(|stem| stem.to_str()),
                );
                names
                    .extend(reading.note.iter().flat_map(|note| &note.aliases).map(String::as_str));
            }
        }
        names.sort_unstable();
        names.dedup();
        let mut names = names.join(", ");
        names.truncate(names.floor_char_boundary(NAMES_BYTES));
        names
    }
}

fn group_into_blocks(passages: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for passage in passages {
        match blocks.last_mut() {
            Some(block) if block.len() < BLOCK_BYTES => block.end = passage.end,
            _ => blocks.push(passage),
        }
    }
    blocks
}
