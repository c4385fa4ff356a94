//! One chapter read in the light of the cast: its speeches, scenes, facts and ties.

use crate::join::{Cast, EntryId};
use crate::mentions::Mentions;
use crate::quotations;
use crate::record::{Attribute, Facet, Party, PhraseId, Record, Referent, Role, Span};
use crate::speakers::{self, Speech};
use crate::stage::Stage;
use crate::tags::{self, stretch_at};

/// Somebody who is less certain is not taken for the owner of a fact or a tie.
const LEAST_CERTAINTY: f32 = 0.5;

/// What a chapter says of the people in it. Every list is in reading order.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// One for each quotation.
    pub speeches: Vec<Speech>,
    /// They tile the chapter's prose.
    pub scenes: Vec<Scene>,
    /// What it tells of each person.
    pub facts: Vec<Fact>,
    /// What it says that one person is to another.
    pub ties: Vec<Tie>,
}

/// A stretch of a chapter between breaks. Each person is in one of its lists, the most active first.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// From its first paragraph to the next scene.
    pub span: Span,
    /// Those who speak.
    pub speaking: Vec<EntryId>,
    /// Those who act or are spoken to, and say nothing.
    pub present: Vec<EntryId>,
    /// Those who are only named.
    pub mentioned: Vec<EntryId>,
    /// For each who speaks or is present, the last sentence that shows it.
    pub last_seen: Vec<(EntryId, Span)>,
}

/// Words that tell something of a person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fact {
    /// Whom they tell of.
    pub entry: EntryId,
    /// The chance that it is this person. It is 1 where the sentence gives the name.
    pub certainty: f32,
    /// What they tell.
    pub facet: Facet,
    /// The words themselves.
    pub span: Span,
    /// The sentence that holds them, which may end in white space.
    pub sentence: Span,
    /// They are somebody's words, and not the narration's.
    pub is_spoken: bool,
    pub(crate) weight: u8,
    pub(crate) topic: PhraseId,
    pub(crate) value: Option<(Attribute, PhraseId)>,
}

impl Fact {
    /// The value that it gives, such as the colour of the eyes. `record` is its chapter's.
    pub fn value<'a>(&self, record: &'a Record) -> Option<(Attribute, &'a str)> {
        self.value.map(|(attribute, value)| (attribute, record.phrases.get(value)))
    }
}

/// Words that say what one person is to another: `relative` is the `word` of `holder`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tie {
    /// The one who has an aunt.
    pub holder: EntryId,
    /// The aunt.
    pub relative: EntryId,
    /// Such as "aunt" or 师父.
    pub word: String,
    /// The chance that both people are right.
    pub certainty: f32,
    /// The words themselves.
    pub span: Span,
    /// The sentence that holds them.
    pub sentence: Span,
}

impl Reading {
    pub(crate) fn new(
        cast: &Cast,
        record: &Record,
        mentions: &Mentions,
        narrator: Option<EntryId>,
    ) -> Self {
        let mut stage = Stage::new(cast, record, mentions, narrator);
        stage.resolve(&[], &[]);
        let clues = tags::clues(record, &stage.references);
        let speeches = speakers::attribute(&stage, &clues);
        let tags = clues.iter().zip(&speeches);
        let mut tags: Vec<_> =
            tags.filter_map(|(clue, it)| Some((clue.tag?, it.speaker?, it.confidence))).collect();
        tags.retain(|tag| !matches!(stage.references[tag.0].referent, Referent::Name(_)));
        tags.sort_by_key(|tag| tag.0);
        stage.resolve(&speeches, &tags);

        let person = |party, cue: Span| {
            party_at(&stage, &speeches, party, cue).filter(|it| it.1 >= LEAST_CERTAINTY)
        };
        let facts = record.facts.iter().filter_map(|cue| {
            let is_spoken = quotations::at(&record.quotations, cue.span.start).is_some();
            let is_portrait = matches!(cue.facet, Facet::Looks | Facet::Age) && !is_spoken;
            let portrayed = || stage.portrayed(cue.span.start).filter(|_| is_portrait);
            let (entry, certainty) = person(cue.owner, cue.span).or_else(portrayed)?;
            Some(Fact {
                entry,
                certainty,
                facet: cue.facet,
                span: cue.span,
                sentence: record.sentence_at(cue.span.start),
                is_spoken,
                weight: cue.weight,
                topic: cue.topic,
                value: cue.value,
            })
        });
        let ties = record.ties.iter().filter_map(|cue| {
            let (holder, relative) =
                (person(cue.holder, cue.span)?, person(cue.relative, cue.span)?);
            let sex = record.script.language().sex_of_tie(record.phrases.get(cue.word));
            let fits = sex.zip(cast.entry(relative.0).sex).is_none_or(|(a, b)| a == b);
            (holder.0 != relative.0 && fits).then(|| Tie {
                holder: holder.0,
                relative: relative.0,
                word: record.phrases.get(cue.word).to_owned(),
                certainty: holder.1 * relative.1,
                span: cue.span,
                sentence: record.sentence_at(cue.span.start),
            })
        });
        let (facts, ties) = (facts.collect(), ties.collect());
        Self { scenes: scenes(&stage, &speeches), speeches, facts, ties }
    }
}

