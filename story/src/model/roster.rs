//! One list of entities from three sources. The settings win over the sheets, and the sheets over
//! the rules. A name that two entities bear stays with both, and is never given to one of them.

use foldhash::{HashMap, HashSet};
use inkdex_query::SourceKind;

use super::entity::{Definition, Entity, EntityId};
use super::lookup::has_words;
use super::settings::StorySettings;
use crate::cast::{FoundName, Matcher, short_forms, spelling_key};
use crate::sheets::{Detail, EntityKind, Form};

#[derive(Default)]
pub(crate) struct Roster {
    pub entities: Vec<Entity>,
    /// By [`spelling_key`] of each name and alias.
    owners: HashMap<String, Vec<EntityId>>,
}

/// Declared people by a short form of their name.
type ShortForms = HashMap<String, Vec<EntityId>>;

impl Roster {
    pub fn new(
        definitions: Vec<Definition>,
        found: Vec<FoundName>,
        settings: &StorySettings,
    ) -> Self {
        let mut roster = Self::default();
        definitions.into_iter().for_each(|definition| roster.define(definition));
        let keys =
            |names: &[String]| names.iter().map(|name| spelling_key(name)).collect::<HashSet<_>>();
        let (ignored, split) = (keys(&settings.cast.ignore), keys(&settings.cast.split));
        for (name, others) in settings.same_names() {
            roster.equate(name, others);
        }
        let declared = roster.entities.len();
        for name in &settings.cast.split {
            if roster.nameable(name).next().is_none() {
                roster.add(Entity::new(EntityKind::Character, name, SourceKind::Deterministic));
            }
        }
        let (given, surnames) = roster.short_forms(declared, &split);
        for mut group in found {
            if !ignored.contains(&spelling_key(&group.names[0])) {
                group.names.retain(|name| {
                    !ignored.contains(&spelling_key(name)) && !split.contains(&spelling_key(name))
                });
                roster.admit(&group, &given, &surnames);
            }
        }
        for id in (0..declared as u32).map(EntityId) {
            let is_free = |name: &String| {
                let key = spelling_key(name);
                let is_found =
                    |id: EntityId| id.0 as usize >= declared || roster.get(id).name != *name;
                given.get(&key).is_some_and(|people| people.contains(&id))
                    && !ignored.contains(&key)
                    && roster.nameable(name).all(is_found)
            };
            if let Some(name) = short_forms(&roster.get(id).name).0.filter(is_free) {
                roster.call(id, &name);
            }
        }
        roster
    }

    pub fn get(&self, id: EntityId) -> &Entity {
        &self.entities[id.0 as usize]
    }

    pub fn ids(&self) -> impl Iterator<Item = EntityId> + use<> {
        (0..self.entities.len() as u32).map(EntityId)
    }

    /// Every entity with this name or alias.
    pub fn named(&self, name: &str) -> &[EntityId] {
        self.owners.get(&spelling_key(name)).map_or(&[], Vec::as_slice)
    }

