//! Finds a chapter's candidate names, which nothing in the script marks, and counts their cues.
//!
//! Characters become a candidate where they stand as a name would. Each candidate is then looked at
//! wherever it stands in the chapter: a person speaks, is spoken to and does things, while an adverb
//! is nobody's object, a common noun is counted, and a place is gone to.

use std::ops::Range;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::dictionary::{self, Class};
use super::form::{self, Form, fits, is_foreign};
use super::grammar::{Edge, is_stop};
use super::lexicon::{ends, is, is_han, starts};
use super::text::{DOT, Place, Text};
use super::words::*;
use crate::candidates::CUES;

/// What was seen of a candidate at one place.
#[derive(Clone, Copy)]
pub enum Cue {
    Seen,
    OpensClause,
    OpensSentence,
    Says,
    Acts,
    HasBody,
    Owns,
    Object,
    Called,
    Spoken,
    /// A numeral, measure word, adverb or pronoun stands before it.
    Counted,
    /// 地, 着 or 了 follows, as after a verb.
    Inflected,
    AtPlace,
    FreeRight,
    BoundLeft,
    BoundRight,
    /// The same character stands before it most of the time, so it is the end of something longer.
    StuckLeft,
    StuckRight,
    /// It is the given name of a longer candidate.
    Surnamed,
    /// The text gives it as a name: 名叫, 姓…名….
    Introduced,
    /// The text gives it as a further name: 字, 绰号.
    Renamed,
    /// It stands in 《》.
    Bracketed,
    He,
    She,
}

/// The longest name, in characters. Only a foreign one comes near it.
const LONGEST: usize = 16;
/// What characters must score in one chapter to be a candidate.
const LEAST_POINTS: u32 = 3;

/// A candidate of one chapter.
pub struct Seed<'a> {
    pub name: &'a [char],
    /// Where it was first seen.
    pub first: usize,
    pub cues: [u32; CUES],
}

/// A chapter's candidates, and every place where one stands.
pub struct Sightings<'a> {
    pub seeds: Vec<Seed<'a>>,
    /// The positions, and the number of the seed: by start, and the longer first.
    pub list: Vec<(Range<usize>, usize)>,
}

impl<'a> Sightings<'a> {
    /// `given` are the names that the text states.
    pub fn find(text: &'a Text, given: impl Iterator<Item = Range<usize>>) -> Self {
        let mut points = points(text);
        given.for_each(|range| _ = points.insert(&text.chars[range], LEAST_POINTS));
        points.retain(|_, points| *points >= LEAST_POINTS);
        let given_names = points.keys().filter_map(|&name| match Form::of(name) {
            Form::Full { given: given @ &[_, last], .. } => {
                (!is(last, SELDOM_IN_NAME) && !form::is_plain_word(given)).then_some(given)
            }
            _ => None,
        });
        let given_names: Vec<_> = given_names.collect();
        points.extend(given_names.into_iter().map(|name| (name, LEAST_POINTS)));
        points.sort_by(|a, _, b, _| a[..2].cmp(&b[..2]).then(b.len().cmp(&a.len())));

        let mut seeds: Vec<_> =
            points.keys().map(|&name| Seed { name, first: 0, cues: [0; CUES] }).collect();
        let mut by_start: HashMap<&[char], Range<usize>> = HashMap::default();
        for (number, seed) in seeds.iter().enumerate() {
            by_start.entry(&seed.name[..2]).or_insert(number..number).end += 1;
        }
        let mut list = Vec::new();
        for (at, pair) in text.chars.windows(2).enumerate().filter(|(_, pair)| is_han(pair[0])) {
            for number in by_start.get(pair).cloned().unwrap_or_default() {
                let seed = &mut seeds[number];
                if text.chars[at..].starts_with(seed.name) {
                    let range = at..at + seed.name.len();
                    let is_surnamed = ends(&text.chars[..at], SURNAME).is_some()
                        && (1..3).any(|back| {
                            let full = &text.chars[at.saturating_sub(back)..range.end];
                            form::surname(full) == Some(back) && points.contains_key(full)
                        });
                    seed.cues[Cue::Surnamed as usize] += u32::from(is_surnamed);
                    seed.first = if seed.first == 0 { at } else { seed.first };
                    count(text.place(range.clone()), &mut seed.cues);
                    list.push((range, number));
                }
            }
        }
        let mut sightings = Self { seeds, list };
        sightings.count_stuck(Cue::StuckLeft, |range| text.chars[range.start - 1]);
        sightings.count_stuck(Cue::StuckRight, |range| text.chars[range.end]);
        sightings
    }

