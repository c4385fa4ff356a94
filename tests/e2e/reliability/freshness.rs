//! A query that starts after a save sees that save, however the file was saved.

use std::fs::{self, File};
use std::process::Command;

use serde_json::json;

use super::manuscript::Manuscript;
use super::{Session, index_file, quick_or_long};
#[cfg(unix)]
use crate::common::{Client, Era};
use crate::common::{Sandbox, paths};

impl Session {
    #[track_caller]
    pub(super) fn assert_found(&mut self, text: &str, expected: &[&str]) {
        assert_eq!(paths(&self.explore("quote", text)), expected, "{text}");
    }
}

/// Every text has the same size. `work` is the folder that holds the note, or the note alone.
fn save_then_query(work: &str, rounds: usize) {
    let sandbox = Sandbox::with_files(&[("shelf-0/note.md", "Round 00000x.")]);
    let mut client = sandbox.serve();
    let mut session = Session { work: client.resolve(work), client };
    let (mut rng, mut shelf) = (fastrand::Rng::with_seed(3), 0);
    for round in 1..=rounds {
        let text = format!("Round {round:05}x.");
        let note = sandbox.root.join(format!("shelf-{shelf}/note.md"));
        match rng.u8(..if work == "." { 6 } else { 4 }) {
            0 => fs::write(note, &text).unwrap(),
            1 => {
                fs::write(note.with_extension("tmp"), &text).unwrap();
                fs::rename(note.with_extension("tmp"), note).unwrap();
            }
            // Windows tells of no ctime, so this edit would go unseen.
            2 if cfg!(windows) => continue,
            2 => {
                let modified = note.metadata().unwrap().modified().unwrap();
                fs::write(&note, &text).unwrap();
                File::options().write(true).open(note).unwrap().set_modified(modified).unwrap();
            }
            3 => {
                fs::remove_file(&note).unwrap();
                fs::write(note, &text).unwrap();
            }
            way => {
                shelf += 1;
                let (old, new) = (note.parent().unwrap(), format!("shelf-{shelf}"));
                if way == 4 {
                    fs::rename(old, sandbox.root.join(&new)).unwrap();
                } else {
                    fs::remove_dir_all(old).unwrap();
                }
                sandbox.write(&format!("{new}/note.md"), &text);
            }
        }
        let found = session.explore("quote", "Round");
        let path = if work == "." { format!("shelf-{shelf}/note.md") } else { "note.md".into() };
        assert_eq!(paths(&found), [path], "round {round}");
        assert_eq!(found["results"][0]["evidence"]["excerpt"], text);
    }
}

#[test]
fn no_answer_is_stale_with_a_watcher() {
    save_then_query(".", quick_or_long(100, 1_000));
}

#[test]
fn no_answer_is_stale_with_a_scan() {
    save_then_query("shelf-0/note.md", quick_or_long(100, 1_000));
}

#[test]
fn a_checkout_is_seen() {
    let sandbox = Sandbox::with_files(&[("part-1/a.md", "The heron stays."), ("b.md", "A heron.")]);
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&sandbox.root);
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        assert!(git.args(arguments.split(' ')).output().unwrap().status.success(), "{arguments}");
    };
    ["init -b first", "add .", "commit -m first", "checkout -b second", "mv part-1 part-2"]
        .into_iter()
        .for_each(git);
    sandbox.write("b.md", "A stork.");
    git("commit -am second");
    let mut session = Session::start(&sandbox);
    for _ in 0..3 {
        session.assert_found("heron", &["part-2/a.md"]);
        git("checkout first");
        session.assert_found("heron", &["b.md", "part-1/a.md"]);
        git("checkout second");
    }
}

#[test]
fn changes_while_no_server_ran_and_changes_of_rules_are_seen() {
    let sandbox = Sandbox::with_files(&[("a.md", "A heron."), ("drafts/b.md", "A stork.")]);
    Session::start(&sandbox).assert_found("heron", &["a.md"]);
    sandbox.write("drafts/b.md", "A heron.");
    let mut session = Session::start(&sandbox);
    session.assert_found("heron", &["a.md", "drafts/b.md"]);
    sandbox.write(".gitignore", "drafts/\n");
    session.assert_found("heron", &["a.md"]);
    fs::remove_file(sandbox.root.join("a.md")).unwrap();
    session.assert_found("heron", &[]);
}

