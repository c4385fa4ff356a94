//! What each clue to a speaker is worth, as the logarithm of the odds that it adds.
//!
//! They were fitted for the likelihood of the speakers of six novels of the Project Dialogism Novel
//! Corpus, so that a speaker's probability can be taken at its word.

/// The last speaker goes on, and the one before comes back, after each kind of step.
pub const SAME: (f32, f32) = (4.1, 0.0);
pub const BESIDE: (f32, f32) = (2.4, 1.0);
pub const REPLY: (f32, f32) = (-3.2, 0.85);
pub const NEXT: (f32, f32) = (-0.05, 0.7);
pub const PAUSE: (f32, f32) = (1.25, 0.7);
pub const ANEW: (f32, f32) = (0.05, 0.3);
/// The one before comes back in a bare reply: a newcomer to an exchange is nearly always named.
pub const BARE_REPLY: f32 = 1.2;

/// A tag with a pronoun or a description.
pub const TAG: f32 = 4.4;
/// An action beat, without a tag and with one.
pub const BEAT: (f32, f32) = (2.6, 2.0);
/// The last to act in the paragraph before, if the quotation has a tag.
pub const LEAD_IN: f32 = 0.6;
/// The shares of such a clue that count: against the other sex, for the likely owner of a pronoun
/// in a tag and elsewhere, for whom a description fits, and for a stranger if it fits nobody.
pub const OTHER_SEX: f32 = 0.6;
pub const PRONOUN: (f32, f32) = (0.07, 0.4);
pub const DESCRIBED: f32 = 0.5;
pub const UNDESCRIBED: f32 = 0.15;

/// Being called by name in the turn before or after.
pub const CALLED_NEARBY: f32 = 0.9;
/// Being called by name in this turn.
pub const CALLED_HERE: f32 = -4.0;
/// Being named in this quotation.
pub const NAMED_HERE: f32 = -0.4;
/// Being spoken of in this quotation or its neighbours.
pub const DISCUSSED: f32 = -0.7;
/// Having a speech tag anywhere in the chapter.
pub const TAGGED: f32 = 0.25;

/// The logarithm of how much somebody is in view counts this much, up to `FULL_VIEW`.
pub const VIEW: f32 = 0.4;
pub const FULL_VIEW: f32 = 3.3;
/// How much a stranger is in view, and a narrator at the least.
pub const STRANGER_VIEW: f32 = 0.05;
pub const NARRATOR_VIEW: f32 = 0.5;
/// What a reference adds to the view, by what it does there.
pub const ACTING_VIEW: f32 = 1.0;
pub const ADDRESSED_VIEW: f32 = 0.9;
pub const NARRATED_VIEW: f32 = 0.45;
pub const DISCUSSED_VIEW: f32 = 0.13;
/// The shares of that which a pronoun adds, and a reference after the quotation.
pub const PRONOUN_VIEW: f32 = 0.4;
pub const LATER_VIEW: f32 = 0.5;
/// A reference this many bytes away adds half as much.
pub const HALF_DISTANCE: f32 = 800.0;
