//! What the words of a file's or folder's name suggest. This is the weakest evidence: it names the
//! role of a file whose contents leave it open, and weighs between sets that hold the same story.

use bitflags::bitflags;
use inkdex_text::numerals::lowercase_word;

bitflags! {
    /// The suggestions in one name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Cues: u16 {
        /// Put aside: a backup, an archive.
        const DISCARDED = 1;
        const DRAFT = 1 << 1;
        const REVISED = 1 << 2;
        /// `v2` and its like.
        const VERSION = 1 << 3;
        /// Made by a program from other files.
        const OUTPUT = 1 << 4;
        const TRANSLATED = 1 << 5;
        const NOTES = 1 << 6;
        const PLAN = 1 << 7;
        const COMMENTARY = 1 << 8;
        /// Other people's texts.
        const REFERENCE = 1 << 9;
        const SCENE = 1 << 10;
        /// Comes before every numbered chapter.
        const OPENING = 1 << 11;
        /// Comes after every numbered chapter.
        const CLOSING = 1 << 12;
        /// The name also has words that suggest nothing, as a title has.
        const OTHER = 1 << 13;

        /// One state of a text among several.
        const VARIANT = Self::DISCARDED.bits() | Self::DRAFT.bits() | Self::REVISED.bits()
            | Self::VERSION.bits() | Self::OUTPUT.bits() | Self::TRANSLATED.bits();
        /// About a text, and not the text.
        const APPARATUS = Self::NOTES.bits() | Self::PLAN.bits() | Self::COMMENTARY.bits();
    }
}

const CHINESE: [(Cues, &str); 12] = [
    (
        Cues::DISCARDED,
        "备份 備份 旧稿 旧版 旧章 舊稿 废稿 废弃 弃稿 原稿 原版 归档 存档 历史版 副本 回收站",
    ),
    (Cues::DRAFT, "草稿 初稿"),
    (Cues::REVISED, "定稿 终稿 终版 修订 修改版 重写 润色 改稿 最新 新版 精修"),
    (Cues::OUTPUT, "导出 合集 合订 全文 全本 合并 发布 汇总 完整版"),
    (Cues::TRANSLATED, "翻译 译文 译本 英文 繁体"),
    (Cues::NOTES, "设定 設定 世界观 概要 摘要 总结 梗概 追踪 快照 状态 笔记 时间线 连续性 记忆"),
    (Cues::PLAN, "纲 綱 规划 计划 构思 灵感 目录"),
    (
        Cues::COMMENTARY,
        "审查 审阅 审稿 审核 审计 评价 评审 点评 评估 报告 建议 反馈 日志 提示词 模板 工作流 任务 检查 复盘 进度",
    ),
    (Cues::REFERENCE, "参考 素材 资料 范文 对标 拆书 原著"),
    (Cues::SCENE, "场景 場景"),
    (Cues::OPENING, "楔子 序章 引子 序幕"),
    (Cues::CLOSING, "尾声 尾聲 终章 終章 番外 大结局"),
];

impl Cues {
    /// The cues in a folder's name, a file's stem or a title.
    pub(crate) fn of(name: &str) -> Self {
        words(name).map(Self::of_word).collect()
    }

    /// The cues of a name that says nothing else: `old drafts`, but not `The Old Mill`.
    pub(crate) fn of_label(name: &str) -> Self {
        Some(Self::of(name)).filter(|cues| !cues.contains(Self::OTHER)).unwrap_or_default()
    }

