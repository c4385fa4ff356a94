//! A capture: the calls that carry one ref, with what each returned. It outlives the process.
//!
//! `runs/<ref>.meta.json` holds its state and is locked by whoever changes it. Calls gather in
//! `<ref>.events.jsonl` until finishing turns them into `<ref>.json`.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use inkdex_library::Code;
use inkdex_library::create_private_folder;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::event::Event;
use super::history::{append_line, read_lines};
use super::{SCHEMA_VERSION, random_id};
use crate::failure::Failure;
use crate::now;
use crate::secret::sha256;

pub(super) const LIMITS: Limits = Limits { calls: 500, bytes: 10 << 20 };
/// With [`LIMITS`], these keep a work's diagnostics near 100 MiB at the very worst.
const MOST_ACTIVE: usize = 5;
const MOST_FINISHED_BYTES: u64 = 50 << 20;
const MOST_FINISHED: usize = 50;
const MOST_HITS: usize = 100;

#[derive(Clone, Copy, Serialize, JsonSchema)]
pub(super) struct Limits {
    calls: u64,
    bytes: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum ContentPolicy {
    #[default]
    Metadata,
    Query,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct State {
    schema_version: u32,
    content_policy: ContentPolicy,
    label_sha256: Option<String>,
    started_at: String,
    revision_before: u64,
    calls: u64,
    bytes: u64,
    truncated: bool,
    finished: bool,
}

pub(super) struct Capture {
    runs: PathBuf,
    pub run_ref: String,
}

/// What a finished capture came to.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Artifact {
    artifact_ref: String,
    artifact_path: String,
    schema_version: u32,
    sha256: String,
    calls: u64,
    failures: u64,
    truncated: bool,
}

/// Only a well-formed ref may become part of a file name.
pub(super) fn is_run_ref(text: &str) -> bool {
    let digits = text.strip_prefix("diag-").unwrap_or_default();
    digits.len() == 24 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Capture {
    pub fn start(
        folder: &Path,
        content_policy: ContentPolicy,
        label: Option<&str>,
        revision_before: u64,
    ) -> Result<Self, Failure> {
        let active = Self::active(folder);
        if active.len() >= MOST_ACTIVE {
            let message = format!("{} captures are active: {}", active.len(), active.join(", "));
            return Err(Failure::new(
                Code::InvalidDiagnosticRequest,
                message,
                "Finish one of them.",
            ));
        }
        let capture = Self { runs: folder.join("runs"), run_ref: random_id("diag") };
        let state = State {
            schema_version: SCHEMA_VERSION,
            content_policy,
            label_sha256: label.map(sha256),
            started_at: now(),
            revision_before,
            ..State::default()
        };
        create_private_folder(&capture.runs)
            .and_then(|()| fs::write(capture.file("meta.json"), json!(state).to_string()))
            .map_err(unwritable)?;
        Ok(capture)
    }

    pub fn find(folder: &Path, run_ref: &str) -> Result<Self, Failure> {
        let capture = Self { runs: folder.join("runs"), run_ref: run_ref.to_owned() };
        if is_run_ref(run_ref) && capture.file("meta.json").is_file() {
            return Ok(capture);
        }
        let message = format!("the work has no capture {run_ref:.40}");
        Err(Failure::new(Code::DiagnosticRunNotFound, message, "Start one with writing_diagnose."))
    }

    /// The refs of the captures that have not been finished.
    pub fn active(folder: &Path) -> Vec<String> {
        let all = Self::all(&folder.join("runs")).into_iter();
        all.filter(|(_, state)| !state.finished).map(|(capture, _)| capture.run_ref).collect()
    }

    pub fn ensure_active(&self) -> Result<(), Failure> {
        if self.lock().map_err(unwritable)?.1.finished {
            let recovery = "Leave out diagnosticRunRef, or start another capture.";
            return Err(Failure::new(
                Code::DiagnosticRunClosed,
                "the capture is finished",
                recovery,
            ));
        }
        Ok(())
    }

    pub fn add(
        &self,
        event: &Event,
        arguments: &JsonObject,
        data: Option<&Value>,
    ) -> io::Result<()> {
        let (file, mut state) = self.lock()?;
        if state.finished {
            return Ok(());
        }
        let mut entry = json!(event);
        entry["sequence"] = (state.calls + 1).into();
        entry["outputHits"] = data.map(hits).unwrap_or_default().into();
        let query = arguments.get("query").filter(|_| state.content_policy == ContentPolicy::Query);
        if let Some(query) = query {
            entry["inputSummary"]["query"] = query.clone();
        }
        state.truncated |= state.calls >= LIMITS.calls
            || state.bytes + entry.to_string().len() as u64 >= LIMITS.bytes;
        if !state.truncated {
            state.bytes = append_line(&self.file("events.jsonl"), &entry)?;
            state.calls += 1;
        }
        save(file, &state)
    }

    /// Finishing again returns the same artifact.
    pub fn finish(
        &self,
        work_ref: &str,
        revision: u64,
        markdown: bool,
    ) -> Result<Artifact, Failure> {
        let artifact = self.write_artifact(work_ref, revision, markdown).map_err(unwritable)?;
        self.remove_old();
        Ok(artifact)
    }

    fn write_artifact(
        &self,
        work_ref: &str,
        revision: u64,
        markdown: bool,
    ) -> io::Result<Artifact> {
        let (file, mut state) = self.lock()?;
        if !state.finished {
            fs::write(self.file("json"), self.report(&state, work_ref, revision).to_string())?;
            state.finished = true;
            save(file, &state)?;
            _ = fs::remove_file(self.file("events.jsonl"));
        }
        let bytes = fs::read(self.file("json"))?;
        let report: Value = serde_json::from_slice(&bytes)?;
        if markdown {
            fs::write(self.file("md"), table(&self.run_ref, &report))?;
        }
        Ok(Artifact {
            artifact_ref: format!("diagnostic-artifact-{}", self.run_ref),
            artifact_path: format!("runs/{}.json", self.run_ref),
            schema_version: SCHEMA_VERSION,
            sha256: sha256(bytes),
            calls: state.calls,
            failures: report["aggregate"]["failures"].as_u64().unwrap_or_default(),
            truncated: state.truncated,
        })
    }

    fn report(&self, state: &State, work_ref: &str, revision: u64) -> Value {
        let calls: Vec<Value> = read_lines(&self.file("events.jsonl"));
        let failures = calls.iter().filter(|call| call["outcome"] == "failure").count();
        let elapsed: f64 = calls.iter().filter_map(|call| call["elapsedMs"].as_f64()).sum();
        let finding = json!({ "code": Code::ToolFailuresObserved, "count": failures });
        let mut redactions = vec!["prose", "titles", "paths"];
        redactions.extend((state.content_policy == ContentPolicy::Metadata).then_some("queries"));
        let mut report = json!({
            "schemaVersion": SCHEMA_VERSION,
            "diagnosticRunRef": self.run_ref,
            "workRef": work_ref,
            "status": if state.truncated { "truncated" } else { "complete" },
            "purpose": "development",
            "observationScope": "mcp_calls_only",
            "contentPolicy": state.content_policy,
            "labelSha256": state.label_sha256,
            "startedAt": state.started_at,
            "finishedAt": now(),
            "revisions": { "before": state.revision_before, "after": revision },
            "findings": Vec::from_iter((failures > 0).then_some(finding)),
            "aggregate": { "calls": calls.len(), "failures": failures, "elapsedMs": elapsed },
            "redactions": redactions,
            "calls": calls,
        });
        if state.truncated {
            report["truncation"] = json!({ "limits": LIMITS });
        }
        report
    }

    /// Keeps this capture and the newest finished ones. One that will not go is tried next time.
    fn remove_old(&self) {
        let mut bytes = 0;
        let finished = Self::all(&self.runs).into_iter().rev().filter(|(_, state)| state.finished);
        for (newer, (capture, state)) in finished.enumerate() {
            bytes += state.bytes;
            let is_old = newer >= MOST_FINISHED || bytes > MOST_FINISHED_BYTES;
            if is_old && capture.run_ref != self.run_ref {
                for suffix in ["json", "md", "meta.json"] {
                    _ = fs::remove_file(capture.file(suffix));
                }
            }
        }
    }

    /// Oldest first.
    fn all(runs: &Path) -> Vec<(Self, State)> {
        let load = |entry: fs::DirEntry| {
            let run_ref = entry.file_name().to_str()?.strip_suffix(".meta.json")?.to_owned();
            let capture = Self { runs: runs.to_owned(), run_ref };
            let state = capture.lock().ok()?.1;
            Some((capture, state))
        };
        let mut all: Vec<_> =
            runs.read_dir().into_iter().flatten().flatten().filter_map(load).collect();
        all.sort_by(|(_, one), (_, other)| one.started_at.cmp(&other.started_at));
        all
    }

    /// The state, which nobody else can change until the file is dropped.
    fn lock(&self) -> io::Result<(File, State)> {
        let file = File::options().read(true).write(true).open(self.file("meta.json"))?;
        file.lock()?;
        let state = serde_json::from_reader(io::BufReader::new(&file))?;
        Ok((file, state))
    }

    fn file(&self, suffix: &str) -> PathBuf {
        self.runs.join(format!("{}.{suffix}", self.run_ref))
    }
}

fn save(mut file: File, state: &State) -> io::Result<()> {
    let bytes = serde_json::to_vec(state)?;
    file.rewind()?;
    file.write_all(&bytes)?;
    file.set_len(bytes.len() as u64)
}

/// Each list of a result, with only the fields that identify and rank its entries.
fn hits(data: &Value) -> JsonObject {
    let hit = |item: &Value| {
        let kept = ["ref", "kind", "sourceKind", "score", "layer", "tokens", "required", "reason"];
        let field = |key: &str| Some((key.to_owned(), item.get(key)?.clone()));
        let mut hit: JsonObject = kept.into_iter().filter_map(field).collect();
        // An omission repeats whatever the client gave as a ref.
        hit.retain(|_, value| value.as_str().is_none_or(super::event::is_keyword));
        if let Some(evidence) = item.get("evidence") {
            let place =
                json!([evidence["relativePath"], evidence["startLine"], evidence["endLine"]]);
            hit.insert("locatorsSha256".into(), sha256(place.to_string()).into());
        }
        hit
    };
    let list = |name: &str| {
        let items = data[name].as_array()?.iter().take(MOST_HITS);
        Some((name.to_owned(), items.map(hit).collect()))
    };
    ["results", "ambiguous", "blocks", "omitted"].into_iter().filter_map(list).collect()
}

fn table(run_ref: &str, report: &Value) -> String {
    let mut text = format!(
        "# Capture {run_ref}\n\n| Call | Tool | Outcome | Milliseconds |\n|---:|---|---|---:|\n"
    );
    for call in report["calls"].as_array().into_iter().flatten() {
        let tool = call["tool"].as_str().unwrap_or_default();
        let outcome = call["error"]["code"].as_str().unwrap_or("success");
        _ = writeln!(text, "| {} | {tool} | {outcome} | {} |", call["sequence"], call["elapsedMs"]);
    }
    text
}

fn unwritable(error: io::Error) -> Failure {
    let message = format!("the capture could not be stored: {}", error.kind());
    Failure::new(Code::IoError, message, "Check the space and permissions of the index folder.")
}
