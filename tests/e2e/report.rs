//! `inkdex report`.

use crate::common::Sandbox;

#[test]
fn a_novel_s_report_shows_evidence_and_keeps_markup_as_text() {
    let sandbox = Sandbox::with_fixture("story");
    sandbox.write(
        "story/saltmarsh/ch9.md",
        "# Chapter 9: <script>alert(1)</script>\n\nNora <img src=x> slept.\n",
    );
    assert_eq!(sandbox.run(&["report", "story/saltmarsh", "-o", "out.html"]).status, 0);
    let page = sandbox.read("out.html");
    for part in [
        "Nora Quill, chapter 9: 1×",
        "<mark>Nora</mark> &lt;img src=x&gt; slept.",
        "ch2.md:",
        "The brass key",
        "Nora Quill and Tobias Reed share 5 passages",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains("http:"));
    assert!(page.contains("popovertarget=\"e"));
    for target in page.split("popovertarget=\"e").skip(1).filter_map(|it| it.split('"').next()) {
        assert!(page.contains(&format!("id=\"e{target}\"")), "panel {target} is missing");
    }
}

#[test]
fn a_report_is_of_one_book_in_its_language_and_overwrites_no_source() {
    let sandbox = Sandbox::with_fixture("story");
    let refused = sandbox.run(&["report", "story", "-o", "out.html"]);
    assert!(
        refused.status == 2 && refused.stderr.contains("path: saltmarsh"),
        "{}",
        refused.stderr
    );
    assert_eq!(sandbox.run(&["report", "story", "--path", "wugang", "-o", "out.html"]).status, 0);
    assert!(sandbox.read("out.html").contains("<h2>人物出场</h2>"));
    assert_eq!(
        sandbox.run(&["report", "story/saltmarsh", "-o", "story/saltmarsh/ch1.md"]).status,
        2
    );
}

#[test]
fn a_vault_s_report_lists_its_faults_and_keeps_markup_as_text() {
    let sandbox = Sandbox::with_files(&[
        (
            "notes/port.md",
            "---\ntitle: <script>\n---\n# <script>\n\n[[tide#Neaps]] and [[Old Pier]]\n![[map.png]]\n",
        ),
        ("notes/tide.md", "# Tide\n\n[[port]]\n"),
        ("notes/lost.md", "# Lost\n"),
    ]);
    assert_eq!(sandbox.run(&["report", "notes", "-o", "out.html"]).status, 0);
    let page = sandbox.read("out.html");
    for part in ["<td>Old Pier", "<td>lost.md", "Tide → &lt;script&gt; (1)", "tide.md:3"] {
        assert!(page.contains(part), "{part}");
    }
    assert_has(
        &page,
        &[
            "<cite>port.md:6</cite><div>tide.md has no heading or block &quot;Neaps&quot;<small>Drop",
            "<cite>port.md:6</cite><div>&quot;Old Pier&quot; leads to no note yet<small>Write that",
            "<cite>port.md:7</cite><div>there is no file &quot;map.png&quot;<small>Put the file",
        ],
    );
    assert!(!page.contains("<script"));
}

#[test]
fn the_report_of_thousands_of_chapters_stays_bounded() {
    let chapter =
        |number| format!("Chapter {number}\n\nMr. Pike said that day {number} was wet.\n\n");
    let sandbox = Sandbox::with_files(&[("a.txt", &(1..=3_000).map(chapter).collect::<String>())]);
    assert_eq!(sandbox.run(&["report", "a.txt", "-o", "a.html"]).status, 0);
    let page = sandbox.read("a.html");
    assert_eq!(page.matches("style=\"--height:").count(), 500);
    assert_has(&page, &["A column covers 24 chapters.", "6 chapters. Its bar shows the longest."]);
}

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    let body = page.split("</style>").last().unwrap();
    parts.iter().for_each(|part| assert!(body.contains(part), "{part} is not in {body}"));
}

#[track_caller]
fn report(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let output = sandbox.run(&[&["report", "-o", "out.html"], arguments].concat());
    assert_eq!(output.status, 0, "{}", output.stderr);
    sandbox.read("out.html")
}

/// Nora Quill speaks twice, and Jonas Reed once if he is there.
fn scene(place: &str, has_jonas: bool) -> String {
    let reply = if has_jonas { "\"So it is,\" said Jonas Reed." } else { "She was alone." };
    format!(
        "Nora Quill had grey eyes, and she was tired when she came to the {place}.\n\n\
         \"The {place} is cold,\" said Nora Quill.\n\n{reply}\n\n\"I had hoped for a fire,\" said Nora Quill.\n\n"
    )
}

