//! A whole book at a glance, bounded however long it is: what a report draws.

use std::ops::Range;

use inkdex_query::{Evidence, Exploration, Item, QueryError, View, ask_which_book, scope_of};

use crate::details::{HookDetails, NameDetails};
use crate::model::{EdgeKind, EntityId, Node, Stories, StoryChapter, story_of};
use crate::sheets::Hook;
use crate::view::{BRIEF, StoryView};

const MOST_PEOPLE: usize = 30;
/// A longer book's chapters are taken several at a time.
const MOST_STRETCHES: usize = 125;
/// And past this many, one stands for several in the chart of lengths.
const MOST_SAMPLES: usize = 500;
const MOST_HOOKS: usize = 200;

/// What a report draws of one book.
pub struct Overview {
    /// The book's title; empty if only the work's folder could name it.
    pub title: String,
    /// Every chapter, in reading order.
    pub chapters: Vec<ChapterSummary>,
    /// Runs of equally many chapters, as indexes into `chapters`.
    pub stretches: Vec<Range<usize>>,
    /// Finer runs, each shown by its longest chapter.
    pub samples: Vec<Sample>,
    /// The most mentioned people.
    pub people: Vec<Person>,
    /// How many people there are in all.
    pub cast_size: usize,
    /// The ties among `people`, the strongest first.
    pub meetings: Vec<Meeting>,
    /// The first hooks, open ones first.
    pub hooks: Vec<HookCourse>,
    /// How many hooks there are in all.
    pub hook_count: usize,
}

/// A chapter's place and size.
pub struct ChapterSummary {
    /// Its place in reading order.
    pub position: u32,
    /// Its length.
    pub words: u64,
}

/// A run of chapters, shown by the longest of them.
pub struct Sample {
    /// The chapters, as indexes into the overview's.
    pub run: Range<usize>,
    /// The length of the longest.
    pub words: u64,
    /// How it starts.
    pub opening: Evidence,
}

/// Somebody of the cast, and where they appear.
pub struct Person {
    /// Who they are.
    pub entity: Item<NameDetails>,
    /// One for each stretch that names them.
    pub appearances: Vec<Appearance>,
}

/// A person's mentions in one stretch of chapters.
pub struct Appearance {
    /// An index into the overview's stretches.
    pub stretch: usize,
    /// How many there are.
    pub mentions: usize,
    /// The earliest.
    pub first: Evidence,
}

/// Two people who are named in the same passages.
pub struct Meeting {
    /// The two, as indexes into the overview's people.
    pub between: [usize; 2],
    /// How many they share.
    pub passages: u32,
    /// The earliest.
    pub first: Evidence,
}

/// A hook and the chapters that touch it.
pub struct HookCourse {
    /// The hook.
    pub entity: Item<HookDetails>,
    /// The positions of the chapters that echo it.
    pub echoed: Vec<u32>,
}

/// `0..count` in at most `most` runs, all but the last of one length.
fn runs(count: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let width = count.div_ceil(most).max(1);
    (0..count).step_by(width).map(move |start| start..count.min(start + width))
}

/// The whole of one book at a glance, or else the books to choose from.
pub fn overview(
    view: &View,
    stories: &Stories,
    path: Option<&str>,
    until_chapter: Option<u32>,
) -> Result<Result<Overview, Exploration>, QueryError> {
    let story = match scope_of(view, path, until_chapter)? {
        Ok(scope) => story_of(view, stories, &scope)?,
        Err(several) => Err(several),
    };
    match story {
        Ok(story) => overview_of(&StoryView { view, story }).map(Ok),
        Err(several) => ask_which_book(view, &several, 20).map(Err),
    }
}

fn overview_of(view: &StoryView) -> Result<Overview, QueryError> {
    let story = &*view.story;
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
        let opening = view.show(story.opening(longest.part), BRIEF * 3 / 2)?;
        samples.push(Sample { run, words: longest.words, opening });
    }
    let stretches: Vec<_> = runs(chapters.len(), MOST_STRETCHES).collect();
    let width = stretches.first().map_or(1, Range::len);
    let (cast, hooks) = (story.cast(), story.hooks(None));
    let main = &cast[..cast.len().min(MOST_PEOPLE)];
    let course = |(id, hook): &(EntityId, Hook)| {
        Ok(HookCourse {
            entity: view.introduce(*id, 1.0, BRIEF * 3)?.with(hook.into()),
            echoed: hook.echoed.clone(),
        })
    };
    let book =
        story.chapters.first().and_then(|first| view.layout.book_of(story.part(first.part).file));
    Ok(Overview {
        title: book.map(|book| book.title.clone()).unwrap_or_default(),
        people: main.iter().map(|&id| person_of(view, id, width)).collect::<Result<_, _>>()?,
        meetings: meetings_of(view, main)?,
        hooks: hooks.iter().take(MOST_HOOKS).map(course).collect::<Result<_, QueryError>>()?,
        cast_size: cast.len(),
        hook_count: hooks.len(),
        chapters,
        stretches,
        samples,
    })
}

fn person_of(view: &StoryView, id: EntityId, width: usize) -> Result<Person, QueryError> {
    let story = &*view.story;
    let first = story.chapters.first().map_or(0, |chapter| story.position_of(chapter));
    let stretch_of =
        |part| story.part(part).position.map(|position| (position - first) as usize / width);
    let mut appearances = Vec::new();
    for mentions in story.mentions.of(id).chunk_by(|a, b| stretch_of(a.part) == stretch_of(b.part))
    {
        if let Some(stretch) = stretch_of(mentions[0].part) {
            let first = view.show(mentions[0].site(), BRIEF)?;
            appearances.push(Appearance { stretch, mentions: mentions.len(), first });
        }
    }
    Ok(Person {
        entity: view.introduce(id, 1.0, BRIEF * 3)?.with(story.name_details(id)),
        appearances,
    })
}

fn meetings_of(view: &StoryView, people: &[EntityId]) -> Result<Vec<Meeting>, QueryError> {
    let story = &*view.story;
    let mut meetings = Vec::new();
    for (one, &id) in people.iter().enumerate() {
        let node = Node::Entity(id);
        for edge in story.graph().edges_of(node).filter(|edge| edge.kind == EdgeKind::AppearsWith) {
            if let Some(other) =
                people[..one].iter().position(|&other| Node::Entity(other) == edge.other_end(node))
            {
                let first = view.hop(edge, node, BRIEF)?.evidence;
                meetings.push(Meeting { between: [other, one], passages: edge.weight, first });
            }
        }
    }
    meetings.sort_by_key(|meeting| (std::cmp::Reverse(meeting.passages), meeting.between));
    Ok(meetings)
}
