//! The second pass: signals too costly for every match reorder the top of the ranking.
//!
//! A signal only adds points, and to a fixed number of hits, so the order is the same on every page.

mod chapter;
mod exact;
mod ideas;
mod proximity;
mod sentences;
mod title;

use super::matches::Matches;
use super::parse::Query;
use super::scorer::Hit;
use crate::QueryError;

/// How many hits a signal may look at if it needs only the index, and if it needs their text.
const WITH_INDEX: usize = 40;
const WITH_TEXT: usize = 20;

/// Every signal, in the order in which they act. None may reach further than the one before it.
const SIGNALS: [&dyn Signal; 6] = [
    &ideas::Ideas,
    &chapter::ChapterScore,
    &title::Title,
    &proximity::Proximity,
    &exact::ExactForms,
    &sentences::Sentences,
];

/// A reason to rank one hit above another.
trait Signal {
    /// How many of the best hits it looks at; 0 for a query that it has nothing to say of.
    fn reach(&self, query: &Query) -> usize;

    /// Adds its points to `hits`, which come best first.
    fn add_points(&self, matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError>;
}

/// How many hits of the first pass [`rerank`] wants.
pub(super) fn reach(query: &Query) -> usize {
    SIGNALS.iter().map(|signal| signal.reach(query)).max().unwrap_or(0)
}

/// Lets each signal add its points, and leaves the hits best first.
pub(super) fn rerank(matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError> {
    for signal in SIGNALS {
        // The signal that reaches furthest also weighs the hits that came in as leads.
        let count = match signal.reach(matches.query) {
            own if own == reach(matches.query) => hits.len(),
            own => own.min(hits.len()),
        };
        if count > 0 {
            signal.add_points(matches, &mut hits[..count])?;
            hits[..count].sort_unstable_by_key(Hit::rank);
        }
    }
    Ok(())
}
