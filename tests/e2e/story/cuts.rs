//! `untilChapter` shows nothing that is not known to lie at or before the cut.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::common::{Client, Sandbox, list, pluck, text};
use crate::story::{Book, codes};

/// Whatever holds one of these must stay hidden. No query has them.
const MARKERS: [&str; 2] = ["zorbulax", "魑魅"];

const NAMES: [&str; 25] = [
    "book_rules.md",
    "character_matrix.md",
    "角色状态.md",
    "notes.md",
    "summary.md",
    "chapter_summaries.md",
    "afterword.md",
    "后记.md",
    "outline.md",
    "outline-v2.md",
    "第二卷大纲.md",
    "characters.md",
    "characters/nora.md",
    "characters/Zorbulax.md",
    "人物/魑魅.md",
    "state.md",
    "facts.md",
    "hooks.md",
    "伏笔.md",
    "world/places.md",
    "drafts/final scene.md",
    "story/author_intent.md",
    "contents.md",
    "README.md",
    "Zorbulax.md",
];

/// `@` is a date that is late, or that cannot be read.
const NOTES: [&str; 22] = [
    "# Foreshadowing\n\n- [ ] Zorbulax has the key (planted @)\n- Zorbulax waits\n",
    "# Hooks\n\n- [x] The key (planted ch 1, paid off ch 7) by Zorbulax\n",
    "| Clue | Planted | Expected payoff |\n|-|-|-|\n| The bell | 1 | Zorbulax rings it |\n",
    "# Summaries\n\n- Chapter 1: Fog.\n- Chapter 7: Zorbulax confesses.\n\nIn the end Zorbulax hangs.\n",
    "# Plan\n\n## Chapters 1-8\nZorbulax kills.\n",
    "# Rules\n\n## The world\nZorbulax is the murderer.\n",
    "## Nora Quill\n- **Current**: married to Zorbulax\n\n## Tobias Reed\n- Age: 40\n",
    "# Zorbulax\n\nZorbulax is the murderer, Nora Quill finds.\n",
    "# 魑魅\n\n凶手是魑魅，林晚舟发现了。\n",
    "# Characters\n\n## Nora Quill\nAliases: Zorbulax, 魑魅\n\n## Zorbulax Vane\nThe murderer.\n",
    "# Nora Zorbulax\nAliases: Nora, Nora Quill\n\nThe murderer.\n",
    "---\ntype: character\naliases: [Zorbulax]\n---\n# Tobias Reed\n",
    "---\ntype: location\n---\n# Zorbulax Hall\nWhere Nora Quill dies.\n",
    "# Plan\n\n## Chapter 7: Zorbulax kills Nora Quill\nZorbulax.\n",
    "# Plan\n\n## Chapter 2: Fog\nHint that Zorbulax is the murderer.\n",
    "# State\n\n## Nora Quill is killed by Zorbulax\nAt last.\n",
    "## Fact: Zorbulax has Nora Quill\n\n## Item: Zorbulax knife\n\n## Hook: Zorbulax\nPlanted: @\n",
    "| Subject | Fact | From |\n|-|-|-|\n| Nora Quill | is killed by Zorbulax | @ |\n",
    "| Subject | Notes | Fact | From |\n|-|-|-|-|\n| Nora Quill | Zorbulax lies | limps | 1 |\n",
    "| Hook | Planted | Resolved |\n|-|-|-|\n| Zorbulax, the murderer of Nora Quill | @ | |\n",
    "| Hook | Planted | Notes |\n|-|-|-|\n| The key of Nora Quill | 1 | Zorbulax has it |\n",
    "| Chapter | Key events |\n|-|-|\n| @ | Zorbulax meets Nora Quill |\n",
];

const LATE: [&str; 18] = [
    "7",
    "Chapter Seven",
    "VII",
    "第一卷第七章",
    "第二卷第一章",
    "Part 2, ch 1",
    "V1C7",
    "TBD",
    "",
    "Act 2",
    "Day 1",
    "第二卷",
    "after ch. 1",
    "第1章之后",
    "1.7",
    "2/1/2027",
    "one of the last",
    "一直没定",
];

fn chapter(number: u32, secret: bool) -> String {
    let (title, more) = match secret {
        true => {
            ("Zorbulax", "\"I am the murderer,\" said Zorbulax to Nora Quill. 魑魅说：“是我。”")
        }
        false => ("Fog", ""),
    };
    format!(
        "# Chapter {number}: {title}\n\n\"Who is the murderer?\" said Nora Quill. \"Go,\" said Tobias \
         Reed, and Nora went. 林晚舟说：“走。” {more}\n\n{}\n\n",
        "The tide came in. ".repeat(40)
    )
}

