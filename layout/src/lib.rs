//! The one answer to: what is this file, which book and chapter is it, in what order, is it visible
//! under a cut, and may it be written.
//!
//! Each file is first taken alone. [`Presets`] say what its place dictates before it is read,
//! [`divide`] says what its documents are, and a worker records its [`Facts`]. A [`Layout`] then
//! joins the files of one revision at read time, so an edit costs that file alone. It gives each
//! file a [`Role`], and each [`Chapter`] of each [`Book`] its position, and a [`Report`] says why.
//! [`is_manuscript`] guards the wiki's writes.
//!
//! Invariant: it goes by names and contents, never by times. The evidence is tried strongest first:
//! `inkdex.toml`; a tool's manifest (`manifests`) or a list of the files (`lists`); what the files
//! state (`gather`, `arrange`); what they contain (`rivals`); and last what names suggest (`cues`).

#![warn(missing_docs)]

mod arrange;
mod books;
mod cues;
mod decide;
mod divide;
mod facts;
mod files;
mod gather;
mod guard;
pub mod inkos;
mod label;
mod layout;
mod lists;
mod manifests;
mod names;
mod notices;
mod preset;
mod report;
mod rivals;
mod role;
mod roles;
mod set;
mod shelf;
mod story;
mod texture;

pub use books::{Book, title_of_folder};
pub use divide::{divide, is_role_card};
pub use facts::{Facts, FileText};
pub use guard::is_manuscript;
pub use label::{LabelError, position_of_label};
pub use layout::{Chapter, Layout, Shape, Visibility};
pub use preset::{ByPath, Disk, FolderName, Presets, Verdict, Work};
pub use report::{BookReport, ChapterReport, FileReport, PassedOver, Report};
pub use role::Role;
