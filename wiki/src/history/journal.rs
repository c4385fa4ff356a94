//! Writes that survive a crash, and the versions that they replace.
//!
//! A write first stores one durable record of every note it touches, before and after, as
//! `.inkdex/journal`. It then changes the notes, logs itself in the trail, and files the record
//! under `.inkdex/versions/DAY/`. A journal that is still there when the lock is next taken
//! belongs to a dead writer and is replayed; every step is harmless to repeat.

use std::collections::{BTreeSet, HashSet};
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};

use cap_std::fs::{Dir, DirBuilder, OpenOptions};
use inkdex_storage::Notice;
use inkdex_text::Code;
use inkdex_text::paths::folder_of;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use crate::disk::path::Move;
use crate::disk::sharing::Sharing;
use crate::disk::swap::{self, Swap};
use crate::disk::{self, optional, path};
use crate::error::WikiError;
use crate::hash;
use crate::history::trail::{Action, Change, Entry, EntryId, FORMAT, TRAIL, Trail};

const HOME: &str = ".inkdex";
const GIT_IGNORE: &str = ".inkdex/.gitignore";
const JOURNAL: &str = ".inkdex/journal";
const LOCK: &str = ".inkdex/lock";
const VERSIONS: &str = ".inkdex/versions";

/// One file's part in a write. `None` stands for no file; but a step that moves a folder or an
/// attachment has neither side, and leaves what it holds alone.
///
/// A step that changes nothing is kept in the record, though not in the trail: it tells an undo that
/// the note was so already.
#[derive(Clone, Debug)]
pub struct Step {
    pub path: String,
    /// Where the note is now, if it moves.
    pub from: Option<String>,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The permissions that the file has whenever this step makes it or takes back its removal.
    pub mode: Option<u32>,
}

/// The right to write to a vault, against other threads and processes. It dies with its holder.
pub struct Journal<'a> {
    root: &'a Dir,
    sharing: Sharing,
    /// Files that hold an editor's save which a write found no other place for.
    pub conflict_copies: Vec<String>,
    /// Its length is 1 during a write of many files.
    lock: File,
}

/// What became of a dead writer's write.
pub struct Recovered {
    pub entry: Entry,
    /// Those that stand.
    pub steps: Vec<Step>,
    pub notice: Notice,
}

impl<'a> Journal<'a> {
    /// Whether a writer died at its work. One that is still at it holds the lock.
    pub fn is_abandoned(root: &Dir) -> bool {
        let is_held = |lock: File| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
        root.exists(JOURNAL) && !root.open(LOCK).is_ok_and(|lock| is_held(lock.into_std()))
    }

    /// Whether a writer is in the middle of changing many files.
    pub fn is_in_bulk_write(root: &Dir) -> bool {
        root.metadata(LOCK).is_ok_and(|lock| lock.len() > 0)
            && root.exists(JOURNAL)
            && !Self::is_abandoned(root)
    }

    /// Waits for other writers.
    pub fn lock(root: &'a Dir) -> io::Result<Self> {
        let sharing = Sharing::of(root, "")?;
        // The lock's file is made last, so that a start which was cut short is made again.
        let is_new = !root.exists(LOCK);
        if is_new {
            make_private_folder(root, HOME)?;
            if !root.metadata(GIT_IGNORE).is_ok_and(|file| file.len() > 0) {
                root.write(GIT_IGNORE, "*\n")?;
            }
        }
        let lock = root.open_with(LOCK, OpenOptions::new().write(true).create(true))?.into_std();
        lock.lock()?;
        let journal = Self { root, sharing, conflict_copies: Vec::new(), lock };
        if is_new || !sharing.fits(&root.metadata(HOME)?) {
            journal.share_home()?;
        }
        Ok(journal)
    }

