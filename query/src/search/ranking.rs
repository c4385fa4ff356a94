//! A query's passages from best to worst: the reordered top, then the rest of the first pass.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use inkdex_storage::{Notice, Selection};
use inkdex_text::{Code, TokenKind};

use super::first_pass::FirstPass;
use super::marks::{Mark, densest};
use super::matches::Matches;
use super::parse::Query;
use super::scorer::Hit;
use super::signals;
use crate::QueryError;
use crate::occurrences::matches_in;
use crate::view::View;

/// The hits of a query, handed out best first.
pub struct Ranking<'a> {
    pub(crate) matches: Matches<'a>,
    first_pass: FirstPass<'a>,
    /// What is left of the hits that the signals ordered.
    reranked: VecDeque<Hit>,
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
        let (mut matches, reach) = (Matches::new(view, query, scope)?, signals::reach(query));
        let mut first_pass =
            FirstPass::new(view, query, &matches.weighed, eligible, expected.max(reach))?;
        let best = std::iter::from_fn(|| first_pass.next().transpose()).take(reach);
        let mut best: Vec<_> = best.collect::<Result<_, _>>()?;
        signals::rerank(&mut matches, &mut best)?;
        Ok(Self { matches, first_pass, reranked: best.into() })
    }

    /// The best hit that has not been handed out yet.
    pub fn next_hit(&mut self) -> Result<Option<Hit>, QueryError> {
        self.reranked.pop_front().map_or_else(|| self.first_pass.next(), |hit| Ok(Some(hit)))
    }

    /// Where the query's terms are in a hit's passage.
    pub fn marks(&mut self, hit: Hit) -> Result<Rc<[Mark]>, QueryError> {
        self.matches.marks(hit)
    }

    /// What an excerpt of `size` bytes must show of a hit, counted from its passage's start.
    pub fn core(&self, hit: Hit, marks: &[Mark], size: usize) -> Result<Range<usize>, QueryError> {
        let phrase = match self.matches.query.required.first() {
            Some(phrase) => matches_in(
                self.matches.view,
                phrase,
                &self.matches.view.open(hit.place.file)?,
                hit.place.passage,
            )?
            .into_iter()
            .next(),
            None => None,
        };
        Ok(phrase
            .or_else(|| Some(densest(marks, &self.matches.weighed.weights, size * 3 / 4)?.0))
            .unwrap_or(0..0))
    }

    /// How the query was read.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        self.unmatched().into_iter().chain(self.matches.notices.iter().cloned())
    }

    /// A lower bound on the number of hits. Counting them all would undo the pruning.
    pub fn at_least(&self) -> Result<usize, QueryError> {
        let most = match self.first_pass.eligible() {
            Some(Cow::Borrowed(_)) => {
                self.matches.weighed.holders.iter().copied().max().unwrap_or(0)
            }
            Some(Cow::Owned(eligible)) => {
                self.matches.weighed.body.iter().try_fold(0, |most, term| {
                    term.postings.count(eligible).map(|count| count.max(most))
                })?
            }
            None => 0,
        };
        Ok(most as usize)
    }

    /// Names the words that no passage in scope has.
    pub fn unmatched(&self) -> Option<Notice> {
        let missing = self
            .matches
            .query
            .terms
            .iter()
            .zip(&self.matches.weighed.holders)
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