/// Who a party to a cue is, and how surely.
fn party_at(stage: &Stage, speeches: &[Speech], party: Party, cue: Span) -> Option<(EntryId, f32)> {
    let quotation = quotations::at(&stage.record.quotations, cue.start);
    let speech = quotation.map(|number| &speeches[number]);
    let actor = |at: usize| Some((stage.actors[at].entry?, stage.actors[at].certainty));
    match party {
        Party::At(offset) => actor(stage.at(offset)?),
        Party::Speaker => Some((speech?.speaker?, speech?.confidence)),
        Party::Listener => Some((speech?.listener?, speech?.confidence * 0.7)),
        Party::Topic => {
            let sentence = stretch_at(&stage.record.sentences, cue.start) as u32;
            let before = stage.references.partition_point(|it| it.span.start < cue.start);
            let near =
                (0..before).rev().take_while(|&at| stage.actors[at].sentence + 2 >= sentence);
            let topic = near.take(24).find(|&at| {
                let (actor, role) = (stage.actors[at], stage.references[at].role);
                actor.quotation == quotation.map(|number| number as u32)
                    && (role.is_subject() || role == Role::Owner && actor.sentence == sentence)
            })?;
            let is_near = stage.actors[topic].sentence == sentence;
            // After "I looked up", the next sentence tells what was seen.
            if !is_near
                && quotation.is_none()
                && stage.references[topic].referent == Referent::First
            {
                return None;
            }
            let share = if is_near { 0.85 } else { 0.65 };
            actor(topic).map(|(entry, certainty)| (entry, certainty * share))
        }
    }
}

/// How one person takes part in a scene.
#[derive(Clone, Copy, Default)]
struct Part {
    speeches: u32,
    acts: u32,
    mentions: u32,
    last_seen: u32,
}

fn scenes(stage: &Stage, speeches: &[Speech]) -> Vec<Scene> {
    let record = stage.record;
    let Some((&first, &end)) = record.paragraphs.first().zip(record.sentences.last()) else {
        return Vec::new();
    };
    let breaks = record.breaks.iter().copied().filter(|&start| start > first);
    let starts: Vec<u32> = [first].into_iter().chain(breaks).collect();
    let mut parts: Vec<indexmap::IndexMap<EntryId, Part>> = vec![Default::default(); starts.len()];
    let mut note = |entry, offset: u32, change: fn(&mut Part), is_seen: bool| {
        let part = parts[stretch_at(&starts, offset)].entry(entry).or_default();
        change(part);
        part.last_seen = part.last_seen.max(if is_seen { offset } else { 0 });
    };
    for (reference, actor) in stage.references.iter().zip(&stage.actors) {
        let Some(entry) = actor.entry.filter(|_| reference.span.start >= first) else { continue };
        let is_named = matches!(reference.referent, Referent::Name(_));
        let acts = match reference.role {
            Role::Addressed => is_named,
            Role::Speaker | Role::Subject | Role::Listener => {
                actor.quotation.is_none() && (is_named || reference.referent == Referent::First)
            }
            _ => false,
        };
        if acts {
            note(entry, reference.span.start, |part| part.acts += 1, true);
        } else if is_named {
            note(entry, reference.span.start, |part| part.mentions += 1, false);
        }
    }
    for (speaker, speech) in speeches.iter().filter_map(|it| Some((it.speaker?, it))) {
        note(speaker, speech.span.start, |part| part.speeches += 1, true);
    }
    let scene = |(number, mut parts): (usize, indexmap::IndexMap<EntryId, Part>)| {
        parts.sort_by_key(|_, part| std::cmp::Reverse((part.speeches, part.acts, part.mentions)));
        let those = |test: fn(&Part) -> bool| {
            parts.iter().filter(|it| test(it.1)).map(|it| *it.0).collect()
        };
        let seen = parts.iter().filter(|(_, part)| part.speeches + part.acts > 0);
        Scene {
            span: Span {
                start: starts[number],
                end: starts.get(number + 1).copied().unwrap_or(end),
            },
            speaking: those(|part| part.speeches > 0),
            present: those(|part| part.speeches == 0 && part.acts > 0),
            mentioned: those(|part| part.speeches + part.acts == 0),
            last_seen: seen
                .map(|(&entry, part)| (entry, record.sentence_at(part.last_seen)))
                .collect(),
        }
    };
    parts.into_iter().enumerate().map(scene).collect()
}
