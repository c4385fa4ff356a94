//! The host bridge: pairing, snapshots, tools, deletion and plugins.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::common::{HttpServer, Reply, Sandbox, paths, pluck, sha256, text};

const APP: &str = "http://localhost:1111";
const OTHER_APP: &str = "http://127.0.0.1:2222";
const START: [&str; 9] =
    ["bridge", "--root", ".", "--port", "0", "--host-origin", APP, "--host-origin", OTHER_APP];
const BOOK: [(&str, &str, &str); 4] = [
    ("cast/maren.md", "character", "# Maren\n\nKeeps the light."),
    ("text/arrival.md", "chapter", "Hale lands on the steps. A heron watches."),
    ("text/dawn.md", "chapter", "Maren reads the gauge. A heron watches."),
    ("world/chapter-house.md", "world", "# Chapter 9\n\nWhere the monks met."),
];

/// A bridge, and an app that has paired with it.
struct App {
    bridge: HttpServer,
    token: String,
    origin: &'static str,
}

impl App {
    fn start(sandbox: &Sandbox, more: &[&str]) -> Self {
        let bridge = HttpServer::start(sandbox.command(&[&START, more].concat()));
        Self { bridge, token: String::new(), origin: APP }
    }

    fn paired(sandbox: &Sandbox) -> Self {
        let mut app = Self::start(sandbox, &[]);
        app.pair(json!({}));
        app
    }

    fn code(&mut self) -> String {
        let line = self.bridge.log_after("writing-mcp-host-bridge pairing code: ");
        line.split(' ').next().unwrap().to_owned()
    }

    fn pair(&mut self, mut body: Value) -> Value {
        body["pairingCode"] = self.code().into();
        self.token = format!("Bearer {}", text(&self.data("POST /v1/pair", &body)["token"]));
        body
    }

    fn send(&self, route: &str, body: &Value) -> Reply {
        let headers = [("origin", self.origin), ("authorization", &self.token)];
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.bridge.send(&route.replace(" P/", " /v1/projects/123/"), &headers, &body)
    }

    #[track_caller]
    fn data(&self, route: &str, body: &Value) -> Value {
        let mut reply = self.send(route, body);
        assert_eq!((reply.status, &reply.body["ok"]), (200, &json!(true)), "{}", reply.body);
        reply.body["data"].take()
    }

    #[track_caller]
    fn tool(&self, name: &str, arguments: Value) -> Value {
        self.data(&format!("POST P/{name}"), &json!({"protocolVersion": 1, "arguments": arguments}))
    }

    fn state(&self) -> Value {
        self.data("GET P/status", &Value::Null)["bindingState"].take()
    }

    fn herons(&self, mut arguments: Value) -> Vec<String> {
        (arguments["operation"], arguments["query"]) = (json!("quote"), json!("heron"));
        paths(&self.tool("explore", arguments)["data"]).into_iter().map(Into::into).collect()
    }
}

