//! Refs: names that last for as long as what they name does.
//!
//! A span's ref starts with digits of its file's and its document's refs, so it can be found again
//! with no table of spans; the rest comes from its text and which occurrence of that text it is.

use std::ops::Range;

use inkdex_storage::{Document, DocumentIndex, IndexRange, PassageIndex, Place};
use sha2::{Digest, Sha256};

use crate::QueryError;
use crate::view::{OpenFile, View};

const DIGITS: usize = 24;
/// The digits of a span's ref that come from its file, and those that come from its document.
const FILE_DIGITS: Range<usize> = 0..8;
const DOCUMENT_DIGITS: Range<usize> = 8..12;

/// `prefix:` and the first 24 hex digits of the SHA-256 of `parts` joined by NUL.
pub fn reference(prefix: &str, parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for (index, part) in parts.iter().enumerate() {
        hasher.update(&b"\0"[..index.min(1)]);
        hasher.update(part);
    }
    [prefix, ":", &hex::encode(&hasher.finalize()[..DIGITS / 2])].concat()
}

/// What a ref names.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum RefKind {
    /// A document.
    Doc,
    /// A passage.
    Span,
    /// A person, place, thing, fact or hook.
    Entity,
}

impl RefKind {
    /// `None` if the text is no ref.
    pub fn of(text: &str) -> Option<Self> {
        text.split_once(':')?.0.parse().ok()
    }
}

fn digits(reference: &str) -> &str {
    &reference[reference.len() - DIGITS..]
}

/// The ref of one document of the file at `path`.
pub fn document_ref(view: &View, path: &str, document: &Document) -> String {
    match &document.piece {
        Some(piece) => reference("doc", &[view.work_ref, path, piece]),
        None => file_ref(view, path),
    }
}

/// The ref of the file at `path`, as one document.
pub fn file_ref(view: &View, path: &str) -> String {
    reference("doc", &[view.work_ref, path])
}

/// The ref of a passage.
pub fn span_ref(view: &View, file: &OpenFile, passage: PassageIndex) -> Result<String, QueryError> {
    let length =
        |passage| file.detail.passage_range(passage).end - file.detail.passages[passage].offset;
    let document = file.document_of(passage);
    let text = view.passage_text(file, passage)?;
    let mut occurrence = 0;
    for earlier in (file.detail.passages_of(document).start..passage)
        .each()
        .filter(|&earlier| length(earlier) == length(passage))
    {
        occurrence += usize::from(*view.passage_text(file, earlier)? == *text);
    }
    Ok(span_ref_of(view, file, document, &text, occurrence))
}

fn span_ref_of(
    view: &View,
    file: &OpenFile,
    document: DocumentIndex,
    text: &str,
    occurrence: usize,
) -> String {
    let document_ref = document_ref(view, &file.entry.path, &file.detail.documents[document].1);
    let own = reference("span", &[&document_ref, text, &occurrence.to_string()]);
    let file_ref = file_ref(view, &file.entry.path);
    [
        "span:",
        &digits(&file_ref)[FILE_DIGITS],
        &digits(&document_ref)[DOCUMENT_DIGITS],
        &digits(&own)[DOCUMENT_DIGITS.end..],
    ]
    .concat()
}

/// The passage that a span's ref names, if its words are still in its document.
pub fn find_span(view: &View, span_ref: &str) -> Result<Option<Place>, QueryError> {
    let Some(wanted) =
        span_ref.strip_prefix("span:").filter(|digits| digits.len() == DIGITS && digits.is_ascii())
    else {
        return Ok(None);
    };
    for (index, entry) in view.snapshot.numbered_files() {
        if digits(&file_ref(view, &entry.path))[FILE_DIGITS] != wanted[FILE_DIGITS] {
            continue;
        }
        let file = view.open(index)?;
        for (document, (_, described)) in DocumentIndex::numbering(&file.detail.documents) {
            if digits(&document_ref(view, &entry.path, described))[DOCUMENT_DIGITS]
                != wanted[DOCUMENT_DIGITS]
            {
                continue;
            }
            let mut seen = foldhash::HashMap::<String, usize>::default();
            for passage in file.detail.passages_of(document).each() {
                let text = view.passage_text(&file, passage)?;
                let occurrence = *seen
                    .entry(reference("", &[&text]))
                    .and_modify(|count| *count += 1)
                    .or_default();
                if span_ref_of(view, &file, document, &text, occurrence) == span_ref {
                    return Ok(Some(Place { file: index, passage }));
                }
            }
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refs_follow_the_published_rule() {
        let work = reference("work", &["generic", "/novels/a"]);
        assert_eq!(work, "work:639778a03b570f21900dfa9b");
        assert_eq!(reference("doc", &[&work, "ch1.md"]), "doc:7a2464011fc5f4d15a9be540");
    }
}
