//! What models change in a search, and how a work gets its vectors.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::tiny::{EMBEDDER, RERANKER, Tiny};
use super::{codes, novel};
use crate::common::{Client, Era, Sandbox, list, paths, pluck, text};

/// Sentences that no query of these tests is about, and that fill about a window each.
fn filler(count: usize) -> String {
    let sentence =
        |nth| format!("On day {nth} {}the wind fell.\n\n", "it rained again and ".repeat(28));
    (0..count).map(sentence).collect()
}

#[test]
fn a_search_and_a_packet_find_what_shares_no_word() {
    let sandbox = novel();
    let answer = "At last the boat came in.";
    sandbox.write("01.md", format!("# Chapter 1\n\n{}{answer}", filler(6)));
    EMBEDDER.add(&sandbox, "tiny");
    let data = sandbox.json(&["search", ".", "vessel"]);
    assert!(text(&data["results"][0]["evidence"]["excerpt"]).ends_with(answer), "{data}");
    assert!(codes(&data).contains(&"MODELS_USED"));
    list(&data["results"]).iter().for_each(|item| sandbox.assert_evidence(".", item));

    let packet = sandbox.json(&["context", ".", "physician", "--budget", "200"]);
    assert_eq!(pluck(&packet["blocks"], "/evidence/relativePath")[0], "02.md");
    assert!(codes(&packet).contains(&"MODELS_USED"));
    assert_eq!(paths(&sandbox.json(&["quote", ".", "vessel"])), [""; 0]);
}

#[test]
fn a_reranker_works_alone_and_pages_give_each_hit_once() {
    let sandbox =
        Sandbox::with_files(&[("z.txt", "It is truly said that snow fell in the night.")]);
    for nth in 0..40 {
        let how = if nth < 5 {
            "snow and more snow"
        } else {
            "some snow, after a long and very dry week"
        };
        sandbox.write(
            &format!("note {nth}.txt"),
            format!("On day {nth} there was {how} on the hills."),
        );
    }
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    assert_ne!(paths(&client.explore(&work, "search", "snow"))[0], "z.txt");

    RERANKER.add(&sandbox, "tiny");
    let mut call = json!({"workRef": work, "operation": "search", "query": "snow", "limit": 15});
    let mut found = Vec::new();
    for _ in 0..3 {
        let page = client.data("writing_explore", call.clone());
        found.extend(paths(&page).into_iter().map(String::from));
        call["cursor"] = page["nextCursor"].clone();
    }
    assert_eq!((found[0].as_str(), found.len()), ("z.txt", 41));
    assert_eq!(found.into_iter().collect::<std::collections::BTreeSet<_>>().len(), 41);
}

#[test]
fn filters_and_cuts_hold_for_vectors() {
    let sandbox = novel();
    EMBEDDER.add(&sandbox, "tiny");
    for (arguments, expected) in [
        (&["physician"][..], &["02.md", "01.md", "03.md"][..]),
        (&["physician", "--until-chapter", "1"], &["01.md"]),
        (&["physician", "--path", "03.md"], &["03.md"]),
        (&["physician -foot"], &["01.md", "03.md"]),
        (&["physician -path:02"], &["01.md", "03.md"]),
        (&["physician \"at dawn\""], &["01.md"]),
    ] {
        let data = sandbox.json(&[&["search", "."], arguments].concat());
        let mut found = paths(&data);
        found[1..].sort_unstable();
        assert_eq!(found, expected, "{arguments:?}");
    }
}

#[test]
fn a_wiki_is_searched_by_meaning_within_its_filters_and_an_exact_title_stays_first() {
    let sandbox = Sandbox::with_files(&[
        ("Visits.md", "---\nstatus: done\n---\nThe doctor comes to the village on Mondays."),
        (
            "Fees.md",
            "---\nstatus: draft\ntags: [money]\n---\nWe paid the doctor with eggs and wool.",
        ),
        ("Ferry.md", "It runs twice a day from the north shore of the island."),
        ("Storms.md", "The ferry truly cannot cross when the wind is from the west."),
    ]);
    EMBEDDER.add(&sandbox, "embedder");
    let mut client = Client::start(sandbox.command(&["serve", "--wiki", "."]), Era::Modern);
    let mut search = |arguments: Value| client.data("search", arguments);
    let drafts = search(json!({"query": "physician", "where": {"status": "draft"}}));
    assert_eq!(pluck(&drafts["results"], "/path"), ["Fees.md"]);
    assert!(pluck(&drafts["results"], "/snippet")[0].contains("paid the doctor"), "{drafts}");
    assert!(pluck(&drafts["notices"], "/code").contains(&"MODELS_USED"));
    assert_eq!(
        pluck(&search(json!({"query": "physician tag:money"}))["results"], "/path"),
        ["Fees.md"]
    );

    RERANKER.add(&sandbox, "reranker");
    let titled = search(json!({"query": "ferry"}));
    assert_eq!(pluck(&titled["results"], "/path")[..2], ["Ferry.md", "Storms.md"]);
}

