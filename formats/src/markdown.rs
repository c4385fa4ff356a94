//! Markdown: front matter, headings, links and tags, each with its place in the text.
//!
//! One pass over the lines finds fences and headings. Links and tags are then looked for only in
//! the paragraphs that hold a character which could open one, so plain prose costs a byte search.

mod front;
mod inline;
mod marks;

use std::ops::Range;

use inkdex_text::{Code, FieldShape, Fields, Link, LinkKind, Note, Notice};
use regex::Regex;

pub use self::front::{FrontMatter, FrontMatterError, Properties, Syntax, Value};
use crate::heading_line::{HeadingLine, MAX_HEADINGS, lines, scan};
use crate::{Body, Content, Format, Source, plain};

/// Markdown is parsed whole, so a larger file is read as plain text.
const MAX_BYTES: u64 = 32 << 20;

pub(crate) struct MarkdownFormat;

impl Format for MarkdownFormat {
    fn extensions(&self) -> &'static [&'static str] {
        &["md", "markdown", "mdown", "mkd", "qmd"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        let (pattern, is_large) = (source.pattern, source.size > MAX_BYTES);
        let mut content = plain::read_any_size(source, MAX_BYTES, |text| read(text, pattern))?;
        content.notices.extend(is_large.then(too_large));
        Ok(content)
    }
}

/// A parsed note. Every range is in bytes of the text given to [`Markdown::parse`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markdown {
    /// The front matter that it opens with, valid or not.
    pub front_matter: Option<FrontMatter>,
    /// Where the text after the BOM and the front matter starts.
    pub body_start: usize,
    /// Its headings, in order.
    pub headings: Vec<Heading>,
    /// Fenced code, with its fences.
    pub fences: Vec<Range<usize>>,
    /// Its links in order, wikilinks in front matter included. Links to the web are left out.
    pub links: Vec<LinkSpan>,
    /// The tags of the body, each without its `#`.
    pub tags: Vec<Range<usize>>,
}

/// The place of a heading in a note.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// From 1, for `#`, to 6.
    pub level: u8,
    /// The whole heading, with its underline if it has one and with its line end.
    pub range: Range<usize>,
    /// Its words, without the signs that make it a heading.
    pub text: Range<usize>,
}

/// The place of a link and of its parts in a note.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkSpan {
    /// The syntax that it is written in.
    pub kind: LinkKind,
    /// It is written with a leading `!`.
    pub embed: bool,
    /// The whole link.
    pub range: Range<usize>,
    /// Where it leads, without the anchor. Empty in a link to a part of the same note.
    pub target: Range<usize>,
    /// What follows `#`.
    pub anchor: Option<Range<usize>>,
    /// What follows the pipe of a wikilink.
    pub label: Option<Range<usize>>,
}

impl LinkSpan {
    /// The target as a path or name, with the escapes of a Markdown link decoded.
    pub fn decoded_target(&self, text: &str) -> String {
        self.decoded(&text[self.target.clone()])
    }

    fn decoded(&self, written: &str) -> String {
        match self.kind {
            LinkKind::Wiki => written.to_owned(),
            _ => {
                let unescaped = written.replace("\\(", "(").replace("\\)", ")");
                percent_encoding::percent_decode_str(&unescaped).decode_utf8_lossy().into_owned()
            }
        }
    }
}

impl Markdown {
    /// Parses a note as its file holds it: lines may end in CRLF, and a BOM may come first.
    pub fn parse(text: &str) -> Self {
        let front_matter = FrontMatter::find(text);
        let after_bom = text.len() - text.trim_start_matches('\u{feff}').len();
        let body_start = front_matter.as_ref().map_or(after_bom, |front| front.range.end);
        let mut parsed = Self { body_start, ..Self::default() };
        parsed.find_blocks(text);
        if let Some(front) = &front_matter {
            inline::wikilinks(text, front.yaml.clone(), &mut parsed.links);
            parsed.links.retain(|link| front.may_link_at(text, link.range.start));
            parsed.links.extend(marks::sources(text, front));
        }
        let mut from = body_start;
        for fence in parsed.fences.iter().chain([&(text.len()..text.len())]) {
            inline::scan(text, from..fence.start, &mut parsed.links, &mut parsed.tags);
            from = fence.end;
        }
        parsed.links.sort_by_key(|link| link.range.start);
        Self { front_matter, ..parsed }
    }

