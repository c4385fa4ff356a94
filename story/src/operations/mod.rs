//! The operations of `writing_explore`. Each is a module with a type that implements [`Operation`],
//! and a line in [`OPERATIONS`], from which the tool's schemas and description are made.

mod dialogue;
mod doubts;
mod entity;
mod hooks;
mod neighborhood;
mod profile;
mod reading;
mod relations;
mod scenes;
mod timeline;

use std::borrow::Cow;

use inkdex_query::{Document, Quote, Search, Statistics};
use inkdex_query::{Engine, Exploration, ExploreRequest, Operation, QueryError};
use inkdex_storage::Snapshot;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::details::any_of;
use crate::model::Stories;

pub use dialogue::Dialogue;
pub use entity::{Lookup, NamedKind, Order};
pub use hooks::Hooks;
pub use neighborhood::Neighborhood;
pub use profile::Profile;
pub use relations::Relations;
pub use scenes::Scenes;
pub use timeline::Timeline;

const OPERATIONS: &[Listed] = &[
    Listed::of::<Search>(),
    Listed::of::<Quote>(),
    Listed::of::<Lookup>(),
    Listed::of::<Profile>(),
    Listed::of::<Relations>(),
    Listed::of::<Neighborhood>(),
    Listed::of::<Timeline>(),
    Listed::of::<Dialogue>(),
    Listed::of::<Scenes>(),
    Listed::of::<Hooks>(),
    Listed::of::<Document>(),
    Listed::of::<Statistics>(),
];

type Answer = Result<Exploration<AnyDetails>, QueryError>;

/// An operation without its types.
struct Listed {
    name: &'static str,
    summary: &'static str,
    arguments: fn(&mut SchemaGenerator) -> Schema,
    details: fn(&mut SchemaGenerator) -> Schema,
    answer: fn(&Engine, &Stories, &Snapshot, &AnyOperation, &ExploreRequest) -> Answer,
}

impl Listed {
    const fn of<O: Operation<Stories> + DeserializeOwned + JsonSchema>() -> Self {
        Self {
            name: O::NAME,
            summary: O::SUMMARY,
            arguments: O::json_schema,
            details: O::Details::json_schema,
            answer: |engine, stories, snapshot, any, request| {
                let operation = O::deserialize(&any.arguments.0)
                    .map_err(|fault| QueryError::BadArgument(fault.to_string()))?;
                let answer = engine.explore(snapshot, stories, &operation, request)?;
                Ok(answer.map(|details| AnyDetails(fields_of(&details))))
            },
        }
    }
}

fn fields_of(value: &impl Serialize) -> Map<String, Value> {
    if let Ok(Value::Object(fields)) = serde_json::to_value(value) { fields } else { Map::new() }
}

/// An operation that a caller chose by name, with the arguments that are its own.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct AnyOperation {
    /// What to ask; the tool's description says what each does.
    pub operation: OperationName,
    #[serde(flatten)]
    arguments: AnyArguments,
}

/// The name of an operation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationName(String);

#[derive(Clone, Debug, Deserialize)]
struct AnyArguments(Map<String, Value>);

/// The fields that an operation adds to a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct AnyDetails(Map<String, Value>);

impl AnyOperation {
    /// That operation, with its arguments.
    pub fn of<O: Operation<Stories> + Serialize>(operation: &O) -> Self {
        Self {
            operation: OperationName(O::NAME.into()),
            arguments: AnyArguments(fields_of(operation)),
        }
    }

    /// A sentence on each operation, for the tool's description.
    pub fn summaries() -> impl Iterator<Item = String> {
        OPERATIONS.iter().map(|listed| format!("`{}` {}", listed.name, listed.summary))
    }

    /// One page of its results.
    pub fn answer(
        &self,
        engine: &Engine,
        stories: &Stories,
        snapshot: &Snapshot,
        request: &ExploreRequest,
    ) -> Answer {
        let OperationName(name) = &self.operation;
        let listed = OPERATIONS.iter().find(|listed| listed.name == name);
        let listed = listed.ok_or_else(|| {
            QueryError::BadArgument(format!("there is no operation `{name:.80}`"))
        })?;
        (listed.answer)(engine, stories, snapshot, self, request)
    }
}

impl AnyDetails {
    /// One field, if it is a string.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// The fields as the type that their operation gave them, if they are of it.
    pub fn read<D: DeserializeOwned>(&self) -> Option<D> {
        D::deserialize(&self.0).ok()
    }
}

macro_rules! schema_from_list {
    ($type:ident, $schema:expr) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                let schema: fn(&mut SchemaGenerator) -> Schema = $schema;
                schema(generator)
            }
        }
    };
}

schema_from_list!(AnyArguments, |generator| any_of(
    OPERATIONS.iter().map(|it| (it.arguments)(generator))
));
schema_from_list!(AnyDetails, |generator| any_of(
    OPERATIONS.iter().map(|it| (it.details)(generator))
));
schema_from_list!(OperationName, |_| {
    json_schema!({"type": "string", "enum": Vec::from_iter(OPERATIONS.iter().map(|it| it.name))})
});
