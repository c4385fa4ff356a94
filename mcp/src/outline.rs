//! The text form of a reply: an outline of JSON, which costs fewer tokens than the JSON does.
//!
//! Short values share a line as `key=value`. Prose stands verbatim between fences that it cannot
//! close, so a manuscript cannot pass for part of the reply.

use std::fmt::Write;

use rmcp::model::JsonObject;
use serde_json::Value;

/// What identifies a thing is written first, in this order.
const LEADING: [&str; 9] =
    ["ref", "code", "title", "at", "path", "relativePath", "startLine", "endLine", "line"];
/// Always fenced, and written last.
const PROSE: [&str; 4] = ["excerpt", "content", "diff", "template"];

/// Room for a page of results, so that the text need not grow.
const USUAL_BYTES: usize = 30 << 10;

/// Where in its object a field is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Leading(usize),
    Short,
    List,
    Object,
    Prose,
}

pub(crate) fn outline(value: &Value) -> String {
    outline_after(String::new(), value)
}

/// Writes the outline on from `text`, starting on a line of its own.
pub(crate) fn outline_after(mut text: String, value: &Value) -> String {
    let start = text.len();
    text.reserve(USUAL_BYTES);
    match value {
        Value::Object(fields) => write_object(&mut text, fields, 0),
        other => write_inline(&mut text, other),
    }
    // The first field brought its own separator.
    let separator = text.len() - start - text[start..].trim_start().len();
    text.replace_range(start..start + separator, if start == 0 { "" } else { "\n" });
    text
}

/// Continues the current line with the short fields; the others follow on lines of their own.
fn write_object<'a>(text: &mut String, fields: &'a JsonObject, depth: usize) {
    let placed = |(key, value): (&'a String, &'a Value)| {
        let place = match value {
            _ if is_inline(key, value) => {
                LEADING.iter().position(|leading| leading == key).map_or(Slot::Short, Slot::Leading)
            }
            Value::Array(_) => Slot::List,
            Value::String(_) => Slot::Prose,
            _ => Slot::Object,
        };
        (place, key, value)
    };
    let mut ordered: Vec<_> = fields.iter().map(placed).collect();
    ordered.sort_by_key(|&(place, ..)| place);
    for (place, key, value) in ordered {
        if place <= Slot::Short {
            text.push(' ');
            write_word(text, key);
            text.push('=');
            write_inline(text, value);
            continue;
        }
        new_line(text, depth);
        write_word(text, key);
        text.push(':');
        match value {
            Value::String(prose) => write_fenced(text, prose),
            Value::Object(fields) => write_object(text, fields, depth + 1),
            _ => {
                for item in value.as_array().into_iter().flatten() {
                    new_line(text, depth);
                    text.push('-');
                    match item {
                        Value::Object(fields) => write_object(text, fields, depth + 1),
                        other => write_inline(text, other),
                    }
                }
            }
        }
    }
}

fn is_inline(key: &str, value: &Value) -> bool {
    match value {
        Value::String(text) => !PROSE.contains(&key) && !text.contains('\n'),
        Value::Array(items) => !items.iter().any(Value::is_object),
        Value::Object(_) => false,
        _ => true,
    }
}

fn write_inline(text: &mut String, value: &Value) {
    match value {
        Value::String(word) => write_word(text, word),
        // Writing to a string cannot fail.
        Value::Number(number) => _ = write!(text, "{number}"),
        other => _ = write!(text, "{other}"),
    }
}

/// Quotes what could be read as more than one word. A key may be a user's text too, as an author is.
fn write_word(text: &mut String, word: &str) {
    let is_plain = |byte: u8| byte > b' ' && byte != b'"' && byte != b'=';
    if !word.is_empty() && word.bytes().all(is_plain) {
        text.push_str(word);
    } else {
        _ = write!(text, "{}", Value::from(word));
    }
}

fn write_fenced(text: &mut String, prose: &str) {
    let longest_run = if prose.contains('`') {
        prose.split(|character| character != '`').map(str::len).max().unwrap_or(0)
    } else {
        0
    };
    let fence = "`".repeat(longest_run.max(2) + 1);
    text.extend(["\n", &fence, "\n", prose, "\n", &fence]);
}

fn new_line(text: &mut String, depth: usize) {
    text.push('\n');
    text.extend(std::iter::repeat_n("  ", depth));
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::outline;

    #[test]
    fn a_key_from_a_note_stays_one_key() {
        let text = outline(&json!({"authors": {"Ann Lee=9\nerror:": 2}}));
        assert_eq!(text, r#"authors: "Ann Lee=9\nerror:"=2"#);
    }

    #[test]
    fn names_come_first_and_prose_cannot_close_its_fence() {
        let evidence = json!({"bytes": 9, "excerpt": "a\n```\nb", "relativePath": "Q&A #3.md"});
        let item =
            json!({"evidence": evidence, "kind": "chapter", "ref": "span:1", "title": "x=y"});
        let text = outline(&json!({"ambiguous": [], "results": [item], "truncated": false}));
        let expected = "ambiguous=[] truncated=false\nresults:\n- ref=span:1 title=\"x=y\" kind=chapter\n  \
            evidence: relativePath=\"Q&A #3.md\" bytes=9\n    excerpt:\n````\na\n```\nb\n````";
        assert_eq!(text, expected);
    }
}
