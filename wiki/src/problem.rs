//! The names of the rules, and how a note that breaks one is told of it.

use serde::{Deserialize, Serialize};

/// The most problems listed for one note. More are of no use to whoever must mend them.
pub const MAX_PROBLEMS: usize = 100;

/// A rule that notes meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// Its front matter can be parsed.
    Frontmatter,
    /// It has the fields that the schema asks for.
    Required,
    /// Its `type` is one of the schema's.
    Type,
    /// Its tags are in the taxonomy.
    Tag,
    /// Its dates are valid.
    Date,
    /// It starts with a top heading.
    H1,
    /// It has enough links.
    Wikilink,
    /// It is within the limit on lines.
    Length,
    /// A link leads to a heading or block that its note lacks. Reported, but never refused.
    Anchor,
    /// A link leads to no note. Reported, but never refused.
    Link,
    /// A link leads to an image or another file that is missing. Reported, but never refused.
    Attachment,
}

impl Rule {
    /// The rules that hold only in a vault that asks for rules. The others find what is broken in any.
    pub const OF_A_SCHEMA: [Self; 7] =
        [Self::Required, Self::Type, Self::Tag, Self::Date, Self::H1, Self::Wikilink, Self::Length];
}

impl std::fmt::Display for Rule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// One way in which a note breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The rule.
    pub rule: Rule,
    /// The line, counted from the top of the file.
    pub line: u32,
    /// What is wrong.
    pub message: String,
    /// How to put it right.
    pub fix: String,
}
