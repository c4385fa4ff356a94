//! Each kind of write is killed, or meets a failing disk, at each of its steps in turn.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::{new_note, vault};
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
            let note = || fs::read_to_string(sandbox.root.join(path)).ok();
            let (old, logged) = (note(), trail(&sandbox).len());

            let mut server = sandbox.command(&["serve", "--wiki", "."]);
            server.env("LD_PRELOAD", &library).env("FAULT_KIND", kind);
            server.env("FAULT_STEP", step.to_string());
            let (reply, struck) = call_once(server, tool, &arguments);
            let left = note();
            interrupted += usize::from(struck && left != old);
            bystander.data("taxonomy", json!({}));

            let (settled, entries) = (note(), trail(&sandbox));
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
                assert_eq!(note(), old, "{case}");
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
