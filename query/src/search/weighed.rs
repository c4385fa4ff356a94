//! A query's terms, weighed by the passages in scope.

use inkdex_storage::{Postings, Selection, Snapshot};

use super::parse::{Origin, Query};
use super::scorer::{POINTS_PER_UNIT, ScoredTerm};
use super::weights;
use crate::QueryError;

/// Each list has one item for each of the query's terms.
#[derive(Default)]
pub struct Weighed<'a> {
    pub(crate) body: Vec<ScoredTerm<'a>>,
    /// How many passages have the term.
    pub holders: Vec<u32>,
    /// In points.
    pub weights: Vec<u32>,
    passages: u32,
    average_length: f32,
}

impl<'a> Weighed<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        query: &Query,
        scope: &Selection,
    ) -> Result<Self, QueryError> {
        let passages = scope.len();
        let average_length =
            (snapshot.total_length(scope) as f64 / f64::from(passages.max(1))) as f32;
        let mut weighed = Self { passages, average_length, ..Self::default() };
        for term in &query.terms {
            let postings = snapshot.postings(&term.term)?;
            let holders = postings.count(scope)?;
            // However rare another form is, it weighs less than the one that was typed.
            let commonest = match term.origin {
                Origin::Variant(typed) => holders.max(weighed.holders[typed]),
                _ => holders,
            };
            let weight = term.boost * weighed.inverse_frequency(commonest);
            weighed.body.push(weighed.scored(postings, weight));
            weighed.holders.push(holders);
            weighed.weights.push((weight * POINTS_PER_UNIT) as u32 + 1);
        }
        Ok(weighed)
    }

    pub fn inverse_frequency(&self, holders: u32) -> f32 {
        (1.0 + (f64::from(self.passages.saturating_sub(holders)) + 0.5)
            / (f64::from(holders) + 0.5))
            .ln() as f32
    }

    /// The inverse frequency of having any of these terms, as if they fell at random.
    pub fn inverse_frequency_of_any(&self, terms: &[usize]) -> f32 {
        let passages = self.passages.max(1) as f32;
        let lacking: f32 =
            terms.iter().map(|&it| 1.0 - self.holders[it] as f32 / passages).product();
        self.inverse_frequency((passages * (1.0 - lacking)).round() as u32)
    }

    fn scored(&self, postings: Postings<'a>, weight: f32) -> ScoredTerm<'a> {
        ScoredTerm::new(postings, weight, weights::B, self.average_length)
    }
}
