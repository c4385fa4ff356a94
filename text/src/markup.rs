//! Markup: the parts of folded text that a reader does not see.
//!
//! This one grammar serves the tokeniser and phrase matching, so the index knows of every match.
//! It is the same for all formats, since people type `_this_` in plain text too. Markup is told
//! from what stands near it, and only where a word or a match would otherwise end, so text without
//! any pays almost nothing. Nothing is removed: markup can still be matched as it is written.

mod org;
mod tex;

pub use self::tex::is_tex_declaration;
use crate::class::Class;

/// The longest link, tag or comment, in bytes.
pub(crate) const LONGEST: usize = 1_024;
/// The longest note label, entity or run of line markers, in bytes.
const LONGEST_LABEL: usize = 48;
/// Letters beyond this many bytes are not joined into one word.
const LONGEST_WORD: usize = 256;

/// A piece of markup in a folded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Markup {
    /// Where it ends in the text.
    pub end: usize,
    /// What a reader sees in its place: mostly nothing, else a space or punctuation.
    pub shown: &'static str,
}

/// The markup that starts at `start`, if any does.
#[inline]
pub(crate) fn at(folded: &str, start: usize) -> Option<Markup> {
    let (before, text) = folded.as_bytes().split_at(start);
    (may_start(text) || before.ends_with(b"\\") && !text.is_empty()).then(|| read(folded, start))?
}

#[inline]
pub(crate) fn may_start(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [b'!', b'[', ..]
            | [b'\'', b'\'', ..]
            | [b'/' | b'{' | b'}', ..]
            | [b'%' | b'&' | b'*' | b'+' | b'-' | b'<'..=b'>' | b'['..=b'`' | b'~', ..]
            // The dagger signs, and the brackets 【 and 〔.
            | [0xE2, 0x80, 0xA0 | 0xA1, ..]
            | [0xE3, 0x80, 0x90 | 0x94, ..]
    )
}

/// Whether this can be the last character of a piece of markup.
pub(crate) fn may_end(c: char) -> bool {
    "%)*+-/;=>[\\]_`{|}~†‡】〕".contains(c)
}

/// Where the quotation mark ends that stands at `start` as markup, as TeX's backtick does.
pub(crate) fn quotation_mark_end(folded: &str, start: usize) -> Option<usize> {
    match folded.as_bytes().get(start)? {
        b'`' => Some(start + 1),
        b'\\' => at(folded, start).filter(|markup| markup.shown == "'").map(|markup| markup.end),
        _ => None,
    }
}

/// The first place from `start` on where a reader sees something other than white space.
pub(crate) fn next_seen(folded: &str, mut start: usize) -> usize {
    loop {
        start = folded.len() - crate::class::skip_space(&folded[start..]).len();
        match at(folded, start) {
            Some(Markup { end, shown: "" | " " }) => start = end,
            _ => return start,
        }
    }
}

/// Where the word goes on whose letters stop at `stop`, after markup or a hyphen at a line's end.
#[inline]
pub(crate) fn resumption(folded: &str, stop: usize) -> Option<usize> {
    may_start(&folded.as_bytes()[stop..]).then(|| find_resumption(folded, stop))?
}

fn find_resumption(folded: &str, stop: usize) -> Option<usize> {
    let past_markup = |mut place| {
        while let Some(Markup { end, shown: "" }) = at(folded, place) {
            place = end;
        }
        place
    };
    let place = past_markup(stop);
    let Some(after) = folded[place..].strip_prefix('-') else {
        return (Class::of_first(&folded[place..]) == Class::Letter).then_some(place);
    };
    let line = after.trim_start_matches([' ', '\t', '*', '_']).strip_prefix('\n')?;
    let place = past_markup(folded.len() - line.trim_start_matches([' ', '\t', '>']).len());
    // A range of years is no broken word.
    let is_letter = |c: char| Class::of(c) == Class::Letter && !c.is_numeric();
    (folded[..stop].ends_with(is_letter) && folded[place..].starts_with(is_letter)).then_some(place)
}

