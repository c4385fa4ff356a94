//! The entry to every query on one work.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Instant;

use foldhash::quality::FixedState;
use inkdex_storage::Snapshot;
use parking_lot::Mutex;

use crate::scope::{Scope, scope_of_all};
use crate::search::retrieve;
use crate::stats::count_stats;
use crate::view::View;
use crate::{
    Aliases, Call, Exploration, ExploreRequest, Hit, Layout, Meaning, Operation, QueryError, Stats,
    ask_which_book, resume, scope_of,
};

/// The length of the longest query.
pub const MAX_QUERY_CHARACTERS: usize = 2_048;

/// The entry to the queries on one work. It keeps what is derived from its revisions, and answers
/// never depend on what it has kept.
pub struct Engine {
    work_ref: String,
    layout: Mutex<((i64, i64), Arc<Layout>)>,
    /// A version of the catalog, and a hash of its files.
    files_hash: Mutex<((i64, i64), u64)>,
    meaning: Mutex<Option<Arc<dyn Meaning>>>,
}

impl Engine {
    /// The engine of the work with this ref.
    pub fn new(work_ref: String) -> Self {
        Self {
            work_ref,
            layout: Mutex::default(),
            files_hash: Mutex::default(),
            meaning: Mutex::default(),
        }
    }

    /// Sets what reorders the hits of later queries.
    pub fn set_meaning(&self, meaning: Option<Arc<dyn Meaning>>) {
        *self.meaning.lock() = meaning;
    }

    /// One page of an operation's results, or the books to choose from if it needs one.
    pub fn explore<M: Aliases, O: Operation<M>>(
        &self,
        snapshot: &Snapshot,
        memory: &M,
        operation: &O,
        request: &ExploreRequest,
    ) -> Result<Exploration<Option<O::Details>>, QueryError> {
        let started = Instant::now();
        check_length(&request.query)?;
        let (view, notices) = (&self.view(snapshot), &RefCell::default());
        let which_book = |several| {
            Ok::<_, QueryError>(ask_which_book(view, &several, request.limit)?.map(|_| None))
        };
        let scope = match (request.path.as_deref(), request.until_chapter) {
            (path, None) if operation.sees_every_file(request) => Ok(scope_of_all(view, path)?),
            (path, until_chapter) => scope_of(view, path, until_chapter)?,
        };
        let mut answer = match scope {
            Ok(ref scope) => {
                let answer = |request: &ExploreRequest| {
                    operation.answer(&Call { view, scope, request, memory, notices })
                };
                let models = view.meaning.as_ref().map_or(0, |meaning| meaning.version());
                let state = self.state(snapshot, memory.version() ^ models);
                let mut answer = match resume::page(operation, request, state, answer) {
                    Err(QueryError::SeveralBooks(several)) => which_book(several)?,
                    answer => answer?.map(Some),
                };
                answer
                    .diagnostics
                    .extend(notices.take().into_iter().chain(scope.all_notices(view)));
                answer
            }
            Err(several) => which_book(several)?,
        };
        answer.metrics.returned_count = answer.results.len() as u64;
        answer.metrics.elapsed_ms = started.elapsed().as_secs_f64() * 1e3;
        Ok(answer)
    }

    /// Changes whenever an answer may, and is equal for equal files and settings.
    fn state(&self, snapshot: &Snapshot, settings: u64) -> u32 {
        let (hasher, mut files) = (FixedState::default(), self.files_hash.lock());
        if files.0 != snapshot.version() {
            let each =
                snapshot.files().iter().map(|it| hasher.hash_one((&it.path, it.hash, it.settings)));
            *files = (snapshot.version(), each.fold(0, u64::wrapping_add));
        }
        hasher.hash_one((files.1, settings)) as u32
    }

    /// The bare top `k` passages by BM25 over the query's words and pairs, as other engines score them.
    pub fn retrieve(
        &self,
        snapshot: &Snapshot,
        query: &str,
        k: usize,
    ) -> Result<Vec<Hit>, QueryError> {
        check_length(query)?;
        retrieve(&self.view(snapshot), query, snapshot.live(), k)
    }

    /// What a revision holds.
    pub fn stats(&self, snapshot: &Snapshot) -> Result<Stats, QueryError> {
        count_stats(&self.view(snapshot), &Scope::whole(snapshot))
    }

    /// The books of a revision, worked out once for each.
    pub fn layout(&self, snapshot: &Snapshot) -> Arc<Layout> {
        let mut cached = self.layout.lock();
        if cached.0 != snapshot.version() {
            *cached = (snapshot.version(), Arc::new(Layout::new(snapshot.files())));
        }
        cached.1.clone()
    }

    /// Notes have no chapter positions, so no books need be joined for them.
    pub(crate) fn view_of_notes<'a>(&'a self, snapshot: &'a Snapshot) -> View<'a> {
        View {
            work_ref: &self.work_ref,
            snapshot,
            layout: Arc::default(),
            meaning: self.meaning.lock().clone(),
        }
    }

    /// A revision as queries see it.
    pub fn view<'a>(&'a self, snapshot: &'a Snapshot) -> View<'a> {
        View {
            work_ref: &self.work_ref,
            snapshot,
            layout: self.layout(snapshot),
            meaning: self.meaning.lock().clone(),
        }
    }
}

/// Refuses a query that is too long.
pub fn check_length(query: &str) -> Result<(), QueryError> {
    match query.chars().count() {
        length if length > MAX_QUERY_CHARACTERS => {
            Err(QueryError::QueryTooLarge { length, limit: MAX_QUERY_CHARACTERS })
        }
        _ => Ok(()),
    }
}
