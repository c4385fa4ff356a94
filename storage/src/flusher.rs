//! Puts a draft on disk while it is being written, so that its last commit has little to wait for.

use std::fs::File;
use std::io;
use std::ops::Range;

use crossbeam_channel::Receiver;

/// So much of a new index stays in the system's cache. The rest would push out the sources and
/// other programs' files, and finding it fresh pages slows a build of 10 GB by a sixth.
const CACHED_BYTES: u64 = 1 << 30;
const RELEASED_AT_ONCE: u64 = 64 << 20;

pub(crate) fn flush_at_each(nudges: Receiver<()>, draft: &File) -> io::Result<()> {
    let mut released = CACHED_BYTES;
    for () in nudges {
        let written = draft.metadata()?.len();
        draft.sync_data()?;
        if written > released + RELEASED_AT_ONCE {
            release(draft, released..written);
            released = written;
        }
    }
    Ok(())
}

#[cfg(target_os = "linux")]
fn release(file: &File, bytes: Range<u64>) {
    let length = std::num::NonZero::new(bytes.end - bytes.start);
    _ = rustix::fs::fadvise(file, bytes.start, length, rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn release(_: &File, _: Range<u64>) {}
