//! Takes down who is referred to in a chapter, and what bears on whether two names are one person's.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::dictionary::commonness;
use super::form::{self, Form};
use super::grammar::{Edge, is_pause, is_stop, last_clause};
use super::introductions::{self, Introduction};
use super::judge::{Cues, Parts, person_weight};
use super::lexicon::{is, is_han, is_word, skip, starts};
use super::sightings::{Cue, Sightings};
use super::text::{BREAK, CLOSE, Place, Text};
use super::words::*;
use super::{bearers, facts, portraits, ties};
use crate::chapter::Chapter;
use crate::extract::Recorder;
use crate::language::Reason;
use crate::record::{LinkKind, PhraseId, Referent, Role, Sex};

/// A candidate of this weight in one chapter is read as a person there.
const BELIEVED: f32 = -0.5;
/// How far from its holder's name a further name may be given, in characters.
const RENAMING_REACH: usize = 24;
/// With more characters between them, two people are not in one exchange.
const EXCHANGE_REACH: usize = 120;
/// How far after a name a pronoun still shows its sex, in characters.
const PRONOUN_REACH: usize = 60;

/// A reference, by its position in the [`Text`].
#[derive(Clone)]
pub struct Mark {
    pub range: Range<usize>,
    pub referent: Referent,
    pub role: Role,
}

impl Mark {
    pub fn name(&self) -> Option<PhraseId> {
        match self.referent {
            Referent::Name(name) => Some(name),
            _ => None,
        }
    }
}

/// Notes all that a chapter shows. Only likely names are referred to: the others are looked for
/// again if the whole book bears them out.
pub fn read(chapter: &Chapter, recorder: &mut Recorder) {
    let text = Text::new(chapter);
    let introductions = introductions::find(&text);
    let mut marks = names(&text, &introductions, recorder);
    marks.extend(nameless(&text, &marks, recorder));
    marks.sort_by_key(|mark| mark.range.start);
    for mark in &mut marks {
        if text.headings.iter().any(|heading| heading.contains(&mark.range.start)) {
            mark.role = Role::Other;
        }
        recorder.refer(text.span(mark.range.clone()), mark.referent, mark.role);
    }
    rename(&text, &introductions, &marks, recorder);
    link_neighbours(&text, &marks, recorder);
    bearers::read(&text, &marks, recorder);
    link_namesakes(&text, &marks, recorder);
    note_sexes(&text, &marks, recorder);
    facts::read(&text, &marks, &introductions, recorder);
    portraits::read(&text, &marks, &introductions, recorder);
    ties::read(&text, &marks, recorder);
    for &paragraph in &chapter.paragraphs {
        let words = &text.chars[text.positions(paragraph)];
        if starts(words, OPENS_SCENE).is_some() {
            recorder.scene_break(paragraph.start);
        }
    }
}

/// The name that an introduction gives, as it is spelled, and where it stands.
fn introduced(text: &Text, introduction: &Introduction) -> (String, Range<usize>) {
    let Introduction { surname, name, .. } = introduction;
    let parts = surname.iter().chain([name]).map(|part| text.spelling(part.clone()));
    (parts.collect(), surname.as_ref().unwrap_or(name).start..name.end)
}

/// Counts the cues of the candidates, and marks the likely names, in order and without overlap.
fn names(text: &Text, introductions: &[Introduction], recorder: &mut Recorder) -> Vec<Mark> {
    let given = introductions.iter().filter(|it| it.name.len() > 1);
    let mut sightings = Sightings::find(text, given.clone().map(|it| it.name.clone()));
    for introduction in given {
        let cue = if introduction.is_further { Cue::Renamed } else { Cue::Introduced };
        sightings.count(&introduction.name, cue);
    }
    let Sightings { seeds, list } = sightings;
    let by_name: HashMap<_, _> = seeds.iter().map(|seed| (seed.name, Cues(&seed.cues))).collect();
    let mut known = Vec::with_capacity(seeds.len());
    for seed in &seeds {
        let cues = Cues(&seed.cues);
        if cues.count(Cue::Surnamed) == cues.count(Cue::Seen) {
            known.push(None);
            continue;
        }
        let id = recorder.phrase(&text.spelling(seed.first..seed.first + seed.name.len()));
        for (cue, count) in (0..).zip(seed.cues) {
            (0..count).for_each(|_| recorder.cue(id, cue));
        }
        let parts = Parts::of(seed.name, |part| by_name.get(part).copied());
        let is_likely =
            Form::of(seed.name) != Form::Noun && person_weight(seed.name, cues, parts) > BELIEVED;
        known.push(Some((id, is_likely)));
    }

    let mut marks = Vec::new();
    for introduction in introductions.iter().filter(|it| it.surname.is_some()) {
        let (name, range) = introduced(text, introduction);
        let id = recorder.phrase(&name);
        for cue in [Cue::Seen, Cue::Introduced, Cue::FreeRight] {
            recorder.cue(id, cue as u8);
        }
        marks.push(Mark { range, referent: Referent::Name(id), role: Role::Recalled });
    }
    for (range, seed) in list {
        let Some((id, is_likely)) = known[seed] else { continue };
        let place = text.place(range.clone());
        let is_called = || place.is_called() && Form::of(place.word) != Form::Noun;
        if (is_likely || is_called()) && !place.is_chance() {
            marks.push(Mark { range, referent: Referent::Name(id), role: place.role() });
        }
    }
    marks.sort_by_key(|mark| mark.range.start);
    marks.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    marks
}

