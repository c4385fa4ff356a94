//! Finds known names in text, wherever they stand and never inside a word.
//!
//! A trie walked over the source itself, rather than an automaton over a folded copy, because a
//! name may be wrapped across lines and its capital matters: "Will" is a man and "will" is not.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use inkdex_text::{Class, fold_char};

use crate::language::Kind;
use crate::quotations;
use crate::record::{Key, Record, Reference, Referent, Span};

/// A name to look for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sought {
    name: String,
    needs_capital: bool,
}

impl Sought {
    /// "The Brass Key" is also "the brass key", but "Miss Lee" is not "miss Lee".
    pub fn new(name: &str, kind: Kind) -> Self {
        let is_phrase = name.contains(' ') && (kind != Kind::Character || name.starts_with("The "));
        let name = name.trim().to_owned();
        Self { needs_capital: !is_phrase && name.starts_with(char::is_uppercase), name }
    }

    /// The name as it is spelled.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The key of what a search for this very spelling finds. It is no candidate's key, so a record
    /// that was searched for more names than a cast seeks gives the same answers.
    pub(crate) fn key(&self) -> Key {
        Key::exact(self.name.chars().chain([char::from(u8::from(self.needs_capital))]))
    }
}

/// Finds any of a list of names.
pub struct Finder {
    edges: HashMap<(u32, char), u32>,
    /// For each node, the names that end there. Node 0 is the root.
    endings: Vec<Vec<u32>>,
    /// For each name, its key and whether it needs its capital.
    names: Vec<(Key, bool)>,
    /// A bit for the first two folded characters of each name, or for its only one and a space.
    starts: FixedBitSet,
}

const START_BITS: u32 = 18;

fn start_bit(first: char, second: char) -> usize {
    let pair = u32::from(first) << 15 ^ u32::from(second);
    (pair.wrapping_mul(0x9E37_79B1) >> (u32::BITS - START_BITS)) as usize
}

/// Whether the character belongs to a script that puts spaces between words.
fn is_in_word(character: char) -> bool {
    Class::of(character) == Class::Letter
}

/// A full stop counts as a space, so that "Mr. Lee" and "Mr Lee" are one spelling.
fn is_gap(character: char) -> bool {
    character == '.' || character.is_whitespace()
}

impl Finder {
    /// A finder of these names, which it numbers from 0.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a Sought>) -> Self {
        let mut finder = Self {
            edges: HashMap::default(),
            endings: vec![Vec::new()],
            names: Vec::new(),
            starts: FixedBitSet::with_capacity(1 << START_BITS),
        };
        for (number, sought) in (0..).zip(names) {
            finder.names.push((sought.key(), sought.needs_capital));
            let words: Vec<_> = sought.name.split(is_gap).filter(|it| !it.is_empty()).collect();
            let folded: Vec<char> = words.join(" ").chars().filter_map(fold_char).collect();
            let Some(&first) = folded.first() else { continue };
            finder.starts.insert(start_bit(first, folded.get(1).copied().unwrap_or(' ')));
            let mut node = 0;
            for character in folded {
                node = *finder.edges.entry((node, character)).or_insert_with(|| {
                    finder.endings.push(Vec::new());
                    finder.endings.len() as u32 - 1
                });
            }
            finder.endings[node as usize].push(number);
        }
        finder
    }

    /// Each name in `text` with its number, by start and the longer first. They may overlap.
    pub fn find(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        let mut found = Vec::new();
        let mut characters = text.char_indices().filter_map(|(at, c)| Some((at, fold_char(c)?)));
        let (mut current, mut in_word) = (characters.next(), false);
        while let Some((start, first)) = current {
            current = characters.next();
            let second = current.map_or(' ', |(_, second)| second);
            let is_letter = is_in_word(first);
            let may_start = |second| self.starts.contains(start_bit(first, second));
            if !(in_word && is_letter)
                && (may_start(second) || may_start(' ') || second == '\n' || second == '\r')
            {
                let before = found.len();
                self.walk(&text[start..], |name, length| found.push((name, start..start + length)));
                found[before..].reverse();
            }
            in_word = is_letter;
        }
        found
    }

    /// Reports each name that `text` starts with, and its length.
    fn walk(&self, text: &str, mut report: impl FnMut(usize, usize)) {
        let (mut node, mut rest) = (0, text);
        while let Some(character) = rest.chars().next() {
            if is_gap(character) {
                let (gap, after) =
                    rest.split_at(rest.len() - rest.trim_start_matches(is_gap).len());
                let line_breaks = gap.matches('\n').count();
                let word =
                    text[..text.len() - rest.len()].rsplit(is_gap).next().unwrap_or_default();
                let ends_sentence = gap.contains('.') && word.len() > 4;
                // Where no space is expected, one line break may be hard wrapping through a name.
                let is_wrap = line_breaks == 1 && node != 0 && !after.starts_with(is_in_word);
                let spaced =
                    self.edges.get(&(node, ' ')).filter(|_| line_breaks < 2 && !ends_sentence);
                let Some(next) = spaced.copied().or(is_wrap.then_some(node)) else { break };
                (node, rest) = (next, after);
                continue;
            }
            let edge = |folded| self.edges.get(&(node, folded)).copied();
            let Some(next) = fold_char(character).map_or(Some(node), edge) else { break };
            (node, rest) = (next, &rest[character.len_utf8()..]);
            let splits_word = is_in_word(character) && rest.starts_with(is_in_word)
                || rest.starts_with("'t")
                || rest.starts_with("’t");
            for &name in self.endings[node as usize].iter().filter(|_| !splits_word) {
                if !self.names[name as usize].1 || text.starts_with(char::is_uppercase) {
                    report(name as usize, text.len() - rest.len());
                }
            }
        }
    }

    /// The record of the chapter with this text, with the names that it lacked; `None` if it lacked
    /// none. A record may be completed again and again, as a growing book brings new names.
    pub fn complete(&self, record: &Record, text: &str) -> Option<Record> {
        let language = record.script.language();
        let mut added = Vec::new();
        for (name, range) in self.find(text) {
            let span = Span::from(range.clone());
            let from = record.references.partition_point(|it| it.span.start < span.start);
            let mut here =
                record.references[from..].iter().take_while(|it| it.span.start == span.start);
            let is_known = here.any(|known| {
                let is_same = |id| record.phrases.key(id) == Key::of(&text[range.clone()]);
                known.span == span && matches!(known.referent, Referent::Name(id) if is_same(id))
            });
            let is_spoken = quotations::at(&record.quotations, span.start).is_some();
            let is_read = record.start <= span.start && !is_known;
            if let Some(role) = is_read.then(|| language.role_at(text, range, is_spoken)).flatten()
            {
                added.push((self.names[name].0, span, role));
            }
        }
        let mut record = (!added.is_empty()).then(|| record.clone())?;
        let mut ids = HashMap::default();
        for (key, span, role) in added {
            let id = *ids.entry(key).or_insert_with(|| record.phrases.push("", key));
            record.references.push(Reference { span, referent: Referent::Name(id), role });
        }
        record.references.sort_by_key(Reference::order);
        record.references.shrink_to_fit();
        Some(record)
    }
}
