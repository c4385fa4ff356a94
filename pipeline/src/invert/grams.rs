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
        let (mut bucket, mut spare, mut list) = (Vec::new(), Vec::new(), List::default());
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
            sort_by_next(&mut bucket, &mut spare);
            let unpaired = bucket.partition_point(|entry| entry >> 16 == 0);
            for pair in bucket[unpaired..].chunk_by(|a, b| a >> 16 == b >> 16) {
                let length = single + put_char((pair[0] >> 16) as u16, &mut term[single..]);
                let (passages, frequencies) = list.count_runs(pair);
                write(&term[..length], passages, frequencies)?;
            }
        }
        Ok(())
    }
}

fn put_char(code: u16, out: &mut [u8]) -> usize {
    char::from_u32(code.into()).unwrap_or_default().encode_utf8(out).len()
}

/// Keeps passages ascending within each next character.
fn sort_by_next(bucket: &mut Vec<u32>, spare: &mut Vec<u32>) {
    if bucket.len() < 128 {
        return bucket.sort_unstable();
    }
    spare.resize(bucket.len(), 0);
    let mut places = [[0u32; 256]; 2];
    for entry in bucket.iter() {
        places[0][(entry >> 16 & 0xFF) as usize] += 1;
        places[1][(entry >> 24) as usize] += 1;
    }
    for (places, shift) in places.iter_mut().zip([16, 24]) {
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for &entry in bucket.iter() {
            let place = &mut places[(entry >> shift & 0xFF) as usize];
            spare[*place as usize] = entry;
            *place += 1;
        }
        std::mem::swap(bucket, spare);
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
