//! Finds the pairs of [common words](CommonWord) in a passage.

use std::ops::Range;

use inkdex_text::{CommonWord, Follower};

const LIMIT: usize = CommonWord::LIMIT;
/// As bits, the punctuation that follows most clauses. None of it starts markup.
const STOPS: u64 = 1 << b',' | 1 << b'.' | 1 << b':' | 1 << b'?' | 1 << b';';

/// A word of a passage: its place in the folded text, and its id if it is common, or else 0.
pub(super) type Word = (Range<usize>, usize);

pub(super) struct Pairs {
    /// By pair, the number of its term in the batch. A second word of 0 stands for "unsure".
    numbers: Vec<Option<u32>>,
    /// The passage's pairs, as places in `numbers`.
    found: Vec<u16>,
    /// The end and the id of each common word whose follower takes a closer look.
    doubtful: Vec<(u32, u8)>,
}

impl Default for Pairs {
    fn default() -> Self {
        Self { numbers: vec![None; LIMIT * LIMIT], found: Vec::new(), doubtful: Vec::new() }
    }
}

impl Pairs {
    /// Appends the number of each pair's term to `terms`. `number` gives those of new terms.
    #[inline]
    pub fn add(
        &mut self,
        folded: &str,
        words: impl ExactSizeIterator<Item = Word>,
        terms: &mut Vec<u32>,
        mut number: impl FnMut(&str) -> u32,
    ) {
        self.find(folded, words);
        terms.extend(self.found.iter().map(|&pair| {
            let pair = usize::from(pair);
            *self.numbers[pair].get_or_insert_with(|| number(&term_of(pair)))
        }));
    }

    /// Nearly every word is settled in the first loop, which has no branch to mispredict.
    #[inline]
    fn find(&mut self, folded: &str, words: impl ExactSizeIterator<Item = Word>) {
        self.found.resize(words.len() + 1, 0);
        self.doubtful.resize(words.len() + 1, (0, 0));
        let (found, doubtful) = (&mut self.found[..], &mut self.doubtful[..]);
        let (mut pairs, mut doubts, mut end, mut first) = (0, 0, 0, 0);
        for (range, second) in words {
            let gap = folded.as_bytes().get(end).copied().unwrap_or(0);
            let is_plain = (range.start == end + 1) & (gap <= b' ');
            let is_stop = (gap < 64) & (STOPS >> (gap % 64) & 1 == 1);
            found[pairs] = (first * LIMIT + second) as u16;
            pairs += usize::from(is_plain & (first * second != 0));
            doubtful[doubts] = (end as u32, first as u8);
            doubts += usize::from((first != 0) & !is_plain & !is_stop);
            (end, first) = (range.end, second);
        }
        doubtful[doubts] = (end as u32, first as u8);
        self.found.truncate(pairs);
        for &(end, first) in &self.doubtful[..doubts + usize::from(first != 0)] {
            let second = match Follower::at(folded, end as usize) {
                Follower::Common(second) => second.id(),
                Follower::Unsure => 0,
                Follower::Other => continue,
            };
            self.found.push((usize::from(first) * LIMIT + second) as u16);
        }
    }
}

#[cold]
fn term_of(pair: usize) -> String {
    let first = CommonWord::with_id(pair / LIMIT).expect("a pair starts with a common word");
    CommonWord::with_id(pair % LIMIT).map_or_else(|| first.unsure_term(), |it| first.pair_term(it))
}
