//! The rules of English.

use std::ops::Range;

use crate::candidates::{Candidate, Candidates};
use crate::chapter::Chapter;
use crate::extract::Recorder;
use crate::language::{Language, Proposal, Verdict};
use crate::record::Role;

pub(crate) struct English;

impl Language for English {
    fn read(&self, _: &Chapter, _: &mut Recorder) {}
    fn misses_names(&self) -> bool {
        false
    }
    fn role_at(&self, _: &str, _: Range<usize>, _: bool) -> Option<Role> {
        Some(Role::Other)
    }
    fn judge(&self, _: &Candidate, _: &Candidates) -> Option<Verdict> {
        None
    }
    fn propose(&self, _: &Candidates) -> Vec<Proposal> {
        Vec::new()
    }
    fn conflict(&self, _: &Candidate, _: &Candidate) -> bool {
        false
    }
    fn short_forms(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
    fn fullness(&self, _: &Candidate) -> u32 {
        0
    }
}
