//! Two authors and an editor in one vault.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};

use super::{new_note, note, serve, vault, with};
use crate::common::{Client, Sandbox, list, sha256, text};

fn append(client: &mut Client, path: &str, content: &str) {
    client
        .data("append_section", json!({"path": path, "section_title": "Log", "content": content}));
}

#[test]
fn a_restore_removes_others_lines_only_once_they_have_been_read() {
    for [mine, theirs] in
        [[&["--author", "ann"][..], &["--author", "ben"]], [&[], &["--author", "ben"]], [&[], &[]]]
    {
        let (sandbox, _) = vault(&[("a.md", "First.\n")]);
        let (mut client, mut colleague) = (serve(&sandbox, mine), serve(&sandbox, theirs));
        let restore = json!({"path": "a.md", "hash": sha256("First.\n")});
        append(&mut client, "a.md", "One.");
        append(&mut client, "a.md", "Two.");
        client.data("restore_note", restore.clone());
        assert_eq!(sandbox.read("a.md"), "First.\n");

        append(&mut client, "a.md", "Mine.");
        append(&mut colleague, "a.md", "Theirs.");
        assert_eq!(client.refusal("restore_note", restore.clone()), "HASH_REQUIRED");
        assert!(sandbox.read("a.md").contains("Theirs."));
        let arguments = json!({"path": "a.md", "section_title": "Log", "content": "More."});
        let unread = json!({"expected_hash": client.data("append_section", arguments)["hash"]});
        assert_eq!(client.refusal("restore_note", with(restore.clone(), unread)), "HASH_REQUIRED");
        let read = client.hash("a.md");
        client.data("restore_note", with(restore, json!({"expected_hash": read})));
        assert_eq!(sandbox.read("a.md"), "First.\n");
    }
}

#[test]
fn a_note_that_a_person_has_typed_in_is_not_removed_or_reset() {
    let (sandbox, mut client) = vault(&[]);
    let made = client.data("write_note", new_note("Quay"));
    let path = text(&made["path"]);
    sandbox.write(path, sandbox.read(path) + "Typed.\n");
    for _ in 0..2 {
        for hash in ["none", text(&made["hash"])] {
            assert_eq!(
                client.refusal("restore_note", json!({"path": path, "hash": hash})),
                "HASH_REQUIRED"
            );
        }
        // A write of one's own on top does not make the line one's own.
        append(&mut client, path, "Mine.");
    }
    assert!(sandbox.read(path).contains("Typed.\n"));
}

/// An agent, and what it knows.
struct Author {
    client: Client,
    /// The lines that it has written or read.
    seen: BTreeSet<String>,
    /// By path: the hash and text of its last read, however old.
    reads: BTreeMap<String, (Value, String)>,
}

/// Each note's text, by its path.
fn notes(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let folder = fs::read_dir(sandbox.root.join("concepts")).unwrap();
    let paths = folder.map(|entry| format!("concepts/{}", entry.unwrap().file_name().display()));
    paths.map(|path| (sandbox.read(&path), path)).map(|(text, path)| (path, text)).collect()
}

/// The lines that the test has written are told by their numbers, so a link in one may change.
fn marks(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().filter(|word| word.starts_with("line-")).map(str::to_owned)
}

