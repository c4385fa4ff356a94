//! Finds the lines that may be headings.

use std::ops::Range;

use inkdex_text::{composed, numerals};
use regex::Regex;

use crate::heading::{self, Confidence, HeadingKind, Numbered, Style};

const MAX_HEADING_BYTES: usize = 512;
/// Holds a date such as 20260301, and leaves room to count on from it.
const MAX_CUSTOM_NUMBER: u64 = 999_999_999;
const MAX_TITLE_CHARS: usize = 200;
/// A file with more headings is data, not a book, and is read as if it had none.
pub(crate) const MAX_HEADINGS: usize = 500_000;

/// A line that may be a heading. Offsets are in bytes of the text.
#[derive(Clone, Debug)]
pub struct HeadingLine {
    /// Where the line starts.
    pub start: u64,
    /// Where the next line with text on it starts.
    pub next_text: u64,
    /// The line as it is shown.
    pub title: Box<str>,
    /// What it says, taken alone.
    pub heading: HeadingKind,
    /// The level that the format gives the heading; `None` for a line of plain text.
    pub level: Option<u8>,
    /// A blank line, or the start of the text, lies above it.
    pub blank_before: bool,
    /// A blank line, or the end of the text, lies below it.
    pub blank_after: bool,
}

/// The lines of `text` from `start` on, without their LF.
pub(crate) fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Range<usize>> {
    let from = start;
    let ends = memchr::memchr_iter(b'\n', &text.as_bytes()[from..]).map(move |end| from + end);
    let unended = (from < text.len() && !text.ends_with('\n')).then_some(text.len());
    ends.chain(unended).map(move |end| std::mem::replace(&mut start, end + 1)..end)
}

/// A heading as it is shown: on one line, of bounded length, without emphasis around it.
pub fn title(line: &str) -> String {
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    // Pandoc, Quarto and Leanpub do not print a heading's attributes: `{#fog}`, `{.wide}`, `{-}`.
    let attributes = line.strip_suffix('}').and_then(|open| open.rsplit_once(" {"));
    let attributes = attributes.filter(|(_, inside)| inside.starts_with(['#', '.', '-']));
    let line = attributes.map_or(line, |(title, _)| title.trim_end());
    let bare = line.trim_start_matches(['#', ' ']);
    let bare = ["**", "__", "*", "_"]
        .iter()
        .find_map(|mark| bare.strip_prefix(mark)?.strip_suffix(mark))
        .unwrap_or(if line.starts_with("# ") || line.starts_with("##") { bare } else { line });
    let end = bare.char_indices().nth(MAX_TITLE_CHARS).map_or(bare.len(), |(at, _)| at);
    bare[..end].replace('\n', " ")
}

fn custom(line: &str, pattern: Option<&Regex>) -> Option<HeadingKind> {
    let pattern = pattern?;
    let line = composed(line);
    let groups = pattern.is_match(&line).then(|| pattern.captures(&line))??;
    let written = groups.iter().skip(1).flatten().next().map(|group| group.as_str());
    let written = written.unwrap_or_else(|| line.trim_start_matches(|c: char| !c.is_numeric()));
    // Zero stands for no number.
    let number = numerals::any(written).filter(|(number, _)| *number <= MAX_CUSTOM_NUMBER);
    let number = number.map_or(0, |(number, _)| number as u32);
    Some(HeadingKind::Numbered(Numbered::new(Style::Custom, number, Confidence::High)))
}

/// The lines of a plain text that may be headings.
pub(crate) fn scan(text: &str, pattern: Option<&Regex>) -> Vec<HeadingLine> {
    let mut marks = Vec::new();
    let mut after_blank = true;
    for range in lines(text, 0) {
        let whole = &text[range.clone()];
        // Most lines of wrapped prose are settled by their first byte.
        let runs_on = !after_blank && whole.len() > 40 && whole.as_bytes()[0].is_ascii_lowercase();
        if runs_on && pattern.is_none() && !whole.starts_with("chapter") {
            continue;
        }
        let line = whole.trim();
        let blank_before = std::mem::replace(&mut after_blank, line.is_empty());
        if line.is_empty() || line.len() > MAX_HEADING_BYTES {
            continue;
        }
        let heading = custom(line, pattern)
            .or_else(|| heading::parse(line))
            .or_else(|| (blank_before && heading::is_title(line)).then_some(HeadingKind::Title));
        if let Some(heading) = heading {
            marks
                .push(HeadingLine { blank_before, ..HeadingLine::new(text, range, line, heading) });
            if marks.len() > MAX_HEADINGS {
                return Vec::new();
            }
        }
    }
    marks
}

