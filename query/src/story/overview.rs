//! A whole book at a glance, bounded however long it is: what a report draws.

use std::ops::Range;

use super::graph::{EdgeKind, Node};
use super::items::BRIEF;
use super::{EntityId, Story};
use crate::view::View;
use crate::{Evidence, Item, QueryError};

const MOST_PEOPLE: usize = 30;
/// A longer book's chapters are taken several at a time.
const MOST_STRETCHES: usize = 125;
const MOST_HOOKS: usize = 200;

pub struct Overview {
    pub title: String,
    /// In reading order.
    pub chapters: Vec<ChapterSummary>,
    /// Runs of equally many chapters, as indexes into `chapters`.
    pub stretches: Vec<Range<usize>>,
    /// The most mentioned of `cast_size`.
    pub people: Vec<Person>,
    pub cast_size: usize,
    /// Between any two of `people`, the most frequent first.
    pub meetings: Vec<Meeting>,
    /// The first of `hook_count`, open ones first.
    pub hooks: Vec<HookCourse>,
    pub hook_count: usize,
}

pub struct ChapterSummary {
    pub position: u32,
    pub words: u64,
    pub opening: Evidence,
}

pub struct Person {
    pub entity: Item,
    pub appearances: Vec<Appearance>,
}

pub struct Appearance {
    pub stretch: usize,
    pub mentions: usize,
    pub first: Evidence,
}

pub struct Meeting {
    /// Indexes into `people`.
    pub between: [usize; 2],
    pub passages: u32,
    pub first: Evidence,
}

pub struct HookCourse {
    pub entity: Item,
    /// Chapter positions.
    pub echoed: Vec<u32>,
}

impl View<'_> {
    pub(crate) fn overview(&self, story: &Story) -> Result<Overview, QueryError> {
        let mut chapters = Vec::new();
        for chapter in &story.chapters {
            let opening = self.show(story, story.opening(chapter.part), BRIEF * 3 / 2)?;
            chapters.push(ChapterSummary {
                position: story.position_of(chapter),
                words: chapter.words,
                opening,
            });
        }
        let width = chapters.len().div_ceil(MOST_STRETCHES).max(1);
        let stretches = (0..chapters.len())
            .step_by(width)
            .map(|start| start..chapters.len().min(start + width))
            .collect();
        let (cast, hooks) = (story.cast(), story.hooks(None));
        let main = &cast[..cast.len().min(MOST_PEOPLE)];
        let course = |(id, hook): &(EntityId, crate::sheets::Hook)| {
            Ok(HookCourse {
                entity: self.introduce(story, *id, 1.0, BRIEF * 3)?,
                echoed: hook.echoed.clone(),
            })
        };
        let book = story
            .chapters
            .first()
            .map(|first| &self.books.all()[self.books.index_of(story.part(first.part).file)]);
        Ok(Overview {
            title: book.map(|book| book.title.clone()).unwrap_or_default(),
            people: main
                .iter()
                .map(|&id| self.person(story, id, width))
                .collect::<Result<_, _>>()?,
            meetings: self.meetings(story, main)?,
            hooks: hooks.iter().take(MOST_HOOKS).map(course).collect::<Result<_, QueryError>>()?,
            cast_size: cast.len(),
            hook_count: hooks.len(),
            chapters,
            stretches,
        })
    }

    fn person(&self, story: &Story, id: EntityId, width: usize) -> Result<Person, QueryError> {
        let first = story.chapters.first().map_or(0, |chapter| story.position_of(chapter));
        let stretch_of =
            |part| story.part(part).position.map(|position| (position - first) as usize / width);
        let mut appearances = Vec::new();
        for mentions in
            story.mentions.of(id).chunk_by(|a, b| stretch_of(a.part) == stretch_of(b.part))
        {
            if let Some(stretch) = stretch_of(mentions[0].part) {
                let first = self.show(story, mentions[0].site(), BRIEF)?;
                appearances.push(Appearance { stretch, mentions: mentions.len(), first });
            }
        }
        Ok(Person { entity: self.introduce(story, id, 1.0, BRIEF * 3)?, appearances })
    }

    fn meetings(&self, story: &Story, people: &[EntityId]) -> Result<Vec<Meeting>, QueryError> {
        let mut meetings = Vec::new();
        for (one, &id) in people.iter().enumerate() {
            let node = Node::Entity(id);
            for edge in
                story.graph().edges_of(node).filter(|edge| edge.kind == EdgeKind::AppearsWith)
            {
                if let Some(other) = people[..one]
                    .iter()
                    .position(|&other| Node::Entity(other) == edge.other_end(node))
                {
                    let first = self.hop(story, edge, node, BRIEF)?.evidence;
                    meetings.push(Meeting { between: [other, one], passages: edge.weight, first });
                }
            }
        }
        meetings.sort_by_key(|meeting| (std::cmp::Reverse(meeting.passages), meeting.between));
        Ok(meetings)
    }
}
