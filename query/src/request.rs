//! What a caller may ask.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A way of counting tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Tokenizer {
    /// An estimate from Han characters and words.
    #[default]
    #[serde(rename = "mixed-cjk-v1")]
    MixedCjk,
    /// OpenAI's `o200k_base`.
    #[serde(rename = "o200k")]
    O200k,
    /// OpenAI's `cl100k_base`.
    #[serde(rename = "cl100k")]
    Cl100k,
}

impl Tokenizer {
    /// The tokens of a text.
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
    /// The words, question, quotation or name.
    pub query: String,
    /// The most results.
    pub limit: usize,
    /// A file or folder of the work.
    pub path: Option<String>,
    /// Answer as if the book ended after the chapter at this position.
    pub until_chapter: Option<u32>,
    /// The most tokens that their excerpts may take.
    pub budget_tokens: usize,
    /// How those are counted.
    pub tokenizer: Tokenizer,
    /// Where an earlier page ended.
    pub cursor: Option<String>,
}

impl ExploreRequest {
    /// A request for the first page, with the usual limits.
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
