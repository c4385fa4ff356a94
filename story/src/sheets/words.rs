//! The words of a label, a heading or a file's name, by which its meaning is guessed.

use inkdex_text::{Class, fold};

/// A short text as folded words: `lastAdvanced_章节` is `last advanced 章节`.
pub(crate) struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut spaced = String::with_capacity(text.len() + 4);
        let mut before = ' ';
        for next in text.chars() {
            let sort = |c: char| (Class::of(c) == Class::Gram, c.is_ascii_digit());
            if sort(before) != sort(next) || before.is_lowercase() && next.is_uppercase() {
                spaced.push(' ');
            }
            spaced.push(if next.is_alphanumeric() { next } else { ' ' });
            before = next;
        }
        let folded = fold(&spaced);
        Self(folded.split_whitespace().fold(" ".into(), |all, word| all + word + " "))
    }

    /// Whether it has any of the `|`-separated words. One that ends in `*` is the start of a word,
    /// and a Chinese one may stand anywhere.
    pub fn has(&self, list: &str) -> bool {
        list.split('|').any(|entry| {
            let (word, is_start) = entry.strip_suffix('*').map_or((entry, false), |it| (it, true));
            self.0.match_indices(word).any(|(at, _)| {
                let ends = is_start || self.0[at + word.len()..].starts_with(' ');
                !word.is_ascii() || self.0[..at].ends_with(' ') && ends
            })
        })
    }

    /// Whether it is one of the `|`-separated labels, in any spacing.
    pub fn is(&self, list: &str) -> bool {
        let letters = || self.0.chars().filter(|&c| c != ' ');
        list.split('|').any(|label| label.chars().eq(letters()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == 1
    }

    /// The meaning of the first list that it has a word of.
    pub fn meaning<T: Copy>(&self, lists: &[(T, &str)]) -> Option<T> {
        lists.iter().find(|(_, list)| self.has(list)).map(|&(meaning, _)| meaning)
    }
}

/// What a file or a section is about, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// What the author is working on now.
    Focus,
    /// What the book must and must not do.
    Rules,
    /// What the author means the book to be.
    Intent,
    /// How its world works.
    World,
    /// How it is to sound.
    Style,
    Hooks,
    Plan,
    Summary,
    State,
    People,
    /// A blank form, which declares nothing.
    Template,
}

const TOPICS: [(Topic, &str); 12] = [
    (Topic::Template, "template*|模板|模版"),
    (
        Topic::Hooks,
        "hooks|foreshadow*|threads|thread ledger|thread tracker|setups|payoffs|loose ends|open loops|\
        chekhov*|clues|伏笔|悬念|暗线|线索表|线索追踪|填坑",
    ),
    (
        Topic::Plan,
        "outline*|beat sheet|beats|breakdown|volume map|plan|plans|大纲|细纲|章纲|卷纲|总纲|幕纲|规划",
    ),
    (Topic::Summary, "summar*|recap*|story so far|摘要|概要|回顾|前情|小结"),
    (Topic::Focus, "current focus|focus|聚焦|焦点|写作上下文"),
    (Topic::State, "state|status|facts|状态|现状"),
    (Topic::Plan, "arc|arcs|plot|synopsis|弧光|梗概"),
    (Topic::Style, "style guide|style sheet|voice guide|dialogue guide|文风"),
    (
        Topic::People,
        "character*|cast|people|personae|protagonist*|antagonist*|villain*|roster|\
        人物|角色|主角|女主|男主|配角|反派|人设",
    ),
    (Topic::Rules, "rules|laws|constraints|规则|铁律|法则|禁忌"),
    (Topic::Intent, "intent|intention*|premise|logline|意图|立意|创作定位|一句话故事"),
    (
        Topic::World,
        "bible|world|worldbuilding|setting|lore|story frame|magic system|世界观|世界设定|世界框架|世界背景|圣经|设定集|背景设定|力量体系",
    ),
];

impl Topic {
    pub fn of(name: &str) -> Option<Self> {
        let words = Words::of(name);
        // Rules for an assistant or a meeting are not the book's.
        let is_of_work = words.has("ai|agent*|claude|workflow|meeting|checklist|协作|会议|工作流");
        words.meaning(&TOPICS).filter(|topic| *topic > Self::Style || !is_of_work)
    }
}
