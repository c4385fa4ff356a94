//! A record of the calls on each work, for finding out afterwards what an agent asked and got.
//!
//! Invariant: no prose, title or absolute path reaches the disk, and a record that cannot be
//! written never fails its call. Query text is kept only in a capture that asks for it.

mod capture;
mod diagnose;
mod event;
mod history;

use std::path::PathBuf;

use inkdex_library::Work;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use self::capture::Capture;
pub(crate) use self::diagnose::tool;
use self::event::{Event, Outcome, Summary};
use crate::call::Call;
use crate::failure::Failure;

const SCHEMA_VERSION: u32 = 1;
const RUN_REF: &str = "diagnosticRunRef";

/// What every reply says about its own call.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Diagnostic {
    schema_version: u32,
    pub trace_id: String,
    tool: String,
    outcome: Outcome,
    recorded_at: String,
    elapsed_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    work_ref: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<u64>,
    persistence: Persistence,
    #[serde(skip_serializing_if = "Option::is_none")]
    persistence_error: Option<String>,
    execution_summary: Summary,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Persistence {
    Persisted,
    /// The call named no known work.
    Skipped,
    Failed,
}

/// Refuses a call that wants to join a capture that is unknown or finished.
pub(crate) fn check_capture(
    tool: &str,
    call: &Call,
    arguments: &JsonObject,
) -> Result<(), Failure> {
    let text = |key| arguments.get(key).and_then(Value::as_str).filter(|text| !text.is_empty());
    match (text("workRef"), text(RUN_REF)) {
        (Some(work_ref), Some(run_ref)) if !controls_capture(tool, arguments) => {
            Capture::find(&folder(&*call.library().work(work_ref)?), run_ref)?.ensure_active()
        }
        _ => Ok(()),
    }
}

pub(crate) fn record(
    tool: &str,
    call: &Call,
    arguments: &JsonObject,
    outcome: &Result<Value, Failure>,
) -> Diagnostic {
    let data = outcome.as_ref().ok();
    let named = arguments.get("workRef").or_else(|| data?.get("workRef"));
    let work = named.and_then(|work_ref| call.library().work(work_ref.as_str()?).ok());
    let work_ref = work.as_ref().map(|work| work.location().work_ref.to_string());
    let event = Event::new(tool, work_ref, call.started.elapsed(), arguments, outcome);
    let stored = work.map(|work| {
        let folder = folder(&work);
        history::append(&folder, &event)?;
        let run_ref =
            event.diagnostic_run_ref.as_deref().filter(|_| !controls_capture(tool, arguments));
        match run_ref.map(|run_ref| Capture::find(&folder, run_ref)) {
            Some(Ok(capture)) => capture.add(&event, arguments, data),
            _ => Ok(()),
        }
    });
    let (persistence, persistence_error) = match stored {
        Some(Ok(())) => (Persistence::Persisted, None),
        Some(Err(error)) => (Persistence::Failed, Some(error.kind().to_string())),
        None => (Persistence::Skipped, None),
    };
    Diagnostic {
        schema_version: SCHEMA_VERSION,
        trace_id: event.trace_id,
        tool: event.tool,
        outcome: event.outcome,
        recorded_at: event.recorded_at,
        elapsed_ms: event.elapsed_ms,
        work_ref: event.work_ref,
        revision: event.revision,
        persistence,
        persistence_error,
        execution_summary: event.execution_summary,
    }
}

pub(crate) fn has_active_capture(work: &Work) -> bool {
    !Capture::active(&folder(work)).is_empty()
}

/// Starting and finishing a capture are not calls in it.
fn controls_capture(tool: &str, arguments: &JsonObject) -> bool {
    tool == diagnose::NAME && arguments.get("action").is_some_and(|action| action != "inspect")
}

fn folder(work: &Work) -> PathBuf {
    work.folder().join("diagnostics")
}

fn random_id(prefix: &str) -> String {
    format!("{prefix}-{:024x}", fastrand::u128(..1 << 96))
}
