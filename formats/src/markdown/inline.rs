//! Links and tags in the prose of a note: never in code spans, maths, comments or the attributes
//! of HTML, but also in indented paragraphs and HTML blocks, which CommonMark would not look into.

use std::ops::Range;

use inkdex_text::LinkKind;
use itertools::Itertools;
use memchr::{memchr, memchr_iter, memchr3_iter, memmem, memrchr};
use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::{LinkSpan, span};

/// A longer wikilink is taken for stray brackets.
const MAX_WIKILINK_BYTES: usize = 1024;
/// How far a formula in a line of prose, or an HTML tag, may reach.
const MAX_SPAN_BYTES: usize = 1024;
/// The marks between which nothing is a link or a tag.
const ENCLOSURES: [[&str; 2]; 5] =
    [["%%", "%%"], ["<!--", "-->"], ["$$", "$$"], ["<style", "</style>"], ["<script", "</script>"]];

pub(super) fn scan(
    text: &str,
    range: Range<usize>,
    links: &mut Vec<LinkSpan>,
    tags: &mut Vec<Range<usize>>,
) {
    let bytes = &text.as_bytes()[..range.end];
    if memchr::memchr2(b'[', b'#', &bytes[range.start..]).is_none() {
        return;
    }
    let visible = visible(text, range.clone());
    for prose in &visible {
        let first = links.len();
        wikilinks(text, prose.clone(), links);
        let wikilinks = first..links.len();
        for hash in memchr_iter(b'#', &bytes[prose.clone()]).map(|at| prose.start + at) {
            let known = &links[wikilinks.clone()];
            let next = known.get(known.partition_point(|link| link.range.end <= hash));
            if next.is_none_or(|link| hash < link.range.start) {
                tags.extend(tag(&text[..prose.end], hash));
            }
        }
    }
    let mut found = Vec::new();
    markdown_links(text, range, &mut found);
    links.extend(found.into_iter().filter(|link| {
        let next = visible.get(visible.partition_point(|prose| prose.end <= link.target.start));
        next.is_some_and(|prose| prose.start <= link.target.start)
    }));
}

/// The parts of `range` outside code spans, maths, comments, styles and HTML tags with attributes.
fn visible(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let bytes = &text.as_bytes()[..range.end];
    let mut parts = Vec::new();
    let (mut start, mut at) = (range.start, range.start);
    // Each closer is searched for in vain at most once, which keeps the scan linear.
    let mut comments = ENCLOSURES.map(|[open, close]| (open, close, true));
    let dollars = memchr_iter(b'$', &bytes[range.clone()]);
    let others = memchr3_iter(b'`', b'%', b'<', &bytes[range.clone()]);
    for opening in others.merge(dollars).map(|found| range.start + found) {
        if opening < at || bytes[opening] == b'$' && is_escaped(bytes, opening) {
            continue;
        }
        at = opening + 1;
        let mut end = match bytes[opening] {
            b'$' if !opens_in_wikilink(&bytes[start..opening]) => inline_maths_end(bytes, at),
            b'<' => tag_with_attributes_end(bytes, at),
            _ => None,
        };
        if bytes[opening] == b'`' && !is_escaped(bytes, opening) {
            at = opening + backticks(&bytes[opening..]);
            end = code_span_end(bytes, at, at - opening);
        }
        for (open, close, closable) in &mut comments {
            if *closable && bytes[opening..].starts_with(open.as_bytes()) {
                let inner = opening + open.len();
                end = memmem::find(&bytes[inner..], close.as_bytes())
                    .map(|at| inner + at + close.len());
                *closable = end.is_some();
            }
        }
        end.take_if(|end| bytes[opening] == b'$' && spans_blocks(text, opening..*end));
        if let Some(end) = end {
            if !is_in_wikilink(&bytes[start..opening], &bytes[end..]) {
                parts.push(start..opening);
                start = end;
            }
            at = end;
        }
    }
    parts.push(start..range.end);
    parts
}

/// Code in a wikilink's label does not break the link.
fn is_in_wikilink(before: &[u8], after: &[u8]) -> bool {
    opens_in_wikilink(before) && next_edge(after.iter()).eq(b"]]")
}

fn opens_in_wikilink(before: &[u8]) -> bool {
    next_edge(before.iter().rev()).eq(b"[[")
}

