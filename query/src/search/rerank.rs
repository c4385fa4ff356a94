//! The second pass: signals too costly for every match reorder the top of the ranking.
//!
//! Each takes hits in order and leaves them in order. It only adds points, and to a fixed number
//! of hits, so the order is the same on every page.

use std::ops::Range;

use inkdex_storage::{PassageNumber, Selection};
use inkdex_text::TokenKind;

use super::feedback;
use super::marks::{Mark, densest};
use super::ranking::Ranking;
use super::scorer::{Hit, POINTS_PER_UNIT, add_points};
use super::weights;
use crate::QueryError;

/// How many hits get their chapter's score, which needs only the index.
pub(super) const WITH_CHAPTER: usize = 40;
/// How many of those get the signals that need their text.
const WITH_TEXT: usize = 20;

impl Ranking<'_> {
    pub(super) fn rerank(&mut self, hits: &mut [Hit]) -> Result<(), QueryError> {
        if let Some(bytes) = self.query.misquotation {
            return self.add_proximity_points(hits, weights::MISQUOTATION, bytes + bytes / 2);
        }
        self.add_chapter_points(hits)?;
        let count = hits.len().min(WITH_TEXT);
        let hits = &mut hits[..count];
        if self.query.terms.len() > 1 {
            self.add_proximity_points(hits, weights::PROXIMITY, weights::PROXIMITY_BYTES)?;
        }
        if self.query.is_for_notes { Ok(()) } else { self.add_feedback_points(hits) }
    }

    fn add_proximity_points(
        &mut self,
        hits: &mut [Hit],
        weight: f32,
        bytes: usize,
    ) -> Result<(), QueryError> {
        for hit in hits.iter_mut() {
            let marks = self.marks(*hit)?;
            let closest =
                densest(&marks, &self.weighed.weights, bytes).map_or(0, |closest| closest.1);
            hit.points += (weight * closest as f32
                + weights::WORD_ORDER * self.in_order(&marks) as f32)
                as u32;
        }
        hits.sort_unstable_by_key(Hit::rank);
        Ok(())
    }

    /// The weight of the query's words that follow the one before them in the passage too. A pair
    /// of Han characters says as much by itself.
    fn in_order(&self, marks: &[Mark]) -> u32 {
        let words: Vec<_> = marks
            .iter()
            .filter(|mark| self.query.terms[mark.term].kind == TokenKind::Word)
            .collect();
        let follows = |[a, b]: &&[&Mark; 2]| {
            b.term == a.term + 1 && b.range.start <= a.range.end + weights::WORD_ORDER_BYTES
        };
        let mut firsts: Vec<_> =
            words.array_windows().filter(follows).map(|[first, _]| first.term).collect();
        firsts.sort_unstable();
        firsts.dedup();
        firsts
            .into_iter()
            .map(|term| self.weighed.weights[term].min(self.weighed.weights[term + 1]))
            .sum()
    }

    fn add_chapter_points(&self, hits: &mut [Hit]) -> Result<(), QueryError> {
        let snapshot = self.view.snapshot;
        let (mut chapters, mut chapter_of_hit) = (Vec::new(), Vec::new());
        for hit in hits.iter() {
            let file = self.view.open(hit.place.file)?;
            let chapter =
                (file.index, file.detail.passages_of(file.document_of(hit.place.passage)));
            chapter_of_hit.push(
                chapters.iter().position(|known| *known == chapter).unwrap_or_else(|| {
                    chapters.push(chapter);
                    chapters.len() - 1
                }),
            );
        }
        let numbered = chapters.iter().enumerate().flat_map(|(chapter, (file, passages))| {
            snapshot.numbers(*file, passages.clone()).map(move |numbers| (numbers, chapter))
        });
        let mut ranges: Vec<(Range<PassageNumber>, usize)> = numbered.collect();
        ranges.sort_unstable_by_key(|range| range.0.start);
        let mut lengths = vec![0; chapters.len()];
        ranges
            .iter()
            .for_each(|(numbers, chapter)| lengths[*chapter] += snapshot.length_of(numbers));
        let average = (lengths.iter().sum::<u64>() as f32 / lengths.len() as f32).max(1.0);
        let damping = |length: &u64| {
            weights::CHAPTER_K1
                * (1.0 - weights::CHAPTER_B + weights::CHAPTER_B * *length as f32 / average)
        };
        let dampings: Vec<_> = lengths.iter().map(damping).collect();

        let selection: Selection = ranges.iter().map(|range| range.0.clone()).collect();
        let (mut points, mut counts) = (vec![0; chapters.len()], vec![0; chapters.len()]);
        for ((term, scored), &weight) in
            self.query.terms.iter().zip(&self.weighed.body).zip(&self.weighed.weights)
        {
            let mut at = 0;
            scored.postings.visit(&selection, |passages, frequencies| {
                for (&passage, &frequency) in passages.iter().zip(frequencies) {
                    at += ranges[at..].iter().take_while(|range| range.0.end <= passage).count();
                    counts[ranges[at].1] += frequency;
                }
            })?;
            let in_run = matches!(term.kind, TokenKind::Single(_)) && term.boost < 1.0;
            let boost = if in_run { weights::CHAPTER_SINGLE_CHARACTER / term.boost } else { 1.0 };
            let most = weights::CHAPTER * (weights::CHAPTER_K1 + 1.0) * boost * weight as f32;
            for ((points, count), damping) in points.iter_mut().zip(&mut counts).zip(&dampings) {
                let count = std::mem::take(count) as f32;
                *points += (most * count / (count + damping)) as u32;
            }
        }
        for (hit, chapter) in hits.iter_mut().zip(chapter_of_hit) {
            hit.points += points[chapter];
            points[chapter] = (points[chapter] as f32 * weights::CHAPTER_AGAIN) as u32;
        }
        hits.sort_unstable_by_key(Hit::rank);
        Ok(())
    }

    fn add_feedback_points(&mut self, hits: &mut [Hit]) -> Result<(), QueryError> {
        let best = &hits[..hits.len().min(feedback::PASSAGES)];
        let text =
            |hit: &Hit| self.view.passage_text(&self.view.open(hit.place.file)?, hit.place.passage);
        let texts: Vec<_> = best.iter().map(text).collect::<Result<_, _>>()?;
        let (mut terms, most_holders) =
            (Vec::new(), (self.scope.len() / feedback::ONE_PASSAGE_IN).max(4));
        for candidate in feedback::candidates(self.query, best, &texts) {
            let postings = self.view.snapshot.postings(&candidate.term)?;
            let holders = postings.count(self.scope)?;
            if holders <= most_holders {
                terms.push((
                    candidate.support * self.weighed.inverse_frequency(holders),
                    candidate,
                    postings,
                ));
            }
        }
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        terms.truncate(feedback::TERMS);
        let matched = self
            .weighed
            .weights
            .iter()
            .zip(&self.weighed.holders)
            .filter(|(_, holders)| **holders > 0);
        let own = matched.map(|(weight, _)| weight).sum::<u32>() as f32 / POINTS_PER_UNIT;
        let scale = weights::FEEDBACK * own / terms.iter().map(|term| term.0).sum::<f32>();
        let mut scored = Vec::new();
        for (weight, candidate, postings) in terms {
            scored.push(self.weighed.scored(postings, weight * scale * candidate.boost));
            self.feedback.push(candidate.word);
        }
        hits.sort_unstable_by_key(|hit| hit.passage);
        let mut totals: Vec<_> = hits.iter().map(|hit| (hit.points, hit.passage)).collect();
        add_points(&mut totals, &scored.iter().collect::<Vec<_>>(), self.view.snapshot.lengths())?;
        hits.iter_mut().zip(totals).for_each(|(hit, total)| hit.points = total.0);
        hits.sort_unstable_by_key(Hit::rank);
        Ok(())
    }
}
