use crate::common::{Work, codes};

/// Each file of the work as `path kind`, for a work whose files are all in `book`.
fn kinds(work: &Work, book: &str) -> Vec<String> {
    let describe = |found: inkdex_pipeline::Found| {
        assert_eq!(found.preset.book.as_deref(), Some(book));
        let kind = work.read(&found.path).expect("a readable file").reading.documents[0].1.kind;
        format!("{} {}", found.path[book.len()..].trim_start_matches('/'), kind.name())
    };
    work.list().files.into_iter().map(describe).collect()
}

fn project(book: &str, files: &[(&str, &str)]) -> Work {
    let work = Work::new(&[("inkos.json", "{}"), (".env", "KEY=1")]);
    let history = [
        "story/snapshots/1/current_state.md",
        "story/runtime/a.md",
        "story/drafts/a.md",
        "chapters/.versions/0001/a.md",
    ];
    let common = [
        ("book.json", r#"{"title": "Tides"}"#),
        ("chapters/0001_雾.md", "# 第1章 雾\n## 第2章 假\ntext"),
    ];
    for (path, text) in history.map(|path| (path, "old")).iter().chain(&common).chain(files) {
        work.write(format!("{book}/{path}").trim_start_matches('/'), text);
    }
    work
}

#[test]
fn the_legacy_layout_is_read_from_the_project_or_from_the_book() {
    let names = [
        "story_bible",
        "volume_outline",
        "character_matrix",
        "current_state",
        "pending_hooks",
        "style_guide",
    ];
    let paths = names.map(|name| format!("story/{name}.md"));
    for book in ["books/tides", ""] {
        let work = project(book, &paths.each_ref().map(|path| (path.as_str(), "text")));
        assert_eq!(
            kinds(&work, book),
            [
                "book.json document",
                "chapters/0001_雾.md chapter",
                "story/character_matrix.md character",
                "story/current_state.md state",
                "story/pending_hooks.md foreshadow",
                "story/story_bible.md outline",
                "story/style_guide.md document",
                "story/volume_outline.md outline",
            ]
        );
    }
}

#[test]
fn the_newer_files_win_over_pointers_and_leftovers() {
    let work = project(
        "books/tides",
        &[
            ("story/outline/story_frame.md", "frame"),
            ("story/story_bible.md", "# Story Bible (compat pointer)\nframe"),
            ("story/book_rules.md", "# 本书规则（兼容指针）"),
            ("story/character_matrix.md", "## Mara"),
            ("story/roles/主要角色/Mara.md", "# Core_Tags\nbrave"),
            ("story/roles/major/Mara.md", "# Core_Tags\r\nbrave"),
            ("story/state/hooks.json", r#"{"hooks": []}"#),
            ("story/state/manifest.json", "{}"),
        ],
    );
    assert_eq!(
        kinds(&work, "books/tides")[2..],
        [
            "story/character_matrix.md document",
            "story/outline/story_frame.md outline",
            "story/roles/主要角色/Mara.md character",
            "story/state/hooks.json foreshadow",
        ]
    );
    let read = |path: &str| work.read(&format!("books/tides/{path}")).unwrap();
    assert_eq!(read("story/roles/主要角色/Mara.md").reading.title, "Mara");
    assert_eq!(read("book.json").reading.title, "Tides");
    assert_eq!(
        (read("chapters/0001_雾.md").titles(), read("chapters/0001_雾.md").labels()[0].number),
        (vec!["第1章 雾"], Some(1))
    );

    work.write("books/tides/story/roles/major/Mara.md", "timid");
    work.write("books/tides/story/state/hooks.json", "{");
    assert_eq!(codes(&work.list().problems), ["INKOS_ROLE_ALIAS_CONFLICT"]);
    assert_eq!(read("story/roles/major/Mara.md").text, "timid");
    assert_eq!(read("story/state/hooks.json").codes(), ["INKOS_JSON_INVALID"]);
}

#[test]
fn a_migrated_book_is_read_once() {
    let work = project("books/tides", &[]);
    work.write("works/tides/work.json", r#"{"version": 2, "profileId": "longform-novel"}"#);
    work.write("works/tides/source/chapters/0001_Fog.md", "# Chapter 1: Fog");
    work.write("works/tides/revisions/1/0001_Fog.md", "old");
    assert_eq!(kinds(&work, "works/tides/source"), ["chapters/0001_Fog.md chapter"]);
    assert_eq!(codes(&work.list().problems), ["INKOS_BOOK_MIGRATED"]);
}

#[test]
fn the_files_are_trusted_and_gaps_are_reported() {
    let index = format!(
        "[{}]",
        (1..=6).map(|n| format!(r#"{{"number": {n}}}"#)).collect::<Vec<_>>().join(",")
    );
    let work = project(
        "",
        &[
            ("chapters/0002_b.md", "b"),
            ("chapters/0005_e.md", "e"),
            ("chapters/index.json", &index),
        ],
    );
    let listing = work.list();
    assert_eq!((listing.files.len(), codes(&listing.problems)), (4, vec!["INKOS_CHAPTER_GAP"]));
    assert!(listing.problems[0].message.contains("no file for 3-4, 6;"));
}
