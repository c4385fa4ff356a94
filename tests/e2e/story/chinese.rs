//! The cast, speakers and profiles of Chinese books, old and new.

use serde_json::{Value, json};

use crate::common::{list, pluck, text};
use crate::story::{Book, codes, rows, titles};

const CLASSIC: &str = "第一回 渡口相逢

话说青石镇有一条好汉，身长八尺，面如重枣，姓诸葛，名岩，字伯坚，绰号铁臂猿。年方二十四岁，手持一条铁棍。

伯坚来到渡口，见了韩松。韩松曰：“伯坚何来？”伯坚曰：“特来寻师。”松曰：“吾与汝同去。”诸葛岩大喜。

韩松乃诸葛岩之师兄也。二人到青石镇，见了孟太公。孟太公道：“二位请坐。”太公道：“且住一夜。”

第二回 山寺夜雨

却说伯坚回到青石镇，韩松问曰：“铁臂猿何在？”伯坚笑曰：“在此。”孟太公道：“快走。”

次日，韩松中箭，当夜身亡。伯坚大哭，在青石镇住了三日。
";

const MODERN: &str = "# 第1章 周末

周末的茶还是温热的。周末没有人来。林晚舟推开门，她有一双灰色的眼睛。

“晚舟，你迟到了。”顾青岚说。

“路上堵车。”林晚舟放下包。

“下次早点。”

“知道了。”

林晚舟问道：“顾老师，艾德琳呢？”

顾青岚说：“在云栖宗。”

# 第2章 来客

艾德琳·罗斯塔从云栖宗来。艾德琳看着林晚舟，手里拿着《潮汐录》。

“我读过《潮汐录》。”

艾德琳说。

林晚舟的师父顾青岚笑了笑。林晚舟的眼睛是蓝色的。她今年二十三岁。

林姐走进来。林姐看着林晚舟，林姐说：“云栖宗来信了。”

晚舟点了点头。她去了云栖宗。
";

/// Each entry's names, sorted.
fn entries(cast: &Value) -> Vec<String> {
    let names = |entry: &Value| {
        let mut names: Vec<_> =
            list(&entry["aliases"]).iter().chain([&entry["title"]]).map(text).collect();
        names.sort_unstable();
        names.join(" ")
    };
    let mut entries: Vec<_> = list(&cast["results"]).iter().map(names).collect();
    entries.sort_unstable();
    entries
}

#[test]
fn courtesy_names_and_epithets_join_their_bearer() {
    let mut book = Book::of(&[("渡口.txt", CLASSIC)]);
    let cast = book.ask("entity", "", json!({}));
    assert_eq!(entries(&cast), ["伯坚 诸葛伯坚 诸葛岩 铁臂猿", "孟太公", "韩松"]);
    assert_eq!(titles(&cast)[0], "诸葛岩");
    assert_eq!(titles(&book.ask("entity", "", json!({"kind": "Location"}))), ["青石镇"]);

    let said = book.ask("dialogue", "", json!({"targetChapter": 1}));
    assert_eq!(pluck(&said["results"], "/speaker"), ["韩松", "诸葛岩", "韩松", "孟太公", "孟太公"]);
    let tie = book.ask("relations", "伯坚", json!({"other": "韩松"}));
    assert_eq!(titles(&tie)[0], "韩松 is 诸葛岩's 师兄");
    let looks = book.ask("profile", "铁臂猿", json!({})).to_string();
    assert!(looks.contains("面如重枣") && looks.contains("二十四岁"), "{looks}");
    let fate = rows(&book.ask("profile", "韩松", json!({})), &["/facet", "/evidence/excerpt"]);
    assert!(fate.contains(&"fate 次日，韩松中箭，当夜身亡。".into()), "{fate:?}");
}

#[test]
fn traditional_characters_give_the_same_people() {
    let pairs = "诸諸 韩韓 坚堅 绰綽 号號 铁鐵 问問 来來 见見 镇鎮 说說 话話 师師".split(' ');
    let traditional = pairs.fold(CLASSIC.to_owned(), |all, it| all.replace(&it[..3], &it[3..]));
    let cast = Book::of(&[("渡口.txt", &traditional)]).ask("entity", "", json!({}));
    assert_eq!(entries(&cast), ["伯堅 諸葛伯堅 諸葛岩 鐵臂猿", "孟太公", "韓松"]);
}

#[test]
fn a_modern_novel_has_people_and_not_words() {
    let mut book = Book::of(&[("周末.md", MODERN)]);
    assert_eq!(
        entries(&book.ask("entity", "", json!({}))),
        ["晚舟 林晚舟", "林姐", "艾德琳 艾德琳·罗斯塔", "顾老师 顾青岚"]
    );
    assert_eq!(titles(&book.ask("entity", "", json!({"kind": "Organization"}))), ["云栖宗"]);
    assert_eq!(titles(&book.ask("entity", "", json!({"kind": "Item"}))), ["潮汐录"]);

    let said = book.ask("dialogue", "", json!({"limit": 7}));
    assert_eq!(
        rows(&said, &["/speaker", "/basis"]),
        [
            "顾青岚 tag",
            "林晚舟 beat",
            "顾青岚 turn",
            "林晚舟 turn",
            "林晚舟 tag",
            "顾青岚 tag",
            "艾德琳·罗斯塔 tag"
        ]
    );
    let profile = book.ask("profile", "晚舟", json!({}));
    let facets = rows(&profile, &["/facet", "/value"]);
    for wanted in ["looks 灰", "looks 蓝", "age", "kin"] {
        assert!(facets.contains(&wanted.into()), "{wanted} is not in {facets:?}");
    }
}

