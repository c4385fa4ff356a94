//! The tool list keeps to what every known client accepts.

use serde_json::Value;

use crate::common::{Sandbox, text};

const KEYWORDS: [&str; 14] = [
    "additionalProperties",
    "default",
    "description",
    "enum",
    "items",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "properties",
    "required",
    "type",
];

fn assert_portable(schema: &Value, at: &str) {
    let keywords = schema.as_object().unwrap_or_else(|| panic!("{at} is the bare schema {schema}"));
    for keyword in keywords.keys() {
        assert!(KEYWORDS.contains(&keyword.as_str()), "{at} uses {keyword}");
    }
    match schema["type"].as_str() {
        Some("array") => assert_portable(&schema["items"], &format!("{at}[]")),
        Some("object") => {
            for (name, property) in schema["properties"].as_object().unwrap() {
                assert_portable(property, &format!("{at}.{name}"));
            }
            if schema["additionalProperties"].is_object() {
                assert_portable(&schema["additionalProperties"], &format!("{at}.*"));
            }
        }
        Some("string" | "integer" | "number" | "boolean") => {}
        _ => panic!("{at} has the type {}", schema["type"]),
    }
}

pub fn assert_tools_are_portable(tools: &[Value]) {
    assert!(!tools.is_empty());
    for tool in tools {
        let name = text(&tool["name"]);
        assert!((1..=2048).contains(&text(&tool["description"]).len()), "{name}");
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{name} lacks {hint}");
        }
        for schema in [tool.get("inputSchema"), tool.get("outputSchema")].into_iter().flatten() {
            assert_eq!(schema["type"], "object", "{name}");
            assert_portable(schema, name);
        }
        assert_eq!(tool["inputSchema"]["additionalProperties"], false, "{name}");
    }
}

#[test]
fn writing_tools_have_portable_schemas_and_only_read() {
    let client = Sandbox::new().serve();
    assert_tools_are_portable(&client.tools);
    for tool in &client.tools {
        assert!(tool["outputSchema"].is_object());
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
    }
}

#[test]
fn the_manual_names_every_writing_tool_argument_and_choice() {
    let manual = include_str!("../../docs/tools.md");
    for tool in &Sandbox::new().serve().tools {
        let heading = format!("## `{}`", text(&tool["name"]));
        let (_, rest) = manual.split_once(&heading).unwrap_or_else(|| panic!("no {heading}"));
        let section = rest.split("\n## ").next().unwrap();
        for (name, property) in tool["inputSchema"]["properties"].as_object().unwrap() {
            let choices = property["enum"].as_array().into_iter().flatten().map(text);
            for word in choices.chain([name.as_str()]).filter(|word| *word != "diagnosticRunRef") {
                assert!(section.contains(&format!("`{word}`")), "{heading} lacks `{word}`");
            }
        }
    }
}
