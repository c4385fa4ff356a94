//! The envelope of the writing tools: `{result: {ok, data | error, diagnostic}}`.

use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::brief::{self, Detail};
use crate::call::Call;
use crate::diagnostics::{self, Diagnostic};
use crate::failure::Failure;
use crate::outline::outline_after;

/// The name of the argument of [`Detailed`]. A tool that takes it is a query.
pub(crate) const DETAIL: &str = "detail";

/// The argument by which a query asks for a short reply. The envelope acts on it.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Detailed {
    /// `brief` leaves out scores, hashes and sizes.
    #[serde(rename = "detail")]
    _detail: Option<Detail>,
}

#[derive(Serialize, JsonSchema)]
struct Envelope<T> {
    result: Outcome<T>,
}

/// One object for both outcomes, since clients reject a union.
#[derive(Serialize, JsonSchema)]
struct Outcome<T> {
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Traced>,
    diagnostic: Diagnostic,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Traced {
    #[serde(flatten)]
    failure: Failure,
    trace_id: String,
}

pub(crate) fn schema<T: JsonSchema>() -> JsonObject {
    crate::schema::output::<Envelope<T>>()
}

/// Runs and records a call. Returns whether it succeeded, its text and its structured form.
pub(crate) fn wrap(
    tool: &'static str,
    is_query: bool,
    call: &Call,
    mut arguments: JsonObject,
    run: impl FnOnce(&mut JsonObject) -> Result<Value, Failure>,
) -> (bool, String, Value) {
    let outcome =
        diagnostics::check_capture(tool, call, &arguments).and_then(|()| run(&mut arguments));
    let diagnostic = diagnostics::record(tool, call, &arguments, &outcome);
    let trace_id = diagnostic.trace_id.clone();
    let ok = outcome.is_ok();
    let heading = format!("# {tool}: {}, {trace_id}", if ok { "success" } else { "failure" });
    let (text, data, error) = match outcome {
        Ok(Value::Object(mut data)) if is_query => {
            let text = outline_after(heading, &brief::gist(&data, &arguments));
            let asked = arguments.get(DETAIL).and_then(|name| Detail::deserialize(name).ok());
            if asked.unwrap_or(call.access.detail) == Detail::Brief {
                brief::abridge(&mut data);
            }
            (text, Some(data.into()), None)
        }
        Ok(data) => (outline_after(heading, &data), Some(data), None),
        Err(failure) => {
            (outline_after(heading, &json!(failure)), None, Some(Traced { failure, trace_id }))
        }
    };
    let mut envelope =
        json!(Envelope::<()> { result: Outcome { ok, data: None, error, diagnostic } });
    // Moved in afterwards: serialising it again would copy every excerpt.
    if let Some(data) = data {
        envelope["result"]["data"] = data;
    }
    (ok, text, envelope)
}
