//! A work's optional `inkdex.toml`, read again whenever it changes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use inkdex_pipeline::{Settings, read_small};
use inkdex_story::StorySettings;
use inkdex_wiki::WikiSettings;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::LibraryError;

const CONFIG_FILE: &str = "inkdex.toml";

/// How files are read, in top-level keys, and a section for each other part that has settings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Config {
    /// How files are read.
    #[serde(skip)]
    pub reading: Settings,
    /// The corrections to the cast.
    #[serde(skip)]
    pub story: StorySettings,
    /// The `[wiki]` table.
    pub wiki: WikiSettings,
}

impl Config {
    /// The names of the fields above that are sections.
    const SECTIONS: &[&str] = &["wiki"];

    /// Each part is parsed from the text itself, which keeps the lines for its errors.
    fn parse(text: &str) -> Result<Self, LibraryError> {
        let at = |offset: usize, message: &str| {
            let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
            LibraryError::Config(format!("line {line}: {message}"))
        };
        let invalid =
            |error: toml::de::Error| at(error.span().unwrap_or_default().start, error.message());
        let keys: BTreeMap<Spanned<String>, IgnoredAny> = toml::from_str(text).map_err(invalid)?;
        let known = [&Settings::KEYS[..], &StorySettings::KEYS, Self::SECTIONS].concat();
        if let Some(key) = keys.keys().find(|key| !known.contains(&key.get_ref().as_str())) {
            let message = format!("unknown key `{key}`; the keys are {}", known.join(", "));
            return Err(at(key.span().start, &message));
        }
        let reading = toml::from_str(text).map_err(invalid)?;
        let mut config: Self = toml::from_str(text).map_err(invalid)?;
        config.reading = reading;
        let table: toml::Table = toml::from_str(text).map_err(invalid)?;
        let is_set = |key: &&str| table.get("wiki").is_some_and(|wiki| wiki.get(key).is_some());
        config.wiki.sets_rules = WikiSettings::RULE_KEYS.iter().any(is_set);
        config.story = toml::from_str(text).map_err(invalid)?;
        Ok(config)
    }
}

/// The settings, with the text that they came from.
#[derive(Default)]
pub(crate) struct LoadedConfig {
    text: String,
    config: Arc<Config>,
}

impl LoadedConfig {
    /// The settings of the work in `root` as they are now.
    pub fn reload(&mut self, root: &Path) -> Result<Arc<Config>, LibraryError> {
        let text = if root.join(CONFIG_FILE).exists() {
            read_small(&open_folder(root)?, CONFIG_FILE)
                .map_err(|problem| LibraryError::Config(problem.message))?
        } else {
            String::new()
        };
        if text != self.text {
            self.config = Arc::new(Config::parse(&text)?);
            self.text = text;
        }
        Ok(self.config.clone())
    }
}

pub(crate) fn open_folder(folder: &Path) -> Result<Dir, LibraryError> {
    Dir::open_ambient_dir(folder, ambient_authority()).map_err(LibraryError::at(folder))
}
