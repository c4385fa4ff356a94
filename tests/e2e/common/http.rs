//! A running `inkdex` that listens on a loopback port, and requests to it.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, Request, Response};

pub struct HttpServer {
    pub child: Child,
    pub port: u16,
    /// What it printed before it was ready.
    pub greeting: String,
    log: BufReader<ChildStderr>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// Null if the body is not JSON.
    pub body: Value,
}

impl HttpServer {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(child.stderr.take().unwrap());
        let mut server = Self { child, port: 0, greeting: String::new(), log };
        let address = server.log_after("listening on http://127.0.0.1:");
        server.port = address.trim_end_matches("/mcp").parse().unwrap();
        server
    }

    /// Reads the log up to the next line with `marker`, and returns the rest of that line.
    pub fn log_after(&mut self, marker: &str) -> String {
        loop {
            let mut line = String::new();
            assert!(self.log.read_line(&mut line).unwrap() > 0, "it ended: {}", self.greeting);
            match line.split_once(marker) {
                Some((_, rest)) => return rest.trim().to_owned(),
                None => self.greeting += &line,
            }
        }
    }

    /// `route` is a method and a path, as in `GET /health`. The body is left to be read.
    pub fn open(&self, route: &str, headers: &[(&str, &str)], body: &str) -> Response<ureq::Body> {
        let (method, path) = route.split_once(' ').unwrap();
        let request =
            Request::builder().method(method).uri(format!("http://127.0.0.1:{}{path}", self.port));
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let settings = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(120)));
        settings.build().new_agent().run(request.body(body).unwrap()).unwrap()
    }

    pub fn send(&self, route: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let (head, mut body) = self.open(route, headers, body).into_parts();
        let body = serde_json::from_slice(&body.read_to_vec().unwrap()).unwrap_or_default();
        Reply { status: head.status.as_u16(), headers: head.headers, body }
    }
}

impl Reply {
    #[track_caller]
    pub fn assert_refused(&self, status: u16, code: &str) {
        let found = (self.status, self.body["error"]["code"].as_str());
        assert_eq!(found, (status, Some(code)), "{}", self.body);
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
