//! Inkdex's index file: schema, block formats, the writer and the read-only pool.

mod document;
mod note;
mod source;

pub use document::{ChapterLabel, Document, DocumentKind};
pub use note::{Link, LinkKind, Note};
pub use source::{Notice, Role, Stamp};
