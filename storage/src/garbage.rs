//! Deletes the blobs that no file refers to any more. Each function returns the bytes that it freed.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rusqlite::Connection;

use crate::blob::decode;
use crate::outbox::Sent;
use crate::segment::Segment;
use crate::{Catalog, FileEntry, SegmentId, StorageError, schema};

fn delete(db: &Connection, ids: Range<i64>) -> Result<u64, StorageError> {
    let mut delete =
        db.prepare_cached("DELETE FROM blobs WHERE id >= ? AND id < ? RETURNING length(data)")?;
    let sizes = delete.query_map([ids.start, ids.end], |row| row.get(0).map(i64::unsigned_abs))?;
    Ok(sizes.sum::<Result<_, _>>()?)
}

pub(crate) fn blobs_of(id: SegmentId, segment: &Segment) -> impl Iterator<Item = Range<i64>> {
    segment
        .rows
        .iter()
        .map(|rows| rows.start.0..rows.end.0)
        .chain(std::iter::once(id.0.0..id.0.0 + 1))
}

/// Frees what only the retired files used, in time that depends on them alone.
pub(crate) fn release(
    db: &Connection,
    base: &Catalog,
    retired: &[Arc<FileEntry>],
    sent: &Sent,
) -> Result<u64, StorageError> {
    let (mut lost, mut unused) = (HashMap::<SegmentId, u32>::default(), Vec::new());
    for file in retired {
        file.parts.iter().for_each(|part| *lost.entry(part.segment).or_default() += part.count);
        unused.extend(file.blobs().filter(|ids| !sent.carried_over.contains(&ids.start)));
    }
    let emptied = base
        .segments()
        .iter()
        .filter(|view| lost.get(&view.id) == Some(&view.live) && !sent.segments.contains(&view.id));
    unused.extend(emptied.flat_map(|view| blobs_of(view.id, &view.segment)));
    unused.into_iter().map(|ids| delete(db, ids)).sum()
}

/// Frees everything that no row refers to: what a crash or a failed file left behind too.
pub(crate) fn sweep(db: &Connection) -> Result<u64, StorageError> {
    let (mut used, mut segments) = (Vec::new(), HashSet::default());
    schema::each_file(db, 0..i64::MAX, |file| {
        used.extend(file.blobs());
        segments.extend(file.parts.iter().map(|part| part.segment));
    })?;
    for id in segments {
        used.extend(blobs_of(id, &schema::read_blob(db, id.0, decode)?));
    }
    used.sort_unstable_by_key(|ids| ids.start);
    let (mut from, mut freed) = (0, 0);
    for ids in used.into_iter().chain(std::iter::once(i64::MAX..i64::MAX)) {
        if from < ids.start {
            freed += delete(db, from..ids.start)?;
        }
        from = from.max(ids.end);
    }
    Ok(freed)
}
