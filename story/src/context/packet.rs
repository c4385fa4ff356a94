//! What `writing_context` is asked, and what it answers.

use inkdex_query::{Item, Layer, Tokenizer};
use inkdex_storage::Notice;
use schemars::JsonSchema;
use serde::Serialize;

use crate::details::EntityDetails;
use crate::sheets::EntityKind;

/// What a packet is asked for.
#[derive(Clone, Debug, Default)]
pub struct ContextRequest {
    /// The question, or what the scene is about.
    pub query: String,
    /// The most tokens that the excerpts may take.
    pub budget_tokens: usize,
    /// What must be in the packet.
    pub required_refs: Vec<String>,
    /// What is taken next, if it fits.
    pub pinned_refs: Vec<String>,
    /// What is left out, unless it is required.
    pub exclude_refs: Vec<String>,
    /// The position of the chapter that is being written or revised.
    pub target_chapter: Option<u32>,
    /// The position of the chapter that the book is cut after.
    pub until_chapter: Option<u32>,
    /// The name of the task, as the caller wrote it.
    pub task_type: Option<String>,
    /// The file or folder to look in, which also picks the book.
    pub path: Option<String>,
    /// How tokens are counted.
    pub tokenizer: Tokenizer,
}

impl ContextRequest {
    pub(super) fn all_refs(&self) -> impl Iterator<Item = &String> {
        self.required_refs.iter().chain(&self.pinned_refs).chain(&self.exclude_refs)
    }
}

/// Verbatim excerpts for one task, within a budget.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Packet {
    /// Whether all that mattered is in it.
    pub status: PacketStatus,
    /// The budget that was asked for.
    pub budget_tokens: usize,
    /// The sum of the blocks' tokens.
    pub used_tokens: usize,
    /// The counts are estimates.
    pub estimated: bool,
    /// How they were made.
    pub estimator: Tokenizer,
    /// What was counted.
    pub accounting_scope: &'static str,
    /// The excerpts, by layer.
    pub blocks: Vec<Block>,
    /// What was left out, and why.
    pub omitted: Vec<Omission>,
    /// The books to choose from, if the status is `ambiguous`.
    pub ambiguous: Vec<Item>,
    /// What else the caller should know.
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

/// How a packet turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PacketStatus {
    /// Nothing was omitted.
    Complete,
    /// Something was.
    Truncated,
    /// The required refs alone are too long.
    BudgetUnsatisfiable,
    /// The task needs one book of several.
    Ambiguous,
}

/// One excerpt of a packet.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Block {
    /// What it shows.
    #[serde(flatten)]
    pub item: Item<EntityDetails>,
    /// How near the heart of the packet it lies.
    pub layer: Layer,
    /// The cost of its excerpt.
    pub tokens: usize,
    /// The caller required it.
    pub required: bool,
}

/// The layer of an entity that is not required.
pub(super) fn layer_of(kind: EntityKind) -> Layer {
    match kind {
        EntityKind::Character | EntityKind::Fact | EntityKind::Foreshadow => Layer::L1,
        EntityKind::Chapter | EntityKind::Event | EntityKind::OutlineNode => Layer::L2,
        EntityKind::Location | EntityKind::Organization | EntityKind::Item => Layer::L3,
    }
}

/// Something that a packet left out.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Omission {
    /// Its ref.
    #[serde(rename = "ref")]
    pub reference: String,
    /// Why it was left out.
    pub reason: OmissionReason,
    /// The least that it would have cost.
    pub tokens: usize,
}

/// Why a packet left something out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OmissionReason {
    /// It did not fit.
    BudgetLimit,
    /// It is required, and the required refs do not fit.
    RequiredMinimumExceedsBudget,
    /// Another block has its text.
    DuplicateEvidence,
    /// The caller excluded it.
    Excluded,
    /// Its ref names nothing that the call may see.
    NotFound,
}
