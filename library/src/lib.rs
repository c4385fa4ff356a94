//! Inkdex's front door: roots, open works and freshness.
//!
//! Every front end holds a [`Library`]. It turns a path into a [`Location`] inside its [`Roots`]
//! and opens the [`Work`] there. A work brings its index up to date before it answers, for as
//! long as its [`Caller`] will wait.

#![warn(missing_docs)]

mod anchor;
mod api;
mod background;
mod config;
mod doctor;
mod error;
mod home;
mod identity;
mod indexing;
mod inkos;
mod known;
mod leftovers;
mod library;
mod location;
mod models;
mod refresh;
mod resolve;
mod roots;
mod sharing;
mod upkeep;
mod vault;
mod vaults;
mod watch;
mod work;

pub use api::{layout, meaning, pipeline, query, story, wiki};
pub use background::{BuildProgress, Caller, Cancellation};
pub use config::Config;
pub use doctor::{Examination, Finding, Level};
pub use error::LibraryError;
pub use home::{Homes, create_private_folder};
pub use indexing::{IndexMode, IndexReport, IndexStats, Indexed, Update};
pub use inkdex_text::{Code, Notice};
pub use library::Library;
pub use location::{Adapter, Location, WorkRef};
pub use refresh::{Current, Freshness};
pub use resolve::{Candidate, Resolution, ResolveStatus};
pub use roots::{Roots, expand_home};
pub use vault::Vault;
pub use vaults::{VaultSpec, Vaults};
pub use work::{Answer, Explored, Work};
