//! A chapter as folded characters, each with its place in the source.

use std::ops::Range;

use inkdex_text::fold_char;

use super::lexicon::is_han;
use crate::chapter::Chapter;
use crate::record::Span;

/// Stands between paragraphs, and at both ends of the text.
pub const BREAK: char = '\n';
/// Stands for every mark that opens a quotation, and [`CLOSE`] for every one that closes one.
pub const OPEN: char = '“';
pub const CLOSE: char = '”';
/// Stands for every dot that divides a foreign name.
pub const DOT: char = '·';
/// How many characters the rules look at before a name, and after it.
const REACH: (usize, usize) = (16, 64);

/// The characters of a chapter's paragraphs and headings.
pub struct Text<'a> {
    pub source: &'a str,
    pub chars: Vec<char>,
    /// For each character, where it starts in the source.
    offsets: Vec<u32>,
    /// For each character, whether it lies in a quotation.
    pub spoken: Vec<bool>,
    /// The positions of the headings.
    pub headings: Vec<Range<usize>>,
}

/// Some characters with their neighbours.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub before: &'a [char],
    pub word: &'a [char],
    pub after: &'a [char],
    pub is_spoken: bool,
}

/// A character as the rules see it, or `None` for space and emphasis, which may lie inside a name.
fn plain(character: char) -> Option<char> {
    match character {
        '“' | '「' | '『' | '‘' => Some(OPEN),
        '”' | '」' | '』' | '’' => Some(CLOSE),
        '•' | '・' | '‧' => Some(DOT),
        '…' | '—' => Some('—'),
        '。' | '．' => Some('。'),
        '*' | '_' | '\n' | '\r' => None,
        _ if character.is_whitespace() => None,
        _ => fold_char(character),
    }
}

impl<'a> Text<'a> {
    pub fn new(chapter: &Chapter<'a>) -> Self {
        let (source, room) = (chapter.text, chapter.text.len() / 3 + 2);
        let (mut chars, mut offsets) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut blocks = [&chapter.paragraphs[..], &chapter.headings].concat();
        blocks.sort_unstable();
        chars.push(BREAK);
        offsets.push(0);
        for block in blocks {
            let mut is_spaced = false;
            for (at, character) in source[block.range()].char_indices() {
                // A space divides as a comma does, unless it is the indent of a wrapped line.
                let divides = matches!(character, ' ' | '　')
                    && !is_spaced
                    && chars.last().is_some_and(|&last| is_han(last))
                    && source[block.start as usize + at..].chars().nth(1).is_some_and(is_han);
                is_spaced = character.is_whitespace();
                if let Some(character) = if divides { Some(',') } else { plain(character) } {
                    chars.push(character);
                    offsets.push(block.start + at as u32);
                }
            }
            chars.push(BREAK);
            offsets.push(block.end);
        }
        let spoken = vec![false; chars.len()];
        let mut text = Self { source, chars, offsets, spoken, headings: Vec::new() };
        text.headings = chapter.headings.iter().map(|&span| text.positions(span)).collect();
        for quotation in &chapter.quotations {
            let range = text.positions(quotation.span);
            text.spoken[range.clone()].fill(true);
            for (at, mark) in [(range.start, OPEN), (range.end - 1, CLOSE)] {
                if text.chars[at] == '"' {
                    text.chars[at] = mark;
                }
            }
        }
        text
    }

    /// The positions of the characters in a span of the source.
    pub fn positions(&self, span: Span) -> Range<usize> {
        let at = |offset| self.offsets[1..].partition_point(|&it| it < offset) + 1;
        at(span.start)..at(span.end)
    }

    /// Where a character starts in the source.
    pub fn offset(&self, at: usize) -> u32 {
        self.offsets[at]
    }

    /// Where some characters lie in the source. The range must not be empty.
    pub fn span(&self, range: Range<usize>) -> Span {
        let end = self.source.ceil_char_boundary(self.offsets[range.end - 1] as usize + 1);
        Span { start: self.offsets[range.start], end: end as u32 }
    }

    /// Some characters as the source spells them.
    pub fn spelling(&self, range: Range<usize>) -> String {
        let first = |&offset: &u32| self.source[offset as usize..].chars().next();
        self.offsets[range].iter().filter_map(first).collect()
    }

    pub fn place(&self, range: Range<usize>) -> Place<'_> {
        Place {
            before: &self.chars[range.start.saturating_sub(REACH.0)..range.start],
            after: &self.chars[range.end..self.chars.len().min(range.end + REACH.1)],
            is_spoken: self.spoken[range.start],
            word: &self.chars[range],
        }
    }
}

/// Calls `read` with the place of a range of the source, without folding the rest of it.
pub fn with_place<T>(
    source: &str,
    range: Range<usize>,
    is_spoken: bool,
    read: impl FnOnce(Place) -> T,
) -> T {
    let seen = |character| match character {
        '\n' => Some(BREAK),
        ' ' | '　' => Some(','),
        _ => plain(character),
    };
    let mut chars = Vec::with_capacity(REACH.0 + REACH.1 + 8);
    let straight = |mark| move |character| if character == '"' { mark } else { character };
    let (before, after) = if is_spoken { (OPEN, CLOSE) } else { (CLOSE, OPEN) };
    let earlier = source[..range.start].chars().rev().filter_map(seen).map(straight(before));
    chars.extend(earlier.chain([BREAK]).take(REACH.0));
    chars.reverse();
    let start = chars.len();
    chars.extend(source[range.clone()].chars().filter_map(plain));
    let end = chars.len();
    let later = source[range.end..].chars().filter_map(seen).map(straight(after));
    chars.extend(later.chain([BREAK]).take(REACH.1));
    read(Place {
        before: &chars[..start],
        word: &chars[start..end],
        after: &chars[end..],
        is_spoken,
    })
}
