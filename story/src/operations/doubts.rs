//! Says where two entries of the cast may be one, and how to settle it.

use inkdex_cast::{Doubt, Reason};
use inkdex_query::QueryError;
use inkdex_storage::Notice;
use inkdex_text::Code;
use serde_json::Value;

use crate::model::EntityId;
use crate::view::{BRIEF, StoryView};

/// The most doubts that one answer raises.
const MOST_DOUBTS: usize = 3;

/// A notice for each of the likeliest doubts about these entities.
pub(super) fn notices(view: &StoryView, about: &[EntityId]) -> Result<Vec<Notice>, QueryError> {
    let story = &*view.story;
    let doubts =
        story.book.cast.doubts.iter().map(|it| (it.entries.map(|it| story.entity_of(it)), it));
    let mut doubts: Vec<_> = doubts
        .filter(|(ids, _)| {
            ids.iter().any(|id| about.contains(id)) && ids.iter().all(|&id| story.is_shown(id))
        })
        .collect();
    // The more a name is used, the more it matters whose it is.
    let uses = |id: EntityId| story.mentions.of(id).len();
    doubts.sort_by_key(|(ids, _)| std::cmp::Reverse(uses(ids[0]).min(uses(ids[1]))));
    let notice = |(mut ids, doubt): ([EntityId; 2], &Doubt)| {
        ids.sort_by_key(|&id| std::cmp::Reverse(uses(id)));
        let why = match doubt.reason {
            Reason::Stated => "the text seems to say so",
            Reason::Form => "their names are alike",
            Reason::Nickname => "one name is a pet form of the other",
            Reason::Answers => "one answers when the other is addressed",
        };
        let stated = doubt.evidence.map(|(chapter, span)| story.prose_site(chapter, span, false));
        let evidence =
            view.show(stated.unwrap_or_else(|| story.introduction(ids[1])), BRIEF / 2)?;
        let words: Vec<_> = evidence.excerpt.split_whitespace().collect();
        // A JSON string is a TOML string too.
        let [one, other] = ids.map(|id| Value::from(story.entity(id).name.as_str()));
        let message = format!(
            "{one} and {other} may be one: {why} ({}:{}: {}). If so, add {one} = [{other}] under [aliases] in inkdex.toml.",
            evidence.relative_path,
            evidence.start_line,
            words.join(" "),
        );
        Ok(Notice::new(Code::MayBeOne, message))
    };
    doubts.into_iter().take(MOST_DOUBTS).map(notice).collect()
}
