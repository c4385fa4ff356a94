//! What a story knows that bears on a question: whom it names, and the sentences that tell of them.

use std::ops::Range;
use std::sync::Arc;

use inkdex_cast::Facet;
use inkdex_query::{Background, Lead, Presence, QueryError, Question, Subject, Topic, View};
use inkdex_storage::Place;

use super::Story;
use super::entity::EntityId;
use super::mentions::Mention;
use super::site::Site;

/// The most people of one question that are looked into.
const MOST_SUBJECTS: usize = 4;
/// How many of a subject's first and last passages are always looked at.
const ENDS: usize = 6;
/// How many sentences of one profile may lead to an answer.
const MOST_LINES: usize = 8;
const NARRATOR_WORDS: [&str; 3] = ["narrator", "叙述者", "敘述者"];

/// The facets of a profile that bear on a topic.
fn facets_of(topic: Topic) -> &'static [Facet] {
    match topic {
        Topic::Age => &[Facet::Age],
        Topic::Looks => &[Facet::Looks],
        Topic::Fate => &[Facet::Fate],
        Topic::Kin => &[Facet::Kin],
        Topic::Role => &[Facet::Role],
        Topic::Belongings => &[Facet::Has],
        Topic::Name | Topic::Amount | Topic::Speech | Topic::Beginning => &[],
    }
}

/// The background of the question that `text` asks.
pub(super) fn background(
    view: &View,
    story: &Arc<Story>,
    text: &str,
    question: &Question,
) -> Result<Background, QueryError> {
    let mut named = story.names_in(text);
    if let Some((id, typed)) = narrator_in(story, text) {
        named.retain(|(other, name)| *other != id && !name.eq_ignore_ascii_case(&typed));
        named.insert(0, (id, typed));
    }
    named.retain(|&(id, _)| story.is_shown(id) && !story.mentions.of(id).is_empty());
    named.truncate(MOST_SUBJECTS);
    let mut sites: Vec<(Site, f32)> = Vec::new();
    for &(id, _) in &named {
        let passages = story.mentions.of(id).chunk_by(|a, b| a.span() == b.span());
        let ends = passages.clone().take(ENDS).chain(passages.rev().take(ENDS));
        sites.extend(ends.map(|mentions| (mentions[0].site(), 0.0)));
        let facets: Vec<_> = question.topics.iter().flat_map(|&topic| facets_of(topic)).collect();
        let Some(entry) = story.entry_of(id).filter(|_| !facets.is_empty()) else { continue };
        let lines =
            story.book.profile(entry).into_iter().filter(|line| facets.contains(&&line.facet));
        for (line, rank) in lines.take(MOST_LINES).zip(0_u8..) {
            let promise = line.certainty / (1.0 + f32::from(rank) / 4.0);
            sites.push((story.prose_site(line.chapter, line.focus, false), promise));
        }
    }
    if let [(one, _), (other, _), ..] = named[..] {
        let is_beginning = question.asks(Topic::Beginning);
        let shared = story.mentions.shared(one, other).take(ENDS).zip(1_u8..);
        sites.extend(shared.map(|(site, rank)| (site, f32::from(is_beginning) / f32::from(rank))));
        if let Some((one, other)) =
            story.entry_of(one).zip(story.entry_of(other)).filter(|_| question.asks(Topic::Kin))
        {
            let ties = story.book.ties(one, Some(other)).into_iter();
            sites.extend(ties.map(|(chapter, tie)| {
                (story.prose_site(chapter, tie.span, false), 2.0 * tie.certainty)
            }));
        }
    }
    let lead = |(site, promise): (Site, f32)| {
        let file = view.open(story.part(site.part).file)?;
        let place = Place { file: file.index, passage: file.detail.passage_at(site.start) };
        Ok(Lead { place, offset: site.start, promise })
    };
    let subject = |(id, typed): (EntityId, String)| Subject {
        typed,
        names: story.entity(id).names().map(str::to_owned).collect(),
        holders: story.mentions.of(id).chunk_by(|a, b| a.span() == b.span()).count() as u32,
        presence: Box::new(Appearances { story: Arc::clone(story), id }),
    };
    Ok(Background {
        leads: sites.into_iter().map(lead).collect::<Result<_, QueryError>>()?,
        subjects: named.into_iter().map(subject).collect(),
    })
}

/// The book's "I", if a text speaks of the narrator, with the word for that.
fn narrator_in(story: &Story, text: &str) -> Option<(EntityId, String)> {
    let text = text.to_lowercase();
    let word = NARRATOR_WORDS.into_iter().find(|word| text.contains(word))?;
    Some((story.entity_of(story.book.chief_narrator()?), word.to_owned()))
}

/// One entity's mentions and speeches.
struct Appearances {
    story: Arc<Story>,
    id: EntityId,
}

impl Appearances {
    fn all(&self) -> &[Mention] {
        self.story.mentions.of(self.id)
    }
}

impl Presence for Appearances {
    fn mentions_in(&self, place: Place) -> (Range<usize>, usize) {
        let all = self.all();
        let Some(part) = self.story.part_at(place) else { return (0..0, all.len()) };
        let first = all.partition_point(|mention| mention.span() < (part, place.passage));
        let own = all[first..].iter().take_while(|mention| mention.span() == (part, place.passage));
        (first..first + own.count(), all.len())
    }

    fn named_in(&self, place: Place) -> Vec<Range<u64>> {
        let sites = self.all()[self.mentions_in(place).0].iter().map(Mention::site);
        sites.map(|site| site.start..site.end).collect()
    }

    fn speeches_in(&self, place: Place) -> Vec<Range<u64>> {
        let Self { story, id } = self;
        let chapter = story.part_at(place).and_then(|part| story.prose_number(part));
        let Some((chapter, entry)) = chapter.zip(story.entry_of(*id)) else { return Vec::new() };
        let own =
            story.book.reading(chapter).speeches.iter().filter(|it| it.speaker == Some(entry));
        own.map(|it| story.prose_site(chapter, it.span, false))
            .map(|site| site.start..site.end)
            .collect()
    }
}
