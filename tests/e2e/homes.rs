//! Where an index is kept, and that no copy of the text is left where no work can reach it.

use std::fs;
use std::path::Path;

use crate::common::{Output, Sandbox, paths};

/// How many works have an index in a folder.
fn indexes(home: &Path) -> usize {
    let entries = home.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().is_dir()).count()
}

fn copy_whole(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().flatten() {
        match entry.path() {
            folder if folder.is_dir() => copy_whole(&folder, &to.join(entry.file_name())),
            file => drop(fs::copy(file, to.join(entry.file_name())).unwrap()),
        }
    }
}

#[test]
fn a_renamed_or_copied_work_keeps_no_old_index() {
    let sandbox = Sandbox::with_files(&[("a/one.md", "A heron."), ("a/part/two.md", "A tern.")]);
    let count = |folder: &str| indexes(&sandbox.root.join(folder).join(".writing-index"));
    for work in ["a", "a/one.md", "a/part"] {
        sandbox.json(&["index", work]);
    }
    sandbox.json(&["index", "a", "--rebuild"]);
    assert_eq!((count("a"), count("a/part")), (2, 1));

    copy_whole(&sandbox.root.join("a"), &sandbox.root.join("copy"));
    assert_eq!(paths(&sandbox.json(&["search", "copy", "tern"])), ["part/two.md"]);
    assert_eq!((count("copy"), count("copy/part"), count("a")), (1, 0, 2));

    fs::remove_file(sandbox.root.join("a/one.md")).unwrap();
    sandbox.json(&["search", "a", "tern"]);
    assert_eq!((count("a"), count("a/part")), (1, 1));

    fs::rename(sandbox.root.join("a"), sandbox.root.join("b")).unwrap();
    sandbox.json(&["index", "b"]);
    assert_eq!((count("b"), count("b/part")), (1, 0));
}

#[cfg(unix)]
#[test]
fn a_work_renamed_under_a_server_keeps_no_old_index() {
    let sandbox = Sandbox::with_files(&[("a/one.md", "A heron.")]);
    let mut client = sandbox.serve();
    let work = client.resolve("a");
    client.explore(&work, "search", "heron");
    fs::rename(sandbox.root.join("a"), sandbox.root.join("b")).unwrap();
    let work = client.resolve("b");
    assert_eq!(paths(&client.explore(&work, "search", "heron")), ["one.md"]);
    assert_eq!(indexes(&sandbox.root.join("b/.writing-index")), 1);
}

#[test]
fn an_index_kept_apart_goes_with_a_rename_and_stays_while_its_drive_is_away() {
    let sandbox = Sandbox::with_files(&[("a/one.md", "A heron."), ("stick/two.md", "A tern.")]);
    let index = |work: &str| {
        let mut command = sandbox.command(&["index", work]);
        assert_eq!(Output::of(command.env("INKDEX_INDEX_DIR", "../indexes")).status, 0);
        indexes(&sandbox.root.with_file_name("indexes"))
    };
    assert_eq!([index("a"), index("a/one.md"), index("stick")], [1, 2, 3]);
    fs::rename(sandbox.root.join("stick"), sandbox.root.with_file_name("away")).unwrap();
    fs::rename(sandbox.root.join("a"), sandbox.root.join("b")).unwrap();
    assert_eq!(index("b"), 2);
}

#[test]
fn a_new_index_of_a_synced_folder_goes_in_the_cache() {
    for (work, mark, is_synced) in [
        ("Dropbox/novel", "", true),
        ("Dropbox (Press)/novel", "", true),
        ("OneDrive - Press/drafts/novel", "", true),
        ("iCloudDrive/novel", "", true),
        ("Library/Mobile Documents/com~apple~CloudDocs/novel", "", true),
        ("Library/CloudStorage/Box-Box/novel", "", true),
        ("Documents/novel", "Library/Mobile Documents/com~apple~CloudDocs/Documents", true),
        ("shared/novel", "shared/.stfolder", true),
        ("novel", "novel/.dropbox", true),
        ("novel", ".dropbox/info.json", false),
        ("Documents/novel", "", false),
        ("Dropbox stories", "", false),
    ] {
        let sandbox = Sandbox::with_files(&[(&format!("{work}/a.md"), "A heron.")]);
        if !mark.is_empty() {
            sandbox.write(mark, "");
        }
        assert_eq!(paths(&sandbox.json(&["search", work, "heron"])), ["a.md"]);
        assert_eq!(sandbox.root.join(work).join(".writing-index").exists(), !is_synced, "{work}");
        assert_eq!(
            indexes(&sandbox.root.join("../cache/indexes")),
            usize::from(is_synced),
            "{work}"
        );
    }
}
