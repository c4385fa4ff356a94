//! Finds an entity's names in a query or a sheet.

use std::ops::Range;

use inkdex_cast::{Finder, Sought};
use inkdex_text::fold;

/// What two spellings of one name have in common.
pub(crate) fn spelling_key(name: &str) -> String {
    fold(name).replace('.', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Finds known names in text: the longest at each place, and never inside a word.
pub(crate) struct Matcher(Finder);

impl Matcher {
    pub fn new(names: &[Sought]) -> Self {
        Self(Finder::new(names))
    }

    /// The number of each name in `text` and its place, in order and without overlap.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
        let mut end = 0;
        self.0.find(text).into_iter().filter(move |(_, range)| {
            let is_free = range.start >= end;
            end = if is_free { range.end } else { end };
            is_free
        })
    }
}
