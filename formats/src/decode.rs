//! Bytes to text with LF line ends.

use std::borrow::Cow;

use compact_enc_det::{DetectHints, Encoding as Found, Language, detect_encoding};
use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1252};
use inkdex_text::{Code, Notice};

/// How much of a file the detector is shown.
pub(crate) const SAMPLE_BYTES: usize = 64 << 10;

/// A text, and how it was read from its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded<'a> {
    /// The text without its BOM, and with CRLF and CR as LF.
    pub text: Cow<'a, str>,
    /// The encoding that it was read in.
    pub encoding: &'static Encoding,
    /// How many invalid byte sequences became U+FFFD.
    pub replacements: usize,
    /// The encoding was detected, on too little evidence.
    pub uncertain: bool,
}

/// Decodes a whole file. A BOM or valid UTF-8 speaks for itself; otherwise the encoding is
/// `declared`, or else detected.
pub fn decode<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Decoded<'a> {
    if let Some((encoding, length)) = Encoding::for_bom(bytes) {
        return decode_as(&bytes[length..], encoding);
    }
    match simdutf8::basic::from_utf8(bytes) {
        Ok(text) if !looks_binary(bytes) => decoded(text.into(), UTF_8, 0),
        _ => {
            let (encoding, reliable) =
                declared.map_or_else(|| detect(bytes), |named| (named, true));
            // Western text has few telling bytes, so doubt is worth raising only if some are UTF-8.
            let has_utf8 = || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
            let uncertain = !reliable && (encoding != WINDOWS_1252 || has_utf8());
            Decoded { uncertain, ..decode_as(bytes, encoding) }
        }
    }
}

/// The likeliest encoding, and whether the detector trusts it.
fn detect(bytes: &[u8]) -> (&'static Encoding, bool) {
    // Plain ASCII says nothing, so the sample starts just before the first other byte.
    let telling = Encoding::ascii_valid_up_to(bytes) % bytes.len().max(1);
    let sample = &bytes[telling.saturating_sub(256) & !3..];
    // The hint only tips a file with a lone `é` or `’` towards Windows-1252.
    let hints = DetectHints { language_hint: Some(Language::ENGLISH), ..Default::default() };
    let found = detect_encoding(&sample[..sample.len().min(SAMPLE_BYTES)], hints);
    // The detector's names for these are not among WHATWG's labels.
    let (encoding, is_same) = match found.encoding {
        Found::CHINESE_BIG5_CP950 => (BIG5, true),
        Found::JAPANESE_CP932 => (SHIFT_JIS, true),
        // No browser has these, and the nearest that it has is by far the likelier.
        Found::CHINESE_EUC_CN | Found::CHINESE_EUC_DEC | Found::CHINESE_CNS => (GBK, false),
        Found::CZECH_CP852 | Found::CZECH_CSN_369103 => (WINDOWS_1250, false),
        // What is left without a label is not text, is 7-bit, or is a font's own encoding.
        _ => {
            (Encoding::for_label_no_replacement(found.mime_name.as_bytes()).unwrap_or(UTF_8), true)
        }
    };
    (encoding, found.is_reliable && is_same)
}

/// Decodes whole lines in a known encoding.
pub(crate) fn decode_as<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Decoded<'a> {
    let (text, damaged) = encoding.decode_without_bom_handling(bytes);
    let replacements = if damaged { text.matches('\u{fffd}').count() } else { 0 };
    decoded(text, encoding, replacements)
}

fn decoded<'a>(
    text: Cow<'a, str>,
    encoding: &'static Encoding,
    replacements: usize,
) -> Decoded<'a> {
    Decoded { text: unix_lines(text), encoding, replacements, uncertain: false }
}

/// Text has no NULs, but for a stray one or the padding that a crash leaves at its end.
pub(crate) fn looks_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(1024)];
    let written = head.iter().rposition(|&byte| byte != 0).map_or(head.len(), |last| last + 1);
    memchr::memchr_iter(0, &head[..written]).nth(1).is_some()
}

fn unix_lines(text: Cow<'_, str>) -> Cow<'_, str> {
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes()).peekable();
    if returns.peek().is_none() {
        return text;
    }
    let mut unix = String::with_capacity(text.len());
    let mut from = 0;
    for at in returns {
        unix.push_str(&text[from..at]);
        from = at + 1;
        if text.as_bytes().get(from) != Some(&b'\n') {
            unix.push('\n');
        }
    }
    unix.push_str(&text[from..]);
    unix.into()
}

/// Fails if what was decoded is no text.
pub(crate) fn refuse_binary(decoded: &Decoded) -> Result<(), Notice> {
    let mostly_damaged = decoded.replacements > 16.max(decoded.text.len() / 12);
    if looks_binary(decoded.text.as_bytes()) || mostly_damaged {
        let message = format!(
            "this does not read as {} text; save it as UTF-8, name its encoding in inkdex.toml, or \
             ignore it",
            decoded.encoding.name()
        );
        return Err(Notice::new(Code::NotText, message));
    }
    Ok(())
}

/// The problem of a file whose encoding is a guess.
pub(crate) fn doubt(decoded: &Decoded) -> Option<Notice> {
    decoded.uncertain.then(|| {
        let message = format!("read as {}, which is a guess; if the text looks wrong, save it as UTF-8 or name its encoding in inkdex.toml", decoded.encoding.name());
        Notice::new(Code::EncodingUncertain, message)
    })
}

/// The problem of a file with invalid bytes.
pub(crate) fn damage(encoding: &'static Encoding, replacements: usize) -> Option<Notice> {
    (replacements > 0).then(|| {
        let message = format!(
            "read as {}, with {replacements} invalid byte sequence(s) replaced by \u{fffd}; if the \
             text looks wrong, name its encoding in inkdex.toml",
            encoding.name()
        );
        Notice::new(Code::TextBytesReplaced, message)
    })
}