fn plant(random: &mut Rng, cut: u32, in_one_file: bool) -> Sandbox {
    let sandbox = Sandbox::new();
    let chapters = (1..=8).map(|number| (number, chapter(number, number > cut)));
    if in_one_file {
        let text: String = chapters.map(|(_, text)| text).collect();
        let (front, back) =
            ("# Saltmarsh\n\nIn which Zorbulax is the murderer.\n\n", "# Afterword\n\nZorbulax.\n");
        sandbox.write("book.md", [front, &text, back].concat());
    } else {
        chapters.for_each(|(number, text)| sandbox.write(&format!("ch{number}.md"), text));
    }
    for name in NAMES {
        let note = NOTES[random.usize(..NOTES.len())];
        sandbox.write(name, note.replace('@', LATE[random.usize(..LATE.len())]));
    }
    sandbox.write("inkdex.toml", "[aliases]\n\"Tobias Reed\" = [\"Lord Zorbulax\"]\n");
    sandbox
}

#[track_caller]
fn assert_unspoilt(reply: &str, call: &impl std::fmt::Debug) {
    let reply = reply.to_lowercase();
    for marker in MARKERS {
        if let Some(at) = reply.find(marker) {
            let near = reply.floor_char_boundary(at.saturating_sub(120))
                ..reply.ceil_char_boundary(at + 200);
            panic!("{call:?} shows {}", &reply[near]);
        }
    }
}

/// Every ref in a reply.
fn refs_in(value: &Value, refs: &mut Vec<String>) {
    match value {
        Value::String(text)
            if ["doc:", "span:", "entity:"].iter().any(|it| text.starts_with(it)) =>
        {
            refs.push(text.clone())
        }
        Value::Array(all) => all.iter().for_each(|value| refs_in(value, refs)),
        Value::Object(all) => all.values().for_each(|value| refs_in(value, refs)),
        _ => {}
    }
}

/// What the files are called may show as the path of an early record, so it is left out.
fn reply(client: &mut Client, tool: &str, arguments: &Value) -> String {
    let reply = client.call(tool, arguments.clone()).to_string();
    NAMES.iter().fold(reply, |reply, name| reply.replace(name, ""))
}

#[test]
fn a_marker_after_the_cut_or_in_any_note_shows_nowhere() {
    for seed in 0..10 {
        let random = &mut Rng::with_seed(seed);
        let cut = random.u32(2..6);
        let sandbox = plant(random, cut, seed % 2 == 0);
        let mut client = sandbox.serve();
        let work = client.resolve(".");
        // Refs learnt without the cut must open no way round it.
        let mut refs = Vec::new();
        for operation in ["entity", "hooks", "search"] {
            let query = if operation == "search" { "Zorbulax" } else { "" };
            refs_in(&client.explore(&work, operation, query), &mut refs);
        }
        assert!(
            reply(&mut client, "writing_explore", &json!({"workRef": work, "operation": "entity"}))
                .contains("Zorbulax")
        );
        let typed = ["", "Nora", "Tobias Reed", "murderer", "林晚舟", "md"].map(String::from);
        let by_ref = std::iter::repeat_with(|| refs[random.usize(..refs.len())].clone()).take(6);
        for query in typed.into_iter().chain(by_ref) {
            let operations = [
                "search",
                "quote",
                "entity",
                "relations",
                "neighborhood",
                "timeline",
                "hooks",
                "document",
                "stats",
            ];
            let calls = operations.into_iter().flat_map(|operation| {
                [json!({"operation": operation, "limit": 100, "maxHops": 3}), json!({"operation": operation, "other": "Nora", "targetChapter": seed * 2 % 9 + 1})]
            });
            let packets = ["answer", "revise", "continue_chapter", "draft_chapter"].map(
                |task| json!({"taskType": task, "targetChapter": (seed > 1).then_some(cut + 1)}),
            );
            for mut call in calls.chain(packets) {
                (call["workRef"], call["query"]) = (work.clone().into(), query.clone().into());
                (call["untilChapter"], call["budgetTokens"]) = (cut.into(), 20_000.into());
                let tool =
                    if call["operation"].is_null() { "writing_context" } else { "writing_explore" };
                assert_unspoilt(&reply(&mut client, tool, &call), &(seed, &call));
            }
        }
        let until = cut.to_string();
        for command in [&["report", ".", "-o", "../page.html"][..], &["cast", "."]] {
            let output = sandbox.run(&[command, &["--until-chapter", &until]].concat());
            assert_eq!(output.status, 0, "{}", output.stderr);
            let all = [output.stdout, output.stderr, sandbox.read("../page.html")].concat();
            assert_unspoilt(&NAMES.iter().fold(all, |all, name| all.replace(name, "")), &command);
        }
    }
}

fn book_with(files: &[(&str, &str)]) -> Book {
    let book = Book::of(files);
    (1..=8).for_each(|number| {
        book.sandbox.write(&format!("ch{number}.md"), chapter(number, number > 6))
    });
    book
}

