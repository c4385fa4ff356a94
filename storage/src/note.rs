//! What a Markdown file says about itself and about other notes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub aliases: Vec<String>,
    /// Without `#`, from front matter and from the body.
    pub tags: Vec<String>,
    pub links: Vec<Link>,
}

/// A link as written. Its target is resolved at read time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub target: String,
    pub line: u32,
}
