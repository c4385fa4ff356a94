//! Other programs that use a note's file while it is written.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::{new_note, vault};
use crate::common::{Client, Era, Sandbox, text};

fn append(content: &str) -> Value {
    json!({"path": "a.md", "section_title": "Agent", "content": content})
}

/// A server on this system, and one on a system that has no exchange of files and no leases.
fn servers(sandbox: &Sandbox) -> [Client; 2] {
    let library = sandbox.root.with_file_name("plain.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/wiki/plain_file_system.c");
    assert!(
        Command::new("cc")
            .args(["-shared", "-fPIC", source, "-o"])
            .arg(&library)
            .status()
            .unwrap()
            .success()
    );
    let [own, mut plain] = [(); 2].map(|()| sandbox.command(&["serve", "--wiki", "."]));
    plain.env("LD_PRELOAD", library);
    [own, plain].map(|command| Client::start(command, Era::Modern))
}

/// Calls `save` over and over while a server writes to the note.
fn race(client: &mut Client, save: impl Fn(usize) + Sync) -> usize {
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let editor = scope.spawn(|| {
            let mut random = fastrand::Rng::with_seed(1);
            let saves = (0..).take_while(|_| !is_over.load(Ordering::Relaxed)).map(|number| {
                save(number);
                std::thread::sleep(Duration::from_micros(random.u64(..8_000)));
            });
            saves.count()
        });
        let replies = Vec::from_iter(
            (0..200).map(|number| client.call("append_section", append(&format!("{number}")))),
        );
        is_over.store(true, Ordering::Relaxed);
        assert!(replies.iter().any(|reply| reply["isError"] == false));
        editor.join().unwrap()
    })
}

fn racing_vault() -> Sandbox {
    vault(&[("a.md", "## Agent\n\n## Editor\n"), ("inkdex.toml", "[wiki]\nmax_lines = 99999\n")]).0
}

#[test]
fn an_editor_that_saves_in_place_loses_nothing() {
    let sandbox = racing_vault();
    let saves = race(&mut super::serve(&sandbox, &[]), |number| {
        let mut file = File::options().append(true).open(sandbox.root.join("a.md")).unwrap();
        // Long enough for a whole write to fall between the opening and the saving.
        std::thread::sleep(Duration::from_micros(number as u64 % 4 * 1_000));
        file.write_all(format!("save {number};\n").as_bytes()).unwrap();
    });
    let note = sandbox.read("a.md");
    assert!((0..saves).all(|number| note.contains(&format!("save {number};"))), "{note}");
}

#[test]
fn an_editor_that_saves_by_renaming_loses_nothing() {
    let sandbox = racing_vault();
    let everything = || {
        let files = fs::read_dir(&sandbox.root).unwrap().map(|entry| entry.unwrap().path());
        files.flat_map(fs::read_to_string).collect::<String>()
    };
    for (round, mut client) in servers(&sandbox).into_iter().enumerate() {
        let lost = std::sync::Mutex::new(Vec::new());
        let saved = |number| format!("## Agent\n\n## Editor\n\nsave {round} {number};\n");
        race(&mut client, |number| {
            // A file can be between two names for the moment that it is looked for.
            let is_kept = |_| {
                let is_there = everything().contains(&format!("save {round} {};", number - 1));
                is_there || (std::thread::sleep(Duration::from_millis(5)), false).1
            };
            if number > 0 && !(0..100).any(is_kept) {
                lost.lock().unwrap().push(number - 1);
            }
            sandbox.write("../saving", saved(number));
            fs::rename(sandbox.root.join("../saving"), sandbox.root.join("a.md")).unwrap();
        });
        assert_eq!(*lost.lock().unwrap(), [0; 0]);
    }
}

#[test]
fn a_program_that_keeps_a_note_open_goes_on_writing_to_it() {
    let (sandbox, _) = vault(&[]);
    for mut client in servers(&sandbox) {
        sandbox.write("a.md", "First.\n");
        let mut file = File::options().append(true).open(sandbox.root.join("a.md")).unwrap();
        client.data("append_section", append("Fog."));
        file.write_all(b"Later.\n").unwrap();
        assert_eq!(sandbox.read("a.md"), "First.\n\n## Agent\n\nFog.\nLater.\n");
        client.data("move_note", json!({"path": "a.md", "to": "b.md"}));
        file.write_all(b"Last.\n").unwrap();
        assert!(sandbox.read("b.md").ends_with("Later.\nLast.\n"));
        fs::remove_file(sandbox.root.join("b.md")).unwrap();
    }
    let mut client = super::serve(&sandbox, &[]);
    let made = client.data("write_note", new_note("Quay"));
    let _open = File::options().append(true).open(sandbox.root.join(text(&made["path"]))).unwrap();
    let refused = client.error("restore_note", json!({"path": made["path"], "hash": "none"}));
    assert!(text(&refused["message"]).ends_with("has it open for writing"), "{refused}");
}

#[test]
fn hard_links_and_extended_attributes_stay() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    let (sandbox, _) = vault(&[]);
    let (path, link) = (sandbox.root.join("a.md"), sandbox.root.with_file_name("link"));
    for mut client in servers(&sandbox) {
        sandbox.write("a.md", "A long first line.\n");
        fs::hard_link(&path, &link).unwrap();
        client.data("update_note", json!({"path": "a.md", "find": "long first ", "replace": ""}));
        assert_eq!([sandbox.read("a.md"), sandbox.read("../link")], ["A line.\n"; 2]);
        fs::remove_file(&link).unwrap();

        if setxattr(&path, "user.colour", b"red", XattrFlags::empty()).is_ok() {
            client.data("append_section", append("Fog."));
            let mut value = [0; 3];
            getxattr(&path, "user.colour", &mut value[..]).unwrap();
            assert_eq!(&value, b"red");
        }
        let names = fs::read_dir(&sandbox.root).unwrap().map(|entry| entry.unwrap().file_name());
        assert!(names.into_iter().all(|name| !name.to_string_lossy().ends_with(".tmp")));
    }
}
