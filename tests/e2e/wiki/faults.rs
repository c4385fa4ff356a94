//! Each kind of write is killed, or meets a failing disk, at each of its steps in turn.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::undo::{files, undone};
use super::{new_note, note, vault};
use crate::common::{Era, Sandbox, sha256};

const OLD: &str = "The lamp is dark. See [[index]].\n";
const EARLIER: &str = "The lamp is lit. See [[index]].\n";

/// A tool, its arguments, the note that it writes, and how that note then ends.
fn writes() -> [(&'static str, Value, &'static str, &'static str); 5] {
    let update = json!({"path": "a.md", "find": "dark", "replace": "lit"});
    let append = json!({"path": "a.md", "section_title": "Log", "content": "Fog."});
    [
        ("update_note", update, "a.md", EARLIER),
        ("append_section", append, "a.md", "## Log\n\nFog.\n"),
        ("restore_note", json!({"path": "a.md", "hash": sha256(EARLIER)}), "a.md", EARLIER),
        ("format_note", json!({"path": "a.md", "dry_run": false}), "a.md", OLD),
        ("write_note", new_note("Quay"), "concepts/quay.md", "See [[index]].\n"),
    ]
}

/// The reply of a server that may die instead of giving one, and whether the fault struck.
fn call_once(mut server: Command, tool: &str, arguments: &Value) -> (Option<Value>, bool) {
    let [input, output, log] = [(); 3].map(|()| Stdio::piped());
    let mut server = server.stdin(input).stdout(output).stderr(log).spawn().unwrap();
    let params = Era::Modern.stamp(json!({"name": tool, "arguments": arguments}));
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    _ = server.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes());
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next();
    server.kill().unwrap();
    let log = String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap();
    let reply = line.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    (reply.map(|mut reply| reply["result"].take()), log.contains("fault injected"))
}

