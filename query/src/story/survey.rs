//! The two passes over a book's prose: one finds its names, and one where each of them stands.
//!
//! They are nearly all of a story's cost, so their results are kept for later processes, each
//! under a hash of all that went into it. What is kept can therefore never change an answer.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Part;
use super::shelf::{Shelf, Slot};
use crate::QueryError;
use crate::cast::{self, Found, Matcher};
use crate::view::View;

/// Raise it when the rules of `cast` change, or the types below.
const RULES: u32 = 2;
/// Names are looked for in this much of a book, spread evenly; mentions are counted in all of it.
const SURVEYED_BYTES: u64 = 48 << 20;
/// Less prose is read again about as quickly as its survey is.
const LEAST_KEPT_BYTES: u64 = 64 << 10;

type Hash = [u8; 32];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Survey {
    prose_hash: Hash,
    pub found: Vec<Found>,
    /// Of the names that were looked for; `None` before the second pass.
    names_hash: Option<Hash>,
    /// One for each part that is prose.
    pub tallies: Vec<Tally>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Tally {
    pub words: u64,
    pub sightings: Vec<Sighting>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sighting {
    /// Its number in the matcher.
    pub name: u32,
    /// In bytes from the start of its part.
    pub start: u64,
    pub length: u32,
}

pub(super) struct Surveyor<'a> {
    view: &'a View<'a>,
    prose: Vec<&'a Part>,
    bytes: u64,
    kept_in: Option<(&'a Shelf, Slot<'a>)>,
}

impl<'a> Surveyor<'a> {
    pub fn new(view: &'a View<'a>, parts: &'a [Part], is_cut: bool) -> Self {
        let prose: Vec<&Part> = parts.iter().filter(|part| part.is_prose).collect();
        let bytes = prose.iter().map(|part| part.range.end - part.range.start).sum();
        let slot = prose.first().filter(|_| bytes >= LEAST_KEPT_BYTES).map(|first| Slot {
            book: view.layout.book_of(first.file).map_or("", |book| &book.path),
            is_cut,
        });
        Self { view, prose, bytes, kept_in: view.stories.shelf.as_ref().zip(slot) }
    }

    /// The survey that was kept of this very prose, or else the first pass of a new one.
    pub fn find_names(&self) -> Result<Survey, QueryError> {
        let prose_hash = self.prose_hash();
        let kept = self.kept_in.and_then(|(shelf, slot)| shelf.load::<Survey>(slot));
        if let Some(survey) = kept.filter(|survey| survey.prose_hash == prose_hash) {
            return Ok(survey);
        }
        let step = self.bytes.div_ceil(SURVEYED_BYTES).max(1) as usize;
        let texts = self.prose.par_iter().step_by(step).map(|part| self.view.part_text(part));
        let texts = texts.collect::<Result<Vec<_>, _>>()?;
        let found = cast::discover(&texts.iter().map(|text| &**text).collect::<Vec<_>>());
        Ok(Survey { prose_hash, found, ..Survey::default() })
    }

    /// Makes the second pass, unless `survey` has made it with these names.
    pub fn locate(&self, survey: &mut Survey, matcher: &Matcher) -> Result<(), QueryError> {
        if survey.names_hash == Some(matcher.hash()) {
            return Ok(());
        }
        let tally = |part: &&Part| {
            let text = self.view.part_text(part)?;
            let sightings = matcher.find(&text).map(|(name, range)| Sighting {
                name,
                start: range.start as u64,
                length: range.len() as u32,
            });
            let words = inkdex_text::word_count(&text) as u64;
            Ok(Tally { words, sightings: sightings.collect() })
        };
        survey.tallies = self.prose.par_iter().map(tally).collect::<Result<_, QueryError>>()?;
        survey.names_hash = Some(matcher.hash());
        if let Some((shelf, slot)) = self.kept_in {
            shelf.store(slot, survey, &self.view.layout);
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
