//! The writing tools. Each converts its arguments and leaves the work to the library.

use std::path::Path;
use std::sync::LazyLock;

use inkdex_library::Code;
use inkdex_library::query::{ExploreRequest, Tokenizer};
use inkdex_library::story::{AnyOperation, CheckRequest, Checked, ContextRequest, Packet};
use inkdex_library::{Adapter, Answer, Explored, IndexMode, IndexReport, Notice, Resolution};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::Call;
use crate::diagnostics;
use crate::envelope::Detailed;
use crate::failure::Failure;
use crate::tool::Tool;

/// The most that the `data` of an exploration may weigh, as compact JSON.
const MOST_BYTES: usize = 190_000;

static EXPLORE: LazyLock<String> = LazyLock::new(|| {
    format!(
        "Answers from a work, with verbatim evidence (file, lines, SHA-256) for every result. Operations: {}",
        Vec::from_iter(AnyOperation::summaries()).join(" ")
    )
});

pub(crate) fn tools() -> Vec<Tool> {
    vec![
        Tool::enveloped(
            "writing_resolve",
            "Finds the work at a path and returns its workRef, which the other tools take and \
             which stays good after a restart. A work is a file, an InkOS book, or a folder with \
             everything in it. Without sourcePath it lists the works under the server's roots, \
             each whole root first.",
            resolve,
        ),
        Tool::enveloped(
            "writing_index",
            "Shows the state of a work's index, with the files that were skipped and why, or \
             updates it. Optional: the other tools update the index by themselves. Sources are \
             never changed.",
            index,
        ),
        Tool::enveloped("writing_explore", &EXPLORE, explore),
        Tool::enveloped(
            "writing_context",
            "Gathers what a writing task needs to know into one packet of verbatim excerpts that \
             fits budgetTokens: search hits, character sheets, current facts and open hooks. With \
             taskType continue_chapter or draft_chapter it brings the end of the last chapter, the \
             people on stage, their state and the open hooks. Each omission has its reason.",
            context,
        ),
        Tool::enveloped(
            "writing_check",
            "Checks a draft, a saved chapter or the whole book against earlier chapters and character \
             sheets. Each finding has its line and the evidence that it conflicts with. Kinds: `name` \
             (misspelt, or another surname), `gone` (the dead act), `trait` (eyes, hair, age, kin), \
             `misquote`, `repeat`, `tic` (an overused phrase). Plot is not checked.",
            check,
        ),
        diagnostics::tool(),
    ]
}

