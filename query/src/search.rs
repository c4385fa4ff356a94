//! `search`: ranked passages, each with an excerpt that shows the match.

mod filter;
mod first_pass;
mod marks;
mod matches;
mod parse;
mod question;
mod ranking;
mod scorer;
mod signals;
mod spelling;
mod stop_words;
mod weighed;
mod weights;

use std::ops::Range;

use inkdex_storage::{Notice, PassageIndex, Selection};
use inkdex_text::Code;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use marks::Mark;
pub(crate) use marks::{Marker, densest};
pub use parse::Query;
pub use question::{Background, Lead, Presence, Question, Subject, Topic};
pub use ranking::Ranking;
pub use scorer::Hit;
pub(crate) use spelling::forgive;
use weighed::Weighed;
pub use weights::{B, K1};

use crate::occurrences::phrase_holders;
use crate::page::Page;
use crate::scope::Scope;
use crate::view::{OpenFile, View};
use crate::{
    Aliases, Call, Exploration, ExploreRequest, Item, NoDetails, Operation, QueryError, excerpt,
};

const EXCERPT_BYTES: usize = 720;

pub(crate) fn nothing_to_match() -> Exploration {
    let message = "The query has no word, number or character to look for. Punctuation is not indexed, and `-word` only excludes: add a word.";
    Exploration {
        diagnostics: vec![Notice::new(Code::NoMatchingTerms, message)],
        ..Exploration::default()
    }
}

/// Ranked passages for the words or question in the query.
#[derive(Hash, Serialize, Deserialize, JsonSchema)]
pub struct Search {}

impl<M: Aliases> Operation<M> for Search {
    const NAME: &str = "search";
    const SUMMARY: &str = "ranks passages for words or a plain question; \"a phrase\" must match, -word \
        excludes, word* completes, tag: and path: filter, and typos are forgiven.";
    type Details = NoDetails;

    fn answer(&self, call: &Call<M>) -> Result<Exploration, QueryError> {
        let Call { view, scope, request, .. } = *call;
        search_page(view, scope, &read_query(view, scope, &request.query, call.memory)?, request)
    }
}

/// Reads a query, forgives its spelling, and adds what is known of whoever it names.
pub fn read_query(
    view: &View,
    scope: &Scope,
    text: &str,
    aliases: &impl Aliases,
) -> Result<Query, QueryError> {
    let mut query = Query::parse(text);
    forgive(&mut query, view.snapshot, &scope.passages)?;
    let words = query.text.clone();
    let mut names = aliases.aliases(view, scope, &words)?;
    let mut question = query.question.take();
    if let Some(question) = &mut question {
        let background = aliases.background(view, scope, &words, question)?;
        names.extend(background.subjects.iter().flat_map(|subject| subject.names.clone()));
        question.understand(&mut query, &words, background);
    }
    query.add_aliases(&names, |word| aliases.is_title(word));
    Ok(Query { question, ..query })
}

pub(crate) fn search_page(
    view: &View,
    scope: &Scope,
    query: &Query,
    request: &ExploreRequest,
) -> Result<Exploration, QueryError> {
    if query.terms.is_empty() {
        return Ok(nothing_to_match());
    }
    let mut page = Page::new(request)?;
    let mut ranking =
        Ranking::new(view, query, &scope.passages, page.start.result + request.limit + 1)?;

    let mut met = 0;
    while let Some(hit) = ranking.next_hit()? {
        met += 1;
        if met <= page.start.result {
            continue;
        }
        if page.is_full() {
            break;
        }
        let marks = ranking.marks(hit)?;
        if !page
            .try_push_sized(EXCERPT_BYTES, |size| hit_item(view, &ranking, hit, &marks, size))?
        {
            break;
        }
    }
    let mut answer = page.finish(met.max(ranking.at_least()?));
    answer.diagnostics.extend(ranking.notices());
    if met == 0 {
        let remedy = if query.required.is_empty() {
            "Try other words"
        } else {
            "Try it without the quotation marks"
        };
        answer.diagnostics.push(Notice::new(
            Code::NoResults,
            format!("No passage matches. {remedy}, or a wider `path`."),
        ));
    }
    Ok(answer)
}

/// The passages of `within` that have a word which the query excludes, in whatever script.
pub(crate) fn with_excluded_words(
    view: &View,
    query: &Query,
    within: &Selection,
) -> Result<Selection, QueryError> {
    let mut ranges = Vec::new();
    for term in &query.excluded_terms {
        ranges.extend_from_slice(view.snapshot.postings(term)?.select(within)?.ranges());
    }
    for word in &query.excluded_words {
        ranges.extend_from_slice(phrase_holders(view, word, within)?.ranges());
    }
    Ok(ranges.into_iter().collect())
}

/// The bare top `k` of the passages `within` by BM25, with the terms of [`Query::literal`] and no other signal.
pub fn retrieve(
    view: &View,
    query: &str,
    within: &Selection,
    k: usize,
) -> Result<Vec<Hit>, QueryError> {
    Ok(scorer::top(
        view.snapshot,
        &Weighed::new(view.snapshot, &Query::literal(query), within)?.body,
        within,
        k,
    )?)
}

fn hit_item(
    view: &View,
    ranking: &Ranking,
    hit: Hit,
    marks: &[Mark],
    size: usize,
) -> Result<Item, QueryError> {
    let (file, passage) = (view.open(hit.place.file)?, hit.place.passage);

    let core = ranking.core(hit, marks, size)?;
    let shown = shown_around(view, &file, passage, core, size)?;
    view.span_item(&file, passage, shown, marks.iter().map(|mark| mark.range.clone()), hit.score())
}

/// `core` may run on into the next passage, as a phrase can.
fn shown_around(
    view: &View,
    file: &OpenFile,
    passage: PassageIndex,
    core: Range<usize>,
    size: usize,
) -> Result<Range<usize>, QueryError> {
    let own = file.detail.passage_range(passage);
    let text =
        view.snapshot.text(&file.detail, own.start..own.end.max(own.start + core.end as u64))?;
    Ok(excerpt::around(&text, 0..text.len(), core, size))
}

/// The terms that [`crate::Engine::retrieve`] scores.
pub fn literal_terms(query: &str) -> Vec<String> {
    Query::literal(query).terms.into_iter().map(|term| term.term).collect()
}
