//! `neighborhood`: a bounded walk of the graph, with evidence for every hop.

use foldhash::HashSet;

use super::Story;
use super::graph::{Edge, Node};
use super::items::BRIEF;
use crate::page::Page;
use crate::view::View;
use crate::{Exploration, ExploreRequest, Item, QueryError};

const MOST_HOPS: u32 = 3;
const MOST_EDGES_OF_A_NODE: usize = 64;
const MOST_NODES: usize = 512;

struct Step<'a> {
    node: Node,
    hops: u32,
    /// The step before, and the edge from it.
    came_by: Option<(usize, &'a Edge)>,
}

/// The nodes in the order of their distance, and how many edges the bounds left unwalked.
fn walk(story: &Story, seed: Node, most_hops: u32) -> (Vec<Step<'_>>, usize) {
    let mut steps = vec![Step { node: seed, hops: 0, came_by: None }];
    let (mut seen, mut unwalked, mut next) = (HashSet::from_iter([seed]), 0, 0);
    while let Some(&Step { node, hops, .. }) = steps.get(next).filter(|step| step.hops < most_hops)
    {
        let mut edges = story.graph().edges_of(node);
        for _ in 0..MOST_EDGES_OF_A_NODE {
            let Some(edge) = (steps.len() < MOST_NODES).then(|| edges.next()).flatten() else {
                break;
            };
            if seen.insert(edge.other_end(node)) {
                steps.push(Step {
                    node: edge.other_end(node),
                    hops: hops + 1,
                    came_by: Some((next, edge)),
                });
            }
        }
        unwalked += edges.len();
        next += 1;
    }
    (steps, unwalked)
}

impl View<'_> {
    pub(crate) fn neighborhood(
        &self,
        story: &Story,
        request: &ExploreRequest,
    ) -> Result<Exploration, QueryError> {
        let name = request.query.trim();
        let span = self.find_span(name)?.and_then(|place| {
            let part = story.part_at(place).filter(|&part| !story.is_withheld(part))?;
            Some(Node::Span(part, place.passage as u32))
        });
        let document = story.part_with_ref(name).filter(|&part| !story.is_withheld(part));
        let seed = match span.or(document.map(Node::Document)) {
            Some(node) => node,
            None => match self.one_entity(story, name, request.limit)? {
                Ok(id) => Node::Entity(id),
                Err(answer) => return Ok(answer),
            },
        };
        let (steps, unwalked) = walk(story, seed, request.max_hops.min(MOST_HOPS));
        let mut answer = Page::of(request, &steps, BRIEF, |step, size| {
            self.step_item(story, &steps, step, size)
        })?;
        answer.truncated |= unwalked > 0;
        answer.metrics.omitted_estimate += unwalked as u64;
        answer.metrics.visited_nodes = steps.len() as u64;
        answer.metrics.max_actual_hops = steps.last().map_or(0, |step| step.hops);
        Ok(answer)
    }

    fn step_item(
        &self,
        story: &Story,
        steps: &[Step],
        step: &Step,
        size: usize,
    ) -> Result<Item, QueryError> {
        let score = if step.hops == 0 { 2.0 } else { 1.0 / f64::from(step.hops + 1) };
        let mut item = self.node_item(story, step.node, score, size)?;
        let (mut path, mut hops, mut came_by) =
            (vec![item.reference.clone()], Vec::new(), step.came_by);
        while let Some((before, edge)) = came_by {
            let from = steps[before].node;
            hops.insert(0, self.hop(story, edge, from, size)?);
            path.splice(0..0, [self.node_ref(story, from)?, edge.kind.name().to_owned()]);
            came_by = steps[before].came_by;
        }
        (item.details.path, item.details.path_evidence) = (Some(path), Some(hops));
        Ok(item)
    }
}
