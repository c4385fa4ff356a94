//! Points out chapters that may be drafts of one another.

use std::collections::BTreeMap;

use inkdex_query::QueryError;
use inkdex_storage::Notice;
use inkdex_text::Code;

use super::StoryChapter;
use crate::view::StoryView;

const MOST_DRAFT_NOTICES: usize = 10;

/// Chapters that bear one number, or that have no number and one title.
pub(crate) fn draft_notices(view: &StoryView) -> Result<Vec<Notice>, QueryError> {
    let story = &*view.story;
    let mut alike: BTreeMap<_, Vec<&StoryChapter>> = BTreeMap::new();
    for chapter in &story.chapters {
        let part = story.part(chapter.part);
        let open = view.open(part.file)?;
        if let Some(label) = &open.detail.documents[part.document].1.chapter {
            let title = label.number.is_none().then_some(&story.entity(chapter.entity).name);
            alike.entry((label.volume, label.number, title)).or_default().push(chapter);
        }
    }
    let path = |chapter: &StoryChapter| &*view.snapshot.files()[story.part(chapter.part).file].path;
    // In one file, "Interlude" may come again and again; only neighbours are suspect.
    let is_suspect = |[one, other]: &[&StoryChapter; 2]| {
        path(one) != path(other) || story.position_of(one) + 1 == story.position_of(other)
    };
    let twins: Vec<_> =
        alike.into_values().filter(|chapters| chapters.array_windows().any(is_suspect)).collect();
    let describe = |chapters: &Vec<&StoryChapter>| {
        let each = chapters.iter().take(4).map(|chapter| {
            format!(
                "position {} ({}, {} words)",
                story.position_of(chapter),
                path(chapter),
                chapter.words
            )
        });
        let message = format!(
            "These may be drafts of one chapter, \"{}\": {}. Each counts as a chapter until the others are moved away or listed in .inkdexignore.",
            story.entity(chapters[0].entity).name,
            each.collect::<Vec<_>>().join(", ")
        );
        Notice::new(Code::ChapterRepeated, message).at(path(chapters[1]))
    };
    let mut notices: Vec<Notice> = twins.iter().take(MOST_DRAFT_NOTICES).map(describe).collect();
    if twins.len() > notices.len() {
        notices.push(Notice::new(
            Code::ChapterRepeated,
            format!("{} more chapters have such twins.", twins.len() - notices.len()),
        ));
    }
    Ok(notices)
}
