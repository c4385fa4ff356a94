//! `hooks`: foreshadowing with its status, the open ones first.

use inkdex_storage::Notice;
use inkdex_text::fold;

use super::items::FULL;
use super::lookup::has_words;
use super::{EntityId, HookStatus, Story};
use crate::page::Page;
use crate::sheets::{Detail, Hook};
use crate::view::View;
use crate::{Exploration, ExploreRequest, QueryError};

impl Story {
    /// The hooks as they stood after the chapter at `now`, or as the sheet has them. Of the
    /// unresolved, the one that has waited longest for an advance comes first.
    pub fn hooks(&self, now: Option<u32>) -> Vec<(EntityId, Hook)> {
        let hook = |(id, entity): (EntityId, &super::Entity)| match entity.detail() {
            Detail::Hook(hook) => {
                Some((id, now.map_or(Some(hook.clone()), |now| hook.as_of(now))?))
            }
            _ => None,
        };
        let mut hooks: Vec<_> = self.entities().filter_map(hook).collect();
        hooks.sort_by_key(|(_, hook)| {
            (hook.status.max(HookStatus::Progressing), hook.last_advanced())
        });
        hooks
    }
}

impl View<'_> {
    pub(crate) fn hooks(
        &self,
        story: &Story,
        request: &ExploreRequest,
    ) -> Result<Exploration, QueryError> {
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
                    &fold(&self.show(story, story.introduction(*id), FULL)?.excerpt),
                    &words,
                ))
            };
            let has_status = format!("{:?}", hook.status).eq_ignore_ascii_case(&words);
            if words.is_empty() || has_status || about.contains(id) || has_text()? {
                hooks.push(*id);
            }
        }
        let mut answer =
            Page::of(request, &hooks, FULL, |&id, size| self.introduce(story, id, 1.0, size))?;
        if all.is_empty() {
            let message = "No hook is declared here. Hooks are read from a Markdown table with the columns Hook, Planted, Echoed and Resolved, or from InkOS's state.";
            answer.diagnostics.push(Notice::new("NO_RESULTS", message));
            return Ok(answer);
        }
        Ok(answer.or_explain("No hook has these words. Leave `query` empty for all."))
    }
}
