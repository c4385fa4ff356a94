//! Cuts folded text into tokens: the one tokeniser of text and queries.

use std::ops::Range;

use wide::i8x16;

use crate::class::Class;
use crate::{fold, markup};

const WINDOW: usize = 64;
/// As bits, the punctuation that follows most Chinese clauses. None of it starts markup.
const STOPS: u64 = 1 << b',' | 1 << b'.' | 1 << b':' | 1 << b'?' | 1 << b'\'' | 1 << b';';

/// Takes the tokens of a text, as ranges of the folded text.
pub trait Tokens {
    /// A run of letters and digits.
    fn word(&mut self, range: Range<usize>);
    /// Words with signs between, after those words themselves: `v1.2.3`, `don't`, `c++`.
    fn compound(&mut self, range: Range<usize>);
    /// A word that markup or a hyphen at a line's end has broken, after its first piece. The
    /// pieces are words too, since the hyphen may be a real one.
    fn joined(&mut self, _range: Range<usize>, _word: &str) {}
    /// A character of an unspaced script, with the next one if a reader sees only white space
    /// between them.
    fn gram(&mut self, at: usize, gram: char, next: Option<char>);
}

/// Gives each token of a folded text to `tokens`.
///
/// `following` is the [`leading_gram`] of whatever comes after the text, so that a pair of
/// characters cut in two by a passage's end belongs to the passage where it starts.
pub fn scan(folded: &str, following: Option<char>, tokens: &mut impl Tokens) {
    let bytes = folded.as_bytes();
    let (mut at, mut state) = (0, State { following, joined_to: 0 });
    while let Some(&first) = bytes.get(at) {
        let taken = match bytes[at..].first_chunk() {
            Some(window) if first.is_ascii() && window[1].is_ascii() => {
                scan_ascii(folded, at, window, &mut state, tokens)
            }
            _ => 0,
        };
        at = if taken > 0 { at + taken } else { scan_one(folded, at, &mut state, tokens) };
    }
}

/// What a scan knows beyond the place that it has reached.
#[derive(Default)]
struct State {
    following: Option<char>,
    /// Where the last joined word ends. Its later pieces start no joined word of their own.
    joined_to: usize,
}

/// Where the [joined](Tokens::joined) words of a folded text are.
pub fn joined_words(folded: &str) -> Vec<Range<usize>> {
    struct Joined(Vec<Range<usize>>);
    impl Tokens for Joined {
        fn word(&mut self, _: Range<usize>) {}
        fn compound(&mut self, _: Range<usize>) {}
        fn gram(&mut self, _: usize, _: char, _: Option<char>) {}
        fn joined(&mut self, range: Range<usize>, _: &str) {
            self.0.push(range);
        }
    }
    let mut joined = Joined(Vec::new());
    scan(folded, None, &mut joined);
    joined.0
}

/// The first character that a reader sees in `source`, if it is of an unspaced script.
pub fn leading_gram(source: &str) -> Option<char> {
    let start = source.trim_start();
    let head = |length| &start[..start.floor_char_boundary(length)];
    if head(12).is_ascii() && !markup::may_start(start.as_bytes()) {
        return None;
    }
    let folded = fold(head(12));
    match markup::may_start(folded.as_bytes()) {
        true => seen_gram(&fold(head(markup::LONGEST)), 0, None),
        false => seen_gram(&folded, 0, None),
    }
}

/// The next character that a reader sees, if it is of an unspaced script.
#[inline(never)]
fn seen_gram(folded: &str, at: usize, following: Option<char>) -> Option<char> {
    match folded[markup::next_seen(folded, at)..].chars().next() {
        Some(next) => Some(next).filter(|&next| Class::of(next) == Class::Gram),
        None => following,
    }
}

/// Takes the ASCII words before the window's last space from bit masks, which spares a
/// mispredicted branch for each word. Returns the number of bytes dealt with.
#[inline]
fn scan_ascii(
    folded: &str,
    at: usize,
    window: &[u8; WINDOW],
    state: &mut State,
    tokens: &mut impl Tokens,
) -> usize {
    let (mut letters, mut high, mut spaces, mut signs, mut dashes) = (0, 0, 0, 0, 0);
    for (index, chunk) in window.as_chunks::<16>().0.iter().enumerate() {
        let lanes = i8x16::from_array(chunk.map(|byte| byte as i8));
        let below = |byte: u8| lanes.simd_lt(i8x16::splat(byte as i8));
        let equal = |byte: u8| lanes.simd_eq(i8x16::splat(byte as i8));
        let bits = |mask: i8x16| u64::from(mask.to_bitmask()) << (16 * index);
        letters |= bits((below(b'z' + 1) ^ below(b'a')) | (below(b'9' + 1) ^ below(b'0')));
        high |= bits(lanes);
        spaces |= bits(below(b' ' + 1));
        // The end of `c++` or `c#`, and whatever may start markup inside a word.
        let from_to = |first: u8, last: u8| below(last + 1) ^ below(first);
        signs |= bits(
            from_to(b'#', b'&')
                | from_to(b'*', b'+')
                | from_to(b'<', b'=')
                | from_to(b'[', b'`')
                | from_to(b'{', b'~'),
        );
        dashes |= bits(equal(b'-'));
    }
    spaces &= high.wrapping_sub(1) & !high;
    let Some(last_space) = spaces.checked_ilog2() else { return 0 };
    let within = (1 << last_space) - 1;
    let joints = !letters
        & !spaces
        & letters << 1
        & (letters >> 1 | signs | dashes & (spaces | signs) >> 1)
        & within;
    let runs = letters & within | joints;
    let (mut starts, mut ends) = (runs & !(runs << 1), !runs & runs << 1);
    while starts != 0 {
        let (start, end) = (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize);
        if joints & (starts ^ (starts - 1) ^ ends ^ (ends - 1)) == 0 {
            tokens.word(at + start..at + end);
        } else {
            let mut next = at + start;
            while next < at + end {
                next = scan_one(folded, next, state, tokens);
            }
        }
        (starts, ends) = (starts & (starts - 1), ends & (ends - 1));
    }
    last_space as usize + 1
}

