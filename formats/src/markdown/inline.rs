//! Links and tags in the prose of a note: never in code spans or comments, but also in indented
//! paragraphs and HTML blocks, which CommonMark would not look into.

use std::ops::Range;

use inkdex_text::LinkKind;
use memchr::{memchr, memchr_iter, memchr3, memmem, memrchr};
use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::{LinkSpan, span};

/// A longer wikilink is taken for stray brackets.
const MAX_WIKILINK_BYTES: usize = 1024;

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

/// The parts of `range` outside code spans, `%%` comments and HTML comments.
fn visible(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let bytes = &text.as_bytes()[..range.end];
    let mut parts = Vec::new();
    let (mut start, mut at) = (range.start, range.start);
    // Each closer is searched for in vain at most once, which keeps the scan linear.
    let mut comments = [("%%", "%%", true), ("<!--", "-->", true)];
    while let Some(opening) = memchr3(b'`', b'%', b'<', &bytes[at..]).map(|found| at + found) {
        at = opening + 1;
        let mut end = None;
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
    let is_edge = |byte: &&u8| matches!(byte, b'[' | b']' | b'\n');
    before.iter().rev().take(MAX_WIKILINK_BYTES).skip_while(|byte| !is_edge(byte)).take(2).eq(b"[[")
        && after.iter().take(MAX_WIKILINK_BYTES).skip_while(|byte| !is_edge(byte)).take(2).eq(b"]]")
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
    if !text[..hash].chars().next_back().is_none_or(|c| c.is_whitespace() || c == '\u{feff}') {
        return None;
    }
    let after = &text[hash + 1..];
    let is_part = |c: char| {
        c.is_alphanumeric()
            || "_-/".contains(c)
            || unicode_normalization::char::is_combining_mark(c)
    };
    let name = after[..after.len() - after.trim_start_matches(is_part).len()].trim_end_matches('/');
    name.contains(char::is_alphabetic).then(|| span(text, name))
}
