//! The things that a story is about.

use inkdex_query::SourceKind;

use crate::sheets::{Declaration, Detail, EntityKind};

/// An entity's place in its story's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntityId(pub u32);

/// A document's place among those of its story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PartId(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub part: PartId,
    pub declared: Declaration,
}

#[derive(Debug)]
pub(crate) struct Entity {
    pub kind: EntityKind,
    pub name: String,
    pub aliases: Vec<String>,
    /// Names that it shares with others, each resolved where it stands.
    pub shared_names: Vec<String>,
    pub source_kind: SourceKind,
    pub confidence: f64,
    /// None for an entity that only the prose and the settings know.
    pub definitions: Vec<Definition>,
}

impl Entity {
    pub fn new(kind: EntityKind, name: &str, source_kind: SourceKind) -> Self {
        let (aliases, shared_names, definitions) = Default::default();
        Self {
            kind,
            name: name.trim().to_owned(),
            aliases,
            shared_names,
            source_kind,
            confidence: 1.0,
            definitions,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// With chapter positions in place of the sheet's numbers.
    pub fn detail(&self) -> &Detail {
        self.definitions.first().map_or(&Detail::None, |definition| &definition.declared.detail)
    }

    /// Whether prose would call it by its name, as it does not a fact or a chapter's summary.
    pub fn is_nameable(&self) -> bool {
        match self.kind {
            EntityKind::Character
            | EntityKind::Location
            | EntityKind::Organization
            | EntityKind::Item => true,
            EntityKind::Event => matches!(self.detail(), Detail::None),
            _ => false,
        }
    }
}
