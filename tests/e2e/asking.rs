//! Queries as they are really typed, and questions as they are really asked.

use serde_json::{Value, json};

use crate::common::{Client, Era, Sandbox, list, paths, pluck, text};

fn notice<'a>(data: &'a Value, code: &str) -> Option<&'a str> {
    let found = list(&data["diagnostics"]).iter().find(|notice| notice["code"] == code);
    found.map(|notice| text(&notice["message"]))
}

#[test]
fn a_word_is_forgiven_and_the_reply_says_how() {
    let sandbox = Sandbox::with_files(&[
        ("name.txt", "Brannock rowed to Wrenfield."),
        ("stem.txt", "A meditation on the zettelkasten."),
        ("uk.txt", "The grey harbour theatre was organising a ploughing match."),
        ("two.txt", "Smart folders hold the devops notes."),
        ("ru.txt", "Смотритель маяка"),
        ("zh.txt", "晴雯补裘"),
    ]);
    for (query, path, corrected) in [
        ("Branock", "name.txt", Some("branock as Brannock")),
        ("brnanock", "name.txt", Some("brnanock as Brannock")),
        ("wrenfeeled", "name.txt", Some("wrenfeeled as Wrenfield")),
        ("Wren*", "name.txt", None),
        ("medita*", "stem.txt", None),
        ("zettel", "stem.txt", Some("zettel as zettelkasten")),
        ("gray", "uk.txt", Some("gray as grey")),
        ("harbors", "uk.txt", Some("harbors as harbour")),
        ("theater", "uk.txt", Some("theater as theatre")),
        ("organized", "uk.txt", Some("organized as organising")),
        ("smartfolders", "two.txt", Some("smartfolders as Smart, folders")),
        ("dev ops", "two.txt", Some("dev as devops")),
        ("смотретель", "ru.txt", Some("смотретель as Смотритель")),
        ("晴文", "zh.txt", Some("晴文 as 晴")),
    ] {
        let data = sandbox.json(&["search", ".", query]);
        assert_eq!(paths(&data), [path], "{query}");
        let said = notice(&data, "TERMS_CORRECTED");
        assert_eq!(said, corrected.map(|it| format!("Searched for {it}.")).as_deref(), "{query}");
    }
    for exact in
        [["quote", ".", "Branock"], ["search", ".", "\"Branock\""], ["search", ".", "bran* -rowed"]]
    {
        assert_eq!(paths(&sandbox.json(&exact)), [""; 0], "{exact:?}");
    }
}

#[test]
fn the_form_that_was_typed_ranks_first() {
    for (query, other) in [
        ("tüvi", "tuvi"),
        ("tuvi", "tüvi"),
        ("colour", "color"),
        ("e-mail", "email"),
        ("email", "e-mail"),
        ("left", "leaving"),
    ] {
        let [first, second] = [other, query].map(|word| format!("Seal on {word}."));
        let sandbox = Sandbox::with_files(&[("a.txt", &first), ("b.txt", &second)]);
        assert_eq!(paths(&sandbox.json(&["search", ".", query])), ["b.txt", "a.txt"], "{query}");
    }
}

#[test]
fn a_correction_never_comes_from_past_a_cut() {
    let book = "# Chapter 1\n\nFog lay on the water.\n\n# Chapter 2\n\nZorbulax did it.\n";
    let sandbox = Sandbox::with_files(&[("book.md", book)]);
    for query in ["zorbulix", "zorb", "zorb*"] {
        assert_eq!(paths(&sandbox.json(&["search", ".", query])), ["book.md"]);
        let cut = sandbox.json(&["search", ".", query, "--until-chapter", "1"]);
        assert!(!cut.to_string().to_lowercase().contains("zorbulax"), "{cut}");
    }
}

#[test]
fn a_vault_gives_the_note_of_that_title_first_and_filters_by_tag_and_path() {
    let crowd: Vec<_> = (0..60)
        .map(|n| {
            (
                format!("log/day {n}.md"),
                format!("# Tide table {n}\n\n## Tide table\n\nThe tide table, the tide table."),
            )
        })
        .collect();
    let mut files: Vec<_> = crowd.iter().map(|(path, text)| (&**path, &**text)).collect();
    files.extend([
        (
            "ref/Tide table.md",
            "---\naliases: [Almanac]\ntags: [sea/tides]\n---\nHigh water at six.",
        ),
        (
            "ref/Moon.md",
            "---\ntags: [tides]\n---\nThe almanac, the almanac. High water follows it.",
        ),
        ("Pilots.md", "High water suits them. #crew"),
    ]);
    let sandbox = Sandbox::with_files(&files);
    let mut client = Client::start(sandbox.command(&["serve", "--wiki", "."]), Era::Modern);
    let mut found = |query: &str| -> Vec<String> {
        let data = client.data("search", json!({"query": query}));
        pluck(&data["results"], "/path").into_iter().map(String::from).collect()
    };
    for query in ["tide table", "Tide-Table", "almanac"] {
        assert_eq!(found(query)[0], "ref/Tide table.md", "{query}");
    }
    for (query, expected) in [
        ("pilotts", &["Pilots.md"][..]),
        ("water tag:sea", &["ref/Tide table.md"]),
        ("water TAG:#tides", &["ref/Moon.md"]),
        ("water -tag:sea path:REF/", &["ref/Moon.md"]),
        ("water -path:ref", &["Pilots.md"]),
        ("water path:\"tide table\"", &["ref/Tide table.md"]),
        ("tag:crew", &["Pilots.md"]),
    ] {
        assert_eq!(found(query), expected, "{query}");
    }
}

