//! A team on a vault: who may write, under which name, and the feed that shows it.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::common::{Client, Era, HttpServer, Sandbox, pluck, text};
use crate::team::{add_token, call, post, request, start};
use crate::wiki::new_note;

const VAULTS: [&str; 4] = ["--wiki", "notes", "--wiki", "private"];

fn vaults() -> Sandbox {
    Sandbox::with_files(&[
        ("notes/index.md", "# Index\n"),
        ("private/plans.md", "# Plans\n\nA heron.\n"),
    ])
}

/// The data of each event, until the feed ends.
fn feed(
    server: &HttpServer,
    route: &str,
    headers: &[(&str, &str)],
) -> impl Iterator<Item = Value> + use<> {
    let response = server.open(route, headers, "");
    assert_eq!(response.headers()["content-type"], "text/event-stream");
    let lines = BufReader::new(response.into_body().into_reader()).lines();
    lines.filter_map(|line| serde_json::from_str(line.unwrap().strip_prefix("data: ")?).ok())
}

#[test]
fn the_feed_shows_each_write_by_its_author_resumes_and_ends_with_its_token() {
    let sandbox = vaults();
    let (editor, reader) =
        (add_token(&sandbox, &["editor"]), add_token(&sandbox, &["reader", "--read-only"]));
    let server = start(&sandbox, &VAULTS);
    server.send("GET /activity", &[], "").assert_refused(401, "TOKEN_INVALID");
    let mut live = feed(&server, "GET /activity", &[("authorization", &reader)]);

    let written = call(&server, &editor, "write_note", new_note("Tides"));
    assert!(
        sandbox.read(&format!("notes/{}", text(&written["path"]))).contains("author: editor\n")
    );
    let first = live.next().unwrap();
    assert_eq!(
        [&first["vault"], &first["author"], &first["action"]],
        ["notes", "editor", "create"]
    );
    assert_eq!(first["changes"][0]["path"], written["path"]);

    let mut other_process =
        Client::start(sandbox.command(&["serve", "--wiki", "notes"]), Era::Modern);
    other_process.data("write_note", new_note("Fog"));
    let second = live.next().unwrap();
    assert_eq!(second["changes"][0]["path"], "concepts/fog.md");
    let after_first = [("authorization", &*editor), ("last-event-id", &first["id"].to_string())];
    assert_eq!(feed(&server, "GET /activity/notes", &after_first).next().as_ref(), Some(&second));
    let anew = feed(&server, "GET /activity", &[("authorization", &editor)]);
    assert_eq!(anew.take(2).collect::<Vec<_>>(), [first, second]);

    sandbox.run(&["token", "revoke", "reader"]);
    call(&server, &editor, "write_note", new_note("Storms"));
    assert_eq!(live.next(), None);
}

#[test]
fn a_write_without_the_right_to_it_changes_nothing() {
    let sandbox = vaults();
    let reader = add_token(&sandbox, &["reader", "--read-only"]);
    let editor = add_token(&sandbox, &["editor"]);
    let server = start(&sandbox, &VAULTS);
    let write = json!({"name": "write_note", "arguments": new_note("Tides")});
    for era in [Era::Legacy, Era::Modern] {
        let listed = request(&server, &reader, era, "tools/list", json!({}));
        assert!(!pluck(&listed["result"]["tools"], "/name").contains(&"write_note"));
        let refused = request(&server, &reader, era, "tools/call", write.clone());
        assert!(text(&refused["error"]["message"]).contains("read-only"), "{refused}");
    }
    let body =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": write}).to_string();
    let (editor, oversized) =
        (("authorization", &*editor), format!("{body}{}", " ".repeat(4 << 20)));
    for (headers, body, status) in [
        (&[][..], &body, 401),
        (&[("authorization", "Bearer wrong")], &body, 401),
        (&[editor, ("host", "other.example")], &body, 403),
        (&[editor, ("origin", "https://other.example")], &body, 403),
        (&[editor], &oversized, 413),
    ] {
        assert_eq!(post(&server, headers, body).status, status);
    }
    assert!(!sandbox.root.join("notes/concepts").exists());
    assert_eq!(post(&server, &[editor], &body).status, 200);
    assert!(sandbox.root.join("notes/concepts/tides.md").exists());
}

#[test]
fn a_token_limited_to_a_vault_sees_no_other_and_no_path_of_the_server() {
    let sandbox = vaults();
    let (all, some) =
        (add_token(&sandbox, &["all"]), add_token(&sandbox, &["some", "--vault", "notes"]));
    let server = start(&sandbox, &[&["."], &VAULTS[..]].concat());
    let search =
        |token| call(&server, token, "search", json!({"query": "heron"}))["results"].take();
    assert_eq!(pluck(&search(&all), "/path"), ["plans.md"]);
    assert_eq!(search(&some), json!([]));
    let plans = json!({"vault": "private", "path": "plans.md"});
    assert!(call(&server, &some, "get_note", plans)["error"].is_object());
    let resolve =
        request(&server, &some, Era::Modern, "tools/call", json!({"name": "writing_resolve"}));
    assert!(resolve["error"].is_object());
    server
        .send("GET /activity/private", &[("authorization", &some)], "")
        .assert_refused(404, "VAULT_NOT_FOUND");

    let scratch = sandbox.root.parent().unwrap().to_str().unwrap();
    let assert_private = || {
        let tools = ["stats", "health", "taxonomy", "reindex", "recent", "get_note"];
        let calls = tools.map(|tool| {
            let arguments = if tool == "get_note" { json!({"path": "none.md"}) } else { json!({}) };
            ("tools/call", json!({"name": tool, "arguments": arguments}))
        });
        let others = ["server/discover", "resources/list"].map(|method| (method, json!({})));
        for (method, params) in calls.into_iter().chain(others) {
            let reply = request(&server, &all, Era::Modern, method, params).to_string();
            assert!(!reply.contains(scratch), "{reply}");
        }
    };
    assert_private();
    // Windows lets nobody delete an index that is open.
    if cfg!(unix) {
        std::fs::remove_dir_all(sandbox.root.join("notes")).unwrap();
        assert_private();
    }
}
