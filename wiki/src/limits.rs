//! The sizes and times that bound the work of one call.

use std::time::Duration;

/// The largest note: as much Markdown as the index parses.
pub const MAX_NOTE_BYTES: u64 = 32 << 20;
/// The most of a note that one reply holds.
pub const PAGE_BYTES: usize = 24_000;
/// The time after which a diff settles for larger hunks.
pub const DIFF_TIME: Duration = Duration::from_secs(1);

/// Runs a parallel `job` of this many items. A large one gets threads of its own, since it blocks
/// on the disk and queries need rayon's.
pub fn apart<T: Send>(items: usize, job: impl FnOnce() -> T + Send) -> T {
    match (items > 256).then(|| rayon::ThreadPoolBuilder::new().build().ok()).flatten() {
        Some(pool) => pool.install(job),
        None => job(),
    }
}
