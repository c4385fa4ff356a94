//! `writing_context`: what a task needs to know of a book, in a packet of bounded size.
//!
//! [`refs`] finds what the caller names, [`plan`] decides what else matters and in which order, and
//! the [`filler`] takes each piece while there is room. Nothing is summarised: a block is evidence.

mod filler;
mod packet;
mod plan;
mod refs;
mod sentences;

use inkdex_storage::Notice;

use filler::Filler;
pub use packet::{Block, ContextRequest, Layer, Omission, OmissionReason, Packet, PacketStatus};
use plan::{Plan, Task};

use crate::QueryError;
use crate::scope::SeveralBooks;
use crate::story::MOST_FILES_FOR_SHEETS;
use crate::view::View;

const BOOKS_LISTED: usize = 20;

impl View<'_> {
    pub(crate) fn context(&self, request: &ContextRequest) -> Result<Packet, QueryError> {
        let scope = match self.scope_of_book(request.path.as_deref(), request.until_chapter)? {
            Ok(scope) => scope,
            Err(several) => return self.packet_of_books(&several, request),
        };
        let (task, misnamed) = Task::named(request.task_type.as_deref());
        let mut diagnostics: Vec<_> = misnamed.into_iter().chain(scope.notices.clone()).collect();
        let names_entity = request.all_refs().any(|given| given.starts_with("entity:"));
        let is_too_wide = scope.files.len() > MOST_FILES_FOR_SHEETS
            && !names_entity
            && self.books_meant(&scope).is_empty();
        let story =
            (!is_too_wide).then(|| self.story(&scope, request.until_chapter)).transpose()?;
        let story = match story {
            Some(Ok(story)) => Some(story),
            None => {
                let message = format!(
                    "There are {} notes here, so the packet comes from search alone. Narrow `path` for their cards, facts and hooks.",
                    scope.files.len()
                );
                diagnostics.push(Notice::new("MANY_NOTES", message));
                None
            }
            Some(Err(several)) if task.is_writing() || request.target_chapter.is_some() => {
                return self.packet_of_books(&several, request);
            }
            Some(Err(SeveralBooks { books, .. })) => {
                let message = format!(
                    "There are {} books here, so the packet comes from search alone. Choose one with `path` for its cast, state and hooks.",
                    books.len()
                );
                diagnostics.push(Notice::new("SEVERAL_BOOKS", message));
                None
            }
        };
        diagnostics.extend(story.as_ref().and_then(|story| story.withheld_notice()));
        let mut filler = Filler::new(self, story.as_deref(), request);
        if !self.add_named(&mut filler, story.as_deref(), request)? {
            return Ok(Packet { diagnostics, ..filler.unsatisfiable() });
        }
        let mut plan = Plan { view: self, scope: &scope, request, task, filler, diagnostics };
        plan.fill(story.as_deref())?;
        let mut packet = plan.filler.finish(task.is_writing())?;
        packet.diagnostics.splice(..0, plan.diagnostics);
        Ok(packet)
    }

    fn packet_of_books(
        &self,
        books: &SeveralBooks,
        request: &ContextRequest,
    ) -> Result<Packet, QueryError> {
        let asked = self.ask_which_book(books, BOOKS_LISTED)?;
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
}