    /// Takes all the steps or none.
    pub fn commit(
        &mut self,
        action: Action,
        author: Option<&str>,
        steps: &[Step],
        undoes: Option<EntryId>,
    ) -> Result<Entry, WikiError> {
        let mark = u64::from(swap::is_bulk(steps.len()));
        if self.lock.metadata().is_ok_and(|lock| lock.len() != mark) {
            _ = self.lock.set_len(mark);
        }
        let entry = self.begin(action, author, steps, undoes).map_err(|error| {
            // It may be in place though it could not be synced, and must not be replayed.
            _ = self.root.remove_file(JOURNAL);
            WikiError::io(JOURNAL)(error)
        })?;
        let outcome =
            self.take(steps).and_then(|()| self.finish(&entry).map_err(WikiError::io(HOME)));
        match outcome {
            Ok(()) => Ok(entry),
            Err(error) if self.roll_back(&entry, steps).is_ok() => Err(error),
            Err(error) => Err(WikiError::Unfinished(Box::new(error))),
        }
    }

    /// Finishes the write of a dead writer, or undoes it if that fails.
    pub fn recover(&mut self) -> Result<Option<Recovered>, WikiError> {
        let Some((mut entry, mut steps)) = load(self.root, JOURNAL)? else { return Ok(None) };
        check_steps(self.root, &steps)?;
        if Trail(self.root).has_moved_on(&entry).map_err(WikiError::io(HOME))? {
            // A backup or a sync brought it back. Replaying it would cut the trail back to its day.
            return self.discard().map(|()| None).map_err(WikiError::io(JOURNAL));
        }
        let outcome = self.replay(&steps).and_then(|edited| {
            entry.changes.retain(|change| !edited.contains(&change.path));
            self.finish(&entry).map(|()| edited).map_err(WikiError::io(HOME))
        });
        let message = match outcome {
            Ok(edited) if edited.is_empty() => "An interrupted write was finished.".to_owned(),
            Ok(edited) => {
                steps.retain(|step| !edited.contains(&step.path));
                let edited = Vec::from_iter(edited).join(", ");
                format!(
                    "An interrupted write was finished, except in notes edited since: {edited}."
                )
            }
            Err(error) => {
                self.roll_back(&entry, &std::mem::take(&mut steps))?;
                format!("An interrupted write was undone: {error}.")
            }
        };
        Ok(Some(Recovered { entry, steps, notice: Notice::new(Code::WriteRecovered, message) }))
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

    fn begin(
        &self,
        action: Action,
        author: Option<&str>,
        steps: &[Step],
        undoes: Option<EntryId>,
    ) -> io::Result<Entry> {
        let changes = steps.iter().map(|step| Change {
            path: step.path.clone(),
            from: step.from.clone(),
            before: step.before.as_deref().map(hash::of_file),
            after: step.after.as_deref().map(hash::of_file),
            mode: step.mode,
        });
        let made = steps.iter().filter(|step| step.from.is_none() && step.before.is_none());
        let arriving =
            moved(steps).map(|moved| moved.to).into_iter().chain(made.map(|step| &*step.path));
        let above = arriving.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
        let folders =
            BTreeSet::from_iter(above).into_iter().filter(|folder| !self.root.exists(folder));
        let entry = Entry {
            format: FORMAT,
            id: Trail(self.root).next_id()?,
            time: Timestamp::now(),
            author: author.map(str::to_owned),
            action,
            changes: changes.collect(),
            undoes,
            folders: folders.map(str::to_owned).collect(),
        };
        let contents: Vec<_> = steps.iter().map(|step| [&step.before, &step.after]).collect();
        let contents = postcard::to_stdvec(&contents).map_err(io::Error::other)?;
        let mut record = serde_json::to_vec(&entry)?;
        record.push(b'\n');
        record.extend(lz4_flex::block::compress_prepend_size(&contents));
        let readers = entry.paths().fold(self.sharing, |some, path| some.reading(self.root, path));
        let is_private = steps.iter().any(|step| step.mode.is_some_and(|mode| mode & 0o044 == 0));
        let readers = if is_private { readers.private() } else { readers };
        disk::create(self.root, JOURNAL, &record, |file| readers.confine(file))?;
        Ok(entry)
    }

    /// Moves the files and then changes them. Fails at one that is not as its step expects.
    fn take(&self, steps: &[Step]) -> Result<(), WikiError> {
        if let Some(moved) = moved(steps)
            && !self.rename(moved)?
        {
            return Err(WikiError::Stale { path: moved.to.to_owned() });
        }
        let swaps = self.swaps(steps, Step::sides);
        match swap::take_all(self.root, &Vec::from_iter(&swaps))?.first() {
            Some(&path) => Err(WikiError::Stale { path: path.to_owned() }),
            None => Ok(()),
        }
    }

    /// Takes the steps that are still due, and returns the paths that were edited instead.
    fn replay(&mut self, steps: &[Step]) -> Result<BTreeSet<String>, WikiError> {
        if let Some(moved) = moved(steps)
            && !self.rename(moved)?
            && !self.root.exists(moved.to)
        {
            return Err(WikiError::Stale { path: moved.from.to_owned() });
        }
        self.resume(&self.swaps(steps, Step::sides))
    }

    fn roll_back(&mut self, entry: &Entry, steps: &[Step]) -> Result<(), WikiError> {
        self.resume(&self.swaps(steps, |step| [step.after.as_deref(), step.before.as_deref()]))?;
        moved(steps)
            .map(|Move { from, to }| self.rename(Move { from: to, to: from }))
            .transpose()?;
        disk::remove_empty_folders(self.root, &entry.folders);
        let dropped = Trail(self.root).cut(entry.id).and_then(|()| self.discard());
        dropped.map_err(WikiError::io(JOURNAL))
    }

    /// Takes swaps that may have been begun. It leaves alone, and returns, the files that are in
    /// neither of their two states.
    fn resume(&mut self, swaps: &[Swap]) -> Result<BTreeSet<String>, WikiError> {
        let (mut due, mut edited) = (Vec::new(), BTreeSet::new());
        for swap in swaps {
            let failed = WikiError::io(swap.path);
            self.conflict_copies.extend(swap.clear().map_err(&failed)?);
            if swap.is_due().map_err(&failed)? {
                due.push(swap);
            } else if !swap.is_taken().map_err(&failed)? {
                edited.insert(swap.path.to_owned());
            }
        }
        let changed = HashSet::<&str>::from_iter(swap::take_all(self.root, &due)?);
        for swap in due.iter().filter(|swap| changed.contains(swap.path)) {
            self.conflict_copies.extend(swap.clear().map_err(WikiError::io(swap.path))?);
            edited.insert(swap.path.to_owned());
        }
        Ok(edited)
    }

    fn swaps<'s>(
        &self,
        steps: &'s [Step],
        sides: impl Fn(&'s Step) -> [Option<&'s [u8]>; 2],
    ) -> Vec<Swap<'s>>
    where
        'a: 's,
    {
        let changing = steps.iter().enumerate().filter(|(_, step)| step.before != step.after);
        changing
            .map(|(number, step)| Swap::new(self.root, number, &step.path, sides(step), step.mode))
            .collect()
    }

