//! The rules of Chinese.
//!
//! Nothing in the script marks a name or the end of a word. So a chapter is read as plain characters
//! ([`text`]), with lists of surnames, titles and grammar ([`words`]) and a general [`dictionary`].
//! [`sightings`] gathers what stands as a name would, [`judge`] weighs that over the whole book, and
//! [`aliases`] says which names belong together.

mod aliases;
mod bearers;
mod dictionary;
mod facts;
mod form;
mod grammar;
mod introductions;
mod judge;
mod lexicon;
mod owner;
mod portraits;
mod read;
mod sightings;
pub(crate) mod slips;
mod text;
mod ties;
mod words;

use std::ops::Range;

use self::form::Form;
use self::judge::Cues;
use self::lexicon::folded;
use self::sightings::Cue;
use crate::candidates::{Candidate, Candidates};
use crate::chapter::Chapter;
use crate::extract::Recorder;
use crate::language::{Language, Proposal, Verdict};
use crate::record::Role;

pub(crate) struct Chinese;

impl Language for Chinese {
    fn read(&self, chapter: &Chapter, recorder: &mut Recorder) {
        read::read(chapter, recorder);
    }

    fn unmarked_speech(&self, paragraph: &str) -> Option<Range<usize>> {
        let (tag, speech) = paragraph.split_once(['：', ':'])?;
        let is_tag =
            tag.ends_with(['道', '曰', '说', '說', '问', '問']) && !speech.trim().is_empty();
        is_tag.then(|| paragraph.len() - speech.trim_start().len()..paragraph.len())
    }

    fn misses_names(&self) -> bool {
        true
    }

    fn role_at(&self, text: &str, name: Range<usize>, is_spoken: bool) -> Option<Role> {
        text::with_place(text, name, is_spoken, |place| {
            (!place.word.is_empty() && !place.is_chance()).then(|| place.role())
        })
    }

    fn judge(&self, candidate: &Candidate, all: &Candidates) -> Option<Verdict> {
        judge::judge(candidate, all)
    }

    fn propose(&self, all: &Candidates) -> Vec<Proposal> {
        aliases::propose(all)
    }

    fn conflict(&self, one: &Candidate, other: &Candidate) -> bool {
        aliases::conflict(one, other)
    }

    fn short_forms(&self, name: &str) -> Vec<String> {
        let spelled: Vec<char> = name.chars().collect();
        let short = match Form::of(&folded(name)) {
            Form::Full { given: given @ [_, _], .. } if !form::is_plain_word(given) => {
                spelled.last_chunk::<2>().map(String::from_iter)
            }
            _ => name.split_once(['·', '•', '・']).map(|(first, _)| first.to_owned()),
        };
        short.into_iter().collect()
    }

    fn is_title(&self, word: &str) -> bool {
        lexicon::is_word(&folded(word), words::TITLE)
    }

    fn fullness(&self, name: &Candidate) -> u32 {
        let cues = Cues(&name.cues);
        match Form::of(&folded(name.name)) {
            _ if cues.count(Cue::Renamed) + cues.count(Cue::Surnamed) > 0 => 2,
            Form::Full { .. } => 3,
            Form::Foreign if name.name.contains(['·', '•', '・']) => 4,
            // What is only ever said is a form of address.
            Form::Plain if cues.share(Cue::Spoken) > 0.6 => 0,
            Form::Noun => 0,
            Form::Titled { .. } => 1,
            _ => 2,
        }
    }

    fn describes(&self, description: &str, owner: Option<&[String]>, names: &[String]) -> bool {
        let description = folded(description);
        let fits = |name: &String| match Form::of(&folded(name)) {
            Form::Full { given, .. } => given == description,
            Form::Titled { title, .. } => title == description,
            _ => false,
        };
        owner.is_none() && names.iter().any(fits)
    }
}
