//! What a Markdown file says about itself and about other notes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// Front matter's `type`, as written.
    pub kind: Option<String>,
    /// Front matter's `chapter`: the chapter that the file is, or that its facts date from.
    pub chapter: Option<u32>,
    pub aliases: Vec<String>,
    /// Without `#`, from front matter and from the body.
    pub tags: Vec<String>,
    pub links: Vec<Link>,
}

/// A link as written. Its target is resolved at read time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// Without its `#anchor`; percent escapes of a Markdown link are decoded.
    pub target: String,
    /// What follows the pipe of a wikilink. Dendron puts the target there.
    pub label: Option<String>,
    pub kind: LinkKind,
    /// Written with a leading `!`.
    pub embed: bool,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    /// `[[target#anchor|label]]`
    Wiki,
    /// `[label](target#anchor)`
    Inline,
    /// `[label]: target#anchor`
    Definition,
}
