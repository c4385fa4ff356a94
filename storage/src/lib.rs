//! Inkdex's index file: schema, block formats, the writer and the read-only pool.
//!
//! An [`Index`] hands out [`Snapshot`]s to read and, under its [`WriteLock`], one [`Writer`] that
//! workers feed through an [`Outbox`]. Everything stored is immutable: a change is new rows, and a
//! revision is the set of [`FileEntry`] rows below a mark.

#![warn(missing_docs)]

mod blob;
mod builder;
mod cache;
mod catalog;
mod check;
mod error;
mod file;
mod flusher;
mod garbage;
mod ids;
mod index;
mod list;
mod lock;
mod merge;
mod outbox;
mod pack;
mod place;
mod pool;
mod postings;
mod records;
mod repack;
mod schema;
mod segment;
mod selection;
mod snapshot;
mod source;
mod spill;
mod terms;
mod text;
mod writer;

use blob::Blob;
pub use builder::SegmentBuilder;
pub use cache::Reserved;
pub use catalog::{Catalog, SegmentView, files_under};
pub use error::StorageError;
pub use file::{ContentHash, FileDetail, FileEntry, Part, PassageStart, SliceHash, index_at};
pub use ids::{BlobId, FileId, RowId, SegmentId};
pub use index::Index;
pub use inkdex_text::{ChapterLabel, Document, DocumentKind, Link, LinkKind, Note, Notice};
pub use list::RUN;
pub use lock::WriteLock;
pub use merge::{merge_segments, sort_prefix};
pub use outbox::Outbox;
pub use pack::{Block, Pack};
pub use place::{DocumentIndex, FileIndex, IndexRange, PassageIndex, Place};
pub use postings::Postings;
pub use records::{ChapterHash, RecordKey, RecordStore};
pub use schema::FORMAT_VERSION;
pub use segment::SegmentWriter;
pub use selection::{PassageNumber, Selection};
pub use snapshot::{Guard, Snapshot};
pub use source::{Preset, Stamp};
pub use text::{Keeping, StoredText, TextReader};
pub use writer::{Destination, Publication, Writer};