/// Takes whatever starts at `at`, in any script, and returns where it ends.
#[inline(never)]
fn scan_one(folded: &str, at: usize, state: &mut State, tokens: &mut impl Tokens) -> usize {
    let Some(first) = folded[at..].chars().next() else { return folded.len() };
    match Class::of(first) {
        Class::Letter => scan_words(folded, at, &mut state.joined_to, tokens),
        Class::Gram => scan_grams(folded, at, first, state.following, tokens),
        Class::Space | Class::Punctuation => at + first.len_utf8(),
    }
}

fn scan_words(
    folded: &str,
    first: usize,
    joined_to: &mut usize,
    tokens: &mut impl Tokens,
) -> usize {
    let mut start = first;
    let (last, mut end) = loop {
        let rest = &folded[start..];
        let end = start + rest.find(|c| Class::of(c) != Class::Letter).unwrap_or(rest.len());
        tokens.word(start..end);
        if start >= *joined_to && markup::resumption(folded, end).is_some() {
            let (word, end) = markup::joined_word(folded, start);
            tokens.joined(start..end, &word);
            *joined_to = end;
        }
        match folded[end..].strip_prefix(['-', '\'', '.', '_', '/', ':', '@', '&']) {
            Some(after) if Class::of_first(after) == Class::Letter => start = end + 1,
            None if is_thousands_comma(folded.as_bytes(), end) => start = end + 1,
            _ => break (start, end),
        }
    };
    if let Some(sign) =
        ["++", "#"].into_iter().find(|sign| folded[end..].starts_with(sign) && end - last == 1)
    {
        end += sign.len();
        tokens.compound(last..end);
    }
    let (last, compound_end) =
        if folded[first..end].ends_with("'s") { (last - 2, end - 2) } else { (last, end) };
    if last > first && folded[first..compound_end].contains(|c| Class::of(c) != Class::Letter) {
        tokens.compound(first..compound_end);
    }
    end
}

#[inline]
fn is_thousands_comma(bytes: &[u8], at: usize) -> bool {
    let digits = || bytes[at + 1..].iter().take(4).take_while(|byte| byte.is_ascii_digit()).count();
    bytes[at - 1].is_ascii_digit() && bytes.get(at) == Some(&b',') && digits() == 3
}

#[inline]
fn scan_grams(
    folded: &str,
    mut at: usize,
    mut gram: char,
    following: Option<char>,
    tokens: &mut impl Tokens,
) -> usize {
    let mut rest = folded[at + gram.len_utf8()..].chars();
    loop {
        let next_at = folded.len() - rest.as_str().len();
        let Some(next) = rest.next() else {
            tokens.gram(at, gram, following);
            return next_at;
        };
        match Class::of(next) {
            Class::Gram => tokens.gram(at, gram, Some(next)),
            Class::Space => continue,
            Class::Letter | Class::Punctuation => {
                let is_stop = STOPS.checked_shr(next.into()).is_some_and(|stops| stops & 1 == 1);
                if !is_stop {
                    tokens.gram(at, gram, seen_gram(folded, next_at, following));
                    return next_at;
                }
                tokens.gram(at, gram, None);
                // The next clause is taken in the same loop.
                match rest.next().filter(|&first| Class::of(first) == Class::Gram) {
                    Some(first) => (at, gram) = (next_at + 1, first),
                    None => return next_at + 1,
                }
                continue;
            }
        }
        (at, gram) = (next_at, next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::{Token, TokenKind};

    #[test]
    fn the_vector_path_agrees_with_the_general_one() {
        let pieces = [
            " ", " ", " ", "\n", "a", "c", "s", "lamp", "42", "500", "'", "-", ".", "+", "++", "#",
            ",", "*", "**", "_", "[", "]]", "<b>", "~~", "==", "`", "^2", "!", "&shy;", "%%", "я",
            "灯", "·",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let rare = if random.bool() { 0 } else { 3 };
            let text: String =
                (0..150).map(|_| pieces[random.usize(..pieces.len() - rare)]).collect();
            let (mut fast, mut general) = (Vec::<Token>::new(), Vec::<Token>::new());
            scan(&text, None, &mut fast);
            let (mut at, mut state) = (0, State::default());
            while at < text.len() {
                at = scan_one(&text, at, &mut state, &mut general);
            }
            assert_eq!(fast, general, "{text:?}");
        }
    }

    #[test]
    fn a_pair_reaches_over_the_end_of_the_text() {
        let mut tokens = Vec::<Token>::new();
        scan("黛\n", leading_gram("\n　　玉道"), &mut tokens);
        assert_eq!(tokens[1].kind, TokenKind::Pair('黛', '玉'));
    }
}
