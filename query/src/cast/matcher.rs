//! Finds known names in text: the longest at each place, and never inside a word.
//!
//! A trie walked over the source itself, rather than an automaton over a folded copy, because a
//! name may be wrapped across lines and its capital matters: "Will" is a man and "will" is not.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use inkdex_text::{Class, fold, fold_char};

use super::english_words::{ABBREVIATED, class_of};

/// What two spellings of one name have in common.
pub fn name_key(name: &str) -> String {
    fold(name).replace('.', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether the character belongs to a script that puts spaces between words.
pub fn is_in_word(character: char) -> bool {
    Class::of(character) == Class::Letter
}

#[derive(Clone, Copy)]
struct Ending {
    name: u32,
    needs_capital: bool,
}

pub struct Matcher {
    edges: HashMap<(u32, char), u32>,
    /// For each node, the name that ends there. Node 0 is the root.
    endings: Vec<Option<Ending>>,
    /// Folded first characters; for ASCII, the capitals stand for themselves.
    starts: FixedBitSet,
}

impl Matcher {
    /// Each name comes with its number and whether it must be written with its capital.
    pub fn new<'a>(names: impl IntoIterator<Item = (&'a str, u32, bool)>) -> Self {
        let starts = FixedBitSet::with_capacity(char::MAX as usize + 1);
        let mut matcher = Self { edges: HashMap::default(), endings: vec![None], starts };
        for (text, name, needs_capital) in names {
            let words: Vec<&str> = text
                .split(|c: char| c == '.' || c.is_whitespace())
                .filter(|word| !word.is_empty())
                .collect();
            let stopped = words.iter().enumerate().map(|(at, word)| {
                let is_short = word.len() == 1 || class_of(word) & ABBREVIATED != 0;
                if is_short && at + 1 < words.len() {
                    format!("{word}.")
                } else {
                    (*word).to_owned()
                }
            });
            let needs_capital = needs_capital && text.starts_with(char::is_uppercase);
            for spelling in [text, &words.join(" "), &stopped.collect::<Vec<_>>().join(" ")] {
                matcher.insert(spelling.trim(), Ending { name, needs_capital });
            }
        }
        matcher
    }

    fn insert(&mut self, spelling: &str, ending: Ending) {
        let mut node = 0;
        for character in spelling.chars().filter_map(fold_char) {
            if node == 0 {
                self.starts.insert(character.to_ascii_uppercase() as usize);
                if !(ending.needs_capital && character.is_ascii()) {
                    self.starts.insert(character as usize);
                }
            }
            node = *self.edges.entry((node, character)).or_insert_with(|| {
                self.endings.push(None);
                self.endings.len() as u32 - 1
            });
        }
        if node != 0 {
            self.endings[node as usize].get_or_insert(ending);
        }
    }

    /// The names in `text`, in order and without overlap.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (u32, Range<usize>)> + 'a {
        let (mut from, mut in_word) = (0, false);
        std::iter::from_fn(move || {
            for (offset, character) in text[from..].char_indices() {
                let was_in_word = std::mem::replace(&mut in_word, is_in_word(character));
                let first = if character.is_ascii() {
                    character
                } else {
                    fold_char(character).unwrap_or(character)
                };
                if !(was_in_word && in_word) && self.starts.contains(first as usize) {
                    let start = from + offset;
                    if let Some((name, length)) = self.longest(&text[start..]) {
                        (from, in_word) = (start + length, false);
                        return Some((name, start..from));
                    }
                }
            }
            from = text.len();
            None
        })
    }

    fn longest(&self, text: &str) -> Option<(u32, usize)> {
        let has_capital = text.starts_with(char::is_uppercase);
        let (mut node, mut rest, mut best) = (0, text, None);
        while let Some(character) = rest.chars().next() {
            let mut length = character.len_utf8();
            let next = if character.is_whitespace() {
                length = rest.len() - rest.trim_start().len();
                let line_breaks = rest[..length].matches('\n').count();
                // Where no space is expected, one line break may be hard wrapping through a name.
                let is_wrap = line_breaks == 1 && !rest[length..].starts_with(is_in_word);
                let spaced = self.edges.get(&(node, ' ')).filter(|_| line_breaks < 2);
                rest = &rest[length..];
                let Some(next) = spaced.copied().or(is_wrap.then_some(node)) else { break };
                node = next;
                continue;
            } else {
                match fold_char(character) {
                    None => Some(node),
                    Some(character) => self.edges.get(&(node, character)).copied(),
                }
            };
            let Some(next) = next else { break };
            (node, rest) = (next, &rest[length..]);
            let splits_word = is_in_word(character) && rest.starts_with(is_in_word)
                || rest.starts_with("'t")
                || rest.starts_with("’t");
            if let Some(ending) = self.endings[node as usize]
                && (has_capital || !ending.needs_capital)
                && !splits_word
            {
                best = Some((ending.name, text.len() - rest.len()));
            }
        }
        best
    }
}
