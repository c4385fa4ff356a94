//! Writes that survive a crash, and the versions that they replace.
//!
//! A write first stores one durable record of every note it touches, before and after, as
//! `.inkdex/journal`. It then changes the notes, logs itself in the trail, and files the record
//! under `.inkdex/versions/DAY/`. A journal that is still there when the lock is next taken
//! belongs to a dead writer and is replayed; every step is harmless to repeat.

use std::io;

use cap_std::fs::{Dir, DirBuilder, OpenOptions};
use inkdex_storage::Notice;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use crate::disk::{self, optional};
use crate::trail::{Action, Change, Entry, FORMAT, Trail};
use crate::{NO_FILE, WikiError, hash, path};

const HOME: &str = ".inkdex";
const JOURNAL: &str = ".inkdex/journal";
const LOCK: &str = ".inkdex/lock";
const VERSIONS: &str = ".inkdex/versions";

/// One note's part in a write. `None` stands for no file.
#[derive(Clone, Debug)]
pub struct Step {
    pub path: String,
    /// Where the note is now, if it moves.
    pub from: Option<String>,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// The right to write to a vault, against other threads and processes. It dies with its holder.
pub struct Journal<'a> {
    root: &'a Dir,
    _lock: std::fs::File,
}

pub struct Recovered {
    pub entry: Entry,
    pub notice: Notice,
}

impl<'a> Journal<'a> {
    pub fn is_pending(root: &Dir) -> bool {
        root.exists(JOURNAL)
    }

    pub fn lock(root: &'a Dir) -> io::Result<Self> {
        let mut private = DirBuilder::new();
        #[cfg(unix)]
        cap_std::fs::DirBuilderExt::mode(&mut private, 0o700);
        // The lock's file is made last, so that a start which was cut short is made again.
        if !root.exists(LOCK) {
            root.create_dir_with(HOME, private.recursive(true))?;
            root.write(".inkdex/.gitignore", "*\n")?;
        }
        let lock = root.open_with(LOCK, OpenOptions::new().write(true).create(true))?.into_std();
        lock.lock()?;
        Ok(Self { root, _lock: lock })
    }

    /// Takes all the steps or none.
    pub fn commit(
        &self,
        action: Action,
        author: Option<&str>,
        steps: &[Step],
    ) -> Result<Entry, WikiError> {
        let entry = self.begin(action, author, steps).map_err(|error| {
            // It may be in place though it could not be synced, and must not be replayed.
            _ = self.root.remove_file(JOURNAL);
            WikiError::io(JOURNAL)(error)
        })?;
        let outcome = steps
            .iter()
            .try_for_each(|step| self.take(step))
            .and_then(|()| self.finish(&entry).map_err(WikiError::io(HOME)));
        match outcome {
            Ok(()) => Ok(entry),
            Err(error) if self.undo(&entry, steps).is_ok() => Err(error),
            Err(error) => Err(WikiError::Unfinished(Box::new(error))),
        }
    }

    /// Finishes the write of a dead writer, or undoes it if that fails.
    pub fn recover(&self) -> Result<Option<Recovered>, WikiError> {
        let Some((mut entry, steps)) = load(self.root, JOURNAL)? else { return Ok(None) };
        // A journal can arrive with a cloned vault, so it gets no more trust than a caller.
        for written in entry.paths() {
            path::check_real(self.root, written)?;
        }
        if Trail(self.root).has_moved_on(&entry).map_err(WikiError::io(HOME))? {
            // A backup or a sync brought it back. Replaying it would cut the trail back to its day.
            return disk::remove(self.root, JOURNAL).map(|()| None).map_err(WikiError::io(JOURNAL));
        }
        let mut edited = Vec::new();
        let outcome = steps.iter().try_for_each(|step| match self.take(step) {
            Err(WikiError::Stale { path }) => {
                edited.push(path);
                Ok(())
            }
            taken => taken,
        });
        entry.changes.retain(|change| !edited.contains(&change.path));
        let message = match outcome.and_then(|()| self.finish(&entry).map_err(WikiError::io(HOME)))
        {
            Ok(()) if edited.is_empty() => "An interrupted write was finished.".to_owned(),
            Ok(()) => format!(
                "An interrupted write was finished, except in notes edited since: {}.",
                edited.join(", ")
            ),
            Err(error) => {
                self.undo(&entry, &steps)?;
                entry.changes.clear();
                format!("An interrupted write was undone: {error}.")
            }
        };
        Ok(Some(Recovered { entry, notice: Notice::new("WRITE_RECOVERED", message) }))
    }

