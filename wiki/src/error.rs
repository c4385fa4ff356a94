//! Why a call on a wiki failed. Nothing has been written, unless the write is unfinished.

use std::io;

use inkdex_formats::markdown::FrontMatterError;
use inkdex_query::QueryError;
use inkdex_storage::Notice;
use inkdex_text::Code;

use crate::problem::Problem;

/// Why a call on a wiki failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message says what it and its fields are")]
pub enum WikiError {
    #[error("{0}")]
    BadArgument(String),
    #[error("the path {path:?} {reason}")]
    PathRefused { path: String, reason: &'static str },
    #[error("there is no note at {path:?}")]
    NotFound { path: String },
    #[error("{asked:?} fits several notes: {}", .candidates.join(", "))]
    AmbiguousNote { asked: String, candidates: Vec<String> },
    #[error("{path} is read-only: {reason}")]
    ReadOnly { path: String, reason: &'static str },
    #[error("that note exists already, as {path}")]
    Exists { path: String },
    #[error("{path} is over the limit of {} MiB for a note", crate::limits::MAX_NOTE_BYTES >> 20)]
    TooLarge { path: String },
    #[error("replacing a body or a section needs expected_hash")]
    HashRequired,
    #[error("that would remove {lines} line(s) of {path}, which others have changed since")]
    UnseenLines { path: String, lines: usize },
    #[error("an editor saved {path} during the write, and another version is kept as {copy}")]
    SavedTwice { path: String, copy: String },
    #[error("{path} has changed since it was read")]
    Stale { path: String },
    #[error("the hash is of a part of {path}, and the change reaches outside that part")]
    OutsidePart { path: String },
    #[error("the change would remove line {line} of {path}, which you have not read")]
    Unseen { path: String, line: u32 },
    #[error("the note would break {} rule(s)", .0.len())]
    Rules(Vec<Problem>),
    #[error(transparent)]
    FrontMatter(#[from] FrontMatterError),
    #[error("`{key}` is written in a form that cannot be changed without restyling other keys")]
    KeyNotEditable { key: String },
    #[error("there is no section {asked:?}; the note has: {}", .known.join(", "))]
    NoSection { asked: String, known: Vec<String> },
    #[error("{asked:?} fits several sections: {}", .candidates.join(", "))]
    AmbiguousSection { asked: String, candidates: Vec<String> },
    #[error("the text to find does not occur")]
    NoMatch,
    #[error("the text to find occurs more than once, as on lines {first} and {second}")]
    SeveralMatches { first: u32, second: u32 },
    #[error("{path} is stored as {encoding}, in which this change would damage text")]
    Encoding { path: String, encoding: &'static str },
    #[error("a link in {path} cannot be made to lead to the new name")]
    LinkNotRewritable { path: String },
    #[error("no version of {path} with that hash is kept")]
    NoVersion { path: String },
    #[error("the vault has no write {write:?}")]
    NoWrite { write: String },
    #[error("the versions of write {write} are older than `keep_days`, and were dropped")]
    WriteExpired { write: String },
    #[error("the move cannot be taken back: {cause}")]
    UndoBlocked { cause: String },
    #[error("no note there has the {kind} {name:?}")]
    NothingToRename { kind: &'static str, name: String },
    #[error("{path} is damaged, or comes from a newer Inkdex")]
    UnreadableRecord { path: String },
    #[error("the write was cut short, and could not be undone: {0}")]
    Unfinished(Box<Self>),
    #[error("the schema cannot be used: {0}")]
    Schema(String),
    #[error("git cannot be used in the vault: {0}")]
    Git(io::Error),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error("{source}")]
    Index { source: Box<dyn std::error::Error + Send + Sync>, code: Code, remedy: &'static str },
    #[error("{path}: {source}")]
    Io { path: String, source: io::Error },
}

impl WikiError {
    /// For `map_err`: names the path that an I/O error is about.
    pub fn io(path: &str) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    pub(crate) fn argument(message: &str) -> Self {
        Self::BadArgument(message.to_owned())
    }

    /// The code that clients branch on, and the remedy.
    pub fn advice(&self) -> (Code, &'static str) {
        match self {
            Self::BadArgument(_) => {
                (Code::InvalidArgument, "Correct the arguments and call again.")
            }
            Self::PathRefused { .. } => (
                Code::PathNotAllowed,
                "Name a visible Markdown file by its path from the vault's root, such as concepts/tides.md.",
            ),
            Self::NotFound { .. } => {
                (Code::NoteNotFound, "Find its path with search or list_notes.")
            }
            Self::AmbiguousNote { .. } => (Code::NoteAmbiguous, "Give the whole path."),
            Self::ReadOnly { .. } => (
                Code::ReadOnly,
                "Write to another note, or ask the vault's owner to change this one.",
            ),
            Self::Exists { .. } => (
                Code::NoteExists,
                "Change it with update_note or append_section, or choose another name.",
            ),
            Self::TooLarge { .. } => (Code::NoteTooLarge, "Split it into several notes."),
            Self::HashRequired | Self::UnseenLines { .. } => {
                (Code::HashRequired, "Read it with get_note and pass its hash as expected_hash.")
            }
            Self::Stale { .. } | Self::SavedTwice { .. } => {
                (Code::StaleHash, "Read it again, and repeat the change with the new hash.")
            }
            Self::OutsidePart { .. } => (
                Code::PartialHash,
                "Read the section that you mean to change, or change it with find and replace.",
            ),
            Self::Unseen { .. } => {
                (Code::TextUnseen, "Read the note or the section with get_note, and call again.")
            }
            Self::Rules(_) => (Code::SchemaViolation, "Apply each problem's fix and call again."),
            Self::FrontMatter(_) => (
                Code::FrontMatterInvalid,
                "Mend that line first, with find and replace; a value that holds `: ` needs quotes.",
            ),
            Self::KeyNotEditable { .. } => {
                (Code::FrontMatterNotEditable, "Change it with find and replace.")
            }
            Self::NoSection { .. } => (Code::SectionNotFound, "Name one of the note's sections."),
            Self::AmbiguousSection { .. } => {
                (Code::SectionAmbiguous, "Name one of them as it is listed, with @ and its line.")
            }
            Self::NoMatch => (Code::TextNotFound, "Copy the text exactly from get_note."),
            Self::SeveralMatches { .. } => {
                (Code::TextAmbiguous, "Include more of the text around it, or name a section.")
            }
            Self::Encoding { .. } => (
                Code::EncodingConflict,
                "Save the note as UTF-8, or name its encoding in inkdex.toml if that one is wrong.",
            ),
            Self::LinkNotRewritable { .. } => {
                (Code::LinkNotRewritable, "Choose a name with less punctuation.")
            }
            Self::NoVersion { .. } => {
                (Code::VersionNotFound, "Use a path and a hash that recent lists.")
            }
            Self::NoWrite { .. } => {
                (Code::WriteNotFound, "Use an id that a write or recent gave for this vault.")
            }
            Self::WriteExpired { .. } => {
                (Code::VersionNotFound, "Make the change by hand, or take the note from a backup.")
            }
            Self::UndoBlocked { .. } => {
                (Code::UndoBlocked, "Undo the later write first, or use move_note.")
            }
            Self::NothingToRename { .. } => {
                (Code::NothingToRename, "Check the spelling with list_tags or get_note.")
            }
            Self::UnreadableRecord { .. } => {
                (Code::RecordUnreadable, "Update Inkdex, or move that file out of the vault.")
            }
            Self::Unfinished(_) => (
                Code::WriteUnfinished,
                "Check the permissions and the free space. The next call then finishes the write.",
            ),
            Self::Schema(_) => (
                Code::SchemaUnreadable,
                "Check the file's permissions. One outside the vault is given as --shared-schema.",
            ),
            Self::Git(_) => {
                (Code::GitUnavailable, "Run `git init` in the vault, or leave out --git.")
            }
            Self::Query(error) => (error.code(), error.remedy()),
            Self::Index { code, remedy, .. } => (*code, remedy),
            Self::Io { source, .. } if crate::disk::is_in_use(source) => {
                (Code::IoError, "Close the file in the program that has it open, and call again.")
            }
            Self::Io { .. } => (Code::IoError, "Check the permissions and the free space."),
        }
    }

    /// The error as a notice, for a call that can go on.
    pub fn notice(&self) -> Notice {
        let (code, remedy) = self.advice();
        Notice::new(code, format!("{self}. {remedy}"))
    }

    /// The rules that a refused write would break.
    pub fn problems(&self) -> &[Problem] {
        match self {
            Self::Rules(problems) => problems,
            _ => &[],
        }
    }
}
