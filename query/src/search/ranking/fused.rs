//! The last pass, where there is a [`Meaning`]: it reorders the top, and may add passages to it.

use super::Ranking;
use crate::search::scorer::POINTS_PER_UNIT;
use crate::search::{EXCERPT_BYTES, Hit};
use crate::{Candidate, Candidates, Meaning, QueryError};

/// How many of the best hits by words it is given.
const BY_WORDS: usize = 24;
/// The points between one of its hits and the next. All are above those of any other hit.
const STEP: u32 = POINTS_PER_UNIT as u32 / 10;

impl Ranking<'_> {
    /// Puts the passages that `meaning` chooses first, but after any whose title is the query.
    pub(super) fn fuse(&mut self, meaning: &dyn Meaning) -> Result<(), QueryError> {
        let (view, query) = (self.matches.view, self.matches.query);
        let (mut hits, mut by_words) = (Vec::new(), Vec::new());
        while hits.len() < BY_WORDS
            && let Some(hit) = self.next_hit()?
        {
            let marks = self.marks(hit)?;
            by_words.push(Candidate {
                place: hit.place,
                focus: self.core(hit, &marks, EXCERPT_BYTES)?,
            });
            hits.push(hit);
        }
        let first_pass = &self.first_pass;
        let found = Candidates {
            query: query.text.trim(),
            by_words: &by_words,
            subject_in: &|place| {
                let mut subjects = query.question.iter().flat_map(|it| &it.background.subjects);
                let subject = subjects.find(|it| !it.presence.mentions_in(place).0.is_empty())?;
                Some(&subject.typed)
            },
            eligible: first_pass.remaining(),
            admits: &|place| Ok(first_pass.admit(place)?.is_some()),
        };
        let reordered = meaning.reorder(view, &found)?;
        self.model_notices = reordered.notices;

        let mut first = Vec::new();
        if let Some(title) = query.title_term() {
            let titled = view.snapshot.postings(&title)?.select(first_pass.remaining())?;
            first.extend(hits.iter().filter(|hit| titled.contains(hit.passage)));
        }
        for Candidate { place, focus } in &reordered.best {
            if let Some(passage) = view.snapshot.number(*place)
                && first.iter().all(|hit: &Hit| hit.place != *place)
            {
                first.push(Hit { place: *place, passage, points: 0 });
                self.focuses.insert(passage, focus.clone());
            }
        }
        if reordered.best.is_empty() {
            first.clear();
        }
        let floor = hits.first().map_or(0, |hit| hit.points);
        for (hit, steps) in first.iter_mut().rev().zip(1..) {
            hit.points = floor + steps * STEP;
            self.led.push(hit.place);
        }
        hits.extend(self.reranked.drain(..));
        hits.retain(|hit| first.iter().all(|chosen| chosen.place != hit.place));
        self.reranked = first.into_iter().chain(hits).collect();
        Ok(())
    }
}
