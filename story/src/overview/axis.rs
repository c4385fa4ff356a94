//! What a report's charts run along: the chapters, or what stands in for them in a story with none.

use inkdex_query::{QueryError, Scope};
use inkdex_storage::IndexRange;
use inkdex_text::word_count;

use crate::model::{Site, StoryChapter};
use crate::view::StoryView;

/// Fewer files than this make no chart, so they are cut into parts.
const LEAST_FILES: usize = 3;

/// What a story is divided into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Division {
    /// Its own chapters.
    Chapters,
    /// Files that nothing numbers, in the order of their names.
    Files,
    /// Parts of about one length, made up for a text with no headings.
    Parts,
}

/// A chapter's place and size.
pub struct ChapterSummary {
    /// Its place in reading order.
    pub position: u32,
    /// Its length.
    pub words: u64,
    pub(super) start: Site,
}

pub(super) fn divide(
    view: &StoryView,
    scope: &Scope,
) -> Result<(Division, Vec<ChapterSummary>), QueryError> {
    let story = &*view.story;
    if !story.chapters.is_empty() {
        let summary = |chapter: &StoryChapter| ChapterSummary {
            position: story.position_of(chapter),
            words: chapter.words,
            start: story.opening(chapter.part),
        };
        let division = match view.layout.undivided(scope.files.clone(), view.snapshot.files()) {
            Some(_) => Division::Parts,
            None => Division::Chapters,
        };
        return Ok((division, story.chapters.iter().map(summary).collect()));
    }
    let count = story.book.chapter_count();
    let division = if count < LEAST_FILES { Division::Parts } else { Division::Files };
    let mut pieces = Vec::new();
    for number in 0..count {
        let id = story.prose_part(number);
        if division == Division::Files {
            pieces.push((story.opening(id), story.book.record(number).words.into()));
            continue;
        }
        let file = view.open(story.part(id).file)?;
        for passage in story.part(id).passages.each() {
            let start = file.detail.passages[passage].offset;
            let words = word_count(&view.passage_text(&file, passage)?) as u64;
            pieces.push((Site { part: id, start, end: start, is_whole: false }, words));
        }
    }
    let summary = |((start, words), position)| ChapterSummary { position, words, start };
    Ok((division, pieces.into_iter().zip(1..).map(summary).collect()))
}

/// The index of the chapter that holds a site in the prose.
pub(super) fn chapter_with(chapters: &[ChapterSummary], site: Site) -> usize {
    chapters.partition_point(|chapter| chapter.start <= site).saturating_sub(1)
}
