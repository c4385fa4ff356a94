//! A set of passages. Tombstones, filters, cuts and candidates are all this one thing.

use std::ops::Range;

/// A passage's number in one snapshot. It says nothing of reading order: see `Snapshot::place`.
pub type PassageNumber = u32;

/// Ascending ranges of passage numbers that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Vec<Range<PassageNumber>>);

impl Selection {
    /// Its ranges, ascending.
    pub fn ranges(&self) -> &[Range<PassageNumber>] {
        &self.0
    }

    /// How many passages it has.
    pub fn len(&self) -> u32 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// Whether it has no passage.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its passages, ascending.
    pub fn iter(&self) -> impl Iterator<Item = PassageNumber> {
        self.0.iter().flat_map(Range::clone)
    }

    /// Whether it has a passage.
    pub fn contains(&self, passage: PassageNumber) -> bool {
        self.0
            .get(self.0.partition_point(|range| range.end <= passage))
            .is_some_and(|range| range.start <= passage)
    }

    /// Adds a range that starts no earlier than the last one added.
    #[inline]
    pub fn push(&mut self, range: Range<PassageNumber>) {
        match self.0.last_mut() {
            _ if range.is_empty() => {}
            Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
            _ => self.0.push(range),
        }
    }

    /// The part of it that lies in `range`.
    pub fn clipped(&self, range: &Range<PassageNumber>) -> Self {
        let from = &self.0[self.0.partition_point(|own| own.end <= range.start)..];
        let met = from.iter().take_while(|own| own.start < range.end);
        Self(met.map(|own| own.start.max(range.start)..own.end.min(range.end)).collect())
    }

    /// The passages that both have.
    pub fn intersect(&self, other: &Self) -> Self {
        let mut both = Self::default();
        let (mut ours, mut theirs) = (&self.0[..], &other.0[..]);
        while let (Some(our), Some(their)) = (ours.first(), theirs.first()) {
            both.push(our.start.max(their.start)..our.end.min(their.end));
            if our.end < their.end { ours = &ours[1..] } else { theirs = &theirs[1..] }
        }
        both
    }

    /// The passages that either has.
    pub fn union(mut self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        self.0.extend(other.0);
        // This sort merges the two runs.
        self.0.sort_by_key(|range| range.start);
        self.0.into_iter().collect()
    }

    /// Its passages that `other` lacks.
    pub fn without(&self, other: &Self) -> Self {
        let starts = std::iter::once(0).chain(other.0.iter().map(|range| range.end));
        let ends = other.0.iter().map(|range| range.start).chain([PassageNumber::MAX]);
        self.intersect(&starts.zip(ends).map(|(start, end)| start..end).collect())
    }
}

impl From<Range<PassageNumber>> for Selection {
    fn from(range: Range<PassageNumber>) -> Self {
        std::iter::once(range).collect()
    }
}

impl FromIterator<Range<PassageNumber>> for Selection {
    fn from_iter<I: IntoIterator<Item = Range<PassageNumber>>>(ranges: I) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        ranges.sort_unstable_by_key(|range| range.start);
        let mut selection = Self(Vec::with_capacity(ranges.len()));
        ranges.into_iter().for_each(|range| selection.push(range));
        selection
    }
}

impl FromIterator<PassageNumber> for Selection {
    fn from_iter<I: IntoIterator<Item = PassageNumber>>(passages: I) -> Self {
        passages.into_iter().map(|passage| passage..passage + 1).collect()
    }
}
