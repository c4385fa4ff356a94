//! What a writer needs in order to go on from a chapter.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use inkdex_query::QueryError;
use inkdex_storage::Place;

use super::people::{MOST_ON_STAGE, is_person, on_stage};
use super::{CARD, GLIMPSE, Planner, Task, WHOLE, is_true_at, places};
use crate::context::filler::Piece;
use crate::model::{EntityId, Story, topic_of};
use crate::sheets::{Detail, EntityKind, Form, HookStatus, Topic};

const RECAP_CHAPTERS: u32 = 5;
/// Wider plans are added until there is this much, in bytes.
const LEAST_PLAN: usize = 300;
/// The tokens that a record gets at least, so that a long list is cut short and not to shreds.
pub(super) const LEAST_RECORD: usize = 48;
/// Of the hooks that outlines and notes only mention.
const MOST_HOOKS_IN_PASSING: usize = 8;
/// With more undated facts than this, a state sheet is a history rather than the present.
const MOST_UNDATED_FACTS: usize = 24;

impl Planner<'_> {
    /// Where the chapter at `now` leaves things. Each share is of what is left.
    pub(super) fn stage(
        &mut self,
        story: &Story,
        now: u32,
        named: &[EntityId],
    ) -> Result<(), QueryError> {
        let next = self.request.target_chapter.filter(|&target| target > now).unwrap_or(now + 1);
        self.backwards(story, now, self.share(0.24))?;
        let planned = self.plans(story, now, next, self.share(0.18))?;
        let mut people = [named.to_vec(), on_stage(story, now), planned].concat();
        people.retain(|&id| story.entity(id).is_nameable());
        let mut seen = foldhash::HashSet::default();
        people.retain(|&id| seen.insert(id));
        people.truncate(named.len() + MOST_ON_STAGE + 2);
        self.open_hooks(story, now, next, &people, self.share(0.25))?;
        self.facts(story, now, &people, self.share(0.2))?;
        self.recap(story, now, self.share(0.25))?;
        self.people(story, now, &people, self.share(0.55))?;
        let has_query = !self.request.query.trim().is_empty();
        self.guides(story, self.share(if has_query { 0.6 } else { 0.9 }))
    }

    /// The gist of each in turn, with an even part of the tokens up to `limit` but at least `least`.
    pub(super) fn gists(
        &mut self,
        story: &Story,
        ids: &[EntityId],
        least: usize,
        limit: usize,
    ) -> Result<(), QueryError> {
        for (index, &id) in ids.iter().enumerate() {
            let room = limit.saturating_sub(self.filler.used);
            let own_limit = self.filler.used + (room / (ids.len() - index)).max(room.min(least));
            let entity = story.entity(id);
            let Some(first) = entity.definitions.first() else { continue };
            // Under a cut, the plan that is offered is the one that may be shown.
            let Some(site) = story.definition(id, matches!(first.declared.detail, Detail::Plan(_)))
            else {
                continue;
            };
            let gist = story.site_in(first.part, &first.declared.gist, true);
            let is_inside =
                gist.part == site.part && site.start <= gist.start && gist.end <= site.end;
            let piece = self.filler.entity(story, id, site)?;
            let gist = if is_inside {
                gist.start..gist.end.min(piece.bounds.end)
            } else {
                piece.bounds.clone()
            };
            if !self.filler.offer_gist(piece.clone(), gist, own_limit)? {
                self.left_out.push(piece);
            } else if !entity.is_nameable() {
                for twin in entity.definitions.iter().skip(1) {
                    let twin = story.site_in(twin.part, &twin.declared.range, true);
                    self.filler.close_twin(story.part(twin.part).file, twin.start..twin.end);
                }
            }
        }
        Ok(())
    }

    /// The plan for the next chapter, or else for the run that it lies in. Returns whom it names.
    fn plans(
        &mut self,
        story: &Story,
        now: u32,
        next: u32,
        limit: usize,
    ) -> Result<Vec<EntityId>, QueryError> {
        let is_unfinished = self.task == Task::Continue && self.request.target_chapter == Some(now);
        let positions = match story.is_cut {
            true => [self.request.target_chapter, None],
            false => [is_unfinished.then_some(now), Some(next)],
        };
        let mut plans = Vec::new();
        for position in positions.into_iter().flatten() {
            let mut bytes = 0;
            plans.extend(story.plans_for(position).into_iter().take(3).take_while(|&id| {
                let before = bytes;
                bytes += story.entity(id).definitions[0].declared.range.len();
                before < LEAST_PLAN
            }));
        }
        self.gists(story, &plans, usize::MAX, limit)?;
        let Some(site) = plans.first().and_then(|&id| story.definition(id, true)) else {
            return Ok(Vec::new());
        };
        let text = self
            .view
            .snapshot
            .text(&self.view.open(story.part(site.part).file)?.detail, site.start..site.end)?;
        let named = story.named_in(&text[..text.floor_char_boundary(4 * CARD)]);
        Ok(named.into_iter().filter(|&id| is_person(story, id)).collect())
    }

    /// Those that are due come first, then those about the people on stage, and last those that are
    /// put off or not planted yet.
    fn open_hooks(
        &mut self,
        story: &Story,
        now: u32,
        next: u32,
        people: &[EntityId],
        limit: usize,
    ) -> Result<(), QueryError> {
        let near: Vec<EntityId> = people.iter().flat_map(|&person| story.naming(person)).collect();
        // At the book's end, those that are still to be planted count too.
        let mut hooks = story.hooks(story.chapter_at(now + 1).map(|_| now));
        hooks.retain(|(_, hook)| hook.status != HookStatus::Resolved);
        hooks.sort_by_key(|(id, hook)| {
            let is_waiting = hook.status == HookStatus::Deferred || hook.last_advanced() == 0;
            let is_far = hook.planted > Some(next);
            (is_far, hook.due.is_none_or(|due| due > next + 1), is_waiting, !near.contains(id))
        });
        let mut hooks: Vec<EntityId> = hooks.into_iter().map(|(id, _)| id).collect();
        // An outline says what to plant and never that it was paid off, so only its latest count.
        let is_in_passing = |id: &EntityId| {
            let first = &story.entity(*id).definitions[0];
            first.declared.form == Form::Item
                && topic_of(self.view, story.part(first.part)) != Some(Topic::Hooks)
        };
        let mut stale: Vec<EntityId> = hooks.iter().copied().filter(is_in_passing).collect();
        stale.sort_by_key(|&id| story.hook_at(id, None).map(|hook| hook.last_advanced()));
        stale.truncate(stale.len().saturating_sub(MOST_HOOKS_IN_PASSING));
        hooks.retain(|id| !stale.contains(id));
        self.gists(story, &hooks, LEAST_RECORD, limit)
    }

    /// What holds now: of the people on stage first, and the latest of that.
    fn facts(
        &mut self,
        story: &Story,
        now: u32,
        people: &[EntityId],
        limit: usize,
    ) -> Result<(), QueryError> {
        let near: Vec<EntityId> = people.iter().flat_map(|&person| story.naming(person)).collect();
        let all = story
            .entities()
            .filter(|(id, it)| it.kind == EntityKind::Fact && is_true_at(story, *id, Some(now)));
        let since = |id| {
            if let Detail::Dated(dated) = story.entity(id).detail() {
                Some(dated.from)
            } else {
                None
            }
        };
        let mut facts: Vec<EntityId> = all.map(|(id, _)| id).collect();
        if facts.iter().filter(|&&id| since(id).is_none()).count() > MOST_UNDATED_FACTS {
            facts.retain(|&id| since(id).is_some());
        }
        facts.sort_by_key(|&id| (!near.contains(&id) && since(id) < Some(now), Reverse(since(id))));
        self.gists(story, &facts, LEAST_RECORD, limit)
    }

    /// The author's summaries of the last chapters. A chapter with none gives its last sentences.
    fn recap(&mut self, story: &Story, now: u32, limit: usize) -> Result<(), QueryError> {
        let recent = now.saturating_sub(RECAP_CHAPTERS - 1)..=now;
        let mut summaries: HashMap<u32, EntityId> = HashMap::default();
        for (id, entity) in story.entities().filter(|(_, it)| it.kind == EntityKind::Event) {
            if let Detail::Dated(dated) = entity.detail() {
                summaries.entry(dated.from).or_insert(id);
            }
        }
        for position in recent.rev() {
            // The latest get the most, and a summary comes whole or not at all.
            let room = limit.saturating_sub(self.filler.used);
            match (summaries.get(&position), story.chapter_at(position)) {
                (Some(&id), _) if position == now || room >= 2 * LEAST_RECORD => self.gists(
                    story,
                    &[id],
                    usize::MAX,
                    self.filler.used + (room / 2).max(room.min(4 * LEAST_RECORD)),
                )?,
                (None, Some(chapter)) if position < now && position + 3 >= now => {
                    let last = places(story.part(chapter.last_part)).next_back();
                    if let Some((piece, _)) = last.map(|place| self.ending(place)).transpose()? {
                        self.offer_prose(piece, GLIMPSE, limit)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A passage with its last character as its core, and the part of it that is not white space.
    fn ending(&self, place: Place) -> Result<(Piece, Range<u64>), QueryError> {
        let piece = self.filler.span(place, None, 1.0)?;
        let text = self.view.passage_text(&self.view.open(place.file)?, place.passage)?;
        let (start, end) = (piece.bounds.start, text.trim_end().len());
        let core =
            start + text.floor_char_boundary(end.saturating_sub(1)) as u64..start + end as u64;
        let words = piece.bounds.end - text.trim_start().len() as u64..core.end;
        Ok((Piece { core, ..piece }, words))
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
            let ((piece, words), before) = (self.ending(place)?, self.filler.used);
            self.offer_prose(piece, WHOLE, limit)?;
            // An ending with a hole in it would read as if nothing were missing.
            let is_cut = !words.is_empty()
                && self.filler.untaken(place.file, words.clone()).start == words.start;
            if self.filler.is_full() || is_cut && (limit < usize::MAX || self.filler.used > before)
            {
                break;
            }
        }
        Ok(())
    }
}
