//! Knows which files of a work have changed, without walking it.
//!
//! Invariant: once [`Watch::barrier`] returns, every save that finished before it was called lies
//! under a path of the backlog. Wherever events cannot promise that, the backlog is the whole
//! work, and the caller scans.

#[cfg(any(test, not(target_os = "linux")))]
mod cookie;
#[cfg(target_os = "linux")]
mod inotify;
mod ledger;
#[cfg(test)]
mod tests;

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use inkdex_pipeline::{affects_other_files, is_hidden};
use parking_lot::Mutex;

use self::ledger::Ledger;
pub(crate) use self::ledger::{Backlog, MOST_PATHS, Watermark};
use crate::identity::Identity;

#[cfg(target_os = "linux")]
type Native = inotify::Inotify;
#[cfg(not(target_os = "linux"))]
type Native = cookie::Cookies;

/// A failed start may have used up the user's watches for a moment, so it is not tried often.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// A system's file events.
pub(crate) trait Events: Sized {
    /// Fails where events cannot be trusted.
    fn start(root: &Path, index_folder: &Path) -> io::Result<Self>;

    /// Reports each path, relative to the root, that changed before this call and since the last.
    /// An error means that some may have been missed.
    fn drain(&mut self, changed: impl FnMut(&Path)) -> io::Result<()>;

    /// Whether events are known to arrive. Until they are, [`Self::drain`] promises nothing.
    fn is_proven(&self) -> bool {
        true
    }

    /// Waits for proof that events arrive.
    fn prove(self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct Watch<E = Native> {
    root: PathBuf,
    index_folder: PathBuf,
    state: Mutex<State<E>>,
}

struct State<E> {
    source: Source<E>,
    ledger: Ledger,
    /// Symbolic and hard links, whose content can change with no event under their own name.
    links: Vec<String>,
}

enum Source<E> {
    Off,
    StartsAt(Instant),
    Running { events: E, root: Identity },
}

impl<E: Events> Watch<E> {
    /// If `enabled`, it starts at the first barrier.
    pub fn new(root: &Path, index_folder: &Path, enabled: bool) -> Self {
        let source = if enabled { Source::StartsAt(Instant::now()) } else { Source::Off };
        let state = State { source, ledger: Ledger::default(), links: Vec::new() };
        Self { root: root.into(), index_folder: index_folder.into(), state: Mutex::new(state) }
    }

    /// Takes in every event so far, and returns the mark that covers them.
    pub fn barrier(&self) -> Watermark {
        let State { source, ledger, .. } = &mut *self.state.lock();
        if let Source::Running { events, root } = source {
            // A watch follows its folder when that, or one above it, is moved away.
            let is_in_place = Identity::of(&self.root).is_ok_and(|now| now == *root);
            if !is_in_place || events.drain(|path| record(ledger, path)).is_err() {
                *source = Source::StartsAt(Instant::now());
            }
        }
        if matches!(source, Source::StartsAt(due) if *due <= Instant::now())
            && let Ok(root) = Identity::of(&self.root)
        {
            *source = match E::start(&self.root, &self.index_folder) {
                Ok(events) => Source::Running { events, root },
                Err(_) => Source::StartsAt(Instant::now() + RETRY_AFTER),
            };
            ledger.record_everything();
        }
        ledger.latest()
    }

    /// Puts paths on the backlog that are in doubt for some other reason; `None` is the whole work.
    pub fn suspect(&self, under: Option<Vec<String>>) -> Watermark {
        let ledger = &mut self.state.lock().ledger;
        match under {
            Some(paths) => paths.into_iter().for_each(|path| ledger.record(path)),
            None => ledger.record_everything(),
        }
        ledger.latest()
    }

    /// What changed, and what events would not tell of if it had.
    pub fn backlog(&self) -> Backlog {
        let state = self.state.lock();
        let mut backlog = state.ledger.backlog();
        let is_told = matches!(&state.source, Source::Running { events, .. } if events.is_proven());
        backlog.under.take_if(|_| !is_told);
        backlog.under.iter_mut().for_each(|paths| paths.extend_from_slice(&state.links));
        backlog
    }

    /// Says that an update has taken in a backlog, and which links it met there.
    pub fn settle(&self, mark: Watermark, links: Vec<String>) {
        let mut state = self.state.lock();
        state.ledger.settle(mark);
        state.links = links;
    }

    /// Why this folder cannot be watched, if it cannot.
    pub fn try_out(&self) -> io::Result<()> {
        E::start(&self.root, &self.index_folder)?.prove()
    }

    pub fn is_settled(&self, mark: Watermark) -> bool {
        self.state.lock().ledger.is_settled(mark)
    }
}

fn record(ledger: &mut Ledger, path: &Path) {
    let names: Vec<_> = path.iter().map(OsStr::to_string_lossy).collect();
    let path = names.join("/");
    if path.is_empty() || affects_other_files(&path) {
        ledger.record_everything();
    } else if !is_hidden(&path) {
        ledger.record(path);
    }
}

fn is_never_listed(name: &OsStr) -> bool {
    is_hidden(&name.to_string_lossy())
}
