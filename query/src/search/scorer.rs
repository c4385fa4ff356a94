//! Top-k BM25, a window of passages at a time, and in each window term by term, rarest first.
//!
//! Once the terms that are left cannot lift an unseen passage into the top, their lists are only
//! probed for the passages that can still get there. Points are whole numbers, so a sum is the
//! same in any order, and no layout of the index can change a score.

mod window;

use std::cmp::Reverse;

use inkdex_storage::{Catalog, PassageNumber, Place, Postings, Selection, StorageError};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::weights::K1;
use window::{WINDOW, finalists};

/// Few enough that the longest query of the rarest terms cannot overflow a sum.
pub(crate) const POINTS_PER_UNIT: f32 = 2_048.0;
const MOST_POINTS: f32 = 4_000_000.0;
/// Fewer windows than this do not repay waking other threads.
const WINDOWS_TO_SHARE: usize = 4;

/// A passage that meets a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Where it is.
    pub place: Place,
    /// Its number in the snapshot.
    pub passage: PassageNumber,
    /// Its score, as a whole number.
    pub points: u32,
}

impl Hit {
    /// Its score as replies give it.
    pub fn score(&self) -> f64 {
        (f64::from(self.points) / f64::from(POINTS_PER_UNIT) * 1e4).round() / 1e4
    }

    /// Best first; ties go by reading order.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.points), self.place)
    }
}

#[derive(Clone)]
pub(crate) struct ScoredTerm<'a> {
    pub postings: Postings<'a>,
    /// What it would be worth if it occurred without end.
    most_points: f32,
    /// Its frequency is set against `damping + damping_per_token * length`.
    damping: f32,
    damping_per_token: f32,
}

impl<'a> ScoredTerm<'a> {
    pub fn new(postings: Postings<'a>, weight: f32, b: f32, average_length: f32) -> Self {
        let most_points = (weight * (K1 + 1.0) * POINTS_PER_UNIT).min(MOST_POINTS);
        Self {
            postings,
            most_points,
            damping: K1 * (1.0 - b),
            damping_per_token: K1 * b / average_length.max(1.0),
        }
    }

    /// At least 1, so that a passage with points is a passage that matched.
    #[inline(always)]
    pub fn points(&self, frequency: u32, length: f32) -> u32 {
        let frequency = frequency as i32 as f32;
        let points = self.most_points * frequency
            / (frequency + self.damping + self.damping_per_token * length);
        // Adding 2^23 leaves the rounded value in the low bits, without the checks of a cast.
        (points + 8_388_609.0).to_bits() & 0x7F_FFFF
    }

    fn bound(&self) -> u32 {
        self.most_points as u32 + 2
    }
}

/// The best `k` passages of `within` that hold any of the terms.
pub(crate) fn top(
    catalog: &Catalog,
    terms: &[ScoredTerm],
    within: &Selection,
    k: usize,
) -> Result<Vec<Hit>, StorageError> {
    let mut terms: Vec<&ScoredTerm> = terms.iter().collect();
    // Those that bring the most points for the least reading go first.
    terms.sort_by_cached_key(|term| {
        (u64::from(term.postings.stored_len()) << 24) / u64::from(term.bound())
    });
    let (k, windows) = (k.max(1), windows_of(within));
    // The best so far, and the points that `k` of them have.
    let best = Mutex::new((Vec::new(), 0));
    let score = |within: &Selection| {
        let floor = best.lock().1;
        let found = finalists(catalog.lengths(), &terms, within, k, floor)?;
        let (hits, floor) = &mut *best.lock();
        let hit = |(points, passage)| Hit { place: catalog.place(passage), passage, points };
        hits.extend(found.into_iter().map(hit));
        if hits.len() >= k {
            *floor = hits.select_nth_unstable_by_key(k - 1, Hit::rank).1.points;
            hits.truncate(k);
        }
        Ok::<_, StorageError>(())
    };
    match windows.len() {
        ..WINDOWS_TO_SHARE => windows.iter().try_for_each(score)?,
        _ => windows.par_iter().try_for_each(score)?,
    }
    let (mut hits, _) = best.into_inner();
    hits.sort_unstable_by_key(Hit::rank);
    Ok(hits)
}

/// Cuts a selection into parts that each span a window at most.
fn windows_of(within: &Selection) -> Vec<Selection> {
    let (mut windows, mut end) = (Vec::new(), 0);
    for range in within.ranges() {
        while end < range.end {
            let start = end.max(range.start);
            end = start.saturating_add(WINDOW as u32);
            windows.push(within.clipped(&(start..end)));
        }
    }
    windows
}

/// Adds what `terms` give to a few passages, each after its points and in ascending order.
pub(crate) fn add_points(
    totals: &mut [(u32, PassageNumber)],
    terms: &[&ScoredTerm],
    lengths: &[u16],
) -> Result<(), StorageError> {
    let selection: Selection = totals.iter().map(|total| total.1).collect();
    terms.iter().try_for_each(|term| {
        let mut at = 0;
        term.postings.visit(&selection, |passages, frequencies| {
            for (&passage, &frequency) in passages.iter().zip(frequencies) {
                at += totals[at..].iter().take_while(|total| total.1 < passage).count();
                totals[at].0 += term.points(frequency, lengths[passage as usize].into());
            }
        })
    })
}
