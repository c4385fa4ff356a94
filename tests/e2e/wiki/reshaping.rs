//! Moves of folders and attachments, renamings, deletions and splits.

use serde_json::{Value, json};

use super::undo::{files, undone};
use super::{codes, note, serve, vault};
use crate::common::{Client, Sandbox, pluck, text};

fn adopted(files: &[(&str, &str)]) -> (Sandbox, Client) {
    let sandbox = Sandbox::with_files(files);
    let client = serve(&sandbox, &[]);
    (sandbox, client)
}

/// Makes a write, lets `check` look at it, and takes it back to the first bytes.
#[track_caller]
fn try_out(
    sandbox: &Sandbox,
    client: &mut Client,
    tool: &str,
    arguments: Value,
    check: impl FnOnce(&Value),
) {
    let before = files(sandbox);
    let reply = client.data(tool, arguments);
    check(&reply);
    undone(client, &reply);
    assert_eq!(files(sandbox), before);
}

#[test]
fn a_folder_moves_with_all_it_holds_and_every_link_follows() {
    let (sandbox, mut client) = adopted(&[
        (
            "home.md",
            "[[port]] [[sea/port#Tides]] ![[sea/img/map.png]] [all](sea/) [q](sea/quay.md)\n```dataview\nLIST FROM \"sea\"\n```\n",
        ),
        (
            "sea/port.md",
            "## Tides\n![](img/map.png) [home](../home.md) [[./quay]] [[./later]] ![](../logo.png)\n",
        ),
        ("sea/quay.md", "[[sea/port]]"),
        ("sea/img/map.png", "png"),
        ("sea/.keep", ""),
        ("sea/chart.canvas", r#"{"nodes":[{"file":"sea/img/map.png"},{"file":"home.md"}]}"#),
        ("logo.png", "png"),
        ("seashore/sand.md", "[[seashore/sand]]"),
    ]);
    try_out(
        &sandbox,
        &mut client,
        "move_note",
        json!({"path": "sea", "to": "world/deep water"}),
        |moved| {
            assert_eq!(
                (&moved["path"], &moved["linksRewritten"]),
                (&json!("world/deep water"), &json!(8))
            );
            assert_eq!(codes(moved), ["LINKS_NOT_REWRITTEN"]);
            assert!(sandbox.read("home.md").starts_with(
                "[[port]] [[world/deep water/port#Tides]] ![[world/deep water/img/map.png]] \
             [all](world/deep%20water/) [q](world/deep%20water/quay.md)\n"
            ));
            assert_eq!(
                sandbox.read("world/deep water/port.md"),
                "## Tides\n![](img/map.png) [home](../../home.md) [[./quay]] [[./later]] ![](../../logo.png)\n"
            );
            assert!(
                sandbox
                    .read("world/deep water/chart.canvas")
                    .contains("world/deep water/img/map.png")
            );
            assert!(
                sandbox.root.join("world/deep water/.keep").exists()
                    && !sandbox.root.join("sea").exists()
            );
        },
    );
    for (path, to, moved) in [
        ("sea", "old/", "old/sea"),
        ("sea/", "ocean/", "ocean"),
        ("sea/img", "/", "img"),
        ("sea", "seashore", "seashore/sea"),
    ] {
        try_out(&sandbox, &mut client, "move_note", json!({"path": path, "to": to}), |reply| {
            assert_eq!(reply["path"], moved)
        });
    }
}

#[test]
fn an_attachment_moves_and_takes_no_link_from_its_namesake() {
    let links = "![[map.png|200]] ![](img/map.png?v=1) <img src=\"img/map.png\"> ![[key.png]] [[paper.pdf#page=3]]\n";
    let (sandbox, mut client) = adopted(&[
        ("a.md", links),
        ("img/map.png", "map"),
        ("old/far/key.png", "key"),
        ("paper.pdf", ""),
    ]);
    try_out(
        &sandbox,
        &mut client,
        "move_note",
        json!({"path": "img/map.png", "to": "key"}),
        |moved| {
            assert_eq!((moved.get("hash"), sandbox.read("key.png")), (None, "map".into()));
            assert_eq!(
                sandbox.read("a.md"),
                "![[key.png|200]] ![](key.png?v=1) <img src=\"key.png\"> ![[far/key.png]] [[paper.pdf#page=3]]\n"
            );
        },
    );
    try_out(
        &sandbox,
        &mut client,
        "move_note",
        json!({"path": "paper.pdf", "to": "read/tides v1.2"}),
        |_| {
            assert!(sandbox.read("a.md").ends_with("[[tides v1.2.pdf#page=3]]\n"));
        },
    );
}

#[test]
fn a_move_gets_round_no_guard() {
    let chapter = format!(
        "Chapter 1\n\n{}",
        "\"Come in,\" she said, and he came in from the rain.\n\n".repeat(80)
    );
    let (sandbox, mut client) = vault(&[
        ("inkdex.toml", "[wiki]\nread_only = ['SCHEMA.md', 'raw', 'kept/one.md']\n"),
        ("raw/cut.pdf", ""),
        ("kept/one.md", ""),
        ("img/a.png", ""),
        ("img/b.png", ""),
        ("other.toml", ""),
        ("book/chapter-1.md", &format!("# {chapter}")),
        ("text/chapter-1.txt", &chapter),
    ]);
    let before = files(&sandbox);
    for (path, to, code) in [
        ("raw", "cooked", "READ_ONLY"),
        ("raw/cut.pdf", "cut.pdf", "READ_ONLY"),
        ("img/a.png", "raw/", "READ_ONLY"),
        ("kept", "free", "READ_ONLY"),
        ("book", "notes", "READ_ONLY"),
        ("text", "notes", "READ_ONLY"),
        ("inkdex.toml", "off.toml", "PATH_NOT_ALLOWED"),
        ("other.toml", "img/inkdex.toml", "PATH_NOT_ALLOWED"),
        ("img", "img/inner", "PATH_NOT_ALLOWED"),
        ("img", ".obsidian", "PATH_NOT_ALLOWED"),
        ("img", "../out", "PATH_NOT_ALLOWED"),
        (".", "inner", "PATH_NOT_ALLOWED"),
        ("img/a.png", "img/b.png", "NOTE_EXISTS"),
        ("img/a.png", "a.md", "INVALID_ARGUMENT"),
    ] {
        assert_eq!(
            client.refusal("move_note", json!({"path": path, "to": to})),
            code,
            "{path} {to}"
        );
    }
    assert_eq!(files(&sandbox), before);
}

#[test]
fn a_tag_is_renamed_with_those_under_it_in_every_form() {
    let (sandbox, mut client) = adopted(&[
        (
            "a.md",
            "---\ntags: [Sea, 'sea/deep', seal] # sea\n---\n#sea #sea/deep/cold #seal `#sea` [[a#sea]]\n",
        ),
        ("b.md", "---\ntags:\n  - \"#sea\"\n  - ocean\n---\n"),
        ("c/c.md", "---\ntag: fog, sea\n---\n```dataview\nLIST FROM #sea/deep\n```\n"),
        ("raw/d.md", "#sea"),
        ("e.canvas", r##"{"nodes":[{"text":"On #sea."}]}"##),
        ("f.base", "filters: file.hasTag(\"sea\")"),
    ]);
    let asked = json!({"kind": "tag", "from": "#sea", "to": "ocean"});
    let (before, shown) = (files(&sandbox), client.data("rename", asked.clone()));
    assert_eq!(
        (pluck(&shown["notes"], "/path"), files(&sandbox)),
        (vec!["a.md", "b.md", "c/c.md", "e.canvas"], before)
    );
    assert_eq!(pluck(&shown["notices"], "/path"), ["c/c.md", "f.base", "raw/d.md"]);
    let asked = super::with(asked, json!({"dry_run": false}));
    assert_eq!(
        client.refusal("rename", super::with(asked.clone(), json!({"expected_hash": "0"}))),
        "STALE_HASH"
    );
    try_out(
        &sandbox,
        &mut client,
        "rename",
        super::with(asked.clone(), json!({"expected_hash": shown["hash"]})),
        |_| {
            assert_eq!(
                sandbox.read("a.md"),
                "---\ntags: [ocean, 'ocean/deep', seal] # sea\n---\n#ocean #ocean/deep/cold #seal `#sea` [[a#sea]]\n"
            );
            assert_eq!(sandbox.read("b.md"), "---\ntags:\n  - ocean\n---\n");
            assert!(sandbox.read("c/c.md").starts_with("---\ntag: fog, ocean\n"));
            assert!(sandbox.read("e.canvas").contains("On #ocean."));
        },
    );
    try_out(
        &sandbox,
        &mut client,
        "rename",
        super::with(asked.clone(), json!({"path": "c"})),
        |reply| assert_eq!(reply["changed"], 1),
    );
    for (change, code) in [
        (json!({"from": "lake"}), "NOTHING_TO_RENAME"),
        (json!({"to": "two words"}), "INVALID_ARGUMENT"),
    ] {
        assert_eq!(client.refusal("rename", super::with(asked.clone(), change)), code);
    }
    let (_sandbox, mut ruled) = vault(&[("a.md", &note("A", ""))]);
    assert_eq!(
        ruled.refusal("rename", json!({"kind": "tag", "from": "harbour", "to": "wild"})),
        "SCHEMA_VIOLATION"
    );
}

#[test]
fn a_heading_is_renamed_and_each_link_keeps_its_style() {
    let (sandbox, mut client) = adopted(&[
        (
            "port.md",
            "# Port\n## High tides ^t\n[[#High tides]]\n### Springs\n## Log\n### High tides\n",
        ),
        (
            "a.md",
            "[[port#High tides|t]] ![[port#High tides#Springs]] [[port#^t]] [[port#Log#High tides]]\n\
             [t](port.md#high-tides) [u](port.md#high-tides-1) [v](port.md#High%20tides) <a href=\"port.md#high-tides\">w</a>\n",
        ),
        ("b.canvas", r##"{"nodes":[{"file":"port.md","subpath":"#High tides"}]}"##),
        ("other.md", "## Log\n[[#Log]]\n"),
    ]);
    let asked = json!({"kind": "heading", "path": "port", "from": "## High tides ^t", "to": "Floods: when?", "dry_run": false});
    try_out(&sandbox, &mut client, "rename", asked.clone(), |_| {
        assert!(
            sandbox.read("port.md").starts_with("# Port\n## Floods: when? ^t\n[[#Floods when?]]\n")
        );
        assert_eq!(
            sandbox.read("a.md"),
            "[[port#Floods when?|t]] ![[port#Floods when?#Springs]] [[port#^t]] [[port#Log#High tides]]\n\
             [t](port.md#floods-when) [u](port.md#high-tides) [v](port.md#Floods%20when?) <a href=\"port.md#floods-when\">w</a>\n"
        );
        assert!(sandbox.read("b.canvas").contains("#Floods when?"));
    });
    assert_eq!(
        client.refusal("rename", super::with(asked, json!({"to": "log"}))),
        "INVALID_ARGUMENT"
    );
    let everywhere = json!({"kind": "heading", "from": "Log", "to": "日志", "dry_run": false});
    try_out(&sandbox, &mut client, "rename", everywhere, |_| {
        assert_eq!(sandbox.read("other.md"), "## 日志\n[[#日志]]\n");
        assert!(sandbox.read("a.md").contains("[[port#日志#High tides]]"));
    });
}

#[test]
fn links_to_a_deleted_note_are_redirected_or_listed() {
    let (sandbox, mut client) = adopted(&[
        ("old.md", "## Tides\n## Gone\n"),
        ("far/old.md", ""),
        ("sea/new.md", "## Tides\n"),
        ("a.md", "[[old#Tides]]\n\n[[old#Gone|gone]] [it](old.md)\n[[far/old]]\n"),
        ("b.canvas", "{\"nodes\":[\n{\"file\":\"old.md\"}]}"),
        ("raw/c.md", "[[old]]"),
    ]);
    try_out(&sandbox, &mut client, "delete_note", json!({"path": "old"}), |reply| {
        assert_eq!(reply["deadLinks"], json!({"a.md": [1, 3], "b.canvas": [2], "raw/c.md": [1]}));
        assert_eq!((&reply["hash"], sandbox.root.join("old.md").exists()), (&json!("none"), false));
    });
    try_out(
        &sandbox,
        &mut client,
        "delete_note",
        json!({"path": "old", "redirect_to": "new"}),
        |reply| {
            assert_eq!(reply["deadLinks"], json!({"raw/c.md": [1]}));
            assert_eq!(
                sandbox.read("a.md"),
                "[[new#Tides]]\n\n[[new|gone]] [it](sea/new.md)\n[[far/old]]\n"
            );
            assert!(sandbox.read("b.canvas").contains("\"sea/new.md\""));
        },
    );
    for (arguments, code) in [
        (json!({"path": "old", "redirect_to": "old.md"}), "INVALID_ARGUMENT"),
        (json!({"path": "old", "redirect_to": "nowhere"}), "NOTE_NOT_FOUND"),
        (json!({"path": "old", "expected_hash": "0"}), "STALE_HASH"),
        (json!({"path": "raw/c.md"}), "READ_ONLY"),
    ] {
        assert_eq!(client.refusal("delete_note", arguments), code);
    }
}

#[test]
fn a_split_leaves_links_and_takes_anchors_and_footnotes_along() {
    let body = "Low.[^1] [[#Springs]]\n\n## Tides\n\nTwice a day.[^2] [[#Pilots]] [[#Springs]]\n\n### Springs\n\nHigh. ^high\n\n\
                ## Pilots\n\nThree.\n\n## Fees\n\nNone.\n\n[^1]: One.\n[^2]: Two.";
    let (sandbox, mut client) = vault(&[
        ("sea/port.md", &note("Port", body)),
        (
            "a.md",
            "[[port#Tides]] ![[port#^high]] [[port#Port#Tides#Springs]] [p](sea/port.md#pilots) [[port]] [[fees]]",
        ),
        ("far/fees.md", ""),
    ]);
    try_out(
        &sandbox,
        &mut client,
        "split_note",
        json!({"path": "sea/port", "sections": ["Fees", "Tides"]}),
        |reply| {
            assert_eq!(reply["created"], json!(["sea/tides.md", "sea/port-fees.md"]));
            let prose = |path| sandbox.read(path).split_once("---\n\n").unwrap().1.to_owned();
            assert_eq!(
                prose("sea/port.md"),
                "# Port\n\nSee [[index]].\n\nLow.[^1] [[tides#Springs]]\n\n## Tides\n\n[[tides|Tides]]\n\n\
             ## Pilots\n\nThree.\n\n## Fees\n\n[[port-fees|Fees]]\n\n[^1]: One.\n"
            );
            assert_eq!(
                prose("sea/tides.md"),
                "# Tides\n\nTwice a day.[^2] [[port#Pilots]] [[#Springs]]\n\n## Springs\n\nHigh. ^high\n\n[^2]: Two.\n"
            );
            assert!(prose("sea/port-fees.md").ends_with("\n[[port|Port]]\n"));
            assert!(sandbox.read("sea/tides.md").contains("type: concept\ntags: [harbour]\n"));
            assert_eq!(
                sandbox.read("a.md"),
                "[[tides#Tides]] ![[tides#^high]] [[tides#Tides#Springs]] [p](sea/port.md#pilots) [[port]] [[fees]]"
            );
        },
    );
    sandbox.write("quay.md", "## Pilots\n");
    let split = client.data("split_note", json!({"path": "sea/port", "sections": ["Pilots"]}));
    assert_eq!(split["created"], json!(["sea/port-pilots.md"]));
    for (sections, code) in [
        (json!(["Tides", "Springs"]), "INVALID_ARGUMENT"),
        (json!([]), "INVALID_ARGUMENT"),
        (json!(["Ebb"]), "SECTION_NOT_FOUND"),
    ] {
        assert_eq!(
            client.refusal("split_note", json!({"path": "sea/port", "sections": sections})),
            code
        );
    }
}

#[test]
fn in_a_dendron_vault_a_section_becomes_a_child_and_ranges_follow() {
    let (sandbox, mut client) = adopted(&[
        ("dendron.yml", ""),
        ("sea.md", "## High tides\n\nTwice.\n\n## Log\n"),
        ("a.md", "[[The tides|sea#high-tides]] ![[sea#high-tides,1:#log]]"),
    ]);
    let asked = json!({"kind": "heading", "from": "Log", "to": "Old log", "dry_run": false});
    try_out(&sandbox, &mut client, "rename", asked, |_| {
        assert!(sandbox.read("a.md").ends_with("![[sea#high-tides,1:#old-log]]"))
    });
    try_out(
        &sandbox,
        &mut client,
        "split_note",
        json!({"path": "sea", "sections": ["High tides"]}),
        |_| {
            assert!(sandbox.read("a.md").starts_with("[[The tides|sea.high-tides#high-tides]]"));
            assert!(sandbox.read("sea.md").contains("[[High tides|sea.high-tides]]"));
        },
    );
}

#[test]
fn the_command_line_has_each_write_and_its_undo() {
    let sandbox = Sandbox::with_files(&[
        ("port.md", "#sea\n## Tides\n\nTwice.\n"),
        ("a.md", "[[port#Tides]]\n"),
    ]);
    let before = files(&sandbox);
    let run = |arguments: &str| {
        let mut words = Vec::from_iter(["wiki"].into_iter().chain(arguments.split(' ')));
        words.insert(2, ".");
        let output = sandbox.run(&words);
        assert_eq!(output.status, 0, "{}", output.stderr);
        output.stdout
    };
    assert!(
        run("rename tag sea ocean --dry-run").ends_with("-#sea\n+#ocean\n1 file would change\n")
    );
    let mut ids = Vec::new();
    for (arguments, printed) in [
        ("rename heading Tides Floods --path port.md", "2 files changed"),
        ("move port.md sea/quay", "Wrote sea/quay.md, 2 files in all"),
        ("split sea/quay Floods", "Made sea/floods.md\nWrote sea/quay.md, 3 files in all"),
        (
            "delete sea/floods",
            "a.md:1: this link is dead\nsea/quay.md:4: this link is dead\nRemoved sea/floods.md",
        ),
    ] {
        let output = run(arguments).replace('\\', "/");
        let (said, id) = output.trim_end().trim_end_matches(')').rsplit_once(" (write ").unwrap();
        assert!(said.ends_with(printed), "{said}");
        ids.push(id.to_owned());
    }
    assert!(run("recent").contains(&format!("  {}  ", ids[3])));
    assert!(
        run(&format!("recent --write {}", ids[1]))
            .ends_with("+[[quay#Floods]]\nport.md -> sea/quay.md\n")
    );
    ids.iter().rev().for_each(|id| _ = run(&format!("undo {id}")));
    assert_eq!(files(&sandbox), before);
    assert_eq!(text(&sandbox.json(&["wiki", "recent", ".", "--write", "0"])["action"]), "rename");
}

#[test]
fn a_scene_that_only_a_manifest_puts_in_a_book_is_neither_rewritten_nor_moved() {
    let index =
        "---\nlongform:\n  format: scenes\n  sceneFolder: /\n  scenes:\n    - The weir\n---\n";
    let scene =
        "\"Come in,\" she said, and he came in from the rain.\n\n".repeat(80) + "[[port]]\n";
    let (sandbox, mut client) =
        adopted(&[("Salt/Index.md", index), ("Salt/The weir.md", &scene), ("port.md", "")]);
    assert_eq!(
        client.refusal(
            "append_section",
            json!({"path": "Salt/The weir", "section_title": "A", "content": "b"})
        ),
        "READ_ONLY"
    );
    let moved = client.data("move_note", json!({"path": "port", "to": "quay"}));
    assert_eq!(
        (&moved["deadLinks"], sandbox.read("Salt/The weir.md")),
        (&json!({"Salt/The weir.md": [161]}), scene)
    );
    assert_eq!(client.refusal("move_note", json!({"path": "Salt", "to": "Pepper"})), "READ_ONLY");
}
