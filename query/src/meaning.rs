//! How a source of meaning, such as a local model, takes part in a ranking.

use std::ops::Range;

use inkdex_storage::{Notice, Place, Selection};

use crate::{QueryError, View};

/// What reads a query for its sense. It may reorder the best hits, and add some that share no word
/// with the query.
pub trait Meaning: Send + Sync {
    /// The best passages for a query. A fault of its own is a notice, and the search goes on.
    fn reorder(&self, view: &View, found: &Candidates) -> Result<Reordered, QueryError>;

    /// Changes whenever something other than the work's files changes an order.
    fn version(&self) -> u64;
}

/// A passage, and the part of it that answers the query.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The passage.
    pub place: Place,
    /// Counted from the passage's start.
    pub focus: Range<usize>,
}

/// What a query's words have found, and where else it may look.
pub struct Candidates<'a> {
    /// The query, without its filters and exclusions.
    pub query: &'a str,
    /// The best hits by words, best first.
    pub by_words: &'a [Candidate],
    /// The name by which the query calls the first of its subjects whom a passage has, if it has any.
    pub subject_in: &'a dyn Fn(Place) -> Option<&'a str>,
    /// No passage outside it may be added.
    pub eligible: &'a Selection,
    /// Whether an eligible passage also has the query's phrases and passes its filters.
    pub admits: &'a dyn Fn(Place) -> Result<bool, QueryError>,
}

/// The order that a [`Meaning`] gives.
pub struct Reordered {
    /// The passages that go first, each once. The other hits follow in their own order.
    pub best: Vec<Candidate>,
    /// What was used, and why anything was not.
    pub notices: Vec<Notice>,
}