/// The two bytes from the next bracket or line end on.
fn next_edge<'a>(bytes: impl Iterator<Item = &'a u8>) -> impl Iterator<Item = &'a u8> {
    bytes.take(MAX_WIKILINK_BYTES).skip_while(|byte| !matches!(byte, b'[' | b']' | b'\n')).take(2)
}

/// The end of a formula that starts at `at`, after its `$`. No space lies inside either `$` and no
/// digit follows the second, which tells a formula from two prices.
fn inline_maths_end(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = &bytes[at..bytes.len().min(at + MAX_SPAN_BYTES)];
    let close = memchr::memchr2(b'$', b'\n', rest)?;
    let ([first, ..], [.., last], [b'$', after @ ..]) =
        (&rest[..close], &rest[..close], &rest[close..])
    else {
        return None;
    };
    let is_formula = !first.is_ascii_whitespace()
        && !last.is_ascii_whitespace()
        && !after.first().is_some_and(u8::is_ascii_digit)
        && !opens_in_wikilink(&rest[..close]);
    is_formula.then_some(at + close + 1)
}

/// Whether a would-be formula opens in the middle of a line and runs into another paragraph, item
/// or row, as two price ratings of `$$` do.
fn spans_blocks(text: &str, formula: Range<usize>) -> bool {
    let before = text[..formula.start].trim_end_matches([' ', '\t', '>']);
    let opens_block = |line: &str| {
        line.is_empty() || ["- ", "* ", "|", "#"].iter().any(|mark| line.starts_with(mark))
    };
    !before.is_empty()
        && !before.ends_with('\n')
        && text[formula].lines().skip(1).map(str::trim).any(opens_block)
}

/// The end of an HTML tag that starts at `at`, after its `<`, if it has an attribute.
fn tag_with_attributes_end(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = &bytes[at..bytes.len().min(at + MAX_SPAN_BYTES)];
    let name = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    rest.get(name).filter(|gap| name > 0 && gap.is_ascii_whitespace())?;
    let close = memchr::memchr2(b'>', b'<', rest).filter(|&close| rest[close] == b'>')?;
    let has_attribute = rest[..close].windows(2).any(|pair| matches!(pair, b"=\"" | b"='"));
    has_attribute.then_some(at + close + 1)
}

fn backticks(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b'`').count()
}

/// A code span ends at a run as long as its opening one, in the same paragraph.
fn code_span_end(bytes: &[u8], mut at: usize, length: usize) -> Option<usize> {
    let bytes = &bytes[..bytes.len().min(at + 4096)];
    loop {
        at += memchr::memchr2(b'`', b'\n', &bytes[at..])?;
        let run = backticks(&bytes[at..]);
        at += run.max(1);
        if run == length {
            return Some(at);
        }
        let ends_paragraph = matches!(bytes[at..], [b'\n', ..] | [b'\r', b'\n', ..])
            || matches!(bytes[at..].trim_ascii_start(), [b'-' | b'*' | b'+', b' ', ..]);
        if run == 0 && ends_paragraph {
            return None;
        }
    }
}

fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at].ends_with(b"\\") && !bytes[..at].ends_with(b"\\\\")
}

pub(super) fn wikilinks(text: &str, range: Range<usize>, links: &mut Vec<LinkSpan>) {
    let bytes = &text.as_bytes()[..range.end];
    let mut from = range.start;
    for close in memmem::find_iter(&bytes[range.clone()], "]]").map(|at| range.start + at) {
        let window = from.max(close.saturating_sub(MAX_WIKILINK_BYTES));
        from = close + 2;
        let Some(open) = memmem::rfind(&bytes[window..close], b"[[").map(|at| window + at) else {
            continue;
        };
        let inner = &text[open + 2..close];
        if inner.trim().is_empty() || inner.contains('\n') || is_escaped(bytes, open) {
            continue;
        }
        let (address, label) = match inner.split_once('|') {
            // In a table the pipe is escaped.
            Some((address, label)) => (address.trim_end_matches('\\'), Some(label.trim())),
            None => (inner, None),
        };
        let embed = bytes[..open].ends_with(b"!");
        let (target, anchor) = split_anchor(text, address);
        let (range, label) =
            (open - usize::from(embed)..from, label.map(|label| span(text, label)));
        links.push(LinkSpan { kind: LinkKind::Wiki, embed, range, target, anchor, label });
    }
}

