//! `inkdex doctor`.

use std::fs;

use serde_json::Value;

use super::index_file;
use super::recovery::{NOTE, alter, spoil_text};
use crate::common::{Sandbox, is_wine, list, text};

/// The exit status, and each finding that is not `ok` as `level check`.
#[track_caller]
fn examine(sandbox: &Sandbox, path: &str) -> (i32, Vec<String>) {
    let output = sandbox.run(&["doctor", path, "--json"]);
    let reports: Value = serde_json::from_str(&output.stdout).unwrap();
    let findings = list(&reports[0]["findings"]).iter().filter(|finding| finding["level"] != "ok");
    let describe = |finding: &Value| {
        assert!(!text(&finding["remedy"]).is_empty());
        format!("{} {}", text(&finding["level"]), text(&finding["check"]))
    };
    let mut findings: Vec<String> = findings.map(describe).collect();
    // Wine tells of no save in a subfolder, and `doctor` finds that out.
    findings.retain(|finding| !(is_wine() && finding == "warning watch"));
    (output.status, findings)
}

#[test]
fn it_tells_each_state_of_a_work_apart_and_mends_nothing() {
    let sandbox = Sandbox::with_files(&[NOTE]);
    assert_eq!(examine(&sandbox, "absent"), (1, vec!["error root".into()]));
    assert_eq!(examine(&sandbox, "."), (0, vec!["warning index".into(), "warning changes".into()]));
    sandbox.json(&["index", "."]);
    assert_eq!(examine(&sandbox, "."), (0, vec![]));

    sandbox.write("binary.txt", [0, 1, 2, 0, 159, 146, 150, 0, 0, 0]);
    assert_eq!(examine(&sandbox, "."), (0, vec!["warning changes".into()]));
    sandbox.json(&["index", "."]);
    assert_eq!(examine(&sandbox, "."), (0, vec!["warning files".into()]));

    sandbox.write("inkdex.toml", "not toml");
    assert_eq!(examine(&sandbox, "."), (1, vec!["error settings".into()]));
    fs::remove_file(sandbox.root.join("inkdex.toml")).unwrap();

    alter(&index_file(&sandbox), |bytes| spoil_text(bytes));
    for _ in 0..2 {
        assert_eq!(examine(&sandbox, "."), (1, vec!["error index".into()]));
    }
    let advice = sandbox.run(&["doctor", "."]).stdout;
    assert!(advice.contains("checksum") && advice.contains("inkdex index --rebuild"), "{advice}");
    sandbox.json(&["index", "--rebuild", "."]);
    assert_eq!(examine(&sandbox, ".").0, 0);
}

#[test]
fn without_a_path_it_examines_the_roots_that_a_server_would_have() {
    let sandbox = Sandbox::with_files(&[("one/a.md", "A heron."), ("two/b.md", "A stork.")]);
    let mut doctor = sandbox.command(&["doctor", "--json"]);
    let output =
        doctor.env("WRITING_MCP_ROOTS", std::env::join_paths(["one", "two"]).unwrap()).output();
    let reports: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert_eq!(crate::common::pluck(&reports, "/path"), ["one", "two"]);
}
