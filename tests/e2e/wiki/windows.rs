//! What Windows adds: many spellings of one path, and programs that forbid replacing a file.

use std::fs::{self, File};
use std::io::Write;
use std::os::windows::fs::OpenOptionsExt;

use serde_json::json;

use super::vault;
use crate::common::{Sandbox, is_wine, text};

/// What a program lets others do with a file that it has open.
const SHARE_READ: u32 = 1;
const SHARE_WRITE: u32 = 2;
const SHARE_DELETE: u32 = 4;

fn hold(sandbox: &Sandbox, path: &str, sharing: u32) -> File {
    File::options().read(true).share_mode(sharing).open(sandbox.root.join(path)).unwrap()
}

/// The names in a folder as the disk spells them.
fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.root.join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn spellings(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let backward = path.replace('/', r"\");
    let whole = format!(r"{}\{backward}", sandbox.root.display());
    let (forward, verbatim) = (whole.replace('\\', "/"), format!(r"\\?\{whole}"));
    vec![path.to_uppercase(), backward, whole.to_lowercase(), forward, verbatim, whole]
}

#[test]
fn every_spelling_of_a_folder_is_one_work() {
    let sandbox =
        Sandbox::with_files(&[("Books/潮汐 Tide/a.md", "A heron."), ("../b.md", "Mine.")]);
    let mut client = sandbox.serve();
    let work = client.resolve("Books/潮汐 Tide");
    for spelling in spellings(&sandbox, "Books/潮汐 Tide") {
        assert_eq!(client.resolve(&spelling), work, "{spelling}");
        assert_eq!(sandbox.json(&["index", &spelling])["workRef"], work, "{spelling}");
    }
    let outside = sandbox.root.with_file_name("b.md").display().to_string();
    for path in [r"..\b.md", &outside, &outside[2..], &format!(r"\\?\{outside}")] {
        let refusal = client.refusal("writing_resolve", json!({"sourcePath": path}));
        assert_eq!(refusal, "PATH_NOT_ALLOWED", "{path}");
    }
}

#[test]
fn every_spelling_of_a_note_is_one_note() {
    let (sandbox, mut client) = vault(&[("Places/灯塔 Light.md", "Lit.\n")]);
    for spelling in spellings(&sandbox, "Places/灯塔 Light.md") {
        let append = json!({"path": spelling, "section_title": "Later", "content": "Fog."});
        assert_eq!(client.data("append_section", append)["path"], "Places/灯塔 Light.md");
        assert_eq!(
            client.data("get_note", json!({"path": spelling}))["path"],
            "Places/灯塔 Light.md"
        );
    }
    assert_eq!(names(&sandbox, "Places"), ["灯塔 Light.md"]);
}

#[test]
fn no_spelling_opens_what_is_protected() {
    let (sandbox, mut client) = vault(&[
        ("raw/a.md", "Kept."),
        ("drafts/a.md", "Kept."),
        (".obsidian/a.md", "Kept."),
        (".gitignore", "drafts/\n"),
        ("b.txt", "Kept."),
    ]);
    let schema = sandbox.read("SCHEMA.md");
    for path in [
        "RAW/A.md",
        r"raw\a.md",
        "raw./a.md",
        "raw/a.md.",
        "schema.MD",
        "Drafts/a.md",
        r".obsidian\a.md",
        "b.txt:stream.md",
        "C:a.md",
        "nul.md",
    ] {
        let append = json!({"path": path, "section_title": "Later", "content": "Fog."});
        assert_eq!(client.call("append_section", append)["isError"], true, "{path}");
    }
    for path in ["raw/a.md", "drafts/a.md", ".obsidian/a.md", "b.txt"] {
        assert_eq!(sandbox.read(path), "Kept.");
    }
    assert_eq!(sandbox.read("SCHEMA.md"), schema);
}

#[test]
fn a_move_may_change_only_the_case_but_takes_no_other_notes_name() {
    let (sandbox, mut client) = vault(&[("sea/tide.md", "Tide."), ("sea/Wave.md", "Wave.")]);
    client.error("move_note", json!({"path": "sea/tide.md", "to": "sea/wave.md"}));
    assert_eq!(sandbox.read("sea/Wave.md"), "Wave.");
    let moved = client.data("move_note", json!({"path": "sea/tide.md", "to": "sea/Tide.md"}));
    assert_eq!((text(&moved["path"]), &*sandbox.read("sea/Tide.md")), ("sea/Tide.md", "Tide."));
    // Wine accepts such a rename, and keeps the old name.
    if !is_wine() {
        assert_eq!(names(&sandbox, "sea"), ["Tide.md", "Wave.md"]);
    }
}

#[test]
fn links_follow_a_move_that_was_asked_for_in_another_case() {
    let (sandbox, mut client) = vault(&[("Sea/Tide.md", ""), ("a.md", "[t](Sea/Tide.md)")]);
    client.data("move_note", json!({"path": "sea/tide.md", "to": "SEA/Ebb.md"}));
    assert_eq!(sandbox.read("a.md"), "[t](Sea/Ebb.md)");
    client.data("move_note", json!({"path": "sea", "to": "Coast"}));
    assert_eq!(sandbox.read("a.md"), "[t](Coast/Ebb.md)");
}

#[test]
fn a_note_that_may_not_be_replaced_is_left_whole_and_the_error_says_why() {
    let (sandbox, mut client) = vault(&[("sea/a.md", "See [[b]].\n"), ("sea/b.md", "Ebb.\n")]);
    let append = json!({"path": "sea/a.md", "section_title": "Later", "content": "Fog."});
    let moving = json!({"path": "sea/b.md", "to": "sea/c.md"});
    for (sharing, tool, arguments) in [
        (0, "append_section", &append),
        (SHARE_READ | SHARE_WRITE, "append_section", &append),
        (SHARE_READ, "move_note", &moving),
    ] {
        let held = hold(&sandbox, "sea/a.md", sharing);
        let error = client.error(tool, arguments.clone());
        assert!(text(&error["recovery"]).starts_with("Close the file"), "{error}");
        drop(held);
        assert_eq!(sandbox.read("sea/a.md"), "See [[b]].\n");
        assert_eq!(names(&sandbox, "sea"), ["a.md", "b.md"]);
    }
    client.data("move_note", moving);
    assert_eq!(sandbox.read("sea/a.md"), "See [[c]].\n");
}

#[test]
fn a_note_is_replaced_under_a_program_that_allows_it() {
    let (sandbox, mut client) = vault(&[("sea/a.md", "Ebb.\n")]);
    let append =
        |content| json!({"path": "sea/a.md", "section_title": content, "content": content});
    let reader = hold(&sandbox, "sea/a.md", SHARE_READ | SHARE_DELETE);
    client.data("append_section", append("Fog"));
    drop(reader);

    let mut editor = File::options().append(true).open(sandbox.root.join("sea/a.md")).unwrap();
    client.data("append_section", append("Rain"));
    editor.write_all(b"Saved.\n").unwrap();
    drop(editor);
    assert_eq!(sandbox.read("sea/a.md"), "Ebb.\n\n## Fog\n\nFog\n\n## Rain\n\nRain\nSaved.\n");
    assert_eq!(names(&sandbox, "sea"), ["a.md"]);
}

#[test]
fn a_file_that_was_locked_is_indexed_once_it_is_free() {
    let (sandbox, mut client) = vault(&[("sea/a.md", "A heron.")]);
    assert_eq!(client.found("heron"), ["sea/a.md"]);
    sandbox.write("sea/a.md", "A grey stork.");
    let held = hold(&sandbox, "sea/a.md", 0);
    let reply = client.data("search", json!({"query": "stork"}));
    assert!(reply["notices"].to_string().contains("FILES_SKIPPED"), "{reply}");
    drop(held);
    assert_eq!(client.found("stork"), ["sea/a.md"]);
}
