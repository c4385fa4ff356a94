//! The wiki, through the real server and command line.

mod adopting;
mod colleagues;
mod cursors;
mod editing;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod editors;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod faults;
mod formatting;
mod git;
mod links;
mod manuscripts;
mod moves;
mod obsidian;
mod processes;
mod properties;
mod reading;
mod real_vaults;
mod reshaping;
mod serving;
mod undo;
mod upkeep;
#[cfg(windows)]
mod windows;
mod writing;

use serde_json::{Value, json};

use crate::common::{Client, Era, Sandbox, pluck, text};

const SCHEMA: &str =
    "# Schema\n\n## Tag Taxonomy\n\n- Places: harbour, lighthouse, open-sea\n- 天气：fog, storm\n";

/// A note that meets every rule.
fn note(title: &str, body: &str) -> String {
    format!(
        "---\ntitle: {title}\ncreated: 2020-01-02\nupdated: 2020-01-02\ntype: concept\ntags: [harbour]\n---\n\n\
         # {title}\n\nSee [[index]].\n\n{body}\n"
    )
}

fn serve(sandbox: &Sandbox, more: &[&str]) -> Client {
    Client::start(sandbox.command(&[&["serve", "--wiki", "."], more].concat()), Era::Modern)
}

/// A vault with these files, a schema and an index page, and a server on it.
fn vault(files: &[(&str, &str)]) -> (Sandbox, Client) {
    let sandbox =
        Sandbox::with_files(&[&[("SCHEMA.md", SCHEMA), ("index.md", "# Index\n")], files].concat());
    let client = serve(&sandbox, &[]);
    (sandbox, client)
}

pub fn new_note(title: &str) -> Value {
    json!({"folder": "concepts", "title": title, "body": "See [[index]].", "type": "concept", "tags": ["fog"]})
}

/// `arguments` with some replaced or added.
fn with(mut arguments: Value, changes: Value) -> Value {
    arguments.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    arguments
}

fn codes(reply: &Value) -> Vec<&str> {
    reply.get("notices").map_or_else(Vec::new, |notices| pluck(notices, "/code"))
}

impl Client {
    #[track_caller]
    fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        text(&self.error(tool, arguments)["code"]).to_owned()
    }

    /// The paths in the list `key` of a reply.
    #[track_caller]
    fn paths(&mut self, tool: &str, arguments: Value, key: &str) -> Vec<String> {
        pluck(&self.data(tool, arguments)[key], "/path").into_iter().map(String::from).collect()
    }

    #[track_caller]
    fn found(&mut self, query: &str) -> Vec<String> {
        self.paths("search", json!({"query": query}), "results")
    }

    /// Every entry of the list `key`, page after page.
    #[track_caller]
    fn all(&mut self, tool: &str, mut arguments: Value, key: &str) -> Vec<Value> {
        let mut entries = Vec::new();
        loop {
            let mut page = self.data(tool, arguments.clone());
            entries.append(page[key].as_array_mut().unwrap());
            let Some(cursor) = page.get("nextCursor") else { return entries };
            arguments["cursor"] = cursor.clone();
        }
    }

    #[track_caller]
    fn hash(&mut self, path: &str) -> Value {
        self.data("get_note", json!({"path": path}))["hash"].take()
    }
}
