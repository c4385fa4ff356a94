//! Finds the words that tell of a person's looks, age, role, possessions and fate.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::dictionary::commonness;
use super::grammar::{Edge, clause, is_pause, last_clause};
use super::introductions::Introduction;
use super::lexicon::{ends, folded, is_han, key, starts};
use super::owner::{Owner, Owners};
use super::read::Mark;
use super::text::Text;
use super::words::*;
use crate::extract::Recorder;
use crate::record::{Attribute, Facet, FactCue, Party};

const COLOURS: &str = "黑白灰蓝绿碧红赤紫金银黄棕褐青栗橙粉乌";
/// Words of shape and texture, which make a part of the body a trait.
const SHAPES: &str =
    "大小长短高矮胖瘦圆方尖宽窄细粗浓淡薄厚卷直秃阔挺凹塌弯秀俊丑嫩皙黝魁壮苗丰健纤如若似";
const WEAPONS: &str = "刀剑枪棍棒戟斧锤鞭锏矛杖叉钯铲";
const NUMERALS: &str = "零一二三四五六七八九十百两廿0123456789";

/// What must stand by a word for it to tell anything.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    /// A colour or a shape.
    Trait,
    /// That it has happened, to the subject.
    Event,
    /// That it has happened, to the object if there is one.
    Victim,
}

/// Words that tell of one topic, with the facet, the weight and what they need.
type Topic = (&'static str, Facet, u8, Needs, &'static str);

const TOPICS: &[Topic] = &[
    ("眼", Facet::Looks, 5, Needs::Trait, "眼睛 眼 眼珠 眼眸 眸子 眸 瞳孔 瞳 双眼 双目 双眸 睛"),
    ("发", Facet::Looks, 5, Needs::Trait, "头发 发 发丝 发色 鬓 辫子"),
    ("发", Facet::Looks, 4, Needs::Nothing, "马尾 刘海 光头 秃顶 寸头 短发 长发 麻花辫 发髻"),
    (
        "脸",
        Facet::Looks,
        4,
        Needs::Trait,
        "脸 脸庞 脸蛋 面孔 面容 面皮 眉 眉毛 鼻 鼻子 鼻梁 下巴 颧骨 腮 唇",
    ),
    (
        "脸",
        Facet::Looks,
        6,
        Needs::Nothing,
        "眉目 眉清目秀 五官 浓眉 剑眉 虬髯 面黄肌瘦 骨瘦如 形容枯 唇红齿白",
    ),
    ("须", Facet::Looks, 5, Needs::Trait, "胡子 胡须 髯 髭 胡茬"),
    ("肤", Facet::Looks, 5, Needs::Trait, "皮肤 肌肤 肤色"),
    ("身", Facet::Looks, 7, Needs::Nothing, "身长 身高 身材 身量 个子 个头 体格 体态 身躯凛凛"),
    (
        "身",
        Facet::Looks,
        3,
        Needs::Nothing,
        "高大 魁梧 瘦削 瘦小 消瘦 清瘦 瘦瘦 瘦高 矮胖 高挑 苗条 驼背",
    ),
    (
        "貌",
        Facet::Looks,
        7,
        Needs::Nothing,
        "生得 长得 长相 相貌 容貌 形貌 面貌 样貌 姿容 姿色 仪表",
    ),
    ("貌", Facet::Looks, 2, Needs::Nothing, "漂亮 英俊 俊美 清秀 美貌 丑陋 标致 俊俏"),
    (
        "疤",
        Facet::Looks,
        5,
        Needs::Nothing,
        "疤 伤疤 疤痕 刀疤 胎记 痣 雀斑 酒窝 纹身 刺青 皱纹 麻子",
    ),
    ("镜", Facet::Looks, 4, Needs::Nothing, "眼镜"),
    (
        "衣",
        Facet::Looks,
        5,
        Needs::Nothing,
        "身穿 穿着 身着 身披 头戴 头带 戴着 打扮 穿一 穿了一 穿了件 穿件 一袭 披着",
    ),
    ("年", Facet::Age, 4, Needs::Nothing, "出生 生于 生日 生辰 属相"),
    ("籍", Facet::Role, 7, Needs::Nothing, "人氏 人也 出身 祖籍 本贯 籍贯 祖居 老家"),
    ("籍", Facet::Role, 3, Needs::Nothing, "住在 家住"),
    (
        "职",
        Facet::Role,
        6,
        Needs::Nothing,
        "担任 现任 官拜 官居 官至 升任 封为 拜为 任命 钦点 为业 为生 度日 职业 就职 任职 官封 世袭 原任 曾任 现授 加封",
    ),
    (
        "职",
        Facet::Role,
        3,
        Needs::Nothing,
        "上班 毕业 入职 当上 升为 职位 专业 编号 修为 身份是 工作了 负责",
    ),
    (
        "婚",
        Facet::Kin,
        6,
        Needs::Event,
        "嫁 嫁给 嫁与 娶 娶了 许配 许与 许给 成亲 完婚 结婚 订婚 离婚 为妻 为妾 结拜 结为",
    ),
    (
        "兵",
        Facet::Has,
        4,
        Needs::Nothing,
        "手持 手执 手提 手使 惯使 善使 使一 腰悬 腰挎 腰佩 背负 佩剑 兵器 法宝",
    ),
    ("骑", Facet::Has, 4, Needs::Nothing, "坐骑 坐下马 胯下 骑一"),
    ("物", Facet::Has, 4, Needs::Nothing, "随身 贴身 祖传 家传 遗物 留给 送给 赠与 拥有 养了 养着"),
    (
        "死",
        Facet::Fate,
        8,
        Needs::Event,
        "死了 死于 死在 已死 身死 而死 病死 战死 惨死 死去 身亡 而亡 阵亡 去世 过世 逝世 病逝 病故 亡故 殒命 毙命 丧命 \
         气绝 断气 咽气 自尽 自杀 自刎 自缢 牺牲 陨落 遇害 被杀 驾崩 而卒 而薨 圆寂 归天 夭亡 吞金 投井 上吊 服毒 跳楼 自焚 而终 寿终 已故 一命呜呼 身故 亦亡 早亡 倾生 遭害 冻死 饿死 淹死 摔死 烧死",
    ),
    (
        "死",
        Facet::Fate,
        7,
        Needs::Victim,
        "杀死 杀了 斩了 刺死 打死 砍死 射死 害死 毒死 勒死 处死 斩杀 斩于 斩首",
    ),
    ("葬", Facet::Fate, 4, Needs::Event, "薨 卒 葬于 安葬 葬礼 遗体 尸首 之死 的死 临终 灵柩"),
    (
        "伤",
        Facet::Fate,
        5,
        Needs::Event,
        "受伤 重伤 中箭 身中 中毒 断臂 失明 瞎了 残废 病重 病倒 车祸 染病 停职",
    ),
    ("伤", Facet::Fate, 6, Needs::Victim, "正中 射中 刺中 砍中 打伤 擒住 活捉 生擒"),
    (
        "囚",
        Facet::Fate,
        5,
        Needs::Event,
        "被捕 被擒 被抓 入狱 下狱 坐牢 判刑 发配 流放 充军 被贬 开除",
    ),
    ("去", Facet::Fate, 5, Needs::Event, "失踪 出家 出走 归隐 辞职 退学 投降 飞升 远嫁 即位 登基"),
];