/// A book whose chapters have these paragraphs, each chapter after some talk that names its people.
fn book(heading: impl Fn(usize) -> String, talk: &str, chapters: &[&str]) -> Sandbox {
    let chapter =
        |(at, text): (usize, &&str)| format!("# {}\n\n{talk}\n\n{text}\n\n", heading(at + 1));
    Sandbox::with_files(&[(
        "book.md",
        &chapters.iter().enumerate().map(chapter).collect::<String>(),
    )])
}

#[track_caller]
fn assert_answers(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    for (question, answer) in cases {
        let data = sandbox.json(&["search", ".", question]);
        let first = text(&data["results"][0]["evidence"]["excerpt"]);
        assert!(first.contains(answer), "{question} gives {first}");
        let mut refs = pluck(&data["results"], "/ref");
        refs.sort_unstable();
        assert!(refs.is_sorted_by(|a, b| a < b), "{question} gives a passage twice");
    }
}

#[test]
fn a_question_finds_the_sentence_that_answers_it_and_not_those_that_share_its_words() {
    let talk = "\"Come in,\" said Ida Marsh.\n\n\"Thank you, Ida,\" said Mr. Corbel.";
    let sandbox = book(
        |n| format!("Chapter {n}"),
        talk,
        &[
            "Ida met an old friend, an old maid with an old dog. How old they all looked!",
            "Ida swept the step. She was nineteen years of age that spring.",
            "The colour had left the sky, and Ida shut her eyes to the colour of the sea.",
            "Ida looked up. Her eyes were hazel.",
            "Ida was the niece of Mr. Corbel.",
            "Mr. Corbel would not hear that the trade could die. \"The bell is bronze,\" said Mr. Corbel.",
            "That night Mr. Corbel was drowned, and they found his corpse at the weir.",
        ],
    );
    assert_answers(
        &sandbox,
        &[
            ("How old is Ida?", "nineteen"),
            ("what colour are ida's eyes", "hazel"),
            ("How is Ida related to Mr. Corbel?", "niece"),
            ("How does Mr. Corbel die?", "drowned"),
            ("What does Mr. Corbel say about the bell?", "bronze"),
        ],
    );

    let talk =
        "林晚舟说道：“进来。”\n\n陈默笑道：“多谢。”\n\n林晚舟问道：“吃了吗？”\n\n陈默说：“吃了。”";
    let sandbox = book(
        |n| format!("第{n}章 渡口"),
        talk,
        &[
            "林晚舟不知这雨有多大，也不知那风有多大。",
            "林晚舟那时才十九岁。",
            "陈默的父亲常问他们是什么关系。",
            "陈默是林晚舟的舅舅。",
            "陈默不管哪里有人，都要去看看。",
            "陈默祖贯青州。",
            "林晚舟的担子有多重，谁也不知道。",
            "林晚舟那口刀重三十六斤。",
        ],
    );
    assert_answers(
        &sandbox,
        &[
            ("林晚舟多大？", "十九岁"),
            ("陈默和林晚舟是什么关系？", "舅舅"),
            ("陈默是哪里人？", "青州"),
            ("林晚舟的刀有多重？", "三十六斤"),
        ],
    );
}

#[test]
fn a_quotation_with_several_words_changed_is_a_near_miss() {
    let sandbox = Sandbox::with_files(&[
        ("a.txt", "A promise is a promise. The sea, the sea! Debts, old debts, and the keeper."),
        ("b.txt", "It is not what we owe to the sea that we should be afraid of, she said."),
        ("c.txt", "We pay what we should. It was not to be."),
    ]);
    let data = sandbox.json(&[
        "quote",
        ".",
        "it is not what we pay to the keeper that we should be scared of",
    ]);
    assert_eq!(pluck(&data["ambiguous"], "/evidence/relativePath")[0], "b.txt");
}
