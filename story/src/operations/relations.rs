//! `relations`: what links two entities, and the passages that they share.

use inkdex_query::{Call, Details, Exploration, Operation, Page, QueryError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::details::EntityDetails;
use crate::model::{Edge, EdgeKind, EntityId, Node, Site, Stories};
use crate::view::{BRIEF, FULL, StoryView};

enum Tie<'a> {
    Edge(&'a Edge),
    /// A fact or hook that names both.
    Record(EntityId),
    Passage(Site),
}

/// The ties of the entity that the query names.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Relations {
    /// For `relations`: the second entity.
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
}

impl Details for TieDetails {}

impl Operation<Stories> for Relations {
    const NAME: &str = "relations";
    const SUMMARY: &str =
        "gives the links and shared passages of query and other, the earliest first.";
    type Details = TieDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<TieDetails>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let story = &*view.story;
        let of_entity = |entity| TieDetails { entity, shared_passages: None };
        let edge_item = |edge: &Edge, score, size| {
            let shared_passages = (edge.kind == EdgeKind::AppearsWith).then_some(edge.weight);
            Ok(view
                .edge_item(edge, score, size)?
                .with(TieDetails { shared_passages, ..Default::default() }))
        };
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
            let answer = Page::of(request, &edges, BRIEF, |edge, size| edge_item(edge, 1.0, size))?;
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
        // What is stated follows the earliest passage, ahead of the many later ones.
        let mut ties: Vec<Tie> = met.into_iter().map(Tie::Edge).chain(passages.next()).collect();
        ties.extend(
            stated.into_iter().map(Tie::Edge).chain(records.map(Tie::Record)).chain(passages),
        );
        let answer = Page::of(request, &ties, FULL, |tie, size| match *tie {
            Tie::Edge(edge) => edge_item(edge, 2.0, size / 3),
            Tie::Record(id) => Ok(view.introduce(id, 1.5, size)?.map(of_entity)),
            Tie::Passage(site) => Ok(view.site_item(site, 1.0, size * 2 / 3)?.plain()),
        })?;
        Ok(answer.or_explain("The two share no passage, and no sheet links them. `neighborhood` shows who stands between."))
    }
}
