//! InkOS's state files: lists of hooks, facts or chapter summaries in JSON.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::columns::Record;
use super::markup::Markup;
use super::{Declaration, Form, Sheet, chapters, facts, hooks};

#[derive(Deserialize)]
struct StateFile<'a> {
    chapter: Option<u32>,
    #[serde(borrow, alias = "hooks", alias = "facts")]
    rows: Vec<&'a RawValue>,
}

/// `None` if the text is not such a file.
pub fn read(sheet: &Sheet) -> Option<Vec<Declaration>> {
    let Sheet { text, calendar, .. } = *sheet;
    let file: StateFile = serde_json::from_str(text).ok()?;
    let page = Markup::bare(text, calendar);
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
        let record = Record::new(&page, range_of(row.get()), fields);
        let declaration = match record.labelled(&page, "hookid") {
            Some(_) => hooks::declare(&page, &record),
            None => chapters::of_object(sheet, &page, &record)
                .or_else(|| facts::declare(&page, &record, true, now)),
        }?;
        let unescaped = serde_json::from_str(&format!("\"{}\"", declaration.name));
        Some(Declaration {
            name: unescaped.unwrap_or_else(|_| declaration.name.clone()),
            form: Form::Object,
            ..declaration
        })
    };
    Some(file.rows.iter().filter_map(declare).collect())
}
