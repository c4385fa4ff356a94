//! Chapters from headings that have levels: a table of contents, or Markdown, HTML or Word headings.

use super::book::{Cut, Opens};
use crate::HeadingLine;
use crate::heading::{Confidence, HeadingKind, Style};

/// A part's own page, before its first chapter, is shorter than this.
const MAX_PART_PAGE_BYTES: u64 = 4096;

/// The text that an outline describes.
#[derive(Clone, Copy)]
pub(super) struct Extent<'a> {
    pub length: u64,
    pub title: Option<&'a str>,
    /// Where each file of an archive starts.
    pub files: &'a [(u64, String)],
    /// Markdown uses headings for signs and captions too.
    pub is_markdown: bool,
}

impl Extent<'_> {
    fn starts_file(&self, offset: u64) -> bool {
        self.files.is_empty()
            || self.files.binary_search_by_key(&offset, |(start, _)| *start).is_ok()
    }
}

pub(super) struct Entry<'a> {
    pub mark: &'a HeadingLine,
    /// It holds chapters: a part, or the whole book.
    pub is_group: bool,
}

fn style(mark: &HeadingLine) -> Option<Style> {
    mark.numbered().filter(|found| found.confidence > Confidence::Low).map(|found| found.style)
}

/// The outline without the sections inside its chapters.
pub(super) fn prune<'a>(marks: &[&'a HeadingLine], extent: Extent) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let mut rest = marks;
    while let Some((&mark, after)) = rest.split_first() {
        let children = &after[..after.iter().take_while(|child| child.level > mark.level).count()];
        let end = after.get(children.len()).map_or(extent.length, |next| next.start);
        let is_group = children.first().is_some_and(|first| match style(mark) {
            Some(Style::Custom | Style::Chapter) => false,
            Some(Style::Volume) => true,
            _ => {
                // Scenes share their chapter's file, but the chapters of a part have their own.
                let direct: Vec<_> =
                    children.iter().filter(|child| child.level <= first.level).collect();
                let in_own_files = !extent.files.is_empty()
                    && direct
                        .iter()
                        .skip(usize::from(direct.len() > 1))
                        .all(|child| extent.starts_file(child.start));
                in_own_files && first.start - mark.start < MAX_PART_PAGE_BYTES
                    || children
                        .iter()
                        .any(|child| matches!(style(child), Some(Style::Custom | Style::Chapter)))
                    || (end - mark.start) * 10 > extent.length * 9
                        && first.start - mark.start < extent.length / 4
            }
        });
        entries.push(Entry { mark, is_group });
        rest = if is_group { after } else { &after[children.len()..] };
    }
    entries
}

/// Each entry as a chapter, a volume or other matter.
pub(super) fn cuts(entries: &[Entry], extent: Extent) -> Vec<Cut> {
    let ends = entries.iter().skip(1).map(|next| next.mark.start).chain([extent.length]);
    let cuts = entries.iter().zip(ends).enumerate().filter_map(
        |(at, (&Entry { mark, is_group }, end))| {
            // A part's own page may have an epigraph, and stand on a level with the chapters after it.
            let is_part_page = end - mark.start
                < MAX_PART_PAGE_BYTES.min(extent.length / entries.len() as u64 / 2)
                && entries.get(at + 1).is_some_and(|next| next.mark.heading == HeadingKind::Title);
            let is_title_page =
                extent.title.is_some_and(|title| title.eq_ignore_ascii_case(&mark.title))
                    && end - mark.start < MAX_PART_PAGE_BYTES.min(extent.length / 10);
            let opens = match (mark.heading, mark.numbered().filter(|_| style(mark).is_some())) {
                (_, Some(found))
                    if found.style == Style::Volume
                        && (is_group || is_part_page || end <= mark.next_text) =>
                {
                    Opens::Volume(found.number)
                }
                _ if end == mark.start || extent.files.is_empty() && end <= mark.next_text => {
                    return None;
                }
                (HeadingKind::Matter, _) => Opens::Matter,
                _ if is_group || is_title_page => Opens::Matter,
                (HeadingKind::Prologue, _) => Opens::Prologue,
                (_, Some(found))
                    if found.style <= Style::Section || found.number == 1 && entries.len() == 1 =>
                {
                    Opens::Chapter { number: Some(found.number), volume: found.volume }
                }
                _ => Opens::UNNUMBERED,
            };
            Some(Cut::at(mark, opens))
        },
    );
    cuts.collect()
}

/// Adds to the `numbered` chapters those entries that stand on a level with them.
pub(super) fn complete(mut numbered: Vec<Cut>, entries: &[Entry], extent: Extent) -> Vec<Cut> {
    let level_at = |start| {
        Some(
            entries
                .get(entries.partition_point(|entry| entry.mark.start <= start).checked_sub(1)?)?
                .mark
                .level,
        )
    };
    let chapters: Vec<Cut> = numbered.iter().filter(|cut| cut.is_chapter()).cloned().collect();
    let others = cuts(entries, extent);
    let is_inside_run = |cut: &Cut| {
        let (before, after) =
            chapters.split_at(chapters.partition_point(|other| other.start < cut.start));
        let numbers = before.last().and_then(Cut::number).zip(after.first().and_then(Cut::number));
        numbers.is_some_and(|(a, b)| b == a + 1)
    };
    // One title between two numbers is an interlude, but titles between most of them head scenes.
    let is_title = |cut: &Cut| {
        cut.opens == Opens::UNNUMBERED
            && chapters.binary_search_by_key(&cut.start, |other| other.start).is_err()
    };
    let inside = others.iter().filter(|cut| is_title(cut) && is_inside_run(cut)).count();
    let has_scenes = extent.files.is_empty() && inside >= 2.max(chapters.len() / 2);
    for mut cut in others {
        let before = &chapters[..chapters.partition_point(|other| other.start < cut.start)];
        let is_peer = match before.last() {
            Some(earlier) => {
                // A heading right under a chapter's is its subtitle.
                cut.start > earlier.next_text
                    && level_at(cut.start) <= level_at(earlier.start)
                    && !(extent.is_markdown && is_inside_run(&cut))
                    && !(has_scenes && is_title(&cut))
            }
            None if matches!(cut.opens, Opens::Volume(_)) => false,
            None => {
                cut.opens = Opens::Matter;
                !extent.files.is_empty()
            }
        };
        if is_peer && (extent.starts_file(cut.start) || cut.opens == Opens::Matter) {
            numbered.push(cut);
        }
    }
    numbered.sort_by_key(|cut| cut.start);
    numbered.dedup_by(|later, first| {
        later.start == first.start && !matches!(first.opens, Opens::Volume(_))
    });
    numbered
}
