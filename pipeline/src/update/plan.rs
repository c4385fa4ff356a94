//! Compares the files on disk with those of a revision.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::SystemTime;

use cap_std::fs::Dir;

use inkdex_storage::{Catalog, FileEntry, IndexRange, Notice, Stamp};
use inkdex_text::{Code, natural_cmp};
use itertools::{EitherOrBoth, Itertools};
use rayon::prelude::*;

use super::UpdateError;
use crate::reading::hash;
use crate::{Found, Listing, Sources, discover, read};

/// Looking into fewer files than this does not repay a thread.
const FILES_FOR_A_THREAD: usize = 16;

/// What is on disk, as of one walk.
pub(super) struct Comparison<'a> {
    pub sources: &'a Sources,
    pub dir: Dir,
    pub files: Vec<Found>,
    pub problems: Vec<Notice>,
    pub ignored: u64,
    pub links: Vec<String>,
    pub settings: u64,
    under: Option<&'a [String]>,
    began_ns: i64,
}

#[derive(Default)]
pub(super) struct Plan<'a> {
    /// Files to index, each with the entry that it replaces.
    pub changed: Vec<(&'a Found, Option<Arc<FileEntry>>)>,
    /// Files with the same bytes under another stamp.
    pub touched: Vec<(&'a Found, Arc<FileEntry>)>,
    pub deleted: Vec<Arc<FileEntry>>,
}

impl Plan<'_> {
    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.touched.is_empty() && self.deleted.is_empty()
    }
}

impl<'a> Comparison<'a> {
    pub fn take(sources: &'a Sources, under: Option<&'a [String]>) -> Result<Self, UpdateError> {
        let began_ns = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as i64);
        let listing = discover(sources, under).map_err(UpdateError::Root)?;
        let dir = Dir::open_ambient_dir(&sources.root, cap_std::ambient_authority())
            .map_err(UpdateError::Root)?;
        let settings = foldhash::quality::FixedState::default().hash_one(&sources.settings);
        let Listing { files, problems, ignored, links } = listing;
        Ok(Self { sources, dir, files, problems, ignored, links, settings, under, began_ns })
    }

    /// Whether any later change to the file must change its stamp. Clocks tick coarsely: two saves
    /// of the same size within one tick look alike.
    pub fn is_settled(&self, stamp: &Stamp) -> bool {
        const SECOND: i64 = 1_000_000_000;
        let tick = if stamp.modified_ns % SECOND == 0 && stamp.changed_ns % SECOND == 0 {
            2 * SECOND
        } else {
            SECOND / 50
        };
        let recent = |time: i64| {
            time.abs_diff(self.began_ns) <= tick.unsigned_abs()
                || (self.began_ns..self.began_ns + 5 * SECOND).contains(&time)
        };
        !recent(stamp.changed_ns) && !recent(stamp.modified_ns)
    }

    /// Whether `entry` stands for `found` without a look inside the file.
    pub fn is_unchanged(&self, entry: &FileEntry, found: &Found) -> bool {
        entry.settled && entry.stamp == found.stamp && self.reads_alike(entry, found)
    }

    pub fn is_vouched_for(&self, catalog: &Catalog) -> bool {
        self.paired(catalog).all(|pair| match pair {
            (Some(found), Some(entry)) => self.is_unchanged(entry, found),
            _ => false,
        })
    }

    /// With `rebuild`, every file counts as changed.
    pub fn plan(&self, catalog: &Catalog, rebuild: bool) -> Plan<'_> {
        let (mut plan, mut doubted) = (Plan::default(), Vec::new());
        for pair in self.paired(catalog) {
            match pair {
                (None, entry) => plan.deleted.extend(entry.cloned()),
                (Some(found), Some(entry)) if !rebuild && self.is_unchanged(entry, found) => {}
                (Some(found), entry) => doubted.push((found, entry)),
            }
        }
        let is_same = |&(found, entry): &(&Found, Option<&Arc<FileEntry>>)| {
            entry.is_some_and(|entry| !rebuild && self.has_same_bytes(entry, found))
        };
        let same: Vec<bool> =
            doubted.par_iter().with_min_len(FILES_FOR_A_THREAD).map(is_same).collect();
        for ((found, entry), is_same) in doubted.into_iter().zip(same) {
            match entry.filter(|_| is_same) {
                None => plan.changed.push((found, entry.cloned())),
                Some(entry) => {
                    if entry.stamp != found.stamp
                        || (self.is_settled(&found.stamp) && !is_retried(entry))
                    {
                        plan.touched.push((found, entry.clone()));
                    }
                }
            }
        }
        plan
    }

    /// What the walk found, side by side with the entries that it should have met.
    fn paired<'c>(
        &self,
        catalog: &'c Catalog,
    ) -> impl Iterator<Item = (Option<&Found>, Option<&'c Arc<FileEntry>>)> {
        let mut known: Vec<_> = match self.under {
            None => catalog.all_files().each().collect(),
            Some(under) => {
                let met = self.files.iter().filter_map(|found| catalog.find(&found.path));
                met.chain(under.iter().flat_map(|path| catalog.under(path).each())).collect()
            }
        };
        known.sort_unstable();
        known.dedup();
        let known = known.into_iter().map(|index| &catalog.files()[index]);
        let pairs = self.files.iter().merge_join_by(known, |a, b| natural_cmp(&a.path, &b.path));
        pairs.map(EitherOrBoth::left_and_right)
    }

    pub fn reads_alike(&self, entry: &FileEntry, found: &Found) -> bool {
        entry.preset == found.preset && entry.settings == self.settings
    }

    fn has_same_bytes(&self, entry: &FileEntry, found: &Found) -> bool {
        entry.stamp.size == found.stamp.size
            && self.reads_alike(entry, found)
            && match entry.skipped {
                false => hash(&self.dir, found) == Some(entry.hash),
                true => read(&self.dir, found, &self.sources.settings).is_err_and(|problem| {
                    entry.notices().map(|known| known.message).eq([problem.message])
                }),
            }
    }
}

/// A file that the system would not hand over, such as a cloud placeholder, may become readable
/// under the same stamp, so it is tried again on every walk.
pub(super) fn is_retried(entry: &FileEntry) -> bool {
    entry.skipped
        && entry
            .problems
            .iter()
            .any(|(code, _)| matches!(code, Code::FileUnreadable | Code::SourceChangedDuringRead))
}