#[test]
fn no_line_disappears_unless_a_call_that_had_seen_it_asked_for_that() {
    let mut removals = BTreeMap::new();
    for seed in 0..3 {
        let (sandbox, _) = vault(&[("concepts/n0.md", &note("N0", ""))]);
        let mut authors = ["ann", "ben"].map(|name| Author {
            client: serve(&sandbox, &["--author", name]),
            seen: BTreeSet::new(),
            reads: BTreeMap::new(),
        });
        let mut random = fastrand::Rng::with_seed(seed);
        for round in 0..250 {
            let before = notes(&sandbox);
            let name = format!("n{}", random.usize(..4));
            let path = random.choice(before.keys()).cloned().unwrap_or_default();
            let mark = format!("line-{round};");
            let line = format!("{mark} [[{name}]]");
            let Author { client, seen, reads } = &mut authors[random.usize(..2)];
            let (hash, read) = reads.get(&path).cloned().unwrap_or_default();
            let (tool, arguments) = match random.usize(..12) {
                _ if path.is_empty() => {
                    ("write_note", with(new_note(&name), json!({"body": line})))
                }
                0 => ("write_note", with(new_note(&name), json!({"body": line}))),
                1 => {
                    sandbox.write(&path, format!("{}\n{line}\n", before[&path]));
                    continue;
                }
                2 | 3 => {
                    let mut reply = client.data("get_note", json!({"path": path}));
                    seen.extend(marks(text(&reply["content"])));
                    reads.insert(path, (reply["hash"].take(), text(&reply["content"]).to_owned()));
                    continue;
                }
                4 | 5 => (
                    "append_section",
                    json!({"path": path, "section_title": name, "content": line}),
                ),
                6 => ("update_note", json!({"path": path, "body": line, "expected_hash": hash})),
                7 => {
                    let find = random.choice(Vec::from_iter(marks(&read)));
                    ("update_note", json!({"path": path, "find": find, "replace": mark}))
                }
                8 => ("move_note", json!({"path": path, "to": format!("concepts/{name}.md")})),
                9 => ("format_vault", json!({"dry_run": false})),
                _ => {
                    let recent = client.data("recent", json!({"path": path, "limit": 4}));
                    let Some(writes) = recent["notes"][0].get("writes") else { continue };
                    let wanted = &random.choice(list(writes)).unwrap()
                        [["before", "after"][random.usize(..2)]];
                    let hash = if random.bool() { hash } else { Value::Null };
                    ("restore_note", json!({"path": path, "hash": wanted, "expected_hash": hash}))
                }
            };
            let is_written = client.call(tool, arguments.clone())["isError"] == false;
            let after = notes(&sandbox);
            let case = format!("seed {seed}, round {round}: {tool} {arguments}");
            assert!(is_written || after == before, "{case}");
            let [old, new] = [&before, &after]
                .map(|notes| BTreeSet::from_iter(notes.values().flat_map(|text| marks(text))));
            for lost in old.difference(&new) {
                let is_asked = match arguments["find"].as_str() {
                    Some(find) => find == lost,
                    None => {
                        ["update_note", "restore_note"].contains(&tool)
                            && before[&path].contains(lost)
                    }
                };
                assert!(is_asked && seen.contains(lost), "{case} lost {lost}");
                *removals.entry(tool).or_insert(0) += 1;
            }
            seen.extend(new.difference(&old).cloned());
        }
    }
    assert!(removals["update_note"] > 10 && removals["restore_note"] > 10, "{removals:?}");
}

#[cfg(unix)]
#[test]
fn what_a_write_adds_is_shared_as_the_vault_is() {
    use std::os::unix::fs::PermissionsExt;
    let (sandbox, _) = vault(&[("a.md", "a\n"), ("diary.md", "d\n"), ("own/b.md", "b\n")]);
    let set = |path: &str, mode| {
        fs::set_permissions(sandbox.root.join(path), fs::Permissions::from_mode(mode)).unwrap();
    };
    let mode =
        |path: &str| sandbox.root.join(path).metadata().unwrap().permissions().mode() & 0o777;
    let record = |back: usize| {
        let entry: Value = serde_json::from_str(
            sandbox.read(".inkdex/audit.jsonl").lines().nth_back(back).unwrap(),
        )
        .unwrap();
        format!(".inkdex/versions/{}/{}", &text(&entry["time"])[..10], entry["id"])
    };
    let mut client = serve(&sandbox, &[]);
    [("", 0o755), ("a.md", 0o664), ("diary.md", 0o600), ("own", 0o700)]
        .iter()
        .for_each(|&(path, mode)| set(path, mode));
    append(&mut client, "diary.md", "One.");
    assert_eq!(mode(".inkdex"), 0o700);

    set("", 0o775);
    for (path, wanted) in [("a.md", 0o660), ("diary.md", 0o600), ("own/b.md", 0o600)] {
        append(&mut client, path, "Two.");
        assert_eq!(mode(&record(0)), wanted, "{path}");
    }
    assert_eq!(mode(&record(3)), 0o600);
    let day = record(0).rsplit_once('/').unwrap().0.to_owned();
    assert_eq!([".inkdex", ".inkdex/versions", &day].map(mode), [0o770; 3]);
    assert_eq!([".inkdex/lock", ".inkdex/audit.jsonl"].map(mode), [0o660; 2]);
    client.data("write_note", new_note("Quay"));
    assert_eq!(["concepts", "concepts/quay.md"].map(|path| mode(path) & 0o070), [0o070, 0o060]);

    set("", 0o755);
    append(&mut client, "a.md", "Three.");
    assert_eq!(mode(".inkdex"), 0o700);
}
