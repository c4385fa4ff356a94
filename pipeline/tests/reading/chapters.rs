use inkdex_storage::DocumentKind::{self, Chapter, Character, Document, Outline};

use crate::common::{Work, book, novel, prose};

#[track_caller]
fn check(lines: &[&str], pieces: &str) {
    assert_eq!(book("book.txt", novel(lines)).pieces(), pieces, "{lines:?}");
}

#[test]
fn headings_are_found_in_every_form() {
    let long = format!("第三章 {}", "灯".repeat(60));
    for (heading, number) in [
        ("第三章起雾", 3),
        ("　　第 12 章", 12),
        ("第一〇二章 “灯”", 102),
        ("第００３章：雾", 3),
        ("第一二○回：归", 120),
        ("正文 第三回 起雾", 3),
        ("【第三章】起雾", 3),
        ("第十—回 起雾", 11),
        ("第lO回 起雾", 10),
        ("第三章 他回来了。", 3),
        (&long, 3),
        ("chapter.007", 7),
        ("CHAPTER XLIV--THE FOG", 44),
        ("Chapter Twenty-One: Fog", 21),
        ("Chapter the Third", 3),
        ("CHAP. III.", 3),
        ("Chapter\u{a0}3", 3),
        ("**Chapter 3**", 3),
    ] {
        check(&["第二章 灯", heading], &format!("v1-c2 v1-c{number}"));
    }
}

#[test]
fn prose_stays_prose() {
    for line in [
        "第三回合他输了。",
        "第三回合他输了",
        "第三章的内容他忘了",
        "第二封信",
        "第一部分是假的",
        "第五节课",
        "3:2",
        "see Chapter 4",
        "Chapter 3 was the hardest to write.",
        "Part of him wanted to stay.",
        "Prologue to a long war, he thought.",
        "引子弹的人走了",
    ] {
        check(&["第一章 灯", "第二章 雾", line], "v1-c1 v1-c2");
        check(&["A sea story.", line], "-");
    }
    check(&["第二回 灯", "第三回合肥之战", "第四回 雾"], "v1-c2 v1-c3 v1-c4");
}

#[test]
fn prologues_and_extras_are_chapters_without_numbers() {
    let lines = ["灯塔", "楔子", "第一章 灯", "第二章 雾", "尾声", "番外 第1章 雪", "后记"];
    check(&lines, "preface prologue v1-c1 v1-c2 section-1 section-2 matter");
    let story = book(
        "book.txt",
        novel(&["Prologue", "Chapter 1", "Interlude", "Chapter 2", "Epilogue: Home"]),
    );
    assert_eq!(story.pieces(), "prologue v1-c1 section-1 v1-c2 section-2");
    assert!(story.labels()[0].prologue && !story.labels()[1].prologue);
}

#[test]
fn bare_numbers_count_only_in_a_run() {
    check(&["11、起航", "12、归港", "13、灯"], "v1-c11 v1-c12 v1-c13");
    check(&["I", "II", "III"], "v1-c1 v1-c2 v1-c3");
    check(&["One", "Two"], "v1-c1 v1-c2");
    check(&["卷之一 灯", "卷之二 雾"], "v1-c1 v1-c2");
    check(&["12、归港"], "-");
    check(&["7", "1984", "3"], "-");
    check(&["Chapter 1", "I", "II", "Chapter 2", "I", "II", "III"], "v1-c1 v1-c2");
    assert_eq!(book("list.txt", "Shopping\n\n1. Oil\n2. Wicks\n3. Rope\n").pieces(), "-");
    let poem = format!("{}{}{}", prose(9000), novel(&["I.", "II.", "III."]), prose(9000));
    assert_eq!(book("tale.txt", poem).pieces(), "-");
}

#[test]
fn volumes_and_chapters_are_both_kept() {
    check(&["第一卷 南海 第一章 灯", "第二章 雾", "第二卷 北海 第一章 启航"], "v1-c1 v1-c2 v2-c1");
    check(&["Book One, Chapter 1", "Book Two, Chapter 1"], "v1-c1 v2-c1");
    check(&["第一章", "第二章", "第一章", "第二章", "第三章"], "v1-c1 v1-c2 v2-c1 v2-c2 v2-c3");
    check(&["PART I\n\nI", "II", "PART II\n\nI", "II"], "v1-c1 v1-c2 v2-c1 v2-c2");
    check(&["— I —\n\n[ 1 ]", "[ 2 ]", "— II —\n\n[ 3 ]", "[ 4 ]"], "v1-c1 v1-c2 v2-c3 v2-c4");
    let story = book("book.txt", novel(&["第一卷 南海\n第一章 灯", "第二卷 北海", "第二章 雾"]));
    assert_eq!(story.pieces(), "v1-c1 v2 v2-c2");
    assert_eq!(story.titles(), ["第一章 灯", "第二章 雾"]);
    assert_eq!(
        story.labels().iter().map(|label| label.volume).collect::<Vec<_>>(),
        [Some(1), Some(2)]
    );
    assert_eq!(book("book.txt", novel(&["第一章", "第二章"])).labels()[0].volume, None);
}

