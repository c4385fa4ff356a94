//! Brings an index up to date with its sources, in one atomic revision.

mod compact;
mod extract;
mod plan;
mod report;
mod stages;
mod workers;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use foldhash::HashMap;
use inkdex_storage::{
    Catalog, Destination, FileEntry, Index, Publication, Snapshot, WriteLock, Writer,
};
use parking_lot::Mutex;

pub use compact::compact;
use compact::{Effort, merge_due};
use plan::{Plan, Survey, is_retried};
pub use report::{Changes, Progress, UpdateError, UpdateReport};
pub use stages::StageTime;
use stages::{Stage, Stages};
use workers::Workers;

use crate::Sources;

/// When every file changed and there is this much text, a new database is quicker than a log.
const DRAFT_BYTES: u64 = 16 << 20;

pub struct UpdateOptions<'a> {
    pub rebuild: bool,
    /// The number of workers; by default, as many as the cores and the work allow.
    pub jobs: Option<usize>,
    /// Look only at these files and folders: the caller knows that nothing else changed.
    pub under: Option<&'a [String]>,
    pub progress: &'a Progress,
}

/// What an update would do. A file counts as one document, as it has not been read.
pub fn pending(index: &Index, sources: &Sources) -> Result<Changes, UpdateError> {
    let (survey, catalog) = (Survey::take(sources, None)?, index.snapshot()?.catalog().clone());
    let plan = survey.plan(&catalog, false);
    let updated = plan.changed.iter().filter(|(_, known)| known.is_some()).count() as u64;
    let deleted = plan.deleted.iter().map(|file| u64::from(file.document_count().max(1))).sum();
    Ok(Changes {
        added: plan.changed.len() as u64 - updated,
        updated,
        deleted,
        skipped: count_skipped(&catalog),
    })
}

/// Takes the write lock only if there is something to write.
pub fn update(
    index: &Index,
    sources: &Sources,
    options: &UpdateOptions,
) -> Result<UpdateReport, UpdateError> {
    let (started, stages) = (Instant::now(), Stages::default());
    let mut lock = None;
    let (survey, changes) = loop {
        let mut watch = stages.start();
        // Read before the walk: a revision that is newer than the walk would be undone by it.
        let seen = index.snapshot()?.catalog().clone();
        let from_nothing = options.rebuild || seen.revision() == 0;
        let survey = Survey::take(sources, options.under.filter(|_| !from_nothing))?;
        let plan = survey.plan(&seen, options.rebuild);
        watch.lap(Stage::Discover);
        if plan.is_empty() && !from_nothing {
            drop(plan);
            break (survey, Changes::default());
        }
        let lock = match &mut lock {
            Some(lock) => lock,
            None => lock.insert(options.progress.lock(index)?),
        };
        let snapshot = index.snapshot()?;
        // Another writer came first. With the lock held, the second look is the last.
        if snapshot.version() != seen.version() {
            continue;
        }
        let changes =
            Run { index, lock, survey: &survey, options, stages: &stages }.apply(snapshot, plan)?;
        if !from_nothing {
            let mut watch = stages.start();
            merge_due(index, lock, Effort::Quick, options.progress)?;
            watch.lap(Stage::Merge);
        }
        break (survey, changes);
    };
    let catalog = index.snapshot()?.catalog().clone();
    let indexed = || catalog.files().iter().filter(|file| !file.skipped);
    Ok(UpdateReport {
        revision: catalog.revision(),
        files: indexed().count() as u64,
        bytes: indexed().map(|file| file.stamp.size).sum(),
        ignored: survey.ignored,
        changes: Changes { skipped: count_skipped(&catalog), ..changes },
        problems: survey
            .problems
            .into_iter()
            .chain(catalog.files().iter().flat_map(|file| file.notices()))
            .collect(),
        stages: stages.report(),
        elapsed: started.elapsed(),
    })
}

fn count_skipped(catalog: &Catalog) -> u64 {
    catalog.files().iter().filter(|file| file.skipped).count() as u64
}

struct Run<'a> {
    index: &'a Index,
    lock: &'a WriteLock,
    survey: &'a Survey<'a>,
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
        let draft = rebuild
            || snapshot.revision() == 0
            || (retired.len() == snapshot.files().len() && bytes > DRAFT_BYTES);
        let destination = if draft { Destination::Draft } else { Destination::Live };
        let mut writer = Writer::begin(self.index, self.lock, snapshot.catalog(), destination)?;
        let mut wanted: HashMap<&str, _> =
            changed.iter().map(|&(found, _)| (found.path.as_str(), found)).collect();
        let reused = writer.reuse(|stored| {
            let fits =
                wanted.get(&*stored.path).is_some_and(|found| survey.vouches_for(stored, found));
            fits && wanted.remove(&*stored.path).is_some()
        })?;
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
            Workers { survey, outbox, progress, stages }.index(&files, jobs, |index, detail| {
                match changed[index].1.as_ref().filter(|_| !rebuild) {
                    Some(known) => {
                        let before = snapshot.detail(known)?;
                        changes.lock().count_edit(&before, detail);
                    }
                    None => changes.lock().added += detail.documents.len() as u64,
                }
                Ok(())
            })?;
            Ok(Publication { retired, new_revision })
        })?;
        stages.add(Stage::Write, writing);
        Ok(changes.into_inner())
    }
}
