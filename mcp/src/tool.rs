//! A tool: a function, with the schemas and annotations that its types and effect imply.

use std::sync::{Arc, LazyLock};

use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::call::Call;
use crate::failure::Failure;
use crate::outline::outline;
use crate::{arguments, envelope, schema};

/// What a tool does to the user's files. The index is derived, and does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing.
    Reads,
    /// Adds text, and removes none.
    Adds,
    /// May replace or move text.
    Changes,
}

/// Made on first use, so that the server starts without the work.
type LazySchema = LazyLock<Arc<JsonObject>>;
type Handler =
    Box<dyn Fn(&Call, &JsonObject, &mut JsonObject) -> Result<Value, Failure> + Send + Sync>;

pub(crate) struct Tool {
    pub name: &'static str,
    pub effect: Effect,
    description: &'static str,
    input: LazySchema,
    /// Only a tool that replies in the envelope declares its output.
    envelope: Option<LazySchema>,
    handler: Handler,
}

impl Tool {
    /// A tool whose reply is its result, a plain object.
    pub fn plain<A, R>(
        name: &'static str,
        effect: Effect,
        description: &'static str,
        run: impl Fn(&Call, A) -> Result<R, Failure> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize,
    {
        Self {
            name,
            effect,
            description,
            input: LazyLock::new(|| Arc::new(schema::input::<A>())),
            envelope: None,
            handler: Box::new(move |call, schema, arguments| {
                crate::labels::resolve(call, arguments)?;
                let result = run(call, arguments::decode(schema, arguments)?)?;
                serde_json::to_value(result).map_err(Failure::internal)
            }),
        }
    }

    /// A writing tool: its result or failure goes in the envelope, and the call is recorded.
    pub fn enveloped<A, R>(
        name: &'static str,
        description: &'static str,
        run: impl Fn(&Call, A) -> Result<R, Failure> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize + JsonSchema,
    {
        let envelope: LazySchema = LazyLock::new(|| Arc::new(envelope::schema::<R>()));
        Self { envelope: Some(envelope), ..Self::plain(name, Effect::Reads, description, run) }
    }

    /// Whether it is a writing tool, as opposed to a wiki tool.
    pub fn is_writing(&self) -> bool {
        self.envelope.is_some()
    }

    pub fn definition(&self) -> rmcp::model::Tool {
        let reads = self.effect == Effect::Reads;
        let annotations = ToolAnnotations::new()
            .read_only(reads)
            .destructive(self.effect == Effect::Changes)
            .idempotent(reads)
            .open_world(false);
        let mut tool = rmcp::model::Tool::new(self.name, self.description, Arc::clone(&self.input));
        tool.output_schema = self.envelope.as_deref().cloned();
        tool.with_annotations(annotations)
    }

    /// Blocks for as long as the tool runs.
    pub fn call(&self, call: &Call, mut arguments: JsonObject) -> CallToolResult {
        let run = |arguments: &mut JsonObject| {
            let mut outcome = (self.handler)(call, &self.input, arguments);
            if let Some(line) = &call.access.log_line {
                let mut fields = line.fields.lock();
                fields.tool = Some(self.name);
                fields.error = outcome.as_ref().err().map(|failure| failure.code);
            }
            match &mut outcome {
                Ok(result) => call.access.conceal_notices(result),
                Err(failure) => call.access.conceal(&mut failure.message),
            }
            outcome
        };
        let (succeeded, text, structured) = if self.envelope.is_some() {
            let is_query =
                self.input.get("properties").is_some_and(|it| it.get(envelope::DETAIL).is_some());
            envelope::wrap(self.name, is_query, call, arguments, run)
        } else {
            match run(&mut arguments) {
                Ok(result) => (true, outline(&result), result),
                Err(failure) => {
                    let structured = json!({ "error": failure });
                    (false, outline(&structured), structured)
                }
            }
        };
        let mut reply = CallToolResult::success(vec![ContentBlock::text(text)]);
        reply.is_error = Some(!succeeded);
        reply.structured_content = Some(structured);
        reply
    }
}
