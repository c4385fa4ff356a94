//! Inverts words: each becomes a small number, and a counting sort on those gives the postings.

use std::hash::BuildHasher;
use std::mem::take;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use inkdex_storage::{SegmentWriter, StorageError, sort_prefix};
use inkdex_text::{CommonWord, MOST_FREQUENT, heading_term, word_term};

use super::List;
use super::pairs::{PAIR_NUMBERS, PairFinder, pair_number, pair_term};

/// A word of up to this many bytes is its own key: nearly all of English.
const SHORT_WORD: usize = 12;
/// A posting packs a term's number above this many bits of frequency.
const FREQUENCY_BITS: u32 = (MOST_FREQUENT + 1).ilog2();
/// A short word's value holds its term's number in this many bits, and above them its id as a
/// common word.
const NUMBER_BITS: u32 = u32::BITS - FREQUENCY_BITS;
/// Set in the value of a word that shares its term with a common word.
const IS_OTHER_FORM: u32 = 1 << 31;
/// A short word's place holds its length in this many bits, and above them its start.
const LENGTH_BITS: u32 = 4;
/// What a term costs, with its table entries. Under any budget, numbers then fit a posting.
const TERM_BYTES: usize = 128;
/// About as many as a shelf of novels has.
const MOST_RESERVED_TERMS: usize = 100_000;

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

fn value_in(entry: u128) -> u32 {
    (entry >> (8 * SHORT_WORD)) as u32
}

fn entry_of(key: u128, value: u32) -> u128 {
    key | u128::from(value) << (8 * SHORT_WORD)
}

fn number_in(value: u32) -> u32 {
    value & ((1 << NUMBER_BITS) - 1)
}

