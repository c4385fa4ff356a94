//! Places in a story's text, and which of them stands for an entity.

use std::ops::Range;

use inkdex_storage::DocumentKind;

use super::Story;
use super::entity::{Definition, EntityId, PartId};
use crate::sheets::Detail;

/// A stretch of a document, in bytes of its file's text. Sites compare in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    pub part: PartId,
    pub start: u64,
    pub end: u64,
    /// An excerpt stays inside it, rather than growing around it.
    pub is_whole: bool,
}

impl Site {
    pub fn through(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }
}

impl Story {
    pub fn is_withheld(&self, part: PartId) -> bool {
        let part = self.part(part);
        self.is_cut && part.kind != DocumentKind::Chapter
    }

    /// `range` counts from the part's start.
    pub(crate) fn site_in(&self, part: PartId, range: &Range<usize>, is_whole: bool) -> Site {
        let offset = self.part(part).range.start;
        Site { part, start: offset + range.start as u64, end: offset + range.end as u64, is_whole }
    }

    pub(crate) fn opening(&self, part: PartId) -> Site {
        self.site_in(part, &(0..0), false)
    }

    /// What is written of an entity, or as much as a cut allows unless it `is_asked_for`.
    pub fn definition(&self, id: EntityId, is_asked_for: bool) -> Option<Site> {
        let definitions = &self.entity(id).definitions;
        let is_open = |definition: &Definition| is_asked_for || !self.is_withheld(definition.part);
        let definition = definitions.iter().find(|it| is_open(it)).or(definitions.first())?;
        let range = match &definition.declared.detail {
            _ if is_open(definition) => &definition.declared.range,
            Detail::Dated(dated) => &dated.statement,
            Detail::Hook(_) => &definition.declared.name_range,
            Detail::None | Detail::Plan(_) => return None,
        };
        Some(self.site_in(definition.part, range, true))
    }

    /// The best evidence that an entity exists.
    pub fn introduction(&self, id: EntityId) -> Site {
        let first = self.mentions.of(id).first().map(|mention| mention.site());
        let defined = self.definition(id, false);
        let shown = defined.filter(|site| !self.is_withheld(site.part)).or(first).or(defined);
        shown.unwrap_or_else(|| {
            self.opening(self.chapter_of(id).map_or(PartId(0), |chapter| chapter.part))
        })
    }
}
