//! The keys of `inkdex.toml` that correct a cast or dismiss a finding.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::CheckSettings;

/// The keys of `inkdex.toml` that correct a cast or dismiss a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct StorySettings {
    /// Other names of a person, place or thing, by its own.
    pub aliases: BTreeMap<String, Vec<String>>,
    /// The `[cast]` table.
    pub cast: CastSettings,
    /// The `[check]` table.
    pub check: CheckSettings,
}

/// Corrections to what the rules find.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CastSettings {
    /// Lists of names that are one person, who is listed under the first.
    pub merge: Vec<Vec<String>>,
    /// Names that are each somebody of their own.
    pub split: Vec<String>,
    /// Names that are nobody.
    pub ignore: Vec<String>,
}

impl StorySettings {
    /// The keys above, for whoever refuses unknown ones.
    pub const KEYS: [&str; 3] = ["aliases", "cast", "check"];

    /// Each name with the others that mean the same.
    pub(crate) fn same_names(&self) -> impl Iterator<Item = (&String, &[String])> {
        let aliases = self.aliases.iter().map(|(name, others)| (name, &others[..]));
        aliases.chain(self.cast.merge.iter().filter_map(|names| names.split_first()))
    }
}
