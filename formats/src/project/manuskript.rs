//! Manuskript's project folder. `outline/` has a folder for each part or chapter and a file for
//! each scene, all numbered in order, and each file opens with lines of `key: value`.

use inkdex_text::paths::name_of;

use crate::{Body, Content, Entry, EntryKind, Manifest};

const TOOL: &str = "Manuskript";

/// The layout of every project. The file `MANUSKRIPT` holds only the number of its format.
pub(super) fn parse(_: &str, source: &str) -> Result<Option<Manifest>, String> {
    let own = ["infos.txt", "labels.txt", "settings.txt", "status.txt"];
    let parts = [
        ("outline", EntryKind::Text),
        ("characters", EntryKind::Character),
        ("summary.txt", EntryKind::Plan),
        ("plots.xml", EntryKind::Plan),
        ("world.opml", EntryKind::Notes),
    ];
    let parts = parts.into_iter().chain(own.map(|path| (path, EntryKind::Copy)));
    let entries = parts.map(|(path, kind)| Entry::at(path, kind)).collect();
    Ok(Manifest::new(TOOL, None, entries).filter(|_| source.trim().parse::<u32>().is_ok()))
}

/// The lines that open a scene, a `folder.txt` or a character's sheet.
pub(crate) struct Header<'a>(&'a str);

impl<'a> Header<'a> {
    pub(crate) fn of(text: &'a str) -> Option<Self> {
        if !text.starts_with("title:") && !text.starts_with("Name:") {
            return None;
        }
        let header = Self(text.find("\n\n").map_or(text, |end| &text[..end + 2]));
        header.get("ID")?.parse::<u32>().is_ok().then_some(header)
    }

    /// The first line of a value. Its other lines are indented, so none is taken for a key.
    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':')).map(str::trim)
    }

    pub(crate) fn title(&self) -> &'a str {
        self.get("title").or(self.get("Name")).unwrap_or_default()
    }

    pub(crate) fn is_compiled(&self) -> bool {
        self.get("compile") != Some("0")
    }

    /// Where the prose starts. A character's sheet is nothing but its header, so that is its text.
    pub(crate) fn body_start(&self) -> usize {
        self.get("title").map_or(0, |_| self.0.len())
    }
}

/// Takes the header of a Manuskript file for front matter. Any other file is left as it is.
pub(super) fn annotate(path: &str, content: &mut Content) {
    let Body::Held(text) = &content.body else { return };
    let Some(header) = Header::of(text) else { return };
    let start = header.body_start() as u64;
    content.body_start = start;
    content.marks.retain(|line| line.start >= start);
    content.headings.retain(|(line, _)| *line >= start);
    content.note.iter_mut().for_each(|note| note.body_start = start as u32);
    content.title = Some(header.title().to_owned()).filter(|title| !title.is_empty());

    let is_folder = name_of(path) == "folder.txt";
    if is_folder || !header.is_compiled() {
        let kind = if header.is_compiled() { EntryKind::Text } else { EntryKind::Copy };
        let entry = Entry::at(if is_folder { "." } else { name_of(path) }, kind);
        let manifest = Manifest::new(TOOL, None, vec![entry.titled(header.title())]);
        content.manifest = manifest.map(|manifest| Manifest { is_partial: true, ..manifest });
    }
}
