//! Inkdex's answers from the index: scope, ranking, quotes, evidence and pages.
//!
//! An [`Engine`] gives a [`View`] of one snapshot, which is the one place where [`Evidence`] is
//! made. An [`Operation`] sees only its [`Scope`], and fills a [`Page`] with [`Item`]s that carry
//! its own [`Details`]. Other names for the words of a search come in through [`Aliases`].

#![warn(missing_docs)]

mod answer;
mod document;
mod engine;
mod error;
pub mod excerpt;
mod meaning;
mod notes;
mod occurrences;
mod operation;
mod page;
mod quote;
mod refs;
mod request;
mod resume;
mod scope;
mod search;
mod stats;
mod view;

pub use answer::{Details, Evidence, Exploration, Item, Metrics, NoDetails, SourceKind};
pub use document::{Document, is_one_note};
pub use engine::{Engine, MAX_QUERY_CHARACTERS, check_length};
pub use error::QueryError;
pub use inkdex_layout::{Book, Chapter, Layout};
pub use meaning::{Candidate, Candidates, Meaning, Reordered};
pub use notes::{NoteFilter, NoteHit, NoteHits, SNIPPET_SIZES};
pub use occurrences::{phrase_candidates, starts_in};
pub use operation::{Aliases, Call, Operation};
pub use page::Page;
pub use quote::Quote;
pub use refs::{RefKind, document_ref, file_ref, find_span, reference, span_ref};
pub use request::{ExploreRequest, Tokenizer};
pub use scope::{
    Scope, SeveralBooks, ask_which_book, books_meant, position_of_label, scope_of, scope_of_book,
};
pub use search::{
    B, Background, Hit, K1, Lead, Presence, Query, Question, Ranking, Search, Subject, Topic,
    literal_terms, read_query, retrieve,
};
pub use stats::{ContextSources, Layer, Statistics, Stats};
pub use view::{OpenFile, View};
