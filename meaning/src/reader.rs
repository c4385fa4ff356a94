//! The models of the moment, at work on one work: which are used, for what, and what is said of it.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::quality::FixedState;
use inkdex_query::{Candidates, Meaning, QueryError, Reordered, View};
use inkdex_storage::{Notice, Snapshot, StorageError};
use inkdex_text::Code;
use serde::Serialize;

use crate::language::Language;
use crate::model::Runner;
use crate::store::choose;
use crate::table::Table;
use crate::vectors::MOST_WORDS;
use crate::{Kind, Model, ModelError, ModelStore, Vectors, fusion};

/// A search embeds up to this many windows itself, so that it sees a small edit at once.
const EMBEDDED_AT_ONCE: usize = 16;

/// A work's vectors, with the models that the store has now.
pub struct Reader {
    store: Arc<ModelStore>,
    vectors: Arc<Vectors>,
    models: Vec<Model>,
    /// Why the store's other models cannot be used.
    faults: Vec<Notice>,
}

/// How [`Reader::embed`] is to run.
pub struct Embedding<'a> {
    /// How many threads to use, if not one for each core.
    pub threads: Option<usize>,
    /// Told now and then how many windows are done, and of how many.
    pub progress: &'a dyn Fn(usize, usize),
}

/// The vectors that a work has.
#[derive(Clone, Debug, Serialize)]
pub struct Embedded {
    /// The model that made them.
    pub model: String,
    /// How many different windows have one.
    pub windows: usize,
    /// How many of them were not stored before.
    pub added: usize,
}

impl Reader {
    /// `None` if the store is empty.
    pub fn new(store: &Arc<ModelStore>, vectors: &Arc<Vectors>) -> Option<Self> {
        let (mut models, mut faults) = (Vec::new(), Vec::new());
        for model in store.list() {
            models.extend(or_note(model, &mut faults));
        }
        (models.len() + faults.len() > 0).then(|| Self {
            store: store.clone(),
            vectors: vectors.clone(),
            models,
            faults,
        })
    }

