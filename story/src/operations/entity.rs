//! `entity`: who or what a name means, or the whole cast.

use inkdex_query::{Call, Exploration, Item, Operation, Page, QueryError, reference};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::details::EntityDetails;
use crate::model::{EntityId, Stories};
use crate::sheets::EntityKind;
use crate::view::{BRIEF, FULL, StoryView};

/// A card is worth reading further than a mention.
const CARD: usize = 2_400;

/// The entities that the query names, or with none the cast.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Lookup {}

impl Operation<Stories> for Lookup {
    const NAME: &str = "entity";
    const SUMMARY: &str = "says who or what a name or alias means; an empty query lists the cast.";
    type Details = EntityDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<EntityDetails>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let story = &*view.story;
        let name = request.query.trim();
        if name.is_empty() {
            let cast = story.cast();
            let answer =
                Page::of(request, &cast, BRIEF, |&id, size| view.introduce(id, 1.0, size))?;
            return Ok(answer.or_explain("Nobody was found: the rules know English and Chinese names. Add a character sheet, or name people under [aliases] in inkdex.toml."));
        }
        let exact = story.named(name);
        let is_other_person = |id: EntityId| {
            let entity = story.entity(id);
            entity.kind == EntityKind::Character && !entity.name.contains(' ') && !exact.is_empty()
        };
        let partial = story
            .partly_named(name)
            .into_iter()
            .filter(|&id| !exact.contains(&id) && !is_other_person(id));
        let found: Vec<_> =
            exact.iter().map(|&id| (id, true)).chain(partial.map(|id| (id, false))).collect();
        let mut answer = Page::of(request, &found, CARD, |&(id, is_exact), size| {
            let most = match (is_exact, story.introduction(id).is_whole) {
                (true, true) => CARD,
                (true, false) => FULL,
                (false, _) => BRIEF,
            };
            view.introduce(id, if is_exact { 2.0 } else { 1.0 }, size.min(most))
        })?;
        let meanings = story.meanings(name);
        if meanings.is_empty()
            || meanings
                .iter()
                .filter(|&&id| story.entity(id).is_nameable() || exact.contains(&id))
                .count()
                > 1
        {
            view.explain_meanings(name, &meanings, request.limit, &mut answer)?;
        }
        for id in exact {
            let entity = story.entity(id);
            let further = entity
                .definitions
                .iter()
                .skip(1)
                .filter(|definition| !story.is_withheld(definition.part));
            // InkOS keeps each hook and summary twice, as JSON and as a table.
            for definition in further.filter(|_| entity.is_nameable()).take(request.limit) {
                let site = story.site_in(definition.part, &definition.declared.range, true);
                let span = view.site_item(site, 0.0, FULL)?.plain();
                answer.ambiguous.push(Item {
                    reference: reference(
                        "entity-definition",
                        &[story.reference(id), &span.reference],
                    ),
                    kind: format!("{}Definition", <&str>::from(entity.kind)),
                    title: entity.name.clone(),
                    source_kind: entity.source_kind,
                    ..span
                });
            }
        }
        Ok(answer)
    }
}
