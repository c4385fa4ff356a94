//! The sentences that tell most of one person, and what the text says of the tie between two.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use crate::book::Book;
use crate::join::EntryId;
use crate::reading::{Fact, Tie};
use crate::record::{Attribute, Facet, Key, Span};

/// The most sentences that a profile has.
const MOST_LINES: usize = 60;
/// The sentences that are weighed against each other for them.
const SHORTLIST: usize = 400;
/// What is left of a topic's worth each time that it is shown, and of a facet's.
const TOPIC_FADING: f32 = 0.25;
const FACET_FADING: f32 = 0.8;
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
}

impl Telling<'_> {
    fn worth(&self, shown: &HashMap<Key, i32>, facets: &HashMap<Facet, i32>) -> f32 {
        let worth = |(fact, topic): &(&Fact, Key)| {
            f32::from(fact.weight)
                * fact.certainty
                * if fact.is_spoken { 0.85 } else { 1.0 }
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
        let mut tellings = Vec::new();
        for (rank, &(chapter, reading)) in readings.iter().enumerate() {
            let phrases = &self.record(chapter).phrases;
            let own: Vec<_> = reading.facts.iter().filter(|fact| fact.entry == entry).collect();
            let is_near = |a: &&Fact, b: &&Fact| {
                a.sentence == b.sentence && b.span.start - a.span.start < 100
            };
            for facts in own.chunk_by(is_near) {
                let mut facts: Vec<_> =
                    facts.iter().map(|&it| (it, phrases.key(it.topic))).collect();
                facts.sort_by_key(|(fact, topic)| (*topic, Reverse(fact.weight)));
                facts.dedup_by_key(|(_, topic)| *topic);
                facts.sort_by_key(|(fact, _)| (Reverse(fact.weight), fact.span));
                // People are described as they come in, and meet their fate as they go.
                let is_fate = facts[0].0.facet == Facet::Fate;
                let distance = if is_fate { readings.len() - 1 - rank } else { rank };
                tellings.push(Telling {
                    chapter,
                    facts,
                    scale: 1.0 + 0.5 / (1.0 + distance as f32),
                });
            }
        }
        let (mut shown, mut facets) = (HashMap::default(), HashMap::default());
        let mut tellings: Vec<_> =
            tellings.into_iter().map(|it| (it.worth(&shown, &facets), it)).collect();
        tellings.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut tellings: Vec<_> = tellings.into_iter().take(SHORTLIST).map(|it| it.1).collect();

        let mut lines: Vec<ProfileLine> = Vec::new();
        while lines.len() < MOST_LINES {
            let worths = tellings.iter().map(|telling| telling.worth(&shown, &facets)).enumerate();
            let Some((best, _)) = worths.min_by(|a, b| b.1.total_cmp(&a.1)) else { break };
            let mut chosen = vec![tellings.remove(best)];
            let mut line = self.line(&chosen[0], None);
            let is_new = |line: &ProfileLine| {
                !lines.iter().any(|it| {
                    it.conflicts
                        && it.value.as_ref().map(|it| it.0) == line.value.as_ref().map(|it| it.0)
                })
            };
            let rival =
                line.value.as_ref().filter(|_| is_new(&line)).and_then(|(attribute, value)| {
                    let differs = |telling: &Telling| {
                        let other = self.line(telling, Some(*attribute));
                        other.certainty >= 0.7 && other.value.is_some_and(|it| it.1 != *value)
                    };
                    let has_value = |it: &Telling| it.facts.iter().any(|it| it.0.value.is_some());
                    let at = tellings.iter().position(|it| {
                        *attribute != Attribute::Death && has_value(it) && differs(it)
                    })?;
                    chosen.push(tellings.remove(at));
                    Some(ProfileLine { conflicts: true, ..self.line(&chosen[1], Some(*attribute)) })
                });
            line.conflicts = rival.is_some();
            lines.extend([line].into_iter().chain(rival));
            for telling in chosen {
                *facets.entry(telling.facts[0].0.facet).or_default() += 1;
                telling.facts.iter().for_each(|it| *shown.entry(it.1).or_default() += 1);
                let place = |it: &Telling| (it.chapter, it.facts[0].0.sentence);
                tellings.retain(|other| place(other) != place(&telling));
            }
        }
        let seen = readings.iter().rev().find_map(|&(chapter, reading)| {
            let mut seen = reading.scenes.iter().rev().flat_map(|scene| &scene.last_seen);
            seen.find(|it| it.0 == entry).map(|it| (chapter, it.1))
        });
        if let Some((chapter, sentence)) = seen {
            let named = self
                .mentions(chapter)
                .iter()
                .find(|it| it.entry == entry && sentence.contains(it.span.start));
            let focus = named.map_or(Span { end: sentence.start, ..sentence }, |it| it.span);
            let (facet, certainty) = (Facet::Latest, 0.9);
            let at = (4..lines.len()).find(|&at| !lines[at].conflicts).unwrap_or(lines.len());
            lines.insert(
                at,
                ProfileLine {
                    facet,
                    chapter,
                    sentence,
                    focus,
                    certainty,
                    value: None,
                    conflicts: false,
                },
            );
        }
        lines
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
