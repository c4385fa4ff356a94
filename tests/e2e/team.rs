//! The HTTP server: tokens and what they reach, and what it refuses.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::common::{Era, HttpServer, Output, Reply, Sandbox, paths, pluck, text};

const JSON: [(&str, &str); 2] =
    [("content-type", "application/json"), ("accept", "application/json, text/event-stream")];
const LIST: &str = r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}"#;

pub fn start(sandbox: &Sandbox, more: &[&str]) -> HttpServer {
    HttpServer::start(sandbox.command(&[&["serve", "--http", "0"], more].concat()))
}

/// The `Authorization` header of a new token.
pub fn add_token(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let output = sandbox.run(&[&["token", "add"], arguments].concat());
    assert_eq!(output.status, 0, "{}", output.stderr);
    format!("Bearer {}", output.stdout.trim())
}

pub fn post(server: &HttpServer, headers: &[(&str, &str)], body: &str) -> Reply {
    server.send("POST /mcp", &[&JSON, headers].concat(), body)
}

/// The whole JSON-RPC response.
#[track_caller]
pub fn request(server: &HttpServer, token: &str, era: Era, method: &str, params: Value) -> Value {
    let version = if era == Era::Modern { "2026-07-28" } else { "2025-06-18" };
    let name = params["name"].as_str().or(params["uri"].as_str()).map(|name| ("mcp-name", name));
    let headers =
        [("authorization", token), ("mcp-protocol-version", version), ("mcp-method", method)];
    let body =
        json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": era.stamp(params.clone())});
    let reply =
        post(server, &headers.into_iter().chain(name).collect::<Vec<_>>(), &body.to_string());
    assert_eq!(reply.body["id"], 1, "{reply:?}");
    reply.body
}

/// A tool's structured content.
#[track_caller]
pub fn call(server: &HttpServer, token: &str, tool: &str, arguments: Value) -> Value {
    let params = json!({"name": tool, "arguments": arguments});
    request(server, token, Era::Modern, "tools/call", params)["result"]["structuredContent"].take()
}

#[test]
fn the_first_start_prints_a_working_configuration_and_stores_only_a_hash() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let server = start(&sandbox, &["."]);
    let printed: Value =
        serde_json::from_str(&server.greeting[server.greeting.find('{').unwrap()..]).unwrap();
    let client = &printed["mcpServers"]["inkdex"];
    assert_eq!(client["url"], format!("http://127.0.0.1:{}/mcp", server.port));
    let token = text(&client["headers"]["Authorization"]);
    assert!(!sandbox.read("../config/tokens.json").contains(token.trim_start_matches("Bearer ")));

    let resolved = call(&server, token, "writing_resolve", json!({"sourcePath": "tide-ledger"}));
    let arguments = json!({"workRef": resolved["result"]["data"]["workRef"], "operation": "search", "query": "rye"});
    for era in [Era::Legacy, Era::Modern] {
        let params = json!({"name": "writing_explore", "arguments": arguments});
        let reply = request(&server, token, era, "tools/call", params);
        assert_eq!(
            paths(&reply["result"]["structuredContent"]["result"]["data"])[0],
            "02-the-inspector.md"
        );
    }
    assert_eq!(start(&sandbox, &["."]).greeting, "");
}

#[test]
fn missing_wrong_and_revoked_tokens_are_refused() {
    let sandbox = Sandbox::new();
    let token = add_token(&sandbox, &["editor"]);
    let server = start(&sandbox, &["."]);
    assert_eq!(post(&server, &[("authorization", &token)], LIST).status, 200);
    assert_eq!(post(&server, &[], LIST).headers["www-authenticate"], "Bearer");
    post(&server, &[], LIST).assert_refused(401, "TOKEN_INVALID");
    post(&server, &[("authorization", "Bearer wrong")], LIST).assert_refused(401, "TOKEN_INVALID");
    assert_eq!(sandbox.run(&["token", "revoke", "editor"]).status, 0);
    post(&server, &[("authorization", &token)], LIST).assert_refused(401, "TOKEN_INVALID");
    assert_eq!(server.send("GET /health", &[], "").body, json!({"status": "ok"}));
    assert!(start(&sandbox, &["."]).greeting.contains("Every token is revoked"));

    sandbox.write("../config/tokens.json", "{");
    post(&server, &[("authorization", &token)], LIST).assert_refused(500, "TOKENS_UNREADABLE");
    assert_eq!(sandbox.run(&["token", "add", "editor"]).status, 1);
    assert_eq!(sandbox.read("../config/tokens.json"), "{");
}

