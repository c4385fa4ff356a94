//! The record of writes: the journal that makes each whole, the audit trail, and Git.

pub mod git;
pub mod journal;
pub mod merge;
pub mod trail;
