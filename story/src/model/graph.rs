//! The edges of a story, each with the place that shows it.

use std::cmp::Reverse;

use foldhash::HashMap;
use inkdex_storage::{IndexRange, PassageIndex};

use super::entity::{EntityId, PartId};
use super::mentions::Mention;
use super::site::Site;
use super::{Story, StoryChapter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Node {
    Entity(EntityId),
    Document(PartId),
    /// A passage, by its number in its file.
    Span(PartId, PassageIndex),
}

/// What an edge means, in the order in which a node's edges are walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum EdgeKind {
    Plants,
    Echoes,
    Resolves,
    AppearsWith,
    Mentions,
    AppearsIn,
    Precedes,
    Contains,
}

/// A link between two nodes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub kind: EdgeKind,
    pub source: Node,
    pub target: Node,
    /// The earliest place that shows it. A `contains` edge has its document's start.
    pub site: Site,
    /// Mentions for `appears_in`, shared passages for `appears_with`.
    pub weight: u32,
}

impl Edge {
    pub fn new(kind: EdgeKind, source: Node, target: Node, site: Site) -> Self {
        Self { kind, source, target, site, weight: 1 }
    }

    pub fn other_end(&self, node: Node) -> Node {
        if self.source == node { self.target } else { self.source }
    }
}

pub(crate) struct Graph {
    edges: Vec<Edge>,
    /// Each node's edges: the strongest of each kind, then the second of each, and so on.
    around: HashMap<Node, Vec<u32>>,
}

impl Graph {
    pub fn new(story: &Story) -> Self {
        let mut edges = story.stated.clone();
        structure(story, &mut edges);
        appearances(story, &mut edges);
        meetings(story, &mut edges);
        edges.sort_by_key(|edge| (edge.kind, Reverse(edge.weight), edge.site));

        let mut ranked: HashMap<Node, Vec<(u32, u32)>> = HashMap::default();
        for (index, edge) in (0..).zip(&edges) {
            for node in [edge.source, edge.target] {
                let list = ranked.entry(node).or_default();
                let last = list.last().filter(|(_, last)| edges[*last as usize].kind == edge.kind);
                list.push((last.map_or(0, |(rank, _)| rank + 1), index));
            }
        }
        let in_turn = |(node, mut list): (Node, Vec<(u32, u32)>)| {
            list.sort();
            (node, list.into_iter().map(|(_, index)| index).collect())
        };
        Self { around: ranked.into_iter().map(in_turn).collect(), edges }
    }

    pub fn edges_of(&self, node: Node) -> impl ExactSizeIterator<Item = &Edge> {
        let indexes = self.around.get(&node).map_or(&[][..], Vec::as_slice);
        indexes.iter().map(|&index| &self.edges[index as usize])
    }
}

fn structure(story: &Story, edges: &mut Vec<Edge>) {
    for [before, after] in story.chapters.array_windows() {
        edges.push(story.precedes(before, after));
    }
    for (id, part) in (0..).map(PartId).zip(&story.parts).filter(|(id, _)| !story.is_withheld(*id))
    {
        let contains = |passage| {
            Edge::new(
                EdgeKind::Contains,
                Node::Document(id),
                Node::Span(id, passage),
                story.opening(id),
            )
        };
        edges.extend(part.passages.each().map(contains));
    }
}

fn appearances(story: &Story, edges: &mut Vec<Edge>) {
    for (id, entity) in story.entities() {
        let appears = |site: Site, weight| Edge {
            weight,
            ..Edge::new(EdgeKind::AppearsIn, Node::Entity(id), Node::Document(site.part), site)
        };
        // A chapter, a fact or a hook appears where it is written.
        let home = story.chapter_of(id).map(|chapter| story.opening(chapter.part));
        let home =
            home.or(story.definition(id, false)).filter(|site| !story.is_withheld(site.part));
        let is_named_there = |site: &Site| {
            entity.is_nameable()
                && story.mentions.of(id).iter().any(|mention| mention.part == site.part)
        };
        edges.extend(home.filter(|site| !is_named_there(site)).map(|site| appears(site, u32::MAX)));
        edges.extend(
            story.mentions.by_part(id).map(|found| appears(found[0].site(), found.len() as u32)),
        );
    }
}

fn meetings(story: &Story, edges: &mut Vec<Edge>) {
    let mut pairs: HashMap<(EntityId, EntityId), usize> = HashMap::default();
    let mut present = Vec::new();
    for passage in story.mentions.all.chunk_by(|a, b| a.span() == b.span()) {
        present.clear();
        present.extend(passage);
        present.sort_by_key(|mention: &&Mention| mention.entity);
        present.dedup_by_key(|mention| mention.entity);
        for (at, one) in present.iter().enumerate() {
            for other in &present[at + 1..] {
                let index = *pairs.entry((one.entity, other.entity)).or_insert_with(|| {
                    let site = one.site().through(other.site());
                    let edge = Edge::new(
                        EdgeKind::AppearsWith,
                        Node::Entity(one.entity),
                        Node::Entity(other.entity),
                        site,
                    );
                    edges.push(Edge { weight: 0, ..edge });
                    edges.len() - 1
                });
                edges[index].weight += 1;
            }
        }
    }
}

impl Story {
    pub(crate) fn precedes(&self, before: &StoryChapter, after: &StoryChapter) -> Edge {
        Edge::new(
            EdgeKind::Precedes,
            Node::Entity(before.entity),
            Node::Entity(after.entity),
            self.opening(after.part),
        )
    }

    /// The cards, facts and hooks whose text names an entity.
    pub fn naming(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        self.stated.iter().filter_map(move |edge| match (edge.kind, edge.source) {
            (EdgeKind::Mentions, Node::Entity(source)) if edge.target == Node::Entity(id) => {
                Some(source)
            }
            _ => None,
        })
    }
}
