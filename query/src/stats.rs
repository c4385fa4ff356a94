//! `stats`: how much the index holds.

use std::collections::BTreeMap;

use inkdex_storage::{DocumentKind, IndexRange, PassageIndex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::scope::Scope;
use crate::view::View;
use crate::{Call, Evidence, Exploration, Item, NoDetails, Operation, QueryError, SourceKind};

/// What an index holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    /// Its documents.
    pub documents: u64,
    /// Its passages.
    pub spans: u64,
    /// Chapters and character sheets. A cast that is found by rule is not counted: it is worked out on demand.
    pub entities: u64,
    /// The `contains` and `precedes` edges, which the index holds.
    pub edges: u64,
    /// Its documents by layer and kind.
    pub context_sources: ContextSources,
}

/// How near the heart of a context packet something lies.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::IntoStaticStr,
)]
pub enum Layer {
    /// What the caller required.
    L0,
    /// People, facts and hooks.
    L1,
    /// Chapters, events and outlines.
    L2,
    /// Places, things and other documents.
    L3,
}

impl Layer {
    /// The layer of a document that is not required.
    pub fn of_document(kind: DocumentKind) -> Self {
        match kind {
            DocumentKind::Character | DocumentKind::State | DocumentKind::Foreshadow => Self::L1,
            DocumentKind::Chapter | DocumentKind::Outline => Self::L2,
            DocumentKind::Document => Self::L3,
        }
    }
}

/// Counts of documents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContextSources {
    /// By the name of their layer.
    pub by_layer: BTreeMap<&'static str, u64>,
    /// By the name of their kind.
    pub by_kind: BTreeMap<&'static str, u64>,
}

pub(crate) fn count_stats(view: &View, scope: &Scope) -> Result<Stats, QueryError> {
    let mut counts = [0; DocumentKind::ALL.len()];
    for (file, visible) in scope.visible() {
        if visible == PassageIndex::ALL {
            counts
                .iter_mut()
                .zip(view.layout.kinds_in(file, &view.snapshot.files()[file]))
                .for_each(|(all, count)| *all += u64::from(count));
        } else if !visible.is_empty() {
            let file = view.open(file)?;
            let documents = file.document_of(visible.start)..file.document_of(visible.end - 1) + 1;
            documents.each().for_each(|document| counts[view.kind(&file, document) as usize] += 1);
        }
    }
    let mut sources = ContextSources::default();
    for (kind, count) in DocumentKind::ALL.into_iter().zip(counts) {
        *sources.by_layer.entry(Layer::of_document(kind).into()).or_default() += count;
        sources.by_kind.extend((count > 0).then_some((kind.name(), count)));
    }
    let (spans, chapters) =
        (u64::from(scope.passages.len()), counts[DocumentKind::Chapter as usize]);
    Ok(Stats {
        documents: counts.iter().sum(),
        spans,
        entities: chapters + counts[DocumentKind::Character as usize],
        edges: spans
            + chapters.saturating_sub(view.layout.books_among(scope.files.clone()).len() as u64),
        context_sources: sources,
    })
}

/// The [`Stats`] of the scope, as one result.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Statistics {}

impl<M> Operation<M> for Statistics {
    const NAME: &str = "stats";
    const SUMMARY: &str = "counts what is indexed.";
    type Details = NoDetails;

    fn sees_every_file(&self, _: &crate::ExploreRequest) -> bool {
        true
    }

    fn answer(&self, call: &Call<M>) -> Result<Exploration, QueryError> {
        let Call { view, scope, .. } = *call;
        let excerpt = serde_json::to_string(&count_stats(view, scope)?).unwrap_or_default();
        let evidence = Evidence {
            document_ref: "stats".into(),
            relative_path: ".writing-index".into(),
            start_line: 1,
            end_line: 1,
            evidence_hash: hex::encode(Sha256::digest(&excerpt)),
            bytes: excerpt.len(),
            characters: excerpt.chars().count(),
            excerpt,
            revision: view.snapshot.revision(),
            chapter: None,
            matches: Vec::new(),
        };
        let mut answer = Exploration::default();
        answer.metrics.candidate_count = 1;
        answer.results.push(Item {
            reference: "stats".into(),
            kind: "stats".into(),
            title: "Index statistics".into(),
            score: 1.0,
            source_kind: SourceKind::Native,
            confidence: 1.0,
            evidence,
            details: Default::default(),
        });
        Ok(answer)
    }
}
