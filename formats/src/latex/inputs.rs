//! The files that a LaTeX file takes in, under the parts and chapters that it opens for them.

use inkdex_text::paths::{extension_of, name_of, stem_of};

use crate::chapters::Rank;
use crate::manifest::MAX_ENTRIES;
use crate::{Entry, EntryKind, Manifest};

/// A main file with more prose of its own in the main matter is a piece of the book, and no mere list.
const MAX_LIST_PROSE_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct Inputs {
    entries: Vec<Entry>,
    in_part: bool,
    /// The kind of the files under the open chapter, if one is open.
    in_chapter: Option<EntryKind>,
    prose_bytes: usize,
    /// How many entries come before the file's own prose.
    prose_at: Option<usize>,
}

impl Inputs {
    pub(super) fn has_files(&self) -> bool {
        self.entries.iter().any(|entry| entry.path.is_some())
    }

    pub(super) fn add_prose(&mut self, bytes: usize, is_main_matter: bool) {
        if bytes > 0 && is_main_matter {
            self.prose_bytes += bytes;
            self.prose_at.get_or_insert(self.entries.len());
        }
    }

    pub(super) fn add_heading(&mut self, rank: Rank, title: &str) {
        let kind = match rank {
            Rank::Part => EntryKind::Part,
            Rank::Chapter => EntryKind::Chapter,
            Rank::Outside => EntryKind::outside_chapters(title),
        };
        let depth = usize::from(self.in_part && rank == Rank::Chapter);
        self.in_part = rank == Rank::Part || depth > 0;
        let inside = if kind == EntryKind::Matter { kind } else { EntryKind::Text };
        self.in_chapter = (rank != Rank::Part).then_some(inside);
        self.push(Entry::group(kind).titled(title).nested(depth));
    }

    pub(super) fn add_file(&mut self, mut path: String, is_main_matter: bool) {
        if !["tex", "ltx", "latex", "txt"].contains(&extension_of(&path)) {
            path.push_str(".tex");
        }
        let (kind, depth) = match (is_main_matter, self.in_chapter) {
            (true, None) => (EntryKind::Text, usize::from(self.in_part)),
            (true, Some(_)) => (EntryKind::Text, usize::from(self.in_part) + 1),
            (false, _) if self.entries.last().is_some_and(|last| last.path.is_none()) => {
                (self.in_chapter.unwrap_or(EntryKind::Matter), 1)
            }
            (false, _) => (EntryKind::outside_chapters(stem_of(&path)), 0),
        };
        self.push(Entry::at(path, kind).nested(depth));
    }

    fn push(&mut self, entry: Entry) {
        self.entries.extend((self.entries.len() <= MAX_ENTRIES).then_some(entry));
    }

    /// The list of the file at `path`, if it takes in any other. Any prose makes an input a piece of
    /// the book, but a main file has some on its title page.
    pub(super) fn into_manifest(
        mut self,
        path: &str,
        title: Option<&str>,
        is_main: bool,
    ) -> Option<Manifest> {
        if !self.has_files() {
            return None;
        }
        let is_piece = self.prose_bytes > if is_main { MAX_LIST_PROSE_BYTES } else { 0 };
        if let Some(at) = self.prose_at.filter(|_| is_piece) {
            // Its chapters are then found in its own text, which cannot be cut at each input.
            let heading = self.entries[..at].iter().rposition(|entry| entry.path.is_none());
            self.entries.insert(heading.unwrap_or(at), Entry::at(name_of(path), EntryKind::Text));
            self.entries.retain(|entry| entry.path.is_some());
            self.entries.iter_mut().for_each(|entry| entry.depth = 0);
        }
        Manifest::new("LaTeX", title, self.entries)
    }
}
