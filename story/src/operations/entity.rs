//! `entity`: who or what a name means, or the whole cast.

use std::cmp::Reverse;

use inkdex_query::{
    Call, Exploration, ExploreRequest, Item, Operation, Page, QueryError, reference,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::doubts;
use crate::details::EntityDetails;
use crate::model::{EntityId, Stories};
use crate::sheets::EntityKind;
use crate::view::{BRIEF, FULL, StoryView};

/// A card is worth reading further than a mention.
const CARD: usize = 2_400;

/// The entities that the query names, or with none the cast.
#[derive(Default, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Lookup {
    /// For `entity`: only this kind. With no query, `Character` is the default.
    pub kind: Option<NamedKind>,
    /// For `entity` with no query: most mentioned, earliest, or longest unseen first.
    pub sort: Option<Order>,
}

/// A kind of entity that prose names.
#[derive(Clone, Copy, Hash, Serialize, Deserialize, JsonSchema, strum::EnumString)]
#[strum(ascii_case_insensitive)]
#[allow(missing_docs, reason = "docs of variants would make the schema a union")]
pub enum NamedKind {
    Character,
    Location,
    Organization,
    Item,
}

/// The order of a list of entities.
#[derive(Clone, Copy, Hash, Serialize, Deserialize, JsonSchema, strum::EnumString)]
#[serde(rename_all = "camelCase")]
#[strum(ascii_case_insensitive)]
#[allow(missing_docs, reason = "docs of variants would make the schema a union")]
pub enum Order {
    Mentions,
    FirstSeen,
    LastSeen,
}

impl From<NamedKind> for EntityKind {
    fn from(kind: NamedKind) -> Self {
        match kind {
            NamedKind::Character => Self::Character,
            NamedKind::Location => Self::Location,
            NamedKind::Organization => Self::Organization,
            NamedKind::Item => Self::Item,
        }
    }
}

impl Lookup {
    /// All entities of one kind. Those that the prose never names come last.
    fn list(
        &self,
        view: &StoryView,
        request: &ExploreRequest,
    ) -> Result<Exploration<EntityDetails>, QueryError> {
        let story = &*view.story;
        let kind = self.kind.map_or(EntityKind::Character, EntityKind::from);
        let mut all: Vec<_> =
            story.entities().filter(|(_, it)| it.kind == kind).map(|(id, _)| id).collect();
        all.sort_by_cached_key(|&id| {
            let mentions = story.mentions.of(id);
            let (count, seen) = match self.sort.unwrap_or(Order::Mentions) {
                Order::Mentions => (mentions.len(), mentions.first()),
                Order::FirstSeen => (0, mentions.first()),
                Order::LastSeen => (0, mentions.last()),
            };
            (mentions.is_empty(), Reverse(count), seen.map(|mention| mention.site()))
        });
        let mut answer = Page::of(request, &all, BRIEF, |&id, size| view.introduce(id, 1.0, size))?;
        let shown: Vec<_> =
            answer.results.iter().filter_map(|it| story.entity_with_ref(&it.reference)).collect();
        answer.diagnostics.extend(doubts::notices(view, &shown)?);
        Ok(answer.or_explain(match kind {
            EntityKind::Character => "Nobody was found: the rules know English and Chinese names. Add a character sheet, or name people under [aliases] in inkdex.toml.",
            _ => "Nothing of this kind was found. Declare one in a note, with a heading such as `## Location: North Tower`.",
        }))
    }
}

impl Operation<Stories> for Lookup {
    const NAME: &str = "entity";
    const SUMMARY: &str = "says who or what a name or alias means; an empty query lists the cast.";
    type Details = EntityDetails;

    fn answer(&self, call: &Call<Stories>) -> Result<Exploration<EntityDetails>, QueryError> {
        let (view, request) = (&StoryView::of(call)?, call.request);
        let story = &*view.story;
        let name = request.query.trim();
        if name.is_empty() {
            return self.list(view, request);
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
        let mut found: Vec<_> =
            exact.iter().map(|&id| (id, true)).chain(partial.map(|id| (id, false))).collect();
        found.retain(|&(id, _)| self.kind.is_none_or(|kind| story.entity(id).kind == kind.into()));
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
        answer.diagnostics.extend(doubts::notices(view, &exact)?);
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
