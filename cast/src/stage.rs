//! Whom each reference of a chapter stands for, pronouns and descriptions included.

use foldhash::HashSet;

use crate::join::{Cast, EntryId};
use crate::language::Kind;
use crate::mentions::{Mention, Mentions};
use crate::quotations;
use crate::record::{Record, Reference, Referent, Role, Sex};
use crate::speakers::Speech;
use crate::tags::stretch_at;

/// How many references back a pronoun's owner is looked for.
const LOOKBACK: usize = 48;
/// What is left of a reference's weight one sentence later.
const FADING: f32 = 0.55;

/// The chance that a shared name was given to the right bearer.
const SHARED_CERTAINTY: f32 = 0.8;
/// The chance that a stranger is the newcomer who is named next: at once, and at the end of the reach.
const STRANGER_CERTAINTY: (f32, f32) = (0.8, 0.55);
/// How many bytes after a stranger comes in that name may stand.
const STRANGER_REACH: u32 = 4_000;
/// How many bytes before a feature its nameless bearer may stand, and how many after it.
const PORTRAIT_REACH: u32 = 300;
const ADJECTIVES_REACH: u32 = 24;
/// What is left of a name's claim on a pronoun if its bearer does nothing in the whole chapter.
const ABSENT_WEIGHT: f32 = 0.25;

/// A chapter's references that count, in order and without overlap.
pub(crate) struct Stage<'a> {
    pub cast: &'a Cast,
    pub record: &'a Record,
    pub narrator: Option<EntryId>,
    newcomers: &'a [(EntryId, u32)],
    /// Those who are a subject or an owner, or are spoken to. The others are only brought up.
    active: HashSet<EntryId>,
    pub references: Vec<Reference>,
    /// For each reference.
    pub actors: Vec<Actor>,
}

/// What is known of one reference.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Actor {
    pub entry: Option<EntryId>,
    /// The chance that `entry` is right.
    pub certainty: f32,
    /// The number of the shared name that it is, whose bearer is a guess.
    pub shared: Option<u32>,
    pub sex: Option<Sex>,
    pub sentence: u32,
    /// The quotation that holds it.
    pub quotation: Option<u32>,
}

impl<'a> Stage<'a> {
    pub fn new(
        cast: &'a Cast,
        record: &'a Record,
        mentions: &'a Mentions,
        narrator: Option<EntryId>,
    ) -> Self {
        let (newcomers, references, actors) = (&mentions.newcomers[..], Vec::new(), Vec::new());
        let role = |mention: &Mention| record.references[mention.reference as usize].role;
        let active = mentions.list.iter().filter(|it| role(it) != Role::Other).map(|it| it.entry);
        let active = active.chain(narrator).collect();
        let mut stage = Self { cast, record, narrator, newcomers, active, references, actors };
        let (mut named, mut end) = (mentions.list.iter().peekable(), 0);
        for (number, &reference) in (0..).zip(&record.references) {
            let mention = named.next_if(|mention| mention.reference == number);
            let entry = mention.map(|mention| mention.entry);
            let is_name = matches!(reference.referent, Referent::Name(_));
            let span = reference.span;
            let hides_name = !is_name && named.peek().is_some_and(|it| it.span.start < span.end);
            // An unknown name that speaks is still somebody else than the known ones, unless it is
            // only there because another cast sought it.
            let is_stranger = reference.role == Role::Speaker
                && matches!(reference.referent, Referent::Name(name) if !record.phrases.get(name).is_empty())
                && named.peek().is_none_or(|it| it.span.start >= span.end);
            if entry.is_none() && (span.start < end || hides_name || is_name && !is_stranger)
                || entry.is_some_and(|entry| cast.entry(entry).kind != Kind::Character)
            {
                end = end.max(mention.map_or(0, |_| span.end));
                continue;
            }
            end = span.end;
            let sex = match reference.referent {
                Referent::Third(sex) | Referent::Description(_, sex) | Referent::Stranger(sex) => {
                    sex
                }
                _ => entry.and_then(|entry| cast.entry(entry).sex),
            };
            let shared = mentions.shared.binary_search_by_key(&number, |it| it.0).ok();
            let shared = shared.map(|at| mentions.shared[at].1);
            stage.references.push(reference);
            stage.actors.push(Actor {
                entry,
                certainty: if shared.is_some() { SHARED_CERTAINTY } else { 1.0 },
                shared,
                sex,
                sentence: stretch_at(&record.sentences, span.start) as u32,
                quotation: quotations::at(&record.quotations, span.start).map(|at| at as u32),
            });
        }
        stage
    }

