//! Cuts English text into words and marks.

use super::words::{ABBREVIATED, Classes, Word};
use crate::record::Span;

/// A word or a mark.
#[derive(Clone, Copy, Debug, Default)]
pub struct Token {
    pub span: Span,
    pub word: Word,
    pub classes: Classes,
    pub shape: Shape,
    /// It starts a sentence, a quotation or a line of verse, where any word has a capital.
    pub is_initial: bool,
    /// It lies in a quotation.
    pub is_spoken: bool,
}

/// What a token looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// The edge of a paragraph.
    #[default]
    Edge,
    Lower,
    Capital,
    /// Two or more letters, all capitals.
    Upper,
    Digits,
    /// The "s" of "Ann's".
    Possessive,
    /// Any quotation mark.
    Quote,
    /// A hyphen within a word.
    Hyphen,
    /// Any other mark. Every dash is `-`.
    Mark(u8),
}

impl Token {
    pub fn is(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }

    /// Whether it is one of these words.
    #[inline(always)]
    pub fn is_any<const N: usize>(&self, words: [&str; N]) -> bool {
        words.iter().any(|word| Word::of(word) == self.word)
    }

    pub fn is_word(&self) -> bool {
        matches!(self.shape, Shape::Lower | Shape::Capital | Shape::Upper | Shape::Digits)
    }

    pub fn is_comma(&self) -> bool {
        self.shape == Shape::Mark(b',')
    }

    /// Whether a sentence or a quotation ends or starts here.
    pub fn is_stop(&self) -> bool {
        matches!(self.shape, Shape::Edge | Shape::Quote | Shape::Mark(b'.' | b'!' | b'?'))
    }
}

/// Edges on each side of a paragraph's tokens, so that rules look around without checking bounds.
pub const MARGIN: usize = 12;

/// Appends the tokens of a paragraph and a margin. `quotations` are those that may lie in it.
pub fn cut(text: &str, paragraph: Span, mut quotations: &[Span], tokens: &mut Vec<Token>) {
    let text = &text[..paragraph.end as usize];
    let (bytes, mut at, mut is_initial) = (text.as_bytes(), paragraph.start as usize, true);
    let letter_at =
        |at: usize| text[at..].chars().next().filter(|&c| c.is_alphanumeric() && c < '\u{2E80}');
    while let Some(&byte) = bytes.get(at) {
        if matches!(byte, b' ' | b'\n' | b'\r' | b'\t' | b'_' | b'*') {
            at += 1;
            continue;
        }
        let start = at;
        let last = tokens.last().copied().unwrap_or_default();
        let is_joined = last.is_word() && last.span.end as usize == start;
        let (mut word, mut capitals, mut letters) = (Word::default(), 0, 0);
        let mut shape = Shape::Lower;
        let apostrophe_at = |at: usize| {
            ["'", "’"].iter().find(|it| text[at..].starts_with(**it)).map(|it| it.len())
        };
        if let Some(length) =
            apostrophe_at(at).filter(|length| is_joined && letter_at(at + length).is_some())
        {
            at += length;
            if is_clitic(&text[at..]) && bytes[at] | 0x20 == b's' {
                shape = Shape::Possessive;
            }
        }
        let first = letter_at(at);
        while let Some(&byte) = bytes.get(at) {
            if byte.is_ascii_alphanumeric() {
                capitals += usize::from(byte.is_ascii_uppercase());
                (word, at, letters) = (word.then(byte), at + 1, letters + 1);
            } else if byte.is_ascii() && byte != b'\'' || first.is_none() {
                break;
            } else if let Some(letter) = letter_at(at) {
                word =
                    bytes[at..at + letter.len_utf8()].iter().fold(word, |word, &it| word.then(it));
                capitals += usize::from(letter.is_uppercase());
                (at, letters) = (at + letter.len_utf8(), letters + 1);
            } else if let Some(length) = apostrophe_at(at)
                && letter_at(at + length).is_some()
                && !is_clitic(&text[at + length..])
            {
                (word, at) = (word.then(b'\''), at + length);
            } else {
                break;
            }
        }
        let classes = if first.is_some() { word.classes() } else { 0 };
        match first {
            _ if shape == Shape::Possessive => {}
            Some(first) if first.is_numeric() => shape = Shape::Digits,
            Some(_) if capitals == letters && letters > 1 => shape = Shape::Upper,
            // A capital after the first letter marks a name too: "d'Arcy".
            Some(first) if first.is_uppercase() || capitals > 0 && letters > 3 => {
                shape = Shape::Capital
            }
            Some(_) => {}
            None => {
                let mark = text[at..].chars().next().unwrap_or(' ');
                at += mark.len_utf8();
                shape = match mark {
                    '\'' | '’'
                        if is_joined
                            && bytes[start - 1] == b's'
                            && quotations.first().is_none_or(|it| it.end as usize != at) =>
                    {
                        Shape::Possessive
                    }
                    '"' | '\'' | '“' | '”' | '‘' | '’' | '«' | '»' | '„' | '`' => {
                        Shape::Quote
                    }
                    '-' if is_joined && letter_at(at).is_some() => Shape::Hyphen,
                    '-' | '—' | '–' | '―' => Shape::Mark(b'-'),
                    '…' => Shape::Mark(b'.'),
                    _ if mark.is_whitespace() => continue,
                    _ => Shape::Mark(if mark.is_ascii() { mark as u8 } else { b'#' }),
                };
            }
        }
        let is_letter = shape == Shape::Capital && letters == 1 && word != const { Word::of("i") };
        if (is_letter || classes & ABBREVIATED != 0) && bytes.get(at) == Some(&b'.') {
            at += 1;
        }
        while quotations.first().is_some_and(|it| it.end as usize <= start) {
            quotations = &quotations[1..];
        }
        let is_spoken = quotations.first().is_some_and(|it| it.start as usize <= start);
        let token = Token { span: (start..at).into(), word, classes, shape, is_initial, is_spoken };
        is_initial = match shape {
            Shape::Quote => is_initial || letter_at(at).is_some() || text[at..].starts_with('_'),
            Shape::Mark(mark) => !matches!(mark, b',' | b';' | b'&'),
            _ => false,
        };
        if shape != Shape::Mark(b'-') || last.shape != shape {
            tokens.push(token);
        }
    }
    tokens.extend([Token::default(); MARGIN]);
}

/// Whether the letters after an apostrophe are a word of their own, as in "I'm" and "Ann's".
fn is_clitic(after: &str) -> bool {
    let length = after.bytes().take(3).take_while(u8::is_ascii_alphabetic).count();
    ["s", "m", "d", "ll", "ve", "re"]
        .iter()
        .any(|clitic| after[..length].eq_ignore_ascii_case(clitic))
}
