//! The words that explain away what would otherwise be a fault, in lists for [`Words::has`].

use inkdex_cast::Span;

use super::checker::Prose;
use crate::sheets::Words;

/// What follows for some paragraphs is not happening now.
const ELSEWHEN: &str = "dream|dreams|dreamed|dreamt|dreaming|nightmare|ghost*|apparition|phantom|spectre|specter|\
    hallucinat*|flashback|vision of|years ago|years earlier|years before|months ago|months earlier|\
    weeks earlier|days earlier|long ago|recording|footage|video|hologram|resurrect*|back to life|\
    梦见|梦到|梦里|梦中|梦境|做梦|个梦|场梦|一梦|托梦|入梦|鬼魂|阴魂|亡魂|冤魂|魂魄|\
    幻觉|幻象|幻影|恍惚|年前|月前|那年|那一年|回忆|录像|录音|视频|复活|还阳|显圣|显灵|前世|上一世";
/// The sentence, and perhaps the next few, tell of the past or of what is imagined.
const RECALLING: &str = "remember*|recall*|recollect*|memory|memories|imagin*|pictured|used to|back then|that day|\
    that night|that summer|that winter|the day|the night|last time|as a child|as a boy|as a girl|alive|\
    photo*|portrait|记得|想起|记起|忆起|回想|记忆|想象|仿佛|当年|当初|当时|那天|那时|那晚|那日|昔日|从前|曾经|生前|\
    临终|临死|小时候|照片|画像|脑海|耳边|原来";
/// What came just before was a dream.
const WAKING: &str = "woke|awoke|wakes|a dream|the dream|惊醒|醒来|是梦|个梦|场梦|一梦|梦醒";
/// Years go by.
pub(super) const TIME_PASSES: &str = "year later|years later|years after*|years passed|years had passed|years went|\
    years had gone|next year|following year|birthday|年后|年之后|年以后|年过去|次年|翌年|第二年|光阴|生日";

/// How many bytes before some words a cue of each list may stand, and after them one of waking.
const ELSEWHEN_REACH: u32 = 900;
const RECALLING_REACH: u32 = 200;
const WAKING_REACH: u32 = 600;
/// How many bytes open a scene, and may date all of it.
const OPENING: u32 = 120;

impl Prose<'_> {
    /// Whether the text between two offsets has a word of the list.
    pub fn has(&self, start: u32, end: u32, list: &str) -> bool {
        Words::of(self.between(start, end)).has(list)
    }

    /// Whether a sentence, or what leads up to it in its paragraph, speaks of memory or of a dream.
    pub fn recalls(&self, sentence: Span) -> bool {
        let paragraph = self.record.paragraph_at(sentence.start);
        let start = sentence.start.saturating_sub(RECALLING_REACH).max(paragraph.start);
        let words = Words::of(self.between(start, sentence.end));
        words.has(RECALLING) || words.has(ELSEWHEN)
    }

    /// Whether a sentence may lie in a memory, a dream or a flashback.
    pub fn is_elsewhen(&self, sentence: Span) -> bool {
        let (scene, paragraph) =
            (self.scene_at(sentence.start), self.record.paragraph_at(sentence.start));
        // A heading stands before its scene, and a dream may be announced before a break.
        let near =
            sentence.start.saturating_sub(ELSEWHEN_REACH).max(scene.start.saturating_sub(OPENING));
        let narrated = |start: u32, end: u32, list| {
            let sentences = self
                .record
                .sentences()
                .skip_while(|it| it.end <= start)
                .take_while(|it| it.start < end);
            sentences
                .filter(|it| !self.record.is_spoken(it.start))
                .any(|it| self.has(it.start, it.end, list))
        };
        self.recalls(sentence)
            || self.words(paragraph).starts_with(['*', '_', '>'])
            || narrated(near, sentence.start, ELSEWHEN)
            || narrated(
                paragraph.start.saturating_sub(RECALLING_REACH / 2),
                paragraph.start,
                RECALLING,
            )
            || self.has(
                scene.start.saturating_sub(OPENING / 2),
                (scene.start + OPENING).min(sentence.end),
                ELSEWHEN,
            )
            || narrated(sentence.end, sentence.end + WAKING_REACH, WAKING)
    }
}