#[test]
fn a_person_has_a_profile_absences_and_a_share_of_the_dialogue() {
    let chapter =
        |number| format!("# Chapter {number}\n\n{}", scene("mill", [1, 2, 6, 7].contains(&number)));
    let sandbox = Sandbox::with_files(&[("a.md", &(1..=8).map(chapter).collect::<String>())]);
    assert_has(
        &report(&sandbox, &["a.md"]),
        &[
            "Named 4× in chapters 1–7. Longest absence: chapters 3–5. Absent from the last chapter.",
            "80% of the dialogue (16)",
            "20% of the dialogue (4)",
            "<h3>Looks</h3><blockquote><mark>Nora Quill</mark> had grey eyes",
            ">Nora Quill and Jonas Reed</button></td><td>4</td>",
        ],
    );
    let cut = report(&sandbox, &["a.md", "--until-chapter", "4"]);
    assert_has(&cut, &["The book is cut after chapter 4.", "Absent from the last 2 chapters."]);
}

#[test]
fn a_story_with_no_chapters_gets_a_novel_s_page() {
    let story: String = (0..60).map(|day| scene(&format!("mill no. {day}"), day < 20)).collect();
    let sandbox = Sandbox::with_files(&[
        ("one/The Mill.md", &story),
        ("titled/Low Water.md", &scene("shore", true).repeat(3)),
        ("titled/The Ferry.md", &scene("ferry", false).repeat(3)),
        ("titled/Winter.md", &scene("barn", true).repeat(3)),
    ]);
    for path in ["one", "one/The Mill.md"] {
        let page = report(&sandbox, &[path]);
        assert_has(
            &page,
            &["cut into made-up parts", "Nora Quill, part 3:", "Absent from the last"],
        );
    }
    let page = report(&sandbox, &["titled"]);
    assert_has(
        &page,
        &["in the order of their names", "Longest absence: file 2.", "The Ferry.md: "],
    );
    assert_has(&report(&sandbox, &["titled", "--vault"]), &["<h2>Problems</h2>"]);
}

#[test]
fn a_hook_is_labelled_by_what_it_is_and_placed_by_reading_order() {
    let hooks = "| hook_id | description | planted | resolved |\n|-|-|-|-|\n\
                 | H7 | The cracked sluice | 11 | 12 |\n| H8 | The cold mill | 12 | 20 |\n";
    let sandbox = Sandbox::with_files(&[
        ("book/hooks.md", hooks),
        ("book/ch11.md", &scene("mill", true)),
        ("book/ch12.md", &scene("weir", true)),
    ]);
    assert_has(
        &report(&sandbox, &["book"]),
        &[
            "differs from their printed numbers",
            "H7 The cracked sluice<small>paid off · planted in chapter 1 · closed in chapter 2",
            "H8 The cold mill<small>open · planted in chapter 2 · due in chapter 10",
        ],
    );
    let bare = "| hook_id | start_chapter | status | expected_payoff |\n|-|-|-|-|\n\
                | H7 | 11 | open | The sluice gives way |\n";
    sandbox.write("book/hooks.md", bare);
    assert_has(&report(&sandbox, &["book"]), &["H7 The sluice gives way<small>"]);
    assert!(!report(&sandbox, &["book", "--until-chapter", "1"]).contains("gives way"));
}

#[test]
fn a_novel_s_page_has_the_findings_unless_it_is_cut() {
    let chapter = |number, place| format!("# Chapter {number}\n\n{}", scene(place, true));
    let sandbox = Sandbox::with_files(&[
        (
            "book/characters.md",
            "# Characters\n\n## Nora Quill\n\nThe keeper.\n\n## Jonas Reed\n\nThe pilot.\n",
        ),
        ("book/ch1.md", &chapter(1, "mill")),
        ("book/ch2.md", &chapter(2, "weir")),
        (
            "book/ch3.md",
            "# Chapter 3\n\nThe sun rose. Nora Quill had green eyes, and she shut them.\n",
        ),
    ]);
    let page = report(&sandbox, &["book"]);
    assert_has(&page, &["<h2>Findings</h2>", "<cite>ch3.md:3</cite><small>Trait · ", ">Evidence<"]);
    assert!(!report(&sandbox, &["book", "--until-chapter", "2"]).contains("green"));
}

#[test]
fn a_page_says_how_many_people_it_leaves_out() {
    let names: Vec<String> =
        ('A'..='R').flat_map(|it| [format!("{it}olan"), format!("{it}essa")]).collect();
    let cards: String = names.iter().map(|name| format!("## {name}\n\nA rower.\n\n")).collect();
    let sandbox = Sandbox::with_files(&[
        ("book/characters.md", &format!("# Characters\n\n{cards}")),
        ("book/ch1.md", &format!("# Chapter 1\n\nShe had seen {}.\n", names.join(", "))),
    ]);
    assert_has(
        &report(&sandbox, &["book"]),
        &["The 30 most mentioned of 36 people are shown.", "of 435 are shown."],
    );
}