/// Marks the pronouns and the descriptions that lie between the names.
fn nameless(text: &Text, names: &[Mark], recorder: &mut Recorder) -> Vec<Mark> {
    let chars = &text.chars;
    // Older Chinese writes 他 for both sexes.
    let he = chars.contains(&'她').then_some(Sex::Male);
    // It also calls 王平 just 平.
    let short = names.iter().filter_map(|mark| match Form::of(&chars[mark.range.clone()]) {
        Form::Full { given: &[only], .. } => Some(only),
        _ => None,
    });
    let short: HashSet<char> = short.collect();
    let (mut marks, mut names, mut at) = (Vec::new(), names.iter().peekable(), 1);
    while at < chars.len() - 1 {
        if let Some(name) = names.next_if(|name| name.range.start <= at) {
            at = name.range.end;
            continue;
        }
        let rest = &chars[at..names.peek().map_or(chars.len(), |name| name.range.start)];
        let pronoun = match rest {
            [_, '们', ..] => None,
            ['他', ..] if chars[at - 1] != '其' => Some((1, Referent::Third(he))),
            ['她', ..] => Some((1, Referent::Third(Some(Sex::Female)))),
            ['其' | '此', '人', ..] => Some((2, Referent::Third(None))),
            ['这', '人', ..] if commonness(&rest[1..]) < 8 => Some((2, Referent::Third(None))),
            ['其', kin @ ..] if starts(kin, KIN).is_some() => Some((1, Referent::Third(None))),
            ['我' | '俺' | '吾', ..] if chars[at - 1] != '自' => Some((1, Referent::First)),
            ['你' | '您' | '汝', ..] => Some((1, Referent::Second)),
            _ => None,
        };
        let found = pronoun.or_else(|| {
            let noun = description(text, at, rest, &short)?;
            let phrase = recorder.phrase(&String::from_iter(&rest[noun.clone()]));
            Some((noun.end, Referent::Description(phrase, form::sex_of_noun(&rest[noun]))))
        });
        let range = at..at + found.map_or(1, |(length, _)| length);
        at = range.end;
        if let Some((_, referent)) = found {
            let role = match (text.place(range.clone()).role(), referent) {
                (Role::Addressed, Referent::Third(_) | Referent::First) => Role::Other,
                (Role::Other, Referent::Description(..)) => Role::Subject,
                (role, _) => role,
            };
            marks.push(Mark { range, referent, role });
        }
    }
    marks
}

/// Where in `rest` the noun is, if `rest` starts with a description of somebody who takes part.
fn description(
    text: &Text,
    at: usize,
    rest: &[char],
    short: &HashSet<char>,
) -> Option<Range<usize>> {
    if !is_han(rest[0]) {
        return None;
    }
    let noun = (0..3).find_map(|most| {
        let noun = skip(rest, POINTS, most);
        let length = starts(noun, SOMEBODY).filter(|&length| length > 1)?;
        Some(rest.len() - noun.len()..rest.len() - noun.len() + length)
    });
    let is_short = noun.is_none();
    let noun = noun.or_else(|| (short.contains(&rest[0]) || rest[0] == '帝').then_some(0..1))?;
    let place = text.place(at..at + noun.end);
    let is_apposed = noun.end == rest.len() && place.after.first().is_some_and(|&it| is_han(it));
    let takes_part = match place.role() {
        _ if is_apposed || place.left() == Edge::Bound => false,
        Role::Speaker | Role::Listener if is_short => place.says() || place.right() == Edge::Free,
        _ if is_short => !place.is_spoken && place.opens_clause() && place.acts(),
        Role::Addressed => true,
        Role::Other => is_new(place),
        _ => !place.is_spoken,
    };
    takes_part.then_some(noun)
}

/// Whether narration brings somebody in with this noun: 进来一个穿灰衣的少年.
fn is_new(place: Place) -> bool {
    let is_counted =
        |pair: &[char]| matches!(pair, ['一' | '是' | '有', '个' | '位' | '名' | '员']);
    !place.is_spoken
        && is_pause(place.after[0])
        && last_clause(place.before).windows(2).any(is_counted)
}

