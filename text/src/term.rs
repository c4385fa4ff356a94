//! From tokens to the terms under which they are indexed.

use std::borrow::Cow;
use std::ops::Range;

use frostem::{Algorithm, Stemmer};

use crate::irregular::{IRREGULAR, plain_form};
use crate::paths::name_key;
use crate::scan::{Tokens, scan};
use crate::{Class, fold, markup};

/// Longer words are indexed by their start.
const LONGEST_TERM: usize = 64;

/// The term of the passages that have a [joined](Tokens::joined) word. Only in these few must a
/// phrase's first word be looked for in pieces.
pub const JOINED_TERM: &str = "\u{5}";

/// What a token is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A run of letters and digits.
    Word,
    /// Words with signs between, such as `v1.2.3`.
    Compound,
    /// A word whose pieces lie apart; see [`Tokens::joined`].
    Joined,
    /// One character of an unspaced script.
    Single(char),
    /// Two such characters in a row.
    Pair(char, char),
}

/// A piece of folded text that is indexed under one term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is made of.
    pub kind: TokenKind,
    /// Its place in the folded text. For a pair, its first character.
    pub range: Range<usize>,
}

impl Token {
    /// The term that it is indexed under. `folded` is the text that it was found in.
    pub fn term<'a>(&self, folded: &'a str) -> Cow<'a, str> {
        match self.kind {
            TokenKind::Word | TokenKind::Compound | TokenKind::Single(_) => {
                word_term(&folded[self.range.clone()])
            }
            TokenKind::Joined => {
                word_term(&markup::joined_word(folded, self.range.start).0).into_owned().into()
            }
            TokenKind::Pair(first, second) => String::from_iter([first, second]).into(),
        }
    }
}

impl Tokens for Vec<Token> {
    fn word(&mut self, range: Range<usize>) {
        self.push(Token { kind: TokenKind::Word, range });
    }

    fn compound(&mut self, range: Range<usize>) {
        self.push(Token { kind: TokenKind::Compound, range });
    }

    fn joined(&mut self, range: Range<usize>, _: &str) {
        self.push(Token { kind: TokenKind::Joined, range });
    }

    fn gram(&mut self, at: usize, gram: char, next: Option<char>) {
        let range = at..at + gram.len_utf8();
        self.push(Token { kind: TokenKind::Single(gram), range: range.clone() });
        self.extend(next.map(|next| Token { kind: TokenKind::Pair(gram, next), range }));
    }
}

/// The tokens of a folded text, in order.
pub fn tokens(folded: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    scan(folded, None, &mut tokens);
    tokens
}

/// Every term of a text, in order and with repeats.
pub fn terms(text: &str) -> Vec<String> {
    let folded = fold(text);
    tokens(&folded).iter().map(|token| token.term(&folded).into_owned()).collect()
}

/// A compound that is also written as one word, in that form: `email` for `e-mail`, `12500` for
/// `12,500`.
pub fn closed_form(compound: &str) -> Option<String> {
    let closed = |sign: char, fits: fn(char) -> bool| {
        let is_one = compound.contains(sign) && compound.chars().all(|c| c == sign || fits(c));
        is_one.then(|| compound.replace(sign, ""))
    };
    closed('-', char::is_alphabetic).or_else(|| closed(',', |c| c.is_ascii_digit()))
}

/// The stem of a folded English or Russian word, or of a compound's [`closed_form`]; any other word
/// or compound as it is.
pub fn word_term(word: &str) -> Cow<'_, str> {
    if word.len() <= LONGEST_TERM && word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        Stemmer::new(Algorithm::English).stem(plain_form(word))
    } else if let Some(closed) = closed_form(word) {
        word_term(&closed).into_owned().into()
    } else if word.len() > LONGEST_TERM {
        word[..word.floor_char_boundary(LONGEST_TERM)].into()
    } else if word.chars().all(|c| matches!(c, 'а'..='я')) {
        Stemmer::new(Algorithm::Russian).stem(word)
    } else {
        word.into()
    }
}

