//! Finds speech by its quotation marks, in every common style.

use std::ops::Range;

use crate::language::Language;
use crate::record::{Lead, Quotation, Span};

/// Every mark that can open a quotation.
pub(crate) const OPENERS: [char; 10] = ['“', '"', '‘', '\'', '「', '『', '«', '„', '＂', '»'];

/// In bytes. Without a bound, a long paragraph of unmatched marks would take quadratic time.
const LOOKAHEAD: usize = 2 << 10;

/// The number of the quotation that holds the byte at `offset`.
pub(crate) fn at(quotations: &[Quotation], offset: u32) -> Option<usize> {
    let last = quotations.partition_point(|it| it.span.start <= offset).checked_sub(1)?;
    quotations[last].span.contains(offset).then_some(last)
}

/// The outermost quotations of each paragraph.
pub(crate) fn find(text: &str, paragraphs: &[Span], language: &dyn Language) -> Vec<Quotation> {
    let takes_single = uses_single_marks(text, paragraphs);
    let mut found = Vec::new();
    // The mark that the last paragraph left open.
    let mut open: Option<char> = None;
    for paragraph in paragraphs {
        let (words, base) = (&text[paragraph.range()], paragraph.start as usize);
        let mut from = 0;
        let mut add = |start: usize, end: usize, continues| {
            found.push(quotation(text, base + start..base + end, continues));
        };
        let left_open = open.take();
        // Verse or a letter inside a speech often has no opening mark of its own.
        if let Some(opener) = left_open.filter(|&opener| !closers(opener).contains(&opener))
            && let Some(end) =
                closing(words, 0, opener).filter(|&end| !words[..end].contains(opener))
        {
            add(0, end, true);
            from = end;
        }
        while let Some((start, opener)) = opening(words, from, takes_single) {
            // It may be an apostrophe, as in 'tis.
            let is_doubtful = is_single(opener) && !begins_like_speech(ahead(words, start));
            let reach = if is_doubtful { start + ahead(words, start).len() } else { words.len() };
            let end = closing(&words[..reach], start + opener.len_utf8(), opener);
            from = end.unwrap_or(words.len());
            if end.is_none() && is_doubtful {
                from = start + opener.len_utf8();
            } else if is_speech(&words[..start], &words[start..from], &words[from..]) {
                add(start, from, start == 0 && left_open == Some(opener));
                open = end.is_none().then_some(opener);
            }
        }
    }
    let unmarked = |paragraph: &Span| {
        let speech = language.unmarked_speech(&text[paragraph.range()])?;
        let base = paragraph.start as usize;
        Some(quotation(text, base + speech.start..base + speech.end, false))
    };
    if found.len() * 10 < paragraphs.len() {
        let unmarked: Vec<_> = paragraphs.iter().filter_map(unmarked).collect();
        if unmarked.len() > found.len() {
            return unmarked;
        }
    }
    found
}

fn quotation(text: &str, range: Range<usize>, continues: bool) -> Quotation {
    let is_filler = |c: char| c.is_whitespace() || "_*-—".contains(c);
    let before = text[..range.start].trim_end_matches(is_filler);
    let opens_paragraph = text[before.len()..range.start].matches('\n').count() > 1;
    let lead = match before.chars().next_back() {
        Some(':' | '：') => Lead::Colon,
        Some(',' | '，' | ';') => Lead::Open,
        Some(last) if last.is_alphabetic() && !opens_paragraph => Lead::Open,
        _ => Lead::None,
    };
    let words = text[range.clone()].trim_end_matches(|c| "\"'”’」』»«“_* ".contains(c));
    let runs_on = words.ends_with([',', '，', ';']) || text[range.end..].starts_with(',');
    Quotation { span: range.into(), continues, lead, runs_on }
}

/// The text that is consulted to tell what the mark at `at` does.
fn ahead(words: &str, at: usize) -> &str {
    &words[at..words.floor_char_boundary(at + LOOKAHEAD)]
}

fn is_single(mark: char) -> bool {
    matches!(mark, '‘' | '\'')
}

fn closers(opener: char) -> &'static [char] {
    match opener {
        '“' => &['”'],
        '"' => &['"', '”'],
        '‘' | '\'' => &['’', '\''],
        '「' => &['」'],
        '『' => &['』'],
        '«' => &['»'],
        '»' => &['«'],
        '„' => &['“', '”'],
        _ => &['＂'],
    }
}

/// Whether speech stands in single marks here. Elsewhere they are apostrophes, or lie inside speech.
fn uses_single_marks(text: &str, paragraphs: &[Span]) -> bool {
    let first_marks = paragraphs.iter().filter_map(|paragraph| {
        let words = &text[paragraph.range()];
        opening(words, 0, true).filter(|&(at, _)| begins_like_speech(&words[at..]))
    });
    first_marks.map(|(_, mark)| if is_single(mark) { 2 } else { -1 }).sum::<i64>() > 0
}

