//! How long a text is, in words and in estimated tokens.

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
    fn counts_words_and_han_characters() {
        assert_eq!(word_count("# Don’t go, well-known friend — 北塔。"), 6);
    }
}
