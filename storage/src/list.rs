//! A list as it is stored: the passages that hold a term, and how often each does.
//!
//! Layout: the count; for each full run of 128, its last passage and two bit widths; those runs,
//! bit-packed; then the rest as varints. No score is stored, so nothing here goes out of date.
//!
//! A long list is stored as chunks, each a list of its own within one row, so that a query reads
//! only the rows that it needs. Its head has the count, the size of all the chunks, and the count,
//! reach and size of each.

use std::ops::Range;

use bitpacking::{BitPacker, BitPacker4x};

use crate::blob::{put_varint, take_varint, varint_bytes};
use crate::pack::ROW_BYTES;
use crate::selection::PassageNumber;

/// The most postings that a visitor is shown at once.
pub const RUN: usize = BitPacker4x::BLOCK_LEN;
/// A list of more postings than this, which is about a row of them, is long.
const LONG: usize = 64 * RUN;
const SKIP_ENTRY: usize = 6;

/// Returns whether the list is long. If so its chunks go to `chunks`, which will be stored from
/// byte `offset` of a pack on.
#[inline]
pub(crate) fn encode(
    passages: &[u32],
    frequencies: &[u32],
    head: &mut Vec<u8>,
    (chunks, offset): (&mut Vec<u8>, usize),
) -> bool {
    if passages.len() <= LONG {
        encode_from(0, passages, frequencies, head);
        return false;
    }
    let (mut directory, mut done, mut first) = (Vec::new(), 0, 0);
    chunks.clear();
    while done < passages.len() {
        let (before, room) = (chunks.len(), ROW_BYTES - (offset + chunks.len()) % ROW_BYTES);
        let (passages, frequencies) = (&passages[done..], &frequencies[done..]);
        let count = count_that_fits(room, first, passages, frequencies);
        encode_from(first, &passages[..count], &frequencies[..count], chunks);
        let end = passages[count - 1] + 1;
        done += count;
        if count < passages.len() {
            chunks.resize(chunks.len().max(before + room), 0);
        }
        for value in [count as u32, end - first, (chunks.len() - before) as u32] {
            put_varint(&mut directory, value);
        }
        first = end;
    }
    put_varint(head, passages.len() as u32);
    put_varint(head, chunks.len() as u32);
    head.extend(directory);
    true
}

/// The runs that fit in `room`, and at least one. The last few postings go with the last run.
fn count_that_fits(room: usize, first: u32, passages: &[u32], frequencies: &[u32]) -> usize {
    let (mut previous, mut bytes, mut count) = (first.checked_sub(1), size_of::<u32>(), 0);
    for (run, counts) in passages.as_chunks().0.iter().zip(frequencies.as_chunks().0) {
        bytes += SKIP_ENTRY + packed_bytes(widths_of(previous, run, &counts.map(|it| it - 1)));
        if bytes > room && count > 0 {
            return count;
        }
        (previous, count) = (Some(run[RUN - 1]), count + RUN);
    }
    passages.len()
}

/// The bits for each gap, and for each frequency less one.
fn widths_of(previous: Option<u32>, run: &[u32; RUN], extra: &[u32; RUN]) -> [u8; 2] {
    let packer = BitPacker4x::new();
    [packer.num_bits_strictly_sorted(previous, run), packer.num_bits(extra)]
}

fn packed_bytes([passage_bits, frequency_bits]: [u8; 2]) -> usize {
    usize::from(passage_bits + frequency_bits) * RUN / 8
}

/// No passage is below `first`.
#[inline]
fn encode_from(first: u32, passages: &[u32], frequencies: &[u32], out: &mut Vec<u8>) {
    put_varint(out, passages.len() as u32);
    let packed = passages.len() / RUN * RUN;
    let mut next =
        if packed > 0 { encode_runs(first, &passages[..packed], frequencies, out) } else { first };
    for (&passage, &frequency) in passages[packed..].iter().zip(&frequencies[packed..]) {
        // The lengths are unpredictable, so more is written than is kept.
        let (gap, length) = varint_bytes((passage - next) << 1 | u32::from(frequency > 1));
        let (count, more) = varint_bytes(frequency);
        let start = out.len();
        out.extend_from_slice(&[0; 16]);
        out[start..][..8].copy_from_slice(&gap.to_le_bytes());
        out[start + length..][..8].copy_from_slice(&count.to_le_bytes());
        out.truncate(start + length + more * usize::from(frequency > 1));
        next = passage + 1;
    }
}

/// Returns the number after the last passage.
fn encode_runs(first: u32, passages: &[u32], frequencies: &[u32], out: &mut Vec<u8>) -> u32 {
    let (packer, mut buffer) = (BitPacker4x::new(), [0; RUN * 4]);
    let skips = out.len();
    out.resize(skips + passages.len() / RUN * SKIP_ENTRY, 0);
    let mut previous = first.checked_sub(1);
    for (index, (run, counts)) in
        passages.as_chunks::<RUN>().0.iter().zip(frequencies.as_chunks::<RUN>().0).enumerate()
    {
        let extra = counts.map(|count| count - 1);
        let widths = widths_of(previous, run, &extra);
        let length = packer.compress_strictly_sorted(previous, run, &mut buffer, widths[0]);
        out.extend(&buffer[..length]);
        let length = packer.compress(&extra, &mut buffer, widths[1]);
        out.extend(&buffer[..length]);
        let entry = &mut out[skips + index * SKIP_ENTRY..][..SKIP_ENTRY];
        entry[..4].copy_from_slice(&(run[RUN - 1] - first).to_le_bytes());
        entry[4..].copy_from_slice(&widths);
        previous = Some(run[RUN - 1]);
    }
    previous.map_or(0, |last| last + 1)
}

