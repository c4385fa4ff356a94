//! Who is who in a novel, who speaks and who is there, found by rule.

mod candidates;
mod chapter;
mod chinese;
mod english;
mod extract;
mod language;
mod quotations;
mod record;

pub use extract::extract;
pub use language::{Kind, Reason};
pub use record::{Attribute, Facet, Record, Sex, Span};
