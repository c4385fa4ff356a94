//! The commonest words of English, and the extra terms that they are indexed under.
//!
//! Nearly every passage has these words, so their own lists cannot narrow the search for a phrase.
//! Each pair of them is therefore a term too. The terms are exact: the index counts the matches of
//! one or two common words without reading text, except in the few passages marked as unsure.

use std::sync::LazyLock;

use crate::{markup, word_term};

/// The highest count of a word's term in one passage that the index stores.
pub const MOST_FREQUENT: u32 = 1023;

/// In alphabetical order. Changing the list changes the index format.
#[rustfmt::skip]
const WORDS: [&str; CommonWord::LIMIT - 1] = [
    "a", "about", "after", "again", "all", "am", "an", "and", "any", "are", "as", "at", "away",
    "back", "be", "been", "before", "but", "by", "came", "can", "could", "d", "day", "did", "do",
    "down", "even", "ever", "eyes", "face", "first", "for", "from", "go", "good", "great", "had",
    "hand", "has", "have", "he", "her", "here", "him", "himself", "his", "how", "i", "if", "in",
    "into", "is", "it", "know", "like", "little", "long", "made", "man", "may", "me", "more",
    "most", "much", "must", "my", "never", "no", "not", "nothing", "now", "of", "old", "on", "one",
    "only", "or", "other", "our", "out", "over", "own", "s", "said", "see", "shall", "she",
    "should", "so", "some", "such", "t", "than", "that", "the", "their", "them", "then", "there",
    "these", "they", "think", "this", "time", "to", "too", "two", "up", "upon", "us", "very", "was",
    "way", "we", "well", "were", "what", "when", "where", "which", "who", "will", "with", "would",
    "you", "your",
];

/// The [`key`] of each word, and of each word's term, with the word. Both are sorted.
static BY_WORD: LazyLock<Vec<(u64, CommonWord)>> = LazyLock::new(|| sorted_by(key));
static BY_TERM: LazyLock<Vec<(u64, CommonWord)>> =
    LazyLock::new(|| sorted_by(|word| key(&word_term(word))));

/// A short text as a number, which compares faster.
fn key(text: &str) -> Option<u64> {
    (text.len() <= 8).then(|| text.bytes().fold(0, |key, byte| key << 8 | u64::from(byte)))
}

fn sorted_by(key: fn(&str) -> Option<u64>) -> Vec<(u64, CommonWord)> {
    let words = WORDS.iter().zip(1..).filter_map(|(word, id)| Some((key(word)?, CommonWord(id))));
    let mut words: Vec<_> = words.collect();
    words.sort_unstable();
    words
}

fn find(table: &[(u64, CommonWord)], text: &str) -> Option<CommonWord> {
    let key = key(text)?;
    table.binary_search_by_key(&key, |entry| entry.0).ok().map(|at| table[at].1)
}

/// One of the commonest words, exactly as it is spelled. No two have the same term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CommonWord(u8);

/// What comes after a common word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follower {
    /// White space, and another common word.
    Common(CommonWord),
    /// Perhaps another, beyond markup or beyond the end of the text.
    Unsure,
    /// Anything else.
    Other,
}

impl CommonWord {
    /// Every id is below this, and none is 0.
    pub const LIMIT: usize = 128;

    /// A folded word, if it is common.
    pub fn of(word: &str) -> Option<Self> {
        find(&BY_WORD, word)
    }

    /// The common word that is indexed under `term`: `said` for `say`.
    pub fn of_term(term: &str) -> Option<Self> {
        find(&BY_TERM, term)
    }

    /// The word with this [`Self::id`].
    pub fn with_id(id: usize) -> Option<Self> {
        (1..Self::LIMIT).contains(&id).then_some(Self(id as u8))
    }

    /// Its number, for tables.
    pub fn id(self) -> usize {
        self.0.into()
    }

    fn as_str(self) -> &'static str {
        WORDS[self.id() - 1]
    }

    /// The term for this word, then white space, then `next`.
    pub fn pair_term(self, next: Self) -> String {
        ["\u{7}", self.as_str(), " ", next.as_str()].concat()
    }

    /// The term of the passages where this word is in pieces or has a [`Follower::Unsure`]. Only
    /// their text can say how often it occurs, and before what.
    pub fn unsure_term(self) -> String {
        ["\u{7}", self.as_str()].concat()
    }

    /// The term that counts whatever else is indexed under this word's term: `says` for `said`.
    pub fn other_forms_term(self) -> String {
        ["\u{8}", self.as_str()].concat()
    }
}

impl Follower {
    /// What follows the word that ends at `end` of a folded text.
    pub fn at(folded: &str, end: usize) -> Self {
        let start = markup::next_seen(folded, end);
        let is_plain = folded.as_bytes()[end..start].iter().all(|&byte| byte <= b' ');
        match CommonWord::of(markup::letters(&folded[start..])) {
            Some(next) if is_plain => Self::Common(next),
            None if start < folded.len() => Self::Other,
            _ => Self::Unsure,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_is_found_by_itself_and_by_its_term() {
        for word in WORDS {
            assert_eq!(CommonWord::of(word).map(CommonWord::as_str), Some(word));
            assert_eq!(CommonWord::of_term(&word_term(word)), CommonWord::of(word));
        }
    }
}
