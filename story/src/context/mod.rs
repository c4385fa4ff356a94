//! `writing_context`: what a task needs to know of a book, in a packet of bounded size.
//!
//! [`refs`] finds what the caller names, [`plan`] decides what else matters and in which order, and
//! the [`filler`] takes each piece while there is room. Nothing is summarised: a block is evidence.

mod filler;
mod packet;
mod plan;
mod refs;
mod sentences;

use inkdex_storage::{IndexRange, Notice};
use inkdex_text::Code;

use filler::Filler;
use inkdex_query::{
    QueryError, RefKind, SeveralBooks, View, ask_which_book, books_meant, check_length,
    scope_of_book,
};
pub use packet::{Block, ContextRequest, Omission, OmissionReason, Packet, PacketStatus};
use plan::{Planner, Task};
use refs::add_named;

use crate::model::{MOST_FILES_FOR_SHEETS, Stories, story_of};

const BOOKS_LISTED: usize = 20;

/// The packet that a request asks for.
pub fn packet(
    view: &View,
    stories: &Stories,
    request: &ContextRequest,
) -> Result<Packet, QueryError> {
    check_length(&request.query)?;
    let scope = match scope_of_book(view, request.path.as_deref(), request.until_chapter)? {
        Ok(scope) => scope,
        Err(several) => return packet_of_books(view, &several, request),
    };
    let (task, misnamed) = Task::named(request.task_type.as_deref());
    let mut diagnostics: Vec<_> = misnamed.into_iter().chain(scope.all_notices(view)).collect();
    let names_entity = request.all_refs().any(|given| RefKind::of(given) == Some(RefKind::Entity));
    let is_too_wide = scope.files.each().len() > MOST_FILES_FOR_SHEETS
        && !names_entity
        && books_meant(view, &scope).is_empty();
    let story = (!is_too_wide).then(|| story_of(view, stories, &scope)).transpose()?;
    let story = match story {
        Some(Ok(story)) => Some(story),
        None => {
            let message = format!(
                "There are {} notes here, so the packet comes from search alone. Narrow `path` for their cards, facts and hooks.",
                scope.files.each().len()
            );
            diagnostics.push(Notice::new(Code::ManyNotes, message));
            None
        }
        Some(Err(several)) if task.is_writing() || request.target_chapter.is_some() => {
            return packet_of_books(view, &several, request);
        }
        Some(Err(SeveralBooks { books, .. })) => {
            let message = format!(
                "There are {} books here, so the packet comes from search alone. Choose one with `path` for its cast, state and hooks.",
                books.len()
            );
            diagnostics.push(Notice::new(Code::SeveralBooks, message));
            None
        }
    };
    diagnostics.extend(
        story.as_ref().and(view.layout.undivided(scope.files.clone(), view.snapshot.files())),
    );
    diagnostics.extend(story.as_ref().and_then(|story| story.withheld_notice()));
    let mut filler = Filler::new(view, story.as_deref(), request);
    if !add_named(view, &mut filler, story.as_deref(), request)? {
        return Ok(Packet { diagnostics, ..filler.unsatisfiable() });
    }
    let mut plan = Planner {
        view,
        stories,
        scope: &scope,
        request,
        task,
        filler,
        diagnostics,
        left_out: Vec::new(),
    };
    plan.fill(story.as_deref())?;
    let mut packet = plan.filler.finish(task.is_writing())?;
    packet.diagnostics.splice(..0, plan.diagnostics);
    Ok(packet)
}

fn packet_of_books(
    view: &View,
    books: &SeveralBooks,
    request: &ContextRequest,
) -> Result<Packet, QueryError> {
    let asked = ask_which_book(view, books, BOOKS_LISTED)?;
    let unresolved = |reference: &String| Omission {
        reference: reference.clone(),
        reason: OmissionReason::NotFound,
        tokens: 0,
    };
    Ok(Packet {
        ambiguous: asked.ambiguous,
        diagnostics: asked.diagnostics,
        omitted: request.required_refs.iter().map(unresolved).collect(),
        ..Packet::empty(request, PacketStatus::Ambiguous)
    })
}
