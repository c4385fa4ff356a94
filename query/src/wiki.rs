//! A work as a wiki: search with one hit a note, and the graph of its links.

mod anchors;
mod graph;
mod links;
mod search;

pub use graph::{Graph, Node};
pub use links::{Backlink, LinkFault, LinkState, Stub};
pub use search::{NoteFilter, NoteHit, NoteHits, SNIPPET_SIZES};
