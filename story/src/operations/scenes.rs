//! `scenes`: who speaks in each scene, who is present, and who is only mentioned.

use inkdex_cast::{EntryId, Scene};
use inkdex_query::{Call, Details, Exploration, Item, Operation, Page, QueryError, find_span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Stories, Story};
use crate::view::{BRIEF, StoryView};

/// Each divides the names of a query.
const DIVIDERS: [char; 5] = [',', '，', '、', ';', '&'];

/// The scenes that hold the people whom the query names, or the span whose ref it is.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scenes {
    /// One more who must be there.
    pub other: Option<String>,
    /// Only this chapter, by its position.
    pub target_chapter: Option<u32>,
}

/// What a result of `scenes` adds, unless it is a name to choose from.
#[derive(Default, Serialize, JsonSchema)]
pub struct SceneDetails {
    #[serde(flatten)]
    presence: Option<Presence>,
}

/// Who is in a scene, the most active first.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Presence {
    /// Those who speak.
    speaking: Vec<String>,
    /// Those who act or are spoken to, and say nothing.
    present: Vec<String>,
    /// Those who are only named.
    mentioned: Vec<String>,
    /// The line on which the scene ends. Its evidence is its opening.
    last_line: u64,
}

impl Operation<Stories> for Scenes {
    const NAME: &str = "scenes";
    const SUMMARY: &str =
        "says who speaks, is present or is mentioned: by targetChapter, names or a span's ref.";
    const IS_IN_READING_ORDER: bool = true;
    type Details = SceneDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<Self::Details>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let (story, query) = (&*view.story, request.query.trim());
        let scenes = if query.starts_with("span:") {
            around(view, query)?
        } else {
            let is_one_name = !story.named(query).is_empty();
            let names = query.split(|it| !is_one_name && DIVIDERS.contains(&it));
            let names = names
                .flat_map(|name| name.splitn(if is_one_name { 1 } else { usize::MAX }, " and "));
            let names: Vec<_> = names.chain(self.other.as_deref()).collect();
            let people: Vec<_> = match view.people(&names, request.limit)? {
                Ok(people) => people.into_iter().flatten().collect(),
                Err(answer) => return Ok(answer.map(|_| SceneDetails::default())),
            };
            let mut scenes =
                scenes_of(story, story.prose_with(people.iter().copied(), self.target_chapter)?);
            scenes.retain(|(_, scene)| {
                let there = || scene.speaking.iter().chain(&scene.present);
                people.iter().all(|&id| there().any(|&entry| story.entity_of(entry) == id))
            });
            scenes
        };
        let answer = Page::of(request, &scenes, BRIEF, |&(chapter, scene), size| {
            item(view, chapter, scene, size)
        })?;
        Ok(answer.or_explain("No such scene was found. `timeline` and `relations` also show where somebody is only mentioned."))
    }
}

impl Details for SceneDetails {}

fn scenes_of(story: &Story, chapters: impl IntoIterator<Item = usize>) -> Vec<(usize, &Scene)> {
    let readings = story.book.readings(chapters.into_iter()).into_iter();
    readings.flat_map(|(chapter, it)| it.scenes.iter().map(move |scene| (chapter, scene))).collect()
}

/// The scenes that a span lies in.
fn around<'a>(view: &'a StoryView, span_ref: &str) -> Result<Vec<(usize, &'a Scene)>, QueryError> {
    let story = &*view.story;
    let Some(place) = find_span(view, span_ref)? else { return Ok(Vec::new()) };
    let passage = view.open(place.file)?.detail.passage_range(place.passage);
    let mut scenes =
        scenes_of(story, story.part_at(place).and_then(|part| story.prose_number(part)));
    scenes.retain(|&(chapter, scene)| {
        let site = story.prose_site(chapter, scene.span, true);
        site.start < passage.end && passage.start < site.end
    });
    Ok(scenes)
}

fn item(
    view: &StoryView,
    chapter: usize,
    scene: &Scene,
    size: usize,
) -> Result<Item<SceneDetails>, QueryError> {
    let story = &*view.story;
    let titles =
        |entries: &[EntryId]| entries.iter().filter_map(|&it| story.title_of(it)).collect();
    let site = story.prose_site(chapter, scene.span, true);
    let file = view.open(story.part(site.part).file)?;
    let end = site.end.min(file.detail.contiguous_range(site.start).end);
    let length = view.snapshot.text(&file.detail, site.start..end)?.trim_end().len();
    let presence = Presence {
        speaking: titles(&scene.speaking),
        present: titles(&scene.present),
        mentioned: titles(&scene.mentioned),
        last_line: view.line_at(&file, site.start + length as u64)?,
    };
    Ok(view
        .prose_item("scene", chapter, scene.span, None, size)?
        .with(SceneDetails { presence: Some(presence) }))
}
