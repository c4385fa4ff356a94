//! A vault that was not made for Inkdex: no rules, and new notes in its own habits.

use serde_json::{Value, json};

use super::{codes, serve, vault, with};
use crate::common::{Client, Sandbox, pluck, text};

fn adopt(files: &[(&str, &str)]) -> (Sandbox, Client) {
    let sandbox = Sandbox::with_files(files);
    let client = serve(&sandbox, &[]);
    (sandbox, client)
}

/// The path and the text of a new note called "Reading list", with each digit as 0.
fn written(files: &[(&str, &str)], arguments: Value) -> (String, String) {
    let (sandbox, mut client) = adopt(files);
    let note = with(json!({"title": "Reading list", "body": "Text."}), arguments);
    let path = text(&client.data("write_note", note)["path"]).to_owned();
    let stored = sandbox.read(&path).replace(|c: char| c.is_ascii_digit(), "0");
    (path, stored)
}

#[test]
fn without_a_schema_there_are_no_rules_to_break() {
    let long = "A line. #wild\n".repeat(200);
    let (sandbox, mut client) =
        adopt(&[("a.md", &long), ("b.md", "---\ntype: Odd\ncreated: soon\n---\n# B\n[[a]]")]);
    assert_eq!(client.data("health", json!({}))["compliance"], 100.0);
    assert_eq!(sandbox.run(&["wiki", "lint", "."]).status, 0);
    assert_eq!(client.data("format_vault", json!({}))["changed"], 0);
    client.data("update_note", json!({"path": "b.md", "find": "# B\n[[a]]", "replace": ""}));
    let taxonomy = client.data("taxonomy", json!({}));
    assert_eq!((&taxonomy["types"], &taxonomy["required"]), (&json!([]), &json!([])));

    for (settings, compliance) in [("keep_days = 3", 100.0), ("max_lines = 150", 0.0)] {
        sandbox.write("inkdex.toml", format!("[wiki]\n{settings}\n"));
        assert_eq!(client.data("health", json!({}))["compliance"], compliance, "{settings}");
    }
}

#[test]
fn a_new_note_is_named_as_the_others_are() {
    for (files, name) in [
        (&[("Tide Table.md", ""), ("fog.md", "")][..], "Reading list.md"),
        (&[("tide-table.md", ""), ("Fog.md", "")], "reading-list.md"),
        (&[("tide_table.md", "")], "reading_list.md"),
        (&[("Fog.md", ""), ("2020-01-02.md", "")], "Reading list.md"),
        (&[(".obsidian/app.json", "{}")], "Reading list.md"),
        (&[("tide-table.md", "[[Reading list]]")], "Reading list.md"),
        (
            &[("Tide Table.md", ""), ("inkdex.toml", "[wiki]\nfile_names = 'hyphens'")],
            "reading-list.md",
        ),
    ] {
        assert_eq!(written(files, json!({})).0, name, "{files:?}");
    }
    let mixed =
        [("A b.md", ""), ("C d.md", ""), ("E f.md", ""), ("blog/a-b.md", ""), ("blog/c-d.md", "")];
    assert_eq!(written(&mixed, json!({"folder": "blog"})).0, "blog/reading-list.md");
}

#[test]
fn a_new_note_has_the_usual_keys_and_no_others() {
    let usual = "---\ndate: 2020-01-02 10:30\nstatus: done\ntopics: [sea]\n---\nText.";
    let files = [("One note.md", usual), ("Two.md", usual), ("Three.md", "---\nrare: 1\n---\n")];
    assert_eq!(
        written(&files, json!({"body": "---\nstatus: open\n---\nText."})).1,
        "---\ndate: 0000-00-00 00:00\nstatus: open\ntopics: []\n---\n\nText.\n"
    );
    assert_eq!(written(&[("One note.md", "Text.")], json!({})).1, "Text.\n");
    assert_eq!(
        written(&[("one-note.md", "# One\n")], json!({"tags": ["a"]})).1,
        "---\ntags: [a]\n---\n\n# Reading list\n\nText.\n"
    );

    let dendron = "---\nid: k2\ntitle: Ebb\ndesc: ''\nupdated: 1639505364412\n---\n";
    let (path, note) = written(
        &[("dendron.yml", ""), ("sea.ebb.md", dendron)],
        json!({"body": "[[sea.ebb|the ebb]]"}),
    );
    let (id, rest) = note.strip_prefix("---\nid: ").unwrap().split_once('\n').unwrap();
    assert_eq!((&*path, id.trim_matches('"').len()), ("reading-list.md", 23));
    assert_eq!(
        rest,
        "title: Reading list\ndesc: \"\"\nupdated: 0000000000000\n---\n\n[[the ebb|sea.ebb]]\n"
    );
}

