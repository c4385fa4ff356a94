//! Which files are chapters, and in what order.

use super::{DESERT, HARBOUR, LISTS, chapter, story};
use crate::common::{Sandbox, pluck};

/// Writes a story to each file, and expects these chapters in this order. `+` joins scenes.
#[track_caller]
fn check(chapters: &[&str], others: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_files(others);
    for (path, seed) in chapters.iter().flat_map(|chapter| chapter.split('+')).zip(100..) {
        if !sandbox.root.join(path).exists() {
            sandbox.write(path, story(HARBOUR, seed));
        }
    }
    let layout = sandbox.layout();
    assert_eq!(layout.chapters(), chapters);
    assert_eq!(layout.0.get("diagnostics"), None);
    sandbox
}

#[test]
fn a_folder_of_scenes_is_one_chapter() {
    check(&["Chapter 1/Scene 1.md+Chapter 1/Scene 2.md", "Chapter 2/Scene 1.md"], &[]);
    check(&["ch01/scenes/a.md+ch01/scenes/b.md", "ch02/scenes/a.md"], &[("ch01/beats.md", LISTS)]);
    check(
        &["第2章-雨/正文.md", "第3-雾/正文.md", "第10章-潮/正文.md"],
        &[("第2章-雨/概要.md", LISTS)],
    );
    check(&["ch1-scene1.md+ch1-scene2.md", "ch2-scene1.md"], &[]);
    let numbered = ["manuscript/01-ebb/1.md+manuscript/01-ebb/2.md", "manuscript/02-flood/1.md"];
    check(&[&numbered[..], &["manuscript/03-slack/1.md"]].concat(), &[]);
}

#[test]
fn pieces_and_interludes_follow_their_chapter_and_are_no_repeats() {
    check(&["06-dawn.md", "07-wednesdays.md", "07b-ferry.md", "08-lamp.md"], &[]);
    check(&["ch2-tide.md", "ch2.5-rest.md", "ch3-wreck.md"], &[]);
    check(&["第1章.md", "第2章（上）.md", "第2章（下）.md", "第3章.md", "番外1.md"], &[]);
    check(&["正文/第1章.md", "正文/第2章.md", "正文/番外/第1章.md"], &[]);
}

#[test]
fn stated_numbers_outrank_names() {
    let stated = |key: &str, seed| format!("---\n{key}: {seed}\n---\n{}", story(HARBOUR, seed));
    for key in ["chapter", "order"] {
        let (first, second) = (stated(key, 1), stated(key, 2));
        let files = [("chapters/weir.md", &*first), ("chapters/bell.md", &second)];
        check(&["chapters/weir.md", "chapters/bell.md"], &files);
    }
    check(
        &["the-prologue.md", "Chapter 1.md", "Chapter 2.md", "ch3.md"],
        &[("the-prologue.md", "# Prologue\nShe ran.")],
    );
    check(
        &["chapters/weir.md", "chapters/ashes.md"],
        &[("chapters/ashes.md", "# Epilogue\nShe slept.")],
    );
}

#[test]
fn names_that_count_up_are_chapters() {
    check(&["Day 1.md", "Day 2.md", "Day 3.md", "Day 10.md"], &[("ideas.md", LISTS)]);
    let (first, misnumbered) = (chapter(1), chapter(7));
    check(
        &["SB01.md", "SB02.md", "SB03.md", "SB04.md"],
        &[("SB01.md", &first), ("SB02.md", &misnumbered)],
    );
}

#[test]
fn a_run_of_any_numerals_is_chapters() {
    check(&["1.1.txt", "1.2.txt", "1.10.txt", "2.1.txt"], &[]);
    let volume = ["第一卷/1.1.txt", "第一卷/1.2.txt", "第一卷/1.3.txt"];
    check(&volume, &[(volume[1], LISTS), ("第一卷大纲.txt", &(chapter(1) + &chapter(2)))]);
    check(&["s01e01.md", "s01e02.md", "s02e01.md"], &[]);
    check(&["1渡口.txt", "2夜雨.txt", "3归港.txt"], &[]);
    check(&["one.md", "two.md", "three.md", "four.md"], &[]);
    check(&["I - Ebb.md", "II - Flood.md", "III - Slack.md"], &[]);
    let diary = Sandbox::new();
    (1..=4).for_each(|day| diary.write(&format!("01-0{day}.md"), story(HARBOUR, day)));
    assert_eq!(diary.layout().books(), []);
}

