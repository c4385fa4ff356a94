//! The activity feed: a vault's audit trail as server-sent events.
//!
//! It follows the trail's file, so it also shows what other processes write.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures::{Stream, StreamExt, stream};
use inkdex_library::Vault;
use inkdex_library::wiki::{Entry, EntryId};
use serde_json::json;
use tokio::sync::OwnedSemaphorePermit;

use super::guard::Refusal;
use super::{LogLine, Team};
use crate::http::header_text;

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// How many past writes a new subscriber gets first.
const BACKLOG: usize = 20;
const BATCH: usize = 100;
const LAST_EVENT_ID: &str = "last-event-id";

struct Feed {
    team: Arc<Team>,
    /// The token is checked again at each look, so that the feed ends when the token does.
    headers: HeaderMap,
    vault: Arc<Vault>,
    /// The last entry that the subscriber has, if known.
    last: Option<EntryId>,
    _place: OwnedSemaphorePermit,
}

pub(super) async fn subscribe(
    State(team): State<Arc<Team>>,
    name: Option<Path<String>>,
    line: Option<Extension<Arc<LogLine>>>,
    headers: HeaderMap,
) -> Result<Sse<impl Stream<Item = Result<Event, Infallible>>>, Refusal> {
    let server = team.server_for(&headers, line.map(|Extension(line)| line))?;
    let vault = server.access.vaults.pick(name.as_ref().map(|name| name.as_str()));
    let vault = Arc::clone(vault.map_err(|_| Refusal::NoSuchVault)?);
    let place = Arc::clone(&team.feeds).try_acquire_owned().map_err(|_| Refusal::Busy)?;
    let last = header_text(&headers, LAST_EVENT_ID).and_then(|id| id.parse().ok()).map(EntryId);
    let batches = stream::unfold(Feed { team, headers, vault, last, _place: place }, Feed::next);
    // The comment sends the response's head at once, whether or not anything has happened.
    let events =
        stream::iter([Event::default().comment("open")]).chain(batches.flat_map(stream::iter));
    Ok(Sse::new(events.map(Ok)).keep_alive(KeepAlive::default()))
}

impl Feed {
    /// Waits for more writes. `None` ends the feed.
    async fn next(mut self) -> Option<(Vec<Event>, Self)> {
        loop {
            let events;
            (events, self) =
                tokio::task::spawn_blocking(move || Some((self.look()?, self))).await.ok()??;
            if !events.is_empty() {
                return Some((events, self));
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    fn look(&mut self) -> Option<Vec<Event>> {
        self.team.server_for(&self.headers, None).ok()?;
        let wiki = self.vault.session(&(), None).wiki().ok()?;
        let mut latest = wiki.trail().newest_first().ok()?.map_while(Result::ok).peekable();
        let entries = match (self.last, latest.peek().map(|entry| entry.id)) {
            (Some(last), Some(newest)) if last <= newest => {
                wiki.trail().after(Some(last), BATCH).ok()?
            }
            // An id past the end is from a trail that has since been deleted.
            _ => latest.take(BACKLOG).collect::<Vec<_>>().into_iter().rev().collect(),
        };
        self.last = entries.last().map(|entry| entry.id).or(self.last);
        Some(entries.iter().map(|entry| self.event(entry)).collect())
    }

    fn event(&self, entry: &Entry) -> Event {
        let mut data = json!(entry);
        data["vault"] = self.vault.name().into();
        Event::default().id(entry.id.0.to_string()).data(data.to_string())
    }
}
