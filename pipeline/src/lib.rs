//! Inkdex's indexing stages and source formats.

mod chapters;
mod decode;
mod discover;
mod formats;
mod invert;
mod manuscript;
mod reading;
mod settings;
mod split;
mod texture;
mod update;

pub use decode::{Decoded, decode};
pub use discover::{
    Found, Listing, Sources, affects_other_files, discover, is_hidden, role_at, sample,
};
pub use formats::{Format, markdown};
pub use manuscript::is_manuscript;
pub use reading::{Reading, Slice, Text, epub_title, read, read_small};
pub use settings::{ChapterPattern, EncodingName, FolderName, Glob, Kinds, Pattern, Settings};
pub use update::{
    Audit, Changes, Progress, StageTime, UpdateError, UpdateOptions, UpdateReport, audit, compact,
    compact_when_idle, is_current, pending, update,
};
