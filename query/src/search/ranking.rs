//! A query's passages from best to worst, found as far down as they are asked for.

use std::borrow::Cow;

use inkdex_storage::{Notice, Selection};
use inkdex_text::{TokenKind, heading_term};

use super::parse::Query;
use super::scorer::{Hit, POINTS_PER_UNIT, ScoredTerm, inverse_frequency, top};
use super::weights;
use crate::QueryError;
use crate::view::View;

/// A query's terms, weighed by the passages in scope.
pub(crate) struct Weighed {
    /// For each of the query's terms, in order.
    pub body: Vec<ScoredTerm>,
    pub holders: Vec<u32>,
    /// In points.
    pub weights: Vec<u32>,
}

impl View<'_> {
    pub(crate) fn weigh(&self, query: &Query, scope: &Selection) -> Result<Weighed, QueryError> {
        let total = scope.len();
        let average_length =
            (self.snapshot.total_length(scope) as f64 / f64::from(total.max(1))) as f32;
        let mut weighed = Weighed { body: Vec::new(), holders: Vec::new(), weights: Vec::new() };
        for term in &query.terms {
            let postings = self.snapshot.postings(&term.term)?;
            let holders = postings.count(scope);
            let weight = term.boost * inverse_frequency(holders, total);
            weighed.body.push(ScoredTerm::new(postings, weight, weights::B, average_length));
            weighed.holders.push(holders);
            weighed.weights.push((weight * POINTS_PER_UNIT) as u32 + 1);
        }
        Ok(weighed)
    }
}

pub(crate) struct Ranking<'a> {
    view: &'a View<'a>,
    pub query: &'a Query,
    pub weighed: Weighed,
    terms: Vec<ScoredTerm>,
    /// The passages in scope that the index cannot rule out.
    eligible: Cow<'a, Selection>,
    /// The top of the ranking, before phrases are checked against the text.
    fetched: Vec<Hit>,
    asked_for: usize,
    passed: usize,
}

impl<'a> Ranking<'a> {
    /// `expected` is how many hits the caller is likely to take.
    pub fn new(
        view: &'a View<'a>,
        query: &'a Query,
        scope: &'a Selection,
        expected: usize,
    ) -> Result<Self, QueryError> {
        let weighed = view.weigh(query, scope)?;
        let mut terms = weighed.body.clone();
        for (term, &weight) in query.terms.iter().zip(&weighed.weights) {
            let in_headings = view.snapshot.postings(&heading_term(&term.term))?;
            terms.push(ScoredTerm::new(
                in_headings,
                weights::HEADING * weight as f32 / POINTS_PER_UNIT,
                0.0,
                1.0,
            ));
        }
        terms.retain(|term| term.postings.stored_len() > 0);
        let mut eligible = Cow::Borrowed(scope);
        for phrase in &query.required {
            eligible = Cow::Owned(view.phrase_candidates(phrase, &eligible)?);
        }
        for term in &query.excluded_terms {
            eligible =
                Cow::Owned(eligible.without(&view.snapshot.postings(term)?.select(&eligible)));
        }
        let fetched = top(view.snapshot, &terms, &eligible, expected);
        Ok(Self { view, query, weighed, terms, eligible, fetched, asked_for: expected, passed: 0 })
    }

    pub fn next(&mut self) -> Result<Option<Hit>, QueryError> {
        loop {
            if self.passed == self.asked_for {
                self.asked_for = self.asked_for * 6 + 1;
                self.fetched = top(self.view.snapshot, &self.terms, &self.eligible, self.asked_for);
            }
            let Some(&hit) = self.fetched.get(self.passed) else { return Ok(None) };
            self.passed += 1;
            if self.meets_phrases(hit)? {
                return Ok(Some(hit));
            }
        }
    }

    /// A lower bound on the number of hits. Counting them all would undo the pruning.
    pub fn at_least(&self) -> usize {
        match (&self.eligible, &self.query.required[..], &self.query.excluded_phrases[..]) {
            (Cow::Borrowed(_), _, []) => {
                self.weighed.holders.iter().max().map_or(0, |&most| most as usize)
            }
            (Cow::Owned(eligible), [], []) => self
                .weighed
                .body
                .iter()
                .map(|term| term.postings.count(eligible) as usize)
                .max()
                .unwrap_or(0),
            _ => 0,
        }
    }

    /// Names the words that no passage in scope has.
    pub fn unmatched(&self) -> Option<Notice> {
        let missing = self
            .query
            .terms
            .iter()
            .zip(&self.weighed.holders)
            .filter(|(_, holders)| **holders == 0);
        let words: Vec<_> = missing
            .filter(|(term, _)| term.kind != TokenKind::Compound || !term.word.contains('\''))
            .map(|(term, _)| &*term.word)
            .collect();
        let named = &words[..words.len().min(20)];
        let more = if named.len() < words.len() {
            format!(" and {} more", words.len() - named.len())
        } else {
            String::new()
        };
        (!words.is_empty()).then(|| {
            Notice::new("UNMATCHED_TERMS", format!("No passage has: {}{more}.", named.join(", ")))
        })
    }

    fn meets_phrases(&self, hit: Hit) -> Result<bool, QueryError> {
        let required = self.query.required.iter().map(|phrase| (phrase, true));
        for (phrase, wanted) in
            required.chain(self.query.excluded_phrases.iter().map(|phrase| (phrase, false)))
        {
            if self
                .view
                .matches_in(phrase, &self.view.open(hit.place.file)?, hit.place.passage)?
                .is_empty()
                == wanted
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
