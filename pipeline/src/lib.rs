//! Inkdex's indexing stages.
//!
//! [`discover()`] lists a work's [`Sources`], and [`read`] makes a [`Reading`] of each file that it
//! has [`Found`]. [`update()`] does both for what has changed, takes the text through split, compress
//! and invert, and gives an [`UpdateReport`].

#![warn(missing_docs)]

mod chapters;
mod discover;
mod invert;
mod manuscript;
mod reading;
mod settings;
mod split;
mod texture;
mod update;

pub use discover::{
    Found, Listing, Sources, affects_other_files, discover, is_hidden, role_at, sample,
};
pub use inkdex_formats::{decode, is_markdown, markdown};
pub use manuscript::is_manuscript;
pub use reading::{Reading, read, read_small, stated_title};
pub use settings::{ChapterPattern, EncodingName, FolderName, Glob, Kinds, Pattern, Settings};
pub use update::{
    Audit, Changes, Progress, StageTime, UpdateError, UpdateOptions, UpdateReport, audit, compact,
    compact_when_idle, is_current, pending, update,
};
