//! The settings of MkDocs, Quarto and Jekyll, which publish a book as a web site.

use inkdex_text::paths::{join, stem_of};
use serde_json::Value;

use super::yaml::{self, items, text};
use crate::{Entry, EntryKind, Manifest};

/// The pages under `nav` in `mkdocs.yml`. Without that key, the files' names give the order.
pub(super) fn mkdocs(_: &str, source: &str) -> Result<Option<Manifest>, String> {
    let settings = yaml::parse(source)?;
    let folder = text(&settings["docs_dir"]).unwrap_or_else(|| "docs".into());
    let mut entries = Vec::new();
    // `pages` is the key's name before version 1.
    for key in ["nav", "pages"] {
        navigation(&settings[key], "", &folder, 0, &mut entries);
    }
    Ok(Manifest::new("MkDocs", text(&settings["site_name"]).as_deref(), entries))
}

fn navigation(node: &Value, title: &str, folder: &str, depth: usize, entries: &mut Vec<Entry>) {
    match node {
        Value::String(page) if !page.contains("://") && !page.starts_with('/') => {
            let entry = Entry::at(join(folder, page), EntryKind::Text);
            entries.push(entry.titled(title).nested(depth));
        }
        Value::Array(pages) => {
            let is_section = !title.is_empty();
            let section = Entry::group(EntryKind::Text).titled(title).nested(depth);
            entries.extend(is_section.then_some(section));
            for page in pages {
                navigation(page, "", folder, depth + usize::from(is_section), entries);
            }
        }
        Value::Object(titled) => {
            titled.iter().for_each(|(title, node)| navigation(node, title, folder, depth, entries))
        }
        _ => {}
    }
}

/// The chapters, parts and appendices under `book` in `_quarto.yml`.
pub(super) fn quarto(_: &str, source: &str) -> Result<Option<Manifest>, String> {
    let settings = yaml::parse(source)?;
    let (book, mut entries) = (&settings["book"], Vec::new());
    chapters(&book["chapters"], EntryKind::Text, 0, &mut entries);
    chapters(&book["appendices"], EntryKind::Matter, 0, &mut entries);
    Ok(Manifest::new("Quarto", text(&book["title"]).as_deref(), entries))
}

fn chapters(list: &Value, kind: EntryKind, depth: usize, entries: &mut Vec<Entry>) {
    for item in items(list) {
        if let Some(part) = text(&item["part"]) {
            let kind_of_part = if kind == EntryKind::Text { EntryKind::Part } else { kind };
            let entry = match part.ends_with("md") && part.contains('.') {
                true => Entry::at(part, kind_of_part),
                false => Entry::group(kind_of_part).titled(&part),
            };
            entries.push(entry.nested(depth));
            chapters(&item["chapters"], kind, depth + 1, entries);
        } else if let Some(path) = [item, &item["href"], &item["file"]].into_iter().find_map(text) {
            // Every book must have a home page, and most have the page for their bibliography.
            let is_matter = matches!(stem_of(&path), "index" | "references") && !path.contains('/');
            let entry = Entry::at(path, if is_matter { EntryKind::Matter } else { kind });
            entries.push(entry.titled(&text(&item["text"]).unwrap_or_default()).nested(depth));
        }
    }
}

/// The collections in `_config.yml` that hold chapters or state an `order`, or else the posts,
/// whose names start with their dates.
pub(super) fn jekyll(_: &str, source: &str) -> Result<Option<Manifest>, String> {
    let settings = yaml::parse(source)?;
    let setting = |key: &str| text(&settings[key]).unwrap_or_default();
    let root = join(&setting("source"), &setting("collections_dir"));
    let folder = |name: &str| join(&root, &format!("_{name}"));
    let collections = &settings["collections"];
    let named = collections.as_object().into_iter().flat_map(|all| all.keys().cloned());
    let mut entries = Vec::new();
    for name in named.chain(items(collections).iter().filter_map(text)) {
        let order = items(&collections[&name]["order"]);
        let listed = order.iter().filter_map(text).map(|file| join(&folder(&name), &file));
        // Files that the order leaves out come after those that it names.
        let rest = (name.contains("chapter") || !order.is_empty()).then(|| folder(&name));
        entries.extend(listed.chain(rest).map(|path| Entry::at(path, EntryKind::Text)));
    }
    if entries.is_empty() {
        entries.push(Entry::at(folder("posts"), EntryKind::Text));
    }
    let output = text(&settings["destination"]).unwrap_or_else(|| "_site".into());
    entries.extend([folder("drafts"), output].map(|path| Entry::at(path, EntryKind::Copy)));
    Ok(Manifest::new("Jekyll", Some(&setting("title")), entries))
}
