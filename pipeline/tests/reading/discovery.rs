use inkdex_pipeline::{Sources, discover, sample};

use crate::common::{Work, codes};

fn work(paths: &[&str]) -> Work {
    Work::new(&paths.iter().map(|path| (*path, "text")).collect::<Vec<_>>())
}

#[test]
fn sources_are_listed_in_reading_order_and_other_books_are_reported() {
    let work = work(&[
        "ch10.md",
        "ch2.TXT",
        "Q&A #3 (old).md",
        "a/b.docx",
        ".git/a.md",
        "node_modules/a.md",
        "~$b.docx",
        "a.png",
        "a.pdf",
    ]);
    assert_eq!(work.paths(), ["a/b.docx", "ch2.TXT", "ch10.md", "Q&A #3 (old).md"]);
    assert_eq!(codes(&work.list().problems), ["FORMAT_UNSUPPORTED"]);
    let missing = Sources { root: work.folder.path().join("gone"), ..work.sources() };
    assert!(discover(&missing, None).is_err());
    let single = Sources { only: Some("ch2.TXT".into()), ..work.sources() };
    assert_eq!(discover(&single, None).unwrap().files.len(), 1);
}

#[test]
fn a_manuscript_in_a_markup_that_is_not_read_is_named() {
    for name in ["a.adoc", "a.rst", "a.typ", "a.fountain"] {
        assert_eq!(codes(&work(&[name]).list().problems), ["FORMAT_UNSUPPORTED"], "{name}");
    }
}

#[test]
fn ignore_rules_hold_and_are_counted() {
    let work = work(&[
        "a.md",
        "a.bak.md",
        "keep.bak.md",
        "Drafts/a.md",
        "sub/a.md",
        "sub/b.md",
        "sub/in/a.md",
        "cafe\u{301}.md",
        "old/a.md",
        "a.pdf",
    ]);
    work.write(".gitignore", "\u{feff}*.bak.md\r\ndrafts/\r\ncafé.md\r\n*.pdf\r\n");
    work.write(".inkdexignore", "!keep.bak.md\n");
    work.write("sub/.gitignore", "/a.md\n");
    let work = work.with_settings(r"ignore = ['.\old\']");
    assert_eq!(work.paths(), ["a.md", "keep.bak.md", "sub/b.md", "sub/in/a.md"]);
    assert_eq!((work.list().ignored, work.list().problems), (6, vec![]));
}

#[test]
fn a_partial_walk_is_part_of_the_full_one() {
    let work = work(&[
        "a.md",
        "b/a.md",
        "b/c/a.md",
        "b/skip.md",
        "b2/a.md",
        "b c/a.md",
        "ink/book.json",
        "ink/chapters/0001_a.md",
        "ink/story/drafts/a.md",
    ]);
    work.write(".gitignore", "skip.md");
    let all = work.list().files;
    for under in [
        &["b"][..],
        &["b/c/a.md", "a.md", "b c"],
        &["b/skip.md", "gone/a.md", "../a.md"],
        &["ink/chapters/0001_a.md", "ink/story/drafts"],
        &[],
    ] {
        let wanted = |path: &str| {
            under.iter().any(|under| path == *under || path.starts_with(&format!("{under}/")))
        };
        let expected: Vec<_> = all.iter().filter(|found| wanted(&found.path)).cloned().collect();
        let under: Vec<String> = under.iter().map(|path| path.to_string()).collect();
        assert_eq!(discover(&work.sources(), Some(&under)).unwrap().files, expected, "{under:?}");
    }
}

#[test]
fn volumes_join_into_one_book() {
    let work = work(&[
        "Saga/a.txt",
        "Saga/more/b.txt",
        "海/第一卷/第1章.txt",
        "海/第二卷 北/第1章.txt",
        "Series/Book 1/ch1.md",
        "chapters/01-south/ch1.md",
    ]);
    let files = work.with_settings("join = ['saga/']").list().files;
    let books: Vec<_> = files.iter().map(|found| found.preset.book.as_deref()).collect();
    assert_eq!(books, [Some("chapters"), Some("Saga"), Some("Saga"), None, Some("海"), Some("海")]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_work() {
    let (work, outside) = (work(&["real/a.md", ".store/b.md", ".env"]), work(&["secret.md"]));
    let (root, outside) = (work.folder.path(), outside.folder.path());
    for (link, target) in [
        ("absolute.md", root.join("real/a.md")),
        ("again", "real".into()),
        ("broken.md", "gone.md".into()),
        ("keys.md", ".env".into()),
        ("out", outside.into()),
        ("out.md", outside.join("secret.md")),
        ("real/loop", "..".into()),
        ("shelf", ".store".into()),
        (".store/loop", ".".into()),
    ] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    assert_eq!(work.paths(), ["absolute.md", "real/a.md", "shelf/b.md"]);
    assert!(work.paths().iter().all(|path| work.read(path).unwrap().text == "text"));
    assert_eq!(
        codes(&work.list().problems),
        ["LINK_BROKEN", "PATH_NOT_ALLOWED", "PATH_NOT_ALLOWED", "PATH_NOT_ALLOWED"]
    );
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_even_if_it_was_a_file_when_listed() {
    let work = work(&["a.txt", "b.txt"]);
    let (listed, path) = (work.list().files, work.folder.path().join("a.txt"));
    let read = || {
        inkdex_pipeline::read(&crate::common::open(work.folder.path()), &listed[0], &work.settings)
            .err()
            .unwrap()
    };
    std::fs::remove_file(&path).unwrap();
    assert_eq!(read().code.name(), "FILE_UNREADABLE");
    assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
    assert_eq!(read().code.name(), "NOT_A_REGULAR_FILE");
    assert_eq!(
        (work.paths(), codes(&work.list().problems)),
        (vec!["b.txt".into()], vec!["NOT_A_REGULAR_FILE"])
    );
}

#[test]
fn a_sample_has_one_source_of_each_folder_and_then_the_loose_ones() {
    let work = work(&["a.md", "b.md", "c/x.png", "d/x.png", "d/e/1.md", "d/e/2.md", "f/1.md"]);
    let paths = |most| sample(&work.sources(), most).unwrap().files.into_iter().map(|it| it.path);
    assert_eq!(Vec::from_iter(paths(9)), ["d/e/1.md", "f/1.md", "a.md", "b.md"]);
    assert_eq!(Vec::from_iter(paths(1)), ["d/e/1.md"]);
}
