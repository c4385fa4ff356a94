//! An MCP client on the server's standard input and output.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use super::{assert_conforms, list, text};

/// Turns a hung server into a failed test.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Era {
    /// With `initialize` and a session.
    Legacy,
    /// With the version in each request.
    Modern,
}

impl Era {
    /// The `params` of a request of this era.
    pub fn stamp(self, mut params: Value) -> Value {
        if self == Self::Modern {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!("2026-07-28");
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        params
    }
}

pub struct Client {
    pub child: Child,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    pub tools: Vec<Value>,
    /// Whatever arrived while a reply was awaited.
    pub notifications: Vec<Value>,
    era: Era,
    messages: Receiver<String>,
    last_id: u64,
}

impl Client {
    pub fn start(mut command: Command, era: Era) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let (greeting, tools, notifications) = Default::default();
        let mut client = Self { child, greeting, tools, notifications, era, messages, last_id: 0 };
        client.greeting = match era {
            Era::Modern => client.request("server/discover", json!({}))["result"].take(),
            Era::Legacy => {
                let about = json!({"name": "tests", "version": "1"});
                let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about});
                let reply = client.request("initialize", params)["result"].take();
                client.notify("notifications/initialized", json!({}));
                reply
            }
        };
        client.tools = list(&client.request("tools/list", json!({}))["result"]["tools"]).to_vec();
        client
    }

    pub fn send_line(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request without waiting, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let params = self.era.stamp(params);
        let request =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.send_line(&request.to_string());
        self.last_id
    }

    pub fn receive(&mut self) -> Value {
        serde_json::from_str(&self.messages.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    /// The whole JSON-RPC response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        loop {
            match self.receive() {
                message if message["id"] == id => return message,
                other => self.notifications.push(other),
            }
        }
    }

    /// A tool's whole result, checked against its output schema if it has one.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut response =
            self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert!(response["result"].is_object(), "{response}");
        let result_type = (self.era == Era::Modern).then_some("complete");
        assert_eq!(response["result"]["resultType"].as_str(), result_type);
        let definition = self.tools.iter().find(|known| known["name"] == tool).unwrap();
        if let Some(schema) = definition.get("outputSchema") {
            assert_conforms(schema, &response["result"]["structuredContent"], tool);
        }
        response["result"].take()
    }

    /// What a tool that must succeed returns, out of its envelope if it has one.
    #[track_caller]
    pub fn data(&mut self, tool: &str, arguments: Value) -> Value {
        let reply = self.call(tool, arguments);
        assert_eq!(reply["isError"], false, "{reply}");
        let structured = &reply["structuredContent"];
        structured.pointer("/result/data").unwrap_or(structured).clone()
    }

    /// The error of a tool that must fail. Its code and remedy must be in the text too.
    #[track_caller]
    pub fn error(&mut self, tool: &str, arguments: Value) -> Value {
        let reply = self.call(tool, arguments);
        assert_eq!(reply["isError"], true, "{reply}");
        let structured = &reply["structuredContent"];
        let error = structured.pointer("/result/error").unwrap_or(&structured["error"]);
        let shown = text(&reply["content"][0]["text"]);
        assert!(shown.contains(text(&error["code"])) && shown.contains("recovery"), "{shown}");
        error.clone()
    }

    /// The `workRef` of a path.
    #[track_caller]
    pub fn resolve(&mut self, path: &str) -> String {
        text(&self.data("writing_resolve", json!({"sourcePath": path}))["workRef"]).to_owned()
    }

    #[track_caller]
    pub fn explore(&mut self, work: &str, operation: &str, query: &str) -> Value {
        self.data(
            "writing_explore",
            json!({"workRef": work, "operation": operation, "query": query}),
        )
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
