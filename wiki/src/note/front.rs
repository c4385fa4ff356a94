//! Edits of single keys in front matter. Comments, quotes, order and list style stay as they are.
//!
//! Each edit is read back: unless the key has the value meant and every other key its old one,
//! the edit is refused.

use inkdex_formats::markdown::{Syntax, Value};

use crate::error::WikiError;
use crate::note::dates;
use crate::note::entries::{Entry, ListStyle};
use crate::note::page::Page;
use serde_json::Value as Json;
impl Page {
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
            Json::Null if self.syntax() == Syntax::Yaml => return self.set(key, "", Value::Empty),
            Json::Null => Value::Empty,
            Json::Array(items) if items.iter().all(is_flat) => {
                Value::List(items.iter().filter(|item| !item.is_null()).map(text).collect())
            }
            Json::Array(_) | Json::Object(_) => Value::Map,
            scalar => Value::Text(text(scalar)),
        };
        let block = self.entry(key).filter(|entry| matches!(entry.list, Some(ListStyle::Block)));
        match (block.as_ref().and_then(|entry| entry.items.first()), value.as_array()) {
            (Some((_, first)), Some(items)) if !items.is_empty() => {
                let indent =
                    self.text[self.line_around(first.start)].split('-').next().unwrap_or_default();
                let lines =
                    items.iter().map(|item| format!("\n{indent}- {}", written(item, Syntax::Yaml)));
                self.set(key, &lines.collect::<String>(), read_back)
            }
            _ => self.set(key, &written(value, self.syntax()), read_back),
        }
    }

    /// Removes a key, and the front matter itself if nothing is left in it.
    pub(crate) fn without_key(&self, key: &str) -> Result<Self, WikiError> {
        let entries = self.entries();
        let Some(nth) = entries.iter().position(|(known, _)| known.eq_ignore_ascii_case(key))
        else {
            return Ok(self.clone());
        };
        let entry = &entries[nth].1;
        let gone = match (self.syntax(), entries.get(nth + 1), nth.checked_sub(1)) {
            (Syntax::Json, Some((_, next)), _) => entry.key.start..next.key.start,
            (Syntax::Json, None, Some(before)) => entries[before].1.value.end..entry.value.end,
            (Syntax::Json, None, None) => entry.key.start..entry.value.end,
            _ => self.lines_of(entry),
        };
        let page = self.checked(key, None, self.replaced(gone, ""))?;
        Ok(match &page.markdown.front_matter {
            Some(front) if page.text[front.yaml.clone()].trim().is_empty() => {
                page.replaced(0..page.body().start, "")
            }
            _ => page,
        })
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
        self.checked(key, Some(Value::List(all)), self.replaced(at..at, &items))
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
        self.checked(key, Some(Value::List(rest)), self.replaced(gone, "")).map(Some)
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
            (Syntax::Yaml, _) => {
                return self
                    .with_front_lines(&(format!("{key}: {value}").trim_end().to_owned() + "\n"));
            }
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
        // `7` and `"7"` read back alike, but are not the same value.
        let is_typed = |text: &str| {
            serde_json::from_str::<Json>(text)
                .is_ok_and(|value| !value.is_string() && !value.is_array())
        };
        let is_retyped = || {
            self.entry(key).is_some_and(|old| is_typed(&self.text[old.value]) != is_typed(written))
        };
        if self.properties.get(key) == Some(&value) && value != Value::Map && !is_retyped() {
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
                let gap = if written.starts_with('\n') || written.is_empty() { "" } else { gap };
                self.replaced(colon..value.end.max(colon), &format!("{gap}{written}"))
            }
        };
        self.checked(key, Some(value), edited)
    }

    fn checked(&self, key: &str, value: Option<Value>, edited: Self) -> Result<Self, WikiError> {
        let is_other = |(known, _): &&(String, Value)| !known.eq_ignore_ascii_case(key);
        let others = self.properties.0.iter().filter(is_other);
        let is_right = edited.fault.is_none()
            && edited.properties.get(key) == value.as_ref()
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
