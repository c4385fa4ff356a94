//! Where each entity is named in the prose.

use inkdex_cast::Book;
use inkdex_query::{QueryError, View};
use inkdex_storage::PassageIndex;

use super::Part;
use super::entity::{EntityId, PartId};
use super::roster::Roster;
use super::site::Site;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    pub entity: EntityId,
    pub part: PartId,
    /// Among its file's passages.
    pub passage: PassageIndex,
    length: u32,
    start: u64,
}

impl Mention {
    pub fn site(&self) -> Site {
        Site {
            part: self.part,
            start: self.start,
            end: self.start + u64::from(self.length),
            is_whole: false,
        }
    }

    /// Equal for mentions in one passage, and rising in reading order.
    pub fn span(&self) -> (PartId, PassageIndex) {
        (self.part, self.passage)
    }
}

pub(crate) struct Mentions {
    /// In reading order.
    pub all: Vec<Mention>,
    by_entity: Vec<Vec<Mention>>,
}

impl Mentions {
    /// `prose` gives the part that is each of the book's chapters.
    pub(crate) fn gather(
        view: &View,
        book: &Book,
        parts: &[Part],
        prose: &[PartId],
        roster: &Roster,
    ) -> Result<Self, QueryError> {
        let total = (0..prose.len()).map(|chapter| book.mentions(chapter).len()).sum();
        let (mut all, mut counts) = (Vec::with_capacity(total), vec![0; roster.entities.len()]);
        for (chapter, &id) in prose.iter().enumerate().filter(|it| !book.mentions(it.0).is_empty())
        {
            let part = &parts[id.0 as usize];
            let (passages, mut passage) =
                (&view.open(part.file)?.detail.passages, part.passages.start);
            for &inkdex_cast::Mention { entry, span, .. } in book.mentions(chapter) {
                let (entity, length) = (roster.entity_of(entry), span.end - span.start);
                let start = part.range.start + u64::from(span.start);
                while passages.get(passage.get() + 1).is_some_and(|next| next.offset <= start) {
                    passage = passage + 1;
                }
                all.push(Mention { entity, part: id, passage, start, length });
                counts[entity.0 as usize] += 1;
            }
        }
        let mut by_entity: Vec<Vec<Mention>> = counts.into_iter().map(Vec::with_capacity).collect();
        all.iter().for_each(|mention| by_entity[mention.entity.0 as usize].push(*mention));
        Ok(Self { all, by_entity })
    }

    pub fn of(&self, entity: EntityId) -> &[Mention] {
        self.by_entity.get(entity.0 as usize).map_or(&[], Vec::as_slice)
    }

    /// An entity's mentions, a list for each document that has any.
    pub fn by_part(&self, entity: EntityId) -> impl Iterator<Item = &[Mention]> {
        self.of(entity).chunk_by(|a, b| a.part == b.part)
    }

    /// The shortest stretch that names both in the passage where `site` does.
    pub fn closest(&self, one: EntityId, other: EntityId, site: Site) -> Site {
        let from_site = |id| {
            let mentions = self.of(id);
            &mentions[mentions.partition_point(|mention| {
                (mention.part, mention.start) < (site.part, site.start)
            })..]
        };
        shared(from_site(one), from_site(other)).next().unwrap_or(site)
    }

    /// For each passage that names both, in reading order, the shortest stretch that does.
    pub fn shared(&self, one: EntityId, other: EntityId) -> impl Iterator<Item = Site> {
        shared(self.of(one), self.of(other))
    }
}

fn shared<'a>(mut few: &'a [Mention], mut many: &'a [Mention]) -> impl Iterator<Item = Site> {
    if few.len() > many.len() {
        std::mem::swap(&mut few, &mut many);
    }
    few.chunk_by(|a, b| a.span() == b.span()).filter_map(move |ours| {
        let passed = many.iter().take_while(|mention| mention.span() < ours[0].span()).count();
        many = &many[passed..];
        let theirs = many.iter().take_while(|mention| mention.span() == ours[0].span());
        let stretches =
            theirs.flat_map(|their| ours.iter().map(|our| our.site().through(their.site())));
        stretches.min_by_key(|site| site.end - site.start)
    })
}
