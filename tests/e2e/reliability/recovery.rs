//! An index that was damaged, cut short, deleted or made by another version, and a root that is gone.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::manuscript::Manuscript;
use super::{Session, index_file};
#[cfg(unix)]
use crate::common::Output;
use crate::common::{Client, Era, Sandbox, pluck};

/// Changes the file in place, as a failing disk would.
pub(super) fn alter(file: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(file).unwrap();
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
}

/// Spoils the stored text of [`NOTE`], and nothing that is read when the index opens.
pub(super) fn spoil_text(bytes: &mut [u8]) {
    let at = bytes.windows(9).position(|window| window == b"Quizzical").unwrap();
    bytes[at] = b'X';
}

pub(super) const NOTE: (&str, &str) = ("note.md", "# Note\n\nA heron, Quizzical.");

type Harm = fn(&Path);

const HARMS: [(&str, Harm, &str); 9] = [
    ("a flipped byte", |file| alter(file, |bytes| spoil_text(bytes)), "INDEX_REBUILT"),
    ("cut in half", |file| alter(file, |bytes| bytes.truncate(bytes.len() / 2)), "INDEX_REBUILT"),
    ("cut to its header", |file| alter(file, |bytes| bytes.truncate(100)), "INDEX_REBUILT"),
    ("emptied", |file| alter(file, Vec::clear), "INDEX_REBUILT"),
    ("overwritten", |file| alter(file, |bytes| bytes.fill(b'x')), "INDEX_REBUILT"),
    ("zeroed past its header", |file| alter(file, |bytes| bytes[100..].fill(0)), "INDEX_REBUILT"),
    ("deleted", |file| fs::remove_file(file).unwrap(), "INDEX_REBUILT"),
    // SQLite keeps the user's version number in bytes 60 to 63.
    ("older", |file| alter(file, |bytes| bytes[60..64].fill(0)), "INDEX_SCHEMA_REBUILT"),
    ("newer", |file| alter(file, |bytes| bytes[60] = 1), "INDEX_SCHEMA_REBUILT"),
];

fn indexed_manuscript() -> Manuscript {
    let manuscript = Manuscript::new(7, 12, 10_000);
    manuscript.sandbox.write(NOTE.0, NOTE.1);
    manuscript.sandbox.json(&["index", "."]);
    manuscript
}

fn codes(data: &Value) -> Vec<&str> {
    pluck(&data["diagnostics"], "/code")
}

#[test]
fn a_harmed_index_is_rebuilt_by_the_next_query_which_says_so() {
    let Manuscript { sandbox, .. } = indexed_manuscript();
    let expected = Session::fresh(&sandbox).answers();
    let mut revision = 1;
    for (name, harm, code) in HARMS {
        harm(&index_file(&sandbox));
        let found = sandbox.json(&["quote", ".", "quizzical"]);
        assert_eq!(found["metrics"]["candidateCount"], 1, "{name}");
        assert!(codes(&found).contains(&code), "{name}: {found}");
        revision += 1;
        assert_eq!(found["revision"], revision, "{name}");
        assert!(Session::start(&sandbox).answers() == expected, "{name}");
        assert!(!codes(&sandbox.json(&["quote", ".", "quizzical"])).contains(&code), "{name}");
    }
}

#[test]
fn the_index_command_reports_what_it_repaired() {
    let Manuscript { sandbox, .. } = indexed_manuscript();
    for (name, harm, code) in &HARMS[1..] {
        harm(&index_file(&sandbox));
        let report = sandbox.json(&["index", "."]);
        assert_eq!(
            (pluck(&report["problems"], "/code"), &report["files"]),
            (vec![*code], &json!(13)),
            "{name}"
        );
    }
}

#[test]
fn status_names_an_index_of_another_version_and_leaves_it() {
    let Manuscript { sandbox, .. } = indexed_manuscript();
    alter(&index_file(&sandbox), |bytes| bytes[60] = 1);
    let Session { mut client, work } = Session::start(&sandbox);
    for _ in 0..2 {
        let status = client.data("writing_index", json!({"workRef": work, "mode": "status"}));
        assert_eq!(
            (&status["freshness"], codes(&status)),
            (&json!("incompatible"), vec!["INDEX_SCHEMA_INCOMPATIBLE"])
        );
    }
}

