//! What a passage's whole chapter says of a query.

use std::ops::Range;

use inkdex_storage::{PassageNumber, Selection};
use inkdex_text::TokenKind;

use super::{Signal, WITH_INDEX};
use crate::QueryError;
use crate::search::matches::Matches;
use crate::search::{Hit, Query, weights};

/// Gives each hit the BM25 score of its chapter.
pub(super) struct ChapterScore;

impl Signal for ChapterScore {
    fn reach(&self, query: &Query) -> usize {
        if query.misquotation.is_none() { WITH_INDEX } else { 0 }
    }

    fn add_points(&self, matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError> {
        let snapshot = matches.view.snapshot;
        let (mut chapters, mut chapter_of_hit) = (Vec::new(), Vec::new());
        for hit in hits.iter() {
            let file = matches.view.open(hit.place.file)?;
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
            matches.query.terms.iter().zip(&matches.weighed.body).zip(&matches.weighed.weights)
        {
            if term.boost == 0.0 {
                continue;
            }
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
        Ok(())
    }
}
