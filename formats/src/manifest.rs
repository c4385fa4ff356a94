//! What a writing tool's own file says of a project: its parts, their order and what each is.
//!
//! A manifest is made from one file, like everything that is read. It names other files without
//! opening them, so they may not exist.

use serde::{Deserialize, Serialize};

use crate::heading::{self, HeadingKind};

/// A list with more entries is data, not a project.
pub(crate) const MAX_ENTRIES: usize = 100_000;

/// The contents of a project, as the tool that keeps it lists them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The tool's name as people write it, such as `Scrivener`.
    pub tool: String,
    /// The title of the project or book.
    pub title: Option<String>,
    /// The parts of the project, in reading order.
    pub entries: Vec<Entry>,
    /// It lists no book. Its one entry gives the title and kind of its own file, or with the path
    /// `.` of its folder, and overrules a list that only names a folder above.
    pub is_partial: bool,
    /// Its tool keeps a story among a vault's notes, so that wikilinks do not make notes of its scenes.
    pub is_in_vault: bool,
}

/// One part of a project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The way from the manifest's folder, with `/` and perhaps `..`, to a file or to a folder,
    /// which stands for all that is in it. `None` for a group that has no text of its own.
    ///
    /// A LaTeX file lists itself if it has prose between its inputs, and the inputs of an input
    /// start from the folder of the main file.
    pub path: Option<String>,
    /// Its title, if the manifest holds one.
    pub title: Option<String>,
    /// How many entries it lies in: it belongs to the last one before it that is less deep.
    pub depth: u8,
    /// What the tool says it is.
    pub kind: EntryKind,
}

/// What a part of a project is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryKind {
    /// Manuscript, of which the tool does not say whether it is a part, a chapter or a scene.
    Text,
    /// One of several books in the project.
    Book,
    /// A group of chapters, or the page that opens it.
    Part,
    /// A chapter, or its beginning.
    Chapter,
    /// A piece of a chapter.
    Scene,
    /// Front or back matter.
    Matter,
    /// A sheet about a person.
    Character,
    /// Research and other notes.
    Notes,
    /// An outline or a synopsis.
    Plan,
    /// What the author has set aside, and the tool's own files.
    Copy,
}

impl Manifest {
    /// A list of `entries`, unless there are none.
    pub(crate) fn new(tool: &str, title: Option<&str>, entries: Vec<Entry>) -> Option<Self> {
        let (tool, title) = (tool.to_owned(), title.and_then(tidy));
        (!entries.is_empty()).then_some(Self {
            tool,
            title,
            entries,
            is_partial: false,
            is_in_vault: false,
        })
    }
}

impl Entry {
    /// An entry at the top for the file or folder at `path`.
    pub(crate) fn at(path: impl AsRef<str>, kind: EntryKind) -> Self {
        let path = path.as_ref().trim().replace('\\', "/");
        Self { path: Some(path), ..Self::group(kind) }
    }

    /// An entry at the top with no text of its own.
    pub(crate) fn group(kind: EntryKind) -> Self {
        Self { path: None, title: None, depth: 0, kind }
    }

    pub(crate) fn titled(self, title: &str) -> Self {
        Self { title: tidy(title), ..self }
    }

    pub(crate) fn nested(self, depth: usize) -> Self {
        Self { depth: depth.try_into().unwrap_or(u8::MAX), ..self }
    }
}

impl EntryKind {
    /// The kind of a page named `title` that stands before or after the numbered chapters. Writers
    /// put a prologue or an epilogue there too, so that it gets no number.
    pub(crate) fn outside_chapters(title: &str) -> Self {
        // A file may be numbered to sort it: `00-prologue`.
        let title = title.trim_start_matches(|c: char| !c.is_alphabetic());
        match heading::parse(title) {
            Some(HeadingKind::Prologue | HeadingKind::Extra) => Self::Text,
            _ => Self::Matter,
        }
    }
}

fn tidy(title: &str) -> Option<String> {
    Some(crate::title(&inkdex_text::composed(title))).filter(|title| !title.is_empty())
}
