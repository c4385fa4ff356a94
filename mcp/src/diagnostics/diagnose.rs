//! `writing_diagnose`: reads the history, and starts and finishes captures. It repairs nothing.

use inkdex_library::Code;
use inkdex_library::query::ContextSources;
use inkdex_library::{Freshness, IndexReport, WorkRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::capture::{Artifact, Capture, ContentPolicy, LIMITS, Limits};
use super::event::{AnyObject, Event, Outcome};
use super::{folder, history};
use crate::call::Call;
use crate::failure::Failure;
use crate::tool::Tool;

pub(super) const NAME: &str = "writing_diagnose";

pub(crate) fn tool() -> Tool {
    Tool::enveloped(
        NAME,
        "Shows the latest calls on a work and the state of its index, for finding out why an \
         answer was poor. A developer can also capture a series of calls, by passing the \
         capture's diagnosticRunRef to each. No prose is ever recorded.",
        diagnose,
    )
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// From writing_resolve.
    work_ref: String,
    /// The capture actions need purpose `development`.
    #[serde(default)]
    action: Action,
    /// `development` shows events in full.
    #[serde(default)]
    purpose: Purpose,
    /// The capture to finish, or to add this inspection to.
    diagnostic_run_ref: Option<String>,
    /// Names a new capture. Only its hash is stored.
    #[schemars(length(max = 80))]
    label: Option<String>,
    /// `query` keeps the text of queries, in that capture only.
    #[serde(default)]
    content_policy: ContentPolicy,
    /// What finish_capture writes; JSON always.
    #[serde(default)]
    formats: Vec<Format>,
    /// How many events to show. Default 20.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Inspect,
    StartCapture,
    FinishCapture,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Purpose {
    #[default]
    Usage,
    Development,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Json,
    Markdown,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Diagnosis {
    action: Action,
    work_ref: WorkRef,
    purpose: Purpose,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnostic_run_ref: Option<String>,
    #[serde(flatten)]
    inspection: Option<Inspection>,
    #[serde(flatten)]
    started: Option<Started>,
    #[serde(flatten)]
    finished: Option<Finished>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Inspection {
    status: &'static str,
    event_history_available: bool,
    active_capture_count: usize,
    #[schemars(with = "Vec<AnyObject>")]
    recent_events: Vec<Value>,
    diagnostics_directory: &'static str,
    observation_scope: &'static str,
    index: IndexState,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct IndexState {
    revision: u64,
    freshness: Freshness,
    documents: u64,
    spans: u64,
    entities: u64,
    edges: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    context_sources: Option<ContextSources>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Started {
    content_policy: ContentPolicy,
    limits: Limits,
}

#[derive(Serialize, JsonSchema)]
struct Finished {
    formats: Vec<Format>,
    #[serde(flatten)]
    artifact: Artifact,
}

fn diagnose(call: &Call, arguments: Arguments) -> Result<Diagnosis, Failure> {
    let Arguments { action, purpose, content_policy, .. } = arguments;
    let invalid =
        |message, recovery| Failure::new(Code::InvalidDiagnosticRequest, message, recovery);
    let work = call.library().work(&arguments.work_ref)?;
    if action != Action::Inspect && purpose != Purpose::Development {
        return Err(invalid("captures are for development", "Pass purpose `development`."));
    }
    let folder = folder(&work);
    let mut diagnosis = Diagnosis {
        action,
        work_ref: work.location().work_ref.clone(),
        purpose,
        diagnostic_run_ref: None,
        inspection: None,
        started: None,
        finished: None,
    };
    match action {
        Action::Inspect => {
            let events = history::recent(&folder, arguments.limit.unwrap_or(20));
            let is_degraded = events.iter().any(|event| event.outcome == Outcome::Failure);
            diagnosis.inspection = Some(Inspection {
                status: if is_degraded { "degraded" } else { "healthy" },
                event_history_available: !events.is_empty(),
                active_capture_count: Capture::active(&folder).len(),
                recent_events: events.iter().map(|event| shown(event, purpose)).collect(),
                diagnostics_directory: "diagnostics/",
                observation_scope: "mcp_calls_only",
                index: work.status()?.into(),
            });
        }
        Action::StartCapture => {
            let label = arguments.label.as_deref();
            let capture = Capture::start(&folder, content_policy, label, work.revision()?)?;
            diagnosis.diagnostic_run_ref = Some(capture.run_ref);
            diagnosis.started = Some(Started { content_policy, limits: LIMITS });
        }
        Action::FinishCapture => {
            let run_ref = arguments.diagnostic_run_ref.ok_or_else(|| {
                invalid("no capture was named", "Pass the diagnosticRunRef of start_capture.")
            })?;
            let markdown = arguments.formats.contains(&Format::Markdown);
            let capture = Capture::find(&folder, &run_ref)?;
            let artifact = capture.finish(&arguments.work_ref, work.revision()?, markdown)?;
            let formats = [Format::Json].into_iter().chain(markdown.then_some(Format::Markdown));
            diagnosis.diagnostic_run_ref = Some(run_ref);
            diagnosis.finished = Some(Finished { formats: formats.collect(), artifact });
        }
    }
    Ok(diagnosis)
}

fn shown(event: &Event, purpose: Purpose) -> Value {
    let mut shown = json!(event);
    if let (Purpose::Usage, Some(fields)) = (purpose, shown.as_object_mut()) {
        let kept = ["traceId", "tool", "outcome", "recordedAt", "executionSummary"];
        fields.retain(|key, _| kept.contains(&key.as_str()));
    }
    shown
}

impl From<IndexReport> for IndexState {
    fn from(IndexReport { revision, freshness, stats, context_sources, .. }: IndexReport) -> Self {
        Self {
            revision,
            freshness,
            documents: stats.documents,
            spans: stats.spans,
            entities: stats.entities,
            edges: stats.edges,
            context_sources,
        }
    }
}
