//! The edges that a story's sheets and `[[links]]` state.

use foldhash::{HashMap, HashSet};
use inkdex_query::{QueryError, View};
use inkdex_storage::LinkKind;
use inkdex_text::paths::{name_of, stem_of};

use super::Story;
use super::build::part_text;
use super::entity::{EntityId, PartId};
use super::graph::{Edge, EdgeKind, Node};
use super::names::spelling_key;
use super::site::Site;
use crate::sheets;
use crate::sheets::Detail;

/// The edges from a card, fact or hook to whatever its text names, and from chapters to hooks.
pub(crate) fn follow_definitions(view: &View, story: &mut Story) -> Result<(), QueryError> {
    let mut edges = Vec::new();
    for (id, entity) in story.entities() {
        let Some(site) = story.definition(id, false) else { continue };
        let file = view.open(story.part(site.part).file)?;
        let text = view.snapshot.text(&file.detail, site.start..site.end)?;
        let mut named = HashSet::from_iter([id]);
        for (name, range) in story.matcher.find(&text) {
            if let [other] = story.owners[name][..]
                && story.is_shown(other)
                && named.insert(other)
            {
                let word = Site {
                    start: site.start + range.start as u64,
                    end: site.start + range.end as u64,
                    ..site
                };
                let site = if entity.is_nameable() { word } else { site };
                edges.push(Edge::new(
                    EdgeKind::Mentions,
                    Node::Entity(id),
                    Node::Entity(other),
                    site,
                ));
            }
        }
        if let Detail::Hook(hook) = entity.detail() {
            let planted = hook.planted.filter(|&at| at > 0).map(|at| (EdgeKind::Plants, at));
            let echoed = hook.echoed.iter().map(|&position| (EdgeKind::Echoes, position));
            for (kind, position) in planted
                .into_iter()
                .chain(echoed)
                .chain(hook.resolved.map(|at| (EdgeKind::Resolves, at)))
            {
                let chapter = story.chapter_at(position);
                edges.extend(chapter.map(|chapter| {
                    Edge::new(kind, Node::Entity(chapter.entity), Node::Entity(id), site)
                }));
            }
        }
    }
    story.stated = edges;
    Ok(())
}

/// The edges from a document to the entities that its `[[links]]` name.
pub(crate) fn follow_links(view: &View, story: &mut Story) -> Result<(), QueryError> {
    let mut cards: HashMap<String, EntityId> = HashMap::default();
    for (id, entity) in story.entities() {
        for card in
            entity.definitions.iter().filter(|card| card.declared.form == sheets::Form::Card)
        {
            cards
                .entry(spelling_key(stem_of(
                    &view.snapshot.files()[story.part(card.part).file].path,
                )))
                .or_insert(id);
        }
    }
    let (mut edges, mut unresolved) = (Vec::new(), Vec::new());
    let mut targets = (None, HashSet::default());
    for (id, part) in (0..).map(PartId).zip(&story.parts).filter(|(id, _)| !story.is_withheld(*id))
    {
        if targets.0 != Some(part.file) {
            // The reader knows which brackets are links, and which are in code.
            let file = view.open(part.file)?;
            let links = file.detail.note.iter().flat_map(|note| &note.links);
            let links = links.filter(|link| link.kind == LinkKind::Wiki && !link.embed);
            targets = (Some(part.file), links.map(|link| link.target.clone()).collect());
        }
        if targets.1.is_empty() {
            continue;
        }
        let (text, mut seen) = (part_text(view, part)?, HashSet::default());
        for (at, _) in text.match_indices("[[") {
            let inside =
                text[at + 2..].split(['|', '#', '\\', '[', ']']).next().unwrap_or_default();
            let name = name_of(inside).trim().trim_end_matches(".md");
            let key = spelling_key(name);
            if !targets.1.contains(inside.trim()) || !seen.insert(key.clone()) {
                continue;
            }
            let site = story.site_in(id, &(at..at + 2 + inside.len()), false);
            match (&story.named(name)[..], cards.get(&key)) {
                ([entity], _) | ([], Some(entity)) => {
                    edges.push(Edge::new(
                        EdgeKind::Mentions,
                        Node::Document(id),
                        Node::Entity(*entity),
                        site,
                    ));
                }
                _ => unresolved.push((key, site)),
            }
        }
    }
    story.stated.extend(edges);
    story.unresolved = unresolved;
    Ok(())
}
