//! Inkdex's index file: schema, block formats, the writer and the read-only pool.

mod document;
mod note;
mod resolver;
mod source;

pub use document::{ChapterLabel, Document, DocumentKind};
pub use note::{Link, LinkKind, Note};
pub use resolver::{Address, Dialect, Move, Resolved, Resolver, link_key};
pub use source::{Notice, Role, Stamp};
