//! Text as the units in which it is compared: folded words, and single Chinese characters.

use std::sync::LazyLock;

use foldhash::HashSet;
use inkdex_cast::Span;
use inkdex_text::{Class, fold_char};

/// Words that carry grammar and no subject of their own.
const GRAMMAR: &str = "a an the this that these those some any every each no not all both other another such same \
    i me my mine we us our you your yours he him his she her hers it its they them their one there here \
    myself yourself himself herself itself themselves who whom whose what which when where why how \
    am is are was were be been being do does did done have has had will would shall should can could may might must \
    i'm i'll i've i'd you're you'll you've you'd he's he'd he'll she's she'd she'll it's we're we'll we've we'd \
    they're they'll they've they'd that's there's don't doesn't didn't isn't wasn't aren't weren't won't wouldn't \
    can't cannot couldn't shouldn't haven't hasn't hadn't \
    and but or nor so yet if as than then though because while until till of to in on at by for from with into onto \
    upon about over up down out off very too just only now oh ah yes well said say says \
    的 了 着 过 是 在 有 也 就 都 又 便 却 还 这 那 他 她 它 我 你 您 咱 们 个 么 吗 呢 吧 啊 呀 把 被 和 与 而 之 其 \
    得 地 不 一 道 说 曰 此 吾 汝 矣";

static GRAMMAR_HASHES: LazyLock<HashSet<u64>> =
    LazyLock::new(|| cut(GRAMMAR).iter().map(|unit| unit.hash).collect());

/// One word, or one character of a script without spaces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unit {
    /// Equal for two that differ only in case, accents or Chinese script.
    pub hash: u64,
    pub span: Span,
    pub is_character: bool,
    /// Punctuation or a paragraph's end stands before it.
    pub opens_clause: bool,
}

impl Unit {
    /// Whether it says something by itself, as "the" and 的 do not.
    pub fn is_content(&self) -> bool {
        !GRAMMAR_HASHES.contains(&self.hash)
    }
}

fn mix(hash: u64, next: u64) -> u64 {
    (hash.rotate_left(29) ^ next).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The units of a text.
pub(super) fn cut(text: &str) -> Vec<Unit> {
    let mut units: Vec<Unit> = Vec::with_capacity(text.len() / 4);
    let (mut in_word, mut opens_clause, mut line_ends) = (false, true, 0);
    for (at, character) in text.char_indices() {
        let Some(folded) = fold_char(character) else { continue };
        let (span, class) = (Span::from(at..at + character.len_utf8()), Class::of(folded));
        let joins = class == Class::Letter
            || folded == '\'' && text[span.end as usize..].starts_with(char::is_lowercase);
        match (units.last_mut().filter(|_| in_word && joins), class) {
            (Some(word), _) => {
                (word.hash, word.span.end) = (mix(word.hash, folded.into()), span.end)
            }
            (None, Class::Letter | Class::Gram) => {
                units.push(Unit {
                    hash: mix(1, folded.into()),
                    span,
                    is_character: class == Class::Gram,
                    opens_clause,
                });
                (in_word, opens_clause, line_ends) = (class == Class::Letter, false, 0);
            }
            (None, Class::Space | Class::Punctuation) => {
                line_ends += u32::from(character == '\n');
                opens_clause |=
                    line_ends > 1 || class == Class::Punctuation && !matches!(folded, '*' | '_');
                in_word = false;
            }
        }
    }
    units
}

/// The units that start in a span.
pub(super) fn within(units: &[Unit], span: Span) -> &[Unit] {
    let from = |offset| units.partition_point(|unit| unit.span.start < offset);
    &units[from(span.start)..from(span.end.max(span.start))]
}

/// Equal for runs of the same units. It is part of the ids that users store, so it must not change.
pub(super) fn hash(units: &[Unit]) -> u64 {
    units.iter().fold(0, |hash, unit| mix(hash, unit.hash))
}

/// The length of a run in words, of which three Chinese characters make two.
pub(super) fn words(units: &[Unit]) -> usize {
    units.iter().map(|unit| if unit.is_character { 2 } else { 3 }).sum::<usize>() / 3
}

/// From the start of the first unit to the end of the last.
pub(super) fn span(units: &[Unit]) -> Span {
    let ends = units.first().zip(units.last());
    ends.map_or_else(Span::default, |(first, last)| Span {
        start: first.span.start,
        end: last.span.end,
    })
}

/// A text with single spaces in place of its line ends.
pub(super) fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
