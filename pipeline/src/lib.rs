//! Inkdex's indexing stages.
//!
//! [`discover()`] lists a work's [`Sources`], and [`read`] makes a [`Reading`] of each file that it
//! has [`Found`]. [`update()`] does both for what has changed, takes the text through split, compress
//! and invert, and gives an [`UpdateReport`].

#![warn(missing_docs)]

mod discover;
mod invert;
mod preview;
mod reading;
mod settings;
mod split;
mod update;

pub use discover::{
    Found, Listing, OnDisk, Sources, affects_other_files, discover, is_hidden, preset_at, sample,
};
pub use inkdex_formats::decode;
pub use preview::preview;
pub use reading::{Reading, is_manuscript, read, read_small, stated_title};
pub use settings::{ChapterPattern, EncodingName, Glob, Pattern, Settings};
pub use update::{
    Audit, Changes, Extractor, Progress, StageTime, UpdateError, UpdateOptions, UpdateReport,
    audit, compact, compact_when_idle, is_current, pending, update,
};
