//! What the benchmark and its baseline programs share: the passages file, the queries, and the
//! one loop that times every engine.

pub mod passages;
#[cfg(feature = "tantivy")]
pub mod tantivy;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use serde::{Deserialize, Serialize};

// Inkdex's own allocator, in every program that is compared with it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How many results each query asks for.
pub const TOP: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::English => "english",
            Self::Chinese => "chinese",
        }
    }
}

/// Two disjoint sets, so that no engine has seen a timed query before.
#[derive(Clone, Serialize, Deserialize)]
pub struct Queries {
    pub warm_up: Vec<String>,
    pub timed: Vec<String>,
}

impl Queries {
    /// Times each query once. `run` returns its number of results.
    pub fn time(&self, mut run: impl FnMut(&str) -> Result<usize>) -> Result<Timings> {
        for query in &self.warm_up {
            run(query)?;
        }
        let mut timings = Timings::default();
        for query in &self.timed {
            let start = Instant::now();
            timings.results += run(query)?;
            timings.milliseconds.push(start.elapsed().as_secs_f64() * 1e3);
        }
        Ok(timings)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timings {
    pub milliseconds: Vec<f64>,
    /// Summed over the queries: an engine that is fast because it finds nothing shows here.
    pub results: usize,
}

impl Timings {
    /// By nearest rank.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.milliseconds.clone();
        sorted.sort_by(f64::total_cmp);
        let rank = (sorted.len() * percent).div_ceil(100);
        sorted.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
    }
}

/// An engine that Inkdex is compared with.
pub trait Baseline {
    fn index(language: Language, passages: &Path, folder: &Path) -> Result<()>;
    fn query(language: Language, queries: &Queries, folder: &Path) -> Result<Timings>;
}

#[derive(Parser)]
enum Call {
    /// Indexes a passages file into an empty folder.
    Index { language: Language, passages: PathBuf, folder: PathBuf },
    /// Prints the timings of a JSON file of queries.
    Query { language: Language, queries: PathBuf, folder: PathBuf },
}

/// The command line of a baseline program.
pub fn main<B: Baseline>() -> Result<()> {
    match Call::parse() {
        Call::Index { language, passages, folder } => B::index(language, &passages, &folder),
        Call::Query { language, queries, folder } => {
            let queries = serde_json::from_slice(&fs::read(queries)?)?;
            println!("{}", serde_json::to_string(&B::query(language, &queries, &folder)?)?);
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let timings = Timings { milliseconds: (1..=20).rev().map(f64::from).collect(), results: 0 };
        assert_eq!((timings.percentile(50), timings.percentile(95)), (10.0, 19.0));
    }

    #[test]
    fn the_warm_up_is_neither_timed_nor_counted() {
        let queries = Queries { warm_up: vec!["abc".into()], timed: vec!["d".into(), "ef".into()] };
        let timings = queries.time(|query| Ok(query.len())).unwrap();
        assert_eq!((timings.milliseconds.len(), timings.results), (2, 3));
    }
}
