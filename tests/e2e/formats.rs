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
