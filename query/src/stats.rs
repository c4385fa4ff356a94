//! `stats`: how much the index holds.

use std::collections::BTreeMap;

use inkdex_storage::DocumentKind;
use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::scope::Scope;
use crate::view::View;
use crate::{Evidence, Exploration, Item, Layer, QueryError, SourceKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub documents: u64,
    pub spans: u64,
    /// Chapters and character sheets. A cast that is found by rule is not counted: it is worked out on demand.
    pub entities: u64,
    /// The `contains` and `precedes` edges, which the index holds.
    pub edges: u64,
    pub context_sources: ContextSources,
}

/// Counts of documents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContextSources {
    pub by_layer: BTreeMap<&'static str, u64>,
    pub by_kind: BTreeMap<&'static str, u64>,
}

impl View<'_> {
    pub(crate) fn stats(&self, scope: &Scope) -> Result<Stats, QueryError> {
        let mut counts = [0; DocumentKind::ALL.len()];
        for (file, visible) in scope.visible() {
            if visible.end == usize::MAX {
                counts
                    .iter_mut()
                    .zip(self.snapshot.files()[file].documents)
                    .for_each(|(all, count)| *all += u64::from(count));
            } else if !visible.is_empty() {
                let file = self.open(file)?;
                file.detail.documents
                    [file.document_of(visible.start)..=file.document_of(visible.end - 1)]
                    .iter()
                    .for_each(|(_, document)| counts[document.kind as usize] += 1);
            }
        }
        let mut sources = ContextSources::default();
        for (kind, count) in DocumentKind::ALL.into_iter().zip(counts) {
            *sources.by_layer.entry(Layer::of_document(kind).name()).or_default() += count;
            sources.by_kind.extend((count > 0).then_some((kind.name(), count)));
        }
        let (spans, chapters) =
            (u64::from(scope.passages.len()), counts[DocumentKind::Chapter as usize]);
        Ok(Stats {
            documents: counts.iter().sum(),
            spans,
            entities: chapters + counts[DocumentKind::Character as usize],
            edges: spans
                + chapters
                    .saturating_sub(self.layout.books_among(scope.files.clone()).len() as u64),
            context_sources: sources,
        })
    }

    pub(crate) fn stats_as_result(&self, scope: &Scope) -> Result<Exploration, QueryError> {
        let excerpt = serde_json::to_string(&self.stats(scope)?).unwrap_or_default();
        let evidence = Evidence {
            document_ref: "stats".into(),
            relative_path: ".writing-index".into(),
            start_line: 1,
            end_line: 1,
            evidence_hash: hex::encode(Sha256::digest(&excerpt)),
            bytes: excerpt.len(),
            characters: excerpt.chars().count(),
            excerpt,
            revision: self.snapshot.revision(),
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
