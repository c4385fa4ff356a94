//! What a query returns. These types are also the `data` of the tools.

use inkdex_layout::Chapter;
use inkdex_storage::Notice;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Exploration {
    pub results: Vec<Item>,
    pub ambiguous: Vec<Item>,
    pub truncated: bool,
    #[serde(rename = "nextCursor", skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    pub metrics: Metrics,
    pub diagnostics: Vec<Notice>,
}

impl Exploration {
    /// Says why, if there is no result on any page.
    pub(crate) fn or_explain(mut self, message: &str) -> Self {
        if self.metrics.candidate_count == 0 {
            self.diagnostics.push(Notice::new("NO_RESULTS", message));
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
pub struct Item {
    #[serde(rename = "ref")]
    pub reference: String,
    pub kind: String,
    pub title: String,
    pub score: f64,
    pub source_kind: SourceKind,
    pub confidence: f64,
    pub evidence: Evidence,
    #[serde(flatten)]
    pub details: crate::Details,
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
