//! Brings a work's index up to date before a query.
//!
//! Invariant: a query that starts after a save sees that save. Only while a long update runs
//! does the last revision answer, and then it is marked stale.

use std::sync::Arc;
use std::time::{Duration, Instant};

use inkdex_pipeline::{UpdateReport, is_current};
use inkdex_storage::{Catalog, Guard, Notice, Snapshot, StorageError};
use inkdex_text::Code;
use schemars::JsonSchema;
use serde::Serialize;

use crate::background::Started;
use crate::indexing::UpdateScope;
use crate::watch::{Backlog, MOST_PATHS, Watermark};
use crate::{Caller, Config, LibraryError, Work};

/// An update that has run this long no longer holds up callers whom the last revision can answer.
const LONG_UPDATE: Duration = Duration::from_secs(5);

/// Whether a revision has every save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Freshness {
    /// It has.
    Fresh,
    /// Changes are waiting.
    Stale,
    /// The work has never been indexed.
    Missing,
    /// The index is damaged or of another version, and the next update replaces it.
    Incompatible,
}

/// What one call reads: a revision and the settings that go with it.
pub struct Current {
    /// The revision.
    pub snapshot: Snapshot,
    /// The work's settings.
    pub config: Arc<Config>,
    /// Whether the revision has every save.
    pub freshness: Freshness,
    /// What the caller should know about this revision.
    pub notices: Vec<Notice>,
}

impl Work {
    /// Runs `query` on the current revision. If it meets damage, it runs again on a rebuilt index.
    pub fn read<T, E: From<LibraryError>>(
        self: &Arc<Self>,
        caller: &dyn Caller,
        mut query: impl FnMut(Current) -> Result<T, E>,
    ) -> Result<T, E> {
        match query(self.current(caller)?) {
            Err(_) if self.latest()?.revision() == 0 => query(self.current(caller)?),
            outcome => outcome,
        }
    }

    /// Brings the index up to date, for as long as the caller will wait, and takes its revision.
    pub fn current(self: &Arc<Self>, caller: &dyn Caller) -> Result<Current, LibraryError> {
        let config = self.config()?;
        self.stories.configure(&config.story);
        self.take_up_models();
        let (snapshot, freshness, mut notices) = match self.refresh(&config, caller) {
            Ok(snapshot) => (snapshot, Freshness::Fresh, Vec::new()),
            Err(LibraryError::Building(progress)) => {
                let snapshot = self.latest()?;
                if snapshot.revision() == 0 {
                    return Err(LibraryError::Building(progress));
                }
                let message = format!(
                    "The files have changed and the index is catching up ({progress}). \
                     This answer is from the last revision; ask again shortly."
                );
                (snapshot, Freshness::Stale, vec![Notice::new(Code::IndexSourceChanged, message)])
            }
            Err(error) => return Err(error),
        };
        notices.append(&mut self.pending_notices.lock());
        Ok(Current { snapshot: snapshot.guarded_by(guard(caller)), config, freshness, notices })
    }

    /// As [`Self::current`], for a caller whom the last revision will not do.
    pub(crate) fn fresh(self: &Arc<Self>, caller: &dyn Caller) -> Result<Snapshot, LibraryError> {
        self.refresh(&*self.config()?, caller)
    }

    fn refresh(
        self: &Arc<Self>,
        config: &Config,
        caller: &dyn Caller,
    ) -> Result<Snapshot, LibraryError> {
        loop {
            let due = match self.look(config)? {
                Look::Current(snapshot) => return Ok(snapshot),
                Look::Behind(due) => due,
            };
            while !self.watch.is_settled(due) {
                let (Started::Now(build) | Started::Earlier(build)) =
                    self.start_update(UpdateScope::Backlog)?;
                let long = (self.revision()? > 0).then(|| build.started + LONG_UPDATE);
                build.wait(
                    caller,
                    caller.deadline().map(|last| long.map_or(last, |long| long.min(last))),
                )?;
            }
            // The index may have been deleted since.
            let snapshot = self.latest()?;
            if snapshot.revision() > 0 {
                return Ok(snapshot);
            }
        }
    }

