//! Taking writes back: whole, around later edits, and after any run of them.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::{codes, new_note, note, serve, vault, with};
use crate::common::{Client, Era, Sandbox, copy, list, pluck, text};

/// Each file with its bytes, and each folder with `None`, but for Inkdex's own.
pub fn files(sandbox: &Sandbox) -> BTreeMap<String, Option<String>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in sandbox.root.join(&folder).read_dir().unwrap().map(Result::unwrap) {
            let path = format!("{folder}{}", entry.file_name().display());
            if ![".inkdex", ".writing-index"].contains(&&*path) {
                folders.extend(entry.path().is_dir().then(|| format!("{path}/")));
                files.insert(
                    path,
                    std::fs::read(entry.path()).ok().map(|bytes| String::from_utf8(bytes).unwrap()),
                );
            }
        }
    }
    files
}

#[track_caller]
pub fn undone(client: &mut Client, write: &Value) -> Value {
    client.data("undo", json!({"write": text(&write["write"])}))
}

fn append(client: &mut Client, title: &str, content: &str) -> Value {
    client
        .data("append_section", json!({"path": "a.md", "section_title": title, "content": content}))
}

#[test]
fn later_edits_stay_and_a_conflict_is_named() {
    let (sandbox, mut client) =
        vault(&[("a.md", "The lamp is dark, and the sea is calm.\r\n\r\nNo ships.\r\n")]);
    let mut replace = |find: &str, replace: &str| {
        client.data("update_note", json!({"path": "a.md", "find": find, "replace": replace}))
    };
    let (lamp, ships) = (replace("dark", "lit"), replace("No", "Two"));
    sandbox
        .write("a.md", "Typed.\r\nThe lamp is lit, and the sea is wild.\r\n\r\nThree ships.\r\n");
    client.data("move_note", json!({"path": "a.md", "to": "b.md"}));
    assert_eq!(codes(&undone(&mut client, &lamp)), [""; 0]);
    assert_eq!(
        sandbox.read("b.md"),
        "Typed.\r\nThe lamp is dark, and the sea is wild.\r\n\r\nThree ships.\r\n"
    );
    let kept = undone(&mut client, &ships);
    assert_eq!(
        (codes(&kept), &kept["unmerged"], &kept["changed"]),
        (vec!["NOT_UNDONE"], &json!({"b.md": [4]}), &json!(false))
    );
    assert_eq!(sandbox.run(&["wiki", "undo", ".", text(&ships["write"])]).status, 1);
    assert_eq!(codes(&undone(&mut client, &lamp)), ["ALREADY_UNDONE"]);
}

#[test]
fn a_heading_that_others_have_written_under_stays() {
    for (mine, theirs, left) in
        [("One.", "Two.", "## Log\n\nTwo.\n"), ("- one", "- two", "## Log\n\n- two\n")]
    {
        let (sandbox, mut client) = vault(&[("a.md", &note("A", "First."))]);
        let first = append(&mut client, "Log", mine);
        append(&mut client, "Log", theirs);
        let dated = sandbox.read("a.md").split_once("## Log").unwrap().0.to_owned();
        undone(&mut client, &first);
        assert_eq!(sandbox.read("a.md"), dated + left);
    }
}

#[test]
fn a_new_note_goes_only_if_nobody_has_edited_it_and_an_undo_can_be_undone() {
    let (sandbox, mut client) = vault(&[]);
    let (before, made) = (files(&sandbox), client.data("write_note", new_note("Quay")));
    let with_note = files(&sandbox);
    let removed = undone(&mut client, &made);
    assert_eq!(files(&sandbox), before);
    undone(&mut client, &removed);
    assert_eq!(files(&sandbox), with_note);

    sandbox.write("a.md", "\n[[quay]]");
    let removed = undone(&mut client, &made);
    assert_eq!(removed["deadLinks"], json!({"a.md": [2]}));
    undone(&mut client, &removed);
    sandbox.write("concepts/quay.md", "Typed.");
    assert_eq!(undone(&mut client, &made)["unmerged"], json!({"concepts/quay.md": [1]}));
    assert_eq!(sandbox.read("concepts/quay.md"), "Typed.");
}

