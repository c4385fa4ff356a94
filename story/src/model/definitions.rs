//! Reads the sheets among a story's documents.
//!
//! A note with chapter headings, such as an outline, is stored as several documents. It is read as
//! one sheet all the same, and what it declares goes to the document in which that starts.

use std::ops::Range;

use inkdex_layout::Role;
use inkdex_query::{QueryError, View};
use inkdex_storage::{DocumentKind, StoredText};
use inkdex_text::paths::{folder_of, name_of, stem_of};
use rayon::prelude::*;

use super::entity::{Definition, PartId};
use super::{Part, Site, Story};
use crate::sheets::{self, Calendar, Declaration, Detail, Read, Sheet, Topic};

/// The documents that are read as one sheet: those of a note, or a single one of a manuscript.
#[derive(Clone, Copy)]
pub(crate) struct Note<'a> {
    first: PartId,
    parts: &'a [Part],
}

impl<'a> Note<'a> {
    fn all(view: &View, parts: &'a [Part]) -> Vec<Self> {
        let is_one =
            |a: &Part, b: &Part| a.file == b.file && view.layout.positions_in(a.file).is_empty();
        let mut next = 0;
        let note = |parts: &'a [Part]| {
            next += parts.len();
            Self { first: PartId((next - parts.len()) as u32), parts }
        };
        parts.chunk_by(is_one).map(note).collect()
    }

    pub fn path<'v>(&self, view: &'v View) -> &'v str {
        &view.snapshot.files()[self.parts[0].file].path
    }

    pub fn holds(&self, part: PartId) -> bool {
        (self.first.0..self.first.0 + self.parts.len() as u32).contains(&part.0)
    }

    pub fn topic(&self, view: &View) -> Option<Topic> {
        topic_of(view, &self.parts[0])
    }

    pub fn text(&self, view: &View) -> Result<StoredText, QueryError> {
        let range = self.parts[0].range.start..self.parts[self.parts.len() - 1].range.end;
        Ok(view.snapshot.text(&view.open(self.parts[0].file)?.detail, range)?)
    }

    /// A stretch of its text, as far as the end of the document in which it starts.
    pub fn site(&self, range: &Range<usize>) -> Site {
        let [start, end] = [range.start, range.end].map(|at| self.parts[0].range.start + at as u64);
        let at = self.parts.partition_point(|part| part.range.start <= start).saturating_sub(1);
        let part = PartId(self.first.0 + at as u32);
        Site { part, start, end: end.min(self.parts[at].range.end), is_whole: true }
    }

    /// Counts a declaration's ranges from the start of its own document.
    fn define(&self, mut declared: Declaration) -> Definition {
        let part = self.site(&declared.range).part;
        let own = &self.parts[(part.0 - self.first.0) as usize].range;
        let [start, end] = [own.start, own.end].map(|at| (at - self.parts[0].range.start) as usize);
        let Declaration { range, gist, name_range, detail, .. } = &mut declared;
        let statement =
            if let Detail::Dated(dated) = detail { Some(&mut dated.statement) } else { None };
        for range in [range, gist, name_range].into_iter().chain(statement) {
            *range = range.start.clamp(start, end) - start..range.end.clamp(start, end) - start;
        }
        Definition { part, declared }
    }
}

impl Story {
    /// Its notes and sheets.
    pub fn notes(&self, view: &View) -> Vec<Note<'_>> {
        let mut all = Note::all(view, &self.parts);
        all.retain(|note| view.layout.positions_in(note.parts[0].file).is_empty());
        all
    }
}

/// What a file is called: by its writing tool, or else by its own name.
fn name<'v>(view: &'v View, part: &Part) -> &'v str {
    view.layout.listed_title(part.file).unwrap_or(stem_of(&view.snapshot.files()[part.file].path))
}

/// What a document is about, if it is a note's.
pub(crate) fn topic_of(view: &View, part: &Part) -> Option<Topic> {
    let folder = name_of(folder_of(&view.snapshot.files()[part.file].path));
    let is_plan = view.layout.role(part.file) == Role::Plan;
    let is_note = view.layout.positions_in(part.file).is_empty();
    is_note.then(|| sheets::topic_of(name(view, part), folder, part.kind, is_plan))?
}

/// All that they declare. Of those of one entity, the first speaks for it.
pub(super) fn read_definitions(
    view: &View,
    parts: &[Part],
    calendar: &Calendar,
) -> Result<Vec<Definition>, QueryError> {
    let notes = Note::all(view, parts);
    let read = |(index, note): (usize, &Note)| {
        let (part, topic) = (&note.parts[0], note.topic(view));
        let file = view.open(part.file)?;
        let front = file.detail.note.as_ref();
        let headings = &file.detail.headings
            [file.detail.headings.partition_point(|heading| heading.0 < part.range.start)..];
        let mut headings = headings.iter().take_while(|heading| heading.0 < part.range.end);
        let is_sheet = match part.kind {
            DocumentKind::Chapter => headings.any(|heading| sheets::is_typed_heading(&heading.1)),
            DocumentKind::Document => {
                topic.is_some()
                    || front.is_some() && file.detail.documents.len() == note.parts.len()
            }
            _ => true,
        };
        if !is_sheet {
            return Ok(None);
        }
        let (stem, text) = (name(view, part), &*note.text(view)?);
        let declared = sheets::read(&Sheet {
            kind: part.kind,
            stem,
            topic,
            note_type: front.and_then(|front| front.kind.as_deref()),
            aliases: front.map_or(&[], |front| &front.aliases),
            chapter: front.and_then(|front| front.chapter),
            is_role_card: inkdex_layout::is_role_card(&file.entry.path, &file.entry.preset),
            text,
            calendar,
        });
        Ok(Some(Read::new(index, stem, topic, text, declared)))
    };
    let sheets = notes.par_iter().enumerate().filter_map(|note| read(note).transpose());
    let all = sheets::reconcile(sheets.collect::<Result<_, QueryError>>()?);
    Ok(all.into_iter().map(|(note, declared)| notes[note].define(declared)).collect())
}
