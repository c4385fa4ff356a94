//! Which of a question's ideas a passage holds, as far as the index can tell.

use inkdex_storage::{Place, Selection};

use super::Signal;
use crate::QueryError;
use crate::search::matches::Matches;
use crate::search::question::{Idea, IdeaKind, Question, Topic};
use crate::search::scorer::POINTS_PER_UNIT;
use crate::search::{Hit, K1, Query, weights};

/// How many hits of a question are weighed. A person's name alone may fill hundreds.
const REACH: usize = 200;

/// Counts each idea once, however many of its words a passage has, so that a long name or a list of
/// synonyms outweighs nothing.
pub(super) struct Ideas;

impl Signal for Ideas {
    fn reach(&self, query: &Query) -> usize {
        if query.question.is_some() { REACH } else { 0 }
    }

    fn add_points(&self, matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError> {
        let Some(question) = &matches.query.question else { return Ok(()) };
        hits.sort_unstable_by_key(|hit| hit.passage);
        let selection: Selection = hits.iter().map(|hit| hit.passage).collect();
        let saturated = |count: u32| count as f32 * (K1 + 1.0) / (count as f32 + K1);
        let mut totals: Vec<_> =
            hits.iter().map(|hit| promise(matches, question, hit.place)).collect();
        for idea in &question.ideas {
            let (own_weight, other_weight) = weights_of(matches, question, idea);
            let mut counts = vec![[0; 2]; hits.len()];
            if let IdeaKind::Subject(subject) = idea.kind {
                let presence = &question.background.subjects[subject].presence;
                for (hit, counts) in hits.iter().zip(&mut counts) {
                    counts[0] = presence.mentions_in(hit.place).0.len() as u32;
                }
            }
            let others = idea.others.iter().map(|&term| (1, term));
            for (side, term) in idea.own.map(|term| (0, term)).into_iter().chain(others) {
                let mut at = 0;
                matches.weighed.body[term].postings.visit(
                    &selection,
                    |passages, frequencies| {
                        for (&passage, &frequency) in passages.iter().zip(frequencies) {
                            at += hits[at..].iter().take_while(|hit| hit.passage < passage).count();
                            counts[at][side] += frequency;
                        }
                    },
                )?;
            }
            for (total, [own, other]) in totals.iter_mut().zip(counts) {
                *total += (own_weight * saturated(own)).max(other_weight * saturated(other));
            }
        }
        let scale = weights::IDEAS * trust(question) * POINTS_PER_UNIT;
        hits.iter_mut().zip(totals).for_each(|(hit, total)| hit.points += (scale * total) as u32);
        Ok(())
    }
}

/// How far a question's reading is trusted over its bare words: most if it names somebody in the book.
pub(super) fn trust(question: &Question) -> f32 {
    if question.has_subjects() { 1.0 } else { weights::WITHOUT_SUBJECTS }
}

/// What an idea is worth in the word that was typed, and in one of its others.
pub(super) fn weights_of(matches: &Matches, question: &Question, idea: &Idea) -> (f32, f32) {
    let weighed = &matches.weighed;
    let own = idea.own.map_or(0.0, |term| weighed.inverse_frequency(weighed.holders[term]));
    let others = weighed.inverse_frequency_of_any(&idea.others);
    match idea.kind {
        IdeaKind::Subject(subject) => {
            let rarity = weighed.inverse_frequency(question.background.subjects[subject].holders);
            (weights::SUBJECT_RARITY * rarity + weights::SUBJECT, 0.0)
        }
        IdeaKind::Cue => (0.0, weights::CUE_RARITY * others + weights::CUE),
        IdeaKind::Name | IdeaKind::Word => (own, weights::SYNONYM_RARITY * others),
        IdeaKind::Pair => (weights::PAIR_RARITY * own, 0.0),
        IdeaKind::Single => (weights::SINGLE_RARITY * own, 0.0),
    }
}

/// What a passage's place in the book says for it. People are described as they come in, and meet
/// their fate as they go.
pub(super) fn standing(matches: &Matches, question: &Question, place: Place) -> f32 {
    let is_early = question.topics.iter().any(|topic| topic.is_told_early());
    let early = if is_early { weights::EARLY } else { weights::EARLY_OTHERWISE };
    let late = if question.asks(Topic::Fate) { weights::LATE } else { 0.0 };
    let of_subject = question.background.subjects.iter().map(|subject| {
        let (own, all) = subject.presence.mentions_in(place);
        let nearness = |mentions: usize| (1.0 + mentions as f32 / 2.0).sqrt().recip();
        let rarity = matches.weighed.inverse_frequency(subject.holders) + weights::STANDING;
        let share = early * nearness(own.start) + late * nearness(all - own.end);
        if own.is_empty() { 0.0 } else { rarity * share }
    });
    of_subject.fold(0.0, f32::max)
}

/// What a passage is worth before its words are counted.
fn promise(matches: &Matches, question: &Question, place: Place) -> f32 {
    let leads = question.background.leads.iter().filter(|lead| lead.place == place);
    standing(matches, question, place)
        + weights::LEAD_PASSAGE * leads.map(|it| it.promise).fold(0.0, f32::max)
}
