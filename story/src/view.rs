//! A story with the snapshot that it came from: turns entities, documents and edges into results.

use std::ops::{Deref, Range};
use std::sync::Arc;

use inkdex_query::{
    Call, Evidence, Exploration, Item, NoDetails, QueryError, SourceKind, View, excerpt, reference,
    span_ref,
};
use inkdex_storage::Notice;
use inkdex_text::Code;
use schemars::JsonSchema;
use serde::Serialize;

use crate::details::{ChapterDetails, DateDetails, EntityDetails, NameDetails};
use crate::model::spelling_key;
use crate::model::{Edge, EdgeKind, EntityId, Node, Site, Stories, Story, story_of};
use crate::sheets::Detail;

/// Bytes of an excerpt in a list, and of one that answers a question.
pub(crate) const BRIEF: usize = 200;
pub(crate) const FULL: usize = 720;

/// One edge of a walk, with the place that shows it.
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

/// One book's story, over the view that has its text.
pub(crate) struct StoryView<'a> {
    pub view: &'a View<'a>,
    pub story: Arc<Story>,
}

impl<'a> Deref for StoryView<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        self.view
    }
}

impl Story {
    /// Where the prose names a person, place or thing.
    pub fn name_details(&self, id: EntityId) -> NameDetails {
        let mentions = self.mentions.of(id);
        let [first_chapter, last_chapter] =
            [mentions.first(), mentions.last()].map(|mention| self.part(mention?.part).position);
        let (aliases, shared_names) =
            (self.entity(id).aliases.clone(), self.entity(id).shared_names.clone());
        NameDetails {
            aliases,
            shared_names,
            mention_count: mentions.len() as u64,
            first_chapter,
            last_chapter,
        }
    }

    fn details(&self, id: EntityId) -> EntityDetails {
        match (self.entity(id).detail(), self.chapter_of(id)) {
            (_, Some(chapter)) => EntityDetails::Chapter(ChapterDetails {
                word_count: chapter.words,
                mention_count: None,
            }),
            (Detail::Hook(hook), _) => EntityDetails::Hook(hook.into()),
            (Detail::Dated(dated), _) => EntityDetails::Dated(DateDetails {
                valid_from_chapter: dated.from,
                valid_until_chapter: dated.until,
            }),
            _ if self.entity(id).is_nameable() => EntityDetails::Name(self.name_details(id)),
            _ => EntityDetails::None,
        }
    }

