//! Checks a reply against the few keywords that the server's schemas use.

use serde_json::Value;

use super::{list, text};

/// Stricter than JSON Schema: an object that declares fields may have no others.
#[track_caller]
pub fn assert_conforms(schema: &Value, value: &Value, at: &str) {
    let fits = match text(&schema["type"]) {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        _ => value.is_boolean(),
    };
    assert!(fits, "{at}: {value} is not of type {}", schema["type"]);
    assert!(
        schema.get("enum").is_none_or(|choices| list(choices).contains(value)),
        "{at}: {value}"
    );
    for name in schema.get("required").map(list).unwrap_or_default() {
        assert!(value.get(text(name)).is_some(), "{at} lacks {name}");
    }
    for item in value.as_array().into_iter().flatten() {
        assert_conforms(&schema["items"], item, &format!("{at}[]"));
    }
    let properties = schema["properties"].as_object().filter(|properties| !properties.is_empty());
    if let Some((properties, fields)) = properties.zip(value.as_object()) {
        for (name, field) in fields {
            let property =
                properties.get(name).unwrap_or_else(|| panic!("{at}.{name} is undeclared"));
            assert_conforms(property, field, &format!("{at}.{name}"));
        }
    }
}
