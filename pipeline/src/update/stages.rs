//! Where a run's CPU time goes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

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
    /// Names, speech and facts, for a book's cast.
    Extract,
}

const NAMES: [&str; 9] =
    ["discover", "read", "split", "compress", "invert", "encode", "write", "merge", "extract"];

/// The time that one stage of a run took.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct StageTime {
    /// The stage's name.
    pub name: &'static str,
    /// CPU time, summed over threads.
    pub seconds: f64,
    /// Its share of the time of all stages.
    pub share: f64,
}

#[derive(Default)]
pub(super) struct Stages([AtomicU64; NAMES.len()]);

/// Charges one thread's time to stage after stage.
///
/// Reading the CPU clock at each lap would take a twentieth of a small file's time. So it is read
/// now and then, and what it shows is shared out by the wall clock.
pub(super) struct Stopwatch<'a> {
    stages: &'a Stages,
    read: (ThreadTime, Instant),
    lapped: Instant,
    /// Wall time since the CPU clock was read.
    laps: [Duration; NAMES.len()],
}

const READ_EVERY: Duration = Duration::from_micros(500);

impl Stages {
    pub fn start(&self) -> Stopwatch<'_> {
        let (now, laps) = (Instant::now(), Default::default());
        Stopwatch { stages: self, read: (ThreadTime::now(), now), lapped: now, laps }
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
    pub fn lap(&mut self, stage: Stage) {
        let before = std::mem::replace(&mut self.lapped, Instant::now());
        self.laps[stage as usize] += self.lapped - before;
        if self.lapped - self.read.1 > READ_EVERY {
            self.restart();
        }
    }

    /// Charges the laps, and forgets the time since the last, which other watches have charged.
    pub fn restart(&mut self) {
        self.lapped = Instant::now();
        let (cpu, wall) = std::mem::replace(&mut self.read, (ThreadTime::now(), self.lapped));
        let busy = self.read.0.duration_since(cpu).div_duration_f64(self.lapped - wall);
        for (total, lap) in self.stages.0.iter().zip(std::mem::take(&mut self.laps)) {
            total.fetch_add((lap.as_nanos() as f64 * busy.min(1.0)) as u64, Relaxed);
        }
    }
}

impl Drop for Stopwatch<'_> {
    fn drop(&mut self) {
        self.restart();
    }
}