#[test]
#[cfg(unix)]
fn an_edit_behind_a_link_is_seen() {
    let files =
        [(".store/a.md", "One."), (".store/part/b.md", "Two."), ("../outside.md", "Three.")];
    let sandbox = Sandbox::with_files(&files);
    for (target, link) in [(".store/a.md", "a.md"), (".store/part", "b"), (".store/c.md", "c.md")] {
        std::os::unix::fs::symlink(target, sandbox.root.join(link)).unwrap();
    }
    fs::hard_link(sandbox.root.join("../outside.md"), sandbox.root.join("d.md")).unwrap();
    let mut session = Session::start(&sandbox);
    session.assert_found("heron", &[]);
    let targets = [".store/a.md", ".store/part/b.md", ".store/c.md", "../outside.md"];
    for (done, target) in targets.iter().enumerate() {
        sandbox.write(target, "A heron.");
        session.assert_found("heron", &["a.md", "b/b.md", "c.md", "d.md"][..=done]);
    }
}

#[test]
#[cfg(unix)]
fn a_revision_that_another_process_got_wrong_is_not_trusted() {
    let sandbox = Sandbox::with_files(&[("work/a.md", "A heron."), ("other/a.md", "A stork.")]);
    let with_indexes = |arguments: &[&str]| {
        let mut command = sandbox.command(arguments);
        command.env("INKDEX_INDEX_DIR", sandbox.root.with_file_name("indexes"));
        command
    };
    let mut session = Session::on(Client::start(with_indexes(&["serve", "work"]), Era::Modern));
    session.assert_found("heron", &["a.md"]);
    // The other process indexes files that are gone again by the next query, with no event.
    let rename = |from, to| fs::rename(sandbox.root.join(from), sandbox.root.join(to)).unwrap();
    rename("work", "away");
    rename("other", "work");
    assert!(with_indexes(&["index", "work"]).output().unwrap().status.success());
    rename("work", "other");
    rename("away", "work");
    session.assert_found("heron", &["a.md"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_walks_nothing_for_a_query_and_does_nothing_when_idle() {
    let sandbox = Sandbox::with_files(&[("part/a.md", "A heron.")]);
    let mut session = Session::start(&sandbox);
    session.assert_found("heron", &["part/a.md"]);
    let part = File::open(sandbox.root.join("part")).unwrap();
    // Listing a folder moves an access time that is older than its last change.
    let long_ago = fs::FileTimes::new().set_accessed(std::time::UNIX_EPOCH);
    part.set_times(long_ago).unwrap();
    session.assert_found("heron", &["part/a.md"]);
    assert_eq!(part.metadata().unwrap().accessed().unwrap(), std::time::UNIX_EPOCH);

    let switches = || -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", session.client.child.id())).unwrap();
        let statuses = threads
            .filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok());
        statuses
            .filter_map(|status| Some(status.split_once("voluntary_ctxt")?.1.to_owned()))
            .collect()
    };
    let is_still = |_| {
        let before = switches();
        std::thread::sleep(std::time::Duration::from_secs(1));
        switches() == before
    };
    assert!((0..20).any(is_still), "some thread keeps waking");
}

#[test]
fn many_edits_leave_the_answers_and_nearly_the_size_of_a_fresh_build() {
    let mut manuscript = Manuscript::new(4, 100, 12_000);
    let mut session = Session::start(&manuscript.sandbox);
    for _ in 0..quick_or_long(200, 10_000) {
        manuscript.edit();
        session.explore("quote", "w1 w2");
    }
    assert!(session.answers() == Session::fresh(&manuscript.sandbox).answers());

    let index = index_file(&manuscript.sandbox);
    let fresh = index.strip_prefix(manuscript.sandbox.root.join(".writing-index")).unwrap();
    let fresh =
        manuscript.sandbox.root.with_file_name("fresh").join(fresh).metadata().unwrap().len();
    let size = || -> u64 {
        let files = [index.clone(), index.with_extension("sqlite-wal")];
        files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    };
    let has_shrunk = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        size() * 10 <= fresh * 13
    };
    assert!((0..300).any(has_shrunk), "{} bytes, and {fresh} when fresh", size());
    let status =
        session.client.data("writing_index", json!({"workRef": session.work, "mode": "status"}));
    assert_eq!(status["freshness"], "fresh");
    assert!(session.answers() == Session::fresh(&manuscript.sandbox).answers());
}