    /// Counts a cue for the candidate that stands at `range`.
    pub fn count(&mut self, range: &Range<usize>, cue: Cue) {
        let here = self.list.iter().skip(self.list.partition_point(|it| it.0.start < range.start));
        if let Some((_, seed)) = here.take(LONGEST).find(|it| it.0 == *range) {
            self.seeds[*seed].cues[cue as usize] += 1;
        }
    }

    /// Counts how often each candidate has its usual neighbour, if it has one that is not grammar.
    fn count_stuck(&mut self, cue: Cue, neighbour: impl Fn(&Range<usize>) -> char) {
        let all = self.list.iter().map(|(range, seed)| (*seed, neighbour(range)));
        let is_part = |it| {
            is_han(it)
                && !is(it, NEVER_IN_NAME | TAKES_PERSON | TAKES_PLACE)
                && it != '道'
                && it != '来'
                || it == DOT
        };
        let mut all: Vec<_> = all.filter(|it| is_part(it.1)).collect();
        all.sort_unstable();
        for same in all.chunk_by(|a, b| a == b).filter(|same| same.len() > 1) {
            let cues = &mut self.seeds[same[0].0].cues;
            if same.len() as u32 * 3 > cues[Cue::Seen as usize] {
                cues[cue as usize] += same.len() as u32;
            }
        }
    }
}

fn count(place: Place, cues: &mut [u32; CUES]) {
    let (left, right) = (place.left(), place.right());
    let (opens, is_whole) = (place.opens_clause(), right != Edge::Bound);
    let follows = |set| left != Edge::Bound && ends(place.before, set).is_some();
    let (last, next) = (place.before[place.before.len() - 1], place.after[0]);
    let is_paired = next == '、' || last == '、' || follows(AND) || is(next, AND);
    let seen = [
        (Cue::Seen, true),
        (Cue::OpensClause, opens && is_whole),
        (Cue::OpensSentence, is_stop(last) && is_whole && !place.is_spoken),
        (Cue::Says, opens && place.says()),
        (Cue::Acts, opens && is_whole && place.acts()),
        (Cue::HasBody, is_whole && place.has_body()),
        (Cue::Owns, next == '的' || next == '之'),
        (Cue::Object, right == Edge::Free && (follows(TAKES_PERSON) || is_paired)),
        (Cue::Called, place.is_called()),
        (Cue::Spoken, place.is_spoken),
        (Cue::Counted, follows(TAKES_WORD)),
        (Cue::Inflected, matches!(next, '地' | '着' | '了' | '得' | '们')),
        (Cue::AtPlace, follows(TAKES_PLACE) || matches!(next, '里' | '中' | '内' | '外' | '上')),
        (Cue::FreeRight, right == Edge::Free),
        (Cue::BoundLeft, left == Edge::Bound),
        (Cue::BoundRight, right == Edge::Bound),
        (Cue::Bracketed, last == '《' && next == '》'),
    ];
    seen.into_iter().for_each(|(cue, is_seen)| cues[cue as usize] += u32::from(is_seen));
}

