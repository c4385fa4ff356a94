//! Search over one vault or all, in a reply that keeps to its budget.

use std::cmp::Reverse;

use inkdex_query::{Hit, NoteFilter, NoteHit, NoteHits, SNIPPET_SIZES};
use inkdex_storage::Notice;
use inkdex_text::{Code, estimate_tokens, o200k_tokens};
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::{Session, cursor};
use crate::error::WikiError;
use crate::filter::Filter;
use crate::session::cursor::Window;
use crate::session::reply::{Paged, Reply};

/// The default budget, for five hits or fewer, and what each further hit adds to it.
const BUDGET_TOKENS: usize = 400;
const TOKENS_PER_HIT: usize = 80;
/// What the keys, lines and score of a hit take in the text of a reply; and its cursor.
const HIT_FRAME_TOKENS: usize = 28;
const REPLY_FRAME_TOKENS: usize = 15;
const NOTICE_FRAME_TOKENS: usize = 10;

/// A search of notes.
pub struct SearchRequest<'a> {
    /// Words, phrases or a question.
    pub query: String,
    /// Which notes may be found.
    pub filter: Filter,
    /// The keys of the front matter that each hit shows.
    pub fields: Vec<String>,
    /// Which hits are wanted.
    pub window: Window<'a>,
    /// The size of the whole reply. By default it follows from the limit.
    pub budget_tokens: Option<usize>,
}

/// A note that a search found.
#[derive(Clone, Debug, Serialize)]
pub struct VaultHit {
    /// The name of its vault, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vault: Option<String>,
    /// The note and its snippet.
    #[serde(flatten)]
    pub hit: NoteHit,
    /// The keys that were asked for, as far as it has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Map<String, Json>>,
}

impl Session<'_> {
    /// Ranks the notes of `vaults` together. With `names_vaults`, each hit says which it is from.
    pub fn search(
        vaults: &[Self],
        request: &SearchRequest,
        names_vaults: bool,
    ) -> Result<Reply<Paged<VaultHit>>, WikiError> {
        let attempt = || Self::search_once(vaults, request, names_vaults);
        match attempt() {
            Err(WikiError::Query(_)) if vaults.iter().any(|vault| vault.index.is_lost()) => {
                attempt()
            }
            outcome => outcome,
        }
    }

    fn search_once(
        vaults: &[Self],
        request: &SearchRequest,
        names_vaults: bool,
    ) -> Result<Reply<Paged<VaultHit>>, WikiError> {
        let SearchRequest { query, window, .. } = request;
        let (mut revisions, mut wikis) = (Vec::new(), Vec::new());
        for vault in vaults {
            let wiki = wikis.push_mut(vault.wiki()?);
            let (filter, (snapshot, mut notices)) =
                (wiki.placed(&request.filter)?, vault.revision(wiki)?);
            // The index answers the rest of a filter, so most searches need no graph.
            let needs_graph = !filter.conditions.is_empty() || filter.tasks.is_some();
            let passing = needs_graph
                .then(|| vault.view_of(wiki, &snapshot, |view| Ok(view.graph.passing(&filter))));
            let files = passing.transpose()?.map(|passing| {
                notices.extend(passing.notices);
                passing.files
            });
            let Filter { folder, tag, kind, .. } = filter;
            revisions.push((vault, (snapshot, notices), NoteFilter { folder, tag, kind, files }));
        }
        let (mut found, mut notices) = (Vec::new(), Vec::new());
        for (vault, (snapshot, of_revision), filter) in &revisions {
            found.push(NoteHits::find(
                vault.index.engine(),
                snapshot,
                query,
                filter,
                window.count_shown()?.saturating_add(window.limit).saturating_add(1),
            )?);
            notices.extend(vault.recovery_notices());
            notices.extend(of_revision.iter().cloned().chain(vault.index.left_out(snapshot)));
        }
        // A word is unmatched only if no vault has it.
        let is_shared = |notice: &&Notice| found.iter().all(|hits| hits.notices.contains(notice));
        notices
            .extend(found.iter().take(1).flat_map(|hits| &hits.notices).filter(is_shared).cloned());
        let mut ranked: Vec<_> = found
            .iter()
            .enumerate()
            .flat_map(|(vault, hits)| hits.hits.iter().map(move |&hit| (vault, hit)))
            .collect();
        ranked.sort_by_key(|(_, hit)| Reverse(hit.points));
        let name = |&(vault, hit): &(usize, Hit)| {
            cursor::id((
                &vaults[vault].vault.name,
                &revisions[vault].1.0.files()[hit.place.file].path,
            ))
        };
        let (shown, ranked) =
            window.unshown((query, vaults.len(), &request.filter), ranked, name)?;

        let budget =
            request.budget_tokens.unwrap_or(BUDGET_TOKENS.max(TOKENS_PER_HIT * window.limit));
        let told: usize =
            notices.iter().map(|notice| most_tokens(&notice.message) + NOTICE_FRAME_TOKENS).sum();
        let room = budget.saturating_sub(REPLY_FRAME_TOKENS + told);
        let show = |size| {
            let shown = ranked.iter().take(window.limit).map(|&(vault, hit)| {
                let name = names_vaults.then(|| vaults[vault].vault.name.clone());
                let (snapshot, _) = &revisions[vault].1;
                let file = &snapshot.files()[hit.place.file];
                let detail =
                    (!request.fields.is_empty()).then(|| snapshot.detail(file)).transpose()?;
                let fields = detail.and_then(|detail| {
                    wikis[vault].fields_of(&file.path, detail.note.as_ref()?, &request.fields)
                });
                Ok(VaultHit { vault: name, hit: found[vault].show(hit, size)?, fields })
            });
            shown.collect::<Result<Vec<_>, inkdex_query::QueryError>>()
        };
        let (mut items, fitting) = fit(show, room)?;
        if fitting < items.len() {
            items.truncate(fitting);
            notices.push(Notice::new(Code::BudgetReached, "Raise budget_tokens for more."));
        }
        let next_cursor = (items.len() < ranked.len())
            .then(|| shown.cursor_after(ranked[..items.len()].iter().map(name)));
        Ok(Reply::new(Paged { key: "results", items, total: None, next_cursor }).with(notices))
    }
}

