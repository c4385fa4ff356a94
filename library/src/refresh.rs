//! Brings a work's index up to date before a query.
//!
//! Invariant: a query that starts after a save sees that save. Only while a long update runs
//! does the last revision answer, and then it is marked stale.

use std::sync::Arc;
use std::time::{Duration, Instant};

use inkdex_pipeline::is_current;
use inkdex_storage::{Notice, Snapshot};
use schemars::JsonSchema;
use serde::Serialize;

use crate::background::Started;
use crate::indexing::Update;
use crate::{Caller, Config, LibraryError, Work};

/// An update that has run this long no longer holds up callers whom the last revision can answer.
const LONG_UPDATE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Freshness {
    Fresh,
    Stale,
    /// The work has never been indexed.
    Missing,
}

/// What one call reads: a revision and the settings that go with it.
pub struct Current {
    pub snapshot: Snapshot,
    pub config: Arc<Config>,
    pub freshness: Freshness,
    /// What the caller should know about this revision.
    pub notices: Vec<Notice>,
}

impl Work {
    pub fn current(self: &Arc<Self>, caller: &dyn Caller) -> Result<Current, LibraryError> {
        let config = self.config()?;
        let (snapshot, freshness, notices) = match self.refresh(&config, caller) {
            Ok(snapshot) => (snapshot, Freshness::Fresh, Vec::new()),
            Err(LibraryError::Building(progress)) if self.revision()? > 0 => {
                let message = format!(
                    "The files have changed and the index is catching up ({progress}). \
                     This answer is from the last revision; ask again shortly."
                );
                let notice = Notice::new("INDEX_SOURCE_CHANGED", message);
                (self.index.snapshot()?, Freshness::Stale, vec![notice])
            }
            Err(error) => return Err(error),
        };
        Ok(Current { snapshot, config, freshness, notices })
    }

    fn refresh(
        self: &Arc<Self>,
        config: &Config,
        caller: &dyn Caller,
    ) -> Result<Snapshot, LibraryError> {
        let asked = Instant::now();
        loop {
            let snapshot = self.index.snapshot()?;
            let is_built = snapshot.revision() > 0;
            let running = self.builder.running();
            if running.is_none() && is_built && self.is_current(&snapshot, config)? {
                return Ok(snapshot);
            }
            // An update may have to wait for the readers of the revision that it replaces.
            drop(snapshot);
            let build = match running {
                Some(running) => running,
                None => match self.start_update(config, Update::default())? {
                    Started::Now(build) | Started::Earlier(build) => build,
                },
            };
            let long = build.started + LONG_UPDATE;
            let deadline =
                caller.deadline().map(|last| if is_built { last.min(long) } else { last });
            if build.wait(caller, deadline)?.is_some() && build.started >= asked {
                return Ok(self.index.snapshot()?);
            }
        }
    }

    /// Walks the work.
    fn is_current(&self, snapshot: &Snapshot, config: &Config) -> Result<bool, LibraryError> {
        Ok(is_current(snapshot, &self.location().sources(config), None)?)
    }
}
