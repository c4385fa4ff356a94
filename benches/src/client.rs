//! A blocking MCP client on the stdio of `inkdex serve`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    last_id: u64,
}

impl Client {
    /// Starts a server and shakes hands with it.
    pub fn start(serve: &mut Command) -> Result<Self> {
        let mut server = serve.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = server.stdin.take().context("no stdin")?;
        let output = BufReader::with_capacity(1 << 18, server.stdout.take().context("no stdout")?);
        let mut client = Self { server, input, output, last_id: 0 };
        let hello = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION")},
        });
        client.request("initialize", hello)?;
        client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(client)
    }

    /// The structured content of a tool's reply. A failure of the tool is an error.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        content(tool, self.reply(tool, arguments)?)
    }

    /// A tool's whole reply, with its text.
    pub fn reply(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// The `data` of a writing tool's reply.
    pub fn data(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        Ok(self.call(tool, arguments)?["result"]["data"].take())
    }

    /// The `workRef` of a file or folder.
    pub fn resolve(&mut self, source: &Path) -> Result<Value> {
        Ok(self.data("writing_resolve", json!({"sourcePath": source}))?["workRef"].take())
    }

    /// The number of results of a `writing_explore` call with default limits.
    pub fn explore(&mut self, work: &Value, operation: &str, query: &str) -> Result<usize> {
        let arguments = json!({"workRef": work, "operation": operation, "query": query});
        let data = self.data("writing_explore", arguments)?;
        Ok(data["results"].as_array().context("a reply without results")?.len())
    }

    /// The most memory that the server has had resident. `None` where there is no `/proc`.
    pub fn peak_bytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).ok()?;
        Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? << 10)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        self.send(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        )?;
        loop {
            let mut line = String::new();
            ensure!(self.output.read_line(&mut line)? > 0, "the server ended during {method}");
            let mut message: Value = serde_json::from_str(&line)?;
            if message["id"] == self.last_id {
                ensure!(message["error"].is_null(), "{method} failed: {}", message["error"]);
                return Ok(message["result"].take());
            }
        }
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        let line = format!("{message}\n");
        Ok(self.input.write_all(line.as_bytes())?)
    }
}

/// The structured content of the result of a call of `tool`.
pub fn content(tool: &str, mut result: Value) -> Result<Value> {
    ensure!(
        result.is_object() && result["isError"] != true,
        "{tool} failed: {}",
        result["content"]
    );
    Ok(result["structuredContent"].take())
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
