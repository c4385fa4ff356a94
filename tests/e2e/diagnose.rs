//! `writing_diagnose`: the history of calls, captures, and what never reaches the disk.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::common::{Client, Sandbox, list, pluck, sha256, text};

fn folder(sandbox: &Sandbox, work: &str) -> PathBuf {
    sandbox.root.join("tide-ledger/.writing-index").join(work.replace(':', "-")).join("diagnostics")
}

/// Everything in a folder, joined.
fn stored(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| stored(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

fn start(client: &mut Client, work: &str, policy: &str) -> Value {
    let arguments = json!({
        "workRef": work, "action": "start_capture", "purpose": "development",
        "contentPolicy": policy, "label": "Maren",
    });
    client.data("writing_diagnose", arguments)["diagnosticRunRef"].take()
}

fn finishing(work: &str, run: &Value) -> Value {
    json!({
        "workRef": work, "action": "finish_capture", "purpose": "development",
        "diagnosticRunRef": run, "formats": "[\"markdown\"]",
    })
}

#[test]
fn inspection_shows_recent_calls_and_no_prose_is_stored() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let mut client = sandbox.serve();
    let work = client.resolve(&sandbox.root.join("tide-ledger").display().to_string());
    client.explore(&work, "search", "Maren barometer");
    let healthy = client.data("writing_diagnose", json!({"workRef": work}));
    assert_eq!([&healthy["status"], &healthy["index"]["freshness"]], ["healthy", "fresh"]);
    assert_eq!(pluck(&healthy["recentEvents"], "/tool"), ["writing_resolve", "writing_explore"]);
    assert!(healthy["recentEvents"][1].get("inputSummary").is_none());

    client.error(
        "writing_explore",
        json!({"workRef": work, "operation": "ask Maren", "Maren said": 1}),
    );
    let full = json!({"workRef": work, "purpose": "development", "limit": 3});
    let degraded = sandbox.serve().data("writing_diagnose", full);
    assert_eq!(degraded["status"], "degraded");
    assert_eq!(
        degraded["recentEvents"][0]["inputSummary"]["query"]["sha256"],
        sha256("Maren barometer")
    );
    let stored = stored(&folder(&sandbox, &work));
    for private in ["Maren", "barometer", "Keeper", "tide-ledger"] {
        assert!(!stored.contains(private), "{private} is in {stored}");
    }
}

#[test]
fn a_capture_holds_its_own_calls_and_outlives_the_process() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let mut client = sandbox.serve();
    let work = client.resolve("tide-ledger");
    let run = start(&mut client, &work, "query");
    let mut client = sandbox.serve();
    let search =
        json!({"workRef": work, "operation": "search", "query": "rye", "diagnosticRunRef": run});
    let found = client.data("writing_explore", search.clone());
    client.explore(&work, "search", "barometer");
    client.error("writing_index", json!({"workRef": work, "diagnosticRunRef": run}));

    let finished = client.data("writing_diagnose", finishing(&work, &run));
    assert_eq!([&finished["calls"], &finished["failures"]], [2, 1]);
    assert_eq!(client.data("writing_diagnose", finishing(&work, &run)), finished);
    let path = folder(&sandbox, &work).join(text(&finished["artifactPath"]));
    let artifact = stored(&path);
    assert_eq!(finished["sha256"], sha256(&artifact));
    assert!(stored(&path.with_extension("md")).contains("INVALID_ARGUMENT"));
    assert!(!artifact.contains("Maren") && !artifact.contains("barometer"));
    let first = &serde_json::from_str::<Value>(&artifact).unwrap()["calls"][0];
    assert_eq!(first["inputSummary"]["query"], "rye");
    assert_eq!(first["outputHits"]["results"][0]["ref"], found["results"][0]["ref"]);
    assert!(!stored(&folder(&sandbox, &work).join("diagnostics.jsonl")).contains("\"rye\""));
    assert_eq!(client.error("writing_explore", search)["code"], "DIAGNOSTIC_RUN_CLOSED");
}

#[test]
fn wrong_capture_requests_are_refused() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let mut client = sandbox.serve();
    let work = client.resolve("tide-ledger");
    for (arguments, code) in [
        (json!({"workRef": work, "action": "start_capture"}), "INVALID_DIAGNOSTIC_REQUEST"),
        (finishing(&work, &Value::Null), "INVALID_DIAGNOSTIC_REQUEST"),
        (finishing(&work, &json!("../diagnostics")), "DIAGNOSTIC_RUN_NOT_FOUND"),
        (json!({"workRef": work, "diagnosticRunRef": "diag-0"}), "DIAGNOSTIC_RUN_NOT_FOUND"),
    ] {
        assert_eq!(client.error("writing_diagnose", arguments)["code"], code);
    }
}

#[test]
fn history_and_captures_stay_bounded() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let mut client = sandbox.serve();
    let work = client.resolve("tide-ledger");
    let active = start(&mut client, &work, "metadata");
    for _ in 0..55 {
        let run = start(&mut client, &work, "metadata");
        client.data("writing_diagnose", finishing(&work, &run));
    }
    let folder = folder(&sandbox, &work);
    assert_eq!(folder.join("runs").read_dir().unwrap().count(), 50 * 3 + 1);

    let status = json!({"workRef": work, "mode": "status", "diagnosticRunRef": active});
    (0..2200).for_each(|_| drop(client.data("writing_index", status.clone())));
    let finished = client.data("writing_diagnose", finishing(&work, &active));
    assert_eq!((&finished["calls"], &finished["truncated"]), (&json!(500), &json!(true)));
    let recent = client.data("writing_diagnose", json!({"workRef": work, "limit": 100}));
    assert_eq!(list(&recent["recentEvents"]).len(), 100);
    fs::remove_dir_all(folder.join("runs")).unwrap();
    assert!(stored(&folder).len() < 1_060_000);
}

#[test]
fn a_record_that_cannot_be_written_does_not_fail_the_call() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let mut client = sandbox.serve();
    let work = client.resolve("tide-ledger");
    fs::remove_dir_all(folder(&sandbox, &work)).unwrap();
    fs::write(folder(&sandbox, &work), "A file is in the way.").unwrap();
    let reply = client.call("writing_explore", json!({"workRef": work, "operation": "stats"}));
    let result = &reply["structuredContent"]["result"];
    assert_eq!(
        (&result["ok"], &result["diagnostic"]["persistence"]),
        (&json!(true), &json!("failed"))
    );
}

#[test]
#[cfg(unix)]
fn no_record_is_written_through_a_link() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    sandbox.write("mine.md", "Mine.");
    let mut client = sandbox.serve();
    let work = client.resolve("tide-ledger");
    let history = folder(&sandbox, &work).join("diagnostics.jsonl");
    fs::remove_file(&history).unwrap();
    std::os::unix::fs::symlink(sandbox.root.join("mine.md"), history).unwrap();
    client.explore(&work, "stats", "");
    assert_eq!(sandbox.read("mine.md"), "Mine.");
}
