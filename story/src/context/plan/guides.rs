//! The rules of the book and its world, and what the author is aiming at.

use inkdex_query::QueryError;

use super::Planner;
use crate::context::filler::Subject;
use crate::model::{Site, Story};
use crate::sheets::{self, Topic};

/// Each topic with its weight in the budget, and the most stretches that are taken of it.
const TOPICS: [(Topic, usize, usize); 5] = [
    (Topic::Focus, 2, 1),
    (Topic::Rules, 3, 2),
    (Topic::Intent, 2, 1),
    (Topic::World, 3, 2),
    (Topic::Style, 1, 1),
];
/// Only this many notes are read for them, those nearest the top of the work.
const MOST_NOTES: usize = 24;

impl Planner<'_> {
    /// A cut withholds them all, since they have no date.
    pub(super) fn guides(&mut self, story: &Story, limit: usize) -> Result<(), QueryError> {
        if story.is_cut {
            return Ok(());
        }
        let notes = story
            .notes(self.view)
            .into_iter()
            .filter_map(|note| Some((note, note.topic(self.view)?)));
        let mut notes: Vec<_> =
            notes.filter(|it| it.1 <= Topic::Style || it.1 == Topic::Plan).collect();
        // A short name near the top is the main file of its kind: `rules.md`, not `world/duel-rules.md`.
        notes.sort_by_key(|(note, topic)| {
            let path = note.path(self.view);
            (*topic == Topic::Plan, path.matches('/').count(), path.len())
        });
        let mut found: Vec<(Topic, bool, Site)> = Vec::new();
        for (note, topic) in notes.into_iter().take(MOST_NOTES) {
            let text = note.text(self.view)?;
            let mut stretches = sheets::guidance(&text, Some(topic));
            // A long one must not take all that is left when the blocks are widened.
            for (_, range) in &mut stretches {
                let most = text.floor_char_boundary(range.start + self.request.budget_tokens / 2);
                let line_end = text[most..].find('\n').map_or(text.len(), |at| most + at);
                range.end = range.end.min(line_end);
            }
            found.extend(
                stretches.into_iter().map(|(own, range)| (own, own != topic, note.site(&range))),
            );
        }
        found.sort_by_key(|&(topic, is_borrowed, _)| (topic, is_borrowed));
        let chosen = TOPICS.iter().flat_map(|&(topic, weight, most)| {
            let sites: Vec<Site> =
                found.iter().filter(|it| it.0 == topic).take(most).map(|it| it.2).collect();
            let count = sites.len();
            sites.into_iter().map(move |site| (site, 2 * weight / count))
        });
        let chosen: Vec<_> = chosen.collect();
        for (index, &(site, weight)) in chosen.iter().enumerate() {
            let file = self.view.open(story.part(site.part).file)?;
            let rest: usize = chosen[index..].iter().map(|it| it.1).sum();
            let own_limit =
                self.filler.used + limit.saturating_sub(self.filler.used) * weight / rest;
            let piece = self.filler.stretch(
                Subject::Excerpt(file.index, site.start, None),
                &file,
                site.start..site.end,
            );
            self.filler.offer_gist(piece.clone(), piece.bounds, own_limit)?;
        }
        Ok(())
    }
}
