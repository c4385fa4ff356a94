//! InkOS's state files: lists of hooks, facts or chapter summaries in JSON.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::markup::Markup;
use super::records::Record;
use super::{Calendar, Declaration};

#[derive(Deserialize)]
struct StateFile<'a> {
    chapter: Option<u32>,
    #[serde(borrow, alias = "hooks", alias = "facts")]
    rows: Vec<&'a RawValue>,
}

/// `None` if the text is not such a file.
pub fn read(text: &str, calendar: &Calendar) -> Option<Vec<Declaration>> {
    let file: StateFile = serde_json::from_str(text).ok()?;
    let page = Markup { text, body: 0, sections: Vec::new(), tables: Vec::new(), calendar };
    let now = file.chapter.and_then(|number| calendar.position(None, number));
    // The parser lends pieces of `text`, so their addresses are their places in it.
    let range_of = |piece: &str| -> Range<usize> {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        start..start + piece.len()
    };
    let declare = |row: &&RawValue| {
        let object: BTreeMap<&str, &RawValue> = serde_json::from_str(row.get()).ok()?;
        let fields = object.into_iter().filter(|(_, value)| value.get() != "null");
        let fields =
            fields.map(|(key, value)| (range_of(key), page.trim(range_of(value.get()), &['"'])));
        let record = Record { range: range_of(row.get()), fields: fields.collect() };
        let declaration = record.declare(&page, true, now)?;
        let unescaped = serde_json::from_str(&format!("\"{}\"", declaration.name));
        Some(Declaration {
            name: unescaped.unwrap_or_else(|_| declaration.name.clone()),
            ..declaration
        })
    };
    Some(file.rows.iter().filter_map(declare).collect())
}
