//! `neighborhood`: a bounded walk of the graph, with evidence for every hop.

use foldhash::HashSet;
use inkdex_query::{
    Call, Details, Evidence, Exploration, Item, Operation, Page, QueryError, find_span,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::details::EntityDetails;
use crate::model::{Edge, Node, Stories, Story};
use crate::view::{BRIEF, PathEvidence, StoryView};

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

/// A walk of the graph from the name or ref in the query.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Neighborhood {
    /// For `neighborhood`: how far to walk. Default 2.
    #[schemars(range(max = 3))]
    pub max_hops: Option<u32>,
}

/// What a result of `neighborhood` adds.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StepDetails {
    #[serde(flatten)]
    entity: EntityDetails,
    /// From the start of the walk: a ref, an edge kind, a ref, and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path_evidence: Option<Vec<PathEvidence>>,
}

impl Details for StepDetails {
    fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        self.path_evidence.iter().flatten().map(|hop| &hop.evidence)
    }
}

impl Operation<Stories> for Neighborhood {
    const NAME: &str = "neighborhood";
    const SUMMARY: &str = "walks the story graph from a name or ref.";
    type Details = StepDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<StepDetails>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let story = &*view.story;
        let name = request.query.trim();
        let span = find_span(view, name)?.and_then(|place| {
            let part = story.part_at(place).filter(|&part| !story.is_withheld(part))?;
            Some(Node::Span(part, place.passage))
        });
        let document = story.part_with_ref(name).filter(|&part| !story.is_withheld(part));
        let seed = match span.or(document.map(Node::Document)) {
            Some(node) => node,
            None => match view.one_entity(name, request.limit)? {
                Ok(id) => Node::Entity(id),
                Err(answer) => {
                    return Ok(answer.map(|entity| StepDetails { entity, ..Default::default() }));
                }
            },
        };
        let (steps, unwalked) = walk(story, seed, self.max_hops.unwrap_or(2).min(MOST_HOPS));
        let mut answer =
            Page::of(request, &steps, BRIEF, |step, size| step_item(view, &steps, step, size))?;
        answer.truncated |= unwalked > 0;
        answer.metrics.omitted_estimate += unwalked as u64;
        answer.metrics.visited_nodes = steps.len() as u64;
        answer.metrics.max_actual_hops = steps.last().map_or(0, |step| step.hops);
        Ok(answer)
    }
}

fn step_item(
    view: &StoryView,
    steps: &[Step],
    step: &Step,
    size: usize,
) -> Result<Item<StepDetails>, QueryError> {
    let score = if step.hops == 0 { 2.0 } else { 1.0 / f64::from(step.hops + 1) };
    let item = view.node_item(step.node, score, size)?;
    let (mut path, mut hops, mut came_by) =
        (vec![item.reference.clone()], Vec::new(), step.came_by);
    while let Some((before, edge)) = came_by {
        let from = steps[before].node;
        hops.insert(0, view.hop(edge, from, size)?);
        path.splice(0..0, [view.node_ref(from)?, <&str>::from(edge.kind).to_owned()]);
        came_by = steps[before].came_by;
    }
    Ok(item.map(|entity| StepDetails { entity, path: Some(path), path_evidence: Some(hops) }))
}
