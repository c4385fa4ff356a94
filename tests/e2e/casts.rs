//! A book's cast is kept between processes, and what is kept never changes an answer.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::common::{Sandbox, list, pluck};

/// Long enough for its cast to be kept.
fn novel(lead: &str) -> String {
    let scene = format!("At dusk {lead} said it was late, and Mr. Pike nodded to the keeper.\n\n");
    (1..=4).map(|chapter| format!("Chapter {chapter}\n\n{}", scene.repeat(600))).collect()
}

fn cast(sandbox: &Sandbox, more: &[&str]) -> Value {
    let data = sandbox.json(&[&["cast", "."], more].concat());
    list(&data["results"]).iter().map(|it| json!([it["title"], it["mentionCount"]])).collect()
}

fn kept(sandbox: &Sandbox) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let works = inside(sandbox.root.join(".writing-index"));
    works.flat_map(|work| inside(work.path().join("casts"))).map(|file| file.path()).collect()
}

#[test]
fn a_second_process_reads_the_cast_and_a_damaged_one_is_made_again() {
    let sandbox = Sandbox::with_files(&[("a.txt", &novel("Nora"))]);
    let expected = json!([["Nora", 2400], ["Mr. Pike", 2400]]);
    assert_eq!(cast(&sandbox, &[]), expected);
    let [file] = &kept(&sandbox)[..] else { panic!("{:?}", kept(&sandbox)) };
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    fs::File::options().write(true).open(file).unwrap().set_modified(long_ago).unwrap();
    assert_eq!(cast(&sandbox, &[]), expected);
    assert_eq!(file.metadata().unwrap().modified().unwrap(), long_ago);

    let sound = fs::read(file).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for damaged in [&flipped[..], &sound[..sound.len() / 2], &[]] {
        fs::write(file, damaged).unwrap();
        assert_eq!(cast(&sandbox, &[]), expected);
        assert_eq!(fs::read(file).unwrap(), sound);
    }
}

#[test]
fn an_edit_a_setting_or_another_cut_is_never_answered_from_what_was_kept() {
    let sandbox = Sandbox::with_files(&[("a.txt", &novel("Nora"))]);
    cast(&sandbox, &[]);
    sandbox.write("a.txt", novel("Cora"));
    assert_eq!(cast(&sandbox, &[])[0], json!(["Cora", 2400]));
    for (until, count) in [("2", 1200), ("3", 1800), ("2", 1200)] {
        assert_eq!(cast(&sandbox, &["--until-chapter", until])[0], json!(["Cora", count]));
    }
    assert_eq!(kept(&sandbox).len(), 2);
    sandbox.write("characters.md", "## Cora\n\nAliases: the keeper\n");
    assert_eq!(cast(&sandbox, &[])[0], json!(["Cora", 4800]));
    sandbox.write("inkdex.toml", "[cast]\nmerge = [[\"Cora\", \"Mr. Pike\"]]\n");
    assert_eq!(cast(&sandbox, &[]), json!([["Cora", 7200]]));

    fs::rename(sandbox.root.join("a.txt"), sandbox.root.join("b.txt")).unwrap();
    cast(&sandbox, &[]);
    assert_eq!(kept(&sandbox).len(), 1, "what was kept of a.txt is gone");
}

#[test]
fn a_books_listed_path_chooses_it_though_another_lies_inside() {
    for (folder, path) in [("", "."), ("", "./"), ("draft/", "draft")] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("{folder}ch1.md"), "# Chapter 1\n\nMr. Pike said it was late.\n");
        sandbox.write(&format!("{folder}ch2.md"), "# Chapter 2\n\nMr. Pike said no more.\n");
        sandbox.write(&format!("{folder}backup/all.txt"), novel("Nora"));
        assert_eq!(list(&sandbox.json(&["cast", "."])["ambiguous"]).len(), 2);
        assert_eq!(cast(&sandbox, &["--path", path]), json!([["Mr. Pike", 2]]));
        let cut = sandbox.json(&["quote", ".", "late", "--path", path, "--until-chapter", "2"]);
        assert_eq!(pluck(&cut["results"], "/evidence/relativePath"), [format!("{folder}ch1.md")]);
        let all = sandbox.json(&["quote", ".", "late", "--path", path]);
        assert_eq!(all["metrics"]["candidateCount"], 2401);
    }
}

#[test]
fn a_rebuild_or_a_compaction_leaves_no_names_behind() {
    let sandbox = Sandbox::with_files(&[("a.txt", &novel("Nora"))]);
    for option in ["--rebuild", "--compact"] {
        cast(&sandbox, &[]);
        assert_eq!(kept(&sandbox).len(), 1);
        sandbox.json(&["index", ".", option]);
        assert_eq!(kept(&sandbox).len(), 0);
    }
}
