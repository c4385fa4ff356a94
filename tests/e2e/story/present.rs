//! Sheets as authors keep them, and the packet for the next chapter.

use serde_json::{Value, json};

use super::{Book, rows};
use crate::common::{list, pluck, text};

const HOOK: [&str; 5] = ["/title", "/status", "/plantedChapter", "/resolvedChapter", "/dueChapter"];

fn chapter(number: u32) -> String {
    let weather = format!("Rain fell on the weir for the {number}th day. ").repeat(150);
    let opening = match number {
        1 => "Edda Lorne came first to the mill. \"Wait,\" said Bram Ash. Bram Ash had grey eyes.",
        5 => "\"I will go north,\" said Bram Ash, and Bram left by the towpath.",
        _ => "The miller slept.",
    };
    format!(
        "# Chapter {number}\n\n{opening}\n\n{weather}\n\n\"Shut the gate,\" said Edda Lorne. \
         \"It is shut,\" said Wick. Edda nodded to Wick. So ended day {number}.\n"
    )
}

/// Six chapters with these notes.
fn book(notes: &[(&str, &str)]) -> Book {
    let book = Book::of(notes);
    (1..=6)
        .for_each(|number| book.sandbox.write(&format!("chapters/ch{number}.md"), chapter(number)));
    book
}