/// The word that a reader sees at `start`, and where its last piece ends.
pub(crate) fn joined_word(folded: &str, start: usize) -> (String, usize) {
    let (mut word, mut piece) = (String::new(), start);
    loop {
        let end = piece + letters(&folded[piece..]).len();
        word.push_str(&folded[piece..end]);
        match resumption(folded, end).filter(|_| word.len() < LONGEST_WORD) {
            Some(next) => piece = next,
            None => return (word, end),
        }
    }
}

/// Whether a text that is cut at `cut` has a link, a tag, a command or a broken word cut in two.
pub fn cuts_markup(text: &str, cut: usize) -> bool {
    let from = text.ceil_char_boundary(cut.saturating_sub(LONGEST));
    let before = &text[from..cut];
    let broken_word = before.trim_end_matches([' ', '\t', '>']).strip_suffix('\n');
    broken_word.is_some_and(|line| line.trim_end_matches(' ').ends_with(['-', '\u{AD}']))
        || memchr::memchr3_iter(b'[', b']', b'<', before.as_bytes())
            .chain(memchr::memchr2_iter(b'\\', b'%', before.as_bytes()))
            .chain(before.char_indices().next_back().map(|last| last.0))
            .any(|start| at(text, from + start).is_some_and(|markup| markup.end > cut))
}

/// The word that `text` starts with; empty if it starts with anything else.
pub(crate) fn letters(text: &str) -> &str {
    &text[..text.find(|c| Class::of(c) != Class::Letter).unwrap_or(text.len())]
}

/// The length of `text` up to and with the first `closer`, if that is near and in the paragraph.
fn through(text: &str, closer: &str, most: usize) -> Option<usize> {
    let near = &text[..text.floor_char_boundary(most)];
    let inside = near.find(closer)?;
    (!near[..inside].contains("\n\n")).then_some(inside + closer.len())
}

fn read(folded: &str, start: usize) -> Option<Markup> {
    let (before, text) = folded.split_at(start);
    let hidden = |length| Some(Markup { end: start + length, shown: "" });
    // These part words, as a space does.
    let marker = |length| Some(Markup { end: start + length, shown: " " });
    let showing = |(length, shown)| Markup { end: start + length, shown };
    if is_escaped(before) {
        return tex::symbol(text).map(showing);
    }
    if let Some(length) = line_marker(before, text) {
        return marker(length);
    }
    match text.as_bytes() {
        [b'`' | b'{', ..] => hidden(1),
        [b'}', ..] => Some(showing(tex::closing_brace(before))),
        [b'/' | b'=' | b'~' | b'+', ..] if org::is_emphasis(before, text) => hidden(1),
        [b'\'' | b'-' | b'~', ..] if let Some(piece) = tex::ligature(before, text) => {
            Some(showing(piece))
        }
        [b'*' | b'_' | b'=' | b'~', ..] => hidden(emphasis(before, text)?),
        [b'\\', next, ..] if next.is_ascii_punctuation() || matches!(next, b'\n' | b' ') => {
            hidden(1)
        }
        [b'\\', ..] => tex::command(text).map(showing),
        [b'[', ..] if let Some(piece) = org::code(text) => Some(showing(piece)),
        [b'[', ..] => note_marker(before, text).map_or_else(|| hidden(link_start(text)), marker),
        [b']', ..] => hidden(link_end(text)),
        [b'!', ..] => marker(image(text)?),
        [b'^', ..] => hidden(superscript(before, text)?),
        [b'%', b'%', ..] if before.matches("%%").count() % 2 == 0 => {
            hidden(2 + through(&text[2..], "%%", LONGEST)?)
        }
        [b'%', ..] => tex::comment(before, text).map(showing),
        [b'<', ..] => tag(before, text).map(showing),
        [b'&', ..] => entity(text).map(showing),
        [0xE2, ..] => marker('†'.len_utf8()),
        [0xE3, ..] => marker(note_marker(before, text)?),
        _ => None,
    }
}

