//! One story with its apparatus is one book; a series or a library is several.

use super::{DESERT, HARBOUR, LISTS, chapter, story};
use crate::common::{Sandbox, pluck, text};

#[test]
fn one_story_with_its_apparatus_is_one_book() {
    let sandbox = Sandbox::with_files(&[
        ("people/edda.md", "# Edda\n\n- age: 31\n"),
        ("world/tides.md", "The tide turns twice a day."),
        ("outline.md", LISTS),
        ("README.md", "A novel."),
        ("x/verdicts.md", "- verdict: revise\n- score: 6\n- issues: pacing\n"),
    ]);
    // Only what the files hold tells these folders apart.
    sandbox.write_chapters("m/ch{}.md", 1..=6);
    sandbox.write_chapters("k/ch{}.md", 1..=3);
    sandbox.write("all.md", (1..=6).map(chapter).collect::<String>());
    sandbox.write("loose.md", story(HARBOUR, 2));
    for number in 1..=6 {
        sandbox.write(&format!("q/ch{number}.md"), LISTS);
        sandbox.write(&format!("reviews/ch{number}.md"), LISTS);
        sandbox.write(&format!("beats/ch{number}.md"), LISTS);
    }
    (3..=4).for_each(|it| sandbox.write(&format!("z/ch{it}.md"), story(HARBOUR, 50 + it)));
    let layout = sandbox.layout();
    assert_eq!(layout.books(), [("m", 6)]);
    for (role, paths) in [
        ("notes", &["people/edda.md", "world/tides.md", "q/ch1.md"][..]),
        ("plan", &["outline.md", "beats/ch2.md"]),
        ("commentary", &["README.md", "x/verdicts.md", "reviews/ch3.md"]),
        ("copy", &["k/ch1.md", "all.md", "loose.md", "z/ch3.md"]),
    ] {
        paths.iter().for_each(|path| assert_eq!(layout.role(path), role, "{path}"));
    }
    let printed = sandbox.run(&["layout", "."]).stdout;
    assert!(printed.contains("m has the same text, and it has more chapters"), "{printed}");
    assert!(printed.contains("     6  Chapter 6  m/ch6.md"), "{printed}");
}

#[test]
fn the_line_that_is_offered_overrules_the_choice() {
    for (current, other) in
        [("revised", "drafts"), ("draft-2", "draft-1"), ("", "old"), ("text", "")]
    {
        let sandbox = Sandbox::new();
        let path = |folder: &str| format!("{folder}/ch{{}}.md").trim_start_matches('/').to_owned();
        sandbox.write_chapters(&path(current), 1..=3);
        sandbox.write_chapters(&path(other), 1..=if other.is_empty() { 2 } else { 3 });
        let shown = |folder: &'static str| if folder.is_empty() { "." } else { folder };
        let layout = sandbox.layout();
        assert_eq!(layout.books(), [(shown(current), 3)]);
        sandbox.write("inkdex.toml", text(&layout.0["passedOver"][0]["overrule"]));
        let layout = sandbox.layout();
        assert_eq!(pluck(&layout.0["books"], "/path"), [shown(other)]);
        assert_eq!(layout.role(&path(current).replace("{}", "1")), "copy");
    }
}

#[test]
fn a_rewrite_that_has_just_begun_outranks_the_archive() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("archive/first/ch{}.md", 1..=9);
    (1..=2).for_each(|it| sandbox.write(&format!("manuscript/ch{it}.md"), story(HARBOUR, 20 + it)));
    assert_eq!(sandbox.layout().books(), [("manuscript", 2)]);
}

#[test]
fn of_two_states_of_a_chapter_one_counts() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("ch{}.md", 1..=3);
    sandbox.write("Backup of ch1.md", chapter(1));
    sandbox.write("ch2_v2.md", story(HARBOUR, 40));
    sandbox.write("ch3 (1).md", chapter(3));
    let layout = sandbox.layout();
    assert_eq!(layout.chapters(), ["ch1.md", "ch2_v2.md", "ch3.md"]);
    assert_eq!(pluck(&layout.0["diagnostics"], "/code"), ["CHAPTER_REPEATED"; 3]);
    sandbox.write("inkdex.toml", "roles.\"ch2_v2.md\" = \"copy\"");
    assert_eq!(sandbox.layout().chapters(), ["ch1.md", "ch2.md", "ch3.md"]);
}

#[test]
fn several_tries_at_each_chapter_are_not_more_chapters() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("ebb/ch{}.md", 1..=3);
    sandbox.write_chapters("ebb/tries/ch{}-plain.md", 1..=3);
    for (voice, seed) in [("lyric", 10), ("terse", 20), ("warm", 30)] {
        let path = |number| format!("ebb/tries/ch{number}-{voice}.md");
        (1..=3).for_each(|it| sandbox.write(&path(it), story(HARBOUR, seed + it)));
    }
    assert_eq!(sandbox.layout().books(), [("ebb", 3)]);
}

#[test]
fn a_draft_is_a_copy_whatever_its_title_ends_with() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("ch{}.md", 1..=1);
    sandbox.write("ch2-draft.md", format!("# 第2章 渡口\n\n{}", story(HARBOUR, 20)));
    sandbox.write("ch2-final.md", format!("# 第2章 风雨之中\n\n{}", story(HARBOUR, 21)));
    assert_eq!(sandbox.layout().chapters(), ["ch1.md", "ch2-final.md"]);
}

