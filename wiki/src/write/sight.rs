//! What each author has been shown of a vault.
//!
//! A write returns the hash of the whole note, even to a caller who never read it or read it before
//! a colleague's edit. That hash proves the note unchanged, but not seen. So text is replaced on the
//! strength of it only if each line that would vanish has been shown to that author or written by them.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use quick_cache::sync::Cache;

/// A line that has been forgotten only costs its author another read.
const LINES_REMEMBERED: usize = 1 << 18;

/// The lines that authors have read or written, and the hashes that writes gave them.
pub struct Sight {
    known: Cache<u64, ()>,
    hasher: RandomState,
}

#[derive(Hash)]
enum Known<'a> {
    Line(&'a str),
    HashFromWrite(&'a str),
}

impl Default for Sight {
    fn default() -> Self {
        Self { known: Cache::new(LINES_REMEMBERED), hasher: RandomState::new() }
    }
}

impl Sight {
    /// Records that `author` has been shown `text`.
    pub fn show(&self, author: Option<&str>, text: &str) {
        lines(text).for_each(|line| self.insert(author, Known::Line(line)));
    }

    /// Records that `author` got `hash` without the text that it names.
    pub fn hand_out(&self, author: Option<&str>, hash: &str) {
        self.insert(author, Known::HashFromWrite(hash));
    }

    /// Records the lines that `author` wrote in making `after` of `before`.
    pub(crate) fn credit(&self, author: Option<&str>, before: &str, after: &str) {
        only_in(after, before).for_each(|line| self.insert(author, Known::Line(line)));
    }

    pub(crate) fn was_handed_out(&self, author: Option<&str>, hash: &str) -> bool {
        self.contains(author, Known::HashFromWrite(hash))
    }

    /// The first line of `old` that `new` lacks and that `author` has not seen.
    pub(crate) fn first_unseen<'a>(
        &self,
        author: Option<&str>,
        old: &'a str,
        new: &'a str,
    ) -> Option<&'a str> {
        only_in(old, new).find(|line| !self.contains(author, Known::Line(line)))
    }

    fn insert(&self, author: Option<&str>, known: Known) {
        self.known.insert(self.hasher.hash_one((author, known)), ());
    }

    fn contains(&self, author: Option<&str>, known: Known) -> bool {
        self.known.get(&self.hasher.hash_one((author, known))).is_some()
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn only_in<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    let other: HashSet<&str> = lines(other).collect();
    lines(text).filter(move |line| !other.contains(line))
}
