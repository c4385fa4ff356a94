//! Finds the folders of chapters whose prologue or epilogue lies beside them.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use inkdex_storage::FileEntry;
use inkdex_text::paths::{folder_of, name_of};

use crate::books::path_of;
use crate::names::means_chapters;

/// Each belongs to the book of the folder above it, which has no numbered chapter of its own, and
/// no other such folder.
pub(crate) fn folders(files: &[Arc<FileEntry>]) -> HashSet<&str> {
    let mut is_numbered: HashMap<&str, bool> = HashMap::default();
    for file in files {
        if let Some(label) = &file.first_chapter {
            *is_numbered.entry(path_of(file)).or_default() |= label.number.is_some();
        }
    }
    let mut inside: HashMap<&str, Vec<&str>> = HashMap::default();
    for &book in is_numbered.keys().filter(|book| means_chapters(name_of(book))) {
        inside.entry(folder_of(book)).or_default().push(book);
    }
    inside.retain(|above, books| books.len() == 1 && is_numbered.get(above) == Some(&false));
    inside.into_values().flatten().collect()
}
