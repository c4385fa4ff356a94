//! A book's memory: its entities, where each is mentioned, and the edges between them.
//!
//! A [`Story`] is joined from the sheets and from a stored record of each chapter. It is kept
//! while the book's files, the settings and the `untilChapter` cut stay the same. A cut story is
//! built from the chapters up to the cut alone, so no later chapter can sway it.

mod background;
mod build;
mod cache;
mod cut;
mod dates;
mod definitions;
mod drafts;
mod entity;
mod graph;
mod links;
mod lookup;
mod mentions;
mod names;
mod prose;
mod records;
mod roster;
mod settings;
mod site;

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use inkdex_storage::{ChapterHash, DocumentIndex, DocumentKind, FileIndex, PassageIndex, Place};

pub(crate) use self::build::part_text;
pub use self::cache::Stories;
pub(crate) use self::cache::{MOST_FILES_FOR_SHEETS, story_of};
pub(crate) use self::definitions::topic_of;
pub(crate) use self::drafts::draft_notices;
pub(crate) use self::entity::PartId;
pub(crate) use self::entity::{Entity, EntityId};
use self::graph::Graph;
pub(crate) use self::graph::{Edge, EdgeKind, Node};
pub(crate) use self::lookup::has_words;
pub(crate) use self::mentions::Mention;
use self::mentions::Mentions;
use self::names::Matcher;
pub(crate) use self::names::spelling_key;
use self::roster::Roster;
pub use self::settings::{CastSettings, StorySettings};
pub(crate) use self::site::Site;
use crate::sheets::EntityKind;

/// One of a story's documents.
pub(crate) struct Part {
    pub file: FileIndex,
    pub document: DocumentIndex,
    pub kind: DocumentKind,
    /// Mentions are counted in prose: the chapters, or the notes of a work that has none.
    pub is_prose: bool,
    pub position: Option<u32>,
    /// The title of the chapter that it is part of.
    pub title: String,
    /// In its file's text.
    pub range: Range<u64>,
    /// Among its file's passages.
    pub passages: Range<PassageIndex>,
    pub reference: String,
    /// What its record is stored under.
    pub hash: ChapterHash,
}

/// A chapter, as a document and as an entity.
pub(crate) struct StoryChapter {
    /// The first of its documents, which are several if it has scenes in files of their own.
    pub part: PartId,
    pub last_part: PartId,
    pub entity: EntityId,
    pub words: u64,
}

/// All that is known of one book.
pub(crate) struct Story {
    /// In reading order.
    pub parts: Vec<Part>,
    /// The same, in the catalog's order.
    by_place: Vec<PartId>,
    /// In reading order.
    pub chapters: Vec<StoryChapter>,
    pub roster: Roster,
    pub mentions: Mentions,
    /// The prose as the rules read it: speeches, scenes, ties and profiles.
    pub book: inkdex_cast::Book,
    /// The documents that are `book`'s chapters.
    prose: Vec<PartId>,
    /// It ends at `untilChapter`, and shows only what is known to lie before.
    pub is_cut: bool,
    /// The entities that a cut hides, unless a packet asks for them.
    withheld: HashSet<EntityId>,
    /// How many definitions are dated after the cut.
    later_definitions: usize,
    matcher: Matcher,
    /// The matcher's names, by number.
    names: Vec<String>,
    /// For each of the matcher's names, who bears it.
    owners: Vec<Vec<EntityId>>,
    /// For each entity; empty for one that cannot be shown.
    references: Vec<String>,
    by_reference: HashMap<String, Node>,
    /// The edges that a sheet or a link states.
    stated: Vec<Edge>,
    /// Links that name no entity, by the key of their target.
    pub unresolved: Vec<(String, Site)>,
    graph: OnceLock<Graph>,
    /// What a check holds a text against.
    pub ledger: OnceLock<crate::check::Ledger>,
}

impl Story {
    pub fn part(&self, id: PartId) -> &Part {
        &self.parts[id.0 as usize]
    }