#[test]
fn a_heading_printed_twice_is_one_chapter() {
    check(&["第一章 灯\n\n第一章 灯", "第二章 雾\n第2章 雾"], "v1-c1 v1-c2");
    let pasted = book("book.txt", novel(&["第一章 灯", "第二章 雾", "第二章 雾", "第三章 雪"]));
    assert_eq!(
        (pasted.pieces().as_str(), pasted.codes()),
        ("v1-c1 v1-c2 v1-c3", vec!["CHAPTER_REPEATED"])
    );
    check(&["Chapter 1", "Chapter 2", "Chapter 2", "Chapter 4"], "v1-c1 v1-c2 v1-c2.2 v1-c4");
}

#[test]
fn a_contents_page_is_not_chapters() {
    let body: String = (1..=3).map(|n| format!("Chapter {n}\n\n{}", prose(8000))).collect();
    for contents in [
        "Contents\n\nPrologue\nChapter 1\nChapter 2\nChapter 3\nEpilogue\n\nFor the keepers.\n\n",
        "Contents\n\nChapter 1. Fog\n  In which it lifts.\n\nChapter 2. Rain\n  And falls.\n\nChapter 3. Snow\n  It stops.\n\n",
        "Contents\n\nPart One\nChapter 1\nChapter 2\nPart Two\nChapter 1\nChapter 2\n\nFor the keepers.\n\n",
    ] {
        let story = book("book.txt", format!("{contents}{body}"));
        assert_eq!(story.pieces(), "preface v1-c1 v1-c2 v1-c3", "{contents}");
        assert!(story.chapters().all(|(_, text)| text.len() > 8000));
    }
    check(&["目录\n第一章 灯\n第二章 雾\n\n第一章 灯", "第二章 雾"], "preface v1-c1 v1-c2");
    check(
        &["Contents\nChapter 1\nChapter 2\nChapter 3\n\nI", "II", "III"],
        "preface v1-c1 v1-c2 v1-c3",
    );
    check(
        &["Chapter 1", "Chapter 2", "Chapter 3", "Index\nChapter 1\nChapter 2\nChapter 3"],
        "v1-c1 v1-c2 v1-c3",
    );
}

#[test]
fn quoted_headings_are_not_chapters() {
    check(
        &["CHAPTER 1.", "CHAPTER 2.", "CHAPTER 3.", "CHAPTER I--by Dora", "CHAPTER 4."],
        "v1-c1 v1-c2 v1-c3 v1-c4",
    );
    check(
        &["Chapter 1", "Chapter 2", "Chapter 3", "Chapter 4", "Chapter 5", "CHAP. 375."],
        "v1-c1 v1-c2 v1-c3 v1-c4 v1-c5",
    );
    check(&["Chapter 1", "Chapter 2", "Chapter 3", "Chapter 2:\na misprint"], "v1-c1 v1-c2 v1-c3");
}

#[test]
fn long_text_without_headings_gets_made_up_parts() {
    let story = book("book.txt", prose(2 << 20));
    assert!(story.documents().all(|(document, text)| {
        document.chapter.as_ref().is_some_and(|label| label.made_up) && text.len() < 40_000
    }));
    assert_eq!(story.codes(), ["CHAPTERS_MADE_UP"]);
}

#[test]
fn titles_alone_divide_a_long_book() {
    let titles = ["THE SISTERS", "AN ENCOUNTER", "THE HARBOUR", "THE RETURN"];
    let text =
        |mark: &str| titles.map(|title| format!("{mark}{title}\n\n{}", prose(20_000))).concat();
    assert_eq!(book("tales.txt", text("")).titles(), titles);
    assert_eq!(book("tales.md", format!("# Tales\n\n{}", text("## "))).titles(), titles);
}

#[test]
fn the_works_own_pattern_wins() {
    let work = Work::new(&[
        ("odd.txt", &novel(&["~ Tide 4 ~", "Chapter 9", "~ tide\u{a0}five ~"])),
        ("plain.txt", &novel(&["Chapter 1", "Chapter 2"])),
    ]);
    let work = work.with_settings(r"chapter_pattern = '^~ Tide (\w+)'");
    assert_eq!(work.read("odd.txt").unwrap().pieces(), "v1-c4 v1-c5");
    assert_eq!(work.read("plain.txt").unwrap().pieces(), "v1-c1 v1-c2");
    let unnumbered = Work::new(&[("a.txt", &novel(&["@ Fog", "@ Rain"]))])
        .with_settings("chapter_pattern = '^@'");
    assert_eq!(unnumbered.read("a.txt").unwrap().pieces(), "section-1 section-2");
}

