//! Updates that a caller asks for, and the state of an index.

use std::sync::Arc;
use std::time::Instant;

use inkdex_pipeline::{Changes, Extractor, Progress, UpdateOptions, UpdateReport, pending, update};
use inkdex_query::ContextSources;
use inkdex_storage::{FORMAT_VERSION, Notice, Snapshot, StorageError};
use inkdex_text::Code;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::background::Started;
use crate::{Caller, Freshness, LibraryError, Work, WorkRef};

/// What is asked of an update.
#[derive(Clone, Debug, Default)]
pub struct Update {
    /// Read every file again, whether or not it has changed.
    pub rebuild: bool,
    /// How many workers to use, if not one for each core.
    pub jobs: Option<usize>,
    /// Then merge and give back free space, as a server does when idle.
    pub compact: bool,
}

/// What an update looks at.
pub(crate) enum UpdateScope {
    Backlog,
    Whole(Update),
}

/// What `writing_index` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum IndexMode {
    /// Changes nothing.
    Status,
    /// Reads the files that have changed.
    Incremental,
    /// Reads every file.
    Rebuild,
}

/// The state of an index, as `writing_index` gives it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct IndexReport {
    /// The work.
    pub work_ref: WorkRef,
    /// The latest revision.
    pub revision: u64,
    /// The version of the index's format.
    pub schema_version: i32,
    /// Whether that revision has every save.
    pub freshness: Freshness,
    /// The changes and the totals.
    pub stats: IndexStats,
    /// The documents by layer and kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_sources: Option<ContextSources>,
    /// The files that were skipped, and whatever else befell the index.
    pub diagnostics: Vec<Notice>,
    /// How long the call took.
    pub elapsed_ms: f64,
}

/// What an update changed, or would change, and then the totals of the index.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct IndexStats {
    /// Documents that are new.
    pub added: u64,
    /// Documents that changed.
    pub updated: u64,
    /// Documents that are gone.
    pub deleted: u64,
    /// Files that could not be read.
    pub skipped: u64,
    /// All documents.
    pub documents: u64,
    /// All passages.
    pub spans: u64,
    /// All chapters and character sheets.
    pub entities: u64,
    /// All edges that the index holds.
    pub edges: u64,
}

/// The outcome of an update.
pub struct Indexed {
    /// What a tool says of it.
    pub report: IndexReport,
    /// All that the pipeline says of it.
    pub update: Arc<UpdateReport>,
    /// Every problem of the files and of their layout.
    pub problems: Vec<Notice>,
    /// The revision that it left.
    pub snapshot: Snapshot,
}

impl Extractor for Work {
    fn extract(&self, snapshot: &Snapshot) {
        _ = self.stories.extract(&self.engine.view(snapshot));
    }
}

impl Work {
    /// Reports on the index, or updates it.
    pub fn index(
        self: &Arc<Self>,
        mode: IndexMode,
        caller: &dyn Caller,
    ) -> Result<IndexReport, LibraryError> {
        let rebuild = match mode {
            IndexMode::Status => return self.status(),
            IndexMode::Incremental => false,
            IndexMode::Rebuild => true,
        };
        Ok(self.update(&Update { rebuild, ..Update::default() }, caller)?.report)
    }

    /// Runs an update, after any that is running. A caller who cancels stops its own update.
    pub fn update(
        self: &Arc<Self>,
        wanted: &Update,
        caller: &dyn Caller,
    ) -> Result<Indexed, LibraryError> {
        let started = Instant::now();
        self.watch.barrier();
        let update = loop {
            match self.start_update(UpdateScope::Whole(wanted.clone()))? {
                Started::Earlier(build) => {
                    // However that build ends, ours has yet to run.
                    let outcome = build.wait(caller, caller.deadline());
                    if let Err(error @ (LibraryError::Building(_) | LibraryError::Cancelled)) =
                        outcome
                    {
                        return Err(error);
                    }
                }
                Started::Now(build) => {
                    let outcome = build.wait(caller, caller.deadline());
                    if matches!(outcome, Err(LibraryError::Cancelled)) {
                        build.cancel();
                    }
                    break outcome?.ok_or(LibraryError::Cancelled)?;
                }
            }
        };
        let snapshot = self.index.snapshot()?;
        let repeats = self.engine.layout(&snapshot).all_repeats(snapshot.files());
        let problems = [&update.problems[..], &repeats].concat();
        let mut report = self.report(&snapshot, &update.changes, started)?;
        report.context_sources = None;
        report.diagnostics = Notice::bounded(&problems);
        report.diagnostics.append(&mut self.pending_notices.lock());
        report.diagnostics.extend(self.start_embedding(&snapshot)?);
        Ok(Indexed { report, update, problems, snapshot })
    }

