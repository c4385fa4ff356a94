//! Reads what a published model says of itself: its kind, languages, pooling and prompts.

use std::path::Path;
use std::{fmt, fs};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Languages;
use crate::bert::Shape;
use crate::error::Fault;

pub(crate) const CONFIG_FILE: &str = "config.json";
const README: &str = "README.md";
const MODULES: &str = "modules.json";
const POOLING: &str = "1_Pooling/config.json";
const LIMITS: &str = "sentence_bert_config.json";
const PROMPTS: &str = "config_sentence_transformers.json";
/// The files that say more of a model, if it has them.
pub(crate) const OPTIONAL_FILES: [&str; 5] = [README, MODULES, POOLING, LIMITS, PROMPTS];

/// No model of one language has a vocabulary this large.
const MULTILINGUAL_VOCABULARY: usize = 100_000;
/// A window with its query fits in this many tokens, and a longer text would only cost time.
const MOST_TOKENS: usize = 320;

/// What a model is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It turns a text into a vector.
    Embedder,
    /// It scores a text as the answer to a query.
    Reranker,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if *self == Self::Embedder { "embedder" } else { "reranker" })
    }
}

/// How a model is used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    /// What it is for.
    pub kind: Kind,
    /// What it can read.
    pub languages: Languages,
    /// It reads this much of a text.
    pub most_tokens: usize,
    /// A text's vector is the state of its first token, and not the mean of all.
    pub pools_first_token: bool,
    /// What it was trained to see before a query.
    pub query_prompt: String,
    /// What it was trained to see before a passage.
    pub passage_prompt: String,
}

/// The `language` key of a model card's front matter.
#[derive(Deserialize)]
struct FrontMatter {
    language: Tags,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Tags {
    One(String),
    Many(Vec<Value>),
}

impl Card {
    /// The card of the model `name` in `folder`. It needs none of the large files.
    pub(crate) fn read(folder: &Path, name: &str) -> Result<Self, Fault> {
        let config: Value = read_json(folder, CONFIG_FILE)?;
        for (key, known) in [
            ("model_type", &["bert", "xlm-roberta"][..]),
            ("hidden_act", &["gelu"]),
            ("position_embedding_type", &["absolute"]),
        ] {
            if let Some(other) = config.get(key).filter(|&it| known.iter().all(|known| it != known))
            {
                let reason = format!("its {key} is {other}, not {}", known.join(" or "));
                return Err(Fault::Unsupported(reason));
            }
        }
        let shape = Shape::deserialize(&config).map_err(Fault::in_file(CONFIG_FILE))?;
        let labels = config["id2label"].as_object().map_or(1, |labels| labels.len());
        let kind = match config["architectures"][0].as_str().unwrap_or("BertModel") {
            "BertModel" | "XLMRobertaModel" => Kind::Embedder,
            "BertForSequenceClassification" | "XLMRobertaForSequenceClassification"
                if labels == 1 =>
            {
                Kind::Reranker
            }
            other => {
                let reason = format!("a {other} gives neither a vector nor a single score");
                return Err(Fault::Unsupported(reason));
            }
        };
        let optional = |file| match folder.join(file).exists() {
            true => read_json(folder, file),
            false => Ok(Value::Null),
        };
        let (modules, pooling) = (optional(MODULES)?, optional(POOLING)?);
        let steps = modules.as_array().into_iter().flatten().filter_map(|it| it["type"].as_str());
        if let Some(step) = steps
            .filter_map(|step| step.rsplit('.').next())
            .find(|step| !["Transformer", "Pooling", "Normalize"].contains(step))
        {
            return Err(Fault::Unsupported(format!("it has a {step} module")));
        }
        let pools = |mode, key| pooling["pooling_mode"] == mode || pooling[key] == true;
        let pools_first_token = pools("cls", "pooling_mode_cls_token");
        if !(pooling.is_null() || pools_first_token || pools("mean", "pooling_mode_mean_tokens")) {
            return Err(Fault::Unsupported("it pools neither by mean nor by first token".into()));
        }

        let readme = fs::read_to_string(folder.join(README)).unwrap_or_default();
        // The E5 family states its prompts only in prose.
        let is_e5 = name.to_lowercase().split(['/', '-', '_']).any(|part| part == "e5")
            || readme.contains("query: ") && readme.contains("passage: ");
        let prompts = optional(PROMPTS)?;
        let prompt = |keys: &[&str]| {
            let mut stated = keys.iter().filter_map(|key| prompts["prompts"][key].as_str());
            let usual = (is_e5 && kind == Kind::Embedder).then(|| format!("{}: ", keys[0]));
            stated.find(|it| !it.is_empty()).map(String::from).or(usual).unwrap_or_default()
        };
        let stated_limit = optional(LIMITS)?["max_seq_length"].as_u64().unwrap_or(u64::MAX);
        Ok(Self {
            kind,
            languages: stated_languages(&readme)
                .unwrap_or_else(|| Languages::assumed(shape.vocab_size >= MULTILINGUAL_VOCABULARY)),
            most_tokens: shape.positions().min(stated_limit.min(MOST_TOKENS as u64) as usize),
            pools_first_token,
            query_prompt: prompt(&["query"]),
            passage_prompt: prompt(&["passage", "document"]),
        })
    }
}

fn stated_languages(readme: &str) -> Option<Languages> {
    let (front, _) =
        readme.trim_start_matches('\u{feff}').strip_prefix("---")?.split_once("\n---")?;
    match serde_saphyr::from_str::<FrontMatter>(front).ok()?.language {
        Tags::One(tag) => Languages::from_tags(&[tag]),
        Tags::Many(tags) => {
            Languages::from_tags(&tags.iter().filter_map(Value::as_str).collect::<Vec<_>>())
        }
    }
}

/// One of a model's JSON files.
pub(crate) fn read_json<T: DeserializeOwned>(folder: &Path, file: &str) -> Result<T, Fault> {
    let bytes = fs::read(folder.join(file)).map_err(Fault::in_file(file))?;
    serde_json::from_slice(&bytes).map_err(Fault::in_file(file))
}
