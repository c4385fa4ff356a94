//! Top-k BM25, term at a time, rarest first.
//!
//! Once the terms that are left cannot lift an unseen passage into the top, their lists are only
//! probed for the passages that can still get there. Points are whole numbers, so a sum is the
//! same in any order, and no layout of the index can change a score.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use inkdex_storage::{Catalog, PassageNumber, Place, Postings, Selection};
use parking_lot::Mutex;

use super::weights::K1;

/// Few enough that the longest query of the rarest terms cannot overflow a sum.
pub(crate) const POINTS_PER_UNIT: f32 = 2_048.0;
const MOST_POINTS: f32 = 4_000_000.0;
/// Probing a list for one passage costs about as much as reading this many of its postings.
const PROBE_COST: usize = 12;

/// Score sheets are as long as the index and all zeros between queries, so they are kept. Their
/// number bounds the memory that any number of clients can take.
static SHEETS: [Mutex<Option<Sheet>>; 8] = [const { Mutex::new(None) }; 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub place: Place,
    pub passage: PassageNumber,
    pub points: u32,
}

impl Hit {
    pub fn score(&self) -> f64 {
        (f64::from(self.points) / f64::from(POINTS_PER_UNIT) * 1e4).round() / 1e4
    }

    /// Best first; ties go by reading order.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.points), self.place)
    }
}

#[derive(Clone)]
pub(crate) struct ScoredTerm {
    pub postings: Postings,
    /// What it would be worth if it occurred without end.
    most_points: f32,
    /// Its frequency is set against `damping + damping_per_token * length`.
    damping: f32,
    damping_per_token: f32,
}

impl ScoredTerm {
    pub fn new(postings: Postings, weight: f32, b: f32, average_length: f32) -> Self {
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

#[derive(Default)]
struct Sheet {
    points: Vec<u32>,
    /// The passages with points, in the first `count` places.
    seen: Vec<PassageNumber>,
    count: usize,
}

/// The best `k` passages of `within` that hold any of the terms.
pub(crate) fn top(
    catalog: &Catalog,
    terms: &[ScoredTerm],
    within: &Selection,
    k: usize,
) -> Vec<Hit> {
    let mut terms: Vec<&ScoredTerm> = terms.iter().collect();
    terms.sort_by_key(|term| Reverse(term.bound()));
    let free = SHEETS.iter().find_map(Mutex::try_lock);
    let mut home = free.unwrap_or_else(|| SHEETS[terms.len() % SHEETS.len()].lock());
    // Taken out, so that a panic cannot leave points on it.
    let mut sheet = home.take().unwrap_or_default();
    if sheet.points.len() < catalog.lengths().len() {
        sheet = Sheet {
            points: vec![0; catalog.lengths().len()],
            seen: vec![0; catalog.lengths().len() + 1],
            count: 0,
        };
    }
    let mut scoring = Scoring { lengths: catalog.lengths(), within, k: k.max(1), sheet, floor: 0 };
    let opened = scoring.admit(&terms);
    let finalists = scoring.complete(&terms[opened..]);

    let Scoring { mut sheet, .. } = scoring;
    let hit = |passage: u32| Hit {
        place: catalog.place(passage),
        passage,
        points: sheet.points[passage as usize],
    };
    let mut hits: Vec<Hit> = finalists.into_iter().map(hit).collect();
    if hits.len() > k {
        hits.select_nth_unstable_by_key(k, Hit::rank);
        hits.truncate(k);
    }
    hits.sort_unstable_by_key(Hit::rank);
    sheet.seen[..std::mem::take(&mut sheet.count)]
        .iter()
        .for_each(|&passage| sheet.points[passage as usize] = 0);
    *home = Some(sheet);
    hits
}

/// Adds what `terms` give to a few passages, each after its points and in ascending order.
pub(crate) fn add_points(
    totals: &mut [(u32, PassageNumber)],
    terms: &[&ScoredTerm],
    lengths: &[u16],
) {
    let selection: Selection = totals.iter().map(|total| total.1).collect();
    for term in terms {
        let mut at = 0;
        term.postings.visit(&selection, |passages, frequencies| {
            for (&passage, &frequency) in passages.iter().zip(frequencies) {
                at += totals[at..].iter().take_while(|total| total.1 < passage).count();
                totals[at].0 += term.points(frequency, lengths[passage as usize].into());
            }
        });
    }
}

struct Scoring<'a> {
    lengths: &'a [u16],
    within: &'a Selection,
    k: usize,
    sheet: Sheet,
    /// At least `k` passages will end with this many points.
    floor: u32,
}

fn bound_of(terms: &[&ScoredTerm]) -> u32 {
    terms.iter().map(|term| term.bound()).sum()
}

impl Scoring<'_> {
    /// Reads whole lists while a passage not yet seen could still win. Returns how many it read.
    fn admit(&mut self, terms: &[&ScoredTerm]) -> usize {
        let mut rest = bound_of(terms);
        for (index, term) in terms.iter().enumerate() {
            let raising_cost =
                self.sheet.count / 2 + self.k * (terms.len() - index) * PROBE_COST * 2;
            if rest >= self.floor
                && self.sheet.count >= self.k
                && term.postings.stored_len() as usize > raising_cost
            {
                self.raise_floor(&terms[index..]);
            }
            if rest < self.floor {
                return index;
            }
            let (Sheet { points, seen, count }, lengths) = (&mut self.sheet, self.lengths);
            let (points, seen) = (&mut points[..lengths.len()], &mut seen[..]);
            term.postings.visit(self.within, |passages, frequencies| {
                let mut next = *count;
                for (&passage, &frequency) in passages.iter().zip(frequencies) {
                    let total = &mut points[passage as usize];
                    seen[next] = passage;
                    next += usize::from(*total == 0);
                    *total += term.points(frequency, lengths[passage as usize].into());
                }
                *count = next;
            });
            rest -= term.bound();
        }
        terms.len()
    }