#[test]
fn links_are_written_as_the_vault_writes_them() {
    let note = json!({"folder": "in", "body": "[[Tide Table#Ebb|ebb]] [[Fog Horn]] ![[a.png]] `[[Tide Table]]`"});
    for (settings, other, links) in [
        ("{}", "[[x]]", "[[Tide Table#Ebb|ebb]] [[Fog Horn]]"),
        ("{}", "[[a/x]]", "[[sea/Tide Table#Ebb|ebb]] [[Fog Horn]]"),
        ("{}", "[x](x.md)", "[ebb](../sea/Tide%00Table.md#Ebb) [Fog Horn](Fog%00Horn.md)"),
        (r#"{"newLinkFormat": "absolute"}"#, "", "[[sea/Tide Table#Ebb|ebb]] [[Fog Horn]]"),
        (
            r#"{"useMarkdownLinks": true, "newLinkFormat": "shortest"}"#,
            "[[x]]",
            "[ebb](Tide%00Table.md#Ebb) [Fog Horn](Fog%00Horn.md)",
        ),
    ] {
        let files = [(".obsidian/app.json", settings), ("sea/Tide Table.md", other)];
        assert_eq!(
            written(&files, note.clone()).1,
            format!("{links} ![[a.png]] `[[Tide Table]]`\n")
        );
    }
    let by_title = written(&[("tide-table.md", "# Tide Table")], json!({"body": "[[Tide Table]]"}));
    assert!(by_title.1.ends_with("[[tide-table|Tide Table]]\n"));
}

#[test]
fn obsidians_settings_place_a_note_and_give_its_template() {
    let files = [
        (".obsidian/app.json", r#"{"newFileLocation": "folder", "newFileFolderPath": "Inbox"}"#),
        (".obsidian/templates.json", r#"{"folder": "Blanks", "dateFormat": "DD.MM.YYYY"}"#),
        (
            ".obsidian/plugins/templater-obsidian/data.json",
            r#"{"folder_templates": [{"folder": "People", "template": "Blanks/Who.md"}]}"#,
        ),
        (
            "Blanks/Book Template.md",
            "---\nname: {{title}}\nread: {{date}}\nauthor: []\n---\n## Quotes\n",
        ),
        (
            "Blanks/Who.md",
            "---\nmet: <% tp.date.now(\"YYYY\") %>\n---\n<%* await ask() %>About <% tp.file.title %>\n",
        ),
    ];
    assert_eq!(written(&files, json!({})).0, "Inbox/Reading list.md");
    assert_eq!(written(&files, json!({"folder": ""})).0, "Reading list.md");
    assert_eq!(
        written(&files, json!({"type": "book", "title": "a: b"})).1,
        "---\nname: \"a: b\"\nread: 00.00.0000\nauthor: []\ntitle: \"a: b\"\ntype: book\n---\n\nText.\n"
    );
    assert_eq!(
        written(&files, json!({"folder": "People", "body": ""})).1,
        "---\nmet: 0000\n---\n\nAbout Reading list\n"
    );

    let (_sandbox, mut client) = adopt(&files);
    let person = json!({"folder": "People", "title": "Mara", "body": ""});
    assert_eq!(codes(&client.data("write_note", person)), ["TEMPLATE_INCOMPLETE"]);
    let template = client.data("frontmatter_template", json!({"type": "book"}))["template"].take();
    assert!(
        text(&template).starts_with("---\nname: Title\n")
            && text(&template).ends_with("## Quotes\n")
    );
}

#[test]
fn an_append_starts_a_daily_note_or_a_log_but_no_other() {
    let (sandbox, mut client) = adopt(&[
        (
            ".obsidian/daily-notes.json",
            r#"{"folder": "Days", "format": "YYYY/MMMM Do", "template": "Day"}"#,
        ),
        ("Day.md", "# {{date:dddd}}, {{title}}\n\n## Done\n\n- woke\n\n## Later\n"),
    ]);
    let append = |path| json!({"path": path, "section_title": "Done", "content": "- rowed"});
    let started = client.data("append_section", append("2020-03-01"));
    assert_eq!(
        (text(&started["path"]), codes(&started)),
        ("Days/2020/March 1st.md", vec!["NOTE_STARTED"])
    );
    assert_eq!(client.data("append_section", append("2020-03-01.md"))["changed"], false);
    assert_eq!(
        sandbox.read("Days/2020/March 1st.md"),
        "# Sunday, March 1st\n\n## Done\n\n- woke\n- rowed\n\n## Later\n"
    );
    let today = client.data("append_section", append("today"))["path"].take();
    assert_eq!(client.data("get_note", json!({"path": "today"}))["path"], today);

    client.data("append_section", append("log.md"));
    assert_eq!(sandbox.read("log.md"), "# Log\n\n## Done\n\n- rowed\n");
    client.data("append_section", append("boats/Repair log"));
    assert_eq!(client.refusal("append_section", append("catalog.md")), "NOTE_NOT_FOUND");
    client.data("append_section", with(append("catalog.md"), json!({"expected_hash": "none"})));

    let (_sandbox, mut client) = adopt(&[("dendron.yml", "")]);
    assert_eq!(
        client.data("append_section", append("2020-01-03"))["path"],
        "daily.journal.2020.01.03.md"
    );

    let (sandbox, mut client) = vault(&[("journal/2020-01-02.md", "")]);
    assert_eq!(
        client.data("append_section", append("2020-01-03"))["path"],
        "journal/2020-01-03.md"
    );
    assert!(
        sandbox
            .read("journal/2020-01-03.md")
            .contains("type: journal\ntags: []\n---\n\n# 2020-01-03\n")
    );
    assert_eq!(
        client.refusal("append_section", with(append("today"), json!({"content": "#wild"}))),
        "SCHEMA_VIOLATION"
    );
}

#[test]
fn init_proposes_the_rules_that_the_notes_meet() {
    let sandbox = Sandbox::with_files(&[
        (
            "v/Old Mill.md",
            "---\ntype: Place\nstatus: done\ntags: [mill]\n---\n# Old Mill\n#🌱 [[Weir]]",
        ),
        ("v/Weir.md", "---\ntype: work\nstatus: open\nrare: 1\n---\n# Weir\n"),
        ("v/inkdex.toml", "ignore = ['old']"),
    ]);
    let shown = sandbox.run(&["wiki", "init", "v", "--dry-run"]).stdout;
    assert!(shown.contains("`Tide Table.md`") && !sandbox.root.join("v/SCHEMA.md").exists());
    assert_eq!(sandbox.run(&["wiki", "init", "v"]).status, 0);
    assert!(shown.contains(&sandbox.read("v/SCHEMA.md")));
    assert_eq!(
        sandbox.read("v/inkdex.toml"),
        "ignore = ['old']\n\n[wiki]\nrequired = [\"type\", \"status\"]\ndisable = [\"wikilink\"]\ntypes = [\"Place\", \"work\"]\n"
    );
    assert_eq!(sandbox.run(&["wiki", "lint", "v"]).status, 0);
    sandbox.write("v/New.md", "---\ntype: work\n---\n#mill #wild");
    let problems = sandbox.json(&["wiki", "health", "v"])["byRule"].take();
    assert_eq!(problems, json!({"required": 1, "tag": 1, "h1": 1}));
}

#[test]
fn a_source_is_made_once_and_its_notes_link_to_it() {
    let (sandbox, mut client) = vault(&[]);
    let page = "No heading, #wild and [[Tide Table]].";
    let source = json!({"folder": "raw/pages", "title": "Dock rules", "body": page, "sources": ["https://example.org/7"]});
    let path = client.data("write_note", source.clone())["path"].take();
    assert!(
        sandbox
            .read(text(&path))
            .ends_with(&format!("sources: [\"https://example.org/7\"]\n---\n\n{page}\n"))
    );
    assert_eq!(client.refusal("write_note", source), "NOTE_EXISTS");
    assert_eq!(
        client.refusal("update_note", json!({"path": path, "add_tags": ["fog"]})),
        "READ_ONLY"
    );

    let note = json!({"title": "Docking", "body": "Slowly.", "type": "concept", "tags": ["docks"], "sources": [path, "A book, p. 3"]});
    let refused = client.error("write_note", note.clone())["problems"].take();
    assert_eq!(pluck(&refused, "/rule"), ["tag"]);
    assert!(text(&refused[0]["fix"]).contains("Tag Taxonomy"));
    client.data("write_note", with(note, json!({"tags": ["harbour"]})));
    assert_eq!(client.paths("backlinks", json!({"path": path}), "backlinks"), ["docking.md"]);

    sandbox.write("inkdex.toml", "[wiki]\nread_only = ['raw', 'raw/closed']\n");
    let closed = json!({"folder": "raw/closed", "title": "More", "body": "Text."});
    assert_eq!(client.refusal("write_note", closed), "READ_ONLY");

    sandbox.write("cites.md", "---\nsources:\n  - docking.md\n  - example.org/a.html\n---\n");
    client.data("move_note", json!({"path": "docking.md", "to": "Jo's berth.md"}));
    assert_eq!(
        sandbox.read("cites.md"),
        "---\nsources:\n  - Jo's berth.md\n  - example.org/a.html\n---\n"
    );
    assert_eq!(client.data("health", json!({}))["missingAttachments"], 0);
}

#[test]
fn the_manuals_way_to_take_in_a_page_leaves_a_clean_wiki() {
    let manual = include_str!("../../../docs/adopting.md").replace("\r\n", "\n");
    let calls = manual.split_once("```json\n").unwrap().1.split_once("```").unwrap().0;
    let sandbox = Sandbox::new();
    sandbox.run(&["wiki", "init", "."]);
    let mut client = serve(&sandbox, &[]);
    let calls: Vec<Value> = serde_json::from_str(calls).unwrap();
    let replies = Vec::from_iter(
        calls.iter().map(|call| client.data(text(&call["name"]), call["arguments"].clone())),
    );
    assert_eq!(replies.last().unwrap(), &json!({"notes": [], "total": 0}));
    assert_eq!(
        client.paths("backlinks", json!({"path": replies[1]["path"]}), "backlinks"),
        ["runbooks/booking-a-berth.md"]
    );
}
