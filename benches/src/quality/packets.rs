//! How often a packet holds the answer, with all of FairytaleQA joined into one book.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use inkdex_query::Tokenizer;
use serde_json::{Value, json};

use super::judged::Judged;
use crate::client::Client;
use crate::lab::Lab;
use crate::report::Table;

const BUDGETS: [usize; 2] = [1_000, 4_000];
const WAYS: [&str; 3] = ["Packet", "Top search excerpts", "Top whole passages"];

/// The tales as chapters of one file, and where in it each section and each line starts.
#[derive(Default)]
struct Book<'a> {
    text: String,
    sections: HashMap<&'a str, Range<usize>>,
    lines: Vec<usize>,
}

impl<'a> Book<'a> {
    fn join(set: &'a Judged) -> Self {
        let (mut book, mut chapters) = (Self::default(), 0);
        for tale in set.documents.chunk_by(|a, b| a.scope == b.scope) {
            chapters += 1;
            book.text += &format!("# Chapter {chapters}: {}\n\n", tale[0].title);
            for section in tale {
                let start = book.text.len();
                book.text += &section.text.split_whitespace().collect::<Vec<_>>().join(" ");
                book.sections.insert(&section.id, start..book.text.len());
                book.text += "\n\n";
            }
        }
        book.lines =
            [0].into_iter().chain(book.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        book
    }

    fn range_of(&self, item: &Value) -> Option<Range<usize>> {
        let line = self.lines[item["evidence"]["startLine"].as_u64()? as usize - 1];
        let excerpt = item["evidence"]["excerpt"].as_str()?;
        let start = line + self.text[line..].find(excerpt)?;
        Some(start..start + excerpt.len())
    }

    fn ranges(&self, items: &Value) -> Result<Vec<Range<usize>>> {
        let items = items.as_array().context("a reply without a list")?;
        items
            .iter()
            .map(|item| self.range_of(item).context("evidence that is not in the book"))
            .collect()
    }

    /// Plain filling: each in turn, if it fits.
    fn fill(&self, ranked: &[Range<usize>], mut budget: usize) -> Vec<Range<usize>> {
        let fits = |range: &&Range<usize>| {
            budget
                .checked_sub(Tokenizer::MixedCjk.count(&self.text[(*range).clone()]))
                .map(|left| budget = left)
                .is_some()
        };
        ranked.iter().filter(fits).cloned().collect()
    }
}

/// Every `step`th question is asked.
pub fn table(lab: &Lab, data: &Path, step: usize) -> Result<Table> {
    let set = Judged::load(&data.join("judged-narrative-fairytaleqa"))?;
    let (book, root) = (Book::join(&set), lab.empty_folder("tales")?);
    fs::write(root.join("tales.md"), &book.text)?;
    let mut client =
        Client::start(lab.inkdex(&lab.empty_folder("tales-index")?).arg("serve").arg(&root))?;
    let work = client.resolve(&root)?;
    let explore = |operation, query: &str| json!({"workRef": work, "operation": operation, "query": query, "limit": 40, "budgetTokens": 1_000_000});
    let (mut passages, mut call) = (HashMap::new(), explore("document", ""));
    loop {
        let page = client.data("writing_explore", call.clone())?;
        let refs =
            page["results"].as_array().into_iter().flatten().map(|item| item["ref"].to_string());
        passages.extend(refs.zip(book.ranges(&page["results"])?));
        call["cursor"] = page["nextCursor"].clone();
        if call["cursor"].is_null() {
            break;
        }
    }

    // For each budget and way: questions with any and with half of a section, and tokens used.
    let mut sums = [[[0; 3]; WAYS.len()]; BUDGETS.len()];
    let questions = set.queries.iter().step_by(step);
    for query in questions.clone() {
        let hits =
            client.data("writing_explore", explore("search", &query.text))?["results"].take();
        let excerpts = book.ranges(&hits)?;
        let whole: Vec<_> = hits
            .as_array()
            .into_iter()
            .flatten()
            .map(|hit| passages[&hit["ref"].to_string()].clone())
            .collect();
        for (budget, sums) in BUDGETS.into_iter().zip(&mut sums) {
            let packet = client.data(
                "writing_context",
                json!({"workRef": work, "query": query.text, "budgetTokens": budget}),
            )?;
            let ways = [
                book.ranges(&packet["blocks"])?,
                book.fill(&excerpts, budget),
                book.fill(&whole, budget),
            ];
            for (shown, [any, half, tokens]) in ways.iter().zip(sums) {
                let sections = set.grades[&query.id].keys().map(|id| &book.sections[id.as_str()]);
                let best = sections.map(|section| share_shown(section, shown)).fold(0.0, f64::max);
                (*any, *half) = (*any + usize::from(best > 0.0), *half + usize::from(best >= 0.5));
                *tokens += shown
                    .iter()
                    .map(|range| Tokenizer::MixedCjk.count(&book.text[range.clone()]))
                    .sum::<usize>();
            }
        }
    }
    let title = format!("Packets, {} questions", questions.len());
    let mut table = Table::new(
        title,
        &["Filled by", "Budget", "Some of the section", "Half or more of it", "Budget used"],
    );
    for (budget, sums) in BUDGETS.into_iter().zip(sums) {
        for (way, [any, half, tokens]) in WAYS.into_iter().zip(sums) {
            let mean = |sum: usize, of: usize| {
                format!("{:.3}", sum as f64 / (questions.len() * of) as f64)
            };
            table.row([
                way.into(),
                budget.to_string(),
                mean(any, 1),
                mean(half, 1),
                mean(tokens, budget),
            ]);
        }
    }
    Ok(table)
}

fn share_shown(section: &Range<usize>, shown: &[Range<usize>]) -> f64 {
    let overlaps = shown
        .iter()
        .map(|range| range.end.min(section.end).saturating_sub(range.start.max(section.start)));
    overlaps.sum::<usize>() as f64 / section.len() as f64
}
