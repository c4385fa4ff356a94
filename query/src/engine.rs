//! The entry to every query on one work.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use foldhash::quality::FixedState;
use inkdex_storage::Snapshot;
use parking_lot::Mutex;

use crate::scope::Scope;
use crate::story::{Stories, Story};
use crate::view::View;
use crate::{
    ContextRequest, Exploration, ExploreRequest, Hit, Layout, Operation, Overview, Packet,
    QueryError, Stats, StorySettings, resume,
};

pub const MAX_QUERY_CHARACTERS: usize = 2_048;

/// Holds what is derived from a work's revisions. Answers never depend on what it holds.
pub struct Engine {
    work_ref: String,
    layout: Mutex<((i64, i64), Arc<Layout>)>,
    /// A version of the catalog, and a hash of its files.
    files_hash: Mutex<((i64, i64), u64)>,
    stories: Stories,
}

impl Engine {
    pub fn new(work_ref: String) -> Self {
        Self {
            work_ref,
            layout: Mutex::default(),
            files_hash: Mutex::default(),
            stories: Stories::default(),
        }
    }

    /// Keeps what it finds in each book's prose in this folder, for later processes.
    pub fn keeping_casts_in(self, private_folder: PathBuf) -> Self {
        Self { stories: Stories::kept_in(private_folder), ..self }
    }

    /// Deletes what is kept there, which may hold names from text that is gone.
    pub fn drop_kept_casts(&self) {
        self.stories.clear_shelf();
    }

    /// Sets the corrections to each book's cast, from the next query on.
    pub fn configure(&self, settings: &StorySettings) {
        self.stories.configure(settings);
    }

    pub fn context(
        &self,
        snapshot: &Snapshot,
        request: &ContextRequest,
    ) -> Result<Packet, QueryError> {
        check_length(&request.query)?;
        self.view(snapshot).context(request)
    }

    /// The whole of one book at a glance, or else the books to choose from.
    pub fn overview(
        &self,
        snapshot: &Snapshot,
        path: Option<&str>,
        until_chapter: Option<u32>,
    ) -> Result<Result<Overview, Exploration>, QueryError> {
        let view = self.view(snapshot);
        let story = match view.scope(path, until_chapter)? {
            Ok(scope) => view.story(&scope, until_chapter)?,
            Err(several) => Err(several),
        };
        match story {
            Ok(story) => view.overview(&story).map(Ok),
            Err(several) => view.ask_which_book(&several, 20).map(Err),
        }
    }

    pub fn explore(
        &self,
        snapshot: &Snapshot,
        request: &ExploreRequest,
    ) -> Result<Exploration, QueryError> {
        let started = Instant::now();
        check_length(&request.query)?;
        let view = self.view(snapshot);
        let mut answer = match view.scope(request.path.as_deref(), request.until_chapter)? {
            Ok(scope) => {
                let answer = |request: &ExploreRequest| self.answer(&view, &scope, request);
                let mut answer = resume::page(request, self.state(snapshot), answer)?;
                answer.diagnostics.extend(scope.notices);
                answer
            }
            Err(several) => view.ask_which_book(&several, request.limit)?,
        };
        answer.metrics.returned_count = answer.results.len() as u64;
        answer.metrics.elapsed_ms = started.elapsed().as_secs_f64() * 1e3;
        Ok(answer)
    }

    /// Changes whenever an answer may, and is equal for equal files and settings.
    fn state(&self, snapshot: &Snapshot) -> u32 {
        let (hasher, mut files) = (FixedState::default(), self.files_hash.lock());
        if files.0 != snapshot.version() {
            let each =
                snapshot.files().iter().map(|it| hasher.hash_one((&it.path, it.hash, it.settings)));
            *files = (snapshot.version(), each.fold(0, u64::wrapping_add));
        }
        hasher.hash_one((files.1, self.stories.settings())) as u32
    }

    fn answer(
        &self,
        view: &View,
        scope: &Scope,
        request: &ExploreRequest,
    ) -> Result<Exploration, QueryError> {
        let of_story = |operation: &dyn Fn(&Story) -> Result<Exploration, QueryError>| match view
            .story(scope, request.until_chapter)?
        {
            Ok(story) => operation(&story).map(|mut answer| {
                answer.diagnostics.extend(story.withheld_notice());
                answer
            }),
            Err(several) => view.ask_which_book(&several, request.limit),
        };
        match request.operation {
            Operation::Search => view.search(
                scope,
                &view.query(scope, &request.query, request.until_chapter)?,
                request,
            ),
            Operation::Entity => of_story(&|story| view.entity(story, request)),
            Operation::Relations => of_story(&|story| view.relations(story, request)),
            Operation::Neighborhood => of_story(&|story| view.neighborhood(story, request)),
            Operation::Timeline => of_story(&|story| view.timeline(story, request)),
            Operation::Hooks => of_story(&|story| view.hooks(story, request)),
            Operation::Quote => view.quote(scope, request),
            Operation::Document => view.document(scope, request),
            Operation::Stats => view.stats_as_result(scope),
        }
    }

    /// The bare top `k` passages by BM25 over the query's words and pairs, as other engines score them.
    pub fn retrieve(
        &self,
        snapshot: &Snapshot,
        query: &str,
        k: usize,
    ) -> Result<Vec<Hit>, QueryError> {
        check_length(query)?;
        self.view(snapshot).retrieve(query, k)
    }

    pub fn stats(&self, snapshot: &Snapshot) -> Result<Stats, QueryError> {
        self.view(snapshot).stats(&Scope::whole(snapshot))
    }

    pub fn layout(&self, snapshot: &Snapshot) -> Arc<Layout> {
        let mut cached = self.layout.lock();
        if cached.0 != snapshot.version() {
            *cached = (snapshot.version(), Arc::new(Layout::new(snapshot.files())));
        }
        cached.1.clone()
    }

    /// Notes have no chapter positions, so no books need be joined for them.
    pub(crate) fn view_of_notes<'a>(&'a self, snapshot: &'a Snapshot) -> View<'a> {
        View { work_ref: &self.work_ref, snapshot, layout: Arc::default(), stories: &self.stories }
    }

    pub fn view<'a>(&'a self, snapshot: &'a Snapshot) -> View<'a> {
        View {
            work_ref: &self.work_ref,
            snapshot,
            layout: self.layout(snapshot),
            stories: &self.stories,
        }
    }
}

pub(crate) fn check_length(query: &str) -> Result<(), QueryError> {
    match query.chars().count() {
        length if length > MAX_QUERY_CHARACTERS => {
            Err(QueryError::QueryTooLarge { length, limit: MAX_QUERY_CHARACTERS })
        }
        _ => Ok(()),
    }
}
