//! novelWriter's project tree, `nwProject.nwx`. Its documents are `content/HANDLE.nwd`.

use foldhash::HashMap;

use crate::xml::{XmlEvent, walk};
use crate::{Entry, EntryKind, Manifest};

/// A document under a top heading that has more characters than this is no mere page of a part.
const MAX_PART_PAGE_CHARS: u32 = 500;

/// The properties of a folder or document. Before format 1.3 they are elements, and since then
/// attributes of the item and of its two children.
#[derive(Default)]
struct Item(HashMap<&'static str, String>);

const PROPERTIES: [&str; 10] = [
    "handle",
    "parent",
    "name",
    "type",
    "class",
    "layout",
    "heading",
    "charcount",
    "active",
    "exported",
];

/// The project tree. Its items are saved in order, each after its parent.
pub(super) fn parse(_: &str, source: &str) -> Result<Option<Manifest>, String> {
    let (title, items) = read(source)?;
    let novels = items.iter().filter(|item| item.is_root() && item.get("class") == "NOVEL").count();
    // For each item, the class of its root and the depth of its children.
    let mut places: HashMap<&str, (&str, usize)> = HashMap::default();
    let mut entries = Vec::new();
    for item in &items {
        let own = (if item.is_root() { item.get("class") } else { "TRASH" }, 0);
        let (class, depth) = places.get(item.get("parent")).copied().unwrap_or(own);
        let is_novel = item.is_root() && class == "NOVEL";
        let is_listed = !is_novel || novels > 1;
        places.insert(item.get("handle"), (class, depth + usize::from(is_listed)));
        let kind = if is_novel { EntryKind::Book } else { item.kind(class) };
        let entry = match item.get("type") {
            "FILE" => Entry::at(format!("content/{}.nwd", item.get("handle")), kind),
            _ => Entry::group(kind),
        };
        entries.extend(is_listed.then(|| entry.titled(item.get("name")).nested(depth)));
    }
    entries.extend(["ToC.txt", "meta"].map(|path| Entry::at(path, EntryKind::Copy)));
    Ok(Manifest::new("novelWriter", Some(&title), entries))
}

/// The project's name and its items.
fn read(source: &str) -> Result<(String, Vec<Item>), String> {
    let (mut title, mut items) = (String::new(), Vec::<Item>::new());
    let (mut field, mut is_complete) = (None, false);
    walk(source, |event| match event {
        XmlEvent::Open(element) => {
            items.extend((element.name == "item").then(Item::default));
            field = PROPERTIES.into_iter().find(|name| *name == element.name);
            if let Some(item) = items.last_mut() {
                let stated = |name| Some((name, element.get(name)?.to_owned()));
                item.0.extend(PROPERTIES.into_iter().filter_map(stated));
            }
        }
        XmlEvent::Close(name) => (field, is_complete) = (None, is_complete || name == "content"),
        XmlEvent::Text(text) => match (field, items.last_mut()) {
            (Some(name), Some(item)) => item.0.entry(name).or_default().push_str(text),
            (Some("name"), None) => title.push_str(text),
            _ => {}
        },
    })
    .map_err(|problem| problem.message)?;
    is_complete.then_some((title, items)).ok_or_else(|| "its tree is missing or cut short".into())
}

impl Item {
    fn get(&self, property: &str) -> &str {
        self.0.get(property).map_or("", |value| value.trim())
    }

    fn is_root(&self) -> bool {
        self.get("type") == "ROOT"
    }

    /// What it is under a root folder of `class`.
    fn kind(&self, class: &str) -> EntryKind {
        let is_off = |flag| matches!(self.get(flag), "no" | "False");
        let is_page = self.get("charcount").parse().is_ok_and(|n: u32| n <= MAX_PART_PAGE_CHARS);
        match (class, self.get("layout"), self.get("heading")) {
            ("ARCHIVE" | "TEMPLATE" | "TRASH", ..) => EntryKind::Copy,
            ("CHARACTER", ..) => EntryKind::Character,
            ("PLOT" | "TIMELINE", ..) => EntryKind::Plan,
            _ if class != "NOVEL" => EntryKind::Notes,
            (_, "NOTE", _) => EntryKind::Notes,
            _ if is_off("active") || is_off("exported") => EntryKind::Copy,
            (_, "TITLE" | "PAGE", _) => EntryKind::Matter,
            (_, "PARTITION", _) => EntryKind::Part,
            (.., "H1") if is_page => EntryKind::Part,
            (_, "CHAPTER" | "UNNUMBERED", _) | (.., "H2") => EntryKind::Chapter,
            (_, "SCENE", _) | (.., "H3" | "H4") => EntryKind::Scene,
            _ => EntryKind::Text,
        }
    }
}
