//! Forgives how a word was typed: a slip, only its beginning, another country's spelling, or a
//! space too many or too few.
//!
//! Invariant: a word is only ever matched with terms that the passages in scope hold, so a
//! correction tells nothing of text that lies past a cut.

use std::cmp::Reverse;

use inkdex_storage::{Selection, Snapshot};
use inkdex_text::{TokenKind, heading_term, word_term};
use itertools::Itertools;

use super::parse::{Origin, Query, QueryTerm};
use super::stop_words::is_stop_word;
use super::weights;
use crate::QueryError;

/// The most terms that stand in for `word*`, and for a word that no passage has.
const MOST_COMPLETIONS: usize = 24;
const MOST_GUESSES: usize = 3;
/// The most words of one query that are guessed at, each of which costs hundreds of look-ups.
const MOST_GUESSED_WORDS: usize = 4;
/// A query of at most this many words is a name or a title, and not a sentence.
const FEW_WORDS: usize = 4;
/// A longer run of letters is no word.
const LONGEST_WORD: usize = 32;

/// Endings that Britain and America spell differently. Either may be followed by an inflection.
const ENDINGS: [(&str, &str); 9] = [
    ("our", "or"),
    ("tre", "ter"),
    ("bre", "ber"),
    ("ise", "ize"),
    ("isation", "ization"),
    ("yse", "yze"),
    ("fence", "fense"),
    ("logue", "log"),
    ("gramme", "gram"),
];
const INFLECTIONS: [&str; 13] =
    ["", "s", "d", "ed", "ing", "r", "ful", "less", "ly", "able", "ite", "ites", "hood"];
/// Whole words that they spell differently, by their stems.
const WORDS: [(&str, &str); 20] = [
    ("grey", "gray"),
    ("plough", "plow"),
    ("mould", "mold"),
    ("smoulder", "smolder"),
    ("moustach", "mustach"),
    ("pyjama", "pajama"),
    ("sceptic", "skeptic"),
    ("gaol", "jail"),
    ("tyre", "tire"),
    ("aeroplan", "airplan"),
    ("aluminium", "aluminum"),
    ("jewelleri", "jewelri"),
    ("cosi", "cozi"),
    ("licenc", "licens"),
    ("practis", "practic"),
    ("pretenc", "pretens"),
    ("manoeuvr", "maneuv"),
    ("artefact", "artifact"),
    ("woollen", "woolen"),
    ("mediaev", "mediev"),
];

