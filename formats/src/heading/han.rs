//! Headings written in Chinese characters.

use inkdex_text::numerals;

use super::{
    Confidence, HeadingKind, Numbered, Style, after_part_sign, chapter_in, into_part, is_ornament,
    numbered,
};

pub(super) fn han(line: &str) -> Option<HeadingKind> {
    const NAMES: [(HeadingKind, &[&str]); 3] = [
        (HeadingKind::Prologue, &["楔子", "引子", "序章", "序幕", "序曲", "プロローグ"]),
        (
            HeadingKind::Extra,
            &[
                "番外篇",
                "番外",
                "尾声",
                "尾聲",
                "终章",
                "終章",
                "大结局",
                "外传",
                "外傳",
                "间章",
                "間章",
                "幕间",
                "幕間",
                "间幕",
                "间奏",
                "后日谈",
                "後日談",
                "特别篇",
                "终曲",
                "エピローグ",
            ],
        ),
        (
            HeadingKind::Matter,
            &[
                "序言",
                "自序",
                "前言",
                "目录",
                "目錄",
                "后记",
                "後記",
                "附录",
                "附錄",
                "完本感言",
                "完结感言",
                "致谢",
                "作者简介",
                "あとがき",
                "序",
                "跋",
            ],
        ),
    ];
    match line.chars().next()? {
        '第' => return han_counted(line).map(|heading| with_chapter(heading, line)),
        '卷' => {
            let written = line['卷'.len_utf8()..].trim_start_matches(['之', '第', ' ']);
            // In `下卷 第七十回` the number is the chapter's.
            let (number, title) =
                han_number(written).filter(|(_, rest)| !rest.starts_with(['回', '章']))?;
            let heading = numbered(Style::Volume, number, han_title(title, Confidence::Fair))?;
            return Some(with_chapter(heading, line));
        }
        place @ ('上' | '中' | '下') => {
            let title = line[place.len_utf8()..].strip_prefix(['卷', '部', '册', '冊'])?;
            let number = 1 + u64::from(place != '上') + u64::from(place == '下');
            let volume = numbered(Style::Volume, number, Confidence::High)?;
            return match title.contains('第') {
                true => Some(with_chapter(volume, line)).filter(|heading| *heading != volume),
                false => {
                    Some(volume).filter(|_| han_title(title, Confidence::Low) == Confidence::High)
                }
            };
        }
        // The first characters of the names above.
        '楔' | '引' | '序' | 'プ' | '番' | '尾' | '终' | '終' | '大' | '外' | '间' | 'エ'
        | '自' | '前' | '目' | '后' | '後' | '附' | '完' | '跋' | '間' | '幕' | '特' | '致'
        | '作' | 'あ'
            if line.len() <= 120 => {}
        _ => return None,
    }
    NAMES.iter().find_map(|(heading, names)| {
        let rest = names.iter().find_map(|name| line.strip_prefix(name))?;
        let rest = han_number(rest.trim_start_matches('之')).map_or(rest, |(_, rest)| rest);
        let attached = if line.starts_with("番外") { Confidence::High } else { Confidence::Low };
        (han_title(rest, attached) == Confidence::High).then_some(*heading)
    })
}

fn with_chapter(heading: HeadingKind, line: &str) -> HeadingKind {
    match heading {
        HeadingKind::Numbered(volume)
            if volume.style == Style::Volume && volume.confidence > Confidence::Low =>
        {
            chapter_in(&line['第'.len_utf8()..]).map_or(heading, |chapter| {
                HeadingKind::Numbered(Numbered { volume: Some(volume.number), ..chapter })
            })
        }
        _ => heading,
    }
}

fn han_number(text: &str) -> Option<(u64, &str)> {
    numerals::arabic(text).or_else(|| numerals::chinese(text))
}

/// A number before `章` or `回` as a scanner misread it: a dash for `一`, letters for digits.
fn misread_number(text: &str) -> Option<(u64, &str)> {
    let (end, _) = text.char_indices().take(8).find(|(_, c)| matches!(c, '章' | '回'))?;
    let mend = |c| match c {
        '—' | '－' | 'ー' | '-' => '一',
        'l' | 'I' => '1',
        'O' | 'o' => '0',
        c => c,
    };
    let mended: String = text[..end].trim_end().chars().map(mend).collect();
    han_number(&mended)
        .filter(|(_, rest)| rest.is_empty())
        .map(|(number, _)| (number, &text[end..]))
}

