//! Builds that outlast a call: `INDEX_BUILDING`, stale answers, progress and cancellation.

use serde_json::{Value, json};

use crate::common::{Client, Era, Sandbox, paths, pluck, text};

/// Invented words, so many and so varied that indexing them takes a while.
fn write_bulk(sandbox: &Sandbox, files: u64) {
    for file in 0..files {
        let mut random = fastrand::Rng::with_seed(file);
        let letter = |at: usize| match at {
            _ if at % 400 == 399 => '\n',
            _ if at % 8 == 7 => ' ',
            _ => random.lowercase(),
        };
        sandbox.write(&format!("bulk/{file}.txt"), (0..100_000).map(letter).collect::<String>());
    }
}

/// Repeats a search, as a client is told to, until it is answered from a current index.
fn search_until_fresh(client: &mut Client, search: &Value) -> Value {
    for _ in 0..6000 {
        let result = &client.call("writing_explore", search.clone())["structuredContent"]["result"];
        if result["data"]["freshness"] == "fresh" {
            return result["data"].clone();
        }
        assert!(result["ok"] == true || result["error"]["code"] == "INDEX_BUILDING", "{result}");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("the build never finished");
}

#[test]
fn an_impatient_call_is_told_the_truth_and_the_build_goes_on() {
    let sandbox = Sandbox::with_files(&[("a.md", "A grey heron.")]);
    write_bulk(&sandbox, 5);
    let mut client = Client::start(sandbox.command(&["serve", ".", "--wait", "0"]), Era::Modern);
    let search =
        json!({"workRef": client.resolve("."), "operation": "quote", "query": "grey heron"});
    let error = client.error("writing_explore", search.clone());
    assert_eq!(error["code"], "INDEX_BUILDING");
    assert!(text(&error["message"]).contains("% done"));
    assert_eq!(paths(&search_until_fresh(&mut client, &search)), ["a.md"]);

    write_bulk(&sandbox, 10);
    sandbox.write("b.md", "Another grey heron.");
    let stale = client.data("writing_explore", search.clone());
    assert_eq!((&stale["freshness"], paths(&stale)), (&json!("stale"), vec!["a.md"]));
    assert!(pluck(&stale["diagnostics"], "/code").contains(&"INDEX_SOURCE_CHANGED"));
    assert_eq!(paths(&search_until_fresh(&mut client, &search)), ["a.md", "b.md"]);
}

#[test]
fn a_build_reports_progress_and_can_be_cancelled() {
    let sandbox = Sandbox::with_files(&[("a.md", "A grey heron.")]);
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    client.explore(&work, "stats", "");
    let rebuild = json!({
        "name": "writing_index",
        "arguments": {"workRef": work, "mode": "rebuild"},
        "_meta": {"progressToken": "p"},
    });
    // A build is reported only if it lasts, so the work grows until one does.
    let (id, progress) = (0..7)
        .find_map(|doublings| {
            write_bulk(&sandbox, 20 << doublings);
            let id = client.send("tools/call", rebuild.clone());
            Some((id, client.receive())).filter(|(_, message)| message["id"] != id)
        })
        .unwrap();
    assert_eq!(progress["method"], "notifications/progress");
    assert_eq!(progress["params"]["progressToken"], "p");
    assert!(progress["params"]["progress"].as_f64() <= progress["params"]["total"].as_f64());

    client.notify("notifications/cancelled", json!({"requestId": id}));
    let search = json!({"workRef": work, "operation": "quote", "query": "grey heron"});
    assert_eq!(paths(&search_until_fresh(&mut client, &search)), ["a.md"]);
}