/// The words of the topics, and for each character whether one starts with it.
static TELLING: LazyLock<(HashMap<u64, &Topic>, Vec<bool>)> = LazyLock::new(|| {
    let (mut words, mut opens) = (HashMap::default(), vec![false; 1 << 16]);
    for topic in TOPICS {
        for word in topic.4.split(' ').map(folded) {
            opens[word[0] as usize] = true;
            words.insert(key(&word), topic);
        }
    }
    (words, opens)
});

/// Words that tell something, before it is known of whom.
struct Telling {
    range: Range<usize>,
    facet: Facet,
    weight: u8,
    topic: &'static str,
    value: Option<(Attribute, String)>,
    is_about_object: bool,
}

/// Notes the facts of a chapter.
pub fn read(text: &Text, marks: &[Mark], introductions: &[Introduction], recorder: &mut Recorder) {
    let mut note = |telling: Telling, owner| {
        let Telling { range, facet, weight, topic, value, .. } = telling;
        let value = value.map(|(attribute, value)| (attribute, recorder.phrase(&value)));
        let (span, topic) = (text.span(range), recorder.phrase(topic));
        recorder.fact(FactCue { span, facet, owner, weight, topic, value });
    };
    let owners = Owners::new(text, marks);
    let mut names = marks.iter().filter(|mark| mark.name().is_some()).peekable();
    let mut at = 1;
    while at < text.chars.len() - 1 {
        if let Some(name) = names.next_if(|name| name.range.start <= at) {
            at = at.max(name.range.end);
        } else if let Some(telling) =
            [measure, simile, listed, weapon, office].iter().find_map(|find| find(text, at))
        {
            at = telling.range.end;
            let (range, facet) = (telling.range.clone(), telling.facet);
            match if telling.is_about_object {
                owners.victim(range)
            } else {
                owners.of(range, facet)
            } {
                Some(Owner::Person(owner)) => note(telling, owner),
                Some(Owner::RelativeOf(owner)) if matches!(facet, Facet::Fate | Facet::Role) => {
                    note(Telling::new(telling.range, Facet::Kin, 4, "亲"), owner);
                }
                _ => {}
            }
        } else {
            at += 1;
        }
    }
    for Introduction { name, .. } in introductions.iter().filter(|it| it.is_further) {
        let owner = Party::At(text.offset(name.start));
        note(Telling::new(name.clone(), Facet::Role, 5, "名"), owner);
    }
}

