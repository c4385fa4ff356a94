//! Merges and repacks a served index once its updates have paused.
//!
//! The thread lives only while there is something to do, so an idle server has none.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use inkdex_pipeline::{Progress, UpdateError, compact_when_idle};
use inkdex_storage::Index;
use parking_lot::{Condvar, Mutex, MutexGuard};

const PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Upkeep(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    closing: Condvar,
}

#[derive(Default)]
struct State {
    due: Option<Instant>,
    is_closed: bool,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<()>>,
}

impl Upkeep {
    pub fn schedule(&self, index: &Arc<Index>) {
        let mut state = self.0.state.lock();
        state.due = Some(Instant::now() + PAUSE);
        if state.thread.is_none() {
            let (shared, index) = (Arc::clone(&self.0), Arc::clone(index));
            let thread = std::thread::Builder::new().name("upkeep".into());
            state.thread = thread.spawn(move || shared.run(&index)).ok();
        }
    }
}

impl Shared {
    fn run(&self, index: &Index) {
        let mut state = self.state.lock();
        while let Some(due) = state.due.filter(|_| !state.is_closed) {
            if Instant::now() < due {
                self.closing.wait_until(&mut state, due);
                continue;
            }
            let progress = Arc::<Progress>::default();
            (state.due, state.progress) = (None, Arc::clone(&progress));
            let outcome = MutexGuard::unlocked(&mut state, || compact_when_idle(index, &progress));
            // It gave way to a writer. Any other failure changes no answer, and the next update
            // meets its cause and reports it.
            if matches!(outcome, Err(UpdateError::Cancelled)) {
                state.due = Some(Instant::now() + PAUSE);
            }
        }
        state.thread = None;
    }
}

/// Waits for the thread, since the work's folder may be about to be deleted.
impl Drop for Upkeep {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.is_closed = true;
        state.progress.cancelled.store(true, Relaxed);
        let thread = state.thread.take();
        drop(state);
        self.0.closing.notify_all();
        _ = thread.map(JoinHandle::join);
    }
}