/// `第`, a number and a counting word.
pub(super) fn han_counted(line: &str) -> Option<HeadingKind> {
    /// Words that merely begin with a counting word.
    const COMPOUNDS: [&str; 16] = [
        "回合", "回来", "回來", "回去", "回头", "回頭", "回到", "回是", "章程", "节课", "節課",
        "节车", "部分", "部队", "集团", "集中",
    ];
    let written = line.strip_prefix('第')?.trim_start();
    let (number, rest) = numerals::roman(written)
        .filter(|(_, rest)| rest.starts_with('章'))
        .or_else(|| misread_number(written))
        .or_else(|| han_number(written))?;
    let (rest, is_fraction) = after_part_sign(rest).map_or((rest, false), |rest| (rest, true));
    let rest = rest.trim_start();
    let unit = rest.chars().next();
    let title = unit.map_or(rest, |unit| &rest[unit.len_utf8()..]);
    // `（第三章完）` ends a chapter.
    if title.strip_prefix('完').is_some_and(|rest| rest.chars().all(is_ornament)) {
        return None;
    }
    let (style, attached) = match unit {
        Some('章') => (Style::Chapter, Confidence::High),
        Some('回' | '囘') => (Style::Chapter, Confidence::Fair),
        Some('节' | '節' | '话' | '話' | '幕' | '折' | '出' | '齣') => {
            (Style::Section, Confidence::Fair)
        }
        Some('卷' | '部' | '集' | '篇' | '册' | '冊' | '巻') => {
            (Style::Volume, Confidence::Fair)
        }
        _ => {
            return numbered(
                Style::Counted,
                number,
                han_title(title, Confidence::Low).min(Confidence::Fair),
            );
        }
    };
    let confidence = match title.strip_prefix('分').filter(|_| unit == Some('部')) {
        Some(title) => han_title(title, Confidence::Low),
        None if COMPOUNDS.iter().any(|word| rest.starts_with(word)) => Confidence::Low,
        None => han_title(title, attached),
    };
    numbered(style, number, confidence)
        .map(|heading| if is_fraction || names_half(title) { into_part(heading) } else { heading })
}

/// Whether a title marks one of the parts of a long chapter: `上`, `雨夜（下）`.
fn names_half(title: &str) -> bool {
    let title = title.trim_end_matches(is_ornament);
    let before = title.strip_suffix(['上', '中', '下', '续', '續']);
    before.is_some_and(|before| before.is_empty() || before.ends_with(is_ornament))
}

/// `attached` is the confidence in a title that follows with no space and has no punctuation.
fn han_title(rest: &str, attached: Confidence) -> Confidence {
    let is_sentence = || rest.contains('。') || rest.trim_end().ends_with(['，', '；', '：', ',']);
    match rest.chars().next() {
        None => Confidence::High,
        Some('，' | ',' | '。' | '；' | '的') => Confidence::Low,
        Some(c) if c.is_alphanumeric() => match () {
            _ if is_sentence() || rest.len() > 120 => Confidence::Low,
            _ if rest.contains('，') => attached.min(Confidence::Fair),
            _ => attached,
        },
        _ if rest.trim_end().len() > 3 && is_sentence() => Confidence::Fair,
        _ => Confidence::High,
    }
}

/// A heading after the book's name or a label: `正文 第一回`, `西京杂记卷二`, `言語第二`.
pub(super) fn after_prefix(line: &str) -> Option<HeadingKind> {
    let has_han = || !line.as_bytes()[..line.len().min(16)].is_ascii();
    if line.len() > 150 || !has_han() || line.ends_with(['。', '”', '！', '？', '」']) {
        return None;
    }
    let mut prefix = line
        .char_indices()
        .take(16)
        .take_while(|(_, c)| !matches!(c, '，' | '。' | '：' | '“' | '「' | '！' | '？' | '、'));
    let (at, _) =
        prefix.find(|&(at, c)| at > 0 && matches!(c, '第' | '卷') && han(&line[at..]).is_some())?;
    let HeadingKind::Numbered(found) = han(&line[at..])? else { return None };
    let confidence = match line[..at].trim_end_matches(is_ornament) {
        "正文" | "VIP章节" | "VIP卷" | "正文卷" => found.confidence,
        name if found.confidence == Confidence::High || found.style == Style::Counted => {
            let is_set_off =
                name.len() < at || name.ends_with('》') || found.style > Style::Section;
            if is_set_off { found.confidence.min(Confidence::Fair) } else { Confidence::Low }
        }
        _ => return None,
    };
    Some(HeadingKind::Numbered(Numbered { confidence, ..found }))
}
