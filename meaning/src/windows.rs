//! Windows: the few sentences that a model reads at a time.
//!
//! Invariant: a window lies within one passage, so whatever hides a passage hides its windows.

use std::ops::Range;

use inkdex_storage::{
    DocumentKind, FileDetail, PassageIndex, RecordKey, Snapshot, StorageError, StoredText,
};
use inkdex_text::sentence_starts;

use crate::Languages;
use crate::language::Language;

/// A window has about this many bytes, and at most as many as an excerpt shows.
pub(crate) const WINDOW_BYTES: usize = 620;
const MOST_BYTES: usize = 720;

/// A hash of the text that a model is given for a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WindowHash(i64);

impl RecordKey for WindowHash {
    fn from_number(number: i64) -> Self {
        Self(number)
    }

    fn number(self) -> i64 {
        self.0
    }
}

/// One window of a file.
pub(crate) struct Window {
    pub passage: PassageIndex,
    /// Counted from the passage's start.
    pub range: Range<usize>,
    pub hash: WindowHash,
}

/// A passage, as a source of texts for a model.
pub(crate) struct Passage<'a> {
    pub text: StoredText,
    /// Where its prose starts, after any front matter.
    pub start: usize,
    /// The title of a note, which its sentences often leave unsaid. A chapter's says little.
    title: &'a str,
}

impl<'a> Passage<'a> {
    pub fn read(
        snapshot: &Snapshot,
        detail: &'a FileDetail,
        passage: PassageIndex,
    ) -> Result<Self, StorageError> {
        let range = detail.passage_range(passage);
        let document = &detail.documents[detail.document_at(range.start)].1;
        let body = detail.note.as_ref().map_or(0, |note| u64::from(note.body_start));
        Ok(Self {
            start: (body.clamp(range.start, range.end) - range.start) as usize,
            title: if document.kind == DocumentKind::Chapter { "" } else { &document.title },
            text: snapshot.text(detail, range)?,
        })
    }

    pub fn language(&self) -> Language {
        Language::of(&self.text[self.start..])
    }

    /// What a model is given for a range. Line ends and wrapping make no difference to it.
    pub fn input(&self, range: Range<usize>) -> String {
        let text = self.text[range].trim_start_matches(|c: char| c == '#' || c.is_whitespace());
        let title = if text.starts_with(self.title) { "" } else { self.title };
        title.split_whitespace().chain(text.split_whitespace()).collect::<Vec<_>>().join(" ")
    }

    /// Pieces of even length that end at sentences, or else at words.
    fn pieces(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = self.start;
        std::iter::from_fn(move || {
            let rest = Some(&self.text[start..]).filter(|rest| !rest.is_empty())?;
            let even = rest.len() / (rest.len() + WINDOW_BYTES / 3).div_euclid(WINDOW_BYTES).max(2);
            let most = &rest[..rest.floor_char_boundary(MOST_BYTES)];
            let nearest = |ends: &mut dyn Iterator<Item = usize>| {
                ends.filter(|&end| end >= even / 2).min_by_key(|end| end.abs_diff(even))
            };
            let length = (most.len() == rest.len())
                .then_some(rest.len())
                .or_else(|| nearest(&mut sentence_starts(most)))
                .or_else(|| {
                    nearest(
                        &mut most.match_indices([' ', '\n', '，']).map(|(at, gap)| at + gap.len()),
                    )
                })
                .unwrap_or(most.len());
            start += length;
            Some(start - length..start)
        })
    }
}

/// The windows of those passages of a file that are in one of `languages`.
pub(crate) fn windows_of(
    snapshot: &Snapshot,
    detail: &FileDetail,
    languages: &Languages,
) -> Result<Vec<Window>, StorageError> {
    let mut windows = Vec::new();
    for (index, _) in PassageIndex::numbering(&detail.passages) {
        let passage = Passage::read(snapshot, detail, index)?;
        if !languages.may_include(passage.language(), &passage.text[passage.start..]) {
            continue;
        }
        for range in passage.pieces() {
            if passage.text[range.clone()].contains(char::is_alphabetic) {
                let mut hash = [0; 8];
                let input = passage.input(range.clone());
                blake3::Hasher::new().update(input.as_bytes()).finalize_xof().fill(&mut hash);
                windows.push(Window {
                    passage: index,
                    range,
                    hash: WindowHash(i64::from_le_bytes(hash)),
                });
            }
        }
    }
    Ok(windows)
}

/// The language of most of a work, from passages spread evenly over it in reading order.
pub(crate) fn language_of(snapshot: &Snapshot) -> Result<Option<Language>, StorageError> {
    const SAMPLES: usize = 48;
    let step = (snapshot.live().len() as usize / SAMPLES).max(1);
    let (mut samples, mut next) = (Vec::new(), step / 2);
    for file in snapshot.files() {
        let count = file.passage_count() as usize;
        while next < count {
            let detail = snapshot.detail(file)?;
            let passage = Passage::read(snapshot, &detail, PassageIndex::new(next))?;
            samples.push((passage.language(), passage.text[passage.start..].to_owned()));
            next += step;
        }
        next -= count;
    }
    Ok(Language::of_most(samples))
}
