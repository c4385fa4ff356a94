//! Books in each layout, through the command line.

mod headings;

use crate::common::{Sandbox, list, pluck};

#[test]
fn index_counts_each_books_chapters_and_points_out_two_drafts() {
    let sandbox = Sandbox::with_files(&[
        ("ink/book.json", r#"{"title": "The Tide Book"}"#),
        ("ink/chapters/0001_Fog.md", "# Chapter 1: Fog\nfog"),
        ("ink/story/snapshots/1/current_state.md", "old"),
        ("saga/one.txt", "Chapter 1\nsalt\nChapter 2\nrope"),
        ("saga/two.txt", "Chapter 1\ntar\nChapter 2\noil"),
        ("tale/ch1.md", "gull"),
        ("tale/ch2.md", "tern"),
        ("tale/Chapter Two (rewrite).md", "skua"),
        ("海/第一卷/第1章.txt", "灯"),
        ("海/第二卷/第1章.txt", "雾"),
        ("inkdex.toml", "\u{feff}join = ['Saga']\r\n"),
    ]);
    let report = sandbox.json(&["index", "."]);
    assert_eq!(pluck(&report["books"], "/title"), ["The Tide Book", "saga", "tale", "海"]);
    let chapters: Vec<_> = list(&report["books"]).iter().map(|book| &book["chapters"]).collect();
    assert_eq!(chapters, [1, 4, 2, 2]);
    assert_eq!(pluck(&report["problems"], "/code"), ["CHAPTER_REPEATED"]);
    assert!(pluck(&report["problems"], "/path") == ["tale/ch2.md"]);
    assert_eq!(report["ignored"], 1);
}

#[test]
fn a_catalogues_number_makes_no_chapter_of_its_folder() {
    let novel = "Chapter 1\nsalt\nChapter 2\nrope";
    let sandbox = Sandbox::with_files(&[
        ("novels/11_fog.txt", novel),
        ("novels/12_gull.txt", "gull"),
        ("novels/13_tide.txt", novel),
        ("sparse/1000_a.txt", "a"),
        ("sparse/2000_b.txt", "b"),
        ("tale/01_a.txt", novel),
        ("tale/12_b.txt", "b"),
        ("tale/40_c.txt", "c"),
        ("tales/41_hollow.txt", "tern"),
        ("tales/932_fall.txt", "skua"),
    ]);
    let books = sandbox.json(&["index", "."])["books"].take();
    let titles =
        ["11_fog", "12_gull", "13_tide", "sparse", "01_a", "tale", "41_hollow", "932_fall"];
    assert_eq!(pluck(&books, "/title"), titles);
}

#[test]
fn chapters_stay_one_book_however_their_files_are_numbered() {
    let sandbox = Sandbox::with_files(&[
        ("dated/20261230-arrival.md", "# Chapter 1\nfog"),
        ("dated/20270102-storm.md", "# Chapter 2\nsalt"),
        ("dated/20270220-wreck.md", "# Chapter 3\ntar"),
        ("padded/001.md", "gull"),
        ("padded/999-epilogue.md", "tern"),
        ("spaced/chapters/101.md", "rope"),
        ("spaced/chapters/305.md", "oil"),
    ]);
    let books = sandbox.json(&["index", "."])["books"].take();
    assert_eq!(pluck(&books, "/path"), ["dated", "padded", "spaced/chapters"]);
}

#[test]
fn a_book_in_a_folder_of_chapters_is_named_by_the_folder_above() {
    let sandbox = Sandbox::with_files(&[
        ("Saltmarsh/02_Chapters/01.md", "fog"),
        ("Saltmarsh/02_Chapters/02.md", "salt"),
        ("灯塔/正文/01.md", "起雾了"),
        ("灯塔/正文/02.md", "涨潮了"),
    ]);
    let books = sandbox.json(&["index", "."])["books"].take();
    assert_eq!(pluck(&books, "/title"), ["Saltmarsh", "灯塔"]);
    assert_eq!(sandbox.run(&["report", "Saltmarsh", "-o", "page.html"]).status, 0);
    assert!(sandbox.read("page.html").contains("<title>Saltmarsh"));
}

#[test]
fn a_chapter_may_have_the_name_of_a_sheet() {
    let sandbox = Sandbox::with_files(&[
        ("a/chapters/00-outline.md", "# Outline\nall"),
        ("a/chapters/01-people.md", "fog"),
        ("a/chapters/02-plot.md", "salt"),
        ("a/outline/02-plot.md", "# Chapter 2\nplan"),
        ("b/01_outline.md", "# Chapter 1\nplan"),
        ("b/02_characters.md", "# Ida\nkeeper"),
        ("b/02 伏笔.txt", "第02章 伏笔\n起雾了"),
    ]);
    let books = sandbox.json(&["index", "."])["books"].take();
    let expected = serde_json::json!([
        {"path": "a/chapters", "title": "a", "chapters": 2},
        {"path": "b", "title": "b", "chapters": 1},
    ]);
    assert_eq!(books, expected);
}

/// Each layout is one book, and lists its files in reading order. A `+` marks a file of two chapters.
#[test]
fn common_layouts_are_one_book_in_reading_order() {
    for layout in [
        &["prologue.md", "chapters/01.md", "chapters/02.md", "epilogue.md"][..],
        &["chapters/01.md", "+chapters/02.md", "chapters/04.md"],
        &["+manuscript/01-02.md", "+manuscript/03-04.md"],
        &["+正文/第一卷.txt", "+正文/第二卷.txt"],
        &["01 Part One/01.md", "02 Part Two/01.md"],
        &["01-第一卷 起/01.txt", "02-第二卷 承/01.txt"],
    ] {
        let (sandbox, mut paths) = (Sandbox::new(), Vec::new());
        for file in layout {
            let (path, first) = (file.trim_start_matches('+'), paths.len() + 1);
            let chapter = |number| format!("Chapter {number}\n\nThe lantern is lit.\n\n");
            let (text, count) = match file.starts_with('+') {
                true => (chapter(first) + &chapter(first + 1), 2),
                false => ("The lantern is lit.".into(), 1),
            };
            sandbox.write(&format!("Salt/{path}"), text);
            paths.extend([path].repeat(count));
        }
        let books = sandbox.json(&["index", "Salt"])["books"].take();
        assert_eq!(pluck(&books, "/title"), ["Salt"], "{layout:?}");
        let last = (paths.len() - 1 - usize::from(layout[0] == "prologue.md")).to_string();
        let found = sandbox.json(&["quote", "Salt", "lantern", "--until-chapter", &last]);
        assert_eq!(pluck(&found["results"], "/evidence/relativePath"), paths[..paths.len() - 1]);
    }
}

#[test]
fn the_outer_of_two_books_is_chosen_without_the_inner() {
    let sandbox = Sandbox::with_files(&[
        ("saga/ch1.md", "The lantern is lit."),
        ("saga/ch2.md", "The lantern burns."),
        ("saga/sequel/ch1.md", "The lantern is lost."),
        ("saga/sequel/afterthoughts.md", "The lantern, the lantern."),
    ]);
    let paths = |key, words: &str| {
        let words: Vec<_> = words.split(' ').chain(["--path", "saga"]).collect();
        let found = sandbox.json(&words);
        let mut paths: Vec<String> =
            pluck(&found[key], "/evidence/relativePath").into_iter().map(String::from).collect();
        paths.sort();
        paths
    };
    assert_eq!(paths("results", "search . lantern").len(), 4);
    assert_eq!(paths("results", "search . lantern --until-chapter 1"), ["saga/ch1.md"]);
    assert_eq!(paths("blocks", "context . lantern"), ["saga/ch1.md", "saga/ch2.md"]);
}
