//! Brings an index up to date with its sources, in one atomic revision.

mod audit;
mod compact;
mod earlier;
mod extract;
mod plan;
mod repair;
mod report;
mod stages;
mod workers;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use foldhash::HashMap;
use inkdex_storage::{
    Catalog, Destination, FileDetail, FileEntry, Index, Notice, Publication, Snapshot,
    StorageError, WriteLock, Writer,
};
use parking_lot::Mutex;

pub use audit::{Audit, audit};
use compact::{Effort, merge_due};
pub use compact::{compact, compact_when_idle};
use earlier::Earlier;
use plan::{Comparison, Plan, is_retried};
pub use report::{Changes, Progress, UpdateError, UpdateReport};
pub use stages::StageTime;
use stages::{Stage, Stages};
use workers::Workers;

use crate::Sources;

/// When every file changed and there is this much text, a new database is quicker than a log.
const DRAFT_BYTES: u64 = 16 << 20;

/// How an update is run.
pub struct UpdateOptions<'a> {
    /// Read every file again, changed or not.
    pub rebuild: bool,
    /// The number of workers; by default, as many as the cores and the work allow.
    pub jobs: Option<usize>,
    /// Look only at these files and folders: the caller knows that nothing else changed.
    pub under: Option<&'a [String]>,
    /// Where the run counts its work, and learns that it is cancelled.
    pub progress: &'a Progress,
    /// The last stage, if the caller has one.
    pub extractor: Option<&'a dyn Extractor>,
}

/// The `extract` stage: records what each new chapter shows by itself.
///
/// It runs once a revision is published, because only the whole work tells which files are chapters.
pub trait Extractor: Sync {
    /// What it leaves undone is done by the first query that needs it, so it cannot fail a run.
    fn extract(&self, snapshot: &Snapshot);
}

/// What an update would do, and the problems known so far. A file that has not been read counts
/// as one document.
pub fn pending(index: &Index, sources: &Sources) -> Result<(Changes, Vec<Notice>), UpdateError> {
    let (survey, catalog) = (Comparison::take(sources, None)?, index.snapshot()?.catalog().clone());
    let plan = survey.plan(&catalog, false);
    let updated = plan.changed.iter().filter(|(_, known)| known.is_some()).count() as u64;
    let deleted = plan.deleted.iter().map(|file| u64::from(file.document_count().max(1))).sum();
    let added = plan.changed.len() as u64 - updated;
    let changes = Changes { added, updated, deleted, skipped: count_skipped(&catalog) };
    let known = catalog.files().iter().flat_map(|file| file.notices());
    Ok((changes, survey.problems.iter().cloned().chain(known).collect()))
}

/// Whether the stamps alone show that `catalog` stands for the files `under`. Reads none of them.
pub fn is_current(
    catalog: &Catalog,
    sources: &Sources,
    under: Option<&[String]>,
) -> Result<bool, UpdateError> {
    Ok(Comparison::take(sources, under)?.is_vouched_for(catalog))
}

/// Takes the write lock only if there is something to write. An index that is damaged or of
/// another version is built again.
pub fn update(
    index: &Index,
    sources: &Sources,
    options: &UpdateOptions,
) -> Result<UpdateReport, UpdateError> {
    let (started, stages) = (Instant::now(), Stages::default());
    let mut report = repair::with_repair(index, options.progress, |lock| {
        attempt(index, sources, options, &stages, lock)
    })?;
    if let Some(extractor) = options.extractor.filter(|_| report.base != report.catalog.version()) {
        let spent = ProcessTime::now();
        extractor.extract(&index.snapshot()?);
        stages.add(Stage::Extract, spent.elapsed());
    }
    (report.stages, report.elapsed) = (stages.report(), started.elapsed());
    Ok(report)
}

fn attempt(
    index: &Index,
    sources: &Sources,
    options: &UpdateOptions,
    stages: &Stages,
    lock: &mut Option<WriteLock>,
) -> Result<UpdateReport, UpdateError> {
    let mut repair = None;
    let (survey, changes, base, catalog) = loop {
        // The walk is shared among threads that have no watch.
        let spent = ProcessTime::now();
        // Read before the walk: a revision that is newer than the walk would be undone by it.
        let seen = index.snapshot()?.catalog().clone();
        let from_nothing = options.rebuild || seen.revision() == 0;
        let mut survey = Comparison::take(sources, options.under.filter(|_| !from_nothing))?;
        let plan = survey.plan(&seen, options.rebuild);
        stages.add(Stage::Discover, spent.elapsed());
        let is_needed = from_nothing || !plan.changed.is_empty() || !plan.deleted.is_empty();
        if lock.is_none() && is_needed {
            *lock = Some(options.progress.lock(index)?);
        } else if lock.is_none() && !plan.is_empty() {
            // New stamps change no answer, so they are worth neither a wait nor a failure.
            *lock = index.try_lock()?;
        }
        let Some(lock) = lock.as_ref().filter(|_| is_needed || !plan.is_empty()) else {
            drop(plan);
            break (survey, Changes::default(), seen.version(), seen);
        };
        let snapshot = index.snapshot()?;
        // Another writer came first. With the lock held, the second look is the last.
        if snapshot.version() != seen.version() {
            continue;
        }
        if seen.revision() == 0 && index.last_revision(lock) > 0 {
            repair = Some(repair::rebuilt(&StorageError::Damaged("its file is gone".into())));
        }
        let run = Run { index, lock, survey: &survey, options, stages };
        let changes = match run.apply(snapshot, plan) {
            Err(UpdateError::Storage(StorageError::DiskFull)) if !is_needed => {
                break (survey, Changes::default(), seen.version(), seen);
            }
            changes => changes?,
        };
        // A long list of files should not be in memory beside the catalog of the same.
        survey.files = Vec::new();
        if !from_nothing {
            let mut watch = stages.start();
            merge_due(index, lock, Effort::Quick, &|| options.progress.check())?;
            watch.lap(Stage::Merge);
        }
        break (survey, changes, seen.version(), index.snapshot()?.catalog().clone());
    };
    let indexed = || catalog.files().iter().filter(|file| !file.skipped);
    Ok(UpdateReport {
        revision: catalog.revision(),
        files: indexed().count() as u64,
        bytes: indexed().map(|file| file.stamp.size).sum(),
        ignored: survey.ignored,
        resumed: options.progress.files_resumed.load(Relaxed),
        changes: Changes { skipped: count_skipped(&catalog), ..changes },
        problems: survey
            .problems
            .into_iter()
            .chain(catalog.files().iter().flat_map(|file| file.notices()))
            .collect(),
        stages: Vec::new(),
        elapsed: Duration::ZERO,
        repair,
        links: survey.links,
        base,
        catalog,
    })
}

