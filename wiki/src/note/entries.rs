//! Where the keys and values of front matter stand in a note's text.

use std::ops::Range;

use inkdex_formats::markdown::Syntax;
use serde_saphyr::granit_parser::{Event, Parser, StructureStyle};
use toml::de::DeTable;

use crate::note::page::Page;

/// How a list is written.
#[derive(Clone, Copy)]
pub(crate) enum ListStyle {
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
    pub list: Option<ListStyle>,
    /// The scalars of a list, each with its place.
    pub items: Vec<(String, Range<usize>)>,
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

    pub(crate) fn after_colon(&self, key: &Range<usize>) -> usize {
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
}
