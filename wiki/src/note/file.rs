//! A note as it is stored, and the way back from edited text to its bytes.
//!
//! Invariant: a line that an edit leaves alone keeps its bytes, even those that are invalid in the
//! file's encoding, and the new bytes decode to exactly the new text.

use std::ops::Range;
use std::time::Instant;

use encoding_rs::{Encoding, GB18030, GBK, UTF_16BE, UTF_16LE};
use inkdex_formats::decode;
use inkdex_text::estimate_tokens;
use jiff::Timestamp;
use serde::Serialize;
use similar::{Algorithm, DiffTag};

use crate::error::WikiError;
use crate::hash;
use crate::history::journal::Step;
use crate::limits::{DIFF_TIME, MAX_NOTE_BYTES, PAGE_BYTES};
use crate::note::page::Page;

const PAGE_TOKENS: usize = 5_000;

pub struct NoteFile {
    pub path: String,
    pub page: Page,
    pub(crate) bytes: Vec<u8>,
    pub(crate) modified: Timestamp,
    declared: Option<&'static Encoding>,
    encoding: &'static Encoding,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NoteText {
    pub path: String,
    pub content: String,
    pub hash: String,
    /// Where `content` starts, if it is not the whole note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

impl NoteFile {
    pub(crate) fn new(
        path: String,
        bytes: Vec<u8>,
        modified: Timestamp,
        declared: Option<&'static Encoding>,
    ) -> Self {
        let decoded = decode(&bytes, declared);
        // GBK is decoded as GB18030, its superset, so it may be written as that too.
        let encoding = if decoded.encoding == GBK { GB18030 } else { decoded.encoding };
        let page = Page::parse(decoded.text.into_owned());
        Self { path, page, bytes, modified, declared, encoding }
    }

    pub fn hash(&self) -> String {
        hash::of_file(&self.bytes)
    }

    /// The note or one section of it, from `cursor` on, up to the size of one reply.
    pub fn read(&self, section: Option<&str>, cursor: Option<&str>) -> Result<NoteText, WikiError> {
        let text = self.page.text();
        let mut wanted = match section {
            Some(asked) => match Some(asked)
                .filter(|id| id.starts_with('^'))
                .and_then(|id| self.page.block(id))
            {
                Some(block) => block,
                None => self.page.section(asked)?.whole,
            },
            None => 0..text.len(),
        };
        if let Some(cursor) = cursor {
            let read = hash::find_part(cursor, text, std::iter::empty());
            let read = read.filter(|read| wanted.contains(&read.end));
            wanted.start = read.ok_or_else(|| self.stale())?.end;
        }
        let part = wanted.start..wanted.start + page_length(&text[wanted.clone()]);
        let is_whole = part.len() == text.len();
        let hash = if is_whole { self.hash() } else { hash::of_part(text, part.clone()) };
        let next_cursor = (part.end < wanted.end).then(|| hash.clone());
        Ok(NoteText {
            path: self.path.clone(),
            start_line: (!is_whole).then(|| self.page.line_at(part.start)),
            content: text[part.clone()].to_owned(),
            hash,
            next_cursor,
        })
    }

    /// Checks that `expected` is current, and that whoever holds it has seen what is `replaced`.
    pub fn check_seen(
        &self,
        expected: Option<&str>,
        replaced: Option<Range<usize>>,
    ) -> Result<(), WikiError> {
        let Some(expected) = expected.filter(|&hash| hash != self.hash()) else { return Ok(()) };
        let sections = self.page.markdown.headings.iter().map(|heading| heading.range.start);
        let seen = hash::find_part(expected, self.page.text(), sections);
        match (seen.ok_or_else(|| self.stale())?, replaced) {
            (seen, Some(replaced)) if replaced.start < seen.start || seen.end < replaced.end => {
                Err(WikiError::OutsidePart { path: self.path.clone() })
            }
            _ => Ok(()),
        }
    }

    fn stale(&self) -> WikiError {
        WikiError::Stale { path: self.path.clone() }
    }

    /// The step that gives this file the text of `edited`.
    pub(crate) fn step_to(&self, edited: &Page) -> Result<Step, WikiError> {
        let path = self.path.clone();
        if edited.text().len() as u64 > MAX_NOTE_BYTES {
            return Err(WikiError::TooLarge { path });
        }
        let bytes = self.spliced(edited.text());
        match bytes.filter(|bytes| decode(bytes, self.declared).text == edited.text()) {
            None => Err(WikiError::Encoding { path, encoding: self.encoding.name() }),
            after => Ok(Step { after, ..self.step_to_itself() }),
        }
    }

    /// The step that leaves this file as it is.
    pub(crate) fn step_to_itself(&self) -> Step {
        Step { before: Some(self.bytes.clone()), ..Step::creation(&self.path, self.bytes.clone()) }
    }

