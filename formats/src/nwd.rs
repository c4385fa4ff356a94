//! A novelWriter document, as it is written. `#` opens a part, `##` a chapter and `###` a scene.

use inkdex_text::Notice;
use regex::Regex;

use crate::chapters::{Rank, Stated};
use crate::heading_line::{MAX_HEADINGS, lines};
use crate::{Content, Format, HeadingLine, Source, plain};

pub(crate) struct NovelWriter;

impl Format for NovelWriter {
    fn name(&self) -> &'static str {
        "novelwriter"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["nwd"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        plain::read_marked_up(&source, |text| parse(text, source.pattern))
    }
}

fn parse(text: String, pattern: Option<&Regex>) -> Content {
    let header = text.split_inclusive('\n').take_while(|line| line.starts_with("%%~"));
    let body_start = header.map(str::len).sum();
    let field = |key: &str| {
        let mut fields = text[..body_start].lines();
        fields.find_map(|line| Some(line["%%~".len()..].strip_prefix(key)?.trim()))
    };
    // In a note, headings are only headings.
    let is_novel =
        field("kind:").is_none_or(|kind| kind.starts_with("NOVEL/") && kind != "NOVEL/NOTE");
    let (mut headings, mut stated) = (Vec::new(), Vec::new());
    for line in lines(&text, body_start).filter(|line| text[line.clone()].starts_with('#')) {
        let Some((marker, title)) = text[line.clone()].split_once(' ') else { continue };
        let (level, rank) = match marker {
            "#!" => (1, None),
            "#" => (1, Some(Rank::Part)),
            "##" | "##!" => (2, Some(Rank::Chapter)),
            "###" | "###!" => (3, None),
            "####" => (4, None),
            _ => continue,
        };
        // Before version 1.5, a star marked a chapter with no number.
        let title = if title.ends_with('*') { title } else { title.trim_start_matches('*') };
        let line = HeadingLine::heading(&text, line, title, level, pattern);
        let rank = rank.filter(|_| is_novel);
        stated.extend(rank.map(|rank| Stated { line: line.clone(), rank, number: None }));
        headings.push(line);
        if headings.len() == MAX_HEADINGS {
            break;
        }
    }
    // Someone who gives chapters the top heading has sections under the second.
    if stated.iter().any(|top| top.rank == Rank::Part && top.line.heading.is_chapter()) {
        stated.retain(|top| top.rank == Rank::Part);
        stated.iter_mut().for_each(|top| top.rank = Rank::Chapter);
    }
    let first_heading = headings.first().map(|line| &*line.title);
    let title = field("name:").or(first_heading).filter(|name| !name.is_empty());
    let title = title.map(str::to_owned);
    let mut content = Content::of_marked_up(text, body_start, headings, pattern);
    content.marks.retain(|line| line.level.is_none_or(|level| level < 3));
    Content { title, stated, ..content }
}
