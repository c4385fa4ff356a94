//! Finds words that are nearly a known name, and are not brought in as somebody new.

use crate::language::Script;
use crate::mentions::Mention;
use crate::record::{Record, Span};

/// A name that a text may have got wrong.
#[derive(Clone, Copy, Debug)]
pub struct KnownName<'a> {
    /// As the book spells it.
    pub spelling: &'a str,
    /// Whether it is a person's.
    pub is_person: bool,
}

/// Words that look like a slip for a known name. Only the rest of the book can tell whether they are
/// a name of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    /// Where they stand.
    pub span: Span,
    /// The position of the known name among those given.
    pub name: usize,
    /// What they would be if they were right: that name, or one word of it.
    pub meant: String,
    /// How they differ from it.
    pub kind: SlipKind,
}

/// How a [`Slip`] differs from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SlipKind {
    /// It sounds the same, or has the marks of mistyping.
    Spelling,
    /// The given name has another surname.
    Surname,
    /// It differs by one letter or character, as a relative's name might too.
    Likeness,
}

/// Every slip for one of `names` in a chapter, in order. Of two names that fit, the earlier is taken.
pub fn slips(text: &str, record: &Record, mentions: &[Mention], names: &[KnownName]) -> Vec<Slip> {
    let mut slips = match record.script {
        Script::Latin => crate::english::slips::find(text, record, names),
        Script::Han => crate::chinese::slips::find(text, record, mentions, names),
    };
    slips.sort_by_key(|slip| {
        (slip.span.start, slip.kind, std::cmp::Reverse(slip.span.end), slip.name)
    });
    slips.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    slips
}