#[test]
fn a_move_goes_back_with_the_links_written_since() {
    let (sandbox, mut client) = vault(&[
        ("port.md", "[[far]]"),
        ("far.md", ""),
        ("a.md", "[[PORT]] and so on.\n"),
        ("waiting.md", "[[quay]]"),
    ]);
    let moved = client.data("move_note", json!({"path": "port.md", "to": "sea/quay.md"}));
    sandbox.write("a.md", "[[quay]] and so forth.\nAlso [[quay]].\n");
    sandbox.write("new.md", "[it](sea/quay.md)");
    let again = client.data("move_note", json!({"path": "sea", "to": "ocean"}));
    assert_eq!(client.refusal("undo", json!({"write": moved["write"]})), "UNDO_BLOCKED");
    undone(&mut client, &again);
    sandbox.write("port.md", "Another.");
    assert_eq!(client.refusal("undo", json!({"write": moved["write"]})), "UNDO_BLOCKED");
    client.data("delete_note", json!({"path": "port.md"}));
    let back = undone(&mut client, &moved);
    assert_eq!(
        (&back["deadLinks"], sandbox.read("waiting.md")),
        (&json!({"waiting.md": [1]}), "[[quay]]".into())
    );
    undone(&mut client, &back);
    client.data("move_note", json!({"path": "far.md", "to": "near.md"}));
    undone(&mut client, &moved);
    assert_eq!(
        ["a.md", "new.md", "port.md"].map(|path| sandbox.read(path)),
        ["[[PORT]] and so forth.\nAlso [[port]].\n", "[it](port.md)", "[[near]]"]
    );
    assert!(!sandbox.root.join("sea").exists());
}

#[test]
fn one_call_shows_or_takes_back_a_formatted_vault() {
    let (sandbox, mut client) = vault(&[]);
    (0..50).for_each(|number| {
        sandbox.write(&format!("concepts/n{number}.md"), "\u{feff}See [[index]].\r\n")
    });
    let (mut wanted, formatted) =
        (files(&sandbox), client.data("format_vault", json!({"dry_run": false})));
    let diffs = client.all("recent", json!({"write": formatted["write"], "limit": 7}), "notes");
    assert!(diffs.len() == 50 && text(&diffs[10]["diff"]).contains("+title: n10\n"));
    assert_eq!(
        client.data("recent", json!({"path": "concepts/n3.md"}))["notes"][0]["writes"][0]["write"],
        formatted["write"]
    );

    sandbox.write("concepts/n7.md", sandbox.read("concepts/n7.md") + "Typed.\r\n");
    assert_eq!(undone(&mut client, &formatted)["files"], 50);
    wanted.insert("concepts/n7.md".into(), Some("\u{feff}See [[index]].\r\nTyped.\r\n".into()));
    assert_eq!(files(&sandbox), wanted);
}

#[test]
fn an_id_names_one_write_of_one_vault_for_as_long_as_its_versions_are_kept() {
    let (sandbox, mut client) = vault(&[("a.md", "")]);
    let write = append(&mut client, "Log", "Fog.");
    for id in ["", "1", "9999", "0-wrong", "last"] {
        assert_eq!(client.refusal("undo", json!({"write": id})), "WRITE_NOT_FOUND", "{id}");
    }
    std::fs::remove_dir_all(sandbox.root.join(".inkdex/versions")).unwrap();
    for tool in ["undo", "recent"] {
        assert_eq!(client.refusal(tool, json!({"write": write["write"]})), "VERSION_NOT_FOUND");
    }
}

