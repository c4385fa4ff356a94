//! Whether `search` and a packet show the answers to writers' questions, and what a packet costs.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use inkdex_query::Tokenizer;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::Client;
use crate::lab::{Lab, LabOptions};
use crate::report::Table;

const BUDGET: usize = 2_000;

#[derive(clap::Args)]
pub struct Options {
    /// The folder that the questions' books are in.
    data: PathBuf,
    /// Files of questions, a line each: {"book", "question", "evidence": [any one of these answers]}.
    #[arg(required = true)]
    sets: Vec<PathBuf>,
    #[command(flatten)]
    lab: LabOptions,
}

#[derive(Deserialize)]
struct Question {
    book: String,
    question: String,
    evidence: Vec<String>,
}

impl Question {
    fn is_answered_in(&self, items: &Value) -> bool {
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        excerpts(items)
            .map(bare)
            .any(|shown| self.evidence.iter().any(|it| shown.contains(&bare(it))))
    }
}

fn excerpts(items: &Value) -> impl Iterator<Item = &str> {
    items.as_array().into_iter().flatten().filter_map(|item| item["evidence"]["excerpt"].as_str())
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let indexes = lab.empty_folder("questions-index")?;
    let mut serve = lab.inkdex(&indexes);
    let mut client = Client::start(serve.args(["serve", "--brief"]).arg(&options.data))?;
    let columns =
        ["Set", "Questions", "First five", "Packet", "Text / evidence", "Brief / evidence"];
    let mut table = Table::new("Questions that are answered", &columns);
    for set in &options.sets {
        let lines =
            fs::read_to_string(set).with_context(|| format!("cannot read {}", set.display()))?;
        let [mut asked, mut in_hits, mut in_packet, mut evidence, mut text, mut brief] = [0; 6];
        for line in lines.lines() {
            let question: Question = serde_json::from_str(line)?;
            let book = options.data.join(&question.book);
            lab.embed(&book, &indexes)?;
            let work = client.resolve(&book)?;
            let search = json!({"workRef": work, "operation": "search", "query": question.question, "limit": 5});
            in_hits += usize::from(
                question.is_answered_in(&client.data("writing_explore", search)?["results"]),
            );
            let context =
                json!({"workRef": work, "query": question.question, "budgetTokens": BUDGET});
            let reply = client.reply("writing_context", context)?;
            let blocks = &reply["structuredContent"]["result"]["data"]["blocks"];
            in_packet += usize::from(question.is_answered_in(blocks));
            let count = |text: &str| Tokenizer::O200k.count(text);
            evidence += excerpts(blocks).map(count).sum::<usize>();
            text += count(reply["content"][0]["text"].as_str().unwrap_or_default());
            brief += count(&reply["structuredContent"].to_string());
            asked += 1;
        }
        anyhow::ensure!(evidence > 0, "no packet for {} has any evidence", set.display());
        let shares = [(in_hits, asked), (in_packet, asked), (text, evidence), (brief, evidence)];
        let shares = shares.map(|(part, whole)| format!("{:.2}", part as f64 / whole as f64));
        table.row([set.display().to_string(), asked.to_string()].into_iter().chain(shares));
    }
    println!("{table}");
    Ok(())
}
