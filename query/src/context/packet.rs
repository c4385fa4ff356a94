//! What `writing_context` is asked, and what it answers.

use inkdex_storage::{DocumentKind, Notice};
use schemars::JsonSchema;
use serde::Serialize;

use crate::story::EntityKind;
use crate::{Item, Tokenizer};

#[derive(Clone, Debug, Default)]
pub struct ContextRequest {
    pub query: String,
    pub budget_tokens: usize,
    pub required_refs: Vec<String>,
    /// Taken before anything but the required, if they fit.
    pub pinned_refs: Vec<String>,
    pub exclude_refs: Vec<String>,
    pub target_chapter: Option<u32>,
    pub until_chapter: Option<u32>,
    pub task_type: Option<String>,
    pub path: Option<String>,
    pub tokenizer: Tokenizer,
}

impl ContextRequest {
    pub(super) fn all_refs(&self) -> impl Iterator<Item = &String> {
        self.required_refs.iter().chain(&self.pinned_refs).chain(&self.exclude_refs)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Packet {
    pub status: PacketStatus,
    pub budget_tokens: usize,
    pub used_tokens: usize,
    pub estimated: bool,
    pub estimator: Tokenizer,
    pub accounting_scope: &'static str,
    pub blocks: Vec<Block>,
    pub omitted: Vec<Omission>,
    /// The books to choose from, if the status is `ambiguous`.
    pub ambiguous: Vec<Item>,
    pub diagnostics: Vec<Notice>,
}

impl Packet {
    pub(super) fn empty(request: &ContextRequest, status: PacketStatus) -> Self {
        Self {
            status,
            budget_tokens: request.budget_tokens,
            used_tokens: 0,
            estimated: request.tokenizer == Tokenizer::MixedCjk,
            estimator: request.tokenizer,
            accounting_scope: "evidence_excerpts_only",
            blocks: Vec::new(),
            omitted: Vec::new(),
            ambiguous: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PacketStatus {
    Complete,
    Truncated,
    BudgetUnsatisfiable,
    Ambiguous,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Block {
    #[serde(flatten)]
    pub item: Item,
    pub layer: Layer,
    pub tokens: usize,
    pub required: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub enum Layer {
    L0,
    L1,
    L2,
    L3,
}

impl Layer {
    pub fn name(self) -> &'static str {
        ["L0", "L1", "L2", "L3"][self as usize]
    }

    pub(crate) fn of_document(kind: DocumentKind) -> Self {
        match kind {
            DocumentKind::Character | DocumentKind::State | DocumentKind::Foreshadow => Self::L1,
            DocumentKind::Chapter | DocumentKind::Outline => Self::L2,
            DocumentKind::Document => Self::L3,
        }
    }

    pub(super) fn of_entity(kind: EntityKind) -> Self {
        match kind {
            EntityKind::Character | EntityKind::Fact | EntityKind::Foreshadow => Self::L1,
            EntityKind::Chapter | EntityKind::Event | EntityKind::OutlineNode => Self::L2,
            EntityKind::Location | EntityKind::Item => Self::L3,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Omission {
    #[serde(rename = "ref")]
    pub reference: String,
    pub reason: OmissionReason,
    pub tokens: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OmissionReason {
    BudgetLimit,
    RequiredMinimumExceedsBudget,
    DuplicateEvidence,
    Excluded,
    NotFound,
}
