//! The `[wiki]` table of `inkdex.toml`.

use inkdex_text::paths::covers;
use serde::{Deserialize, Serialize};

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
    /// How a new note's file is named after its title, where it should not follow the others.
    pub file_names: Option<FileNames>,
    /// How long the versions that writes replace are kept.
    pub keep_days: u16,
    /// Whether the table sets any of [`Self::RULE_KEYS`].
    #[serde(skip)]
    pub sets_rules: bool,
}

impl WikiSettings {
    /// The keys that give a vault rules even if it has no schema, whatever their values.
    pub const RULE_KEYS: [&str; 5] = ["types", "required", "max_lines", "min_links", "exempt"];

    /// Whether these settings give the vault rules. Turning one off implies the others.
    pub(crate) fn state_rules(&self) -> bool {
        self.sets_rules || self.disable.iter().any(|rule| Rule::OF_A_SCHEMA.contains(rule))
    }
}

/// How a file is named after a title.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileNames {
    /// `tide-table.md`
    Hyphens,
    /// `Tide Table.md`
    Title,
    /// `tide_table.md`
    Underscores,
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

    /// Whether one of them covers `path`, or lies in it.
    pub fn overlaps(&self, path: &str) -> bool {
        self.0.iter().any(|place| covers(place, path) || covers(path, place))
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.iter().any(|place| covers(place, path))
    }

    /// Whether a place other than `exception` covers `path`.
    pub fn contains_besides(&self, exception: &str, path: &str) -> bool {
        let is_exception = |place| covers(place, exception) && covers(exception, place);
        self.0.iter().any(|place| covers(place, path) && !is_exception(place))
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
            file_names: None,
            keep_days: 30,
            sets_rules: false,
        }
    }
}
