//! The main job on real novels, through MCP. `INKDEX_DATA` names the folder of the corpora.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::common::{Client, Era, Sandbox, list};

/// Runs an operation on one book, and checks every excerpt against the file.
fn explorer(sandbox: &Sandbox, folder: &str, file: &str) -> impl FnMut(&str, &str) -> Value {
    let folder = format!("{}/{folder}", std::env::var("INKDEX_DATA").unwrap());
    let mut command = sandbox.command(&["serve", &folder]);
    command.env("INKDEX_INDEX_DIR", &sandbox.root);
    let mut client = Client::start(command, Era::Modern);
    let work = client.resolve(file);
    move |operation, query| {
        let found = client.explore(&work, operation, query);
        list(&found["results"]).iter().for_each(|item| sandbox.assert_evidence(&folder, item));
        found
    }
}

#[test]
#[ignore = "reads INKDEX_DATA"]
fn names_and_questions_find_passages_all_through_a_chinese_novel() {
    let sandbox = Sandbox::new();
    let mut explore = explorer(&sandbox, "novels-zh/classics", "红楼梦.txt");
    for name in ["黛玉", "寶玉"] {
        let found = explore("search", name);
        let position = |item: &Value| item["evidence"]["chapter"]["position"].as_u64().unwrap();
        let thirds: BTreeSet<_> =
            list(&found["results"]).iter().map(|item| (position(item) - 1) / 40).collect();
        assert_eq!(thirds, BTreeSet::from([0, 1, 2]), "{name}");
    }
    let found = explore("search", "宝玉和黛玉第一次见面是在哪里");
    let scores: Vec<_> =
        list(&found["results"]).iter().map(|item| item["score"].as_f64()).collect();
    assert!(scores.len() >= 10 && scores.is_sorted_by(|a, b| a >= b), "{scores:?}");
}

#[test]
#[ignore = "reads INKDEX_DATA"]
fn a_quote_across_a_line_wrap_is_found_in_an_english_novel() {
    let sandbox = Sandbox::new();
    let mut explore = explorer(
        &sandbox,
        "novels-en/litbank",
        "11231_bartleby_the_scrivener_a_story_of_wallstreet.txt",
    );
    let found = explore("quote", "much to my inconvenience");
    assert_eq!(found["metrics"]["candidateCount"], json!(1));
    let evidence = &found["results"][0]["evidence"];
    assert!(evidence["excerpt"].as_str().unwrap().contains("much to\nmy inconvenience"));
}
