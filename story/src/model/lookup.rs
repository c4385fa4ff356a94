//! Who or what a name means.

use inkdex_text::Class;

use super::Story;
use super::entity::EntityId;
use super::names::spelling_key;

/// Whether `key` is in `name` as whole words: "ann" is in "ann lee" but not in "anna".
pub(crate) fn has_words(name: &str, key: &str) -> bool {
    let is_joined = |left: &str, right: &str| {
        Class::of_last(left) == Class::Letter && Class::of_first(right) == Class::Letter
    };
    name.match_indices(key)
        .any(|(at, _)| !is_joined(&name[..at], key) && !is_joined(key, &name[at + key.len()..]))
}

impl Story {
    /// The entities with exactly this name, alias or ref.
    pub(crate) fn named(&self, name: &str) -> Vec<EntityId> {
        let owners =
            self.roster.named(name).iter().copied().chain(self.entity_with_ref(name.trim()));
        let mut named: Vec<_> = owners.filter(|&id| self.is_shown(id)).collect();
        // A chapter may be titled after a person, and is not whom a question means.
        if named.iter().any(|&id| self.entity(id).is_nameable()) {
            named.retain(|&id| self.entity(id).is_nameable());
        }
        named
    }

    /// The entities that have these words in a name, people first.
    pub fn partly_named(&self, name: &str) -> Vec<EntityId> {
        let key = spelling_key(name);
        let mut found: Vec<_> =
            self.roster.keys_with(|known| !key.is_empty() && has_words(known, &key)).collect();
        found.retain(|&id| self.is_shown(id));
        found.sort_by_key(|&id| (self.entity(id).kind, self.prominence(id)));
        found.dedup();
        found
    }

    /// Whom a name may mean: more than one if it is ambiguous.
    pub(crate) fn meanings(&self, name: &str) -> Vec<EntityId> {
        let mut meanings = self.named(name);
        // A name that several share may mean any of them.
        let sharers = self.roster.sharing(name).iter().copied().filter(|&id| self.is_shown(id));
        let sharers: Vec<_> = sharers.filter(|id| !meanings.contains(id)).collect();
        if meanings.is_empty()
            || sharers.len() > 1 && meanings.iter().all(|&id| self.entity(id).aliases.is_empty())
        {
            meanings.extend(sharers);
        }
        if meanings.is_empty() {
            meanings = self.partly_named(name);
            if meanings.iter().any(|&id| self.entity(id).is_nameable()) {
                meanings.retain(|&id| self.entity(id).is_nameable());
            }
        }
        meanings
    }
}
