//! A revision's files with their facts, as the steps of the layout look at them.

use std::sync::{Arc, LazyLock};

use inkdex_storage::{ChapterLabel, DocumentKind, FileEntry, FileIndex, IndexRange, files_under};
use inkdex_text::natural_cmp;
use inkdex_text::paths::stem_of;

use crate::role::Reason;
use crate::set::Heading;
use crate::texture::Texture;
use crate::{Facts, Role};

/// The files, by their indexes in the catalog, and the roles that are settled so far.
pub(crate) struct Files<'a> {
    pub entries: &'a [Arc<FileEntry>],
    facts: Vec<Option<Box<Facts>>>,
    pub roles: Vec<Option<(Role, Reason)>>,
}

impl<'a> Files<'a> {
    pub fn new(entries: &'a [Arc<FileEntry>]) -> Self {
        let facts = entries.iter().map(|entry| Facts::decode(&entry.facts).map(Box::new));
        let roles = entries.iter().map(|entry| {
            let role = *Role::ALL.get(usize::from(entry.preset.role?))?;
            (role != Role::Manuscript).then_some((role, Reason::Setting))
        });
        Self { entries, facts: facts.collect(), roles: roles.collect() }
    }

    pub fn indexes(&self) -> impl Iterator<Item = FileIndex> + use<> {
        (0..self.entries.len()).map(FileIndex::new)
    }

    pub fn facts(&self, file: FileIndex) -> &Facts {
        static NONE: LazyLock<Facts> = LazyLock::new(Facts::default);
        self.facts[file].as_deref().unwrap_or(&NONE)
    }

    /// Whether the file was read as a wiki's note, which has no facts.
    pub fn is_wiki_note(&self, file: FileIndex) -> bool {
        self.facts[file].is_none() && !self.entries[file].skipped
    }

    pub fn path(&self, file: FileIndex) -> &'a str {
        &self.entries[file].path
    }

    pub fn stem(&self, file: FileIndex) -> &'a str {
        stem_of(self.path(file))
    }

    pub fn texture(&self, file: FileIndex) -> Texture {
        self.facts(file).texture
    }

    pub fn length(&self, file: FileIndex) -> u64 {
        if self.is_wiki_note(file) {
            self.entries[file].stamp.size
        } else {
            self.facts(file).length
        }
    }

    /// How many chapters the file has when it is read alone.
    pub fn chapters(&self, file: FileIndex) -> u32 {
        self.entries[file].count_of(DocumentKind::Chapter)
    }

    pub fn label(&self, file: FileIndex) -> Option<&'a ChapterLabel> {
        self.entries[file].first_chapter.as_ref()
    }

    pub fn number(&self, file: FileIndex) -> Option<u32> {
        self.label(file)?.number
    }

    /// The heading of the last chapter that starts in the file.
    pub fn last_heading(&self, file: FileIndex) -> Option<Heading> {
        let own = || {
            Some(Heading {
                title: self.entries[file].title.to_string(),
                label: self.label(file)?.clone(),
            })
        };
        self.facts(file).last_heading.as_deref().cloned().or_else(own)
    }

    /// The path above the file that `manuscript` in `inkdex.toml` names.
    pub fn named_book(&self, file: FileIndex) -> Option<&'a str> {
        self.path(file).get(..self.entries[file].preset.named_book?.into())
    }

    /// Whether `[roles]` in `inkdex.toml` names the file as manuscript.
    pub fn is_declared(&self, file: FileIndex) -> bool {
        self.entries[file].preset.role == Some(Role::Manuscript as u8)
    }

    pub fn find(&self, path: &str) -> Option<FileIndex> {
        self.entries
            .binary_search_by(|entry| natural_cmp(&entry.path, path))
            .ok()
            .map(FileIndex::new)
    }

    /// The files in a folder.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = FileIndex> + use<> {
        files_under(self.entries, folder).each()
    }

    /// Settles a file's role, unless stronger evidence has.
    pub fn settle(&mut self, file: FileIndex, role: Role, reason: Reason) {
        self.roles[file].get_or_insert((role, reason));
    }
}
