//! Links: where each leads, the graph of them all, and how they are rewritten.

mod anchors;
mod canvas;
pub mod graph;
pub mod queries;
pub mod relink;
pub mod resolver;
