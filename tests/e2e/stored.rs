//! What an earlier release stored for its users opens whole. A new format adds a sample of its own.

use std::fs;

use serde_json::json;

use crate::common::{Client, Era, HttpServer, Sandbox, list, pluck, sha256};
use crate::team::{call, start};

#[test]
fn a_vaults_journal_trail_and_versions_of_format_1_open() {
    let sandbox = Sandbox::with_fixture("stored-v1");
    let serve = sandbox.command(&["serve", "--wiki", "stored-v1/vault"]);
    let mut client = Client::start(serve, Era::Modern);
    // The sample was left in the middle of a move.
    let recent = client.data("recent", json!({"path": "quay.md", "days": 36_500}));
    assert_eq!(sandbox.read("stored-v1/vault/index.md"), "# Index\n\n[[quay]]\n");
    let writes = &recent["notes"][0]["writes"];
    assert_eq!(pluck(writes, "/action"), ["move", "format", "update"]);
    assert!(list(writes).iter().all(|write| write["author"] == "editor"));

    let first = "\u{feff}# Port\r\n\r\nThe lamp is dark.\r\n";
    client.data("restore_note", json!({"path": "quay.md", "hash": sha256(first)}));
    assert_eq!(sandbox.read("stored-v1/vault/quay.md"), first);
    let removed = "6ccccfc3a223e79e39bc5ddbc0b374274f6d52ae722696196992b8737582d230";
    client.data("restore_note", json!({"path": "灯塔.md", "hash": removed}));
    assert!(sandbox.read("stored-v1/vault/灯塔.md").ends_with("[[port]].\n\n## Log\n\nFog.\n"));
}

#[test]
fn tokens_of_format_1_keep_their_rights_and_a_newer_file_is_left_alone() {
    let sandbox = Sandbox::with_fixture("stored-v1");
    sandbox.write("../config/tokens.json", sandbox.read("stored-v1/tokens.json"));
    sandbox.write("other/a.md", "");
    let server = start(&sandbox, &["--wiki", "other", "--wiki", "stored-v1/vault"]);
    let as_holder = |name: &str, tool: &str, vault: &str| {
        call(&server, &format!("Bearer sample-{name}"), tool, json!({"vault": vault}))
    };
    assert_eq!(as_holder("editor", "format_vault", "other")["dryRun"], true);
    assert_eq!(as_holder("reviewer", "list_notes", "vault")["notes"][0]["path"], "index.md");
    assert_eq!(as_holder("reviewer", "list_notes", "other")["error"]["code"], "VAULT_NOT_FOUND");
    assert!(as_holder("reviewer", "format_vault", "vault").is_null());

    let newer = r#"{"format": 2, "tokens": {"editor": {}}}"#;
    sandbox.write("../config/tokens.json", newer);
    let refused = sandbox.run(&["token", "add", "guest"]);
    assert!(refused.status == 1 && refused.stderr.contains("newer Inkdex"), "{}", refused.stderr);
    assert_eq!(sandbox.read("../config/tokens.json"), newer);
}

#[test]
fn a_plugin_revoked_in_format_1_stays_so() {
    let sandbox = Sandbox::with_fixture("stored-v1");
    let app = "http://localhost:1111";
    let arguments = ["bridge", "--root", "stored-v1/bridge", "--port", "0", "--host-origin", app];
    let bridge = HttpServer::start(sandbox.command(&arguments));
    let reply = bridge.send("POST /v1/pair", &[("origin", app)], r#"{"pairingCode": "any"}"#);
    reply.assert_refused(403, "BRIDGE_PLUGIN_DISABLED");
}

#[test]
fn a_journal_of_a_newer_format_stops_writes_and_is_left_alone() {
    let sandbox = Sandbox::with_files(&[("a.md", "a"), (".inkdex/journal", "{\"format\":2}\n")]);
    let mut client = Client::start(sandbox.command(&["serve", "--wiki", "."]), Era::Modern);
    let refused = client.error("update_note", json!({"path": "a.md", "add_tags": ["fog"]}));
    assert_eq!(refused["code"], "RECORD_UNREADABLE");
    assert_eq!(client.data("get_note", json!({"path": "a.md"}))["content"], "a");
    assert!(fs::exists(sandbox.root.join(".inkdex/journal")).unwrap());
}