impl Telling {
    fn new(range: Range<usize>, facet: Facet, weight: u8, topic: &'static str) -> Self {
        Self { range, facet, weight, topic, value: None, is_about_object: false }
    }
}

/// A word of [`TOPICS`] that has what it needs.
fn listed(text: &Text, at: usize) -> Option<Telling> {
    let (words, opens) = &*TELLING;
    let rest = &text.chars[at..];
    opens.get(rest[0] as usize).filter(|&&opens| opens)?;
    let mut lengths = (1..=rest.len().min(4)).rev();
    let (length, topic) = lengths.find_map(|it| Some((it, words.get(&key(&rest[..it]))?)))?;
    let &&(topic, facet, weight, needs, _) = topic;
    let place = text.place(at..at + length);
    let (lead, tail) = (last_clause(place.before), clause(place.after));
    let mut telling = Telling::new(at..at + length, facet, weight, topic);
    // The first character may end another word, as in 陌生的.
    let across = lead.last().map_or(0, |&last| commonness(&[last, rest[0]]));
    let is_split = across > commonness(rest).max(5)
        && !lead.ends_with(&['其', '人'])
        && !lead.ends_with(&['此', '人']);
    if is_split && needs != Needs::Trait && (length == 1 || facet != Facet::Fate)
        || matches!(place.word, ['人', '也'] | ['卒']) && !tail.is_empty()
        || place.word == ['个', '头'] && lead.last().is_some_and(|it| "了着是一那这".contains(*it))
        || length > 1
            && facet != Facet::Looks
            && place.right() == Edge::Bound
            && !matches!(place.word.last(), Some('了' | '一'))
    {
        return None;
    }
    match needs {
        Needs::Nothing => telling.weight -= if text.spoken[at] { weight / 3 } else { 0 },
        Needs::Trait => {
            let before = lead.iter().rev().skip_while(|it| "的色".contains(**it)).take(1);
            let after =
                tail.iter().skip_while(|it| "是很呈极有些却也又深浅淡".contains(**it)).take(2);
            let near: Vec<char> = before.chain(after.filter(|_| length > 1)).copied().collect();
            let colour = near.iter().find(|it| COLOURS.contains(**it));
            // Eyes and faces redden and pale with feeling.
            let is_feeling =
                matches!(topic, "眼" | "脸") && colour.is_some_and(|it| "红白青".contains(*it));
            let is_shaped =
                near.iter().any(|it| SHAPES.contains(*it) && (*it != '直' || topic == "发"))
                    && !lead.ends_with(&['睁', '大'])
                    && !lead.ends_with(&['瞪', '大']);
            if length == 1 && place.right() == Edge::Bound
                || is_feeling
                || colour.is_none() && !is_shaped
            {
                return None;
            }
            let attribute = [("眼", Attribute::Eyes), ("发", Attribute::Hair)]
                .into_iter()
                .find(|it| it.0 == topic);
            telling.value = attribute
                .zip(colour)
                .map(|((_, attribute), &it)| (attribute, plain_colour(it).into()));
            telling.weight += 2 * u8::from(telling.value.is_some());
        }
        Needs::Event | Needs::Victim => {
            let is_unreal = lead
                .iter()
                .any(|it| "不没未若如倘要会想怕恐欲必愿敢能别莫休岂宁该就像似差险或".contains(*it));
            let is_hyperbole = rest[0] == '死'
                && lead.last().is_some_and(|it| "笑吓气急累饿烦困热冷疼羞闷唬堵锁".contains(*it));
            let is_asked = place.after.get(tail.len()) == Some(&'?');
            if is_unreal || is_hyperbole || is_asked {
                return None;
            }
            telling.is_about_object = needs == Needs::Victim;
            telling.weight -= 2 * u8::from(place.is_spoken);
            // 死了 alone is as often a threat or a guess.
            let is_told = topic == "死"
                && needs == Needs::Event
                && (!place.is_spoken || place.word != ['死', '了']);
            telling.value = is_told.then(|| (Attribute::Death, String::from_iter(place.word)));
        }
    }
    Some(telling)
}

/// A feature that is likened to something, as older prose draws a face: 面如重枣.
fn simile(text: &Text, at: usize) -> Option<Telling> {
    let &[part, '如' | '似' | '若', next, ..] = &text.chars[at..] else { return None };
    // A face like earth or ashes only shows fright.
    let is_feeling = "土死纸".contains(next);
    ("面脸目眼眉鼻唇齿须发腰肤".contains(part) && !is_feeling && is_pause(text.chars[at - 1]))
        .then(|| Telling::new(at..at + 4.min(text.chars.len() - 1 - at), Facet::Looks, 7, "脸"))
}