    pub fn entity_item(&self, id: EntityId, score: f64, evidence: Evidence) -> Item<EntityDetails> {
        let entity = self.entity(id);
        Item {
            reference: self.reference(id).to_owned(),
            kind: <&str>::from(entity.kind).to_owned(),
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

impl<'a> StoryView<'a> {
    /// The story of the one book in a call's scope.
    pub fn of(call: &Call<'a, Stories>) -> Result<Self, QueryError> {
        let story =
            story_of(call.view, call.memory, call.scope)?.map_err(QueryError::SeveralBooks)?;
        let undivided =
            call.view.layout.undivided(call.scope.files.clone(), call.view.snapshot.files());
        *call.notices.borrow_mut() = story.withheld_notice().into_iter().chain(undivided).collect();
        Ok(Self { view: call.view, story })
    }

    /// About `size` bytes of evidence for a site.
    pub(crate) fn show(&self, site: Site, size: usize) -> Result<Evidence, QueryError> {
        let file = self.open(self.story.part(site.part).file)?;
        self.evidence(&file, self.excerpt_range(site, size)?)
    }

    /// Where in its file's text that evidence lies.
    pub(crate) fn excerpt_range(&self, site: Site, size: usize) -> Result<Range<u64>, QueryError> {
        let file = self.open(self.story.part(site.part).file)?;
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
        Ok(bounds.start + shown.start as u64..bounds.start + shown.end as u64)
    }

    pub(crate) fn introduce(
        &self,
        id: EntityId,
        score: f64,
        size: usize,
    ) -> Result<Item<EntityDetails>, QueryError> {
        let story = &*self.story;
        Ok(story.entity_item(id, score, self.show(story.introduction(id), size)?))
    }

    pub(crate) fn node_item(
        &self,
        node: Node,
        score: f64,
        size: usize,
    ) -> Result<Item<EntityDetails>, QueryError> {
        let story = &*self.story;
        match node {
            Node::Entity(id) => self.introduce(id, score, size),
            Node::Document(id) => {
                let part = story.part(id);
                Ok(self
                    .document_item(
                        &self.open(part.file)?,
                        part.document,
                        score,
                        self.show(story.opening(id), size)?,
                    )
                    .plain())
            }
            Node::Span(id, passage) => {
                let file = self.open(story.part(id).file)?;
                let start = file.detail.passages[passage].offset;
                Ok(self
                    .site_item(Site { part: id, start, end: start, is_whole: false }, score, size)?
                    .plain())
            }
        }
    }

    /// The passage in which a site starts, shown around the site.
    pub(crate) fn site_item(
        &self,
        site: Site,
        score: f64,
        size: usize,
    ) -> Result<Item, QueryError> {
        let story = &*self.story;
        let file = self.open(story.part(site.part).file)?;
        self.passage_item(&file, file.detail.passage_at(site.start), score, self.show(site, size)?)
    }

    pub(crate) fn node_ref(&self, node: Node) -> Result<String, QueryError> {
        let story = &*self.story;
        match node {
            Node::Entity(id) => Ok(story.reference(id).to_owned()),
            Node::Document(id) => Ok(story.part(id).reference.clone()),
            Node::Span(id, passage) => span_ref(self, &self.open(story.part(id).file)?, passage),
        }
    }

    /// An edge as it is walked from `from`.
    pub(crate) fn hop(
        &self,
        edge: &Edge,
        from: Node,
        size: usize,
    ) -> Result<PathEvidence, QueryError> {
        let story = &*self.story;
        let (source_ref, target_ref) = (self.node_ref(edge.source)?, self.node_ref(edge.target)?);
        let evidence = match (edge.source, edge.target) {
            (_, Node::Span(..)) => self.node_item(edge.target, 0.0, size)?.evidence,
            (Node::Entity(one), Node::Entity(other)) if edge.kind == EdgeKind::AppearsWith => {
                self.show(story.mentions.closest(one, other, edge.site), size)?
            }
            _ => self.show(edge.site, size)?,
        };
        let (source_kind, confidence) = story.trust(edge);
        Ok(PathEvidence {
            edge_ref: reference("edge", &[&source_ref, &target_ref, <&str>::from(edge.kind)]),
            edge_kind: edge.kind.into(),
            direction: if edge.source == from { "outgoing" } else { "incoming" },
            source_ref,
            target_ref,
            source_kind,
            confidence,
            evidence,
        })
    }

    /// An edge between two entities as a result of its own.
    pub(crate) fn edge_item(
        &self,
        edge: &Edge,
        score: f64,
        size: usize,
    ) -> Result<Item, QueryError> {
        let story = &*self.story;
        let name = |node| match node {
            Node::Entity(id) => story.entity(id).name.as_str(),
            _ => "",
        };
        let hop = self.hop(edge, edge.source, size)?;
        Ok(Item {
            reference: hop.edge_ref,
            kind: format!("{}-relation", hop.edge_kind),
            title: format!("{}: {} → {}", hop.edge_kind, name(edge.source), name(edge.target)),
            score,
            source_kind: hop.source_kind,
            confidence: hop.confidence,
            evidence: hop.evidence,
            details: NoDetails {},
        })
    }

    /// The one entity that `name` means, or else the answer that says why there is none.
    pub(crate) fn one_entity(
        &self,
        name: &str,
        limit: usize,
    ) -> Result<Result<EntityId, Exploration<EntityDetails>>, QueryError> {
        let story = &*self.story;
        match story.meanings(name)[..] {
            [only] => Ok(Ok(only)),
            ref meanings => {
                let mut answer = Exploration::default();
                self.explain_meanings(name, meanings, limit, &mut answer)?;
                Ok(Err(answer))
            }
        }
    }

    pub fn explain_meanings(
        &self,
        name: &str,
        meanings: &[EntityId],
        limit: usize,
        answer: &mut Exploration<EntityDetails>,
    ) -> Result<(), QueryError> {
        let story = &*self.story;
        for &id in meanings.iter().take(limit) {
            answer.ambiguous.push(self.introduce(id, 1.0, BRIEF)?);
        }
        let key = spelling_key(name);
        let links =
            story.unresolved.iter().filter(|(target, _)| meanings.is_empty() && *target == key);
        for (_, site) in links.take(limit) {
            let span = self.site_item(*site, 0.0, BRIEF)?.plain();
            answer.ambiguous.push(Item {
                reference: reference(
                    "unresolved",
                    &[&span.reference, name, &site.start.to_string()],
                ),
                kind: "unresolved".into(),
                title: name.into(),
                ..span
            });
        }
        answer.diagnostics.push(match (meanings.len(), answer.ambiguous.len()) {
            _ if key.is_empty() => Notice::new(Code::NoMatchingTerms, "No name was given. List the cast with `entity` and an empty query."),
            (0, 0) => Notice::new(Code::NoResults, format!("Nothing is called \"{name}\". List the cast with `entity` and an empty query, or use `search`.")),
            (0, _) => Notice::new(Code::UnresolvedReference, format!("Links lead to \"{name}\", but no sheet describes it.")),
            (count, _) => Notice::new(Code::AmbiguousEntity, format!("\"{name}\" may mean any of {count}. Ask again with a fuller name or a ref.")),
        });
        Ok(())
    }
}
