//! A whole book at a glance, bounded however long it is: what a report draws.

mod axis;
mod people;

use std::ops::Range;

use inkdex_query::{
    Evidence, Exploration, Item, QueryError, Scope, View, ask_which_book, scope_of,
};
use inkdex_storage::Notice;
use inkdex_text::Code;

pub use self::axis::{ChapterSummary, Division};
pub use self::people::{Appearance, Meeting, Person};
use crate::details::HookDetails;
use crate::model::{Entity, EntityId, Stories, story_of};
use crate::sheets::Hook;
use crate::view::{BRIEF, FULL, StoryView};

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
    /// What `chapters` are.
    pub division: Division,
    /// Every chapter, or what stands in for one, in reading order.
    pub chapters: Vec<ChapterSummary>,
    /// The book is shown only as far as the last of `chapters`.
    pub is_cut: bool,
    /// The notice of manuscript that could not be read, if there is any.
    pub unread: Option<Notice>,
    /// Runs of equally many chapters, as indexes into `chapters`.
    pub stretches: Vec<Range<usize>>,
    /// Finer runs, each shown by its longest chapter.
    pub samples: Vec<Sample>,
    /// The most mentioned people.
    pub people: Vec<Person>,
    /// How many people there are in all.
    pub cast_size: usize,
    /// How many quotations the book has.
    pub quotations: usize,
    /// How many of them have no known speaker.
    pub unattributed: usize,
    /// The ties among `people`, the strongest first.
    pub meetings: Vec<Meeting>,
    /// The first hooks, open ones first.
    pub hooks: Vec<HookCourse>,
    /// How many hooks there are in all.
    pub hook_count: usize,
}

/// A run of chapters, shown by the longest of them.
pub struct Sample {
    /// The chapters, as indexes into the overview's.
    pub run: Range<usize>,
    /// The index of the longest.
    pub longest: usize,
    /// How it starts.
    pub opening: Evidence,
}

/// A hook and the chapters that touch it.
pub struct HookCourse {
    /// The hook.
    pub entity: Item<HookDetails>,
    /// What the sheet calls it, in full.
    pub label: String,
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
    let several = match scope_of(view, path, until_chapter)? {
        Ok(scope) => match story_of(view, stories, &scope)? {
            Ok(story) => return overview_of(&StoryView { view, story }, &scope).map(Ok),
            Err(several) => several,
        },
        Err(several) => several,
    };
    ask_which_book(view, &several, 20).map(Err)
}

fn overview_of(view: &StoryView, scope: &Scope) -> Result<Overview, QueryError> {
    let story = &*view.story;
    let (division, chapters) = axis::divide(view, scope)?;
    let mut samples = Vec::new();
    for run in runs(chapters.len(), MOST_SAMPLES) {
        let longest = run.clone().max_by_key(|&it| chapters[it].words).unwrap_or(run.start);
        let opening = view.show(chapters[longest].start, BRIEF * 3 / 2)?;
        samples.push(Sample { run, longest, opening });
    }
    let stretches: Vec<_> = runs(chapters.len(), MOST_STRETCHES).collect();
    let width = stretches.first().map_or(1, Range::len);
    let (cast, hooks) = (story.cast(), story.hooks(None));
    let main = &cast[..cast.len().min(MOST_PEOPLE)];
    let speakers = people::quotations_by_speaker(story);
    let person = |&id: &EntityId| {
        let quotations = speakers.get(&Some(id)).copied().unwrap_or(0);
        people::person(view, id, &chapters, width, quotations)
    };
    let course = |(id, hook): &(EntityId, Hook)| {
        Ok(HookCourse {
            label: label(view, *id)?,
            entity: view.introduce(*id, 1.0, BRIEF * 3)?.with(hook.into()),
            echoed: hook.echoed.clone(),
        })
    };
    let book =
        story.chapters.first().and_then(|first| view.layout.book_of(story.part(first.part).file));
    Ok(Overview {
        title: book.map(|book| book.title.clone()).unwrap_or_default(),
        is_cut: story.is_cut,
        unread: scope.all_notices(view).find(|notice| notice.code == Code::ManuscriptNotRead),
        people: main.iter().map(person).collect::<Result<_, _>>()?,
        meetings: people::meetings(view, main)?,
        hooks: hooks.iter().take(MOST_HOOKS).map(course).collect::<Result<_, QueryError>>()?,
        cast_size: cast.len(),
        quotations: speakers.values().sum(),
        unattributed: speakers.get(&None).copied().unwrap_or(0),
        hook_count: hooks.len(),
        division,
        chapters,
        stretches,
        samples,
    })
}

/// A hook's title, unless that is the start of a long description or an id beside one.
fn label(view: &StoryView, hook: EntityId) -> Result<String, QueryError> {
    let Entity { name, definitions, .. } = view.story.entity(hook);
    let Some(first) = definitions.first() else { return Ok(name.clone()) };
    let text_of = |range: &Range<usize>| -> Result<String, QueryError> {
        Ok(view.show(view.story.site_in(first.part, range, true), FULL)?.excerpt.replace("**", ""))
    };
    let (declared, mut described) = (&first.declared, text_of(&first.declared.name_range)?);
    let is_id = name.contains(|c: char| c.is_ascii_digit()) && !name.contains(' ');
    // With no description, a record's gist ends with the payoff that it waits for. A cut hides that.
    if described == *name && declared.gist != declared.range && is_id && !view.story.is_cut {
        described = text_of(&declared.gist)?.rsplit(['|', '"']).next().unwrap_or_default().into();
    }
    Ok(match described.trim() {
        text if text.starts_with(name) => text.to_owned(),
        text if is_id && !text.is_empty() && !text.contains(name) => format!("{name} {text}"),
        _ => name.clone(),
    })
}