/// How much like a name each run of characters stands in the chapter.
fn points<'a>(text: &'a Text) -> IndexMap<&'a [char], u32, foldhash::fast::RandomState> {
    let (chars, mut points) = (&text.chars, IndexMap::default());
    for at in 1..chars.len() - 1 {
        let (last, first) = (chars[at - 1], chars[at]);
        let may_start = !is_han(last)
            || is(last, NEVER_IN_NAME | TAKES_PERSON | TAKES_PLACE | AND)
            || is(first, SURNAME)
            || is(first, FOREIGN) && !is(last, FOREIGN)
            || ends(&chars[..at], CONNECTIVE | TAKES_PERSON | TAKES_PLACE).is_some();
        if !may_start
            || last == DOT
            || !fits(&[first])
            || text.place(at..at + 1).left() == Edge::Bound
        {
            continue;
        }
        let rest = &chars[at..chars.len().min(at + LONGEST)];
        let run = rest.iter().take_while(|&&it| fits(&[it]) || it == DOT).count();
        let sounds = rest.iter().take_while(|&&it| is_foreign(it)).count();
        let is_household = rest[run.saturating_sub(1)..].starts_with(&['家', '的']);
        for length in 2..=run + usize::from(is_household) {
            let name = &rest[..length];
            let is_whole =
                length == sounds || length == run && (last == '《' || name.contains(&DOT));
            let has_ending =
                || ends(name, TITLE | ENDS_PLACE | ENDS_ORGANIZATION | ENDS_ITEM).is_some();
            if name[length - 1] != DOT && (length <= 4 || is_whole || length <= 7 && has_ending()) {
                let score = score(text.place(at..at + length));
                if score > 0 {
                    *points.entry(name).or_default() += score;
                }
            }
        }
    }
    points
}

/// How much like a name some characters stand at one place. [`LEAST_POINTS`] is enough by itself.
fn score(place: Place) -> u32 {
    let (name, right) = (place.word, place.right());
    let is_tag = name.last() == Some(&'道') && !is_han(place.after[0]) && name.len() > 2;
    if right == Edge::Bound || is_tag || form::is_plain_word(name) {
        return 0;
    }
    if place.before.last() == Some(&'《') && place.after[0] == '》' {
        return LEAST_POINTS;
    }
    let word = dictionary::whole(name);
    let follows = |set| ends(place.before, set).is_some();
    let is_place = word.is_some_and(|word| word.class == Class::Place);
    let thing = form::thing(name).filter(|(_, stem)| {
        word.is_none_or(|word| word.class == Class::Name)
            && !stem.iter().any(|&it| is(it, TAKES_WORD | TAKES_PLACE))
    });
    let as_thing = match thing.is_some() || is_place {
        true if follows(TAKES_PLACE) => 3,
        true => 1 + u32::from(right == Edge::Free && name.len() > 2),
        false => 0,
    };
    let is_seldom = |it: &&char| is(**it, SELDOM_IN_NAME | ACTS);
    let seldom = name.iter().filter(is_seldom).count();
    let is_word = word.is_some_and(|word| word.class != Class::Name);
    let ends_in_verb = name.len() > 2
        && (ends(name, ACTS | ADVERB | SAYS | BODY).is_some_and(|it| it > 1)
            || dictionary::whole(&name[name.len() - 2..])
                .is_some_and(|word| word.class == Class::Other && word.commonness > 9));
    let shape = match Form::of(name) {
        Form::Titled { stem, .. } if form::surname(stem) == Some(stem.len()) => 2,
        Form::Titled { stem, .. } if stem.iter().any(|it| is_seldom(&it)) && !place.says() => {
            return as_thing;
        }
        Form::Titled { .. } | Form::Noun => u32::from(!is_word),
        _ if ends_in_verb || seldom > 1 + usize::from(name.len() == 3) => return as_thing,
        Form::Familiar(core) if is(core, SURNAME) && word.is_none_or(|it| it.commonness < 9) => 2,
        _ if is_word => 0,
        Form::Full { surname, .. } if seldom == 0 && starts(surname, SURNAME).is_some() => 2,
        Form::Foreign if name.len() > 2 && seldom < 2 => 2,
        Form::Plain if name.len() > 4 || seldom > 0 => 0,
        _ => 1,
    };
    let opens = place.opens_clause();
    let stance = match () {
        () if opens && place.says() => 3,
        () if opens && (place.acts() || place.has_body()) => 2 - u32::from(is_word),
        () if right != Edge::Free => return as_thing,
        () if place.is_called() || follows(TAKES_PERSON | AND) => u32::from(shape > 0),
        () if opens || place.before.last() == Some(&'、') => u32::from(shape > 1),
        () if shape < 2 => return as_thing,
        () => 0,
    };
    as_thing.max(shape + stance)
}
