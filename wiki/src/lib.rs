//! Inkdex's wiki: links, rules, lint, health, edits and their history. It is the only code that
//! changes a user's files.
//!
//! A process keeps a [`VaultState`] for each vault, and makes a [`Session`] of it for each caller.
//! A session's methods are the wiki's tools. They read notes from the vault's folder, a [`Wiki`],
//! and ask a [`VaultIndex`] for the revision that the [`Graph`] of links follows. A write is checked
//! against the [`Rules`], made whole by a journal, and logged in the [`Trail`].
//!
//! Each module uses only those before it: `disk`, `history`, `note`, `links`, `filter`, `rules`, `folder`,
//! `write`, `session`.

#![warn(missing_docs)]

mod disk;
mod error;
mod filter;
mod folder;
mod hash;
mod history;
mod limits;
mod links;
mod note;
mod problem;
mod rules;
mod session;
mod settings;
mod tally;
mod write;

pub use error::WikiError;
pub use filter::condition::Condition;
pub use filter::{Filter, TaskState};
pub use folder::{Wiki, WikiOptions};
pub use history::trail::{Entry, EntryId, Trail};
pub use links::graph::Graph;
pub use links::resolver::Address;
pub use note::edit::Update;
pub use problem::{Problem, Rule};
pub use rules::Rules;
pub use rules::proposal::Proposal;
pub use session::cursor::Window;
pub use session::health::Health;
pub use session::lint::Findings;
pub use session::listing::ListedNote;
pub use session::reading::Part;
pub use session::recent::FileDiff;
pub use session::reply::{Paged, Reply};
pub use session::reshaping::{Rename, RenameReport, Renamed};
pub use session::search::{SearchRequest, VaultHit};
pub use session::write::FormatReport;
pub use session::{Session, VaultIndex, VaultState, VaultView};
pub use settings::WikiSettings;
pub use write::commit::Written;
pub use write::compose::NewNote;
pub use write::plan::Lines;

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
