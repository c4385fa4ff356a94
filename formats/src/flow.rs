//! Builds the text of an ODT or RTF document: one line for each paragraph, so that line numbers are
//! paragraph numbers, and the notes after the last.

use std::rc::Rc;

use regex::Regex;

use crate::Content;
use crate::typeset::{Block, Look, Purpose, Typeset, may_be_title};
use crate::xml::{is_note_number, raised};

/// How a run of text is set.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Run {
    /// In half-points.
    pub size: u16,
    pub bold: bool,
    pub raised: bool,
}

/// How a paragraph is set.
#[derive(Clone, Default)]
pub(crate) struct Paragraph {
    pub style: Rc<str>,
    pub purpose: Purpose,
    pub centred: bool,
    pub starts_page: bool,
    /// What the program prints before it, such as `Chapter 3`.
    pub number: String,
}

/// The text so far.
#[derive(Default)]
pub(crate) struct Flow {
    text: String,
    /// Footnotes and endnotes, a line for each paragraph.
    pub notes: String,
    typeset: Typeset,
    /// Where the open paragraph starts, and whether a page break comes before it.
    start: usize,
    starts_page: bool,
    /// What all the words of its first line have in common, once it has any.
    run: Option<Run>,
    /// Where that line ends, if a line break ends it.
    first_line_end: Option<usize>,
}

impl Flow {
    /// Adds `words`, which hold no line end, to the open paragraph.
    pub(crate) fn write(&mut self, words: &str, run: Run) {
        if run.raised && is_note_number(words) {
            return self.text.push_str(&raised(words));
        }
        if self.first_line_end.is_none() && !words.trim_start().is_empty() {
            let before = self.run.unwrap_or(run);
            let (size, bold) = (before.size.min(run.size), before.bold && run.bold);
            self.run = Some(Run { size, bold, ..run });
        }
        self.text.push_str(words);
    }

    /// Breaks the line inside the open paragraph.
    pub(crate) fn break_line(&mut self) {
        if self.run.is_some() {
            self.first_line_end.get_or_insert(self.text.len());
            self.text.push(' ');
        }
    }

    /// Starts a page with the next paragraph that has text.
    pub(crate) fn break_page(&mut self) {
        self.starts_page = true;
    }

    /// Whether anything has been written since the last paragraph ended.
    pub(crate) fn is_in_paragraph(&self) -> bool {
        self.text.len() > self.start
    }

    pub(crate) fn end_paragraph(&mut self, paragraph: Paragraph) {
        let Paragraph { style, purpose, centred, starts_page, number } = paragraph;
        // A heading may share its paragraph with the prose below it.
        let is_above_prose = |end: &usize| !may_be_title(&self.text[*end..]);
        let end = self.first_line_end.take().filter(is_above_prose).unwrap_or(self.text.len());
        let Run { size, bold, .. } = self.run.take().unwrap_or_default();
        let block = Block {
            range: self.start..end,
            purpose,
            look: Look { style, size, bold, centred },
            number,
            starts_page: std::mem::take(&mut self.starts_page) || starts_page,
        };
        self.typeset.add(&self.text, block);
        self.text.push('\n');
        self.start = self.text.len();
    }

    pub(crate) fn into_content(mut self, pattern: Option<&Regex>) -> Content {
        if self.is_in_paragraph() {
            self.end_paragraph(Paragraph::default());
        }
        let notes_start = (!self.notes.trim().is_empty()).then_some(self.text.len() as u64);
        if notes_start.is_some() {
            self.text.extend([self.notes.trim_end(), "\n"]);
        }
        Content { notes_start, ..self.typeset.into_content(self.text, pattern) }
    }
}
