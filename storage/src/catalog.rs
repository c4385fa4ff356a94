//! The catalog: the files of one revision in reading order, and which passages are theirs.
//!
//! There are no tombstone rows. A passage is live exactly when a published file covers it.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use inkdex_text::natural_cmp;
use itertools::EitherOrBoth::{Both, Left, Right};
use itertools::Itertools;
use rusqlite::Connection;

use crate::blob::decode;
use crate::garbage::blobs_of;
use crate::schema::{self, State};
use crate::segment::Segment;
use crate::selection::PassageNumber;
use crate::{
    FileEntry, FileIndex, IndexRange, PassageIndex, Place, SegmentId, Selection, StorageError,
};

/// A segment as one catalog sees it.
pub struct SegmentView {
    /// The segment's id.
    pub id: SegmentId,
    /// The numbers that this catalog gives its passages, live or dead.
    pub passages: Range<PassageNumber>,
    /// How many of its passages are live.
    pub live: u32,
    /// About how many files have passages in it.
    pub parts: u32,
    pub(crate) segment: Arc<Segment>,
}

/// The files of one revision, and which passages are theirs.
#[derive(Default)]
pub struct Catalog {
    pub(crate) state: State,
    files: Vec<Arc<FileEntry>>,
    /// By ascending id.
    segments: Vec<SegmentView>,
    /// The first passage of each part of each file, by ascending number.
    starts: Vec<(PassageNumber, Place)>,
    /// Where a file goes on under a number other than the next: from and to, and the reverse.
    jumps: [HashMap<PassageNumber, PassageNumber>; 2],
    lengths: Vec<u16>,
    live: Selection,
    live_length: u64,
}

impl Catalog {
    /// Rises with each change to what the files say; 0 before the first build.
    pub fn revision(&self) -> u64 {
        self.state.revision.unsigned_abs()
    }

    /// Equal for two catalogs exactly when they hold the same files under the same passage numbers.
    pub fn version(&self) -> (i64, i64) {
        self.state.version()
    }

    /// In reading order, skipped files included.
    pub fn files(&self) -> &[Arc<FileEntry>] {
        &self.files
    }

    /// Each file after its index.
    pub fn numbered_files(&self) -> impl Iterator<Item = (FileIndex, &Arc<FileEntry>)> {
        FileIndex::numbering(&self.files)
    }

    /// The index of every file.
    pub fn all_files(&self) -> Range<FileIndex> {
        FileIndex::FIRST..FileIndex::new(self.files.len())
    }

    /// The file at exactly this path.
    pub fn find(&self, path: &str) -> Option<FileIndex> {
        self.files.binary_search_by(|file| natural_cmp(&file.path, path)).ok().map(FileIndex::new)
    }

    /// The file at `path`, or the files in that folder; all of them if it is empty.
    pub fn under(&self, path: &str) -> Range<FileIndex> {
        files_under(&self.files, path)
    }

