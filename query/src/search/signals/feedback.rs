//! Pseudo-relevance feedback: rare words that the best passages share are likely to be on topic.
//!
//! They only reorder passages that match the query, so they never bring in one that does not.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use inkdex_storage::Notice;
use inkdex_text::{Code, Tokens, fold, scan, word_term};

use super::{Signal, WITH_TEXT};
use crate::QueryError;
use crate::search::matches::Matches;
use crate::search::scorer::{POINTS_PER_UNIT, add_points};
use crate::search::stop_words::is_stop_word;
use crate::search::{Hit, Query, weights};

pub(super) const PASSAGES: usize = 3;
/// How many are looked up in the index, and how many of those are used.
const CANDIDATES: usize = 20;
pub(super) const TERMS: usize = 8;
/// A word that is commoner than this is not on any topic.
pub(super) const ONE_PASSAGE_IN: u32 = 10;

/// Gives each hit the BM25 score of those words.
pub(super) struct Feedback;

impl Signal for Feedback {
    fn reach(&self, query: &Query) -> usize {
        if query.misquotation.is_none() && !query.is_for_notes { WITH_TEXT } else { 0 }
    }

    fn add_points(&self, matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError> {
        let best = &hits[..hits.len().min(PASSAGES)];
        let texts: Vec<_> = best.iter().map(|&hit| matches.text(hit)).collect::<Result<_, _>>()?;
        let (mut terms, most_holders) = (Vec::new(), (matches.scope.len() / ONE_PASSAGE_IN).max(4));
        for candidate in candidates(matches.query, best, &texts) {
            let postings = matches.view.snapshot.postings(&candidate.term)?;
            let holders = postings.count(matches.scope)?;
            if holders <= most_holders {
                terms.push((
                    candidate.support * matches.weighed.inverse_frequency(holders),
                    candidate,
                    postings,
                ));
            }
        }
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        terms.truncate(TERMS);
        let matched = matches
            .weighed
            .weights
            .iter()
            .zip(&matches.weighed.holders)
            .filter(|(_, holders)| **holders > 0);
        let own = matched.map(|(weight, _)| weight).sum::<u32>() as f32 / POINTS_PER_UNIT;
        let scale = weights::FEEDBACK * own / terms.iter().map(|term| term.0).sum::<f32>();
        let (mut scored, mut words) = (Vec::new(), Vec::new());
        for (weight, candidate, postings) in terms {
            scored.push(matches.weighed.scored(postings, weight * scale * candidate.boost));
            words.push(candidate.word);
        }
        hits.sort_unstable_by_key(|hit| hit.passage);
        let mut totals: Vec<_> = hits.iter().map(|hit| (hit.points, hit.passage)).collect();
        add_points(
            &mut totals,
            &scored.iter().collect::<Vec<_>>(),
            matches.view.snapshot.lengths(),
        )?;
        hits.iter_mut().zip(totals).for_each(|(hit, total)| hit.points = total.0);
        if !words.is_empty() {
            let words = words.join(", ");
            let message =
                format!("Hits were reordered by words that the best ones share: {words}.");
            matches.notices.push(Notice::new(Code::PrfExpanded, message));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Word<'a> {
    Spelt(&'a str),
    Pair(char, char),
}

pub(super) struct Candidate {
    pub term: String,
    pub word: String,
    /// How much the best passages use it.
    pub support: f32,
    pub boost: f32,
}

struct Counter<'a, 'c> {
    folded: &'a str,
    passage: usize,
    counts: &'c mut HashMap<Word<'a>, [u16; PASSAGES]>,
}

impl Tokens for Counter<'_, '_> {
    fn word(&mut self, range: Range<usize>) {
        if range.len() > 2 {
            self.counts.entry(Word::Spelt(&self.folded[range])).or_default()[self.passage] += 1;
        }
    }

    fn compound(&mut self, _: Range<usize>) {}

    fn gram(&mut self, _: usize, gram: char, next: Option<char>) {
        if let Some(next) = next {
            self.counts.entry(Word::Pair(gram, next)).or_default()[self.passage] += 1;
        }
    }
}

/// The words that several of the best passages have and the query lacks. `texts` are those of `best`.
pub(super) fn candidates(
    query: &Query,
    best: &[Hit],
    texts: &[impl std::ops::Deref<Target = str>],
) -> Vec<Candidate> {
    let folded: Vec<_> = texts.iter().map(|text| fold(text)).collect();
    let mut counts = HashMap::with_capacity_and_hasher(1_024, Default::default());
    for (passage, folded) in folded.iter().enumerate() {
        scan(folded, None, &mut Counter { folded, passage, counts: &mut counts });
    }
    let trust: Vec<_> =
        best.iter().map(|hit| (hit.points as f32 / best[0].points as f32).powi(3)).collect();
    let mut shared: Vec<_> = counts
        .into_iter()
        .filter(|(_, counts)| counts.iter().filter(|&&count| count > 0).count() > 1)
        .filter(|(word, _)| !matches!(word, Word::Spelt(word) if is_stop_word(word)))
        .map(|(word, counts)| {
            (
                word,
                counts
                    .iter()
                    .zip(&trust)
                    .map(|(&count, trust)| trust * f32::from(count).sqrt())
                    .sum::<f32>(),
            )
        })
        .collect();
    // Before the index is asked, a word's length stands in for its rarity.
    let rarity =
        |word: &Word| if let Word::Spelt(word) = word { word.len().min(8) as f32 } else { 8.0 };
    shared.sort_unstable_by_key(|(word, support)| {
        (Reverse((support * rarity(word)).to_bits()), *word)
    });
    let mut chosen: Vec<Candidate> = Vec::new();
    for (word, support) in shared {
        let boost = if matches!(word, Word::Pair(..)) { weights::FEEDBACK_PAIR } else { 1.0 };
        let (term, word) = match word {
            Word::Spelt(word) => (word_term(word).into_owned(), word.to_owned()),
            Word::Pair(first, second) => {
                (String::from_iter([first, second]), String::from_iter([first, second]))
            }
        };
        if query
            .terms
            .iter()
            .map(|own| &own.term)
            .chain(chosen.iter().map(|known| &known.term))
            .all(|known| *known != term)
        {
            chosen.push(Candidate { term, word, support, boost });
        }
        if chosen.len() == CANDIDATES {
            break;
        }
    }
    chosen
}