    /// Drops the versions of days that ended more than `days` ago.
    pub fn prune(&self, days: u16) -> io::Result<()> {
        let oldest = day(Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days)));
        let versions = self.root.open_dir(VERSIONS)?;
        for folder in versions.entries()? {
            let name = folder?.file_name();
            // A file manager may have left a file of its own here.
            if name < *oldest && name.to_string_lossy().parse::<Date>().is_ok() {
                versions.remove_dir_all(name)?;
            }
        }
        Ok(())
    }

    fn begin(&self, action: Action, author: Option<&str>, steps: &[Step]) -> io::Result<Entry> {
        let changes = steps.iter().map(|step| Change {
            path: step.path.clone(),
            from: step.from.clone(),
            before: step.before.as_deref().map(hash::of_file),
            after: step.after.as_deref().map(hash::of_file),
        });
        let entry = Entry {
            format: FORMAT,
            id: Trail(self.root).next_id()?,
            time: Timestamp::now(),
            author: author.map(str::to_owned),
            action,
            changes: changes.collect(),
        };
        let contents: Vec<_> = steps.iter().map(|step| [&step.before, &step.after]).collect();
        let contents = postcard::to_stdvec(&contents).map_err(io::Error::other)?;
        let mut record = serde_json::to_vec(&entry)?;
        record.push(b'\n');
        record.extend(lz4_flex::block::compress_prepend_size(&contents));
        disk::create(self.root, JOURNAL, &record)?;
        Ok(entry)
    }

    /// Leaves alone, as stale, a file that is in neither of the step's two states.
    fn take(&self, step: &Step) -> Result<(), WikiError> {
        let Step { path, from, before, after } = step;
        let failed = WikiError::io(path);
        if let Some(from) = from
            && self.root.exists(from)
            // Where the disk ignores case, a change of case finds the note itself in its way.
            && (!self.root.exists(path) || path::is_same_file(self.root, from, path))
        {
            disk::rename(self.root, from, path).map_err(&failed)?;
        }
        let current = optional(self.root.read(path)).map_err(&failed)?;
        let is_taken = match (before, after) {
            _ if current == *after => disk::remove_scratch(self.root, path).map(|()| true),
            _ if current != *before => disk::remove_scratch(self.root, path).map(|()| false),
            (Some(before), Some(after)) => disk::replace(self.root, path, before, after),
            (None, Some(after)) => disk::create(self.root, path, after).map(|()| true),
            (_, None) => disk::remove(self.root, path).map(|()| true),
        };
        if is_taken.map_err(failed)? {
            Ok(())
        } else {
            Err(WikiError::Stale { path: path.clone() })
        }
    }

    fn finish(&self, entry: &Entry) -> io::Result<()> {
        Trail(self.root).record(entry)?;
        self.root.create_dir_all(format!("{VERSIONS}/{}", day(entry.time)))?;
        self.root.rename(JOURNAL, self.root, record_path(entry))
    }

    fn undo(&self, entry: &Entry, steps: &[Step]) -> Result<(), WikiError> {
        for step in steps.iter().rev().cloned() {
            let (path, from) = match step.from {
                Some(origin) => (origin, Some(step.path)),
                None => (step.path, None),
            };
            match self.take(&Step { path, from, before: step.after, after: step.before }) {
                Ok(()) | Err(WikiError::Stale { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        let dropped =
            Trail(self.root).cut(entry.id).and_then(|()| disk::remove(self.root, JOURNAL));
        dropped.map_err(WikiError::io(JOURNAL))
    }
}

/// The bytes that the note at `path` had, under this name or an earlier one, when its hash was
/// `wanted`; or `None` for the time before a write made it.
pub fn version(root: &Dir, path: &str, wanted: &str) -> Result<Option<Vec<u8>>, WikiError> {
    let mut names = vec![path.to_owned()];
    for entry in Trail(root).newest_first().map_err(WikiError::io(HOME))? {
        let entry = entry.map_err(WikiError::io(HOME))?;
        let Some(change) = entry.changes.iter().find(|change| names.contains(&change.path)) else {
            continue;
        };
        names.extend(change.from.clone());
        if change.before.is_none() && wanted == NO_FILE {
            return Ok(None);
        }
        if [&change.before, &change.after].iter().any(|hash| hash.as_deref() == Some(wanted)) {
            let steps = load(root, &record_path(&entry))?.into_iter().flat_map(|(_, steps)| steps);
            let own = steps.filter(|step| step.path == change.path);
            let mut versions = own.flat_map(|step| [step.before, step.after]).flatten();
            if let Some(bytes) = versions.find(|bytes| hash::of_file(bytes) == wanted) {
                return Ok(Some(bytes));
            }
        }
    }
    Err(WikiError::NoVersion { path: path.to_owned() })
}

fn day(time: Timestamp) -> String {
    time.strftime("%F").to_string()
}

fn record_path(entry: &Entry) -> String {
    format!("{VERSIONS}/{}/{}", day(entry.time), entry.id.0)
}

fn load(root: &Dir, record: &str) -> Result<Option<(Entry, Vec<Step>)>, WikiError> {
    let Some(bytes) = optional(root.read(record)).map_err(WikiError::io(record))? else {
        return Ok(None);
    };
    parse(&bytes).map(Some).ok_or_else(|| WikiError::UnreadableRecord { path: record.to_owned() })
}

fn parse(record: &[u8]) -> Option<(Entry, Vec<Step>)> {
    let (head, contents) = record.split_at(record.iter().position(|&byte| byte == b'\n')? + 1);
    let entry = serde_json::from_slice(head).ok().filter(|entry: &Entry| entry.format == FORMAT)?;
    let contents = lz4_flex::block::decompress_size_prepended(contents).ok()?;
    let contents: Vec<[Option<Vec<u8>>; 2]> = postcard::from_bytes(&contents).ok()?;
    let steps = entry.changes.iter().cloned().zip(contents);
    let steps = steps
        .map(|(Change { path, from, .. }, [before, after])| Step { path, from, before, after })
        .collect();
    Some((entry, steps))
}

#[cfg(test)]
mod tests;
