//! Inverts Han and other unspaced text with no hashing.
//!
//! Each character appends the next one and its passage to its own bucket. A bucket as it stands is
//! the character's postings; sorted by next character, it is those of every pair that it starts.

use inkdex_storage::StorageError;

use super::List;

/// Buckets grow by chunks of one arena, so nothing is ever copied to make room.
const CHUNK: usize = 128;

pub(super) struct Grams {
    /// For each character, the next free place in its last chunk. Empty until one is seen.
    cursors: Vec<u32>,
    arena: Vec<u32>,
    /// The character of each chunk.
    owners: Vec<u16>,
    expected_bytes: usize,
}

impl Grams {
    pub fn new(expected_bytes: usize) -> Self {
        Self { cursors: Vec::new(), arena: Vec::new(), owners: Vec::new(), expected_bytes }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.arena[..])
    }

    /// `next` is 0 when the character starts no pair.
    #[inline(always)]
    pub fn add(&mut self, gram: u16, next: u16, passage: u16) {
        let place = match self.cursors.get(usize::from(gram)) {
            Some(&place) if !(place as usize).is_multiple_of(CHUNK) => place,
            _ => self.add_chunk(gram),
        };
        self.arena[place as usize] = u32::from(next) << 16 | u32::from(passage);
        self.cursors[usize::from(gram)] = place + 1;
    }

    #[cold]
    fn add_chunk(&mut self, gram: u16) -> u32 {
        if self.cursors.is_empty() {
            self.cursors = vec![0; 1 << 16];
            self.arena.reserve(self.expected_bytes / 4 + (1 << 19));
        }
        self.owners.push(gram);
        self.arena.extend([0; CHUNK]);
        (self.arena.len() - CHUNK) as u32
    }

    /// Calls `write` with every character and pair, in ascending order.
    pub fn drain(
        self,
        mut write: impl FnMut(&[u8], &[u32], &[u32]) -> Result<(), StorageError>,
    ) -> Result<(), StorageError> {
        let mut chunks: Vec<(u16, u32)> =
            self.owners.iter().copied().zip((0..).step_by(CHUNK)).collect();
        chunks.sort_unstable();
        let (mut bucket, mut list) = (Vec::new(), List::default());
        let mut sorter = None;
        for owned in chunks.chunk_by(|a, b| a.0 == b.0) {
            let gram = owned[0].0;
            bucket.clear();
            for &(_, start) in owned {
                let end = self.cursors[usize::from(gram)].min(start + CHUNK as u32);
                bucket.extend_from_slice(&self.arena[start as usize..end as usize]);
            }
            let mut term = [0; 6];
            let single = put_char(gram, &mut term);
            let (passages, frequencies) = list.count_runs(&bucket);
            write(&term[..single], passages, frequencies)?;
            let sorter = sorter.get_or_insert_with(Sorter::new);
            for (next, entries) in sorter.by_next(&bucket).filter(|(next, _)| *next != 0) {
                let length = single + put_char(next, &mut term[single..]);
                let (passages, frequencies) = list.count_runs(entries);
                write(&term[..length], passages, frequencies)?;
            }
        }
        Ok(())
    }
}

fn put_char(code: u16, out: &mut [u8]) -> usize {
    char::from_u32(code.into()).unwrap_or_default().encode_utf8(out).len()
}

/// A counting sort of a bucket by next character. Few of all characters follow any one, so it
/// visits only those that do.
struct Sorter {
    /// By character, a count and then a place in `sorted`. All zeros between buckets.
    places: Box<[u32; 1 << 16]>,
    /// The characters that were met, each with the end of its entries.
    runs: Vec<(u16, u32)>,
    sorted: Vec<u32>,
}

impl Sorter {
    fn new() -> Self {
        let places = vec![0; 1 << 16].try_into().expect("it has the length of its type");
        Self { places, runs: Vec::new(), sorted: Vec::new() }
    }

    /// Each next character, in ascending order, with its entries in the order that they had.
    fn by_next(&mut self, bucket: &[u32]) -> impl Iterator<Item = (u16, &[u32])> {
        let Self { places, runs, sorted } = self;
        sorted.resize(sorted.len().max(bucket.len()), 0);
        let mut met = 0;
        for entry in bucket {
            let count = &mut places[(entry >> 16) as usize];
            sorted[met] = entry >> 16;
            met += usize::from(*count == 0);
            *count += 1;
        }
        sorted[..met].sort_unstable();
        let mut end = 0;
        runs.clear();
        runs.extend(sorted[..met].iter().map(|&next| {
            end += std::mem::replace(&mut places[next as usize], end);
            (next as u16, end)
        }));
        for &entry in bucket {
            let place = &mut places[(entry >> 16) as usize];
            sorted[*place as usize] = entry;
            *place += 1;
        }
        runs.iter().for_each(|&(next, _)| places[usize::from(next)] = 0);
        let (sorted, mut start) = (&*sorted, 0);
        runs.iter().map(move |&(next, end)| {
            (next, &sorted[std::mem::replace(&mut start, end) as usize..end as usize])
        })
    }
}

impl List {
    /// Folds entries with ascending passages into postings, without a branch on each repeat.
    #[inline]
    fn count_runs(&mut self, entries: &[u32]) -> (&[u32], &[u32]) {
        if self.passages.len() <= entries.len() {
            self.passages.resize(entries.len() + 1, 0);
            self.frequencies.resize(entries.len() + 1, 0);
        }
        let (mut count, mut previous, mut run) = (0, u32::MAX, 0);
        for entry in entries {
            let passage = entry & 0xFFFF;
            let repeat = u32::from(passage == previous);
            count += 1 - repeat as usize;
            run = run * repeat + 1;
            (self.passages[count], self.frequencies[count], previous) = (passage, run, passage);
        }
        (&self.passages[1..=count], &self.frequencies[1..=count])
    }
}
