//! Links: where each leads, the graph of them all, and how they are rewritten.

pub mod anchors;
pub mod canvas;
pub mod graph;
pub mod headings;
pub mod queries;
pub mod relink;
pub mod resolver;
