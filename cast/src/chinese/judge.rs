//! Decides whether a candidate is a name, and of what.

use super::dictionary::{self, Class};
use super::form::{self, Form};
use super::lexicon::{folded, is, is_word};
use super::sightings::Cue;
use super::text::DOT;
use super::words::*;
use crate::candidates::{CUES, Candidate, Candidates};
use crate::language::{Kind, Verdict, logistic};
use crate::record::Sex;

/// A less likely name is left out.
const LEAST_CONFIDENCE: f32 = 0.5;
/// What a name loses by [`is_lifeless`].
const LIFELESS: f32 = 4.0;

/// The cues of one candidate, in a chapter or in the whole book.
#[derive(Clone, Copy)]
pub struct Cues<'a>(pub &'a [u32; CUES]);

impl Cues<'_> {
    pub fn count(self, cue: Cue) -> u32 {
        self.0[cue as usize]
    }

    /// The share of sightings with the cue, which a few sightings cannot make large.
    pub fn share(self, cue: Cue) -> f32 {
        self.count(cue) as f32 / (self.count(Cue::Seen) + 2) as f32
    }

    /// Grows with the number of sightings with the cue, ever more slowly.
    fn amount(self, cue: Cue) -> f32 {
        (self.count(cue).min(30) as f32).ln_1p()
    }
}

/// The cues of the candidates that a name is without its last character, and without its first.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    head: Option<Cues<'a>>,
    tail: Option<Cues<'a>>,
}

impl<'a> Parts<'a> {
    pub fn of(name: &[char], find: impl Fn(&[char]) -> Option<Cues<'a>>) -> Self {
        let find = |part: &[char]| if part.len() > 1 { find(part) } else { None };
        let head = name.split_last().and_then(|(_, head)| find(head));
        Self { head, tail: name.get(1..).and_then(find) }
    }
}

/// The weight of a candidate's being a person's name, in which 0 is a toss-up.
pub fn person_weight(name: &[char], cues: Cues, parts: Parts) -> f32 {
    signs(name, cues, parts).iter().map(|(weight, sign)| weight * sign).sum()
}