#[test]
fn a_doubt_gives_the_setting_that_settles_it() {
    let story = "# 第1章\n\n陆明川走进来。陆明川说：“开会。”陆明川坐下。\n\n天黑了。陆队长点了点头。\
                 陆队长看着窗外。陆队长站起来。\n";
    let cast = Book::of(&[("会.md", story)]).ask("entity", "", json!({}));
    assert_eq!((titles(&cast).len(), codes(&cast)), (2, vec!["MAY_BE_ONE"]));
    let message = text(&cast["diagnostics"][0]["message"]);
    assert!(message.contains("会.md:"), "{message}");
    let line = message.split_once("add ").unwrap().1.split_once(" under").unwrap().0;
    let settings = format!("[aliases]\n{line}\n");
    let cast =
        Book::of(&[("会.md", story), ("inkdex.toml", &settings)]).ask("entity", "", json!({}));
    assert_eq!((entries(&cast), codes(&cast)), (vec!["陆明川 陆队长".to_owned()], vec![]));
}

#[test]
fn the_narrator_is_the_one_who_is_called_by_name() {
    let story = "# 第1章\n\n我推开门。我看见了赵平川。\n\n“苏小棠，你来了。”赵平川说。\n\n“来了。”我说。\n\n\
                 “苏小棠，坐吧。”赵平川说。\n\n我坐下。我没有说话。\n";
    let said = Book::of(&[("门.md", story)]).ask("dialogue", "", json!({}));
    assert_eq!(pluck(&said["results"], "/speaker"), ["赵平川", "苏小棠", "赵平川"]);
}

#[test]
fn a_title_goes_to_whoever_is_given_it_or_answers_with_a_name() {
    let story = "第一回 受封\n\n陆青峰道：“走罢。”陆青河道：“且慢。”陆青峰笑道：“快走。”陆青河叹道：“也罢。”\n\n\
        陆爷道：“在下陆青河，特来投军。”韩松问道：“何处来？”陆爷道：“山中来。”\n\n\
        第二回 出征\n\n韩松道：“谢恩。”韩松大喜。天子封韩松为燕王。燕王道：“出兵。”燕王笑道：“好。”\n";
    let cast = Book::of(&[("封.txt", story)]).ask("entity", "", json!({}));
    assert_eq!(entries(&cast), ["燕王 韩松", "陆爷 陆青河", "陆青峰"]);
}

#[test]
fn what_never_speaks_or_acts_is_nobody() {
    let story = "# 第1章\n\n小孙推开门。“走吧。”小孙说。\n\n".to_owned()
        + &"马卡车停在门口。马卡车的灯亮着。小孙看着马卡车。\n\n".repeat(4);
    assert_eq!(entries(&Book::of(&[("车.md", &story)]).ask("entity", "", json!({}))), ["小孙"]);
}

const PORTRAIT: &str = "第一回 渡口

有一条好汉，姓孟，名长庚，祖贯青州人氏。父亲孟守拙，早年贩盐。自幼挑柴度日。

孟长庚道：“走罢。”韩松道：“且慢。”孟长庚笑道：“快走。”韩松叹道：“也罢。”

忽然闪出一人，生得：

脸如紫玉，目似朗星。

原来是个猎户，名唤石敢先。石敢先道：“留步。”石敢先笑道：“同去。”

韩松点头。只见其人面如锅底，在路旁卖瓜。
";

#[test]
fn a_profile_follows_an_introduction_and_waits_for_a_stranger_s_name() {
    let mut book = Book::of(&[("渡口.txt", PORTRAIT)]);
    let mut told = |name| book.ask("profile", name, json!({})).to_string();
    let own = told("孟长庚");
    assert!(own.contains("父亲孟守拙") && own.contains("挑柴度日"), "{own}");
    assert!(told("石敢先").contains("脸如紫玉"));
    let other = told("韩松");
    assert!(!other.contains("面如锅底") && !other.contains("脸如紫玉"), "{other}");
}

#[test]
fn a_tag_may_go_on_to_its_listener_or_have_a_pronoun() {
    let story = "# 第1章\n\n顾青岚问道：“谁来了？”\n\n林晚舟说：“不知道。”\n\n赵平川走进来。\n\n\
        “是我。”\n\n赵平川回答她。\n\n顾青岚站起来，看了看窗外。\n\n他说：“坐吧。”\n";
    let said = Book::of(&[("门.md", story)]).ask("dialogue", "", json!({}));
    assert_eq!(rows(&said, &["/speaker", "/basis"])[2..], ["赵平川 tag", "顾青岚 pronoun"]);
}

#[test]
fn a_comment_in_a_roster_and_a_planet_are_nobody() {
    let roster = "%%~hash: 1b4c\n%%~date: 2026-01-06\n\n- 林晚舟：船夫\n- 顾青岚：先生\n";
    let story =
        "# 第1章\n\n林晚舟看着顾青岚。\n\n".to_owned() + &"白星很远。白星的夜很长。\n\n".repeat(4);
    let mut book = Book::of(&[("人物.md", roster), ("第1章.md", &story)]);
    assert_eq!(entries(&book.ask("entity", "", json!({}))), ["晚舟 林晚舟", "青岚 顾青岚"]);
}