fn split_anchor(text: &str, address: &str) -> (Range<usize>, Option<Range<usize>>) {
    match address.split_once('#') {
        Some((target, anchor)) => (span(text, target.trim()), Some(span(text, anchor.trim()))),
        None => (span(text, address.trim()), None),
    }
}

/// Gives the CommonMark parser each line that has `](` or `]:` and may lead to a local file.
fn markdown_links(text: &str, range: Range<usize>, links: &mut Vec<LinkSpan>) {
    let bytes = &text.as_bytes()[..range.end];
    let mut done = range.start;
    for close in memchr_iter(b']', &bytes[range.clone()]).map(|at| range.start + at) {
        let opens_address = matches!(bytes.get(close + 1), Some(b'(' | b':'));
        if close < done || !opens_address || is_external(text[close + 2..].trim_start_matches(' '))
        {
            continue;
        }
        let line_start =
            |at: usize| memrchr(b'\n', &bytes[done..at]).map_or(done, |n| done + n + 1);
        // A label may be wrapped, so the piece starts on the line of its bracket.
        let start = line_start(memrchr(b'[', &bytes[done..close]).map_or(close, |at| done + at));
        done = memchr(b'\n', &bytes[close..]).map_or(bytes.len(), |at| close + at);
        parse_links(text, text[start..done].trim_start(), links);
    }
}

fn parse_links(text: &str, piece: &str, links: &mut Vec<LinkSpan>) {
    // An HTML tag at the start would make the parser pass over the rest.
    let piece =
        if piece.starts_with('<') { &piece[piece.find(['!', '[']).unwrap_or(0)..] } else { piece };
    let parser = Parser::new(piece).into_offset_iter();
    let mut push = |kind, embed, whole: &str, opener: &str, address: &str| {
        if let Some(address) = written_address(whole, opener, address).filter(|a| !is_external(a)) {
            let (target, anchor) = split_anchor(text, address);
            links.push(LinkSpan {
                kind,
                embed,
                range: span(text, whole),
                target,
                anchor,
                label: None,
            });
        }
    };
    for (label, definition) in parser.reference_definitions().iter() {
        if !label.starts_with('^') {
            push(
                LinkKind::Definition,
                false,
                &piece[definition.span.clone()],
                "]:",
                &definition.dest,
            );
        }
    }
    for (event, range) in parser {
        match event {
            Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) => {
                push(LinkKind::Inline, false, &piece[range], "](", &dest_url);
            }
            Event::Start(Tag::Image { link_type: LinkType::Inline, dest_url, .. }) => {
                push(LinkKind::Inline, true, &piece[range], "](", &dest_url);
            }
            _ => {}
        }
    }
}

/// The slice of `link` that the parser read as `address`; they differ by escapes.
fn written_address<'a>(link: &'a str, opener: &str, address: &str) -> Option<&'a str> {
    let after = link[link.rfind(opener)? + opener.len()..].trim_start();
    let written = match after.strip_prefix('<') {
        Some(inner) => inner.split('>').next()?,
        None if after.starts_with(address) => &after[..address.len()],
        None => after.strip_suffix(')').unwrap_or(after).split_whitespace().next()?,
    };
    Some(written).filter(|written| !written.is_empty())
}

fn is_external(address: &str) -> bool {
    let scheme =
        address.bytes().take(32).take_while(|b| b.is_ascii_alphanumeric() || b"+-".contains(b));
    let length = scheme.count();
    address.starts_with("//") || length > 1 && address[length..].starts_with(':')
}

/// A tag follows white space and is not all digits.
fn tag(text: &str, hash: usize) -> Option<Range<usize>> {
    if !text[..hash].chars().next_back().is_none_or(|c| c.is_whitespace() || c == '\u{feff}')
        || text[..hash].ends_with("{: ")
    {
        return None;
    }
    let after = &text[hash + 1..];
    let is_part = |c: char| {
        c.is_alphanumeric()
            || is_emoji(c)
            || "_-/\u{200d}".contains(c)
            || unicode_normalization::char::is_combining_mark(c)
    };
    let name = after[..after.len() - after.trim_start_matches(is_part).len()].trim_end_matches('/');
    let is_name = name.contains(|c: char| c.is_alphanumeric() || is_emoji(c));
    (is_name && !name.chars().all(char::is_numeric)).then(|| span(text, name))
}

/// The blocks of pictographs, and of the arrows and symbols that serve as such.
fn is_emoji(character: char) -> bool {
    matches!(character, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}
