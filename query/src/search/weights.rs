//! The constants of ranking. `docs/quality.md` says what each gains.

/// BM25: how soon repeats of a term stop counting, and how much a long passage is marked down.
pub const K1: f32 = 1.2;
pub const B: f32 = 0.75;
/// A single character in a run of three or more, beside its pairs.
pub(super) const SINGLE_CHARACTER: f32 = 0.5;
/// A term in a title or heading, on top of what it counts for in the text.
pub(super) const HEADING: f32 = 0.3;
