//! Books in each layout, through the command line.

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
    assert_eq!(chapters, [1, 4, 3, 2]);
    assert_eq!(pluck(&report["problems"], "/code"), ["CHAPTER_REPEATED"]);
    assert!(pluck(&report["problems"], "/message")[0].contains("tale/ch2.md"));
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
