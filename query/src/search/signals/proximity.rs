//! How close together a query's words stand, and whether in their order.

use inkdex_text::TokenKind;

use super::{Signal, WITH_INDEX, WITH_TEXT};
use crate::QueryError;
use crate::search::marks::{Mark, densest};
use crate::search::matches::Matches;
use crate::search::{Hit, Query, weights};

/// Gives each hit the weight of its densest stretch, and of its words that follow one another.
pub(super) struct Proximity;

impl Signal for Proximity {
    fn reach(&self, query: &Query) -> usize {
        match query.misquotation {
            Some(_) => WITH_INDEX,
            None if query.terms.len() > 1 => WITH_TEXT,
            None => 0,
        }
    }

    fn add_points(&self, matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError> {
        let (weight, bytes) = match matches.query.misquotation {
            Some(bytes) => (weights::MISQUOTATION, bytes + bytes / 2),
            None => (weights::PROXIMITY, weights::PROXIMITY_BYTES),
        };
        for hit in hits {
            let marks = matches.marks(*hit)?;
            let closest =
                densest(&marks, &matches.weighed.weights, bytes).map_or(0, |closest| closest.1);
            hit.points += (weight * closest as f32
                + weights::WORD_ORDER * in_order(matches, &marks) as f32)
                as u32;
        }
        Ok(())
    }
}

/// The weight of the query's words that follow the one before them in the passage too. A pair of
/// Han characters says as much by itself.
fn in_order(matches: &Matches, marks: &[Mark]) -> u32 {
    let words: Vec<_> = marks
        .iter()
        .filter(|mark| matches.query.terms[mark.term].kind == TokenKind::Word)
        .collect();
    let follows = |[a, b]: &&[&Mark; 2]| {
        b.term == a.term + 1 && b.range.start <= a.range.end + weights::WORD_ORDER_BYTES
    };
    let mut firsts: Vec<_> =
        words.array_windows().filter(follows).map(|[first, _]| first.term).collect();
    firsts.sort_unstable();
    firsts.dedup();
    firsts
        .into_iter()
        .map(|term| matches.weighed.weights[term].min(matches.weighed.weights[term + 1]))
        .sum()
}