#[test]
fn a_translation_may_keep_the_names_and_short_cards_are_notes() {
    let sandbox = Sandbox::new();
    for number in 1..=3 {
        sandbox.write(&format!("text/ch{number}.md"), story(HARBOUR, number));
        sandbox.write(&format!("text_de/ch{number}.md"), story(HARBOUR, 10 + number));
        let card = "Here Edda said that she had met Tobin, and he was with Marsh.";
        sandbox.write(&format!("cards/ch{number}.md"), card);
    }
    let layout = sandbox.layout();
    assert_eq!(layout.books(), [("text", 3)]);
    assert_eq!(["text_de/ch1.md", "cards/ch1.md"].map(|it| layout.role(it)), ["copy", "notes"]);
}

#[test]
fn a_series_is_several_books_that_share_their_notes() {
    for books in [["Book One", "Book Two"], ["Ebb/chapters", "Flood/chapters"]] {
        let sandbox = Sandbox::with_files(&[("characters.md", "## Edda\nAliases: Eddie\n")]);
        for (book, seed) in books.into_iter().zip([10, 20]) {
            (1..=3).for_each(|it| {
                sandbox.write(&format!("{book}/ch{it}.md"), story(HARBOUR, seed + it))
            });
        }
        // One file of both does not make them one book.
        let both = [11, 12, 13, 21, 22, 23].iter().zip(1..);
        let both =
            both.map(|(&seed, number)| format!("# Chapter {number}\n\n{}", story(HARBOUR, seed)));
        sandbox.write("build/omnibus.md", both.collect::<String>());
        assert_eq!(sandbox.layout().books(), books.map(|book| (book, 3)));
        for book in books {
            let cast = sandbox.json(&["cast", ".", "--path", book]);
            assert!(cast["results"].to_string().contains("Eddie"), "{book}");
        }
    }
}

#[test]
fn sources_and_translations_are_no_books_of_a_project() {
    let sandbox = Sandbox::new();
    sandbox.write_chapters("chapters/ch{}.md", 1..=3);
    let desert = |it: u64| format!("Chapter {it}\n\n{}", story(DESERT, 70 + it));
    sandbox.write("research/dunes.txt", (1..=9).map(desert).collect::<String>());
    sandbox.write(
        "tides.md",
        format!("# Tides\n\n{}", "Some facts of the tides and ships.\n\n".repeat(5_000)),
    );
    (1..=3).for_each(|it| {
        sandbox.write(&format!("translations/第{it}章.md"), "她到了渡口，他等了一夜。\n")
    });
    let layout = sandbox.layout();
    assert_eq!(layout.books(), [("chapters", 3)]);
    let roles =
        ["research/dunes.txt", "tides.md", "translations/第1章.md"].map(|it| layout.role(it));
    assert_eq!(roles, ["notes", "notes", "copy"]);
}

#[test]
fn a_library_keeps_every_book_and_hides_nothing() {
    let book = |people| {
        (1..=3).map(|it| format!("Chapter {it}\n\n{}", story(people, it))).collect::<String>()
    };
    let desert = book(DESERT).replace("the ", "one ").replace(" and ", " or ");
    let sandbox = Sandbox::with_files(&[
        ("dunes.txt", &desert),
        ("harbour.txt", &book(HARBOUR)),
        ("old/harbour.txt", &book(HARBOUR)),
        ("reviews.md", "- a quayside tale\n"),
    ]);
    let layout = sandbox.layout();
    assert_eq!(layout.0["shape"], "library");
    assert_eq!(layout.books(), [("dunes.txt", 3), ("harbour.txt", 3), ("old/harbour.txt", 3)]);
    assert_eq!(
        pluck(&sandbox.json(&["search", ".", "quayside"])["results"], "/evidence/relativePath"),
        ["reviews.md"]
    );
}

#[test]
fn settings_name_a_manuscript_that_nothing_else_would() {
    let sandbox = Sandbox::with_files(&[(
        "inkdex.toml",
        "manuscript = ['Pieces']\n[roles]\n'ch1.md' = 'plan'",
    )]);
    sandbox.write("pieces/ash.md", story(HARBOUR, 1));
    sandbox.write("pieces/birch.md", story(HARBOUR, 2));
    sandbox.write("ch1.md", chapter(3));
    let layout = sandbox.layout();
    assert_eq!(layout.chapters(), ["pieces/ash.md", "pieces/birch.md"]);
    assert_eq!(layout.role("ch1.md"), "plan");
}

#[test]
fn every_novel_that_a_tool_lists_is_a_book() {
    let (sandbox, mut items) = (Sandbox::new(), String::new());
    for (handle, text) in [("a", story(HARBOUR, 1)), ("b", LISTS.to_owned())] {
        items += &format!(
            "<item handle='r{handle}' type='ROOT' class='NOVEL'><name>Tale {handle}</name></item>\
             <item handle='{handle}' parent='r{handle}' type='FILE'><meta heading='H2'/></item>"
        );
        sandbox.write(&format!("content/{handle}.nwd"), format!("## Opening\n\n{text}"));
    }
    sandbox.write("nwProject.nwx", format!("<content>{items}</content>"));
    assert_eq!(pluck(&sandbox.layout().0["books"], "/title"), ["Tale a", "Tale b"]);
}
