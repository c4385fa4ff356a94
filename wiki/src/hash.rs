//! The hashes with which a caller shows what it has seen.
//!
//! A whole note's hash is the SHA-256 of its file. A partial read gets `part-START-LENGTH-DIGEST`,
//! which allows changes to that stretch of the text alone.

use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::limits::PAGE_BYTES;

/// Stands for a hash where there is no file: before a note was made, and after it is removed.
pub const NO_FILE: &str = "none";

pub fn of_file(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn of_part(text: &str, part: Range<usize>) -> String {
    format!("part-{}-{}-{}", part.start, part.len(), digest(&text[part.clone()]))
}

/// Where the part that `hash` names is now, if it is unchanged: where it was, or at one of
/// `starts`, since edits above a section move it.
pub fn find_part(
    hash: &str,
    text: &str,
    starts: impl Iterator<Item = usize>,
) -> Option<Range<usize>> {
    let mut fields = hash.strip_prefix("part-")?.splitn(3, '-');
    let start: usize = fields.next()?.parse().ok()?;
    let length: usize =
        fields.next()?.parse().ok().filter(|length: &usize| *length <= PAGE_BYTES)?;
    let wanted = fields.next()?;
    std::iter::once(start)
        .chain(starts)
        .map(|start| start..start.saturating_add(length))
        .find(|part| text.get(part.clone()).is_some_and(|part| digest(part) == wanted))
}

fn digest(part: &str) -> String {
    hex::encode(&Sha256::digest(part)[..12])
}
