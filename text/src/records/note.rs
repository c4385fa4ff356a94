//! What a Markdown file says about itself and about other notes.

use serde::{Deserialize, Serialize};

use super::Fields;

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
    /// Its headings, its `^block` ids and its explicit anchors, one a line.
    pub anchors: String,
    /// The keys of its front matter, with their values.
    pub fields: Fields,
    /// Its list items with a box, in order.
    pub tasks: Vec<Task>,
    /// The front matter is not valid, so none of it was read.
    pub bad_front_matter: bool,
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
        self.fields.get(key).is_some_and(|field| !field.is_blank())
    }
}

/// A list item with a box, such as `- [ ] Mend the net`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    /// The line that it is on, from 1.
    pub line: u32,
    /// Its box is ticked.
    pub is_done: bool,
    /// The rest of its line, or the start of a very long one.
    pub text: String,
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
    /// `[[target#anchor|label]]`, or a bare path under `sources` in the front matter
    Wiki,
    /// `[label](target#anchor)`
    Inline,
    /// `[label]: target#anchor`
    Definition,
}
