//! Short replies: the text form of every query, and the structured form when it is asked for.

use inkdex_library::query::Tokenizer;
use serde_json::{Value, json};

use crate::common::{Client, Era, Sandbox, list, text};

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn a_brief_reply_keeps_what_is_needed_to_read_and_cite_each_item() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let mut client = Client::start(sandbox.command(&["serve", ".", "--brief"]), Era::Modern);
    let work = client.resolve("tide-ledger");
    let mut search = json!({"workRef": work, "operation": "search", "query": "stole ledger"});
    let brief = client.data("writing_explore", search.clone());
    search["detail"] = json!("full");
    let full = client.data("writing_explore", search.clone());
    assert_eq!(keys(&brief), keys(&full));
    assert_eq!(list(&brief["results"]).len(), list(&full["results"]).len());

    let shown = client.call("writing_explore", search)["content"][0]["text"].take();
    for (short, whole) in list(&brief["results"]).iter().zip(list(&full["results"])) {
        assert_eq!(keys(short), ["evidence", "ref", "title"]);
        let evidence = &short["evidence"];
        assert_eq!(keys(evidence), ["chapter", "endLine", "excerpt", "relativePath", "startLine"]);
        assert!(keys(evidence).into_iter().all(|key| evidence[key] == whole["evidence"][key]));
        let place = format!("at={}:{}", text(&evidence["relativePath"]), evidence["startLine"]);
        for part in [text(&short["ref"]), text(&short["title"]), text(&evidence["excerpt"]), &place]
        {
            assert!(text(&shown).contains(part), "{part} is missing from {shown}");
        }
        assert!(!text(&shown).contains(text(&whole["evidence"]["evidenceHash"])));
    }
}

#[test]
fn a_cast_is_a_line_a_person_and_a_packet_names_only_the_omissions_that_were_asked_for() {
    let sandbox = Sandbox::with_fixture("story/saltmarsh");
    let mut client = sandbox.serve();
    let work = client.resolve("story/saltmarsh");
    let cast = json!({"workRef": work, "operation": "entity", "detail": "brief"});
    let reply = client.call("writing_explore", cast);
    let people = list(&reply["structuredContent"]["result"]["data"]["results"]);
    assert_eq!(people[0]["kind"], "Character");
    let shown = text(&reply["content"][0]["text"]);
    let lines = shown.lines().skip_while(|line| *line != "results:").skip(1);
    assert!(lines.clone().all(|line| line.contains("mentionCount=")), "{shown}");
    assert_eq!(lines.count(), people.len());

    let lost = "span:000000000000000000000000";
    let call =
        json!({"workRef": work, "query": "Nora", "budgetTokens": 200, "documentRefs": [lost]});
    let reply = client.call("writing_context", call);
    let shown = text(&reply["content"][0]["text"]);
    assert!(shown.contains(&format!("ref={lost} reason=not_found")), "{shown}");
    assert!(shown.contains("othersOmitted=") && !shown.contains("budget_limit"), "{shown}");
}

#[test]
fn a_packet_s_frame_is_small_beside_its_evidence() {
    let day = |number| {
        let walk = |step| {
            format!(
                "On day {number}, Nora Quill walked {step} miles of the sea wall, and she counted the gulls that stood on it. "
            )
        };
        let walks: String = (1..=20).map(walk).collect();
        format!(
            "# Chapter {number}: What the Tide Left on the Wall\n\n{walks}\"Home,\" said Nora Quill.\n\n"
        )
    };
    let sandbox = Sandbox::with_files(&[("wall.md", &(1..=30).map(day).collect::<String>())]);
    let mut client = sandbox.serve();
    let work = client.resolve("wall.md");
    let call = json!({"workRef": work, "query": "What did Nora Quill count?", "budgetTokens": 2_000, "tokenizer": "o200k", "detail": "brief"});
    let reply = client.call("writing_context", call);
    let evidence = reply["structuredContent"]["result"]["data"]["usedTokens"].as_f64().unwrap();
    let ratio = |text: &str| Tokenizer::O200k.count(text) as f64 / evidence;
    let ratios =
        [text(&reply["content"][0]["text"]), &reply["structuredContent"].to_string()].map(ratio);
    assert!(ratios[0] <= 1.25 && ratios[1] <= 1.6, "{ratios:?}");
}

#[test]
fn setup_makes_a_new_entry_brief_and_leaves_an_old_one_as_it_was() {
    let old = r#"{"mcpServers": {"inkdex": {"command": "inkdex", "args": ["serve"]}}}"#;
    let sandbox = Sandbox::with_files(&[("books/a.md", "A heron."), ("old.json", old)]);
    let is_brief = |file: &str, more: &[&str]| {
        let call = [&["setup", "cursor", "books", "--write", "--file", file], more].concat();
        assert_eq!(sandbox.run(&call).status, 0);
        sandbox.read(file).contains("--brief")
    };
    assert!(is_brief("new.json", &[]) && is_brief("new.json", &["--read-only"]));
    assert!(!is_brief("old.json", &[]) && is_brief("old.json", &["--brief"]));
}