/// Each sign of a person's name with its weight. The weights are those of a logistic regression on
/// labelled names, which makes the sum a calibrated confidence.
fn signs(name: &[char], cues: Cues, parts: Parts) -> Vec<(f32, f32)> {
    let form = Form::of(name);
    let flag = f32::from;
    let own = match form {
        Form::Full { given, .. } => given,
        Form::Titled { stem, .. } if form::surname(stem) == Some(stem.len()) => &[],
        Form::Titled { stem, .. } => stem,
        _ => name,
    };
    let share_of =
        |set| own.iter().filter(|&&it| is(it, set)).count() as f32 / own.len().max(1) as f32;
    let word = dictionary::whole(name);
    let as_word = |class| {
        word.filter(|it| it.class == class).map_or(0.0, |it| f32::from(it.commonness) / 8.0)
    };
    let holds_word = |at: usize| {
        let part =
            name.get(at..at + 2).filter(|_| name.len() > 2 && !matches!(form, Form::Titled { .. }));
        let word = part.and_then(dictionary::whole).filter(|word| word.class != Class::Name);
        word.map_or(0.0, |word| f32::from(word.commonness) / 8.0)
    };
    let is_full = matches!(form, Form::Full { .. });
    let seen = cues.count(Cue::Seen) as f32;
    // A name with a character of its neighbour is rare beside the name itself.
    let outnumbered = |part: Option<Cues>| {
        let free = part.map_or(0, |part| part.count(Cue::FreeRight));
        ((free as f32 + 1.0) / (seen + 1.0)).ln().clamp(0.0, 3.0)
    };
    let human = [Cue::Says, Cue::Acts, Cue::HasBody, Cue::Called]
        .map(|cue| cues.count(cue))
        .iter()
        .sum::<u32>() as f32;
    let is_surnamed = form::surname(name).is_some_and(|length| is_word(&name[..length], SURNAME));
    let is_shapeless = form == Form::Plain
        || is_full && !is_surnamed
        || word.is_some_and(|word| word.class != Class::Name);
    vec![
        (-3.0, 1.0),
        (-0.3, flag(cues.share(Cue::Says) > 0.04)),
        (
            0.4,
            flag(cues.share(Cue::Says) + cues.share(Cue::Acts) + cues.share(Cue::HasBody) > 0.15),
        ),
        (
            -1.1,
            flag(
                seen > 12.0
                    && cues.count(Cue::Says) + cues.count(Cue::Called) + cues.count(Cue::HasBody)
                        == 0,
            ),
        ),
        (
            -2.1,
            flag(
                name.last().is_some_and(|it| "兵军寨家府氏人们".contains(*it))
                    && !matches!(form, Form::Titled { .. }),
            ),
        ),
        (1.7, flag(is_full && is_surnamed)),
        (0.6, flag(is_full && own.len() == 2)),
        (2.8, flag(own.is_empty())),
        (0.8, flag(matches!(form, Form::Titled { .. }))),
        (2.0, flag(matches!(form, Form::Familiar(_)))),
        (0.9, flag(matches!(form, Form::Familiar(core) if is(core, SURNAME)))),
        (2.7, flag(form == Form::Foreign)),
        (0.0, flag(name.len() > 2 && name.iter().all(|&it| form::is_foreign(it)))),
        (2.3, flag(name.contains(&DOT))),
        (0.1, flag(form == Form::Plain && name.len() > 2)),
        (1.5, share_of(OFTEN_IN_NAME)),
        (-1.8, share_of(SELDOM_IN_NAME)),
        (0.4, share_of(ACTS | ADVERB | SAYS | TAKES_PERSON | TAKES_PLACE | BODY)),
        (-0.6, flag(form::thing(name).is_some())),
        (-0.4, as_word(Class::Name)),
        (-1.0, as_word(Class::Place)),
        (-1.8, as_word(Class::Noun)),
        (-2.5, as_word(Class::Other)),
        (-0.6, holds_word(0)),
        (-0.4, holds_word(name.len().saturating_sub(2))),
        (-2.5, outnumbered(parts.head.filter(|_| !matches!(form, Form::Titled { .. })))),
        (-1.7, outnumbered(parts.tail.filter(|_| !is_surnamed))),
        (0.5, outnumbered(parts.tail.filter(|_| is_surnamed)).min(1.0)),
        (0.8, cues.amount(Cue::Seen)),
        (0.8, cues.amount(Cue::Says)),
        (0.9, cues.amount(Cue::Acts)),
        (0.9, cues.amount(Cue::HasBody)),
        (0.5, cues.amount(Cue::Object)),
        (0.8, cues.amount(Cue::Called)),
        (-0.3, cues.amount(Cue::Owns)),
        (-0.3, cues.amount(Cue::OpensSentence)),
        (1.1, flag(cues.count(Cue::Introduced) + cues.count(Cue::Renamed) > 0)),
        (0.8, cues.amount(Cue::Surnamed)),
        (1.8, cues.share(Cue::Surnamed)),
        (0.2, cues.share(Cue::OpensClause)),
        (2.2, cues.share(Cue::OpensSentence)),
        (-2.0, cues.share(Cue::Says) + cues.share(Cue::Acts)),
        (1.5, cues.share(Cue::Object)),
        (-1.2, cues.share(Cue::Spoken)),
        (-4.2, cues.share(Cue::Counted)),
        (-3.6, cues.share(Cue::Inflected)),
        (-4.2, cues.share(Cue::AtPlace)),
        (0.5, cues.share(Cue::FreeRight)),
        (-4.4, cues.share(Cue::BoundLeft)),
        (-2.2, cues.share(Cue::BoundRight)),
        (-2.7, cues.share(Cue::StuckLeft)),
        (-5.5, cues.share(Cue::StuckRight)),
        (-0.2, flag(is_shapeless)),
        (-0.7, flag(is_shapeless) * human.min(200.0).ln_1p()),
        (1.1, flag(is_shapeless) * (human / (seen + 6.0)).min(0.4)),
        (-0.1, flag(is_shapeless) * cues.amount(Cue::Says)),
        (-0.5, flag(word.is_some_and(|word| word.class != Class::Name))),
        (-0.8, flag(is_full && is_surnamed && word.is_some()) * flag(human * 12.0 < seen)),
        (-1.6, flag(name.last().is_some_and(|it| "地者官子".contains(*it)))),
    ]
}