fn trail(sandbox: &Sandbox) -> Vec<Value> {
    let lines = fs::read_to_string(sandbox.root.join(".inkdex/audit.jsonl")).unwrap_or_default();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn inject(kind: &str) {
    let (sandbox, mut bystander) = vault(&[]);
    let library = sandbox.fault_library();
    for (tool, arguments, path, ending) in writes() {
        let mut interrupted = 0;
        for step in 1.. {
            let case = format!("{tool}, {kind} at step {step}");
            sandbox.write("a.md", OLD);
            _ = fs::remove_file(sandbox.root.join("concepts/quay.md"));
            // A file this fresh would be looked at again by the server, in steps that vary in number.
            std::thread::sleep(Duration::from_millis(25));
            bystander.data("reindex", json!({}));
            let read = || fs::read_to_string(sandbox.root.join(path)).ok();
            let (old, logged) = (read(), trail(&sandbox).len());

            let mut server = sandbox.command(&["serve", "--wiki", "."]);
            server.env("LD_PRELOAD", &library).env("FAULT_KIND", kind);
            server.env("FAULT_STEP", step.to_string());
            let (reply, struck) = call_once(server, tool, &arguments);
            let left = read();
            interrupted += usize::from(struck && left != old);
            bystander.data("taxonomy", json!({}));

            let (settled, entries) = (read(), trail(&sandbox));
            let is_written = settled != old;
            assert!(left == old || left == settled, "{case}: {left:?}");
            assert_eq!(entries.len(), logged + usize::from(is_written), "{case}");
            let code = |reply: &Value| reply["structuredContent"]["error"]["code"].clone();
            if let Some(reply) = reply.filter(|reply| code(reply) != "WRITE_UNFINISHED") {
                assert_eq!(reply["isError"], !is_written, "{case}: {reply}");
            }
            for leftover in [
                ".inkdex/journal",
                ".inkdex-write-0.tmp",
                "concepts/.inkdex-write-0.tmp",
                "a (conflict 1).md",
            ] {
                assert!(!sandbox.root.join(leftover).exists(), "{case}: {leftover}");
            }
            if let Some(new) = settled.filter(|_| is_written) {
                assert!(new.ends_with(ending), "{case}: {new}");
                assert_eq!(entries[logged]["changes"][0]["after"], sha256(new), "{case}");
                let before = old.as_ref().map_or("none".into(), sha256);
                bystander.data("restore_note", json!({"path": path, "hash": before}));
                assert_eq!(read(), old, "{case}");
            }
            if !struck {
                assert!(is_written, "{case}");
                break;
            }
        }
        assert!(kind != "kill" || interrupted > 0, "no kill fell after {tool} changed its note");
    }
}

#[test]
fn a_kill_at_each_step_of_each_write() {
    inject("kill");
}

#[test]
fn an_error_at_each_step_of_each_write() {
    inject("error");
}

#[test]
fn a_full_disk_at_each_step_of_each_write() {
    inject("full");
}

/// The write, or the undo of it, is cut short at each step. The vault must then be as before or as
/// after it, and an undo must bring the first bytes back.
fn inject_across_notes(kind: &str) {
    let (sandbox, mut bystander) = vault(&[
        ("sea/port.md", &note("Port", "## Tides\n\n![](map.png) #fog [[index]]")),
        ("sea/map.png", ""),
        ("a.md", "[[sea/port#Tides]] ![[sea/map.png]] #fog"),
    ]);
    let (library, first) = (sandbox.fault_library(), files(&sandbox));
    for (tool, arguments) in [
        ("move_note", json!({"path": "sea", "to": "far/ocean"})),
        ("move_note", json!({"path": "sea/map.png", "to": "chart"})),
        ("rename", json!({"kind": "tag", "from": "fog", "to": "storm", "dry_run": false})),
        ("rename", json!({"kind": "heading", "from": "Tides", "to": "Floods", "dry_run": false})),
        ("delete_note", json!({"path": "sea/port.md", "redirect_to": "index"})),
        ("split_note", json!({"path": "sea/port.md", "sections": ["Tides"]})),
    ] {
        for is_undo in [false, true] {
            let mut interrupted = 0;
            for step in 1.. {
                let case = format!("{tool} {arguments}, undo: {is_undo}, {kind} at step {step}");
                let whole = bystander.data(tool, arguments.clone());
                let written = files(&sandbox);
                if !is_undo {
                    undone(&mut bystander, &whole);
                }
                std::thread::sleep(Duration::from_millis(25));
                bystander.data("reindex", json!({}));
                let mut server = sandbox.command(&["serve", "--wiki", "."]);
                server
                    .env("LD_PRELOAD", &library)
                    .env("FAULT_KIND", kind)
                    .env("FAULT_STEP", step.to_string());
                let (_, struck) = match is_undo {
                    true => call_once(server, "undo", &json!({"write": whole["write"]})),
                    false => call_once(server, tool, &arguments),
                };
                interrupted += usize::from(sandbox.root.join(".inkdex/journal").exists());
                bystander.data("taxonomy", json!({}));
                // A crash after an undo's last step can leave an empty folder.
                let without_folders = |all: &std::collections::BTreeMap<_, Option<String>>| {
                    Vec::from_iter(all.clone().into_iter().filter(|(_, text)| text.is_some()))
                };
                if without_folders(&files(&sandbox)) == without_folders(&written) {
                    let id = if is_undo {
                        whole["write"].clone()
                    } else {
                        trail(&sandbox).pop().unwrap()["id"].take()
                    };
                    bystander.data("undo", json!({"write": id}));
                }
                assert_eq!(without_folders(&files(&sandbox)), without_folders(&first), "{case}");
                if !struck {
                    break;
                }
            }
            assert!(kind != "kill" || interrupted > 0, "no kill fell inside {tool}");
        }
    }
}

#[test]
fn a_kill_at_each_step_of_each_write_across_notes_and_of_its_undo() {
    inject_across_notes("kill");
}

#[test]
fn an_error_at_each_step_of_each_write_across_notes_and_of_its_undo() {
    inject_across_notes("error");
}
