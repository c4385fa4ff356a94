//! What a task needs, most needed first. Each kind of material has a share of the budget; what one
//! leaves unspent goes to those after it.

mod guides;
mod people;
mod stage;

use inkdex_storage::{IndexRange, Notice, Place};
use inkdex_text::{Code, fold};

use self::people::on_stage;
use super::filler::{Filler, Piece};
use super::packet::ContextRequest;

use inkdex_query::{Query, QueryError, Question, Ranking, Scope, View, read_query};

use crate::model::{EntityId, Part, Site, Stories, Story};
use crate::sheets::{Detail, EntityKind, HookStatus};

/// Sizes of a piece, in bytes.
const WHOLE: usize = usize::MAX;
const CARD: usize = 1_200;
const WINDOW: usize = 720;
const GLIMPSE: usize = 300;

/// With a target chapter, this many of the best hits are taken by their distance from it.
const REORDERED_HITS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Answer,
    Revise,
    Continue,
    Draft,
}

impl Task {
    /// The task that a `taskType` names, with a notice unless it is one of the documented names.
    pub fn named(name: Option<&str>) -> (Self, Option<Notice>) {
        let given = name.unwrap_or_default().trim();
        let tasks = [
            ("continue_chapter", Self::Continue, ["contin", "续写"]),
            ("draft_chapter", Self::Draft, ["draft", "起草"]),
            ("revise", Self::Revise, ["revis", "修改"]),
        ];
        let folded = fold(given);
        let meant =
            tasks.into_iter().find(|(.., starts)| starts.iter().any(|it| folded.starts_with(it)));
        let (known, task) =
            meant.map_or(("answer", Self::Answer), |(known, task, _)| (known, task));
        let notice = (!["", "custom", known].contains(&given)).then(|| {
            let message = format!(
                "taskType \"{given}\" was taken as `{known}`. The types are answer, revise, continue_chapter and draft_chapter."
            );
            Notice::new(Code::TaskTypeUnknown, message)
        });
        (task, notice)
    }

    pub fn is_writing(self) -> bool {
        matches!(self, Self::Continue | Self::Draft)
    }
}

pub(super) struct Planner<'a> {
    pub view: &'a View<'a>,
    pub stories: &'a Stories,
    pub scope: &'a Scope<'a>,
    pub request: &'a ContextRequest,
    pub task: Task,
    pub filler: Filler<'a>,
    pub diagnostics: Vec<Notice>,
    /// Records for which their share had no room. They are offered again from what is left.
    pub left_out: Vec<Piece>,
}

