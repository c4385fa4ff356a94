//! What the layout does to answers.

use serde_json::{Value, json};

use super::{HARBOUR, LISTS, chapter, story};
use crate::common::{Client, Sandbox, paths, pluck, text};

fn explore(client: &mut Client, mut arguments: Value) -> Value {
    arguments["workRef"] = client.resolve(".").into();
    client.data("writing_explore", arguments)
}

fn notice<'a>(data: &'a Value, code: &str) -> Option<&'a str> {
    let found = data["diagnostics"].as_array()?.iter().find(|notice| notice["code"] == code);
    found.map(|notice| text(&notice["message"]))
}

#[test]
fn copies_and_commentary_are_left_out_unless_a_path_names_them() {
    let sandbox = Sandbox::with_files(&[
        ("reviews/ch1.md", "- the heron is dull\n"),
        ("birds.md", "A heron wades."),
    ]);
    for folder in ["text", "backup"] {
        sandbox.write(&format!("{folder}/ch1.md"), chapter(1) + "She saw a heron.\n");
        sandbox.write(&format!("{folder}/ch2.md"), chapter(2));
    }
    let mut client = sandbox.serve();
    for operation in ["search", "quote"] {
        let found = explore(&mut client, json!({"operation": operation, "query": "heron"}));
        let mut shown = paths(&found);
        shown.sort_unstable();
        assert_eq!(shown, ["birds.md", "text/ch1.md"]);
        assert!(notice(&found, "FILES_LEFT_OUT").unwrap().contains("backup, reviews"));
        for folder in ["backup", "reviews"] {
            let found = explore(
                &mut client,
                json!({"operation": operation, "query": "heron", "path": folder}),
            );
            assert_eq!(paths(&found), [format!("{folder}/ch1.md")]);
        }
    }
    let cast = explore(&mut client, json!({"operation": "entity"}));
    assert!(paths(&cast).iter().all(|path| path.starts_with("text/")) && !paths(&cast).is_empty());
    let older = explore(&mut client, json!({"operation": "timeline", "path": "backup"}));
    assert_eq!(paths(&older), ["backup/ch1.md", "backup/ch2.md"]);
    let review = explore(&mut client, json!({"operation": "document", "query": "reviews/ch1.md"}));
    assert_eq!(paths(&review), ["reviews/ch1.md"]);
    assert_eq!(review["results"][0]["kind"], "document");
}

#[test]
fn a_chapter_of_scenes_is_one_chapter_in_every_answer() {
    let sandbox = Sandbox::new();
    for (number, scene) in [(1, 1), (1, 2), (2, 1), (2, 2), (3, 1)] {
        let text =
            story(HARBOUR, number * 10 + scene) + &format!("It was marker{number}{scene}.\n");
        sandbox.write(&format!("Chapter {number}/Scene {scene}.md"), text);
    }
    let mut client = sandbox.serve();
    let timeline = explore(&mut client, json!({"operation": "timeline"}));
    assert_eq!(pluck(&timeline["results"], "/title"), ["Chapter 1", "Chapter 2", "Chapter 3"]);
    let words = |chapter: usize| timeline["results"][chapter]["wordCount"].as_u64().unwrap();
    assert_eq!(words(0), 2 * words(2));
    let course = explore(&mut client, json!({"operation": "timeline", "query": "Edda"}));
    assert_eq!(pluck(&course["results"], "/title"), ["Chapter 1", "Chapter 2", "Chapter 3"]);

    let read =
        explore(&mut client, json!({"operation": "document", "targetChapter": 2, "limit": 100}));
    let mut files = paths(&read);
    files.dedup();
    assert_eq!(files, ["Chapter 2/Scene 1.md", "Chapter 2/Scene 2.md"]);
    let cut =
        explore(&mut client, json!({"operation": "quote", "query": "It was", "untilChapter": 2}));
    assert_eq!(
        pluck(&cut["results"], "/evidence/chapter/title"),
        ["Chapter 1", "Chapter 1", "Chapter 2", "Chapter 2"]
    );

    let packet =
        sandbox.json(&["context", ".", "--task", "continue_chapter", "--until-chapter", "2"]);
    let packet = packet["blocks"].to_string();
    assert!(packet.contains("marker22") && !packet.contains("marker31"));
}

