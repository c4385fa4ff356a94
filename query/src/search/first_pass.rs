//! The first pass: every passage that meets a query, by BM25, found as far down as it is asked for.

use std::borrow::Cow;

use inkdex_storage::{Place, Selection};
use inkdex_text::{Phrase, heading_term};

use super::filter::Filter;
use super::parse::Query;
use super::scorer::{Hit, POINTS_PER_UNIT, ScoredTerm, top};
use super::weighed::Weighed;
use super::weights;
use crate::QueryError;
use crate::occurrences::phrase_holders;
use crate::search::with_excluded_words;
use crate::view::View;
use crate::{phrase_candidates, starts_in};

/// Phrases are checked hit by hit, which is quickest when most hits have them. After this many
/// have failed, all candidates are checked at once, in reading order and on every core.
const MOST_MISSES: usize = 160;

pub(super) struct FirstPass<'a> {
    view: &'a View<'a>,
    terms: Vec<ScoredTerm<'a>>,
    /// The passages in scope that are not ruled out yet.
    eligible: Cow<'a, Selection>,
    /// What is still to be checked against a hit's text: a phrase, and whether it must be there.
    phrases: Vec<(&'a Phrase, bool)>,
    filters: &'a [Filter],
    /// The top of `eligible`, how long a top was asked for, and how much of it has been looked at.
    fetched: Vec<Hit>,
    asked_for: usize,
    passed: usize,
    misses: usize,
}

impl<'a> FirstPass<'a> {
    pub fn new(
        view: &'a View<'a>,
        query: &'a Query,
        weighed: &Weighed<'a>,
        scope: &'a Selection,
        expected: usize,
    ) -> Result<Self, QueryError> {
        let heading_weight =
            if query.is_for_notes { weights::NOTE_HEADING } else { weights::HEADING };
        let mut terms = Vec::new();
        if let Some(title) = query.title_term() {
            terms.push(ScoredTerm::new(
                view.snapshot.postings(&title)?,
                weights::EXACT_TITLE,
                0.0,
                1.0,
            ));
        }
        let weighed = query.terms.iter().zip(&weighed.body).zip(&weighed.weights);
        for ((term, body), &points) in weighed.filter(|((term, _), _)| term.boost > 0.0) {
            terms.push(body.clone());
            let in_headings = view.snapshot.postings(&heading_term(&term.term))?;
            terms.push(ScoredTerm::new(
                in_headings,
                heading_weight * points as f32 / POINTS_PER_UNIT,
                0.0,
                1.0,
            ));
        }
        terms.retain(|term| term.postings.stored_len() > 0);
        let mut eligible = Cow::Borrowed(scope);
        for filter in &query.filters {
            eligible = Cow::Owned(filter.candidates(view, &eligible)?);
        }
        for phrase in &query.required {
            eligible = Cow::Owned(phrase_candidates(view, phrase, &eligible)?);
        }
        let excluded = with_excluded_words(view, query, &eligible)?;
        if !excluded.is_empty() {
            eligible = Cow::Owned(eligible.without(&excluded));
        }
        let required = query.required.iter().map(|phrase| (phrase, true));
        let phrases =
            required.chain(query.excluded_phrases.iter().map(|phrase| (phrase, false))).collect();
        let fetched = top(view.snapshot, &terms, &eligible, expected)?;
        Ok(Self {
            view,
            terms,
            eligible,
            phrases,
            filters: &query.filters,
            fetched,
            asked_for: expected,
            passed: 0,
            misses: 0,
        })
    }

    pub fn next(&mut self) -> Result<Option<Hit>, QueryError> {
        loop {
            if self.misses == MOST_MISSES {
                self.settle_phrases()?;
            }
            if self.passed == self.asked_for {
                self.fetch(self.asked_for * 6)?;
            }
            let Some(&hit) = self.fetched.get(self.passed) else { return Ok(None) };
            self.passed += 1;
            if !self.meets_phrases(hit)? {
                self.misses += 1;
            } else if self.passes_filters(hit)? {
                return Ok(Some(hit));
            }
        }
    }

    /// A passage as a hit with no points, if it meets the query's conditions.
    pub fn admit(&self, place: Place) -> Result<Option<Hit>, QueryError> {
        let passage = self.view.snapshot.number(place).filter(|&it| self.eligible.contains(it));
        let Some(hit) = passage.map(|passage| Hit { place, passage, points: 0 }) else {
            return Ok(None);
        };
        Ok((self.meets_phrases(hit)? && self.passes_filters(hit)?).then_some(hit))
    }

    fn passes_filters(&self, hit: Hit) -> Result<bool, QueryError> {
        let admits =
            |all: bool, filter: &Filter| Ok(all && filter.admits(self.view, hit.place.file)?);
        self.filters.iter().try_fold(true, admits)
    }

    /// The passages in scope that are not ruled out yet.
    pub fn remaining(&self) -> &Selection {
        &self.eligible
    }

    /// The passages that meet the query's conditions, if no text needs reading to tell.
    pub fn eligible(&self) -> Option<&Cow<'a, Selection>> {
        (self.phrases.is_empty() && self.filters.is_empty()).then_some(&self.eligible)
    }

    fn fetch(&mut self, count: usize) -> Result<(), QueryError> {
        (self.fetched, self.asked_for) =
            (top(self.view.snapshot, &self.terms, &self.eligible, count)?, count);
        Ok(())
    }

    fn meets_phrases(&self, hit: Hit) -> Result<bool, QueryError> {
        for &(phrase, wanted) in &self.phrases {
            if starts_in(self.view, phrase, hit.place)? != wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn settle_phrases(&mut self) -> Result<(), QueryError> {
        for (phrase, wanted) in std::mem::take(&mut self.phrases) {
            let holders = phrase_holders(self.view, phrase, &self.eligible)?;
            self.eligible =
                Cow::Owned(if wanted { holders } else { self.eligible.without(&holders) });
        }
        self.passed -= std::mem::take(&mut self.misses);
        self.fetch(self.asked_for)
    }
}