/// The verdict on a candidate of the whole book.
pub fn judge(candidate: &Candidate, all: &Candidates) -> Option<Verdict> {
    let (name, cues) = (folded(candidate.name), Cues(&candidate.cues));
    name.get(1)?;
    let find = |part: &[char]| all.find(&String::from_iter(part)).map(|id| Cues(&all[id].cues));
    let parts = Parts::of(&name, find);
    let person = match Form::of(&name) {
        Form::Noun => noun_weight(&name, cues),
        Form::Titled { title: ['家', '的'], .. } if cues.count(Cue::Says) == 0 => -9.0,
        _ if is_misread(&name, cues, parts) => -9.0,
        // A given name whose surname makes a word with it looks like the end of that word.
        _ if cues.count(Cue::Surnamed) >= 5 && cues.count(Cue::Says) >= 2 && name.len() == 2 => {
            person_weight(&name, cues, parts).max(1.0)
        }
        _ if cues.share(Cue::Bracketed) > 0.3 || is_crowd(&name, cues) => -9.0,
        // A name that the text states needs no other sign, unless it is also a common word.
        _ if cues.count(Cue::Renamed) > 0
            && dictionary::whole(&name).is_none_or(|it| it.commonness < 9) =>
        {
            person_weight(&name, cues, parts)
                .max(1.0 - 6.0 * cues.share(Cue::Counted) - 4.0 * cues.share(Cue::AtPlace))
        }
        _ => person_weight(&name, cues, parts),
    };
    let person = person - if is_lifeless(&name, cues, parts) { LIFELESS } else { 0.0 };
    let (kind, weight) = match thing_weight(&name, cues, parts) {
        Some((kind, weight)) if person < 0.0 => (kind, weight),
        _ => (Kind::Character, person),
    };
    let confidence = logistic(weight);
    let sex = sex(&name, cues).filter(|_| kind == Kind::Character);
    (confidence >= LEAST_CONFIDENCE || candidate.declared.is_some()).then_some(Verdict {
        kind,
        confidence,
        sex,
    })
}

/// Whether a rare candidate is only another name with the character beside it: a verb or a dynasty
/// that is also a surname, or 等.
fn is_misread(name: &[char], cues: Cues, parts: Parts) -> bool {
    let (seen, rest) = (cues.count(Cue::Seen), &name[1..]);
    let is_whole_without = matches!(Form::of(rest), Form::Full { surname, .. } if is_word(surname, SURNAME))
        && parts.tail.is_some_and(|tail| tail.count(Cue::Seen) >= 10 * seen);
    let is_spelled = name.iter().filter(|&&it| form::is_foreign(it)).count() * 2 > name.len();
    name.ends_with(&['等'])
        || seen <= 2
            && cues.count(Cue::Introduced) + cues.count(Cue::Renamed) == 0
            && (is_whole_without
                || rest.len() == 2 && is_word(rest, SURNAME)
                || name.contains(&DOT) && !is_spelled)
}

/// Whether it is often named and yet neither speaks nor acts, with little in its form to say that it
/// is somebody who is only spoken of.
fn is_lifeless(name: &[char], cues: Cues, parts: Parts) -> bool {
    let seen = cues.count(Cue::Seen);
    let is_unlike = match Form::of(name) {
        Form::Titled { .. } | Form::Familiar(_) | Form::Noun => return false,
        Form::Plain => cues.count(Cue::Surnamed) + cues.count(Cue::Renamed) == 0 || seen >= 60,
        _ => seen >= 60 && name.len() == 2,
    };
    let is_thing = form::thing(name).is_some() || is(name[name.len() - 1], ENDS_WARE);
    seen >= 5
        && (is_unlike || is_thing)
        && [Some(cues), parts.tail].into_iter().flatten().all(|it| it.share(Cue::Says) < 0.004)
        && (cues.count(Cue::Acts) + cues.count(Cue::Called)).saturating_sub(1) * 20 < seen
}

/// Whether it stands for many people, as 群妖 does, and 赵兵 where that never speaks.
fn is_crowd(name: &[char], cues: Cues) -> bool {
    let speaks = cues.share(Cue::Says) + cues.share(Cue::Called) + cues.share(Cue::HasBody) > 0.04;
    match name {
        ['群', ..] | [_, '位', ..] => true,
        [.., '兵' | '军' | '将' | '人' | '骑'] => {
            !speaks && !matches!(Form::of(name), Form::Titled { .. })
        }
        _ => false,
    }
}

