//! `--git`: a commit holds its write alone, or the reply says why there is none.

use std::process::Command;

use serde_json::{Value, json};

use super::{codes, new_note};
use crate::common::{Client, Era, Output, Sandbox, pluck};

/// A repository with a vault in `v/`, and `files` committed.
struct Repository(Sandbox);

impl Repository {
    fn new(files: &[(&str, &str)]) -> Self {
        let repository = Self(Sandbox::with_files(files));
        for step in
            ["init -b main", "config user.name owner", "config user.email o@example.invalid"]
        {
            repository.git(step);
        }
        repository.commit();
        repository
    }

    fn git(&self, arguments: &str) -> String {
        let mut command = Command::new("git");
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0.root);
        Output::of(command.env("HOME", self.0.home()).env("GIT_CONFIG_NOSYSTEM", "1")).stdout
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -m saved");
    }

    fn serve(&self, more: &[&str]) -> Client {
        let mut command = self.0.command(&[&["serve", "--wiki", "v", "--git"], more].concat());
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        Client::start(command, Era::Modern)
    }

    fn last(&self) -> String {
        self.git("show --name-status --no-renames '--format=%an, %cn: %s'")
    }
}

fn append(path: &str, content: &str) -> Value {
    json!({"path": path, "section_title": "Log", "content": content})
}

#[test]
fn a_commit_has_its_writer_as_author_and_leaves_what_is_staged() {
    assert!(
        Sandbox::new().run(&["serve", "--wiki", ".", "--git"]).stderr.contains("GIT_UNAVAILABLE")
    );
    let repository = Repository::new(&[("v/a[1].md", "[[b]]"), ("v/b.md", "b")]);
    repository.0.write("staged.txt", "");
    repository.git("add staged.txt");
    repository.0.write("v/a1.md", "");
    let mut client = repository.serve(&["--author", "crew"]);
    assert_eq!(codes(&client.data("move_note", json!({"path": "b.md", "to": "c.md"}))), [""; 0]);
    assert_eq!(
        repository.last(),
        "crew, owner: Move b.md to c.md\n\nM\tv/a[1].md\nD\tv/b.md\nA\tv/c.md\n"
    );
    assert_eq!(repository.git("log -1 --format=%b"), "Wiki-Author: crew\n\n");
    client.data("write_note", new_note("Quay"));
    client.data("restore_note", json!({"path": "concepts/quay.md", "hash": "none"}));
    assert_eq!(
        repository.last(),
        "crew, owner: Restore concepts/quay.md\n\nD\tv/concepts/quay.md\n"
    );
    assert_eq!(repository.git("status --porcelain"), "A  staged.txt\n?? v/a1.md\n");
}

#[test]
fn ignored_and_untracked_notes_stay_out_of_history() {
    let repository = Repository::new(&[
        (".gitignore", "v/private/\n"),
        ("v/port.md", "p"),
        ("v/a.md", "[[port]]"),
        ("v/private/diary.md", "secret [[port]]"),
    ]);
    repository.0.write("v/draft.md", "secret [[port]]");
    let mut client = repository.serve(&[]);
    let moved = client.data("move_note", json!({"path": "port.md", "to": "quay.md"}));
    assert_eq!(codes(&moved), ["GIT_NOT_COMMITTED"; 2]);
    assert_eq!(pluck(&moved["notices"], "/path"), ["draft.md", "private/diary.md"]);
    assert_eq!(repository.0.read("v/private/diary.md"), "secret [[quay]]");
    assert_eq!(repository.git("show HEAD:v/a.md"), "[[quay]]");

    client.data("write_note", super::with(new_note("Secret"), json!({"folder": "private"})));
    client.data("move_note", json!({"path": "a.md", "to": "private/secret-plan.md"}));
    assert_eq!(repository.last(), "owner, owner: Move a.md\n\nD\tv/a.md\n");
    assert!(!repository.git("log -p").to_lowercase().contains("secret"));
}

#[test]
fn a_persons_lines_are_neither_committed_nor_unstaged() {
    for (attributes, end) in [("", "\n"), ("*.md text", "\r\n")] {
        let lines = |text: &str| text.replace('\n', end);
        let repository = Repository::new(&[
            (".gitattributes", attributes),
            ("v/a.md", &lines("One.\n\nTwo.\n")),
        ]);
        repository.0.write("v/a.md", lines("One.\nStaged.\n\nTwo.\n"));
        repository.git("add v/a.md");
        repository.0.write("v/a.md", lines("One.\nStaged.\n\nTwo.\nTyped.\n"));
        let mut client = repository.serve(&["--author", "crew"]);
        assert_eq!(codes(&client.data("append_section", append("a.md", "Fog."))), [""; 0]);
        assert_eq!(repository.git("show HEAD:v/a.md"), "One.\n\nTwo.\n\n## Log\n\nFog.\n");
        assert_eq!(repository.git("show :v/a.md"), "One.\nStaged.\n\nTwo.\n\n## Log\n\nFog.\n");

        let edit = json!({"path": "a.md", "find": "Typed.", "replace": "Typed over."});
        assert_eq!(codes(&client.data("update_note", edit)), ["GIT_NOT_COMMITTED"]);
        assert_eq!(repository.git("rev-list --count HEAD"), "2\n");
    }
}