    fn find_blocks(&mut self, text: &str) {
        let mut fence: Option<(usize, &str)> = None;
        // A paragraph's only line so far, which an underline would make a heading.
        let mut lone_line: Option<Range<usize>> = None;
        let mut in_paragraph = false;
        let (mut comment_end, mut comments_close) = (0, true);
        for line in lines(text, self.body_start) {
            if line.start < comment_end {
                continue;
            }
            let end = text.len().min(line.end + 1);
            let whole = &text[line.clone()];
            if let Some((start, opening)) = fence {
                let inner = whole.trim_start_matches([' ', '\t', '>']).trim_ascii_end();
                if inner.starts_with(opening) && inner.trim_start_matches(&opening[..1]).is_empty()
                {
                    self.fences.push(start..end);
                    fence = None;
                }
                continue;
            }
            let content = whole.trim_ascii();
            let underlined = lone_line.take();
            let was_in_paragraph = std::mem::replace(&mut in_paragraph, false);
            if content.is_empty() {
                continue;
            }
            if comments_close && content.starts_with("<!--") {
                let close = text[line.start..].find("-->");
                (comment_end, comments_close) = (line.start + close.unwrap_or(0), close.is_some());
            } else if let Some(opening) = opening_fence(content) {
                fence = Some((line.start, opening));
            } else if let Some((level, title)) = atx_heading(whole) {
                self.headings.push(Heading {
                    level,
                    range: line.start..end,
                    text: span(text, title),
                });
            } else if let Some((above, level)) = underlined.zip(underline_level(content)) {
                let title = span(text, text[above.clone()].trim());
                self.headings.push(Heading { level, range: above.start..end, text: title });
            } else {
                in_paragraph = underline_level(content).is_none();
                let plain = !whole.starts_with(['-', '*', '+', '>', '|', '<', '\t']);
                lone_line = Some(line).filter(|_| in_paragraph && !was_in_paragraph && plain);
            }
        }
        self.fences.extend(fence.map(|(start, _)| start..text.len()));
    }

    /// The text of the first level-1 heading.
    pub fn first_title<'a>(&self, text: &'a str) -> Option<&'a str> {
        let heading = self.headings.iter().find(|heading| heading.level == 1)?;
        Some(&text[heading.text.clone()]).filter(|title| !title.is_empty())
    }

    /// What the index keeps of the note.
    pub fn note(&self, text: &str, properties: &Properties) -> Note {
        let mut tags = properties.tags();
        tags.extend(self.tags.iter().map(|tag| text[tag.clone()].to_owned()));
        let mut seen = foldhash::HashSet::default();
        tags.retain(|tag| seen.insert(inkdex_text::paths::name_key(tag)));
        let (mut line, mut counted) = (1, 0);
        let links = self.links.iter().map(|link| {
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..link.range.start]).count();
            counted = link.range.start;
            Link {
                target: link.decoded_target(text),
                anchor: link.anchor.clone().map(|anchor| link.decoded(&text[anchor])),
                label: link.label.clone().map(|label| text[label].to_owned()),
                kind: link.kind,
                embed: link.embed,
                line: line as u32,
            }
        });
        let (inner_links, links) = links.partition(|link| link.target.is_empty());
        let body = text[self.body_start..].trim_ascii();
        let body_line_ends = memchr::memchr_iter(b'\n', body.as_bytes()).count();
        let headings = self.headings.iter().map(|heading| &text[heading.text.clone()]);
        let anchors = headings.map(without_attributes).chain(block_ids(body));
        let anchors = anchors.chain(self.explicit_anchors(text));
        let mut fields = Fields::default();
        for (key, value) in &properties.0 {
            match value {
                Value::Empty => fields.push(key, FieldShape::Scalar, &[]),
                Value::Text(text) => {
                    fields.push(key, FieldShape::Scalar, std::slice::from_ref(text))
                }
                Value::List(items) => fields.push(key, FieldShape::List, items),
                Value::Map => fields.push(key, FieldShape::Nested, &[]),
            }
        }
        Note {
            kind: properties.text("type").map(str::to_owned),
            chapter: properties.chapter(),
            aliases: properties.aliases(),
            tags,
            links,
            inner_links,
            anchors: anchors.flat_map(|anchor| [anchor, "\n"]).collect(),
            fields,
            tasks: self.tasks(text),
            bad_front_matter: false,
            opens_with_title: self.headings.first().is_some_and(|heading| {
                heading.level == 1 && text[self.body_start..heading.range.start].trim().is_empty()
            }),
            body_start: self.body_start as u32,
            body_lines: (body_line_ends + usize::from(!body.is_empty())) as u32,
        }
    }
}

