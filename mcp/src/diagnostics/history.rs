//! The latest calls on a work, one a line, in two files that take turns.
//!
//! A call costs one append. The file is opened each time, so several processes can share it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::event::Event;

const NEWER: &str = "diagnostics.jsonl";
const OLDER: &str = "diagnostics.1.jsonl";
/// About 700 calls.
const MOST_BYTES: u64 = 512 << 10;

pub(super) fn append(folder: &Path, event: &Event) -> io::Result<()> {
    let newer = folder.join(NEWER);
    let size = match append_line(&newer, event) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            // Not the folders above it: the work's own may have vanished, and must stay so.
            _ = fs::create_dir(folder);
            append_line(&newer, event)
        }
        other => other,
    }?;
    if size > MOST_BYTES {
        // Another call may have turned the files over first.
        _ = fs::rename(newer, folder.join(OLDER));
    }
    Ok(())
}

/// The last `limit` events, oldest first.
pub(super) fn recent(folder: &Path, limit: usize) -> Vec<Event> {
    let mut events: Vec<Event> = read_lines(&folder.join(NEWER));
    if events.len() < limit {
        events.splice(..0, read_lines(&folder.join(OLDER)));
    }
    events.split_off(events.len().saturating_sub(limit))
}

/// Appends in one write, so that lines never interleave. Returns the file's new size.
pub(super) fn append_line(path: &Path, entry: &impl Serialize) -> io::Result<u64> {
    // An index folder may come with a work, and a link in it would have us write somewhere else.
    if path.ancestors().take(2).any(Path::is_symlink) {
        return Err(io::Error::other("it is a link"));
    }
    let mut line = Vec::with_capacity(1024);
    serde_json::to_writer(&mut line, entry)?;
    line.push(b'\n');
    let mut file = File::options().create(true).append(true).open(path)?;
    file.write_all(&line)?;
    Ok(file.metadata()?.len())
}

/// A missing file has no lines, and a line torn by a crash is passed over.
pub(super) fn read_lines<T: DeserializeOwned>(path: &Path) -> Vec<T> {
    let bytes = fs::read(path).unwrap_or_default();
    bytes
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect()
}
