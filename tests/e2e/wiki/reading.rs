//! Search, notes and lists.

use inkdex_library::query::Tokenizer;
use serde_json::json;

use super::{codes, note, vault};
use crate::common::{list, pluck, sha256, text};

#[test]
fn titles_aliases_and_headings_rank_above_prose_with_one_hit_a_note() {
    let (_sandbox, mut client) = vault(&[
        (
            "body.md",
            &note("Other", "A pilot meets a pilot.\n\n## More\n\nThe pilot leaves the pilot."),
        ),
        ("title.md", &note("Pilot", "Boards ships.")),
        ("heading.md", &note("Crew", "## The pilot\n\nBoards ships.")),
        ("alias.md", "---\naliases: [Lodesman]\n---\n# Guide\n\nBoards ships.\n"),
        ("plain.txt", "A pilot, but no note."),
    ]);
    assert_eq!(client.found("pilots"), ["title.md", "heading.md", "body.md"]);
    assert_eq!(client.found("lodesman"), ["alias.md"]);
    assert_eq!(client.found("pilot -ships"), ["body.md"]);
}

#[test]
fn any_query_finds_its_text_or_says_why_not() {
    let body =
        "她点亮灯塔用WiFi求救。\n\nThe keeper didn't leave the well-known café at v1.2.3 a/b.";
    let (sandbox, mut client) = vault(&[("Q&A #3 (old).md", &note("Night", body))]);
    for query in [
        "灯塔",
        "灯",
        "燈塔",
        "ＷｉＦｉ",
        "cafe",
        "didn't",
        "well-known",
        "v1.2.3",
        "a/b",
        "\"keeper",
    ] {
        let hit = client.data("search", json!({"query": query}))["results"][0].take();
        let lines =
            [&hit["startLine"], &hit["endLine"]].map(|line| line.as_u64().unwrap() as usize);
        let source = sandbox.read(text(&hit["path"]));
        let source = source.lines().collect::<Vec<_>>()[lines[0] - 1..lines[1]].join("\n");
        assert!(source.contains(text(&hit["snippet"])), "{query}: {hit}");
        assert_eq!(client.hash(text(&hit["path"])), sha256(sandbox.read("Q&A #3 (old).md")));
    }
    let asked = client.data("search", json!({"query": "why did the keeper zigzag"}));
    assert_eq!((list(&asked["results"]).len(), codes(&asked)), (1, vec!["UNMATCHED_TERMS"]));
    assert_eq!(codes(&client.data("search", json!({"query": "???"}))), ["NO_MATCHING_TERMS"]);
}

#[test]
fn filters_apply_before_the_best_are_cut() {
    let rare = "---\ntype: runbook\nauthor: crew\n---\nFog.\n\n## Later\n\nOne tide among very many other words. #sea/north\n";
    let (sandbox, mut client) = vault(&[("b/x.md", rare), ("b2/x.md", "tide #north/sea")]);
    (0..500).for_each(|number| sandbox.write(&format!("a/{number}.md"), "tide tide"));
    for filter in [
        json!({"folder": "b"}),
        json!({"tag": "#Sea"}),
        json!({"type": "Runbook"}),
        json!({"folder": "B", "tag": "sea/North", "type": "runbook"}),
    ] {
        assert_eq!(client.paths("list_notes", filter.clone(), "notes"), ["b/x.md"]);
        assert_eq!(
            client.paths("search", super::with(filter, json!({"query": "tide"})), "results"),
            ["b/x.md"]
        );
    }
    assert_eq!(client.paths("list_notes", json!({"author": "crew"}), "notes"), ["b/x.md"]);
    assert_eq!(client.all("list_notes", json!({}), "notes").len(), 504);
    assert_eq!(client.all("search", json!({"query": "tide", "limit": 200}), "results").len(), 502);
}

