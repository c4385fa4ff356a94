//! What one line says, taken alone. Whether it really is a heading depends on the lines around it.

mod han;
mod languages;

use inkdex_text::numerals::{self, lowercase_word, strip_prefix_ignoring_case, word};

use self::han::{after_prefix, han, han_counted};
pub(crate) use self::languages::spelt_number;

/// How a heading is numbered. A book's chapters share one style; they are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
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

/// How a bare number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Digits {
    /// `XII`.
    Roman,
    /// `12`.
    Arabic,
    /// `Twelve`, `十二`.
    Words,
}

/// How much a numbered line looks like a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// Reads like prose: a heading only if its number is missing between two others.
    Low,
    /// A heading if its number continues a run.
    Fair,
    /// A heading wherever it stands.
    High,
}

/// A heading that has a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbered {
    /// The way that it is numbered.
    pub style: Style,
    /// The number as it is printed.
    pub number: u32,
    /// A volume named on the same line.
    pub volume: Option<u32>,
    /// How much the line looks like a heading, and not like prose.
    pub confidence: Confidence,
    /// It shares its number with the chapter before or after it: `7b`, `2.5`, `第三回上`.
    pub is_part: bool,
    /// Its number is in words that only its place among such headings explains: `Глава третья`.
    pub is_spelt: bool,
}

impl Numbered {
    pub(crate) fn new(style: Style, number: u32, confidence: Confidence) -> Self {
        Self { style, number, volume: None, confidence, is_part: false, is_spelt: false }
    }
}

/// What a heading opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadingKind {
    /// A chapter, section or volume with a number.
    Numbered(Numbered),
    /// The part of the story before its first chapter.
    Prologue,
    /// A part of the story that has no number: an epilogue, an interlude, a side story.
    Extra,
    /// Not part of the story: a preface, contents, an afterword, a licence.
    Matter,
    /// Anything else that is set like a title.
    Title,
}

impl HeadingKind {
    /// Whether it says `Chapter 3` or the like.
    pub(crate) fn is_chapter(self) -> bool {
        matches!(self, Self::Numbered(found) if found.style <= Style::Chapter)
    }
}

const MAX_NUMBER: u64 = 99_999;

/// The number in a chapter's heading, such as `第三章`.
pub fn chapter_number(line: &str) -> Option<u32> {
    let HeadingKind::Numbered(found) = parse(line)? else { return None };
    (found.style <= Style::Section && found.confidence > Confidence::Low).then_some(found.number)
}

/// What kind of heading a line would be, if it has a number or a word that names one.
pub fn parse(line: &str) -> Option<HeadingKind> {
    let line = line.trim_start_matches(is_ornament);
    // Any sign but a quotation mark may stand before a word such as "Chapter": `☆、第1章`.
    let words = line.trim_start_matches(|c: char| {
        !c.is_alphanumeric() && !"\"'“‘”’„«»「『《〈|`.…%".contains(c)
    });
    let words = if line.len() <= 120 { words } else { line };
    let heading = match *words.as_bytes().first()? {
        b'A'..=b'Z' | b'a'..=b'z' => latin(words),
        _ => han(words),
    };
    let heading = heading.or_else(|| languages::parse(words));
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

fn numbered(style: Style, number: u64, confidence: Confidence) -> Option<HeadingKind> {
    let heading = Numbered::new(style, number as u32, confidence);
    (number <= MAX_NUMBER).then_some(HeadingKind::Numbered(heading))
}

fn latin(line: &str) -> Option<HeadingKind> {
    let (keyword, rest) = word(line);
    let style = match lowercase_word(keyword, &mut [0; 16]) {
        b"chapter" | b"chap" | b"ch" => Style::Chapter,
        b"letter" | b"stave" | b"canto" | b"episode" | b"ep" | b"adventure" | b"story" => {
            Style::Section
        }
        b"part" | b"book" | b"volume" | b"vol" | b"act" => Style::Volume,
        b"prologue" | b"prolog" | b"prelude" => return named(HeadingKind::Prologue, keyword, rest),
        b"epilogue" | b"epilog" | b"interlude" | b"intermission" | b"intermezzo" | b"coda" => {
            return named(HeadingKind::Extra, keyword, rest);
        }
        b"preface" | b"foreword" | b"introduction" | b"contents" | b"afterword" | b"appendix"
        | b"glossary" | b"footnotes" | b"endnotes" | b"colophon" | b"bibliography"
        | b"acknowledgments" | b"acknowledgements" => {
            return named(HeadingKind::Matter, keyword, rest);
        }
        b"side" | b"bonus" | b"extra" => {
            let (noun, rest) = word(rest.trim_start());
            let is_extra =
                ["story", "chapter"].iter().any(|known| noun.eq_ignore_ascii_case(known));
            return named(HeadingKind::Extra, keyword, rest).filter(|_| is_extra);
        }
        b"about" | b"author" if is_about_author(line) => return Some(HeadingKind::Matter),
        b"end" if is_gutenberg_end(rest) => return Some(HeadingKind::Matter),
        _ => return None,
    };
    let written = rest.trim_start_matches(|c: char| c.is_whitespace() || ".-_#:".contains(c));
    let written = strip_prefix_ignoring_case(written, "the ").unwrap_or(written);
    let Some((number, title)) = numerals::any(written) else {
        let last = style == Style::Chapter && word(written).0.eq_ignore_ascii_case("last");
        return named(HeadingKind::Extra, keyword, word(written).1).filter(|_| last);
    };
    if style != Style::Volume && after_part_sign(title).is_some() {
        return with_title(style, number, title);
    }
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
        let volume = (number <= MAX_NUMBER).then_some(number as u32);
        return Some(HeadingKind::Numbered(Numbered { volume, ..chapter }));
    }
    numbered(style, number, confidence)
}

