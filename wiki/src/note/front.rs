//! Edits of single keys in front matter. Comments, quotes, order and list style stay as they are.
//!
//! Each edit is read back: unless the key has the value meant and every other key its old one,
//! the edit is refused.

use std::ops::Range;

use inkdex_formats::markdown::{Syntax, Value};
use serde_saphyr::granit_parser::{Event, Parser, StructureStyle};
use toml::de::DeTable;

use crate::error::WikiError;
use crate::note::dates;
use crate::note::page::Page;
use serde_json::Value as Json;
#[derive(Clone, Copy)]
enum ListStyle {
    /// `[a, b]`
    Flow,
    /// `- a`
    Block,
}

/// Where a top-level key and its value stand in the page.
pub(crate) struct Entry {
    pub key: Range<usize>,
    /// Empty, just after the colon, for a key with no value.
    pub value: Range<usize>,
    list: Option<ListStyle>,
    items: Vec<(String, Range<usize>)>,
}

impl Page {
    /// The language of the front matter, or that which new front matter gets.
    pub(crate) fn syntax(&self) -> Syntax {
        self.markdown.front_matter.as_ref().map_or(Syntax::Yaml, |front| front.syntax)
    }

    /// The top-level keys in their order.
    pub(crate) fn entries(&self) -> Vec<(String, Entry)> {
        match &self.markdown.front_matter {
            None => Vec::new(),
            Some(front) if front.syntax == Syntax::Toml => self.toml_entries(front.yaml.clone()),
            Some(front) => self.yaml_entries(front.yaml.clone()),
        }
    }

