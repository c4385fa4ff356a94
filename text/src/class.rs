//! The part that a folded character plays in a term.

static CLASSES: &[u8; 0x10000] = include_bytes!(concat!(env!("OUT_DIR"), "/classes.bin"));

/// The part that a folded character plays in a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// White space or a control character.
    Space,
    /// A sign that is no letter or digit.
    Punctuation,
    /// A letter or digit of a script that puts spaces between words.
    Letter,
    /// A character of a script that does not, or not reliably: Han, kana, Hangul, Thai. Also emoji.
    Gram,
}

impl Class {
    /// The class of a folded character.
    #[inline]
    pub fn of(c: char) -> Self {
        match CLASSES.get(c as usize) {
            Some(0) => Self::Space,
            Some(1) => Self::Punctuation,
            Some(2) => Self::Letter,
            Some(_) => Self::Gram,
            None if matches!(c, '\u{1F300}'..='\u{1FAFF}' | '\u{20000}'..='\u{3FFFF}') => {
                Self::Gram
            }
            None if c.is_alphanumeric() => Self::Letter,
            None => Self::Punctuation,
        }
    }

    /// Whether words are made of it, in any script. It is a look-up, where `char::is_alphanumeric`
    /// has to search for all but ASCII.
    #[inline]
    pub fn is_in_words(self) -> bool {
        matches!(self, Self::Letter | Self::Gram)
    }

    /// The class of the first character; the end of the text counts as punctuation.
    #[inline]
    pub fn of_first(text: &str) -> Self {
        text.chars().next().map_or(Self::Punctuation, Self::of)
    }

    /// The class of the last character; the start of the text counts as punctuation.
    #[inline]
    pub fn of_last(text: &str) -> Self {
        text.chars().next_back().map_or(Self::Punctuation, Self::of)
    }
}

/// Skips the white space at the start of folded text, where all of it is ASCII.
#[inline]
pub(crate) fn skip_space(text: &str) -> &str {
    &text[text.bytes().take_while(|&byte| byte <= b' ').count()..]
}