fn is_escaped(before: &str) -> bool {
    before.bytes().rev().take(LONGEST_LABEL).take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// The sign of a quotation or a list item, or a task's box.
fn line_marker(before: &str, text: &str) -> Option<usize> {
    let length = match text.as_bytes() {
        [b'>', ..] => 1,
        [b'-' | b'+' | b'*', b' ', ..] => 1,
        [b'[', b' ' | b'x', b']', b' ', ..] => 3,
        _ => return None,
    };
    let line = before.bytes().rev().take_while(|&byte| byte != b'\n');
    let mut markers = line.enumerate();
    markers.all(|(at, byte)| at < LONGEST_LABEL && b" \t>-+*".contains(&byte)).then_some(length)
}

/// A run of `*`, `_`, `==` or `~~` that touches the text that it marks.
fn emphasis(before: &str, text: &str) -> Option<usize> {
    let sign = char::from(text.as_bytes()[0]);
    let length = text.bytes().take(LONGEST_LABEL).take_while(|&byte| byte == sign as u8).count();
    let (left, right) = (before.chars().next_back(), text[length..].chars().next());
    let both = |is: fn(char) -> bool| left.is_none_or(is) && right.is_none_or(is);
    let is_markup = match sign {
        _ if length > 6 || both(|c| c <= ' ') => false,
        '=' | '~' => length > 1,
        '*' => length > 1 || !both(|c| c.is_ascii_digit()),
        // `_any_body` has emphasis, and `snake_case` has none.
        _ if Class::of_last(before) == Class::Letter && !letters(&text[length..]).is_empty() => {
            let is_letter = |c| Class::of(c) == Class::Letter;
            let opened = before.trim_end_matches(is_letter).strip_suffix('_');
            let closed = text[length..].trim_start_matches(is_letter).strip_prefix('_');
            opened.is_some_and(|outside| !outside.ends_with(is_letter))
                || closed.is_some_and(|outside| !outside.starts_with(is_letter))
        }
        _ => true,
    };
    is_markup.then_some(length)
}

/// `[^tide]`, `[12]`, `word[a]` or `〔注1〕`, with the address that it may link to.
fn note_marker(before: &str, text: &str) -> Option<usize> {
    let mut inside = text.chars();
    let closer = match inside.next()? {
        '[' => "]",
        '【' => "】",
        _ => "〕",
    };
    let length = through(inside.as_str(), closer, LONGEST_LABEL)?;
    let (label, after) = inside.as_str().split_at(length);
    let label = &label[..length - closer.len()];
    let number = label.strip_prefix('注').unwrap_or(label);
    let is_number =
        !label.is_empty() && number.chars().all(|c| "0123456789一二三四五六七八九十〇".contains(c));
    let is_letter = matches!(label.as_bytes(), [b'a'..=b'z' | b'*']);
    let follows_text = before.ends_with(|c| c > ' ');
    let is_marker = label.starts_with('^')
        || (is_number && (follows_text || !after.starts_with('(')))
        || (follows_text
            && is_letter
            && letters(after).is_empty()
            && !after.starts_with(['(', ']']));
    is_marker.then(|| text.len() - after.len() + address(after))
}

/// `[`, `[[`, or `[[Target|` or `[[Target][` before a label.
fn link_start(text: &str) -> usize {
    let Some(link) = text.strip_prefix("[[") else { return 1 };
    let inside = through(link, "]]", LONGEST).map_or("", |length| &link[..length]);
    let label = inside.find('|').map(|pipe| pipe + 1).or_else(|| Some(inside.find("][")? + 2));
    2 + label.unwrap_or(0)
}

/// `]`, `]]`, `](address)` or `][reference]`.
fn link_end(text: &str) -> usize {
    match text.as_bytes()[1..] {
        [b']', ..] => 2,
        [b'[', next, ..] if next != b'[' => {
            1 + through(&text[1..], "]", LONGEST_LABEL).unwrap_or(0)
        }
        _ => 1 + address(&text[1..]),
    }
}

/// The length of a link's `(address)`, which may hold brackets of its own; 0 if there is none.
fn address(text: &str) -> usize {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().take(LONGEST) {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        // Wide brackets fold to these, and a Chinese aside in them is text.
        let is_aside = || !text[..at].is_ascii() && !text[..at].contains(['.', '/', '#']);
        if depth <= 0 {
            return if at == 0 || is_aside() { 0 } else { at + 1 };
        }
    }
    0
}

/// `![[file]]` or `![description](address)`.
fn image(text: &str) -> Option<usize> {
    if text.starts_with("![[") {
        return through(text, "]]", LONGEST);
    }
    let description = through(text, "]", LONGEST)?;
    let address = address(&text[description..]);
    (address > 0).then_some(description + address)
}

/// A raised note number, `^[an inline note]` or a `^block-id`. Raised digits fold to `^2`.
fn superscript(before: &str, text: &str) -> Option<usize> {
    let raised = &text[1..];
    if raised.starts_with('[') {
        return through(text, "]", LONGEST);
    }
    let digits = raised.bytes().take_while(u8::is_ascii_digit).count();
    let id =
        raised.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'-').count();
    if before.ends_with(' ') && id > 0 && matches!(raised.as_bytes().get(id), None | Some(b'\n')) {
        return Some(1 + id);
    }
    match digits {
        0 => before.ends_with(|c: char| c.is_ascii_digit()).then_some(1),
        _ if is_power(before, &raised[..digits]) => Some(1),
        _ => Some(1 + digits),
    }
}

