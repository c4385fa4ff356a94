//! Counting what the notes have.

use std::cmp::Reverse;

use foldhash::HashMap;
use inkdex_text::Note;
use inkdex_text::paths::name_key;

/// Each distinct item with its count, most frequent first.
pub fn ranked<T: Ord + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = HashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counts: Vec<(T, usize)> = counts.into_iter().collect();
    counts.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    counts
}

/// Each tag with the number of notes that have it, most used first. Spellings that differ in case
/// count as the most used one.
pub fn count_tags<'a>(notes: impl Iterator<Item = &'a Note>) -> Vec<(&'a str, usize)> {
    let tags = notes.flat_map(|note| note.tags.iter().map(String::as_str));
    let mut merged: HashMap<String, (&str, usize)> = HashMap::default();
    for (tag, count) in ranked(tags) {
        merged.entry(name_key(tag)).or_insert((tag, 0)).1 += count;
    }
    let mut merged: Vec<_> = merged.into_values().collect();
    merged.sort_unstable_by_key(|&(tag, count)| (Reverse(count), tag));
    merged
}