    /// The owners of each name whose [`spelling_key`] passes the test, in no order.
    pub fn keys_with(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = EntityId> {
        self.owners
            .iter()
            .filter(move |(key, _)| test(key))
            .flat_map(|(_, ids)| ids.iter().copied())
    }

    fn nameable(&self, name: &str) -> impl Iterator<Item = EntityId> {
        self.named(name).iter().copied().filter(|&id| self.get(id).is_nameable())
    }

    pub fn add(&mut self, entity: Entity) -> EntityId {
        let id = EntityId(self.entities.len() as u32);
        self.owners.entry(spelling_key(&entity.name)).or_default().push(id);
        self.entities.push(entity);
        id
    }

    fn call(&mut self, id: EntityId, alias: &str) {
        let key = spelling_key(alias);
        if !key.is_empty() && !self.named(alias).contains(&id) {
            self.owners.entry(key).or_default().push(id);
            self.entities[id.0 as usize].aliases.push(alias.trim().to_owned());
        }
    }

    fn define(&mut self, definition: Definition) {
        let new = &definition.declared;
        let is_same = |&id: &EntityId| {
            let entity = self.get(id);
            let is_namesake = new.kind == EntityKind::Character
                && new.form != Form::Typed
                && entity.definitions.iter().any(|old| {
                    old.declared.form == new.form
                        && (new.form == Form::Card || old.part == definition.part)
                });
            let same_time = match (entity.detail(), &new.detail) {
                (Detail::Dated(old), Detail::Dated(new)) => old.from == new.from,
                (Detail::Plan(old), Detail::Plan(new)) => old == new,
                _ => true,
            };
            entity.kind == new.kind
                && spelling_key(&entity.name) == spelling_key(&new.name)
                && same_time
                && !is_namesake
        };
        let id = self.named(&new.name).iter().copied().find(is_same).unwrap_or_else(|| {
            let source = if new.form == Form::Typed {
                SourceKind::Deterministic
            } else {
                SourceKind::Native
            };
            self.add(Entity::new(new.kind, &new.name, source))
        });
        new.aliases.iter().for_each(|alias| self.call(id, alias));
        self.entities[id.0 as usize].definitions.push(definition);
    }

    /// Makes all these names one entity's, even where the sheets declare several.
    fn equate(&mut self, name: &str, others: &[String]) {
        let names = || std::iter::once(name).chain(others.iter().map(String::as_str));
        let known = names().find_map(|name| self.nameable(name).next());
        let id = known.unwrap_or_else(|| {
            self.add(Entity::new(EntityKind::Character, name, SourceKind::Native))
        });
        for name in names() {
            let twins: Vec<_> = self.nameable(name).filter(|&twin| twin != id).collect();
            for twin in twins {
                let twin_names: Vec<String> = self.get(twin).names().map(str::to_owned).collect();
                for twin_name in twin_names {
                    self.owners
                        .entry(spelling_key(&twin_name))
                        .or_default()
                        .retain(|&owner| owner != twin);
                    self.call(id, &twin_name);
                }
                let definitions = std::mem::take(&mut self.entities[twin.0 as usize].definitions);
                self.entities[id.0 as usize].definitions.extend(definitions);
            }
            self.call(id, name);
        }
    }

    /// Leaves an entity only the names whose keys are `used`, and calls it by the longest if its own
    /// is not one. A fuller form of one still finds it: "Ann Lee" finds who is only "Ann" so far.
    pub fn keep_names(&mut self, id: EntityId, used: &HashSet<String>) {
        let entity = &mut self.entities[id.0 as usize];
        let (mut kept, dropped): (Vec<String>, Vec<String>) =
            entity.names().map(str::to_owned).partition(|name| used.contains(&spelling_key(name)));
        let longest = (0..kept.len()).min_by_key(|&at| std::cmp::Reverse(kept[at].len()));
        let Some(title) = kept.iter().position(|name| *name == entity.name).or(longest) else {
            return;
        };
        for key in dropped.iter().map(|name| spelling_key(name)) {
            if !kept.iter().any(|name| has_words(&key, &spelling_key(name))) {
                self.owners.entry(key).or_default().retain(|&owner| owner != id);
            }
        }
        (entity.name, entity.aliases) = (kept.remove(title), kept);
    }

    /// Whether the entity still stands, rather than having been merged into another.
    pub fn stands(&self, id: EntityId) -> bool {
        self.named(&self.get(id).name).contains(&id)
    }

    fn short_forms(&self, declared: usize, split: &HashSet<String>) -> (ShortForms, ShortForms) {
        let mut forms: (ShortForms, ShortForms) = Default::default();
        let is_person =
            |&id: &EntityId| self.get(id).kind == EntityKind::Character && self.stands(id);
        for id in self.ids().take(declared).filter(is_person) {
            let (given, surname) = short_forms(&self.get(id).name);
            for (name, table) in [(given, &mut forms.0), (surname, &mut forms.1)] {
                let is_unclaimed = |name: &String| self.nameable(name).next().is_none();
                if let Some(key) = name
                    .filter(is_unclaimed)
                    .map(|name| spelling_key(&name))
                    .filter(|key| !split.contains(key))
                {
                    table.entry(key).or_default().push(id);
                }
            }
        }
        forms
    }

    /// Gives the names that the rules found to whoever is declared under one of them.
    fn admit(&mut self, group: &FoundName, given: &ShortForms, surnames: &ShortForms) {
        let mut owners: Vec<EntityId> =
            group.names.iter().flat_map(|name| self.nameable(name)).collect();
        let has_full_name = group.names.iter().any(|name| short_forms(name).0.is_some());
        let mut names: Vec<&String> =
            group.names.iter().filter(|name| self.nameable(name).next().is_none()).collect();
        if owners.is_empty() && !has_full_name {
            let by_surname = surnames.get(&spelling_key(names.first().map_or("", |name| name)));
            owners.extend(names.iter().filter_map(|name| given.get(&spelling_key(name))).flatten());
            owners.extend(
                by_surname
                    .filter(|people| names.len() == 1 && people.len() == 1)
                    .into_iter()
                    .flatten(),
            );
            if owners.len() > 1 {
                names.retain(|name| !given.contains_key(&spelling_key(name)));
            }
        }
        owners.sort_unstable();
        owners.dedup();
        let Some(first) = names.first() else { return };
        let id = match owners[..] {
            [owner] => owner,
            _ => {
                let kind =
                    if group.is_person { EntityKind::Character } else { EntityKind::Location };
                self.add(Entity {
                    confidence: group.confidence,
                    ..Entity::new(kind, first, SourceKind::Heuristic)
                })
            }
        };
        names.into_iter().for_each(|name| self.call(id, name));
    }

    /// A matcher of every name that prose may use, and for each of its numbers that name and who bears it.
    pub fn matcher(&self) -> (Matcher, Vec<String>, Vec<Vec<EntityId>>) {
        let ids = self.ids().filter(|&id| self.get(id).is_nameable() && self.stands(id));
        let names: Vec<(&str, EntityKind)> = ids
            .map(|id| self.get(id))
            .flat_map(|entity| entity.names().map(|name| (name, entity.kind)))
            .collect();
        let matcher = Matcher::new(names.iter().zip(0..).map(|(&(name, kind), number)| {
            // "The Brass Key" is also "the brass key", but "Miss Lee" is not "miss Lee".
            let is_phrase =
                name.contains(' ') && (kind != EntityKind::Character || name.starts_with("The "));
            (name, number, !is_phrase)
        }));
        let owners = names.iter().map(|(name, _)| self.nameable(name).collect()).collect();
        (matcher, names.iter().map(|(name, _)| (*name).to_owned()).collect(), owners)
    }
}