fn slot_of(key: u128) -> usize {
    let mixed = (key as u64).wrapping_add((key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> (u64::BITS - RECENT_SLOTS.ilog2())) as usize
}

#[derive(Default)]
pub(super) struct Words {
    hasher: RandomState,
    /// A word's bytes, with its value in the top four. Each word is stemmed once.
    short: HashTable<u128>,
    /// Entries of `short`, each in the one slot that its word may take.
    recent: Vec<u128>,
    long: HashMap<Box<str>, u32>,
    in_headings: HashMap<Box<str>, u32>,
    terms: HashMap<Box<str>, u32>,
    /// By the number of a common word's term, that of the term for its other forms.
    other_forms: HashMap<u32, u32>,
    pairs: PairFinder,
    /// The heading term of no word, as a buffer to write others in.
    heading_term: String,
    /// By number: the pairs of common words, then `terms`.
    counts: Vec<Counts>,
    /// The open passage: its short words, each with its place in the top four bytes; their values;
    /// and the numbers of its terms.
    keys: Vec<u128>,
    values: Vec<u32>,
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
        // Growing the table would read every term again.
        let mut terms = HashMap::default();
        terms.reserve((expected_bytes / 256).min(MOST_RESERVED_TERMS));
        let counts = vec![Counts::default(); PAIR_NUMBERS];
        Self { postings, recent, terms, counts, heading_term: heading_term(""), ..Self::default() }
    }

    /// Postings count twice, as sorting copies them.
    pub fn memory(&self) -> usize {
        self.postings.len() * 8
            + (self.terms.len() + self.long.len() + self.in_headings.len() + self.short.len() / 4)
                * TERM_BYTES
    }

    /// Adds a word that stands at `range` of the passage's folded and padded text.
    #[inline(always)]
    pub fn add_word(&mut self, text: &str, range: Range<usize>) {
        let place = (range.start << LENGTH_BITS | range.len()) as u32;
        match (text.as_bytes()[range.start..].first_chunk(), KEY_MASKS.get(range.len())) {
            (Some(bytes), Some(mask)) => {
                self.keys.push(entry_of(u128::from_le_bytes(*bytes) & mask, place))
            }
            _ => self.add_any_word(&text[range]),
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

    /// Characters of an unspaced script are their own term, so no table of their stems is needed.
    pub fn add_heading_grams(&mut self, grams: &[char]) {
        let mut term = take(&mut self.heading_term);
        term.extend(grams);
        self.add_term(&term);
        grams.iter().for_each(|_| _ = term.pop());
        self.heading_term = term;
    }

    /// Notes that only the passage's text can say where `word` occurs.
    pub fn add_unsure(&mut self, word: CommonWord) {
        self.numbers.push(pair_number(word.id(), 0));
    }

    pub fn add_term(&mut self, term: &str) {
        let term = self.number(term);
        self.numbers.push(term);
    }

    /// Turns the words of the passage's text into terms.
    pub fn end_text(&mut self, folded: &str) {
        if self.keys.is_empty() {
            return;
        }
        let (mut keys, mut values) = (take(&mut self.keys), take(&mut self.values));
        values.resize(keys.len(), 0);
        self.look_up(&keys, &mut values);
        self.numbers.extend(values.iter().copied().map(number_in));
        let words = keys.iter().zip(&values).map(|(&key, &value)| {
            let place = value_in(key) as usize;
            let (start, length) = (place >> LENGTH_BITS, place % (1 << LENGTH_BITS));
            (start..start + length, (value >> NUMBER_BITS) as usize % CommonWord::LIMIT)
        });
        self.pairs.find(folded, words, &mut self.numbers);
        keys.clear();
        (self.keys, self.values) = (keys, values);
    }

    /// Each step is a loop of its own with no branch to mispredict, so the processor overlaps the
    /// cache misses of many words.
    pub fn end_passage(&mut self) {
        let numbers = &mut self.numbers[..];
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
            term << FREQUENCY_BITS | take(&mut counts.in_passage).min(MOST_FREQUENT)
        }));
        self.passage_ends.push(self.postings.len() as u32);
        self.numbers.clear();
    }

    fn look_up(&mut self, keys: &[u128], values: &mut [u32]) {
        let mut missed = take(&mut self.missed);
        missed.resize(keys.len(), 0);
        let (recent, mut misses) = (&self.recent[..RECENT_SLOTS], 0);
        for ((place, &key), value) in (0..).zip(keys).zip(&mut *values) {
            let entry = recent[slot_of(key_in(key))];
            (*value, missed[misses]) = (value_in(entry), place);
            misses += usize::from(key_in(entry) != key_in(key));
        }
        for place in missed[..misses].iter().map(|&place| place as usize) {
            let key = key_in(keys[place]);
            let known = self.short.find(self.hasher.hash_one(key), |&entry| key_in(entry) == key);
            let entry = known.copied().unwrap_or_else(|| self.learn_short(key));
            values[place] = value_in(entry);
            // Other forms are never made recent, so each comes here to be counted.
            match value_in(entry) & IS_OTHER_FORM {
                0 => self.recent[slot_of(key)] = entry,
                _ => self.count_other_form(value_in(entry)),
            }
        }
        self.missed = missed;
    }

    /// Returns the word's new entry.
    #[cold]
    fn learn_short(&mut self, key: u128) -> u128 {
        let bytes = key.to_le_bytes();
        let word = str::from_utf8(&bytes).unwrap_or_default().trim_end_matches('\0');
        let value = match CommonWord::of(word) {
            Some(common) => self.number(&word_term(word)) | (common.id() as u32) << NUMBER_BITS,
            None => self.value_of_other(word),
        };
        let entry = entry_of(key, value);
        let hash = |&entry: &u128| self.hasher.hash_one(key_in(entry));
        self.short.insert_unique(hash(&entry), entry, hash);
        entry
    }

    /// Adds a word that is long, or that is not written in one piece. It never counts as common.
    #[inline(never)]
    pub fn add_any_word(&mut self, word: &str) {
        let value = self.long.get(word).copied().unwrap_or_else(|| {
            let value = self.value_of_other(word);
            self.long.insert(word.into(), value);
            value
        });
        self.numbers.push(number_in(value));
        if value & IS_OTHER_FORM != 0 {
            self.count_other_form(value);
        }
    }

    /// The value of a word that does not count as common.
    fn value_of_other(&mut self, word: &str) -> u32 {
        let term = word_term(word);
        let number = self.number(&term);
        let Some(common) = CommonWord::of_term(&term) else { return number };
        let others = self.number(&common.other_forms_term());
        self.other_forms.insert(number, others);
        number | IS_OTHER_FORM
    }

    fn count_other_form(&mut self, value: u32) {
        self.numbers.push(self.other_forms[&number_in(value)]);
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
        let pairs = (0..PAIR_NUMBERS).filter(|&number| self.counts[number].passages > 0);
        let pairs =
            pairs.filter_map(|number| Some((pair_term(number)?.into_boxed_str(), number as u32)));
        // The first bytes as a number settle most comparisons without a visit to the heap.
        let mut terms: Vec<_> = self
            .terms
            .into_iter()
            .chain(pairs)
            .map(|(term, number)| (sort_prefix(term.as_bytes()), term, number))
            .collect();
        terms.sort_unstable();
        let (mut places, mut end) = (vec![0; self.counts.len()], 0);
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