fn count_skipped(catalog: &Catalog) -> u64 {
    catalog.files().iter().filter(|file| file.skipped).count() as u64
}

struct Run<'a> {
    index: &'a Index,
    lock: &'a WriteLock,
    survey: &'a Comparison<'a>,
    options: &'a UpdateOptions<'a>,
    stages: &'a Stages,
}

impl Run<'_> {
    fn apply(&self, snapshot: Snapshot, plan: Plan) -> Result<Changes, UpdateError> {
        let Self {
            survey, options: &UpdateOptions { rebuild, jobs, progress, .. }, stages, ..
        } = *self;
        let Plan { mut changed, touched, deleted } = plan;
        let new_revision =
            rebuild || snapshot.revision() == 0 || !changed.is_empty() || !deleted.is_empty();
        let mut changes = Changes::default();
        changes.deleted += deleted.iter().map(|file| u64::from(file.document_count())).sum::<u64>();
        let mut retired = deleted;
        retired.extend(changed.iter().filter_map(|(_, known)| known.clone()));

        let bytes: u64 = changed.iter().map(|(found, _)| found.stamp.size).sum();
        let may_keep_slices = changed.iter().any(|(found, known)| {
            known
                .as_ref()
                .is_some_and(|it| it.text_blobs.len() > 1 && survey.reads_alike(it, found))
        });
        let draft = rebuild
            || snapshot.revision() == 0
            || (retired.len() == snapshot.files().len() && bytes > DRAFT_BYTES && !may_keep_slices);
        let destination = if draft { Destination::Draft } else { Destination::Live };
        let mut writer = Writer::begin(self.index, self.lock, snapshot.catalog(), destination)?;
        let mut wanted: HashMap<&str, _> =
            changed.iter().map(|&(found, _)| (found.path.as_str(), found)).collect();
        let reused = writer.reuse(|stored| {
            let fits =
                wanted.get(&*stored.path).is_some_and(|found| survey.is_unchanged(stored, found));
            fits && wanted.remove(&*stored.path).is_some()
        })?;
        progress.files_resumed.store(reused.len() as u64, Relaxed);
        for file in reused {
            let known = !rebuild && snapshot.find(&file.path).is_some();
            *(if known { &mut changes.updated } else { &mut changes.added }) +=
                u64::from(file.document_count());
        }
        progress.files_total.store(changed.len() as u64, Relaxed);
        progress.bytes_total.store(bytes, Relaxed);
        changed.retain(|(found, _)| wanted.contains_key(found.path.as_str()));
        drop(wanted);
        let files: Vec<_> = changed.iter().map(|&(found, _)| found).collect();
        progress.files_done.store(progress.files_total.load(Relaxed) - files.len() as u64, Relaxed);
        progress
            .bytes_done
            .store(bytes - files.iter().map(|found| found.stamp.size).sum::<u64>(), Relaxed);

        let changes = Mutex::new(changes);
        let writing = writer.run(|outbox| -> Result<_, UpdateError> {
            // Moved in, so that it is let go before a draft takes the index's place.
            let snapshot = snapshot;
            for (found, known) in touched {
                let settled = survey.is_settled(&found.stamp) && !is_retried(&known);
                outbox.stage(&FileEntry {
                    stamp: found.stamp,
                    settled,
                    ..FileEntry::clone(&known)
                })?;
                retired.push(known);
            }
            let earlier = |index: usize| {
                let known = changed[index].1.as_ref().filter(|_| !rebuild);
                known.map(|known| Earlier::of(&snapshot, known, !draft)).transpose()
            };
            let count = |earlier: Option<&FileDetail>, detail: &FileDetail| match earlier {
                Some(earlier) => changes.lock().count_edit(earlier, detail),
                None => changes.lock().added += detail.documents.len() as u64,
            };
            Workers { survey, outbox, progress, stages }.index(&files, jobs, earlier, count)?;
            Ok(Publication { retired, new_revision })
        })?;
        stages.add(Stage::Write, writing);
        Ok(changes.into_inner())
    }
}
