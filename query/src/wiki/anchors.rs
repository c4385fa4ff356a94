//! Whether a note has the heading or block that a link names.

use inkdex_storage::{Dialect, Note};
use unicode_normalization::UnicodeNormalization;

pub fn has_anchor(note: &Note, anchor: &str, dialect: Dialect) -> bool {
    let has = |anchor: &str| {
        let is_block = anchor.starts_with('^');
        letters(anchor).next().is_none()
            || note.anchors.lines().any(|known| match is_block {
                true => known.eq_ignore_ascii_case(anchor),
                false => letters(without_block_id(known)).eq(letters(anchor)),
            })
    };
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

/// Editors turn a heading's punctuation into spaces, hyphens or nothing, so none of it counts.
fn letters(text: &str) -> impl Iterator<Item = char> {
    text.nfc().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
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
        for anchor in ["What's new  tides", "whats-new-tides", "Port#What's new tides", "^b1"] {
            assert!(has_anchor(&note, anchor, Dialect::Obsidian), "{anchor}");
        }
        for anchor in ["Tides", "^b2", "^port", "port,1:#*"] {
            assert!(!has_anchor(&note, anchor, Dialect::Obsidian), "{anchor}");
        }
        assert!(has_anchor(&note, "port,1:#*", Dialect::Dendron));
    }
}
