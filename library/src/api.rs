//! The items of other crates that calls on the library take or return. Front ends see no others.

/// The report of a work's layout.
pub mod layout {
    pub use inkdex_layout::{ChapterReport, Report as LayoutReport, Role};
}

/// The store of models, and what embedding takes and gives.
pub mod meaning {
    pub use inkdex_meaning::{Embedded, Embedding, Languages, Model, ModelError, ModelStore};
}

/// What front ends use of reading and indexing files.
pub mod pipeline {
    pub use inkdex_pipeline::{StageTime, decode, is_hidden};
}

/// The requests and results of queries.
pub mod query {
    pub use inkdex_query::{
        ContextSources, Evidence, Exploration, ExploreRequest, Item, Quote, Search, SourceKind,
        Tokenizer,
    };
}

/// The requests and results of a story's operations.
pub mod story {
    pub use inkdex_story::{
        AnyDetails, AnyOperation, CheckRequest, Checked, ContextRequest, Dialogue, Division, Facet,
        Finding, FindingKind, HookCourse, HookStatus, Lookup, NameDetails, NamedKind, Order,
        Overview, Packet, Person, Profile,
    };
}

/// The requests and results of a vault's tools.
pub mod wiki {
    pub use inkdex_wiki::{
        Address, Condition, Entry, EntryId, FileDiff, Filter, Findings, FormatReport, Graph,
        Health, Lines, ListedNote, NewNote, Paged, Part, Problem, Proposal, Rename, Renamed, Reply,
        Rule, SearchRequest, Session, TaskState, Update, VaultView, Wiki, WikiError, WikiOptions,
        Window, Written,
    };
}
