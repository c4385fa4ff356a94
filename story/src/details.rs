//! What a result says of an entity, beyond its title and evidence. Chapters are given by position.

use std::borrow::Cow;

use inkdex_query::Details;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::sheets::{Hook, HookStatus};

/// The details of an entity of any kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub enum EntityDetails {
    /// A passage, an edge, or an entity with nothing to add.
    #[default]
    None,
    /// A person, place or thing.
    Name(NameDetails),
    /// A chapter.
    Chapter(ChapterDetails),
    /// A hook.
    Hook(HookDetails),
    /// A fact or an event with a date.
    Dated(DateDetails),
}

/// Where the prose names a person, place or thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NameDetails {
    /// Its other names.
    pub aliases: Vec<String>,
    /// Names that it shares with others, which count for it where the text shows that it is meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared_names: Vec<String>,
    /// How often any of its names stands in the prose.
    pub mention_count: u64,
    /// The chapter of its first mention.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_chapter: Option<u32>,
    /// The chapter of its last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_chapter: Option<u32>,
}

/// A chapter's size.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChapterDetails {
    /// How often it names the entity that was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mention_count: Option<u64>,
    /// Words, or characters in Chinese.
    pub word_count: u64,
}

/// A hook's course.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookDetails {
    /// How far it has come.
    pub status: HookStatus,
    /// The chapter that plants it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planted_chapter: Option<u32>,
    /// The latest that plants, echoes or resolves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_advanced_chapter: Option<u32>,
    /// The chapter that pays it off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_chapter: Option<u32>,
    /// The chapter that is meant to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_chapter: Option<u32>,
}

/// The chapters in which a fact holds.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DateDetails {
    /// The first.
    pub valid_from_chapter: u32,
    /// The last, if it has an end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid_until_chapter: Option<u32>,
}

impl Details for EntityDetails {}
impl Details for HookDetails {}

impl From<&Hook> for HookDetails {
    fn from(hook: &Hook) -> Self {
        Self {
            status: hook.status,
            planted_chapter: hook.planted,
            last_advanced_chapter: hook.chapters().last(),
            resolved_chapter: hook.resolved,
            due_chapter: hook.due,
        }
    }
}

impl JsonSchema for EntityDetails {
    fn schema_name() -> Cow<'static, str> {
        "EntityDetails".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let kinds = [
            NameDetails::json_schema,
            ChapterDetails::json_schema,
            HookDetails::json_schema,
            DateDetails::json_schema,
        ];
        any_of(kinds.map(|schema| schema(generator)))
    }
}

/// One object with the fields of all these, each optional, since many clients refuse a union. Of
/// two fields with one name, the first counts.
pub(crate) fn any_of(schemas: impl IntoIterator<Item = Schema>) -> Schema {
    let mut fields = serde_json::Map::new();
    for schema in schemas {
        for (name, field) in
            schema.get("properties").and_then(|it| it.as_object()).into_iter().flatten()
        {
            fields.entry(name).or_insert_with(|| field.clone());
        }
    }
    json_schema!({"type": "object", "properties": fields})
}
