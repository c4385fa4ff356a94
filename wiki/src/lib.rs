//! Inkdex's wiki rules, lint, formatting and edits: the only code that changes a user's files.
//!
//! A [`Wiki`] is a vault's folder. An edit is a pure function from one [`Page`] of decoded text to
//! the next; a [`Writer`] holds the vault's lock, checks the result against the [`Rules`], turns
//! it back into the file's own encoding and line ends, and commits it through the journal.

mod advice;
mod append;
mod asides;
mod canvas;
mod commit;
mod dates;
mod disk;
mod edit;
mod error;
mod file;
mod folder;
mod format;
mod front;
mod git;
mod guard;
mod hash;
mod journal;
mod lease;
mod merge;
mod moving;
mod obsidian;
mod overlay;
mod page;
mod path;
mod relink;
mod restore;
mod rules;
mod schema;
mod section;
mod settings;
mod sharing;
mod sight;
mod stated;
mod swap;
mod trail;
mod writer;

pub use advice::{MAX_PROBLEMS, Problem};
pub use commit::{NO_FILE, Writer, Written};
pub use edit::{NewNote, Update};
pub use error::WikiError;
pub use file::{NoteFile, NoteText};
pub use folder::{Wiki, WikiOptions};
pub use format::{Formatted, Mend};
pub use page::Page;
pub use rules::{Fault, Rule, Rules};
pub use section::{Split, SplitPoint};
pub use settings::{FileNames, Places, WikiSettings};
pub use sight::Sight;
pub use trail::{Action, Change, Entry, EntryId, Trail};

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
