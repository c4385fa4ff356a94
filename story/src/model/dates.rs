//! Story time, which is chapter order: how a hook or a fact stands in a given chapter.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::Story;
use super::entity::{EntityId, PartId};
use crate::sheets::{Detail, Form, Hook, HookStatus};

impl Story {
    /// The plans that cover the chapter at `position`, whatever the cut: those for it alone first,
    /// and of equals a section before a line, and the outline that starts latest, as likely the newest.
    pub fn plans_for(&self, position: u32) -> Vec<EntityId> {
        let plans = self.roster.ids().filter_map(|id| match self.entity(id).detail() {
            Detail::Plan(chapters) => Some((id, self.entity(id).definitions[0].part, chapters)),
            _ => None,
        });
        let mut starts: HashMap<PartId, u32> = HashMap::default();
        let mut covering = Vec::new();
        for (id, part, chapters) in plans {
            starts.entry(part).or_insert(*chapters.start());
            // A plan for several chapters tells of those after the target too.
            if chapters.contains(&position) && !(self.is_cut && *chapters.end() > position) {
                let is_line = self.entity(id).definitions[0].declared.form != Form::Section;
                covering.push((
                    chapters.end() - chapters.start(),
                    is_line,
                    Reverse(starts[&part]),
                    part,
                    id,
                ));
            }
        }
        covering.sort_unstable();
        // Another outline's plan for the same chapters is likely an older one.
        let best = covering.first().map(|&(width, .., part, _)| (width, part));
        covering.retain(|&(width, .., part, _)| {
            best.is_some_and(|best| width > best.0 || part == best.1)
        });
        covering.into_iter().map(|(.., id)| id).collect()
    }

    /// A hook as it stood after the chapter at `now`; `None` if it is no hook, or was not planted
    /// yet. After the last chapter it stands as the sheet has it.
    pub fn hook_at(&self, id: EntityId, now: Option<u32>) -> Option<Hook> {
        let Detail::Hook(hook) = self.entity(id).detail() else { return None };
        match now {
            Some(now) if self.chapter_at(now + 1).is_some() || hook.planted > Some(now) => {
                hook.as_of(now)
            }
            _ => Some(hook.clone()),
        }
    }

    /// The hooks as they stood after the chapter at `now`, or as the sheet has them. Of the
    /// unresolved, the one that has waited longest for an advance comes first.
    pub fn hooks(&self, now: Option<u32>) -> Vec<(EntityId, Hook)> {
        let mut hooks: Vec<_> =
            self.entities().filter_map(|(id, _)| Some((id, self.hook_at(id, now)?))).collect();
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
