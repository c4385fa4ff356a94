//! What one chapter shows by itself. Records are stored, so a change to these types, or to a rule
//! that fills them, needs a new [`crate::RULES_VERSION`].
//!
//! Invariant: a record depends on its chapter's text alone, and holds no decision that needs the
//! rest of the book. It says "this may be a name, and it speaks", never who that is.

use std::ops::Range;

use inkdex_text::{Class, fold_char};
use serde::{Deserialize, Serialize};

use crate::language::{Reason, Script};

/// A stretch of a chapter, in bytes from its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The span as a range that slices the chapter's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether the byte at `offset` lies in the span.
    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// Everything that the rules saw in one chapter. Keep it small: a book can have 5,000.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub(crate) script: Script,
    /// The chapter's length in words, as [`inkdex_text::word_count`] counts them.
    pub words: u32,
    /// Where its text starts, after any front matter.
    pub(crate) start: u32,
    /// Its narration says "I".
    pub(crate) is_first_person: bool,
    pub(crate) phrases: Phrases,
    /// Sorted by phrase. A phrase with a count is a candidate name.
    pub(crate) cues: Vec<CueCount>,
    pub(crate) links: Vec<Link>,
    /// Sorted by start, the longer first. Names may overlap: the join keeps the first that it accepts.
    pub(crate) references: Vec<Reference>,
    /// Where each paragraph starts.
    pub(crate) paragraphs: Vec<u32>,
    /// Where each sentence starts, and last where the chapter ends.
    pub(crate) sentences: Vec<u32>,
    pub(crate) quotations: Vec<Quotation>,
    /// Where each scene but the first starts.
    pub(crate) breaks: Vec<u32>,
    pub(crate) facts: Vec<FactCue>,
    pub(crate) ties: Vec<TieCue>,
}

impl Record {
    /// The sentence that holds the byte at `offset`, with the white space after it.
    pub fn sentence_at(&self, offset: u32) -> Span {
        let next = self.sentences.partition_point(|&start| start <= offset);
        let start = next.checked_sub(1).map_or(self.start, |at| self.sentences[at]);
        Span { start, end: self.sentences.get(next).copied().unwrap_or(offset).max(start) }
    }
}

/// Names a phrase within one record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct PhraseId(pub u32);

/// A hash that is equal for spellings of one name: it ignores case, accents, Chinese script, spaces
/// and full stops. It is stored, so that a join compares numbers and folds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Key(u64);

impl Key {
    pub fn of(name: &str) -> Self {
        Self::exact(name.chars().filter_map(fold_char).filter(|&c| Class::of(c).is_in_words()))
    }

    pub fn exact(letters: impl Iterator<Item = char>) -> Self {
        // FNV-1a, a character at a time.
        Self(letters.fold(0xCBF2_9CE4_8422_2325, |hash: u64, c| {
            (hash.rotate_left(23) ^ u64::from(c)).wrapping_mul(0x0100_0000_01B3)
        }))
    }
}

/// The distinct strings of a record, end to end: names, descriptions, kin words and values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Phrases {
    text: String,
    ends: Vec<u32>,
    pub keys: Vec<Key>,
}

impl Phrases {
    pub fn push(&mut self, phrase: &str, key: Key) -> PhraseId {
        self.text.push_str(phrase);
        self.ends.push(self.text.len() as u32);
        self.keys.push(key);
        PhraseId(self.keys.len() as u32 - 1)
    }

    pub fn get(&self, id: PhraseId) -> &str {
        let start = id.0.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[id.0 as usize] as usize]
    }

    pub fn key(&self, id: PhraseId) -> Key {
        self.keys[id.0 as usize]
    }
}

/// How often a candidate name was seen with one of its language's cues.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CueCount {
    pub name: PhraseId,
    pub cue: u8,
    pub count: u16,
}

/// A place where the text bears on whether two names are one person's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub names: [PhraseId; 2],
    pub kind: LinkKind,
    pub span: Span,
}

/// What a [`Link`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum LinkKind {
    /// The text says that the second is another name of the first: "known as", 字, 绰号.
    Alias(Reason),
    /// They stand together as two: "Ann and Beth", 甲与乙.
    Together,
    /// The first speaks to the second. Found from the roles, in any language.
    Addresses,
    /// The first speaks of the second, or one sentence names both. Now and then they are still one.
    SpeaksOf,
    /// The first is addressed, and the second answers. Found from the roles, in any language.
    Answers,
    /// Both are one name. It is addressed, and the answer's tag has that name or the narrator's "I".
    Claimed,
}

