//! Writes: the rules that they meet, and all that they leave alone.

use std::fs;

use serde_json::json;

use super::{codes, new_note, note, serve, vault, with};
use crate::common::{Sandbox, list, pluck, sha256, text};

#[test]
fn a_refused_write_tells_enough_to_get_the_second_try_right() {
    let (sandbox, mut client) = vault(&[]);
    let body = format!("No link. #strom\n{}", "Line.\n".repeat(150));
    let wrong =
        with(new_note("Tide Table"), json!({"type": "idea", "tags": ["harbor"], "body": body}));
    let problems = client.error("write_note", wrong)["problems"].take();
    assert_eq!(pluck(&problems, "/rule"), ["type", "tag", "tag", "wikilink", "length"]);
    let lines: Vec<_> =
        list(&problems).iter().map(|problem| problem["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [5, 6, 11, 9, 159]);
    assert!(
        text(&problems[1]["fix"]).contains(": harbour,")
            && text(&problems[2]["fix"]).contains(": storm,")
    );
    assert!(!sandbox.root.join("concepts").exists());

    let written = client.data("write_note", new_note("Tide Table"));
    assert_eq!(written["hash"], sha256(sandbox.read("concepts/tide-table.md")));
    assert_eq!(client.data("lint_note", json!({"path": written["path"]}))["valid"], true);
    assert_eq!(client.found("tide table"), ["concepts/tide-table.md"]);
}

#[test]
fn a_twin_is_refused_by_name_however_new_it_is() {
    let (sandbox, mut client) = vault(&[("concepts/tide-table.md", "mine")]);
    let refused = client.error("write_note", new_note("Tide Table"));
    assert!(text(&refused["message"]).contains("concepts/tide-table.md"));
    sandbox.write("concepts/Slack_Water.md", "saved a moment ago");
    assert_eq!(client.refusal("write_note", new_note("slack water")), "NOTE_EXISTS");
    assert_eq!(sandbox.read("concepts/tide-table.md"), "mine");
    fs::remove_file(sandbox.root.join("concepts/Slack_Water.md")).unwrap();
    assert!(client.found("moment").is_empty());
    client.data("write_note", new_note("slack water"));
}

#[test]
fn any_title_or_tag_stays_text() {
    let sandbox = Sandbox::new();
    let mut client = serve(&sandbox, &["--author", "crew: #1"]);
    let (title, tags) = ("a/b: \"c\" #d\n---\ntype: x", ["x: y", "it's, \"so\"", "007", "a\nb"]);
    let written = client.data("write_note", with(new_note(title), json!({"tags": tags})));
    assert_eq!(written["path"], "concepts/a-b-c-d-type-x.md");
    assert!(codes(&written).contains(&"NO_SCHEMA"));
    let listed = client.data("list_tags", json!({}));
    assert_eq!(pluck(&listed["tags"], "/tag"), ["007", "a\nb", "it's, \"so\"", "x: y"]);
    let own = json!({"type": "concept", "author": "crew: #1"});
    assert_eq!(client.paths("list_notes", own, "notes").len(), 1);
}

#[test]
fn adding_a_tag_changes_no_other_byte() {
    let stored = |tags: &str| {
        format!(
            "\u{feff}---\r\nday: 2026-03-01 # moved\r\nid: 007\r\ntags: [{tags}] # why\r\n---\r\nText  \nend"
        )
    };
    let (sandbox, mut client) = vault(&[("a.md", &stored("'old'"))]);
    #[cfg(unix)]
    let private = <fs::Permissions as std::os::unix::fs::PermissionsExt>::from_mode(0o100_640);
    #[cfg(unix)]
    fs::set_permissions(sandbox.root.join("a.md"), private.clone()).unwrap();
    client.data("update_note", json!({"path": "a.md", "add_tags": "[\"#fog\"]"}));
    assert_eq!(sandbox.read("a.md"), stored("'old', fog"));
    #[cfg(unix)]
    assert_eq!(fs::metadata(sandbox.root.join("a.md")).unwrap().permissions(), private);
    assert_eq!(
        client.refusal("update_note", json!({"path": "a.md", "add_tags": ["new"]})),
        "SCHEMA_VIOLATION"
    );
}

#[test]
fn a_note_keeps_its_encoding() {
    let (sandbox, mut client) = vault(&[]);
    let old =
        "# 灯塔\r\n\r\n守塔人每天夜里点亮灯塔，为远方归来的渔船指引方向，从来没有间断过。\r\n";
    let new = format!("{old}\r\n## 潮汐\r\n\r\n涨潮𠀀🌊\r\n");
    let gb18030 = |text: &str| encoding_rs::GB18030.encode(text).0.into_owned();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for encode in [&gb18030 as &dyn Fn(&str) -> Vec<u8>, &utf16] {
        sandbox.write("a.md", encode(old));
        client.data(
            "append_section",
            json!({"path": "a.md", "section_title": "潮汐", "content": "涨潮𠀀🌊"}),
        );
        assert_eq!(fs::read(sandbox.root.join("a.md")).unwrap(), encode(&new));
    }
}

#[test]
fn front_matter_is_never_doubled_or_lost() {
    let (sandbox, mut client) = vault(&[("a.md", "---\nid: 007 # kept\ntitle: Old\n---\n\nOne\n")]);
    for (body, stored) in [
        ("Two", "---\nid: 007 # kept\ntitle: Old\n---\n\nTwo\n"),
        ("---\r\ntitle: New\r\n---\r\nThree\r\n", "---\nid: 007 # kept\ntitle: New\n---\nThree\n"),
    ] {
        let hash = client.hash("a.md");
        client.data("update_note", json!({"path": "a.md", "body": body, "expected_hash": hash}));
        assert_eq!(sandbox.read("a.md"), stored);
    }
    let body = "---\ntitle: Other\nconfidence: high\n---\n# Own\n[[a]]";
    client.data("write_note", with(new_note("B"), json!({"body": body})));
    assert!(
        sandbox
            .read("concepts/b.md")
            .ends_with("tags: [fog]\nconfidence: high\n---\n\n# Own\n[[a]]\n")
    );
}

#[test]
fn invalid_front_matter_is_searched_named_and_can_be_mended() {
    let (_sandbox, mut client) = vault(&[("a.md", "---\nid: 1\ntitle: Tide: low\n---\nEbbing\n")]);
    assert_eq!(client.found("ebbing"), ["a.md"]);
    let tag = json!({"path": "a.md", "add_tags": ["fog"]});
    assert!(text(&client.error("update_note", tag.clone())["message"]).contains("line 3"));
    client.data(
        "update_note",
        json!({"path": "a.md", "find": "Tide: low", "replace": "'Tide: low'"}),
    );
    client.data("update_note", tag);
}

#[test]
fn nobody_overwrites_what_they_have_not_seen() {
    let stored =
        |tides: &str| format!("# Port\n\nIntro.\n\n## Tides\n\n{tides}\n\n## Fees\n\nTwo.\n");
    let (sandbox, mut client) = vault(&[("a.md", &stored("High.\n```\n# Fees\n```"))]);
    let whole = client.hash("a.md");
    let part = client.data("get_note", json!({"path": "a.md", "section": "## Tides"}));
    assert_eq!(part["content"], "## Tides\n\nHigh.\n```\n# Fees\n```\n\n");
    let edit = json!({"path": "a.md", "body": "Low.", "expected_hash": part["hash"]});
    assert_eq!(
        client.refusal("update_note", json!({"path": "a.md", "body": "x"})),
        "HASH_REQUIRED"
    );
    assert_eq!(client.refusal("update_note", edit.clone()), "PARTIAL_HASH");
    assert_eq!(
        client.refusal("update_note", with(edit.clone(), json!({"section": "Fees"}))),
        "PARTIAL_HASH"
    );

    client.data(
        "update_note",
        json!({"path": "a.md", "find": "Intro.", "replace": "A longer intro."}),
    );
    let tides = with(edit, json!({"section": "Tides"}));
    assert_eq!(
        client.refusal("update_note", with(tides.clone(), json!({"expected_hash": whole}))),
        "STALE_HASH"
    );
    client.data("update_note", tides.clone());
    assert_eq!(sandbox.read("a.md"), stored("Low.").replace("Intro.", "A longer intro."));
    assert_eq!(client.refusal("update_note", tides), "STALE_HASH");
}

#[test]
fn a_target_that_fits_twice_is_an_error_that_lists_both() {
    let (_sandbox, mut client) = vault(&[("a.md", "# Port\n## Tides\nx\n# Quay\n## Tides\nx\n")]);
    let refused = client.error("get_note", json!({"path": "a.md", "section": "Tides"}));
    assert!(text(&refused["message"]).ends_with("Tides@2, Tides@5"));
    for section in ["Tides@5", "Quay > Tides"] {
        assert_eq!(
            client.data("get_note", json!({"path": "a.md", "section": section}))["startLine"],
            5
        );
    }
    let find = json!({"path": "a.md", "find": "x", "replace": "y"});
    assert_eq!(client.refusal("update_note", find.clone()), "TEXT_AMBIGUOUS");
    client.data("update_note", with(find, json!({"section": "Quay"})));
}

#[test]
fn an_edit_sets_updated_and_breaks_no_rule_that_was_met() {
    let (sandbox, mut client) =
        vault(&[("good.md", &note("Good", "Text.")), ("old.md", "no rules met #wild")]);
    let unlink = json!({"path": "good.md", "find": "[[index]]", "replace": "nothing"});
    assert_eq!(pluck(&client.error("update_note", unlink)["problems"], "/rule"), ["wikilink"]);
    for path in ["good.md", "old.md"] {
        let append = json!({"path": path, "section_title": "Log", "content": "[[Nowhere]]", "expected_hash": client.hash(path)});
        assert_eq!(codes(&client.data("append_section", append.clone())), ["LINK_DEAD"]);
        assert_eq!(client.data("append_section", append)["changed"], false);
    }
    assert_eq!(sandbox.read("old.md"), "no rules met #wild\n\n## Log\n\n[[Nowhere]]\n");
    assert_eq!(sandbox.read("good.md").matches("2020-01-02").count(), 1);
}

#[test]
fn no_write_leaves_the_notes() {
    let (sandbox, mut client) = vault(&[
        ("a.md", "a"),
        ("../outside/x.md", "x"),
        (".obsidian/x.md", "x"),
        (".gitignore", "drafts/\n"),
        ("drafts/x.md", "x"),
        ("raw/x.md", "x"),
        ("x.txt", "x"),
        ("404.md", "# Not found\n"),
        ("novel/第一章 启航.md", "# 第一章 启航\n\n[[船]]开了。\n"),
    ]);
    let outside = sandbox.root.with_file_name("outside/x.md");
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut refused = vec![
        "../outside/x.md",
        outside.to_str().unwrap(),
        ".obsidian/x.md",
        ".git/x.md",
        "drafts/x.md",
    ];
    #[cfg(unix)]
    for (target, link, path) in [
        ("../outside", "out", "out/x.md"),
        (".obsidian", "in", "in/x.md"),
        ("../outside/y.md", "y.md", "y.md"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.root.join(link)).unwrap();
        refused.push(path);
    }
    let append = |path: &str| json!({"path": path, "section_title": "S", "content": "c"});
    for path in refused {
        assert_eq!(client.refusal("get_note", json!({"path": path})), "PATH_NOT_ALLOWED", "{path}");
        assert_eq!(client.refusal("append_section", append(path)), "PATH_NOT_ALLOWED", "{path}");
        assert_eq!(
            client.refusal("move_note", json!({"path": "a.md", "to": path})),
            "PATH_NOT_ALLOWED",
            "{path}"
        );
        let folder = json!({"folder": path.trim_end_matches("x.md")});
        assert_eq!(
            client.refusal("write_note", with(new_note("N"), folder)),
            "PATH_NOT_ALLOWED",
            "{path}"
        );
    }
    assert_eq!(client.refusal("append_section", append("x.txt")), "PATH_NOT_ALLOWED");
    client.data("append_section", append("404.md"));
    for path in ["SCHEMA.md", "raw/x.md", "novel/第一章 启航.md"] {
        assert_eq!(client.refusal("append_section", append(path)), "READ_ONLY", "{path}");
    }
    assert_eq!(
        client.refusal("write_note", with(new_note("Schema"), json!({"folder": "/"}))),
        "READ_ONLY"
    );
    assert_eq!(fs::read_dir(outside.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn every_write_is_logged_and_can_be_undone() {
    let (sandbox, _) = vault(&[]);
    let mut client = serve(&sandbox, &["--author", "crew"]);
    let path = client.data("write_note", new_note("Tides"))["path"].take();
    let first = sandbox.read(text(&path));
    client.data(
        "append_section",
        json!({"path": path, "section_title": "Later", "content": "More."}),
    );
    let recent = client.data("recent", json!({}))["notes"][0].take();
    assert_eq!(pluck(&recent["writes"], "/action"), ["append", "create"]);
    assert_eq!(pluck(&recent["writes"], "/author"), ["crew", "crew"]);

    let restore =
        |write: usize, side: &str| json!({"path": path, "hash": recent["writes"][write][side]});
    client.data("restore_note", restore(0, "before"));
    assert_eq!(sandbox.read(text(&path)), first);
    client.data("restore_note", restore(1, "before"));
    assert!(client.found("tides").is_empty());
    client.data("restore_note", restore(0, "after"));
    assert!(sandbox.read(text(&path)).ends_with("More.\n"));
    assert_eq!(
        client.refusal("restore_note", json!({"path": "index.md", "hash": "none"})),
        "VERSION_NOT_FOUND"
    );
}

#[test]
fn a_log_stays_writable_however_long_it_grows() {
    let long = |heading: fn(u32) -> String| {
        let days =
            (1..1_500).map(|day| format!("## {}\n\nThe lamp was lit at dusk.\n\n", heading(day)));
        format!("# Log\n\n{}", days.collect::<String>())
    };
    let (titled, dated, novel) = (
        long(|day| format!("Day of tide {day}")),
        long(|day| format!("{}-01-{:02}", 1970 + day / 28, 1 + day % 28)),
        long(|day| format!("Chapter {day}")),
    );
    let append = |path| json!({"path": path, "section_title": "Today", "content": "Fog."});
    for log in [&titled, &dated] {
        let (_sandbox, mut client) =
            vault(&[("log.md", log), ("novel.md", &titled), ("index.md", &novel)]);
        assert_eq!(client.data("append_section", append("log.md"))["changed"], true);
        assert_eq!(client.refusal("append_section", append("novel.md")), "READ_ONLY");
        assert_eq!(client.refusal("append_section", append("index.md")), "READ_ONLY");
    }
}

#[test]
#[cfg(unix)]
fn symbolic_links_within_the_vault_stop_no_read_or_move() {
    let (sandbox, mut client) =
        vault(&[("a.md", "[[port]]"), (".store/b.md", "[[port]]"), ("port.md", "")]);
    std::os::unix::fs::symlink(sandbox.root.join("a.md"), sandbox.root.join("alias.md")).unwrap();
    std::os::unix::fs::symlink(".store/b.md", sandbox.root.join("b.md")).unwrap();
    assert_eq!(client.data("get_note", json!({"path": "alias.md"}))["path"], "a.md");
    let moved = client.data("move_note", json!({"path": "port.md", "to": "quay.md"}));
    assert_eq!(pluck(&moved["notices"], "/path"), ["b.md"]);
    assert_eq!([sandbox.read("a.md"), sandbox.read("b.md")], ["[[quay]]", "[[port]]"]);
}
