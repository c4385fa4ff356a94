//! A query's passages from best to worst, found as far down as they are asked for.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use inkdex_storage::{Notice, PassageNumber, Selection};
use inkdex_text::{TokenKind, heading_term};

use super::marks::{Mark, Marker, densest};
use super::parse::Query;
use super::rerank::WITH_CHAPTER;
use super::scorer::{Hit, POINTS_PER_UNIT, ScoredTerm, top};
use super::weighed::Weighed;
use super::weights;
use crate::QueryError;
use crate::view::View;

pub(crate) struct Ranking<'a> {
    pub(super) view: &'a View<'a>,
    pub(super) scope: &'a Selection,
    pub query: &'a Query,
    pub weighed: Weighed,
    /// The words that the second pass added.
    pub feedback: Vec<String>,
    terms: Vec<ScoredTerm>,
    /// The passages in scope that the index cannot rule out.
    eligible: Cow<'a, Selection>,
    /// The top of the first pass, before phrases are checked against the text.
    fetched: Vec<Hit>,
    asked_for: usize,
    passed: usize,
    /// What is left of the hits that the second pass ordered.
    reranked: VecDeque<Hit>,
    marker: Marker<'a>,
    marked: HashMap<PassageNumber, Rc<[Mark]>>,
}

impl<'a> Ranking<'a> {
    /// `expected` is how many hits the caller is likely to take.
    pub fn new(
        view: &'a View<'a>,
        query: &'a Query,
        scope: &'a Selection,
        expected: usize,
    ) -> Result<Self, QueryError> {
        let weighed = Weighed::new(view.snapshot, query, scope)?;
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
        let asked_for = expected.max(WITH_CHAPTER);
        let fetched = top(view.snapshot, &terms, &eligible, asked_for);
        let (marker, (feedback, passed, reranked, marked)) =
            (Marker::new(&query.terms), Default::default());
        let mut ranking = Self {
            view,
            scope,
            query,
            weighed,
            feedback,
            terms,
            eligible,
            fetched,
            asked_for,
            passed,
            reranked,
            marker,
            marked,
        };
        let first_pass = std::iter::from_fn(|| ranking.next_of_first_pass().transpose());
        let mut best: Vec<_> = first_pass.take(WITH_CHAPTER).collect::<Result<_, _>>()?;
        ranking.rerank(&mut best)?;
        Ok(Self { reranked: best.into(), ..ranking })
    }

    pub fn next(&mut self) -> Result<Option<Hit>, QueryError> {
        self.reranked.pop_front().map_or_else(|| self.next_of_first_pass(), |hit| Ok(Some(hit)))
    }

    /// Where the query's terms are in a hit's passage.
    pub fn marks(&mut self, hit: Hit) -> Result<Rc<[Mark]>, QueryError> {
        if let Some(marks) = self.marked.get(&hit.passage) {
            return Ok(marks.clone());
        }
        let text = self.view.passage_text(&self.view.open(hit.place.file)?, hit.place.passage)?;
        Ok(self.marked.entry(hit.passage).or_insert(self.marker.marks(&text).into()).clone())
    }

    /// What an excerpt of `size` bytes must show of a hit, counted from its passage's start.
    pub fn core(&self, hit: Hit, marks: &[Mark], size: usize) -> Result<Range<usize>, QueryError> {
        let phrase = match self.query.required.first() {
            Some(phrase) => self
                .view
                .matches_in(phrase, &self.view.open(hit.place.file)?, hit.place.passage)?
                .into_iter()
                .next(),
            None => None,
        };
        Ok(phrase
            .or_else(|| Some(densest(marks, &self.weighed.weights, size * 3 / 4)?.0))
            .unwrap_or(0..0))
    }

    /// How the query was read.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        let feedback = (!self.feedback.is_empty()).then(|| {
            let message = format!(
                "Hits were reordered by words that the best ones share: {}.",
                self.feedback.join(", ")
            );
            Notice::new("PRF_EXPANDED", message)
        });
        self.unmatched().into_iter().chain(feedback)
    }

    fn next_of_first_pass(&mut self) -> Result<Option<Hit>, QueryError> {
        loop {
            if self.passed == self.asked_for {
                self.asked_for *= 6;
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
    fn unmatched(&self) -> Option<Notice> {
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
