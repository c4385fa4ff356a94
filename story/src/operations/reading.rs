//! What the operations on a book's prose share: choosing people and chapters, and showing a span.

use inkdex_cast::{EntryId, Span};
use inkdex_query::{Exploration, Item, QueryError, SourceKind};

use crate::details::EntityDetails;
use crate::model::{EntityId, Story};
use crate::view::StoryView;

impl Story {
    /// The title of one of the cast's entries, if an answer may name it.
    pub(super) fn title_of(&self, entry: EntryId) -> Option<String> {
        let id = self.entity_of(entry);
        self.is_shown(id).then(|| self.entity(id).name.clone())
    }

    /// Refuses a position that no chapter has.
    pub(super) fn check_chapter(&self, asked: Option<u32>) -> Result<(), QueryError> {
        let Some(asked) = asked.filter(|&it| self.chapter_at(it).is_none()) else { return Ok(()) };
        let ends = [self.chapters.first(), self.chapters.last()];
        let [first, last] = ends.map(|chapter| chapter.map_or(0, |it| self.position_of(it)));
        Err(QueryError::NoSuchChapter { asked, first, last })
    }

    /// The book's numbers for the prose that names all of `people`, in the chapter at `position`.
    pub(crate) fn prose_with(
        &self,
        people: impl IntoIterator<Item = EntityId>,
        position: Option<u32>,
    ) -> Result<Vec<usize>, QueryError> {
        self.check_chapter(position)?;
        let mut chapters: Vec<usize> = (0..self.book.chapter_count()).collect();
        chapters.retain(|&it| {
            position.is_none() || self.part(self.prose_part(it)).position == position
        });
        for id in people {
            let own =
                self.entry_of(id).into_iter().flat_map(|entry| self.book.chapters_with(entry));
            let own: Vec<usize> = own.collect();
            chapters.retain(|chapter| own.binary_search(chapter).is_ok());
        }
        Ok(chapters)
    }
}

/// For each name its entity, or `None` if it is blank; or else the answer that says why one has none.
type People = Result<Vec<Option<EntityId>>, Exploration<EntityDetails>>;

impl StoryView<'_> {
    /// Whom these names mean.
    pub(super) fn people(&self, names: &[&str], limit: usize) -> Result<People, QueryError> {
        let mut people = Vec::new();
        for name in names.iter().map(|name| name.trim()) {
            let found = (!name.is_empty()).then(|| self.one_entity(name, limit)).transpose()?;
            match found.transpose() {
                Ok(id) => people.push(id),
                Err(answer) => return Ok(Err(answer)),
            }
        }
        Ok(Ok(people))
    }

    /// Up to `size` bytes of a span of the prose, under the ref of its passage. `confidence` is that
    /// of what the rules say of it, if they say anything.
    pub(super) fn prose_item(
        &self,
        kind: &str,
        chapter: usize,
        span: Span,
        confidence: Option<f32>,
        size: usize,
    ) -> Result<Item, QueryError> {
        let item = self.site_item(self.story.prose_site(chapter, span, true), 1.0, size)?;
        Ok(Item {
            kind: kind.into(),
            source_kind: confidence.map_or(SourceKind::Deterministic, |_| SourceKind::Heuristic),
            confidence: confidence
                .map_or(1.0, |it| (f64::from(it.min(0.99)) * 100.0).round() / 100.0),
            ..item
        })
    }
}
