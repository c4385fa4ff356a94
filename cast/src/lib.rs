//! Who is who in a novel, who speaks and who is there, found by rule.
//!
//! [`extract`] turns one chapter's text into a [`Record`], which can be stored. [`Cast::join`] adds
//! up the records of any run of chapters, so an edit costs its chapter and a cut a shorter join.
//! A [`Finder`] completes the records with the names that only the whole book or its author knows.
//! A [`Book`] then gives mentions, speakers, scenes, ties and profiles.
//!
//! Everything here is a pure function of text, and the number of threads changes no answer.
//!
//! ```
//! use inkdex_cast::{Book, Declarations};
//!
//! let chapter = "“Is it far?” asked Miss Orrin.\n\n“A mile,” said Mr. Vale.\n\n“Then we walk.”";
//! let book = Book::read(&[chapter], &Declarations::default());
//! let speaker = book.reading(0).speeches[2].speaker.unwrap();
//! assert_eq!(book.cast.entry(speaker).names, ["Miss Orrin"]);
//! ```

#![warn(missing_docs)]

mod book;
mod candidates;
mod chapter;
mod chinese;
mod draft;
mod english;
mod extract;
mod finder;
mod join;
mod language;
mod mentions;
mod profile;
mod quotations;
mod reading;
mod record;
mod slips;
mod speakers;
mod stage;
mod tags;

pub use book::{Book, NARRATOR};
pub use draft::Draft;
pub use extract::{extract, facet_of};
pub use finder::{Finder, Sought};
pub use join::{Cast, Declarations, Declared, Doubt, Entry, EntryId};
pub use language::{Kind, Reason, is_title};
pub use mentions::Mention;
pub use profile::ProfileLine;
pub use reading::{Fact, Reading, Scene, Tie};
pub use record::{Attribute, Facet, Record, Sex, Span};
pub use slips::{KnownName, Slip, SlipKind, slips};
pub use speakers::{Basis, Speech};

/// Raise it whenever the same chapter would give another [`Record`]. Stored records of any other
/// version are made again.
pub const RULES_VERSION: i32 = 6;
