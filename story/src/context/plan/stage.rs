//! What a writer needs in order to go on from a chapter.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{CARD, Planner, Task, WHOLE, WINDOW, is_true_at, places};

use inkdex_query::QueryError;

use crate::model::{EntityId, Story};
use crate::sheets::{Detail, EntityKind, HookStatus};

const MOST_ON_STAGE: usize = 6;

impl Planner<'_> {
    /// Where the chapter at `now` leaves things: its end, its people, their state, the plan and the hooks.
    pub(super) fn stage(
        &mut self,
        story: &Story,
        now: u32,
        named: &[EntityId],
    ) -> Result<(), QueryError> {
        self.backwards(story, now, self.share(0.3))?;
        let next = self.request.target_chapter.filter(|&target| target > now).unwrap_or(now + 1);
        let planned = match story.is_cut {
            true => [self.request.target_chapter, None],
            false => [(self.task == Task::Continue).then_some(now), Some(next)],
        };
        let plans = planned.into_iter().flatten().flat_map(|position| story.plans_for(position));
        self.entities(story, plans.collect(), CARD, self.share(0.2))?;

        let hooks = story
            .hooks(Some(now))
            .into_iter()
            .filter(|(_, hook)| hook.status != HookStatus::Resolved);
        self.entities(story, hooks.map(|(id, _)| id).collect(), WINDOW, self.share(0.3))?;
        let people = [named.to_vec(), on_stage(story, now)].concat();
        let about_people = people.iter().flat_map(|&person| story.naming(person));
        let facts = about_people.chain(story.entities().map(|(id, _)| id));
        let is_current = |&id: &EntityId| {
            story.entity(id).kind == EntityKind::Fact && is_true_at(story, id, Some(now))
        };
        self.entities(story, facts.filter(is_current).collect(), WINDOW, self.share(0.45))?;
        self.entities(story, people, CARD, self.share(0.7))?;

        let summaries = story.entities().filter_map(|(id, entity)| match entity.detail() {
            Detail::Dated(dated) if entity.kind == EntityKind::Event && dated.from <= now => {
                Some((Reverse(dated.from), id))
            }
            _ => None,
        });
        let mut summaries: Vec<_> = summaries.collect();
        summaries.sort_unstable();
        self.entities(
            story,
            summaries.into_iter().take(5).map(|(_, id)| id).collect(),
            WINDOW,
            self.share(0.3),
        )
    }

    /// The text that leads up to the end of the chapter at `now`, the latest first.
    pub(super) fn backwards(
        &mut self,
        story: &Story,
        now: u32,
        limit: usize,
    ) -> Result<(), QueryError> {
        let parts = story
            .chapters
            .iter()
            .rev()
            .flat_map(|chapter| story.parts_of(chapter).rev())
            .filter(|part| part.position <= Some(now));
        for place in parts.flat_map(|part| places(part).rev()) {
            let (mut piece, before) = (self.filler.span(place, None, 1.0)?, self.filler.used);
            let text = self.view.passage_text(&self.view.open(place.file)?, place.passage)?;
            let end = piece.bounds.start + text.trim_end().len() as u64;
            piece.core = piece.bounds.start
                + text.floor_char_boundary(text.trim_end().len().saturating_sub(1)) as u64
                ..end;
            let start = piece.bounds.end - text.trim_start().len() as u64;
            self.offer_prose(piece, WHOLE, limit)?;
            // An ending with a hole in it would read as if nothing were missing.
            let is_cut = self.filler.untaken(place.file, start..end).start == start
                && !text.trim().is_empty();
            if self.filler.is_full() || is_cut && (limit < usize::MAX || self.filler.used > before)
            {
                break;
            }
        }
        Ok(())
    }
}

/// The people of the chapter at `position`. A mention counts for more the nearer it is to the end.
pub(super) fn on_stage(story: &Story, position: u32) -> Vec<EntityId> {
    let mentions =
        story.chapter_at(position).map_or(&[][..], |chapter| story.mentions.in_chapter(chapter));
    let mut presence: HashMap<EntityId, usize> = HashMap::default();
    for (index, mention) in mentions
        .iter()
        .enumerate()
        .filter(|(_, mention)| story.entity(mention.entity).kind == EntityKind::Character)
    {
        *presence.entry(mention.entity).or_default() += index + 1;
    }
    let mut people: Vec<_> = presence.into_iter().collect();
    people.sort_by_key(|&(id, presence)| (Reverse(presence), id));
    people.into_iter().take(MOST_ON_STAGE).map(|(id, _)| id).collect()
}