#[test]
fn dates_are_read_where_they_can_be_and_the_rest_is_withheld_and_counted() {
    let seventh = [
        "7",
        "ch. 7",
        "Chapter Seven",
        "VII",
        "第七章",
        "第一卷第七章",
        "Part 1, ch 7",
        "V1C7",
        "**7** (scene 2)",
        "第7章 雾",
        "[[ch7]]",
        "ch 7.2",
        "7-8",
        "７",
    ];
    let undated = &LATE[7..];
    let rows =
        seventh.iter().chain(undated).enumerate().map(|(at, date)| format!("| H{at} | {date} |\n"));
    let table = format!("| Hook | Planted |\n|-|-|\n{}", rows.collect::<String>());
    let mut book = book_with(&[("hooks.md", &table)]);
    let mut planted = |until: Value| {
        let found = book.ask("hooks", "", json!({"untilChapter": until, "limit": 100}));
        let all = list(&found["results"]).iter().map(|hook| hook["plantedChapter"].as_u64());
        (all.collect::<Vec<_>>(), pluck(&found["diagnostics"], "/message").join("\n"))
    };
    assert_eq!(
        planted(Value::Null).0,
        [vec![None; undated.len()], vec![Some(7); seventh.len()]].concat()
    );
    let (shown, notices) = planted(7.into());
    assert_eq!(shown, vec![Some(7); seventh.len()]);
    for count in ["Entries of sheets withheld: 11.", "Documents withheld: 1.", "Later chapters: 1."]
    {
        assert!(notices.contains(count), "{notices}");
    }
    assert_eq!(planted(6.into()).0, []);
}

#[test]
fn a_volume_settles_which_chapter_a_number_means() {
    let volume = |name| format!("第{name}卷\n\n第一章 雾\n\n起雾了。\n\n第二章 潮\n\n涨潮了。\n\n");
    let hooks = "| 伏笔 | 埋设 |\n|-|-|\n| 甲 | 第一卷第二章 |\n| 乙 | 第二卷第一章 |\n| 丙 | 第二卷第三章 |\n";
    let outline =
        "# 第一卷\n## 第一章\n甲\n## 第二章\n出海\n# 第二卷\n## 第一章\n乙\n## 第二章\n沉船\n";
    let mut book = Book::of(&[
        ("书.txt", &(volume("一") + &volume("二"))),
        ("伏笔.md", hooks),
        ("大纲.md", outline),
    ]);
    let all = book.ask("hooks", "", json!({}));
    let planted: Vec<_> =
        list(&all["results"]).iter().map(|hook| &hook["plantedChapter"]).collect();
    assert_eq!(planted, [2, 3, 5]);
    assert_eq!(
        pluck(&book.ask("hooks", "", json!({"untilChapter": 2}))["results"], "/title"),
        ["甲"]
    );
    let call = json!({"query": "", "budgetTokens": 900, "taskType": "draft_chapter", "targetChapter": 2, "untilChapter": 1});
    let packet = book.call("writing_context", call).to_string();
    assert!(packet.contains("出海") && !packet.contains("沉船"), "{packet}");
}

#[test]
fn a_cut_packet_has_the_plan_for_its_chapter_and_what_is_pinned() {
    let outline = "# Plan\n\n## Chapter 3\nRain.\n\n## Chapter Four: Bells\nNora rings.\n\n## Chapter 5\nSnow.\n";
    let people =
        "# Characters\n\n## Nora Ann Quill\nAliases: Nora, Wren\n\n## Ivo Pike\nA clerk.\n";
    let mut book = book_with(&[("outline.md", outline), ("characters.md", people)]);
    let ivo = book.first("entity", "Ivo")["ref"].clone();
    let call = json!({"query": "", "budgetTokens": 2_000, "taskType": "continue_chapter", "targetChapter": 4, "untilChapter": 3, "entityRefs": [ivo]});
    let packet = book.call("writing_context", call);
    let of_sheets =
        list(&packet["blocks"]).iter().filter(|block| block["evidence"]["chapter"].is_null());
    let of_sheets: Vec<_> = of_sheets.map(|block| text(&block["evidence"]["excerpt"])).collect();
    assert_eq!(of_sheets, ["## Ivo Pike\nA clerk.", "## Chapter Four: Bells\nNora rings."]);

    let cut = json!({"untilChapter": 3});
    let nora = &book.ask("entity", "Nora Ann Quill", cut.clone())["results"][0];
    assert_eq!((text(&nora["title"]), pluck(&nora["aliases"], "")), ("Nora Quill", vec!["Nora"]));
    for operation in ["entity", "search"] {
        assert!(codes(&book.ask(operation, "Wren", cut.clone())).contains(&"NO_RESULTS"));
        assert!(!codes(&book.ask(operation, "Wren", json!({}))).contains(&"NO_RESULTS"));
    }
}

#[test]
fn books_to_choose_from_show_no_text_under_a_cut() {
    let plan = "# Zorbulax wins\n\nChapter 1\n\nOne.\n\nChapter 2\n\nTwo.\n\nChapter 3\n\nThree.\n";
    let mut work = Book::of(&[("a/book.txt", plan), ("b/book.txt", plan)]);
    let asked = work.ask("search", "one", json!({"untilChapter": 1}));
    assert_eq!((codes(&asked), list(&asked["ambiguous"]).len()), (vec!["AMBIGUOUS_BOOK"], 2));
    assert_unspoilt(&asked.to_string(), &"search");
}
