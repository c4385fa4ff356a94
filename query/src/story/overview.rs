//! A whole book at a glance, bounded however long it is: what a report draws.

use std::ops::Range;

use super::graph::{EdgeKind, Node};
use super::items::BRIEF;
use super::{EntityId, Story, StoryChapter};
use crate::view::View;
use crate::{Evidence, Item, QueryError};

const MOST_PEOPLE: usize = 30;
/// A longer book's chapters are taken several at a time.
const MOST_STRETCHES: usize = 125;
/// And past this many, one stands for several in the chart of lengths.
const MOST_SAMPLES: usize = 500;
const MOST_HOOKS: usize = 200;

pub struct Overview {
    pub title: String,
    /// In reading order.
    pub chapters: Vec<ChapterSummary>,
    /// Runs of equally many chapters, as indexes into `chapters`.
    pub stretches: Vec<Range<usize>>,
    /// Finer runs, each shown by its longest chapter.
    pub samples: Vec<Sample>,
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
}

pub struct Sample {
    pub run: Range<usize>,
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

/// `0..count` in at most `most` runs, all but the last of one length.
fn runs(count: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let width = count.div_ceil(most).max(1);
    (0..count).step_by(width).map(move |start| start..count.min(start + width))
}

impl View<'_> {
    pub(crate) fn overview(&self, story: &Story) -> Result<Overview, QueryError> {
        let summary = |chapter: &StoryChapter| ChapterSummary {
            position: story.position_of(chapter),
            words: chapter.words,
        };
        let chapters: Vec<_> = story.chapters.iter().map(summary).collect();
        let mut samples = Vec::new();
        for run in runs(chapters.len(), MOST_SAMPLES) {
            let Some(longest) = story.chapters[run.clone()].iter().max_by_key(|it| it.words) else {
                continue;
            };
            let opening = self.show(story, story.opening(longest.part), BRIEF * 3 / 2)?;
            samples.push(Sample { run, words: longest.words, opening });
        }
        let stretches: Vec<_> = runs(chapters.len(), MOST_STRETCHES).collect();
        let width = stretches.first().map_or(1, Range::len);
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
            .and_then(|first| self.layout.book_of(story.part(first.part).file));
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
            samples,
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
