//! A book's memory: who is in it, what its author declares, and what a writer needs to go on.
//!
//! [`Stories`] works out each book's story from the indexed text: `sheets` reads what the author
//! declares, [`inkdex_cast`] reads the prose, and `model` joins the two. Over it, [`AnyOperation`]
//! answers a question with evidence, [`packet`] fills a [`Packet`] for a writing task, and
//! [`overview`] gives what a report draws.

#![warn(missing_docs)]

mod check;
mod context;
mod details;
mod model;
mod operations;
mod overview;
mod sheets;
mod view;

pub use check::{CheckRequest, CheckSettings, Checked, Finding, FindingKind, check};
pub use context::{Block, ContextRequest, Omission, OmissionReason, Packet, PacketStatus, packet};
pub use details::{ChapterDetails, DateDetails, EntityDetails, HookDetails, NameDetails};
pub use inkdex_cast::Facet;
pub use model::{CastSettings, Stories, StorySettings};
pub use operations::{
    AnyDetails, AnyOperation, Dialogue, Hooks, Lookup, NamedKind, Neighborhood, OperationName,
    Order, Profile, Relations, Scenes, Timeline,
};
pub use overview::{
    Appearance, ChapterSummary, Division, HookCourse, Meeting, Overview, Person, Sample, overview,
};
pub use sheets::HookStatus;
