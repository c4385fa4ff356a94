//! Decides which segments to merge, so that edits leave neither many segments nor much dead weight.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use inkdex_storage::{
    Destination, Index, Publication, SegmentId, SegmentView, WriteLock, Writer, merge_segments,
};
use parking_lot::Mutex;

use super::{Progress, UpdateError};
use crate::invert::MOST_PASSAGES;

/// Segments of about one size are merged when there are this many.
const FAN_IN: usize = 4;

/// Until it is published, a merge holds the entry of each of its files twice.
const MOST_FILES: u32 = 100_000;
/// What an update may merge while its caller waits: a few milliseconds' worth.
const QUICK_PASSAGES: u32 = 1 << 10;
/// With no server to merge in the background, an update does it when queries would suffer.
const TOO_MANY_SMALL_SEGMENTS: usize = 24;
const SMALL_SEGMENT: u32 = 1 << 12;

const GIVE_WAY_WITHIN: Duration = Duration::from_millis(5);

type KeepGoing<'a> = dyn Fn() -> Result<(), UpdateError> + Sync + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    Quick,
    Thorough,
}

/// Does every merge that is worth doing, and gives back free space. Answers and the revision stay
/// the same.
pub fn compact(index: &Index, progress: &Progress) -> Result<(), UpdateError> {
    if !is_due(index)? {
        return Ok(());
    }
    tidy(index, &progress.lock(index)?, &|| progress.check())
}

/// As [`compact`], but it is cancelled as soon as anyone else wants to write.
pub fn compact_when_idle(index: &Index, progress: &Progress) -> Result<(), UpdateError> {
    if !is_due(index)? {
        return Ok(());
    }
    let lock = index.try_lock()?.ok_or(UpdateError::Cancelled)?;
    let looked = Mutex::new(Instant::now());
    tidy(index, &lock, &|| {
        let mut looked = looked.lock();
        if looked.elapsed() > GIVE_WAY_WITHIN {
            *looked = Instant::now();
            progress.cancelled.fetch_or(index.is_lock_wanted()?, Relaxed);
        }
        progress.check()
    })
}

fn is_due(index: &Index) -> Result<bool, UpdateError> {
    Ok(!choose(index.snapshot()?.segments(), Effort::Thorough).is_empty() || index.is_swollen()?)
}

fn tidy(index: &Index, lock: &WriteLock, keep_going: &KeepGoing) -> Result<(), UpdateError> {
    merge_due(index, lock, Effort::Thorough, keep_going)?;
    Ok(index.reclaim(lock, || keep_going().is_ok())?)
}

pub(super) fn merge_due(
    index: &Index,
    lock: &WriteLock,
    effort: Effort,
    keep_going: &KeepGoing,
) -> Result<(), UpdateError> {
    loop {
        let snapshot = index.snapshot()?;
        let victims = choose(snapshot.segments(), effort);
        if victims.is_empty() {
            return Ok(());
        }
        let mut writer = Writer::begin(index, lock, snapshot.catalog(), Destination::Live)?;
        writer.reuse(|_| false)?;
        writer.run(move |outbox| -> Result<_, UpdateError> {
            let retired = merge_segments(&snapshot, &victims, outbox, keep_going)?;
            Ok(Publication { retired, new_revision: false })
        })?;
    }
}

fn choose(segments: &[SegmentView], effort: Effort) -> Vec<SegmentId> {
    let mut by_size: Vec<_> = segments.iter().collect();
    by_size.sort_by_key(|view| Reverse(view.live));
    let crowded =
        by_size.iter().filter(|view| view.live < SMALL_SEGMENT).count() > TOO_MANY_SMALL_SEGMENTS;
    let (limit, dead_percent) = match effort {
        Effort::Quick if crowded => (SMALL_SEGMENT * FAN_IN as u32, 40),
        Effort::Quick => (QUICK_PASSAGES, 40),
        Effort::Thorough => (MOST_PASSAGES, 12),
    };
    // A passage is merged again only into a segment at least twice as big, so each edit is
    // rewritten a logarithmic number of times.
    for first in 0..by_size.len() {
        let (mut total, mut files) = (0, 0);
        let fits = |view: &&&SegmentView| {
            (total, files) = (total + view.live, files + view.parts);
            total <= limit && files <= MOST_FILES
        };
        let group: Vec<_> = by_size[first..].iter().take_while(fits).collect();
        if group.len() >= FAN_IN
            && group.iter().map(|view| view.live).sum::<u32>() >= 2 * group[0].live
        {
            return group.iter().map(|view| view.id).collect();
        }
    }
    let is_wasteful = |view: &&SegmentView| {
        (view.passages.len() - view.live as usize) * 100 > view.passages.len() * dead_percent
    };
    segments.iter().find(is_wasteful).map(|view| view.id).into_iter().collect()
}
