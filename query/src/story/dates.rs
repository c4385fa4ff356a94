//! Story time, which is chapter order: how a hook or a fact stands in a given chapter.

use super::{EntityId, HookStatus, Story};
use crate::sheets::{Detail, Hook};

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
        (self.planted <= Some(now)).then_some(Self {
            status,
            planted: self.planted,
            echoed,
            resolved,
        })
    }

    pub fn last_advanced(&self) -> u32 {
        self.chapters().last().unwrap_or(0)
    }

    /// The chapters that plant, echo and resolve it.
    pub fn chapters(&self) -> impl Iterator<Item = u32> {
        self.planted.into_iter().chain(self.echoed.iter().copied()).chain(self.resolved)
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
