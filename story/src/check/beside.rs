//! What the words right beside a name say of its bearer: "the blue-eyed Ann", 十九岁的某某, 甲的哥哥乙.
//!
//! A chapter's facts are found before its names are known, so they miss much that is said of somebody
//! whom a short draft names only once. These patterns start from the names.

use std::sync::LazyLock;

use inkdex_cast::{Attribute, Mention};
use inkdex_text::{fold, numerals};
use regex::Regex;

use super::checker::Prose;
use super::claims::{Claim, DOUBTED, Death};
use super::kin::Relation;
use super::looks::Colours;

/// How many bytes on each side of a name are read.
const REACH: u32 = 60;
/// Every pattern has one of these, which spares the rest of the names a closer look.
const HINTS: &str = "eye|hair|year-old|At |buried|late |funeral|coffin|corpse|[眼眸瞳发髮岁歲死杀殺斩斬亡逝世故遗遺尸屍葬害]";
/// On folded text. Each has a `value`, and a `noun` unless that is an age.
const BEFORE: [&str; 4] = [
    r"(?<value>\w+)-(?<noun>eyed|haired),? $",
    r"(?<value>\w+(?:-\w+)?)-year-old $",
    r"^at (?<value>\w+(?:-\w+)?), $",
    r"(?<value>[0-9一二三四五六七八九十]+)岁的$",
];
const AFTER: [&str; 3] = [
    r"^'s (?<noun>eyes|hair), (?:as |a |so )?(?<value>[\w-]+(?: \w+)?)",
    r"^(?:[眨眯睁瞪撩甩拢理垂抬]\p{Han}{0,2}?)?[她他]?(?:[的那这有着]|[长生]着)*一?[双头对]?(?:\p{Han}{2}的)?[深浅淡]?(?<value>琥珀|[黑乌棕褐栗蓝碧绿灰银金黄紫红白]{1,2})色?的?[大长短卷直秀]?(?<noun>眼睛|眼眸|眸子|眼珠|瞳孔|双眼|双眸|头发|发)",
    r"^的(?<noun>眼睛|眼眸|眸子|头发)(?:是|呈)(?<value>\p{Han}{1,4})色",
];

/// Before those words, these make the death a wish or a supposition.
const SUPPOSED: &str = "if|would|might|nearly|almost|若|如果|要|想|怕|欲|差点|险些|不|没|等";
/// The words before a name that imply its bearer's death, and those after it.
const DEATH_BEFORE: &str =
    r"(?:\bburied|\bthe late) $|(?:[杀斩]死?了|[打刺砍射毒勒害]死了|已故的?|死去的)$";
const DEATH_AFTER: &str = r"^'s (?:funeral|coffin|corpse)\b|^的(?:遗体|尸体|尸首|葬礼|死讯)|^(?:已经?|便|就|终于|当场|不幸)?(?:死了|死于|死在|去世|过世|病逝|病故|身亡|阵亡|战死|遇害|气绝|自尽)|^(?:在|于|因|被|伤|病|身|中)[^的之不没未要会若。！？,]{0,6}(?:,[^的之不没未要会若。！？,]{0,4})?(?:去世|病逝|病故|身亡|阵亡|战死|遇害|气绝|而死|而亡)";

fn compiled(patterns: &[&str]) -> Vec<Regex> {
    patterns.iter().filter_map(|pattern| Regex::new(pattern).ok()).collect()
}

static PATTERNS: LazyLock<[Vec<Regex>; 4]> =
    LazyLock::new(|| [&[HINTS][..], &BEFORE, &AFTER, &[DEATH_BEFORE, DEATH_AFTER]].map(compiled));

/// The colours, the age and the death that stand beside a mention.
pub(super) fn features(prose: &Prose, mention: &Mention) -> Vec<Claim> {
    let (span, [hints, before, after, deaths]) = (mention.span, &*PATTERNS);
    let sentence = prose.record.sentence_at(span.start);
    let lead = prose.between(span.start.saturating_sub(REACH).max(sentence.start), span.start);
    let tail = prose.between(span.end, (span.end + REACH).min(sentence.end));
    let mut claims = Vec::new();
    for ((text, patterns), death) in [(lead, before), (tail, after)].into_iter().zip(deaths) {
        if !hints.iter().any(|hint| hint.is_match(text)) {
            continue;
        }
        let text = fold(text);
        if death.is_match(&text)
            && !prose.has(sentence.start, span.end, DOUBTED)
            && !prose.has(sentence.start, span.start, SUPPOSED)
        {
            // In "buried Ann's letters" and 杀了甲的马, the person lives.
            let is_owner =
                std::ptr::eq(patterns, before) && tail.starts_with(['\'', '’', '的', '之']);
            let how =
                if prose.record.is_spoken(span.start) { Death::Hinted } else { Death::Implied };
            claims.extend((!is_owner).then_some(Claim::Dead(how)));
        }
        for found in patterns.iter().filter_map(|pattern| pattern.captures(&text)) {
            let (value, goes_on) = (&found["value"], &text[found.get_match().end()..]);
            claims.extend(match found.name("noun").map(|noun| noun.as_str()) {
                // 发 may start a verb.
                Some("发") if goes_on.starts_with(['现', '出', '生', '光', '亮', '作', '抖']) => {
                    None
                }
                Some(noun) => colour(noun, value),
                None if prose.recalls(sentence)
                    || prose.has(span.end, span.end + 12, "had|would") =>
                {
                    None
                }
                None => age(value),
            });
        }
    }
    claims
}

fn colour(noun: &str, value: &str) -> Option<Claim> {
    let is_hair = noun.starts_with("hair") || noun.ends_with('发');
    // Eyes redden with feeling.
    let is_feeling = !is_hair && ["red", "white", "红", "白"].iter().any(|it| value.contains(it));
    let (attribute, colours) =
        (if is_hair { Attribute::Hair } else { Attribute::Eyes }, Colours::named_in(value));
    (!colours.is_empty() && !is_feeling).then(|| Claim::Colour(attribute, colours, value.into()))
}

fn age(value: &str) -> Option<Claim> {
    let (years, rest) = numerals::arabic(value)
        .or_else(|| numerals::english(value))
        .or_else(|| numerals::chinese(value))?;
    // "At ten, Ann left" tells the hour.
    (rest.is_empty() && (13..200).contains(&years)).then_some(Claim::Age(years as u32))
}

/// The tie that Chinese states between two neighbouring mentions, with the one who has the relative.
pub(super) fn tie<'a>(
    prose: &Prose,
    [first, second]: &'a [Mention; 2],
) -> Option<(&'a Mention, Claim)> {
    let between = prose.between(first.span.end, second.span.start);
    let (holder, relative, word) = match between.strip_prefix('的') {
        Some(word) if word.len() < 12 => (first, second, word.trim_end_matches('是')),
        None if between == "是" => {
            let rest =
                prose.between(second.span.end, second.span.end + REACH).strip_prefix('的')?;
            let (word, _) = rest.split_once(['，', '。', '！', '；'])?;
            (second, first, word)
        }
        _ => return None,
    };
    let relation =
        Relation::named(word.trim_start_matches('亲')).filter(|_| first.entry != second.entry)?;
    Some((holder, Claim::Kin(relative.entry, relation)))
}
