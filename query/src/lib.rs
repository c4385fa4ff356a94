//! Inkdex's answers: search, quotes, the story graph and context packets.

mod answer;
mod request;

pub use answer::{Chapter, Evidence, Exploration, Item, Metrics, SourceKind};
pub use request::{ExploreRequest, Operation, Tokenizer};
