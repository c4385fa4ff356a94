//! How a server stops, whatever its transport.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use inkdex_library::Library;

/// How long calls that are under way get to finish. A write is never left half done regardless.
const GRACE: Duration = Duration::from_secs(3);

static CALLS_RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Holds off the end of the process for as long as it lives, up to [`GRACE`].
pub(crate) struct Running(());

impl Running {
    pub fn start() -> Self {
        CALLS_RUNNING.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        CALLS_RUNNING.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Runs `serving`, then stops builds and lets running calls finish.
pub(crate) fn run_to_end(
    mut runtime: tokio::runtime::Builder,
    library: &Library,
    serving: impl Future<Output = io::Result<()>>,
) -> io::Result<()> {
    let runtime = runtime.enable_all().build()?;
    let ended = runtime.block_on(serving);
    // Waiting for the runtime's threads would mean waiting for one that is reading standard input.
    runtime.shutdown_background();
    library.stop_builds();
    let deadline = Instant::now() + GRACE;
    while CALLS_RUNNING.load(Ordering::SeqCst) > 0 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    ended
}

/// Resolves on SIGINT or SIGTERM. Both are caught from the moment of the call.
#[cfg(unix)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
