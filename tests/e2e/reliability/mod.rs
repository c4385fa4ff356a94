//! Always current, never corrupt. Every run is seeded; `INKDEX_LONG=1` gives its long form.

mod concurrency;
#[cfg(unix)]
mod crashes;
mod doctor;
mod freshness;
mod manuscript;
mod recovery;

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::common::{Client, Era, Sandbox};

fn quick_or_long<T>(quick: T, long: T) -> T {
    if std::env::var_os("INKDEX_LONG").is_some() { long } else { quick }
}

/// The database of the work at the sandbox's root.
fn index_file(sandbox: &Sandbox) -> PathBuf {
    let entries = fs::read_dir(sandbox.root.join(".writing-index")).unwrap();
    let mut paths = entries.map(|entry| entry.unwrap().path());
    paths.find(|path| path.to_string_lossy().contains("work-")).unwrap().join("inkdex.sqlite")
}

/// A server on the sandbox's root that has the work open.
struct Session {
    client: Client,
    work: String,
}

impl Session {
    fn start(sandbox: &Sandbox) -> Self {
        Self::on(sandbox.serve())
    }

    /// With an index of its own, made from nothing.
    fn fresh(sandbox: &Sandbox) -> Self {
        let indexes = sandbox.root.with_file_name("fresh");
        _ = fs::remove_dir_all(&indexes);
        let mut serve = sandbox.command(&["serve", "."]);
        serve.env("INKDEX_INDEX_DIR", indexes);
        Self::on(Client::start(serve, Era::Modern))
    }

    fn on(mut client: Client) -> Self {
        Self { work: client.resolve("."), client }
    }

    #[track_caller]
    fn explore(&mut self, operation: &str, query: &str) -> Value {
        let data = self.client.explore(&self.work, operation, query);
        assert_eq!(data["freshness"], "fresh");
        data
    }

    /// All that must be the same however an index came to be.
    #[track_caller]
    fn answers(&mut self) -> Vec<Value> {
        let answer = |(operation, query)| {
            let mut data = self.explore(operation, query);
            for item in data["results"].as_array_mut().unwrap() {
                item["evidence"]["revision"].take();
            }
            [data["results"].take(), data["metrics"]["candidateCount"].take()].into()
        };
        manuscript::QUESTIONS.map(answer).into()
    }
}
