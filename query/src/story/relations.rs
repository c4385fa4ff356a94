//! `relations`: what links two entities, and the passages that they share.

use super::graph::{Edge, EdgeKind, Node};
use super::items::{BRIEF, FULL};
use super::{EntityId, Site, Story};
use crate::page::Page;
use crate::view::View;
use crate::{Exploration, ExploreRequest, QueryError};

enum Tie<'a> {
    Edge(&'a Edge),
    /// A fact or hook that names both.
    Record(EntityId),
    Passage(Site),
}

impl View<'_> {
    pub(crate) fn relations(
        &self,
        story: &Story,
        request: &ExploreRequest,
    ) -> Result<Exploration, QueryError> {
        let one = match self.one_entity(story, &request.query, request.limit)? {
            Ok(one) => one,
            Err(answer) => return Ok(answer),
        };
        let edges = story.graph().edges_of(Node::Entity(one));
        let Some(other) = request.other.as_deref().filter(|other| !other.trim().is_empty()) else {
            let mut edges: Vec<_> = edges
                .filter(|edge| {
                    matches!((edge.source, edge.target), (Node::Entity(_), Node::Entity(_)))
                })
                .collect();
            edges.sort_by_key(|edge| edge.kind);
            let answer = Page::of(request, &edges, BRIEF, |edge, size| {
                self.edge_item(story, edge, 1.0, size)
            })?;
            return Ok(answer.or_explain(
                "It shares no passage with another entity, and no sheet links it to one.",
            ));
        };
        let other = match self.one_entity(story, other, request.limit)? {
            Ok(other) => other,
            Err(answer) => return Ok(answer),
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
            Tie::Edge(edge) => self.edge_item(story, edge, 2.0, size / 3),
            Tie::Record(id) => self.introduce(story, id, 1.5, size),
            Tie::Passage(site) => self.site_item(story, site, 1.0, size * 2 / 3),
        })?;
        Ok(answer.or_explain("The two share no passage, and no sheet links them. `neighborhood` shows who stands between."))
    }
}
