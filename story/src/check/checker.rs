//! One text beside its book: what every kind of check starts from, and what it gives.

use std::ops::Range;

use inkdex_cast::{EntryId, Mention, Reading, Record, Span};
use inkdex_query::QueryError;
use inkdex_storage::{Selection, StoredText};

use super::claims::{self, Statement};
use super::finding::FindingKind;
use super::ledger::Ledger;
use super::units::{self, Unit};
use super::{gone, misquotes, names, repeats, tics, traits};
use crate::model::{Site, Story, part_text};
use crate::view::StoryView;

/// A finding quotes at most this many bytes of the words at fault.
const LONGEST_TEXT: usize = 300;

/// A chapter or a draft, as the rules have read it.
#[derive(Clone, Copy)]
pub(super) struct Prose<'a> {
    pub text: &'a str,
    pub record: &'a Record,
    pub mentions: &'a [Mention],
    pub reading: &'a Reading,
}

impl<'a> Prose<'a> {
    /// The text of one of the book's chapters.
    pub fn text_of(view: &StoryView, chapter: usize) -> Result<StoredText, QueryError> {
        part_text(view, view.story.part(view.story.prose_part(chapter)))
    }

    /// One of the book's chapters, which has this text.
    pub fn saved(story: &'a Story, chapter: usize, text: &'a str) -> Self {
        let book = &story.book;
        Self {
            text,
            record: book.record(chapter),
            mentions: book.mentions(chapter),
            reading: book.reading(chapter),
        }
    }

    /// The text between two offsets, which may lie inside a character or past the end.
    pub fn between(&self, start: u32, end: u32) -> &'a str {
        let [start, end] =
            [start, end.max(start)].map(|it| self.text.floor_char_boundary(it as usize));
        &self.text[start..end]
    }

    /// The text of a span.
    pub fn words(&self, span: Span) -> &'a str {
        self.between(span.start, span.end)
    }

    /// The scene that holds the byte at `offset`.
    pub fn scene_at(&self, offset: u32) -> Span {
        let scene = self.reading.scenes.iter().rfind(|scene| scene.span.start <= offset);
        scene.map_or(Span { start: 0, end: self.text.len() as u32 }, |scene| scene.span)
    }
}

/// Where something is said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// In the chapter that has this number among the book's prose.
    Chapter(usize, Span),
    /// In a sheet.
    Sheet(Site),
    /// In the text that is being checked.
    Own(Span),
}

/// How sure a fault is, which ranks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sureness {
    Sure,
    Likely,
    Possible,
    /// It is a matter of taste.
    Taste,
}

/// A finding before it is ranked and cited.
pub(super) struct Fault {
    pub kind: FindingKind,
    pub sureness: Sureness,
    /// Of equally sure faults, the larger comes first.
    pub size: usize,
    /// The id's part after the kind. It outlasts edits to the rest of the book.
    pub key: String,
    /// Where it is, if in a saved chapter.
    pub site: Option<Site>,
    /// Its line in the checked text.
    pub line: u64,
    pub text: String,
    pub message: String,
    pub evidence: Option<Site>,
}

/// One text, and the book that it is held against.
pub(super) struct Checker<'a> {
    pub view: &'a StoryView<'a>,
    pub story: &'a Story,
    pub ledger: &'a Ledger,
    pub prose: Prose<'a>,
    /// The book's prose that the text is or replaces. What lies before this is earlier.
    pub own: Range<usize>,
    /// The text's number among the book's prose, unless it is a draft.
    saved: Option<usize>,
    pub units: Vec<Unit>,
    /// What the text says of people.
    pub statements: Vec<Statement>,
    line_ends: Vec<usize>,
}