fn begins_like_speech(quotation: &str) -> bool {
    quotation.chars().find(|c| c.is_alphanumeric()).is_some_and(|c| !c.is_lowercase())
}

/// The places from `from` on that may hold a mark. Most of the text is passed over undecoded.
fn marks(words: &str, from: usize) -> impl Iterator<Item = (usize, char)> {
    let bytes = words.as_bytes().iter().enumerate().skip(from);
    let leads =
        bytes.filter(|(_, byte)| matches!(byte, b'"' | b'\'' | b'`' | 0xC2 | 0xE2 | 0xE3 | 0xEF));
    leads.filter_map(|(at, _)| Some((at, words[at..].chars().next()?)))
}

fn neighbours(words: &str, at: usize, mark: char) -> (char, char) {
    let before = words[..at].chars().next_back().unwrap_or(' ');
    (before, words[at + mark.len_utf8()..].chars().next().unwrap_or(' '))
}

/// Whether it is a letter of a script that puts spaces between words.
fn is_letter(c: char) -> bool {
    c < '\u{2E80}' && c.is_alphanumeric()
}

fn opening(words: &str, from: usize, takes_single: bool) -> Option<(usize, char)> {
    // A single backtick opens as an apostrophe does, unless another closes it as code.
    let as_typed = |(at, mark): (usize, char)| {
        let (before, after) = neighbours(words, at, mark);
        let is_code = || {
            ahead(words, at + 1)
                .split_once('`')
                .is_some_and(|(code, _)| !code.ends_with(char::is_whitespace))
        };
        (at, if mark == '`' && before != '`' && after != '`' && !is_code() { '\'' } else { mark })
    };
    marks(words, from).map(as_typed).find(|&(at, mark)| {
        let (before, after) = neighbours(words, at, mark);
        match mark {
            '‘' | '\'' => {
                takes_single && !is_letter(before) && !".,!?".contains(before) && after != ' '
            }
            '"' => !is_letter(before) && (!after.is_whitespace() || at == 0),
            '»' => is_letter(after),
            // As TeX is typed: ``like this''.
            '`' => after == '`' && before != '`' && ahead(words, at).contains("''"),
            _ => OPENERS.contains(&mark),
        }
    })
}

/// The end of the quotation whose words start at `from`.
fn closing(words: &str, from: usize, opener: char) -> Option<usize> {
    if opener == '`' {
        return words[from..].find("''").map(|at| from + at + 2);
    }
    let mut depth = 0;
    // An apostrophe that ends a word, as in "the boys' room", closes only if nothing better does.
    let mut doubtful = None;
    for (at, mark) in marks(words, from) {
        let (before, after) = neighbours(words, at, mark);
        let end = at + mark.len_utf8();
        if is_single(opener) && (mark == opener || closers(opener).contains(&mark)) {
            if before.is_whitespace() && after.is_uppercase() && doubtful.is_some() {
                return doubtful;
            } else if is_letter(after) || before.is_whitespace() || mark == '‘' {
            } else if is_letter(before) {
                doubtful = doubtful.or(Some(end));
            } else {
                return Some(end);
            }
        } else if closers(opener).contains(&mark) || opener == '“' && mark == '"' && depth == 0 {
            if depth == 0 && (mark != '"' || opener == '"' || !ahead(words, end).contains('”')) {
                return Some(end);
            }
            depth = (depth - 1).max(0);
        } else if mark == opener {
            // Either a quotation within the quotation, or the first was never closed.
            let count = |marks: &[char]| ahead(words, at).matches(marks).count();
            if count(closers(opener)) <= count(&[opener]) + depth as usize {
                let stop = words[from..at].rfind(['。', '！', '？', '.', '!', '?']);
                return Some(stop.map_or(at, |stop| words.ceil_char_boundary(from + stop + 1)));
            }
            depth += 1;
        }
    }
    doubtful
}

/// Whether the marks hold speech, rather than setting off a word or a title.
fn is_speech(before: &str, quotation: &str, after: &str) -> bool {
    let is_mark = |c: char| OPENERS.contains(&c) || "”’」』`_* ".contains(c);
    let words = quotation.trim_matches(is_mark);
    let before = before.trim_end_matches([' ', '\n', '\r', '_', '*']);
    let is_punctuated = words.ends_with(|c: char| !c.is_alphanumeric() && !")）》".contains(c));
    let is_run_in = before.ends_with(char::is_alphanumeric);
    match () {
        () if words.is_empty() => false,
        () if before.ends_with([':', '：']) => true,
        () if is_run_in => {
            is_punctuated && begins_like_speech(words) && words.len() > 12
                || words.ends_with(['!', '?', '！', '？', '。'])
        }
        () => {
            is_punctuated
                || after.is_empty()
                || words.len() > 40
                || after.starts_with([',', '-', '—'])
        }
    }
}