#[test]
fn nothing_is_committed_or_resolved_in_the_middle_of_a_conflict() {
    for start in ["rebase side", "merge side", "cherry-pick side", "checkout -m side"] {
        let repository = Repository::new(&[("v/port.md", "p"), ("v/a.md", "[[port]]\n\nline\n")]);
        repository.git("checkout -b side");
        repository.0.write("v/a.md", "[[port]]\n\ntheirs\n");
        repository.commit();
        repository.git("checkout main");
        repository.0.write("v/a.md", "[[port]]\n\nours\n");
        let is_operation = !start.starts_with("checkout");
        if is_operation {
            repository.commit();
        }
        repository.git(start);
        let head = repository.git("rev-parse HEAD");
        let moved =
            repository.serve(&[]).data("move_note", json!({"path": "port.md", "to": "quay"}));
        let code = if is_operation { "GIT_COMMIT_FAILED" } else { "GIT_NOT_COMMITTED" };
        assert_eq!(codes(&moved), [code], "{start}");
        assert!(repository.git("status --porcelain").contains("UU v/a.md"), "{start}");
        assert_eq!(repository.git("rev-parse HEAD") == head, is_operation, "{start}");
        assert_eq!(repository.git("grep '<<<<' HEAD"), "");
    }
}

#[test]
fn a_repository_with_no_identity_and_no_commit_gets_its_first() {
    let repository = Repository(Sandbox::with_files(&[("v/index.md", "")]));
    repository.git("init");
    repository.git("config user.useConfigOnly true");
    repository.serve(&[]).data("write_note", new_note("Quay"));
    assert_eq!(
        repository.last(),
        "Inkdex, Inkdex: Create concepts/quay.md\n\nA\tv/concepts/quay.md\n"
    );
    let mut client = repository.serve(&["--author", "crew <crew@example.invalid>"]);
    client.data("append_section", append("concepts/quay.md", "Fog."));
    assert_eq!(repository.git("log -1 '--format=%an %ae'"), "crew crew@example.invalid\n");
}

#[cfg(unix)]
#[test]
fn a_hook_can_refuse_a_commit_and_one_made_meanwhile_is_not_undone() {
    use std::os::unix::fs::PermissionsExt;
    let repository = Repository::new(&[("v/a.md", "a\n")]);
    let hook = |name: &str, script: &str| {
        let path = format!(".git/hooks/{name}");
        repository.0.write(&path, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(repository.0.root.join(path), PermissionsExt::from_mode(0o755))
            .unwrap();
    };
    let mut client = repository.serve(&[]);
    hook("pre-commit", "echo not today >&2; exit 1");
    let refused = client.data("append_section", append("a.md", "Fog."));
    assert!(crate::common::text(&refused["notices"][0]["message"]).ends_with("not today"));
    assert_eq!(repository.git("status --porcelain"), " M v/a.md\n");

    hook("pre-commit", "");
    repository.commit();
    // This hook runs when the write is staged, which is just before it is committed.
    let commit = "git update-ref HEAD $(git commit-tree -p HEAD -m meanwhile HEAD^{tree})";
    hook("post-index-change", &format!("[ \"$GIT_INDEX_FILE\" ] || {{ rm $0; {commit}; }}"));
    assert_eq!(
        codes(&client.data("append_section", append("a.md", "Rain."))),
        ["GIT_COMMIT_FAILED"]
    );
    assert_eq!(repository.git("log -1 --format=%s"), "meanwhile\n");
}

#[test]
fn a_folder_moves_in_one_commit_with_its_hidden_files_and_moves_back_in_another() {
    let repository = Repository::new(&[
        ("v/sea/port.md", "p"),
        ("v/sea/map.png", "m"),
        ("v/sea/.keep", ""),
        ("v/a.md", "[[sea/port]]"),
    ]);
    repository.0.write("v/sea/scan.png", "not committed");
    let mut client = repository.serve(&[]);
    let moved = client.data("move_note", json!({"path": "sea", "to": "ocean"}));
    assert_eq!(
        (codes(&moved), repository.git("status --porcelain")),
        (vec![], "?? v/ocean/scan.png\n".into())
    );
    assert!(repository.last().starts_with("owner, owner: Move sea to ocean\n"));
    client.data("undo", json!({"write": moved["write"]}));
    assert_eq!(
        [repository.git("diff HEAD~2"), repository.git("rev-list --count HEAD")],
        ["", "3\n"]
    );
}
