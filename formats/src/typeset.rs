//! Finds the headings of a word processor's document, however its author made them.
//!
//! Few novelists use heading styles alone. They also let the program number their chapters, make a
//! style of their own, or just centre a bold line on a new page. So short paragraphs are grouped by
//! their look, and the most prominent look that recurs through the text heads the chapters.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use inkdex_text::ends_sentence;
use inkdex_text::numerals::strip_prefix_ignoring_case;
use regex::Regex;

use crate::heading::Style;
use crate::heading_line::MAX_HEADINGS;
use crate::{Content, HeadingLine};

/// A longer paragraph is prose.
pub(crate) const MAX_TITLE_BYTES: usize = 160;
/// So many empty paragraphs are a page break made with the Enter key.
const EMPTY_LINES_TO_A_PAGE: usize = 6;
/// In a shorter text, large lines that start no page head its scenes.
const MIN_BOOK_BYTES: usize = 48 << 10;

/// What a paragraph's style makes of it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Text,
    Title,
    Heading(u8),
    /// A line of a generated table of contents.
    Contents,
}

impl Purpose {
    /// The purpose of a built-in style, or of the character style that goes with it.
    pub(crate) fn of_style_name(name: &str) -> Option<Self> {
        let name = name.strip_suffix("Char").unwrap_or(name).trim();
        let level = |prefix| strip_prefix_ignoring_case(name, prefix)?.trim().parse::<u8>().ok();
        let title = name.eq_ignore_ascii_case("title").then_some(Self::Title);
        title.or(level("heading").map(Self::Heading)).or(level("toc").map(|_| Self::Contents))
    }
}

/// How all the text of a block is set.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    /// The name of its style.
    pub style: Rc<str>,
    /// In half-points.
    pub size: u16,
    pub bold: bool,
    pub centred: bool,
}

/// A paragraph, or a part of one that breaks set off.
#[derive(Clone, Default)]
pub(crate) struct Block {
    /// Its place in the text, without the line end.
    pub range: Range<usize>,
    pub purpose: Purpose,
    pub look: Look,
    /// What the program prints before it, such as `Chapter 3`. That is not in the text.
    pub number: String,
    pub starts_page: bool,
}

impl Block {
    fn title(&self, text: &str) -> String {
        format!("{} {}", self.number, text[self.range.clone()].trim()).trim().to_owned()
    }

    fn heading(&self, text: &str, level: u8, pattern: Option<&Regex>) -> HeadingLine {
        HeadingLine::heading(text, self.range.clone(), &self.title(text), level, pattern)
    }
}

/// Whether a line is short and unpunctuated enough for a title.
pub(crate) fn may_be_title(line: &str) -> bool {
    if line.len() > MAX_TITLE_BYTES {
        return false;
    }
    let line = line.trim();
    let is_sentence = ends_sentence(line) && !line.ends_with(['?', '!', '？', '！', '…']);
    line.contains(char::is_alphanumeric)
        && !line.ends_with([',', '，', ':', '：'])
        && (!is_sentence || crate::heading::parse(line).is_some())
}

/// Takes a document's blocks in order, and keeps those that may be headings.
#[derive(Default)]
pub(crate) struct Typeset {
    blocks: Vec<Block>,
    /// The bytes of prose in each look.
    prose: HashMap<Look, usize>,
    /// The empty paragraphs since the last text, and whether a page has begun since then.
    empty_lines: usize,
    is_new_page: bool,
    has_text: bool,
}

impl Typeset {
    /// Adds the next block of `text`.
    pub(crate) fn add(&mut self, text: &str, mut block: Block) {
        let line = &text[block.range.clone()];
        self.is_new_page |= block.starts_page || self.empty_lines >= EMPTY_LINES_TO_A_PAGE;
        // An empty heading is a stray, unless a number is printed in it.
        if line.trim_start().is_empty() && block.number.is_empty() {
            self.empty_lines += 1;
            return;
        }
        block.starts_page = std::mem::take(&mut self.is_new_page) || !self.has_text;
        (self.empty_lines, self.has_text) = (0, true);
        if block.purpose == Purpose::Text && !line.is_empty() && !may_be_title(line) {
            *self.prose.entry(block.look).or_default() += line.len();
        } else if self.blocks.len() < MAX_HEADINGS {
            self.blocks.push(block);
        }
    }

