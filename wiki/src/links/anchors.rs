//! Whether a note has the heading or block that a link names.

use std::sync::OnceLock;

use foldhash::HashSet;
use inkdex_storage::Note;
use unicode_normalization::UnicodeNormalization;

use crate::settings::Dialect;

/// Bytes of anchors that are looked through sooner than they are put in a table.
const FEW_ANCHORS: usize = 512;

/// One note's anchors as they compare, worked out when a link first needs them.
#[derive(Clone, Debug, Default)]
pub struct Anchors(OnceLock<Box<HashSet<String>>>);

impl Anchors {
    fn hold(&self, note: &Note, anchor: &str) -> bool {
        if note.anchors.len() < FEW_ANCHORS && note.anchors.lines().any(|known| known == anchor) {
            return true;
        }
        let keys = |known| [letters(without_block_id(known)), key(known)];
        let known = self.0.get_or_init(|| Box::new(note.anchors.lines().flat_map(keys).collect()));
        letters(anchor).is_empty() || known.contains(&key(anchor))
    }
}

/// `anchors` is that of `note`.
pub fn has_anchor(note: &Note, anchors: &Anchors, anchor: &str, dialect: Dialect) -> bool {
    let has = |anchor: &str| anchors.hold(note, anchor);
    // GitHub and Dendron number a heading that is repeated.
    let unnumbered = |anchor: &str| {
        anchor
            .rsplit_once('-')
            .is_some_and(|(head, number)| number.parse::<u8>().is_ok() && has(head))
    };
    // A Dendron embed may name a range, `start,1:#end`, or a key of the front matter.
    let start = anchor.split([',', ':']).next().filter(|_| dialect == Dialect::Dendron);
    has(anchor)
        || unnumbered(anchor)
        || anchor.split('#').all(has)
        || start.is_some_and(|start| {
            matches!(start, "^begin" | "^end")
                || start.starts_with('>')
                || has(start)
                || unnumbered(start)
        })
}

fn key(anchor: &str) -> String {
    if anchor.starts_with('^') { anchor.to_ascii_lowercase() } else { letters(anchor) }
}

/// Editors turn a heading's punctuation into spaces, hyphens or nothing, so none of it counts.
pub fn letters(text: &str) -> String {
    text.nfc()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn without_block_id(heading: &str) -> &str {
    heading.rsplit_once(" ^").map_or(heading, |(title, _)| title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_anchor_fits_as_any_editor_spells_it() {
        let note = Note { anchors: "Port\nWhat's new: tides\n^b1\n".into(), ..Note::default() };
        let anchors = Anchors::default();
        for anchor in ["What's new  tides", "whats-new-tides", "Port#What's new tides", "^b1"] {
            assert!(has_anchor(&note, &anchors, anchor, Dialect::Obsidian), "{anchor}");
        }
        for anchor in ["Tides", "^b2", "^port", "port,1:#*"] {
            assert!(!has_anchor(&note, &anchors, anchor, Dialect::Obsidian), "{anchor}");
        }
        assert!(has_anchor(&note, &anchors, "port,1:#*", Dialect::Dendron));
    }
}
