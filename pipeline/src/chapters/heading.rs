//! What one line says, taken alone. Whether it really is a heading depends on the lines around it.

use inkdex_text::numerals::{self, lowercase_word, strip_prefix_ignoring_case, word};

/// How a heading is numbered. A book's chapters share one style; they are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Style {
    /// Matches the work's own pattern.
    Custom,
    /// `Chapter 3`, `第三章`, `第三回`.
    Chapter,
    /// `Letter 3`, `Stave III`, `第三节`, `第三话`.
    Section,
    /// `III. The Return`, `12、归港`.
    NumberAndTitle(Digits),
    /// `III`, `12`, `十二`.
    Number(Digits),
    /// `Part Three`, `第三卷`, `卷三`.
    Volume,
    /// `第三则`, `言語第二`: any other counting word.
    Counted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Digits {
    Roman,
    Arabic,
    Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Confidence {
    /// Reads like prose: a heading only if its number is missing between two others.
    Low,
    /// A heading if its number continues a run.
    Fair,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Numbered {
    pub style: Style,
    pub number: u32,
    /// A volume named on the same line.
    pub volume: Option<u32>,
    pub confidence: Confidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    Numbered(Numbered),
    Prologue,
    /// A part of the story that has no number: an epilogue, an interlude, a side story.
    Extra,
    /// Not part of the story: a preface, contents, an afterword, a licence.
    Matter,
    /// Anything else that is set like a title.
    Title,
}

const MAX_NUMBER: u64 = 99_999;

pub(crate) fn parse(line: &str) -> Option<Heading> {
    let line = line.trim_start_matches(is_ornament);
    let heading = match *line.as_bytes().first()? {
        b'A'..=b'Z' | b'a'..=b'z' => latin(line),
        _ => han(line),
    };
    heading.or_else(|| bare_number(line)).or_else(|| after_prefix(line))
}

fn is_ornament(c: char) -> bool {
    match c {
        '#' | '*' | '_' | '=' | '-' | '~' | '[' | ']' | '(' | ')' | '<' | '>' => true,
        _ if c.is_ascii() => c.is_whitespace(),
        '\u{4e00}'..='\u{9fff}' => false,
        '\u{feff}' | '\u{200b}' | '—' | '–' | '─' | '【' | '】' | '〔' | '〕' | '（' | '）'
        | '［' | '］' => true,
        '●' | '◆' | '◇' | '■' | '□' | '★' | '☆' | '◎' | '※' | '§' | '•' | '·' => {
            true
        }
        _ => c.is_whitespace(),
    }
}

fn numbered(style: Style, number: u64, confidence: Confidence) -> Option<Heading> {
    let heading = Numbered { style, number: number as u32, volume: None, confidence };
    (number <= MAX_NUMBER).then_some(Heading::Numbered(heading))
}

fn latin(line: &str) -> Option<Heading> {
    let (keyword, rest) = word(line);
    let style = match lowercase_word(keyword, &mut [0; 12]) {
        b"chapter" | b"chap" | b"ch" | b"chapitre" | b"kapitel" | b"capitolo" => Style::Chapter,
        b"letter" | b"stave" | b"canto" | b"episode" | b"adventure" | b"story" => Style::Section,
        b"part" | b"book" | b"volume" | b"vol" | b"act" => Style::Volume,
        b"prologue" | b"prolog" | b"prelude" => return named(Heading::Prologue, keyword, rest),
        b"epilogue" | b"epilog" | b"interlude" => return named(Heading::Extra, keyword, rest),
        b"preface" | b"foreword" | b"introduction" | b"contents" | b"afterword" | b"appendix"
        | b"glossary" | b"footnotes" | b"endnotes" | b"colophon" => {
            return named(Heading::Matter, keyword, rest);
        }
        b"end" if is_gutenberg_end(rest) => return Some(Heading::Matter),
        _ => return None,
    };
    let written = rest.trim_start_matches(|c: char| c.is_whitespace() || ".-_#:".contains(c));
    let written = strip_prefix_ignoring_case(written, "the ").unwrap_or(written);
    let Some((number, title)) = numerals::any(written) else {
        let last = style == Style::Chapter && word(written).0.eq_ignore_ascii_case("last");
        return named(Heading::Extra, keyword, word(written).1).filter(|_| last);
    };
    let confidence = match latin_title(title) {
        // A wrapped line of prose can start with "chapter 4."
        Confidence::High
            if keyword.starts_with(char::is_lowercase) && title.ends_with(['.', ',']) =>
        {
            Confidence::Fair
        }
        confidence => confidence,
    };
    if style == Style::Volume
        && confidence == Confidence::High
        && let Some(chapter) = chapter_in(title)
    {
        return Some(Heading::Numbered(Numbered { volume: number.try_into().ok(), ..chapter }));
    }
    numbered(style, number, confidence)
}

fn is_gutenberg_end(rest: &str) -> bool {
    [" of project gutenberg", " of the project gutenberg", " of this project gutenberg"]
        .iter()
        .any(|words| strip_prefix_ignoring_case(rest, words).is_some())
}

/// A keyword that is the whole line, or is set off from a title.
fn named(heading: Heading, keyword: &str, rest: &str) -> Option<Heading> {
    let rest = rest.trim_matches(|c: char| c.is_whitespace() || "*_#=]".contains(c));
    let is_set_off = matches!(rest, "" | ".")
        || rest.starts_with([':', '-', '—', '–', '：'])
        || rest.starts_with('.') && !rest.ends_with(char::is_lowercase) && rest.len() < 48
        || numerals::any(rest).is_some_and(|(_, after)| after.len() <= 1);
    (is_set_off && (rest.is_empty() || keyword.starts_with(char::is_uppercase))).then_some(heading)
}

/// How much what follows a number looks like a title.
fn latin_title(rest: &str) -> Confidence {
    let title = rest.trim_start();
    match title.chars().next() {
        None => Confidence::High,
        Some(',' | ';' | '\'' | '’' | ')') if title.len() == rest.len() => {
            if chapter_in(title).is_some() { Confidence::High } else { Confidence::Low }
        }
        Some(c) if c.is_lowercase() => Confidence::Low,
        _ if rest.len() > 160 => Confidence::Fair,
        _ => Confidence::High,
    }
}

/// The chapter heading that follows a volume's title on the same line.
fn chapter_in(title: &str) -> Option<Numbered> {
    let starts = title.char_indices().take(40).filter(|&(at, c)| {
        c == '第' || strip_prefix_ignoring_case(&title[at..], "chapter").is_some()
    });
    starts.take(3).find_map(|(at, c)| {
        match if c == '第' { han_counted(&title[at..]) } else { latin(&title[at..]) }? {
            Heading::Numbered(found) if found.style <= Style::Section => Some(found),
            _ => None,
        }
    })
}

fn han(line: &str) -> Option<Heading> {
    const NAMES: [(Heading, &[&str]); 3] = [
        (Heading::Prologue, &["楔子", "引子", "序章", "序幕", "序曲", "プロローグ"]),
        (
            Heading::Extra,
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
                "エピローグ",
            ],
        ),
        (
            Heading::Matter,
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
                "序",
                "跋",
            ],
        ),
    ];
    match line.chars().next()? {
        '第' => return han_counted(line).map(|heading| with_chapter(heading, line)),
        '卷' => {
            let written = line['卷'.len_utf8()..].trim_start_matches(['之', '第', ' ']);
            let (number, title) = han_number(written)?;
            let heading = numbered(Style::Volume, number, han_title(title, Confidence::Fair))?;
            return Some(with_chapter(heading, line));
        }
        // The first characters of the names above.
        '楔' | '引' | '序' | 'プ' | '番' | '尾' | '终' | '終' | '大' | '外' | '间' | 'エ'
        | '自' | '前' | '目' | '后' | '後' | '附' | '完' | '跋'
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

fn with_chapter(heading: Heading, line: &str) -> Heading {
    match heading {
        Heading::Numbered(volume)
            if volume.style == Style::Volume && volume.confidence > Confidence::Low =>
        {
            chapter_in(&line['第'.len_utf8()..]).map_or(heading, |chapter| {
                Heading::Numbered(Numbered { volume: Some(volume.number), ..chapter })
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
fn han_counted(line: &str) -> Option<Heading> {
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
    let rest = rest.trim_start();
    let unit = rest.chars().next();
    let title = unit.map_or(rest, |unit| &rest[unit.len_utf8()..]);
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

fn bare_number(line: &str) -> Option<Heading> {
    let (digits, (number, rest)) = match line.chars().next()? {
        '0'..='9' | '０'..='９' => (Digits::Arabic, numerals::arabic(line)?),
        'A'..='Z' | 'Ⅰ'..='Ⅻ' => match numerals::roman(line) {
            Some(found) if !word(line).0.contains(char::is_lowercase) => (Digits::Roman, found),
            _ if line.len() > 60 => return None,
            _ => (Digits::Words, numerals::english(line)?),
        },
        _ => (Digits::Words, numerals::chinese(line)?),
    };
    if rest.chars().all(|c| is_ornament(c) || ".．、:：".contains(c)) {
        return numbered(Style::Number(digits), number, Confidence::Fair);
    }
    let title = rest.trim_start_matches(|c: char| is_ornament(c) || ".．、:：".contains(c));
    let separator = &rest[..rest.len() - title.len()];
    let is_title = !separator.is_empty()
        && rest.len() <= 160
        && !title.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit() && !separator.contains([' ', '、']))
        && !title.contains('。')
        && !title.ends_with([',', ';', '，', '；', '：'])
        // "I Am Born" and "One Day" are titles without a number.
        && (separator != " " || digits == Digits::Arabic || number > 1 && digits == Digits::Roman || !line.starts_with(|c: char| c.is_ascii()));
    numbered(Style::NumberAndTitle(digits), number, Confidence::Fair).filter(|_| is_title)
}

/// A heading after the book's name or a label: `正文 第一回`, `西京杂记卷二`, `言語第二`.
fn after_prefix(line: &str) -> Option<Heading> {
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
    let Heading::Numbered(found) = han(&line[at..])? else { return None };
    let confidence = match line[..at].trim_end_matches(is_ornament) {
        "正文" | "VIP章节" | "VIP卷" | "正文卷" => found.confidence,
        name if found.confidence == Confidence::High || found.style == Style::Counted => {
            let is_set_off =
                name.len() < at || name.ends_with('》') || found.style > Style::Section;
            if is_set_off { found.confidence.min(Confidence::Fair) } else { Confidence::Low }
        }
        _ => return None,
    };
    Some(Heading::Numbered(Numbered { confidence, ..found }))
}

/// Whether a real heading names a page that is not part of the story.
pub(crate) fn is_matter(title: &str) -> bool {
    const NAMES: [&str; 24] = [
        "cover",
        "title page",
        "titlepage",
        "half title",
        "copyright",
        "copyright page",
        "imprint",
        "dedication",
        "epigraph",
        "table of contents",
        "notes",
        "index",
        "bibliography",
        "license",
        "the end",
        "封面",
        "扉页",
        "版权",
        "版权信息",
        "版权页",
        "简介",
        "内容简介",
        "作者简介",
        "制作说明",
    ];
    const OPENINGS: [&str; 6] = [
        "about the author",
        "also by",
        "acknowledg",
        "praise for",
        "author’s note",
        "the full project gutenberg",
    ];
    let title = title.trim_end_matches('.');
    NAMES.iter().any(|name| title.eq_ignore_ascii_case(name))
        || OPENINGS.iter().any(|opening| strip_prefix_ignoring_case(title, opening).is_some())
}

/// Whether a line that stands alone is set like a title: in capitals, or short and unpunctuated.
pub(crate) fn is_title(line: &str) -> bool {
    match line.chars().next() {
        Some('A'..='Z') => {
            (4..=80).contains(&line.len())
                && !line.contains(char::is_lowercase)
                && !line.ends_with([',', '!', '”', '"'])
        }
        Some('\u{3400}'..='\u{9fff}') => {
            line.len() <= 60 && line.chars().all(|c| c.is_alphanumeric() || is_ornament(c))
        }
        _ => false,
    }
}
