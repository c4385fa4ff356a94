//! Joins segments into one, term by term, and leaves their dead passages behind.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::sync::Arc;

use crate::postings::SegmentPostings;
use crate::segment::Entry;
use crate::{
    FileEntry, Outbox, Part, Postings, SegmentId, SegmentView, SegmentWriter, Selection, Snapshot,
    StorageError,
};

/// Reads the terms of one segment in order, a block at a time.
struct TermCursor<'a> {
    view: &'a SegmentView,
    next_block: usize,
    /// The postings of the current term.
    list: Postings,
    next_entry: usize,
}

impl<'a> TermCursor<'a> {
    fn new(view: &'a SegmentView) -> Self {
        let list = Postings(vec![SegmentPostings {
            passages: view.passages.clone(),
            block: Arc::default(),
            start: 0,
        }]);
        Self { view, next_block: 0, list, next_entry: 0 }
    }

    /// Turns `term` into the next term, if there is one.
    fn advance(&mut self, snapshot: &Snapshot, term: &mut Vec<u8>) -> Result<bool, StorageError> {
        let list = &mut self.list.0[0];
        loop {
            if let Some(entry) = Entry::at(&list.block, self.next_entry) {
                term.truncate(entry.shared);
                term.extend(&list.block[entry.suffix]);
                (list.start, self.next_entry) = (entry.postings.start, entry.postings.end);
                return Ok(true);
            }
            let Some(&block) = self.view.segment.blocks.get(self.next_block) else {
                return Ok(false);
            };
            list.block = snapshot.read_block(block)?.into();
            (self.next_block, self.next_entry) = (self.next_block + 1, 0);
        }
    }
}

/// Writes the merged segment and stages anew every file that had passages in `victims`.
/// Returns those files as they were, for the caller to retire.
pub fn merge_segments<E: From<StorageError>>(
    snapshot: &Snapshot,
    victims: &[SegmentId],
    outbox: &Outbox,
    keep_going: impl Fn() -> Result<(), E>,
) -> Result<Vec<Arc<FileEntry>>, E> {
    let views: Vec<_> =
        snapshot.segments().iter().filter(|view| victims.contains(&view.id)).collect();
    let survivors = snapshot
        .live()
        .intersect(&views.iter().map(|view| view.passages.clone()).collect::<Selection>());
    // Survivors keep their order, so the lists of a term need only be put end to end.
    let mut renumbered = vec![0; snapshot.lengths().len()];
    survivors.iter().zip(0..).for_each(|(old, new)| renumbered[old as usize] = new);

    let mut cursors: Vec<_> = views.iter().map(|view| TermCursor::new(view)).collect();
    let mut queue = BinaryHeap::new();
    for (index, cursor) in cursors.iter_mut().enumerate() {
        let mut term = Vec::new();
        if cursor.advance(snapshot, &mut term)? {
            queue.push(Reverse((term, index)));
        }
    }
    let (id, mut writer) = (outbox.reserve_segment(), SegmentWriter::new(outbox));
    let (mut term, mut passages, mut frequencies) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(Reverse((least, _))) = queue.peek() {
        keep_going()?;
        term.clone_from(least);
        while let Some(mut top) = queue.peek_mut().filter(|top| top.0.0 == term) {
            let cursor = &mut cursors[top.0.1];
            cursor.list.visit(&survivors, |old, counts| {
                passages.extend(old.iter().map(|&old| renumbered[old as usize]));
                frequencies.extend(counts);
            });
            if !cursor.advance(snapshot, &mut top.0.0)? {
                PeekMut::pop(top);
            }
        }
        if !passages.is_empty() {
            writer.add(&term, &passages, &frequencies)?;
        }
        passages.clear();
        frequencies.clear();
    }
    writer.finish(id, survivors.iter().map(|old| snapshot.lengths()[old as usize]).collect())?;

    let mut moved = Vec::new();
    for (index, file) in snapshot.files().iter().enumerate() {
        if file.parts.iter().any(|part| victims.contains(&part.segment)) {
            let parts = file.parts.iter().zip(snapshot.numbers(index, 0..usize::MAX)).map(
                |(&part, numbers)| {
                    if victims.contains(&part.segment) {
                        Part { segment: id, first: renumbered[numbers.start as usize], ..part }
                    } else {
                        part
                    }
                },
            );
            outbox.stage(&FileEntry { parts: parts.collect(), ..FileEntry::clone(file) })?;
            moved.push(file.clone());
        }
    }
    Ok(moved)
}