    fn toml_entries(&self, inner: Range<usize>) -> Vec<(String, Entry)> {
        let Ok(table) = DeTable::parse(&self.text[inner.clone()]) else { return Vec::new() };
        let placed = |span: Range<usize>| inner.start + span.start..inner.start + span.end;
        let entries = table.get_ref().iter().map(|(key, value)| {
            let list = value.get_ref().as_array();
            let items = list.into_iter().flat_map(|items| items.iter()).map(|item| {
                let written = &self.text[placed(item.span())];
                (item.get_ref().as_str().unwrap_or(written).to_owned(), placed(item.span()))
            });
            let entry = Entry {
                key: placed(key.span()),
                value: placed(value.span()),
                items: items.collect(),
                list: list.map(|_| ListStyle::Flow),
            };
            (key.get_ref().to_string(), entry)
        });
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|(_, entry)| entry.key.start);
        entries
    }

    fn yaml_entries(&self, inner: Range<usize>) -> Vec<(String, Entry)> {
        let mut entries: Vec<(String, Entry)> = Vec::new();
        let (mut depth, mut wants_key) = (0, true);
        for (event, span) in Parser::new_from_str(&self.text[inner.clone()]).map_while(Result::ok) {
            let span = span.byte_range().unwrap_or_default();
            let start = inner.start + span.start;
            let span = start..start + self.text[start..start + span.len()].trim_end().len();
            let outer = depth;
            let (mut scalar, mut list) = (None, None);
            match event {
                Event::Scalar { value, .. } => scalar = Some(value.into_owned()),
                Event::SequenceStart { style, .. } => {
                    (depth, list) = (
                        depth + 1,
                        Some(if style == StructureStyle::Flow {
                            ListStyle::Flow
                        } else {
                            ListStyle::Block
                        }),
                    )
                }
                Event::MappingStart { .. } => depth += 1,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => depth -= 1,
                Event::Alias { .. } => {}
                _ => continue,
            }
            if outer == 1 && depth == 1 && wants_key {
                let colon = self.after_colon(&span);
                let entry = Entry { key: span, value: colon..colon, list: None, items: Vec::new() };
                entries.push((scalar.unwrap_or_default(), entry));
                wants_key = false;
            } else if let Some((_, entry)) = entries.last_mut().filter(|_| depth > 0) {
                if outer == 1 {
                    entry.list = list;
                }
                // The start and end of a block, and an absent value, take up no text.
                if !span.is_empty() && span.start >= entry.value.end {
                    let start = if entry.value.is_empty() { span.start } else { entry.value.start };
                    entry.value = start..span.end;
                    entry.items.extend(scalar.filter(|_| outer == 2).map(|item| (item, span)));
                }
                wants_key = depth == 1;
            }
        }
        entries
    }

    fn after_colon(&self, key: &Range<usize>) -> usize {
        key.end + self.text[key.end..].find([':', '=']).map_or(0, |at| at + 1)
    }

    pub(crate) fn entry(&self, key: &str) -> Option<Entry> {
        let mut entries = self.entries().into_iter();
        entries.find(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, entry)| entry)
    }

    /// The lines that a key and its value take up.
    pub(crate) fn lines_of(&self, entry: &Entry) -> Range<usize> {
        self.line_around(entry.key.start).start..self.line_around(entry.value.end).end
    }

    pub(crate) fn set_text(&self, key: &str, value: &str) -> Result<Self, WikiError> {
        self.set(key, &scalar(value, self.syntax()), Value::Text(value.to_owned()))
    }

    /// Sets a date or a timestamp, in quotes only if the old one was or JSON needs them.
    pub(crate) fn set_plain(&self, key: &str, value: &str) -> Result<Self, WikiError> {
        let old = self.entry(key).and_then(|entry| self.text[entry.value].chars().next());
        let needs_quotes = self.syntax() == Syntax::Json && value.parse::<u64>().is_err();
        let quote = old.filter(|quote| matches!(quote, '"' | '\'')).or(needs_quotes.then_some('"'));
        let quote = quote.map(String::from).unwrap_or_default();
        self.set(key, &format!("{quote}{value}{quote}"), Value::Text(value.to_owned()))
    }

    pub(crate) fn set_list(&self, key: &str, items: &[String]) -> Result<Self, WikiError> {
        self.set_value(key, &Json::from(items))
    }

    /// Sets a value of any type: `true` and `"true"` stay apart.
    pub(crate) fn set_value(&self, key: &str, value: &Json) -> Result<Self, WikiError> {
        let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let is_flat = |item: &Json| !item.is_array() && !item.is_object();
        let read_back = match value {
            Json::String(day) if dates::is_date(day) => return self.set_plain(key, day),
            Json::Null => Value::Empty,
            Json::Array(items) if items.iter().all(is_flat) => {
                Value::List(items.iter().filter(|item| !item.is_null()).map(text).collect())
            }
            Json::Array(_) | Json::Object(_) => Value::Map,
            scalar => Value::Text(text(scalar)),
        };
        self.set(key, &written(value, self.syntax()), read_back)
    }

    /// Adds items to a key that is a list already, in that list's style.
    pub(crate) fn extend_list(&self, key: &str, added: &[String]) -> Result<Self, WikiError> {
        let entry = self.entry(key);
        let all = [self.properties.items(key), added].concat();
        let Some((list, last)) = entry.as_ref().and_then(|e| Some((e.list?, &e.items.last()?.1)))
        else {
            return self.set_list(key, &all);
        };
        let line = self.line_around(last.start);
        let (at, before, after) = match list {
            ListStyle::Flow => (last.end, ", ".to_owned(), ""),
            ListStyle::Block => {
                let indent = self.text[line].split('-').next().unwrap_or_default();
                (self.line_around(last.end).end, format!("{indent}- "), "\n")
            }
        };
        let items = added.iter().map(|item| scalar(item, self.syntax()));
        let items: String = items.map(|item| format!("{before}{item}{after}")).collect();
        self.checked(key, Value::List(all), self.replaced(at..at, &items))
    }

    /// Takes the first item that is `unwanted` out of a list, if there is one.
    pub(crate) fn remove_item(
        &self,
        key: &str,
        unwanted: impl Fn(&str) -> bool,
    ) -> Result<Option<Self>, WikiError> {
        let Some(Entry { list: Some(list), items, .. }) = self.entry(key) else { return Ok(None) };
        let Some(nth) = items.iter().position(|(item, _)| unwanted(item)) else { return Ok(None) };
        let mut rest = self.properties.items(key).to_vec();
        rest.iter().position(|item| unwanted(item)).map(|at| rest.remove(at));
        let item = &items[nth].1;
        let gone = match (list, items.get(nth + 1)) {
            _ if rest.is_empty() => return self.set_list(key, &[]).map(Some),
            (ListStyle::Block, _) => {
                self.line_around(item.start).start..self.line_around(item.end).end
            }
            (ListStyle::Flow, Some((_, next))) => {
                // A comment between the two stays.
                let between = &self.text[item.end..next.start];
                item.start..item.end + between.find('#').unwrap_or(between.len())
            }
            (ListStyle::Flow, None) => items[nth.saturating_sub(1)].1.end..item.end,
        };
        self.checked(key, Value::List(rest), self.replaced(gone, "")).map(Some)
    }

    /// Adds whole lines at the end of YAML front matter, which is made if need be.
    pub(crate) fn with_front_lines(&self, lines: &str) -> Self {
        match &self.markdown.front_matter {
            Some(front) => self.replaced(front.yaml.end..front.yaml.end, lines),
            None => self.replaced(0..0, &format!("---\n{lines}---\n")),
        }
    }

    /// Adds a key after the others.
    fn with_entry(&self, key: &str, value: &str) -> Self {
        let inner = self.markdown.front_matter.as_ref().map_or(0..0, |front| front.yaml.clone());
        let (entries, key) = (self.entries(), written_key(key, self.syntax()));
        let (at, text) = match (self.syntax(), entries.last()) {
            (Syntax::Yaml, _) => return self.with_front_lines(&format!("{key}: {value}\n")),
            (Syntax::Json, None) => {
                let brace = self.text[inner.clone()].find('{').unwrap_or_default();
                (inner.start + brace + 1, format!("{key}: {value}"))
            }
            (Syntax::Json, Some((_, last))) => {
                let indent = &self.text[self.lines_of(last).start..last.key.start];
                let gap = if indent.trim().is_empty() { format!("\n{indent}") } else { " ".into() };
                (last.value.end, format!(",{gap}{key}: {value}"))
            }
            (Syntax::Toml, _) => {
                // Below a table's header, the key would be that table's.
                let lines = entries.iter().map(|(_, entry)| self.lines_of(entry));
                let top =
                    lines.take_while(|lines| !self.text[lines.clone()].trim().starts_with('['));
                (top.last().map_or(inner.start, |lines| lines.end), format!("{key} = {value}\n"))
            }
        };
        self.replaced(at..at, &text)
    }

    fn set(&self, key: &str, written: &str, value: Value) -> Result<Self, WikiError> {
        self.check_front_matter()?;
        if self.properties.get(key) == Some(&value) && value != Value::Map {
            return Ok(self.clone());
        }
        let edited = match self.entry(key) {
            None => self.with_entry(key, written),
            Some(Entry { key, mut value, list, .. }) => {
                // A template's list of one bare dash has a value that the parser gives no place.
                if let Some(rest) = self.text[value.end..]
                    .trim_start()
                    .strip_prefix('-')
                    .filter(|rest| list.is_some() && !rest.starts_with('-'))
                {
                    value.end = self.text.len() - rest.len();
                }
                let colon = self.after_colon(&key);
                let gap = self.text.get(colon..value.start).unwrap_or_default();
                let gap =
                    if !gap.is_empty() && gap.trim_matches(' ').is_empty() { gap } else { " " };
                self.replaced(colon..value.end.max(colon), &format!("{gap}{written}"))
            }
        };
        self.checked(key, value, edited)
    }

    fn checked(&self, key: &str, value: Value, edited: Self) -> Result<Self, WikiError> {
        let is_other = |(known, _): &&(String, Value)| !known.eq_ignore_ascii_case(key);
        let others = self.properties.0.iter().filter(is_other);
        let is_right = edited.properties.get(key) == Some(&value)
            && others.eq(edited.properties.0.iter().filter(is_other));
        is_right.then_some(edited).ok_or_else(|| WikiError::KeyNotEditable { key: key.to_owned() })
    }
}

