//! What a language must know. All the rest is shared: quotations, turn-taking, pronouns, scenes,
//! the constraints on joining names, and profiles.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::candidates::{Candidate, Candidates, NameId};
use crate::chapter::Chapter;
use crate::chinese::Chinese;
use crate::english::English;
use crate::extract::Recorder;
use crate::record::{Role, Sex};

/// The rules of one language. Every method is a pure function.
pub(crate) trait Language: Sync {
    /// Notes what one chapter shows: candidate names with their cues, references with their roles,
    /// links, facts, ties, and scene breaks that only the wording marks.
    fn read(&self, chapter: &Chapter, recorder: &mut Recorder);

    /// The speech in a paragraph of a chapter that has no quotation marks.
    fn unmarked_speech(&self, _paragraph: &str) -> Option<Range<usize>> {
        None
    }

    /// Whether [`Self::read`] can miss a name that other chapters show, as it can where no capital
    /// marks one. Every accepted name is then looked for in every chapter, as declared names are.
    fn misses_names(&self) -> bool;

    /// The role of a known name that a search found at `name` in `text`, or `None` if the letters
    /// there are part of another word. `is_spoken` says that they lie in a quotation.
    fn role_at(&self, text: &str, name: Range<usize>, is_spoken: bool) -> Option<Role>;

    /// What a candidate names, going by the whole book's cues; `None` if it is not a name. For a
    /// declared name only the sex is used.
    fn judge(&self, candidate: &Candidate, all: &Candidates) -> Option<Verdict>;

    /// Which accepted names may belong together. The join tries the strongest first, and refuses any
    /// that would put two people in one entry. [`crate::record::LinkKind::Alias`] links are not
    /// tried unless they are proposed here.
    fn propose(&self, all: &Candidates) -> Vec<Proposal>;

    /// Whether the two names cannot be one person's, by their form: other titles, other given names.
    /// It is not asked about the two names of a proposal that the text states ([`Reason::Stated`]).
    fn conflict(&self, one: &Candidate, other: &Candidate) -> bool;

    /// What somebody declared under this name may be called for short. Each is accepted as a name.
    fn short_forms(&self, name: &str) -> Vec<String>;

    /// Whether a description ("doctor", "wife") fits the person with these names. `owner` has the
    /// names of the one whose wife she is said to be.
    fn describes(&self, _description: &str, _owner: Option<&[String]>, _names: &[String]) -> bool {
        false
    }

    /// The sex of whoever is somebody's "aunt" or "son".
    fn sex_of_tie(&self, _word: &str) -> Option<Sex> {
        None
    }

    /// Whether a word is a title, such as "Captain".
    fn is_title(&self, word: &str) -> bool;

    /// How well a name serves as the title of its entry. The highest wins, then the most used.
    fn fullness(&self, name: &Candidate) -> u32;
}

/// The writing system of a chapter or a name, which chooses its [`Language`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Script {
    /// Words with spaces and capitals.
    #[default]
    Latin,
    /// Chinese characters.
    Han,
}

impl Script {
    pub const ALL: [Self; 2] = [Self::Latin, Self::Han];

    /// The script of most of the text. A Han character says about as much as four letters.
    pub fn of(text: &str) -> Self {
        let count = |test: fn(&u8) -> bool| text.bytes().filter(test).count();
        let (han, latin) = (count(|b| matches!(b, 0xE4..=0xE9)), count(u8::is_ascii_alphabetic));
        if han * 4 > latin { Self::Han } else { Self::Latin }
    }

    pub fn language(self) -> &'static dyn Language {
        match self {
            Self::Latin => &English,
            Self::Han => &Chinese,
        }
    }
}

/// Whether a word is a title in its language, such as "Captain" or 夫人.
pub fn is_title(word: &str) -> bool {
    Script::of(word).language().is_title(word)
}

/// What a name names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A person, or anything else that acts and speaks.
    Character,
    /// A place.
    Location,
    /// A company, sect, army or other body of people.
    Organization,
    /// A named thing, such as a ship or a sword.
    Item,
}

/// A language's judgement of a candidate name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Verdict {
    pub kind: Kind,
    /// The chance that it is a name of this kind.
    pub confidence: f32,
    /// Only where it is plain: names of different sex are never joined.
    pub sex: Option<Sex>,
}

/// Why two names may be one person's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Reason {
    /// The text says so: "known as", 字, 人称, 绰号.
    Stated,
    /// One is a part of the other, or the same with a title.
    Form,
    /// One is a usual pet form of the other.
    Nickname,
    /// One answers when the other is addressed.
    Answers,
}

/// A language's suggestion of whose name a name is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Proposal {
    /// The two are one person's. From a `strength` of 0.5 they are joined unless something forbids
    /// it; from 0.25 they are shown as "may be one".
    Same { names: [NameId; 2], strength: f32, reason: Reason },
    /// `name` may stand for any of `bearers` (Miss Bennet, 太公), and is resolved wherever it stands,
    /// from who is on stage. Bearers that it cannot be are dropped, and if one entry is left the name
    /// joins it. With none of them near it means `default`, which may be `name` itself: it then has an
    /// entry of its own.
    Shared { name: NameId, bearers: Vec<NameId>, default: Option<NameId> },
}

/// Turns a sum of weights, in which 0 is a toss-up, into a chance.
pub(crate) fn logistic(weight: f32) -> f32 {
    1.0 / (1.0 + (-weight).exp())
}