/// A weapon with a name of its own, in somebody's hands: 抽出七星剑.
fn weapon(text: &Text, at: usize) -> Option<Telling> {
    let rest = match &text.chars[at..] {
        ['抽' | '拔', '出', rest @ ..] | ['抡' | '舞' | '轮', '开' | '起' | '动', rest @ ..] => {
            rest
        }
        ['执' | '提' | '挺', '定' | '着' | '起', rest @ ..] => rest,
        _ => return None,
    };
    let length = clause(&rest[..rest.len().min(6)]).iter().position(|it| WEAPONS.contains(*it))?;
    (length >= 2).then(|| Telling::new(at..at + 3 + length, Facet::Has, 5, "器"))
}

/// One character for each colour, so that 乌发 and 黑发 agree.
fn plain_colour(colour: char) -> char {
    match colour {
        '乌' => '黑',
        '赤' => '红',
        '褐' | '栗' => '棕',
        other => other,
    }
}

/// An age (三十二岁, 年方二八, 今年七十五), or the weight of a weapon.
fn measure(text: &Text, at: usize) -> Option<Telling> {
    let is_numeral = |it: &char| it.is_ascii_digit() || is_han(*it) && NUMERALS.contains(*it);
    let (before, rest) = text.chars.split_at(at);
    if !is_numeral(&rest[0]) || is_numeral(&before[at - 1]) {
        return None;
    }
    let (number, after) = rest.split_at(rest.iter().take_while(|it| is_numeral(it)).count());
    let is_announced = matches!(
        before,
        [.., '年', '方' | '约' | '近' | '过' | '已' | '纪' | '逾' | '仅'] | [.., '今', '年']
    );
    let is_weapon = || {
        text.place(at..at + 1)
            .before
            .iter()
            .chain(after.iter().take(8))
            .any(|it| WEAPONS.contains(*it) || *it == '重')
    };
    if after[0] == '斤' && number.len() > 1 && is_weapon() {
        return Some(Telling::new(at..at + number.len() + 1, Facet::Has, 7, "重"));
    }
    let (unit, is_exact) = match after {
        ['岁', ..] => (1, true),
        ['多' | '来' | '余' | '几', '岁', ..] | ['出', '头', ..] | ['旬', _, ..] => {
            (2, false)
        }
        _ if is_announced && number.len() > 1 && !"年月日天个".contains(after[0]) => (0, true),
        _ => return None,
    };
    let tail = clause(&after[unit.min(after.len())..]);
    // 七岁那年 and 大三岁 give no present age.
    let is_other = tail.first().is_some_and(|it| "那时起就便开以之前后上".contains(*it))
        || "大小长差".contains(before[at - 1]);
    let end = (at + number.len() + unit).min(text.chars.len() - 1);
    let mut telling = Telling::new(at..end, Facet::Age, if is_other { 2 } else { 8 }, "年");
    let years = years(number).filter(|_| is_exact && !is_other);
    telling.value = years.map(|years| (Attribute::Age, years.to_string()));
    Some(telling)
}

/// The value of a number below a hundred. A range, such as 十五六, has none.
fn years(number: &[char]) -> Option<u32> {
    let digit =
        |it: char| "零一二三四五六七八九".chars().position(|digit| digit == it).map(|it| it as u32);
    match *number {
        [first, ..] if first.is_ascii_digit() => String::from_iter(number).parse().ok(),
        ['十'] => Some(10),
        ['两'] => Some(2),
        [ones] => digit(ones),
        ['十', ones] => Some(10 + digit(ones)?),
        [tens, '十'] => Some(digit(tens)? * 10),
        [tens, '十', ones] => Some(digit(tens)? * 10 + digit(ones)?),
        _ => None,
    }
}

/// An office that somebody is said to hold: 是…的科员, 为…太守.
fn office(text: &Text, at: usize) -> Option<Telling> {
    let range = at..at + starts(&text.chars[at..], OFFICE)?;
    let place = text.place(range.clone());
    let (lead, tail) = (last_clause(place.before), clause(place.after));
    let verb = lead.iter().rposition(|it| "是为任做当乃".contains(*it))?;
    let is_stated = tail.len() < 2
        && !lead[..verb].iter().any(|it| "不请要想若".contains(*it))
        && place.after.get(tail.len()) != Some(&'?')
        && ends(&lead[..=verb], CONNECTIVE).is_none();
    is_stated.then(|| Telling::new(range, Facet::Role, if place.is_spoken { 5 } else { 7 }, "职"))
}
