//! The sentence of a passage that best answers a question.

use std::ops::Range;

use inkdex_text::sentence_starts;

use super::ideas::{standing, trust, weights_of};
use super::{Signal, WITH_TEXT};
use crate::QueryError;
use crate::search::marks::Mark;
use crate::search::matches::Matches;
use crate::search::question::{Idea, IdeaKind, Topic};
use crate::search::scorer::POINTS_PER_UNIT;
use crate::search::{Hit, Query, weights};

/// The most that an excerpt's core holds.
const CORE_BYTES: usize = 600;
const CORE_SENTENCES: usize = 3;
/// What an idea keeps of the worth that it can lose, just outside a sentence.
const NEXT_DOOR: f32 = 0.8;
/// A sentence is weighed in pieces of about this many bytes, if it is longer.
const LONGEST_BYTES: usize = 400;

/// Gives each hit the worth of its best sentence, and makes that its excerpt's core. An idea counts
/// in full inside a sentence and less the further off it is, so "she" has the name before it.
pub(super) struct Sentences;

/// Where an idea is in a passage, and what it is worth there.
struct Sign {
    range: Range<usize>,
    idea: usize,
    weight: f32,
}

impl Signal for Sentences {
    fn reach(&self, query: &Query) -> usize {
        if query.question.is_some() { WITH_TEXT } else { 0 }
    }

    fn add_points(&self, matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError> {
        let Some(question) = &matches.query.question else { return Ok(()) };
        let worths: Vec<_> =
            question.ideas.iter().map(|it| weights_of(matches, question, it)).collect();
        let scale = weights::SENTENCE * trust(question) * POINTS_PER_UNIT;
        for hit in hits {
            let (text, marks) = (matches.text(*hit)?, matches.marks(*hit)?);
            let start =
                matches.view.open(hit.place.file)?.detail.passages[hit.place.passage].offset;
            let inside = |offset: u64| (offset.saturating_sub(start) as usize).min(text.len());
            let mut signs = signs_of(&question.ideas, &worths, &marks);
            let mut bonuses = Vec::new();
            for (idea, subject) in question.background.subjects.iter().enumerate() {
                let (weight, presence) = (worths[idea].0, &subject.presence);
                let own = |range: Range<u64>| inside(range.start)..inside(range.end);
                let named = presence.named_in(hit.place).into_iter().map(own);
                signs.extend(named.map(|range| Sign { range, idea, weight }));
                for range in
                    presence.speeches_in(hit.place).into_iter().map(own).filter(|it| !it.is_empty())
                {
                    signs.push(Sign {
                        range: range.clone(),
                        idea,
                        weight: weights::OWN_SPEECH * weight,
                    });
                    // It is the first who is named that says something, as a rule.
                    if idea == 0 && question.asks(Topic::Speech) {
                        bonuses.push((range, weights::SAID));
                    }
                }
            }
            for lead in question.background.leads.iter().filter(|lead| lead.place == hit.place) {
                let at = inside(lead.offset);
                bonuses.push((at..at + 1, weights::LEAD_SENTENCE * lead.promise));
            }
            let weighed = |sentence: Range<usize>| {
                let met = bonuses.iter().filter(|(range, _)| overlaps(range, &sentence));
                let bonus = met.map(|(_, bonus)| *bonus).fold(0.0, f32::max);
                (bonus + worth(&question.ideas, &signs, &sentence), sentence)
            };
            let mut all: Vec<_> = sentences(&text).map(weighed).collect();
            all.sort_by(|a, b| b.0.total_cmp(&a.0));
            let best = all.first().map_or(0.0, |(worth, _)| *worth);
            hit.points += (scale * (best + standing(matches, question, hit.place))) as u32;
            matches.cores.insert(hit.passage, core(&all));
        }
        Ok(())
    }
}

fn signs_of(ideas: &[Idea], weights: &[(f32, f32)], marks: &[Mark]) -> Vec<Sign> {
    let mut signs = Vec::new();
    for Mark { range, term } in marks {
        for (index, (idea, &(own, other))) in ideas.iter().zip(weights).enumerate() {
            let is_own = idea.own == Some(*term);
            if is_own || idea.others.contains(term) {
                let weight = if is_own { own.max(other) } else { other };
                signs.push(Sign { range: range.clone(), idea: index, weight });
            }
        }
    }
    signs
}

/// The sentences of a text, with the long ones cut at a comma.
fn sentences(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut ends = sentence_starts(text).chain([text.len()]).peekable();
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = *ends.peek()?;
        let most = text.floor_char_boundary(start + LONGEST_BYTES);
        let pause = || text[start..most].rmatch_indices([',', ';', '，', '；']).next();
        let cut = (end > most).then(|| pause().map_or(most, |(at, it)| start + at + it.len()));
        let end = cut.or_else(|| ends.next())?;
        Some(std::mem::replace(&mut start, end)..end)
    })
}

fn overlaps(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// Each idea at its best sign.
fn worth(ideas: &[Idea], signs: &[Sign], sentence: &Range<usize>) -> f32 {
    let mut best = vec![0.0_f32; ideas.len()];
    for Sign { range, idea, weight } in signs {
        let (half, floor) = match ideas[*idea].kind {
            IdeaKind::Subject(_) | IdeaKind::Name => {
                (weights::NAME_HALF_BYTES, weights::NAME_FLOOR)
            }
            IdeaKind::Cue => (weights::WORD_HALF_BYTES, 0.0),
            _ => (weights::WORD_HALF_BYTES, weights::WORD_FLOOR),
        };
        let gap =
            sentence.start.saturating_sub(range.end) + range.start.saturating_sub(sentence.end);
        let outside = || floor + (1.0 - floor) * NEXT_DOOR / (1.0 + gap as f32 / half);
        let share = if overlaps(range, sentence) { 1.0 } else { outside() };
        best[*idea] = best[*idea].max(share * weight);
    }
    best.iter().sum()
}

/// The best sentence, with as many of the next best as lie near enough to be shown with it.
fn core(best_first: &[(f32, Range<usize>)]) -> Range<usize> {
    let with = |core: Range<usize>, (_, next): &(f32, Range<usize>)| {
        let both = core.start.min(next.start)..core.end.max(next.end);
        if both.len() <= CORE_BYTES { both } else { core }
    };
    best_first
        .first()
        .map_or(0..0, |(_, best)| best_first.iter().take(CORE_SENTENCES).fold(best.clone(), with))
}
