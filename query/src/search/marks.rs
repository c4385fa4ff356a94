//! Finds where a query's terms are in a passage, and the stretch that shows the most of them.

use std::cell::RefCell;
use std::ops::Range;

use foldhash::HashMap;
use inkdex_text::{
    Folded, TokenKind, Tokens, closed_form, inner_words, irregular_forms, scan, word_term,
};

use super::parse::QueryTerm;

/// One occurrence of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub range: Range<usize>,
    /// An index into the query's terms.
    pub term: usize,
}

pub(crate) struct Marker<'a> {
    terms: &'a [QueryTerm],
    /// Sorted by slot, so that a long query costs a token no more than a short one.
    leads: Vec<Lead<'a>>,
    /// For each slot, one more than the index of its first lead; 0 if it has none.
    slots: [u16; SLOTS],
    /// The term of each word that started like one. Stemming is slow, and words repeat.
    stemmed: RefCell<HashMap<Box<str>, Option<usize>>>,
}

/// A way in which a token can start if it has a term.
struct Lead<'a> {
    slot: usize,
    start: &'a [u8],
    term: usize,
}

const SLOTS: usize = 2_048;

fn word_slot(word: &[u8]) -> usize {
    (usize::from(word[0]) * 61 + word.get(1).map_or(0, |&second| usize::from(second))) % SLOTS
}

fn gram_slot(gram: char) -> usize {
    gram as usize % SLOTS
}

impl<'a> Marker<'a> {
    pub fn new(terms: &'a [QueryTerm]) -> Self {
        let mut leads = Vec::new();
        for (index, QueryTerm { term, word, kind, .. }) in terms.iter().enumerate() {
            let lead = |start: &'a [u8]| Lead { slot: word_slot(start), start, term: index };
            match *kind {
                TokenKind::Single(gram) | TokenKind::Pair(gram, _) => {
                    leads.push(Lead { slot: gram_slot(gram), ..lead(term.as_bytes()) })
                }
                TokenKind::Word | TokenKind::Joined | TokenKind::Compound => {
                    // Stemming is slow, and it changes at most the last two letters of a stem.
                    let kept =
                        &term.as_bytes()[..term.len().saturating_sub(2).max(term.len().min(2))];
                    let forms =
                        irregular_forms(term).map(|form| form.as_bytes()).chain([word.as_bytes()]);
                    leads.extend(
                        forms.filter(|form| !form.starts_with(kept)).chain([kept]).map(lead),
                    );
                }
            }
        }
        leads.sort_by_key(|lead| lead.slot);
        let mut slots = [0; SLOTS];
        leads.iter().zip(1..u16::MAX).rev().for_each(|(lead, number)| slots[lead.slot] = number);
        Self { terms, leads, slots, stemmed: RefCell::default() }
    }

    fn leads_in(&self, slot: usize) -> impl Iterator<Item = (&Lead<'a>, &'a QueryTerm)> {
        let leads =
            self.leads.get(usize::from(self.slots[slot]).wrapping_sub(1)..).unwrap_or_default();
        leads
            .iter()
            .take_while(move |lead| lead.slot == slot)
            .map(|lead| (lead, &self.terms[lead.term]))
    }

    /// The term that a word has, as an index into the query's.
    #[inline]
    fn term_of(&self, word: &str) -> Option<usize> {
        let leads = self.leads_in(word_slot(word.as_bytes()));
        let mut leads =
            leads.filter(|(lead, _)| word.as_bytes().starts_with(lead.start)).peekable();
        leads.peek()?;
        let mut stemmed = self.stemmed.borrow_mut();
        stemmed.get(word).copied().unwrap_or_else(|| {
            let found = leads.find(|(_, term)| word == term.word || word_term(word) == term.term);
            *stemmed.entry(word.into()).or_insert(found.map(|(lead, _)| lead.term))
        })
    }

    /// In order, as ranges of `text`.
    pub fn marks(&self, text: &str) -> Vec<Mark> {
        let folded = Folded::new(text);
        let mut finder = Finder { marker: self, folded: folded.as_str(), marks: Vec::new() };
        scan(folded.as_str(), None, &mut finder);
        for mark in &mut finder.marks {
            mark.range = folded.source_range(text, mark.range.clone());
        }
        for word in inner_words(text) {
            finder.joined(word.clone(), &text[word].to_ascii_lowercase());
        }
        let mut marks = finder.marks;
        marks.sort_by_key(|mark| mark.range.start);
        marks
    }
}

struct Finder<'a> {
    marker: &'a Marker<'a>,
    folded: &'a str,
    marks: Vec<Mark>,
}

impl Tokens for Finder<'_> {
    #[inline]
    fn word(&mut self, range: Range<usize>) {
        self.joined(range.clone(), &self.folded[range]);
    }

    #[inline]
    fn joined(&mut self, range: Range<usize>, word: &str) {
        self.marks.extend(self.marker.term_of(word).map(|term| Mark { range, term }));
    }

    fn compound(&mut self, range: Range<usize>) {
        let compound = &self.folded[range.clone()];
        self.joined(range, closed_form(compound).as_deref().unwrap_or(compound));
    }

    #[inline]
    fn gram(&mut self, at: usize, gram: char, next: Option<char>) {
        for (lead, term) in self.marker.leads_in(gram_slot(gram)) {
            let end = at + gram.len_utf8();
            let end = match term.kind {
                TokenKind::Single(single) if single == gram => end,
                TokenKind::Pair(first, second) if first == gram && Some(second) == next => {
                    end + self.folded[end..].find(second).unwrap_or(0) + second.len_utf8()
                }
                _ => continue,
            };
            self.marks.push(Mark { range: at..end, term: lead.term });
        }
    }
}

/// The first stretch of at most `size` bytes whose distinct terms weigh the most, and that weight.
pub(crate) fn densest(marks: &[Mark], weights: &[u32], size: usize) -> Option<(Range<usize>, u32)> {
    let mut inside = vec![0_u32; weights.len()];
    let (mut first, mut weight, mut best) = (0, 0, None::<(Range<usize>, u32)>);
    for (last, mark) in marks.iter().enumerate() {
        inside[mark.term] += 1;
        weight += if inside[mark.term] == 1 { weights[mark.term] } else { 0 };
        while first < last
            && (mark.range.end - marks[first].range.start > size || inside[marks[first].term] > 1)
        {
            inside[marks[first].term] -= 1;
            weight -= if inside[marks[first].term] == 0 { weights[marks[first].term] } else { 0 };
            first += 1;
        }
        if best.as_ref().is_none_or(|best| weight > best.1) {
            best = Some((marks[first].range.start..mark.range.end, weight));
        }
    }
    best
}
