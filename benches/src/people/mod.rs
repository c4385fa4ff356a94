//! How well the rules know who is who, who speaks, and what a book tells of a person.

mod pdnc;
mod profiles;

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
    /// Questions about people, one JSON object a line, with `book`, `kind`, `question` and `evidence`.
    #[arg(long, value_name = "FILE", requires = "data")]
    questions: Option<PathBuf>,
    /// The folder that the questions' `book` paths start from.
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
    if let Some((questions, data)) = options.questions.as_ref().zip(options.data.as_ref()) {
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

    /// The results of every page of an operation with no query.
    fn list(&mut self, operation: &str) -> Result<Vec<Value>> {
        let mut call = json!({"workRef": self.work, "operation": operation, "limit": 100});
        let mut all = Vec::new();
        loop {
            let page = self.client.data("writing_explore", call.clone())?;
            all.extend_from_slice(page["results"].as_array().context("a reply without results")?);
            if page["nextCursor"].is_null() {
                return Ok(all);
            }
            call["cursor"] = page["nextCursor"].clone();
        }
    }

    /// The names of each person, the most mentioned first. A title comes before the other names.
    fn cast(&mut self) -> Result<Vec<Vec<String>>> {
        let names = |person: &Value| {
            let aliases = person["aliases"].as_array().into_iter().flatten();
            [&person["title"]]
                .into_iter()
                .chain(aliases)
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect()
        };
        Ok(self.list("entity")?.iter().map(names).collect())
    }
}

fn share(part: usize, whole: usize) -> String {
    format!("{:.3}", part as f64 / whole.max(1) as f64)
}
