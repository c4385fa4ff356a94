use inkdex_storage::DocumentKind::{self, *};

use super::{Calendar, Detail, Sheet, read};

fn describe(sheet: &Sheet) -> Vec<String> {
    let describe = |found: super::Declaration| {
        let names = [vec![found.name], found.aliases].concat().join("/");
        let detail = match found.detail {
            Detail::None => String::new(),
            Detail::Hook(hook) => {
                format!(
                    " {:?} {} {:?} {:?}",
                    hook.status,
                    hook.planted.unwrap_or(0),
                    hook.echoed,
                    hook.resolved
                )
            }
            Detail::Dated(dated) => format!(" {}..{:?}", dated.from, dated.until),
            Detail::Plan(chapters) => format!(" for {}", chapters.start()),
        };
        format!("{:?} {names}{detail}", found.kind)
    };
    read(sheet).into_iter().map(describe).collect()
}

fn sheet<'a>(kind: DocumentKind, stem: &'a str, text: &'a str) -> Sheet<'a> {
    static CALENDAR: std::sync::LazyLock<Calendar> = std::sync::LazyLock::new(Calendar::default);
    Sheet {
        kind,
        stem,
        topic: super::topic_of(stem, "", kind, false),
        note_type: None,
        aliases: &[],
        chapter: None,
        is_role_card: false,
        text,
        calendar: &CALENDAR,
    }
}

#[track_caller]
fn check(kind: DocumentKind, stem: &str, text: &str, expected: &[&str]) {
    assert_eq!(describe(&sheet(kind, stem, text)), expected);
}

#[test]
fn a_roster_lists_people_under_headings_in_tables_and_in_lines() {
    let text = "# Characters\n\n## The crew\n\n### 1. Ann Lee (keeper)\n- **Aliases**: Annie, \"the Keeper\"\n\
        #### Background\nBorn at sea.\n\n### Tom\nA pilot.\n\n## Minor characters\n- Old Bea: sells eels\n  - Aliases: Bea\n\n\
        | Name | Alias | Role |\n|---|---|---|\n| **Ivo** | none | clerk |\n";
    let expected = [
        "Character Ann Lee/Annie/the Keeper",
        "Character Tom",
        "Character Old Bea/Bea",
        "Character Ivo",
    ];
    check(Character, "characters", text, &expected);
    check(
        Character,
        "characters",
        "# Ann\nKeeper.\n# Tom\nPilot.\n",
        &["Character Ann", "Character Tom"],
    );
    check(
        Character,
        "人物",
        "林秋：守塔人\n別名：阿秋、秋儿\n年龄：十九\n陈默：船工\n",
        &["Character 林秋/阿秋/秋儿", "Character 陈默"],
    );
    check(Character, "人物表", "# 人物表\n## 主角：林秋\n守塔人\n", &["Character 林秋"]);
}

#[test]
fn a_card_is_one_person_whatever_its_sections() {
    check(
        Character,
        "ann",
        "# Ann Lee\nAliases: Annie\n## Youth\n## Voyage\n",
        &["Character Ann Lee/Annie"],
    );
    check(Character, "ann", "---\nname: \"Ann Lee\"\n---\nThe keeper.\n", &["Character Ann Lee"]);
    let card = Sheet {
        is_role_card: true,
        ..sheet(Character, "林秋", "## 核心标签\n倔强\n## 人物小传\n守塔人\n")
    };
    assert_eq!(describe(&card), ["Character 林秋"]);
    let place = Sheet { note_type: Some("Location"), ..sheet(Document, "North Tower", "Tall.") };
    assert_eq!(describe(&place), ["Location North Tower"]);
}

#[test]
fn typed_headings_count_anywhere_but_in_code() {
    let text = "# One\n## Location: North Tower\nAliases: the Light\n```\n# Item: none\n```\n## 物品：铜钥匙\n";
    check(Chapter, "ch1", text, &["Location North Tower/the Light", "Item 铜钥匙"]);
}

#[test]
fn hooks_are_read_from_every_form() {
    let plain = "| Hook | Planted | Echoed | Resolved |\n|-|-|-|-|\n| The key | 1 | 4, 2 | ch. 6 |\n| A \\| B | 第三章 | 5 |\n";
    check(
        Document,
        "notes",
        plain,
        &[
            "Foreshadow The key Resolved 1 [2, 4] Some(6)",
            "Foreshadow A | B Progressing 3 [5] None",
        ],
    );
    let inkos = "# 伏笔池\n| hook_id | 起始章节 | 类型 | 状态 | 最近推进 | 预期回收 | 备注 |\n|-|-|-|-|-|-|-|\n\
        | H1 | 1 | 谜 | 已回收（第5章） | 5 | 9 | 钥匙 |\n| H2 | 0 | 谜 | open | 0 | 9 | 信 |\n";
    check(
        Foreshadow,
        "pending_hooks",
        inkos,
        &["Foreshadow H1 Resolved 1 [] Some(5)", "Foreshadow H2 Open 0 [] None"],
    );
    let json = r#"{"hooks": [{"hookId": "H\u0031", "startChapter": 2, "status": "deferred", "lastAdvancedChapter": 3}]}"#;
    check(Foreshadow, "hooks", json, &["Foreshadow H1 Deferred 2 [3] None"]);
    check(
        Foreshadow,
        "hooks",
        "# Hooks\n## The key\nPlanted: 2\n",
        &["Foreshadow The key Open 2 [] None"],
    );
}

#[test]
fn facts_hold_from_one_chapter_to_another() {
    let plain = "| Subject | Fact | From | Until |\n|-|-|-|-|\n| Ann | has the key | 2 | 4 |\n";
    check(Document, "facts", plain, &["Fact Ann: has the key 2..Some(4)"]);
    let state = "# Current State\n| Field | Value |\n|-|-|\n| Current Chapter | 7 |\n| Current Goal | escape |\n\
        \n## Additional State\n- Tide: rising\n";
    check(State, "current_state", state, &["Fact Current Goal 7..None", "Fact Tide 7..None"]);
    let json = r#"{"chapter": 7, "facts": [{"subject": "Ann", "predicate": "is in", "object": "gaol",
        "validFromChapter": 5, "validUntilChapter": null, "sourceChapter": 5}]}"#;
    check(State, "current_state", json, &["Fact Ann: is in 5..None"]);
}

#[test]
fn an_outline_names_the_chapter_that_it_plans() {
    let text = "# Plan\n## Chapter 2: Rain\nWet.\n## 第十章 雾\n";
    check(
        Outline,
        "outline",
        text,
        &["OutlineNode Plan", "OutlineNode Chapter 2: Rain for 2", "OutlineNode 第十章 雾 for 10"],
    );
}

#[test]
fn damaged_sheets_give_ranges_that_can_be_cut() {
    let pieces = [
        "# ", "## ", "\n", "\n\n", "|", "|-|-|\n", "---\n", "Hook", "Status", "Name", "：", ": ",
        "林", "（", "**", "- ", "Item", "===", "1. ", " ", "\\",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..3_000 {
        let text: String =
            (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for kind in [Character, State, Foreshadow] {
            for found in read(&sheet(kind, "cast", &text)) {
                assert!(
                    text.get(found.range).and(text.get(found.name_range)).is_some(),
                    "{text:?}"
                );
            }
        }
    }
}
