//! Passes over the places where a phrase cannot start, sixteen at a time.
//!
//! A plain search for `he` stops in every `the` and `her`. This also looks at the bytes around the
//! word, and may only err by stopping too often.

use wide::u8x16;

const LANES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Sieve {
    /// Of the phrase's first word.
    length: usize,
    first: u8,
    last: u8,
    /// The first byte of what follows that word in the phrase.
    next: Option<u8>,
}

impl Sieve {
    pub fn new(word: &[u8], next: Option<&[u8]>) -> Self {
        let (first, last, next) = (word[0], word[word.len() - 1], next.map(|next| next[0]));
        Self { length: word.len(), first, last, next }
    }

    /// No match starts in folded `text` between `from` and the place returned.
    #[inline]
    pub fn skip(self, text: &[u8], mut from: usize) -> usize {
        let is = |lanes: u8x16, byte: u8| lanes.simd_eq(u8x16::splat(byte));
        let is_latin =
            |lanes: u8x16| lanes.max(u8x16::splat(b'a')).min(u8x16::splat(b'z')).simd_eq(lanes);
        // From the byte before the first place to the second byte after the last word.
        while let Some(window) = text.get(from.wrapping_sub(1)..from + self.length + LANES + 1) {
            let lanes = |at: usize| {
                u8x16::from_array(window[at..at + LANES].try_into().expect("it has that length"))
            };
            let (after, beyond) = (lanes(self.length + 1), lanes(self.length + 2));
            let mut places = is(lanes(1), self.first)
                & is(lanes(self.length), self.last)
                & !(is_latin(lanes(0)) | is_latin(after));
            if let Some(next) = self.next {
                // Anything but a space there may be markup.
                places &= !is(after, b' ') | is(beyond, next) | !is_latin(beyond);
            }
            match places.to_bitmask() {
                0 => from += LANES,
                found => return from + found.trailing_zeros() as usize,
            }
        }
        from
    }
}
