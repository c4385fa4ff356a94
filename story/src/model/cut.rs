//! What a story shows under `untilChapter`: only what is known to lie at or before the cut.
//!
//! A sheet may tell the ending anywhere, even in a name. So of all that sheets and settings declare,
//! a cut story keeps the names that its chapters use and the records that a date places in them.

use inkdex_storage::Notice;
use inkdex_text::Code;

use super::Story;
use super::entity::{Definition, EntityId};
use crate::sheets::{Detail, EntityKind, Hook};

impl Definition {
    /// The definition as it stood after the chapter at `now`; `None` if it came later.
    pub(crate) fn cut_at(mut self, now: u32) -> Option<Self> {
        match &mut self.declared.detail {
            Detail::None | Detail::Plan(_) => {}
            Detail::Dated(dated) if dated.from > now => return None,
            Detail::Dated(dated)
                if self.declared.kind == EntityKind::Event && dated.until == Some(dated.from) => {}
            Detail::Dated(dated) => _ = dated.until.take_if(|until| *until >= now),
            Detail::Hook(hook) => *hook = Hook { due: None, ..hook.as_of(now)? },
        }
        Some(self)
    }
}

impl Story {
    /// Withholds each entity that neither the chapters nor a date show to lie before the cut.
    pub(crate) fn withhold_entities(&mut self) {
        let is_known = |id: EntityId| {
            let entity = self.entity(id);
            let is_dated = match entity.detail() {
                Detail::Hook(hook) => hook.chapters().any(|at| self.chapter_at(at).is_some()),
                Detail::Dated(dated) => !dated.is_assumed,
                Detail::None | Detail::Plan(_) => false,
            };
            is_dated
                || entity.kind == EntityKind::Chapter
                || !self.mentions.of(id).is_empty()
                || entity.definitions.iter().any(|definition| !self.is_withheld(definition.part))
        };
        self.withheld = self.entities().map(|(id, _)| id).filter(|&id| !is_known(id)).collect();
    }

    /// Takes from each entity the names that the chapters do not use.
    pub(crate) fn withhold_names(&mut self, is_used: impl Fn(&str) -> bool) {
        for id in self.roster.ids() {
            if self.is_shown(id) && self.entity(id).is_nameable() {
                self.roster.keep_names(id, &is_used);
            }
        }
        for (name, owners) in self.names.iter().zip(&mut self.owners) {
            owners.retain(|id| self.roster.named(name).contains(id));
        }
    }

    /// Counts what the sheets declare and the cut hides.
    pub fn withheld_notice(&self) -> Option<Notice> {
        let count = self.withheld.len() + self.later_definitions;
        (count > 0).then(|| {
            let message = format!(
                "Entries of sheets withheld: {count}. The chapters so far do not name them, and no date that can be read places them before the cut."
            );
            Notice::new(Code::TextWithheld, message)
        })
    }
}
