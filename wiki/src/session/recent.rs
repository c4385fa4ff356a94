//! What has changed lately, by the disk and by the audit trail.

use std::cmp::Reverse;

use foldhash::HashMap;
use inkdex_query::QueryError;
use inkdex_text::natural_cmp;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::reply::Listing;
use super::{Naming, Session, VaultView, cursor, find};
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::history::journal::{self, Step};
use crate::history::merge::unified_diff;
use crate::history::trail::{Action, Entry, EntryId};
use crate::session::cursor::Window;
use crate::session::reply::{Paged, Reply};

/// How many of each note's writes are shown, unless the call is about one note.
const WRITES_SHOWN: usize = 5;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RecentNote {
    pub path: String,
    /// Absent for a note that is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub modified: String,
    /// Newest first. A change made in an editor has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<LoggedWrite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_writes: Option<usize>,
}

/// What one write did to one note.
#[derive(Clone, Debug, Serialize)]
pub struct LoggedWrite {
    #[serde(flatten)]
    pub write: WriteSummary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The hashes before and after. A folder or an attachment has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

/// Which write it is, and who made it when.
#[derive(Clone, Debug, Serialize)]
pub struct WriteSummary {
    #[serde(skip)]
    id: EntryId,
    write: String,
    time: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    action: Action,
}

/// One write, with a page of its diffs.
#[derive(Clone, Debug, Serialize)]
pub struct WriteDiff {
    #[serde(flatten)]
    pub write: WriteSummary,
    #[serde(flatten)]
    pub notes: Paged<FileDiff>,
}

/// What a write does to one file.
#[derive(Clone, Debug, Serialize)]
pub struct FileDiff {
    /// The file.
    pub path: String,
    /// Where it was, if it moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The lines that change, as a unified diff.
    pub diff: String,
}

impl WriteSummary {
    fn of(entry: &Entry) -> Self {
        let (time, author) = (format!("{:.0}", entry.time), entry.author.clone());
        Self { id: entry.id, write: entry.name(), time, author, action: entry.action }
    }
}

impl std::fmt::Display for WriteSummary {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}  {}  ", self.write, self.time)?;
        self.action.serialize(&mut *formatter)?;
        self.author.iter().try_for_each(|author| write!(formatter, " by {author}"))
    }
}

impl FileDiff {
    pub(super) fn of(step: &Step, wiki: &Wiki) -> Self {
        let [old, new] = [&step.before, &step.after]
            .map(|side| wiki.parse(&step.path, side.clone().unwrap_or_default()).page.text);
        let diff = unified_diff([step.from.as_ref().unwrap_or(&step.path), &step.path], &old, &new);
        Self { path: step.path.clone(), from: step.from.clone(), diff }
    }
}

impl Session<'_> {
    /// What the write with this id changed.
    pub fn write_diff(&self, write: &str, window: Window) -> Result<Reply<WriteDiff>, WikiError> {
        let wiki = self.wiki()?;
        let entry = wiki.entry(write)?;
        let steps = journal::steps_of(&wiki.dir, &entry)?;
        let mut steps = steps.ok_or_else(|| WikiError::WriteExpired { write: entry.name() })?;
        steps.retain(Step::is_change);
        steps.sort_by(|one, other| natural_cmp(&one.path, &other.path));
        let notes = Paged { total: Some(steps.len()), ..wiki.diffs(&steps, &entry.id.0, window)? };
        Ok(Reply::new(WriteDiff { write: WriteSummary::of(&entry), notes })
            .with(self.recovery_notices()))
    }

    /// The notes changed in the last `days`, newest first, each with its writes.
    /// With `only`, the window is on that note's writes instead of on the notes.
    pub fn recent(&self, days: u16, only: Option<&str>, window: Window) -> Listing<RecentNote> {
        let since = Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days));
        self.view(|view| {
            let only = only.map(|asked| view.wiki.relative(asked)).transpose()?;
            let only = only
                .map(|path| {
                    find(view.graph, &path, Naming::Link).map(|found| found.unwrap_or(path))
                })
                .transpose()?;
            let mut changed = view.changed_since(since)?;
            changed.retain(|(_, path, _)| only.as_ref().is_none_or(|only| only == path));
            changed.sort_unstable_by(|a, b| (Reverse(a.0), &a.1).cmp(&(Reverse(b.0), &b.1)));
            let (notes, writes) = match only {
                Some(_) => (Window::ALL, window),
                None => (window, Window::new(None, WRITES_SHOWN)),
            };
            let notes = notes
                .of_ranked("notes", &self.vault.name, changed, |(_, path, _)| cursor::id(path))?;
            let Paged { key, total, next_cursor, .. } = notes;
            let mut page = Paged { key, items: Vec::new(), total, next_cursor };
            for (modified, path, mut all) in notes.items {
                let (limit, last) =
                    (writes.limit, writes.place(&path)?.map(str::parse).transpose());
                let last = last.map_err(|_| QueryError::BadCursor)?.map(EntryId);
                all.retain(|write| last.is_none_or(|last| write.write.id < last));
                let more = all.split_off(limit.min(all.len())).len();
                if let Some(last) = all.last().filter(|_| only.is_some() && more > 0) {
                    page.next_cursor = Some(cursor::at(&path, &last.write.id.0.to_string()));
                }
                page.items.push(RecentNote {
                    title: view.graph.get(&path).map(|node| node.title.clone()),
                    modified: format!("{modified:.0}"),
                    more_writes: (more > 0).then_some(more),
                    writes: all,
                    path,
                });
            }
            Ok(Reply::new(page))
        })
    }
}

impl VaultView<'_> {
    /// Each note that the disk or the trail shows as changed, with when, and its writes.
    fn changed_since(
        &self,
        since: Timestamp,
    ) -> Result<Vec<(Timestamp, String, Vec<LoggedWrite>)>, WikiError> {
        let saved = self.graph.nodes().filter_map(|(path, node)| {
            let time = Timestamp::from_nanosecond(node.stamp.modified_ns.into()).ok()?;
            (time >= since).then(|| (path.to_string(), (time, Vec::new())))
        });
        let mut changed: HashMap<_, _> = saved.collect();
        let mut moved_to: HashMap<String, String> = HashMap::default();
        for entry in self.wiki.trail().newest_first().map_err(WikiError::io("the audit trail"))? {
            let entry = entry.map_err(WikiError::io("the audit trail"))?;
            if entry.time < since {
                break;
            }
            let write = WriteSummary::of(&entry);
            for change in entry.changes {
                let is_note = change.before.is_some() || change.after.is_some();
                let [before, after] = change.hashes().map(|hash| is_note.then(|| hash.to_owned()));
                let path = moved_to.get(&change.path).cloned().unwrap_or(change.path);
                moved_to.extend(change.from.clone().map(|from| (from, path.clone())));
                let (time, writes) = changed.entry(path).or_insert((entry.time, Vec::new()));
                *time = entry.time.max(*time);
                writes.push(LoggedWrite { write: write.clone(), from: change.from, before, after });
            }
        }
        Ok(changed.into_iter().map(|(path, (time, writes))| (time, path, writes)).collect())
    }
}
