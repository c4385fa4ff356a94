//! Several servers on one vault, and servers that die.

use std::time::Duration;

use serde_json::json;

use super::{note, serve, vault};
use crate::common::{list, sha256};

#[test]
fn two_servers_append_200_sections_at_once_and_lose_none() {
    let (sandbox, first) =
        vault(&[("a.md", &note("A", "")), ("inkdex.toml", "[wiki]\nmax_lines = 1000\n")]);
    let mut servers = [first, serve(&sandbox, &[])];
    for number in 0..200 {
        let arguments = json!({"path": "a.md", "section_title": format!("Part {number}"), "content": format!("Text {number}.")});
        servers[number % 2]
            .send("tools/call", json!({"name": "append_section", "arguments": arguments}));
    }
    (0..200)
        .for_each(|number| assert_eq!(servers[number % 2].receive()["result"]["isError"], false));
    let stored = sandbox.read("a.md");
    (0..200).for_each(|number| {
        assert_eq!(stored.matches(&format!("## Part {number}\n\nText {number}.\n")).count(), 1)
    });

    let history = servers[0].data("recent", json!({"path": "a.md", "limit": 500}));
    let writes = list(&history["notes"][0]["writes"]);
    assert_eq!((writes.len(), &writes[0]["after"]), (200, &json!(sha256(stored))));
    assert!(writes.windows(2).all(|pair| pair[0]["before"] == pair[1]["after"]));
}

#[test]
fn a_killed_server_leaves_notes_whole_and_moves_finished() {
    let (sandbox, _) = vault(&[("port.md", "")]);
    let prose = "A line that must survive.\n".repeat(400);
    let linking = |name: &str| format!("[[{name}]]\n{prose}");
    let paths: Vec<String> = (0..30).map(|number| format!("notes/n{number}.md")).collect();
    paths.iter().for_each(|path| sandbox.write(path, linking("port")));
    let (mut random, mut names, mut interrupted) =
        (fastrand::Rng::with_seed(3), ["port", "quay"], 0);
    let journal = sandbox.root.join(".inkdex/journal");
    for _ in 0..200 {
        let mut client = serve(&sandbox, &[]);
        assert!(!journal.exists());
        if sandbox.root.join(format!("{}.md", names[1])).exists() {
            names.reverse();
        }
        assert!(paths.iter().all(|path| sandbox.read(path) == linking(names[0])));
        assert_eq!(std::fs::read_dir(sandbox.root.join("notes")).unwrap().count(), paths.len());
        if interrupted == 8 {
            return;
        }
        let id = client.send(
            "tools/call",
            json!({"name": "move_note", "arguments": {"path": names[0], "to": names[1]}}),
        );
        while !journal.exists() && !sandbox.root.join(format!("{}.md", names[1])).exists() {
            assert!(client.child.try_wait().unwrap().is_none(), "the server died in call {id}");
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_micros(random.u64(0..6_000)));
        drop(client);
        interrupted += usize::from(journal.exists());
        // Windows cannot trade two names in one step, so a note may lack its own until the next start.
        let mut named = paths.iter().filter(|path| cfg!(unix) || sandbox.root.join(path).exists());
        assert!(named.all(|path| names.map(linking).contains(&sandbox.read(path))));
    }
    panic!("only {interrupted} kills fell inside a move");
}

#[test]
fn a_large_write_holds_up_no_read_and_no_other_servers_start() {
    let (sandbox, mut client) = vault(&[("hub.md", "")]);
    (0..40).for_each(|number| sandbox.write(&format!("n{number}.md"), "The tide. [[hub]]"));
    client.data("move_note", json!({"path": "hub.md", "to": "centre.md"}));
    client.data("stats", json!({}));
    // The vault as a writer has it in the middle of the next such write.
    let lock = std::fs::File::open(sandbox.root.join(".inkdex/lock")).unwrap();
    lock.lock().unwrap();
    sandbox.write(".inkdex/journal", "");
    sandbox.write("n0.md", "The tide. [[hub]]");
    for mut reader in [client, serve(&sandbox, &[])] {
        assert_eq!(
            reader.data("get_note", json!({"path": "n1.md"}))["content"],
            "The tide. [[centre]]"
        );
        let links = reader.data("backlinks", json!({"path": "centre.md"}));
        assert_eq!(
            (list(&links["backlinks"]).len(), super::codes(&links)),
            (40, vec!["INDEX_SOURCE_CHANGED"])
        );
        assert_eq!(reader.found("tide").len(), 5);
    }
}
