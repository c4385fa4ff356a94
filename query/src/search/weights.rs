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

/// A note whose title or alias is the query. It outweighs all else together.
pub(super) const EXACT_TITLE: f32 = 800.0;
/// A word that has the accents which were typed, on top of what it counts for.
pub(super) const EXACT_ACCENTS: f32 = 2.0;

/// Another spelling or a completion of a word; two words run together; what a word that no passage
/// has may stand for, in a query of a few words and in a sentence.
pub(super) const VARIANT: f32 = 0.8;
pub(super) const JOINED: f32 = 1.0;
pub(super) const GUESS: f32 = 0.8;
pub(super) const GUESS_IN_SENTENCE: f32 = 0.4;

/// A word that stands as it was typed, on top of what it counts for.
pub(super) const EXACT: f32 = 0.05;
/// The query's words that a note's title has, if it has no others.
pub(super) const TITLE: f32 = 3.0;

/// A word that prose may use for one of a question's, in the first pass.
pub(super) const SYNONYM: f32 = 0.3;
/// A question's ideas in a whole passage, and in its best sentence.
pub(super) const IDEAS: f32 = 2.0;
pub(super) const SENTENCE: f32 = 12.0;
/// What is left of both if the question names nobody in the book.
pub(super) const WITHOUT_SUBJECTS: f32 = 0.1;
/// What an idea is worth: a fixed part, and a factor on its rarity.
pub(super) const SUBJECT: f32 = 1.0;
pub(super) const SUBJECT_RARITY: f32 = 0.3;
pub(super) const CUE: f32 = 1.0;
pub(super) const CUE_RARITY: f32 = 0.7;
pub(super) const SYNONYM_RARITY: f32 = 0.35;
pub(super) const PAIR_RARITY: f32 = 0.15;
pub(super) const SINGLE_RARITY: f32 = 0.5;
/// A subject's first passages, for what is told as people come in and for any other question; and
/// its last, for its fate. Each is a factor on its rarity plus `STANDING`.
pub(super) const EARLY: f32 = 1.2;
pub(super) const EARLY_OTHERWISE: f32 = 0.1;
pub(super) const LATE: f32 = 1.0;
pub(super) const STANDING: f32 = 0.5;
/// A sentence of a profile or a tie that fits the question: for its passage, and for itself.
pub(super) const LEAD_PASSAGE: f32 = 8.0;
pub(super) const LEAD_SENTENCE: f32 = 3.0;
/// A subject's own speech, as a share of naming it; and on top, if the question asks what was said.
pub(super) const OWN_SPEECH: f32 = 0.5;
pub(super) const SAID: f32 = 2.5;
/// An idea outside a sentence keeps a share of its worth anywhere in the passage, and of the rest it
/// loses half over this many bytes. A name carries further than a word, as pronouns stand for it.
pub(super) const NAME_HALF_BYTES: f32 = 500.0;
pub(super) const NAME_FLOOR: f32 = 0.6;
pub(super) const WORD_HALF_BYTES: f32 = 60.0;
pub(super) const WORD_FLOOR: f32 = 0.5;

/// A term of another name of somebody whom the query names.
pub(super) const ALIAS: f32 = 0.5;
