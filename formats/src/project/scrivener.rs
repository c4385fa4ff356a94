//! Scrivener's binder, the `.scrivx` file. Each item's text, synopsis and notes are files beside it.

use foldhash::HashMap;

use crate::xml::{XmlEvent, walk};
use crate::{Entry, EntryKind, Manifest};

/// What Scrivener keeps for itself: old versions of the text, previews and settings.
const OWN_FILES: [&str; 5] = ["Snapshots", "QuickLook", "Settings", "Mobile", "Files/version.txt"];

/// A document or folder of the binder.
#[derive(Default)]
struct Item {
    id: String,
    /// Scrivener 3 has a folder for each item, named by a UUID. Older versions number the files.
    has_folder: bool,
    depth: usize,
    /// `Text`, `Folder`, `DraftFolder`, `TrashFolder`, `PDF` and so on.
    class: String,
    title: String,
    icon: String,
    is_compiled: String,
    section_type: String,
}

#[derive(Default)]
struct Project {
    items: Vec<Item>,
    title: String,
    templates: String,
    /// The names of the section types, by their ids.
    section_types: HashMap<String, String>,
    is_complete: bool,
}

/// The binder in the file whose name, without its extension, is `stem`.
pub(super) fn parse(stem: &str, source: &str) -> Result<Option<Manifest>, String> {
    let project = Project::read(source)?;
    let mut entries = Vec::new();
    let mut beside = Vec::from(OWN_FILES.map(|path| Entry::at(path, EntryKind::Copy)));
    for tree in project.items.chunk_by(|_, next| next.depth > 0) {
        let is_draft = tree[0].class == "DraftFolder";
        // Someone who has ticked nothing does not compile, and has left nothing out.
        let has_ticks = tree[1..].iter().any(Item::is_compiled);
        let mut above: Vec<EntryKind> = Vec::new();
        for item in tree {
            above.truncate(item.depth);
            let kind = match is_draft {
                true => project.kind_in_draft(item),
                false => project.kind_outside_draft(item, above.last().copied()),
            };
            // The documents under a character's sheet are more notes on that one person.
            let is_sheet = kind == EntryKind::Character
                && item.class == "Text"
                && item.icon.starts_with("Characters");
            above.push(if is_sheet { EntryKind::Notes } else { kind });
            let file = |role, kind| Entry::at(item.path(role), kind).titled(&item.title);
            let mut entry = file(Role::Text, kind);
            if is_draft && (item.depth == 0 || has_ticks && !item.is_compiled()) {
                // The tick is for the item's own text: what lies in it has ticks of its own.
                beside.push(file(Role::Text, EntryKind::Copy));
                entry.path = None;
            }
            if !is_draft || item.depth > 0 {
                entries.push(entry.nested(item.depth.saturating_sub(is_draft.into())));
            }
            let unless_set_aside = |own| if kind == EntryKind::Copy { kind } else { own };
            let synopsis = if is_draft { EntryKind::Plan } else { EntryKind::Notes };
            beside.push(file(Role::Synopsis, unless_set_aside(synopsis)));
            beside.push(file(Role::Notes, unless_set_aside(EntryKind::Notes)));
        }
    }
    entries.append(&mut beside);
    // Scrivener 1 for Windows gives every binder the same name.
    let title =
        [project.title.trim(), stem].into_iter().find(|name| !["", "project"].contains(name));
    Ok(Manifest::new("Scrivener", title, entries))
}

/// Which of an item's files is meant.
#[derive(Clone, Copy)]
enum Role {
    Text,
    Synopsis,
    Notes,
}

impl Item {
    fn is_compiled(&self) -> bool {
        self.is_compiled.trim() == "Yes"
    }

    fn path(&self, role: Role) -> String {
        let (in_folder, numbered) = match role {
            Role::Text => ("content.rtf", ".rtf"),
            Role::Synopsis => ("synopsis.txt", "_synopsis.txt"),
            Role::Notes => ("notes.rtf", "_notes.rtf"),
        };
        match self.has_folder {
            true => format!("Files/Data/{}/{in_folder}", self.id),
            false => format!("Files/Docs/{}{numbered}", self.id),
        }
    }
}

impl Project {
    fn read(source: &str) -> Result<Self, String> {
        let mut project = Self::default();
        // The open items, and the element whose text comes next.
        let (mut open, mut field) = (Vec::new(), String::new());
        let mut section_type = None;
        walk(source, |event| match event {
            XmlEvent::Open(element) => {
                field.clone_from(&element.name);
                section_type = element.get("id").filter(|_| field == "type").map(str::to_owned);
                if field == "binderitem" && !project.is_complete {
                    let uuid = element.get("uuid");
                    // Scrivener 2 gives late projects a UUID too, but names no file by it.
                    let number = element.get("id");
                    project.items.push(Item {
                        id: number.or(uuid).unwrap_or_default().to_owned(),
                        has_folder: number.is_none(),
                        depth: open.len(),
                        class: element.get("type").unwrap_or_default().to_owned(),
                        ..Item::default()
                    });
                    open.push(project.items.len() - 1);
                }
            }
            XmlEvent::Close(name) => {
                field.clear();
                match name {
                    "binderitem" => _ = open.pop(),
                    "binder" => project.is_complete = true,
                    _ => {}
                }
            }
            XmlEvent::Text(text) => {
                let item = open.last().map(|&index| &mut project.items[index]);
                let value = match (field.as_str(), item, &section_type) {
                    // Custom fields and bookmarks have titles too, after the item's own.
                    ("title", Some(item), _) if item.is_compiled.is_empty() => &mut item.title,
                    ("iconfilename", Some(item), _) => &mut item.icon,
                    ("includeincompile", Some(item), _) => &mut item.is_compiled,
                    ("sectiontype", Some(item), _) => &mut item.section_type,
                    ("projecttitle", None, _) => &mut project.title,
                    ("templatefolderuuid" | "templatefolderid", ..) => &mut project.templates,
                    ("type", None, Some(id)) => {
                        project.section_types.entry(id.clone()).or_default()
                    }
                    _ => return,
                };
                value.push_str(text);
            }
        })
        .map_err(|problem| problem.message)?;
        match project.is_complete {
            true => Ok(project),
            false => Err("its binder is missing or cut short".into()),
        }
    }

    /// Only a section type that was given to the item itself counts: the defaults call every
    /// document a scene, also where each is a whole chapter.
    fn kind_in_draft(&self, item: &Item) -> EntryKind {
        let name = self.section_types.get(item.section_type.trim());
        match name.map(|name| name.to_lowercase()).as_deref() {
            Some("part" | "part heading") => EntryKind::Part,
            Some("chapter" | "chapter heading") => EntryKind::Chapter,
            Some("front matter" | "back matter") => EntryKind::outside_chapters(&item.title),
            _ => EntryKind::Text,
        }
    }

    /// The templates mark their folders with icons, whose names are English in every language.
    fn kind_outside_draft(&self, item: &Item, parent: Option<EntryKind>) -> EntryKind {
        let is = |name: &str| item.icon.starts_with(name) || item.title.eq_ignore_ascii_case(name);
        match parent {
            Some(EntryKind::Copy) => EntryKind::Copy,
            _ if item.class == "TrashFolder" || item.id == self.templates.trim() => EntryKind::Copy,
            _ if is("Characters") => EntryKind::Character,
            _ if is("Front Matter") || is("Back Matter") => EntryKind::Matter,
            _ => parent.unwrap_or(EntryKind::Notes),
        }
    }
}
