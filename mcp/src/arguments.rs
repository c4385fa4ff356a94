//! Checks a call's arguments against its schema.
//!
//! Lenient in form: clients send numbers and lists as strings, and null or a blank for what they
//! leave out.
//! Strict in meaning: a misspelt filter would silently widen a search, so it is refused.

use inkdex_library::Code;
use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::Failure;

/// Puts `arguments` in the form that `schema` describes, and decodes them.
pub(crate) fn decode<T: DeserializeOwned>(
    schema: &JsonObject,
    arguments: &mut JsonObject,
) -> Result<T, Failure> {
    let none = JsonObject::new();
    let properties = schema.get("properties").and_then(Value::as_object).unwrap_or(&none);
    let invalid = |message| {
        let names: Vec<_> = properties.keys().map(String::as_str).collect();
        let recovery = match names.as_slice() {
            [] => "The tool takes no arguments.".to_owned(),
            _ => format!("Correct the call. The arguments are: {}.", names.join(", ")),
        };
        Failure::new(Code::InvalidArgument, message, recovery)
    };
    let required = schema.get("required").and_then(Value::as_array);
    arguments.retain(|name, value| {
        let is_optional = required.is_none_or(|names| names.iter().all(|known| known != name));
        let means_nothing = |property| is_optional && is_blank(property, value);
        !value.is_null() && !properties.get(name).is_some_and(means_nothing)
    });
    for (name, value) in arguments.iter_mut() {
        let Some(property) = properties.get(name) else {
            return Err(invalid(format!("there is no argument `{name:.80}`")));
        };
        conform(property, value).map_err(|rule| invalid(format!("`{name}` must {rule}")))?;
    }
    T::deserialize(&*arguments).map_err(|error| invalid(error.to_string()))
}

/// Whether `value` is blank where the schema wants a number, a switch, a list or a choice. Free
/// text is left to its tool, since there a blank can mean something, as in `replace`.
fn is_blank(schema: &Value, value: &Value) -> bool {
    let is_free_text = schema["type"] == "string" && schema.get("enum").is_none();
    !is_free_text && value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// Coerces `value` to the schema's type, or names the rule that it breaks.
fn conform(schema: &Value, value: &mut Value) -> Result<(), String> {
    let kind = schema["type"].as_str().unwrap_or_default();
    coerce(kind, value);
    let within = |low: &str, high: &str, amount: f64, rule: &str| {
        let broken = |bound: &str, is_past: fn(&f64, &f64) -> bool, word: &str| {
            let limit = schema[bound].as_f64().filter(|limit| is_past(&amount, limit))?;
            Some(rule.replace("{}", &format!("at {word} {limit}")))
        };
        broken(low, f64::lt, "least").or_else(|| broken(high, f64::gt, "most")).map_or(Ok(()), Err)
    };
    if let Some(choices) = schema["enum"].as_array().filter(|choices| !choices.contains(value)) {
        let choices: Vec<_> = choices.iter().map(Value::to_string).collect();
        return Err(format!("be one of {}", choices.join(", ")));
    }
    match (kind, value) {
        ("string", Value::String(text)) => {
            within("minLength", "maxLength", text.chars().count() as f64, "have {} characters")
        }
        ("integer" | "number", Value::Number(number)) if kind == "number" || !number.is_f64() => {
            within("minimum", "maximum", number.as_f64().unwrap_or_default(), "be {}")
        }
        ("array", Value::Array(items)) => {
            within("minItems", "maxItems", items.len() as f64, "have {} entries")?;
            let each = |item| conform(&schema["items"], item);
            items.iter_mut().try_for_each(each).map_err(|rule| format!("have entries that {rule}"))
        }
        ("boolean", Value::Bool(_)) | ("object", Value::Object(_)) => Ok(()),
        _ => Err(format!("be of type {kind}")),
    }
}

fn coerce(kind: &str, value: &mut Value) {
    if let Value::String(text) = value
        && kind != "string"
    {
        match serde_json::from_str::<Value>(text) {
            Ok(parsed) if kind != "array" || parsed.is_array() => *value = parsed,
            // Text that opens like a list and is none is a mistake, not a list of one.
            _ if kind == "array" && !text.starts_with("[\"") => *value = vec![value.take()].into(),
            _ => {}
        }
    }
    match (kind, &*value) {
        ("string", Value::Number(number)) => *value = number.to_string().into(),
        ("integer", Value::Number(number)) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|number| number.fract() == 0.0) {
                *value = (whole as i64).into();
            }
        }
        _ => {}
    }
}
