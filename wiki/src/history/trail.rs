//! The audit trail: `.inkdex/audit.jsonl`, one line for each write.
//!
//! An entry's id is the offset of its line. So a reader resumes from an id without a scan, and
//! replaying a write after a crash overwrites its line instead of adding a second.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use cap_std::fs::{Dir, File, OpenOptions};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::disk::optional;
use crate::disk::path::Move;
use crate::hash::NO_FILE;

/// The version of the format of everything in `.inkdex/`.
pub const FORMAT: u32 = 1;
pub(crate) const TRAIL: &str = ".inkdex/audit.jsonl";
const READ_BYTES: u64 = 64 << 10;

/// The id of a write: the offset of its line in the trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntryId(pub u64);

/// A kind of write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Append,
    Restore,
    Move,
    Format,
    Rename,
    Delete,
    Split,
    Undo,
}

/// One write, as the trail logs it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The version of the trail's format.
    pub format: u32,
    /// The write's id.
    pub id: EntryId,
    /// When it began.
    pub time: Timestamp,
    /// The writer's name, if the server or the token gave one.
    pub author: Option<String>,
    /// The kind of write.
    pub action: Action,
    /// What it did to each file.
    pub changes: Vec<Change>,
    /// The write that this one takes back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<EntryId>,
    /// The folders that it made, each after those above it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub folders: Vec<String>,
}

/// What a write did to one note. A hash is absent where there was no file, and both are
/// for a folder or an attachment that was moved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    /// Where the note was before a move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    /// The permissions of a note that is removed, or is made with those of another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
}

impl Change {
    /// The hashes before and after, as callers know them.
    pub fn hashes(&self) -> [&str; 2] {
        [&self.before, &self.after].map(|hash| hash.as_deref().unwrap_or(NO_FILE))
    }
}

impl Entry {
    /// The id that callers are given: its own, and digits of its time. The digits keep an id from
    /// another vault, or from a trail that was deleted, from naming the wrong write.
    pub fn name(&self) -> String {
        format!("{}-{:04x}", self.id.0, self.time.subsec_microsecond() & 0xffff)
    }

    /// The file or folder that the write moved.
    pub(crate) fn moved(&self) -> Option<Move<'_>> {
        let first = self.changes.first()?;
        Some(Move { from: first.from.as_deref()?, to: &first.path })
    }

    /// Every path that the write touched.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.changes.iter().flat_map(|change| change.from.iter().chain([&change.path]))
    }
}

/// A vault's audit trail. Reading takes no lock: a line that is still being written is not yet an entry.
#[derive(Clone, Copy)]
pub struct Trail<'a>(pub(crate) &'a Dir);

impl Trail<'_> {
    /// Up to `limit` entries, oldest first: those after `last`, or from the start.
    pub fn after(self, last: Option<EntryId>, limit: usize) -> io::Result<Vec<Entry>> {
        let Some(mut file) = optional(self.0.open(TRAIL))? else { return Ok(Vec::new()) };
        file.seek(SeekFrom::Start(last.map_or(0, |id| id.0)))?;
        BufReader::new(file)
            .split(b'\n')
            .filter_map(|line| line.map(|line| parse(&line)).transpose())
            .filter(|entry| !matches!(entry, Ok(entry) if Some(entry.id) == last))
            .take(limit)
            .collect()
    }

    /// Every entry, read from the end of the file as far as the caller goes.
    pub fn newest_first(self) -> io::Result<impl Iterator<Item = io::Result<Entry>>> {
        let mut lines = match optional(self.0.open(TRAIL))? {
            Some(file) => Some(Backwards { unread: file.metadata()?.len(), file, tail: vec![] }),
            None => None,
        };
        Ok(std::iter::from_fn(move || lines.as_mut()?.previous().transpose())
            .filter_map(|line| line.map(|line| parse(&line)).transpose()))
    }

    /// The entry with this [name](Entry::name) or bare id.
    pub(crate) fn named(self, name: &str) -> io::Result<Option<Entry>> {
        let id = name.split('-').next().and_then(|id| id.parse().ok()).map(EntryId);
        let next = self.next_id()?;
        let Some(id) = id.filter(|&id| id < next) else { return Ok(None) };
        let mut file = self.0.open(TRAIL)?;
        file.seek(SeekFrom::Start(id.0))?;
        let line = BufReader::new(file).split(b'\n').next().transpose()?;
        let entry = line.and_then(|line| parse(&line));
        Ok(entry.filter(|entry| entry.id == id && (!name.contains('-') || entry.name() == name)))
    }

    /// Whether another write has been logged in the place of `entry`, or after it.
    pub(crate) fn has_moved_on(self, entry: &Entry) -> io::Result<bool> {
        let newest = self.newest_first()?.next().transpose()?;
        Ok(newest.is_some_and(|newest| newest.id >= entry.id && newest.time != entry.time))
    }

    pub(crate) fn next_id(self) -> io::Result<EntryId> {
        Ok(EntryId(optional(self.0.metadata(TRAIL))?.map_or(0, |trail| trail.len())))
    }

    pub(crate) fn record(self, entry: &Entry) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        let mut file = self.0.open_with(TRAIL, OpenOptions::new().write(true).create(true))?;
        self.cut(entry.id)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(&line)?;
        file.sync_data()
    }

    /// Takes back whatever was written of the last entry.
    pub(crate) fn cut(self, id: EntryId) -> io::Result<()> {
        if self.next_id()? > id {
            self.0.open_with(TRAIL, OpenOptions::new().write(true))?.set_len(id.0)?;
        }
        Ok(())
    }
}

fn parse(line: &[u8]) -> Option<Entry> {
    serde_json::from_slice(line).ok()
}

struct Backwards {
    file: File,
    unread: u64,
    tail: Vec<u8>,
}

impl Backwards {
    fn previous(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            if let Some(line_end) = self.tail.iter().rposition(|&byte| byte == b'\n') {
                let line = self.tail.split_off(line_end + 1);
                self.tail.pop();
                return Ok(Some(line));
            }
            if self.unread == 0 {
                return Ok(Some(std::mem::take(&mut self.tail)).filter(|line| !line.is_empty()));
            }
            // Doubling keeps a very long line linear.
            let size = READ_BYTES.max(self.tail.len() as u64).min(self.unread);
            self.unread -= size;
            let mut earlier = vec![0; size as usize];
            self.file.seek(SeekFrom::Start(self.unread))?;
            self.file.read_exact(&mut earlier)?;
            earlier.append(&mut self.tail);
            self.tail = earlier;
        }
    }
}
