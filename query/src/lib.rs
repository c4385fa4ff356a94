//! Inkdex's answers: search, quotes, the story graph and context packets.
//!
//! An [`Engine`] answers over one storage snapshot. Each operation is a module that adds methods to
//! [`View`], sees only its scope, and fills a page with items whose evidence the view makes.

mod answer;
mod books;
mod document;
mod engine;
mod error;
mod excerpt;
mod occurrences;
mod page;
mod quote;
mod refs;
mod request;
mod scope;
mod search;
mod stats;
mod view;

pub use answer::{Chapter, Evidence, Exploration, Item, Metrics, SourceKind};
pub use books::{Book, Books};
pub use engine::{Engine, MAX_QUERY_CHARACTERS};
pub use error::QueryError;
pub use refs::reference;
pub use request::{ExploreRequest, Operation, Tokenizer};
pub use search::{B, Hit, K1, literal_terms};
pub use stats::{ContextSources, Stats};
pub use view::View;
