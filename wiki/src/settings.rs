//! The `[wiki]` table of `inkdex.toml`.

use inkdex_text::paths::covers;
use serde::Deserialize;

use crate::problem::Rule;

/// A vault's settings.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WikiSettings {
    /// The valid values of `type`, in place of those of `SCHEMA.md`.
    pub types: Option<Vec<String>>,
    /// The keys that every note's front matter has.
    pub required: Vec<String>,
    /// The most lines that a note's body has.
    pub max_lines: u32,
    /// The fewest wikilinks that a note has.
    pub min_links: usize,
    /// Rules that this vault does without.
    pub disable: Vec<Rule>,
    /// Files and folders that the rules and the formatter leave alone.
    pub exempt: Places,
    /// Files and folders that no write changes.
    pub read_only: Places,
    /// Whether the chapters of a manuscript may be written.
    pub write_chapters: bool,
    /// Notes that list other notes: a link from one does not save a note from being an orphan.
    pub catalogues: Places,
    /// Folders in which a link from a catalogue is enough.
    pub catalogued: Places,
    /// The order of `[[a|b]]`, where it should not be worked out from the links.
    pub links: Option<Dialect>,
    /// How a new note's file is named after its title.
    pub file_names: FileNames,
    /// How long the versions that writes replace are kept.
    pub keep_days: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileNames {
    /// `tide-table.md`
    Hyphens,
    /// `Tide Table.md`
    Title,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// `[[target|label]]`
    Obsidian,
    /// `[[label|target]]`
    Dendron,
}

/// Files and folders of a vault, in any case.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Places(Vec<String>);

impl Places {
    fn of(places: &[&str]) -> Self {
        Self(places.iter().map(|&place| place.to_owned()).collect())
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.iter().any(|place| covers(place, path))
    }
}

impl Default for WikiSettings {
    fn default() -> Self {
        Self {
            types: None,
            required: ["title", "created", "updated", "type", "tags"].map(String::from).into(),
            max_lines: 150,
            min_links: 1,
            disable: Vec::new(),
            exempt: Places::of(&["SCHEMA.md", "index.md", "log.md", "raw", "templates"]),
            read_only: Places::of(&["SCHEMA.md", "raw"]),
            write_chapters: false,
            catalogues: Places::of(&["index.md", "log.md"]),
            catalogued: Places::default(),
            links: None,
            file_names: FileNames::Hyphens,
            keep_days: 30,
        }
    }
}
