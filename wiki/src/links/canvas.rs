//! The cards of a JSON Canvas file, and edits of them that leave the rest of it byte for byte.

use std::ops::Range;

use inkdex_formats::markdown::span;
use serde::Deserialize;
use serde_json::value::RawValue;

/// A string of a canvas that may lead to another file.
pub(crate) struct Card {
    /// Of the JSON string, with its quotes.
    pub range: Range<usize>,
    pub value: String,
    /// It is Markdown, not a path from the vault's root.
    pub is_text: bool,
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
    background: Option<&'a RawValue>,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
}

/// In the order of the file, or `None` if it is not a canvas.
pub(crate) fn cards(json: &str) -> Option<Vec<Card>> {
    let canvas: Canvas = serde_json::from_str(json.trim_start_matches('\u{feff}')).ok()?;
    let strings = canvas
        .nodes
        .iter()
        .flat_map(|node| [(node.file, false), (node.background, false), (node.text, true)]);
    let card = |(raw, is_text): (Option<&RawValue>, bool)| {
        let raw = raw?.get();
        Some(Card { range: span(json, raw), value: serde_json::from_str(raw).ok()?, is_text })
    };
    let mut cards: Vec<Card> = strings.filter_map(card).collect();
    cards.sort_unstable_by_key(|card| card.range.start);
    Some(cards)
}

/// `json` with the values of `cards`, which are in order.
pub(crate) fn with_cards(json: &str, cards: &[Card]) -> String {
    let (mut edited, mut copied) = (String::with_capacity(json.len()), 0);
    for Card { range, value, .. } in cards {
        edited.extend([&json[copied..range.start], &serde_json::Value::from(&**value).to_string()]);
        copied = range.end;
    }
    edited + &json[copied..]
}