#[test]
fn parts_that_each_count_from_one_are_one_book() {
    for [first, second] in [["Arc 1 - Ebb", "Arc 2 - Flood"], ["第一幕", "第二幕"]] {
        let files = [(first, 1), (first, 2), (second, 1), (second, 2)];
        let paths = files.map(|(part, number)| format!("{part}/ch{number}.md"));
        check(&paths.each_ref().map(String::as_str), &[]);
    }
    check(&["Part 1/Mill.md", "Part 1/Weir.md", "Part 2/Barn.md"], &[]);
    check(&["1-第一章.md", "2-第二章.md", "3-第一章.md", "4-第二章.md"], &[]);
}

#[test]
fn dated_folders_are_one_book_unless_they_repeat_each_other() {
    let days = ["2024-11-01", "2024-11-02", "2024-11-05"];
    let paths = days.map(|day| format!("{day}/ch1.md"));
    check(&paths.each_ref().map(String::as_str), &[]);

    let backups = Sandbox::new();
    days.iter().for_each(|day| backups.write_chapters(&format!("{day}/ch{{}}.md"), 1..=2));
    assert_eq!(backups.layout().books(), [("2024-11-05", 2)]);
}

#[test]
fn a_chapter_with_numbered_sections_stays_among_its_neighbours() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("ch{}.md", 1..=4);
    let section = |it: u64| format!("## Chapter 2.{it}\n\n{}", story(HARBOUR, 20 + it));
    sandbox.write("ch2.md", format!("A note to self.\n\n{}{}", section(1), section(2)));
    assert_eq!(sandbox.layout().chapters(), ["ch1.md", "ch2.md", "ch2.md", "ch3.md", "ch4.md"]);
}

#[test]
fn notes_that_read_like_the_story_are_no_chapter_among_numbered_ones() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("chapters/ch{}.md", 1..=8);
    sandbox.write("chapters/lore-of-the-coast.md", story(HARBOUR, 20));
    sandbox.write("chapters/the-plan.md", format!("# Epilogue\n\n{}", story(HARBOUR, 21)));
    let layout = sandbox.layout();
    assert_eq!(layout.role("chapters/lore-of-the-coast.md"), "notes");
    assert_eq!(layout.chapters()[8..], ["chapters/the-plan.md"]);
}

#[test]
fn matter_and_notes_among_the_chapters_are_no_chapters() {
    let others = [
        ("chapters/00-dedication.md", "For those at sea."),
        ("chapters/part-01-ebb.md", "# Part One"),
        ("chapters/AboutTheAuthor.md", "She was born inland."),
        ("chapters/ch2-summary.md", LISTS),
        ("chapters/progress.md", LISTS),
        ("so-far.md", "- Chapter 1: she had rowed\n- Chapter 2: he was gone\n"),
        ("chapters/ch3.md", "- they reach the weir\n- the boat sinks\n"),
    ];
    let layout =
        check(&["chapters/ch1.md", "chapters/ch2.md", "chapters/ch3.md"], &others).layout();
    let roles: Vec<_> = others[..5].iter().map(|(path, _)| layout.role(path)).collect();
    assert_eq!(roles, ["manuscript", "manuscript", "manuscript", "notes", "commentary"]);
}

#[test]
fn a_chapter_that_ends_with_its_heading_is_one() {
    let ended =
        format!("第一章 渡口\n\n{}\n（第一章完）\n", "陆青到了渡口，他等了一夜。\n".repeat(40));
    check(&["渡口.txt", "第二章.txt"], &[("渡口.txt", &ended)]);
    let misnumbered = ended.replacen("第一章", "第二章", 1);
    check(&["第一章.txt", "第二章.txt"], &[("第二章.txt", &misnumbered)]);
}

#[test]
fn a_chapter_that_keeps_its_old_heading_is_one() {
    let moved = format!("# Chapter 7\n\nMoved on Tuesday.\n\n{}", chapter(5));
    check(&["ch6.md", "ch7.md", "ch8.md"], &[("ch7.md", &moved)]);
}

