//! `hooks`: foreshadowing with its status, the open ones first.

use inkdex_query::{Call, Exploration, Operation, Page, QueryError};
use inkdex_storage::Notice;
use inkdex_text::{Code, fold};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::details::HookDetails;
use crate::model::{EntityId, Stories, has_words};
use crate::view::{FULL, StoryView};

/// The hooks whose name, words or status are in the query.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Hooks {}

impl Operation<Stories> for Hooks {
    const NAME: &str = "hooks";
    const SUMMARY: &str = "lists foreshadowing, open ones first.";
    type Details = HookDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<HookDetails>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let story = &*view.story;
        let all = story.hooks(None);
        let words = fold(request.query.trim());
        let about: Vec<EntityId> = story
            .named(&request.query)
            .into_iter()
            .flat_map(|id| story.naming(id).chain([id]))
            .collect();
        let mut hooks = Vec::new();
        for (id, hook) in &all {
            let has_text = || {
                Ok::<_, QueryError>(has_words(
                    &fold(&view.show(story.introduction(*id), FULL)?.excerpt),
                    &words,
                ))
            };
            let has_status = words.parse() == Ok(hook.status);
            if words.is_empty() || has_status || about.contains(id) || has_text()? {
                hooks.push((*id, hook));
            }
        }
        let mut answer = Page::of(request, &hooks, FULL, |&(id, hook), size| {
            Ok(view.introduce(id, 1.0, size)?.with(hook.into()))
        })?;
        if all.is_empty() {
            let message = "No hook is declared here. Hooks are read from a table with columns such as Hook, Planted and Status, from a list in hooks.md or under a heading such as Foreshadowing, or from InkOS's state.";
            answer.diagnostics.push(Notice::new(Code::NoResults, message));
            return Ok(answer);
        }
        Ok(answer.or_explain("No hook has these words. Leave `query` empty for all."))
    }
}
