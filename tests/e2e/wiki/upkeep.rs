//! Lint, format and health, as commands and as tools.

use serde_json::json;

use super::{codes, new_note, note, vault, with};
use crate::common::{Sandbox, pluck, text};

#[test]
fn a_new_wiki_is_linted_formatted_and_then_clean() {
    let sandbox = Sandbox::with_files(&[("wiki/index.md", "mine")]);
    assert_eq!(sandbox.run(&["wiki", "init", "wiki"]).status, 0);
    assert_eq!(sandbox.read("wiki/index.md"), "mine");
    assert_eq!(sandbox.run(&["wiki", "lint", "wiki"]).status, 0);

    let rough = "---\ncreated: 2020/1/2\nupdated: 2020-01-03\ntags: [tool]\n---\nSee [[index]].\n";
    sandbox.write("wiki/entities/Buoy.md", rough);
    let linted = sandbox.run(&["wiki", "lint", "wiki"]);
    assert_eq!(linted.status, 1);
    assert!(
        linted.stdout.contains("entities/Buoy.md:2: `created`")
            && linted.stdout.ends_with("4 problems in 1 note\n")
    );
    assert!(sandbox.run(&["wiki", "health", "wiki"]).stdout.starts_with("0% compliant"));

    assert!(
        sandbox.run(&["wiki", "format", "wiki", "--dry-run"]).stdout.contains("+type: entity\n")
    );
    assert_eq!(sandbox.read("wiki/entities/Buoy.md"), rough);
    assert_eq!(sandbox.json(&["wiki", "format", "wiki"])["changed"], 1);
    assert_eq!(
        sandbox.read("wiki/entities/Buoy.md"),
        "---\ncreated: 2020-01-02\nupdated: 2020-01-03\ntags: [tool]\ntitle: Buoy\ntype: entity\n---\n\n# Buoy\n\nSee [[index]].\n"
    );
    assert_eq!(sandbox.run(&["wiki", "lint", "wiki"]).status, 0);
    assert_eq!(sandbox.json(&["wiki", "health", "wiki"])["compliance"], 100.0);
    assert!(sandbox.run(&["wiki", "lint", "absent"]).stderr.contains("ENOENT"));
}

#[test]
fn format_mends_links_by_title_and_applies_only_what_the_dry_run_showed() {
    let linking = note("A", "[[Tide Table#Ebb]] [[Tide]] ![[a.*]] [[{{a}}]]\n| [[tide table]] |");
    let (sandbox, mut client) = vault(&[("a.md", &linking), ("bad.md", "---\na: b: c\n---\n")]);
    assert_eq!(codes(&client.data("write_note", new_note("Tide Table"))), ["LINKS_BY_TITLE"]);
    let plan = client.data("format_vault", json!({}));
    assert_eq!(
        (pluck(&plan["notes"], "/path"), codes(&plan)),
        (vec!["a.md"], vec!["FRONT_MATTER_INVALID"])
    );
    assert_eq!(
        client.data("format_note", json!({"path": "a.md"}))["diff"],
        plan["notes"][0]["diff"]
    );
    assert_eq!(sandbox.read("a.md"), linking);

    let apply = json!({"dry_run": false, "expected_hash": plan["hash"]});
    sandbox.write("new.md", "unseen");
    assert_eq!(client.refusal("format_vault", apply.clone()), "STALE_HASH");
    std::fs::remove_file(sandbox.root.join("new.md")).unwrap();
    client.data("format_vault", apply);
    assert_eq!(
        sandbox.read("a.md"),
        note(
            "A",
            "[[tide-table#Ebb|Tide Table#Ebb]] [[Tide]] ![[a.*]] [[{{a}}]]\n| [[tide-table\\|tide table]] |"
        )
    );
}

#[test]
fn health_counts_what_lint_finds() {
    let part = |name: &str| format!("## {name}\n{}", "Line.\n".repeat(70));
    let long = note("Long", &["One", "Two", "Three"].map(part).concat());
    let (_sandbox, mut client) = vault(&[
        ("good.md", &note("Good", "")),
        ("drift.md", &note("Drift", "#foggy")),
        ("long.md", &long),
        ("raw/x.md", "#wild"),
    ]);
    let health = client.data("health", json!({}));
    assert_eq!((&health["compliance"], &health["checked"]), (&json!(33.3), &json!(3)));
    assert_eq!(
        (&health["byRule"], &health["byType"]),
        (&json!({"tag": 1, "length": 1}), &json!({"concept": 3}))
    );
    assert_eq!(
        (&health["tagDrift"][0]["tag"], &health["tagDrift"][0]["nearest"][0]),
        (&json!("foggy"), &json!("fog"))
    );
    assert_eq!(health["oversized"], json!([{"path": "long.md", "lines": 217}]));
    assert_eq!(client.data("stats", json!({}))["notes"], 6);
    let split = client.data("suggest_split", json!({"path": "long.md"}));
    assert_eq!(split["splits"], json!([{"line": 155, "heading": "Three", "lines": 71}]));
}

#[test]
fn settings_adjust_the_rules_and_a_template_meets_them() {
    let settings =
        "[wiki]\ntypes = ['ship']\nmin_links = 0\nexempt = ['inbox']\nfile_names = 'title'\n";
    let (sandbox, mut client) = vault(&[("inkdex.toml", settings)]);
    assert_eq!(
        client.refusal("frontmatter_template", json!({"type": "concept"})),
        "SCHEMA_VIOLATION"
    );
    let template = client.data("frontmatter_template", json!({"type": "ship"}))["template"].take();
    assert_eq!(client.data("lint_note", json!({"body": template}))["valid"], true);
    let ship = with(new_note("The Tern"), json!({"type": "ship", "body": "No link."}));
    assert_eq!(client.data("write_note", ship)["path"], "concepts/The Tern.md");
    client
        .data("write_note", with(new_note("Scrap"), json!({"folder": "inbox", "tags": ["wild"]})));

    sandbox.write("inkdex.toml", "[wiki]\nmax_line = 9\n");
    assert!(text(&client.error("health", json!({}))["message"]).contains("line 2"));
}
