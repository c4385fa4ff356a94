//! The writes. Each is a method of [`commit::Writer`], which holds the vault's lock.

pub mod commit;
pub mod compose;
pub mod creating;
mod deleting;
mod edits;
pub mod format;
mod moving;
pub mod plan;
mod renaming;
mod restore;
mod retry;
pub mod sight;
mod splitting;
mod undoing;
