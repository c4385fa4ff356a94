//! The words that explain away what would otherwise be a fault, in lists for [`Words::has`].

use inkdex_cast::Span;

use super::checker::Prose;
use crate::sheets::Words;

/// What follows for some paragraphs is not happening now.
const ELSEWHEN: &str = "dream|dreamed|dreamt|dreaming|nightmare|apparition|hallucinat*|flashback|vision of|\
    years earlier|months earlier|weeks earlier|days earlier|footage|hologram|resurrect*|back to life|\
    梦见|梦到|梦里|梦中|梦境|做梦|个梦|场梦|一梦|托梦|入梦|鬼魂|阴魂|亡魂|冤魂|幻觉|幻象|录像|复活|还阳|显圣|显灵";
/// The paragraph, and perhaps the next, tell of the past or of what is imagined.
const RECALLING: &str = "remember*|recall*|recollect*|memory|memories|imagin*|pictured|ghost|phantom|spectre|specter|\
    years ago|years before|months ago|long ago|back then|that summer|that winter|recording|video|\
    记得|想起|记起|忆起|回想|回忆|记忆|想象|脑海|恍惚|幻影|魂魄|年前|月前|那年|那一年|当年|昔日|从前|录音|视频|前世|上一世";
/// At the start of a scene, these date all of it.
const LONG_AGO: &str =
    "years ago|years before|months ago|long ago|年前|月前|那年|那一年|当年|前世|上一世";
/// The sentence itself tells of the past.
const IN_PASSING: &str = "used to|that day|that night|the day|the night|last time|as a child|as a boy|as a girl|alive|\
    photo*|portrait|仿佛|当初|当时|那天|那时|那晚|那日|曾经|生前|临终|临死|小时候|照片|画像|耳边|原来";
/// What came just before was a dream.
const WAKING: &str = "woke|awoke|wakes|a dream|the dream|惊醒|醒来|是梦|个梦|场梦|一梦|梦醒";
/// Years go by.
pub(super) const TIME_PASSES: &str = "year later|years later|years after*|years passed|years had passed|years went|\
    years had gone|年后|年之后|年以后|年过去|光阴";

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
        words.has(RECALLING)
            || words.has(ELSEWHEN)
            || self.has(sentence.start, sentence.end, IN_PASSING)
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
        let opening = self.between(
            scene.start.saturating_sub(OPENING / 2),
            (scene.start + OPENING / 2).min(sentence.end),
        );
        let opening = Words::of(opening);
        self.recalls(sentence)
            || self.words(paragraph).starts_with(['*', '_', '>'])
            || narrated(near, sentence.start, ELSEWHEN)
            || narrated(
                paragraph.start.saturating_sub(RECALLING_REACH / 8),
                paragraph.start,
                RECALLING,
            )
            || [ELSEWHEN, LONG_AGO].iter().any(|list| opening.has(list))
            || narrated(sentence.end, sentence.end + WAKING_REACH, WAKING)
    }
}
