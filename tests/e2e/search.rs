//! What `search` and `quote` find, in each script and for each shape of query.

use crate::common::{Sandbox, list, paths, pluck, text};

/// Each case is a query and the files that it must find, best first.
#[track_caller]
fn check(files: &[(&str, &str)], cases: &[(&str, &[&str])]) {
    let sandbox = Sandbox::with_files(files);
    for (query, expected) in cases {
        let data = sandbox.json(&["search", ".", query]);
        assert_eq!(paths(&data), *expected, "{query}");
        list(&data["results"]).iter().for_each(|item| sandbox.assert_evidence(".", item));
    }
}

#[test]
fn a_chinese_word_is_found_inside_a_sentence_in_either_script() {
    let files =
        [("a.txt", "她点亮灯\n塔用WiFi求救"), ("b.txt", "岸上的燈火都熄了，只剩一點燈光。")];
    let both: &[&str] = &["b.txt", "a.txt"];
    check(
        &files,
        &[
            ("灯塔", &["a.txt"]),
            ("燈塔", &["a.txt"]),
            ("灯", both),
            ("ＷｉＦｉ", &["a.txt"]),
            ("灯 -灯塔", &["b.txt"]),
        ],
    );
}

#[test]
fn other_scripts_and_accents_are_found() {
    let files = [
        ("ar.txt", "وصلت السَّفينة إلى الميناء"),
        ("fr.txt", "Le cafe\u{301} du port"),
        ("ja.txt", "がっこうのまえ"),
        ("ja2.txt", "かっぱ"),
        ("ko.txt", "등대지기가 떠났다"),
        ("ru.txt", "Смотритель зажёг маяки"),
        ("th.txt", "ประภาคารสูงมาก"),
    ];
    check(
        &files,
        &[
            ("السفينة", &["ar.txt"]),
            ("CAFÉ", &["fr.txt"]),
            ("がっ", &["ja.txt"]),
            ("등대", &["ko.txt"]),
            ("маяк зажег", &["ru.txt"]),
            ("ประภาคาร", &["th.txt"]),
        ],
    );
}

#[test]
fn nothing_in_a_query_is_read_as_syntax() {
    let files = [
        ("a.md", "I don’t use C++ v1.2.3 since CVE-2024-23897, a well-known x/y bug."),
        ("b.md", "Don wrote C v1.3.2. CVE 23897 of 2024 is known, NOT well."),
    ];
    let first: &[&str] = &["a.md", "b.md"];
    check(
        &files,
        &[
            ("don't", &["a.md"]),
            ("C++", first),
            ("v1.2.3", first),
            ("CVE-2024-23897", first),
            ("well-known", first),
            ("x/y", &["a.md"]),
            ("\"bug", &["a.md"]),
            ("NOT", &["b.md"]),
            ("\"well known\"", &["a.md"]),
            ("known -\"well known\"", &["b.md"]),
        ],
    );
}

#[test]
fn a_question_ranks_partial_matches_and_names_what_matched_nothing() {
    let sandbox = Sandbox::with_files(&[
        ("a.md", "The keeper left at dawn."),
        ("b.md", "A keeper."),
        ("c.md", "Why the fog?"),
    ]);
    let data = sandbox.json(&["search", ".", "why did the keepers leave Zanzibar"]);
    assert_eq!(paths(&data), ["a.md", "b.md"]);
    assert!(
        pluck(&data["diagnostics"], "/message").contains(&"No passage has: zanzibar."),
        "{data}"
    );
}

#[test]
fn a_filter_comes_before_the_cut_and_covers_only_its_own_folder() {
    let sandbox =
        Sandbox::with_files(&[("b/x.md", "One lamp among many other words."), ("b2/x.md", "lamp")]);
    (0..500).for_each(|number| sandbox.write(&format!("a/{number}x.md"), "lamp lamp"));
    for folder in ["b", "./b/", "B"] {
        assert_eq!(
            paths(&sandbox.json(&["search", ".", "lamp", "--path", folder, "--limit", "5"])),
            ["b/x.md"]
        );
    }
}

#[test]
fn a_phrase_that_most_candidates_lack_is_still_found_everywhere() {
    let sections = (0..400).map(|number| {
        format!(
            "## Day\n{}\n",
            if number % 100 == 99 { "a cold start today" } else { "start cold" }
        )
    });
    let sandbox = Sandbox::with_files(&[("log.md", &sections.collect::<String>())]);
    let data = sandbox.json(&["search", ".", "\"cold start\""]);
    let lines: Vec<_> = list(&data["results"])
        .iter()
        .map(|item| item["evidence"]["endLine"].as_u64().unwrap())
        .collect();
    assert_eq!(lines, [200, 400, 600, 800]);
}

#[test]
fn a_misquotation_leads_to_the_words_that_were_meant() {
    let scattered = "The sea, the sea. Who keeps what? His own boat. Accounts, accounts. "
        .replace(". ", &format!(".{}", " So it goes.".repeat(9)));
    let meant = format!(
        "{}She said the sea keeps, in the end, its own accounts.",
        "Nothing stirred. ".repeat(90)
    );
    let sandbox = Sandbox::with_files(&[("a.txt", &scattered), ("b.txt", &meant)]);
    let data = sandbox.json(&["quote", ".", "the sea keeps its own accounts"]);
    assert_eq!((paths(&data).len(), &data["metrics"]["candidateCount"]), (0, &0.into()));
    assert!(
        text(&data["ambiguous"][0]["evidence"]["excerpt"]).ends_with("its own accounts."),
        "{data}"
    );
}

#[test]
fn a_quote_is_whole_words_unless_it_occurs_only_cut_short() {
    let sandbox =
        Sandbox::with_files(&[("a.txt", "Anna met Ann.\nThe lighthouse was dark\ntonight.")]);
    let count = |quote| sandbox.json(&["quote", ".", quote])["metrics"]["candidateCount"].clone();
    assert_eq!(["ann", "house was dark toni"].map(count), [1, 1]);
}
