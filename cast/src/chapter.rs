//! A chapter's paragraphs, sentences and quotations: what every language's rules start from.

use inkdex_text::{ends_sentence, sentence_starts};

use crate::language::Language;
use crate::quotations::{self, OPENERS};
use crate::record::{Quotation, Span};

/// A chapter's text, divided.
pub(crate) struct Chapter<'a> {
    pub text: &'a str,
    /// The paragraphs of prose, trimmed. Headings, front matter and rules are left out.
    pub paragraphs: Vec<Span>,
    /// Headings, in which names count but nobody acts.
    pub headings: Vec<Span>,
    /// The sentences of the paragraphs, trimmed.
    pub sentences: Vec<Span>,
    /// Speech, in order. A word that is only set off by quotation marks is not among them.
    pub quotations: Vec<Quotation>,
    /// The starts of paragraphs that follow a rule (`***`) or a heading.
    pub breaks: Vec<u32>,
}

impl<'a> Chapter<'a> {
    pub fn new(text: &'a str, start: usize, language: &dyn Language) -> Self {
        let (mut paragraphs, mut headings, mut breaks) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_broken = false;
        for block in blocks(text, start) {
            let words = &text[block.range()];
            if words.starts_with('%') || words.starts_with("<!--") {
                // A comment is the author's, and no part of the story.
            } else if words.starts_with('#') || is_rule(words) {
                headings.extend((!is_rule(words)).then_some(block));
                is_broken = !paragraphs.is_empty();
            } else {
                breaks.extend(std::mem::take(&mut is_broken).then_some(block.start));
                paragraphs.push(block);
            }
        }
        let mut sentences = Vec::new();
        for paragraph in &paragraphs {
            let (words, base) = (&text[paragraph.range()], paragraph.start as usize);
            let mut start = 0;
            for end in sentence_starts(words).chain([words.len()]) {
                let length = words[start..end].trim_end().len();
                sentences.push(Span::from(base + start..base + start + length));
                start = end;
            }
        }
        let quotations = quotations::find(text, &paragraphs, language);
        Self { text, paragraphs, headings, sentences, quotations, breaks }
    }
}

/// Whether a line only divides scenes, as `***`, `---` and `◇` do. A line of dots is a silence.
fn is_rule(line: &str) -> bool {
    let is_ornament =
        |c: char| !c.is_alphanumeric() && !OPENERS.contains(&c) && !"….。?？!！".contains(c);
    line.chars().all(is_ornament)
}

/// The paragraphs and headings, whether each has a line to itself or is wrapped over several.
fn blocks(text: &str, start: usize) -> Vec<Span> {
    let (body, mut offset) = (&text[start..], start);
    let mut lines = Vec::new();
    for line in body.split_inclusive('\n') {
        let words = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        let start = offset + line.len() - words.len();
        lines.push((line.len() - words.len(), Span::from(start..start + words.trim_end().len())));
        offset += line.len();
    }
    let words = |span: Span| &text[span.range()];
    let is_filled = |line: &(usize, Span)| line.1.start < line.1.end;
    let neighbours = || lines.array_windows().filter(|[a, b]| is_filled(a) && is_filled(b));
    let is_open = |line: Span| {
        !ends_sentence(words(line)) && !words(line).ends_with(['”', '」', '"', '：', '—'])
    };
    let open = neighbours().filter(|[a, _]| a.1.end - a.1.start > 40 && is_open(a.1)).count();
    let is_wrapped = open * 3 > neighbours().count();
    let blank_lines = lines.iter().filter(|line| !is_filled(line)).count();
    let has_blank_lines = blank_lines * 25 > lines.len();

    let mut blocks: Vec<Span> = Vec::new();
    let mut before: Option<(usize, Span)> = None;
    for &(indent, line) in &lines {
        let stands_alone = |line: Span| words(line).starts_with('#') || is_rule(words(line));
        let goes_on = before.is_some_and(|(indent_before, before)| {
            let starts_anew = !is_open(before)
                && (indent > indent_before
                    || !has_blank_lines && (indent > 0 || words(line).starts_with(OPENERS)));
            is_wrapped && !starts_anew && !stands_alone(before) && !stands_alone(line)
        });
        before = (line.start < line.end).then_some((indent, line));
        match blocks.last_mut() {
            _ if before.is_none() => {}
            Some(last) if goes_on => last.end = line.end,
            _ => blocks.push(line),
        }
    }
    blocks
}
