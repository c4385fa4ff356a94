//! A judged set: documents, queries, and which documents answer which query.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

/// A document or a query.
#[derive(Deserialize)]
pub struct Record {
    pub id: String,
    #[serde(default)]
    pub title: String,
    pub text: String,
    /// The story or book that it belongs to; empty if the set is one collection.
    #[serde(default)]
    pub scope: String,
}

pub struct Judged {
    pub documents: Vec<Record>,
    pub queries: Vec<Record>,
    /// By query and document.
    pub grades: HashMap<String, HashMap<String, f64>>,
}

impl Judged {
    pub fn load(folder: &Path) -> Result<Self> {
        let read = |name| {
            fs::read_to_string(folder.join(name))
                .with_context(|| format!("cannot read {name} in {}", folder.display()))
        };
        let records = |name| -> Result<Vec<Record>> {
            Ok(read(name)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
        };
        let mut grades = HashMap::<_, HashMap<_, _>>::new();
        for line in read("qrels.tsv")?.lines() {
            let [query, document, grade] = line.split('\t').collect::<Vec<_>>()[..] else {
                continue;
            };
            grades.entry(query.into()).or_default().insert(document.into(), grade.parse()?);
        }
        Ok(Self { documents: records("corpus.jsonl")?, queries: records("queries.jsonl")?, grades })
    }
}
