//! Which language a text is in, and which ones a model knows.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use whichlang::{Lang, detect_language};

/// This much of a text tells its language.
const SAMPLE_BYTES: usize = 1_000;
/// With fewer letters than this, the languages that are written in Latin letters are often confused.
const TELLING_LETTERS: usize = 200;
const LATIN: [&str; 10] = ["de", "en", "es", "fr", "it", "nl", "pt", "sv", "tr", "vi"];

/// A language, by its two-letter code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language(&'static str);

impl Language {
    /// The nearest to a text of the sixteen languages that can be told apart.
    pub fn of(text: &str) -> Self {
        let middle = text.floor_char_boundary(text.len().saturating_sub(SAMPLE_BYTES) / 2);
        Self(
            match detect_language(&text[middle..text.floor_char_boundary(middle + SAMPLE_BYTES)]) {
                Lang::Ara => "ar",
                Lang::Cmn => "zh",
                Lang::Deu => "de",
                Lang::Eng => "en",
                Lang::Fra => "fr",
                Lang::Hin => "hi",
                Lang::Ita => "it",
                Lang::Jpn => "ja",
                Lang::Kor => "ko",
                Lang::Nld => "nl",
                Lang::Por => "pt",
                Lang::Rus => "ru",
                Lang::Spa => "es",
                Lang::Swe => "sv",
                Lang::Tur => "tr",
                Lang::Vie => "vi",
            },
        )
    }

    /// The language of a query, if its script tells. A few words in Latin letters do not.
    pub fn of_query(query: &str) -> Option<Self> {
        let other: String = query.chars().filter(|&c| c.is_alphabetic() && c > '\u{36f}').collect();
        (2 * other.len() > letter_bytes(query)).then(|| Self::of(&other))
    }

    /// The language in which most letters of these texts are, counted in bytes.
    pub fn of_most<T: AsRef<str>>(texts: impl IntoIterator<Item = (Self, T)>) -> Option<Self> {
        let mut bytes = BTreeMap::<_, usize>::new();
        for (language, text) in texts {
            *bytes.entry(language.0).or_default() += letter_bytes(text.as_ref());
        }
        bytes.into_iter().max_by_key(|&(_, bytes)| bytes).map(|(code, _)| Self(code))
    }
}

fn letter_bytes(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).map(char::len_utf8).sum()
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

/// The languages that a model knows: two-letter codes, or `multilingual` for all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Languages(Vec<String>);

impl Languages {
    pub(crate) const ALL: &str = "multilingual";

    /// The languages among these tags, such as `en` and `zh-TW`, if there are any.
    pub fn from_tags<T: AsRef<str>>(tags: &[T]) -> Option<Self> {
        let codes = tags.iter().filter_map(|tag| tag.as_ref().trim().split(['-', '_']).next());
        let mut codes: Vec<_> = codes.map(str::to_lowercase).collect();
        match codes.iter().any(|code| code == Self::ALL) {
            true => codes = vec![Self::ALL.into()],
            false => codes
                .retain(|code| code.len() == 2 && code.bytes().all(|it| it.is_ascii_lowercase())),
        }
        codes.sort_unstable();
        codes.dedup();
        (!codes.is_empty()).then_some(Self(codes))
    }

    /// What a model that does not say is taken to know.
    pub(crate) fn assumed(is_multilingual: bool) -> Self {
        Self(vec![if is_multilingual { Self::ALL } else { "en" }.into()])
    }

    pub(crate) fn include(&self, language: Language) -> bool {
        self.0.iter().any(|code| code == language.0 || code == Self::ALL)
    }

    /// Whether a text that seems to be in `language` may be in one of them.
    pub(crate) fn may_include(&self, language: Language, text: &str) -> bool {
        self.include(language)
            || LATIN.contains(&language.0)
                && LATIN.iter().any(|code| self.include(Language(code)))
                && letter_bytes(text) < TELLING_LETTERS
    }

    /// How many they are. A model of few languages is as a rule better at them.
    pub(crate) fn count(&self) -> usize {
        if self.0 == [Self::ALL] { usize::MAX } else { self.0.len() }
    }
}

impl fmt::Display for Languages {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.join(", "))
    }
}