/// The weight of a title's being used as a name: the narration has it speak and act, and does not
/// count it.
fn noun_weight(noun: &[char], cues: Cues) -> f32 {
    let is_title = is_word(noun, TITLE) && !is_word(noun, KIN) || !is_word(noun, SOMEBODY);
    let acts = cues.count(Cue::Says) + cues.count(Cue::Acts);
    let share = cues.share(Cue::Says) + cues.share(Cue::Acts) - 2.0 * cues.share(Cue::Counted);
    if is_title && acts >= 8 { (share * 10.0 - 1.5).min(1.0) } else { -9.0 }
}

/// What kind of place, body or thing a candidate would name, and the weight of its being one.
fn thing_weight(name: &[char], cues: Cues, parts: Parts) -> Option<(Kind, f32)> {
    let amount = cues.amount(Cue::Seen);
    if cues.share(Cue::Bracketed) > 0.3 {
        return Some((Kind::Item, amount));
    }
    let word = dictionary::whole(name);
    let is_known_place = word.is_some_and(|word| word.class == Class::Place);
    let (kind, stem) = form::thing(name).or(is_known_place.then_some((Kind::Location, name)))?;
    let kind = if is_known_place { Kind::Location } else { kind };
    let share_of = |set| stem.iter().filter(|&&it| is(it, set)).count() as f32 / stem.len() as f32;
    let is_family =
        form::surname(stem) == Some(stem.len()) && matches!(name.last(), Some('家' | '府' | '国'));
    let stem_word =
        dictionary::whole(stem).filter(|word| matches!(word.class, Class::Noun | Class::Other));
    let last_word =
        dictionary::whole(&name[name.len() - 2..]).filter(|word| word.class != Class::Place);
    let is_long_ending = name.len() - stem.len() > 1;
    // 某某会 and 某某教 are mostly somebody and a verb.
    let acts = parts.head.is_some_and(|head| head.count(Cue::Acts) > cues.count(Cue::Seen) / 4);
    let shape = match (stem.len(), kind) {
        _ if acts && name.last() != Some(&'府') => return None,
        _ if name.last() == Some(&'家')
            && !is_family
            && !stem.iter().all(|&it| is(it, FOREIGN)) =>
        {
            return None;
        }
        _ if is_family => 0.5,
        _ if is_known_place => -0.5 + f32::from(stem.len() == 1) * 0.5,
        (1, Kind::Location) => -1.5,
        (1, _) => -4.0,
        (_, Kind::Item) => -0.5,
        _ => 0.5,
    };
    let weight = shape - 2.0
        + amount
        + f32::from(kind == Kind::Location) * (4.0 * cues.share(Cue::AtPlace).min(0.5) - 1.0)
        + share_of(OFTEN_IN_NAME | FOREIGN | SURNAME)
        - 4.0 * share_of(SELDOM_IN_NAME | ACTS | TAKES_PERSON)
        - stem_word.map_or(0.0, |word| f32::from(word.commonness) / 5.0)
        - last_word
            .filter(|_| !is_long_ending && !is_family)
            .map_or(0.0, |it| f32::from(it.commonness) / 8.0)
        - 5.0
            * (cues.share(Cue::Counted) + cues.share(Cue::BoundLeft) + cues.share(Cue::StuckLeft))
        - 3.0 * (cues.share(Cue::BoundRight) + cues.share(Cue::StuckRight));
    Some((kind, weight))
}

/// A person's sex, by title or else by the pronouns that follow the name.
fn sex(name: &[char], cues: Cues) -> Option<Sex> {
    let (he, she) = (cues.count(Cue::He), cues.count(Cue::She));
    match Form::of(name) {
        Form::Titled { title: noun, .. } if form::sex_of_noun(noun).is_some() => {
            form::sex_of_noun(noun)
        }
        Form::Noun => form::sex_of_noun(name),
        _ if he >= 2 + she * 3 => Some(Sex::Male),
        _ if she >= 2 + he * 3 => Some(Sex::Female),
        _ => (name[1..].iter().any(|&it| is(it, FEMININE)) && he <= she).then_some(Sex::Female),
    }
}
