//! The sentences that tell most of one person, and what the text says of the tie between two.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use crate::book::Book;
use crate::join::EntryId;
use crate::reading::{Fact, Reading, Tie};
use crate::record::{Attribute, Facet, Key, Role, Span};

/// The most sentences that a profile has.
const MOST_LINES: usize = 60;
/// The sentences that are weighed against each other for them.
const SHORTLIST: usize = 400;
/// What is left of a topic's worth each time that it is shown, and of a facet's.
const TOPIC_FADING: f32 = 0.45;
const FACET_FADING: f32 = 0.92;
/// A sentence that is worth less only says again what others have.
const LEAST_WORTH: f32 = 0.6;
/// Less certain sentences are not set against each other.
const RIVAL_CERTAINTY: f32 = 0.75;
/// A longer sentence is shown in part.
const LONGEST_EXCERPT: usize = 170;

/// One sentence of a profile.
#[derive(Clone, Debug, PartialEq)]
pub struct ProfileLine {
    /// What it chiefly tells.
    pub facet: Facet,
    /// The chapter that holds it.
    pub chapter: usize,
    /// The whole sentence.
    pub sentence: Span,
    /// The words that tell it.
    pub focus: Span,
    /// The chance that it is about this person.
    pub certainty: f32,
    /// The value that it gives, such as the colour of the eyes.
    pub value: Option<(Attribute, String)>,
    /// The line before or after gives another value of the same attribute.
    pub conflicts: bool,
}

impl ProfileLine {
    /// A line that gives no value.
    fn plain(facet: Facet, chapter: usize, sentence: Span, focus: Span, certainty: f32) -> Self {
        Self { facet, chapter, sentence, focus, certainty, value: None, conflicts: false }
    }

    /// What to show of the sentence: all of it, or if it is long the clauses around its focus.
    /// `sentence` is its text, and the range lies in that.
    pub fn excerpt(&self, sentence: &str) -> Range<usize> {
        let sentence = sentence.trim_end();
        let within =
            |offset: u32| (offset.saturating_sub(self.sentence.start) as usize).min(sentence.len());
        let (first, last) = (within(self.focus.start), within(self.focus.end));
        let stops = sentence.match_indices([',', ';', ':', '—', '，', '；', '：']);
        let mut cuts: Vec<usize> =
            [0].into_iter().chain(stops.map(|(at, it)| at + it.len())).collect();
        cuts.push(sentence.len());
        let mut from = cuts.partition_point(|&cut| cut <= first).clamp(1, cuts.len() - 1) - 1;
        let mut to = cuts.partition_point(|&cut| cut < last).clamp(from + 1, cuts.len() - 1);
        loop {
            let fits = |from: usize, to: usize| {
                cuts.get(to).is_some_and(|end| end - cuts[from] <= LONGEST_EXCERPT)
            };
            let before = (from, to);
            to += usize::from(fits(from, to + 1));
            from -= usize::from(from > 0 && fits(from - 1, to));
            if before == (from, to) {
                break;
            }
        }
        cuts[to] - sentence[cuts[from]..cuts[to]].trim_start().len()..cuts[to]
    }
}

/// The facts that one sentence gives of one person.
struct Telling<'a> {
    chapter: usize,
    facts: Vec<(&'a Fact, Key)>,
    /// What its place in the book and its length make of its worth.
    scale: f32,
    /// Its worth when it was last weighed, which can only have fallen since.
    bound: f32,
}

impl Telling<'_> {
    fn worth(&self, shown: &HashMap<Key, i32>, facets: &HashMap<Facet, i32>) -> f32 {
        let worth = |(fact, topic): &(&Fact, Key)| {
            f32::from(fact.weight)
                * fact.certainty
                * if fact.is_spoken { 0.85 * fact.certainty } else { 1.0 }
                * TOPIC_FADING.powi(shown.get(topic).copied().unwrap_or(0))
                * FACET_FADING.powi(facets.get(&fact.facet).copied().unwrap_or(0))
        };
        let (sum, most) = self
            .facts
            .iter()
            .map(worth)
            .fold((0.0, 0.0), |(sum, most), it| (sum + it, it.max(most)));
        (most + (sum - most) * 0.4) * self.scale
    }
}

