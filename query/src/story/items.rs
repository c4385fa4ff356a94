//! Turns entities, documents and edges into results with evidence.

use schemars::JsonSchema;
use serde::Serialize;

use super::graph::{Edge, EdgeKind, Node};
use super::{EntityId, HookStatus, Site, Story};
use crate::sheets::Detail;
use crate::view::View;
use crate::{Evidence, Item, QueryError, SourceKind, excerpt, reference};

/// Bytes of an excerpt in a list, and of one that answers a question.
pub(super) const BRIEF: usize = 200;
pub(super) const FULL: usize = 720;

/// What the story's operations add to a result. Chapters are given by position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aliases: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mention_count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_chapter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_chapter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word_count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_passages: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<HookStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planted_chapter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_advanced_chapter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_chapter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid_from_chapter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid_until_chapter: Option<u32>,
    /// From the start of a walk: a ref, an edge kind, a ref, and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path_evidence: Option<Vec<PathEvidence>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PathEvidence {
    pub edge_ref: String,
    pub edge_kind: &'static str,
    /// `outgoing` or `incoming`.
    pub direction: &'static str,
    pub source_ref: String,
    pub target_ref: String,
    pub source_kind: SourceKind,
    pub confidence: f64,
    pub evidence: Evidence,
}

impl Story {
    fn details(&self, id: EntityId) -> Details {
        let (entity, mentions) = (self.entity(id), self.mentions.of(id));
        let mut details = Details {
            word_count: self.chapter_of(id).map(|chapter| chapter.words),
            ..Details::default()
        };
        match entity.detail() {
            Detail::Hook(hook) => {
                (details.status, details.planted_chapter) = (Some(hook.status), hook.planted);
                (details.last_advanced_chapter, details.resolved_chapter) =
                    (hook.chapters().last(), hook.resolved);
            }
            Detail::Dated(dated) => {
                (details.valid_from_chapter, details.valid_until_chapter) =
                    (Some(dated.from), dated.until)
            }
            _ if entity.is_nameable() => {
                (details.aliases, details.mention_count) =
                    (Some(entity.aliases.clone()), Some(mentions.len() as u64));
                details.first_chapter =
                    mentions.first().and_then(|mention| self.part(mention.part).position);
                details.last_chapter =
                    mentions.last().and_then(|mention| self.part(mention.part).position);
            }
            _ => {}
        }
        details
    }

    pub fn entity_item(&self, id: EntityId, score: f64, evidence: Evidence) -> Item {
        let entity = self.entity(id);
        Item {
            reference: self.reference(id).to_owned(),
            kind: entity.kind.name().into(),
            title: entity.name.clone(),
            score,
            source_kind: entity.source_kind,
            confidence: entity.confidence,
            evidence,
            details: self.details(id),
        }
    }

    /// An edge that names found by rule make is no surer than they are.
    fn trust(&self, edge: &Edge) -> (SourceKind, f64) {
        let by_name = matches!(
            (edge.kind, edge.source),
            (EdgeKind::AppearsWith | EdgeKind::Mentions | EdgeKind::AppearsIn, Node::Entity(_))
        );
        let mut trust =
            (if by_name { SourceKind::Deterministic } else { SourceKind::Native }, 1.0_f64);
        for node in [edge.source, edge.target] {
            if let Node::Entity(id) = node {
                trust = (
                    trust.0.max(self.entity(id).source_kind),
                    trust.1.min(self.entity(id).confidence),
                );
            }
        }
        trust
    }
}

