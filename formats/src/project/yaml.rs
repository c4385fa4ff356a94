//! The YAML of a tool's settings, as a tree.

use serde_json::Value;

/// Parses `yaml` as its tools do: the last of two equal keys counts, and `no` and `007` are names.
pub(super) fn parse(yaml: &str) -> Result<Value, String> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_depth: 32, max_nodes: 250_000 },
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
    };
    serde_saphyr::from_str_with_options(yaml, options)
        .map_err(|error| format!("it is not valid YAML ({})", error.without_snippet()))
}

/// A scalar as text, since a title or a file's name may be a number.
pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The items of a list, and none of anything else.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
