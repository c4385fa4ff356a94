//! A snapshot as a query sees it, and the one place where evidence is made.

use std::ops::Range;
use std::sync::Arc;

use inkdex_storage::{
    DocumentIndex, DocumentKind, FileDetail, FileEntry, FileIndex, PassageIndex, Snapshot,
    StoredText, index_at,
};
use inkdex_text::paths::stem_of;
use sha2::{Digest, Sha256};

use crate::refs::span_ref;
use crate::{
    Chapter, Evidence, Item, Layout, Meaning, NoDetails, QueryError, SourceKind, document_ref,
};

/// One revision of a work, with its books.
pub struct View<'a> {
    /// The work's ref, which every other ref is made from.
    pub work_ref: &'a str,
    /// The revision.
    pub snapshot: &'a Snapshot,
    /// Its books.
    pub layout: Arc<Layout>,
    /// What reorders its hits, if anything does.
    pub(crate) meaning: Option<Arc<dyn Meaning>>,
}

/// A file with its detail at hand.
#[derive(Clone)]
pub struct OpenFile<'a> {
    /// Its place in the catalog.
    pub index: FileIndex,
    /// What the catalog holds of it.
    pub entry: &'a FileEntry,
    /// The layout of its text.
    pub detail: Arc<FileDetail>,
}

impl OpenFile<'_> {
    /// The document that holds a passage.
    pub fn document_of(&self, passage: PassageIndex) -> DocumentIndex {
        self.detail.document_at(self.detail.passages[passage].offset)
    }
}

impl<'a> View<'a> {
    /// A file with its detail.
    pub fn open(&self, index: FileIndex) -> Result<OpenFile<'a>, QueryError> {
        let entry = &self.snapshot.files()[index];
        Ok(OpenFile { index, entry, detail: self.snapshot.detail(entry)? })
    }

    /// The text of a passage.
    pub fn passage_text(
        &self,
        file: &OpenFile,
        passage: PassageIndex,
    ) -> Result<StoredText, QueryError> {
        Ok(self.snapshot.text(&file.detail, file.detail.passage_range(passage))?)
    }

    /// The chapter that a document is part of.
    pub fn chapter(&self, file: &OpenFile, document: DocumentIndex) -> Option<Chapter> {
        self.layout.chapter(file.index, &file.detail, document)
    }

    /// The kind of a document.
    pub fn kind(&self, file: &OpenFile, document: DocumentIndex) -> DocumentKind {
        self.layout.kind(file.index, &file.detail, document)
    }

    /// A title in a file. If it is only the file's name, a writing tool's title takes its place.
    fn title(&self, file: &OpenFile, own: &str) -> String {
        let listed = self.layout.listed_title(file.index);
        listed.filter(|_| own == stem_of(&file.entry.path)).unwrap_or(own).to_owned()
    }

    /// The line of a byte of a file's text, counted from 1.
    pub fn line_at(&self, file: &OpenFile, offset: u64) -> Result<u64, QueryError> {
        let passage = file.detail.passages.get(file.detail.passage_at(offset).get());
        let (from, line) = passage.map_or((offset, 1), |passage| (passage.offset, passage.line));
        Ok(line + line_ends(&self.snapshot.text(&file.detail, from..offset)?))
    }

    /// `range` is in the file's decoded text, within one `FileDetail::contiguous_range`.
    pub fn evidence(&self, file: &OpenFile, range: Range<u64>) -> Result<Evidence, QueryError> {
        let (detail, path) = (&file.detail, &file.entry.path);
        let excerpt = &*self.snapshot.text(detail, range.clone())?;
        let start_line = self.line_at(file, range.start)?;
        let document = detail.document_at(range.start);
        Ok(Evidence {
            document_ref: document_ref(self, path, &detail.documents[document].1),
            relative_path: match index_at(&detail.entries, range.start) {
                Some(entry) => format!("{path}#{}", detail.entries[entry].1),
                None => path.to_string(),
            },
            start_line,
            end_line: start_line + line_ends(excerpt.strip_suffix('\n').unwrap_or(excerpt)),
            excerpt: excerpt.to_owned(),
            evidence_hash: hex::encode(Sha256::digest(excerpt)),
            bytes: excerpt.len(),
            characters: excerpt.chars().count(),
            revision: self.snapshot.revision(),
            chapter: self.chapter(file, document),
            matches: Vec::new(),
        })
    }

    /// A passage as a result. `shown` and `matches` count from the passage's start.
    pub fn span_item(
        &self,
        file: &OpenFile,
        passage: PassageIndex,
        shown: Range<usize>,
        matches: impl IntoIterator<Item = Range<usize>>,
        score: f64,
    ) -> Result<Item, QueryError> {
        let start = file.detail.passages[passage].offset;
        let mut evidence =
            self.evidence(file, start + shown.start as u64..start + shown.end as u64)?;
        let inside = matches
            .into_iter()
            .filter(|found| shown.start <= found.start && found.end <= shown.end);
        evidence.matches =
            inside.map(|found| found.start - shown.start..found.end - shown.start).collect();
        self.passage_item(file, passage, score, evidence)
    }

    /// A passage as a result, with evidence that is already made.
    pub fn passage_item(
        &self,
        file: &OpenFile,
        passage: PassageIndex,
        score: f64,
        evidence: Evidence,
    ) -> Result<Item, QueryError> {
        Ok(Item {
            reference: span_ref(self, file, passage)?,
            kind: self.kind(file, file.document_of(passage)).name().into(),
            title: self.title(file, file.detail.heading_of(passage)),
            score,
            source_kind: SourceKind::Deterministic,
            confidence: 1.0,
            evidence,
            details: Default::default(),
        })
    }

    /// A document as a result.
    pub fn document_item(
        &self,
        file: &OpenFile,
        document: DocumentIndex,
        score: f64,
        evidence: Evidence,
    ) -> Item {
        let described = &file.detail.documents[document].1;
        Item {
            reference: evidence.document_ref.clone(),
            kind: described.kind.name().into(),
            title: self.title(file, &described.title),
            score,
            source_kind: SourceKind::Native,
            confidence: 1.0,
            evidence,
            details: NoDetails {},
        }
    }
}

fn line_ends(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}