impl Planner<'_> {
    pub fn fill(&mut self, story: Option<&Story>) -> Result<(), QueryError> {
        let query = read_query(self.view, self.scope, &self.request.query, self.stories)?;
        let Some(story) = story else {
            self.hits(&query, None, usize::MAX)?;
            return self.surroundings();
        };
        let named = story.named_in(&self.request.query);
        let last = story.chapters.last().map(|chapter| story.position_of(chapter));
        let target = self.request.target_chapter;
        let now = last.map(|last| match (self.task, target) {
            (Task::Draft, Some(target)) => target.saturating_sub(1).min(last),
            _ => target.unwrap_or(last).min(last),
        });
        // With nothing asked, the packet tells where the book stands.
        let is_writing = self.task.is_writing()
            || self.request.query.trim().is_empty()
                && self.task != Task::Revise
                && !self.filler.has_blocks();
        // Ranking cannot know where something begins, and the mentions can.
        if !is_writing && query.asks_for_a_beginning() {
            self.beginnings(story, &named, self.share(0.4))?;
        }
        match now {
            Some(now) if is_writing => self.stage(story, now, &named)?,
            // A book that has its notes and no chapter yet.
            None if self.task.is_writing() => self.stage(story, 0, &named)?,
            Some(now) if self.task == Task::Revise && target.is_some() => {
                self.chapter(story, now, self.share(0.6))?;
                self.records(
                    story,
                    Some(now),
                    &[named.clone(), on_stage(story, now)].concat(),
                    self.share(0.4),
                )?;
            }
            _ => self.records(story, now, &named, self.share(0.3))?,
        }
        self.hits(&query, Some(story), if is_writing { self.share(0.6) } else { usize::MAX })?;
        if !is_writing {
            self.beginnings(story, &named, usize::MAX)?;
        }
        for piece in std::mem::take(&mut self.left_out) {
            self.filler.offer(piece, GLIMPSE, usize::MAX)?;
        }
        if let Some(now) = now.filter(|_| is_writing) {
            self.filler.widen()?;
            self.backwards(story, now, usize::MAX)?;
            self.hits(&query, Some(story), usize::MAX)?;
        }
        if let Some(target) = target {
            self.chapter(story, target, usize::MAX)?;
        }
        self.filler.widen()?;
        for mention in
            named.iter().flat_map(|&id| story.mentions.of(id).chunk_by(|a, b| a.span() == b.span()))
        {
            if self.filler.is_full() {
                break;
            }
            self.offer_prose(
                self.filler.at_site(story, mention[0].site(), 0.0)?,
                WHOLE,
                usize::MAX,
            )?;
        }
        self.surroundings()
    }

    /// The count of used tokens at which a share of what is left is spent.
    fn share(&self, share: f64) -> usize {
        self.filler.used + (self.filler.left() as f64 * share) as usize
    }

    fn offer_prose(&mut self, piece: Piece, size: usize, limit: usize) -> Result<(), QueryError> {
        match self.scope.files.contains(&piece.file) {
            true => self.filler.offer(piece, size, limit),
            false => Ok(()),
        }
    }

    /// Each gets an even part of the tokens up to `limit`, but enough to say something.
    fn entities(
        &mut self,
        story: &Story,
        ids: Vec<EntityId>,
        size: usize,
        limit: usize,
    ) -> Result<(), QueryError> {
        for (index, &id) in ids.iter().enumerate() {
            let room = limit.saturating_sub(self.filler.used);
            let own_limit = self.filler.used + (room / (ids.len() - index)).max(room.min(100));
            let site = story.introduction(id);
            let piece = self.filler.entity(story, id, site)?;
            self.filler.offer(piece, if site.is_whole { size } else { GLIMPSE }, own_limit)?;
        }
        Ok(())
    }

    /// What the sheets say of these entities: their cards, then the facts and hooks that name them.
    fn records(
        &mut self,
        story: &Story,
        now: Option<u32>,
        named: &[EntityId],
        limit: usize,
    ) -> Result<(), QueryError> {
        let cards = named.iter().copied().filter(|&id| story.introduction(id).is_whole);
        self.entities(story, cards.collect(), CARD, limit)?;
        let is_live = |&id: &EntityId| match story.entity(id).kind {
            EntityKind::Fact => is_true_at(story, id, now),
            _ => story.hook_at(id, now).is_some_and(|hook| hook.status != HookStatus::Resolved),
        };
        self.entities(
            story,
            named.iter().flat_map(|&id| story.naming(id)).filter(is_live).collect(),
            WINDOW,
            limit,
        )
    }

    /// The first passage that each two of the named share, or where the only one first appears.
    fn beginnings(
        &mut self,
        story: &Story,
        named: &[EntityId],
        limit: usize,
    ) -> Result<(), QueryError> {
        let sites: Vec<_> = match named {
            [only] => {
                story.mentions.of(*only).first().map(|mention| mention.site()).into_iter().collect()
            }
            _ => named
                .array_windows()
                .filter_map(|&[one, other]| first_together(story, one, other))
                .collect(),
        };
        sites.into_iter().try_for_each(|site| {
            self.offer_prose(self.filler.at_site(story, site, 1.0)?, CARD, limit)
        })
    }

    fn chapter(&mut self, story: &Story, position: u32, limit: usize) -> Result<(), QueryError> {
        for place in story
            .chapter_at(position)
            .into_iter()
            .flat_map(|chapter| story.parts_of(chapter).flat_map(places))
        {
            if self.filler.is_full() || self.filler.used >= limit {
                break;
            }
            self.offer_prose(self.filler.span(place, None, 1.0)?, WHOLE, limit)?;
        }
        Ok(())
    }

    /// The best hits come whole. Further down a hit is less likely to be the one, so more of them
    /// are shown in less space. A question about somebody is answered by sentences, and what those
    /// leave widens the best: a block costs its reader a ref and a place too, and the last seldom answer.
    fn hits(
        &mut self,
        query: &Query,
        story: Option<&Story>,
        limit: usize,
    ) -> Result<(), QueryError> {
        if query.terms.is_empty() {
            return Ok(());
        }
        let limit = limit.min(self.request.budget_tokens);
        let is_by_sentence = query.question.as_ref().is_some_and(Question::has_subjects);
        let room = limit.saturating_sub(self.filler.used);
        let enough = if is_by_sentence { self.filler.used + room * 3 / 5 } else { usize::MAX };
        let whole_until = limit - (room * 9 / 20).min(1_400);
        let windows_until = limit - (room * 7 / 20).min(1_000);
        let mut hits = Ranking::new(self.view, query, &self.scope.passages, 24 + room / 300)?;
        let mut first = Vec::new();
        while first.len() < REORDERED_HITS
            && let Some(hit) = hits.next_hit()?
        {
            first.push(hit);
        }
        if let (Some(story), Some(target)) = (story, self.request.target_chapter) {
            let position = |place| story.part_at(place).and_then(|part| story.part(part).position);
            first.sort_by_key(|hit| {
                position(hit.place)
                    .map_or((2, 0), |at| (u8::from(at > target), at.abs_diff(target)))
            });
        }
        if first.is_empty() {
            self.note(Notice::new(
                Code::NoResults,
                "No passage matches the query. Try other words, or a wider `path`.",
            ));
        }
        let mut first = first.into_iter();
        while !self.filler.is_full()
            && let Some(hit) = first.next().map_or_else(|| hits.next_hit(), |hit| Ok(Some(hit)))?
        {
            let piece = self.filler.span(hit.place, None, hit.score())?;
            let tokens = (piece.bounds.end - piece.bounds.start) as usize / 4;
            let size = match self.filler.used {
                _ if is_by_sentence => WINDOW,
                used if used + tokens <= whole_until => WHOLE,
                used if used < windows_until => WINDOW,
                _ => GLIMPSE,
            };
            let marks = hits.marks(hit)?;
            let core = hits.core(hit, &marks, size.min(WINDOW))?;
            let core = piece.bounds.start + core.start as u64..piece.bounds.start + core.end as u64;
            self.filler.offer(Piece { core, ..piece }, size, limit)?;
            if limit < self.request.budget_tokens && self.filler.used + 30 > limit {
                break;
            }
            if self.filler.used >= enough && limit == self.request.budget_tokens {
                self.filler.widen()?;
            }
        }
        hits.notices().for_each(|notice| self.note(notice));
        Ok(())
    }

    fn note(&mut self, notice: Notice) {
        if !self.diagnostics.contains(&notice) {
            self.diagnostics.push(notice);
        }
    }

    /// The rest of each block, and then the passages next to them in their documents.
    fn surroundings(&mut self) -> Result<(), QueryError> {
        self.filler.widen()?;
        for place in self.filler.places() {
            let file = self.view.open(place.file)?;
            let own = file.detail.passages_of(file.document_of(place.passage));
            for passage in [Some(place.passage + 1), place.passage.previous()]
                .into_iter()
                .flatten()
                .filter(|passage| own.contains(passage))
            {
                if !self.filler.is_full()
                    && self
                        .view
                        .snapshot
                        .number(Place { passage, ..place })
                        .is_some_and(|number| self.scope.passages.contains(number))
                {
                    self.filler.offer(
                        self.filler.span(Place { passage, ..place }, None, 0.0)?,
                        WHOLE,
                        usize::MAX,
                    )?;
                }
            }
        }
        Ok(())
    }
}

