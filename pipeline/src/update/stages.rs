//! Where a run's CPU time goes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use cpu_time::ThreadTime;

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Discover,
    /// Reading, hashing, decoding, and extracting chapters and links.
    Read,
    Split,
    Compress,
    Invert,
    /// Sorting and packing postings.
    Encode,
    Write,
    Merge,
}

const NAMES: [&str; 8] =
    ["discover", "read", "split", "compress", "invert", "encode", "write", "merge"];

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct StageTime {
    pub name: &'static str,
    /// CPU time, summed over threads.
    pub seconds: f64,
    /// Of the time of all stages.
    pub share: f64,
}

#[derive(Default)]
pub(super) struct Stages([AtomicU64; NAMES.len()]);

/// Charges one thread's time to stage after stage.
pub(super) struct Stopwatch<'a> {
    stages: &'a Stages,
    since: ThreadTime,
}

impl Stages {
    pub fn start(&self) -> Stopwatch<'_> {
        Stopwatch { stages: self, since: ThreadTime::now() }
    }

    pub fn add(&self, stage: Stage, time: Duration) {
        self.0[stage as usize].fetch_add(time.as_nanos() as u64, Relaxed);
    }

    pub fn report(&self) -> Vec<StageTime> {
        let seconds = self.0.each_ref().map(|nanoseconds| nanoseconds.load(Relaxed) as f64 / 1e9);
        let total = seconds.iter().sum::<f64>().max(1e-9);
        NAMES
            .into_iter()
            .zip(seconds)
            .map(|(name, seconds)| StageTime { name, seconds, share: seconds / total })
            .collect()
    }
}

impl Stopwatch<'_> {
    /// Forgets the time since the last lap, which other watches have charged.
    pub fn restart(&mut self) {
        self.since = ThreadTime::now();
    }
    pub fn lap(&mut self, stage: Stage) {
        let before = std::mem::replace(&mut self.since, ThreadTime::now());
        self.stages.add(stage, self.since.duration_since(before));
    }
}
