//! The formats of word processors, typesetters and writing tools, each through the command line.

mod latex;
mod odt;
mod org;
mod rtf;
mod tools;

use serde_json::Value;

use crate::common::{Sandbox, list, pluck, text};

const PROSE: &str = "The lantern swung as the wheel began to turn again, and Edda looked back at the \
    empty yard while the cart went slowly down the slick road towards the old elm at the edge of town.";

fn holding(name: &str, bytes: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, bytes);
    sandbox
}

/// The evidence for each place where `quote` occurs.
fn places(sandbox: &Sandbox, quote: &str) -> Vec<Value> {
    let data = sandbox.json(&["quote", ".", quote, "--limit", "100"]);
    list(&data["results"]).iter().map(|item| item["evidence"].clone()).collect()
}

/// The line and the excerpt of the one place where `quote` occurs.
#[track_caller]
fn place(sandbox: &Sandbox, quote: &str) -> (u64, String) {
    let [evidence] = &places(sandbox, quote)[..] else { panic!("{quote:?} is not there once") };
    (evidence["startLine"].as_u64().unwrap(), text(&evidence["excerpt"]).to_owned())
}

/// Where each copy of [`PROSE`] lies: `3 Rain` for a chapter with that number and title, and `-`
/// outside the chapters.
fn chapters(sandbox: &Sandbox) -> Vec<String> {
    let label = |evidence: &Value| match &evidence["chapter"] {
        Value::Null => "-".to_owned(),
        chapter if chapter["number"].is_null() => text(&chapter["title"]).to_owned(),
        chapter => format!("{} {}", chapter["number"], text(&chapter["title"])),
    };
    places(sandbox, "lantern swung").iter().map(label).collect()
}

/// The codes of the problems that indexing reports.
fn problems(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json(&["index", "."]);
    pluck(&report["problems"], "/code").into_iter().map(String::from).collect()
}

/// Checks that each text, in a file of its own, is found as a reader sees it and as it is written,
/// and that the evidence is the file's own.
#[track_caller]
fn assert_seen(extension: &str, cases: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    let path = |index| format!("n{index}.{extension}");
    cases.iter().enumerate().for_each(|(index, case)| sandbox.write(&path(index), case.0));
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    for (index, (written, seen)) in cases.iter().enumerate() {
        for query in [seen, written] {
            let data = client.explore(&work, "quote", query);
            assert_eq!(crate::common::paths(&data), [path(index)], "{query}");
            sandbox.assert_evidence(".", &data["results"][0]);
        }
    }
}
