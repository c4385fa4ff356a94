//! The way between a story and its [`inkdex_cast::Book`], which knows chapters and entries by numbers
//! of its own.

use inkdex_cast::{EntryId, Span};

use super::Story;
use super::entity::{EntityId, PartId};
use super::site::Site;

impl Story {
    /// The entity of one of the cast's entries.
    pub fn entity_of(&self, entry: EntryId) -> EntityId {
        self.roster.entity_of(entry)
    }

    /// The cast's entry for an entity; `None` for one that prose does not name, such as a fact.
    pub fn entry_of(&self, entity: EntityId) -> Option<EntryId> {
        self.roster.entry_of(entity)
    }

    /// The document that is one of the book's chapters.
    pub fn prose_part(&self, chapter: usize) -> PartId {
        self.prose[chapter]
    }

    /// The book's number for a document; `None` unless it is prose.
    pub fn prose_number(&self, part: PartId) -> Option<usize> {
        self.prose.binary_search(&part).ok()
    }

    /// Where a span of one of the book's chapters lies.
    pub fn prose_site(&self, chapter: usize, span: Span, is_whole: bool) -> Site {
        self.site_in(self.prose_part(chapter), &span.range(), is_whole)
    }
}