#[test]
fn markdown_is_a_book_only_if_it_is_headed_as_one() {
    for (lines, pieces) in [
        (&["# Tides", "## Chapter 1", "### 1", "## Chapter 2"][..], "preface v1-c1 v1-c2"),
        (&["# 第一章 灯", "```\n# 第二章 假\n```", "# 第二章 雾"], "v1-c1 v1-c2"),
        (&["第一章 灯", "第二章 雾"], "v1-c1 v1-c2"),
        (&["# Setup", "## 1. Install", "## 2. Run", "## 3. Test"], "-"),
        (&["# Guide", "## Part 1", "## Part 2"], "-"),
        (&["# Mara", "## Chapter 3", "## Chapter 17", "## Chapter 40"], "-"),
        (&["# Subchapters", "## Chapters of life"], "-"),
        (&["---\ntype: concept\n---\n# Fog", "## Chapter 1", "## Chapter 2"], "-"),
    ] {
        assert_eq!(book("page.md", novel(lines)).pieces(), pieces, "{lines:?}");
    }
}

#[test]
fn kinds_come_from_the_path_in_the_work_and_from_front_matter() {
    let cases: [(&str, &str, DocumentKind, Option<u32>); 19] = [
        ("ch1.md", "text", Chapter, Some(1)),
        ("Chapter-Twelve.TXT", "text", Chapter, Some(12)),
        ("第3章.md", "text", Chapter, Some(3)),
        ("001.md", "text", Chapter, Some(1)),
        ("02 - Fog.md", "# Chapter 1: Fog", Chapter, Some(1)),
        ("ch3-final.md", "text\n\n1\n\ntext\n\n2\n\ntext", Chapter, Some(3)),
        ("tides_ch04.txt", "text", Chapter, Some(4)),
        ("fog.txt", "\n第五章 雾\ntext", Chapter, Some(5)),
        ("chapters/fog.md", "text", Chapter, None),
        ("fog.md", "---\ntype: chapter\nchapter: 6\n---\ntext", Chapter, Some(6)),
        ("chapters/README.md", "text", Document, None),
        ("2026-03-01.md", "text", Document, None),
        ("202603011200 idea.md", "text", Document, None),
        ("subchapter-notes.md", "text", Document, None),
        ("001-use-oil.md", "---\ntype: decision\n---\ntext", Document, None),
        ("characteristics.md", "text", Document, None),
        ("02_Characters/mara.md", "## Chapter 1\na\n## Chapter 2\nb", Character, None),
        ("mara.md", "---\nType: Character\n---\n", Character, None),
        ("大纲.txt", "第一章\n灯\n第二章\n雾", Outline, None),
    ];
    for (path, text, kind, number) in cases {
        let documents = book(path, text).reading.documents;
        let [(_, document)] = &documents[..] else { panic!("{path}: {documents:?}") };
        assert_eq!(
            (document.kind, document.chapter.as_ref().and_then(|label| label.number)),
            (kind, number),
            "{path}"
        );
    }
    assert_eq!(book("第二卷 北海/第1章.txt", "text").labels()[0].volume, Some(2));
}

#[test]
fn a_book_cut_after_a_chapter_keeps_its_first_chapters() {
    let mut random = fastrand::Rng::with_seed(3);
    let forms: [fn(u32) -> String; 4] = [
        |n| format!("第{n}章 灯"),
        |n| format!("Chapter {n}"),
        |n| format!("## Chapter {n}: Fog"),
        |n| format!("第{n}回起雾"),
    ];
    for round in 0..60 {
        let (mut text, mut ends, mut number) = (prose(random.usize(..300)), Vec::new(), 0);
        for _ in 0..random.u32(2..12) {
            number = if number > 2 && random.u8(..5) == 0 { 1 } else { number + 1 };
            text += &format!("{}\n\n{}", forms[round % 4](number), prose(random.usize(..4000)));
            if random.bool() {
                text += &novel(&["1", "2", "see Chapter 4"]);
            }
            ends.push(text.len());
        }
        let path = if round % 4 == 2 { "book.md" } else { "book.txt" };
        let whole = book(path, &text);
        let pieces = |book: &crate::common::Book| -> Vec<_> {
            book.chapters().map(|(document, text)| (document.piece.clone(), text.len())).collect()
        };
        assert_eq!(whole.labels().len(), ends.len(), "round {round}");
        for (count, end) in (1..).zip(ends) {
            assert_eq!(pieces(&book(path, &text[..end])), pieces(&whole)[..count], "round {round}");
        }
    }
}

#[test]
fn a_number_too_large_to_count_on_from_is_no_number() {
    let volumes = book("a.txt", novel(&["Book 4294967295, Chapter 1", "Book 2, Chapter 1"]));
    assert_eq!(volumes.pieces(), "v1-c1 v2-c1");
    let text = novel(&["~ 1", "~ 4294967295", "~ 3"]);
    let work = Work::new(&[("a.txt", &text)]).with_settings(r"chapter_pattern = '^~ (\d+)'");
    assert_eq!(work.read("a.txt").unwrap().pieces(), "v1-c1 section-1 v1-c3");
}
