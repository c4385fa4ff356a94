//! What an operation is: a type that holds its own arguments, and fills a page of results.

use std::cell::RefCell;
use std::hash::Hash;

use inkdex_storage::Notice;

use crate::{Background, Details, Exploration, ExploreRequest, QueryError, Question, Scope, View};

/// One kind of question about a work. `M` is what the caller remembers of the work beyond its
/// index, such as its stories.
pub trait Operation<M>: Hash {
    /// What callers call it.
    const NAME: &str;
    /// What it does, as the rest of a sentence that starts with its name.
    const SUMMARY: &str;
    /// Its results keep their order when the work changes, as ranked ones do not.
    const IS_IN_READING_ORDER: bool = false;
    /// The fields that it adds to each result.
    type Details: Details;

    /// Whether it also looks at a project's copies and commentary.
    fn sees_every_file(&self, _request: &ExploreRequest) -> bool {
        false
    }

    /// The page that `call.request` asks for.
    fn answer(&self, call: &Call<M>) -> Result<Exploration<Self::Details>, QueryError>;
}

/// All that an operation is given.
pub struct Call<'a, M> {
    /// The revision.
    pub view: &'a View<'a>,
    /// The part of it that the call may see.
    pub scope: &'a Scope<'a>,
    /// The arguments that every operation takes.
    pub request: &'a ExploreRequest,
    /// What the caller remembers of the work.
    pub memory: &'a M,
    /// Follow the answer's own notices.
    pub notices: &'a RefCell<Vec<Notice>>,
}

/// A source of what is known of whoever a query names, such as their other names.
pub trait Aliases {
    /// The names to look for besides those in `query`.
    fn aliases(&self, view: &View, scope: &Scope, query: &str) -> Result<Vec<String>, QueryError>;

    /// What is known that bears on a question, which `query` asks.
    fn background(
        &self,
        view: &View,
        scope: &Scope,
        query: &str,
        question: &Question,
    ) -> Result<Background, QueryError>;

    /// Whether a word of a name is only a title, such as "Miss".
    fn is_title(&self, word: &str) -> bool;

    /// Changes whenever something other than the work's files changes an answer.
    fn version(&self) -> u64;
}