#[test]
fn tokens_are_listed_by_name_and_names_are_checked() {
    let sandbox = Sandbox::new();
    add_token(&sandbox, &["审稿人", "--read-only", "--vault", "notes"]);
    let listed = sandbox.run(&["token", "list"]).stdout;
    assert!(
        listed.starts_with("审稿人\tread-only\t") && listed.ends_with("\tvault notes\n"),
        "{listed}"
    );
    for arguments in [["add", "审稿人"], ["add", "two\nlines"], ["add", " "], ["revoke", "nobody"]]
    {
        assert_eq!(sandbox.run(&[&["token"], &arguments[..]].concat()).status, 1);
    }
    assert_eq!(sandbox.run(&["token", "list"]).stdout, listed);
}

#[test]
fn foreign_hosts_and_origins_and_oversized_bodies_are_refused() {
    let sandbox = Sandbox::new();
    let token = add_token(&sandbox, &["editor"]);
    let allowed = ["--allow-host", "wiki.example", "--allow-origin", "https://app.example:443"];
    let server = start(&sandbox, &[&["."], &allowed[..]].concat());
    let own = format!("http://127.0.0.1:{}", server.port);
    let with = |name, value| post(&server, &[("authorization", &token), (name, value)], LIST);
    with("host", "other.example").assert_refused(403, "HOST_DENIED");
    with("host", "localhost.other.example").assert_refused(403, "HOST_DENIED");
    for origin in ["https://other.example", "http://app.example", "http://localhost:1111", "null"] {
        with("origin", origin).assert_refused(403, "ORIGIN_DENIED");
    }
    assert_eq!(with("host", "Wiki.Example:8443").status, 200);
    assert_eq!(with("origin", &own).status, 200);
    let from_page = with("origin", "https://app.example");
    assert_eq!(from_page.headers["access-control-allow-origin"], "https://app.example");

    let padded = format!("{LIST}{}", " ".repeat(4 << 20));
    post(&server, &[("authorization", &token)], &padded).assert_refused(413, "BODY_REFUSED");
}

#[test]
fn a_limited_token_reaches_its_own_folders_and_no_reply_names_the_servers() {
    let sandbox = Sandbox::with_files(&[("open/a.md", "A heron."), ("closed/b.md", "A tern.")]);
    let (all, limited) =
        (add_token(&sandbox, &["all"]), add_token(&sandbox, &["some", "--root", "open"]));
    let server = start(&sandbox, &["."]);
    let private = sandbox.root.parent().unwrap().display().to_string();
    let result = |token: &str, tool: &str, arguments: Value| {
        let mut reply = call(&server, token, tool, arguments);
        assert!(!reply.to_string().contains(&private), "{reply}");
        reply["result"].take()
    };
    let listed = result(&all, "writing_resolve", json!({}))["data"]["candidates"].take();
    assert_eq!(pluck(&listed, "/sourcePath"), [".", "closed", "open"]);
    let stats = |work: usize| json!({"workRef": listed[work]["workRef"], "operation": "stats"});
    for work in [0, 1] {
        assert_eq!(result(&all, "writing_explore", stats(work))["ok"], true);
        assert_eq!(
            result(&limited, "writing_explore", stats(work))["error"]["code"],
            "WORK_REF_NOT_FOUND"
        );
    }
    assert_eq!(result(&limited, "writing_explore", stats(2))["ok"], true);
    let outside = result(&limited, "writing_resolve", json!({"sourcePath": "../closed"}));
    assert_eq!(outside["error"]["code"], "PATH_NOT_ALLOWED");
    assert_eq!(
        result(&all, "writing_diagnose", json!({"workRef": listed[2]["workRef"]}))["ok"],
        true
    );

    // Windows lets nobody delete an index that is open.
    if cfg!(unix) {
        std::fs::remove_dir_all(sandbox.root.join("open")).unwrap();
        assert_eq!(result(&all, "writing_explore", stats(2))["ok"], false);
    }
}

#[test]
fn calls_past_the_limit_are_told_to_come_back() {
    let sandbox = Sandbox::new();
    let server = start(&sandbox, &[".", "--no-auth", "--max-calls", "1"]);
    let mut slow = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    let head = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: 2\r\nconnection: close";
    write!(slow, "{head}\r\nexpect: 100-continue\r\n\r\n").unwrap();
    // The server asks for the body only once the call has its place.
    slow.read_exact(&mut [0; b"HTTP/1.1 100".len()]).unwrap();
    post(&server, &[], LIST).assert_refused(503, "SERVER_BUSY");
    slow.write_all(b"{}").unwrap();
    slow.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(post(&server, &[], LIST).status, 200);
}

#[test]
fn going_without_tokens_is_for_direct_loopback_only() {
    let sandbox = Sandbox::new();
    for wrong in [&["--http", "0.0.0.0:0"][..], &["--http", "0", "--allow-host", "a.example"], &[]]
    {
        assert_eq!(
            sandbox.run(&[&["serve", ".", "--no-auth"], wrong].concat()).status,
            2,
            "{wrong:?}"
        );
    }
    let server = start(&sandbox, &[".", "--no-auth"]);
    assert_eq!(post(&server, &[], LIST).status, 200);
    post(&server, &[("via", "1.1 proxy")], LIST).assert_refused(403, "PROXY_DENIED");
    assert!(!sandbox.root.join("../config").exists());
}