/// The argument by which any call joins a capture. The envelope acts on it.
#[derive(Deserialize, JsonSchema)]
struct Captured {
    /// Adds the call to a capture that writing_diagnose started.
    #[serde(rename = "diagnosticRunRef")]
    _run_ref: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ResolveArguments {
    /// A file or folder inside a root; a relative path starts from a root.
    #[schemars(length(max = 4096))]
    source_path: Option<String>,
    /// Read the path only as InkOS, or only as plain files.
    adapter_hint: Option<Adapter>,
    #[serde(flatten)]
    _captured: Captured,
}

fn resolve(call: &Call, arguments: ResolveArguments) -> Result<Resolution, Failure> {
    let source = arguments.source_path.as_deref().filter(|path| !path.is_empty());
    let mut resolution = call.library().resolve(source, arguments.adapter_hint)?;
    if call.access.remote {
        for candidate in &mut resolution.candidates {
            for path in std::iter::once(&mut candidate.root_path).chain(&mut candidate.source_path)
            {
                *path = call.library().roots().relative(Path::new(path));
            }
        }
    }
    Ok(resolution)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct IndexArguments {
    /// From writing_resolve.
    work_ref: String,
    /// `status` changes nothing, `incremental` reads the changed files, `rebuild` reads them all.
    mode: IndexMode,
    #[serde(flatten)]
    _captured: Captured,
}

fn index(call: &Call, arguments: IndexArguments) -> Result<IndexReport, Failure> {
    Ok(call.library().work(&arguments.work_ref)?.index(arguments.mode, call)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ExploreArguments {
    /// From writing_resolve.
    work_ref: String,
    #[serde(flatten)]
    operation: AnyOperation,
    /// The words, question, quotation or name.
    #[serde(default)]
    #[schemars(length(max = 2048))]
    query: String,
    /// The most results to return. Default 20.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<usize>,
    /// Only this file or folder of the work. It also picks the book, where there are several.
    #[schemars(length(max = 4096))]
    path: Option<String>,
    /// Answer as if the book ended after this chapter: a position or a label. Notes are withheld.
    #[schemars(range(max = 1_000_000))]
    until_chapter: Option<u32>,
    /// The most tokens that the results may take. Default 6000.
    #[schemars(range(min = 1, max = 1_000_000))]
    budget_tokens: Option<usize>,
    /// How tokens are counted: the default estimates, the others count exactly.
    #[serde(default)]
    tokenizer: Tokenizer,
    /// The nextCursor of the previous reply, with the other arguments unchanged.
    #[schemars(length(max = 1024))]
    cursor: Option<String>,
    #[serde(flatten)]
    _detailed: Detailed,
    #[serde(flatten)]
    _captured: Captured,
}

fn explore(call: &Call, arguments: ExploreArguments) -> Result<Answer<Explored>, Failure> {
    let work = call.library().work(&arguments.work_ref)?;
    let usual = ExploreRequest::new(arguments.query);
    let is_usual_size = arguments.limit.is_none_or(|limit| limit <= usual.limit)
        && arguments.budget_tokens.is_none_or(|budget| budget <= usual.budget_tokens);
    let mut request = ExploreRequest {
        limit: arguments.limit.unwrap_or(usual.limit),
        path: arguments.path.filter(|path| !path.is_empty()),
        until_chapter: arguments.until_chapter,
        budget_tokens: arguments.budget_tokens.unwrap_or(usual.budget_tokens),
        tokenizer: arguments.tokenizer,
        cursor: arguments.cursor.filter(|cursor| !cursor.is_empty()),
        ..usual
    };
    let mut answer = work.explore(&arguments.operation, &request, call)?;
    if is_usual_size {
        return Ok(answer);
    }
    // Asking again for fewer, where cutting would lose the rest, keeps the cursor true.
    loop {
        let bytes = serde_json::to_vec(&answer).map_err(Failure::internal)?.len();
        let returned = answer.found.exploration.results.len().min(request.limit);
        if bytes <= MOST_BYTES || returned <= 1 {
            return Ok(answer);
        }
        request.limit = (returned * MOST_BYTES / bytes).max(1);
        answer = work.explore(&arguments.operation, &request, call)?;
        let message = "The reply was cut to 200,000 bytes. Pass nextCursor for the rest.";
        answer.found.exploration.diagnostics.push(Notice::new(Code::ResponseTruncated, message));
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Ref(#[schemars(length(max = 256))] String);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ContextArguments {
    /// From writing_resolve.
    work_ref: String,
    /// The question, or what the scene is about. May be empty.
    #[schemars(length(max = 2048))]
    query: String,
    /// The most tokens that the excerpts may take.
    #[schemars(range(min = 1, max = 1_000_000))]
    budget_tokens: usize,
    /// Entities, documents or spans that must be in the packet.
    #[serde(default)]
    #[schemars(length(max = 128))]
    required_refs: Vec<Ref>,
    /// Entities to take first, if they fit.
    #[serde(default)]
    #[schemars(length(max = 128))]
    entity_refs: Vec<Ref>,
    /// Documents to take first, if they fit.
    #[serde(default)]
    #[schemars(length(max = 128))]
    document_refs: Vec<Ref>,
    /// Refs to leave out, unless required. A document's passages go with it.
    #[serde(default)]
    #[schemars(length(max = 128))]
    exclude_refs: Vec<Ref>,
    /// The chapter being written or revised: a position, or a label such as "Chapter 23". It orders, and never filters.
    #[schemars(range(max = 1_000_000))]
    target_chapter: Option<u32>,
    /// Answer as if the book ended after this chapter: a position or a label. Notes are withheld.
    #[schemars(range(max = 1_000_000))]
    until_chapter: Option<u32>,
    /// `answer` (the default), `revise`, `continue_chapter` or `draft_chapter`.
    #[schemars(length(max = 64))]
    task_type: Option<String>,
    /// Only this file or folder of the work. It also picks the book, where there are several.
    #[schemars(length(max = 4096))]
    path: Option<String>,
    /// How tokens are counted: the default estimates, the others count exactly.
    #[serde(default)]
    tokenizer: Tokenizer,
    #[serde(flatten)]
    _detailed: Detailed,
    #[serde(flatten)]
    _captured: Captured,
}

fn context(call: &Call, mut arguments: ContextArguments) -> Result<Answer<Packet>, Failure> {
    let plain = |refs: Vec<Ref>| refs.into_iter().map(|Ref(text)| text).collect();
    arguments.entity_refs.append(&mut arguments.document_refs);
    let request = ContextRequest {
        query: arguments.query,
        budget_tokens: arguments.budget_tokens,
        required_refs: plain(arguments.required_refs),
        pinned_refs: plain(arguments.entity_refs),
        exclude_refs: plain(arguments.exclude_refs),
        target_chapter: arguments.target_chapter,
        until_chapter: arguments.until_chapter,
        task_type: arguments.task_type,
        path: arguments.path.filter(|path| !path.is_empty()),
        tokenizer: arguments.tokenizer,
    };
    Ok(call.library().work(&arguments.work_ref)?.context(&request, call)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CheckArguments {
    /// From writing_resolve.
    work_ref: String,
    /// The draft, up to 200 KB. Without it, the saved targetChapter or the whole book is checked.
    text: Option<String>,
    /// The chapter that the draft is or replaces: a position or a label. Default: the next.
    #[schemars(range(max = 1_000_000))]
    target_chapter: Option<u32>,
    /// Picks the book, where there are several, or the saved files to check.
    #[schemars(length(max = 4096))]
    path: Option<String>,
    /// The most findings to return. Default 30.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<usize>,
    #[serde(flatten)]
    _detailed: Detailed,
    #[serde(flatten)]
    _captured: Captured,
}

fn check(call: &Call, arguments: CheckArguments) -> Result<Answer<Checked>, Failure> {
    let request = CheckRequest {
        text: arguments.text,
        target_chapter: arguments.target_chapter,
        path: arguments.path.filter(|path| !path.is_empty()),
        limit: arguments.limit.unwrap_or(CheckRequest::default().limit),
    };
    Ok(call.library().work(&arguments.work_ref)?.check(&request, call)?)
}
