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
/// The shares of such a clue that count: against the other sex, for the likely owner of a pronoun
/// outside a tag, for whom a description fits, and for a stranger if it fits nobody.
pub const OTHER_SEX: f32 = 0.6;
pub const PRONOUN: f32 = 0.4;
pub const DESCRIBED: f32 = 0.5;
pub const UNDESCRIBED: f32 = 0.15;

/// Being called by name in this turn.
pub const CALLED_HERE: f32 = -4.0;
/// Being named in this quotation.
pub const NAMED_HERE: f32 = -0.4;
/// Being spoken of in this quotation or its neighbours.
pub const DISCUSSED: f32 = -0.7;
/// Having a speech tag anywhere in the chapter.
pub const TAGGED: f32 = 0.25;

/// Being more in view than this adds nothing.
pub const FULL_VIEW: f32 = 3.3;
/// How much a narrator is in view at the least.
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

/// The weights that differ from one language's prose to another's.
pub struct Habits {
    /// The share of a tag that counts for the likely owner of its pronoun.
    pub pronoun_in_tag: f32,
    /// The last to act in the paragraph before, if the quotation has a tag.
    pub lead_in: f32,
    /// Being called by name in the turn before or after.
    pub called_nearby: f32,
    /// What the logarithm of how much somebody is in view counts for.
    pub view: f32,
    /// How much a stranger is in view.
    pub stranger_view: f32,
}

pub const ENGLISH: Habits = Habits {
    pronoun_in_tag: 0.07,
    lead_in: 0.6,
    called_nearby: 0.9,
    view: 0.4,
    stranger_view: 0.05,
};
/// Set on the train split of World of Plainness. A Chinese tag's pronoun mostly keeps the last subject.
pub const CHINESE: Habits = Habits {
    pronoun_in_tag: 0.5,
    lead_in: 1.5,
    called_nearby: 1.4,
    view: 0.6,
    stranger_view: 0.03,
};