#[test]
fn the_environment_can_choose_http_and_a_signal_stops_it() {
    let sandbox = Sandbox::new();
    let serve = |transport, port| {
        let mut command = sandbox.command(&["serve", "."]);
        command.env("WIKI_TRANSPORT", transport).env("WIKI_PORT", port);
        command
    };
    assert_eq!(Output::of(&mut serve("carrier-pigeon", "0")).status, 2);
    assert_eq!(Output::of(&mut serve("http", "many")).status, 2);
    let mut server = HttpServer::start(serve("http", "0"));
    post(&server, &[], LIST).assert_refused(401, "TOKEN_INVALID");
    let taken = sandbox.run(&["serve", ".", "--http", &server.port.to_string()]);
    assert!(taken.status == 1 && taken.stderr.contains("another port"), "{}", taken.stderr);
    if cfg!(unix) {
        crate::common::assert_signal_stops(&mut server.child, "-TERM");
    }
}

#[test]
fn silent_connections_are_bounded_in_number_and_time() {
    let sandbox = Sandbox::new();
    let server = start(&sandbox, &[".", "--no-auth", "--max-calls", "1"]);
    let connect = |_| TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    let silent: Vec<_> = (0..2 + 64).map(connect).collect();
    assert_eq!(post(&server, &[], LIST).status, 200);
    let is_closed = |mut stream: &TcpStream| {
        stream.set_nonblocking(true).unwrap();
        matches!(stream.read(&mut [0]), Ok(0))
    };
    assert!(silent.iter().any(is_closed), "the call was served while every place was taken");
}

#[test]
fn a_token_stops_working_when_it_expires_and_its_name_can_be_used_again() {
    let sandbox = Sandbox::new();
    let token = add_token(&sandbox, &["guest", "--expires", "2999-06-01T10:00:00Z"]);
    add_token(&sandbox, &["temp", "--expires", "90d"]);
    add_token(&sandbox, &["intern", "--expires", "2998-06-01"]);
    let server = start(&sandbox, &["."]);
    assert_eq!(post(&server, &[("authorization", &token)], LIST).status, 200);
    assert!(sandbox.run(&["token", "list"]).stdout.contains("\texpires 2999-06-01T10:00:00Z\n"));

    let brief = add_token(&sandbox, &["visitor", "--expires", "1ms"]);
    std::thread::sleep(std::time::Duration::from_millis(2));
    post(&server, &[("authorization", &brief)], LIST).assert_refused(401, "TOKEN_EXPIRED");
    assert!(sandbox.run(&["token", "list"]).stdout.contains("\texpired 2"));
    let renewed = add_token(&sandbox, &["visitor"]);
    assert_eq!(post(&server, &[("authorization", &renewed)], LIST).status, 200);
    for when in ["2001-01-01", "soon", "0d"] {
        assert_eq!(sandbox.run(&["token", "add", "late", "--expires", when]).status, 2, "{when}");
    }
}

#[test]
fn the_request_log_says_who_called_what_and_holds_nothing_that_they_sent() {
    let sandbox = Sandbox::with_files(&[("heron.md", "A heron.")]);
    let token = add_token(&sandbox, &["editor"]);
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut server = start(&sandbox, &["--wiki", ".", "--log", "../requests.log"]);
    call(&server, &token, "search", json!({"query": "heron"}));
    call(&server, &token, "get_note", json!({"path": "herons.md"}));
    post(&server, &[("authorization", "Bearer heron")], LIST);
    server.send("GET /heron", &[], "");
    #[cfg(unix)]
    crate::common::assert_signal_stops(&mut server.child, "-TERM");

    let log = sandbox.read("../requests.log");
    assert!(!log.contains("heron") && !log.contains("inkdex_"), "{log}");
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let keys = ["route", "token", "tool", "status", "error"];
    let lines: Vec<_> = lines.map(|line| json!(keys.map(|key| line[key].clone()))).collect();
    for expected in [
        json!(["/mcp", "editor", "search", 200, null]),
        json!(["/mcp", "editor", "get_note", 200, "NOTE_NOT_FOUND"]),
        json!(["/mcp", null, null, 401, "TOKEN_INVALID"]),
        json!([null, null, null, 404, "NOT_FOUND"]),
    ] {
        assert!(lines.contains(&expected), "{expected} is not in {log}");
    }
    assert_eq!(lines.len(), 4);
    assert_eq!(sandbox.run(&["serve", ".", "--http", "0", "--log", "none/a.log"]).status, 1);
}