#[test]
fn a_cut_follows_the_books_order_and_not_the_names() {
    let sandbox = Sandbox::new();
    for (name, number) in [("weir", 1), ("mill", 2), ("barn", 3)] {
        sandbox.write(&format!("chapters/{name}.md"), chapter(number) + "A heron rose.\n");
    }
    sandbox.write("chapters/barn (old).md", chapter(3) + "A heron rose.\n");
    let found = sandbox.json(&["quote", ".", "heron", "--until-chapter", "2"]);
    assert_eq!(paths(&found), ["chapters/weir.md", "chapters/mill.md"]);
    assert!(!found.to_string().contains("barn"));
    assert_eq!(paths(&sandbox.json(&["quote", ".", "heron"]))[0], "chapters/weir.md");
}

#[test]
fn a_label_means_the_printed_number() {
    let sandbox = Sandbox::with_files(&[("11b.md", "# Interlude\nShe had slept.")]);
    sandbox.write_chapters("{}.md", 11..=13);
    let mut client = sandbox.serve();
    for (label, path) in [
        (json!(3), "12.md"),
        (json!("3"), "12.md"),
        (json!("Chapter 12"), "12.md"),
        (json!("第十三章"), "13.md"),
        (json!("interlude"), "11b.md"),
    ] {
        let read = explore(&mut client, json!({"operation": "document", "targetChapter": label}));
        assert_eq!(paths(&read)[0], path, "{label}");
    }
    let cut = sandbox.json(&["quote", ".", "Chapter", "--until-chapter", "ch. 12"]);
    assert_eq!(paths(&cut), ["11.md", "12.md"]);

    let work = client.resolve(".");
    let next = json!({"workRef": work, "query": "", "budgetTokens": 900, "taskType": "draft_chapter", "targetChapter": "Chapter 14"});
    assert!(
        pluck(&client.data("writing_context", next)["blocks"], "/evidence/relativePath")
            .contains(&"13.md")
    );
    for label in ["Chapter 3", "soon"] {
        let asked = json!({"workRef": work, "operation": "document", "untilChapter": label});
        assert_eq!(client.error("writing_explore", asked)["code"], "CHAPTER_NOT_FOUND");
    }
}

#[test]
fn resolve_gives_the_layout_in_brief_and_makes_no_index() {
    let sandbox = Sandbox::with_files(&[("outline.md", LISTS)]);
    sandbox.write_chapters("text/ch{}.md", 1..=2);
    sandbox.write_chapters("old/ch{}.md", 1..=2);
    let mut client = sandbox.serve();
    let Value::Object(found) = client.data("writing_resolve", json!({"sourcePath": "."})) else {
        panic!()
    };
    let layout = &found["layout"];
    assert_eq!(pluck(&layout["books"], "/path"), ["text"]);
    assert_eq!(pluck(&layout["passedOver"], "/overrule"), [r#"manuscript = ["old"]"#]);
    assert_eq!(layout["roles"], json!({"manuscript": 2, "plan": 1, "copy": 2}));
    let status =
        client.data("writing_index", json!({"workRef": found["workRef"], "mode": "status"}));
    assert_eq!(status["freshness"], "missing");
}

#[test]
fn manuscript_that_is_not_read_is_named_in_every_reply() {
    let sandbox = Sandbox::with_files(&[
        ("ch2.docx", "not a document"),
        ("ch3.pages", ""),
        ("map.pdf", ""),
        ("ch1.pdf", ""),
    ]);
    sandbox.write("ch1.md", chapter(1));
    for command in
        [&["search", ".", "rope"][..], &["cast", "."], &["context", ".", "rope"], &["layout", "."]]
    {
        let data = sandbox.json(command);
        assert!(
            notice(&data, "MANUSCRIPT_NOT_READ").unwrap().contains("ch2.docx, ch3.pages:"),
            "{command:?}"
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write("tale.txt", (0..80).map(|seed| story(HARBOUR, seed)).collect::<String>());
    assert!(
        notice(&sandbox.json(&["cast", "."]), "CHAPTERS_MADE_UP").unwrap().contains("tale.txt")
    );
    assert_eq!(notice(&sandbox.json(&["search", ".", "rope"]), "CHAPTERS_MADE_UP"), None);
}
