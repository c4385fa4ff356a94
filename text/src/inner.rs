//! The words inside a longer one: `load` and `Hopper` in `loadHopper`, `hopper` in `hopper2`.
//!
//! Folding loses the capitals that show them, so they are looked for in the source text.

use std::ops::Range;

use wide::u8x16;

const LANES: usize = 16;
/// A longer run of letters and digits is a hash or encoded data.
const LONGEST_RUN: usize = 48;
const SHORTEST_WORD: usize = 3;

/// Where the inner words of a source text are, in order. They are ASCII letters.
pub fn inner_words(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut words, mut from) = (text.as_bytes(), Vec::new(), 0);
    while let Some(seam) = next_seam(bytes, from) {
        let in_run = |byte: &&u8| byte.is_ascii_alphanumeric();
        let start = seam - bytes[..seam].iter().rev().take_while(in_run).count();
        from = seam + bytes[seam..].iter().take_while(in_run).count();
        if from - start > LONGEST_RUN {
            continue;
        }
        let ends = (start + 1..from).filter(|&at| starts_piece(&bytes[at - 1..from])).chain([from]);
        let pieces = ends.scan(start, |start, end| Some(std::mem::replace(start, end)..end));
        words.extend(pieces.filter(|piece| {
            piece.len() >= SHORTEST_WORD && bytes[piece.start].is_ascii_alphabetic()
        }));
    }
    words
}

/// Whether a new piece starts at the second of these bytes: `dH`, `r2`, `2n`, or the `LPa` of
/// `XMLParser`.
fn starts_piece(bytes: &[u8]) -> bool {
    match bytes {
        [b'a'..=b'z', b'A'..=b'Z', ..]
        | [b'A'..=b'Z', b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..] => true,
        [a, b, ..] if a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() => {
            a.is_ascii_digit() != b.is_ascii_digit()
        }
        _ => false,
    }
}

/// The first place from `from` on that has a piece starting after it.
fn next_seam(bytes: &[u8], mut from: usize) -> Option<usize> {
    let between = |lanes: u8x16, first: u8, last: u8| {
        lanes.max(u8x16::splat(first)).min(u8x16::splat(last)).simd_eq(lanes)
    };
    // A digit beside a letter, or a capital after one, is rare in prose, and is looked for first.
    while let Some(window) = bytes.get(from..from + LANES + 1) {
        let lanes = |at: usize| {
            u8x16::from_array(window[at..at + LANES].try_into().expect("it has that length"))
        };
        let (here, next) = (lanes(0), lanes(1));
        if here.to_bitmask() == 0xFFFF {
            // None of it is ASCII.
            from += LANES;
            continue;
        }
        let (is_letter, is_digit) = (between(here, b'A', b'z'), between(here, b'0', b'9'));
        let mut places = (is_letter & between(next, b'0', b'Z')
            | is_digit & between(next, b'A', b'z'))
        .to_bitmask();
        while places != 0 {
            let at = from + places.trailing_zeros() as usize;
            if starts_piece(&bytes[at..]) {
                return Some(at);
            }
            places &= places - 1;
        }
        from += LANES;
    }
    (from..bytes.len()).find(|&at| starts_piece(&bytes[at..]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_pieces_wherever_they_lie() {
        for padding in 0..20 {
            let text = format!(
                "{}loadHopper, XMLParser; THE URLs 3rd hopper2 灯 Plain 24hours",
                " ".repeat(padding)
            );
            let words: Vec<_> =
                super::inner_words(&text).into_iter().map(|word| &text[word]).collect();
            assert_eq!(words, ["load", "Hopper", "XML", "Parser", "hopper", "hours"]);
        }
    }
}
