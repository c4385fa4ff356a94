//! Reads the sheets among a story's documents.

use inkdex_layout::Role;
use inkdex_query::{QueryError, View};
use inkdex_storage::DocumentKind;
use inkdex_text::paths::stem_of;
use rayon::prelude::*;

use super::Part;
use super::build::part_text;
use super::entity::{Definition, PartId};
use crate::sheets::{self, Calendar, Read, Sheet, Topic};

/// What a document that is no chapter is about.
pub(crate) fn topic_of(view: &View, part: &Part) -> Option<Topic> {
    let is_plan = view.layout.role(part.file) == Role::Plan;
    sheets::topic_of(&view.snapshot.files()[part.file].path, part.kind, is_plan)
}

/// All that they declare. Of those of one entity, the first speaks for it.
pub(super) fn read_definitions(
    view: &View,
    parts: &[Part],
    calendar: &Calendar,
) -> Result<Vec<Definition>, QueryError> {
    let read = |(id, part): (usize, &Part)| {
        let file = view.open(part.file)?;
        let (path, note, topic) =
            (&file.entry.path, file.detail.note.as_ref(), topic_of(view, part));
        let headings = &file.detail.headings
            [file.detail.headings.partition_point(|heading| heading.0 < part.range.start)..];
        let mut headings = headings.iter().take_while(|heading| heading.0 < part.range.end);
        let is_sheet = match part.kind {
            DocumentKind::Chapter => headings.any(|heading| sheets::is_typed_heading(&heading.1)),
            DocumentKind::Document => {
                topic.is_some() || note.is_some() && file.detail.documents.len() == 1
            }
            _ => true,
        };
        if !is_sheet {
            return Ok(None);
        }
        let stem = view.layout.listed_title(part.file).unwrap_or(stem_of(path));
        let text = &*part_text(view, part)?;
        let declared = sheets::read(&Sheet {
            kind: part.kind,
            stem,
            topic,
            note_type: note.and_then(|note| note.kind.as_deref()),
            aliases: note.map_or(&[], |note| &note.aliases),
            chapter: note.and_then(|note| note.chapter),
            is_role_card: inkdex_layout::is_role_card(path, &file.entry.preset),
            text,
            calendar,
        });
        Ok(Some(Read::new(PartId(id as u32), stem, topic, text, declared)))
    };
    let sheets = parts.par_iter().enumerate().filter_map(|part| read(part).transpose());
    let all = sheets::reconcile(sheets.collect::<Result<_, QueryError>>()?);
    Ok(all.into_iter().map(|(part, declared)| Definition { part, declared }).collect())
}
