//! The three ways to reach Inkdex, behind one way to take a step.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::inputs::Kind;
use crate::client::{self, Client};
use crate::http::{self, Connection, Server};
use crate::lab::Lab;
use crate::subject::Subject;

/// In a tool's arguments, stands for the hash that the job's first step returned.
pub const FIRST_HASH: &str = "<hash>";

pub enum Step {
    /// The same question as a command's arguments and as a tool's, where it can be put that way.
    Ask { command: Option<Vec<String>>, tool: Option<(&'static str, Value)> },
    /// Adds a paragraph to a file, as an editor would.
    Append(PathBuf),
}

pub enum Interface<'a> {
    CommandLine(&'a Lab, &'a Path),
    Stdio(Client),
    Http { connection: Connection, _server: Server },
}

type Open = for<'a> fn(&'a Lab, &'a Subject, Kind) -> Result<Interface<'a>>;

impl Interface<'_> {
    pub const ALL: [Open; 3] = [
        |lab, subject, _| Ok(Interface::CommandLine(lab, &subject.indexes)),
        |lab, subject, kind| Interface::stdio(lab, &subject.indexes, &subject.corpus, kind),
        |lab, Subject { indexes, corpus, .. }, kind| {
            let server = Server::start(lab, indexes, |serve| serving(serve, corpus, kind))?;
            Ok(Interface::Http { connection: server.connect(), _server: server })
        },
    ];

    pub fn stdio(lab: &Lab, indexes: &Path, work: &Path, kind: Kind) -> Result<Self> {
        Ok(Self::Stdio(Client::start(serving(lab.inkdex(indexes).arg("serve"), work, kind))?))
    }

    pub fn offers(&self, step: &Step) -> bool {
        match (self, step) {
            (Self::CommandLine(..), Step::Ask { command, .. }) => command.is_some(),
            (_, Step::Ask { tool, .. }) => tool.is_some(),
            (_, Step::Append(_)) => true,
        }
    }

    /// Returns how many results the steps found in all.
    pub fn take(&mut self, steps: &[Step]) -> Result<usize> {
        let (mut results, mut first_hash) = (0, None);
        for step in steps {
            let reply = match (&*self, step) {
                (_, Step::Append(file)) => {
                    OpenOptions::new().append(true).open(file)?.write_all(b"\nOne line more.\n")?;
                    continue;
                }
                (Self::CommandLine(lab, indexes), Step::Ask { command: Some(command), .. }) => {
                    run(lab.inkdex(indexes).args(command))?
                }
                (_, Step::Ask { tool: Some((tool, arguments)), .. }) => {
                    let mut arguments = arguments.clone();
                    if arguments["hash"] == FIRST_HASH {
                        arguments["hash"] = first_hash.clone().unwrap_or_default();
                    }
                    self.call(tool, &arguments)?
                }
                _ => bail!("this interface does not offer the step"),
            };
            results += count(&reply);
            first_hash.get_or_insert_with(|| reply["hash"].clone());
        }
        Ok(results)
    }

    /// A wiki tool's reply, or the `data` of a writing tool's.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        let mut reply = match self {
            Self::CommandLine(..) => bail!("{tool} is a tool, not a command"),
            Self::Stdio(client) => client.call(tool, arguments.clone())?,
            Self::Http { connection, .. } => {
                let reply = connection.post(&http::tool_call(tool, arguments))?;
                client::content(tool, serde_json::from_str::<Value>(&reply)?["result"].take())?
            }
        };
        Ok(reply.pointer_mut("/result/data").map(Value::take).unwrap_or(reply))
    }
}

fn serving<'a>(serve: &'a mut Command, work: &Path, kind: Kind) -> &'a mut Command {
    serve.args(["--wait", "600"]).arg(work);
    if kind.is_vault() { serve.arg("--wiki").arg(work) } else { serve }
}

/// What a command printed, if that is JSON.
fn run(command: &mut Command) -> Result<Value> {
    let output = command.output()?;
    let printed = serde_json::from_slice(&output.stdout).unwrap_or(Value::Null);
    // `wiki lint` exits with 1 on findings.
    let is_done = output.status.success() || !printed["notes"].is_null();
    ensure!(is_done, "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(printed)
}

/// A reply's own total if it has one, else the length of its list, else 1.
fn count(reply: &Value) -> usize {
    let totals = ["/metrics/candidateCount", "/total", "/stats/spans", "/notes"];
    let lists = ["/blocks", "/results", "/backlinks", "/problems", "/splits"];
    let total = totals.iter().find_map(|key| Some(reply.pointer(key)?.as_u64()? as usize));
    total.or(lists.iter().find_map(|key| Some(reply.pointer(key)?.as_array()?.len()))).unwrap_or(1)
}