/// A person's sex, as titles and pronouns show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sex {
    /// "He", "Mr.", 他.
    Male,
    /// "She", "Miss", 她.
    Female,
}

/// Words that may stand for somebody or something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reference {
    pub span: Span,
    pub referent: Referent,
    pub role: Role,
}

impl Reference {
    /// Sorts by start, the longer first, and a name before anything else.
    pub fn order(&self) -> impl Ord + use<> {
        let is_name = matches!(self.referent, Referent::Name(_));
        (self.span.start, std::cmp::Reverse(self.span.end), !is_name)
    }
}

/// How a [`Reference`] points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Referent {
    /// A candidate name. It counts for nothing if the join rejects it.
    Name(PhraseId),
    /// "He" or "her". `None` where the language does not tell, as with 他 in older Chinese.
    Third(Option<Sex>),
    /// "I": the narrator, or in a quotation its speaker.
    First,
    /// "You": in a quotation, its listener.
    Second,
    /// Somebody with no name here: "the old man", "her aunt", 那妇人, 众人.
    Description(PhraseId, Option<Sex>),
    /// Somebody who comes in with no name yet: "a tall man", "a stranger".
    Stranger(Option<Sex>),
}

/// What a [`Reference`] does in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// The subject of a verb of speech. It tags the quotation that its sentence leads into or follows.
    Speaker,
    /// The subject of any other verb. Next to a quotation, that is an action beat.
    Subject,
    /// The subject of a verb that tells of another time or of what may be ("had left", "would
    /// come"), which does not put anybody on the scene.
    Recalled,
    /// In narration, the one spoken to: "said to Ann", 对甲说.
    Listener,
    /// In a quotation, the one called by name: "Come here, Ann."
    Addressed,
    /// A possessive: "Ann's", "her", 甲的.
    Owner,
    /// Anything else, such as an object.
    Other,
}

impl Role {
    pub fn is_subject(self) -> bool {
        matches!(self, Self::Speaker | Self::Subject | Self::Recalled)
    }
}

/// How the narration leads into a quotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Lead {
    /// A sentence ends before it.
    None,
    /// A sentence runs into it.
    Open,
    /// A colon announces it, perhaps from the paragraph before.
    Colon,
}

/// Words in quotation marks, within one paragraph.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quotation {
    /// With its marks.
    pub span: Span,
    /// The paragraph before left this speech open.
    pub continues: bool,
    pub lead: Lead,
    /// It ends in a comma, so its sentence goes on.
    pub runs_on: bool,
}

/// What a sentence of a profile tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Facet {
    /// Face, body and dress.
    Looks,
    /// Age or birth.
    Age,
    /// Trade, rank or home.
    Role,
    /// Family, marriage and other ties.
    Kin,
    /// Possessions.
    Has,
    /// Death, wounds, marriage, arrest and departure.
    Fate,
    /// Where the person was last seen.
    Latest,
}

/// Something of which a person has one value at a time, so that two values conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Attribute {
    /// The colour of the eyes.
    Eyes,
    /// The colour of the hair.
    Hair,
    /// The age in years, in digits.
    Age,
    /// The text says that the person has died. The value is the word that says so.
    Death,
}

/// Whom a fact or a tie is about. It is a place and not a reference, because the join may find a
/// name there that the chapter alone did not show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Party {
    /// Whoever the reference that covers this byte stands for.
    At(u32),
    /// The nearest subject or owner before the cue in its sentence, or else the last subject.
    Topic,
    /// The speaker of the quotation that holds the cue.
    Speaker,
    /// The listener of the quotation that holds the cue.
    Listener,
}

/// Words that make their sentence worth showing in a profile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FactCue {
    pub span: Span,
    pub facet: Facet,
    pub owner: Party,
    /// From 1, a passing touch, to 9, a plain statement. The cues of one sentence add up.
    pub weight: u8,
    /// What is told of ("eyes", "scar", "aunt"). A profile shows each topic before it repeats one.
    pub topic: PhraseId,
    /// The value in a normal form, so that equal values are equal strings.
    pub value: Option<(Attribute, PhraseId)>,
}

/// Words that say what one person is to another: `relative` is the `word` of `holder`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TieCue {
    pub span: Span,
    /// Such as "aunt" or 师父.
    pub word: PhraseId,
    pub holder: Party,
    pub relative: Party,
}
