//! How nearly a note's title is the query.

use inkdex_text::terms;

use super::{Signal, WITH_INDEX};
use crate::QueryError;
use crate::search::matches::Matches;
use crate::search::parse::Origin;
use crate::search::{Hit, Query, weights};

/// Rewards a title for the share of the query that it has, times the share of it that the query has.
/// So a half-remembered title finds its note before a longer title that has the same words.
pub(super) struct Title;

impl Signal for Title {
    fn reach(&self, query: &Query) -> usize {
        if query.is_for_notes { WITH_INDEX } else { 0 }
    }

    fn add_points(&self, matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError> {
        let asked = matches.query.terms.iter().zip(&matches.weighed.weights);
        let asked: Vec<_> = asked.filter(|(term, _)| term.origin != Origin::Related).collect();
        for hit in hits {
            let file = &matches.view.snapshot.files()[hit.place.file];
            let title = terms(&file.title);
            let shared = asked.iter().filter(|(asked, _)| title.contains(&asked.term));
            let (count, points) =
                shared.fold((0, 0), |(count, all), (_, points)| (count + 1, all + *points));
            let share = (count as f32 / title.len().max(1) as f32).sqrt();
            // Of two notes with one title, the one nearer the top of the vault is the main one.
            let depth = file.path.matches(['/', '.']).count() as f32;
            hit.points +=
                (weights::TITLE * points as f32 * share * (1.0 + 0.5 / depth.max(1.0))) as u32;
        }
        Ok(())
    }
}
