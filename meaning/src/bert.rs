//! BERT's forward pass, which is also XLM-RoBERTa's.
//!
//! One text is run at a time, on one thread, so its result never depends on what else is being run.

use std::path::Path;

use serde::Deserialize;

use crate::error::Fault;
use crate::math::{LANES, Matrix, add_product, gelu, normalize, softmax};
use crate::weights::{Tensor, Weights};

/// The kinds of model that can be run. They differ only in names, and in where positions start.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Family {
    #[default]
    Bert,
    XlmRoberta,
}

/// The sizes of a BERT, under the names that `config.json` gives them.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Shape {
    #[serde(default)]
    model_type: Family,
    pub vocab_size: usize,
    pub hidden_size: usize,
    max_position_embeddings: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    layer_norm_eps: f32,
}

impl Shape {
    fn first_position(&self) -> usize {
        match self.model_type {
            Family::Bert => 0,
            Family::XlmRoberta => 2,
        }
    }

    /// How many tokens a text can have.
    pub fn positions(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position())
    }

    /// How many multiplications a token takes, which is what the model's time goes by.
    pub fn cost(&self) -> usize {
        self.num_hidden_layers
            * self.hidden_size
            * (4 * self.hidden_size + 2 * self.intermediate_size)
    }
}

/// A weight and a bias: a dense layer, or the scales and shifts of a normalisation.
struct Affine {
    weight: Tensor,
    bias: Tensor,
}

struct Layer {
    query: Affine,
    key: Affine,
    value: Affine,
    attention_output: Affine,
    attention_norm: Affine,
    intermediate: Affine,
    output: Affine,
    output_norm: Affine,
}

/// A BERT whose tensors have all been found, in the right shapes.
pub(crate) struct Bert {
    pub weights: Weights,
    pub shape: Shape,
    words: Tensor,
    positions: Tensor,
    segments: Tensor,
    norm: Affine,
    layers: Vec<Layer>,
    /// The pooler and the classifier of a cross-encoder.
    head: Option<(Affine, Affine)>,
}

/// A text as the model takes it.
pub(crate) struct Tokens<'a> {
    pub ids: &'a [u32],
    /// Which text of a pair each token is from; empty for a single text.
    pub segments: &'a [u8],
}

impl Bert {
    pub fn open(folder: &Path, shape: Shape, has_head: bool) -> Result<Self, Fault> {
        let (weights, hidden, inner) =
            (Weights::open(folder)?, shape.hidden_size, shape.intermediate_size);
        let sizes = [hidden, inner, shape.num_hidden_layers, shape.type_vocab_size];
        if sizes.contains(&0) || !hidden.is_multiple_of(shape.num_attention_heads) {
            return Err(Fault::Damaged("config.json gives sizes that do not fit together".into()));
        }
        let affine = |name: &str, shape: &[usize]| {
            Ok::<_, Fault>(Affine {
                weight: weights.tensor(&format!("{name}.weight"), shape)?,
                bias: weights.tensor(&format!("{name}.bias"), &shape[..1])?,
            })
        };
        let layer = |index| {
            let part =
                |name, shape: &[usize]| affine(&format!("encoder.layer.{index}.{name}"), shape);
            Ok(Layer {
                query: part("attention.self.query", &[hidden, hidden])?,
                key: part("attention.self.key", &[hidden, hidden])?,
                value: part("attention.self.value", &[hidden, hidden])?,
                attention_output: part("attention.output.dense", &[hidden, hidden])?,
                attention_norm: part("attention.output.LayerNorm", &[hidden])?,
                intermediate: part("intermediate.dense", &[inner, hidden])?,
                output: part("output.dense", &[hidden, inner])?,
                output_norm: part("output.LayerNorm", &[hidden])?,
            })
        };
        let table = |name, rows| {
            weights.tensor(&format!("embeddings.{name}_embeddings.weight"), &[rows, hidden])
        };
        let (pooler, classifier) = match shape.model_type {
            Family::Bert => ("pooler.dense", "classifier"),
            Family::XlmRoberta => ("classifier.dense", "classifier.out_proj"),
        };
        let head = || Ok((affine(pooler, &[hidden, hidden])?, affine(classifier, &[1, hidden])?));
        Ok(Self {
            words: table("word", shape.vocab_size)?,
            positions: table("position", shape.max_position_embeddings)?,
            segments: table("token_type", shape.type_vocab_size)?,
            norm: affine("embeddings.LayerNorm", &[hidden])?,
            layers: (0..shape.num_hidden_layers).map(layer).collect::<Result<_, Fault>>()?,
            head: has_head.then(head).transpose()?,
            shape,
            weights,
        })
    }