    /// Renames durably, unless the new name is taken or the file is gone.
    fn rename(&self, Move { from, to }: Move) -> Result<bool, WikiError> {
        let outcome = self.root.symlink_metadata(from).and_then(|_| {
            disk::make_folders(self.root, folder_of(to))?;
            disk::rename(self.root, from, to)?;
            let folders = BTreeSet::from([folder_of(from), folder_of(to)]);
            folders.into_iter().try_for_each(|folder| disk::sync_folder(self.root, folder))
        });
        match outcome.as_ref().map_err(io::Error::kind) {
            Err(ErrorKind::NotFound | ErrorKind::AlreadyExists) => Ok(false),
            _ => outcome.map(|()| true).map_err(WikiError::io(to)),
        }
    }

    fn finish(&self, entry: &Entry) -> io::Result<()> {
        let mut logged = entry.clone();
        logged.changes.retain(|change| change.from.is_some() || change.before != change.after);
        Trail(self.root).record(&logged)?;
        if entry.id.0 == 0 {
            self.confine(TRAIL, self.sharing);
        }
        for folder in [VERSIONS, &format!("{VERSIONS}/{}", day(entry.time))] {
            if !self.root.exists(folder) {
                make_private_folder(self.root, folder)?;
                self.confine(folder, self.sharing);
            }
        }
        disk::rename_over(self.root, JOURNAL, &record_path(entry))
    }

