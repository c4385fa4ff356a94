//! `timeline`: the chapters in order, an entity's way through them, or how things stand in one.

use inkdex_query::{Call, Exploration, Operation, Page, QueryError};
use inkdex_storage::Notice;
use inkdex_text::{Code, fold};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::details::{ChapterDetails, EntityDetails};
use crate::model::{Edge, EntityId, Mention, Stories, Story, StoryChapter, draft_notices};
use crate::sheets::Detail;
use crate::view::{BRIEF, StoryView};

enum Entry<'a> {
    Entity(EntityId),
    /// A chapter with the mentions in it of the entity that was asked about.
    Appearance(&'a StoryChapter, &'a [Mention]),
    Order(Edge),
}

/// The chapters, or the course through them of the entity that the query names.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// A chapter's position in reading order (from 1; a prologue is 0), or a label such as "Chapter 23".
    #[schemars(range(max = 1_000_000))]
    pub target_chapter: Option<u32>,
}

impl Operation<Stories> for Timeline {
    const NAME: &str = "timeline";
    const SUMMARY: &str = "lists the chapters with their word counts, or the appearances of the entity named; \
        with targetChapter, the facts that hold there.";
    const IS_IN_READING_ORDER: bool = true;
    type Details = EntityDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<EntityDetails>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let story = &*view.story;
        let (name, target) = (request.query.trim(), self.target_chapter);
        if story.chapters.is_empty() {
            return Ok(Exploration::default().or_explain("No chapters were found here. Set `chapter_pattern` in inkdex.toml if there are some."));
        }
        story.check_chapter(target)?;
        let words = fold(name);
        let is_titled = |chapter: &&StoryChapter| {
            fold(&story.entity(chapter.entity).name).contains(&words)
                || story.reference(chapter.entity) == name
        };
        let titled: Vec<&StoryChapter> = story.chapters.iter().filter(is_titled).collect();
        let has_course = |id: &EntityId| {
            story.entity(*id).is_nameable() || matches!(story.entity(*id).detail(), Detail::Hook(_))
        };
        let mut entries = if story.named(name).iter().any(has_course) || titled.is_empty() {
            match view.one_entity(name, request.limit)? {
                Ok(id) => course(story, id),
                Err(answer) => return Ok(answer),
            }
        } else {
            titled.iter().map(|chapter| Entry::Entity(chapter.entity)).collect()
        };
        if let Some(position) = target {
            if name.is_empty() {
                let pairs = story.chapters.array_windows().filter(|pair| {
                    pair.iter().any(|chapter| story.position_of(chapter) == position)
                });
                entries.extend(
                    pairs.map(|[before, after]| Entry::Order(story.precedes(before, after))),
                );
                entries.extend(
                    story
                        .entities()
                        .map(|(id, _)| id)
                        .filter(|&id| story.holds_at(id, position))
                        .map(Entry::Entity),
                );
            }
            entries.retain(|entry| match *entry {
                Entry::Entity(id) => {
                    story.chapter_of(id).map_or(story.holds_at(id, position), |chapter| {
                        story.position_of(chapter) == position
                    })
                }
                Entry::Appearance(chapter, _) => story.position_of(chapter) == position,
                Entry::Order(_) => true,
            });
        }
        let mut answer = Page::of(request, &entries, BRIEF, |entry, size| match entry {
            Entry::Entity(id) => view.introduce(
                *id,
                0.0,
                if story.chapter_of(*id).is_some() { size / 2 } else { size * 2 },
            ),
            Entry::Order(edge) => Ok(view.edge_item(edge, 0.0, size / 2)?.plain()),
            Entry::Appearance(chapter, mentions) => {
                let item =
                    story.entity_item(chapter.entity, 0.0, view.show(mentions[0].site(), size)?);
                let mention_count = Some(mentions.len() as u64);
                Ok(item.with(EntityDetails::Chapter(ChapterDetails {
                    word_count: chapter.words,
                    mention_count,
                })))
            }
        })?;
        if !entries.is_empty() {
            let words: u64 = story.chapters.iter().map(|chapter| chapter.words).sum();
            let message = format!(
                "Time is chapter order. The book has {} chapters and {words} words.",
                story.chapters.len()
            );
            answer.diagnostics.push(Notice::new(Code::TimelineProjection, message));
        }
        answer.diagnostics.extend(draft_notices(view, call.scope.until_chapter)?);
        Ok(answer.or_explain("It appears in no chapter that was asked for."))
    }
}

/// An entity's appearances and the dated facts about it, or the chapters of a hook, in order.
fn course(story: &Story, id: EntityId) -> Vec<Entry<'_>> {
    let mut entries: Vec<(u32, Entry)> = Vec::new();
    let position = |mention: &Mention| story.part(mention.part).position;
    for mentions in story.mentions.of(id).chunk_by(|a, b| position(a) == position(b)) {
        let chapter = position(&mentions[0]).and_then(|position| story.chapter_at(position));
        entries.extend(
            chapter
                .map(|chapter| (story.position_of(chapter), Entry::Appearance(chapter, mentions))),
        );
    }
    if let Detail::Hook(hook) = story.entity(id).detail() {
        entries.extend(hook.chapters().filter_map(|position| {
            Some((position, Entry::Entity(story.chapter_at(position)?.entity)))
        }));
    }
    for record in story.naming(id).chain([id]) {
        if let Detail::Dated(dated) = story.entity(record).detail() {
            entries.push((dated.from, Entry::Entity(record)));
        }
    }
    entries.sort_by_key(|&(position, _)| position);
    entries.into_iter().map(|(_, entry)| entry).collect()
}
