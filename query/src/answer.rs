//! What a query returns. These types are also the `data` of the tools.

use inkdex_layout::Chapter;
use inkdex_storage::Notice;
use inkdex_text::Code;
use schemars::JsonSchema;
use serde::Serialize;

/// The fields that an operation adds to each of its results.
pub trait Details: Serialize + JsonSchema {
    /// The excerpts among them, which count towards the page's budget.
    fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        std::iter::empty()
    }
}

/// The details of a result that has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct NoDetails {}

impl Details for NoDetails {}

/// One page of an operation's results.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Exploration<D = NoDetails> {
    pub results: Vec<Item<D>>,
    pub ambiguous: Vec<Item<D>>,
    pub truncated: bool,
    #[serde(rename = "nextCursor", skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    pub metrics: Metrics,
    pub diagnostics: Vec<Notice>,
}

impl<D> Default for Exploration<D> {
    fn default() -> Self {
        let (results, ambiguous, metrics, diagnostics) = Default::default();
        Self { results, ambiguous, truncated: false, next_cursor: None, metrics, diagnostics }
    }
}

impl<D> Exploration<D> {
    /// The same page with other details.
    pub fn map<E>(self, change: impl Fn(D) -> E) -> Exploration<E> {
        let Self { results, ambiguous, truncated, next_cursor, metrics, diagnostics } = self;
        let [results, ambiguous] = [results, ambiguous]
            .map(|items| items.into_iter().map(|item| item.map(&change)).collect());
        Exploration { results, ambiguous, truncated, next_cursor, metrics, diagnostics }
    }

    /// Says why, if there is no result on any page.
    pub fn or_explain(mut self, message: &str) -> Self {
        if self.metrics.candidate_count == 0 {
            self.diagnostics.push(Notice::new(Code::NoResults, message));
        }
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub candidate_count: u64,
    pub returned_count: u64,
    pub visited_nodes: u64,
    pub max_actual_hops: u32,
    pub omitted_estimate: u64,
    pub elapsed_ms: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Item<D = NoDetails> {
    #[serde(rename = "ref")]
    pub reference: String,
    pub kind: String,
    pub title: String,
    pub score: f64,
    pub source_kind: SourceKind,
    pub confidence: f64,
    pub evidence: Evidence,
    #[serde(flatten)]
    pub details: D,
}

impl<D> Item<D> {
    /// The same result with its details changed.
    pub fn map<E>(self, change: impl FnOnce(D) -> E) -> Item<E> {
        let Self { reference, kind, title, score, source_kind, confidence, evidence, details } =
            self;
        Item {
            reference,
            kind,
            title,
            score,
            source_kind,
            confidence,
            evidence,
            details: change(details),
        }
    }

    /// The same result with these details.
    pub fn with<E>(self, details: E) -> Item<E> {
        self.map(|_| details)
    }

    /// The same result among others that have details, with none of its own.
    pub fn plain<E: Default>(self) -> Item<E> {
        self.with(E::default())
    }
}

/// How an item was found, most trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    Native,
    Deterministic,
    Heuristic,
}

/// One contiguous piece of a source, verbatim.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub document_ref: String,
    pub relative_path: String,
    pub start_line: u64,
    pub end_line: u64,
    pub excerpt: String,
    /// SHA-256 of `excerpt`.
    pub evidence_hash: String,
    pub bytes: usize,
    pub characters: usize,
    pub revision: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chapter: Option<Chapter>,
    /// Where the query matched in `excerpt`, in bytes, for a terminal to highlight.
    #[serde(skip)]
    pub matches: Vec<std::ops::Range<usize>>,
}
