//! How a server is given its vaults, and what it offers.

use serde_json::json;

use super::{SCHEMA, codes, new_note, serve, vault, with};
use crate::common::{Client, Era, Sandbox, pluck, text};
use crate::schemas::assert_tools_are_portable;

const WRITERS: [&str; 11] = [
    "write_note",
    "update_note",
    "append_section",
    "restore_note",
    "move_note",
    "rename",
    "delete_note",
    "split_note",
    "undo",
    "format_note",
    "format_vault",
];

#[test]
fn the_tool_list_is_small_portable_truthful_and_in_the_manual() {
    let (sandbox, client) = vault(&[]);
    assert_tools_are_portable(&client.tools);
    assert!(json!({"tools": client.tools}).to_string().len() < 20_000);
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
