//! Who is in a book, and where: names found by rule, and the places where any name stands.
//!
//! Everything here is a pure function of text. Tallies are whole numbers merged by addition and
//! every list is sorted before it is used, so the thread count changes nothing. Results are kept
//! on disk: after changing a rule, raise `RULES` in `model/name_scan.rs`.

mod chinese;
mod chinese_families;
mod chinese_words;
mod english;
mod english_families;
mod english_words;
mod matcher;

use std::hash::Hash;
use std::ops::AddAssign;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use matcher::{Matcher, spelling_key};

/// A person or place that the rules found, with the variants of its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FoundName {
    /// The fullest name first.
    pub names: Vec<String>,
    pub is_person: bool,
    pub confidence: f64,
}

/// The name rules of one language.
trait Language: Sync {
    /// The people and places that the texts name.
    fn find(&self, texts: &[&str]) -> Vec<FoundName>;

    /// The given name and the surname in a full name of these words; `None` if it is not of this language.
    fn short_forms(&self, words: &[&str]) -> Option<(Option<String>, Option<String>)>;

    /// Whether a word only gives a person's rank or role.
    fn is_title(&self, word: &str) -> bool;
}

const LANGUAGES: [&dyn Language; 2] = [&English, &Chinese];

struct English;
struct Chinese;

impl Language for English {
    fn find(&self, texts: &[&str]) -> Vec<FoundName> {
        english::find(texts)
    }

    fn short_forms(&self, words: &[&str]) -> Option<(Option<String>, Option<String>)> {
        (words.len() != 1).then(|| english::short_forms(words))
    }

    fn is_title(&self, word: &str) -> bool {
        english_words::class_of(word) & english_words::TITLE != 0
    }
}

impl Language for Chinese {
    fn find(&self, texts: &[&str]) -> Vec<FoundName> {
        chinese::find(texts)
    }

    fn short_forms(&self, words: &[&str]) -> Option<(Option<String>, Option<String>)> {
        Some((chinese::given_name(words.first()?), None))
    }

    fn is_title(&self, word: &str) -> bool {
        chinese_words::is_role(word)
    }
}

pub(crate) fn discover(texts: &[&str]) -> Vec<FoundName> {
    LANGUAGES.par_iter().flat_map(|language| language.find(texts)).collect()
}

/// What a person of this full name may be called for short: the given name, then the surname.
pub(crate) fn short_forms(name: &str) -> (Option<String>, Option<String>) {
    let words: Vec<&str> = name.split([' ', '·']).filter(|word| !word.is_empty()).collect();
    LANGUAGES.iter().find_map(|language| language.short_forms(&words)).unwrap_or_default()
}

pub(crate) fn is_title(word: &str) -> bool {
    LANGUAGES.iter().any(|language| language.is_title(word))
}

/// Runs `count` over the pieces in parallel and adds up what it tallies.
fn tally<P: Sync, K: Eq + Hash + Send, V: Default + AddAssign + Send>(
    pieces: &[P],
    count: impl Fn(&P, &mut HashMap<K, V>) + Sync,
) -> HashMap<K, V> {
    // One table for each thread: merging many small ones would cost more than the counting.
    let share = pieces.len().div_ceil(rayon::current_num_threads()).max(1);
    let tables = pieces.par_chunks(share).map(|pieces| {
        let mut table = HashMap::default();
        pieces.iter().for_each(|piece| count(piece, &mut table));
        table
    });
    let merged = tables.reduce_with(|mut sum, table| {
        for (key, value) in table {
            *sum.entry(key).or_default() += value;
        }
        sum
    });
    merged.unwrap_or_default()
}

/// How often a name was seen with each cue. The cues are a language's own enum.
#[derive(Clone, Copy, Debug, Default)]
struct Cues([u32; 12]);

impl Cues {
    fn add(&mut self, cue: usize, seen: bool) {
        self.0[cue] += u32::from(seen);
    }

    /// The share of sightings with `cue`, where cue 0 counts them all, as a part of `full`: the
    /// share at which the cue has said all that it can.
    fn strength(&self, cue: usize, full: f64) -> f64 {
        (f64::from(self.0[cue]) / f64::from(self.0[0].max(1)) / full).min(1.0)
    }
}

impl AddAssign for Cues {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, count)| *sum += count);
    }
}

/// Turns a sum of weights, in which 0 is a toss-up, into a confidence of two digits below 1.
fn confidence(weight: f64) -> f64 {
    (100.0 / (1.0 + (-weight).exp())).floor().min(99.0) / 100.0
}

#[cfg(test)]
mod tests;