#[test]
fn numbered_plans_and_a_short_guide_to_the_parts_are_no_books() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("chapters/ch{}.md", 1..=6);
    for part in 1..=3 {
        sandbox.write(&format!("stage {part} plan.md"), story(DESERT, 20 + part));
    }
    let part = |it| format!("Chapter {it}\n\nHere she was lost, and he had gone.\n\n");
    sandbox.write("guide.txt", (1..=3).map(part).collect::<String>());
    assert_eq!(sandbox.layout().books(), [("chapters", 6)]);
}

#[test]
fn numbering_that_runs_on_joins_files_and_folders() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("saga/sea/ch{}.md", 1..=2);
    sandbox.write_chapters("saga/land/ch{}.md", 3..=4);
    sandbox.write("saga/air.md", chapter(5) + &chapter(6));
    let chapters = ["sea/ch1.md", "sea/ch2.md", "land/ch3.md", "land/ch4.md", "air.md", "air.md"];
    assert_eq!(sandbox.layout().chapters(), chapters.map(|path| format!("saga/{path}")));

    let sandbox = Sandbox::new();
    sandbox.write("Part 1.md", chapter(1) + &chapter(2));
    sandbox.write(
        "Part 2.md",
        format!("# Chapter 1\n\n{}", story(HARBOUR, 9)) + &chapter(2).replace("rope", "tar"),
    );
    assert_eq!(sandbox.layout().books(), [(".", 4)]);
}

#[test]
fn a_list_of_the_files_gives_the_order_and_the_current_state() {
    let contents = "# Contents\n\n1. [[Wet sacks]]\n2. [[At the weir]]\n3. [[Market day]]\n";
    check(&["Wet sacks.md", "At the weir.md", "Market day.md"], &[("Contents.md", contents)]);

    let chapters = ["chapters/weir.md", "chapters/mill.md", "chapters/barn.md"];
    check(&chapters, &[("build.txt", "cover\nweir.md\nmill.md\nbarn.md\n")]);

    let table = "| 1 | `text/sea_ch1.md` |\n| 2 | `text/sea_ch2.md` |\n| 3 | `text/ch1.md` |\n";
    let others = [("status.md", table), ("text/ch1_final.md", "# Chapter 1\nShe had gone.")];
    let sandbox = check(&["text/sea_ch1.md", "text/sea_ch2.md", "text/ch1.md"], &others[..1]);
    sandbox.write(others[1].0, others[1].1);
    assert_eq!(sandbox.layout().role("text/ch1_final.md"), "copy");
}

#[test]
fn a_tools_manifest_gives_parts_chapters_and_scenes() {
    let longform = |scenes: &str| {
        format!(
            "---\nlongform:\n  format: scenes\n  title: Barley Road\n  sceneFolder: /\n  scenes:\n{scenes}---\n"
        )
    };
    let flat = longform("    - Wet sacks\n    - At the weir\n");
    let sandbox = check(&["Wet sacks.md", "At the weir.md"], &[("Index.md", &flat)]);
    assert_eq!(pluck(&sandbox.layout().0["books"], "/title"), ["Barley Road"]);

    let nested =
        longform("    - Chapter 1\n    - - Weir\n      - Mill\n    - Chapter 2\n    - - Barn\n");
    check(&["Weir.md+Mill.md", "Barn.md"], &[("Index.md", &nested)]);

    let sides =
        longform("    - North\n    - - Mile 1\n      - Mile 2\n    - South\n    - - Mile 3\n");
    check(
        &["Mile 1.md", "Mile 2.md", "Mile 3.md"],
        &[("Index.md", &sides), ("North.md", ""), ("South.md", "")],
    );
}

#[test]
fn nothing_outside_an_inkos_books_chapters_is_a_chapter() {
    let (first, second) = (chapter(1), chapter(2));
    let others =
        [("book.json", "{}"), ("export/all.md", &(first.clone() + &second)), ("ch9.md", &first)];
    check(&["chapters/0001_Ebb.md", "chapters/0002_Flood.md"], &others);
}
