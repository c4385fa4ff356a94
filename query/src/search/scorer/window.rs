//! Scores one window: so few passages that their points stay in the processor's cache, and that a
//! query's memory does not grow with the index.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use inkdex_storage::{PassageNumber, RUN, Selection, StorageError};

use super::{ScoredTerm, add_points};

/// A passage's slot is the low 16 bits of its number, which no two in a window share.
pub(super) const WINDOW: usize = 1 << Slot::BITS;
type Slot = u16;

/// Probing a list for one passage costs about as much as reading this many of its postings.
const PROBE_COST: usize = 24;

thread_local! {
    /// All zeros between windows, so it is kept. It is taken out meanwhile, so that a failure
    /// cannot leave points on it.
    static SHEET: Cell<Option<Sheet>> = const { Cell::new(None) };
}

struct Sheet {
    points: Box<[u32; WINDOW]>,
    /// The passages with points, in the first `count` places.
    candidates: Vec<Slot>,
    count: usize,
}

impl Sheet {
    fn new() -> Self {
        let points = vec![0; WINDOW].try_into().expect("it has the length of its type");
        Self { points, candidates: vec![0; WINDOW + 1], count: 0 }
    }
}

/// The passages of `within` that have `floor` points and are among its best `k`, each after its
/// points.
pub(super) fn finalists(
    lengths: &[u16],
    terms: &[&ScoredTerm],
    within: &Selection,
    k: usize,
    floor: u32,
) -> Result<Vec<(u32, PassageNumber)>, StorageError> {
    let (Some(first), Some(last)) = (within.ranges().first(), within.ranges().last()) else {
        return Ok(Vec::new());
    };
    let (span, sheet) = (first.start..last.end, SHEET.take().unwrap_or_else(Sheet::new));
    let mut scoring = Scoring { lengths, within, span, k, sheet, floor };
    let opened = scoring.admit(terms)?;
    scoring.complete(&terms[opened..])?;
    let finalists = scoring.candidates().collect();
    scoring.keep_with(u32::MAX);
    SHEET.set(Some(scoring.sheet));
    Ok(finalists)
}

struct Scoring<'a> {
    lengths: &'a [u16],
    within: &'a Selection,
    span: Range<PassageNumber>,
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
    fn admit(&mut self, terms: &[&ScoredTerm]) -> Result<usize, StorageError> {
        // The best of a window seldom beat the best of all those before it.
        let (mut rest, is_first) = (bound_of(terms), self.floor == 0);
        for (index, term) in terms.iter().enumerate() {
            let raising_cost = self.sheet.count / 2 + self.k * (terms.len() - index) * PROBE_COST;
            if is_first
                && rest >= self.floor
                && self.sheet.count >= self.k
                && term.postings.stored_among(&self.span) > raising_cost
            {
                self.raise_floor(&terms[index..])?;
            }
            if rest < self.floor {
                return Ok(index);
            }
            self.add_to_all(term)?;
            rest -= term.bound();
        }
        Ok(terms.len())
    }

    /// Each step is a loop of its own, so that the arithmetic is done on vectors.
    fn add_to_all(&mut self, term: &ScoredTerm) -> Result<(), StorageError> {
        let (Sheet { points, candidates, count }, lengths) = (&mut self.sheet, self.lengths);
        let (points, candidates, mut gains) = (&mut **points, &mut candidates[..], [0; RUN]);
        term.postings.visit(self.within, |passages, frequencies| {
            for (gain, &passage) in gains.iter_mut().zip(passages) {
                *gain = lengths[passage as usize].into();
            }
            for (gain, &frequency) in gains.iter_mut().zip(frequencies) {
                *gain = term.points(frequency, *gain as i32 as f32);
            }
            let mut next = *count;
            for (&gain, &passage) in gains.iter().zip(passages) {
                let total = &mut points[usize::from(passage as Slot)];
                candidates[next] = passage as Slot;
                next += usize::from(*total == 0);
                *total += gain;
            }
            *count = next;
        })
    }

    /// Scores the present leaders in full: far above what they have so far, that is still a floor.
    fn raise_floor(&mut self, unread: &[&ScoredTerm]) -> Result<(), StorageError> {
        let mut leaders = self.leaders();
        leaders.sort_unstable_by_key(|leader| leader.1);
        add_points(&mut leaders, unread, self.lengths)?;
        self.floor = self.floor.max(leaders.iter().map(|leader| leader.0).min().unwrap_or(0));
        Ok(())
    }

    /// Adds the unread terms for the passages that can still win, and keeps those that did.
    fn complete(&mut self, unread: &[&ScoredTerm]) -> Result<(), StorageError> {
        let mut rest = bound_of(unread);
        for term in unread {
            let postings = term.postings.stored_among(&self.span);
            // A list that is short beside the candidates is quicker read than they are sifted.
            if postings * 4 > self.sheet.count {
                self.keep_with(self.floor.saturating_sub(rest));
            }
            match self.sheet.count {
                0 => return Ok(()),
                count if count * PROBE_COST < postings => {
                    let probed = self.candidates().map(|candidate| candidate.1).collect();
                    self.add_to_candidates(term, &probed)?;
                }
                _ => self.add_to_candidates(term, self.within)?,
            }
            rest -= term.bound();
        }
        self.keep_with(self.floor);
        if self.sheet.count > self.k {
            self.keep_with(self.leaders().iter().map(|leader| leader.0).min().unwrap_or(0));
        }
        Ok(())
    }

    fn add_to_candidates(
        &mut self,
        term: &ScoredTerm,
        within: &Selection,
    ) -> Result<(), StorageError> {
        let (points, lengths, mut places) = (&mut *self.sheet.points, self.lengths, [0u8; RUN]);
        term.postings.visit(within, |passages, frequencies| {
            // Picked out first, with no branch to mispredict.
            let mut met = 0;
            for (place, &passage) in passages.iter().enumerate() {
                places[met % RUN] = place as u8;
                met += usize::from(points[usize::from(passage as Slot)] != 0);
            }
            for place in places[..met].iter().map(|&place| usize::from(place)) {
                let passage = passages[place];
                points[usize::from(passage as Slot)] +=
                    term.points(frequencies[place], lengths[passage as usize].into());
            }
        })
    }

    /// Drops the candidates that have fewer points. Ties with the floor stay, as reading order may
    /// yet decide for them.
    fn keep_with(&mut self, needed: u32) {
        let Sheet { points, candidates, count } = &mut self.sheet;
        let (candidates, mut kept) = (&mut candidates[..*count], 0);
        for index in 0..candidates.len() {
            let slot = candidates[index];
            let total = &mut points[usize::from(slot)];
            let stays = *total >= needed;
            *total *= u32::from(stays);
            candidates[kept] = slot;
            kept += usize::from(stays);
        }
        *count = kept;
    }

    /// Each after its points.
    fn candidates(&self) -> impl Iterator<Item = (u32, PassageNumber)> {
        let (Sheet { points, candidates, count }, start) = (&self.sheet, self.span.start);
        candidates[..*count].iter().map(move |&slot| {
            (points[usize::from(slot)], start + u32::from(slot.wrapping_sub(start as Slot)))
        })
    }

    /// The `k` candidates with the most points.
    fn leaders(&self) -> Vec<(u32, PassageNumber)> {
        let mut scored = self.candidates().map(Reverse);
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
