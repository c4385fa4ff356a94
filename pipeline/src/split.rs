//! Cuts text into passages of about 2 KB, at the most natural place near that size.

use std::ops::Range;

use inkdex_text::{Class, cuts_markup};

/// A longer section is cut.
const LONGEST: usize = 2_600;
/// Where a cut may fall. Whatever is left of a section is then at least a few sentences.
const CUT_WINDOW: Range<usize> = 1_200..2_300;
/// How many places of one kind are tried for a cut that falls in no markup.
const MOST_TRIES: usize = 24;

/// Appends the start of each passage of `text[section]` to `starts`.
pub(crate) fn split_section(text: &str, section: Range<usize>, starts: &mut Vec<usize>) {
    let mut start = section.start;
    starts.push(start);
    while section.end - start > LONGEST {
        let window = text.ceil_char_boundary(start + CUT_WINDOW.start)
            ..text.floor_char_boundary(start + CUT_WINDOW.end);
        // Markup is told within one passage, so no cut may fall inside it.
        let is_clean = |cut: &usize| !cuts_markup(text, window.start + cut);
        start = window.start + best_cut(&text[window.clone()], is_clean);
        starts.push(start);
    }
}

/// Whether `lead`, the text before a heading, is too slight to be a passage: blank, or short and
/// within the bytes of `front_matter`.
pub(crate) fn joins_next_heading(lead: &str, front_matter: usize) -> bool {
    lead.trim_end().len() <= front_matter.min(CUT_WINDOW.start - 1)
}

fn best_cut(window: &str, is_clean: impl Fn(&usize) -> bool) -> usize {
    let bytes = window.as_bytes();
    let line_ends = || memchr::memrchr_iter(b'\n', bytes).map(|at| at + 1);
    let ends_sentence = |&end: &usize| inkdex_text::ends_sentence(window[..end].trim_end());
    let after_last = |fits: fn(char) -> bool| {
        let fitting = window.char_indices().rev().filter(|&(_, c)| fits(c));
        fitting.map(|(at, c)| at + c.len_utf8()).take(MOST_TRIES).find(&is_clean)
    };
    line_ends()
        .find(|&end| bytes[..end].ends_with(b"\n\n"))
        .or_else(|| line_ends().filter(ends_sentence).take(MOST_TRIES).find(&is_clean))
        .or_else(|| {
            let starts: Vec<_> = inkdex_text::sentence_starts(window).collect();
            starts.into_iter().rev().take(MOST_TRIES).find(&is_clean)
        })
        .or_else(|| after_last(char::is_whitespace))
        .or_else(|| after_last(|c| !c.is_alphanumeric() && Class::of(c) == Class::Punctuation))
        .unwrap_or(window.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endings(unit: &str) -> Vec<char> {
        let (text, mut starts) = (unit.repeat(20_000 / unit.len()), Vec::new());
        split_section(&text, 0..text.len(), &mut starts);
        assert!(starts.windows(2).all(|pair| pair[1] - pair[0] <= LONGEST) && starts.len() > 7);
        let mut endings: Vec<_> = starts[1..]
            .iter()
            .filter_map(|&start| text[..start].trim_end().chars().last())
            .collect();
        endings.dedup();
        endings
    }

    #[test]
    fn prefers_paragraphs_then_sentences_then_words() {
        assert_eq!(endings("One. Two!\nThree?\n\n"), ['?']);
        assert_eq!(endings("灯亮了。船到\n了岸边！\n"), ['！']);
        assert_eq!(endings("The lamp was lit. The boat\ncame in, "), ['.']);
        assert_eq!(endings("lighthouse "), ['e']);
        assert_eq!(endings("abcdefg,"), [',']);
        assert_eq!(endings("灯"), ['灯']);
    }
}
