//! The MCP server on stdio: eras, reply forms, arguments, prompts and shutdown.

use serde_json::{Value, json};

use crate::common::{Client, Era, Sandbox, list, paths, pluck, text};

#[test]
fn both_eras_search_and_cite() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    for era in [Era::Legacy, Era::Modern] {
        let mut client = Client::start(sandbox.command(&["serve", "."]), era);
        assert!((1..=2048).contains(&text(&client.greeting["instructions"]).len()));
        let listed = client.request("tools/list", json!({}));
        assert_eq!(listed["result"].get("ttlMs").is_some(), era == Era::Modern);
        let work = client.resolve("tide-ledger");
        let found = client.explore(&work, "search", "who stole the ledger?");
        assert_eq!(paths(&found)[0], "03-low-water.md");
        list(&found["results"])
            .iter()
            .for_each(|item| sandbox.assert_evidence("tide-ledger", item));
    }
}

fn assert_shown(value: &Value, shown: &str) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| assert_shown(item, shown)),
        Value::Object(fields) => fields.values().for_each(|field| assert_shown(field, shown)),
        // Parsing may change a fraction's last digits.
        Value::Number(number) if number.is_f64() => {
            assert!(shown.contains(&format!("{:.4}", number.to_string())), "{number}");
        }
        Value::String(words) if shown.contains(words) => {}
        _ => assert!(shown.contains(&value.to_string()), "{value} is missing from:\n{shown}"),
    }
}

#[test]
fn outside_queries_the_text_form_holds_all_that_the_structured_form_does() {
    let sandbox = Sandbox::with_fixture("雾港记.txt");
    let mut client = sandbox.serve();
    let work = client.resolve("雾港记.txt");
    for (tool, arguments) in [
        ("writing_resolve", json!({})),
        ("writing_index", json!({"workRef": work, "mode": "rebuild"})),
        ("writing_diagnose", json!({"workRef": work})),
    ] {
        let reply = client.call(tool, arguments);
        let result = &reply["structuredContent"]["result"];
        assert_eq!((&result["ok"], &result["diagnostic"]["tool"]), (&json!(true), &json!(tool)));
        assert_shown(&result["data"], text(&reply["content"][0]["text"]));
    }
}

#[test]
fn a_query_sees_the_save_before_it() {
    let sandbox = Sandbox::with_files(&[("a.md", "The heron waits."), ("b.md", "Nothing here.")]);
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    let status = json!({"workRef": work, "mode": "status"});
    assert_eq!(client.data("writing_index", status.clone())["freshness"], "missing");
    assert_eq!(paths(&client.explore(&work, "search", "heron")), ["a.md"]);
    assert_eq!(client.data("writing_index", status.clone())["freshness"], "fresh");

    sandbox.write("b.md", "The heron has moved.");
    std::fs::remove_file(sandbox.root.join("a.md")).unwrap();
    let waiting = client.data("writing_index", status);
    assert_eq!((&waiting["freshness"], &waiting["revision"]), (&json!("stale"), &json!(1)));
    let found = client.explore(&work, "search", "heron");
    assert_eq!((paths(&found), &found["freshness"]), (vec!["b.md"], &json!("fresh")));

    std::fs::remove_file(sandbox.root.join("b.md")).unwrap();
    assert!(paths(&client.explore(&work, "search", "heron")).is_empty());
}

#[test]
fn arguments_are_taken_in_the_forms_that_clients_send() {
    let sandbox = Sandbox::with_files(&[("a.md", "It was 1984."), ("b.md", "Still 1984.")]);
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    for limit in [json!("1"), json!(1.0), json!(1)] {
        let arguments = json!({"workRef": work, "operation": "search", "query": 1984, "limit": limit, "path": null});
        assert_eq!(paths(&client.data("writing_explore", arguments)).len(), 1);
    }
}

#[test]
fn wrong_arguments_are_refused_by_name() {
    let sandbox = Sandbox::with_files(&[("a.md", "Text.")]);
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    for (name, value, complaint) in [
        ("until_chapter", json!(3), "no argument `until_chapter`"),
        ("limit", json!(101), "`limit` must be at most 100"),
        ("limit", json!(1.5), "`limit` must be of type integer"),
        ("untilChapter", json!(-1), "`untilChapter` must be at least 0"),
        ("operation", json!("grep"), "`operation` must be one of \"search\""),
        ("query", json!("字".repeat(2049)), "at most 2048 characters"),
        ("operation", Value::Null, "missing field `operation`"),
    ] {
        let mut arguments = json!({"workRef": work, "operation": "search"});
        arguments[name] = value;
        let error = client.error("writing_explore", arguments);
        assert!(text(&error["message"]).contains(complaint), "{error}");
        assert!(text(&error["recovery"]).contains("untilChapter"), "{error}");
    }
    let unknown = client.request("tools/call", json!({"name": "writing_guess"}));
    assert!(text(&unknown["error"]["message"]).contains("writing_resolve"));
}