#[test]
#[cfg(unix)]
fn running_servers_outlive_any_harm() {
    let delete_folder: Harm = |file| fs::remove_dir_all(file.ancestors().nth(2).unwrap()).unwrap();
    for (name, harm, _) in HARMS.into_iter().chain([("folder deleted", delete_folder, "")]) {
        let mut manuscript = indexed_manuscript();
        let mut sessions = [(); 2].map(|()| Session::start(&manuscript.sandbox));
        let before = sessions.each_mut().map(|session| session.explore("quote", "w1 w2"));
        harm(&index_file(&manuscript.sandbox));
        manuscript.edit();
        let expected = Session::fresh(&manuscript.sandbox).answers();
        for (session, before) in sessions.iter_mut().zip(before) {
            session.assert_found("quizzical", &[NOTE.0]);
            assert!(session.answers() == expected, "{name}");
            assert!(
                session.explore("stats", "")["revision"].as_u64() > before["revision"].as_u64(),
                "{name}"
            );
        }
        // An index that was made again is as private, and as ignored by git, as the first.
        assert!(manuscript.sandbox.root.join(".writing-index/.gitignore").exists(), "{name}");
    }
}

#[test]
fn random_damage_never_gives_a_wrong_answer() {
    let Manuscript { sandbox, mut rng, .. } = indexed_manuscript();
    let expected = Session::fresh(&sandbox).answers();
    let (file, sound) = (index_file(&sandbox), fs::read(index_file(&sandbox)).unwrap());
    for round in 0..super::quick_or_long(8, 500) {
        let mut bytes = sound.clone();
        // Pages keep their structure at their start, and fill from their end.
        let page = rng.usize(..bytes.len() >> 15) << 15;
        let at = page
            + [rng.usize(..120), (1 << 15) - rng.usize(1..200), rng.usize(..1 << 15)][round % 3];
        bytes[at] ^= 1 << rng.u8(..8);
        fs::remove_dir_all(file.parent().unwrap()).unwrap();
        fs::create_dir(file.parent().unwrap()).unwrap();
        fs::write(&file, bytes).unwrap();
        assert!(Session::start(&sandbox).answers() == expected, "byte {at}");
    }
}

#[test]
#[cfg(unix)]
fn a_root_that_vanished_is_an_error_and_not_an_empty_revision() {
    for indexes in [None, Some("indexes")] {
        let sandbox = Sandbox::with_files(&[("drive/a.md", "A heron.")]);
        let command = |arguments: &[&str]| {
            let mut command = sandbox.command(arguments);
            command.envs(indexes.map(|name| ("INKDEX_INDEX_DIR", sandbox.root.join(name))));
            command
        };
        let mut session = Session::on(Client::start(command(&["serve", "drive"]), Era::Modern));
        session.assert_found("heron", &["a.md"]);
        let search = json!({"workRef": session.work, "operation": "search", "query": "heron"});
        let (drive, away) = (sandbox.root.join("drive"), sandbox.root.join("away"));

        fs::rename(&drive, &away).unwrap();
        assert_eq!(
            session.client.error("writing_explore", search.clone())["code"],
            "SOURCE_UNAVAILABLE"
        );
        assert!(!drive.exists());
        // An unmounted drive leaves its mount point, an empty folder.
        fs::create_dir(&drive).unwrap();
        assert_eq!(session.client.error("writing_explore", search)["code"], "SOURCE_UNAVAILABLE");
        if indexes.is_some() {
            assert!(
                Output::of(&mut command(&["index", "drive"])).stderr.contains("SOURCE_UNAVAILABLE")
            );
        }

        fs::remove_dir(&drive).unwrap();
        fs::rename(&away, &drive).unwrap();
        session.assert_found("heron", &["a.md"]);
        assert_eq!(session.explore("stats", "")["revision"], 1);
    }
}

#[test]
fn another_programs_file_at_the_wikis_index_path_is_left_alone() {
    let sandbox = Sandbox::with_files(&[("vault/a.md", "A heron."), ("notes.db", "An only copy.")]);
    for _ in 0..2 {
        let mut serve = sandbox.command(&["serve", "--wiki", "vault"]);
        serve.env("WIKI_INDEX_DB", "notes.db");
        let found = Client::start(serve, Era::Modern).data("search", json!({"query": "heron"}));
        assert_eq!(pluck(&found["results"], "/path"), ["a.md"]);
        assert!(found.to_string().contains("INDEX_DISPLACED"), "{found}");
        assert_eq!(sandbox.read("notes.db"), "An only copy.");
        assert!(sandbox.root.join("notes.db.inkdex").exists());
    }
}
