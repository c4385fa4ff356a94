//! Inverts words: each becomes a small number, and a counting sort on those gives the postings.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use inkdex_storage::{SegmentWriter, StorageError, sort_prefix};
use inkdex_text::{heading_term, word_term};

use super::List;

/// A word of up to this many bytes is its own key: nearly all of English.
const SHORT_WORD: usize = 12;
/// A posting packs a term's number above this many bits of frequency.
const FREQUENCY_BITS: u32 = 10;
const MOST_FREQUENT: u32 = (1 << FREQUENCY_BITS) - 1;
/// What a term costs, with its table entries. Under any budget, numbers then fit a posting.
const TERM_BYTES: usize = 128;

/// The words last met are kept in this many slots, few enough to stay in the processor's cache.
const RECENT_SLOTS: usize = 1 << 14;

/// By length, the bits of a 16-byte load that belong to a word.
const KEY_MASKS: [u128; SHORT_WORD + 1] = {
    let (mut masks, mut length) = ([0; SHORT_WORD + 1], 1);
    while length <= SHORT_WORD {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

fn key_in(entry: u128) -> u128 {
    entry & KEY_MASKS[SHORT_WORD]
}

fn number_in(entry: u128) -> u32 {
    (entry >> (8 * SHORT_WORD)) as u32
}

fn slot_of(key: u128) -> usize {
    let mixed = (key as u64).wrapping_add((key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> (u64::BITS - RECENT_SLOTS.ilog2())) as usize
}

#[derive(Default)]
pub(super) struct Words {
    hasher: RandomState,
    /// A word's bytes, with its term's number in the top four. Each word is stemmed once.
    short: HashTable<u128>,
    /// Entries of `short`, each in the one slot that its word may take.
    recent: Vec<u128>,
    long: HashMap<Box<str>, u32>,
    in_headings: HashMap<Box<str>, u32>,
    terms: HashMap<Box<str>, u32>,
    counts: Vec<Counts>,
    /// The open passage: its short words, then the numbers of its terms.
    keys: Vec<u128>,
    numbers: Vec<u32>,
    /// The places of its keys that were not recent.
    missed: Vec<u32>,
    /// Passage after passage.
    postings: Vec<u32>,
    passage_ends: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    in_passage: u32,
    passages: u32,
}

impl Words {
    pub fn new(expected_bytes: usize) -> Self {
        let (postings, recent) = (Vec::with_capacity(expected_bytes / 8), vec![0; RECENT_SLOTS]);
        Self { postings, recent, ..Self::default() }
    }

    /// Postings count twice, as sorting copies them.
    pub fn memory(&self) -> usize {
        self.postings.len() * 8
            + (self.terms.len() + self.long.len() + self.in_headings.len() + self.short.len() / 4)
                * TERM_BYTES
    }

    #[inline(always)]
    pub fn add_word(&mut self, text: &str, range: Range<usize>) {
        match (text.as_bytes()[range.start..].first_chunk(), KEY_MASKS.get(range.len())) {
            (Some(bytes), Some(mask)) => self.keys.push(u128::from_le_bytes(*bytes) & mask),
            _ => self.add_long_word(&text[range]),
        }
    }

    pub fn add_heading_word(&mut self, word: &str) {
        let term = self.in_headings.get(word).copied().unwrap_or_else(|| {
            let term = self.number(&heading_term(&word_term(word)));
            self.in_headings.insert(word.into(), term);
            term
        });
        self.numbers.push(term);
    }

    pub fn add_term(&mut self, term: &str) {
        let term = self.number(term);
        self.numbers.push(term);
    }

    /// Each step is a loop of its own with no branch to mispredict, so the processor overlaps the
    /// cache misses of many words.
    pub fn end_passage(&mut self) {
        let (mut keys, mut numbers) =
            (std::mem::take(&mut self.keys), std::mem::take(&mut self.numbers));
        let first = numbers.len();
        numbers.resize(first + keys.len(), 0);
        self.look_up(&keys, &mut numbers[first..]);
        let (counts, mut distinct) = (&mut self.counts[..], 0);
        for index in 0..numbers.len() {
            let term = numbers[index];
            let counts = &mut counts[term as usize];
            numbers[distinct] = term;
            distinct += usize::from(counts.in_passage == 0);
            counts.in_passage += 1;
        }
        self.postings.extend(numbers[..distinct].iter().map(|&term| {
            let counts = &mut counts[term as usize];
            counts.passages += 1;
            term << FREQUENCY_BITS | std::mem::take(&mut counts.in_passage).min(MOST_FREQUENT)
        }));
        self.passage_ends.push(self.postings.len() as u32);
        keys.clear();
        numbers.clear();
        (self.keys, self.numbers) = (keys, numbers);
    }

    fn look_up(&mut self, keys: &[u128], numbers: &mut [u32]) {
        let mut missed = std::mem::take(&mut self.missed);
        missed.resize(keys.len(), 0);
        let (recent, mut misses) = (&self.recent[..RECENT_SLOTS], 0);
        for ((place, &key), number) in (0..).zip(keys).zip(&mut *numbers) {
            let entry = recent[slot_of(key)];
            (*number, missed[misses]) = (number_in(entry), place);
            misses += usize::from(key_in(entry) != key);
        }
        for place in missed[..misses].iter().map(|&place| place as usize) {
            let key = keys[place];
            let known = self.short.find(self.hasher.hash_one(key), |&entry| key_in(entry) == key);
            let entry = known.copied().unwrap_or_else(|| self.learn_short(key));
            (self.recent[slot_of(key)], numbers[place]) = (entry, number_in(entry));
        }
        self.missed = missed;
    }

    /// Returns the word's new entry.
    #[cold]
    fn learn_short(&mut self, key: u128) -> u128 {
        let bytes = key.to_le_bytes();
        let term = self
            .number(&word_term(str::from_utf8(&bytes).unwrap_or_default().trim_end_matches('\0')));
        let entry = key | u128::from(term) << (8 * SHORT_WORD);
        let hash = |&entry: &u128| self.hasher.hash_one(key_in(entry));
        self.short.insert_unique(hash(&entry), entry, hash);
        entry
    }

    #[inline(never)]
    fn add_long_word(&mut self, word: &str) {
        let term = self.long.get(word).copied().unwrap_or_else(|| {
            let term = self.number(&word_term(word));
            self.long.insert(word.into(), term);
            term
        });
        self.numbers.push(term);
    }

    fn number(&mut self, term: &str) -> u32 {
        self.terms.get(term).copied().unwrap_or_else(|| {
            let number = self.counts.len() as u32;
            self.terms.insert(term.into(), number);
            self.counts.push(Counts::default());
            number
        })
    }

    pub fn sort(self) -> SortedWords {
        // The first bytes as a number settle most comparisons without a visit to the heap.
        let mut terms: Vec<_> = self
            .terms
            .into_iter()
            .map(|(term, number)| (sort_prefix(term.as_bytes()), term, number))
            .collect();
        terms.sort_unstable();
        let (mut places, mut end) = (vec![0; terms.len()], 0);
        let terms = terms.into_iter().map(|(_, term, number)| {
            places[number as usize] = end;
            end += self.counts[number as usize].passages;
            (term, places[number as usize] as usize..end as usize)
        });
        let terms = terms.collect::<Vec<_>>().into_iter().peekable();
        let (mut postings, mut start) = (vec![0; self.postings.len()], 0);
        for (passage, &end) in (0..).zip(&self.passage_ends) {
            for posting in &self.postings[start..end as usize] {
                let place = &mut places[(posting >> FREQUENCY_BITS) as usize];
                postings[*place as usize] = passage << FREQUENCY_BITS | posting & MOST_FREQUENT;
                *place += 1;
            }
            start = end as usize;
        }
        SortedWords { terms, postings, list: List::default() }
    }
}

pub(super) struct SortedWords {
    terms: std::iter::Peekable<std::vec::IntoIter<(Box<str>, Range<usize>)>>,
    /// Term after term: a passage above the bits of frequency.
    postings: Vec<u32>,
    list: List,
}

impl SortedWords {
    /// Writes the terms not yet written that sort below `limit`.
    #[inline]
    pub fn write_below(
        &mut self,
        limit: &[u8],
        writer: &mut SegmentWriter,
    ) -> Result<(), StorageError> {
        while let Some((term, range)) = self.terms.next_if(|(term, _)| term.as_bytes() < limit) {
            let (List { passages, frequencies }, postings) =
                (&mut self.list, &self.postings[range]);
            passages.clear();
            passages.extend(postings.iter().map(|posting| posting >> FREQUENCY_BITS));
            frequencies.clear();
            frequencies.extend(postings.iter().map(|posting| posting & MOST_FREQUENT));
            writer.add(term.as_bytes(), passages, frequencies)?;
        }
        Ok(())
    }
}
