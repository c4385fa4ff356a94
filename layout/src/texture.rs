//! Tells storytelling from lists and explanations, by a sample of the text.

use serde::{Deserialize, Serialize};

/// The size of each stretch of text that is sampled.
const WINDOW_BYTES: usize = 1536;
/// The size of the one stretch that is sampled of a note.
const GLANCE_BYTES: usize = 640;
const MOST_WINDOWS: usize = 8;
/// Fewer words than this cannot show that a text tells no story.
const LEAST_WORDS: usize = 150;

/// How a text reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Texture {
    /// Paragraphs in which people act and speak.
    Narrative,
    /// Paragraphs in which nobody does.
    Exposition,
    /// Mostly lists, tables, fields and code.
    Lists,
    /// Too short to tell, or in a language for which only dialogue would show it.
    #[default]
    Unclear,
}

/// Stretches of whole lines, spread evenly over `text`. A longer text gives a few more.
pub(crate) fn sample(text: &str) -> impl Iterator<Item = &str> {
    let count = (2 + text.len() / (128 << 10)).min(MOST_WINDOWS);
    let is_whole = text.len() <= 2 * WINDOW_BYTES;
    (0..if is_whole { 1 } else { count }).map(move |window| {
        if is_whole {
            return text;
        }
        let middle = text.len() / (2 * count) * (2 * window + 1);
        let start = text.floor_char_boundary(middle.saturating_sub(WINDOW_BYTES / 2));
        let before = &text.as_bytes()[start.saturating_sub(WINDOW_BYTES)..start];
        let start =
            memchr::memrchr(b'\n', before).map_or(start, |at| start - before.len() + at + 1);
        &text[start..text.floor_char_boundary(start + WINDOW_BYTES)]
    })
}

#[derive(Default)]
struct Tally {
    list_bytes: usize,
    prose_bytes: usize,
    lines: usize,
    spoken_lines: usize,
    words: usize,
    /// Words that narration is full of: pronouns, and marks of the past.
    cues: usize,
    /// Words that show the text to be in English or Chinese, which the cues are for.
    known: usize,
}

impl Texture {
    /// The texture of `body`, a text without its front matter.
    pub fn of(body: &str) -> Self {
        Self::of_windows(sample(body))
    }

    /// The same from one short stretch, for a file that nothing suggests is part of a book.
    pub fn at_a_glance(body: &str) -> Self {
        let start = body.floor_char_boundary(body.len().saturating_sub(GLANCE_BYTES) / 2);
        let line = body[..start].rfind('\n').map_or(0, |at| at + 1);
        Self::of_windows([&body[line..body.floor_char_boundary(line + GLANCE_BYTES)]].into_iter())
    }

    fn of_windows<'a>(windows: impl Iterator<Item = &'a str>) -> Self {
        let mut tally = Tally::default();
        for window in windows {
            let mut is_code = false;
            for line in window.lines().map(str::trim) {
                is_code ^= line.starts_with("```");
                match line {
                    _ if is_code || is_listed(line) => tally.list_bytes += line.len(),
                    _ if line.starts_with('#') || !line.contains(char::is_alphanumeric) => {}
                    _ => tally.add_prose(line),
                }
            }
        }
        let Tally { list_bytes, prose_bytes, lines, spoken_lines, words, cues, known } = tally;
        let has_dialogue = spoken_lines * 5 > lines;
        match () {
            _ if list_bytes > prose_bytes => Self::Lists,
            _ if cues * 25 > words || has_dialogue => Self::Narrative,
            _ if words >= LEAST_WORDS && known * 40 > words => Self::Exposition,
            _ => Self::Unclear,
        }
    }
}

impl Tally {
    fn add_prose(&mut self, line: &str) {
        self.prose_bytes += line.len();
        self.lines += 1;
        self.spoken_lines += usize::from(
            line.starts_with(['"', '“', '‘', '「', '«', '„', '—'])
                || line.ends_with(['"', '”', '」', '»']),
        );
        let is_ideographic = line.bytes().any(|byte| (0xe3..0xee).contains(&byte));
        let words = line.as_bytes().split(|&byte| byte == b' ').take_while(|_| !is_ideographic);
        for word in words {
            self.words += 1;
            let word = &word[word.iter().take_while(|byte| !byte.is_ascii_alphabetic()).count()..];
            let letters = word.iter().take(6).take_while(|byte| byte.is_ascii_alphabetic()).count();
            match &word[..letters] {
                b"he" | b"she" | b"him" | b"her" | b"his" | b"I" | b"me" | b"was" | b"were"
                | b"had" | b"said" | b"asked" | b"He" | b"She" | b"Her" | b"His" => self.cues += 1,
                b"the" | b"and" | b"of" | b"is" | b"The" => self.known += 1,
                _ => {}
            }
        }
        let characters = line.chars().take_while(|_| is_ideographic);
        for character in characters.filter(|c| ('\u{3040}'..'\u{d7b0}').contains(c)) {
            self.words += 1;
            match character {
                '他' | '她' | '我' | '你' | '了' | '着' | '著' | '道' | '说' | '說' | '曰'
                | 'た' | '彼' | '었' | '았' => {
                    self.cues += 1;
                }
                '的' | '是' | '与' | '和' => self.known += 1,
                _ => {}
            }
        }
    }
}

/// Whether a line is an item of a list, a row of a table, or a field such as `**Age:** 9`.
fn is_listed(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_field = |rest: &str| {
        rest.split_once("**").is_some_and(|(name, value)| {
            name.ends_with([':', '：']) || value.starts_with([':', '：'])
        })
    };
    ["- ", "* ", "+ ", "• ", "|"].iter().any(|mark| line.starts_with(mark))
        || after_number.len() < line.len()
            && [". ", ") ", "、"].iter().any(|mark| after_number.starts_with(mark))
        || line.strip_prefix("**").is_some_and(is_field)
}
