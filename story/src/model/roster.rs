//! One list of entities from three sources. The settings win over the sheets, and the sheets over
//! the rules. A name that two entities bear stays with both.

use foldhash::HashMap;
use inkdex_cast::{Cast, Declarations, Declared, EntryId, Kind, Sought};
use inkdex_query::SourceKind;

use super::entity::{Definition, Entity, EntityId};
use super::lookup::has_words;
use super::names::{Matcher, spelling_key};
use super::settings::StorySettings;
use crate::sheets::{Detail, EntityKind, Form};

#[derive(Default)]
pub(crate) struct Roster {
    pub entities: Vec<Entity>,
    /// By [`spelling_key`] of each name and alias.
    owners: HashMap<String, Vec<EntityId>>,
    /// By [`spelling_key`] of each shared name.
    sharers: HashMap<String, Vec<EntityId>>,
    /// The entity of each of the cast's entries, ascending.
    of_entries: Vec<EntityId>,
}

impl Roster {
    /// The entities that sheets and settings declare.
    pub fn new(definitions: Vec<Definition>, settings: &StorySettings) -> Self {
        let mut roster = Self::default();
        definitions.into_iter().for_each(|definition| roster.define(definition));
        for (name, others) in settings.same_names() {
            roster.equate(name, others);
        }
        roster.of_entries =
            roster.ids().filter(|&id| roster.get(id).is_nameable() && roster.stands(id)).collect();
        roster
    }

    /// What the rules are told of those that prose may name.
    pub fn declarations(&self, settings: &StorySettings) -> Declarations {
        let declared = |&id: &EntityId| {
            let entity = self.get(id);
            Declared {
                kind: kind_in_cast(entity.kind),
                names: entity.names().map(str::to_owned).collect(),
            }
        };
        Declarations {
            entities: self.of_entries.iter().map(declared).collect(),
            split: settings.cast.split.clone(),
            ignore: settings.cast.ignore.clone(),
        }
    }

    /// Takes in what the rules found: more names for the declared entities, and the other entities.
    pub fn admit(&mut self, cast: &Cast, settings: &StorySettings) {
        let split: Vec<_> = settings.cast.split.iter().map(|name| spelling_key(name)).collect();
        for (number, entry) in cast.entries.iter().enumerate() {
            let Some((title, aliases)) = entry.names.split_first() else { continue };
            if number == self.of_entries.len() {
                let kind = match entry.kind {
                    Kind::Character => EntityKind::Character,
                    Kind::Location => EntityKind::Location,
                    Kind::Organization => EntityKind::Organization,
                    Kind::Item => EntityKind::Item,
                };
                let id = self.add(if !split.is_empty() && split.contains(&spelling_key(title)) {
                    Entity::new(kind, title, SourceKind::Deterministic)
                } else {
                    let confidence = (f64::from(entry.confidence) * 100.0).round() / 100.0;
                    Entity { confidence, ..Entity::new(kind, title, SourceKind::Heuristic) }
                });
                self.of_entries.push(id);
            }
            let id = self.of_entries[number];
            aliases.iter().for_each(|alias| self.call(id, alias));
            for name in &entry.shared_names {
                self.sharers.entry(spelling_key(name)).or_default().push(id);
            }
            self.entities[id.0 as usize].shared_names.clone_from(&entry.shared_names);
        }
    }

    pub fn entity_of(&self, entry: EntryId) -> EntityId {
        self.of_entries[entry.0 as usize]
    }

    pub fn entry_of(&self, entity: EntityId) -> Option<EntryId> {
        self.of_entries.binary_search(&entity).ok().map(|at| EntryId(at as u32))
    }

    /// Every entity that shares this name with others.
    pub fn sharing(&self, name: &str) -> &[EntityId] {
        self.sharers.get(&spelling_key(name)).map_or(&[], Vec::as_slice)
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

    /// Leaves an entity only the names that are used, and calls it by the longest if its own
    /// is not one. A fuller form of one still finds it: "Ann Lee" finds who is only "Ann" so far.
    pub fn keep_names(&mut self, id: EntityId, is_used: impl Fn(&str) -> bool) {
        let entity = &mut self.entities[id.0 as usize];
        let (mut kept, dropped): (Vec<String>, Vec<String>) =
            entity.names().map(str::to_owned).partition(|name| is_used(name));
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

    /// A matcher of every name that prose may use, and for each of its numbers that name and who bears it.
    pub fn matcher(&self) -> (Matcher, Vec<String>, Vec<Vec<EntityId>>) {
        let ids = self.ids().filter(|&id| self.get(id).is_nameable() && self.stands(id));
        let names: Vec<(&str, EntityKind)> = ids
            .map(|id| self.get(id))
            .flat_map(|entity| entity.names().map(|name| (name, entity.kind)))
            .collect();
        let sought = names.iter().map(|&(name, kind)| Sought::new(name, kind_in_cast(kind)));
        let matcher = Matcher::new(&sought.collect::<Vec<_>>());
        let owners = names.iter().map(|(name, _)| self.nameable(name).collect()).collect();
        (matcher, names.iter().map(|(name, _)| (*name).to_owned()).collect(), owners)
    }
}

/// What the rules take an entity for. A named event is a thing to them.
fn kind_in_cast(kind: EntityKind) -> Kind {
    match kind {
        EntityKind::Character => Kind::Character,
        EntityKind::Location => Kind::Location,
        EntityKind::Organization => Kind::Organization,
        _ => Kind::Item,
    }
}
