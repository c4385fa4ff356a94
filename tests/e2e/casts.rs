//! Each chapter's record is kept between processes, and what is kept never changes an answer.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::common::{Sandbox, list, pluck};

fn novel(lead: &str) -> String {
    let scene = format!("At dusk {lead} said it was late, and Mr. Pike nodded to the keeper.\n\n");
    (1..=4).map(|chapter| format!("Chapter {chapter}\n\n{}", scene.repeat(600))).collect()
}

fn cast(sandbox: &Sandbox, more: &[&str]) -> Value {
    let data = sandbox.json(&[&["cast", "."], more].concat());
    list(&data["results"]).iter().map(|it| json!([it["title"], it["mentionCount"]])).collect()
}

fn store(sandbox: &Sandbox) -> PathBuf {
    let works = fs::read_dir(sandbox.root.join(".writing-index")).unwrap().flatten();
    works.map(|work| work.path()).find(|work| work.is_dir()).unwrap().join("records.sqlite")
}

fn is_kept(sandbox: &Sandbox, name: &str) -> bool {
    String::from_utf8_lossy(&fs::read(store(sandbox)).unwrap_or_default()).contains(name)
}

#[test]
fn a_second_process_reads_the_records_and_damaged_ones_are_made_again() {
    let sandbox = Sandbox::with_files(&[("a.txt", &novel("Nora"))]);
    let expected = json!([["Nora", 2400], ["Mr. Pike", 2400]]);
    assert_eq!(cast(&sandbox, &[]), expected);
    let file = &store(&sandbox);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    fs::File::options().write(true).open(file).unwrap().set_modified(long_ago).unwrap();
    assert_eq!(cast(&sandbox, &[]), expected);
    assert_eq!(cast(&sandbox, &["--until-chapter", "2"])[0], json!(["Nora", 1200]));
    assert_eq!(file.metadata().unwrap().modified().unwrap(), long_ago);

    let sound = fs::read(file).unwrap();
    let mut renamed = sound.clone();
    renamed[sound.windows(4).position(|bytes| bytes == b"Nora").unwrap()] = b'D';
    for damaged in [&renamed[..], &sound[..sound.len() / 2], b"not a database", &[]] {
        fs::write(file, damaged).unwrap();
        assert_eq!(cast(&sandbox, &[]), expected);
        assert!(is_kept(&sandbox, "Nora") && !is_kept(&sandbox, "Dora"));
    }
}

#[test]
fn a_project_is_extracted_as_it_is_indexed_and_a_library_when_it_is_asked_about() {
    let project = Sandbox::with_files(&[
        ("chapters/01.md", "# Chapter 1\n\n“Late,” said Nora.\n"),
        ("chapters/02.md", "# Chapter 2\n\n“Very,” said Mr. Pike.\n"),
    ]);
    project.json(&["index", "."]);
    assert!(is_kept(&project, "Nora") && is_kept(&project, "Mr. Pike"));

    let library = Sandbox::with_files(&[
        ("Tides.txt", &novel("Nora")),
        ("Winter.txt", &novel("Cora").replace("dusk", "dawn").replace("Pike", "Voss")),
        ("Orchard.txt", &novel("Lena").replace("late", "ripe").replace("Pike", "Holt")),
    ]);
    library.json(&["index", "."]);
    assert!(!store(&library).exists());
    cast(&library, &["--path", "Winter.txt"]);
    assert!(is_kept(&library, "Cora") && !is_kept(&library, "Nora"));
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
    assert!(!is_kept(&sandbox, "Nora"));
    sandbox.write("characters.md", "## Cora\n\nAliases: the keeper\n");
    assert_eq!(cast(&sandbox, &[])[0], json!(["Cora", 4800]));
    sandbox.write("inkdex.toml", "[cast]\nmerge = [[\"Cora\", \"Mr. Pike\"]]\n");
    assert_eq!(cast(&sandbox, &[]), json!([["Cora", 7200]]));

    fs::remove_file(sandbox.root.join("a.txt")).unwrap();
    sandbox.write("b.txt", novel("Lena"));
    cast(&sandbox, &[]);
    assert!(!is_kept(&sandbox, "Cora"), "what was kept of a.txt is gone");
}

#[test]
fn a_books_listed_path_chooses_it_though_another_lies_inside() {
    for (folder, path) in [("", "."), ("", "./"), ("draft/", "draft")] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("{folder}ch1.md"), "# Chapter 1\n\nMr. Pike said it was late.\n");
        sandbox.write(&format!("{folder}ch2.md"), "# Chapter 2\n\nMr. Pike said no more.\n");
        sandbox.write(&format!("{folder}sequel/all.txt"), novel("Nora"));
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
    for option in ["--rebuild", "--compact"] {
        let sandbox = Sandbox::with_files(&[("a.txt", &novel("Nora"))]);
        cast(&sandbox, &[]);
        sandbox.write("a.txt", "A note, and no chapters.");
        sandbox.json(&["index", ".", option]);
        assert!(!is_kept(&sandbox, "Nora"));
    }
}
