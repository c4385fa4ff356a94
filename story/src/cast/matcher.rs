//! Finds known names in text: the longest at each place, and never inside a word.
//!
//! A trie walked over the source itself, rather than an automaton over a folded copy, because a
//! name may be wrapped across lines and its capital matters: "Will" is a man and "will" is not.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use inkdex_text::{Class, fold, fold_char};

use super::english_words::{ABBREVIATED, class_of};

const FIRST_WORD_BITS: u32 = 17;

/// What two spellings of one name have in common.
pub fn spelling_key(name: &str) -> String {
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
    /// The [`first_word`] of each name, in each case that it may be written in.
    first_words: FixedBitSet,
    names: blake3::Hasher,
}

/// The length of the ASCII word that `text` starts with, and a slot for it that depends on the case
/// of its first letter alone.
fn first_word(text: &[u8]) -> (usize, usize) {
    let (mut length, mut hash) = (0, text.first().map_or(0, |&first| u32::from(first)));
    while let Some(byte) = text.get(length).filter(|byte| byte.is_ascii_alphanumeric()) {
        (length, hash) = (length + 1, hash.rotate_left(5) ^ u32::from(byte | 0x20));
    }
    (length, (hash.wrapping_mul(0x9E37_79B1) >> (u32::BITS - FIRST_WORD_BITS)) as usize)
}

impl Matcher {
    /// Each name comes with its number and whether it must be written with its capital.
    pub fn new<'a>(names: impl IntoIterator<Item = (&'a str, u32, bool)>) -> Self {
        let mut matcher = Self {
            edges: HashMap::default(),
            endings: vec![None],
            starts: FixedBitSet::with_capacity(char::MAX as usize + 1),
            first_words: FixedBitSet::with_capacity(1 << FIRST_WORD_BITS),
            names: blake3::Hasher::new(),
        };
        for (text, name, needs_capital) in names {
            let numbers = [text.len() as u32, name, needs_capital.into()].map(u32::to_le_bytes);
            matcher.names.update(numbers.as_flattened()).update(text.as_bytes());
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

    /// Equal for matchers that were given the same names.
    pub fn hash(&self) -> [u8; 32] {
        self.names.finalize().into()
    }

    fn insert(&mut self, spelling: &str, ending: Ending) {
        let mut folded: String = spelling.chars().filter_map(fold_char).collect();
        let mut node = 0;
        for character in folded.chars() {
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
        if !ending.needs_capital {
            self.first_words.insert(first_word(folded.as_bytes()).1);
        }
        if let Some(initial) = folded.get_mut(..1) {
            initial.make_ascii_uppercase();
            self.first_words.insert(first_word(folded.as_bytes()).1);
        }
    }

    /// The names in `text`, in order and without overlap.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (u32, Range<usize>)> + 'a {
        let (bytes, mut at, mut in_word) = (text.as_bytes(), 0, false);
        std::iter::from_fn(move || {
            while let Some(&byte) = bytes.get(at) {
                let (length, is_letter, may_start) = if byte.is_ascii_alphanumeric() {
                    // Most words are passed over whole. One that goes on past ASCII may fold to any.
                    let (length, slot) = first_word(&bytes[at..]);
                    let goes_on = bytes.get(at + length).is_some_and(|next| !next.is_ascii());
                    let filter = if goes_on {
                        (&self.starts, byte.into())
                    } else {
                        (&self.first_words, slot)
                    };
                    (length, true, filter.0.contains(filter.1))
                } else if byte.is_ascii() {
                    (1, false, self.starts.contains(byte.into()))
                } else {
                    let character = text[at..].chars().next()?;
                    let folded = fold_char(character).unwrap_or(character);
                    (
                        character.len_utf8(),
                        is_in_word(character),
                        self.starts.contains(folded as usize),
                    )
                };
                if may_start
                    && !(in_word && is_letter)
                    && let Some((name, length)) = self.longest(&text[at..])
                {
                    (at, in_word) = (at + length, false);
                    return Some((name, at - length..at));
                }
                (at, in_word) = (at + length, is_letter);
            }
            None
        })
    }

    fn longest(&self, text: &str) -> Option<(u32, usize)> {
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
                && (!ending.needs_capital || text.starts_with(char::is_uppercase))
                && !splits_word
            {
                best = Some((ending.name, text.len() - rest.len()));
            }
        }
        best
    }
}
