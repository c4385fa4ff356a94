//! `writing_check` and `inkdex check`: each kind of fault is found, and what explains it is respected.

use serde_json::{Value, json};

use crate::common::{Client, Sandbox, list, pluck, text};

const ENGLISH: [(&str, &str); 5] = [
    (
        "chapters/01.md",
        "# Chapter 1\n\nMarianne Holt came down to the weir. \"The water is up,\" said Marianne. Marianne's eyes were green.\n\n\
         \"It will hold,\" said Osric. Osric was Marianne's uncle. Marianne Holt was twenty-six years old.\n\n\
         \"It never has,\" said Fenwick. Fenwick spat into the race.\n\n\
         The letter was short: \"Bring the ledger to the old mill at midnight, and come alone.\"\n\n\
         The barges lay three deep along the quay with their lamps burning in the fog.\n\n\
         So the river takes and the river gives and the river never asks.\n",
    ),
    (
        "chapters/02.md",
        "# Chapter 2\n\n\"Lift him,\" said Marianne. \"Gently,\" said Osric. \"Leave me,\" said Fenwick.\n\n\
         Fenwick died before the doctor came.\n\nSo the river takes and the river gives and the river never asks.\n",
    ),
    (
        "chapters/03.md",
        "# Chapter 3\n\n\"We open on Monday,\" said Marianne. \"If we can,\" said Osric. \"We can,\" said Dorcas.\n\n\
         So the river takes and the river gives and the river never asks.\n",
    ),
    (
        "characters/Dorcas.md",
        "# Dorcas\n\n- **Eyes**: blue\n- Age: 40\n- Appearance: stout, with black hair\n- Sister of Osric\n",
    ),
    ("characters/Ludlow.md", "# Ludlow\n\nStatus: deceased\n"),
];

const CHINESE: [(&str, &str); 4] = [
    (
        "正文/第1章.md",
        "# 第1章\n\n林晚舟说道：“水涨了。”林晚舟的眼睛是蓝色的。林晚舟今年二十六岁。\n\n陈默说道：“堤还撑得住。”陈默是林晚舟的舅舅。\n\n\
         沈鹤年说道：“从来没撑住过。”沈鹤年摇了摇头。\n\n信上写着：“半夜带着账本到旧磨坊来，不要告诉别人。”\n\n\
         驳船沿着码头排成三层，船头的灯火在浓雾里一盏接一盏地亮着。\n",
    ),
    (
        "正文/第2章.md",
        "# 第2章\n\n林晚舟说道：“抬起来。”\n\n陈默说道：“轻一点。”\n\n沈鹤年说道：“别管我。”\n\n当天夜里，沈鹤年去世了。\n",
    ),
    (
        "正文/第3章.md",
        "# 第3章\n\n林晚舟说道：“明天开门。”\n\n陈默说道：“但愿如此。”\n\n苏青禾说道：“一定行。”\n",
    ),
    ("人物/苏青禾.md", "# 苏青禾\n\n- 年龄：四十岁\n- 外貌：黑发绿眼，个子不高\n"),
];

fn open(files: &[(&str, &str)]) -> (Sandbox, Client, String) {
    let sandbox = Sandbox::with_files(files);
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    (sandbox, client, work)
}

