//! A file in the index: a small entry that every snapshot holds, and detail that is read on demand.

use std::ops::Range;

use inkdex_text::Code;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    BlobId, Block, Document, DocumentIndex, DocumentKind, FileId, Note, Notice, PassageIndex,
    Preset, RowId, SegmentId, Stamp,
};

/// The start of a file's BLAKE3 hash.
pub type ContentHash = [u8; 16];

/// What the catalog keeps in memory about one source file. Keep it small: a work can have 500,000.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileEntry {
    /// Its row in the `files` table.
    #[serde(skip)]
    pub row: RowId,
    /// This reading of the file, which also names its detail.
    pub id: FileId,
    /// Relative to the work, with `/`.
    pub path: Box<str>,
    /// What `stat` said when it was read.
    pub stamp: Stamp,
    /// False if the file was read so soon after a change that another could hide under the same stamp.
    pub settled: bool,
    /// What its place in the work dictated when it was read.
    pub preset: Preset,
    /// A hash of the settings that it was read with.
    pub settings: u64,
    /// The hash of its bytes.
    pub hash: ContentHash,
    /// Its own title, or else its name.
    pub title: Box<str>,
    /// How many documents it has of each kind, in the order of [`DocumentKind::ALL`].
    pub documents: [u32; DocumentKind::ALL.len()],
    /// The label of its first chapter, if it has any.
    pub first_chapter: Option<crate::ChapterLabel>,
    /// What the layout has recorded of it, in the layout's own encoding.
    pub facts: Box<[u8]>,
    /// Its passages, in reading order.
    pub parts: SmallVec<[Part; 1]>,
    /// The blobs that hold its text, slice by slice.
    pub text_blobs: SmallVec<[Range<BlobId>; 1]>,
    /// The file could not be read, and `problems` says why.
    pub skipped: bool,
    /// Codes and messages.
    pub problems: Box<[(Code, String)]>,
}

/// Consecutive passages of a file that are also consecutive in a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// The segment that holds them.
    pub segment: SegmentId,
    /// The first of them, counted in that segment.
    pub first: u32,
    /// How many there are.
    pub count: u32,
}

impl FileEntry {
    /// How many passages it has.
    pub fn passage_count(&self) -> u32 {
        self.parts.iter().map(|part| part.count).sum()
    }

    /// Where some of its passages are, in reading order; `passages` may run past its end.
    pub fn parts_of(&self, passages: Range<PassageIndex>) -> impl Iterator<Item = Part> {
        let mut before = 0;
        self.parts.iter().filter_map(move |&part| {
            let [start, end] = [passages.start, passages.end]
                .map(|at| at.get().saturating_sub(before).min(part.count as usize) as u32);
            before += part.count as usize;
            (start < end).then(|| Part { first: part.first + start, count: end - start, ..part })
        })
    }

    /// How many documents it has.
    pub fn document_count(&self) -> u32 {
        self.documents.iter().sum()
    }

    /// How many of its documents are of a kind.
    pub fn count_of(&self, kind: DocumentKind) -> u32 {
        self.documents[kind as usize]
    }

    /// Its problems, as notices.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        self.problems.iter().map(|(code, message)| Notice {
            code: *code,
            message: message.clone(),
            path: Some(self.path.to_string()),
        })
    }

    /// The blobs of this reading of the file.
    pub(crate) fn blobs(&self) -> impl Iterator<Item = Range<i64>> {
        let detail = self.id.0.0;
        self.text_blobs
            .iter()
            .map(|blobs| blobs.start.0..blobs.end.0)
            .filter(|blobs| !blobs.is_empty())
            .chain(std::iter::once(detail..detail + 1))
    }
}

/// The layout of a file's decoded text. Offsets are in bytes, and every list ascends.
///
/// Passages tile the text, and each lies within one document, one entry and one block.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileDetail {
    /// The length of the text.
    pub length: u64,
    /// Where each passage starts.
    pub passages: Vec<PassageStart>,
    /// Each document after its start.
    pub documents: Vec<(u64, Document)>,
    /// For each document, a quick hash of its text, to count those that an edit changed.
    pub fingerprints: Vec<u64>,
    /// Each heading after its start.
    pub headings: Vec<(u64, String)>,
    /// The ZIP entries of an EPUB. Lines count from 1 in each.
    pub entries: Vec<(u64, String)>,
    /// Each compressed block after the start of its text.
    pub blocks: Vec<(u64, Block)>,
    /// The hash of each slice after its start, if the text is long enough to have several.
    pub slices: Vec<(u64, SliceHash)>,
    /// What it says of itself and of other notes, if it is Markdown.
    pub note: Option<Note>,
}

/// A hash of all that the blocks and postings of one slice of a file were made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SliceHash(pub u64);

/// Where a passage starts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PassageStart {
    /// In bytes of the file's text.
    pub offset: u64,
    /// As a line, counted from 1.
    pub line: u64,
}

/// The index of the last item that starts at or before `offset`.
pub fn index_at<T>(items: &[(u64, T)], offset: u64) -> Option<usize> {
    items.partition_point(|item| item.0 <= offset).checked_sub(1)
}

impl FileDetail {
    /// The bytes of a passage.
    pub fn passage_range(&self, passage: PassageIndex) -> Range<u64> {
        self.passages[passage].offset
            ..self.passages.get(passage.get() + 1).map_or(self.length, |next| next.offset)
    }

    /// The passage that holds a byte.
    pub fn passage_at(&self, offset: u64) -> PassageIndex {
        let after = self.passages.partition_point(|passage| passage.offset <= offset);
        PassageIndex::new(after.saturating_sub(1))
    }

    /// The document that holds a byte.
    pub fn document_at(&self, offset: u64) -> DocumentIndex {
        DocumentIndex::new(index_at(&self.documents, offset).unwrap_or(0))
    }

    /// The bytes of a document.
    pub fn document_range(&self, document: DocumentIndex) -> Range<u64> {
        self.range_of(&self.documents, document.get())
    }

    /// The passages of a document.
    pub fn passages_of(&self, document: DocumentIndex) -> Range<PassageIndex> {
        self.passages_in(self.document_range(document))
    }

    /// The passages that start in a range of bytes.
    pub fn passages_in(&self, Range { start, end }: Range<u64>) -> Range<PassageIndex> {
        let first_from = |offset| self.passages.partition_point(|passage| passage.offset < offset);
        PassageIndex::new(first_from(start))..PassageIndex::new(first_from(end))
    }

    /// The stretch around `offset` that one excerpt may cover: within a document and an entry.
    pub fn contiguous_range(&self, offset: u64) -> Range<u64> {
        let document = self.document_range(self.document_at(offset));
        let entry = index_at(&self.entries, offset)
            .map_or(0..self.length, |entry| self.range_of(&self.entries, entry));
        document.start.max(entry.start)..document.end.min(entry.end)
    }

    /// The latest heading in or above a passage, else the title of its document.
    pub fn heading_of(&self, passage: PassageIndex) -> &str {
        let range = self.passage_range(passage);
        let (start, document) = &self.documents[self.document_at(range.start)];
        let heading = index_at(&self.headings, range.end - 1).map(|index| &self.headings[index]);
        heading.filter(|heading| heading.0 >= *start).map_or(&document.title, |heading| &heading.1)
    }

    /// The bytes from the start of one of `items` to that of the next.
    pub fn range_of<T>(&self, items: &[(u64, T)], index: usize) -> Range<u64> {
        items[index].0..items.get(index + 1).map_or(self.length, |next| next.0)
    }
}
