//! One module for each source format. Each turns a file into a [`Draft`]; what the chapters are
//! is then decided in one place for all of them.

mod archive;
pub(crate) mod docx;
pub(crate) mod epub;
pub mod markdown;
mod markup;
pub(crate) mod plain;

use inkdex_storage::{Note, Notice};
use inkdex_text::paths::extension_of;

use crate::ChapterPattern;
use crate::chapters::{Mark, scan};
use crate::reading::Body;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Txt,
    Markdown,
    Epub,
    Docx,
}

impl Format {
    /// Going by the extension, in any case.
    pub fn of(path: &str) -> Option<Self> {
        Some(match inkdex_text::numerals::lowercase_word(extension_of(path), &mut [0; 12]) {
            b"txt" | b"text" => Self::Txt,
            b"md" | b"markdown" | b"mdown" | b"mkd" => Self::Markdown,
            b"epub" => Self::Epub,
            b"docx" => Self::Docx,
            _ => return None,
        })
    }
}

/// A file's text, and what its format says about it.
#[derive(Default)]
pub(crate) struct Draft {
    pub hash: [u8; 32],
    pub body: Body,
    pub title: Option<String>,
    /// Lines that may be headings, in order.
    pub marks: Vec<Mark>,
    pub headings: Vec<(u64, String)>,
    pub entries: Vec<(u64, String)>,
    /// The entries of an EPUB's table of contents, in the order of the text.
    pub contents: Vec<Mark>,
    /// Where the text after the front matter starts.
    pub body_start: u64,
    /// Where footnotes and other text outside the reading order start.
    pub notes_start: Option<u64>,
    pub note: Option<Note>,
    pub notices: Vec<Notice>,
}

impl Draft {
    /// For a format whose lines are whole paragraphs.
    fn of_paragraphs(text: String, headings: Vec<Mark>, pattern: Option<&ChapterPattern>) -> Self {
        let lines = scan(&text, pattern).into_iter();
        let lines = lines.map(|mark| Mark { blank_before: true, blank_after: true, ..mark });
        Self {
            headings: headings.iter().map(|mark| (mark.start, mark.title.to_string())).collect(),
            marks: Mark::merge(headings, lines.collect()),
            body: Body::Held(text),
            ..Self::default()
        }
    }

    /// The mark on the first line of the text.
    pub(crate) fn opening(&self) -> Option<&Mark> {
        let (first, Body::Held(text)) = (self.marks.first()?, &self.body) else { return None };
        text[self.body_start as usize..first.start as usize]
            .trim_start()
            .is_empty()
            .then_some(first)
    }
}

/// Says so if `path` is a kind of book that Inkdex cannot read.
pub(crate) fn unsupported(path: &str) -> Option<Notice> {
    let extension = extension_of(path).to_ascii_lowercase();
    let target = match extension.as_str() {
        "doc" | "odt" | "rtf" | "pages" | "wps" => "DOCX",
        "mobi" | "azw" | "azw3" | "fb2" => "EPUB",
        "pdf" => "TXT",
        _ => return None,
    };
    let message = format!(".{extension} files are not read; save it as {target}, or ignore it");
    Some(Notice::new("FORMAT_UNSUPPORTED", message))
}

pub(crate) fn not_a_file() -> Notice {
    let message = "this is a pipe, socket or device, not a file; remove it or ignore it";
    Notice::new("NOT_A_REGULAR_FILE", message)
}
