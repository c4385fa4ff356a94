//! `inkdex serve --http` on loopback, and a client of it with a token.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::lab::Lab;

pub struct Server {
    process: Child,
    url: String,
    authorization: String,
}

/// Keeps one connection open.
pub struct Connection {
    agent: ureq::Agent,
    url: String,
    authorization: String,
}

impl Server {
    /// `serve` adds what is to be served to the command.
    pub fn start(
        lab: &Lab,
        indexes: &Path,
        serve: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Self> {
        let config = lab.empty_folder("config")?;
        let inkdex = |arguments: &[&str]| -> Command {
            let mut command = lab.inkdex(indexes);
            command.env("INKDEX_CONFIG_DIR", &config).args(arguments);
            command
        };
        let token = String::from_utf8(inkdex(&["token", "add", "benchmark"]).output()?.stdout)?;
        let process =
            serve(&mut inkdex(&["serve", "--http", "0"])).stderr(Stdio::piped()).spawn()?;
        let authorization = format!("Bearer {}", token.trim());
        let mut server = Self { process, url: String::new(), authorization };
        let mut line = String::new();
        BufReader::new(server.process.stderr.as_mut().context("no stderr")?)
            .read_line(&mut line)?;
        server.url = line.split_once("listening on ").context(line.clone())?.1.trim().to_owned();
        Ok(server)
    }

    pub fn connect(&self) -> Connection {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        Connection { agent, url: self.url.clone(), authorization: self.authorization.clone() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Connection {
    /// Sends a [`tool_call`], and returns the reply unparsed.
    pub fn post(&self, body: &str) -> Result<String> {
        let request = (self.agent.post(&self.url))
            .header("authorization", &self.authorization)
            .header("accept", "application/json, text/event-stream")
            .header("content-type", "application/json")
            .header("mcp-protocol-version", "2025-11-25");
        Ok(String::from_utf8(request.send(body)?.body_mut().with_config().read_to_vec()?)?)
    }
}

pub fn tool_call(tool: &str, arguments: &Value) -> String {
    let params = json!({"name": tool, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string()
}