/// The heading that has `title` right after its number.
fn with_title(style: Style, number: u64, title: &str) -> Option<HeadingKind> {
    match after_part_sign(title) {
        Some(title) => numbered(style, number, latin_title(title)).map(into_part),
        None => numbered(style, number, latin_title(title)),
    }
}

/// What follows the `b` of `7b`, or the `.5` of `2.5`.
fn after_part_sign(rest: &str) -> Option<&str> {
    let after = match rest.strip_prefix(['.', '．']) {
        Some(fraction) => numerals::arabic(fraction)?.1,
        None => rest.strip_prefix(|c| matches!(c, 'a'..='f' | 'A'..='F' | '½'))?,
    };
    Some(after).filter(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

fn into_part(heading: HeadingKind) -> HeadingKind {
    match heading {
        HeadingKind::Numbered(found) => HeadingKind::Numbered(Numbered { is_part: true, ..found }),
        other => other,
    }
}

fn is_about_author(line: &str) -> bool {
    let names = ["about the author", "author’s note", "author's note"];
    names.iter().any(|name| line.trim_end_matches(is_ornament).eq_ignore_ascii_case(name))
}

fn is_gutenberg_end(rest: &str) -> bool {
    [" of project gutenberg", " of the project gutenberg", " of this project gutenberg"]
        .iter()
        .any(|words| strip_prefix_ignoring_case(rest, words).is_some())
}

/// A keyword that is the whole line, or is set off from a title.
fn named(heading: HeadingKind, keyword: &str, rest: &str) -> Option<HeadingKind> {
    let rest = rest.trim_matches(|c: char| c.is_whitespace() || "*_#=]".contains(c));
    let is_set_off = matches!(rest, "" | ".")
        || rest.starts_with([':', '-', '—', '–', '：'])
        || rest.starts_with('.') && !rest.ends_with(char::is_lowercase) && rest.len() < 48
        || numerals::any(rest).is_some_and(|(_, after)| {
            after.chars().count() <= 1 || after.trim_start().starts_with([':', '-', '—', '–'])
        });
    (is_set_off && (rest.is_empty() || !keyword.starts_with(char::is_lowercase))).then_some(heading)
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
            HeadingKind::Numbered(found) if found.style <= Style::Section => Some(found),
            _ => None,
        }
    })
}

fn bare_number(line: &str) -> Option<HeadingKind> {
    let (digits, (number, rest)) = match line.chars().next()? {
        '0'..='9' | '０'..='９' => (Digits::Arabic, numerals::arabic(line)?),
        'A'..='Z' | 'Ⅰ'..='Ⅻ' => match numerals::roman(line) {
            Some(found) if !word(line).0.contains(char::is_lowercase) => (Digits::Roman, found),
            _ if line.len() > 60 => return None,
            _ => (Digits::Words, numerals::english(line)?),
        },
        _ => (Digits::Words, numerals::chinese(line)?),
    };
    if digits == Digits::Arabic && after_part_sign(rest) == Some("") {
        return numbered(Style::Number(digits), number, Confidence::Fair).map(into_part);
    }
    if rest.chars().all(|c| is_ornament(c) || ".．、:：".contains(c)) {
        return numbered(Style::Number(digits), number, Confidence::Fair);
    }
    let title = rest.trim_start_matches(|c: char| is_ornament(c) || ".．、:：".contains(c));
    let separator = &rest[..rest.len() - title.len()];
    // A site may count a book's pages before their own headings: `13、第十二章`.
    if let Some(HeadingKind::Numbered(own)) =
        han_counted(title).filter(|_| digits == Digits::Arabic)
        && own.style == Style::Chapter
        && title.split_whitespace().next().is_some_and(|count| count.ends_with(['章', '回']))
    {
        return numbered(own.style, own.number.into(), own.confidence.min(Confidence::Fair));
    }
    // `[3] See the map.` is a footnote.
    if separator.starts_with([']', '］', '〕']) {
        let is_note = title.len() > 60 || inkdex_text::ends_sentence(title);
        return numbered(Style::Counted, number, Confidence::Fair).filter(|_| !is_note);
    }
    let is_title = !separator.is_empty()
        && rest.len() <= 160
        && !title.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit() && !separator.contains([' ', '、']))
        && !title.contains('。')
        && !title.ends_with([',', ';', '，', '；', '：'])
        // "I Am Born" and "One Day" are titles without a number.
        && (separator != " " || digits == Digits::Arabic || number > 1 && digits == Digits::Roman || !line.starts_with(|c: char| c.is_ascii()));
    numbered(Style::NumberAndTitle(digits), number, Confidence::Fair).filter(|_| is_title)
}

/// Whether a real heading names a page that is not part of the story.
pub fn is_matter(title: &str) -> bool {
    const NAMES: [&str; 25] = [
        "cover",
        "credits",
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
