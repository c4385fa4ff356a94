//! Posting lists: the passages that hold a term, and how often each does.
//!
//! Layout: the count; for each full run of 128, its last passage and two bit widths; those runs,
//! bit-packed; then the rest as varints. No score is stored, so nothing here goes out of date.

use std::ops::Range;
use std::sync::Arc;

use bitpacking::{BitPacker, BitPacker4x};

use crate::Selection;
use crate::blob::{put_varint, take_varint};
use crate::selection::PassageNumber;

const RUN: usize = BitPacker4x::BLOCK_LEN;
const SKIP_ENTRY: usize = 6;

#[inline]
pub(crate) fn encode(passages: &[u32], frequencies: &[u32], out: &mut Vec<u8>) {
    put_varint(out, passages.len() as u32);
    let packed = passages.len() / RUN * RUN;
    let mut next = if packed > 0 { encode_runs(&passages[..packed], frequencies, out) } else { 0 };
    for (&passage, &frequency) in passages[packed..].iter().zip(&frequencies[packed..]) {
        put_varint(out, (passage - next) << 1 | u32::from(frequency > 1));
        if frequency > 1 {
            put_varint(out, frequency);
        }
        next = passage + 1;
    }
}

/// Returns the number after the last passage.
fn encode_runs(passages: &[u32], frequencies: &[u32], out: &mut Vec<u8>) -> u32 {
    let (packer, mut buffer) = (BitPacker4x::new(), [0; RUN * 4]);
    let skips = out.len();
    out.resize(skips + passages.len() / RUN * SKIP_ENTRY, 0);
    let mut previous = None;
    for (index, (run, counts)) in
        passages.as_chunks::<RUN>().0.iter().zip(frequencies.as_chunks::<RUN>().0).enumerate()
    {
        let extra = counts.map(|count| count - 1);
        let widths = [packer.num_bits_strictly_sorted(previous, run), packer.num_bits(&extra)];
        let length = packer.compress_strictly_sorted(previous, run, &mut buffer, widths[0]);
        out.extend(&buffer[..length]);
        let length = packer.compress(&extra, &mut buffer, widths[1]);
        out.extend(&buffer[..length]);
        let entry = &mut out[skips + index * SKIP_ENTRY..][..SKIP_ENTRY];
        entry[..4].copy_from_slice(&run[RUN - 1].to_le_bytes());
        entry[4..].copy_from_slice(&widths);
        previous = Some(run[RUN - 1]);
    }
    previous.map_or(0, |last| last + 1)
}

/// A term's postings in every segment of a snapshot, dead passages included.
#[derive(Clone, Default)]
pub struct Postings(pub(crate) Vec<SegmentPostings>);

#[derive(Clone)]
pub(crate) struct SegmentPostings {
    /// The numbers that the snapshot gives the segment's passages.
    pub passages: Range<PassageNumber>,
    pub block: Arc<Vec<u8>>,
    pub start: usize,
}

impl Postings {
    /// How long the list is as stored: a measure of cost, not a statistic.
    pub fn stored_len(&self) -> u32 {
        self.0.iter().map(SegmentPostings::len).sum()
    }

    /// Calls `visit` with runs of the selected passages that hold the term, and their frequencies.
    pub fn visit(&self, within: &Selection, mut visit: impl FnMut(&[PassageNumber], &[u32])) {
        let mut ranges = within.ranges();
        for list in &self.0 {
            list.walk(&mut ranges, &mut || false, &mut visit);
        }
    }

    /// How many of the selected passages hold the term.
    pub fn count(&self, within: &Selection) -> u32 {
        let (mut ranges, mut whole, mut counted) = (within.ranges(), 0, 0);
        for list in &self.0 {
            if skip_to(&mut ranges, list.passages.start)
                .is_some_and(|range| covers(range, &list.passages))
            {
                whole += list.len();
            } else {
                let mut count_run = || {
                    whole += RUN as u32;
                    true
                };
                list.walk(&mut ranges, &mut count_run, &mut |passages, _| {
                    counted += passages.len() as u32
                });
            }
        }
        whole + counted
    }

    /// The selected passages that hold the term.
    pub fn select(&self, within: &Selection) -> Selection {
        let mut holders = Selection::default();
        self.visit(within, |passages, _| {
            passages.iter().for_each(|&passage| holders.push(passage..passage + 1))
        });
        holders
    }
}

fn covers(outer: &Range<u32>, inner: &Range<u32>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Drops the ranges that end at or before `passage`, and returns the first that is left.
#[inline]
fn skip_to<'a>(ranges: &mut &'a [Range<u32>], passage: u32) -> Option<&'a Range<u32>> {
    let mut step = 1;
    while ranges.get(step - 1).is_some_and(|range| range.end <= passage) {
        *ranges = &ranges[step..];
        step = if ranges.get(2 * step - 1).is_some_and(|range| range.end <= passage) {
            2 * step
        } else {
            1
        };
    }
    ranges.first()
}

