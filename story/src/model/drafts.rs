//! Points out chapters that may be drafts of one another.

use inkdex_query::QueryError;
use inkdex_storage::Notice;

use crate::view::StoryView;

const MOST_DRAFT_NOTICES: usize = 10;

/// The layout's notices of the chapters up to `until` that stand twice.
pub(crate) fn draft_notices(
    view: &StoryView,
    until: Option<u32>,
) -> Result<Vec<Notice>, QueryError> {
    let first = view.story.chapters.first().map(|chapter| view.story.part(chapter.part).file);
    let Some(book) = first.and_then(|file| view.layout.book_of(file)) else {
        return Ok(Vec::new());
    };
    let mut notices = view.layout.repeats(book, view.snapshot.files(), until);
    for &file in book.files.iter().filter(|&&file| view.layout.positions_in(file).len() > 1) {
        let open = view.open(file)?;
        notices.extend(view.layout.repeats_within(file, open.entry, &open.detail, until));
    }
    if let Some(next) = notices.get(MOST_DRAFT_NOTICES) {
        let more = format!("{} more chapters have such twins.", notices.len() - MOST_DRAFT_NOTICES);
        let more = Notice::new(next.code, more);
        notices.splice(MOST_DRAFT_NOTICES.., [more]);
    }
    Ok(notices)
}
