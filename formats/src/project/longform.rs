//! Longform, a plugin of Obsidian, which lists a project's scenes in the front matter of a note.

use inkdex_text::paths::join;
use serde_json::Value;

use super::yaml::{self, items, text};
use crate::markdown::FrontMatter;
use crate::{Entry, EntryKind, Manifest};

/// The project of the index note called `name`.
pub(super) fn parse(name: &str, note: &str) -> Result<Option<Manifest>, String> {
    let Some(front) = FrontMatter::find(note) else { return Ok(None) };
    let properties = yaml::parse(&note[front.yaml])?;
    let (project, mut entries) = (&properties["longform"], Vec::new());
    if project["format"] == "single" {
        entries.push(Entry::at(name, EntryKind::Text));
    } else {
        let folder = text(&project["sceneFolder"]).unwrap_or_default();
        scenes(&project["scenes"], folder.trim_matches('/'), 0, &mut entries);
    }
    let manifest = Manifest::new("Longform", text(&project["title"]).as_deref(), entries);
    Ok(manifest.map(|manifest| Manifest { is_in_vault: true, ..manifest }))
}

/// A list inside the list holds the scenes that are indented under the one before it.
fn scenes(list: &Value, folder: &str, depth: usize, entries: &mut Vec<Entry>) {
    for item in items(list) {
        match text(item) {
            Some(name) => {
                let entry = Entry::at(join(folder, &format!("{name}.md")), EntryKind::Text);
                entries.push(entry.titled(&name).nested(depth));
            }
            None => scenes(item, folder, depth + 1, entries),
        }
    }
}