    /// The paths that the two catalogs do not hold as the same reading under the same stamp.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let order = |a: &&Arc<FileEntry>, b: &&Arc<FileEntry>| match Arc::ptr_eq(a, b) {
            true => Ordering::Equal,
            false => natural_cmp(&a.path, &b.path),
        };
        self.files.iter().merge_join_by(&other.files, order).filter_map(|pair| match pair {
            Both(a, b) if Arc::ptr_eq(a, b) || (a.id, a.stamp) == (b.id, b.stamp) => None,
            Both(_, file) | Left(file) | Right(file) => Some(&*file.path),
        })
    }

    /// Its segments, by ascending id.
    pub fn segments(&self) -> &[SegmentView] {
        &self.segments
    }

    /// The passages that a file covers.
    pub fn live(&self) -> &Selection {
        &self.live
    }

    /// The number of tokens in each passage, by its number.
    pub fn lengths(&self) -> &[u16] {
        &self.lengths
    }

    /// The tokens in a run of passages.
    pub fn length_of(&self, passages: &Range<PassageNumber>) -> u64 {
        self.lengths[passages.start as usize..passages.end as usize]
            .iter()
            .map(|&length| u64::from(length))
            .sum()
    }

    /// The tokens in a selection of passages.
    pub fn total_length(&self, passages: &Selection) -> u64 {
        if std::ptr::eq(passages, &self.live) {
            self.live_length
        } else {
            self.sum_lengths(passages)
        }
    }

    /// The place of a live passage.
    pub fn place(&self, passage: PassageNumber) -> Place {
        let (first, place) =
            self.starts[self.starts.partition_point(|start| start.0 <= passage) - 1];
        Place { passage: place.passage + (passage - first) as usize, ..place }
    }

    /// The numbers of some of a file's passages, in reading order; `passages` may run past its end.
    pub fn numbers(
        &self,
        file: FileIndex,
        passages: Range<PassageIndex>,
    ) -> impl Iterator<Item = Range<PassageNumber>> {
        self.files[file].parts_of(passages).filter_map(|part| {
            let first =
                self.segments[self.segment_index(part.segment)?].passages.start + part.first;
            Some(first..first + part.count)
        })
    }

    /// The number of the passage at a place, if there is one.
    pub fn number(&self, place: Place) -> Option<PassageNumber> {
        Some(self.numbers(place.file, place.passage..place.passage + 1).next()?.start)
    }

    /// The passage after this one in its file. After a file's last, any number may be returned.
    pub fn next(&self, passage: PassageNumber) -> PassageNumber {
        self.jumps[0].get(&passage).copied().unwrap_or(passage + 1)
    }

    /// The passage before this one in its file. Before a file's first, any number may be returned.
    pub fn previous(&self, passage: PassageNumber) -> PassageNumber {
        self.jumps[1].get(&passage).copied().unwrap_or(passage.wrapping_sub(1))
    }

    /// The ids of every blob that it refers to, ascending.
    pub(crate) fn blobs(&self) -> Vec<Range<i64>> {
        let segments = self.segments.iter().flat_map(|view| blobs_of(view.id, &view.segment));
        let mut used: Vec<_> =
            self.files.iter().flat_map(|file| file.blobs()).chain(segments).collect();
        used.retain(|ids| !ids.is_empty());
        used.sort_unstable_by_key(|ids| ids.start);
        used
    }

    pub(crate) fn segment_index(&self, id: SegmentId) -> Option<usize> {
        self.segments.binary_search_by_key(&id, |view| view.id).ok()
    }

    fn sum_lengths(&self, passages: &Selection) -> u64 {
        passages.ranges().iter().map(|range| self.length_of(range)).sum()
    }

    /// The catalog of `state`, reading only the rows that this one lacks.
    pub(crate) fn advance(&self, db: &Connection, state: State) -> Result<Self, StorageError> {
        let known = state.epoch == self.state.epoch && state.published > self.state.published;
        let (kept, from) =
            if known { (&self.files[..], self.state.published) } else { (&[][..], 0) };
        let mut files = replace_by_path(kept, schema::read_files(db, from..state.published)?);
        if files.len() as i64 != state.file_count {
            let rows = schema::read_row_ids(db)?;
            files.retain(|file| rows.binary_search(&file.row).is_ok());
        }
        if files.len() as i64 != state.file_count {
            return Err(StorageError::Damaged("its list of files is incomplete".into()));
        }
        let mut next = Self { state, files, ..Self::default() };
        next.load_segments(db, self)?;
        next.number_passages();
        Ok(next)
    }

    fn load_segments(&mut self, db: &Connection, before: &Self) -> Result<(), StorageError> {
        let mut live = HashMap::<SegmentId, (u32, u32)>::default();
        for part in self.files.iter().flat_map(|file| &file.parts) {
            let (passages, parts) = live.entry(part.segment).or_default();
            (*passages, *parts) = (*passages + part.count, *parts + 1);
        }
        let mut live: Vec<_> = live.into_iter().collect();
        live.sort_unstable();
        for (id, (live, parts)) in live {
            let segment: Arc<Segment> = match before.segment_index(id) {
                Some(index) => before.segments[index].segment.clone(),
                None => schema::read_blob(db, id.0, decode)?,
            };
            let start = self.lengths.len() as PassageNumber;
            self.lengths.extend(&segment.lengths);
            self.segments.push(SegmentView {
                id,
                passages: start..self.lengths.len() as PassageNumber,
                live,
                parts,
                segment,
            });
        }
        Ok(())
    }

    fn number_passages(&mut self) {
        let mut parts = Vec::with_capacity(self.files.len());
        for file in self.all_files().each() {
            let mut passage = PassageIndex::FIRST;
            for numbers in self.numbers(file, PassageIndex::ALL) {
                parts.push((numbers.clone(), Place { file, passage }));
                passage = passage + numbers.len();
            }
        }
        for [(from, _), (to, place)] in parts.array_windows() {
            if place.passage > PassageIndex::FIRST {
                self.jumps[0].insert(from.end - 1, to.start);
                self.jumps[1].insert(to.start, from.end - 1);
            }
        }
        parts.sort_unstable_by_key(|part| part.0.start);
        self.starts = parts.iter().map(|(numbers, place)| (numbers.start, *place)).collect();
        parts.into_iter().for_each(|part| self.live.push(part.0));
        self.live_length = self.sum_lengths(&self.live);
    }
}

/// The file at `path` among `files` in reading order, or the files in that folder.
pub fn files_under(files: &[Arc<FileEntry>], path: &str) -> Range<FileIndex> {
    let is_inside = |file: &str| {
        path.is_empty()
            || file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let first = files.partition_point(|file| natural_cmp(&file.path, path).is_lt());
    let count = files[first..].partition_point(|file| is_inside(&file.path));
    FileIndex::new(first)..FileIndex::new(first + count)
}

/// Merges `added` into `kept`, which is in reading order.
fn replace_by_path(
    mut kept: &[Arc<FileEntry>],
    mut added: Vec<Arc<FileEntry>>,
) -> Vec<Arc<FileEntry>> {
    added.sort_by(|a, b| natural_cmp(&a.path, &b.path));
    let mut files = Vec::with_capacity(kept.len() + added.len());
    for file in added {
        let found = kept.binary_search_by(|old| natural_cmp(&old.path, &file.path));
        let (Ok(before) | Err(before)) = found;
        files.extend_from_slice(&kept[..before]);
        files.push(file);
        kept = &kept[before + usize::from(found.is_ok())..];
    }
    files.extend_from_slice(kept);
    files
}
