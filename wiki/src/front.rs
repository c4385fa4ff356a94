//! Edits of single keys in front matter. Comments, quotes, order and list style stay as they are.
//!
//! Each edit is read back: unless the key has the value meant and every other key its old one,
//! the edit is refused.

use std::ops::Range;

use inkdex_pipeline::markdown::Value;
use serde_saphyr::granit_parser::{Event, Parser, StructureStyle};

use crate::{Page, WikiError};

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
    value: Range<usize>,
    list: Option<ListStyle>,
    items: Vec<(String, Range<usize>)>,
}

impl Page {
    pub(crate) fn entries(&self) -> Vec<(String, Entry)> {
        let Some(front) = &self.markdown.front_matter else { return Vec::new() };
        let mut entries: Vec<(String, Entry)> = Vec::new();
        let (mut depth, mut wants_key) = (0, true);
        for (event, span) in
            Parser::new_from_str(&self.text[front.yaml.clone()]).map_while(Result::ok)
        {
            let span = span.byte_range().unwrap_or_default();
            let start = front.yaml.start + span.start;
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
        key.end + self.text[key.end..].find(':').map_or(0, |at| at + 1)
    }

    pub(crate) fn entry(&self, key: &str) -> Option<Entry> {
        let mut entries = self.entries().into_iter();
        entries.find(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, entry)| entry)
    }

    /// The lines that a key and its value take up.
    pub(crate) fn lines_of(&self, entry: &Entry) -> &str {
        &self.text[self.line_around(entry.key.start).start..self.line_around(entry.value.end).end]
    }

    pub(crate) fn set_text(&self, key: &str, value: &str) -> Result<Self, WikiError> {
        self.set(key, &scalar(value), Value::Text(value.to_owned()))
    }

    /// For a date or a number, which must not be quoted unless it was.
    pub(crate) fn set_plain(&self, key: &str, value: &str) -> Result<Self, WikiError> {
        let old = self.entry(key).and_then(|entry| self.text[entry.value].chars().next());
        let quote =
            old.filter(|quote| matches!(quote, '"' | '\'')).map(String::from).unwrap_or_default();
        self.set(key, &format!("{quote}{value}{quote}"), Value::Text(value.to_owned()))
    }

    pub(crate) fn set_list(&self, key: &str, items: &[String]) -> Result<Self, WikiError> {
        let written: Vec<String> = items.iter().map(|item| scalar(item)).collect();
        self.set(key, &format!("[{}]", written.join(", ")), Value::List(items.to_vec()))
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
        let items: String =
            added.iter().map(|item| format!("{before}{}{after}", scalar(item))).collect();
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
            (ListStyle::Flow, Some((_, next))) => item.start..next.start,
            (ListStyle::Flow, None) => items[nth.saturating_sub(1)].1.end..item.end,
        };
        self.checked(key, Value::List(rest), self.replaced(gone, "")).map(Some)
    }

    /// Adds whole lines at the end of the front matter, which is made if need be.
    pub(crate) fn with_front_lines(&self, lines: &str) -> Self {
        match &self.markdown.front_matter {
            Some(front) => self.replaced(front.yaml.end..front.yaml.end, lines),
            None => self.replaced(0..0, &format!("---\n{lines}---\n")),
        }
    }

    fn set(&self, key: &str, written: &str, value: Value) -> Result<Self, WikiError> {
        self.check_front_matter()?;
        if self.properties.get(key) == Some(&value) {
            return Ok(self.clone());
        }
        let edited = match self.entry(key) {
            None => self.with_front_lines(&format!("{key}: {written}\n")),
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
                let gap = &self.text[colon..value.start];
                let gap =
                    if !gap.is_empty() && gap.trim_matches(' ').is_empty() { gap } else { " " };
                self.replaced(colon..value.end, &format!("{gap}{written}"))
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

/// `text` as YAML that every reader takes for that text.
fn scalar(text: &str) -> String {
    const WORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let is_plain = text.starts_with(char::is_alphabetic)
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