#[test]
fn a_command_stays_lexical_until_index_has_run_and_an_edit_embeds_only_what_changed() {
    let sandbox = novel();
    sandbox.write("04.md", format!("# Chapter 4\n\n{}", filler(30)));
    EMBEDDER.add(&sandbox, "tiny");
    let early = sandbox.json(&["search", ".", "ferry"]);
    assert_eq!((paths(&early), codes(&early)), (vec!["01.md"], vec!["VECTORS_PENDING"]));

    let first = sandbox.json(&["index", "."])["vectors"].clone();
    assert!(first["added"] == first["windows"] && first["added"].as_u64() > Some(30), "{first}");
    assert_eq!(sandbox.json(&["index", ".", "--rebuild"])["vectors"]["added"], 0);
    sandbox.write("04.md", sandbox.read("04.md").replace("day 17", "the 17"));
    let edited = &sandbox.json(&["index", "."])["vectors"];
    assert_eq!((&edited["added"], &edited["windows"]), (&json!(1), &first["windows"]));

    sandbox.write("03.md", "# Chapter 3\n\nA boat, another boat, and the last boat of the year.");
    assert!(paths(&sandbox.json(&["search", ".", "vessel"]))[..2].contains(&"03.md"));
}

#[test]
fn a_server_embeds_in_the_background_and_keeps_the_vectors() {
    let sandbox = novel();
    sandbox.write("04.md", format!("# Chapter 4\n\n{}", filler(30)));
    EMBEDDER.add(&sandbox, "tiny");
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    let indexed = client.data("writing_index", json!({"workRef": work, "mode": "incremental"}));
    assert!(codes(&indexed).contains(&"VECTORS_PENDING"), "{indexed}");
    let deadline = Instant::now() + Duration::from_secs(120);
    while codes(&client.explore(&work, "search", "physician")).contains(&"VECTORS_PENDING") {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(paths(&client.explore(&work, "search", "physician"))[0], "02.md");
    drop(client);
    assert_eq!(sandbox.json(&["index", "."])["vectors"]["added"], 0);
}

#[test]
fn a_very_large_work_is_only_reranked_unless_asked() {
    let sandbox = novel();
    // Windows that are alike share one vector, so this is quick to embed.
    let paragraph = format!("{}\n\n", "It is as it is, and that is the end of it. ".repeat(14));
    sandbox.write("long.txt", paragraph.repeat(12_500));
    EMBEDDER.add(&sandbox, "embedder");
    RERANKER.add(&sandbox, "reranker");
    let data = sandbox.json(&["search", ".", "snow"]);
    assert_eq!(paths(&data), ["03.md", "02.md"]);
    assert_eq!(codes(&data), ["VECTORS_SKIPPED", "MODELS_USED"]);
    assert_eq!(sandbox.json(&["index", ".", "--embed"])["vectors"]["model"], "embedder");
    assert_eq!(codes(&sandbox.json(&["search", ".", "snow"])), ["MODELS_USED"]);
}

#[test]
fn a_model_is_used_only_for_languages_that_it_knows() {
    let sandbox = Sandbox::with_files(&[
        ("zh/甲.txt", "那天夜里雪下得很大，他们请来了一位郎中。"),
        ("zh/乙.txt", "天亮的时候，渡口已经没有人了。"),
        ("en/names.txt", "Doctor Luigi della Rovere, Giovanni Battista"),
        ("en/b.txt", "The winter was long, and the snow lay there until the middle of May."),
        ("en/figures.txt", &"1,204 77 3.5\n".repeat(50)),
        ("en/a.txt", "They sent for the doctor, who came on foot through the snow."),
    ]);
    EMBEDDER.add(&sandbox, "english");
    RERANKER.add(&sandbox, "reranker");
    for (work, query) in [("zh", "渡口"), ("en", "医生")] {
        let data = sandbox.json(&["search", work, query]);
        let codes = codes(&data);
        assert!(codes.contains(&"MODEL_LANGUAGE") && !codes.contains(&"MODELS_USED"), "{data}");
    }
    assert!(paths(&sandbox.json(&["search", "en", "physician"]))[..2].contains(&"names.txt"));

    Tiny { language: "[en, fr, zh-CN]", ..EMBEDDER }.add(&sandbox, "three");
    assert_eq!(paths(&sandbox.json(&["search", "zh", "医生"]))[0], "甲.txt");
    assert_eq!(sandbox.json(&["index", "en"])["vectors"]["model"], "english");

    assert_eq!(sandbox.run(&["model", "add", "../english", "--languages", "zh"]).status, 0);
    assert_eq!(sandbox.json(&["index", "zh"])["vectors"]["model"], "english");
    assert_eq!(sandbox.run(&["model", "add", "../english", "--languages", "chinese"]).status, 2);
}
