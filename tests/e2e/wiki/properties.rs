//! Setting and querying front matter, tasks, and the ways to ask for a note.

use serde_json::{Value, json};

use super::{codes, serve, vault, with};
use crate::common::{Sandbox, list, pluck, text};

const NOTES: [(&str, &str); 4] = [
    (
        "a.md",
        "---\nstatus: Draft\ndue: 2027-02-01T15:00\nrating: 10\nid: 007\nby: [\"[[people/Mara|M]]\", Jo]\n---\nbarley #sea/fog\n- [ ] sow\n- [x] plough\n",
    ),
    (
        "b.md",
        "---\nstatus: done\ndue: 2027/3/4\nrating: 9.5\nopen: true\nplace: {x: 1}\n---\nbarley\n\n> 1. [X] reap\n",
    ),
    (
        "c.md",
        "---\nstatus:\ndue: when it rains\n---\nbarley\n```\n- [ ] code\n```\n- [-] dropped\n",
    ),
    ("d.md", "oats"),
];

#[test]
fn where_compares_each_kind_of_value_in_its_own_way() {
    let (sandbox, mut client) = vault(&NOTES);
    for (asked, expected) in [
        (json!({"status": "draft"}), "a"),
        (json!({"Status": ["draft", "done"]}), "ab"),
        (json!({"status": "!=done", "due": "*"}), "ac"),
        (json!({"status": null, "due": "*"}), "c"),
        (json!({"due": ">2027-02-01"}), "b"),
        (json!({"due": "2027-02-01"}), "a"),
        (json!({"due": [">=2027-02", "<2027-03-04"]}), "a"),
        (json!({"rating": ">9.5"}), "a"),
        (json!({"rating": 9.5, "open": true}), "b"),
        (json!({"by": "Mara"}), "a"),
        (json!({"by": "[[Jo]]", "tags": "#sea"}), "a"),
        (json!({"place": "*"}), "b"),
        (json!(r#"{"status": "done"}"#), "b"),
    ] {
        let expected = Vec::from_iter(expected.chars().map(|name| format!("{name}.md")));
        assert_eq!(
            client.paths("list_notes", json!({"where": asked}), "notes"),
            expected,
            "{asked}"
        );
        let mut found =
            client.paths("search", json!({"query": "barley", "where": asked}), "results");
        found.sort();
        assert_eq!(found, expected, "{asked}");
    }
    sandbox.write("d.md", "---\nstatus: draft\n---\n");
    assert_eq!(
        client.paths("list_notes", json!({"where": {"status": "draft"}}), "notes"),
        ["a.md", "d.md"]
    );
    assert_eq!(
        codes(&client.data("list_notes", json!({"where": {"staus": "draft"}}))),
        ["FIELD_UNKNOWN"]
    );
    for wrong in [json!({"due": ">"}), json!({"due": {"gt": 1}}), json!({"due": []})] {
        assert_eq!(client.refusal("list_notes", json!({"where": wrong})), "INVALID_ARGUMENT");
    }
}

#[test]
fn a_rare_value_is_found_below_many_better_hits() {
    let (sandbox, mut client) =
        vault(&[("z.md", "---\nstatus: draft\n---\nOats, rye and a little barley.")]);
    (0..60).for_each(|nth| {
        sandbox.write(&format!("{nth}.md"), "---\nstatus: done\n---\nbarley barley")
    });
    let search = |status| json!({"query": "barley", "where": {"status": status}, "limit": 2});
    assert_eq!(client.paths("search", search("draft"), "results"), ["z.md"]);
    assert_eq!(client.all("search", search("done"), "results").len(), 60);
}

#[test]
fn lists_show_fields_and_tasks() {
    let (_sandbox, mut client) = vault(&NOTES);
    let fields = json!(["rating", "id", "open", "place", "by", "tags"]);
    let listed = client.data("list_notes", json!({"where": {"rating": "*"}, "fields": fields}));
    assert_eq!(
        listed["notes"][0]["fields"],
        json!({"rating": 10, "id": "007", "by": ["[[people/Mara|M]]", "Jo"], "tags": ["sea/fog"]})
    );
    assert_eq!(
        listed["notes"][1]["fields"],
        json!({"rating": 9.5, "open": true, "place": {"x": 1}})
    );
    let open = client.data("list_notes", json!({"tasks": "open"}));
    assert_eq!(
        open["notes"],
        json!([{"path": "a.md", "title": "a", "tasks": [{"line": 9, "text": "sow"}]}])
    );
    assert_eq!(
        pluck(&client.data("list_notes", json!({"tasks": "done"}))["notes"], "/tasks/0/text"),
        ["plough", "reap"]
    );
    let found =
        client.data("search", json!({"query": "barley", "tasks": "open", "fields": ["status"]}));
    assert_eq!(
        (list(&found["results"]).len(), &found["results"][0]["fields"]),
        (1, &json!({"status": "Draft"}))
    );
}

#[test]
fn set_and_unset_change_their_keys_alone() {
    let (sandbox, mut client) = vault(&[]);
    let set = |keys: Value| json!({"set": keys});
    for (before, edit, after) in [
        (
            "",
            set(json!({"due": "2027-02-01", "n": "7"})),
            "---\ndue: 2027-02-01\n\"n\": \"7\"\n---\n",
        ),
        (
            "---\nA: x # why\nb: 1\n---\n",
            set(json!({"a": true, "b": null})),
            "---\nA: true # why\n---\n",
        ),
        ("---\nb: \"7\"\n---\n", set(json!({"b": 7})), "---\nb: 7\n---\n"),
        (
            "---\nby:\n  - a\nb: 1\n---\n",
            set(json!({"by": ["[[x]]", 2]})),
            "---\nby:\n  - \"[[x]]\"\n  - 2\nb: 1\n---\n",
        ),
        ("---\nb: |\n  x\n---\n", set(json!({"b": {"k": "a: b"}})), "---\nb: {k: \"a: b\"}\n---\n"),
        (
            "---\n# kept\nby:\n  - a\n  - b\nc: 1\n---\n",
            json!({"unset": ["by", "absent"]}),
            "---\n# kept\nc: 1\n---\n",
        ),
        ("---\nc: 1\n---\n", json!({"unset": ["c"]}), ""),
        (
            "---\n{\"a\": 1, \"b\": 2, \"c\": 3}\n---\n",
            json!({"unset": ["a", "c"]}),
            "---\n{\"b\": 2}\n---\n",
        ),
        (
            "+++\na = 1\nb = 2\n+++\n",
            json!({"unset": ["a"], "set": {"c": {"d": "e"}}}),
            "+++\nb = 2\nc = {d = \"e\"}\n+++\n",
        ),
    ] {
        sandbox.write("a.md", format!("{before}Text.\n"));
        client.data("update_note", with(json!({"path": "a.md"}), edit));
        assert_eq!(sandbox.read("a.md"), format!("{after}Text.\n"));
    }
    sandbox.write("a.md", super::note("A", ""));
    for edit in [json!({"unset": ["title"]}), set(json!({"tags": ["wild"]}))] {
        assert_eq!(
            client.refusal("update_note", with(json!({"path": "a.md"}), edit)),
            "SCHEMA_VIOLATION"
        );
    }
}

#[test]
fn a_removed_tag_leaves_the_prose_its_words() {
    let before = "---\ntags: [fog, storm]\n---\n#fog\nThe #Fog lifted. #fog #storm\n- Calm. #fog\n#fog #storm\n`#fog` #fog/thick\n";
    let (sandbox, mut client) = vault(&[("a.md", before)]);
    client.data("update_note", json!({"path": "a.md", "remove_tags": ["fog"]}));
    assert_eq!(
        sandbox.read("a.md"),
        "---\ntags: [storm]\n---\nThe Fog lifted. #storm\n- Calm.\n#storm\n`#fog` #fog/thick\n"
    );
}

#[test]
fn a_note_is_read_by_title_alias_block_or_version_and_with_others() {
    let port = "---\ntitle: Old Port\naliases: [Quay]\n---\nOne\ntwo. ^p\n\n## Fees\n\n- a\n- b ^item\n\n| x |\n|---|\n\n^table\n";
    let (_sandbox, mut client) =
        vault(&[("sea/1.md", port), ("b.md", "# Twin"), ("c.md", "# Twin")]);
    for (path, content) in [
        ("old port", port),
        ("[[Quay|there]]", port),
        ("Quay#^p", "One\ntwo. ^p\n"),
        ("sea/1.md#^item", "- b ^item\n"),
        ("^table", "| x |\n|---|\n\n^table\n"),
        ("1#Fees", &port[port.find("## Fees").unwrap()..]),
    ] {
        assert_eq!(client.data("get_note", json!({"path": path}))["content"], content, "{path}");
    }
    assert_eq!(client.refusal("get_note", json!({"path": "Twin"})), "NOTE_AMBIGUOUS");
    assert_eq!(
        client.refusal("get_note", json!({"path": "Quay", "section": "^x"})),
        "SECTION_NOT_FOUND"
    );
    assert_eq!(client.refusal("get_note", json!({})), "INVALID_ARGUMENT");

    let several = client.data("get_note", json!({"paths": ["b.md", "absent.md", "Quay"]}));
    assert_eq!(
        (pluck(&several["notes"], "/path"), codes(&several)),
        (vec!["b.md", "sea/1.md"], vec!["NOTE_NOT_FOUND"])
    );
    let first = &several["notes"][0]["hash"];
    let write = client
        .data("update_note", json!({"path": "b.md", "body": "# Other", "expected_hash": first}));
    assert_ne!(&write["hash"], first);
    assert_eq!(
        client.data("get_note", json!({"path": "b.md", "version": first}))["content"],
        "# Twin"
    );
    assert_eq!(
        client.refusal("get_note", json!({"path": "Quay", "version": first})),
        "VERSION_NOT_FOUND"
    );
}

#[test]
fn several_long_notes_come_a_reply_at_a_time() {
    let long = "A line of some length.\n".repeat(600);
    let (_sandbox, mut client) = vault(&[("a.md", &long), ("b.md", &long), ("c.md", &long)]);
    let reply = client.data("get_note", json!({"paths": ["a", "b", "c"]}));
    assert_eq!(
        (pluck(&reply["notes"], "/path"), &reply["unread"]),
        (vec!["a.md", "b.md"], &json!(["c"]))
    );
}

#[test]
fn the_command_line_says_which_rules_a_refused_note_would_break() {
    let sandbox = Sandbox::new();
    sandbox.run(&["wiki", "init", "."]);
    let output = sandbox.run(&[
        "wiki", "new", ".", "Fog", "--type", "concept", "--tag", "wether", "--body", "Grey.",
    ]);
    assert_eq!(output.status, 1);
    assert!(
        ["wether", "SCHEMA.md"].iter().all(|it| output.stderr.contains(it)),
        "{}",
        output.stderr
    );
}

#[test]
fn the_command_line_reads_and_writes_as_the_tools_do() {
    let sandbox = Sandbox::with_files(&NOTES);
    let run = |words: &[&str]| {
        let output = sandbox.run(&[&["wiki", words[0], "."], &words[1..]].concat());
        assert_eq!(output.status, 0, "{}", output.stderr);
        output.stdout
    };
    run(&["new", "Rye", "--body", "Tall barley.", "--tag", "grain"]);
    run(&[
        "update",
        "rye",
        "--set",
        "rating=11",
        "--set",
        "status=draft",
        "--unset",
        "due",
        "--remove-tag",
        "grain",
    ]);
    run(&["append", "rye.md", "Work", "- [ ] thresh"]);
    assert!(run(&["get", "Rye#Work"]).starts_with("## Work\n\n- [ ] thresh\n"));
    assert_eq!(
        run(&["list", "--where", "rating>9.5", "--where", "status=draft", "--fields", "rating"]),
        "a.md  a  rating=10\nrye.md  Rye  rating=11\n"
    );
    assert_eq!(
        run(&["list", "--tasks", "open", "--where", "rating!=10"])
            .lines()
            .nth(1)
            .unwrap()
            .split_once(": ")
            .unwrap()
            .1,
        "thresh"
    );
    assert!(run(&["search", "barley", "--where", "status=done"]).starts_with("b.md:"));
    let hash = serve(&sandbox, &[]).hash("rye.md");
    run(&["update", "rye.md", "--body", "Gone.", "--expected-hash", text(&hash)]);
    assert!(sandbox.read("rye.md").ends_with("---\n\nGone.\n"));
}
