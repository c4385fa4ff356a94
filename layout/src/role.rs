//! What a file is for, and why the layout says so.

use inkdex_storage::FileIndex;
use serde::{Deserialize, Serialize};

/// What a file is for in a writing project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The current text of a book: the only source of chapters, cast and speakers.
    Manuscript,
    /// People, world, state, hooks and summaries.
    Notes,
    /// What is meant to happen, which is never taken for what has happened.
    Plan,
    /// Reviews, logs, prompts and the output of tools.
    Commentary,
    /// Backups, older drafts, and compiled or translated forms.
    Copy,
}

impl Role {
    /// Every role, in the order of their discriminants.
    pub const ALL: [Self; 5] =
        [Self::Manuscript, Self::Notes, Self::Plan, Self::Commentary, Self::Copy];

    /// Its name in replies and in `inkdex.toml`.
    pub fn name(self) -> &'static str {
        ["manuscript", "notes", "plan", "commentary", "copy"][self as usize]
    }

    /// Whether a query sees such a file without `path` naming it.
    pub fn is_searched(self) -> bool {
        self <= Self::Plan
    }
}

/// The evidence that settled a file's role. Files and books are given by their indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Setting,
    ListedIn(FileIndex),
    NotListedIn(FileIndex),
    Manifest,
    Chapter,
    /// It belongs to this book, which was passed over.
    Rival(u32),
    TwinOf(FileIndex),
    SameTextAs(u32),
    Sheet,
    Criticism,
    NoStory,
    FileName,
    FolderName,
    Default,
}
