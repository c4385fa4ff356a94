//! Points out chapter files that claim the same place in one book.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;
use inkdex_storage::{DocumentKind, FileEntry, Notice};
use inkdex_text::Code;

use crate::books::path_of;

/// A notice for each file that has the number of an earlier chapter of its book. Each draft takes
/// a position of its own, which shifts every chapter after it.
pub fn repeated_chapters(files: &[Arc<FileEntry>]) -> Vec<Notice> {
    let mut first_claims = HashMap::default();
    let mut notices = Vec::new();
    for file in files.iter().filter(|file| file.count_of(DocumentKind::Chapter) == 1) {
        let Some(label) = &file.first_chapter else { continue };
        let Some(number) = label.number else { continue };
        match first_claims.entry((path_of(file), label.volume, number)) {
            Entry::Vacant(place) => _ = place.insert(&file.path),
            Entry::Occupied(first) => {
                let message = format!(
                    "this and {} are both chapter {number}, and each takes a position; if they \
                     are two drafts, move one away or list it in .inkdexignore",
                    first.get()
                );
                notices.push(Notice::new(Code::ChapterRepeated, message).at(&*file.path));
            }
        }
    }
    notices
}
