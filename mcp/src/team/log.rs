//! The request log: who called what, when, and how it went.
//!
//! Invariant: nothing that a client sends is written. A line holds only names that the server
//! knows already: a route, a token's name, a tool and an error's code.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use inkdex_library::Code;
use parking_lot::Mutex;
use serde::Serialize;

use crate::now;

/// How the routes are named in the log. The path itself is the client's text.
const ROUTES: [&str; 3] = ["/mcp", "/activity", "/health"];

/// Where the log goes.
#[derive(Clone, Debug)]
pub enum RequestLog {
    /// Standard error, which a service manager collects.
    StandardError,
    /// A file. It is opened for each line, so it can be rotated with no signal.
    File(PathBuf),
}

impl RequestLog {
    /// Adds bytes to the log. With none, it shows whether the log can be written.
    pub fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let Self::File(path) = self else { return io::stderr().write_all(bytes) };
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.append(true).create(true).open(path)?.write_all(bytes)
    }
}

/// The line of one request. It is written when its last holder lets go, which for a reply that
/// streams is when the tool has finished.
pub struct LogLine {
    log: RequestLog,
    started: Instant,
    pub(crate) fields: Mutex<Fields>,
}

/// What a line says. Each part is filled in by whoever learns it.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Fields {
    time: String,
    route: Option<&'static str>,
    pub token: Option<String>,
    pub tool: Option<&'static str>,
    status: Option<u16>,
    pub error: Option<Code>,
    elapsed_ms: u128,
}

/// Marks a response as a refusal with this code.
#[derive(Clone, Copy)]
pub(super) struct RefusalCode(pub Code);

/// Starts a line for a request, and hands it on in the request's extensions.
pub(super) async fn record(
    State(log): State<Option<RequestLog>>,
    mut request: Request,
    next: Next,
) -> Response {
    let Some(log) = log else { return next.run(request).await };
    let route = ROUTES.into_iter().find(|route| request.uri().path().starts_with(route));
    let fields = Mutex::new(Fields { time: now(), route, ..Fields::default() });
    let line = Arc::new(LogLine { log, started: Instant::now(), fields });
    request.extensions_mut().insert(Arc::clone(&line));
    let response = next.run(request).await;
    let mut fields = line.fields.lock();
    fields.status = Some(response.status().as_u16());
    fields.error = response.extensions().get().map(|&RefusalCode(code)| code).or(fields.error);
    response
}

impl Drop for LogLine {
    fn drop(&mut self) {
        let fields = self.fields.get_mut();
        fields.elapsed_ms = self.started.elapsed().as_millis();
        // A full disk is no reason to stop answering.
        if let Ok(line) = serde_json::to_string(fields) {
            _ = self.log.append((line + "\n").as_bytes());
        }
    }
}
