//! What a caller may ask.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Search,
    Quote,
    Entity,
    Relations,
    Neighborhood,
    Timeline,
    Hooks,
    Document,
    Stats,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Tokenizer {
    #[default]
    #[serde(rename = "mixed-cjk-v1")]
    MixedCjk,
    #[serde(rename = "o200k")]
    O200k,
    #[serde(rename = "cl100k")]
    Cl100k,
}

impl Tokenizer {
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::MixedCjk => inkdex_text::estimate_tokens(text),
            Self::O200k => inkdex_text::o200k_tokens(text),
            Self::Cl100k => inkdex_text::cl100k_tokens(text),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ExploreRequest {
    pub operation: Operation,
    pub query: String,
    /// The second entity of `relations`.
    pub other: Option<String>,
    pub limit: usize,
    pub max_hops: u32,
    /// A file or folder of the work.
    pub path: Option<String>,
    pub target_chapter: Option<u32>,
    /// Answer as if the book ended after the chapter at this position.
    pub until_chapter: Option<u32>,
    pub budget_tokens: usize,
    pub tokenizer: Tokenizer,
    pub cursor: Option<String>,
}

impl ExploreRequest {
    pub fn new(operation: Operation, query: impl Into<String>) -> Self {
        Self {
            operation,
            query: query.into(),
            other: None,
            limit: 20,
            max_hops: 2,
            path: None,
            target_chapter: None,
            until_chapter: None,
            budget_tokens: 6_000,
            tokenizer: Tokenizer::default(),
            cursor: None,
        }
    }
}