/// A heading's text without the `{#id}` that may end it.
pub fn without_attributes(heading: &str) -> &str {
    let split = heading.strip_suffix('}').and_then(|open| open.rsplit_once('{'));
    let split = split.filter(|(_, inner)| inner.trim_start_matches([':', ' ']).starts_with('#'));
    split.map_or(heading, |(title, _)| title.trim_end())
}

/// Each `^id` that ends a line.
fn block_ids(text: &str) -> impl Iterator<Item = &str> {
    memchr::memchr_iter(b'^', text.as_bytes()).filter_map(|caret| {
        let after = text[caret + 1..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
        let ends_line =
            matches!(after.trim_start_matches(' ').bytes().next(), None | Some(b'\n' | b'\r'));
        Some(&text[caret..text.len() - after.len()]).filter(|id| ends_line && id.len() > 1)
    })
}

/// Where `part`, a slice of `text`, lies in it.
pub fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The run of backticks or tildes that opens a fence, also inside a list or a quote.
fn opening_fence(line: &str) -> Option<&str> {
    let inner = line.trim_start_matches(|c| matches!(c, ' ' | '>' | '-' | '*' | '0'..='9' | '.'));
    let mark = inner.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = inner.trim_start_matches(mark);
    let opening = &inner[..inner.len() - info.len()];
    (opening.len() >= 3 && !info.contains(mark)).then_some(opening)
}

fn atx_heading(line: &str) -> Option<(u8, &str)> {
    let marked = line.trim_start_matches(' ');
    let title = marked.trim_start_matches('#');
    let level = marked.len() - title.len();
    if !(1..=6).contains(&level) || line.len() - marked.len() > 3 {
        return None;
    }
    if !title.chars().next().is_none_or(char::is_whitespace) {
        return None;
    }
    let title = title.trim_end();
    let unclosed = title.trim_end_matches('#');
    Some((level as u8, if unclosed.ends_with(' ') { unclosed } else { title }.trim()))
}

fn underline_level(line: &str) -> Option<u8> {
    let made_of = |mark| line.len() >= 2 && line.bytes().all(|byte| byte == mark);
    made_of(b'=').then_some(1).or_else(|| made_of(b'-').then_some(2))
}

/// Whether parsing could take far more memory than the text does.
fn is_overloaded(text: &str) -> bool {
    let mut marks = memchr::memchr3_iter(b'#', b'[', b'=', text.as_bytes());
    text.len() > 2 * MAX_HEADINGS && marks.nth(2 * MAX_HEADINGS).is_some()
}

fn too_large() -> Notice {
    let message = "it has over 32 MiB or a million marks, so it is read as plain text; split it to index its links and tags";
    Notice::new(Code::MarkdownTooLarge, message)
}

pub(crate) fn read(text: String, pattern: Option<&Regex>) -> Content {
    if is_overloaded(&text) {
        return Content { notices: vec![too_large()], ..plain::parse(text, pattern) };
    }
    let parsed = Markdown::parse(&text);
    let mut notices = Vec::new();
    let properties = parsed.front_matter.as_ref().map_or_else(Properties::default, |front| {
        front.properties(&text).unwrap_or_else(|error| {
            let message = format!("{error}; the text is indexed, but mend this to use its keys");
            notices.push(Notice::new(Code::FrontMatterInvalid, message));
            Properties::default()
        })
    });
    let title = properties.text("title").or_else(|| parsed.first_title(&text)).map(str::to_owned);
    let headings = parsed.headings.iter();
    let marked = headings.clone().map(|heading| {
        HeadingLine::heading(
            &text,
            heading.range.clone(),
            &text[heading.text.clone()],
            heading.level,
            pattern,
        )
    });
    let mut marks = scan(&text, pattern);
    marks.retain(|mark| {
        let start = mark.start as usize;
        let fence = parsed.fences.get(parsed.fences.partition_point(|fence| fence.end <= start));
        start >= parsed.body_start && fence.is_none_or(|fence| start < fence.start)
    });
    Content {
        title,
        marks: HeadingLine::merge(marked.collect(), marks),
        headings: headings
            .map(|heading| (heading.range.start as u64, crate::title(&text[heading.text.clone()])))
            .collect(),
        note: Some(Note {
            bad_front_matter: !notices.is_empty(),
            ..parsed.note(&text, &properties)
        }),
        notices,
        body_start: parsed.body_start as u64,
        body: Body::Held(text),
        ..Content::default()
    }
}