    fn of_word(word: &str) -> Self {
        if !word.is_ascii() {
            let found = CHINESE.iter().flat_map(|(cue, all)| all.split(' ').map(move |w| (cue, w)));
            let cues: Self =
                found.filter(|(_, known)| word.contains(known)).map(|it| *it.0).collect();
            let is_title = cues.is_empty() || word.chars().count() > 6;
            return if is_title { cues | Self::OTHER } else { cues };
        }
        let letters = word.trim_matches(|c: char| c.is_ascii_digit());
        match lowercase_word(letters, &mut [0; 12]) {
            b"archive" | b"archives" | b"archived" | b"old" | b"older" | b"backup" | b"backups"
            | b"bak" | b"bk" | b"copy" | b"trash" | b"deleted" | b"deprecated" | b"obsolete"
            | b"legacy" | b"previous" | b"unused" | b"cut" | b"cuts" | b"discarded"
            | b"discards" | b"scrapped" | b"scraps" | b"superseded" | b"snapshots"
            | b"versions" | b"original" | b"originals" | b"conflict" | b"conflicted"
            | b"abandoned" | b"outtakes" => Self::DISCARDED,
            b"draft" | b"drafts" | b"wip" | b"rough" | b"raw" => Self::DRAFT,
            b"final" | b"revised" | b"revision" | b"rev" | b"rewrite" | b"rewritten"
            | b"edited" | b"polished" | b"current" | b"latest" | b"new" => Self::REVISED,
            b"v" | b"ver" | b"version" if letters.len() < word.len() || word.len() > 1 => {
                Self::VERSION
            }
            b"build" | b"dist" | b"output" | b"outputs" | b"export" | b"exports" | b"compiled"
            | b"combined" | b"merged" | b"full" | b"complete" | b"site" | b"public" => Self::OUTPUT,
            b"translation" | b"translations" | b"translated" => Self::TRANSLATED,
            b"notes" | b"note" | b"world" | b"lore" | b"bible" | b"setting" | b"summary"
            | b"summaries" | b"recap" | b"recaps" | b"timeline" | b"state" | b"continuity"
            | b"canon" | b"locations" | b"memory" => Self::NOTES,
            b"outline" | b"outlines" | b"plan" | b"plans" | b"planning" | b"plot" | b"synopsis"
            | b"beats" | b"beatsheet" | b"brief" | b"briefs" | b"treatment" | b"roadmap"
            | b"ideas" | b"brainstorm" => Self::PLAN,
            b"review" | b"reviews" | b"critique" | b"critiques" | b"feedback" | b"audit"
            | b"audits" | b"report" | b"reports" | b"editorial" | b"evaluation" | b"analysis"
            | b"changelog" | b"log" | b"logs" | b"prompt" | b"prompts" | b"todo" | b"todos"
            | b"tasks" | b"progress" | b"license" | b"contributing" | b"agents" | b"claude"
            | b"skill" | b"skills" | b"template" | b"templates" | b"workflow" | b"scripts"
            | b"tools" | b"requirements" | b"dependencies" => Self::COMMENTARY,
            b"research" | b"reference" | b"references" | b"source" | b"sources" | b"samples"
            | b"examples" | b"inspiration" | b"corpus" => Self::REFERENCE,
            b"scene" | b"scenes" | b"sc" => Self::SCENE,
            b"prologue" | b"prolog" | b"prelude" => Self::OPENING,
            b"epilogue" | b"epilog" | b"coda" => Self::CLOSING,
            _ if letters.eq_ignore_ascii_case("worldbuilding") => Self::NOTES,
            _ if letters.is_empty() => Self::empty(),
            b"of" | b"and" | b"my" | b"ch" | b"chapter" | b"chapters" | b"manuscript" | b"book"
            | b"novel" | b"story" | b"files" | b"stuff" | b"first" | b"second" | b"third" => {
                Self::empty()
            }
            _ => Self::OTHER,
        }
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A name without what tells one state of its text from another: `Prologue (old)` is `prologue`.
pub(crate) fn without_variant(name: &str) -> String {
    let is_date = |word: &str| word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_digit());
    let kept = words(name).filter(|word| {
        !Cues::of_word(word).intersects(Cues::VARIANT) && !is_date(word) && *word != "of"
    });
    kept.collect::<Vec<_>>().join(" ").to_lowercase()
}
