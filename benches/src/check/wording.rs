//! The sentences in which errors are planted, in each language. `A` and `B` stand for names, `X` for a
//! value and `Q` for a quotation, each in braces.

use regex::Regex;

pub struct Wording {
    pub language: &'static str,
    pub question_length: usize,
    /// A sentence of narration that is long enough to be noticed twice.
    sentence: &'static str,
    /// The words of a quotation of one sentence.
    quotation: &'static str,
    /// "He" and "she".
    pub pronouns: [&'static str; 2],
    pub surnames: &'static [&'static str],
    /// Words that take the place of one of a quotation's.
    pub other_words: &'static [&'static str],
    pub deaths: &'static [&'static str],
    pub returns: &'static [&'static str],
    /// For eyes, hair and age: the form's name, values, sentences, and the line of a card.
    pub traits: [(&'static str, &'static [&'static str], &'static [&'static str], &'static str); 3],
    /// What a man and a woman may be to somebody.
    pub relatives: &'static [[&'static str; 2]],
    pub ties: &'static [&'static str],
    pub quotings: &'static [&'static str],
    pub tics: &'static [&'static str],
    pub tic_frames: &'static [&'static str],
}

const ENGLISH: Wording = Wording {
    language: "English",
    question_length: 50,
    sentence: r#"(?:^|[.!?] |\n\n)([A-Z][^.!?"“”‘’'#*_|]{70,240}[a-z]{4}\.)\s"#,
    quotation: r#"["“‘]([A-Z][^.!?"“”‘’#*_|]{45,130}[a-z])[.,]["”’]"#,
    pronouns: [" he ", " she "],
    surnames: &["Harlow", "Pendleton", "Voss", "Marchetti", "Okafor", "Lindqvist"],
    other_words: &[
        "winter", "silver", "garden", "broken", "morning", "stranger", "quietly", "follow",
    ],
    deaths: &[
        "{A} died that night, a little before dawn.",
        "By morning {A} was dead.",
        "Three days later {A} was killed on the north road.",
        "\"{A} is dead,\" the doctor said, and shut his bag.",
        "The fever would not break, and on the fifth day {A} died.",
        "They buried {A} on the hill, and few came to {A}'s funeral.",
    ],
    returns: &[
        "{A} walked in and sat down by the window.",
        "\"We ought to be going,\" said {A}.",
        "The door opened, and {A} came in out of the rain.",
        "{A} poured the tea and pushed a cup across the table.",
        "\"Is anybody there?\" {A} asked.",
        "{A} was waiting at the gate.",
    ],
    traits: [
        (
            "eyes",
            &["blue", "green", "brown", "grey"],
            &[
                "{A}'s eyes were {X}.",
                "{A}'s {X} eyes narrowed.",
                "{A} looked up with tired {X} eyes.",
                "{A} had {X} eyes and a quick smile.",
            ],
            "- **Eyes**: {X}",
        ),
        (
            "hair",
            &["black", "red", "blond", "brown"],
            &["{A}'s hair was {X}.", "The wind caught {A}'s {X} hair.", "{A} had thick {X} hair."],
            "Appearance: tall, with {X} hair.",
        ),
        (
            "age",
            &["nineteen", "twenty-six", "thirty-four", "fifty-two"],
            &["{A} was {X} years old.", "{A} was {X}, and looked it."],
            "Age: {X}",
        ),
    ],
    relatives: &[
        ["brother", "sister"],
        ["cousin", "cousin"],
        ["uncle", "aunt"],
        ["son", "daughter"],
    ],
    ties: &[
        "{A} was {B}'s {X}.",
        "{B}'s {X}, {A}, stood by the door.",
        "{A}, {B}'s {X}, said nothing.",
    ],
    quotings: &[
        "She remembered the words exactly: \"{Q}.\"",
        "\"{Q},\" he had said.",
        "It came back to him now. *{Q}.* Those had been the words.",
        "The letter lay open on the table.\n\n> {Q}.",
        "\"You told me yourself, '{Q}.' Have you forgotten?\"",
    ],
    tics: &[
        "let out a slow breath",
        "a muscle ticked in his jaw",
        "the silence stretched thin",
        "something shifted behind her eyes",
    ],
    tic_frames: &[
        "Then {X}.",
        "Nobody moved, and {X}.",
        "At last {X}.",
        "Again {X}, and that was all.",
    ],
};