/// `documents` are in the order of their paths.
fn snapshot(documents: &[(&str, &str, &str)], chapter_keys: &[&str]) -> Value {
    let hashed = documents.iter().map(|(path, category, content)| {
        format!(
            r#"{{"relativePath":{},"category":"{category}","sha256":"{}"}}"#,
            json!(path),
            sha256(content)
        )
    });
    let hashed = hashed.collect::<Vec<_>>().join(",");
    let documents = documents.iter().map(|(path, category, content)| {
        json!({
            "relativePath": path, "category": category, "mediaType": "text/markdown",
            "content": content, "sha256": sha256(content),
        })
    });
    let chapters =
        chapter_keys.iter().zip(1..).map(|(key, at)| json!({"chapterKey": key, "ordinal": at}));
    json!({
        "protocolVersion": 1, "pluginId": "storyforge", "hostProjectId": "123",
        "documents": documents.collect::<Vec<_>>(), "chapters": chapters.collect::<Vec<_>>(),
        "claimedSnapshotHash": sha256(format!(r#"{{"protocolVersion":1,"documents":[{hashed}]}}"#)),
    })
}

fn project(sandbox: &Sandbox) -> PathBuf {
    sandbox.root.join("projects/7ae2cb8b084dfd0c82e8920da55726de")
}

#[test]
fn a_project_is_uploaded_queried_kept_across_a_restart_and_deleted() {
    let sandbox = Sandbox::new();
    let (app, book) = (App::paired(&sandbox), snapshot(&BOOK, &[]));
    assert_eq!(app.state(), "empty");
    let empty = json!({"protocolVersion": 1, "arguments": {}});
    app.send("POST P/explore", &empty).assert_refused(500, "BRIDGE_BINDING_DEGRADED");
    assert_eq!(app.tool("resolve", json!({}))["data"]["status"], "unsupported");
    assert_eq!(app.data("POST P/snapshot", &book)["outcome"], "activated");
    assert_eq!(app.data("POST P/snapshot", &book)["outcome"], "noop");
    assert_eq!(
        app.herons(json!({"workRef": "ignored"})),
        ["source/text/arrival.md", "source/text/dawn.md"]
    );
    let status = app.tool("index", json!({"mode": "status"}));
    let kinds = json!({"chapter": 2, "character": 1, "document": 1});
    assert_eq!(status["data"]["contextSources"]["byKind"], kinds);
    let (resolved, inspected) =
        (app.tool("resolve", json!({"sourcePath": "/"})), app.tool("diagnose", json!({})));
    assert_eq!(resolved["data"]["workRef"], app.data("GET P/status", &Value::Null)["workRef"]);
    for private in
        ["rootPath", "sourcePath", "diagnosticsDirectory", sandbox.root.to_str().unwrap()]
    {
        assert!(!format!("{resolved}{inspected}").contains(private), "{private}");
    }
    assert_eq!(
        app.tool("explore", json!({"operation": "grep"}))["error"]["code"],
        "INVALID_ARGUMENT"
    );
    app.send("POST P/explore", &json!({"arguments": {}}))
        .assert_refused(400, "BRIDGE_TOOL_REQUEST_INVALID");

    drop(app);
    let app = App::paired(&sandbox);
    assert_eq!((app.state(), app.herons(json!({})).len()), (json!("stale"), 2));
    assert_eq!(app.data("POST P/snapshot", &book)["outcome"], "activated");
    let start =
        json!({"action": "start_capture", "purpose": "development", "contentPolicy": "query"});
    let capture = app.tool("diagnose", start)["data"].take();
    assert_eq!(capture["contentPolicy"], "metadata");
    app.send("DELETE P/derived-data", &Value::Null).assert_refused(409, "DERIVED_DATA_BUSY");
    let run = &capture["diagnosticRunRef"];
    app.tool(
        "diagnose",
        json!({"action": "finish_capture", "purpose": "development", "diagnosticRunRef": run}),
    );
    for _ in 0..2 {
        assert_eq!(app.data("DELETE P/derived-data", &Value::Null)["bindingState"], "empty");
        assert!(!project(&sandbox).exists());
    }
    app.data("POST P/snapshot", &snapshot(&BOOK[..2], &[]));
    assert_eq!(app.herons(json!({})), ["source/text/arrival.md"]);
}

#[test]
fn the_hosts_chapter_list_sets_the_reading_order() {
    let sandbox = Sandbox::new();
    let app = App::paired(&sandbox);
    app.data("POST P/snapshot", &snapshot(&BOOK, &["s:arrival", "s:dawn"]));
    let reordered = app.data("POST P/snapshot", &snapshot(&BOOK, &["s:dawn", "s:arrival"]));
    assert_eq!(reordered["outcome"], "activated");
    let [dawn, arrival] = ["source/text/dawn.md", "source/text/arrival.md"];
    assert_eq!(app.herons(json!({})), [dawn, arrival]);
    assert_eq!(app.herons(json!({"untilChapter": 1})), [dawn]);
    assert_eq!(app.herons(json!({"path": arrival})), [arrival]);
    assert_eq!(app.herons(json!({"path": "source/text"})), [dawn, arrival]);

    let numbered =
        ["ch-007.md", "ch-012.md", "ch-extra.md"].map(|path| (path, "chapter", "A heron."));
    app.data("POST P/snapshot", &snapshot(&numbered, &["n:12", "n:7"]));
    assert_eq!(
        app.herons(json!({})),
        ["source/ch-012.md", "source/ch-007.md", "source/ch-extra.md"]
    );
}

#[test]
fn a_bad_snapshot_changes_nothing() {
    let sandbox = Sandbox::new();
    let (app, book) = (App::paired(&sandbox), snapshot(&BOOK, &["n:1"]));
    let refused =
        |body: &Value, status, code| app.send("POST P/snapshot", body).assert_refused(status, code);
    let binary = snapshot(&[("a.md", "world", &"\0\u{1}\u{2}\0\0".repeat(200))], &[]);
    refused(&binary, 500, "BRIDGE_SNAPSHOT_ACTIVATION_FAILED");
    assert!(!project(&sandbox).exists());
    app.data("POST P/snapshot", &book);
    for (pointer, value) in [
        ("/claimedSnapshotHash", json!("0".repeat(64))),
        ("/documents/0/content", json!("Changed after it was hashed.")),
        ("/documents/0/mediaType", json!("text/html")),
        ("/chapters/0/ordinal", json!(2)),
        ("/chapters/0/chapterKey", json!("n:01")),
        ("/pluginId", json!("another")),
        ("/protocolVersion", json!(2)),
    ] {
        let mut bad = book.clone();
        *bad.pointer_mut(pointer).unwrap() = value;
        refused(&bad, 400, "BRIDGE_SNAPSHOT_INVALID");
    }
    for path in ["../a.md", "/a.md", "a//b.md", ".git/a.md", "a\\b.md", "a.txt"] {
        refused(&snapshot(&[(path, "world", "Text.")], &[]), 400, "BRIDGE_SNAPSHOT_INVALID");
    }
    for route in ["POST /v1/projects/456/snapshot", "POST /v1/projects/a%2Fb/snapshot"] {
        app.send(route, &book).assert_refused(400, "BRIDGE_PROJECT_ID_INVALID");
    }
    let clash = snapshot(&[("a.md", "world", "A file."), ("a.md/b.md", "world", "A folder.")], &[]);
    for unusable in [snapshot(&[], &[]), clash, binary] {
        refused(&unusable, 500, "BRIDGE_SNAPSHOT_ACTIVATION_FAILED");
        assert_eq!(app.herons(json!({})).len(), 2);
    }
    assert_eq!(app.data("POST P/snapshot", &book)["outcome"], "noop");
    assert_eq!(sandbox.root.join(".staging").read_dir().unwrap().count(), 0);
}

#[test]
fn a_swap_cut_short_by_a_crash_is_taken_back_at_the_next_start() {
    let sandbox = Sandbox::new();
    App::paired(&sandbox).data("POST P/snapshot", &snapshot(&BOOK, &[]));
    let project = project(&sandbox);
    let old = sandbox.root.join(".staging").join(project.file_name().unwrap()).join("old");
    fs::create_dir_all(&old).unwrap();
    fs::rename(project.join("source"), old.join("source")).unwrap();
    sandbox.write(project.join("source/half.md").to_str().unwrap(), "A heron.");
    assert_eq!(
        App::paired(&sandbox).herons(json!({})),
        ["source/text/arrival.md", "source/text/dawn.md"]
    );
}

#[test]
fn host_origin_and_token_are_checked_in_that_order() {
    let sandbox = Sandbox::new();
    let mut app = App::start(&sandbox, &[]);
    let send = |route, headers: &[(&str, &str)]| app.bridge.send(route, headers, "");
    assert_eq!(send("GET /v1/health", &[]).body["data"]["requiresPairing"], true);
    for host in ["other.example", "localhost:1"] {
        send("GET /v1/health", &[("host", host)]).assert_refused(403, "BRIDGE_HOST_DENIED");
    }
    send("GET /v1/health", &[("origin", "http://localhost:3333")])
        .assert_refused(403, "BRIDGE_ORIGIN_DENIED");
    send("POST /v1/pair", &[]).assert_refused(403, "BRIDGE_ORIGIN_DENIED");
    send("GET /v1/other", &[("origin", APP)]).assert_refused(401, "BRIDGE_TOKEN_EXPIRED");
    let preflight = send(
        "OPTIONS /v1/pair",
        &[("origin", APP), ("access-control-request-private-network", "true")],
    );
    assert_eq!(preflight.status, 204);
    for (name, value) in
        [("allow-origin", APP), ("allow-private-network", "true"), ("max-age", "600")]
    {
        assert_eq!(preflight.headers[format!("access-control-{name}")], value);
    }

    let used = app.pair(json!({}));
    app.send("POST /v1/pair", &used).assert_refused(401, "BRIDGE_PAIRING_CODE_INVALID");
    assert_eq!(app.send("GET /v1/other", &Value::Null).body, json!({"error": "not_found"}));
    app.data("POST P/snapshot", &snapshot(&BOOK, &[]));
    app.origin = OTHER_APP;
    app.send("GET P/status", &Value::Null).assert_refused(401, "BRIDGE_TOKEN_EXPIRED");
    app.pair(json!({}));
    assert_eq!(app.state(), "empty");
    assert_eq!(app.data("POST /v1/unpair", &Value::Null)["revoked"], true);
    app.send("GET P/status", &Value::Null).assert_refused(401, "BRIDGE_TOKEN_EXPIRED");
}

#[test]
fn pairing_is_limited_in_size_and_attempts() {
    let sandbox = Sandbox::new();
    let mut app = App::start(&sandbox, &[]);
    let code = app.code();
    let pair = |code: &str| app.send("POST /v1/pair", &json!({"pairingCode": code}));
    pair("").assert_refused(400, "BRIDGE_PAIRING_CODE_INVALID");
    pair(&"x".repeat(64 << 10)).assert_refused(413, "BRIDGE_REQUEST_TOO_LARGE");
    (0..5).for_each(|_| pair("wrong").assert_refused(401, "BRIDGE_PAIRING_CODE_INVALID"));
    pair(&code).assert_refused(429, "BRIDGE_PAIRING_LIMITED");
}

#[test]
fn a_plugin_does_what_its_manifest_and_state_allow() {
    let manifest = json!({
        "id": "quill", "apiVersion": 1, "hostCompatibility": {"bridgeProtocol": "^1"},
        "minimumPermissions": ["export:snapshot"], "exportCategories": ["chapter"],
        "license": "MIT", "testMatrix": {},
    });
    let sandbox = Sandbox::with_files(&[("quill.json", &manifest.to_string())]);
    let mut app = App::start(&sandbox, &["--plugin", "quill.json"]);
    app.pair(json!({"pluginId": "quill"}));
    let upload = |documents| {
        let mut body = snapshot(documents, &[]);
        body["pluginId"] = json!("quill");
        app.send("POST P/snapshot", &body)
    };
    upload(&BOOK).assert_refused(400, "BRIDGE_SNAPSHOT_INVALID");
    assert_eq!(upload(&BOOK[1..3]).status, 200);
    app.send("POST P/resolve", &Value::Null).assert_refused(403, "BRIDGE_PLUGIN_DISABLED");
    for (state, status, code) in [
        ("disabled", 403, "BRIDGE_PLUGIN_DISABLED"),
        ("revoked", 401, "BRIDGE_TOKEN_EXPIRED"),
        ("enabled", 401, "BRIDGE_TOKEN_EXPIRED"),
    ] {
        sandbox.write(
            ".bridge/plugin-state.json",
            json!({"format": 1, "plugins": {"quill": state}}).to_string(),
        );
        upload(&BOOK[1..3]).assert_refused(status, code);
    }
}

#[test]
fn one_bad_document_is_reported_and_the_rest_serve() {
    let sandbox = Sandbox::new();
    let binary = "\0\u{1}\u{2}\0\0".repeat(200);
    let uploaded = App::paired(&sandbox)
        .data("POST P/snapshot", &snapshot(&[("a.md", "world", &binary), BOOK[1]], &[]));
    assert_eq!(pluck(&uploaded["problems"], "/path"), ["source/a.md"]);
}

#[test]
fn exit_statuses_tell_a_host_what_happened() {
    let sandbox = Sandbox::with_files(&[("bad.json", "{}")]);
    for origin in ["https://localhost", "http://other.example", "http://localhost:1111/app"] {
        assert_eq!(sandbox.run(&["bridge", "--root", ".", "--host-origin", origin]).status, 2);
    }
    assert_eq!(sandbox.run(&[&START[..], &["--plugin", "bad.json"]].concat()).status, 2);
    let mut app = App::start(&sandbox, &[]);
    assert_eq!(sandbox.run(&START).status, 3);
    drop(app.bridge.child.stdin.take());
    assert_eq!(app.bridge.child.wait().unwrap().code(), Some(0));
}