/// The words with this term that do not start as it does: `went` for `go`.
pub fn irregular_forms(term: &str) -> impl Iterator<Item = &'static str> {
    let start = &term[..term.floor_char_boundary(2)];
    IRREGULAR
        .iter()
        .filter(move |(_, plain)| plain.starts_with(start) && word_term(plain) == term)
        .map(|entry| entry.0)
}

/// The term under which `term` is indexed a second time when it is in a title or heading.
pub fn heading_term(term: &str) -> String {
    ["\u{1}", term].concat()
}

/// The term under which a note's first passage is indexed for its title, an alias or its file's
/// name. A query that is that whole name has the same term, whatever its spaces and punctuation.
pub fn title_term(name: &str) -> String {
    let mut term = fold(name);
    term.retain(|c| matches!(Class::of(c), Class::Letter | Class::Gram));
    term.truncate(term.floor_char_boundary(LONGEST_TERM));
    term.insert(0, '\u{6}');
    term
}

/// The terms under which a note's first passage is indexed for its type and its tags. A note that
/// passes a filter has all the terms of that filter, and few others do.
pub fn label_terms<'a>(
    kind: Option<&'a str>,
    tags: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = String> {
    let names = tags.into_iter().flat_map(|tag| tag.split(['/', '\\']));
    let tags = names.filter(|name| !matches!(*name, "" | ".")).map(|name| ('\u{3}', name));
    kind.map(|kind| ('\u{4}', kind)).into_iter().chain(tags).map(|(mark, name)| {
        let mut term = name_key(name);
        term.truncate(term.floor_char_boundary(LONGEST_TERM));
        term.insert(0, mark);
        term
    })
}

/// The term under which a passage is indexed for how it ends: in which punctuation, if any. A
/// phrase can run on only from a passage whose ending it has, and few end in mid-sentence.
pub fn ending_term(folded: &str) -> String {
    let last = folded.chars().rfind(|&c| Class::of(c) != Class::Space);
    let mut term = String::from('\u{2}');
    term.extend(last.filter(|&c| Class::of(c) == Class::Punctuation));
    let number =
        folded.trim_end().trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    if last.is_some_and(markup::may_end) || number.ends_with('^') {
        ANY_ENDING.into()
    } else {
        term
    }
}

/// The [`ending_term`] of a passage that may end in markup, which hides how its text ends.
pub(crate) const ANY_ENDING: &str = "\u{2}*";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_has_one_term_however_it_is_typed() {
        assert_eq!(["Old Mill 燈塔", "old-mill：灯塔"].map(title_term), ["\u{6}oldmill灯塔"; 2]);
    }

    #[test]
    fn terms_of_each_script_and_shape() {
        for (text, expected) in [
            ("The keepers were RUNNING", "the keeper were run"),
            ("她點亮用WiFi，灯\n塔", "她 她点 点 点亮 亮 亮用 用 wifi 灯 灯塔 塔"),
            ("wolves left, leaving", "wolf leav leav"),
            ("C++ and C#", "c c++ and c c#"),
            ("don’t", "don t don't"),
            ("Darcy's mother-in-law's", "darci s mother in law s motherinlaw"),
            ("store-houses 12,500, 1,2", "store hous storehous 12 500 12500 1 2"),
            ("v1.2.3.", "v1 2 3 v1.2.3"),
            ("CVE-2024-23897", "cve 2024 23897 cve-2024-23897"),
            ("well—known", "well know"),
            ("Красивые книги", "красив книг"),
            ("등대 がく", "등 등대 대 대が が がく く"),
            ("الكِتاب हिन्दी", "الكتاب हिन्दी"),
            ("un*believ*able man-\naged", "un unbeliev believ abl man manag age"),
            ("他**从**[[b|来]]", "他 他从 从 从来 b 来"),
            ("?!… ——", ""),
        ] {
            assert_eq!(terms(text).join(" "), expected, "{text}");
        }
    }
}