fn inkos(notes: &[(&str, &str)]) -> Book {
    let book = Book::of(notes);
    book.sandbox.write("book.json", r#"{"title": "Weir"}"#);
    (1..=6).for_each(|number| {
        book.sandbox.write(&format!("chapters/000{number}_x.md"), chapter(number))
    });
    book
}

#[track_caller]
fn check_hooks(path: &str, sheet: &str, expected: &[&str]) {
    let mut found = rows(&book(&[(path, sheet)]).ask("hooks", "", json!({})), &HOOK);
    found.sort();
    assert_eq!(found, expected, "{sheet}");
}

fn next_chapter(book: &mut Book, budget: u32) -> Value {
    book.call(
        "writing_context",
        json!({"query": "", "taskType": "continue_chapter", "budgetTokens": budget}),
    )
}

fn shown(packet: &Value) -> String {
    pluck(&packet["blocks"], "/evidence/excerpt").join("\n")
}

#[test]
fn a_table_of_hooks_is_read_by_what_its_columns_mean() {
    check_hooks(
        "追踪/线索.md",
        "| 编号 | 伏笔 | 埋设/确认位置 | 当前状态 | 预定回收方向 |\n|-|-|-|-|-|\n\
         | F1 | 断桨 | 第二章重写版 | 已埋未揭 | 第29-41章 |\n| F2 | 旧信 | 第一、三章 | ✅ 已回收（第5章） | 重逢 |\n\
         | F3 | 暗门 | 第6章细纲 | 未埋 | |\n\n| F4 | 铜铃 | 第4章 | 已推进；本卷待回收 | |\n",
        &["断桨 open 2 29", "旧信 resolved 1 5", "暗门 open", "铜铃 progressing 4"],
    );
    check_hooks(
        "notes/ledger.md",
        "| Setup | First seen | Payoff | Done? |\n|-|-|-|-|\n| A cracked oar | Ch. 1 | 4 | |\n\
         | B sealed letter | 2 | 29-41 | |\n| C loose stair | 2 | 5 | ⬜ |\n| D bell | 3 | 9 | yes |\n\
         | E ring | 3 | | ✅ |\n| F map | 3 | 6 | not resolved |\n",
        &[
            "A cracked oar resolved 1 4",
            "B sealed letter open 2 29",
            "C loose stair open 2 5",
            "D bell open 3 9",
            "E ring resolved 3",
            "F map open 3 6",
        ],
    );
    check_hooks(
        "foreshadowing.md",
        "| Thing | Where | When | So far |\n|-|-|-|-|\n| The oar | ch 1 | ch 4 | paid |\n| The bell | ch 2 | | on hold |\n| TBD | TBD | TBD | planned |\n",
        &["The bell deferred 2", "The oar resolved 1 4"],
    );
    check_hooks(
        "threads.md",
        "Columns: `thread | planted | last touched | state`\n\n    the oar  | Ch 1 | Ch 4 | PAID\n    the bell | Ch 2 | Ch 3 | OPEN\n",
        &["the bell open 2", "the oar resolved 1 4"],
    );
}

#[test]
fn hooks_are_read_from_lists_sections_and_a_part_of_an_outline() {
    check_hooks(
        "hooks.md",
        "# Hooks\n\n- [x] The oar (planted ch 1, paid off ch 4)\n- [ ] The bell — planted: ch 2; payoff: ch 12\n- The map\n  - Planted: 3\n  - Status: in progress\n\n## Resolved\n\n1. The ring (ch 5)\n",
        &[
            "The bell open 2 12",
            "The map progressing 3",
            "The oar resolved 1 4",
            "The ring resolved 5",
        ],
    );
    check_hooks(
        "伏笔.md",
        "# 伏笔\n\n## 未回收\n\n- 断桨：第2章埋下，预计第20章回收\n- ✅ 旧信：第1章埋下，第5章回收\n\n### 铜铃\n- 埋设：第4章\n- 状态：暂缓\n",
        &["断桨 open 2 20", "旧信 resolved 1 5", "铜铃 deferred 4"],
    );
    check_hooks(
        "outline.md",
        "# Outline\n\n## Chapter 2\n- Edda rows.\n\n### Foreshadowing\n- The cracked oar\n\n## Open threads\n- Who rang the bell (ch 3)\n",
        &["The cracked oar open 2", "Who rang the bell open 3"],
    );
}

#[test]
fn the_fullest_list_speaks_for_a_hook_that_several_have() {
    let table = |rows| format!("| 伏笔ID | 内容 | 埋入章节 | 状态 |\n|-|-|-|-|\n{rows}");
    let mut book = book(&[
        ("a/伏笔.md", &table("| k1 | 船上的断桨 | 第1章 | 待回收 |\n")),
        (
            "伏笔.md",
            &table("| k1 | 那支断桨 | 第1章 | 已回收 |\n| k2 | 旧信 | 第2章 | 🔲 进行中 |\n"),
        ),
    ]);
    assert_eq!(
        rows(&book.ask("hooks", "", json!({})), &HOOK),
        ["k2 progressing 2", "k1 resolved 1"]
    );
    let packet = shown(&next_chapter(&mut book, 2_000));
    assert!(packet.contains("旧信") && !packet.contains("断桨"), "{packet}");
}

#[test]
fn the_plan_for_the_next_chapter_is_found_however_it_is_kept() {
    for (path, outline) in [
        (
            "outline.md",
            "## Chapter 6\nOld.\n\n## Chapter Seven: Flood\n\n### Scene 1\nThe weir bursts.\n\n## Chapter 8\nLater.\n",
        ),
        (
            "outline.md",
            "| Ch | POV | What happens |\n|-|-|-|\n| 6 | E | Old. |\n| 7 | E | The weir bursts. |\n| 8 | E | Later. |\n",
        ),
        (
            "outline-v2.md",
            "# Plan\n\n## Chapter 5\n- Old.\n\n## Chapter 6\n- Old.\n\n## Chapter 7\n- The weir bursts.\n\n## Chapter 8\n- Later.\n",
        ),
        ("plot/beats.md", "- Ch 6: Old.\n- Ch 7: Flood\n  - The weir bursts.\n- Ch 8: Later.\n"),
        (
            "大纲/总纲.md",
            "**第6章**\nOld.\n\n**第7章 洪水**\nThe weir bursts.\n\n**第8章**\nLater.\n",
        ),
        (
            "大纲.txt",
            "【第六章】晴\n\nOld.\n\n【第七章】洪水 —— 「河上的第一场雪，和最后一条渡船」\n\nThe weir bursts.\n\n【第八章】退\n\nLater.\n",
        ),
        ("outline.md", "# Plan\n\n## Chapters\n\n6. Old.\n7. The weir bursts.\n8. Later.\n"),
        ("大纲/细纲_第007章.md", "## 细纲\n\n- The weir bursts.\n"),
        (
            "outline.md",
            "## ch1-4\nOld.\n\n## ch5–9 · Water\nThe weir bursts.\n\n## ch10-12\nLater.\n",
        ),
        (
            "大纲.md",
            "全书三卷。第一卷（第1-5章）Old. 第二卷：“河上的第一场雪”（腊月初三至正月初九，第6-12章）写洪水。The weir bursts. 第三卷（第13-20章）Later.\n",
        ),
        (
            "大纲.md",
            "## 卷一\n- 章节范围：1-20章\n- The weir bursts.\n\n## 卷二\n- 章节范围：21-40章\n- Later.\n",
        ),
    ] {
        let mut book = book(&[(path, outline)]);
        let packet = shown(&next_chapter(&mut book, 1_500));
        assert!(
            packet.contains("The weir bursts")
                && !packet.contains("Old.")
                && !packet.contains("Later."),
            "{outline}: {packet}"
        );
        let sixth = book.ask("timeline", "", json!({"targetChapter": 6}));
        assert!(
            !pluck(&sixth["results"], "/kind").contains(&"Event"),
            "a plan is no event: {outline}"
        );
    }
}

#[test]
fn a_plan_may_call_a_chapter_as_the_book_does() {
    let day = |number| {
        format!("# Day {number}\n\nShe said that the water was higher than he had seen it.\n")
    };
    let mut book = Book::of(&[
        ("Day 1.md", &day(1)),
        ("Day 2.md", &day(2)),
        ("Day 3.md", &day(3)),
        (
            "outline.md",
            "## Day 3\nOld.\n\n## Week 4\nLater.\n\n## Day 4: Flood\nThe weir bursts.\n",
        ),
    ]);
    let packet = shown(&next_chapter(&mut book, 1_500));
    assert!(packet.contains("The weir bursts") && !packet.contains("Later."), "{packet}");
}

#[test]
fn a_hook_that_the_next_chapter_is_to_plant_is_in_its_packet() {
    let hooks = "| Hook | Planted | Status |\n|-|-|-|\n| The cracked sluice | 7 | open |\n";
    let packet = shown(&next_chapter(&mut book(&[("hooks.md", hooks)]), 1_500));
    assert!(packet.contains("The cracked sluice"), "{packet}");
}

#[test]
fn parents_a_guide_s_headings_and_a_blank_name_are_no_people() {
    let sheet = "# Edda's Parents\n\n## Osric Lorne\nA miller.\n\n## Wynn Lorne\nA weaver.\n";
    let mut book = book(&[
        ("characters/parents.md", sheet),
        ("characters/Wick.md", "# Wick\n\nName: None\nAge: 9\n"),
        (
            "guides/character-dialogue-guide.md",
            "# Guide\n\n## Welsh\nSparingly.\n\n## Latin\nNever.\n",
        ),
    ]);
    let cast = book.ask("entity", "", json!({}));
    let cast = pluck(&cast["results"], "/title");
    assert!(cast.contains(&"Osric Lorne") && cast.contains(&"Wick"), "{cast:?}");
    assert!(["Edda's Parents", "None", "Welsh"].iter().all(|it| !cast.contains(it)), "{cast:?}");
}

#[test]
fn a_packet_is_about_the_present() {
    let summaries: String = (1..=6)
        .map(|number| format!("- Chapter {number}: The water rose {number} feet.\n"))
        .collect();
    let mut book = book(&[
        ("notes/summaries.md", &format!("# Summaries\n\n{summaries}")),
        ("notes/outline.md", "## Chapter 7\nBram Ash comes back.\n"),
        ("notes/world.md", "# The valley\n\nNo iron may cross the weir.\n"),
        ("notes/characters.md", "# Weir\n\n## Edda Lorne\n**Age**: 30\nKeeps the gate.\n"),
        (
            "notes/character status.md",
            "# Status\n\n## Chapter 4\n- Edda Lorne: dry\n\n## Chapter 5\n- Edda Lorne: dry\n\n## Chapter 6\n- Edda Lorne: soaked and feverish\n",
        ),
    ]);
    let packet = next_chapter(&mut book, 1_500);
    let all = shown(&packet);
    for expected in [
        "So ended day 6.",
        "Bram Ash comes back",
        "rose 6 feet",
        "rose 4 feet",
        "No iron",
        "Keeps the gate",
        "soaked and feverish",
        "left by the towpath",
        "grey eyes",
    ] {
        assert_eq!(all.matches(expected).count(), 1, "{expected} in {all}");
    }
    for stale in ["came first to the mill", "rose 1 feet", "Lorne: dry"] {
        assert!(!all.contains(stale), "{stale} in {all}");
    }
}

#[test]
fn an_inkos_packet_has_the_rules_and_whole_summaries_and_nothing_twice() {
    let summary = |number| json!({"chapter": number, "title": format!("Day {number}"), "characters": "Edda Lorne. Wick.", "events": format!("The water rose {number} feet."), "mood": "wet"});
    let fact = json!({"subject": "protagonist", "predicate": "Current Goal", "object": "hold the gate", "validFromChapter": 6});
    let hook = json!({"hookId": "H1", "startChapter": 2, "status": "open", "lastAdvancedChapter": 2, "expectedPayoff": "who cut the rope", "coreHook": false});
    let pretty = |value: Value| serde_json::to_string_pretty(&value).unwrap();
    let mut book = inkos(&[
        ("story/state/chapter_summaries.json", &pretty(json!({"rows": [summary(5), summary(6)]}))),
        (
            "story/chapter_summaries.md",
            "| Chapter | Title | Key Events |\n|-|-|-|\n| 6 | Day 6 | The water rose 6 feet. |\n",
        ),
        ("story/state/current_state.json", &pretty(json!({"chapter": 6, "facts": [fact]}))),
        (
            "story/current_state.md",
            "| Field | Value |\n|-|-|\n| Current Chapter | 6 |\n| Current Goal | hold the gate |\n",
        ),
        ("story/state/hooks.json", &pretty(json!({"hooks": [hook]}))),
        (
            "story/pending_hooks.md",
            "| hook_id | start_chapter | status | last_advanced | expected_payoff |\n|-|-|-|-|-|\n| H1 | 2 | open | 2 | who cut the rope |\n",
        ),
        ("story/book_rules.md", "# Rules\n\nNever use the first person.\n"),
        (
            "story/outline/story_frame.md",
            "## Theme\nStubbornness.\n\n## The world\nNo iron may cross the weir.\n",
        ),
        ("story/current_focus.md", "# Current Focus\n\nSlow the flood down.\n"),
        ("story/author_intent.md", "# Author Intent\n\nA quiet book.\n"),
        ("story/style_guide.md", "# Style\n\n(Describe the voice here.)\n"),
        ("story/roles/major/Edda Lorne.md", "## Tags\nKeeps the gate.\n"),
        (
            "story/character_matrix.md",
            "## Edda Lorne\n- **Role**: lead\n- **Current**: soaked and feverish\n\n## Wick\n- **Role**: her apprentice\n",
        ),
    ]);
    let all = shown(&next_chapter(&mut book, 4_000));
    for expected in [
        "rose 6 feet",
        "rose 5 feet",
        "hold the gate",
        "who cut the rope",
        "first person",
        "Stubbornness",
        "No iron",
        "Slow the flood",
        "A quiet book",
        "Keeps the gate",
        "soaked and feverish",
        "her apprentice",
    ] {
        assert_eq!(all.matches(expected).count(), 1, "{expected} in {all}");
    }
    assert!(!all.contains("Describe the voice"));
    assert_eq!(rows(&book.ask("hooks", "", json!({})), &HOOK), ["H1 open 2"]);
}

#[test]
fn cards_and_rosters_are_read_as_authors_write_them() {
    let declared = |book: &mut Book| {
        let cast = book.ask("entity", "", json!({}));
        let people = list(&cast["results"]).iter().filter(|it| it["sourceKind"] == "native");
        let mut names: Vec<_> = people.map(|it| text(&it["title"]).to_owned()).collect();
        names.sort();
        names
    };
    for (path, sheet, expected) in [
        ("设定集/主角卡.md", "# 陆青\n## 基本信息\n- 身份：药童\n## 成长弧线\n", &["陆青"][..]),
        (
            "设定集/反派设计.md",
            "# 反派设计\n## 基本信息\n- 名称：\n## 核心驱动\n- 核心欲望：\n",
            &[],
        ),
        (
            "characters.md",
            "# Weir\n\n## Edda Lorne\nKeeper.\n\n## Wick\nAliases: Boy\n",
            &["Edda Lorne", "Wick"],
        ),
        ("characters.md", "# Characters\n\n## TEMPLATE\n\n## Name (Primary)\nAge:\n", &[]),
        (
            "planning/protagonist.md",
            "# Protagonist Profile: The Keeper\n## Core Identity\n**Name**: Edda Lorne (Ed) - later drops it\n",
            &["Edda Lorne"],
        ),
        (
            "notes/edda.md",
            "**Full name:** Edda Lorne\n**Age:** 30\n**Occupation:** keeper\n",
            &["Edda Lorne"],
        ),
        (
            "人物设定.md",
            "# 渡口 - 人物设定\n## 一、主角\n### 陆青（药童）\n#### 基本信息\n- **姓名**：陆青\n## 二、配角\n### 何九斤\n- **年龄**：六十\n",
            &["何九斤", "陆青"],
        ),
        (
            "角色档案.md",
            "# 角色档案\n## 主角\n| 属性 | 值 |\n|-|-|\n| 姓名 | 陆青 |\n## 队友\n| 角色 | 职业 | 标签 |\n|-|-|-|\n| 何九斤 | 掌柜 | 吝啬 |\n",
            &["何九斤", "陆青"],
        ),
    ] {
        assert_eq!(declared(&mut book(&[(path, sheet)])), expected, "{sheet}");
    }
    let mut tiers = inkos(&[
        ("story/roles/major/Edda Lorne.md", "Keeper, thirty.\n"),
        ("story/roles/主要角色/Edda Lorne.md", "Keeper.\n"),
        ("story/roles/次要角色/Wick（学徒）.md", "## 核心标签\n学徒\n"),
    ]);
    assert_eq!(declared(&mut tiers), ["Edda Lorne", "Wick"]);
    assert_eq!(tiers.first("entity", "Wick")["mentionCount"], 12);
}