/// Each case is a draft, and its one finding's kind and a part of its evidence, or blanks for none.
fn check(files: &[(&str, &str)], cases: &[(&str, &str, &str)]) {
    let (sandbox, mut client, work) = open(files);
    let mut wrong = Vec::new();
    for &(draft, kind, evidence) in cases {
        let data = client.data(
            "writing_check",
            json!({"workRef": work, "text": format!("# Next\n\n{draft}\n")}),
        );
        let is_right = match list(&data["findings"]) {
            [] => kind.is_empty(),
            [only] => {
                let excerpt = only["evidence"]["excerpt"].as_str();
                if excerpt.is_some() {
                    sandbox.assert_evidence(".", only);
                }
                only["kind"] == kind
                    && only["line"].as_u64() >= Some(3)
                    && excerpt.unwrap_or(text(&only["message"])).contains(evidence)
            }
            _ => false,
        };
        wrong.extend(
            (!is_right).then(|| format!("{draft}\n  wanted {kind:?}, got {}", data["findings"])),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn names_are_held_to_their_spelling_and_new_people_are_let_in() {
    let newcomer = "\"Aye,\" said Corwin. Corwin nodded. \"Go,\" said Corwin. Corwin sat. Then Corwni laughed.";
    check(
        &ENGLISH,
        &[
            ("The door opened and Mrianne looked in.", "name", "Marianne"),
            ("\"No,\" said Osrik.", "name", "Osric"),
            ("Nobody had seen Dorcass since noon.", "", ""),
            ("They sent for Marianne Voss at once.", "name", "Marianne Holt"),
            (newcomer, "name", "Corwin"),
            ("A boy named Osrin held the horses.", "", ""),
            ("They met Marianne Voss, a widow from upriver.", "", ""),
            ("The Holts had always kept the weir.", "", ""),
        ],
    );
    check(
        &CHINESE,
        &[
            ("林晚州推开了门。", "name", "林晚舟"),
            ("陈墨说道：“走吧。”", "name", "陈默"),
            ("林晚舟坐下。赵晚舟说道：“走吧。”", "name", "林晚舟"),
            ("林舟晚推开了门。", "name", "林晚舟"),
            ("林晚舟坐下。林晚晴说道：“走吧。”", "name", "林晚舟"),
            ("林晚舟的妹妹林晚晴来了。林晚晴说道：“走吧。”", "", ""),
            ("屋里一片沉默。", "", ""),
        ],
    );
}

#[test]
fn the_dead_stay_dead_outside_memories_and_dreams() {
    check(
        &ENGLISH,
        &[
            ("Fenwick walked in and sat down.", "gone", "Fenwick died"),
            ("\"Cold night,\" said Fenwick.", "gone", "Fenwick died"),
            ("Fenwick was waiting at the gate.", "gone", "Fenwick died"),
            ("Ludlow opened the door.", "gone", "deceased"),
            ("Osric died at noon.\n\n***\n\n\"Supper,\" said Osric.", "gone", "on line 3"),
            ("Marianne dreamed of the weir.\n\nFenwick walked in and sat down.", "", ""),
            ("She remembered the yard. Fenwick laughed and threw the rope.", "", ""),
            ("Ten years earlier\n\nFenwick walked in and sat down.", "", ""),
            ("Fenwick lay in the chapel. Fenwick loved that place. Fenwick had built it.", "", ""),
        ],
    );
    check(
        &CHINESE,
        &[
            ("沈鹤年推门走了进来。", "gone", "沈鹤年去世"),
            ("沈鹤年说道：“天冷了。”", "gone", "沈鹤年去世"),
            ("她梦见了码头。\n\n沈鹤年推门走了进来。", "", ""),
            ("沈鹤年生前最爱喝茶。", "", ""),
        ],
    );
    let alive = ("chapters/04.md", "# Chapter 4\n\n\"It was a trick,\" said Fenwick.\n");
    check(&[&ENGLISH[..], &[alive]].concat(), &[("Fenwick walked in and sat down.", "", "")]);
    let buried = ("chapters/04.md", "# Chapter 4\n\nThey buried Dorcas on the hill.\n");
    check(&[&ENGLISH[..], &[buried]].concat(), &[("Dorcas opened the door.", "gone", "buried")]);
    let killed = ("正文/第4章.md", "# 第4章\n\n刺客一刀杀死了苏青禾，又杀了陈默的马。\n");
    let cases = [("苏青禾推开了门。", "gone", "刺客"), ("陈默推开了门。", "", "")];
    check(&[&CHINESE[..], &[killed]].concat(), &cases);
    let state = (
        "state.md",
        "# State\n\n| Subject | Field | Value | From |\n|---|---|---|---|\n| Dorcas | status | dead | 3 |\n",
    );
    check(&[&ENGLISH[..], &[state]].concat(), &[("Dorcas opened the door.", "gone", "dead")]);
}

#[test]
fn traits_are_held_to_the_prose_and_the_cards() {
    check(
        &ENGLISH,
        &[
            ("Marianne's brown eyes narrowed.", "trait", "eyes were green"),
            ("Marianne's grey-green eyes narrowed.", "", ""),
            ("The blue-eyed Marianne laughed.", "trait", "green"),
            ("Nineteen-year-old Marianne laughed.", "trait", "twenty-six"),
            ("Dorcas's eyes were brown.", "trait", "blue"),
            ("Dorcas's red hair shone.", "trait", "black hair"),
            ("Dorcas's red hair was a wig.", "", ""),
            ("Marianne was nineteen years old.", "trait", "twenty-six"),
            ("Dorcas was fifty years old.", "trait", "Age: 40"),
            ("Six years later, Marianne was thirty-two years old.", "", ""),
            ("When Marianne was nine, the weir broke.", "", ""),
            ("Osric was Marianne's brother.", "trait", "uncle"),
            ("Marianne was Osric's niece.", "", ""),
            ("Dorcas was Osric's wife.", "trait", "Sister of Osric"),
        ],
    );
    check(
        &CHINESE,
        &[
            ("林晚舟的眼睛是棕色的。", "trait", "蓝色"),
            ("苏青禾的头发是金色的。", "trait", "黑发"),
            ("苏青禾的眼睛是绿色的。", "", ""),
            ("风吹起苏青禾的金色长发。", "trait", "黑发"),
            ("十九岁的林晚舟站在门口。", "trait", "二十六"),
            ("林晚舟今年十九岁。", "trait", "二十六"),
            ("苏青禾今年三十岁。", "trait", "四十"),
            ("陈默是林晚舟的哥哥。", "trait", "舅舅"),
        ],
    );
}

#[test]
fn quotations_repeats_and_tics() {
    let barges = "The barges lay three deep along the quay with their lamps burning in the fog.";
    let twice = "Rain ran off the slates and filled the butt beside the kitchen door.";
    let tic = ["Then", "Again", "At last", "Later"]
        .map(|it| format!("{it} she let out a slow breath."))
        .join(" ");
    check(
        &ENGLISH,
        &[
            (
                "She read the letter again: \"Bring the ledger to the old mill at dawn, and come alone.\"",
                "misquote",
                "at midnight",
            ),
            (
                "He had written:\n\n> Bring the money to the old mill at midnight.",
                "misquote",
                "the ledger",
            ),
            (
                "She read the letter again: \"Bring the ledger to the old mill at midnight, and come alone.\"",
                "",
                "",
            ),
            (
                "She read the letter again: \"Bring the ledger to the mill, and come alone.\"",
                "",
                "",
            ),
            (barges, "repeat", "The barges"),
            (&format!("{twice}\n\nNobody came.\n\n{twice}"), "repeat", "on line 3"),
            ("So the river takes and the river gives and the river never asks.", "", ""),
            (&tic, "tic", "let out a slow breath"),
        ],
    );
    let tic =
        ["这时", "后来", "末了", "夜里"].map(|it| format!("{it}，她缓缓吐出一口气。")).concat();
    check(
        &CHINESE,
        &[
            ("她想起信上的话：“清早带着账本到旧磨坊来，不要告诉别人。”", "misquote", "半夜"),
            ("她想起信上的话：“半夜带着账本到旧磨坊来，不要告诉别人。”", "", ""),
            ("驳船沿着码头排成三层，船头的灯火在浓雾里一盏接一盏地亮着。", "repeat", "驳船"),
            (&tic, "tic", "缓缓吐出一口气"),
        ],
    );
}

#[test]
fn a_draft_takes_the_place_of_its_chapter() {
    let (_sandbox, mut client, work) = open(&ENGLISH);
    let mut kinds = |draft: &str, chapter: Value| {
        let data = client.data(
            "writing_check",
            json!({"workRef": work, "text": draft, "targetChapter": chapter}),
        );
        pluck(&data["findings"], "/kind").join(" ")
    };
    assert_eq!(kinds("Fenwick walked in.", json!(2)), "");
    assert_eq!(kinds("Fenwick walked in.", json!("Chapter 3")), "gone");
    assert_eq!(kinds("Fenwick walked in.", json!(9)), "gone");
    assert_eq!(kinds(ENGLISH[0].1, json!(1)), "");
    let long = json!({"workRef": work, "text": "word ".repeat(50_000)});
    assert_eq!(client.error("writing_check", long)["code"], "INVALID_ARGUMENT");
    assert_eq!(
        client.error("writing_check", json!({"workRef": work, "targetChapter": 9}))["code"],
        "CHAPTER_NOT_FOUND"
    );

    let brief =
        json!({"workRef": work, "text": "Rain.\r\n\r\nFenwick walked in.", "detail": "brief"});
    let reply = client.call("writing_check", brief);
    let finding = &reply["structuredContent"]["result"]["data"]["findings"][0];
    assert_eq!((&finding["kind"], &finding["line"]), (&json!("gone"), &json!(3)));
    assert!(finding["evidence"].get("evidenceHash").is_none());
    let shown = text(&reply["content"][0]["text"]);
    assert!(shown.contains("against=chapters/02.md:5") && shown.contains("kind=gone"), "{shown}");
}

#[test]
fn the_command_checks_saved_chapters_and_obeys_dismissals() {
    let sandbox = Sandbox::with_files(&ENGLISH);
    let clean = sandbox.run(&["check", "."]);
    assert_eq!((clean.status, &*clean.stdout), (0, "0 findings in 3 chapters\n"));

    let scene: String = (1..=20)
        .map(|n| format!("Barge number {n} came through the lock and paid its toll.\n\n"))
        .collect();
    sandbox.write("chapters/04.md", format!("# Chapter 4\n\n\"Here,\" said Mrianne.\n\n{scene}"));
    sandbox.write("chapters/05.md", format!("# Chapter 5\n\n{scene}"));
    sandbox.write("inkdex.toml", "[check]\ndismiss = ['tic']\n");
    let found = sandbox.run(&["check", "."]);
    assert_eq!(found.status, 1);
    for part in [
        "05.md:3  repeat  Nearly all of this chapter already stands in chapter 4.",
        "04.md:3  name",
        "id name:Mrianne",
        "2 findings in 5",
    ] {
        assert!(found.stdout.contains(part), "{part}\n{}", found.stdout);
    }
    // A file of the book does not repeat itself.
    for call in [&["check", ".", "chapters/04.md"][..], &["check", ".", "--chapter", "4"]] {
        assert!(sandbox.run(call).stdout.contains("1 finding in 1 chapter"));
    }
    let data: Value = serde_json::from_str(&sandbox.run(&["check", ".", "--json"]).stdout).unwrap();
    assert_eq!(pluck(&data["findings"], "/path"), ["chapters/05.md", "chapters/04.md"]);
    let ids = pluck(&data["findings"], "/id");
    sandbox.write("inkdex.toml", format!("[check]\ndismiss = {:?}\n", [ids[0], ids[1], "tic"]));
    let dismissed = sandbox.run(&["check", "."]);
    assert!(
        dismissed.status == 0 && dismissed.stdout.contains(" dismissed"),
        "{}",
        dismissed.stdout
    );

    sandbox.write("scratch.txt", "Rain.\n\n\"No,\" said Osrik.\n");
    let among_notes = sandbox.run(&["check", ".", "scratch.txt"]).stdout;
    assert!(among_notes.contains("scratch.txt:3  name"), "{among_notes}");
    sandbox.write("../draft.txt", "Rain.\n\nFenwick walked in.\n");
    let draft = sandbox.run(&["check", ".", "../draft.txt"]);
    assert!(draft.status == 1 && draft.stdout.contains("draft.txt:3  gone"), "{}", draft.stdout);
    for (bytes, why) in [
        (&b" \n"[..], "empty"),
        (b"PK\x03\x04\0\0\x08\0\x01\x02\0\0", "not plain text"),
        (&[b'a'; 300_000], "200 KB"),
    ] {
        sandbox.write("../draft.txt", bytes);
        let refused = sandbox.run(&["check", ".", "../draft.txt"]);
        assert!(refused.status == 2 && refused.stderr.contains(why), "{}", refused.stderr);
    }
    sandbox.write("inkdex.toml", "[check]\ndismiss = ['typo:x']\n");
    assert!(sandbox.run(&["check", "."]).stderr.contains("line 2"));
}

#[test]
fn of_several_books_none_is_passed_as_clean() {
    let book =
        "Chapter 1\n\nRain fell.\n\nChapter 2\n\nIt stopped.\n\nChapter 3\n\nIt fell again.\n";
    let sandbox = Sandbox::with_files(&[
        ("a.txt", book),
        ("b.txt", &book.replace("Rain", "Snow").replace("It", "That")),
    ]);
    let asked = sandbox.run(&["check", "."]);
    assert!(asked.status == 1 && asked.stderr.contains("AMBIGUOUS_BOOK"), "{}", asked.stderr);
    assert_eq!(sandbox.run(&["check", ".", "--path", "a.txt"]).status, 0);
}