impl SegmentPostings {
    fn len(&self) -> u32 {
        take_varint(&self.block, &mut { self.start })
    }

    /// A full run that is wholly selected is first offered to `take_whole`, which can spare its decoding.
    #[inline]
    fn walk(
        &self,
        ranges: &mut &[Range<u32>],
        take_whole: &mut impl FnMut() -> bool,
        visit: &mut impl FnMut(&[u32], &[u32]),
    ) {
        let (bytes, mut at) = (&self.block[..], self.start);
        let count = take_varint(bytes, &mut at) as usize;
        let skips = bytes[at..at + count / RUN * SKIP_ENTRY].as_chunks::<SKIP_ENTRY>().0;
        at += size_of_val(skips);
        let (mut passages, mut frequencies) = ([0; RUN], [0; RUN]);
        let (packer, mut next) = (BitPacker4x::new(), self.passages.start);
        for &[last @ .., passage_bits, frequency_bits] in skips {
            let run = next..self.passages.start + u32::from_le_bytes(last) + 1;
            let Some(range) = skip_to(ranges, run.start) else { return };
            if range.start < run.end && !(covers(range, &run) && take_whole()) {
                let used = packer.decompress_strictly_sorted(
                    next.checked_sub(1),
                    &bytes[at..],
                    &mut passages,
                    passage_bits,
                );
                packer.decompress(&bytes[at + used..], &mut frequencies, frequency_bits);
                frequencies.iter_mut().for_each(|frequency| *frequency += 1);
                visit_selected(&passages, &frequencies, ranges, visit);
            }
            at += usize::from(passage_bits + frequency_bits) * RUN / 8;
            next = run.end;
        }
        if skip_to(ranges, next).is_some_and(|range| range.start < self.passages.end) {
            let rest = count % RUN;
            for (passage, frequency) in passages[..rest].iter_mut().zip(&mut frequencies) {
                let gap = take_varint(bytes, &mut at);
                *passage = next + (gap >> 1);
                *frequency = if gap & 1 == 1 { take_varint(bytes, &mut at) } else { 1 };
                next = *passage + 1;
            }
            visit_selected(&passages[..rest], &frequencies[..rest], ranges, visit);
        }
    }
}

#[inline]
fn visit_selected(
    passages: &[u32],
    frequencies: &[u32],
    ranges: &mut &[Range<u32>],
    visit: &mut impl FnMut(&[u32], &[u32]),
) {
    let mut at = 0;
    while let Some(range) = passages.get(at).and_then(|&passage| skip_to(ranges, passage)) {
        let start = passages.partition_point(|&passage| passage < range.start).max(at);
        at = if range.end - range.start == 1 {
            start + usize::from(passages.get(start) == Some(&range.start))
        } else {
            passages.partition_point(|&passage| passage < range.end)
        };
        if start < at {
            visit(&passages[start..at], &frequencies[start..at]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_selection_sees_exactly_its_postings() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let (mut postings, mut all) = (Postings::default(), Vec::new());
            for offset in [0, 1_000] {
                let density = random.f32().powi(2) * 1.2;
                let passages: Vec<u32> = (0..1_000).filter(|_| random.f32() < density).collect();
                let frequencies: Vec<u32> =
                    passages.iter().map(|_| random.u32(1..4).pow(random.u32(0..6))).collect();
                let mut block = vec![0xFF];
                encode(&passages, &frequencies, &mut block);
                postings.0.push(SegmentPostings {
                    passages: offset..offset + 1_000,
                    block: block.into(),
                    start: 1,
                });
                all.extend(passages.iter().map(|passage| passage + offset).zip(frequencies));
            }
            let longest = 1 << random.u32(0..12);
            let within: Selection = (0..random.u32(0..60))
                .map(|_| (random.u32(0..2_000), random.u32(1..=longest)))
                .map(|(start, length)| start.saturating_sub(length)..start)
                .collect();
            let holders: Selection = all.iter().map(|posting| posting.0).collect();
            all.retain(|posting| within.contains(posting.0));
            let mut seen = Vec::new();
            postings.visit(&within, |passages, counts| {
                seen.extend(passages.iter().copied().zip(counts.iter().copied()))
            });
            assert_eq!(seen, all);
            assert_eq!(postings.count(&within) as usize, all.len());
            assert_eq!(postings.select(&within), holders.intersect(&within));
            assert_eq!(within.without(&holders).len(), within.len() - all.len() as u32);
        }
    }
}