    /// Gives every window of a revision its vector, and waits for that. If it cannot, it adds why
    /// to `notices`.
    pub fn embed(
        &self,
        snapshot: &Snapshot,
        how: &Embedding,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<Embedded>, StorageError> {
        notices.extend_from_slice(&self.faults);
        let Some(runner) = self.embedder(snapshot, notices)? else { return Ok(None) };
        let (table, missing) = self.vectors.table(snapshot, runner)?;
        let pending = table.texts(snapshot, missing)?;
        let progress = |done| (how.progress)(done, pending.len());
        let outcome = self.vectors.embed(&table, &pending, how.threads, &progress);
        Ok(or_note(outcome, notices).map(|()| {
            if !self.vectors.tidy(&table) {
                let message = "Some vectors could not be stored. Check the disk, and index again.";
                notices.push(Notice::new(Code::VectorsPending, message));
            }
            let model = table.runner.model.name.clone();
            Embedded { model, windows: table.hashes().len(), added: pending.len() }
        }))
    }

    /// Begins to embed a revision in the background, and says how far that has got.
    pub fn start(&self, snapshot: &Snapshot) -> Result<Vec<Notice>, StorageError> {
        let mut notices = self.faults.clone();
        self.full_table(snapshot, &mut notices)?;
        Ok(notices)
    }

    /// The model of a kind for a language, opened. If models of that kind cannot serve, says why.
    fn runner(
        &self,
        kind: Kind,
        language: Language,
        notices: &mut Vec<Notice>,
    ) -> Option<Arc<Runner>> {
        let chosen = choose(&self.models, kind, language);
        if chosen.is_none() && self.models.iter().any(|model| model.card.kind == kind) {
            notices.push(unknown_language(kind, language));
        }
        or_note(self.store.runner(chosen?, &self.models), notices)
    }

    /// The model that embeds a revision, if one does.
    fn embedder(
        &self,
        snapshot: &Snapshot,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<Arc<Runner>>, StorageError> {
        if self.models.iter().all(|model| model.card.kind != Kind::Embedder) {
            return Ok(None);
        }
        if self.vectors.is_too_large(snapshot) {
            let message = format!(
                "The work has over {} million words, so it has no vectors. \
                 `inkdex index --embed` computes them.",
                MOST_WORDS / 1_000_000
            );
            notices.push(Notice::new(Code::VectorsSkipped, message));
            return Ok(None);
        }
        Ok(self.vectors.language(snapshot)?.and_then(|it| self.runner(Kind::Embedder, it, notices)))
    }

    /// A revision's table if no vector is missing from it. A part of them would favour the start.
    fn full_table(
        &self,
        snapshot: &Snapshot,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<Arc<Table>>, StorageError> {
        let Some(runner) = self.embedder(snapshot, notices)? else { return Ok(None) };
        let (table, missing) = self.vectors.table(snapshot, runner)?;
        let count = missing.len();
        if count == 0 {
            return Ok(Some(table));
        }
        if count <= EMBEDDED_AT_ONCE {
            let outcome =
                self.vectors.embed(&table, &table.texts(snapshot, missing)?, None, &|_| {});
            self.vectors.tidy(&table);
            return Ok(or_note(outcome, notices).map(|()| table));
        }
        let all = table.hashes().len();
        let (failure, remedy) = match self.vectors.is_served {
            true => (
                self.vectors.embed_in_background(table, |table| table.texts(snapshot, missing))?,
                "The rest are being computed",
            ),
            false => (None, "`inkdex index` computes the rest"),
        };
        let message =
            format!("Vectors are not used yet: {} of {all} are ready. {remedy}.", all - count);
        notices.push(
            failure.map_or_else(|| Notice::new(Code::VectorsPending, message), |it| it.notice()),
        );
        Ok(None)
    }
}

impl Meaning for Reader {
    fn reorder(&self, view: &View, found: &Candidates) -> Result<Reordered, QueryError> {
        let (mut notices, mut used) = (self.faults.clone(), Vec::new());
        let mut contenders = fusion::by_words(view, found)?;
        let language = match Language::of_query(found.query)
            .or_else(|| Language::of_most(contenders.iter().map(|it| (it.language, &it.input))))
        {
            Some(language) => Some(language),
            None => self.vectors.language(view.snapshot)?,
        };
        let Some(language) = language else { return Ok(Reordered { best: Vec::new(), notices }) };

        if let Some(table) = self.full_table(view.snapshot, &mut notices)? {
            let Model { name, card, .. } = &table.runner.model;
            if !card.languages.include(language) {
                let message =
                    format!("{name} does not know this language ({language}), and was not used.");
                notices.push(Notice::new(Code::ModelLanguage, message));
            } else if let Some(query) = or_note(table.runner.embed_query(found.query), &mut notices)
            {
                let nearest = table.nearest(&query, found.eligible, fusion::NEAREST);
                fusion::add_nearest(view, found, nearest, &mut contenders)?;
                used.push(format!("fused with the vector hits of {name}"));
            }
        }
        if !contenders.is_empty()
            && let Some(runner) = self.runner(Kind::Reranker, language, &mut notices)
            && or_note(fusion::rerank(&runner, found, &mut contenders), &mut notices).is_some()
        {
            used.push(format!("reranked by {}", runner.model.name));
        }
        if used.is_empty() {
            return Ok(Reordered { best: Vec::new(), notices });
        }
        notices.push(Notice::new(Code::ModelsUsed, format!("Hits were {}.", used.join(" and "))));
        Ok(Reordered { best: fusion::passages(contenders), notices })
    }

    fn version(&self) -> u64 {
        let models: Vec<_> =
            self.models.iter().map(|model| (&model.checksum, model.serial)).collect();
        FixedState::default().hash_one((models, self.vectors.runs.load(Relaxed)))
    }
}

fn unknown_language(kind: Kind, language: Language) -> Notice {
    let message = format!("No {kind} knows this language ({language}), so none was used.");
    Notice::new(Code::ModelLanguage, message)
}

/// Turns a model's fault into a notice, since the call goes on without the model.
fn or_note<T>(outcome: Result<T, ModelError>, notices: &mut Vec<Notice>) -> Option<T> {
    outcome.map_err(|error| notices.push(error.notice())).ok()
}