    /// Changes nothing, and waits for nothing.
    pub fn status(&self) -> Result<IndexReport, LibraryError> {
        let started = Instant::now();
        if let Some(fault) = self.index.snapshot().err().filter(StorageError::needs_rebuild) {
            let mut report = self.report(&Snapshot::default(), &Changes::default(), started)?;
            report.freshness = Freshness::Incompatible;
            report
                .diagnostics
                .push(Notice::new(fault.code(), format!("{fault}; the next query rebuilds it")));
            return Ok(report);
        }
        let (changes, problems) = pending(&self.index, &self.location().sources(&*self.config()?))?;
        let mut report = self.report(&self.index.snapshot()?, &changes, started)?;
        report.diagnostics = Notice::bounded(&problems);
        if report.revision == 0 || changes.added + changes.updated + changes.deleted > 0 {
            report.freshness =
                if report.revision == 0 { Freshness::Missing } else { Freshness::Stale };
            let message = "Changes are waiting. The next query indexes them.";
            report.diagnostics.push(Notice::new(Code::IndexSourceChanged, message));
        }
        if let Some(build) = self.builder.running() {
            let building = LibraryError::Building(build.progress());
            report.diagnostics.push(Notice::new(building.code(), building.to_string()));
        }
        Ok(report)
    }

    pub(crate) fn start_update(
        self: &Arc<Self>,
        scope: UpdateScope,
    ) -> Result<Started, LibraryError> {
        let is_asked_for = matches!(scope, UpdateScope::Whole(_));
        let Update { rebuild, jobs, compact } = match scope {
            UpdateScope::Backlog => Update::default(),
            UpdateScope::Whole(wanted) => wanted,
        };
        self.builder.start(rebuild, || {
            let mut backlog = self.watch.backlog();
            backlog.under.take_if(|_| is_asked_for);
            self.root.confirm(rebuild)?;
            self.restore_folder()?;
            // Read after the backlog, so that they are no older than the changes that it holds.
            let (work, sources) = (Arc::clone(self), self.location().sources(&*self.config()?));
            let is_first = self.revision()? == 0;
            Ok(move |progress: &Progress| {
                if rebuild || compact {
                    work.stories.delete_files();
                }
                // A query that only needs the index current does not wait for a cast.
                let extractor = is_asked_for.then_some(&*work as &dyn Extractor);
                let options = UpdateOptions {
                    rebuild,
                    jobs,
                    under: backlog.under.as_deref(),
                    progress,
                    extractor,
                };
                let report = update(&work.index, &sources, &options)?;
                if is_first || rebuild || compact {
                    work.drop_all_leftovers(&report.catalog);
                } else if backlog.under.is_none() {
                    work.drop_leftovers();
                }
                work.pending_notices.lock().extend(report.repair.clone().filter(|_| !is_asked_for));
                work.settle(&backlog, &report);
                if compact {
                    inkdex_pipeline::compact(&work.index, progress)?;
                }
                work.upkeep.iter().for_each(|upkeep| upkeep.schedule(&work.index));
                Ok(report)
            })
        })
    }

    fn report(
        &self,
        snapshot: &Snapshot,
        changes: &Changes,
        started: Instant,
    ) -> Result<IndexReport, LibraryError> {
        let totals = self.engine.stats(snapshot)?;
        Ok(IndexReport {
            work_ref: self.location().work_ref.clone(),
            revision: snapshot.revision(),
            schema_version: FORMAT_VERSION,
            freshness: Freshness::Fresh,
            stats: IndexStats {
                added: changes.added,
                updated: changes.updated,
                deleted: changes.deleted,
                skipped: changes.skipped,
                documents: totals.documents,
                spans: totals.spans,
                entities: totals.entities,
                edges: totals.edges,
            },
            context_sources: Some(totals.context_sources),
            diagnostics: Vec::new(),
            elapsed_ms: started.elapsed().as_micros() as f64 / 1e3,
        })
    }
}