#[cfg(unix)]
#[test]
fn a_private_note_comes_back_and_splits_as_private() {
    use std::os::unix::fs::PermissionsExt;
    let (sandbox, mut client) = vault(&[("a.md", &note("A", "## Part\n\n[[index]]"))]);
    std::fs::set_permissions(sandbox.root.join("a.md"), PermissionsExt::from_mode(0o600)).unwrap();
    let (hash, deleted) =
        (client.hash("a.md"), client.data("delete_note", json!({"path": "a.md"})));
    undone(&mut client, &deleted);
    client.data("delete_note", json!({"path": "a.md"}));
    client.data("restore_note", json!({"path": "a.md", "hash": hash}));
    client.data("split_note", json!({"path": "a.md", "sections": ["Part"]}));
    let mode = |path| sandbox.root.join(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(["a.md", "part.md"].map(mode), [0o600; 2]);
}

#[test]
fn the_writes_of_format_1_can_be_read_and_undone() {
    let sandbox = Sandbox::with_fixture("stored-v1");
    let mut client =
        Client::start(sandbox.command(&["serve", "--wiki", "stored-v1/vault"]), Era::Modern);
    let shown = client.data("recent", json!({"write": 0}));
    assert!(text(&shown["notes"][0]["diff"]).contains("-The lamp is dark.\n"), "{shown}");
    for id in [1565, 1284, 1062, 780, 498, 278, 0] {
        assert_eq!(client.data("undo", json!({"write": id}))["changed"], true);
    }
    assert_eq!(client.paths("list_notes", json!({}), "notes"), ["index.md", "port.md"]);
    assert_eq!(
        sandbox.read("stored-v1/vault/port.md"),
        "\u{feff}# Port\r\n\r\nThe lamp is dark.\r\n"
    );
    assert_eq!(sandbox.read("stored-v1/vault/index.md"), "# Index\n\n[[port]]\n");
}

/// How many links of each file lead nowhere.
fn dead_links(client: &mut Client) -> BTreeMap<String, usize> {
    let notes = client.all("lint_note", json!({"limit": 500}), "notes");
    let count = |note: &Value| {
        let rules = pluck(&note["problems"], "/rule").into_iter();
        rules.filter(|rule| ["link", "anchor", "attachment"].contains(rule)).count()
    };
    notes.iter().map(|note| (text(&note["path"]).to_owned(), count(note))).collect()
}

/// A write of any kind on what the vault holds now.
fn random_call(
    random: &mut fastrand::Rng,
    client: &mut Client,
    sandbox: &Sandbox,
    round: usize,
) -> (&'static str, Value) {
    let all = files(sandbox);
    let notes = Vec::from_iter(all.iter().filter(|(path, _)| path.ends_with(".md")));
    let others = Vec::from_iter(all.keys().filter(|path| !path.ends_with(".md")));
    let [(path, content), (other, _)] = [(); 2].map(|()| *random.choice(&notes).unwrap());
    let headings =
        content.iter().flat_map(|text| text.lines()).filter_map(|line| line.strip_prefix("## "));
    let heading = random.choice(Vec::from_iter(headings)).unwrap_or("Log");
    let (folder, name) = other.rsplit_once('/').unwrap_or(("", other));
    let tags = client.data("list_tags", json!({}))["tags"].take();
    let [tag, new_tag] =
        [(); 2].map(|()| random.choice(list(&tags)).map_or("fog", |tag| text(&tag["tag"])));
    let link = format!("See [[{}]], {round}.", other.trim_end_matches(".md"));
    match random.usize(..14) {
        0 => ("move_note", json!({"path": path, "to": format!("moved/{round}/{name}")})),
        1 => ("move_note", json!({"path": path, "to": format!("{folder}/")})),
        2 => ("move_note", json!({"path": path, "to": format!("Name {round}")})),
        3 => ("move_note", json!({"path": random.choice(others), "to": format!("place {round}/")})),
        4 | 5 => (
            "rename",
            json!({"kind": "heading", "path": path, "from": heading, "to": format!("Title {round}"), "dry_run": false}),
        ),
        6 => ("rename", json!({"kind": "tag", "from": tag, "to": new_tag, "dry_run": false})),
        7 => ("delete_note", json!({"path": path})),
        8 => ("delete_note", json!({"path": path, "redirect_to": other})),
        9 | 10 => ("split_note", json!({"path": path, "sections": [heading]})),
        11 => ("append_section", json!({"path": path, "section_title": heading, "content": link})),
        12 => (
            "write_note",
            with(
                new_note(&format!("New {round}")),
                json!({"folder": folder, "body": link, "tags": [tag]}),
            ),
        ),
        _ if random.usize(..8) == 0 => ("format_vault", json!({"dry_run": false})),
        _ => ("format_note", json!({"path": path, "dry_run": false})),
    }
}

/// Makes `count` writes, none of which may leave a dead link that it does not name, and undoes them.
fn mixed_run(sandbox: &Sandbox, seed: u64, count: usize) -> BTreeMap<&'static str, usize> {
    let (mut client, first) = (serve(sandbox, &["--wait", "100"]), files(sandbox));
    let (mut random, mut writes, mut kinds) =
        (fastrand::Rng::with_seed(seed), Vec::new(), BTreeMap::new());
    let mut dead = dead_links(&mut client);
    for round in 0..count * 10 {
        let (tool, arguments) = random_call(&mut random, &mut client, sandbox, round);
        let reply = client.call(tool, arguments.clone())["structuredContent"].take();
        let case = format!("round {round}: {tool} {arguments} gave {reply}");
        assert!(
            !["IO_ERROR", "INTERNAL_ERROR"].iter().any(|code| reply["error"]["code"] == *code),
            "{case}"
        );
        if reply["write"].is_null() {
            continue;
        }
        let now = dead_links(&mut client);
        let created = reply.get("created").map_or_else(Vec::new, |paths| pluck(paths, ""));
        for (path, &count) in &now {
            // Dead links travel with their text.
            let origin = match path.strip_prefix(reply["path"].as_str().unwrap_or("\0")) {
                Some(rest) if tool == "move_note" && (rest.is_empty() || rest.starts_with('/')) => {
                    [text(&arguments["path"]), rest].concat()
                }
                _ if created.contains(&&**path) => text(&reply["path"]).to_owned(),
                _ => path.clone(),
            };
            // Lint passes over a template's links, so those of one that leaves its folder look new.
            if origin != *path && origin.to_lowercase().starts_with("templates/") {
                continue;
            }
            let is_named =
                [path, &origin].iter().any(|path| reply["deadLinks"].get(path).is_some());
            assert!(
                count <= dead.get(&origin).copied().unwrap_or(0) || is_named,
                "{case}: {}",
                client.data("lint_note", json!({"path": path}))
            );
        }
        dead = now;
        *kinds.entry(tool).or_insert(0) += 1;
        writes.push(reply);
        if writes.len() == count {
            break;
        }
    }
    assert_eq!(writes.len(), count);
    for write in writes.iter().rev() {
        let reply = undone(&mut client, write);
        assert!(reply["changed"] == true && reply.get("unmerged").is_none(), "{write}: {reply}");
    }
    let last = files(sandbox);
    let differing = Vec::from_iter(
        first.keys().chain(last.keys()).filter(|path| first.get(*path) != last.get(*path)),
    );
    assert_eq!(differing, [""; 0]);
    kinds
}