/// The hits with the longest snippets that fit in `room`, or else the shortest; and how many fit.
fn fit<E>(
    show: impl Fn(usize) -> Result<Vec<VaultHit>, E>,
    room: usize,
) -> Result<(Vec<VaultHit>, usize), E> {
    let fitting = |hits: &[VaultHit], count: fn(&str) -> usize| {
        let mut left = Some(room);
        let fits = |hit: &&VaultHit| {
            left = left.and_then(|left| left.checked_sub(hit.tokens(count)));
            left.is_some()
        };
        hits.iter().take_while(fits).count()
    };
    let mut hits = Vec::new();
    for size in SNIPPET_SIZES {
        hits = show(size)?;
        let count = fitting(&hits, most_tokens);
        if count == hits.len() {
            return Ok((hits, count));
        }
    }
    // No hit is dropped on a guess, though the tokenizer takes time to load. The best is given
    // whatever the budget, so that paging always gets on.
    let count = fitting(&hits, o200k_tokens).max(1);
    Ok((hits, count))
}

impl VaultHit {
    fn tokens(&self, count: fn(&str) -> usize) -> usize {
        let NoteHit { path, title, snippet, .. } = &self.hit;
        let fields = self.fields.clone().map(|fields| Json::from(fields).to_string());
        let texts = [path, title, snippet].into_iter().chain(&self.vault).chain(&fields);
        HIT_FRAME_TOKENS + texts.map(|text| count(text)).sum::<usize>()
    }
}

/// Errs high without loading a tokenizer: paths and markup take more tokens than prose does.
fn most_tokens(text: &str) -> usize {
    let tenths = text.chars().map(|character| match character {
        ' ' => 0,
        'a'..='z' | 'A'..='Z' => 3,
        '\0'..='\u{7ff}' => 7,
        _ => 15,
    });
    tenths.sum::<usize>().div_ceil(10).max(estimate_tokens(text))
}
