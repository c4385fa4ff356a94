//! Runs changed files through the stages on a rayon pool, and sends the results to the writer.
//!
//! A worker takes a file, or a slice of a big one, through every stage while it is in the cache,
//! and waits for nothing but the writer. One budget covers all workers, however many there are.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use inkdex_storage::{FileDetail, FileEntry, Notice, Outbox, Pack, Reserved, RowId, StorageError};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::earlier::Earlier;
use super::extract::{Extract, SliceOfFile, Tools};
use super::plan::{Comparison, is_retried};
use super::stages::{Stage, Stages, Stopwatch};
use super::{Progress, UpdateError};
use crate::invert::{Inverter, Limits, MOST_PASSAGES};
use crate::{Found, Reading, read};

/// For all open batches together.
const BATCH_MEMORY: usize = 176 << 20;
/// A large build aims at this many segments. Fewer are quicker to search, but a kill loses those
/// that are open.
const SEGMENTS: usize = 8;
/// Each worker also holds a slice and its blocks, so more would not fit the budget.
const MOST_WORKERS: usize = 16;
/// Less work than this does not repay a thread and a segment.
const BYTES_FOR_A_WORKER: u64 = 512 << 10;
/// What opening a file costs, in bytes of text.
const FILE_OVERHEAD: u64 = 2 << 10;

pub(super) struct Workers<'a> {
    pub survey: &'a Comparison<'a>,
    pub outbox: &'a Outbox,
    pub progress: &'a Progress,
    pub stages: &'a Stages,
}

enum Failure {
    /// The file is skipped, and the run goes on.
    File(Notice),
    Run(UpdateError),
}

impl From<StorageError> for Failure {
    fn from(error: StorageError) -> Self {
        Self::Run(error.into())
    }
}

