//! What a format makes of a file.

use inkdex_text::{Note, Notice};
use regex::Regex;

use crate::Manifest;
use crate::body::Body;
use crate::chapters::Stated;
use crate::heading_line::{HeadingLine, scan};

/// A file's text, and what its format says about it. Offsets are in bytes of the text.
#[derive(Default)]
pub struct Content {
    /// A hash that changes whenever the source's bytes do.
    pub hash: [u8; 32],
    /// The text.
    pub body: Body,
    /// The title that the file states.
    pub title: Option<String>,
    /// The lines that may be headings, in order.
    pub marks: Vec<HeadingLine>,
    /// The start and the title of each line that the format marks as a heading.
    pub headings: Vec<(u64, String)>,
    /// In a book that is an archive of files, the start and the name of each.
    pub entries: Vec<(u64, String)>,
    /// The file's own table of contents, in the order of the text.
    pub contents: Vec<HeadingLine>,
    /// The parts and chapters that the format states outright, in order.
    pub stated: Vec<Stated>,
    /// Notes are kept in this format too, so the headings of a short file are only sections.
    pub may_be_note: bool,
    /// Where the text after the front matter starts.
    pub body_start: u64,
    /// Where footnotes and other text outside the reading order start.
    pub notes_start: Option<u64>,
    /// The properties and links of a Markdown file.
    pub note: Option<Note>,
    /// The order and kinds that a writing tool gives to files, if this is the tool's list of them.
    pub manifest: Option<Manifest>,
    /// The problems that did not stop the file from being read.
    pub notices: Vec<Notice>,
}

impl Content {
    /// The content of a format whose lines are whole paragraphs.
    pub(crate) fn of_paragraphs(
        text: String,
        headings: Vec<HeadingLine>,
        pattern: Option<&Regex>,
    ) -> Self {
        let lines = scan(&text, pattern).into_iter();
        let lines = lines.map(|mark| HeadingLine { blank_before: true, blank_after: true, ..mark });
        Self {
            headings: headings.iter().map(|mark| (mark.start, mark.title.to_string())).collect(),
            marks: HeadingLine::merge(headings, lines.collect()),
            body: Body::Held(text),
            ..Self::default()
        }
    }

    /// The content of a text that has `headings` in its markup, and settings above `body_start`.
    pub(crate) fn of_marked_up(
        text: String,
        body_start: usize,
        mut headings: Vec<HeadingLine>,
        pattern: Option<&Regex>,
    ) -> Self {
        let body_start = body_start as u64;
        headings.dedup_by_key(|line| line.start);
        let mut lines = scan(&text, pattern);
        lines.retain(|line| line.start >= body_start);
        Self {
            headings: headings.iter().map(|line| (line.start, line.title.to_string())).collect(),
            marks: HeadingLine::merge(headings, lines),
            may_be_note: true,
            body_start,
            body: Body::Held(text),
            ..Self::default()
        }
    }

    /// The first line of the text, if that may be a heading.
    pub fn opening(&self) -> Option<&HeadingLine> {
        let (first, Body::Held(text)) = (self.marks.first()?, &self.body) else { return None };
        text[self.body_start as usize..first.start as usize]
            .trim_start()
            .is_empty()
            .then_some(first)
    }
}
