//! A report's people: where each appears, what the prose tells of them, and whom they meet.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use inkdex_cast::{Facet, ProfileLine};
use inkdex_query::{Evidence, Item, QueryError};

use super::axis::{ChapterSummary, chapter_with};
use crate::details::NameDetails;
use crate::model::{EdgeKind, EntityId, Mention, Node, Site, Story};
use crate::view::{BRIEF, FULL, StoryView};

const PROFILE_LINES: usize = 10;

/// Somebody of the cast, and where they appear.
pub struct Person {
    /// Who they are. The evidence is their card, or else their first mention.
    pub entity: Item<NameDetails>,
    /// A sheet describes them.
    pub has_card: bool,
    /// One for each stretch that names them.
    pub appearances: Vec<Appearance>,
    /// The chapters that name them, as rising indexes into the overview's.
    pub chapters: Vec<usize>,
    /// How many quotations they speak.
    pub quotations: usize,
    /// The sentences that tell most of them, the most telling first.
    pub profile: Vec<(Facet, Evidence)>,
}

impl Person {
    /// The longest run of chapters that does not name them, between two that do.
    pub fn longest_absence(&self) -> Option<Range<usize>> {
        let gaps = self.chapters.array_windows().map(|&[before, after]| before + 1..after);
        gaps.filter(|gap| !gap.is_empty()).max_by_key(Range::len)
    }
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

/// How many quotations each person speaks. Those with no known speaker count under `None`.
pub(super) fn quotations_by_speaker(story: &Story) -> HashMap<Option<EntityId>, usize> {
    let mut counts = HashMap::default();
    for (_, reading) in story.book.readings(0..story.book.chapter_count()) {
        for speech in &reading.speeches {
            *counts.entry(speech.speaker.map(|it| story.entity_of(it))).or_default() += 1;
        }
    }
    counts
}

/// `width` is the number of chapters in a stretch.
pub(super) fn person(
    view: &StoryView,
    id: EntityId,
    chapters: &[ChapterSummary],
    width: usize,
    quotations: usize,
) -> Result<Person, QueryError> {
    let story = &*view.story;
    let placed = story.mentions.of(id).iter().map(|it| (chapter_with(chapters, it.site()), it));
    let placed: Vec<(usize, &Mention)> = placed.collect();
    let appearance = |mentions: &[(usize, &Mention)]| {
        let first = highlighted(view, mentions[0].1.site(), BRIEF, &[id])?;
        Ok(Appearance { stretch: mentions[0].0 / width, mentions: mentions.len(), first })
    };
    let appearances = placed.chunk_by(|a, b| a.0 / width == b.0 / width).map(appearance);
    let lines = story.entry_of(id).map(|entry| story.book.profile(entry)).unwrap_or_default();
    let told = |line: &ProfileLine| {
        let site = story.prose_site(line.chapter, view.profile_excerpt(line)?, true);
        Ok((line.facet, highlighted(view, site, FULL, &[id])?))
    };
    let introduction = story.introduction(id);
    let evidence = highlighted(view, introduction, BRIEF * 3, &[id])?;
    Ok(Person {
        entity: story.entity_item(id, 1.0, evidence).with(story.name_details(id)),
        has_card: introduction.is_whole,
        appearances: appearances.collect::<Result<_, QueryError>>()?,
        chapters: placed.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0).collect(),
        quotations,
        profile: lines.iter().take(PROFILE_LINES).map(told).collect::<Result<_, QueryError>>()?,
    })
}

pub(super) fn meetings(view: &StoryView, people: &[EntityId]) -> Result<Vec<Meeting>, QueryError> {
    let story = &*view.story;
    let mut meetings = Vec::new();
    for (one, &id) in people.iter().enumerate() {
        let node = Node::Entity(id);
        for edge in story.graph().edges_of(node).filter(|edge| edge.kind == EdgeKind::AppearsWith) {
            if let Some(other) =
                people[..one].iter().position(|&other| Node::Entity(other) == edge.other_end(node))
            {
                let site = story.mentions.closest(id, people[other], edge.site);
                let first = highlighted(view, site, BRIEF, &[id, people[other]])?;
                meetings.push(Meeting { between: [other, one], passages: edge.weight, first });
            }
        }
    }
    meetings.sort_by_key(|meeting| (Reverse(meeting.passages), meeting.between));
    Ok(meetings)
}

/// Evidence for a site, whose matches are the mentions of these people.
fn highlighted(
    view: &StoryView,
    site: Site,
    size: usize,
    people: &[EntityId],
) -> Result<Evidence, QueryError> {
    let story = &*view.story;
    let (shown, all) = (view.excerpt_range(site, size)?, &story.mentions.all);
    let first = all.partition_point(|it| (it.part, it.site().start) < (site.part, shown.start));
    let inside =
        all[first..].iter().take_while(|it| it.part == site.part && it.site().end <= shown.end);
    let theirs = inside.filter(|it| people.contains(&it.entity)).map(Mention::site);
    let matches =
        theirs.map(|it| (it.start - shown.start) as usize..(it.end - shown.start) as usize);
    let matches = matches.collect();
    Ok(Evidence { matches, ..view.evidence(&view.open(story.part(site.part).file)?, shown)? })
}
