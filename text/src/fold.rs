//! Folding: case, width, accents, quote style and Chinese script. White space keeps its place.
//!
//! Indexing, queries and quote checks all match on folded text, so they cannot disagree.

use std::hint::select_unpredictable;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;
use wide::i8x16;

/// For each character of the basic plane: up to three bytes of its folding, then their number.
static FOLDS: &[u8; 0x40000] = include_bytes!(concat!(env!("OUT_DIR"), "/folds.bin"));
/// Foldings that do not fit in `FOLDS`, by code point.
static IRREGULAR: &[(u32, &str)] = include!(concat!(env!("OUT_DIR"), "/irregular.rs"));

const LANES: usize = 16;
/// In bytes: the Arabic ligature ﷺ spells out four words.
const LONGEST_FOLDING: usize = 33;

/// The form of a text in which it is matched.
pub fn fold(text: &str) -> String {
    let mut folded = String::new();
    fold_into(text, &mut folded);
    folded
}

/// The folding of one character: `None` if it folds to nothing, as an accent does, and the
/// character itself if it folds to several.
#[inline]
pub fn fold_char(c: char) -> Option<char> {
    let bits = |byte: u8| u32::from(byte & 0x3F);
    let code = match FOLDS.as_chunks::<4>().0.get(c as usize) {
        Some([.., 0]) => return None,
        Some(&[only, _, _, 1]) => u32::from(only),
        Some(&[lead @ 0xC0..=0xDF, last, _, 2]) => bits(lead & 0x1F) << 6 | bits(last),
        Some(&[lead @ 0xE0..=0xEF, middle, last, 3]) => {
            bits(lead & 0xF) << 12 | bits(middle) << 6 | bits(last)
        }
        _ => return (c != '\u{AD}').then_some(c),
    };
    char::from_u32(code)
}

/// A text in NFC and with plain spaces, to compare names and patterns: macOS may store `é` as two
/// characters, and a pasted space may be a no-break one.
pub fn composed(text: &str) -> String {
    let plain = |c: char| if !c.is_ascii() && c.is_whitespace() { ' ' } else { c };
    if text.is_ascii() { text.to_owned() } else { text.nfc().map(plain).collect() }
}

/// Folds `text` into `folded`, reusing its memory.
pub fn fold_into(text: &str, folded: &mut String) {
    fold_noting_shifts(text, folded, |_, _| {});
}

/// Folded text that remembers where each part of it came from.
pub struct Folded {
    text: String,
    /// A folded offset and its source offset, wherever the distance between the two changes.
    shifts: Vec<(usize, usize)>,
}

impl Folded {
    /// Folds `source`.
    pub fn new(source: &str) -> Self {
        let (mut text, mut shifts) = (String::new(), vec![(0, 0)]);
        fold_noting_shifts(source, &mut text, |folded, source| shifts.push((folded, source)));
        Self { text, shifts }
    }

    /// The folded text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The whole characters of `source` that a range of the folded text came from.
    pub fn source_range(&self, source: &str, folded: Range<usize>) -> Range<usize> {
        source.floor_char_boundary(self.source_offset(folded.start))
            ..source.ceil_char_boundary(self.source_offset(folded.end))
    }

    fn source_offset(&self, folded: usize) -> usize {
        let next = self.shifts.partition_point(|shift| shift.0 <= folded);
        let (from, to) = self.shifts[next.saturating_sub(1)];
        // Inside the expansion of one character, stay inside that character.
        (to + folded - from)
            .min(self.shifts.get(next).map_or(usize::MAX, |shift| shift.1 - 1).max(to))
    }
}

/// Calls `shifted` with both offsets after each character whose folding has another length.
#[inline]
fn fold_noting_shifts(text: &str, folded: &mut String, mut shifted: impl FnMut(usize, usize)) {
    let bytes = text.as_bytes();
    let mut out = std::mem::take(folded).into_bytes();
    // Invariant: `out` has room for the rest of the text at its present length, and one vector.
    out.resize(bytes.len() + LANES, 0);
    let (mut read, mut written) = (0, 0);
    while let Some(&lead) = bytes.get(read) {
        let (code, width) = match bytes[read..] {
            [0xE0..=0xEF, second, third, ..] => (
                usize::from(lead & 0xF) << 12
                    | usize::from(second & 0x3F) << 6
                    | usize::from(third & 0x3F),
                3,
            ),
            [a, b, c, d, ..] if (a | b | c | d).is_ascii() && bytes.len() - read >= LANES => {
                let ascii = fold_ascii(&bytes[read..], &mut out[written..]);
                (read, written) = (read + ascii, written + ascii);
                continue;
            }
            // Without a branch, which Cyrillic would mispredict at each space.
            [0..=0xDF, second, ..] => {
                let two = usize::from(lead & 0x1F) << 6 | usize::from(second & 0x3F);
                let code = select_unpredictable(lead.is_ascii(), lead.into(), two);
                (code, 1 + usize::from(lead >> 7))
            }
            [0..=0x7F] => (usize::from(lead), 1),
            _ => (usize::MAX, 4),
        };
        match FOLDS.as_chunks::<4>().0.get(code) {
            Some(entry) if usize::from(entry[3]) <= width => {
                out[written..written + 4].copy_from_slice(entry);
                (read, written) = (read + width, written + usize::from(entry[3]));
                if usize::from(entry[3]) < width {
                    shifted(written, read);
                }
            }
            entry => {
                out.resize(
                    out.len().max(written + LONGEST_FOLDING + bytes.len() - read + LANES),
                    0,
                );
                // A soft hyphen shows at the end of a line.
                let is_hyphen = text[read..].starts_with("\u{AD}\n");
                let character = if is_hyphen { "-" } else { &text[read..read + width] };
                written = put_irregular(character, entry, &mut out, written);
                read += width;
                shifted(written, read);
            }
        }
    }
    out.truncate(written);
    // SAFETY: only ASCII and whole characters were appended. Checking that again costs Chinese
    // text more than folding it does.
    #[allow(unsafe_code)]
    let text = unsafe { String::from_utf8_unchecked(out) };
    debug_assert!(std::str::from_utf8(text.as_bytes()).is_ok());
    *folded = text;
}

