//! One note, and the edits of its text. An edit is a pure function from a [`page::Page`] to the next.

pub mod append;
pub mod asides;
mod block;
pub mod dates;
pub mod edit;
mod entries;
pub mod file;
mod front;
mod overlay;
pub mod page;
pub mod retag;
pub mod section;
pub mod stated;
mod tags;
