//! Index updates run on a thread of their own, so that a caller can stop waiting for one.
//!
//! A work runs one update at a time. Whoever needs one meanwhile waits for the running one first.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use inkdex_pipeline::{Progress, UpdateError, UpdateReport};
use parking_lot::{Condvar, Mutex};

use crate::LibraryError;

/// How often a waiting caller hears of progress and is asked whether it has given up.
const TICK: Duration = Duration::from_millis(100);

/// Whoever is waiting for an answer.
pub trait Caller {
    /// When the caller must have some answer, even that the index is not ready. `None` is never.
    fn deadline(&self) -> Option<Instant> {
        None
    }

    /// Tells whether the caller has given up. Any thread may ask.
    fn cancellation(&self) -> Cancellation {
        Box::new(|| false)
    }

    /// How long a query may run, not counting its wait for the index.
    fn query_time_limit(&self) -> Option<Duration> {
        None
    }

    /// Told now and then, while the caller waits for indexing.
    fn report(&self, _progress: BuildProgress) {}
}

/// Says whether a call has been cancelled.
pub type Cancellation = Box<dyn Fn() -> bool + Send + Sync>;

/// A caller who waits in silence for as long as it takes.
impl Caller for () {}

/// How far an update has got.
#[derive(Clone, Copy, Debug)]
pub struct BuildProgress {
    /// The bytes of source that have been read.
    pub bytes_done: u64,
    /// The bytes of source to read in all.
    pub bytes_total: u64,
    /// The files that have been read.
    pub files_done: u64,
    /// The files to read in all.
    pub files_total: u64,
}

impl fmt::Display for BuildProgress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = (self.bytes_done * 100).checked_div(self.bytes_total).unwrap_or(0);
        write!(formatter, "{percent}% done, {} of {} files", self.files_done, self.files_total)
    }
}

#[derive(Clone)]
enum Outcome {
    Done(Arc<UpdateReport>),
    Failed(Arc<UpdateError>),
    Panicked,
}

pub(crate) struct Build {
    pub started: Instant,
    pub is_rebuild: bool,
    progress: Progress,
    outcome: Mutex<Option<Outcome>>,
    finished: Condvar,
}

impl Build {
    pub fn progress(&self) -> BuildProgress {
        BuildProgress {
            bytes_done: self.progress.bytes_done.load(Relaxed),
            bytes_total: self.progress.bytes_total.load(Relaxed),
            files_done: self.progress.files_done.load(Relaxed),
            files_total: self.progress.files_total.load(Relaxed),
        }
    }

    pub fn cancel(&self) {
        self.progress.cancelled.store(true, Relaxed);
    }

    /// The build's report; `None` if someone cancelled it, and `Building` past the deadline.
    pub fn wait(
        &self,
        caller: &dyn Caller,
        deadline: Option<Instant>,
    ) -> Result<Option<Arc<UpdateReport>>, LibraryError> {
        loop {
            let tick = Instant::now() + TICK;
            let until = deadline.map_or(tick, |deadline| deadline.min(tick));
            let mut guard = self.outcome.lock();
            self.finished.wait_while_until(&mut guard, |outcome| outcome.is_none(), until);
            let outcome = guard.clone();
            drop(guard);
            match outcome {
                Some(Outcome::Done(report)) => return Ok(Some(report)),
                Some(Outcome::Panicked) => return Err(LibraryError::BuildPanicked),
                _ if caller.cancellation()() => return Err(LibraryError::Cancelled),
                Some(_) if self.progress.cancelled.load(Relaxed) => return Ok(None),
                Some(Outcome::Failed(error)) => return Err(error.into()),
                None if until < tick => return Err(LibraryError::Building(self.progress())),
                None => caller.report(self.progress()),
            }
        }
    }

    fn is_running(&self) -> bool {
        self.outcome.lock().is_none()
    }
}

/// Holds a work's latest build.
#[derive(Default)]
pub(crate) struct Builder(Mutex<Option<Arc<Build>>>);

/// A build to wait for.
pub(crate) enum Started {
    Now(Arc<Build>),
    /// It was running already, and may have listed the files before the caller's last save.
    Earlier(Arc<Build>),
}

impl Builder {
    pub fn running(&self) -> Option<Arc<Build>> {
        self.0.lock().clone().filter(|build| build.is_running())
    }

    pub fn cancel(&self) {
        if let Some(build) = self.running() {
            build.cancel();
        }
    }

    /// Starts the update that `prepare` returns, unless a build is running.
    pub fn start<U>(
        &self,
        is_rebuild: bool,
        prepare: impl FnOnce() -> Result<U, LibraryError>,
    ) -> Result<Started, LibraryError>
    where
        U: FnOnce(&Progress) -> Result<UpdateReport, UpdateError> + Send + 'static,
    {
        let mut latest = self.0.lock();
        if let Some(running) = latest.clone().filter(|build| build.is_running()) {
            return Ok(Started::Earlier(running));
        }
        let update = prepare()?;
        let build = Arc::new(Build {
            started: Instant::now(),
            is_rebuild,
            progress: Progress::default(),
            outcome: Mutex::default(),
            finished: Condvar::new(),
        });
        let shared = Arc::clone(&build);
        let run = move || {
            let outcome = match catch_unwind(AssertUnwindSafe(|| update(&shared.progress))) {
                Ok(Ok(report)) => Outcome::Done(Arc::new(report)),
                Ok(Err(error)) => Outcome::Failed(Arc::new(error)),
                Err(_) => Outcome::Panicked,
            };
            *shared.outcome.lock() = Some(outcome);
            shared.finished.notify_all();
        };
        let thread = std::thread::Builder::new().name("update".into());
        thread.spawn(run).map_err(LibraryError::at("the indexing thread"))?;
        *latest = Some(Arc::clone(&build));
        Ok(Started::Now(build))
    }
}