    /// Resolves what is not a name. The first call has no speeches; the second has them, and
    /// `tags` gives the position of each one's tag.
    pub fn resolve(&mut self, speeches: &[Speech], tags: &[(usize, EntryId, f32)]) {
        let mut tags = tags.iter().peekable();
        for at in 0..self.references.len() {
            let speech = self.actors[at].quotation.map(|number| speeches.get(number as usize));
            let tagged = std::iter::from_fn(|| tags.next_if(|tag| tag.0 <= at)).last();
            let found = match (self.references[at].referent, speech) {
                (Referent::Name(_), _) => continue,
                _ if tagged.is_some() => tagged.map(|&(_, entry, certainty)| (entry, certainty)),
                (Referent::First, None) => self.narrator.map(|entry| (entry, 1.0)),
                (Referent::Second, None) | (_, Some(None)) => None,
                (Referent::First, Some(Some(it))) => it.speaker.map(|entry| (entry, it.confidence)),
                (Referent::Second, Some(Some(it))) => {
                    it.listener.map(|entry| (entry, it.confidence * 0.8))
                }
                (Referent::Third(sex), speech) => self.antecedent(at, sex, speech.flatten()),
                (Referent::Stranger(sex), _) => self.newcomer(at, sex),
                (Referent::Description(phrase, _), _) => {
                    self.described(at, self.record.phrases.get(phrase))
                }
            };
            let actor = &mut self.actors[at];
            (actor.entry, actor.certainty) = (found.map(|it| it.0), found.map_or(0.0, |it| it.1));
        }
    }

    /// The owner of a pronoun: whoever of its sex has lately been most in view.
    fn antecedent(
        &self,
        at: usize,
        sex: Option<Sex>,
        speech: Option<&Speech>,
    ) -> Option<(EntryId, f32)> {
        let (here, role) = (self.actors[at], self.references[at].role);
        // In "he saw him", they are two.
        let subject = at.checked_sub(1).filter(|&last| {
            matches!(role, Role::Other | Role::Listener)
                && self.references[last].role.is_subject()
                && self.references[at].span.start - self.references[last].span.end < 24
        });
        let excluded = [
            self.narrator.filter(|_| speech.is_none()),
            speech.and_then(|speech| speech.speaker),
            speech.and_then(|speech| speech.listener),
            subject.and_then(|last| self.actors[last].entry),
        ];
        let mut weights: Vec<(Option<EntryId>, f32, f32)> = Vec::new();
        let (mut fading, mut sentence, mut is_named_since) = (1.0, here.sentence, false);
        for before in (at.saturating_sub(LOOKBACK)..at).rev() {
            let (actor, reference) = (self.actors[before], self.references[before]);
            // Narration goes on over speech, and speech over narration.
            let is_alike = actor.quotation.is_some() == here.quotation.is_some();
            if is_alike {
                fading *= FADING.powi((sentence - actor.sentence).min(2) as i32);
                sentence = actor.sentence;
            }
            let known = actor.entry.and_then(|entry| self.cast.entry(entry).sex).or(actor.sex);
            if matches!(reference.referent, Referent::First | Referent::Second)
                || known.zip(sex).is_some_and(|(a, b)| a != b)
                || actor.entry.is_some() && excluded.contains(&actor.entry)
            {
                continue;
            }
            let is_pronoun = matches!(reference.referent, Referent::Third(_));
            // A stranger holds the reader's eye until somebody else is named.
            let is_stranger =
                matches!(reference.referent, Referent::Stranger(_)) && !is_named_since;
            is_named_since |= is_alike && matches!(reference.referent, Referent::Name(_));
            let weight = fading
                * if reference.role.is_subject() || is_stranger { 1.0 } else { 0.6 }
                * if is_alike { 1.0 } else { 0.08 }
                * if is_pronoun { 0.7 } else { 1.0 }
                * if actor.entry.is_none_or(|it| self.active.contains(&it)) {
                    1.0
                } else {
                    ABSENT_WEIGHT
                }
                * if actor.entry.is_none() && !is_stranger { 0.6 } else { 1.0 }
                * if known.is_none() && sex.is_some() && !is_stranger { 0.5 } else { 1.0 };
            match weights.iter_mut().find(|it| it.0 == actor.entry) {
                Some(known) => known.1 += weight * 0.3,
                None => weights.push((actor.entry, weight, actor.certainty)),
            }
        }
        let total: f32 = weights.iter().map(|it| it.1).sum::<f32>() + 0.02;
        let (entry, weight, certainty) = weights.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((entry?, (weight / total).sqrt() * certainty.sqrt()))
    }

