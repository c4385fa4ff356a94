//! How long a text is, in words and in tokens.

use std::collections::HashSet;

use tiktoken_rs::CoreBPE;

use crate::{Class, markup};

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

/// Words as a writer counts them: `don't` is one, and so is each Han character. Markup and comments
/// are not counted.
pub fn word_count(text: &str) -> usize {
    let (mut words, mut in_word, mut rest) = (0, false, text);
    // A comment may be of any length here. Each closer is looked for in vain at most once.
    let mut comments = vec![("%%", "%%"), ("<!--", "-->")];
    while let Some(c) = rest.chars().next() {
        let class = Class::of(c);
        if class == Class::Punctuation && c.is_ascii() {
            if let Some(at) = comments.iter().position(|(opener, _)| rest.starts_with(opener)) {
                let (opener, closer) = comments[at];
                match rest[opener.len()..].split_once(closer) {
                    Some((_, after)) => rest = after,
                    None => _ = comments.swap_remove(at),
                }
                continue;
            }
            if let Some(markup) = (!rest.starts_with("%%"))
                .then(|| markup::at(text, text.len() - rest.len()))
                .flatten()
            {
                (rest, in_word) =
                    (&text[markup.end..], in_word && matches!(markup.shown, "" | "'"));
                continue;
            }
        }
        match class {
            Class::Gram => (words, in_word) = (words + 1, false),
            Class::Letter => (words, in_word) = (words + usize::from(!in_word), true),
            _ => in_word &= matches!(c, '\'' | '’' | '-' | '.' | '\u{AD}'),
        }
        rest = &rest[c.len_utf8()..];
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
        let marked =
            "Un*believ*able[^1] [[Old Mill|mill]] %%to\n\ndo%% <i>at</i> [noon](a.md) 5%% <!--";
        assert_eq!(word_count(marked), 5);
    }
}
