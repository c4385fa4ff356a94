//! Story time, which is chapter order: sheets give printed numbers, and answers give positions.

use super::entity::Definition;
use super::{EntityId, EntityKind, HookStatus, Story};
use crate::sheets::{Detail, Form, Hook};

pub(super) struct Calendar {
    /// Numbers and positions; empty where the numbers restart, since they then name no one chapter.
    numbered: Vec<(u32, u32)>,
    until: Option<u32>,
}

impl Calendar {
    /// `chapters` has each position with its printed number.
    pub fn new(chapters: &[(u32, Option<u32>)], until: Option<u32>) -> Self {
        let mut numbered: Vec<_> =
            chapters.iter().filter_map(|&(position, number)| Some((number?, position))).collect();
        if !numbered.is_sorted() {
            numbered.clear();
        }
        let last = chapters.last().map(|&(position, _)| position);
        Self { numbered, until: until.map(|until| until.min(last.unwrap_or(until))) }
    }

    /// A missing chapter counts as the next that exists, and later ones go on from the last.
    fn position(&self, number: u32) -> u32 {
        let next = self.numbered.get(self.numbered.partition_point(|&(known, _)| known < number));
        match (next, self.numbered.last()) {
            (Some(&(_, position)), _) if number > 0 => position,
            (None, Some(&(last, position))) => position.saturating_add(number - last),
            _ => number,
        }
    }

    /// The definition with positions for numbers, as it stood at the cut; `None` if it came later.
    pub fn place(&self, mut definition: Definition) -> Option<Definition> {
        let now = self.until.unwrap_or(u32::MAX);
        let is_stated_fact =
            (definition.declared.kind, definition.declared.form) == (EntityKind::Fact, Form::Row);
        match &mut definition.declared.detail {
            // Its name is its statement, and with no date that may be how the book ends.
            Detail::None if is_stated_fact && self.until.is_some() => return None,
            Detail::None => {}
            Detail::Plan(chapter) => *chapter = self.position(*chapter),
            Detail::Dated(dated) => {
                dated.from = Some(self.position(dated.from)).filter(|&from| from <= now)?;
                dated.until = dated.until.map(|until| self.position(until)).filter(|&until| {
                    until < now
                        || until == dated.from && definition.declared.kind == EntityKind::Event
                });
            }
            Detail::Hook(hook) => {
                let chapters = [&mut hook.planted]
                    .into_iter()
                    .chain(&mut hook.echoed)
                    .chain(&mut hook.resolved);
                chapters.for_each(|chapter| *chapter = self.position(*chapter));
                if self.until.is_some() {
                    *hook = hook.as_of(now)?;
                }
            }
        }
        Some(definition)
    }
}

impl Hook {
    /// The hook as it stood after the chapter at `now`; `None` if it was not planted yet.
    pub fn as_of(&self, now: u32) -> Option<Self> {
        let echoed: Vec<u32> =
            self.echoed.iter().copied().filter(|&chapter| chapter <= now).collect();
        let resolved = self.resolved.filter(|&chapter| chapter <= now);
        let is_undated = self.status == HookStatus::Resolved && self.resolved.is_none();
        let status = match (self.last_advanced() <= now && !is_undated, echoed.is_empty()) {
            _ if resolved.is_some() => HookStatus::Resolved,
            (true, _) => self.status,
            (false, true) => HookStatus::Open,
            (false, false) => HookStatus::Progressing,
        };
        (self.planted <= now).then_some(Self { status, planted: self.planted, echoed, resolved })
    }

    pub fn last_advanced(&self) -> u32 {
        self.resolved.or(self.echoed.last().copied()).unwrap_or(self.planted)
    }
}

impl Story {
    /// Whether a dated entity holds in the chapter at `position`. A fact gives way to a later one
    /// of the same name, such as a new answer to "Current Location".
    pub fn holds_at(&self, id: EntityId, position: u32) -> bool {
        let entity = self.entity(id);
        let Detail::Dated(dated) = entity.detail() else { return false };
        let is_newer = |&other: &EntityId| matches!(self.entity(other).detail(), Detail::Dated(new) if new.from > dated.from && new.from <= position);
        (dated.from..=dated.until.unwrap_or(u32::MAX)).contains(&position)
            && !self.roster.named(&entity.name).iter().any(is_newer)
    }
}
