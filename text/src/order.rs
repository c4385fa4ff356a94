//! The reading order of paths.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

use crate::numerals::{self, lowercase_word, strip_prefix_ignoring_case, word};

/// Orders `/`-separated paths as a reader would: `ch2` before `ch10`, `第二章` before `第十章`,
/// `Chapter IV` before `Chapter Five`, a prologue first and an epilogue last. Case, accents and
/// separators only break ties, so the order is total.
pub fn natural_cmp(a: &str, b: &str) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let shared = a.as_bytes()[..same].iter().rposition(|&b| b == b'/').map_or(0, |at| at + 1);
    let (a, b) = (&a[shared..], &b[shared..]);
    let (mut left, mut right) = (a.split('/'), b.split('/'));
    match (left.next(), right.next()) {
        (Some(first), Some(second)) if first != second => {
            Name::new(first).cmp(Name::new(second)).then_with(|| first.cmp(second))
        }
        _ => a.len().cmp(&b.len()),
    }
}

/// Sorts the names in one folder as [`natural_cmp`] does, when ties go by their bytes. A sort that
/// keeps these reads each name once.
pub fn natural_key(name: &str) -> impl Ord + Send + use<> {
    let mut tokens = Vec::with_capacity(name.chars().count() + 1);
    tokens.extend(Name::new(name));
    tokens
}

/// Its kind above its value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Token(u64);

enum Kind {
    Opening,
    Number,
    Letter,
    /// Also what is joined to a number, as in `7b` and `7.5`, which follow every `7-title`.
    Closing,
}

impl Kind {
    fn of(self, value: u64) -> Token {
        Token((self as u64) << 62 | value.min((1 << 62) - 1))
    }
}

/// The tokens of a file or folder name, without its extension.
struct Name<'a> {
    rest: &'a str,
    place: Option<Token>,
    /// After `Chapter` and its like, `IV` and `Four` are numbers.
    number_expected: bool,
    in_word: bool,
    after_number: bool,
}

impl<'a> Name<'a> {
    fn new(name: &'a str) -> Self {
        let rest = match name.rsplit_once('.') {
            Some((stem, end)) if end.len() <= 8 && word(end).1.is_empty() => stem,
            _ => name,
        };
        let number_expected = numerals::roman(rest).is_some_and(|(value, after)| {
            value < 100 && (after.is_empty() || after.starts_with(['.', '_', '-']))
        });
        Self { rest, place: place(rest), number_expected, in_word: false, after_number: false }
    }
}

fn place(name: &str) -> Option<Token> {
    const OPENING: [&str; 9] =
        ["prologue", "preface", "foreword", "楔子", "引子", "序章", "序幕", "序言", "前言"];
    const CLOSING: [&str; 9] =
        ["终章", "終章", "epilogue", "尾声", "尾聲", "番外", "afterword", "后记", "後記"];
    // The first byte rules out nearly every name, and sorting asks a million times.
    let first = name.bytes().next()?.to_ascii_lowercase();
    let opens = |prefix: &&str| {
        prefix.as_bytes()[0] == first && strip_prefix_ignoring_case(name, prefix).is_some()
    };
    if OPENING.iter().any(opens) {
        return Some(Kind::Opening.of(0));
    }
    CLOSING.iter().position(opens).map(|rank| Kind::Closing.of(rank as u64))
}

impl Iterator for Name<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        if let Some(place) = self.place.take() {
            return Some(place);
        }
        if std::mem::take(&mut self.after_number) {
            let fraction = self.rest.strip_prefix('.').and_then(numerals::arabic);
            let letter = Some(word(self.rest)).filter(|(letters, _)| letters.len() == 1);
            let letter = letter.filter(|(_, rest)| !rest.starts_with(char::is_numeric));
            let code =
                |letter: &str| 1 << 32 | u64::from(letter.as_bytes()[0].to_ascii_lowercase());
            if let Some((value, rest)) = fraction.or(letter.map(|(it, rest)| (code(it), rest))) {
                (self.rest, self.after_number) = (rest, fraction.is_some());
                return Some(Kind::Closing.of(value));
            }
        }
        if let (true, &[letter, ..]) = (self.in_word, self.rest.as_bytes())
            && letter.is_ascii_alphabetic()
        {
            self.rest = &self.rest[1..];
            return Some(Kind::Letter.of(u64::from(letter.to_ascii_lowercase()) * 2));
        }
        let text = self.rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = text.chars().next()?;
        let starts_word = !self.in_word || text.len() < self.rest.len();
        let number = match first {
            'a'..='z' | 'A'..='Z' if starts_word && self.number_expected => numerals::any(text),
            'a'..='z' | 'A'..='Z' => None,
            _ => numerals::arabic(text).or_else(|| numerals::chinese(text)),
        };
        if let Some((value, rest)) = number {
            (self.rest, self.number_expected, self.in_word) = (rest, false, false);
            self.after_number = true;
            return Some(Kind::Number.of(value));
        }
        if starts_word {
            self.number_expected = matches!(
                lowercase_word(word(text).0, &mut [0; 12]),
                b"chapter" | b"chap" | b"ch" | b"part" | b"book" | b"volume" | b"vol" | b"act"
            );
        }
        (self.rest, self.in_word) = (&text[first.len_utf8()..], first.is_ascii());
        let letter = match first {
            _ if first.is_ascii() => first.to_ascii_lowercase() as u32 * 2,
            // The parts of a chapter go 上, 中, 下.
            '中' => '上' as u32 * 2 + 1,
            '\u{3400}'.. => first as u32 * 2,
            _ => first.to_lowercase().nfd().next().unwrap_or(first) as u32 * 2,
        };
        Some(Kind::Letter.of(letter.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_sort_in_reading_order() {
        for ordered in [
            &["Prologue.md", "ch1.md", "ch1b.md", "Ch 2.txt", "ch_03.md", "ch10.md", "epilogue.md"]
                [..],
            &["楔子.txt", "第二章（上）.txt", "第二章（中）.txt", "第二章（下）.txt", "第十章.txt"],
            &["第9章.txt", "第十章.txt", "第一百零一章.txt", "尾声.txt", "番外1.txt"],
            &["Chapter IV.md", "Chapter Five.md", "Chapter IX.md", "Chapter Twenty-One.md"],
            &["07-ebb.md", "07.5-air.md", "07b-dawn.md", "07c.md", "08-calm.md"],
            &["IV.md", "V.md", "IX.md"],
            &["a", "a/z.md", "a b/a.md", "Émile.md", "f.md", "v2/ch9.md", "v10/ch1.md"],
        ] {
            for (at, a) in ordered.iter().enumerate() {
                for (other, b) in ordered.iter().enumerate() {
                    assert_eq!(natural_cmp(a, b), at.cmp(&other), "{a} and {b}");
                }
            }
        }
    }

    #[test]
    fn the_order_is_total() {
        let parts = ["ch", "Ch", "1", "01", "IV", " ", "/", ".", "md", "十", "é", "楔子", "one"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut paths: Vec<String> = (0..200)
            .map(|_| (0..random.usize(..6)).filter_map(|_| random.choice(parts)).collect())
            .collect();
        paths.sort_by(|a, b| natural_cmp(a, b));
        paths.dedup();
        for (at, a) in paths.iter().enumerate() {
            assert!(paths[at + 1..].iter().all(|b| natural_cmp(a, b).is_lt()), "{a}");
        }
        paths.retain(|path| !path.contains('/'));
        assert!(paths.is_sorted_by_key(|name| (natural_key(name), name)));
    }
}
