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
    /// The results, best or earliest first.
    pub results: Vec<Item<D>>,
    /// What the caller must choose from, or what comes nearest when there is no result.
    pub ambiguous: Vec<Item<D>>,
    /// There are more results than this page has.
    pub truncated: bool,
    /// Where the next page starts.
    #[serde(rename = "nextCursor", skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    /// What the query counted.
    pub metrics: Metrics,
    /// What else the caller should know.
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

/// What a query counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    /// The results of all pages; for a search, a lower bound.
    pub candidate_count: u64,
    /// The results of this page.
    pub returned_count: u64,
    /// The nodes that a walk of the graph reached.
    pub visited_nodes: u64,
    /// The length of the longest path that it took.
    pub max_actual_hops: u32,
    /// The results of later pages.
    pub omitted_estimate: u64,
    /// How long the query took.
    pub elapsed_ms: f64,
}

/// One result, with the details that its operation adds.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Item<D = NoDetails> {
    /// The ref of what it is.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The kind of that document, entity or edge.
    pub kind: String,
    /// Its heading or name.
    pub title: String,
    /// How well it matches, beside the other results of this query.
    pub score: f64,
    /// How it was found.
    pub source_kind: SourceKind,
    /// The chance that it is right.
    pub confidence: f64,
    /// The text that shows it.
    pub evidence: Evidence,
    /// The fields of its operation.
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
    /// The source states it.
    Native,
    /// It follows from the source.
    Deterministic,
    /// A rule found it, and may be wrong.
    Heuristic,
}

/// One contiguous piece of a source, verbatim.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    /// The document that holds it.
    pub document_ref: String,
    /// Its file in the work.
    pub relative_path: String,
    /// Its first line, counted from 1.
    pub start_line: u64,
    /// Its last line.
    pub end_line: u64,
    /// The text, with line ends as LF.
    pub excerpt: String,
    /// SHA-256 of `excerpt`.
    pub evidence_hash: String,
    /// The excerpt's length in UTF-8.
    pub bytes: usize,
    /// The excerpt's length in characters.
    pub characters: usize,
    /// The revision that was read.
    pub revision: u64,
    /// The chapter that holds it, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chapter: Option<Chapter>,
    /// Where the query matched in `excerpt`, in bytes, for a terminal to highlight.
    #[serde(skip)]
    pub matches: Vec<std::ops::Range<usize>>,
}
