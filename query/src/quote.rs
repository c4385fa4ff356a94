//! `quote`: every place where some words occur, in reading order.

use std::ops::Range;

use inkdex_storage::{Notice, PassageIndex};
use inkdex_text::{Code, Phrase, Strictness};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::occurrences::Tally;
use crate::occurrences::{locate_matches, tally_matches};
use crate::page::Page;
use crate::search::search_page;
use crate::search::{Query, nothing_to_match};
use crate::view::{OpenFile, View};
use crate::{Call, Exploration, ExploreRequest, Item, NoDetails, Operation, QueryError, excerpt};

/// How much of a long line is shown around a match.
const CONTEXT_BYTES: usize = 240;
const NEAREST: usize = 3;

/// Every place where the query's text occurs.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Quote {}

impl<M> Operation<M> for Quote {
    const NAME: &str = "quote";
    const SUMMARY: &str = "finds every place where the text occurs, in reading order, across line wraps, case \
        and Chinese script.";
    const IS_IN_READING_ORDER: bool = true;
    type Details = NoDetails;

    fn answer(&self, call: &Call<M>) -> Result<Exploration, QueryError> {
        let Call { view, scope, request, .. } = *call;
        let mut page = Page::new(request)?;
        for strictness in [Strictness::Verbatim, Strictness::Fragment] {
            let Some(phrase) = Phrase::new(&request.query, strictness) else {
                return Ok(nothing_to_match());
            };
            let mut tallies = tally_matches(view, &phrase, &scope.passages)?;
            if tallies.is_empty() {
                continue;
            }
            view.layout.sort(&mut tallies, |tally| tally.place.file);
            fill_with_matches(view, &mut page, &phrase, &tallies)?;
            let mut answer = page.finish(tallies.iter().map(|tally| tally.count).sum());
            if strictness == Strictness::Fragment {
                answer.diagnostics.push(Notice::new(
                    Code::QuoteInsideWords,
                    "The text occurs only where it starts or ends inside a word.",
                ));
            }
            return Ok(answer);
        }
        let nearest =
            ExploreRequest { limit: NEAREST.min(request.limit), cursor: None, ..request.clone() };
        let ambiguous =
            search_page(view, scope, &Query::misquotation(&request.query), &nearest)?.results;
        let hint = if ambiguous.is_empty() {
            "No passage comes near it."
        } else {
            "The nearest passages are in `ambiguous`."
        };
        let diagnostics =
            vec![Notice::new(Code::NoResults, format!("The text does not occur. {hint}"))];
        Ok(Exploration { ambiguous, diagnostics, ..Exploration::default() })
    }
}

fn fill_with_matches(
    view: &View,
    page: &mut Page,
    phrase: &Phrase,
    tallies: &[Tally],
) -> Result<(), QueryError> {
    let mut before = 0;
    for tally in tallies {
        let skipped = page.start.result.saturating_sub(before);
        before += tally.count;
        if skipped >= tally.count {
            continue;
        }
        let file = view.open(tally.place.file)?;
        for found in locate_matches(view, phrase, &file, tally)?.into_iter().skip(skipped) {
            let make = |size| match_item(view, &file, tally.place.passage, found.clone(), size);
            if !page.try_push_sized(CONTEXT_BYTES, make)? || page.is_full() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Shows the lines of a match and no others, so that `startLine` is the line where it starts.
fn match_item(
    view: &View,
    file: &OpenFile,
    passage: PassageIndex,
    found: Range<usize>,
    context: usize,
) -> Result<Item, QueryError> {
    let start = file.detail.passages[passage].offset;
    let last = file.detail.passage_at(start + found.end as u64 - 1);
    let text = view.snapshot.text(&file.detail, start..file.detail.passage_range(last).end)?;
    let first_line = text[..found.start].rfind('\n').map_or(0, |at| at + 1);
    let lines = first_line..text[found.end..].find('\n').map_or(text.len(), |at| found.end + at);
    let shown = excerpt::around(&text, lines, found.clone(), found.len() + context);
    view.span_item(file, passage, shown, [found], 1.0)
}