const CHINESE: Wording = Wording {
    language: "Chinese",
    question_length: 12,
    sentence: r"(?:^|[。\n])\s*(\p{Han}[\p{Han}，、]{22,70}。)",
    quotation: r#"[“「"](\p{Han}[\p{Han}，]{13,36})[。！？][”」"]"#,
    pronouns: ["他", "她"],
    surnames: &["赵", "孙", "郑", "韩", "冯", "蒋"],
    other_words: &["冬天", "银子", "花园", "清晨", "南边", "故乡", "悄悄", "跟随"],
    deaths: &[
        "当天夜里，{A}死了。",
        "三天后，{A}在城外遇害。",
        "{A}伤势太重，天亮前气绝身亡。",
        "大夫收起药箱：“{A}已经去世了。”",
        "那年冬天，{A}病逝于家中。",
        "刺客一刀杀死了{A}。众人把{A}的遗体抬了回来。",
    ],
    returns: &[
        "{A}推门走了进来，在窗边坐下。",
        "{A}说道：“我们该走了。”",
        "门开了，{A}快步走进屋里。",
        "{A}倒了一杯茶，递了过去。",
        "“有人吗？”{A}问。",
        "{A}站在门口，朝众人点了点头。",
    ],
    traits: [
        (
            "eyes",
            &["蓝", "绿", "棕", "灰"],
            &[
                "{A}的眼睛是{X}色的。",
                "{A}那双{X}色的眼睛眯了起来。",
                "{A}抬起头，{X}色的眸子里满是疲惫。",
                "{A}有一双{X}色的眼睛。",
            ],
            "- **瞳色**：{X}色",
        ),
        (
            "hair",
            &["黑", "红", "金", "棕"],
            &["{A}的头发是{X}色的。", "风吹起{A}的{X}色长发。", "{A}有一头浓密的{X}发。"],
            "外貌：高个子，{X}色头发。",
        ),
        (
            "age",
            &["十九", "二十六", "三十四", "五十二"],
            &["{A}今年{X}岁。", "{X}岁的{A}站在门口。"],
            "年龄：{X}岁",
        ),
    ],
    relatives: &[["哥哥", "姐姐"], ["舅舅", "姑妈"], ["儿子", "女儿"], ["弟弟", "妹妹"]],
    ties: &["{A}是{B}的{X}。", "{B}的{X}{A}站在门边。"],
    quotings: &[
        "她一字不差地记得那句话：“{Q}。”",
        "“{Q}。”他当初是这么说的。",
        "他忽然想起那天听到的话——“{Q}。”",
        "信摊在桌上，上面写着：\n\n> {Q}。",
        "“你亲口说过，‘{Q}’，难道忘了？”",
    ],
    tics: &["缓缓吐出一口浊气", "嘴角勾起一抹弧度", "空气仿佛凝固了", "眼底闪过一丝寒意"],
    tic_frames: &["这时，{X}。", "没有人动，{X}。", "过了许久，{X}。", "{X}，仅此而已。"],
};

impl Wording {
    pub fn of(text: &str) -> &'static Self {
        if text.chars().count() * 2 < text.len() { &CHINESE } else { &ENGLISH }
    }

    pub fn is_chinese(&self) -> bool {
        self.language == CHINESE.language
    }

    /// The length of a text, in which each Chinese character is a word.
    pub fn words(&self, text: &str) -> usize {
        match self.is_chinese() {
            true => text.chars().filter(|it| it.is_alphanumeric()).count(),
            false => text.split_whitespace().count(),
        }
    }

    pub fn sentences(&self, text: &str) -> Vec<String> {
        matches(self.sentence, text)
    }

    pub fn quotations(&self, text: &str) -> Vec<String> {
        matches(self.quotation, text)
    }
}

fn matches(pattern: &str, text: &str) -> Vec<String> {
    let Ok(pattern) = Regex::new(pattern) else { return Vec::new() };
    let found = pattern.captures_iter(text).filter(|it| !it[1].contains("\n\n"));
    found.map(|it| Vec::from_iter(it[1].split_whitespace()).join(" ")).collect()
}

/// A sentence with its blanks filled in.
pub fn fill(sentence: &str, values: &[(&str, &str)]) -> String {
    values
        .iter()
        .fold(sentence.into(), |text, (key, value)| text.replace(&format!("{{{key}}}"), value))
}