impl Workers<'_> {
    /// `earlier` gives the reading that is replaced, by its index in `files`. `done` is shown that
    /// and the new one.
    pub fn index<'e>(
        &self,
        files: &[&Found],
        jobs: Option<usize>,
        earlier: impl Fn(usize) -> Result<Option<Earlier<'e>>, StorageError> + Sync,
        done: impl Fn(Option<&FileDetail>, &FileDetail) + Sync,
    ) -> Result<(), UpdateError> {
        let bytes: u64 = files.iter().map(|found| found.stamp.size + FILE_OVERHEAD).sum();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let worthwhile = bytes.div_ceil(BYTES_FOR_A_WORKER) as usize;
        let count = jobs
            .unwrap_or_else(|| if worthwhile > 1 { worthwhile.min(cores()) } else { 1 })
            .clamp(1, MOST_WORKERS);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .build()
            .map_err(|error| StorageError::Io(error.to_string()))?;
        let _memory = Reserved::new(BATCH_MEMORY.min(2 * bytes as usize));
        let limits = Limits {
            memory: BATCH_MEMORY / count,
            expected_bytes: bytes as usize,
            segment_bytes: bytes / SEGMENTS.max(2 * count) as u64,
            segment_passages: MOST_PASSAGES / count.div_ceil(2) as u32,
        };
        let inverter = || Inverter::new(self.outbox, &self.progress.cancelled, limits);
        let tools: Vec<_> = (0..count)
            .map(|_| Mutex::new(Tools { pack: Pack::default(), inverter: inverter() }))
            .collect();

        // Big files go first, so that no worker is left alone with one at the end.
        let mut order: Vec<usize> = (0..files.len()).collect();
        order.sort_by_key(|&index| Reverse(files[index].stamp.size >> 16));
        let (next, row_of) = (AtomicUsize::new(0), self.outbox.reserve_rows(files.len()));
        let take_files = |_| -> Result<(), UpdateError> {
            let mut watch = self.stages.start();
            while let Some(&index) = order.get(next.fetch_add(1, Relaxed)) {
                let earlier = earlier(index)?;
                let stored =
                    self.store(files[index], earlier.as_ref(), row_of(index), &tools, &mut watch);
                let stored = stored.inspect_err(|_| next.store(order.len(), Relaxed))?;
                done(earlier.as_ref().map(|earlier| &*earlier.detail), &stored);
                self.progress.files_done.fetch_add(1, Relaxed);
            }
            Ok(())
        };
        pool.install(|| {
            (0..count).into_par_iter().with_max_len(1).try_for_each(take_files)?;
            tools.par_iter().with_max_len(1).try_for_each(|tools| {
                let mut watch = self.stages.start();
                tools.lock().inverter.flush()?;
                watch.lap(Stage::Encode);
                Ok(())
            })
        })
    }

    fn store(
        &self,
        found: &Found,
        earlier: Option<&Earlier>,
        row: RowId,
        tools: &[Mutex<Tools>],
        watch: &mut Stopwatch,
    ) -> Result<FileDetail, UpdateError> {
        self.progress.check()?;
        let reading = read(&self.survey.dir, found, &self.survey.sources.settings);
        watch.lap(Stage::Read);
        let extracted = reading.map_err(Failure::File).and_then(|reading| {
            Ok((self.extract(found, &reading, earlier, tools, watch)?, reading))
        });
        let (mut entry, detail) = match extracted {
            Ok((extracts, reading)) => assemble(reading.entry(found), reading, extracts),
            Err(Failure::File(problem)) => {
                self.progress.bytes_done.fetch_add(found.stamp.size, Relaxed);
                (found.skipped(problem), FileDetail::default())
            }
            Err(Failure::Run(error)) => return Err(error),
        };
        entry.settings = self.survey.settings;
        entry.settled = self.survey.is_settled(&found.stamp) && !is_retried(&entry);
        entry.id = self.outbox.put_detail(&detail)?;
        self.outbox.stage_in(row, &entry)?;
        Ok(detail)
    }

    fn extract(
        &self,
        found: &Found,
        reading: &Reading,
        earlier: Option<&Earlier>,
        tools: &[Mutex<Tools>],
        watch: &mut Stopwatch,
    ) -> Result<Vec<Extract>, Failure> {
        let count = reading.text.slice_count();
        let extract = |index: usize, watch: &mut Stopwatch| {
            self.progress.check().map_err(Failure::Run)?;
            let slice = reading.text.slice(index).map_err(Failure::File)?;
            if count > 1 {
                watch.lap(Stage::Read);
            }
            // Held across no rayon call, so no other task of this thread can want it.
            let tools = &mut tools[rayon::current_thread_index().unwrap_or(0)].lock();
            let extract = SliceOfFile { path: &found.path, reading, slice: &slice }.extract(
                earlier,
                self.outbox,
                tools,
                watch,
            )?;
            self.progress.bytes_done.fetch_add(found.stamp.size / count as u64, Relaxed);
            Ok(extract)
        };
        if count == 1 {
            return Ok(vec![extract(0, watch)?]);
        }
        let extracts = (0..count)
            .into_par_iter()
            .with_max_len(1)
            .map(|index| extract(index, &mut self.stages.start()));
        let extracts: Result<_, _> = extracts.collect();
        watch.restart();
        extracts.inspect_err(|_| self.outbox.abandon_blobs())
    }
}

fn assemble(
    mut entry: FileEntry,
    reading: Reading,
    extracts: Vec<Extract>,
) -> (FileEntry, FileDetail) {
    let Reading { documents, headings, entries, note, .. } = reading;
    let fingerprints = vec![0; documents.len()];
    let mut detail =
        FileDetail { documents, fingerprints, headings, entries, note, ..FileDetail::default() };
    for extract in extracts {
        for (passage, fingerprint) in extract.passages.iter().zip(extract.fingerprints) {
            let document = detail.document_at(passage.offset);
            detail.fingerprints[document.get()] =
                detail.fingerprints[document.get()].rotate_left(1).wrapping_add(fingerprint);
        }
        detail.length = extract.end;
        detail.passages.extend(extract.passages);
        detail.slices.extend(extract.hash);
        detail.blocks.extend(extract.stored.blocks);
        entry.parts.extend(extract.stored.parts);
        entry.text_blobs.push(extract.stored.blobs);
    }
    (entry, detail)
}
