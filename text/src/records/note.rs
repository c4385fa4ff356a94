//! What a Markdown file says about itself and about other notes.

use serde::{Deserialize, Serialize};

/// What the index keeps of a Markdown file's properties and links.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// Front matter's `type`, as written.
    pub kind: Option<String>,
    /// Front matter's `chapter`: the chapter that the file is, or that its facts date from.
    pub chapter: Option<u32>,
    /// The other names that its front matter gives it.
    pub aliases: Vec<String>,
    /// Its tags without `#`, from front matter and from the body.
    pub tags: Vec<String>,
    /// Its links to other files, in order.
    pub links: Vec<Link>,
    /// Links to a part of this note, such as `[[#Tides]]`.
    pub inner_links: Vec<Link>,
    /// Its headings and its `^block` ids, one a line.
    pub anchors: String,
    /// The keys of the front matter that have a value, one a line.
    pub keys: String,
    /// The front matter is not valid YAML, so none of it was read.
    pub bad_front_matter: bool,
    /// Front matter's `author`.
    pub author: Option<String>,
    /// Front matter's `created`, as written.
    pub created: Option<String>,
    /// Front matter's `updated`, as written.
    pub updated: Option<String>,
    /// A level-1 heading comes first in the body.
    pub opens_with_title: bool,
    /// Where the text after the front matter starts.
    pub body_start: u32,
    /// The number of lines in the body, without the blank ones before and after it.
    pub body_lines: u32,
}

impl Note {
    /// Whether its front matter has a value for `key`, in any letter case.
    pub fn has_key(&self, key: &str) -> bool {
        self.keys.split('\n').any(|known| known.eq_ignore_ascii_case(key))
    }
}

/// A link as written. Its target is resolved at read time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// Where it leads, without its `#anchor`; percent escapes of a Markdown link are decoded.
    pub target: String,
    /// What follows `#`.
    pub anchor: Option<String>,
    /// What follows the pipe of a wikilink. Dendron puts the target there.
    pub label: Option<String>,
    /// The syntax that it is written in.
    pub kind: LinkKind,
    /// It is written with a leading `!`.
    pub embed: bool,
    /// The line that it starts on, from 1.
    pub line: u32,
}

/// The syntax of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    /// `[[target#anchor|label]]`
    Wiki,
    /// `[label](target#anchor)`
    Inline,
    /// `[label]: target#anchor`
    Definition,
}
