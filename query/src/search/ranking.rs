//! A query's passages from best to worst: the reordered top, then the rest of the first pass.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use inkdex_storage::{Notice, PassageNumber, Selection};
use inkdex_text::{Code, TokenKind};

use super::first_pass::FirstPass;
use super::marks::{Mark, Marker, densest};
use super::parse::Query;
use super::rerank::WITH_CHAPTER;
use super::scorer::Hit;
use super::weighed::Weighed;

use crate::QueryError;
use crate::occurrences::matches_in;
use crate::view::View;

pub struct Ranking<'a> {
    pub(super) view: &'a View<'a>,
    pub(super) scope: &'a Selection,
    pub query: &'a Query,
    pub weighed: Weighed<'a>,
    /// The words that the second pass added.
    pub feedback: Vec<String>,
    first_pass: FirstPass<'a>,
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
        Self::among(view, query, scope, scope, expected)
    }

    /// Ranks only the `eligible` passages, by the statistics of all of `scope`.
    pub fn among(
        view: &'a View<'a>,
        query: &'a Query,
        scope: &'a Selection,
        eligible: &'a Selection,
        expected: usize,
    ) -> Result<Self, QueryError> {
        let weighed = Weighed::new(view.snapshot, query, scope)?;
        let mut first_pass =
            FirstPass::new(view, query, &weighed, eligible, expected.max(WITH_CHAPTER))?;
        let best = std::iter::from_fn(|| first_pass.next().transpose()).take(WITH_CHAPTER);
        let mut best: Vec<_> = best.collect::<Result<_, _>>()?;
        let (marker, (feedback, reranked, marked)) =
            (Marker::new(&query.terms), Default::default());
        let mut ranking =
            Self { view, scope, query, weighed, feedback, first_pass, reranked, marker, marked };
        ranking.rerank(&mut best)?;
        Ok(Self { reranked: best.into(), ..ranking })
    }

    pub fn next(&mut self) -> Result<Option<Hit>, QueryError> {
        self.reranked.pop_front().map_or_else(|| self.first_pass.next(), |hit| Ok(Some(hit)))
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
            Some(phrase) => {
                matches_in(self.view, phrase, &self.view.open(hit.place.file)?, hit.place.passage)?
                    .into_iter()
                    .next()
            }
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
            Notice::new(Code::PrfExpanded, message)
        });
        self.unmatched().into_iter().chain(feedback)
    }

    /// A lower bound on the number of hits. Counting them all would undo the pruning.
    pub fn at_least(&self) -> Result<usize, QueryError> {
        let most = match self.first_pass.eligible() {
            Some(Cow::Borrowed(_)) => self.weighed.holders.iter().copied().max().unwrap_or(0),
            Some(Cow::Owned(eligible)) => self.weighed.body.iter().try_fold(0, |most, term| {
                term.postings.count(eligible).map(|count| count.max(most))
            })?,
            None => 0,
        };
        Ok(most as usize)
    }

    /// Names the words that no passage in scope has.
    pub fn unmatched(&self) -> Option<Notice> {
        let missing = self
            .query
            .terms
            .iter()
            .zip(&self.weighed.holders)
            .filter(|(term, holders)| **holders == 0 && !term.is_alias);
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
            Notice::new(
                Code::UnmatchedTerms,
                format!("No passage has: {}{more}.", named.join(", ")),
            )
        })
    }
}
