//! Adding to a section: where the new text goes, and whether a call only repeats an earlier one.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::error::WikiError;
use crate::note::edit::{block, heading};
use crate::note::page::Page;
use crate::note::section::{Section, labels};

/// Text for the section of a title.
pub(crate) struct Addition<'a> {
    /// The section as the caller named it.
    asked: &'a str,
    /// The heading line that a missing section gets.
    heading: String,
    pub content: String,
}

impl<'a> Addition<'a> {
    /// `content` may open with the section's own heading, which is then left out.
    pub fn new(asked: &'a str, content: &str) -> Result<Self, WikiError> {
        let (marks, title) = match asked.trim().split_once(' ') {
            Some((marks, title)) if marks.bytes().all(|mark| mark == b'#') => (marks.len(), title),
            _ => (2, asked),
        };
        let given = Page::parse(block(content)?);
        given.check_closed("the content")?;
        let first = given.sections().into_iter().next();
        let own = first.filter(|first| first.whole.start == 0 && first.is_titled(title));
        let content = given.text[own.map_or(0, |own| own.content_start)..].trim_start_matches('\n');
        if title.trim().is_empty() || content.is_empty() {
            return Err(WikiError::argument("section_title and content must not be empty"));
        }
        let heading = heading(marks.clamp(2, 6), title);
        Ok(Self { asked, heading, content: content.to_owned() })
    }

    /// `page` with the content at the end of its section, which is added if it is missing.
    pub fn added_to(&self, page: &Page) -> Result<Page, WikiError> {
        let section = self.section_in(page)?;
        let joined = section.as_ref().and_then(|section| self.joined(page, section));
        if let Some((at, text)) = joined {
            return Ok(page.replaced(at..at, &text));
        }
        // A note's title heads all of it, so other text gets a section of its own below that.
        let (at, text) = match section.filter(|section| {
            section.level > 1
                || section.whole.start > page.body().start
                || section.whole.end < page.text.len()
        }) {
            None => (page.text.len(), format!("{}\n{}\n", self.heading, self.content)),
            Some(section) => (section.whole.end, format!("{}\n", self.content)),
        };
        if at == page.text.len() {
            page.check_closed("the note")?;
        }
        let gap = if at < page.text.len() { "\n" } else { "" };
        Ok(page.replaced(at..at, &format!("{}{text}{gap}", page.gap_before(at))))
    }

    /// Whether the content is the last thing in its section of `page`.
    pub fn ends_section_of(&self, page: &Page) -> bool {
        let section = self.section_in(page).ok().flatten();
        let words = self.content.trim_start_matches(['-', '*', '+']);
        section.is_some_and(|section| page.text[section.whole].trim_end().ends_with(words))
    }

    fn section_in<'p>(&self, page: &'p Page) -> Result<Option<Section<'p>>, WikiError> {
        let title = self.heading.trim_start_matches('#').trim();
        let mut same = page.sections();
        same.retain(|section| section.level > 1 && section.is_titled(title));
        match (&same[..], page.section(self.asked)) {
            ([only], _) => Ok(Some(only.clone())),
            (_, Ok(section)) => Ok(Some(section)),
            ([], _) => Ok(None),
            _ => Err(WikiError::AmbiguousSection {
                asked: title.to_owned(),
                candidates: labels(&same),
            }),
        }
    }

    /// Where rows or items go on from the section's table or list, and the text to put there.
    fn joined(&self, page: &Page, section: &Section) -> Option<(usize, String)> {
        let (start, content) = (section.content_start, self.content.as_str());
        let old = &page.text[start..section.whole.end];
        let first_line = content.lines().next()?.trim_start_matches([' ', '\t', '>']);
        let is_quoted = content.starts_with('>');
        let (own, known) = (blocks(content.trim_start(), is_quoted), blocks(old, is_quoted));
        let (range, text) = match (&own.first()?.0, known.last()?) {
            (
                Block::List { is_numbered: new, .. },
                (Block::List { is_numbered, is_loose }, range),
            ) if new == is_numbered || content.starts_with([' ', '\t']) => {
                let gap = if *is_loose { "\n" } else { "" };
                let is_kept = *is_numbered || is_quoted;
                let text = if is_kept {
                    content.to_owned()
                } else {
                    with_bullets_of(&old[range.clone()], content)
                };
                (range.clone(), format!("{gap}{text}"))
            }
            (Block::Other, (last, _)) if first_line.contains('|') => {
                // Without a leading pipe, a line is a row only where the table's own have none.
                let (_, range) = known.iter().rfind(|(block, _)| *block == Block::Table)?;
                let is_row = first_line.starts_with('|')
                    || *last == Block::Table && !old[range.clone()].starts_with('|');
                let last_pipe = range.start + old[range.clone()].rfind('|').filter(|_| is_row)?;
                (range.start..page.line_around(start + last_pipe).end - start, content.to_owned())
            }
            _ => return None,
        };
        let end = start + old[..range.end].trim_end_matches([' ', '\t', '\n']).len();
        let at = page.line_around(end).end;
        let opening = if page.text[..at].ends_with('\n') { "" } else { "\n" };
        Some((at, format!("{opening}{text}\n")))
    }
}

/// A block of Markdown, as far as it matters to what may join it.
#[derive(PartialEq)]
enum Block {
    Table,
    List { is_numbered: bool, is_loose: bool },
    Other,
}

/// The outermost blocks of `text`, or `in_quotes` the blocks inside its quotes and call-outs.
/// Rules, footnotes and comments are left out, since a list above them is still the last thing said.
fn blocks(text: &str, in_quotes: bool) -> Vec<(Block, Range<usize>)> {
    let mut blocks: Vec<(Block, Range<usize>)> = Vec::new();
    let (mut depth, mut quotes) = (0, 0);
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(Tag::BlockQuote(_)) if in_quotes && depth == 0 => quotes += 1,
            Event::End(_) if depth == 0 => quotes -= 1,
            Event::End(_) => depth -= 1,
            Event::Start(tag) => {
                depth += 1;
                match (depth, tag, blocks.last_mut()) {
                    (1, Tag::FootnoteDefinition(_), _) => {}
                    (1, Tag::HtmlBlock, _) if text[range.clone()].starts_with("<!--") => {}
                    (1, ..) if in_quotes && quotes == 0 => blocks.push((Block::Other, range)),
                    (1, Tag::Table(_), _) => blocks.push((Block::Table, range)),
                    (1, Tag::List(first), _) => blocks.push((
                        Block::List { is_numbered: first.is_some(), is_loose: false },
                        range,
                    )),
                    (1, ..) => blocks.push((Block::Other, range)),
                    (2, Tag::Item, Some((Block::List { is_loose, .. }, list))) => {
                        let above = text[list.start..range.start].trim_end_matches(' ');
                        *is_loose = above.ends_with("\n\n");
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    blocks
}

/// `items` with the bullet of `list`, since another would start a new list.
fn with_bullets_of(list: &str, items: &str) -> String {
    let bullet = list.trim_start().get(..1).unwrap_or("-");
    let own = blocks(items, false).first().map_or(0, |(_, range)| range.end);
    let lines = items[..own].split_inclusive('\n').map(|line| match line.split_at_checked(2) {
        Some(("- " | "* " | "+ ", text)) => format!("{bullet} {text}"),
        _ => line.to_owned(),
    });
    lines.collect::<String>() + &items[own..]
}
