//! A folder's handle, as the layout looks through it.

use cap_std::fs::Dir;
use inkdex_layout::Disk;

use crate::read_small;

/// Shows the layout what lies in a folder, and nothing outside it.
pub struct OnDisk<'a>(pub &'a Dir);

impl Disk for OnDisk<'_> {
    fn exists(&self, path: &str) -> bool {
        self.0.exists(path)
    }

    fn is_folder(&self, path: &str) -> bool {
        self.0.is_dir(path)
    }

    fn text(&self, path: &str) -> Option<String> {
        read_small(self.0, path).ok()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = self.0.read_dir(format!("./{folder}")).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }
}
