//! What a vault's `.obsidian` folder declares. A file that is missing or unreadable declares nothing.

use cap_std::fs::Dir;
use inkdex_pipeline::read_small;
use inkdex_text::paths::{join, without_markdown_extension};
use serde_json::Value as Json;

/// Obsidian's settings for one vault. Every path is from the vault's root.
#[derive(Clone, Debug, Default)]
pub(crate) struct Obsidian {
    /// The template folders of the core plugin and of Templater, and templates named one by one.
    pub templates: Vec<String>,
}

impl Obsidian {
    pub fn read(vault: &Dir) -> Self {
        let Ok(folder) = vault.open_dir(".obsidian") else { return Self::default() };
        let settings = |name| -> Json {
            let text = read_small(&folder, name).unwrap_or_default();
            serde_json::from_str(&text).unwrap_or_default()
        };
        let [core, templater, daily, unique] = [
            "templates.json",
            "plugins/templater-obsidian/data.json",
            "daily-notes.json",
            "zk-prefixer.json",
        ]
        .map(settings);
        let folders = [&core["folder"], &templater["templates_folder"]].into_iter();
        let triggered = ["folder_templates", "file_templates"].map(|key| templater[key].as_array());
        let users = triggered.into_iter().flatten().flatten().chain([&daily, &unique]);
        let files = users.filter_map(|user| note_path(&user["template"]));
        Self { templates: folders.filter_map(path).chain(files).collect() }
    }
}

/// A file or folder other than the root.
fn path(setting: &Json) -> Option<String> {
    Some(join("", setting.as_str()?.trim())).filter(|path| !path.is_empty())
}

/// A note, which settings name with or without its extension.
fn note_path(setting: &Json) -> Option<String> {
    path(setting).map(|path| format!("{}.md", without_markdown_extension(&path)))
}
