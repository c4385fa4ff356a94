//! Colours of eyes and hair, as sets, so that "grey-green" agrees with both of its parts.

use crate::sheets::Words;

/// The words of each colour. One that lies between two is in both lists.
const COLOURS: [&str; 10] = [
    "black|raven|jet|ebony|黑|乌|墨",
    "brown|chestnut|hazel|auburn|brunette|tawny|棕|褐|栗",
    "blue|azure|sapphire|蓝|碧|青",
    "green|emerald|jade|hazel|绿|碧|青",
    "grey*|gray*|silver*|grizzled|灰|银",
    "white|silver*|白|银",
    "red|reddish|auburn|copper|ginger|红|赤|橙",
    "blond*|gold|golden|yellow|fair|flaxen|sandy|amber|tawny|金|黄|琥珀",
    "violet|purple|紫",
    "pink|粉",
];

/// A set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Colours(u16);

impl Colours {
    /// Every colour that a text names.
    pub fn named_in(text: &str) -> Self {
        let words = Words::of(text);
        Self((0..).zip(COLOURS).map(|(bit, list)| u16::from(words.has(list)) << bit).sum())
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the two could describe the same thing.
    pub fn agree(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
