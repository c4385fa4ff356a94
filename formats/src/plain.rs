//! Plain text, which is also the first step of every format that is text.

use inkdex_text::Notice;
use regex::Regex;

use crate::decode::{damage, decode, doubt, refuse_binary};
use crate::heading_line::scan;
use crate::large::LargeFile;
use crate::{Body, Content, Format, Source};

/// A larger text is not held in memory: it is surveyed in pieces, and read again as it is indexed.
pub(crate) const MAX_HELD_BYTES: u64 = 16 << 20;
const MAX_MARKED_UP_BYTES: u64 = 64 << 20;

pub(crate) struct Plain;

impl Format for Plain {
    fn extensions(&self) -> &'static [&'static str] {
        &["txt", "text"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        let pattern = source.pattern;
        read_any_size(source, MAX_HELD_BYTES, |text| parse(text, pattern))
    }
}

pub(crate) fn parse(text: String, pattern: Option<&Regex>) -> Content {
    Content { marks: scan(&text, pattern), body: Body::Held(text), ..Content::default() }
}

/// Decodes a whole file for `parse`, and adds its hash and the problems of its encoding.
pub(crate) fn read_decoded(
    source: &Source,
    parse: impl FnOnce(String) -> Content,
) -> Result<Content, Notice> {
    let bytes = source.bytes()?;
    let decoded = decode(&bytes, source.encoding);
    refuse_binary(&decoded)?;
    let problem = damage(decoded.encoding, decoded.replacements).or_else(|| doubt(&decoded));
    let mut content = parse(decoded.text.into_owned());
    content.notices.splice(..0, problem);
    Ok(Content { hash: crate::hash::of_bytes(&bytes), ..content })
}

/// As [`read_decoded`], for a text whose markup is parsed whole.
pub(crate) fn read_marked_up(
    source: &Source,
    parse: impl FnOnce(String) -> Content,
) -> Result<Content, Notice> {
    read_within(source, MAX_MARKED_UP_BYTES, parse)
}

/// As [`read_decoded`], but a file of over `limit` bytes is refused.
pub(crate) fn read_within(
    source: &Source,
    limit: u64,
    parse: impl FnOnce(String) -> Content,
) -> Result<Content, Notice> {
    if source.size > limit {
        return Err(crate::too_large("the file", limit));
    }
    read_decoded(source, parse)
}

/// As [`read_decoded`], but a file of over `limit` bytes is read as plain text, in pieces.
pub(crate) fn read_any_size(
    source: Source,
    limit: u64,
    parse: impl FnOnce(String) -> Content,
) -> Result<Content, Notice> {
    if source.size <= limit {
        return read_decoded(&source, parse);
    }
    let (file, found) = LargeFile::open(source)?;
    Ok(Content {
        hash: found.hash,
        marks: found.marks,
        notices: found.problem.into_iter().collect(),
        body: Body::OnDisk(file),
        ..Content::default()
    })
}