    fn discard(&self) -> io::Result<()> {
        self.root.remove_file(JOURNAL)?;
        disk::sync_folder(self.root, HOME)
    }

    /// Opens `.inkdex/` to those who share the vault now. The versions that are there already stay
    /// their writer's, since nothing tells who could read those notes.
    fn share_home(&self) -> io::Result<()> {
        let inside = |folder: &str| -> io::Result<Vec<String>> {
            let entries = self.root.read_dir(folder).into_iter().flatten();
            entries.map(|entry| Ok(format!("{folder}/{}", entry?.file_name().display()))).collect()
        };
        // Only its owner can change it, and on some file systems nobody can.
        self.confine(HOME, self.sharing.private());
        if !self.sharing.private().fits(&self.root.metadata(HOME)?) {
            return Ok(());
        }
        for day in inside(VERSIONS)? {
            inside(&day)?.iter().for_each(|record| self.confine(record, self.sharing.private()));
            self.confine(&day, self.sharing);
        }
        for path in [VERSIONS, TRAIL, GIT_IGNORE, LOCK, HOME] {
            self.confine(path, self.sharing);
        }
        Ok(())
    }

    fn confine(&self, path: &str, sharing: Sharing) {
        if self.root.symlink_metadata(path).is_ok_and(|found| !found.is_symlink())
            && let Ok(file) = self.root.open(path)
        {
            sharing.confine(&file.into_std());
        }
    }
}

impl Step {
    /// The step that makes a file.
    pub fn creation(path: &str, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), from: None, before: None, after: Some(bytes), mode: None }
    }

    /// The step that moves a folder or an attachment.
    pub fn rename(from: &str, to: &str) -> Self {
        Self {
            path: to.to_owned(),
            from: Some(from.to_owned()),
            before: None,
            after: None,
            mode: None,
        }
    }

    /// Whether the step changes or moves its file.
    pub fn is_change(&self) -> bool {
        self.from.is_some() || self.before != self.after
    }

    fn sides(&self) -> [Option<&[u8]>; 2] {
        [self.before.as_deref(), self.after.as_deref()]
    }
}

/// The one file or folder that a write moves. Any other step with a `from` lies in that folder.
pub fn moved(steps: &[Step]) -> Option<Move<'_>> {
    let first = steps.first()?;
    Some(Move { from: first.from.as_deref()?, to: &first.path })
}

/// A record can arrive with a cloned vault, so it gets no more trust than a caller.
pub fn check_steps(root: &Dir, steps: &[Step]) -> Result<(), WikiError> {
    steps.iter().try_for_each(|step| {
        let is_rewritten = step.before.is_some() || step.after.is_some();
        step.from
            .iter()
            .chain([&step.path])
            .try_for_each(|path| path::check_recorded(root, path, is_rewritten))
    })
}

fn make_private_folder(root: &Dir, folder: &str) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    cap_std::fs::DirBuilderExt::mode(&mut builder, 0o700);
    root.create_dir_with(folder, builder.recursive(true))
}

/// The steps of a logged write, unless its versions have expired.
pub fn steps_of(root: &Dir, entry: &Entry) -> Result<Option<Vec<Step>>, WikiError> {
    let record = load(root, &record_path(entry))?;
    Ok(record.filter(|(own, _)| own.time == entry.time).map(|(_, steps)| steps))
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
        .map(|(Change { path, from, mode, .. }, [before, after])| Step {
            path,
            from,
            before,
            after,
            mode,
        })
        .collect();
    Some((entry, steps))
}

#[cfg(test)]
mod tests;