impl View<'_> {
    /// About `size` bytes of evidence for a site.
    pub(super) fn show(
        &self,
        story: &Story,
        site: Site,
        size: usize,
    ) -> Result<Evidence, QueryError> {
        let file = self.open(story.part(site.part).file)?;
        let contiguous = file.detail.contiguous_range(site.start);
        let passage = file.detail.passage_range(file.detail.passage_at(site.start));
        let bounds = if site.is_whole {
            site.start..site.end
        } else {
            passage.start..passage.end.max(site.end)
        };
        let text =
            self.snapshot.text(&file.detail, bounds.start..bounds.end.min(contiguous.end))?;
        let whole = excerpt::trim(&text, 0..text.len());
        let within = |offset: u64| ((offset - bounds.start) as usize).clamp(whole.start, whole.end);
        let core = within(site.start)..within(if site.is_whole { site.start } else { site.end });
        // A stretch keeps some of its sentence, however long it is itself.
        let size = if core.is_empty() { size } else { size.max(core.len() + size / 2) };
        let shown = excerpt::around(&text, whole, core, size);
        self.evidence(&file, bounds.start + shown.start as u64..bounds.start + shown.end as u64)
    }

    pub(super) fn introduce(
        &self,
        story: &Story,
        id: EntityId,
        score: f64,
        size: usize,
    ) -> Result<Item, QueryError> {
        Ok(story.entity_item(id, score, self.show(story, story.introduction(id), size)?))
    }

    pub(super) fn node_item(
        &self,
        story: &Story,
        node: Node,
        score: f64,
        size: usize,
    ) -> Result<Item, QueryError> {
        match node {
            Node::Entity(id) => self.introduce(story, id, score, size),
            Node::Document(id) => {
                let part = story.part(id);
                Ok(self.document_item(
                    &self.open(part.file)?,
                    part.document,
                    score,
                    self.show(story, story.opening(id), size)?,
                ))
            }
            Node::Span(id, passage) => {
                let file = self.open(story.part(id).file)?;
                let start = file.detail.passages[passage as usize].offset;
                self.site_item(
                    story,
                    Site { part: id, start, end: start, is_whole: false },
                    score,
                    size,
                )
            }
        }
    }

    pub(crate) fn document_item(
        &self,
        file: &crate::view::OpenFile,
        document: usize,
        score: f64,
        evidence: Evidence,
    ) -> Item {
        let described = &file.detail.documents[document].1;
        Item {
            reference: evidence.document_ref.clone(),
            kind: described.kind.name().into(),
            title: described.title.clone(),
            score,
            source_kind: SourceKind::Native,
            confidence: 1.0,
            evidence,
            details: Details::default(),
        }
    }

    /// The passage in which a site starts, shown around the site.
    pub(super) fn site_item(
        &self,
        story: &Story,
        site: Site,
        score: f64,
        size: usize,
    ) -> Result<Item, QueryError> {
        let file = self.open(story.part(site.part).file)?;
        self.passage_item(
            &file,
            file.detail.passage_at(site.start),
            score,
            self.show(story, site, size)?,
        )
    }

    pub(super) fn node_ref(&self, story: &Story, node: Node) -> Result<String, QueryError> {
        match node {
            Node::Entity(id) => Ok(story.reference(id).to_owned()),
            Node::Document(id) => Ok(story.part(id).reference.clone()),
            Node::Span(id, passage) => {
                self.span_ref(&self.open(story.part(id).file)?, passage as usize)
            }
        }
    }

    /// An edge as it is walked from `from`.
    pub(super) fn hop(
        &self,
        story: &Story,
        edge: &Edge,
        from: Node,
        size: usize,
    ) -> Result<PathEvidence, QueryError> {
        let (source_ref, target_ref) =
            (self.node_ref(story, edge.source)?, self.node_ref(story, edge.target)?);
        let evidence = match (edge.source, edge.target) {
            (_, Node::Span(..)) => self.node_item(story, edge.target, 0.0, size)?.evidence,
            (Node::Entity(one), Node::Entity(other)) if edge.kind == EdgeKind::AppearsWith => {
                self.show(story, story.mentions.closest(one, other, edge.site), size)?
            }
            _ => self.show(story, edge.site, size)?,
        };
        let (source_kind, confidence) = story.trust(edge);
        Ok(PathEvidence {
            edge_ref: reference("edge", &[&source_ref, &target_ref, edge.kind.name()]),
            edge_kind: edge.kind.name(),
            direction: if edge.source == from { "outgoing" } else { "incoming" },
            source_ref,
            target_ref,
            source_kind,
            confidence,
            evidence,
        })
    }

    /// An edge between two entities as a result of its own.
    pub(super) fn edge_item(
        &self,
        story: &Story,
        edge: &Edge,
        score: f64,
        size: usize,
    ) -> Result<Item, QueryError> {
        let name = |node| match node {
            Node::Entity(id) => story.entity(id).name.as_str(),
            _ => "",
        };
        let hop = self.hop(story, edge, edge.source, size)?;
        let shared_passages = (edge.kind == EdgeKind::AppearsWith).then_some(edge.weight);
        Ok(Item {
            reference: hop.edge_ref,
            kind: format!("{}-relation", hop.edge_kind),
            title: format!("{}: {} → {}", hop.edge_kind, name(edge.source), name(edge.target)),
            score,
            source_kind: hop.source_kind,
            confidence: hop.confidence,
            evidence: hop.evidence,
            details: Details { shared_passages, ..Details::default() },
        })
    }
}
