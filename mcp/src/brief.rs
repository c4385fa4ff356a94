//! The short forms of a writing tool's `data`. A model pays for every token of a reply, and needs
//! no hash, size or score in order to cite it.
//!
//! An item is any object with `evidence`. Whatever this module does not name is the item's own.

use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// How much the structured form of a reply holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    /// Every field.
    #[default]
    Full,
    /// What is needed to read and cite each item.
    Brief,
}

/// The fields that every item has, and that a brief one leaves out.
const OF_ITEMS: [&str; 7] =
    ["kind", "score", "sourceKind", "confidence", "layer", "tokens", "required"];
/// The fields that brief evidence leaves out.
const OF_EVIDENCE: [&str; 5] = ["documentRef", "evidenceHash", "bytes", "characters", "revision"];
/// The fields of `data` that only repeat the call, and that its text leaves out.
const ECHOES: [&str; 6] =
    ["workRef", "operation", "budgetTokens", "estimated", "estimator", "accountingScope"];

/// Makes `data` brief.
pub(crate) fn abridge(data: &mut JsonObject) {
    let keeps_kinds = lists_entities(data);
    data.values_mut().for_each(|value| abridge_items(value, keeps_kinds));
}

fn abridge_items(value: &mut Value, keeps_kinds: bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| abridge_items(item, keeps_kinds)),
        Value::Object(fields) => {
            if let Some(Value::Object(evidence)) = fields.get_mut("evidence") {
                evidence.retain(|key, _| !OF_EVIDENCE.contains(&key.as_str()));
                let keeps_kind = keeps_kinds || !fields.contains_key("ref");
                fields.retain(|key, _| is_kept(key, keeps_kind));
            }
            fields.values_mut().for_each(|value| abridge_items(value, keeps_kinds));
        }
        _ => {}
    }
}

/// `kind` is worth its tokens where it tells people from places, or one finding from another.
fn is_kept(key: &str, keeps_kind: bool) -> bool {
    !OF_ITEMS.contains(&key) || keeps_kind && key == "kind"
}

fn lists_entities(data: &JsonObject) -> bool {
    data.get("operation").is_some_and(|name| name == "entity" || name == "neighborhood")
}

/// Takes the fields that a brief reply leaves out off the `required` lists of an output schema.
pub(crate) fn loosen(schema: &mut JsonObject) {
    let has = |key| schema.get("properties").is_some_and(|fields| fields.get(key).is_some());
    let optional: &[&str] = match (has("evidence"), has("excerpt")) {
        (true, _) => &OF_ITEMS,
        (_, true) => &OF_EVIDENCE,
        _ => &[],
    };
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|key| optional.iter().all(|known| key != known));
    }
}

/// What the text form shows of the `data` of a query with these arguments.
pub(crate) fn gist(data: &JsonObject, arguments: &JsonObject) -> Value {
    let is_blank = |key| arguments.get(key).is_none_or(|value: &Value| value == "");
    let is_cast = data.get("operation").is_some_and(|name| name == "entity") && is_blank("query");
    let gist = Gist {
        keeps_kinds: lists_entities(data),
        keeps_excerpts: !is_cast,
        keeps_chapter_titles: !data.contains_key("blocks"),
    };
    let mut shown = JsonObject::new();
    for (key, value) in data {
        match (key.as_str(), value) {
            (key, _) if ECHOES.contains(&key) => {}
            (_, Value::Array(items))
                if items.is_empty() && key != "results" && key != "findings" => {}
            ("metrics", _) => {
                _ = shown.insert("candidateCount".into(), value["candidateCount"].clone())
            }
            ("omitted", Value::Array(omitted)) => shown.extend(omissions(omitted, arguments)),
            _ => _ = shown.insert(key.clone(), gist.of(value)),
        }
    }
    shown.into()
}

/// The omissions of refs that the caller named, and a count of the others.
fn omissions(omitted: &[Value], arguments: &JsonObject) -> impl Iterator<Item = (String, Value)> {
    let named = || arguments.values().filter_map(Value::as_array).flatten();
    let (asked, others): (Vec<_>, Vec<_>) =
        omitted.iter().partition(|omission| named().any(|name| *name == omission["ref"]));
    let listed =
        (!asked.is_empty()).then(|| ("omitted".into(), asked.into_iter().cloned().collect()));
    listed
        .into_iter()
        .chain((!others.is_empty()).then(|| ("othersOmitted".into(), others.len().into())))
}

struct Gist {
    keeps_kinds: bool,
    keeps_excerpts: bool,
    /// A packet has many blocks of few chapters, which their numbers name.
    keeps_chapter_titles: bool,
}

impl Gist {
    fn of(&self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.of(item)).collect(),
            Value::Object(fields) => match fields.get("evidence") {
                Some(evidence @ Value::Object(_)) => self.of_item(fields, evidence).into(),
                _ => fields.iter().map(|(key, value)| (key, self.of(value))).collect(),
            },
            other => other.clone(),
        }
    }

    /// An item with its place on its own line, as `at=path:3-5 chapter=2`.
    fn of_item(&self, item: &JsonObject, evidence: &Value) -> JsonObject {
        let keeps_kind = self.keeps_kinds || !item.contains_key("ref");
        let own = item.iter().filter(|(key, _)| *key != "evidence" && is_kept(key, keeps_kind));
        let mut shown: JsonObject = own.map(|(key, value)| (key.clone(), self.of(value))).collect();
        let (path, first, last) =
            (&evidence["relativePath"], &evidence["startLine"], &evidence["endLine"]);
        let path = path.as_str().unwrap_or_default();
        let at = if first == last {
            format!("{path}:{first}")
        } else {
            format!("{path}:{first}-{last}")
        };
        // A finding's own place is its `line`, and its evidence lies elsewhere.
        let key = if item.contains_key("line") { "against" } else { "at" };
        shown.insert(key.into(), at.into());
        if let Some(chapter) = evidence.get("chapter") {
            shown.insert("chapter".into(), chapter["position"].clone());
            let printed = chapter.get("number").filter(|number| **number != chapter["position"]);
            shown.extend(printed.map(|number| ("printedNumber".into(), number.clone())));
            if !self.keeps_chapter_titles && item.get("title") == chapter.get("title") {
                shown.remove("title");
            }
        }
        if item.get("sourceKind").is_some_and(|kind| kind == "heuristic") {
            shown.extend(item.get("confidence").map(|value| ("confidence".into(), value.clone())));
        }
        if self.keeps_excerpts {
            shown.insert("excerpt".into(), evidence["excerpt"].clone());
        }
        shown
    }
}