/// Adds to a query the terms that its words may have been meant as.
pub(crate) fn forgive(
    query: &mut Query,
    snapshot: &Snapshot,
    scope: &Selection,
) -> Result<(), QueryError> {
    let speller = Speller { snapshot, scope, reads_titles: query.is_for_notes };
    let typed = query.terms.clone();
    let is_short = typed.iter().filter(|it| it.kind == TokenKind::Word).count() <= FEW_WORDS;
    let mut guessed = 0;
    for (index, own) in typed.iter().enumerate().filter(|(_, it)| it.origin == Origin::Typed) {
        let mut add = |terms: Vec<String>, boost: f32, origin: Origin| {
            terms.into_iter().for_each(|term| _ = query.add(QueryTerm::of(term, boost, origin)));
        };
        match own.kind {
            TokenKind::Pair(first, second)
                if typed.len() == 1 && speller.holders(&own.term)? == 0 =>
            {
                add(
                    speller.held([first.into(), second.into()])?,
                    weights::GUESS,
                    Origin::Guess(index),
                );
            }
            TokenKind::Word if own.word.len() <= LONGEST_WORD => {
                let next = typed.get(index + 1).filter(|it| is_short && it.kind == TokenKind::Word);
                let joined =
                    next.map(|next| word_term(&[&*own.word, &next.word].concat()).into_owned());
                add(speller.held(joined)?, weights::JOINED, Origin::Variant(index));
                let mut variants = speller.held(other_spellings(own))?;
                if own.is_prefix {
                    variants.extend(speller.completions(&own.word, MOST_COMPLETIONS)?);
                }
                if !variants.is_empty() {
                    add(variants, weights::VARIANT, Origin::Variant(index));
                } else if guessed < MOST_GUESSED_WORDS && speller.holders(&own.term)? == 0 {
                    guessed += 1;
                    let weight = if is_short { weights::GUESS } else { weights::GUESS_IN_SENTENCE };
                    add(speller.guesses(own, is_short)?, weight, Origin::Guess(index));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// The terms of a word as the other country spells it. Some are no words, and match nothing.
fn other_spellings(typed: &QueryTerm) -> Vec<String> {
    let both_ways = |&(one, other): &(&'static str, &'static str)| [(one, other), (other, one)];
    let whole = WORDS.iter().flat_map(both_ways).filter(|(own, _)| *own == typed.term);
    let mut terms: Vec<String> = whole.map(|(_, other)| other.into()).collect();
    for (own, other) in ENDINGS.iter().flat_map(both_ways) {
        // An `e` is dropped before `ing`, as in `realising`.
        let fitting = INFLECTIONS.iter().filter_map(|inflection| {
            let rest = typed.word.strip_suffix(inflection)?;
            let bare =
                || rest.strip_suffix(own.strip_suffix('e')?).filter(|_| *inflection == "ing");
            let start = rest.strip_suffix(own).or_else(bare)?;
            // `four` is not `for`, but `odour` is `odor`.
            let ending = if start.len() + own.len() == rest.len() {
                other
            } else {
                other.trim_end_matches('e')
            };
            (start.len() >= 2 && !start.ends_with('o') || start.len() > 3)
                .then(|| word_term(&[start, ending, inflection].concat()).into_owned())
        });
        terms.extend(fitting);
    }
    terms
}

/// Looks terms up in the passages that a query may see.
struct Speller<'a> {
    snapshot: &'a Snapshot,
    scope: &'a Selection,
    /// A note's name may be the only place that has a word.
    reads_titles: bool,
}

impl Speller<'_> {
    fn holders(&self, term: &str) -> Result<u32, QueryError> {
        let count = |term: &str| self.snapshot.postings(term)?.count(self.scope);
        Ok(match count(term)? {
            0 if self.reads_titles => count(&heading_term(term))?,
            holders => holders,
        })
    }

    /// Those of `terms` that some passage holds, the commonest first.
    fn held(&self, terms: impl IntoIterator<Item = String>) -> Result<Vec<String>, QueryError> {
        let counted =
            terms.into_iter().sorted().dedup().map(|term| Ok((self.holders(&term)?, term)));
        let counted: Vec<_> = counted.collect::<Result<_, QueryError>>()?;
        Ok(commonest(counted.into_iter().map(|(holders, term)| (term, holders)), usize::MAX))
    }

    /// The terms of the words that start with `start`.
    fn completions(&self, start: &str, most: usize) -> Result<Vec<String>, QueryError> {
        if start.chars().count() < 2 {
            return Ok(Vec::new());
        }
        let is_word = |term: &str| term.chars().all(char::is_alphanumeric);
        let mut longer = self.snapshot.terms_starting(start, self.scope, is_word)?;
        if self.reads_titles {
            let mark = heading_term("").len();
            let titled = self
                .snapshot
                .terms_starting(&heading_term(start), self.scope, |it| is_word(&it[mark..]))?;
            for (term, holders) in titled {
                *longer.entry(term[mark..].into()).or_default() += holders;
            }
        }
        if !longer.is_empty() {
            return Ok(commonest(longer, most));
        }
        // What was typed may reach past the stem, as `medita` does in `meditation`.
        let ends = (start.len().saturating_sub(3).max(5)..start.len()).rev();
        for stem in ends.filter_map(|end| start.get(..end)) {
            if self.holders(stem)? > 0 {
                return Ok(vec![stem.into()]);
            }
        }
        Ok(Vec::new())
    }

    /// What a word that no passage has may stand for. A short word in a sentence is more likely to
    /// be right and absent than to be a slip.
    fn guesses(&self, typed: &QueryTerm, is_short: bool) -> Result<Vec<String>, QueryError> {
        let (word, length) = (&*typed.word, typed.word.chars().count());
        if length < if is_short { 4 } else { 6 } || !word.chars().all(char::is_alphabetic) {
            return Ok(Vec::new());
        }
        let near = slips(word).filter(|it| !is_stop_word(it)).map(|it| word_term(&it).into_owned());
        let mut found = self.held(near.filter(|term| length > 4 && term.len() > 3))?;
        found.truncate(MOST_GUESSES);
        if is_short {
            found.extend(self.completions(word, MOST_GUESSES)?);
        }
        if found.is_empty() {
            found = self.halves(word)?;
        }
        if found.is_empty() && is_short && length >= 7 {
            let start: String = word.chars().take(2).collect();
            let is_near = |term: &str| {
                let is_within = |own: &str| {
                    own.len().abs_diff(term.len()) <= 2 && strsim::osa_distance(own, term) <= 2
                };
                term.len() >= 6 && (is_within(word) || is_within(&typed.term))
            };
            found =
                commonest(self.snapshot.terms_starting(&start, self.scope, is_near)?, MOST_GUESSES);
        }
        Ok(found)
    }

    /// The two words that were run together, if some passage has both.
    fn halves(&self, word: &str) -> Result<Vec<String>, QueryError> {
        let mut best = (0, Vec::new());
        for (first, second) in
            (3..word.len().saturating_sub(2)).filter_map(|at| word.split_at_checked(at))
        {
            let terms = [first, second].map(|half| word_term(half).into_owned());
            let with_first = self.snapshot.postings(&terms[0])?.select(self.scope)?;
            let both = self.snapshot.postings(&terms[1])?.count(&with_first)?;
            if both > best.0 && !is_stop_word(first) && !is_stop_word(second) {
                best = (both, terms.into());
            }
        }
        Ok(best.1)
    }
}

fn commonest(counted: impl IntoIterator<Item = (String, u32)>, most: usize) -> Vec<String> {
    let held = counted.into_iter().filter(|(_, holders)| *holders > 0);
    held.sorted_by_key(|(_, holders)| Reverse(*holders)).take(most).map(|(term, _)| term).collect()
}

/// Every word that is one slip away: a letter dropped, added, changed, or swapped with the next.
fn slips(word: &str) -> impl Iterator<Item = String> {
    let alphabet = if word.is_ascii() { 'a'..='z' } else { 'а'..='я' };
    let cuts = word.char_indices().map(|(at, _)| at).chain([word.len()]);
    cuts.flat_map(move |at| {
        let (before, after) = word.split_at(at);
        let mut rest = after.chars();
        let (first, tail) = (rest.next(), rest.as_str());
        let swapped =
            first.zip(rest.next()).map(|(a, b)| format!("{before}{b}{a}{}", rest.as_str()));
        let with =
            move |letter| [format!("{before}{letter}{after}"), format!("{before}{letter}{tail}")];
        alphabet.clone().flat_map(with).chain(swapped).chain([[before, tail].concat()])
    })
}