fn places(part: &Part) -> impl DoubleEndedIterator<Item = Place> {
    part.passages.each().map(|passage| Place { file: part.file, passage })
}

/// In the first passage that names both, from the one's first mention to the other's: the place of a
/// meeting is told before the second comes in. If they lie far apart, the later alone.
fn first_together(story: &Story, one: EntityId, other: EntityId) -> Option<Site> {
    let shared = story.mentions.shared(one, other).next()?;
    let mut mentions = story.mentions.of(one).iter().chain(story.mentions.of(other));
    let passage =
        mentions.find(|it| (it.part, it.site().start) == (shared.part, shared.start))?.span();
    let first = |id| Some(story.mentions.of(id).iter().find(|it| it.span() == passage)?.site());
    let (one, other) = (first(one)?, first(other)?);
    Some(one.through(other))
        .filter(|it| it.end - it.start <= WINDOW as u64)
        .or(Some(one.max(other)))
}

/// A fact with no date is the sheet's word on the present, which a cut book has not reached.
fn is_true_at(story: &Story, fact: EntityId, now: Option<u32>) -> bool {
    match (story.entity(fact).detail(), now) {
        (Detail::Dated(dated), Some(now)) => {
            // The sheet may be a chapter ahead of the text.
            let is_ahead = dated.until.is_none()
                && story.chapter_at(now + 1).is_none()
                && dated.from == now + 1;
            story.holds_at(fact, now) || is_ahead
        }
        _ => !story.is_cut,
    }
}
