//! The records that the readers make and the index keeps. They are here so that neither of those
//! two depends on the other.

mod code;
mod document;
mod fields;
mod note;
mod notice;

pub use code::Code;
pub use document::{ChapterLabel, Document, DocumentKind};
pub use fields::{Field, FieldShape, Fields};
pub use note::{Link, LinkKind, Note, Task};
pub use notice::Notice;
