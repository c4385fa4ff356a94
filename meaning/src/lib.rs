//! Inkdex's optional local models: their store, inference and vectors.
//!
//! A [`ModelStore`] holds the [`Model`]s that a user has added. A work's [`Vectors`] are kept by the
//! hash of each window of its text. With the models of the moment they make a [`Reader`], which a
//! search consults through [`inkdex_query::Meaning`].
//!
//! Invariant: only [`ModelStore::add`] opens a connection, and no fault of a model fails a search.

#![warn(missing_docs)]

mod bert;
mod card;
mod error;
mod fusion;
mod hub;
mod language;
mod math;
mod model;
mod reader;
mod store;
mod table;
mod vectors;
mod weights;
mod windows;

pub use card::{Card, Kind};
pub use error::ModelError;
pub use hub::DownloadProgress;
pub use language::Languages;
pub use reader::{Embedded, Embedding, Reader};
pub use store::{Model, ModelStore};
pub use vectors::Vectors;
