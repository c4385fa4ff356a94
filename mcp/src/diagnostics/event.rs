//! One call, reduced to what is safe to keep.

use std::collections::BTreeMap;
use std::time::Duration;

use inkdex_library::Code;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{RUN_REF, SCHEMA_VERSION, capture, random_id};
use crate::failure::Failure;
use crate::now;
use crate::secret::sha256;

/// Arguments and results that hold a keyword, as opposed to something that a user wrote.
const KEYWORDS: [&str; 11] = [
    "action",
    "adapterHint",
    "contentPolicy",
    "freshness",
    "mode",
    "operation",
    "purpose",
    "status",
    "taskType",
    "tokenizer",
    "workRef",
];
/// A refused call can carry any number of arguments.
const MOST_ARGUMENTS: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Event {
    schema_version: u32,
    pub trace_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnostic_run_ref: Option<String>,
    pub tool: String,
    pub outcome: Outcome,
    pub recorded_at: String,
    pub elapsed_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work_ref: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<u64>,
    pub input_summary: JsonObject,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<EventError>,
    pub execution_summary: Summary,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    Success,
    Failure,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct EventError {
    code: String,
    recoverable: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Summary {
    action: String,
    outcome: Outcome,
    message: String,
    /// The result's numbers, keywords and list sizes, or the error's code.
    #[schemars(with = "AnyObject")]
    details: BTreeMap<String, Value>,
}

/// The schema of an object whose fields vary.
#[derive(JsonSchema)]
pub(super) struct AnyObject {}

impl Event {
    pub fn new(
        tool: &str,
        work_ref: Option<String>,
        elapsed: Duration,
        arguments: &JsonObject,
        result: &Result<Value, Failure>,
    ) -> Self {
        let (outcome, message, details) = match result {
            Ok(data) => (Outcome::Success, format!("{tool} succeeded"), details(data)),
            Err(Failure { code, .. }) => (
                Outcome::Failure,
                format!("{tool} failed with {code}"),
                [("errorCode".to_owned(), json!(code))].into(),
            ),
        };
        let run_ref = arguments.get(RUN_REF).and_then(Value::as_str);
        let inputs = arguments.iter().filter(|(key, _)| is_keyword(key) && *key != RUN_REF);
        Self {
            schema_version: SCHEMA_VERSION,
            trace_id: random_id("trace"),
            diagnostic_run_ref: run_ref.filter(|text| capture::is_run_ref(text)).map(Into::into),
            tool: tool.into(),
            outcome,
            recorded_at: now(),
            elapsed_ms: elapsed.as_micros() as f64 / 1e3,
            work_ref,
            revision: result.as_ref().ok().and_then(|data| data["revision"].as_u64()),
            input_summary: inputs
                .take(MOST_ARGUMENTS)
                .map(|(key, value)| (key.clone(), summarise(key, value)))
                .collect(),
            error: result.as_ref().err().map(|failure| EventError {
                code: failure.code.to_string(),
                recoverable: failure.code != Code::InternalError,
            }),
            execution_summary: Summary { action: tool.into(), outcome, message, details },
        }
    }
}

fn details(data: &Value) -> BTreeMap<String, Value> {
    let detail = |(key, value): (&String, &Value)| match value {
        Value::Array(items) => Some((format!("{key}Count"), items.len().into())),
        _ => is_safe(key, value).then(|| (key.clone(), value.clone())),
    };
    data.as_object().into_iter().flatten().filter_map(detail).collect()
}

/// The value itself if it is safe, or else its size and hash.
fn summarise(key: &str, value: &Value) -> Value {
    let (kind, length, hash) = match value {
        _ if is_safe(key, value) => return value.clone(),
        Value::String(text) => ("string", text.chars().count(), sha256(text)),
        Value::Array(items) => ("array", items.len(), sha256(value.to_string())),
        _ => ("object", value.as_object().map_or(0, JsonObject::len), sha256(value.to_string())),
    };
    json!({ "type": kind, "length": length, "sha256": hash })
}

fn is_safe(key: &str, value: &Value) -> bool {
    match value {
        Value::String(text) => KEYWORDS.contains(&key) && is_keyword(text),
        Value::Array(_) | Value::Object(_) => false,
        _ => true,
    }
}

/// A client can put anything anywhere, so even a keyword's place is not trusted to hold one.
pub(super) fn is_keyword(text: &str) -> bool {
    text.len() <= 32
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-:".contains(&byte))
}