    /// The document's content. Its text may go on after the last block.
    pub(crate) fn into_content(self, text: String, pattern: Option<&Regex>) -> Content {
        let chapters = self.chapters_by_look(&text);
        let is_chapter = |block: &Block| {
            chapters.binary_search_by_key(&block.range.start, |other| other.range.start).is_ok()
        };
        let (mut headings, mut lines, mut listed, mut title) = (vec![], vec![], vec![], None);
        for block in &self.blocks {
            let is_whole_line = || {
                let (before, after) = (&text[..block.range.start], &text[block.range.end..]);
                (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n')
            };
            match block.purpose {
                _ if is_chapter(block) => headings.push(block.heading(&text, 0, pattern)),
                Purpose::Heading(level) => headings.push(block.heading(&text, level, pattern)),
                Purpose::Contents => listed.push(block.range.start as u64),
                Purpose::Title => _ = title.get_or_insert_with(|| block.title(&text)),
                // A scan of the lines would see neither a generated number nor a break.
                Purpose::Text if block.number.is_empty() && is_whole_line() => {}
                Purpose::Text => lines.extend(HeadingLine::plain(
                    &text,
                    block.range.clone(),
                    &block.title(&text),
                    pattern,
                )),
            }
        }
        let mut content = Content::of_paragraphs(text, headings, pattern);
        let (headings, scanned) = content.marks.into_iter().partition(|mark| mark.level.is_some());
        content.marks = HeadingLine::merge(headings, HeadingLine::merge(lines, scanned));
        content.marks.retain(|mark| listed.binary_search(&mark.start).is_err());
        Content { title, ..content }
    }

    /// The blocks that head chapters without a heading style, in order.
    fn chapters_by_look(&self, text: &str) -> Vec<&Block> {
        let body = self.prose.iter().max_by_key(|(look, bytes)| (**bytes, look.size, &look.style));
        let Some((body, _)) = body else { return Vec::new() };
        let prose_styles: HashSet<&str> = self.prose.keys().map(|look| &*look.style).collect();
        let mut looks: HashMap<&Look, Vec<&Block>> = HashMap::default();
        for block in &self.blocks {
            if matches!(block.purpose, Purpose::Text | Purpose::Title) {
                looks.entry(&block.look).or_default().push(block);
            }
        }
        let candidates = looks.into_iter().filter_map(|(look, blocks)| {
            let blocks = without_strays(blocks, text.len());
            let (first, starts_pages) = (*blocks.get(1).and(blocks.first())?, start_pages(&blocks));
            let name = look.style.to_lowercase();
            let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
            let is_own_style = !prose_styles.contains(&*look.style);
            let is_named = first.purpose == Purpose::Title
                || is_own_style && says(&["chap", "head", "titl", "kapitel", "章", "标题", "標題"]);
            let is_minor = says(&["scene", "sub", "caption", "quote", "epigraph", "list", "table"]);
            let is_large = look.size > body.size;
            let is_set_off = is_large || look.bold && !body.bold || look.centred && !body.centred;
            let is_grand = (is_large || look.bold && look.centred) && blocks.len() > 2;
            let heads_chapters = starts_pages && (is_set_off || is_own_style)
                || is_named
                || is_grand && (is_own_style || text.len() >= MIN_BOOK_BYTES);
            // The names that sign letters, or head the turns of a play, repeat.
            let titles: HashSet<String> = blocks.iter().map(|block| block.title(text)).collect();
            let is_varied = starts_pages || is_named || titles.len() * 10 >= blocks.len() * 8;
            let rank = (starts_pages, is_named, look.size, Reverse(first.range.start));
            (heads_chapters && is_varied && !is_minor).then_some((rank, blocks))
        });
        match candidates.max_by_key(|(rank, _)| *rank) {
            Some(((starts_pages, is_named, ..), blocks))
                if !self.has_better_headings(text, starts_pages, is_named) =>
            {
                blocks
            }
            _ => Vec::new(),
        }
    }

    /// Whether heading styles or the words `Chapter 3` already mark the chapters.
    fn has_better_headings(&self, text: &str, starts_pages: bool, is_named: bool) -> bool {
        let is_chapter = |block: &&Block| {
            let heading = block.heading(text, 0, None).numbered();
            block.purpose != Purpose::Contents
                && heading.is_some_and(|found| found.style == Style::Chapter)
        };
        let top = (1..=9).map(|level| {
            self.blocks
                .iter()
                .filter(|block| block.purpose == Purpose::Heading(level))
                .collect::<Vec<_>>()
        });
        self.blocks.iter().filter(is_chapter).nth(1).is_some() || { top }
            .find(|top| top.len() > 1)
            .is_some_and(|top| start_pages(&top) || !(starts_pages || is_named))
    }
}

/// Whether most of these start a page. The first may do so only because it is first.
fn start_pages(blocks: &[&Block]) -> bool {
    let later = blocks.get(1..).unwrap_or_default();
    later.iter().filter(|block| block.starts_page).count() * 2 > later.len()
}

/// Leaves out the blocks that only share the look of chapter titles: those of the title pages, and
/// the headings of scenes.
fn without_strays(mut blocks: Vec<&Block>, length: usize) -> Vec<&Block> {
    let slight = (length / blocks.len() / 4).min(400);
    let front =
        blocks.windows(2).take_while(|pair| pair[1].range.start - pair[0].range.end < slight);
    blocks.drain(..front.count());
    let pages = blocks[1..].iter().filter(|block| block.starts_page).count();
    if pages > 1 && (blocks.len() - 1 - pages) * 3 >= pages {
        let first = blocks[0].range.start;
        blocks.retain(|block| block.starts_page || block.range.start == first);
    }
    blocks
}
