//! Holds the stored text of each file against the file itself.

use inkdex_storage::{FileEntry, PassageIndex, Snapshot, StorageError};
use rayon::prelude::*;

use super::UpdateError;
use super::plan::Comparison;
use crate::{Found, Sources, read};

/// How an index compares with its sources.
pub struct Audit {
    /// The files that were compared: those that the index takes to be current.
    pub compared: usize,
    /// Those of them whose evidence would be wrong.
    pub mismatched: Vec<String>,
}

/// Reads the sources again, and compares their text with the index's.
pub fn audit(snapshot: &Snapshot, sources: &Sources) -> Result<Audit, UpdateError> {
    let first = compare(snapshot, &Comparison::take(sources, None)?)?;
    // A file that was saved while it was being compared is passed over the second time.
    let second = compare(snapshot, &Comparison::take(sources, Some(&first.mismatched))?)?;
    Ok(Audit { mismatched: second.mismatched, ..first })
}

fn compare(snapshot: &Snapshot, survey: &Comparison) -> Result<Audit, StorageError> {
    let known = survey
        .files
        .iter()
        .filter_map(|found| Some((found, &snapshot.files()[snapshot.find(&found.path)?])));
    let files: Vec<_> = known
        .filter(|(found, entry)| {
            !entry.skipped && entry.stamp == found.stamp && survey.reads_alike(entry, found)
        })
        .collect();
    let mismatched = files.par_iter().filter_map(|(found, entry)| {
        agrees(snapshot, survey, found, entry)
            .map(|agrees| (!agrees).then(|| found.path.clone()))
            .transpose()
    });
    Ok(Audit { compared: files.len(), mismatched: mismatched.collect::<Result<_, _>>()? })
}

fn agrees(
    snapshot: &Snapshot,
    survey: &Comparison,
    found: &Found,
    entry: &FileEntry,
) -> Result<bool, StorageError> {
    let reading = read(&survey.dir, found, &survey.sources.settings);
    let Some(reading) = reading.ok().filter(|reading| reading.hash == entry.hash) else {
        return Ok(false);
    };
    let detail = snapshot.detail(entry)?;
    let mut passages = (0..detail.passages.len()).map(PassageIndex::new).peekable();
    for index in 0..reading.text.slice_count() {
        let Ok(slice) = reading.text.slice(index) else { return Ok(false) };
        let (mut rest, mut line) = (&*slice.text, slice.first_line);
        while let Some(passage) = passages.next_if(|_| !rest.is_empty()) {
            let range = detail.passage_range(passage);
            if reading.entries.binary_search_by_key(&range.start, |entry| entry.0).is_ok() {
                line = 1;
            }
            let stored = snapshot.text(&detail, range)?;
            match rest.strip_prefix(&*stored) {
                Some(after) if detail.passages[passage].line == line => rest = after,
                _ => return Ok(false),
            }
            line += memchr::memchr_iter(b'\n', stored.as_bytes()).count() as u64;
        }
        if !rest.is_empty() {
            return Ok(false);
        }
    }
    Ok(passages.all(|passage| detail.passage_range(passage).is_empty()))
}