impl Book {
    /// What the book tells of a person, the most telling first. Any start of the list covers as many
    /// topics as it can, conflicting values stand side by side, and the last sighting comes early.
    pub fn profile(&self, entry: EntryId) -> Vec<ProfileLine> {
        let readings = self.readings(self.chapters_with(entry));
        let mut lines = self.choose(self.tellings(entry, &readings));
        let is_new = |new: &ProfileLine| {
            !lines.iter().any(|it| (it.chapter, it.sentence) == (new.chapter, new.sentence))
        };
        let introduction = self.introduction(entry).filter(is_new).filter(|_| !lines.is_empty());
        for (line, earliest) in [(introduction, 8), (self.last_sighting(entry, &readings), 4)] {
            let at =
                (earliest..lines.len()).find(|&at| !lines[at].conflicts).unwrap_or(lines.len());
            lines.splice(at..at, line);
        }
        lines
    }

    /// The sentences that tell most of a person, each taken by itself.
    fn tellings<'a>(&self, entry: EntryId, readings: &[(usize, &'a Reading)]) -> Vec<Telling<'a>> {
        let speaks = |reading: &Reading| {
            reading.speeches.iter().filter(|it| it.speaker == Some(entry)).count() > 2
        };
        let last_talk = readings.iter().rposition(|(_, reading)| speaks(reading));
        let mut tellings = Vec::new();
        for (rank, &(chapter, reading)) in readings.iter().enumerate() {
            let phrases = &self.record(chapter).phrases;
            // "He was dead" is about somebody else if this one talks on in later chapters.
            let is_refuted = |fact: &Fact| {
                let is_death = fact.value.is_some_and(|it| it.0 == Attribute::Death);
                is_death && fact.certainty < 1.0 && last_talk.is_some_and(|last| last > rank)
            };
            let own = reading.facts.iter().filter(|fact| fact.entry == entry && !is_refuted(fact));
            let is_near = |a: &&Fact, b: &&Fact| {
                a.sentence == b.sentence && b.span.start.abs_diff(a.span.start) < 100
            };
            for facts in own.collect::<Vec<_>>().chunk_by(is_near) {
                let mut facts: Vec<_> =
                    facts.iter().map(|&it| (it, phrases.key(it.topic))).collect();
                facts.sort_by_key(|(fact, topic)| (*topic, Reverse(fact.weight)));
                facts.dedup_by_key(|(_, topic)| *topic);
                facts.sort_by_key(|(fact, _)| (Reverse(fact.weight), fact.span));
                // People are described as they come in, and meet their fate as they go.
                let is_fate = facts[0].0.facet == Facet::Fate;
                let distance = if is_fate { readings.len() - 1 - rank } else { rank };
                let scale = 1.0 + 0.8 / (1.0 + distance as f32 / 2.0);
                tellings.push(Telling { chapter, facts, scale, bound: 0.0 });
            }
        }
        let nothing = (HashMap::default(), HashMap::default());
        tellings.iter_mut().for_each(|it| it.bound = it.worth(&nothing.0, &nothing.1));
        tellings.sort_by(|a, b| b.bound.total_cmp(&a.bound));
        tellings.truncate(SHORTLIST);
        tellings
    }

    /// Takes the telling that adds most to those taken so far, again and again.
    fn choose(&self, mut tellings: Vec<Telling>) -> Vec<ProfileLine> {
        let (mut shown, mut facets) = (HashMap::default(), HashMap::default());
        let mut lines: Vec<ProfileLine> = Vec::new();
        while lines.len() < MOST_LINES {
            let (mut best, mut most) = (None, LEAST_WORTH);
            for (at, telling) in tellings.iter_mut().enumerate() {
                if telling.bound > most {
                    telling.bound = telling.worth(&shown, &facets);
                }
                if telling.bound > most {
                    (best, most) = (Some(at), telling.bound);
                }
            }
            let Some(best) = best else { break };
            let mut chosen = vec![tellings.remove(best)];
            let mut line = self.line(&chosen[0], None);
            let attribute = |line: &ProfileLine| line.value.as_ref().map(|it| it.0);
            let is_new = !lines.iter().any(|it| it.conflicts && attribute(it) == attribute(&line));
            let rival = is_new.then(|| self.rival(&line, &tellings)).flatten();
            line.conflicts = rival.is_some();
            lines.push(line);
            if let Some((at, rival)) = rival {
                chosen.push(tellings.remove(at));
                lines.push(rival);
            }
            for telling in chosen {
                *facets.entry(telling.facts[0].0.facet).or_default() += 1;
                telling.facts.iter().for_each(|it| *shown.entry(it.1).or_default() += 1);
                let place = |it: &Telling| (it.chapter, it.facts[0].0.sentence);
                let is_repeat = |other: &Telling| {
                    other.facts[0].0.span.start.abs_diff(telling.facts[0].0.span.start)
                        < LONGEST_EXCERPT as u32
                };
                tellings.retain(|other| place(other) != place(&telling) || !is_repeat(other));
            }
        }
        lines
    }

    /// The best telling that gives another value than `line` does, with its position.
    fn rival(&self, line: &ProfileLine, tellings: &[Telling]) -> Option<(usize, ProfileLine)> {
        let (attribute, value) = line.value.as_ref().filter(|it| it.0 != Attribute::Death)?;
        let valued = tellings.iter().enumerate().filter(|(_, telling)| {
            telling.facts.iter().any(|it| it.0.value.is_some_and(|it| it.0 == *attribute))
        });
        let mut others = valued.map(|(at, it)| (at, self.line(it, Some(*attribute))));
        let (at, other) = others.find(|(_, other)| {
            other.certainty >= RIVAL_CERTAINTY
                && other.value.as_ref().is_some_and(|it| it.1 != *value)
        })?;
        Some((at, ProfileLine { conflicts: true, ..other }))
    }

    /// The sentence that first names somebody, which tends to say who that is unless it is talk.
    fn introduction(&self, entry: EntryId) -> Option<ProfileLine> {
        let (chapter, first) = self.chapters_with(entry).find_map(|chapter| {
            let prose = *self.record(chapter).paragraphs.first()?;
            let mut mentions = self.mentions(chapter).iter();
            Some((chapter, mentions.find(|it| it.entry == entry && prose <= it.span.start)?))
        })?;
        let record = self.record(chapter);
        let role = record.references[first.reference as usize].role;
        let sentence = record.sentence_at(first.span.start);
        (!matches!(role, Role::Speaker | Role::Addressed))
            .then(|| ProfileLine::plain(Facet::Role, chapter, sentence, first.span, 1.0))
    }

    /// The last sentence in which somebody speaks or acts.
    fn last_sighting(&self, entry: EntryId, readings: &[(usize, &Reading)]) -> Option<ProfileLine> {
        let (chapter, sentence) = readings.iter().rev().find_map(|&(chapter, reading)| {
            let mut seen = reading.scenes.iter().rev().flat_map(|scene| &scene.last_seen);
            seen.find(|it| it.0 == entry).map(|it| (chapter, it.1))
        })?;
        let mut mentions = self.mentions(chapter).iter();
        let named = mentions.find(|it| it.entry == entry && sentence.contains(it.span.start));
        let focus = named.map_or(Span { end: sentence.start, ..sentence }, |it| it.span);
        Some(ProfileLine::plain(Facet::Latest, chapter, sentence, focus, 0.9))
    }

    /// The line of a telling, with its first value, or its value of `attribute`.
    fn line(&self, telling: &Telling, attribute: Option<Attribute>) -> ProfileLine {
        let facts = || telling.facts.iter().map(|it| it.0);
        let values = facts().filter_map(|fact| fact.value(self.record(telling.chapter)));
        let mut values = values.filter(|it| attribute.is_none_or(|wanted| it.0 == wanted));
        let chief = telling.facts[0].0;
        let cover = |a: Span, b: Span| Span { start: a.start.min(b.start), end: a.end.max(b.end) };
        ProfileLine {
            facet: chief.facet,
            chapter: telling.chapter,
            sentence: chief.sentence,
            focus: facts().map(|fact| fact.span).fold(chief.span, cover),
            certainty: chief.certainty,
            value: values.next().map(|(attribute, value)| (attribute, value.to_owned())),
            conflicts: false,
        }
    }

    /// What the text says that a person is to others, or to `other`, and they to the person: each
    /// tie once, with the chapter of its surest statement. The best attested comes first.
    pub fn ties(&self, entry: EntryId, other: Option<EntryId>) -> Vec<(usize, &Tie)> {
        let mut found: indexmap::IndexMap<_, (f32, usize, &Tie)> = Default::default();
        for (chapter, reading) in self.readings(self.chapters_with(entry)) {
            for tie in &reading.ties {
                let has = |entry| tie.holder == entry || tie.relative == entry;
                if has(entry) && other.is_none_or(has) {
                    let known = found
                        .entry((tie.holder, tie.relative, &tie.word))
                        .or_insert((0.0, chapter, tie));
                    known.0 += tie.certainty;
                    if tie.certainty > known.2.certainty {
                        (known.1, known.2) = (chapter, tie);
                    }
                }
            }
        }
        found.sort_by(|_, a, _, b| b.0.total_cmp(&a.0));
        found
            .into_values()
            .filter(|it| it.0 >= 0.75)
            .map(|(_, chapter, tie)| (chapter, tie))
            .collect()
    }
}