    fn spliced(&self, text: &str) -> Option<Vec<u8>> {
        let (bom, body) =
            self.bytes.split_at(Encoding::for_bom(&self.bytes).map_or(0, |(_, length)| length));
        let (feed, carriage_return) = (self.encode("\n"), self.encode("\r"));
        let stored = stored_lines(body, &feed, &carriage_return);
        let old: Vec<&str> = self.page.text().split('\n').collect();
        let new: Vec<&str> = text.split('\n').collect();
        let mut end =
            stored.iter().map(|line| line.end).find(|end| !end.is_empty()).unwrap_or(&feed);
        let mut bytes = bom.to_vec();
        let deadline = Some(Instant::now() + DIFF_TIME);
        for change in similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline)
        {
            let (tag, old_lines, new_lines) = change.as_tag_tuple();
            let replaced = stored.get(old_lines.clone())?;
            let is_kept = tag == DiffTag::Equal;
            // U+FFFD in a changed line may stand for bytes that it would overwrite.
            let is_lossy = |(text, line): (&&str, &Line)| {
                text.contains('\u{fffd}') && self.encode(text) != line.content
            };
            if !is_kept
                && new[new_lines.clone()].iter().any(|line| line.contains('\u{fffd}'))
                && old[old_lines].iter().zip(replaced).any(is_lossy)
            {
                return None;
            }
            for (nth, number) in new_lines.enumerate() {
                let line = replaced.get(nth);
                match line.filter(|_| is_kept) {
                    Some(line) => bytes.extend(line.content),
                    None => bytes.extend(self.encode(new[number])),
                }
                end = line.map(|line| line.end).filter(|end| !end.is_empty()).unwrap_or(end);
                if number + 1 < new.len() {
                    bytes.extend(end);
                }
            }
        }
        Some(bytes)
    }

    /// A character that the encoding lacks comes out wrong, which `step_to` then notices.
    fn encode(&self, text: &str) -> Vec<u8> {
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(text).0.into_owned()
        }
    }
}

struct Line<'a> {
    content: &'a [u8],
    /// Empty on the last line.
    end: &'a [u8],
}

fn stored_lines<'a>(bytes: &'a [u8], feed: &[u8], carriage_return: &[u8]) -> Vec<Line<'a>> {
    let (mut lines, mut start, mut at) = (Vec::new(), 0, 0);
    while at < bytes.len() {
        let mut end = at;
        for mark in [carriage_return, feed] {
            end += if bytes[end..].starts_with(mark) { mark.len() } else { 0 };
        }
        if end > at {
            lines.push(Line { content: &bytes[start..at], end: &bytes[at..end] });
            start = end;
        }
        at = end.max(at + feed.len());
    }
    lines.push(Line { content: &bytes[start..], end: &[] });
    lines
}

/// How much of `text` fits one reply, ending with a line unless the line is very long.
fn page_length(text: &str) -> usize {
    let mut length = text.floor_char_boundary(PAGE_BYTES);
    let tokens = estimate_tokens(&text[..length]);
    if tokens > PAGE_TOKENS {
        length = text.floor_char_boundary(length * PAGE_TOKENS / tokens);
    }
    let line_end =
        text[..length].rfind('\n').filter(|&end| length < text.len() && end > length / 2);
    line_end.map_or(length, |end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(bytes: &[u8], find: &str, replace: &str) -> Result<Vec<u8>, WikiError> {
        let file =
            NoteFile::new("a.md".into(), bytes.into(), Timestamp::MIN, Some(encoding_rs::BIG5));
        let page = Page::parse(file.page.text().replacen(find, replace, 1));
        Ok(file.step_to(&page)?.after.unwrap())
    }

    #[test]
    fn untouched_lines_keep_their_bytes_and_new_ones_follow_their_neighbours() {
        let mixed = edited(b"\xef\xbb\xbfa\r\nb\nbad \xff\rc", "a\n", "A\nnew\n").unwrap();
        assert_eq!(mixed, b"\xef\xbb\xbfA\r\nnew\r\nb\nbad \xff\rc");
        let utf16 = edited(b"\xff\xfe\n\x4e\r\0\n\0b\0", "b", "b\n").unwrap();
        assert_eq!(utf16, b"\xff\xfe\n\x4e\r\0\n\0b\0\r\0\n\0");
        assert_eq!(edited(b"\xa4\x40\n", "\n", "\n二\n").unwrap(), b"\xa4\x40\n\xa4\x47\n");
    }

    #[test]
    fn a_change_that_the_encoding_cannot_hold_is_refused() {
        assert!(matches!(edited(b"\xa4\x40 a", "a", "🌊"), Err(WikiError::Encoding { .. })));
        assert!(matches!(edited(b"\xef\xbb\xbfa \xff", "a", "b"), Err(WikiError::Encoding { .. })));
    }
}
