//! Reads a small work as the index would, and stores nothing.

use std::path::Path;
use std::sync::Arc;

use cap_std::fs::Dir;
use inkdex_storage::FileEntry;
use rayon::prelude::*;

use crate::{Sources, discover, is_hidden, read};

const MOST_ENTRIES: usize = 10_000;
const MOST_BYTES: u64 = 32 << 20;

/// What the catalog would hold of each file, without its passages; `None` for a work that is too
/// large to read in passing.
pub fn preview(sources: &Sources) -> Option<Vec<Arc<FileEntry>>> {
    if sources.only.is_none() && !is_small(&sources.root) {
        return None;
    }
    let files = discover(sources, None).ok()?.files;
    if files.iter().map(|found| found.stamp.size).sum::<u64>() > MOST_BYTES {
        return None;
    }
    let dir = Dir::open_ambient_dir(&sources.root, cap_std::ambient_authority()).ok()?;
    let entries = files.par_iter().map(|found| match read(&dir, found, &sources.settings) {
        Ok(reading) => reading.entry(found),
        Err(problem) => found.skipped(problem),
    });
    Some(entries.map(Arc::new).collect())
}

/// Whether a folder holds few enough files and folders, found at a cost that does not grow with it.
fn is_small(root: &Path) -> bool {
    let (mut folders, mut count) = (vec![root.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            count += 1;
            if count > MOST_ENTRIES {
                return false;
            }
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder && !is_hidden(&entry.file_name().to_string_lossy()) {
                folders.push(entry.path());
            }
        }
    }
    true
}
