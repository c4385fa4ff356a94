//! Whether the wiki's `search` finds the note that somebody means, in real vaults.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use crate::client::Client;
use crate::lab::Lab;
use crate::report::Table;

/// The share of all queries that must have their note in the first five.
const TARGET: f64 = 0.78;

/// A query, and the note that it is meant to find.
#[derive(Deserialize)]
struct Sought {
    vault: String,
    kind: String,
    query: String,
    note: String,
}

pub fn table(lab: &Lab, data: &Path) -> Result<Table> {
    let lines = include_str!("../../labels/notes.jsonl").lines();
    let all: Vec<Sought> = lines.map(serde_json::from_str).collect::<Result<_, _>>()?;
    let mut counts = BTreeMap::<&str, [u32; 2]>::new();
    let mut numbers = 0..;
    for of_vault in all.chunk_by(|a, b| a.vault == b.vault) {
        let mut serve = lab.inkdex(&lab.empty_folder("notes-index")?);
        let mut client =
            Client::start(serve.args(["serve", "--wiki"]).arg(data.join(&of_vault[0].vault)))?;
        for (sought, number) in of_vault.iter().zip(&mut numbers) {
            let reply = client.call("search", json!({"query": sought.query}))?;
            let hits = reply["results"].as_array().context("a reply without results")?;
            let is_found = hits.iter().any(|hit| hit["path"] == sought.note);
            let half = if number % 2 == 0 { "tuning half" } else { "held-out half" };
            for group in ["all", half, &sought.kind] {
                let [asked, found] = counts.entry(group).or_default();
                (*asked, *found) = (*asked + 1, *found + u32::from(is_found));
            }
        }
    }
    let [asked, found] = counts["all"];
    ensure!(
        f64::from(found) >= TARGET * f64::from(asked),
        "only {found} of {asked} notes are found"
    );
    let mut table = Table::new("The right note in the first five", &["Queries", "Asked", "Found"]);
    for (group, [asked, found]) in counts {
        table.row([group.to_owned(), asked.to_string(), found.to_string()]);
    }
    Ok(table)
}
