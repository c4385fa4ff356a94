//! Puts an upload in the place of a project's files, so that it can be taken back.
//!
//! `<staging>/new` gathers the upload, and `<staging>/old` receives what it replaces. While `old`
//! exists the swap has not been kept, so rolling back is also how a crash is recovered from.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use inkdex_library::create_private_folder;

pub(super) struct Swap {
    pub staging: PathBuf,
    pub project: PathBuf,
}

impl Swap {
    /// Two paths that the file system takes for one fail here, before anything is replaced.
    ///
    /// A file that is unchanged is linked, because freeing its blocks can take milliseconds.
    pub fn stage(&self, path: &str, content: &str) -> io::Result<()> {
        let file = self.staging.join("new").join(path);
        file.parent().map_or(Ok(()), create_private_folder)?;
        let live = self.project.join(path);
        let is_unchanged = fs::read(&live).is_ok_and(|bytes| bytes == content.as_bytes());
        if is_unchanged && fs::hard_link(live, &file).is_ok() {
            return Ok(());
        }
        fs::File::create_new(file)?.write_all(content.as_bytes())
    }

    /// Moves the staged `entries` of the project's folder in, in that order.
    pub fn apply(&self, entries: &[&str]) -> io::Result<()> {
        let old = self.staging.join("old");
        create_private_folder(&self.project)?;
        create_private_folder(&old)?;
        for entry in entries {
            let live = self.project.join(entry);
            if live.exists() {
                fs::rename(&live, old.join(entry))?;
            }
            fs::rename(self.staging.join("new").join(entry), live)?;
        }
        Ok(())
    }

    pub fn keep(&self) -> io::Result<()> {
        fs::rename(self.staging.join("old"), self.staging.join("replaced"))?;
        // What is left behind is removed by the next roll-back, which finds no `old`.
        _ = remove(&self.staging);
        Ok(())
    }

    pub fn roll_back(&self) -> io::Result<()> {
        for entry in self.staging.join("old").read_dir().into_iter().flatten() {
            let entry = entry?;
            let live = self.project.join(entry.file_name());
            remove(&live)?;
            fs::rename(entry.path(), live)?;
        }
        remove(&self.staging)
    }
}

/// Removes a file or a folder, if it is there.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
