//! The cards of a JSON Canvas file, each with its place, so that an edit leaves the rest as it is.

use std::ops::Range;

use inkdex_formats::markdown::span;
use serde::Deserialize;
use serde_json::value::RawValue;

/// A part of a canvas that may lead to another file.
pub(crate) enum Card {
    /// Markdown.
    Text(JsonString),
    /// A path from the vault's root, and a heading or block with its `#`.
    File(JsonString, Option<JsonString>),
}

/// A string in a JSON file.
pub(crate) struct JsonString {
    /// Its place, with its quotes.
    pub range: Range<usize>,
    pub value: String,
}

impl JsonString {
    /// The edit that gives it another value.
    pub fn set(&self, value: &str) -> (Range<usize>, String) {
        (self.range.clone(), serde_json::Value::from(value).to_string())
    }
}

#[derive(Deserialize)]
struct Canvas<'a> {
    #[serde(borrow, default)]
    nodes: Vec<Node<'a>>,
}

#[derive(Deserialize)]
struct Node<'a> {
    #[serde(borrow)]
    file: Option<&'a RawValue>,
    #[serde(borrow)]
    subpath: Option<&'a RawValue>,
    #[serde(borrow)]
    background: Option<&'a RawValue>,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
}

/// The cards of a canvas, or `None` if it is not valid.
pub(crate) fn cards(json: &str) -> Option<Vec<Card>> {
    let canvas: Canvas = serde_json::from_str(json).ok()?;
    let string = |raw: Option<&RawValue>| {
        let raw = raw?.get();
        Some(JsonString { range: span(json, raw), value: serde_json::from_str(raw).ok()? })
    };
    let cards = canvas.nodes.iter().flat_map(|node| {
        let file = string(node.file.or(node.background));
        [file.map(|file| Card::File(file, string(node.subpath))), string(node.text).map(Card::Text)]
    });
    Some(cards.flatten().collect())
}
