//! A model that is ready to run: texts in, a vector or a score out.

use std::path::Path;

use tokenizers::{EncodeOptions, Inputs, Override, Tokenizer, TruncationParams};

use crate::bert::{Bert, Shape, Tokens};
use crate::card::{CONFIG_FILE, read_json};
use crate::error::Fault;
use crate::weights::WEIGHTS_FILE;
use crate::{Kind, Model, ModelError};

pub(crate) const TOKENIZER_FILE: &str = "tokenizer.json";

/// The length of every vector. The product of two then fits in 32 bits.
const UNIT: f32 = 32_000.0;

/// A text's direction, in whole numbers so that a similarity is the same however it is summed.
#[derive(Clone)]
pub(crate) struct Vector(pub Box<[i16]>);

impl Vector {
    /// The cosine of the angle between the two, in units of `UNIT` squared.
    pub fn similarity(&self, other: &Self) -> i32 {
        let products = self.0.iter().zip(&other.0).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.fold(0, i32::wrapping_add)
    }
}

/// A model with its tokenizer read and its weights mapped.
pub(crate) struct Runner {
    pub model: Model,
    tokenizer: Tokenizer,
    options: EncodeOptions,
    bert: Bert,
}

impl Runner {
    pub fn open(folder: &Path, model: &Model) -> Result<Self, ModelError> {
        let open = || {
            let shape: Shape = read_json(folder, CONFIG_FILE)?;
            let bert = Bert::open(folder, shape, model.card.kind == Kind::Reranker)?;
            let tokenizer = tokenizers::from_file(folder.join(TOKENIZER_FILE))
                .map_err(Fault::in_file(TOKENIZER_FILE))?;
            let mut options = EncodeOptions::default();
            // A text that spells out "[SEP]" stays text.
            options.encode_special_tokens = true;
            options.padding = Override::Off;
            let mut truncation = TruncationParams::default();
            truncation.max_length = model.card.most_tokens;
            options.truncation = truncation.into();
            Ok(Self { model: model.clone(), tokenizer, options, bert })
        };
        open().map_err(|fault: Fault| fault.of(&model.name))
    }

    pub fn shape(&self) -> &Shape {
        &self.bert.shape
    }

    /// Whether its weights are still all there.
    pub fn is_whole(&self) -> bool {
        self.bert.weights.is_whole()
    }

    /// The vector of a query.
    pub fn embed_query(&self, query: &str) -> Result<Vector, ModelError> {
        self.embed(format!("{}{query}", self.model.card.query_prompt))
    }

    /// The vector of a window's text.
    pub fn embed_passage(&self, text: &str) -> Result<Vector, ModelError> {
        self.embed(format!("{}{text}", self.model.card.passage_prompt))
    }

    fn embed(&self, text: String) -> Result<Vector, ModelError> {
        self.run(text.into(), |tokens| {
            let count = if self.model.card.pools_first_token { 1 } else { tokens.ids.len() };
            let state = self.bert.mean(tokens, count)?;
            let scale = UNIT / state.iter().map(|value| value * value).sum::<f32>().sqrt();
            let scaled = state.iter().map(|value| (value * scale).round() as i16);
            scale.is_normal().then(|| Vector(scaled.collect()))
        })
    }

    /// How well a text answers a query, as the logarithm of the odds.
    pub fn score(&self, query: &str, text: &str) -> Result<f32, ModelError> {
        self.run((query, text).into(), |tokens| {
            self.bert.classify(tokens).filter(|it| it.is_finite())
        })
    }

    fn run<T>(&self, text: Inputs, pass: impl Fn(&Tokens) -> Option<T>) -> Result<T, ModelError> {
        let encoded = self.tokenizer.encode(text, &self.options).wait();
        let outcome = encoded.map_err(Fault::in_file(TOKENIZER_FILE)).and_then(|encoded| {
            let tokens = encoded.first().filter(|_| self.is_whole());
            tokens
                .and_then(|it| {
                    pass(&Tokens { ids: it.ids(), segments: it.type_ids().unwrap_or(&[]) })
                })
                .ok_or_else(|| Fault::Damaged(format!("{WEIGHTS_FILE} gives no result for a text")))
        });
        outcome.map_err(|fault| fault.of(&self.model.name))
    }
}
