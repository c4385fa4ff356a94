//! Finds the pairs of [common words](CommonWord) in a passage.
//!
//! A pair's term has a fixed number, made of the ids of its words, so it needs no look-up.

use std::ops::Range;

use inkdex_text::{CommonWord, Follower};

const LIMIT: usize = CommonWord::LIMIT;
/// The numbers of pairs are below this.
pub(super) const PAIR_NUMBERS: usize = LIMIT * LIMIT;
/// As bits, the punctuation that follows most clauses. None of it starts markup.
const STOPS: u64 = 1 << b',' | 1 << b'.' | 1 << b':' | 1 << b'?' | 1 << b';';

/// A word of a passage: its place in the folded text, and its id if it is common, or else 0.
pub(super) type Word = (Range<usize>, usize);

/// The number of the pair of words with these ids. A second id of 0 stands for "unsure".
pub(super) fn pair_number(first: usize, second: usize) -> u32 {
    (first * LIMIT + second) as u32
}

/// The term that has a [`pair_number`].
pub(super) fn pair_term(number: usize) -> Option<String> {
    let first = CommonWord::with_id(number / LIMIT)?;
    let second = CommonWord::with_id(number % LIMIT);
    Some(second.map_or_else(|| first.unsure_term(), |second| first.pair_term(second)))
}

#[derive(Default)]
pub(super) struct PairFinder {
    /// The end and the id of each common word whose follower takes a closer look.
    doubtful: Vec<(u32, u8)>,
}

impl PairFinder {
    /// Appends the number of each pair to `numbers`. Nearly every word is settled in the first
    /// loop, which has no branch to mispredict.
    #[inline]
    pub fn find(
        &mut self,
        folded: &str,
        words: impl ExactSizeIterator<Item = Word>,
        numbers: &mut Vec<u32>,
    ) {
        let (mut next, room) = (numbers.len(), words.len() + 1);
        numbers.resize(next + room, 0);
        self.doubtful.resize(self.doubtful.len().max(room), (0, 0));
        let (found, doubtful) = (&mut numbers[..], &mut self.doubtful[..]);
        let (mut doubts, mut end, mut first) = (0, 0, 0);
        for (range, second) in words {
            let gap = folded.as_bytes().get(end).copied().unwrap_or(0);
            let is_plain = (range.start == end + 1) & (gap <= b' ');
            let is_stop = (gap < 64) & (STOPS >> (gap % 64) & 1 == 1);
            found[next] = pair_number(first, second);
            next += usize::from(is_plain & (first * second != 0));
            doubtful[doubts] = (end as u32, first as u8);
            doubts += usize::from((first != 0) & !is_plain & !is_stop);
            (end, first) = (range.end, second);
        }
        doubtful[doubts] = (end as u32, first as u8);
        numbers.truncate(next);
        for &(end, first) in &doubtful[..doubts + usize::from(first != 0)] {
            let second = match Follower::at(folded, end as usize) {
                Follower::Common(second) => second.id(),
                Follower::Unsure => 0,
                Follower::Other => continue,
            };
            numbers.push(pair_number(first.into(), second));
        }
    }
}
