//! The one answer to: what is this file, which book and chapter is it, in what order, is it visible
//! under a cut, and may it be written.
//!
//! It decides in three steps. [`Presets`] say what a file's place dictates before it is read, and
//! [`divide`] says what its documents are from that file alone. A [`Layout`] then joins the
//! files of one revision into [`Book`]s, and gives each [`Chapter`] its position. It is worked out
//! at read time from what the index holds of each file, so an edit costs that file alone. It goes
//! by names and contents, never by times. [`is_manuscript`] guards the wiki's writes.

#![warn(missing_docs)]

mod books;
mod divide;
mod framed;
mod guard;
pub mod inkos;
mod layout;
mod names;
mod preset;
mod repeats;
mod shelf;
mod texture;

pub use books::{Book, title_of_folder};
pub use divide::{divide, is_role_card};
pub use guard::{FileText, is_manuscript};
pub use layout::{Chapter, Layout, Visibility};
pub use preset::{ByPath, Disk, FolderName, Presets, Verdict, Work};
pub use repeats::repeated_chapters;
