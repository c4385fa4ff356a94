//! The names of the rules, and how a note that breaks one is told of it.

use serde::{Deserialize, Serialize};

/// The most problems listed for one note. More are of no use to whoever must mend them.
pub const MAX_PROBLEMS: usize = 100;

/// A rule that notes meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Frontmatter,
    Required,
    Type,
    Tag,
    Date,
    H1,
    Wikilink,
    Length,
    /// A link leads to a heading or block that its note lacks. Reported, but never refused.
    Anchor,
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
