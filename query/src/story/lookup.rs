//! `entity`: who or what a name means, or the whole cast.

use inkdex_storage::Notice;
use inkdex_text::Class;

use super::items::{BRIEF, FULL};
use super::{EntityId, EntityKind, Story};
use crate::cast::{short_forms, spelling_key};
use crate::page::Page;
use crate::view::View;
use crate::{Exploration, ExploreRequest, Item, QueryError, SourceKind, reference};

/// A card is worth reading further than a mention.
const CARD: usize = 2_400;

/// Whether `key` is in `name` as whole words: "ann" is in "ann lee" but not in "anna".
pub(super) fn has_words(name: &str, key: &str) -> bool {
    let is_joined = |left: &str, right: &str| {
        Class::of_last(left) == Class::Letter && Class::of_first(right) == Class::Letter
    };
    name.match_indices(key)
        .any(|(at, _)| !is_joined(&name[..at], key) && !is_joined(key, &name[at + key.len()..]))
}

impl Story {
    /// The entities with exactly this name, alias or ref.
    pub(super) fn named(&self, name: &str) -> Vec<EntityId> {
        let bearers =
            self.roster.named(name).iter().copied().chain(self.entity_with_ref(name.trim()));
        let mut named: Vec<_> = bearers.filter(|&id| self.is_shown(id)).collect();
        // A chapter may be titled after a person, and is not whom a question means.
        if named.iter().any(|&id| self.entity(id).is_nameable()) {
            named.retain(|&id| self.entity(id).is_nameable());
        }
        named
    }

    /// The entities that have these words in a name, people first.
    fn partly_named(&self, name: &str) -> Vec<EntityId> {
        let key = spelling_key(name);
        let mut found: Vec<_> =
            self.roster.keys_with(|known| !key.is_empty() && has_words(known, &key)).collect();
        found.retain(|&id| self.is_shown(id));
        found.sort_by_key(|&id| (self.entity(id).kind, self.prominence(id)));
        found.dedup();
        found
    }

    /// Whom a name may mean: more than one if it is ambiguous.
    pub(super) fn meanings(&self, name: &str) -> Vec<EntityId> {
        let mut meanings = self.named(name);
        match meanings[..] {
            [] => {
                meanings = self.partly_named(name);
                if meanings.iter().any(|&id| self.entity(id).is_nameable()) {
                    meanings.retain(|&id| self.entity(id).is_nameable());
                }
            }
            // The rules leave "Ann" on her own when she could be Ann Lee or Ann Moss.
            [only]
                if self.entity(only).source_kind == SourceKind::Heuristic
                    && short_forms(&self.entity(only).name).0.is_none() =>
            {
                let key = spelling_key(name);
                let is_fuller = |&id: &EntityId| {
                    let given = short_forms(&self.entity(id).name).0;
                    self.entity(id).kind == EntityKind::Character
                        && given.is_some_and(|given| spelling_key(&given) == key)
                };
                let fuller: Vec<_> =
                    self.partly_named(name).into_iter().filter(is_fuller).collect();
                if fuller.len() > 1 {
                    meanings.extend(fuller);
                }
            }
            _ => {}
        }
        meanings
    }
}

impl View<'_> {
    pub(crate) fn entity(
        &self,
        story: &Story,
        request: &ExploreRequest,
    ) -> Result<Exploration, QueryError> {
        let name = request.query.trim();
        if name.is_empty() {
            let cast = story.cast();
            let answer =
                Page::of(request, &cast, BRIEF, |&id, size| self.introduce(story, id, 1.0, size))?;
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
            self.introduce(story, id, if is_exact { 2.0 } else { 1.0 }, size.min(most))
        })?;
        let meanings = story.meanings(name);
        if meanings.is_empty()
            || meanings
                .iter()
                .filter(|&&id| story.entity(id).is_nameable() || exact.contains(&id))
                .count()
                > 1
        {
            self.explain_meanings(story, name, &meanings, request.limit, &mut answer)?;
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
                let span = self.site_item(story, site, 0.0, FULL)?;
                answer.ambiguous.push(Item {
                    reference: reference(
                        "entity-definition",
                        &[story.reference(id), &span.reference],
                    ),
                    kind: format!("{}Definition", entity.kind.name()),
                    title: entity.name.clone(),
                    source_kind: entity.source_kind,
                    ..span
                });
            }
        }
        Ok(answer)
    }

    /// The one entity that `name` means, or else the answer that says why there is none.
    pub(super) fn one_entity(
        &self,
        story: &Story,
        name: &str,
        limit: usize,
    ) -> Result<Result<EntityId, Exploration>, QueryError> {
        match story.meanings(name)[..] {
            [only] => Ok(Ok(only)),
            ref meanings => {
                let mut answer = Exploration::default();
                self.explain_meanings(story, name, meanings, limit, &mut answer)?;
                Ok(Err(answer))
            }
        }
    }

    fn explain_meanings(
        &self,
        story: &Story,
        name: &str,
        meanings: &[EntityId],
        limit: usize,
        answer: &mut Exploration,
    ) -> Result<(), QueryError> {
        for &id in meanings.iter().take(limit) {
            answer.ambiguous.push(self.introduce(story, id, 1.0, BRIEF)?);
        }
        let key = spelling_key(name);
        let links =
            story.unresolved.iter().filter(|(target, _)| meanings.is_empty() && *target == key);
        for (_, site) in links.take(limit) {
            let span = self.site_item(story, *site, 0.0, BRIEF)?;
            answer.ambiguous.push(Item {
                reference: reference(
                    "unresolved",
                    &[&span.reference, name, &site.start.to_string()],
                ),
                kind: "unresolved".into(),
                title: name.into(),
                ..span
            });
        }
        answer.diagnostics.push(match (meanings.len(), answer.ambiguous.len()) {
            _ if key.is_empty() => Notice::new("NO_MATCHING_TERMS", "No name was given. List the cast with `entity` and an empty query."),
            (0, 0) => Notice::new("NO_RESULTS", format!("Nothing is called \"{name}\". List the cast with `entity` and an empty query, or use `search`.")),
            (0, _) => Notice::new("UNRESOLVED_REFERENCE", format!("Links lead to \"{name}\", but no sheet describes it.")),
            (count, _) => Notice::new("AMBIGUOUS_ENTITY", format!("\"{name}\" may mean any of {count}. Ask again with a fuller name or a ref.")),
        });
        Ok(())
    }
}