/// `value` on one line.
fn written(value: &Json, syntax: Syntax) -> String {
    match value {
        Json::String(text) => scalar(text, syntax),
        Json::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(|one| written(one, syntax))).join(", "))
        }
        Json::Object(entries) => {
            let mark = if syntax == Syntax::Toml { " =" } else { ":" };
            let entries = entries.iter().map(|(key, value)| {
                format!("{}{mark} {}", written_key(key, syntax), written(value, syntax))
            });
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        _ => value.to_string(),
    }
}

fn written_key(key: &str, syntax: Syntax) -> String {
    let is_bare = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if syntax == Syntax::Toml && is_bare { key.to_owned() } else { scalar(key, syntax) }
}

/// `text` in a form that every reader takes for that text.
fn scalar(text: &str, syntax: Syntax) -> String {
    const WORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let is_plain = syntax == Syntax::Yaml
        && text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " -_/.".contains(c))
        && !WORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_plain {
        return text.to_owned();
    }
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        '\0'..='\x1f'
        | '\x7f'..='\u{9f}'
        | '\u{2028}'
        | '\u{2029}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_stays_text() {
        let mut random = fastrand::Rng::with_seed(5);
        let pieces = [
            "a", " ", ": ", "\"", "'", "\n", "---", "#", "[", ",", "\\", "灯", "\u{85}", "no",
            "007", "&", "\t",
        ];
        let page = Page::new("---\nid: 007 # kept\ntitle: |\n  old\ntags:\n- x\n---\n");
        for _ in 0..300 {
            let text: String =
                (0..random.usize(1..5)).map(|_| random.choice(pieces).unwrap()).collect();
            let tags = [text.clone()];
            let edited = page.set_text("title", &text).unwrap().extend_list("tags", &tags).unwrap();
            assert_eq!(edited.properties.items("title"), tags);
            assert_eq!(edited.properties.items("tags"), ["x", &text]);
            assert!(edited.text.starts_with("---\nid: 007 # kept\n"));
        }
    }
}
