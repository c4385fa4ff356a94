//! Cursors, exclusions, aliases and task types lose nothing in silence.

use serde_json::json;

use crate::common::{Client, Era, Sandbox, paths, pluck};
use crate::story::{Book, SALTMARSH, codes};

#[test]
fn a_cursor_goes_on_after_the_last_result_or_is_refused() {
    let sandbox = Sandbox::new();
    let write = |number: u32, text: &str| sandbox.write(&format!("n{number}.md"), text);
    (1..=6)
        .for_each(|number| write(number, &format!("A lamp.{}\n", " Fog.".repeat(number as usize))));
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    let page = |operation: &str, cursor: &serde_json::Value| json!({"workRef": work, "operation": operation, "query": "lamp", "limit": 2, "cursor": cursor["nextCursor"]});
    let [quoted, ranked] =
        ["quote", "search"].map(|it| client.data("writing_explore", page(it, &json!({}))));
    assert_eq!([paths(&quoted), paths(&ranked)], [["n1.md", "n2.md"]; 2]);

    sandbox.write("other.md", "Rain.\n");
    assert_eq!(paths(&client.data("writing_explore", page("search", &ranked))), ["n3.md", "n4.md"]);
    write(1, "A light.\n");
    let next = client.data("writing_explore", page("quote", &quoted));
    assert_eq!(paths(&next), ["n3.md", "n4.md"]);
    assert_eq!(client.error("writing_explore", page("search", &ranked))["code"], "CURSOR_INVALID");
    write(0, "A lamp, a lamp.\n");
    assert_eq!(paths(&client.data("writing_explore", page("quote", &next))), ["n5.md", "n6.md"]);
    (5..=6).for_each(|number| write(number, "A light.\n"));
    assert_eq!(client.data("writing_explore", page("quote", &next))["results"], json!([]));
    write(4, "A light.\n");
    assert_eq!(client.error("writing_explore", page("quote", &next))["code"], "CURSOR_INVALID");
}

#[test]
fn a_chinese_word_excludes_as_an_english_one_does() {
    let far =
        |last: &str| format!("灯塔 lighthouse\n\n{}\n\n# Later\n\n{last}\n", "Tide. ".repeat(500));
    let sandbox = Sandbox::with_files(&[
        ("far.md", &far("雾港湾 harbour")),
        ("near.md", "灯塔在雾港湾 lighthouse harbour\n"),
        ("plain.md", "灯塔在雾里 lighthouse\n"),
        ("third.md", "灯塔 lighthouse\n"),
    ]);
    let mut wiki = Client::start(sandbox.command(&["serve", "--wiki", "."]), Era::Modern);
    for query in ["lighthouse -harbour", "灯塔 -雾港", "灯塔 -雾港湾", "灯塔 －霧港", "灯塔，-雾港"]
    {
        let found = wiki.data("search", json!({"query": query}));
        let mut notes = pluck(&found["results"], "/path");
        notes.sort_unstable();
        assert_eq!(notes, ["plain.md", "third.md"], "{query}");
        let passages = sandbox.json(&["search", ".", query, "--limit", "1"]);
        assert_eq!(passages["metrics"]["candidateCount"], 3, "{query}");
    }
}

#[test]
fn search_uses_aliases_among_any_number_of_files() {
    let mut book = Book::of(&[
        ("ch1.md", "# Chapter 1\n\nTobias rowed.\n"),
        ("ch2.md", "# Chapter 2\n\nThe Beacon burned.\n"),
        ("characters.md", "# Characters\n\n## Tobias\nAliases: Toby\n"),
        ("notes/tower.md", "---\ntype: Location\naliases: [Beacon]\n---\n# Tower\n"),
        ("notes/things.md", "## 物品：Oar\nAliases: Tobias rowed\n"),
    ]);
    (0..5_001).for_each(|number| book.sandbox.write(&format!("notes/n{number}.md"), "Fog.\n"));
    for (query, chapter) in [("Toby", "ch1.md"), ("Tower", "ch2.md"), ("Oar", "ch1.md")] {
        assert!(paths(&book.ask("search", query, json!({}))).contains(&chapter), "{query}");
    }
}

#[test]
fn a_task_type_that_is_not_known_says_what_it_was_taken_as() {
    let mut book = Book::fixture(SALTMARSH);
    let mut packet = |task: &str| {
        book.call("writing_context", json!({"query": "key", "budgetTokens": 600, "taskType": task}))
    };
    for (given, meant) in [
        ("continue", "continue_chapter"),
        ("Draft-Chapter", "draft_chapter"),
        ("contnue", "answer"),
    ] {
        let (taken, exact) = (packet(given), packet(meant));
        assert_eq!(taken["blocks"], exact["blocks"]);
        assert_eq!(codes(&taken)[0], "TASK_TYPE_UNKNOWN");
        assert!(taken["diagnostics"][0]["message"].to_string().contains(&format!("as `{meant}`")));
        assert!(!codes(&exact).contains(&"TASK_TYPE_UNKNOWN"));
    }
    assert!(!codes(&packet("custom")).contains(&"TASK_TYPE_UNKNOWN"));
}