    /// The mean of the last states of the first `count` tokens. `None` if a token is out of range.
    pub fn mean(&self, tokens: &Tokens, count: usize) -> Option<Vec<f32>> {
        let mut states = self.look_up(tokens)?;
        for (index, layer) in self.layers.iter().enumerate() {
            let wanted = if index + 1 == self.layers.len() { count } else { tokens.ids.len() };
            states = self.apply(layer, &states, tokens.ids.len(), wanted.next_multiple_of(LANES));
        }
        let rows = states.chunks_exact(count.next_multiple_of(LANES));
        Some(rows.map(|row| row[..count].iter().sum::<f32>() / count as f32).collect())
    }

    /// What a cross-encoder's classifier says of a pair of texts.
    pub fn classify(&self, tokens: &Tokens) -> Option<f32> {
        let (pooler, classifier) = self.head.as_ref()?;
        let mut pooled = self.dense(pooler, Matrix::new(&self.mean(tokens, 1)?, 1), 1);
        pooled.iter_mut().for_each(|value| *value = value.tanh());
        self.dense(classifier, Matrix::new(&pooled, 1), 1).pop()
    }

    /// The states that go into the first layer. Columns past the last token only fill the rows.
    fn look_up(&self, tokens: &Tokens) -> Option<Vec<f32>> {
        let (hidden, width) = (self.shape.hidden_size, tokens.ids.len().next_multiple_of(LANES));
        let mut states = vec![0.0; hidden * width];
        for (position, &id) in tokens.ids.iter().enumerate() {
            let segment = tokens.segments.get(position).map_or(0, |&it| usize::from(it));
            for (table, row) in [
                (&self.words, id as usize),
                (&self.segments, segment.min(self.shape.type_vocab_size - 1)),
                (&self.positions, self.shape.first_position() + position),
            ] {
                let row = self.weights.values(table).chunks_exact(hidden).nth(row)?;
                let column = states[position..].iter_mut().step_by(width);
                column.zip(row).for_each(|(state, value)| *state += value);
            }
        }
        (width > 0).then(|| self.normalize(&self.norm, &mut states))?;
        Some(states)
    }

    /// The states of the first `width` columns after a layer, for a text of `length` tokens.
    fn apply(&self, layer: &Layer, states: &[f32], length: usize, width: usize) -> Vec<f32> {
        let Shape { hidden_size: hidden, num_attention_heads: heads, .. } = self.shape;
        let (full, head_size) = (states.len() / hidden, hidden / heads);
        let input = Matrix::new(states, full);
        let queries = self.dense(&layer.query, input.narrowed(width), width);
        let (keys, values) =
            (self.dense(&layer.key, input, full), self.dense(&layer.value, input, full));

        let (mut mixed, mut shares) = (vec![0.0; hidden * width], vec![0.0; length * width]);
        for (head, mixed) in mixed.chunks_exact_mut(head_size * width).enumerate() {
            let rows = |all, width| Matrix::new(all, width).rows(head * head_size, head_size);
            shares.fill(0.0);
            let (keys, scale) = (rows(&keys, full).narrowed(length), (head_size as f32).powf(-0.5));
            add_product(&mut shares, scale, keys.transposed(), rows(&queries, width));
            softmax(&mut shares, width);
            add_product(
                mixed,
                1.0,
                rows(&values, full).narrowed(length),
                Matrix::new(&shares, width),
            );
        }

        let mut attended = self.dense(&layer.attention_output, Matrix::new(&mixed, width), width);
        self.add_and_normalize(&layer.attention_norm, &mut attended, states);
        let mut inner = self.dense(&layer.intermediate, Matrix::new(&attended, width), width);
        gelu(&mut inner);
        let mut output = self.dense(&layer.output, Matrix::new(&inner, width), width);
        self.add_and_normalize(&layer.output_norm, &mut output, &attended);
        output
    }

    fn dense(&self, layer: &Affine, input: Matrix, width: usize) -> Vec<f32> {
        let (weight, bias) = (self.weights.values(&layer.weight), self.weights.values(&layer.bias));
        let mut output = Vec::with_capacity(bias.len() * width);
        bias.iter().for_each(|&bias| output.resize(output.len() + width, bias));
        add_product(&mut output, 1.0, Matrix::new(weight, weight.len() / bias.len()), input);
        output
    }

    /// `earlier` may have more columns than `states`.
    fn add_and_normalize(&self, norm: &Affine, states: &mut [f32], earlier: &[f32]) {
        let hidden = self.shape.hidden_size;
        let rows = states.chunks_exact_mut(states.len() / hidden);
        for (row, earlier) in rows.zip(earlier.chunks_exact(earlier.len() / hidden)) {
            row.iter_mut().zip(earlier).for_each(|(state, earlier)| *state += earlier);
        }
        self.normalize(norm, states);
    }

    fn normalize(&self, norm: &Affine, states: &mut [f32]) {
        let (scales, shifts) = (self.weights.values(&norm.weight), self.weights.values(&norm.bias));
        normalize(states, scales, shifts, self.shape.layer_norm_eps);
    }
}
