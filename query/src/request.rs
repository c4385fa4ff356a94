//! What a caller may ask.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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

/// What every operation is asked: a query, a part of the work, and a page.
#[derive(Clone, Debug)]
pub struct ExploreRequest {
    pub query: String,
    pub limit: usize,
    /// A file or folder of the work.
    pub path: Option<String>,
    /// Answer as if the book ended after the chapter at this position.
    pub until_chapter: Option<u32>,
    pub budget_tokens: usize,
    pub tokenizer: Tokenizer,
    pub cursor: Option<String>,
}

impl ExploreRequest {
    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            limit: 20,
            path: None,
            until_chapter: None,
            budget_tokens: 6_000,
            tokenizer: Tokenizer::default(),
            cursor: None,
        }
    }
}