/// A list, or the head of a long one.
pub(crate) struct List<'a> {
    /// The numbers that the reader gives to the passages that it may name.
    pub passages: Range<PassageNumber>,
    /// They may go on past its end.
    pub bytes: &'a [u8],
}

pub(crate) struct Chunk {
    pub passages: Range<PassageNumber>,
    pub count: u32,
    /// How far before the head's block it starts.
    pub distance: u32,
    pub length: u32,
}

pub(crate) fn covers(outer: &Range<u32>, inner: &Range<u32>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Drops the ranges that end at or before `passage`, and returns the first that is left.
#[inline]
pub(crate) fn skip_to<'a>(ranges: &mut &'a [Range<u32>], passage: u32) -> Option<&'a Range<u32>> {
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

impl List<'_> {
    pub fn count(&self) -> u32 {
        take_varint(self.bytes, &mut 0)
    }

    /// `None` if the list is short, and can be walked as it is.
    #[inline]
    pub fn chunks(&self) -> Option<impl Iterator<Item = Chunk>> {
        let mut at = 0;
        let mut take = move || take_varint(self.bytes, &mut at);
        let mut left = Some(take()).filter(|&count| count as usize > LONG)?;
        let (mut first, mut distance) = (self.passages.start, take());
        Some(std::iter::from_fn(move || {
            let [count, reach, length] = (left > 0).then(|| [take(), take(), take()])?;
            let chunk = Chunk { passages: first..first + reach, count, distance, length };
            (left, first, distance) = (left - count, first + reach, distance - length);
            Some(chunk)
        }))
    }

    /// A full run that is wholly selected is first offered to `take_whole`, which can spare its decoding.
    #[inline]
    pub fn walk(
        &self,
        ranges: &mut &[Range<u32>],
        take_whole: &mut impl FnMut() -> bool,
        visit: &mut impl FnMut(&[u32], &[u32]),
    ) {
        let (bytes, mut at) = (self.bytes, 0);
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
            at += packed_bytes([passage_bits, frequency_bits]);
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
        let start = match passages[at] >= range.start {
            true => at,
            false => passages.partition_point(|&passage| passage < range.start),
        };
        at = if range.end - range.start == 1 {
            start + usize::from(passages.get(start) == Some(&range.start))
        } else if passages[passages.len() - 1] < range.end {
            passages.len()
        } else {
            // Such a range is a chapter or a note, which has few postings.
            start + passages[start..].iter().take_while(|&&passage| passage < range.end).count()
        };
        if start < at {
            visit(&passages[start..at], &frequencies[start..at]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Selection;

    #[test]
    fn any_selection_sees_exactly_its_postings() {
        let mut random = fastrand::Rng::with_seed(2);
        for round in 0..300 {
            let (offset, span) = (round % 2 * 700, if round % 10 < 2 { 50_000 } else { 1_000 });
            let density = random.f32().powi(2) * 1.2;
            let passages: Vec<u32> = (0..span).filter(|_| random.f32() < density).collect();
            let frequencies: Vec<u32> =
                passages.iter().map(|_| random.u32(1..4).pow(random.u32(0..6))).collect();
            let (mut head, mut chunks) = (Vec::new(), Vec::new());
            let stored_at = random.usize(..100_000);
            encode(&passages, &frequencies, &mut head, (&mut chunks, stored_at));
            let head = List { passages: offset..offset + span, bytes: &head };
            let list = |Chunk { passages, distance, length, .. }| {
                let start = chunks.len() - distance as usize;
                List { passages, bytes: &chunks[start..start + length as usize] }
            };
            let lists = head.chunks().map(|all| all.map(list).collect());
            let lists: Vec<_> = lists.unwrap_or(vec![head]);
            assert_eq!(lists.iter().map(List::count).sum::<u32>() as usize, passages.len());

            let longest = 1 << random.u32(0..15);
            let within: Selection = (0..random.u32(0..60))
                .map(|_| (random.u32(0..offset + span + 9), random.u32(1..=longest)))
                .map(|(start, length)| start.saturating_sub(length)..start)
                .collect();
            let (mut ranges, mut seen) = (within.ranges(), Vec::new());
            for list in lists {
                list.walk(&mut ranges, &mut || false, &mut |passages, counts| {
                    seen.extend(passages.iter().copied().zip(counts.iter().copied()))
                });
            }
            let all = passages.iter().map(|passage| passage + offset).zip(frequencies);
            assert_eq!(seen, Vec::from_iter(all.filter(|posting| within.contains(posting.0))));
        }
    }
}
