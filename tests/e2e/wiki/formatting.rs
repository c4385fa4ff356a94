//! `format` adds only what is certain, and the schema is read however it was typed.

use serde_json::json;

use super::vault;

/// Formats one note, and returns the value of each of `keys`, or `-`.
fn formatted(path: &str, note: &str, keys: &[&str]) -> Vec<String> {
    let (sandbox, mut client) = vault(&[(path, note)]);
    client.data("format_vault", json!({"dry_run": false}));
    assert_eq!(client.data("format_vault", json!({}))["changed"], 0, "{note}");
    let stored = sandbox.read(path);
    let value = |key| stored.lines().find_map(|line| line.strip_prefix(&format!("{key}: ")));
    keys.iter().map(|key| value(key).unwrap_or("-").to_owned()).collect()
}

#[test]
fn a_date_keeps_its_time_and_its_remarks() {
    for (written, mended) in [
        ("2020-03-01T10:30:00+08:00", "2020-03-01T10:30:00+08:00"),
        ("2020-03-01 10:30", "2020-03-01 10:30"),
        ("2020/3/1 9:30", "2020-03-01 09:30"),
        ("March 1, 2020 4:05 PM", "2020-03-01 16:05"),
        ("1583058600", "2020-03-01T10:30:00Z"),
        ("2020/3/1 (a guess)", "2020/3/1 (a guess)"),
        ("03/04/2020", "03/04/2020"),
    ] {
        let note = format!("---\ncreated: {written}\n---\n");
        assert_eq!(formatted("a.md", &note, &["created"]), [mended]);
    }
    let (_sandbox, mut client) = vault(&[]);
    let timed = super::note("A", "").replace("2020-01-02", "2020-01-02T10:30");
    assert_eq!(client.data("lint_note", json!({"body": timed}))["valid"], true);
}

#[test]
fn a_missing_date_is_the_one_that_the_note_or_its_name_states() {
    for (path, note, dates) in [
        ("2020-03-01.md", "", ["2020-03-01"; 2]),
        ("daily/2020/03/01/tides.md", "", ["2020-03-01"; 2]),
        ("Meeting 2020_03_01.md", "", ["2020-03-01"; 2]),
        ("202003011030 Buoys.md", "", ["2020-03-01"; 2]),
        ("a.md", "# 2020年3月1日\n", ["2020-03-01"; 2]),
        ("a.md", "# A\n\n**Date:** 1 March 2020\n", ["2020-03-01"; 2]),
        (
            "a.md",
            "---\ndate: 2020-03-01T08:00\nlastmod: 2021/5/6\n---\n",
            ["2020-03-01T08:00", "2021-05-06"],
        ),
        ("a.md", "---\ndate: 03/04/2020\n---\n", ["-"; 2]),
        ("03-04-2020.md", "", ["-"; 2]),
    ] {
        assert_eq!(formatted(path, note, &["created", "updated"]), dates, "{path} {note}");
    }
    assert!(formatted("1815-06-18 battle.md", "", &["created"])[0].starts_with("20"));
}

#[test]
fn a_title_comes_only_from_a_heading_that_is_the_title() {
    for (note, title) in [
        ("# **Fish** [[soup]]\n\nText.\n", "Fish soup"),
        ("![](banner.png)\n\n# Fish soup\n", "Fish soup"),
        ("# Ingredients\n\nCod.\n\n# Steps\n", "chowder"),
        ("Serves four.\n\n# Steps\n", "chowder"),
        ("# Chowder\n\n# Steps\n", "Chowder"),
        ("# {{title}}\n", "chowder"),
    ] {
        assert_eq!(formatted("chowder.md", note, &["title"]), [title], "{note}");
    }
}

#[test]
fn templates_and_the_files_of_plugins_are_left_alone() {
    let (sandbox, mut client) = vault(&[
        (".obsidian/templates.json", r#"{"folder": "Meta/Blanks/"}"#),
        (".obsidian/daily-notes.json", r#"{"template": "Meta/Day"}"#),
        (".obsidian/zk-prefixer.json", "not JSON"),
        (
            ".obsidian/plugins/templater-obsidian/data.json",
            r#"{"templates_folder": "模板", "folder_templates": [{"folder": "/", "template": ""}]}"#,
        ),
        ("Meta/Blanks/a.md", "{{date}}"),
        ("Meta/Day.md", "{{date}}"),
        ("模板/b.md", "<% tp.file.title %>"),
        ("board.md", "---\nkanban-plugin: board\n---\n## To do\n"),
        ("Meta/note.md", "Text."),
    ]);
    assert_eq!(client.paths("format_vault", json!({}), "notes"), ["Meta/note.md"]);
    assert!(!sandbox.run(&["wiki", "lint", "."]).stdout.contains("Blanks"));
}

#[test]
fn no_way_of_typing_a_schema_drops_a_tag() {
    let (sandbox, mut client) = vault(&[]);
    for schema in [
        "##\u{a0}Tag\u{a0}Taxonomy\n- Places:\u{a0}fog,\u{202f}sea/*\n-\u{a0}`pilot`: who guides ships in\n",
        "## Tags\n•\tfog\u{200b}\n\u{3000}• sea/*\n• pilot\u{a0}– who guides ships in\n",
        "## Tags\n> [!note]\n> - fog\n> - `sea/*`\n\n<!-- - old, gone -->\n\n    - [[pilot]]\n",
        "Tags\n----\nGroup | Tags\n--|--\nSea | fog<br>sea/*\n[Crew](crew.md) | _pilot_\n",
        "## Tags\n-\tWeather\n\n\t-\tfog\n\n- sea/\\*, pilot\n",
    ] {
        sandbox.write("SCHEMA.md", schema);
        assert_eq!(
            client.data("taxonomy", json!({}))["tags"],
            json!(["fog", "sea/*", "pilot"]),
            "{schema}"
        );
    }
}
