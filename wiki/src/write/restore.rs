//! Bringing back an earlier version of a note.
//!
//! Invariant: a caller who has not shown the note's present hash removes no line that was typed in
//! an editor, or that another author's write added.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use inkdex_formats::decode;
use jiff::Timestamp;

use crate::error::WikiError;
use crate::folder::Wiki;
use crate::hash;
use crate::hash::NO_FILE;
use crate::history::journal::{self, Step};
use crate::history::trail::{Action, Change, Entry};
use crate::note::file::NoteFile;
use crate::write::commit::{Writer, Written};
use crate::write::sight::Sight;

/// The times of this process's writes that bear no author, which nothing else tells from those of
/// a colleague's server.
static UNSIGNED_WRITES: Mutex<BTreeSet<Timestamp>> = Mutex::new(BTreeSet::new());

pub(crate) fn remember(entry: &Entry) {
    if entry.author.is_none() {
        UNSIGNED_WRITES.lock().unwrap_or_else(PoisonError::into_inner).insert(entry.time);
    }
}

impl Writer<'_> {
    /// Brings back the version with hash `wanted`, whatever rules it breaks.
    pub fn restore(
        &mut self,
        asked: &str,
        expected: Option<&str>,
        wanted: &str,
        sight: &Sight,
    ) -> Result<Written, WikiError> {
        let path = self.wiki.check_place(asked)?;
        let current = match self.wiki.read(&path) {
            Err(WikiError::NotFound { .. }) => None,
            read => Some(read?),
        };
        if let Some(file) = &current {
            self.wiki.check_writable(file)?;
            file.check_seen(expected, Some(0..file.page.text.len()))?;
        }
        let after = self.wiki.version(&path, wanted)?;
        match &current {
            Some(file) if after.as_ref() == Some(&file.bytes) => {
                return Ok(Written::unchanged(file));
            }
            None if after.is_none() => return Err(WikiError::NotFound { path }),
            // A hash that a write gave out is not that of a read.
            Some(file) if expected.is_none_or(|hash| sight.was_handed_out(self.author, hash)) => {
                let declared = self.wiki.sources.settings.encoding_of(&path);
                let restored = decode(after.as_deref().unwrap_or_default(), declared).text;
                let lines = lines_lost(&file.page.text, &restored);
                let prose = &file.page.text[file.page.body()];
                let is_seen = expected.is_some()
                    && sight.first_unseen(self.author, prose, &restored).is_none();
                if lines > 0 && !is_seen && !self.wrote_all_since(file, wanted)? {
                    return Err(WikiError::UnseenLines { path, lines });
                }
            }
            _ => {}
        }
        let step = match (current, after) {
            (Some(file), None) => self.wiki.removal(&file),
            (Some(file), after) => Step { after, ..file.step_to_itself() },
            (None, after) => {
                let mode =
                    self.wiki.history(&path)?.flatten().next().and_then(|(_, last)| last.mode);
                Step { mode, ..Step::creation(&path, after.unwrap_or_default()) }
            }
        };
        self.commit(Action::Restore, &[step])
    }

    /// Whether the caller's own writes, and nothing else, lead from version `wanted` to `file`.
    /// A caller with no name stands in for the author of the write that `wanted` belongs to.
    fn wrote_all_since(&self, file: &NoteFile, wanted: &str) -> Result<bool, WikiError> {
        let mut history = self.wiki.history(&file.path)?;
        // Newest first: `writes[n]` made `versions[n]` out of `versions[n + 1]`.
        let (mut versions, mut writes) = (vec![file.hash()], Vec::new());
        while versions.last().is_some_and(|version| version != wanted) {
            let Some((entry, change)) = history.next().transpose()? else { return Ok(false) };
            // Writes that were taken back again have left nothing.
            if let Some(at) = versions.iter().position(|version| version == change.hashes()[1]) {
                versions.truncate(at + 1);
                versions.push(change.hashes()[0].to_owned());
                writes.truncate(at);
                writes.push(entry);
            }
        }
        let maker = history.next().transpose()?.filter(|(_, change)| change.hashes()[1] == wanted);
        let named = maker.as_ref().filter(|_| wanted != NO_FILE).map(|(entry, _)| entry);
        let author = self.author.or_else(|| named.or(writes.last())?.author.as_deref());
        let unsigned = UNSIGNED_WRITES.lock().unwrap_or_else(PoisonError::into_inner);
        let is_one_hand = author.is_some()
            || writes.len() == 1
            || writes.iter().all(|write| unsigned.contains(&write.time));
        Ok(is_one_hand && writes.iter().all(|write| write.author.as_deref() == author))
    }
}

impl Wiki {
    /// The bytes that the note at `path` had, under this name or an earlier one, when its hash was
    /// `wanted`; or `None` for the time before a write made it.
    pub(crate) fn version(&self, path: &str, wanted: &str) -> Result<Option<Vec<u8>>, WikiError> {
        for logged in self.history(path)? {
            let (entry, change) = logged?;
            if wanted == NO_FILE && change.before.is_none() {
                return Ok(None);
            }
            if wanted != NO_FILE && change.hashes().contains(&wanted) {
                let steps = journal::steps_of(&self.dir, &entry)?.into_iter().flatten();
                let own = steps.filter(|step| step.path == change.path);
                let mut versions = own.flat_map(|step| [step.before, step.after]).flatten();
                if let Some(bytes) = versions.find(|bytes| hash::of_file(bytes) == wanted) {
                    return Ok(Some(bytes));
                }
            }
        }
        Err(WikiError::NoVersion { path: path.to_owned() })
    }

    /// The writes to the note at `path`, under this name or an earlier one, newest first. Each
    /// entry comes without its changes, beside the one that is this note's.
    fn history(
        &self,
        path: &str,
    ) -> Result<impl Iterator<Item = Result<(Entry, Change), WikiError>>, WikiError> {
        let mut names = vec![path.to_owned()];
        let entries = self.trail().newest_first().map_err(WikiError::io("the audit trail"))?;
        Ok(entries.filter_map(move |entry| {
            let own = entry.map_err(WikiError::io("the audit trail")).map(|mut entry| {
                let mut changes = std::mem::take(&mut entry.changes).into_iter();
                let change = changes.find(|change| names.contains(&change.path))?;
                names.extend(change.from.clone());
                Some((entry, change))
            });
            own.transpose()
        }))
    }
}

/// How many lines of text `old` has that `new` lacks.
fn lines_lost(old: &str, new: &str) -> usize {
    let mut surplus: HashMap<&str, isize> = HashMap::new();
    for (text, sign) in [(old, 1), (new, -1)] {
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            *surplus.entry(line).or_default() += sign;
        }
    }
    surplus.into_values().filter_map(|count| usize::try_from(count).ok()).sum()
}
