//! A folder of sources with its index.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use fastrand::Rng;
use inkdex_pipeline::{Progress, Settings, Sources, UpdateOptions, UpdateReport, update};
use inkdex_query::{Engine, Exploration, ExploreRequest, Item, QueryError};
use inkdex_storage::{Index, PassageIndex, Place, Snapshot};
use inkdex_story::{AnyDetails, AnyOperation, Stories};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::prose;

pub struct Work {
    pub index: Index,
    pub engine: Engine,
    pub stories: Stories,
    pub sources: Sources,
    _folder: TempDir,
}

pub struct Passage {
    pub place: Place,
    pub text: String,
    source: Rc<str>,
    rest: Range<usize>,
}

impl Passage {
    /// The rest of its document.
    pub fn rest(&self) -> &str {
        &self.source[self.rest.clone()]
    }
}

impl Work {
    pub fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("work");
        fs::create_dir(&root).unwrap();
        Self::in_folder(&root, folder)
    }

    pub fn random(random: &mut Rng, files: usize) -> Self {
        let work = Self::empty();
        (0..files).map(|_| prose::file(random)).for_each(|(path, text)| work.write(&path, &text));
        work.update(3);
        work
    }

    /// A second index of the same sources, built from nothing.
    pub fn fresh_twin(&self, jobs: usize) -> Self {
        let twin = Self::in_folder(&self.sources.root, TempDir::new().unwrap());
        twin.update(jobs);
        twin
    }

    fn in_folder(root: &Path, folder: TempDir) -> Self {
        let sources = Sources { root: root.to_owned(), only: None, settings: Settings::default() };
        let index = Index::open(&folder.path().join("index/inkdex.sqlite")).unwrap();
        Self {
            index,
            engine: Engine::new("work:test".into()),
            stories: Stories::default(),
            sources,
            _folder: folder,
        }
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.sources.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.sources.root.join(path)).unwrap()
    }

    pub fn paths(&self) -> Vec<String> {
        self.index.snapshot().unwrap().files().iter().map(|file| file.path.to_string()).collect()
    }

    pub fn update(&self, jobs: usize) -> UpdateReport {
        let options = UpdateOptions {
            extractor: None,
            rebuild: false,
            jobs: Some(jobs),
            under: None,
            progress: &Progress::default(),
        };
        update(&self.index, &self.sources, &options).unwrap()
    }

    pub fn explore(
        &self,
        snapshot: &Snapshot,
        request: &Request,
    ) -> Result<Exploration<AnyDetails>, QueryError> {
        let Request { operation, query, other, limit, path, until_chapter, budget_tokens, cursor } =
            request.clone();
        let operation: AnyOperation =
            serde_json::from_value(serde_json::json!({"operation": operation, "other": other}))
                .unwrap();
        let request = ExploreRequest {
            limit,
            path,
            until_chapter,
            budget_tokens,
            cursor,
            ..ExploreRequest::new(query)
        };
        operation.answer(&self.engine, &self.stories, snapshot, &request)
    }

    /// Checks every excerpt against its source on the way.
    pub fn ask(&self, request: &Request) -> Exploration<AnyDetails> {
        let answer = self.explore(&self.index.snapshot().unwrap(), request).unwrap();
        if request.operation != Operation::Stats {
            answer
                .results
                .iter()
                .chain(&answer.ambiguous)
                .for_each(|item| self.check_evidence(item));
        }
        answer
    }

    pub fn all_pages(&self, mut request: Request) -> Vec<Item<AnyDetails>> {
        let mut items = Vec::new();
        loop {
            let page = self.ask(&request);
            items.extend(page.results);
            request.cursor = page.next_cursor;
            if request.cursor.is_none() {
                return items;
            }
        }
    }

    pub fn passages(&self) -> Vec<Passage> {
        let (snapshot, mut passages) = (self.index.snapshot().unwrap(), Vec::new());
        for (file, entry) in snapshot.numbered_files() {
            let detail = snapshot.detail(entry).unwrap();
            let source: Rc<str> = self.read(&entry.path).into();
            for passage in (0..detail.passages.len()).map(PassageIndex::new) {
                let Range { start, end } = detail.passage_range(passage);
                passages.push(Passage {
                    place: Place { file, passage },
                    text: source[start as usize..end as usize].into(),
                    source: source.clone(),
                    rest: end as usize..detail.contiguous_range(start).end as usize,
                });
            }
        }
        passages
    }

    pub fn check_evidence<D>(&self, Item { evidence, .. }: &Item<D>) {
        let (source, excerpt) = (self.read(&evidence.relative_path), &evidence.excerpt);
        let count = (evidence.end_line - evidence.start_line + 1) as usize;
        let lines: Vec<_> =
            source.split('\n').skip(evidence.start_line as usize - 1).take(count).collect();
        assert!(
            lines.join("\n").contains(excerpt) && excerpt.lines().count() == count,
            "{evidence:?}"
        );
        assert_eq!(evidence.evidence_hash, hex::encode(Sha256::digest(excerpt)));
        assert_eq!((evidence.bytes, evidence.characters), (excerpt.len(), excerpt.chars().count()));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Search,
    Quote,
    Entity,
    Relations,
    Neighborhood,
    Timeline,
    Hooks,
    Document,
    Stats,
    Dialogue,
    Scenes,
    Profile,
}

/// The arguments of `writing_explore` that the properties vary.
#[derive(Clone, Debug)]
pub struct Request {
    pub operation: Operation,
    pub query: String,
    pub other: Option<String>,
    pub limit: usize,
    pub path: Option<String>,
    pub until_chapter: Option<u32>,
    pub budget_tokens: usize,
    pub cursor: Option<String>,
}

pub fn request(operation: Operation, query: &str) -> Request {
    let (other, path, until_chapter, cursor) = Default::default();
    Request {
        operation,
        query: query.into(),
        other,
        limit: 100,
        path,
        until_chapter,
        budget_tokens: 1_000_000,
        cursor,
    }
}
