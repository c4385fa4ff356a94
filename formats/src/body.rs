//! A file's decoded text, in slices that can be indexed side by side.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use inkdex_text::{Document, Notice};

use crate::large::{LargeFile, Slice, count_lines};

const SLICE_BYTES: u64 = 1 << 20;

/// A file's decoded text, wherever it is kept.
pub enum Body {
    /// In memory.
    Held(String),
    /// In the file, which is too large to hold.
    OnDisk(LargeFile),
}

impl Default for Body {
    fn default() -> Self {
        Self::Held(String::new())
    }
}

impl Body {
    /// Its length in bytes.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Held(text) => text.len() as u64,
            Self::OnDisk(file) => file.len(),
        }
    }

    /// The bytes of white space that open the text.
    pub(crate) fn leading_blank(&self) -> u64 {
        match self {
            Self::Held(text) => (text.len() - text.trim_start().len()) as u64,
            Self::OnDisk(file) => file.leading_blank,
        }
    }

    /// A line start at or soon after `offset`, of a paragraph if one is near; else the end.
    pub(crate) fn break_after(&self, offset: u64) -> u64 {
        match self {
            Self::Held(text) => {
                let rest = text.as_bytes().get(offset as usize..).unwrap_or_default();
                let paragraph = memchr::memmem::find(&rest[..rest.len().min(4096)], b"\n\n");
                let end = paragraph.map(|at| at + 1).or_else(|| memchr::memchr(b'\n', rest));
                end.map_or(self.bytes(), |end| offset + end as u64 + 1)
            }
            Self::OnDisk(file) => file.break_after(offset),
        }
    }
}

/// A file's decoded text, divided into slices.
pub struct Text {
    body: Body,
    path: String,
    /// Where each slice starts, and then the end of the text.
    bounds: Vec<u64>,
    /// The line that each slice starts on, for held text.
    first_lines: Vec<u64>,
}

impl Text {
    /// Slices `body` where one of its `documents` starts, if one is near. `path` is for errors.
    ///
    /// Among the documents in reach, the hash of their titles chooses. So after an edit the slices
    /// end at the same chapters as before, and those that are unchanged need not be indexed again.
    pub fn new(body: Body, documents: &[(u64, Document)], path: &str) -> Self {
        let (mut bounds, mut first_lines) = (vec![0], vec![1]);
        let (mut start, mut line) = (0, 1);
        while body.bytes() - start > 2 * SLICE_BYTES {
            let first_from = |offset| documents.partition_point(|(at, _)| *at < start + offset);
            let near = &documents[first_from(SLICE_BYTES / 2)..first_from(SLICE_BYTES * 3 / 2)];
            let chosen =
                near.iter().min_by_key(|(_, it)| FixedState::default().hash_one(&it.title));
            let next = || {
                documents.get(first_from(SLICE_BYTES)).filter(|it| it.0 < start + 2 * SLICE_BYTES)
            };
            let end = chosen
                .or_else(next)
                .map_or_else(|| body.break_after(start + SLICE_BYTES), |it| it.0);
            if end == body.bytes() {
                break;
            }
            if let Body::Held(text) = &body {
                line += count_lines(&text[start as usize..end as usize]);
                first_lines.push(line);
            }
            bounds.push(end);
            start = end;
        }
        bounds.push(body.bytes());
        Self { body, path: path.to_owned(), bounds, first_lines }
    }

    /// The length of the whole text in bytes.
    pub fn bytes(&self) -> u64 {
        self.body.bytes()
    }

    /// The number of slices: at least 1, also for an empty file.
    pub fn slice_count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// One slice. Fails if a large file has changed since it was surveyed.
    pub fn slice(&self, index: usize) -> Result<Slice<'_>, Notice> {
        let (start, end) = (self.bounds[index], self.bounds[index + 1]);
        match &self.body {
            Body::Held(text) => {
                let text = text[start as usize..end as usize].into();
                Ok(Slice { start, first_line: self.first_lines[index], text })
            }
            Body::OnDisk(file) => file.slice(start..end).map_err(|notice| notice.at(&self.path)),
        }
    }
}
