//! A note's decoded text, parsed by the same reader that indexes it.

use std::ops::Range;

use inkdex_formats::markdown::{FrontMatterError, Markdown, Properties};
use inkdex_storage::Note;

use crate::error::WikiError;

#[derive(Clone, Debug)]
pub struct Page {
    pub(crate) text: String,
    pub(crate) markdown: Markdown,
    /// Empty if the front matter is absent or invalid.
    pub(crate) properties: Properties,
    pub(crate) fault: Option<FrontMatterError>,
}

impl Page {
    /// Takes text as a caller sends it, with any line ends.
    pub fn new(text: &str) -> Self {
        Self::parse(as_decoded(text))
    }

    pub(crate) fn parse(text: String) -> Self {
        let markdown = Markdown::parse(&text);
        let (properties, fault) = match markdown.front_matter.as_ref().map(|f| f.properties(&text))
        {
            Some(Ok(properties)) => (properties, None),
            unread => (Properties::default(), unread.and_then(Result::err)),
        };
        Self { text, markdown, properties, fault }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn note(&self) -> Note {
        let note = self.markdown.note(&self.text, &self.properties);
        Note { bad_front_matter: self.fault.is_some(), ..note }
    }

    pub(crate) fn check_front_matter(&self) -> Result<(), WikiError> {
        self.fault.clone().map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// Everything after the front matter and the blank lines that follow it.
    pub(crate) fn body(&self) -> Range<usize> {
        let body = self.text[self.markdown.body_start..].trim_start_matches('\n');
        self.text.len() - body.len()..self.text.len()
    }

    pub(crate) fn line_at(&self, offset: usize) -> u32 {
        1 + line_ends(&self.text[..offset])
    }

    /// The lines of many offsets, in order.
    pub(crate) fn lines_at(&self, offsets: &[usize]) -> Vec<u32> {
        let (mut offsets, mut line, mut counted) = (offsets.to_vec(), 1, 0);
        offsets.sort_unstable();
        let lines = offsets.into_iter().map(|offset| {
            line += line_ends(&self.text[std::mem::replace(&mut counted, offset)..offset]);
            line
        });
        lines.collect()
    }

    /// The whole line around `offset`, with its line end.
    pub(crate) fn line_around(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[offset..].find('\n').map_or(self.text.len(), |end| offset + end + 1)
    }

    /// Whether the line around `offset` is a row of a table, where a pipe must be escaped.
    pub(crate) fn is_table_row(&self, offset: usize) -> bool {
        self.text[self.line_around(offset)].trim_start_matches([' ', '>']).starts_with('|')
    }

    pub(crate) fn replaced(&self, range: Range<usize>, with: &str) -> Self {
        self.with_edits([(range, with.to_owned())])
    }

    /// Applies edits that are in order and do not overlap.
    pub(crate) fn with_edits(
        &self,
        edits: impl IntoIterator<Item = (Range<usize>, String)>,
    ) -> Self {
        let (mut text, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (range, with) in edits {
            text.extend([&self.text[copied..range.start], &with]);
            copied = range.end;
        }
        Self::parse(text + &self.text[copied..])
    }
}

/// A caller's text in the form that decoding gives a file: no BOM, and LF line ends.
pub(crate) fn as_decoded(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn line_ends(text: &str) -> u32 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u32
}