    /// With a watcher and no change, this reads no folder.
    fn look(&self, config: &Config) -> Result<Look, LibraryError> {
        let due = self.watch.barrier();
        // Changes cannot settle during a rebuild, which is no reason to hold up a query.
        if !self.watch.is_settled(due)
            && !self.builder.running().is_some_and(|build| build.is_rebuild)
        {
            return Ok(Look::Behind(due));
        }
        // Read before the snapshot, so that whatever has left the backlog is in it.
        let backlog = self.watch.backlog();
        let snapshot = self.latest()?;
        if snapshot.revision() == 0 {
            return Ok(Look::Behind(self.watch.suspect(None)));
        }
        let under = backlog.under.and_then(|paths| self.with_unverified(paths, &snapshot));
        if under.as_ref().is_some_and(Vec::is_empty)
            || is_current(&snapshot, &self.location().sources(config), under.as_deref())?
        {
            *self.verified.lock() = Arc::clone(snapshot.catalog());
            return Ok(Look::Current(snapshot));
        }
        Ok(Look::Behind(self.watch.suspect(under)))
    }

    /// Adds the files that another process has published, since it may have read them before a
    /// change that left no trace here. `None` if they are too many to take one by one.
    fn with_unverified(&self, mut paths: Vec<String>, catalog: &Catalog) -> Option<Vec<String>> {
        let verified = Arc::clone(&self.verified.lock());
        if verified.version() != catalog.version() {
            paths.extend(verified.differences(catalog).take(MOST_PATHS).map(String::from));
        }
        (paths.len() < MOST_PATHS).then_some(paths)
    }

    /// Takes note of an update that looked at `backlog`.
    pub(crate) fn settle(&self, backlog: &Backlog, report: &UpdateReport) {
        let mut verified = self.verified.lock();
        if backlog.under.is_none() || verified.version() == report.base {
            *verified = Arc::clone(&report.catalog);
        }
        self.watch.settle(backlog.mark, report.links.clone());
    }
}

enum Look {
    Current(Snapshot),
    /// An update must settle this mark first.
    Behind(Watermark),
}

/// Ends a query that is cancelled, or that outlasts its caller's limit.
fn guard(caller: &dyn Caller) -> Guard {
    let (is_cancelled, limit) = (caller.cancellation(), caller.query_time_limit());
    let end = limit.map(|limit| Instant::now() + limit);
    Box::new(move || match end {
        _ if is_cancelled() => Err(StorageError::Cancelled),
        Some(end) if Instant::now() >= end => Err(StorageError::TimedOut),
        _ => Ok(()),
    })
}

#[cfg(test)]
mod tests {
    use inkdex_query::{ExploreRequest, Search};
    use inkdex_story::AnyOperation;

    use super::*;
    use crate::{Cancellation, Homes, Library, Location, Roots};

    struct Hasty {
        has_left: bool,
    }

    impl Caller for Hasty {
        fn cancellation(&self) -> Cancellation {
            let has_left = self.has_left;
            Box::new(move || has_left)
        }

        fn query_time_limit(&self) -> Option<Duration> {
            Some(Duration::ZERO)
        }
    }

    #[test]
    fn a_query_ends_when_it_is_cancelled_or_out_of_time_and_harms_no_other() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.md"), "A grey heron.").unwrap();
        let library = Library::served(Roots::default(), Homes::default());
        let work = library.open(Location::of(folder.path()).unwrap()).unwrap();
        let (search, heron) = (AnyOperation::of(&Search {}), ExploreRequest::new("heron"));
        for (has_left, code) in [(true, Code::Cancelled), (false, Code::ExploreTimeLimitExceeded)] {
            assert_eq!(
                work.explore(&search, &heron, &()).unwrap().found.exploration.results.len(),
                1
            );
            assert_eq!(
                work.explore(&search, &heron, &Hasty { has_left }).unwrap_err().code(),
                code
            );
        }
    }
}
