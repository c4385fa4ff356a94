//! Finds where a query's terms are in a passage, and the stretch that shows the most of them.

use std::ops::Range;

use inkdex_text::{Folded, TokenKind, Tokens, irregular_forms, scan, word_term};

use super::parse::QueryTerm;

/// One occurrence of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub range: Range<usize>,
    /// An index into the query's terms.
    pub term: usize,
}

pub(crate) struct Marker<'a> {
    terms: &'a [QueryTerm],
    /// The ways in which a word can start if it has a term, each with that term.
    starts: Vec<(&'a [u8], usize)>,
    /// By a hash of a word's first two bytes, or of a character: could it match?
    filter: [bool; FILTER],
}

const FILTER: usize = 2_048;

fn slot(word: &[u8]) -> usize {
    (usize::from(word[0]) * 61 + word.get(1).map_or(0, |&second| usize::from(second))) % FILTER
}

impl<'a> Marker<'a> {
    pub fn new(terms: &'a [QueryTerm]) -> Self {
        let mut marker = Self { terms, starts: Vec::new(), filter: [false; FILTER] };
        for (index, QueryTerm { term, word, kind, .. }) in terms.iter().enumerate() {
            match *kind {
                TokenKind::Single(gram) | TokenKind::Pair(gram, _) => {
                    marker.filter[gram as usize % FILTER] = true
                }
                TokenKind::Word => {
                    // Stemming is slow, and it leaves a word's start alone, but for the stem's last two letters.
                    let kept =
                        &term.as_bytes()[..term.len().saturating_sub(2).max(term.len().min(2))];
                    let starts =
                        irregular_forms(term).map(|form| form.as_bytes()).chain([word.as_bytes()]);
                    marker.starts.extend(
                        starts
                            .filter(|form| !form.starts_with(kept))
                            .chain([kept])
                            .map(|start| (start, index)),
                    );
                }
                TokenKind::Compound => {}
            }
        }
        marker.starts.iter().for_each(|(start, _)| marker.filter[slot(start)] = true);
        marker
    }

    /// In order, as ranges of `text`.
    pub fn marks(&self, text: &str) -> Vec<Mark> {
        let folded = Folded::new(text);
        let mut finder = Finder { marker: self, folded: folded.as_str(), marks: Vec::new() };
        scan(folded.as_str(), None, &mut finder);
        let mut marks = finder.marks;
        marks
            .iter_mut()
            .for_each(|mark| mark.range = folded.source_range(text, mark.range.clone()));
        marks.sort_by_key(|mark| mark.range.start);
        marks
    }
}

struct Finder<'a> {
    marker: &'a Marker<'a>,
    folded: &'a str,
    marks: Vec<Mark>,
}

impl Finder<'_> {
    fn mark_word(&mut self, range: Range<usize>) {
        let word = &self.folded[range.clone()];
        let matches = |&&(start, index): &&(&[u8], usize)| {
            let term = &self.marker.terms[index];
            start.len() <= word.len()
                && start.iter().zip(word.bytes()).all(|(a, b)| *a == b)
                && (word == term.word || word_term(word) == term.term)
        };
        self.marks
            .extend(self.marker.starts.iter().find(matches).map(|&(_, term)| Mark { range, term }));
    }

    fn mark_gram(&mut self, at: usize, gram: char, next: Option<char>) {
        let end = at + gram.len_utf8();
        for (index, term) in self.marker.terms.iter().enumerate() {
            let end = match term.kind {
                TokenKind::Single(single) if single == gram => end,
                TokenKind::Pair(first, second) if first == gram && Some(second) == next => {
                    end + self.folded[end..].find(second).unwrap_or(0) + second.len_utf8()
                }
                _ => continue,
            };
            self.marks.push(Mark { range: at..end, term: index });
        }
    }
}

impl Tokens for Finder<'_> {
    #[inline]
    fn word(&mut self, range: Range<usize>) {
        if self.marker.filter[slot(&self.folded.as_bytes()[range.clone()])] {
            self.mark_word(range);
        }
    }

    fn compound(&mut self, range: Range<usize>) {
        let term =
            self.marker.terms.iter().position(|term| term.term == self.folded[range.clone()]);
        self.marks.extend(term.map(|term| Mark { range, term }));
    }

    #[inline]
    fn gram(&mut self, at: usize, gram: char, next: Option<char>) {
        if self.marker.filter[gram as usize % FILTER] {
            self.mark_gram(at, gram, next);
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