impl HeadingLine {
    fn new(text: &str, line: Range<usize>, written: &str, heading: HeadingKind) -> Self {
        let after = &text[line.end..];
        let blank = &after[..after.len() - after.trim_start().len()];
        let at_end = blank.len() == after.len();
        let next_text =
            if at_end { text.len() } else { line.end + blank.rfind('\n').map_or(0, |at| at + 1) };
        Self {
            start: line.start as u64,
            next_text: next_text as u64,
            title: title(written).into(),
            heading,
            level: None,
            blank_before: true,
            blank_after: at_end || next_text > line.end + 1,
        }
    }

    /// A line that the format itself marks as a heading.
    pub(crate) fn heading(
        text: &str,
        line: Range<usize>,
        written: &str,
        level: u8,
        pattern: Option<&Regex>,
    ) -> Self {
        let written = title(written);
        let heading = custom(&written, pattern)
            .or_else(|| custom(text[line.clone()].trim(), pattern))
            .or_else(|| heading::parse(&written))
            .or_else(|| heading::is_matter(&written).then_some(HeadingKind::Matter))
            .unwrap_or(HeadingKind::Title);
        Self { level: Some(level), blank_after: true, ..Self::new(text, line, &written, heading) }
    }

    /// A line that the format does not mark, and that is shown as `written`, if it may be a heading.
    pub(crate) fn plain(
        text: &str,
        line: Range<usize>,
        written: &str,
        pattern: Option<&Regex>,
    ) -> Option<Self> {
        let heading = custom(written, pattern).or_else(|| heading::parse(written))?;
        Some(Self { blank_after: true, ..Self::new(text, line, written, heading) })
    }

    /// An entry of a table of contents, which points to the line at `start`.
    pub(crate) fn listed(
        text: &str,
        start: usize,
        label: &str,
        level: u8,
        pattern: Option<&Regex>,
    ) -> Self {
        let line = lines(text, start).next().unwrap_or(start..start);
        let written = &text[line.clone()];
        let own = Self::heading(text, line.clone(), written, level, pattern);
        let listed = Self::heading(
            text,
            line,
            if label.is_empty() { written } else { label },
            level,
            pattern,
        );
        // The label may be "Rain" where the page says "Chapter 3".
        let is_numbered = own.numbered().is_some_and(|found| {
            found.style <= Style::Chapter && found.confidence == Confidence::High
        });
        let heading = if listed.heading == HeadingKind::Title && is_numbered {
            own.heading
        } else {
            listed.heading
        };
        // The line may be prose and no heading, so the entry's text starts with it.
        let next_text = if own.numbered().is_some_and(|found| found.style == Style::Volume) {
            own.next_text
        } else {
            own.start
        };
        Self { heading, next_text, ..listed }
    }

    pub(crate) fn into_matter(self) -> Self {
        Self { heading: HeadingKind::Matter, ..self }
    }

    /// Both lists in order; where they have the same line, `headings` wins.
    pub(crate) fn merge(mut headings: Vec<Self>, mut plain: Vec<Self>) -> Vec<Self> {
        headings.append(&mut plain);
        headings.sort_by_key(|mark| mark.start);
        headings.dedup_by_key(|mark| mark.start);
        headings
    }

    pub(crate) fn numbered(&self) -> Option<Numbered> {
        match self.heading {
            HeadingKind::Numbered(numbered) => Some(numbered),
            _ => None,
        }
    }

    /// Whether a word such as "Chapter" or "Prologue" marks it, and not just a number or its look.
    pub(crate) fn is_named(&self) -> bool {
        self.numbered().map_or(self.heading != HeadingKind::Title, |found| {
            found.style <= Style::Section || found.style == Style::Volume
        })
    }

    pub(crate) fn stands_alone(&self) -> bool {
        self.blank_before && self.blank_after
    }
}

/// How a piece of a large text begins and ends, which its neighbours' marks depend on.
#[derive(Clone, Copy)]
pub(crate) struct Edges {
    /// Where the first line with text on it starts.
    pub first_text: u64,
    ends_blank: bool,
}

impl Edges {
    pub(crate) fn of(text: &str) -> Self {
        let first = lines(text, 0).find(|line| !text[line.clone()].trim().is_empty());
        Self {
            first_text: first.map_or(text.len(), |line| line.start) as u64,
            ends_blank: text.lines().next_back().is_none_or(|line| line.trim().is_empty()),
        }
    }

    /// Adds the `marks` of this piece, which starts at `start`, as if the text were scanned whole.
    pub(crate) fn append(
        self,
        before: Self,
        start: u64,
        marks: Vec<HeadingLine>,
        all: &mut Vec<HeadingLine>,
    ) {
        if let Some(last) = all.last_mut().filter(|last| last.next_text == start) {
            last.next_text += self.first_text;
            last.blank_after = before.ends_blank || self.first_text > 0;
        }
        all.extend(marks.into_iter().map(|mark| HeadingLine {
            blank_before: if mark.start == 0 { before.ends_blank } else { mark.blank_before },
            start: start + mark.start,
            next_text: start + mark.next_text,
            ..mark
        }));
    }
}
