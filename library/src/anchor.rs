//! Tells a folder that was emptied from one whose drive was taken away.
//!
//! An unmounted drive leaves an empty mount point at the same path. Indexing that would throw a
//! whole index away, so an empty folder is believed only if it is the one that held the files.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use inkdex_pipeline::{UpdateError, is_hidden};
use parking_lot::Mutex;

use crate::LibraryError;
use crate::identity::Identity;
use crate::roots::real_path;

pub(crate) struct Anchor {
    root: PathBuf,
    /// Keeps `known` between runs.
    record: PathBuf,
    known: Mutex<Option<String>>,
}

impl Anchor {
    pub fn new(root: &Path, index_folder: &Path) -> Self {
        let record = index_folder.join("root");
        Self { root: root.into(), known: Mutex::new(fs::read_to_string(&record).ok()), record }
    }

    /// Whether the folder is the one that was indexed.
    pub fn holds(&self) -> bool {
        Identity::of(&self.root).is_ok_and(|now| *self.known.lock() == Some(now.lasting()))
    }

    /// Fails if the work's folder is gone, or has been replaced by a link or an empty folder.
    pub fn confirm(&self, accept_empty: bool) -> Result<(), LibraryError> {
        let now = Identity::of(&self.root).map_err(UpdateError::Root)?.lasting();
        // The folder was confined when the work was opened; it may have become a link since.
        if real_path(&self.root)? != self.root {
            return Err(LibraryError::OutsideRoots(self.root.clone()));
        }
        let mut known = self.known.lock();
        if known.as_ref() == Some(&now) {
            return Ok(());
        }
        let mut entries = fs::read_dir(&self.root).map_err(UpdateError::Root)?.flatten();
        if known.is_some()
            && !accept_empty
            && entries.all(|entry| is_hidden(&entry.file_name().to_string_lossy()))
        {
            let cause = "it is empty, and not the one that was indexed (if that is meant, rebuild)";
            return Err(UpdateError::Root(io::Error::new(ErrorKind::NotFound, cause)).into());
        }
        // Made anew, since a link may have been left there. If this fails, only the next process
        // goes without the guard.
        _ = fs::remove_file(&self.record);
        _ = fs::File::create_new(&self.record).and_then(|mut file| file.write_all(now.as_bytes()));
        *known = Some(now);
        Ok(())
    }
}
