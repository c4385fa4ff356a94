//! The two passes over a book's prose: one finds its names, and one where each of them stands.
//!
//! They are nearly all of a story's cost, so their results are kept for later processes, each
//! under a hash of all that went into it. What is kept can therefore never change an answer.

use inkdex_query::{QueryError, View};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Part;
use super::build::part_text;
use super::scan_files::{ScanFiles, Slot};
use crate::cast;
use crate::cast::{FoundName, Matcher};

/// Raise it when the rules of `cast` change, or the types below.
const RULES: u32 = 2;
/// Names are looked for in this much of a book, spread evenly; mentions are counted in all of it.
const SCANNED_BYTES: u64 = 48 << 20;
/// Less prose is read again about as quickly as its scan is.
const LEAST_KEPT_BYTES: u64 = 64 << 10;

type Hash = [u8; 32];

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct NameScan {
    prose_hash: Hash,
    pub found: Vec<FoundName>,
    /// Of the names that were looked for; `None` before the second pass.
    names_hash: Option<Hash>,
    /// One for each part that is prose.
    pub tallies: Vec<PartScan>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PartScan {
    pub words: u64,
    pub sightings: Vec<Sighting>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Sighting {
    /// Its number in the matcher.
    pub name: u32,
    /// In bytes from the start of its part.
    pub start: u64,
    pub length: u32,
}

pub(crate) struct NameScanner<'a> {
    view: &'a View<'a>,
    prose: Vec<&'a Part>,
    bytes: u64,
    kept_in: Option<(&'a ScanFiles, Slot<'a>)>,
}

impl<'a> NameScanner<'a> {
    pub fn new(
        view: &'a View<'a>,
        scan_files: Option<&'a ScanFiles>,
        parts: &'a [Part],
        is_cut: bool,
    ) -> Self {
        let prose: Vec<&Part> = parts.iter().filter(|part| part.is_prose).collect();
        let bytes = prose.iter().map(|part| part.range.end - part.range.start).sum();
        let slot = prose.first().filter(|_| bytes >= LEAST_KEPT_BYTES).map(|first| Slot {
            book: view.layout.book_of(first.file).map_or("", |book| &book.path),
            is_cut,
        });
        Self { view, prose, bytes, kept_in: scan_files.zip(slot) }
    }

    /// The scan that was kept of this very prose, or else the first pass of a new one.
    pub fn find_names(&self) -> Result<NameScan, QueryError> {
        let prose_hash = self.prose_hash();
        let kept = self.kept_in.and_then(|(files, slot)| files.load::<NameScan>(slot));
        if let Some(scan) = kept.filter(|scan| scan.prose_hash == prose_hash) {
            return Ok(scan);
        }
        let step = self.bytes.div_ceil(SCANNED_BYTES).max(1) as usize;
        let texts = self.prose.par_iter().step_by(step).map(|part| part_text(self.view, part));
        let texts = texts.collect::<Result<Vec<_>, _>>()?;
        let found = cast::discover(&texts.iter().map(|text| &**text).collect::<Vec<_>>());
        Ok(NameScan { prose_hash, found, ..NameScan::default() })
    }

    /// Makes the second pass, unless `scan` has made it with these names.
    pub fn locate(&self, scan: &mut NameScan, matcher: &Matcher) -> Result<(), QueryError> {
        if scan.names_hash == Some(matcher.hash()) {
            return Ok(());
        }
        let tally = |part: &&Part| {
            let text = part_text(self.view, part)?;
            let sightings = matcher.find(&text).map(|(name, range)| Sighting {
                name,
                start: range.start as u64,
                length: range.len() as u32,
            });
            let words = inkdex_text::word_count(&text) as u64;
            Ok(PartScan { words, sightings: sightings.collect() })
        };
        scan.tallies = self.prose.par_iter().map(tally).collect::<Result<_, QueryError>>()?;
        scan.names_hash = Some(matcher.hash());
        if let Some((files, slot)) = self.kept_in {
            files.store(slot, scan, &self.view.layout);
        }
        Ok(())
    }

    /// A file's text follows from its bytes and its settings, within one build of the index.
    fn prose_hash(&self) -> Hash {
        let (snapshot, mut hasher) = (self.view.snapshot, blake3::Hasher::new());
        hasher.update(env!("CARGO_PKG_VERSION").as_bytes()).update(&RULES.to_le_bytes());
        hasher.update(&snapshot.version().0.to_le_bytes());
        for part in &self.prose {
            let file = &snapshot.files()[part.file];
            let numbers = [file.settings, part.range.start, part.range.end].map(u64::to_le_bytes);
            hasher.update(&file.hash).update(numbers.as_flattened());
        }
        hasher.finalize().into()
    }
}
