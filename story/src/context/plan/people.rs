//! Who is on stage, and how they stand now.

use std::cmp::Reverse;

use inkdex_cast::{EntryId, Facet};
use inkdex_query::{QueryError, SourceKind};

use super::Planner;
use super::stage::LEAST_RECORD;
use crate::context::filler::Subject;
use crate::model::{EntityId, Site, Story, part_text};
use crate::sheets::{self, Detail, EntityKind, Topic};

pub(super) const MOST_ON_STAGE: usize = 6;
/// A name that the rules are less sure of is not taken for somebody on stage.
const LEAST_CONFIDENCE: f64 = 0.8;
/// The least chance that a sentence is about the person.
const LEAST_CERTAINTY: f32 = 0.8;
/// Whether somebody has spoken is judged by this many of the last chapters that name them.
const CHAPTERS_LISTENED_TO: usize = 6;
/// The sentences of the prose that stand in for a card.
const PROFILE_LINES: usize = 3;
const MOST_STATE_SHEETS: usize = 8;

impl Planner<'_> {
    /// For each, how they stand now and their card. Somebody with no card gets what the prose says
    /// of them instead.
    pub(super) fn people(
        &mut self,
        story: &Story,
        now: u32,
        people: &[EntityId],
        limit: usize,
    ) -> Result<(), QueryError> {
        for (index, &id) in people.iter().enumerate() {
            let room = limit.saturating_sub(self.filler.used);
            let own_limit =
                self.filler.used + (room / (people.len() - index)).max(room.min(2 * LEAST_RECORD));
            // A sheet's word on the present is of the book's end.
            let is_present = !story.is_cut && story.chapter_at(now + 1).is_none();
            let state = if is_present { self.latest_state(story, id)? } else { None };
            let has_card = story.introduction(id).is_whole;
            let (latest, lines) = profile(story, id, now);
            let stated = state.or(latest).filter(|_| has_card || state.is_some());
            if let Some(site) = stated {
                self.sentence(story, site, id, false, self.filler.used.midpoint(own_limit))?;
            }
            if has_card {
                self.gists(story, &[id], usize::MAX, own_limit)?;
                continue;
            }
            let mut is_shown = false;
            for site in latest.into_iter().chain(lines) {
                is_shown |= self.sentence(story, site, id, !is_shown, own_limit)?;
            }
        }
        Ok(())
    }

    /// Offers one sentence about somebody, as their entity's block if it `stands_for` them.
    fn sentence(
        &mut self,
        story: &Story,
        site: Site,
        about: EntityId,
        stands_for: bool,
        limit: usize,
    ) -> Result<bool, QueryError> {
        let file = self.view.open(story.part(site.part).file)?;
        let subject = match stands_for {
            true => Subject::Entity(about),
            false => Subject::Excerpt(file.index, site.start, Some(about)),
        };
        let piece = self.filler.stretch(subject, &file, site.start..site.end);
        self.filler.offer_gist(piece.clone(), piece.bounds, limit)
    }

    /// Their `Current` line in a card or a roster, or else their last line in a state sheet.
    fn latest_state(&self, story: &Story, id: EntityId) -> Result<Option<Site>, QueryError> {
        let entity = story.entity(id);
        for definition in entity.definitions.iter().rev() {
            let (range, text) =
                (&definition.declared.range, part_text(self.view, story.part(definition.part))?);
            if let Some(line) = sheets::latest_state(&text[range.clone()], None) {
                let line = range.start + line.start..range.start + line.end;
                return Ok(Some(story.site_in(definition.part, &line, true)));
            }
        }
        let names: Vec<&str> = entity.names().collect();
        let states = story
            .notes(self.view)
            .into_iter()
            .filter(|it| it.topic(self.view) == Some(Topic::State));
        for note in states.take(MOST_STATE_SHEETS) {
            // A dated table's rows are facts, which have been offered.
            let has_facts = story.entities().any(|(_, it)| {
                it.kind == EntityKind::Fact
                    && matches!(it.detail(), Detail::Dated(_))
                    && note.holds(it.definitions[0].part)
            });
            if !has_facts
                && let Some(line) = sheets::latest_state(&note.text(self.view)?, Some(&names))
            {
                return Ok(Some(note.site(&line)));
            }
        }
        Ok(None)
    }
}

/// The sentence in which somebody was last seen by the chapter at `now`, and the best that describe them.
fn profile(story: &Story, id: EntityId, now: u32) -> (Option<Site>, Vec<Site>) {
    let Some(entry) = story.entry_of(id) else { return (None, Vec::new()) };
    let is_past = |&chapter: &usize| story.part(story.prose_part(chapter)).position <= Some(now);
    let latest = story.book.chapters_with(entry).rev().filter(is_past).find_map(|chapter| {
        let mut seen =
            story.book.reading(chapter).scenes.iter().rev().flat_map(|scene| &scene.last_seen);
        seen.find(|it| it.0 == entry).map(|it| story.prose_site(chapter, it.1, true))
    });
    if story.introduction(id).is_whole {
        return (latest, Vec::new());
    }
    let lines = story.book.profile(entry).into_iter().filter(|it| {
        it.facet != Facet::Latest && it.certainty >= LEAST_CERTAINTY && is_past(&it.chapter)
    });
    (
        latest,
        lines
            .take(PROFILE_LINES)
            .map(|it| story.prose_site(it.chapter, it.sentence, true))
            .collect(),
    )
}

/// Whether the entity is surely somebody.
pub(super) fn is_person(story: &Story, id: EntityId) -> bool {
    let entity = story.entity(id);
    entity.kind == EntityKind::Character
        && (entity.source_kind != SourceKind::Heuristic || entity.confidence >= LEAST_CONFIDENCE)
}

/// Those who speak or act in the chapter at `position`: of its last scene first, and the most named.
pub(super) fn on_stage(story: &Story, position: u32) -> Vec<EntityId> {
    let chapters = (0..story.book.chapter_count()).rev();
    let at = |chapter: usize| story.part(story.prose_part(chapter)).position;
    let chapters = chapters
        .filter(|&it| (Some(position.saturating_sub(2))..=Some(position)).contains(&at(it)));
    let has_spoken = |entry| {
        let mut recent = story.book.chapters_with(entry).rev().take(CHAPTERS_LISTENED_TO);
        recent.any(|it| {
            story.book.reading(it).scenes.iter().any(|scene| scene.speaking.contains(&entry))
        })
    };
    let mut people = Vec::new();
    for chapter in chapters {
        // A chapter that is only begun may have nobody in it yet.
        if at(chapter) < Some(position) && !people.is_empty() {
            break;
        }
        let named =
            |entry| story.book.mentions(chapter).iter().filter(|it| it.entry == entry).count();
        for scene in story.book.reading(chapter).scenes.iter().rev() {
            // A name that only the rules know, and that never speaks, may be a thing's.
            let is_sure = |entry: &&EntryId| {
                story.entity(story.entity_of(**entry)).source_kind != SourceKind::Heuristic
                    || has_spoken(**entry)
            };
            let mut entries: Vec<EntryId> = scene
                .speaking
                .iter()
                .chain(scene.present.iter().filter(is_sure))
                .copied()
                .collect();
            entries.sort_by_cached_key(|&entry| Reverse(named(entry)));
            for id in entries.into_iter().map(|entry| story.entity_of(entry)) {
                if is_person(story, id) && story.is_shown(id) && !people.contains(&id) {
                    people.push(id);
                }
            }
        }
    }
    people.truncate(MOST_ON_STAGE);
    people
}