#[test]
fn a_line_that_cannot_be_read_is_answered_with_its_id_and_the_session_goes_on() {
    let sandbox = Sandbox::with_files(&[("a.md", "Some text.")]);
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    let long = format!(r#"{{"jsonrpc":"2.0","id":9,"method":"{}"}}"#, "x".repeat(17 << 20));
    for (line, code, id) in [
        ("not json", -32700, json!(null)),
        (r#"{"jsonrpc":"2.0","method":"ping","params":{"a":"\ud83c"},"id":77}"#, -32700, json!(77)),
        (r#"{"jsonrpc":"2.0","id":"cut","method":"tools/ca"#, -32700, json!("cut")),
        (r#"{"id":5,"method":7}"#, -32600, json!(5)),
        ("[]", -32600, json!(null)),
        (&long, -32600, json!(9)),
    ] {
        client.send_line(" \r");
        client.send_line(line);
        let reply = client.receive();
        assert_eq!((&reply["error"]["code"], &reply["id"]), (&json!(code), &id), "{line:.80}");
    }
    assert_eq!(paths(&client.explore(&work, "search", "text")), ["a.md"]);
}

#[test]
fn a_blank_optional_argument_is_one_that_was_left_out() {
    let sandbox = Sandbox::with_files(&[("a.md", "Barley.")]);
    let mut client = Client::start(sandbox.command(&["serve", ".", "--wiki", "."]), Era::Modern);
    let work = client.resolve(".");
    let mut blanked = |tool: &str, mut arguments: Value| {
        let definition = client.tools.iter().find(|known| known["name"] == tool).unwrap();
        for name in definition["inputSchema"]["properties"].as_object().unwrap().keys() {
            arguments.as_object_mut().unwrap().entry(name).or_insert(json!(""));
        }
        client.data(tool, arguments)
    };
    assert_eq!(blanked("search", json!({"query": "barley"}))["results"][0]["path"], "a.md");
    assert_eq!(blanked("get_note", json!({"path": "a.md"}))["content"], "Barley.");
    assert_eq!(blanked("list_notes", json!({}))["notes"][0]["path"], "a.md");
    assert_eq!(blanked("recent", json!({}))["notes"][0]["path"], "a.md");
    assert_eq!(blanked("writing_resolve", json!({}))["candidates"][0]["workRef"], work);
    assert_eq!(blanked("writing_diagnose", json!({"workRef": work}))["action"], "inspect");
    let search = json!({"workRef": work, "operation": "search", "query": "barley"});
    assert_eq!(paths(&blanked("writing_explore", search)), ["a.md"]);
    let context = json!({"workRef": work, "query": "barley", "budgetTokens": 100});
    assert_eq!(blanked("writing_context", context)["status"], "complete");
    let append = json!({"path": "a.md", "section_title": "Yield", "content": "Good."});
    assert_eq!(blanked("append_section", append)["changed"], true);
    let update = json!({"path": "a.md", "find": "Good", "replace": "Poor"});
    assert_eq!(blanked("update_note", update)["changed"], true);
    assert_eq!(sandbox.read("a.md").trim_end(), "Barley.\n\n## Yield\n\nPoor.");
}

#[test]
fn an_oversized_reply_is_paged_and_loses_nothing() {
    let sandbox = Sandbox::new();
    for number in 0..100 {
        sandbox.write(&format!("{number}.md"), "\"Tide\"\t".repeat(250));
    }
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    let mut arguments =
        json!({"workRef": work, "operation": "document", "limit": 100, "budgetTokens": 1_000_000});
    let mut pages = Vec::new();
    while pages.is_empty() || arguments["cursor"].is_string() {
        let reply = client.call("writing_explore", arguments.clone());
        let result = &reply["structuredContent"]["result"];
        assert!(result.to_string().len() <= 200_000);
        arguments["cursor"] = result["data"]["nextCursor"].clone();
        pages.push(result["data"].clone());
    }
    assert!(pluck(&pages[0]["diagnostics"], "/code").contains(&"RESPONSE_TRUNCATED"));
    let mut files: Vec<_> = pages.iter().flat_map(paths).collect();
    files.dedup();
    assert_eq!(files, (0..100).map(|number| format!("{number}.md")).collect::<Vec<_>>());
}

#[test]
fn prompts_carry_their_arguments() {
    let sandbox = Sandbox::new();
    let mut client = sandbox.serve();
    let listed = client.request("prompts/list", json!({}));
    assert_eq!(pluck(&listed["result"]["prompts"], "/name"), ["continue_chapter", "check_draft"]);
    let draft = "Maren wrote in red ink.\n```\nShe always had.";
    let prompt = client
        .request("prompts/get", json!({"name": "check_draft", "arguments": {"draft": draft}}));
    let shown = text(&prompt["result"]["messages"][0]["content"]["text"]);
    assert!(shown.contains("writing_check") && shown.ends_with(&format!("````\n{draft}\n````")));
    let refused = client.request("prompts/get", json!({"name": "continue_chapter"}));
    assert!(text(&refused["error"]["message"]).contains("`chapter`"));
}

#[test]
fn the_end_of_input_stops_the_server_once_it_has_answered() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    assert_eq!(sandbox.run(&["serve", "."]).status, 0);
    let mut client = sandbox.serve();
    let id = client.send("tools/call", json!({"name": "writing_resolve"}));
    drop(client.child.stdin.take());
    assert_eq!(client.receive()["id"], id);
    assert_eq!(client.child.wait().unwrap().code(), Some(0));
}

#[cfg(unix)]
#[test]
fn signals_stop_the_server_cleanly() {
    let sandbox = Sandbox::new();
    for signal in ["-TERM", "-INT"] {
        crate::common::assert_signal_stops(&mut sandbox.serve().child, signal);
    }
}

#[test]
fn calls_sent_all_at_once_are_each_answered_once() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let mut client = sandbox.serve();
    let arguments = json!({"workRef": client.resolve("."), "operation": "document"});
    let call = json!({"name": "writing_explore", "arguments": arguments});
    let mut sent = Vec::new();
    for _ in 0..100 {
        sent.push(client.send("tools/call", call.clone()));
        sent.push(client.send("tools/list", json!({})));
    }
    let mut answered: Vec<_> =
        sent.iter().map(|_| client.receive()["id"].as_u64().unwrap()).collect();
    answered.sort_unstable();
    assert_eq!(answered, sent);
    client.resolve(".");
    assert!(client.notifications.is_empty());
}
