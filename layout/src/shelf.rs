//! Tells a folder of numbered chapters from a shelf of numbered books.
//!
//! Taken alone, `932_the_fall.txt` is chapter 932. Only the files beside it can show that the
//! number is a catalogue's, so that is settled here and not when the file is read.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use inkdex_storage::{DocumentKind, FileEntry};
use inkdex_text::numerals::arabic;
use inkdex_text::paths::{folder_of, name_of};

/// Chapters may be numbered in tens or hundreds, to leave room between them.
const LONGEST_STEP: u64 = 100;

/// The files of one folder whose names start with a number.
#[derive(Default)]
struct Numbered<'a> {
    books: usize,
    /// The files that nothing else shows to be chapters, each with its number.
    doubtful: Vec<(u64, &'a str)>,
}

/// Whether a file that has chapters holds more than one of a folder's.
pub(crate) fn is_whole_book(file: &FileEntry) -> bool {
    file.count_of(DocumentKind::Chapter) > 1 || inkdex_formats::is_book(&file.path)
}

/// The paths of the one-chapter files that are books of their own.
pub(crate) fn shelved(files: &[Arc<FileEntry>]) -> HashSet<&str> {
    let mut folders: HashMap<&str, Numbered> = HashMap::default();
    let files = files.iter();
    for file in files.filter(|file| file.preset.book.is_none() && file.preset.kind.is_none()) {
        let has_chapters = file.count_of(DocumentKind::Chapter) > 0;
        let Some((number, _)) = has_chapters.then(|| arabic(name_of(&file.path))).flatten() else {
            continue;
        };
        let folder = folders.entry(folder_of(&file.path)).or_default();
        if is_whole_book(file) {
            folder.books += 1;
        } else if file.first_chapter.as_ref().is_some_and(|label| label.doubtful) {
            folder.doubtful.push((number, &file.path));
        }
    }
    let shelves = folders.into_values().filter(Numbered::is_shelf);
    shelves.flat_map(|shelf| shelf.doubtful).map(|(_, path)| path).collect()
}

impl Numbered<'_> {
    fn is_shelf(&self) -> bool {
        // Reading order is the order of the numbers.
        let steps = || self.doubtful.windows(2).map(|pair| pair[1].0.abs_diff(pair[0].0));
        let long_steps = steps().filter(|&step| step > LONGEST_STEP).count();
        let is_even = self.doubtful.iter().all(|(number, _)| number % 10 == 0);
        self.books > self.doubtful.len() || long_steps * 2 > steps().count() && !is_even
    }
}
