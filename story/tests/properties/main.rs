//! Seeded properties of the index, through the real pipeline and a real SQLite file.
#![allow(clippy::unwrap_used)]

mod common_words;
mod history;
mod markup;
mod oracles;
mod prose;
mod story;
mod upkeep;
mod work;