    /// Scores the present leaders in full: far above what they have so far, that is still a floor.
    fn raise_floor(&mut self, unread: &[&ScoredTerm]) {
        let mut leaders = self.leaders(&self.sheet.seen[..self.sheet.count]);
        leaders.sort_unstable_by_key(|leader| leader.1);
        add_points(&mut leaders, unread, self.lengths);
        self.floor = self.floor.max(leaders.iter().map(|leader| leader.0).min().unwrap_or(0));
    }

    /// Adds the unread terms for the passages that can still win, and returns those that did.
    fn complete(&mut self, unread: &[&ScoredTerm]) -> Vec<PassageNumber> {
        let mut rest = bound_of(unread);
        let mut candidates = self.sheet.seen[..self.sheet.count].to_vec();
        for term in unread {
            self.keep_hopeful(&mut candidates, rest);
            let probed;
            let within = if candidates.len() * PROBE_COST < term.postings.stored_len() as usize {
                candidates.sort_unstable();
                probed = candidates.iter().copied().collect();
                &probed
            } else {
                self.within
            };
            let (points, lengths) = (&mut self.sheet.points[..self.lengths.len()], self.lengths);
            term.postings.visit(within, |passages, frequencies| {
                for (&passage, &frequency) in passages.iter().zip(frequencies) {
                    let total = &mut points[passage as usize];
                    *total += term.points(frequency, lengths[passage as usize].into())
                        * u32::from(*total != 0);
                }
            });
            rest -= term.bound();
        }
        self.keep_hopeful(&mut candidates, 0);
        if candidates.len() > self.k {
            self.floor = self.leaders(&candidates).iter().map(|leader| leader.0).min().unwrap_or(0);
            self.keep_hopeful(&mut candidates, 0);
        }
        candidates
    }

    /// Ties with the floor stay, as reading order may yet decide for them.
    fn keep_hopeful(&self, candidates: &mut Vec<PassageNumber>, rest: u32) {
        let (needed, mut kept) = (self.floor.saturating_sub(rest), 0);
        for index in 0..candidates.len() {
            let passage = candidates[index];
            candidates[kept] = passage;
            kept += usize::from(self.sheet.points[passage as usize] >= needed);
        }
        candidates.truncate(kept);
    }

    /// The `k` of `passages` with the most points, each after its points.
    fn leaders(&self, passages: &[PassageNumber]) -> Vec<(u32, PassageNumber)> {
        let mut scored =
            passages.iter().map(|&passage| Reverse((self.sheet.points[passage as usize], passage)));
        let mut best: BinaryHeap<_> = scored.by_ref().take(self.k).collect();
        let mut least = best.peek().map_or(0, |least| least.0.0);
        for passage in scored {
            if passage.0.0 > least {
                if let Some(mut weakest) = best.peek_mut() {
                    *weakest = passage;
                }
                least = best.peek().map_or(0, |least| least.0.0);
            }
        }
        best.into_iter().map(|leader| leader.0).collect()
    }
}
