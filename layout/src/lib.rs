//! The one answer to: what is this file, which book and chapter is it, in what order, is it visible
//! under a cut, and may it be written.
//!
//! A [`Layout`] joins the files of one revision into [`Book`]s, and gives each [`Chapter`] its
//! position. It is worked out at read time from what the index holds of each file, so an edit
//! costs that file alone. It goes by names and contents, never by times.

#![warn(missing_docs)]

mod books;
mod framed;
mod layout;
mod repeats;
mod shelf;

pub use books::{Book, title_of_folder};
pub use layout::{Chapter, Layout, Visibility};
pub use repeats::repeated_chapters;
