//! What a vault's `.obsidian` folder declares. A file that is missing or unreadable declares nothing.

use cap_std::fs::Dir;
use inkdex_pipeline::read_small;
use inkdex_text::paths::{covers, folder_of, join, without_markdown_extension};
use serde_json::Value as Json;

use crate::rules::habits::{LinkPath, LinkSyntax};

/// Obsidian's settings for one vault. Every path is from the vault's root.
#[derive(Clone, Debug, Default)]
pub(crate) struct Obsidian {
    /// Whether the vault has such a folder at all.
    pub is_used: bool,
    /// The template folders of the core plugin and of Templater, and templates named one by one.
    pub templates: Vec<String>,
    /// Templater's folders, each with the template that its new notes start from.
    folder_templates: Vec<(String, String)>,
    /// What `{{date}}` and `{{time}}` look like, in Moment's notation.
    pub date_format: Option<String>,
    pub time_format: Option<String>,
    pub new_notes: Option<String>,
    pub attachments: Placement,
    pub link_syntax: Option<LinkSyntax>,
    pub link_path: Option<LinkPath>,
    pub daily: Option<DailyNotes>,
}

/// Where attachments go: a folder, which is the note's own or lies in it if it starts with `./`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Placement(pub String);

/// The settings of the Daily notes plugin.
#[derive(Clone, Debug, Default)]
pub(crate) struct DailyNotes {
    pub folder: String,
    /// The name in Moment's notation. It may hold folders.
    pub format: Option<String>,
    pub template: Option<String>,
}

impl Obsidian {
    pub fn read(vault: &Dir) -> Self {
        let Ok(folder) = vault.open_dir(".obsidian") else { return Self::default() };
        let settings = |name| -> Json {
            let text = read_small(&folder, name).unwrap_or_default();
            serde_json::from_str(&text).unwrap_or_default()
        };
        let [app, core, templater, daily, unique] = [
            "app.json",
            "templates.json",
            "plugins/templater-obsidian/data.json",
            "daily-notes.json",
            "zk-prefixer.json",
        ]
        .map(settings);
        let folders = [&core["folder"], &templater["templates_folder"]].into_iter();
        let list = |key| templater[key].as_array().into_iter().flatten();
        let users = list("folder_templates").chain(list("file_templates")).chain([&daily, &unique]);
        let files = users.filter_map(|user| note_path(&user["template"]));
        let folder_templates = list("folder_templates")
            .filter(|_| templater["enable_folder_templates"] != false)
            .filter_map(|rule| Some((text(&rule["folder"])?, note_path(&rule["template"])?)));
        let syntax =
            |is_markdown| if is_markdown { LinkSyntax::Markdown } else { LinkSyntax::Wikilink };
        Self {
            is_used: true,
            templates: folders.filter_map(path).chain(files).collect(),
            folder_templates: folder_templates.collect(),
            date_format: text(&core["dateFormat"]),
            time_format: text(&core["timeFormat"]),
            new_notes: path(&app["newFileFolderPath"])
                .filter(|_| app["newFileLocation"] == "folder"),
            attachments: Placement(text(&app["attachmentFolderPath"]).unwrap_or_default()),
            link_syntax: app["useMarkdownLinks"].as_bool().map(syntax),
            link_path: serde_json::from_value(app["newLinkFormat"].clone()).ok(),
            daily: daily.is_object().then(|| DailyNotes {
                folder: path(&daily["folder"]).unwrap_or_default(),
                format: text(&daily["format"]),
                template: note_path(&daily["template"]),
            }),
        }
    }

    /// The template of the deepest folder around `path` that has one.
    pub fn template_for(&self, path: &str) -> Option<&str> {
        let around = self.folder_templates.iter().filter(|(folder, _)| covers(folder, path));
        around
            .max_by_key(|(folder, _)| folder.trim_matches('/').len())
            .map(|(_, template)| &**template)
    }
}

impl Placement {
    /// The folder for the attachments of the note at `path`.
    pub fn folder_for(&self, path: &str) -> String {
        join(if self.0.starts_with("./") { folder_of(path) } else { "" }, &self.0)
    }
}

fn text(setting: &Json) -> Option<String> {
    Some(setting.as_str()?.trim().to_owned()).filter(|text| !text.is_empty())
}

/// A file or folder other than the root.
fn path(setting: &Json) -> Option<String> {
    Some(join("", &text(setting)?)).filter(|path| !path.is_empty())
}

/// A note, which settings name with or without its extension.
fn note_path(setting: &Json) -> Option<String> {
    path(setting).map(|path| format!("{}.md", without_markdown_extension(&path)))
}