#[test]
fn a_run_of_mixed_writes_kills_no_link_unnamed_and_undoes_to_the_first_bytes() {
    for seed in 0..3 {
        let (sandbox, _) = vault(&[("img/map.png", ""), ("img/far/map.png", "")]);
        let mut random = fastrand::Rng::with_seed(seed);
        let path = |number: usize| format!("{}n{}", ["", "a/", "a/b/"][number % 3], number / 2);
        for number in 0..24 {
            let up = "../".repeat(number % 3);
            let mut links = || {
                let to = random.usize(..24);
                format!(
                    "[[n{}]] [[{}#Ebb]] [f]({up}{}.md#flood) [[#Flood]] ![[map.png]] ![]({up}img/map.png) #fog",
                    to / 2,
                    path(to),
                    path(to)
                )
            };
            sandbox.write(
                &(path(number) + ".md"),
                note("N", &format!("## Ebb\n\n{}\n\n## Flood\n\n{}", links(), links())),
            );
        }
        assert!(mixed_run(&sandbox, seed, 50).len() >= 6);
    }
}

#[test]
#[ignore = "needs the vaults in INKDEX_DATA"]
fn so_does_a_run_of_200_on_each_real_vault() {
    for vault in ["vault-foam", "vault-kepano", "vault-dendron", "vault-hongloumeng"] {
        let sandbox = Sandbox::new();
        copy(&Path::new(&std::env::var("INKDEX_DATA").unwrap()).join(vault), &sandbox.root);
        println!("{vault}: {:?}", mixed_run(&sandbox, 18, 200));
    }
}
