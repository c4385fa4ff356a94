//! A hook's status, as authors write it in words or marks.

use super::words::Words;

/// What a status cell, a checkbox or a heading says of a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The author means to plant it, and has not.
    Unplanted,
    Open,
    Progressing,
    Deferred,
    Resolved,
    /// Given up, so no longer open, though no chapter pays it off.
    Dropped,
}

/// The first list that has a word decides, so "not resolved" and `部分回收` are never resolved.
const WORDS: [(Verdict, &str); 8] = [
    (Verdict::Unplanted, "unplanted|not planted|not yet planted|to plant|planned|未埋|待埋"),
    (
        Verdict::Dropped,
        "dropped|abandoned|cut|scrapped|cancel*|superseded|retired|废弃|作废|取消|放弃|弃用",
    ),
    (
        Verdict::Deferred,
        "defer*|paused|postponed|on hold|banked|dormant|shelved|延后|搁置|暂缓|推迟",
    ),
    (Verdict::Progressing, "partial*|partly|half|near|部分|逐步|回收中|半回收"),
    (
        Verdict::Progressing,
        "progress*|advanc*|developing|building|ongoing|pressured|echoed|reinforced|推进|进行|发展|强化",
    ),
    (
        Verdict::Open,
        "open|unresolved|unpaid|unanswered|not|no|pending|todo|outstanding|awaiting|needs|未|待|否|不|计划|预计|将",
    ),
    (
        Verdict::Resolved,
        "resolved|closed|done|paid|complete*|revealed|answered|fulfilled|yes|回收|已收|已解|完成|已揭|已结|已兑现|已填|闭环",
    ),
    (Verdict::Open, "planted|seeded|active|live|set up|introduced|埋|活跃"),
];

const MARKS: [(Verdict, &[&str]); 4] = [
    (Verdict::Resolved, &["✅", "✔", "✓", "☑", "√", "[x]", "[X]"]),
    (Verdict::Dropped, &["~~", "🗑"]),
    (Verdict::Progressing, &["🔄", "🟡", "🚧", "◐", "[/]"]),
    (Verdict::Open, &["⬜", "☐", "□", "🔲", "⏳", "⚠", "🔴", "❌", "✗", "❓", "○", "[ ]"]),
];

impl Verdict {
    /// Words count before marks: `✅ planted` is open.
    pub fn of(text: &str) -> Option<Self> {
        let is_yes = text.trim() == "是";
        Words::of(text)
            .meaning(&WORDS)
            .or(is_yes.then_some(Self::Resolved))
            .or_else(|| Self::of_mark(text))
    }

    pub fn of_mark(text: &str) -> Option<Self> {
        let found = MARKS.iter().find(|(_, marks)| marks.iter().any(|mark| text.contains(mark)));
        found.map(|&(verdict, _)| verdict)
    }
}
