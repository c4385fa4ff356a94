//! A corpus that Inkdex has indexed, opened in this process.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use inkdex_baselines::{Language, Queries, TOP, Timings, passages};
use inkdex_query::Engine;
use inkdex_storage::{Index, PassageIndex, Place, Snapshot};
use serde_json::Value;

use crate::client::Client;
use crate::corpus::language_of;
use crate::lab::{self, Lab};
use crate::process::Run;
use crate::queries::{self, QueryOptions};

pub struct Subject {
    pub corpus: PathBuf,
    pub indexes: PathBuf,
    pub build: Run,
    /// What `inkdex index --json` printed.
    pub report: Value,
    pub source_bytes: u64,
    pub index_bytes: u64,
    pub language: Language,
}

impl Subject {
    /// Indexes `corpus` once, into the scratch folder `name`.
    pub fn index(lab: &Lab, corpus: &Path, name: &str) -> Result<Self> {
        let indexes = lab.empty_folder(name)?;
        let build = lab.index(corpus, &indexes, &[])?;
        let report: Value = serde_json::from_str(&build.stdout)?;
        let source_bytes = report["bytes"].as_u64().context("a report without `bytes`")?;
        ensure!(source_bytes > 0, "{} holds no text", corpus.display());
        let index_bytes = lab::folder_bytes(&indexes)?;
        let language = language_of(&sample(&indexes, 200)?.concat());
        let corpus = std::path::absolute(corpus)?;
        Ok(Self { corpus, indexes, build, report, source_bytes, index_bytes, language })
    }

    pub fn queries(&self, options: QueryOptions) -> Result<Queries> {
        let snapshot = open(&self.indexes)?;
        queries::sample(options, self.language, any_passage(&snapshot))
    }

    /// A seeded sample.
    pub fn passages(&self, count: usize) -> Result<Vec<String>> {
        sample(&self.indexes, count)
    }

    /// Writes the passages file for the baselines, and returns how many it holds.
    pub fn export(&self, path: &Path) -> Result<usize> {
        let mut output = BufWriter::new(File::create(path)?);
        let (snapshot, mut count) = (open(&self.indexes)?, 0);
        for file in snapshot.files() {
            let detail = snapshot.detail(file)?;
            for passage in (0..detail.passages.len()).map(PassageIndex::new) {
                passages::append(
                    &mut output,
                    &snapshot.text(&detail, detail.passage_range(passage))?,
                )?;
                count += 1;
            }
        }
        output.flush()?;
        Ok(count)
    }

    /// The median of the seconds that working out the layout takes.
    pub fn time_layout(&self, runs: usize) -> Result<f64> {
        let snapshot = open(&self.indexes)?;
        let time = |_| {
            let started = std::time::Instant::now();
            std::hint::black_box(inkdex_layout::Layout::new(snapshot.files()));
            started.elapsed().as_secs_f64()
        };
        let mut seconds: Vec<f64> = (0..runs.max(1)).map(time).collect();
        seconds.sort_by(f64::total_cmp);
        Ok(seconds[seconds.len() / 2])
    }

    /// The bare top ten, from the analysis of the query to the ranked ids.
    pub fn time_retrieval(&self, queries: &Queries) -> Result<Timings> {
        let (snapshot, engine) = (open(&self.indexes)?, Engine::new("work:benchmark".into()));
        queries.time(|query| Ok(engine.retrieve(&snapshot, query, TOP)?.len()))
    }

    /// A server on the corpus, and the corpus's `workRef`.
    pub fn serve(&self, lab: &Lab) -> Result<(Client, Value)> {
        let mut client = Client::start(lab.inkdex(&self.indexes).arg("serve").arg(&self.corpus))?;
        let work = client.resolve(&self.corpus)?;
        Ok((client, work))
    }
}

fn open(indexes: &Path) -> Result<Snapshot> {
    let database = lab::files(indexes)?.into_iter().find(|file| file.ends_with("inkdex.sqlite"));
    Ok(Index::open(&database.context("no index was made")?)?.snapshot()?)
}

fn sample(indexes: &Path, count: usize) -> Result<Vec<String>> {
    let (snapshot, mut rng) = (open(indexes)?, Rng::with_seed(0));
    let draw = any_passage(&snapshot);
    (0..count).map(|_| draw(&mut rng)).collect()
}

/// Each passage is as likely as any other. They are drawn by reading order, since their numbers
/// differ from build to build.
fn any_passage(snapshot: &Snapshot) -> impl Fn(&mut Rng) -> Result<String> {
    let mut places = Vec::from_iter(snapshot.live().iter().map(|number| snapshot.place(number)));
    places.sort_unstable();
    move |rng| {
        let &Place { file, passage } = rng.choice(&places).context("the corpus has no text")?;
        let detail = snapshot.detail(&snapshot.files()[file])?;
        Ok(snapshot.text(&detail, detail.passage_range(passage))?.to_string())
    }
}
