//! How well the rules know who is who, who speaks, and what a book tells of a person.

mod leads;
mod litbank;
mod pdnc;
mod plainness;
mod profiles;
mod speakers;
mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::client::Client;
use crate::lab::{Lab, LabOptions};

#[derive(clap::Args)]
pub struct Options {
    /// Folders of the Project Dialogism Novel Corpus, one for each novel.
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    pdnc: Vec<PathBuf>,
    /// LitBank's repository, whose quotations are looked for in the books of `novels-en/litbank`.
    #[arg(long, value_name = "FOLDER", requires = "data")]
    litbank: Option<PathBuf>,
    /// The `dataset` folder of the World of Plainness set of Chinese speakers.
    #[arg(long, value_name = "FOLDER")]
    plainness: Option<PathBuf>,
    /// Measure the leads of the books in `labels/leads.jsonl`.
    #[arg(long, requires = "data")]
    leads: bool,
    /// Questions about people, one JSON object a line, with `book`, `kind`, `question` and `evidence`.
    #[arg(long, value_name = "FILE", requires = "data")]
    questions: Option<PathBuf>,
    /// The folder that the books' paths start from.
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    #[command(flatten)]
    lab: LabOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    if !options.pdnc.is_empty() {
        println!("{}", pdnc::table(&lab, &options.pdnc)?);
    }
    if let Some(dataset) = &options.plainness {
        println!("{}", plainness::table(&lab, dataset)?);
    }
    let Some(data) = &options.data else { return Ok(()) };
    if options.leads {
        println!("{}", leads::table(&lab, data)?);
    }
    if let Some(labels) = &options.litbank {
        println!("{}", litbank::table(&lab, labels, &data.join("novels-en/litbank"))?);
    }
    if let Some(questions) = &options.questions {
        println!("{}", profiles::table(&lab, questions, data)?);
    }
    Ok(())
}

/// A book, behind a server of its own.
struct Served {
    client: Client,
    work: Value,
}

impl Served {
    fn open(lab: &Lab, book: &Path) -> Result<Self> {
        let book = std::path::absolute(book)?;
        let root = book.parent().context("a book in no folder")?;
        let mut client =
            Client::start(lab.inkdex(&lab.empty_folder("people-index")?).arg("serve").arg(root))?;
        Ok(Self { work: client.resolve(&book)?, client })
    }

    /// The results of every page of a call.
    fn list(&mut self, call: Value) -> Result<Vec<Value>> {
        self.list_while(call, |_| true)
    }

    /// The same, up to the first page whose last result is not wanted.
    fn list_while(
        &mut self,
        mut call: Value,
        is_wanted: impl Fn(&Value) -> bool,
    ) -> Result<Vec<Value>> {
        (call["workRef"], call["limit"]) = (self.work.clone(), 100.into());
        let mut all = Vec::new();
        loop {
            let page = self.client.data("writing_explore", call.clone())?;
            all.extend_from_slice(page["results"].as_array().context("a reply without results")?);
            if page["nextCursor"].is_null() || !all.last().is_some_and(&is_wanted) {
                return Ok(all);
            }
            call["cursor"] = page["nextCursor"].clone();
        }
    }

    /// The names of each person, the most mentioned first.
    fn cast(&mut self) -> Result<Vec<Vec<String>>> {
        Ok(self.list(json!({"operation": "entity"}))?.iter().map(names_of).collect())
    }
}

/// An entry's title, and then its other names.
fn names_of(entry: &Value) -> Vec<String> {
    let names =
        [&entry["title"]].into_iter().chain(entry["aliases"].as_array().into_iter().flatten());
    names.filter_map(Value::as_str).map(str::to_owned).collect()
}

fn share(part: usize, whole: usize) -> String {
    format!("{:.3}", part as f64 / whole.max(1) as f64)
}

/// A name in lower case, with single spaces, and without full stops or "the".
fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace('.', "").replace('’', "'");
    let words = name.split_whitespace().skip_while(|&word| word == "the");
    words.collect::<Vec<_>>().join(" ")
}
