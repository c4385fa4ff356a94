//! The constants of ranking. `docs/quality.md` says what each gains.

/// BM25: how soon repeats of a term stop counting.
pub const K1: f32 = 1.2;
/// BM25: how much a long passage is marked down.
pub const B: f32 = 0.5;
/// A single character in a run of three or more, beside its pairs.
pub(super) const SINGLE_CHARACTER: f32 = 0.6;
/// A term in a title or heading, on top of what it counts for in the text.
pub(super) const HEADING: f32 = 0.6;
/// The same in a wiki, where a note named for a term should beat one that repeats it.
pub(super) const NOTE_HEADING: f32 = 3.0;

/// The BM25 score of a passage's whole chapter. What a chapter is about recurs all through it, so
/// repeats count for longer, and single characters say more than they do in a passage.
pub(super) const CHAPTER: f32 = 1.5;
pub(super) const CHAPTER_K1: f32 = 3.0;
pub(super) const CHAPTER_B: f32 = 0.9;
pub(super) const CHAPTER_SINGLE_CHARACTER: f32 = 1.3;
/// What each further passage of a chapter gets of that, so that one chapter cannot fill the page.
pub(super) const CHAPTER_AGAIN: f32 = 0.88;

/// The terms that a passage has within one stretch of this many bytes.
pub(super) const PROXIMITY: f32 = 1.0;
pub(super) const PROXIMITY_BYTES: usize = 80;
/// The same for a quotation that was not found, within a stretch of about its own length.
pub(super) const MISQUOTATION: f32 = 4.0;

/// Two words of the query that stand in the same order, at most this many bytes apart.
pub(super) const WORD_ORDER: f32 = 2.0;
pub(super) const WORD_ORDER_BYTES: usize = 10;

/// All feedback terms together, as a share of the query's own.
pub(super) const FEEDBACK: f32 = 0.35;
/// The factor on a pair of characters among them, which is often not a word.
pub(super) const FEEDBACK_PAIR: f32 = 0.3;

/// A term of another name of somebody whom the query names.
pub(super) const ALIAS: f32 = 0.5;
