//! Story time, which is chapter order: how a hook or a fact stands in a given chapter.

use super::Story;
use super::entity::{Entity, EntityId};
use crate::sheets::{Detail, Hook, HookStatus};

impl Story {
    /// The hooks as they stood after the chapter at `now`, or as the sheet has them. Of the
    /// unresolved, the one that has waited longest for an advance comes first.
    pub fn hooks(&self, now: Option<u32>) -> Vec<(EntityId, Hook)> {
        let hook = |(id, entity): (EntityId, &Entity)| match entity.detail() {
            Detail::Hook(hook) => {
                Some((id, now.map_or(Some(hook.clone()), |now| hook.as_of(now))?))
            }
            _ => None,
        };
        let mut hooks: Vec<_> = self.entities().filter_map(hook).collect();
        hooks.sort_by_key(|(_, hook)| {
            (hook.status.max(HookStatus::Progressing), hook.last_advanced())
        });
        hooks
    }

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
