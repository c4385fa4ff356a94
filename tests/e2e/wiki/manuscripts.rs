//! The wiki writes notes of any shape, and no manuscript.

use serde_json::json;

use super::vault;

const STORY: &str = "She had rowed out before dawn, and he was waiting on the weir.\n\n";
const MANUAL: &str = "The valve is opened by the lever at the side of the pump. ";

fn sections(titles: &[&str], text: &str) -> String {
    titles.iter().map(|title| format!("## {title}\n\n{text}\n\n")).collect()
}

#[track_caller]
fn check(files: &[(&str, String)], is_writable: bool) {
    let borrowed: Vec<_> = files.iter().map(|(path, text)| (*path, text.as_str())).collect();
    let (sandbox, mut client) = vault(&borrowed);
    for (path, text) in files {
        let append = json!({"path": path, "section_title": "More", "content": "Fog."});
        if is_writable {
            client.data("append_section", append);
            assert!(sandbox.read(path).ends_with("Fog.\n"), "{path}");
        } else {
            assert_eq!(client.refusal("append_section", append), "READ_ONLY", "{path}");
            assert_eq!(sandbox.read(path), *text);
        }
    }
}

#[test]
fn a_note_that_divides_like_a_book_is_writable() {
    let steps = ["Install", "Configure", "Run", "Debug", "Deploy", "Upgrade", "Remove"];
    let chapters = ["Chapter 1", "Chapter 2", "Chapter 3"];
    let days = ["2020-03-01", "2020-03-02", "2020-03-03"];
    let notes = [
        ("manual.md", format!("# Manual\n\n{}", sections(&steps, &MANUAL.repeat(200)))),
        ("table.md", format!("# Data\n\n| a | b |\n|-|-|\n{}", "| row | value |\n".repeat(9_000))),
        (
            "Beasts D.md",
            format!("# Beasts\n\n{}", sections(&steps, &"- **Bite:** 2\n".repeat(700))),
        ),
        ("linked.md", format!("# Salt\n\n{}", sections(&chapters, "compare [[manual]]"))),
        ("listed.md", sections(&chapters, "- She was wrong\n- He left")),
        ("retold.md", format!("# Notes on Salt\n\n{}", sections(&chapters, STORY))),
        ("diary.md", format!("# Days\n\n{}", sections(&days, &STORY.repeat(400)))),
        ("salt/Chapter 4.md", "# Chapter 4\n\n- the weir\n- the oath\n".into()),
        ("salt/ch5.md", "---\ntags: [harbour]\n---\nThe theme is debt.\n".into()),
        ("choices/0001-use-oak.md", sections(&["Context", "Decision"], "Oak lasts.")),
        ("guide/01-pumps.md", format!("# Pumps\n\n{}", MANUAL.repeat(30))),
        ("daily/2020/03/01.md", "I walked.\n".into()),
        ("404.md", "The page was not found.\n".into()),
    ];
    check(&notes, true);
}

#[test]
fn a_chapter_is_read_only_however_it_is_named() {
    let chapters = ["Chapter 1", "Chapter 2", "Chapter 3"];
    let manuscripts = [
        ("a/01-the-storm.md", format!("# The Storm\n\n{STORY}")),
        ("a/02-calm.md", "# Calm\n\nRain fell.\n".into()),
        ("a/03.md", format!("[[Edda]] slept. {STORY}")),
        ("b/11 Ebb.md", format!("# Ebb\n\n{STORY}")),
        ("b/12 Flood.md", format!("# Flood\n\n{STORY}")),
        ("c/Chapter 3.md", format!("---\ntags: [harbour]\n---\n{STORY}")),
        ("d/chapters/The weir.md", "Rain fell.\n".into()),
        ("e/003_夜雨.md", "# 夜雨\n\n她推开了门，他还站着。\n".into()),
        ("whole.md", format!("# Salt\n\n{}", sections(&chapters, STORY))),
        ("titled.md", sections(&["Ebb", "Flood", "Slack"], &STORY.repeat(400))),
        ("unbroken.md", STORY.repeat(3_000)),
    ];
    check(&manuscripts, false);
}

#[test]
fn a_scene_is_read_only_where_the_layout_places_it() {
    let index =
        "---\nlongform:\n  format: scenes\n  sceneFolder: /\n  scenes:\n    - The weir\n---\n";
    let roles = "[roles]\n'pinned.md' = 'manuscript'\n'ch9.md' = 'notes'";
    let stories = ["Salt/The weir.md", "第1章/雨.md", "pinned.md", "ch9.md", "dream.md"];
    let mut files = vec![("Salt/Index.md", index), ("inkdex.toml", roles)];
    files.extend(stories.map(|path| (path, STORY)));
    let (_sandbox, mut client) = vault(&files);
    let is_refused = |path| {
        let append = json!({"path": path, "section_title": "More", "content": "Fog."});
        client.call("append_section", append)["isError"] == true
    };
    assert_eq!(stories.map(is_refused), [true, true, true, false, false]);
}

#[test]
fn a_write_that_makes_a_note_look_like_a_chapter_can_be_undone() {
    let (sandbox, mut client) = vault(&[("dream.md", STORY), ("plan.md", "# Plan\n")]);
    let grown = format!("# Plan\n\n{}", sections(&["Chapter 1", "Chapter 2", "Chapter 3"], STORY));
    let hash = client.data("get_note", json!({"path": "plan.md"}))["hash"].take();
    let writes = [
        client.data("move_note", json!({"path": "dream.md", "to": "Chapter 3.md"})),
        client
            .data("update_note", json!({"path": "plan.md", "body": grown, "expected_hash": hash})),
    ];
    for write in &writes {
        let append = json!({"path": write["path"], "section_title": "More", "content": "Fog."});
        assert_eq!(client.refusal("append_section", append), "READ_ONLY", "{write}");
        assert_eq!(client.data("undo", json!({"write": write["write"]}))["changed"], true);
    }
    assert_eq!([sandbox.read("dream.md"), sandbox.read("plan.md")], [STORY, "# Plan\n"]);
}
