//! One note, and the edits of its text. An edit is a pure function from a [`page::Page`] to the next.

pub mod append;
pub mod asides;
pub mod dates;
pub mod edit;
pub mod file;
mod front;
mod overlay;
pub mod page;
pub mod section;
mod stated;
