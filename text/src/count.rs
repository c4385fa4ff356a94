//! How long a text is, in words and in tokens.

use std::collections::HashSet;

use tiktoken_rs::CoreBPE;

/// Han characters, and the pieces that white space and Han characters leave between them.
fn han_and_pieces(text: &str) -> (usize, usize) {
    let (mut han, mut pieces, mut in_piece) = (0, 0, false);
    for c in text.chars() {
        let is_han = matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}');
        let is_piece = !is_han && !c.is_whitespace();
        han += usize::from(is_han);
        pieces += usize::from(is_piece && !in_piece);
        in_piece = is_piece;
    }
    (han, pieces)
}

/// The `mixed-cjk-v1` estimate.
pub fn estimate_tokens(text: &str) -> usize {
    let (han, pieces) = han_and_pieces(text);
    ((han as f64 * 1.15 + pieces as f64 * 1.3).ceil() as usize).max(1)
}

/// The exact count in OpenAI's `o200k_base`, whose table loads on first use.
pub fn o200k_tokens(text: &str) -> usize {
    exact_tokens(tiktoken_rs::o200k_base_singleton(), text)
}

/// The exact count in OpenAI's `cl100k_base`, whose table loads on first use.
pub fn cl100k_tokens(text: &str) -> usize {
    exact_tokens(tiktoken_rs::cl100k_base_singleton(), text)
}

fn exact_tokens(encoding: &CoreBPE, text: &str) -> usize {
    // The encoder gives up on a run of a million spaces; no text has more tokens than bytes.
    encoding.count(text, &HashSet::new()).unwrap_or(text.len())
}

/// Words as a writer counts them: `don't` is one, and so is each Han character.
pub fn word_count(text: &str) -> usize {
    let (mut words, mut in_word) = (0, false);
    for c in text.chars() {
        match crate::Class::of(c) {
            crate::Class::Gram => (words, in_word) = (words + 1, false),
            crate::Class::Letter => (words, in_word) = (words + usize::from(!in_word), true),
            _ => in_word &= matches!(c, '\'' | '’' | '-' | '.'),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_follow_the_published_formula() {
        let hundred = "塔".repeat(100);
        assert_eq!(
            ["", "one two three", "北塔, gate。", &hundred].map(estimate_tokens),
            [1, 4, 5, 115]
        );
    }

    #[test]
    fn exact_counts_treat_control_tokens_as_text() {
        assert_eq!(["", "tiktoken is great!", "<|endoftext|>"].map(cl100k_tokens), [0, 6, 7]);
    }

    #[test]
    fn counts_words_and_han_characters() {
        assert_eq!(word_count("# Don’t go, well-known friend — 北塔。"), 6);
    }
}
