//! The writes. Each is a method of [`commit::Writer`], which holds the vault's lock.

pub mod commit;
pub mod compose;
pub mod creating;
mod edits;
pub mod format;
mod moving;
mod restore;
mod retry;
pub mod sight;