    pub fn entity(&self, id: EntityId) -> &Entity {
        self.roster.get(id)
    }

    pub fn reference(&self, id: EntityId) -> &str {
        &self.references[id.0 as usize]
    }

    /// Whether an answer may name it: it has evidence, and no cut hides it.
    pub fn is_shown(&self, id: EntityId) -> bool {
        !self.reference(id).is_empty() && !self.withheld.contains(&id)
    }

    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        let shown = self.roster.ids().filter(|&id| self.is_shown(id));
        shown.map(|id| (id, self.entity(id)))
    }

    pub fn entity_with_ref(&self, reference: &str) -> Option<EntityId> {
        match self.by_reference.get(reference) {
            Some(&Node::Entity(id)) => Some(id),
            _ => None,
        }
    }

    pub fn part_with_ref(&self, reference: &str) -> Option<PartId> {
        match self.by_reference.get(reference) {
            Some(&Node::Document(id)) => Some(id),
            _ => None,
        }
    }

    pub fn position_of(&self, chapter: &StoryChapter) -> u32 {
        self.part(chapter.part).position.unwrap_or_default()
    }

    pub fn chapter_at(&self, position: u32) -> Option<&StoryChapter> {
        self.chapters.get(position.checked_sub(self.position_of(self.chapters.first()?))? as usize)
    }

    pub fn chapter_of(&self, entity: EntityId) -> Option<&StoryChapter> {
        let at = self.chapters.binary_search_by_key(&entity, |chapter| chapter.entity).ok()?;
        Some(&self.chapters[at])
    }

    pub fn part_at(&self, place: Place) -> Option<PartId> {
        let key = (place.file, place.passage);
        let starts_before =
            |&id: &PartId| (self.part(id).file, self.part(id).passages.start) <= key;
        let id = self.by_place[self.by_place.partition_point(starts_before).checked_sub(1)?];
        (self.part(id).file == place.file && self.part(id).passages.contains(&place.passage))
            .then_some(id)
    }

    /// The documents of a chapter, in reading order.
    pub fn parts_of(&self, chapter: &StoryChapter) -> impl DoubleEndedIterator<Item = &Part> {
        let parts = &self.parts[chapter.part.0 as usize..=chapter.last_part.0 as usize];
        parts.iter().filter(|part| part.position.is_some())
    }

    /// The entities that `text` names, each once, in its order. People type names in lower case too.
    pub fn named_in(&self, text: &str) -> Vec<EntityId> {
        self.owners_in(text).into_iter().filter(|&id| self.is_shown(id)).collect()
    }

    /// As [`Self::named_in`], with those that the book has no evidence for.
    fn owners_in(&self, text: &str) -> Vec<EntityId> {
        self.names_in(text).into_iter().map(|(id, _)| id).collect()
    }

    /// Each entity that a text names, with the words that first do.
    pub fn names_in(&self, text: &str) -> Vec<(EntityId, String)> {
        let text =
            if text.contains(char::is_uppercase) { text.to_owned() } else { text.to_uppercase() };
        let mut named: Vec<(EntityId, String)> = Vec::new();
        for (name, range) in self.matcher.find(&text) {
            for &id in &self.owners[name] {
                if named.iter().all(|(known, _)| *known != id) {
                    named.push((id, text[range.clone()].to_owned()));
                }
            }
        }
        named
    }

    /// The people, most mentioned first.
    pub fn cast(&self) -> Vec<EntityId> {
        let people = self.entities().filter(|(_, entity)| entity.kind == EntityKind::Character);
        let mut cast: Vec<EntityId> = people.map(|(id, _)| id).collect();
        cast.sort_by_key(|&id| self.prominence(id));
        cast
    }

    /// Orders entities: the most mentioned first, and then the earliest.
    fn prominence(&self, id: EntityId) -> impl Ord + use<> {
        let mentions = self.mentions.of(id);
        (std::cmp::Reverse(mentions.len()), mentions.first().map(|first| first.site()), id)
    }

    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::new(self))
    }
}