/// Whether a raised number belongs to the word before it, as in `x²`, `km²` and `10³`.
fn is_power(before: &str, raised: &str) -> bool {
    let base = before.bytes().rev().take(3).take_while(u8::is_ascii_alphanumeric).count();
    let is_unit = base == 1 || (base == 2 && before.ends_with(['m', '0']));
    is_unit && !before[..before.len() - base].ends_with(['^', '\'']) && matches!(raised, "2" | "3")
}

/// An HTML tag or comment, and what it shows. A note number and a ruby reading go with their tags.
fn tag(before: &str, text: &str) -> Option<(usize, &'static str)> {
    if text.starts_with("<!--") {
        return Some((through(text, "-->", LONGEST)?, ""));
    }
    let named = text[1..].strip_prefix('/').unwrap_or(&text[1..]);
    let (name, after) = named.split_at(named.bytes().take_while(u8::is_ascii_alphanumeric).count());
    let is_named = name.starts_with(|c: char| c.is_ascii_alphabetic());
    let length = through(text, ">", LONGEST).filter(|_| is_named)?;
    // `a <b and c> d` is prose: real attributes have values.
    let has_attributes = after.starts_with([' ', '\n']) && text[..length].contains(['=', '/']);
    if !(after.starts_with(['>', '/']) || has_attributes) {
        return None;
    }
    let (opens, content) = (!text.starts_with("</"), &text[length..]);
    let with_content = |closer| length + through(content, closer, LONGEST).unwrap_or(0);
    Some(match name {
        "rt" if opens => (with_content("</rt>"), ""),
        "rp" if opens => (with_content("</rp>"), ""),
        "sup" if opens && !content.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            (if is_power(before, letters(content)) { length } else { with_content("</sup>") }, "")
        }
        "br" | "hr" | "p" | "div" | "li" | "td" | "th" | "tr" | "blockquote" => (length, " "),
        _ => (length, ""),
    })
}

/// An HTML entity for a space or punctuation, and that character, folded.
fn entity(text: &str) -> Option<(usize, &'static str)> {
    let length = through(text, ";", 10)?;
    let shown = match &text[1..length - 1] {
        "shy" | "zwj" | "zwnj" | "#173" => "",
        "nbsp" | "ensp" | "emsp" | "thinsp" | "#160" => " ",
        "quot" | "apos" | "lsquo" | "rsquo" | "ldquo" | "rdquo" | "laquo" | "raquo" => "'",
        "#34" | "#39" | "#x27" | "#8216" | "#8217" | "#8220" | "#8221" => "'",
        "ndash" | "#8211" => "-",
        "mdash" | "#8212" => "--",
        "hellip" | "#8230" => "...",
        "amp" | "#38" => "&",
        "lt" => "<",
        "gt" => ">",
        _ => return None,
    };
    Some((length, shown))
}
