//! Inkdex's readers: from a file's bytes to its text, headings, chapters and links.
//!
//! A [`Format`] reads a [`Source`] into [`Content`]: the text, and the [`HeadingLine`]s that may
//! divide it. [`chapters`] then chooses among those lines, in the same way for every format.
//! [`markdown`] is the one reader of Markdown and front matter, for the index and the wiki alike.
//!
//! Invariant: what is read depends on the one source and on nothing else, so no other file's
//! change can make it stale.

#![warn(missing_docs)]

mod archive;
mod body;
pub mod canvas;
pub mod chapters;
mod content;
mod decode;
mod docx;
mod epub;
mod flow;
mod format;
mod hash;
pub mod heading;
mod heading_line;
mod json;
mod large;
mod latex;
mod manifest;
pub mod markdown;
mod msk;
mod nwd;
mod odt;
mod org;
mod plain;
mod project;
mod registry;
mod rtf;
mod source;
mod typeset;
mod xml;

pub use body::{Body, Text};
pub use content::Content;
pub use decode::{Decoded, decode};
pub use format::Format;
pub use heading_line::{HeadingLine, title};
pub use large::Slice;
pub use manifest::{Entry, EntryKind, Manifest};
pub use registry::{format_of, is_book, is_canvas, is_markdown, read, unsupported};
pub use source::{Source, too_large, unreadable};
