//! How often the first page of a person's profile shows the answer to a question about them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::{Served, share};
use crate::lab::Lab;
use crate::report::Table;

const KINDS: [&str; 4] = ["looks", "fact", "kin", "fate"];
const BUDGET_TOKENS: usize = 600;

#[derive(Deserialize)]
struct Question {
    book: PathBuf,
    kind: String,
    question: String,
    /// The answer is shown if an excerpt holds any one of these, white space aside.
    evidence: Vec<String>,
}

/// The title of the person whom a question names first, by the longest name there.
fn subject<'a>(question: &str, cast: &'a [Vec<String>]) -> Option<&'a str> {
    let places = cast.iter().flat_map(|names| {
        names.iter().filter_map(move |name| {
            let at = question.find(name.as_str())?;
            let goes_on =
                question[at + name.len()..].starts_with(|c: char| c.is_ascii_alphabetic());
            (!goes_on).then(|| ((at, Reverse(name.len())), names[0].as_str()))
        })
    });
    places.min_by_key(|&(place, _)| place).map(|(_, title)| title)
}

pub fn table(lab: &Lab, questions: &Path, data: &Path) -> Result<Table> {
    let mut by_book: BTreeMap<PathBuf, Vec<Question>> = BTreeMap::new();
    for line in fs::read_to_string(questions)?.lines() {
        let question: Question = serde_json::from_str(line)?;
        by_book.entry(question.book.clone()).or_default().push(question);
    }
    let packed = |text: &str| text.split_whitespace().collect::<String>();
    let mut tallies = [[0, 0]; KINDS.len()];
    for (book, questions) in by_book {
        let mut served = Served::open(lab, &data.join(book))?;
        let cast = served.cast()?;
        for question in questions {
            let Some(kind) = KINDS.iter().position(|&kind| kind == question.kind) else { continue };
            tallies[kind][1] += 1;
            let Some(name) = subject(&question.question, &cast) else { continue };
            let call = json!({"workRef": served.work, "operation": "profile", "query": name, "limit": 100, "budgetTokens": BUDGET_TOKENS});
            let page = served.client.data("writing_explore", call)?;
            let items = page["results"].as_array().into_iter().flatten();
            let mut excerpts =
                items.filter_map(|item| item["evidence"]["excerpt"].as_str()).map(packed);
            let is_shown = excerpts
                .any(|excerpt| question.evidence.iter().any(|it| excerpt.contains(&packed(it))));
            tallies[kind][0] += usize::from(is_shown);
        }
    }
    let mut table = Table::new("Profiles", &["Kind", "Questions", "Answer shown"]);
    let all = [0, 1].map(|at| tallies.iter().map(|tally| tally[at]).sum());
    for (kind, [shown, asked]) in KINDS.into_iter().zip(tallies).chain([("all", all)]) {
        table.row([kind.to_owned(), asked.to_string(), share(shown, asked)]);
    }
    Ok(table)
}
