//! `relations`: what links two entities, and the passages that they share.

use inkdex_cast::Speech;
use inkdex_query::{Call, Details, Exploration, Item, Operation, Page, QueryError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialogue::SpeechDetails;
use crate::details::EntityDetails;
use crate::model::{Edge, EdgeKind, EntityId, Node, Site, Stories, Story};
use crate::view::{BRIEF, FULL, StoryView};

/// How many of the things that two say to each other are shown. `dialogue` has them all.
const MOST_SPEECHES: usize = 4;

enum Tie<'a> {
    /// A sentence that says what one is to the other, with its chapter.
    Told(usize, &'a inkdex_cast::Tie),
    Speech(usize, &'a Speech),
    Edge(&'a Edge),
    /// A fact or hook that names both.
    Record(EntityId),
    Passage(Site),
}

/// The ties of the entity that the query names.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Relations {
    /// The second entity of `relations` or `scenes`; the listener of `dialogue`.
    #[schemars(length(max = 2048))]
    pub other: Option<String>,
}

/// What a result of `relations` adds.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TieDetails {
    #[serde(flatten)]
    entity: EntityDetails,
    #[serde(skip_serializing_if = "Option::is_none")]
    shared_passages: Option<u32>,
    #[serde(flatten)]
    speech: SpeechDetails,
}

impl Details for TieDetails {}

impl Operation<Stories> for Relations {
    const NAME: &str = "relations";
    const SUMMARY: &str =
        "gives what query and other are and say to each other, and their shared passages.";
    type Details = TieDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<TieDetails>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let story = &*view.story;
        let of_entity = |entity| TieDetails { entity, ..Default::default() };
        let one = match view.one_entity(&request.query, request.limit)? {
            Ok(one) => one,
            Err(answer) => return Ok(answer.map(of_entity)),
        };
        let edges = story.graph().edges_of(Node::Entity(one));
        let Some(other) = self.other.as_deref().filter(|other| !other.trim().is_empty()) else {
            let mut edges: Vec<_> = edges
                .filter(|edge| {
                    matches!((edge.source, edge.target), (Node::Entity(_), Node::Entity(_)))
                })
                .collect();
            edges.sort_by_key(|edge| edge.kind);
            let mut ties = told(story, one, None);
            ties.extend(edges.into_iter().map(Tie::Edge));
            let answer = Page::of(request, &ties, BRIEF, |tie, size| match tie {
                Tie::Edge(edge) => edge_item(view, edge, 1.0, size),
                _ => item(view, tie, size * 2),
            })?;
            return Ok(answer.or_explain(
                "It shares no passage with another entity, and no sheet links it to one.",
            ));
        };
        let other = match view.one_entity(other, request.limit)? {
            Ok(other) => other,
            Err(answer) => return Ok(answer.map(of_entity)),
        };
        let (met, stated): (Vec<&Edge>, Vec<&Edge>) = edges
            .filter(|edge| edge.other_end(Node::Entity(one)) == Node::Entity(other))
            .partition(|edge| edge.kind == EdgeKind::AppearsWith);
        let about_other: Vec<EntityId> = story.naming(other).collect();
        let records = story
            .naming(one)
            .filter(|id| about_other.contains(id) && !story.entity(*id).is_nameable());
        let mut passages = story.mentions.shared(one, other).map(Tie::Passage);
        let mut ties = told(story, one, Some(other));
        ties.extend(said(story, [one, other])?);
        // What sheets state follows the earliest passage, ahead of the many later ones.
        ties.extend(met.into_iter().map(Tie::Edge).chain(passages.next()));
        ties.extend(
            stated.into_iter().map(Tie::Edge).chain(records.map(Tie::Record)).chain(passages),
        );
        let answer = Page::of(request, &ties, FULL, |tie, size| item(view, tie, size))?;
        Ok(answer.or_explain("The two share no passage, and no sheet links them. `neighborhood` shows who stands between."))
    }
}

/// What the prose says that one is to others, or to `other`, and they to the one.
fn told(story: &Story, one: EntityId, other: Option<EntityId>) -> Vec<Tie<'_>> {
    let (Some(one), None | Some(Some(_))) =
        (story.entry_of(one), other.map(|it| story.entry_of(it)))
    else {
        return Vec::new();
    };
    let ties = story.book.ties(one, other.and_then(|it| story.entry_of(it))).into_iter();
    ties.map(|(chapter, tie)| Tie::Told(chapter, tie)).collect()
}

/// The first things that two say to each other, and the last.
fn said(story: &Story, two: [EntityId; 2]) -> Result<Vec<Tie<'_>>, QueryError> {
    let is_theirs = |speech: &&Speech| {
        let parts = [speech.speaker, speech.listener].map(|it| it.map(|it| story.entity_of(it)));
        two[0] != two[1] && two.iter().all(|&id| parts.contains(&Some(id)))
    };
    let chapters = story.prose_with(two, None)?;
    let all = || {
        chapters.iter().flat_map(|&chapter| {
            let speeches = story.book.reading(chapter).speeches.iter();
            speeches.filter(is_theirs).map(move |speech| (chapter, speech))
        })
    };
    let mut shown: Vec<_> = all().take(MOST_SPEECHES - 1).collect();
    shown.extend(all().next_back().filter(|last| !shown.contains(last)));
    Ok(shown.into_iter().map(|(chapter, speech)| Tie::Speech(chapter, speech)).collect())
}

fn edge_item(
    view: &StoryView,
    edge: &Edge,
    score: f64,
    size: usize,
) -> Result<Item<TieDetails>, QueryError> {
    let shared_passages = (edge.kind == EdgeKind::AppearsWith).then_some(edge.weight);
    Ok(view
        .edge_item(edge, score, size)?
        .with(TieDetails { shared_passages, ..Default::default() }))
}

fn item(view: &StoryView, tie: &Tie, size: usize) -> Result<Item<TieDetails>, QueryError> {
    let story = &*view.story;
    match *tie {
        Tie::Told(chapter, tie) => {
            let item = view.prose_item("tie", chapter, tie.sentence, Some(tie.certainty), 0)?;
            // A long sentence is shown around the word.
            let is_short = tie.sentence.range().len() <= size / 2;
            let site =
                story.prose_site(chapter, if is_short { tie.sentence } else { tie.span }, is_short);
            let [relative, holder] =
                [tie.relative, tie.holder].map(|it| &story.entity(story.entity_of(it)).name);
            let title = format!("{relative} is {holder}'s {}", tie.word);
            Ok(Item { title, score: 3.0, evidence: view.show(site, size / 2)?, ..item.plain() })
        }
        Tie::Speech(chapter, speech) => {
            let item = view.speech_item(chapter, speech, size / 3)?;
            Ok(Item {
                score: 2.5,
                ..item.map(|speech| TieDetails { speech, ..Default::default() })
            })
        }
        Tie::Edge(edge) => edge_item(view, edge, 2.0, size / 3),
        Tie::Record(id) => Ok(view
            .introduce(id, 1.5, size)?
            .map(|entity| TieDetails { entity, ..Default::default() })),
        Tie::Passage(site) => Ok(view.site_item(site, 1.0, size * 2 / 3)?.plain()),
    }
}