#[test]
fn a_default_search_fits_400_tokens_in_any_script() {
    let (sandbox, mut client) = vault(&[]);
    let texts = [
        ("tide", "The tide turns at the harbour mouth and the pilot waits for slack water. "),
        ("潮汐", "黛玉与宝玉在沁芳闸桥边共读西厢，看潮汐涨落，落红成阵，葬花于冢。"),
        ("zone", "[[zone|dendron://a.b-c/x.y.z#k-9,1:#*]] `0x3fa9` https://e.org/?q=%E7%BA&z=1 "),
    ];
    for (word, sentence) in texts {
        for number in 0..9 {
            sandbox.write(
                &format!("notes/of-{word}/{word}-table-{number}.md"),
                note(&format!("A table of {word}"), &sentence.repeat(40)),
            );
        }
        let reply = client.call("search", json!({"query": word}));
        let shown = text(&reply["content"][0]["text"]);
        assert!(Tokenizer::O200k.count(shown) <= 400, "{shown}");
        assert_eq!(list(&reply["structuredContent"]["results"]).len(), 5, "{shown}");
    }
    let tight = client.data("search", json!({"query": "tide", "budget_tokens": 100}));
    assert_eq!((codes(&tight), list(&tight["results"]).len()), (vec!["BUDGET_REACHED"], 1));
    let next = client.data("search", json!({"query": "tide", "cursor": tight["nextCursor"]}));
    assert_eq!(next["results"][0]["path"], client.found("tide")[1]);
}

#[test]
fn a_huge_note_or_line_comes_in_parts_that_add_up() {
    let whole = format!("# Long\n{}\n{}", "灯".repeat(20_000), "A line of prose.\n".repeat(9_000));
    let (sandbox, mut client) = vault(&[("long.md", &whole)]);
    let (mut read, mut arguments) = (String::new(), json!({"path": "long.md"}));
    loop {
        let part = client.data("get_note", arguments.clone());
        assert!(text(&part["content"]).len() <= 24_000 && part["hash"] != sha256(&whole));
        read += text(&part["content"]);
        let Some(cursor) = part.get("nextCursor") else { break };
        assert_eq!(codes(&part), ["NOTE_CONTINUES"]);
        arguments["cursor"] = cursor.clone();
    }
    assert_eq!(read, whole);
    sandbox.write("long.md", format!("Shifted.\n{whole}"));
    assert_eq!(client.refusal("get_note", arguments), "STALE_HASH");
}

#[test]
fn a_note_opens_by_any_spelling_that_names_only_it() {
    let (sandbox, mut client) =
        vault(&[("a/Cafe\u{301}.md", "x"), ("a/Port.md", ""), ("b/Port.md", "")]);
    let absolute = sandbox.root.join("a/Café.md");
    for asked in ["a/Café.md", "./A/café", "Café", absolute.to_str().unwrap()] {
        assert_eq!(client.data("get_note", json!({"path": asked}))["content"], "x", "{asked}");
    }
    assert_eq!(client.refusal("get_note", json!({"path": "Port"})), "NOTE_AMBIGUOUS");
    assert_eq!(client.refusal("get_note", json!({"path": "Pier"})), "NOTE_NOT_FOUND");
}

#[test]
fn tags_are_read_in_every_form_and_never_from_code() {
    let (_sandbox, mut client) = vault(&[
        ("a.md", "---\ntags: fog, storm\n---\n#1 `#x` #harbor\n```\n#y\n```\n"),
        ("b.md", "---\ntags: [\"#Fog\"]\n---\n#fog"),
    ]);
    let tags = client.data("list_tags", json!({}))["tags"].take();
    assert_eq!(pluck(&tags, "/tag"), ["Fog", "harbor", "storm"]);
    assert_eq!((&tags[0]["count"], &tags[1]["nearest"][0]), (&json!(2), &json!("harbour")));
}

#[test]
fn changes_made_in_an_editor_are_seen_at_once() {
    let (sandbox, mut client) = vault(&[("a.md", "[[b]] ebb"), ("b.md", "")]);
    assert_eq!(client.paths("backlinks", json!({"path": "b.md"}), "backlinks"), ["a.md"]);
    std::fs::rename(sandbox.root.join("a.md"), sandbox.root.join("c.md")).unwrap();
    assert_eq!(client.paths("backlinks", json!({"path": "b.md"}), "backlinks"), ["c.md"]);
    assert_eq!(client.found("ebb"), ["c.md"]);
    std::fs::remove_file(sandbox.root.join("b.md")).unwrap();
    assert_eq!(client.data("stubs", json!({}))["stubs"][0]["target"], "b");
    sandbox.write("SCHEMA.md", "## Tags\n- Sea: ebb, flood\n");
    assert_eq!(client.data("taxonomy", json!({}))["tags"], json!(["ebb", "flood"]));
}
