//! EPUB 2 and 3: the text of the spine, and the places that the table of contents points to.

mod package;
mod page;

use encoding_rs::UTF_8;
use foldhash::HashMap;
use inkdex_text::{Code, Notice};

use self::package::{ContentsEntry, Package};
use self::page::XhtmlFile;
use crate::archive::Archive;
use crate::decode::damage;
use crate::heading_line::MAX_HEADINGS;
use crate::{Content, Format, HeadingLine, Source};

const INVALID: Code = Code::EpubInvalidZip;

pub(crate) struct Epub;

impl Format for Epub {
    fn extensions(&self) -> &'static [&'static str] {
        &["epub"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        read(source)
    }

    fn is_book(&self) -> bool {
        true
    }

    fn title(&self, source: Source) -> Option<String> {
        Package::read(&mut Archive::open(source, INVALID).ok()?).ok()?.title
    }
}

fn read(source: Source) -> Result<Content, Notice> {
    let pattern = source.pattern;
    let mut archive = Archive::open(source, INVALID)?;
    let mut package = Package::read(&mut archive)?;
    let mut notices = std::mem::take(&mut package.notices);
    let (mut text, mut entries, mut headings) = (String::new(), Vec::new(), Vec::new());
    let mut pages: HashMap<usize, XhtmlFile> = HashMap::default();
    let mut outside_order = None;
    for item in &package.spine {
        let Some((index, source)) = archive.find(&item.entry).zip(archive.text(&item.entry)?)
        else {
            let message = format!(
                "{} is in the spine but not in the archive, so its text is missing; download the book again",
                item.entry
            );
            notices.push(Notice::new(Code::EpubSpineResourceMissing, message));
            continue;
        };
        let page = page::extract(&source, &mut text)?;
        if !page.range.is_empty() {
            entries.push((page.range.start as u64, item.entry.clone()));
            outside_order =
                outside_order.or(Some(page.range.start).filter(|&start| !item.linear && start > 0));
        }
        for (level, lines) in page.headings.iter().take(MAX_HEADINGS - headings.len()) {
            let line = lines.start..lines.end - 1;
            headings.push(HeadingLine::heading(&text, line.clone(), &text[line], *level, pattern));
        }
        pages.insert(index, page);
    }
    if text.is_empty() {
        let message = "the spine has no text; if the pages are images, run OCR on them first";
        return Err(Notice::new(Code::EpubNoReadableSpine, message));
    }

    let listed = package.contents(&mut archive)?;
    let mut contents: Vec<HeadingLine> = Vec::with_capacity(listed.len());
    // Backwards, since an entry that has no target starts where its first child does.
    for entry in listed.iter().rev() {
        let page = archive.find(&entry.entry).and_then(|index| pages.get(&index));
        let start = match page {
            Some(page) => target(entry, page, &text),
            None => {
                contents.last().filter(|_| entry.entry.is_empty()).map(|child| child.start as usize)
            }
        };
        let Some(start) = start.filter(|&start| start < outside_order.unwrap_or(text.len())) else {
            continue;
        };
        let mut mark = HeadingLine::listed(&text, start, &entry.label, entry.level, pattern);
        if page.is_some_and(|page| is_matter(page, start)) {
            mark = mark.into_matter();
        }
        contents.push(mark);
    }
    contents.reverse();
    contents.sort_by_key(|mark| mark.start);

    notices.truncate(20);
    notices.extend(damage(UTF_8, archive.replacements));
    Ok(Content {
        hash: archive.hash,
        title: package.title,
        notes_start: outside_order.map(|start| start as u64),
        contents,
        entries,
        notices,
        ..Content::of_paragraphs(text, headings, pattern)
    })
}

/// The start of the line that an entry points to.
fn target(entry: &ContentsEntry, page: &XhtmlFile, text: &str) -> Option<usize> {
    let anchor = entry.fragment.as_ref().and_then(|id| page.ids.get(id));
    let at = anchor.map_or(page.range.start, |&at| at.min(page.range.end));
    // An anchor that ends a paragraph belongs to the next.
    let before = text.as_bytes().get(..=at)?;
    Some(
        memchr::memrchr(b'\n', &before[page.range.start.min(at)..])
            .map_or(page.range.start.min(at), |end| page.range.start + end + 1),
    )
}

fn is_matter(page: &XhtmlFile, start: usize) -> bool {
    let last = page.matter[..page.matter.partition_point(|(at, _)| *at <= start)].last();
    last.is_some_and(|&(at, is_matter)| is_matter && at == start)
}
