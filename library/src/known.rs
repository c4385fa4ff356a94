//! The works resolved so far, so that a ref stays good after a restart.
//!
//! Each is a file that holds the work's path. It is only a hint: the path is confined and
//! located again at each use, and a lost file costs one more `resolve`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::{Location, WorkRef, create_private_folder};

pub(crate) struct KnownWorks {
    folder: Option<PathBuf>,
    /// Serves this process where the cache folder cannot be written to.
    unsaved: Mutex<HashMap<WorkRef, PathBuf>>,
}

impl KnownWorks {
    pub fn new(cache: Option<&Path>) -> Self {
        Self { folder: cache.map(|cache| cache.join("works")), unsaved: Mutex::default() }
    }

    pub fn remember(&self, location: &Location) {
        let path = location.path();
        if self.recall(&location.work_ref).as_ref() == Some(&path) {
            return;
        }
        let saved = self.folder.as_ref().zip(path.to_str()).is_some_and(|(folder, text)| {
            let file = folder.join(location.work_ref.file_name());
            create_private_folder(folder).and_then(|()| fs::write(file, text)).is_ok()
        });
        if !saved {
            self.unsaved.lock().insert(location.work_ref.clone(), path);
        }
    }

    pub fn recall(&self, work_ref: &WorkRef) -> Option<PathBuf> {
        let saved = || fs::read_to_string(self.folder.as_ref()?.join(work_ref.file_name())).ok();
        let unsaved = self.unsaved.lock().get(work_ref).cloned();
        unsaved.or_else(|| saved().map(PathBuf::from))
    }
}