/// Folds whole vectors while they are ASCII, and says how many bytes that dealt with.
#[inline]
fn fold_ascii(bytes: &[u8], out: &mut [u8]) -> usize {
    let mut done = 0;
    for (chunk, out) in bytes.as_chunks::<LANES>().0.iter().zip(out.as_chunks_mut::<LANES>().0) {
        let lanes = i8x16::from_array(chunk.map(|byte| byte as i8));
        let upper = lanes.simd_gt(i8x16::splat(b'A' as i8 - 1))
            & lanes.simd_lt(i8x16::splat(b'Z' as i8 + 1));
        let quote = lanes.simd_eq(i8x16::splat(b'"' as i8));
        let folded =
            lanes ^ (upper & i8x16::splat(0x20)) ^ (quote & i8x16::splat((b'"' ^ b'\'') as i8));
        *out = folded.to_array().map(|lane| lane as u8);
        match lanes.to_bitmask() {
            0 => done += LANES,
            other => return done + other.trailing_zeros() as usize,
        }
    }
    done
}

/// Writes the folding of a character that grows or joins the one before; returns where it ends.
#[cold]
fn put_irregular(
    character: &str,
    entry: Option<&[u8; 4]>,
    out: &mut [u8],
    written: usize,
) -> usize {
    let c = character.chars().next().unwrap_or_default();
    let listed = IRREGULAR.binary_search_by_key(&u32::from(c), |entry| entry.0);
    let folded = listed.map_or(character, |index| IRREGULAR[index].1);
    let last_start = out[..written].iter().rposition(|byte| byte & 0xC0 != 0x80).unwrap_or(0);
    let last =
        std::str::from_utf8(&out[last_start..written]).ok().and_then(|last| last.chars().next());
    let composed = match (last, c) {
        (Some('и'), '\u{306}') => Some('й'),
        (last, _) => last.zip(folded.chars().next()).and_then(|(last, mark)| compose(last, mark)),
    };
    let mut letter = [0; 4];
    let (start, bytes) = match (entry, composed) {
        (Some(entry @ [.., length @ ..=3]), _) => (written, &entry[..usize::from(*length)]),
        (_, Some(composed)) => (last_start, composed.encode_utf8(&mut letter).as_bytes()),
        _ => (written, folded.as_bytes()),
    };
    out[start..start + bytes.len()].copy_from_slice(bytes);
    start + bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_character_folds_as_it_does_in_a_text() {
        let folded = ['A', 'É', 'Ж', '燈', 'Ｑ', '\u{301}', 'ß'].map(fold_char);
        assert_eq!(
            folded,
            [Some('a'), Some('e'), Some('ж'), Some('灯'), Some('q'), None, Some('ß')]
        );
    }

    #[test]
    fn folds_case_width_accents_quotes_and_script() {
        for (source, expected) in [
            ("Café NAÏVE Straße ﬁn", "cafe naive strasse fin"),
            ("cafe\u{301}", "cafe"),
            ("ＷｉＦｉ　１２", "wifi 12"),
            ("燈塔裡，看著寶玉。", "灯塔里,看着宝玉."),
            (
                "“It’s—well…” \"so\" and a tail of plain ASCII",
                "'it's--well...' 'so' and a tail of plain ascii",
            ),
            ("「が」か\u{3099}ｶﾞ", "'が'がガ"),
            ("한국 \u{1112}\u{1161}\u{11AB}", "한국 한"),
            ("Ёлка МОЙ мои\u{306}", "елка мой мой"),
            ("مُحَمَّد أحمد ٣", "محمد احمد 3"),
            ("man\u{AD}\naged mill² 粮仓⑫", "man-\naged mill^2 粮仓^12"),
            ("soft\u{AD}ly 𝐁old 𠀀", "softly bold 𠀀"),
        ] {
            assert_eq!(fold(source), expected);
        }
    }

    #[test]
    fn folding_twice_changes_nothing() {
        for c in (0..0x30000).filter_map(char::from_u32) {
            let once = fold(&c.to_string());
            assert_eq!(fold(&once), once, "{c:?}");
        }
    }

    #[test]
    fn folded_ranges_lead_back_to_the_source() {
        let source = "“Cafe\u{301}”…ＷｉＦｉ か\u{3099} ﷺ 燈塔";
        let folded = Folded::new(source);
        for (needle, expected) in [
            ("cafe", "Cafe\u{301}"),
            ("wifi", "ＷｉＦｉ"),
            ("が", "か\u{3099}"),
            ("灯塔", "燈塔"),
            ("الله", "ﷺ"),
        ] {
            let start = folded.as_str().find(needle).unwrap();
            assert_eq!(&source[folded.source_range(source, start..start + needle.len())], expected);
        }
    }
}
