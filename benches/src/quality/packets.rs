//! How often a packet holds the answer, and how many tokens of plain search hits do as well, with all
//! of FairytaleQA joined into one book.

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
/// A baseline is tried with budgets up to this, which holds all the hits that it is offered.
const MOST_TRIED: usize = 30_000;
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

    fn priced(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Piece> {
        let piece =
            |range: Range<usize>| (Tokenizer::MixedCjk.count(&self.text[range.clone()]), range);
        ranges.into_iter().map(piece).collect()
    }
}

/// A stretch of the book, after its cost in tokens.
type Piece = (usize, Range<usize>);

/// What one way offers for one question, best first, and the sections that answer it.
struct Offer<'a> {
    pieces: Vec<Piece>,
    sections: Vec<&'a Range<usize>>,
}

/// Takes each piece of each offer in turn, if it fits. Returns the questions for which that shows
/// some of a section, those for which it shows half or more, and the tokens used.
fn fill(offers: &[Offer], budget: usize) -> [usize; 3] {
    offers.iter().fold([0; 3], |[some, half, tokens], offer| {
        let mut left = budget;
        let fits = |piece: &&Piece| left.checked_sub(piece.0).map(|rest| left = rest).is_some();
        let shown: Vec<_> = offer.pieces.iter().filter(fits).map(|piece| piece.1.clone()).collect();
        let best = offer.sections.iter().map(|it| share_shown(it, &shown)).fold(0.0, f64::max);
        [some + usize::from(best > 0.0), half + usize::from(best >= 0.5), tokens + budget - left]
    })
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

    let (mut packets, mut baselines) = (BUDGETS.map(|_| Vec::new()), [Vec::new(), Vec::new()]);
    let questions = set.queries.iter().step_by(step);
    for query in questions.clone() {
        let sections = set.grades[&query.id].keys().map(|id| &book.sections[id.as_str()]);
        let offer =
            |ranges| Offer { pieces: book.priced(ranges), sections: sections.clone().collect() };
        let hits =
            client.data("writing_explore", explore("search", &query.text))?["results"].take();
        let whole = hits.as_array().into_iter().flatten();
        baselines[0].push(offer(book.ranges(&hits)?));
        baselines[1]
            .push(offer(whole.map(|it| passages[&it["ref"].to_string()].clone()).collect()));
        for (budget, offers) in BUDGETS.into_iter().zip(&mut packets) {
            let call = json!({"workRef": work, "query": query.text, "budgetTokens": budget});
            offers.push(offer(book.ranges(&client.data("writing_context", call)?["blocks"])?));
        }
    }
    let mut table = Table::new(
        format!("Packets, {} questions", questions.len()),
        &[
            "Filled by",
            "Budget",
            "Some of the section",
            "Half or more of it",
            "Budget used",
            "Budget to equal the packet",
        ],
    );
    for (budget, packets) in BUDGETS.into_iter().zip(&packets) {
        let [packet_some, packet_half, _] = fill(packets, budget);
        for (way, offers) in WAYS.into_iter().zip([packets, &baselines[0], &baselines[1]]) {
            let [some, half, tokens] = fill(offers, budget);
            let mean = |sum: usize, of: usize| {
                format!("{:.3}", sum as f64 / (questions.len() * of) as f64)
            };
            let equals = |&tried: &usize| {
                let [some, half, _] = fill(offers, tried);
                some >= packet_some && half >= packet_half
            };
            let needed = match way == WAYS[0] {
                true => String::new(),
                false => (0..=MOST_TRIED)
                    .step_by(100)
                    .find(equals)
                    .map_or("never".into(), |it| it.to_string()),
            };
            table.row([
                way.into(),
                budget.to_string(),
                mean(some, 1),
                mean(half, 1),
                mean(tokens, budget),
                needed,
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
