//! Tells a story from a vault of notes, for what must take a work as one or the other.

use std::sync::Arc;

use inkdex_storage::{FileEntry, FileIndex};

use crate::files::Files;
use crate::texture::Texture;
use crate::{Layout, Shape};

/// A book among more than this many notes for each of its files is a small part of a vault.
const MOST_FILES_PER_CHAPTER: usize = 50;

impl Layout {
    /// Whether the work is a story: it has no schema, and either a fair share of its files are
    /// chapters or most of its text is storytelling, as in a novel whose files have only titles.
    pub fn is_story(&self, entries: &[Arc<FileEntry>]) -> bool {
        let files = Files::new(entries);
        let chapters = files.indexes().filter(|&file| !self.positions_in(file).is_empty()).count();
        let has_book =
            self.shape != Shape::Vault && chapters * MOST_FILES_PER_CHAPTER >= entries.len();
        let is_told = |&file: &FileIndex| {
            files.texture(file) == Texture::Narrative && !files.facts(file).is_wiki_page
        };
        let passages = |file: FileIndex| u64::from(entries[file].passage_count());
        let told: u64 = files.indexes().filter(is_told).map(passages).sum();
        files.find("SCHEMA.md").is_none()
            && (has_book || told * 2 > files.indexes().map(passages).sum())
    }
}