impl<'a> Checker<'a> {
    pub fn new(
        view: &'a StoryView,
        ledger: &'a Ledger,
        prose: Prose<'a>,
        own: Range<usize>,
        saved: Option<usize>,
    ) -> Self {
        let (units, statements) = (units::cut(prose.text), claims::read(&prose, Source::Own));
        let line_ends = memchr::memchr_iter(b'\n', prose.text.as_bytes()).collect();
        Self { view, story: &view.story, ledger, prose, own, saved, units, statements, line_ends }
    }

    /// Its faults of every kind. Unless it `is_alone`, all other chapters are being checked too.
    pub fn faults(&self, is_alone: bool) -> Result<Vec<Fault>, QueryError> {
        let kinds = [
            names::find(self)?,
            gone::find(self)?,
            traits::find(self)?,
            misquotes::find(self)?,
            repeats::find(self),
            tics::find(self, is_alone),
        ];
        Ok(kinds.into_iter().flatten().collect())
    }

    /// A fault of the words at `span`, whose key is a hash of them.
    pub fn fault(
        &self,
        kind: FindingKind,
        sureness: Sureness,
        span: Span,
        message: String,
        against: Source,
    ) -> Fault {
        let words = self.prose.words(span).trim_end();
        let mut text = units::on_one_line(&words[..words.floor_char_boundary(LONGEST_TEXT)]);
        text.extend((words.len() > LONGEST_TEXT).then_some('…'));
        Fault {
            kind,
            sureness,
            size: 0,
            key: format!("{:08x}", units::hash(units::within(&self.units, span)) >> 32),
            site: self.site(Source::Own(span)),
            line: self.line_at(span.start),
            text,
            message,
            evidence: self.site(against),
        }
    }

    fn line_at(&self, offset: u32) -> u64 {
        self.line_ends.partition_point(|&end| end < offset as usize) as u64 + 1
    }

    fn site(&self, source: Source) -> Option<Site> {
        match source {
            Source::Chapter(chapter, span) => Some(self.story.prose_site(chapter, span, true)),
            Source::Sheet(site) => Some(site),
            Source::Own(span) => Some(self.story.prose_site(self.saved?, span, true)),
        }
    }

    /// A place as a message gives it, such as "in chapter 3".
    pub fn place(&self, source: Source) -> String {
        match source {
            Source::Chapter(chapter, _) => match self.position(chapter) {
                Some(position) => format!("in chapter {position}"),
                None => "in the saved text".into(),
            },
            Source::Sheet(_) => "in the notes".into(),
            Source::Own(_) if self.saved.is_some() => "in this chapter".into(),
            Source::Own(span) => format!("on line {}", self.line_at(span.start)),
        }
    }

    /// The position of one of the book's chapters.
    pub fn position(&self, chapter: usize) -> Option<u32> {
        self.story.part(self.story.prose_part(chapter)).position
    }

    pub fn is_draft(&self) -> bool {
        self.saved.is_none()
    }

    /// What an answer calls somebody.
    pub fn name(&self, entry: EntryId) -> &str {
        &self.story.entity(self.story.entity_of(entry)).name
    }

    /// What sheets, earlier chapters and the text before `offset` say of somebody, in that order.
    pub fn said_before(
        &self,
        entry: EntryId,
        offset: u32,
    ) -> impl DoubleEndedIterator<Item = &Statement> {
        let saved = self.ledger.statements.get(&entry).into_iter().flatten();
        let saved =
            saved.filter(|it| !matches!(it.source, Source::Chapter(at, _) if at >= self.own.start));
        let is_before = move |it: &&Statement| {
            it.entry == entry && matches!(it.source, Source::Own(span) if span.end <= offset)
        };
        saved.chain(self.statements.iter().filter(is_before))
    }

    /// The passages of some of the book's prose.
    pub fn passages(&self, chapters: Range<usize>) -> Selection {
        let parts = chapters.map(|chapter| self.story.part(self.story.prose_part(chapter)));
        parts
            .flat_map(|part| self.view.snapshot.numbers(part.file, part.passages.clone()))
            .collect()
    }
}
