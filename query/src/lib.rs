//! Inkdex's answers: search, quotes, the story graph and context packets.
//!
//! An [`Engine`] answers over one storage snapshot. Each operation is a module that adds methods to
//! [`View`], sees only its scope, and fills a page with items whose evidence the view makes.

mod answer;
mod cast;
mod context;
mod document;
mod engine;
mod error;
mod excerpt;
mod occurrences;
mod page;
mod quote;
mod refs;
mod request;
mod resume;
mod scope;
mod search;
mod sheets;
mod stats;
mod story;
mod view;
pub mod wiki;

pub use answer::{Evidence, Exploration, Item, Metrics, SourceKind};
pub use context::{Block, ContextRequest, Layer, Omission, OmissionReason, Packet, PacketStatus};
pub use engine::{Engine, MAX_QUERY_CHARACTERS};
pub use error::QueryError;
pub use inkdex_layout::{Book, Chapter, Layout};
pub use refs::reference;
pub use request::{ExploreRequest, Operation, Tokenizer};
pub use search::{B, Hit, K1, literal_terms};
pub use stats::{ContextSources, Stats};
pub use story::{
    Appearance, CastSettings, ChapterSummary, Details, HookCourse, HookStatus, Meeting, Overview,
    PathEvidence, Person, Sample, StorySettings,
};
pub use view::View;
