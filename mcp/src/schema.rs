//! JSON Schemas in the small dialect that every known client accepts.
//!
//! Clients variously reject references, unions, lists of types, unknown formats and bare `true`.
//! So every schema is inlined and has exactly one `type`; an optional field is just not required.

use rmcp::model::JsonObject;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Input,
    /// Models rarely see an output schema, so its descriptions would only weigh on the list.
    Output,
}

pub(crate) fn input<T: JsonSchema>() -> JsonObject {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12(), Side::Input);
    schema.insert("additionalProperties".into(), false.into());
    schema
}

pub(crate) fn output<T: JsonSchema>() -> JsonObject {
    generate::<T>(SchemaSettings::draft2020_12().for_serialize(), Side::Output)
}

fn generate<T: JsonSchema>(settings: SchemaSettings, side: Side) -> JsonObject {
    let generator = settings.with(|settings| settings.inline_subschemas = true).into_generator();
    let Value::Object(mut schema) = generator.into_root_schema_for::<T>().to_value() else {
        return JsonObject::new();
    };
    simplify(&mut schema, side);
    schema.remove("description");
    schema
}

fn simplify(schema: &mut JsonObject, side: Side) {
    collapse_union(schema);
    if let Some(Value::Array(types)) = schema.get("type")
        && let Some(only) = types.iter().find(|name| *name != "null").cloned()
    {
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    schema.retain(|key, value| match key.as_str() {
        "$schema" | "title" | "format" => false,
        "description" | "minimum" => side == Side::Input,
        "default" => side == Side::Input && !value.is_null(),
        _ => true,
    });
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if side == Side::Output {
        crate::brief::loosen(schema);
    }
    if schema.get("type").is_some_and(|name| name == "object") {
        schema.entry("properties").or_insert_with(|| json!({}));
    }
    for (key, value) in schema {
        let children: Vec<&mut Value> = match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().collect(),
            ("items" | "additionalProperties", child) => vec![child],
            _ => continue,
        };
        children
            .into_iter()
            .filter_map(Value::as_object_mut)
            .for_each(|child| simplify(child, side));
    }
}

/// "This or null" becomes this, and a choice among constants becomes an `enum`.
fn collapse_union(schema: &mut JsonObject) {
    for keyword in ["anyOf", "oneOf"] {
        let Some(Value::Array(mut choices)) = schema.remove(keyword) else { continue };
        choices.retain(|choice| choice["type"] != "null");
        let constants = |choice: &Value| match choice.get("const") {
            Some(constant) => Some(vec![constant.clone()]),
            None => choice["enum"].as_array().cloned(),
        };
        if let [Value::Object(only)] = choices.as_slice() {
            for (key, value) in only {
                schema.entry(key).or_insert_with(|| value.clone());
            }
        } else if let Some(values) = choices.iter().map(constants).collect::<Option<Vec<_>>>() {
            schema.insert("type".into(), "string".into());
            schema.insert("enum".into(), values.concat().into());
        } else {
            // A true union stays, for the schema test to refuse.
            schema.insert(keyword.into(), choices.into());
        }
    }
}