    /// Who a stranger turns out to be. People are often described first and named later, so it is
    /// the next one to be named who has hardly acted in the book so far.
    fn newcomer(&self, at: usize, sex: Option<Sex>) -> Option<(EntryId, f32)> {
        let start = self.references[at].span.start;
        let ahead = self.references[at + 1..].iter().zip(&self.actors[at + 1..]);
        let is_new =
            |entry: &EntryId| self.newcomers.iter().any(|it| it.0 == *entry && it.1 > start);
        let (named, entry) = ahead
            .take_while(|(it, _)| it.span.start - start < STRANGER_REACH)
            .filter(|(_, actor)| actor.sex.zip(sex).is_none_or(|(a, b)| a == b))
            .take_while(|(it, _)| !matches!(it.referent, Referent::Stranger(_)))
            .filter(|(it, _)| matches!(it.referent, Referent::Name(_)))
            .find_map(|(it, actor)| Some((it.span.start, actor.entry.filter(is_new)?)))?;
        let (near, far) = STRANGER_CERTAINTY;
        Some((entry, near + (far - near) * (named - start) as f32 / STRANGER_REACH as f32))
    }

    /// Whom the narration describes at `offset`, where it has just spoken of somebody with no name.
    pub fn portrayed(&self, offset: u32) -> Option<(EntryId, f32)> {
        let before = self.references.partition_point(|it| it.span.start <= offset);
        let is_unknown = |&at: &usize| {
            let actor = self.actors[at];
            actor.entry.is_none() && actor.sex.is_some() && actor.quotation.is_none()
        };
        // In "a dark-eyed girl", the bearer comes after the feature.
        let next =
            self.references.get(before).filter(|it| it.span.start < offset + ADJECTIVES_REACH);
        let is_own = |&at: &usize| {
            let Reference { span, referent, .. } = self.references[at];
            span.start + PORTRAIT_REACH > offset
                && (span.start != offset || referent != Referent::First)
        };
        let at =
            (0..before + usize::from(next.is_some())).rev().take_while(is_own).find(is_unknown)?;
        self.newcomer(at, self.actors[at].sex)
    }

    /// The nearest person whom a description fits by name: "the doctor" is Dr. Lee.
    fn described(&self, at: usize, description: &str) -> Option<(EntryId, f32)> {
        let language = self.record.script.language();
        let owner = at.checked_sub(1).filter(|&last| {
            self.references[last].role == Role::Owner
                && self.references[at].span.start - self.references[last].span.end < 16
        });
        let owner = owner.and_then(|last| self.actors[last].entry);
        let owner_names = owner.map(|owner| &self.cast.entry(owner).names[..]);
        let before = (at.saturating_sub(LOOKBACK * 8)..at).rev();
        let mut tried = Vec::from_iter(owner);
        for near in before.chain(at + 1..self.actors.len().min(at + LOOKBACK * 4)) {
            let is_name = matches!(self.references[near].referent, Referent::Name(_));
            let is_open = |it: &EntryId| is_name && self.active.contains(it) && !tried.contains(it);
            let Some(entry) = self.actors[near].entry.filter(is_open) else {
                continue;
            };
            if language.describes(description, owner_names, &self.cast.entry(entry).names) {
                return Some((entry, 0.85));
            }
            tried.push(entry);
        }
        None
    }

    /// Whether a reference stands for an entry, or is a name that the entry shares.
    pub fn may_be(&self, at: usize, entry: EntryId) -> bool {
        let actor = self.actors[at];
        actor.entry == Some(entry)
            || actor
                .shared
                .is_some_and(|name| self.cast.shared[name as usize].bearers.contains(&entry))
    }

    /// The position of the reference that covers the byte at `offset`.
    pub fn at(&self, offset: u32) -> Option<usize> {
        let last = self.references.partition_point(|it| it.span.start <= offset).checked_sub(1)?;
        self.references[last].span.contains(offset).then_some(last)
    }
}
