//! How a server is given its vaults, and what it offers.

use std::process::Command;

use serde_json::json;

use super::{SCHEMA, codes, new_note, serve, vault, with};
use crate::common::{Client, Era, Output, Sandbox, pluck, text};
use crate::schemas::assert_tools_are_portable;

const WRITERS: [&str; 7] = [
    "write_note",
    "update_note",
    "append_section",
    "restore_note",
    "move_note",
    "format_note",
    "format_vault",
];

#[test]
fn the_tool_list_is_small_portable_truthful_and_in_the_manual() {
    let (sandbox, client) = vault(&[]);
    assert_tools_are_portable(&client.tools);
    assert!(json!({"tools": client.tools}).to_string().len() <= 16_000);
    let manual = include_str!("../../../docs/wiki.md");
    for tool in &client.tools {
        let name = text(&tool["name"]);
        assert_eq!(tool["annotations"]["readOnlyHint"], !WRITERS.contains(&name), "{name}");
        let row = manual.lines().find(|row| row.starts_with(&format!("| `{name}("))).unwrap();
        let mut arguments = tool["inputSchema"]["properties"].as_object().unwrap().keys();
        assert!(
            arguments.all(|argument| row.contains(argument)
                || ["vault", "cursor", "expected_hash"].contains(&&**argument)),
            "{row}"
        );
    }
    let mut reader = serve(&sandbox, &["--read-only"]);
    assert_eq!(reader.tools.len(), client.tools.len() - WRITERS.len());
    let call = json!({"name": "write_note", "arguments": new_note("A")});
    assert!(reader.request("tools/call", call)["error"].is_object());
}

#[test]
fn variables_stand_in_for_flags() {
    let sandbox = Sandbox::with_files(&[("v/index.md", "")]);
    let mut command = sandbox.command(&["serve"]);
    command.envs([("WIKI_DIR", "v"), ("WIKI_AUTHOR", "crew"), ("WIKI_INDEX_DB", "db/wiki.db")]);
    let mut client = Client::start(command, Era::Legacy);
    client.data("write_note", new_note("A"));
    assert_eq!(client.data("health", json!({}))["authors"], json!({"crew": 1}));
    assert!(sandbox.root.join("db/wiki.db").exists());
}

#[test]
fn several_vaults_share_a_search_and_a_taxonomy() {
    let sandbox =
        Sandbox::with_files(&[("tags.md", SCHEMA), ("a/x.md", "ebb"), ("b/y.md", "ebb flood")]);
    let arguments = ["serve", "--wiki", "a", "--wiki", "team=b", "--shared-schema", "tags.md"];
    let mut client = Client::start(sandbox.command(&arguments), Era::Modern);
    let found = client.data("search", json!({"query": "ebb flood"}));
    assert_eq!((pluck(&found["results"], "/vault"), codes(&found)), (vec!["team", "a"], vec![]));
    assert_eq!(client.paths("search", json!({"query": "ebb", "vault": "a"}), "results"), ["x.md"]);
    let in_team = with(new_note("N"), json!({"vault": "team"}));
    assert_eq!(
        client.refusal("write_note", with(in_team.clone(), json!({"tags": ["wild"]}))),
        "SCHEMA_VIOLATION"
    );
    client.data("write_note", in_team);
    assert!(sandbox.root.join("b/concepts/n.md").exists());
    assert_eq!(client.refusal("stats", json!({"vault": "c"})), "VAULT_NOT_FOUND");
    assert!(
        sandbox.run(&["serve", "--wiki", "a", "--wiki", "a=b"]).stderr.contains("VAULT_NAME_TAKEN")
    );
}

#[test]
fn notes_are_resources_in_both_eras() {
    let sandbox = Sandbox::with_files(&[("Q&A #3 灯.md", "# Asked\n"), (".hidden/x.md", "")]);
    for era in [Era::Legacy, Era::Modern] {
        let mut client = Client::start(sandbox.command(&["serve", "--wiki", "sea=."]), era);
        let listed = client.request("resources/list", json!({}))["result"]["resources"].take();
        assert_eq!(pluck(&listed, "/uri"), ["wiki://sea/Q%26A%20%233%20%E7%81%AF.md"]);
        let read = client.request("resources/read", json!({"uri": listed[0]["uri"]}));
        assert_eq!(read["result"]["contents"][0]["text"], "# Asked\n");
        assert!(
            client.request("resources/read", json!({"uri": "wiki://sea/.hidden/x.md"}))["error"]
                .is_object()
        );
    }
}

#[test]
fn with_git_each_write_commits_its_own_paths_alone() {
    let sandbox = Sandbox::with_files(&[
        ("v/a[1].md", "[[b]]"),
        ("v/b.md", ""),
        ("v/a1.md", ""),
        ("staged.txt", ""),
    ]);
    let git = |arguments: &[&str]| {
        Output::of(Command::new("git").args(arguments).current_dir(&sandbox.root)).stdout
    };
    assert!(sandbox.run(&["serve", "--wiki", "v", "--git"]).stderr.contains("GIT_UNAVAILABLE"));
    for step in [
        &["init"][..],
        &["config", "user.name", "tests"],
        &["config", "user.email", "tests@example.invalid"],
        &["config", "commit.gpgsign", "false"],
        &["add", "staged.txt"],
    ] {
        git(step);
    }
    let mut client = Client::start(
        sandbox.command(&["serve", "--wiki", "v", "--git", "--author", "crew"]),
        Era::Modern,
    );
    for (from, to) in [("b.md", "c.md"), ("c.md", "d.md")] {
        assert_eq!(codes(&client.data("move_note", json!({"path": from, "to": to}))), [""; 0]);
    }
    let last = git(&["show", "--name-status", "--no-renames", "--format=%s, %b"]);
    assert_eq!(
        last,
        "Move c.md to d.md, Wiki-Author: crew\n\n\nM\tv/a[1].md\nD\tv/c.md\nA\tv/d.md\n"
    );
    assert_eq!(git(&["status", "--porcelain"]), "A  staged.txt\n?? v/a1.md\n");
}