/// Links each further name to its holder: the name just before it, or else just after.
fn rename(text: &Text, introductions: &[Introduction], marks: &[Mark], recorder: &mut Recorder) {
    let chars = &text.chars;
    let mut last: Option<(&Mark, usize)> = None;
    for introduction in introductions.iter().filter(|it| it.is_further) {
        let Introduction { start, name, .. } = introduction;
        let before = marks[..marks.partition_point(|it| it.range.end <= *start)].last();
        let after = marks.get(marks.partition_point(|it| it.range.start < name.end));
        let is_apposed = |mark: &&Mark| match chars[name.end..mark.range.start] {
            [] | ['的'] | [CLOSE] | [CLOSE, '的'] | [.., ',', '姓'] => {
                mark.range.start - name.end < 4
            }
            _ => false,
        };
        // 某某，某地人，字某: nothing else has come in since the name.
        let is_still_topic = |mark: &&Mark| {
            let between = &chars[mark.range.end..*start];
            between.len() <= RENAMING_REACH
                && (mark.role.is_subject()
                    || chars[*start..name.start].contains(&'字')
                    || between.len() < 6)
                && (chars[*start..name.start].contains(&'字')
                    || is_pause(between[0])
                    || between.len() < 4)
                && !between.iter().any(|&it| {
                    is_stop(it) || "有之的一个女子儿把将给替".contains(it) || is(it, KIN)
                })
        };
        // Older Chinese takes a name up by its last character: 王平…。平字某某.
        let is_taken_up = |mark: &&Mark| {
            mark.name().is_some()
                && chars[*start] == '字'
                && chars[mark.range.end - 1] == chars[*start - 1]
                && is_pause(chars[start.saturating_sub(2)])
        };
        let earlier = marks[..marks.partition_point(|it| it.range.end < *start)].iter().rev();
        let holder = last
            .filter(|&(_, end)| start - end < 4)
            .map(|(holder, _)| holder)
            .or(earlier.take(6).find(is_taken_up))
            .or(before.filter(|it| it.range.end + 1 >= *start && chars[*start - 1] != '。'))
            .or(after.filter(is_apposed))
            .or_else(|| before.filter(is_still_topic));
        let Some((holder, id)) = holder.and_then(|it| Some((it, it.name()?))) else { continue };
        last = Some((holder, name.end));
        let span = text.span(holder.range.start.min(*start)..holder.range.end.max(name.end));
        let spelling = text.spelling(name.clone());
        let further = recorder.phrase(&spelling);
        recorder.link([id, further], LinkKind::Alias(Reason::Stated), span);
        let whole = &chars[holder.range.clone()];
        let surname =
            form::surname(whole).filter(|_| !matches!(Form::of(whole), Form::Titled { .. }));
        if let Some(length) = surname.filter(|_| introduction.takes_surname) {
            let surname = text.spelling(holder.range.start..holder.range.start + length);
            let full = recorder.phrase(&(surname + &spelling));
            [Cue::Seen, Cue::Renamed].into_iter().for_each(|cue| recorder.cue(full, cue as u8));
            recorder.link([id, full], LinkKind::Alias(Reason::Stated), span);
        }
    }
}

/// Links names in one clause: as two people, or with nothing between as an epithet and its bearer.
fn link_neighbours(text: &Text, marks: &[Mark], recorder: &mut Recorder) {
    let names: Vec<_> = marks.iter().filter_map(|mark| Some((mark.name()?, &mark.range))).collect();
    for [(one, first), (other, second)] in names.array_windows() {
        let kind = match &text.chars[first.end..second.start] {
            [] => LinkKind::Alias(Reason::Nickname),
            ['、'] => LinkKind::Together,
            between if between.len() > 12 || between.iter().any(|&it| is_pause(it)) => continue,
            between
                if between
                    .iter()
                    .any(|&it| "是即乃为叫称唤作做".contains(it) || is(it, NAMES | RENAMES)) =>
            {
                continue;
            }
            between if is_word(between, NAMES | RENAMES) => continue,
            _ => LinkKind::Together,
        };
        recorder.link([*one, *other], kind, text.span(first.start..second.end));
    }
}

/// Links people of one surname who act on either side of a quotation. They are most likely two, and
/// modern prose has too few speech tags to show it.
fn link_namesakes(text: &Text, marks: &[Mark], recorder: &mut Recorder) {
    let subjects = marks.iter().filter(|it| it.role.is_subject() && !text.spoken[it.range.start]);
    let subjects: Vec<_> = subjects.filter_map(|it| Some((it.name()?, &it.range))).collect();
    for [(one, first), (other, second)] in subjects.array_windows() {
        let between = first.end..second.start;
        if text.chars[first.start] == text.chars[second.start]
            && between.len() < EXCHANGE_REACH
            && text.chars[between.clone()].contains(&BREAK)
            && !text.chars[between.clone()].contains(&':')
            && text.spoken[between].contains(&true)
        {
            recorder.link([*one, *other], LinkKind::Together, text.span(first.start..second.end));
        }
    }
}

/// Counts the pronouns that take up a subject's name.
fn note_sexes(text: &Text, marks: &[Mark], recorder: &mut Recorder) {
    let narrated: Vec<_> = marks.iter().filter(|mark| !text.spoken[mark.range.start]).collect();
    for [name, pronoun] in narrated.array_windows() {
        let is_taken_up = name.role.is_subject()
            && text.place(pronoun.range.clone()).opens_clause()
            && pronoun.range.start - name.range.end < PRONOUN_REACH;
        if let (Some(name), Referent::Third(Some(sex)), true) =
            (name.name(), pronoun.referent, is_taken_up)
        {
            recorder.cue(name, if sex == Sex::Male { Cue::He } else { Cue::She } as u8);
        }
    }
}
