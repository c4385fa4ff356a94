//! Chooses the piece of a text to show.

use std::ops::Range;

use inkdex_text::sentence_starts;

use crate::Tokenizer;

/// `range` without blank lines at its start or white space at its end. Indentation stays.
pub fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let piece = text[range.clone()].trim_end();
    let blank = &piece[..piece.len() - piece.trim_start().len()];
    range.start + blank.rfind('\n').map_or(0, |at| at + 1)..range.start + piece.len()
}

/// Widens `core` to about `size` bytes of `bounds`, ending at sentences, or else at words.
pub fn around(text: &str, bounds: Range<usize>, core: Range<usize>, size: usize) -> Range<usize> {
    let slack = size.saturating_sub(core.len());
    let before = (slack / 2).max(slack.saturating_sub(bounds.end - core.end));
    let earliest = text.ceil_char_boundary(core.start.saturating_sub(before).max(bounds.start));
    let lead = &text[earliest..core.start];
    let start = match earliest == bounds.start {
        true => earliest,
        // The scan looks one character past the lead, to see a sentence that starts with the core.
        false => {
            earliest
                + sentence_starts(&text[earliest..text.ceil_char_boundary(core.start + 1)])
                    .next()
                    .or_else(|| after_first_gap(lead))
                    .unwrap_or(0)
        }
    };
    let latest = text.floor_char_boundary((start + size).max(core.end).min(bounds.end));
    let end =
        if latest == bounds.end { latest } else { core.end + natural_end(&text[core.end..latest]) };
    trim(text, start..end)
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '，' | '、' | '；' | '：')
}

fn after_first_gap(text: &str) -> Option<usize> {
    text.split_once(is_gap).map(|(_, rest)| text.len() - rest.trim_start().len())
}

/// The length of `text` up to its last whole sentence, or else word.
fn natural_end(text: &str) -> usize {
    sentence_starts(text).last().or_else(|| text.rfind(is_gap)).unwrap_or(text.len())
}

/// The length of the longest start of `text` that has at most `tokens`, cut at a sentence if it can be.
pub fn fitting_length(text: &str, tokens: usize, tokenizer: Tokenizer) -> usize {
    let mut piece = text;
    loop {
        let count = tokenizer.count(piece);
        if count <= tokens || piece.chars().nth(1).is_none() {
            return piece.len();
        }
        let most = piece.floor_char_boundary(piece.len() * tokens / count);
        let end = Some(natural_end(&piece[..most])).filter(|&end| end > 0).unwrap_or(most);
        piece = &piece[..end.max(piece.ceil_char_boundary(1))];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_is_whole_sentences_around_the_match() {
        let text = "\n  One here. Two is next. The lamp is lit. Four follows. Five ends it.\n\n";
        let lamp = text.find("lamp").unwrap();
        let shown = |size| &text[around(text, 0..text.len(), lamp..lamp + 4, size)];
        assert_eq!(
            shown(200),
            "  One here. Two is next. The lamp is lit. Four follows. Five ends it."
        );
        assert_eq!(shown(48), "Two is next. The lamp is lit. Four follows.");
        assert_eq!(shown(0), "lamp");
    }

    #[test]
    fn a_cut_to_a_budget_ends_at_a_sentence() {
        let text = "One two three. Four five six. Seven eight nine.";
        assert_eq!(
            text[..fitting_length(text, 9, Tokenizer::MixedCjk)].trim_end(),
            "One two three. Four five six."
        );
    }
}
