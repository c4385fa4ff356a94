//! Which files are chapters, and in what order.

use super::{HARBOUR, LISTS, chapter, story};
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
