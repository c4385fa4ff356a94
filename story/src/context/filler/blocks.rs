//! Turns what was taken into a packet.

use std::ops::Range;

use inkdex_storage::Notice;
use inkdex_text::Code;

use super::{Filler, Piece, Priority, Subject, Taken};
use crate::context::packet::*;
use crate::context::sentences::{MOST_BYTES_OF_A_TOKEN, least_cost};
use inkdex_query::{Item, Layer, QueryError};

use crate::details::EntityDetails;

impl Filler<'_> {
    pub(super) fn item(
        &self,
        piece: &Piece,
        range: Range<u64>,
    ) -> Result<Item<EntityDetails>, QueryError> {
        let file = self.view.open(piece.file)?;
        let evidence = self.view.evidence(&file, range)?;
        match (piece.subject, self.story) {
            (Subject::Entity(id), Some(story)) => Ok(story.entity_item(id, piece.score, evidence)),
            (Subject::Span(place), _) => {
                Ok(self.view.passage_item(&file, place.passage, piece.score, evidence)?.plain())
            }
            (Subject::Excerpt(.., about), story) => {
                let passage = file.detail.passage_at(piece.bounds.start);
                let item = self.view.passage_item(&file, passage, piece.score, evidence)?.plain();
                let name = about.zip(story).map(|(id, story)| story.entity(id).name.clone());
                Ok(Item { title: name.unwrap_or(item.title), ..item })
            }
            _ => Ok(self
                .view
                .document_item(
                    &file,
                    file.detail.document_at(piece.bounds.start),
                    piece.score,
                    evidence,
                )
                .plain()),
        }
    }

    pub fn unsatisfiable(mut self) -> Packet {
        for taken in std::mem::take(&mut self.taken) {
            self.omit_named(
                &taken.given_ref.unwrap_or_default(),
                OmissionReason::RequiredMinimumExceedsBudget,
                taken.tokens,
            );
        }
        Packet {
            omitted: self.omitted,
            ..Packet::empty(self.request, PacketStatus::BudgetUnsatisfiable)
        }
    }

    /// Blocks go by layer, pins first. Within one, chapters go in reading order for a writer, and
    /// by their distance from the target chapter if there is one.
    pub fn finish(self, in_reading_order: bool) -> Result<Packet, QueryError> {
        let mut blocks = Vec::with_capacity(self.taken.len());
        for Taken { piece, range, tokens, priority, given_ref } in &self.taken {
            let mut item = self.item(piece, range.clone())?;
            item.reference = given_ref.clone().unwrap_or(item.reference);
            let file = self.view.open(piece.file)?;
            let layer = match (priority, piece.subject, self.story) {
                (Priority::Required, ..) => Layer::L0,
                (_, Subject::Entity(id), Some(story)) => layer_of(story.entity(id).kind),
                _ => {
                    Layer::of_document(self.view.kind(&file, file.detail.document_at(range.start)))
                }
            };
            let position = item
                .evidence
                .chapter
                .as_ref()
                .map(|chapter| chapter.position)
                .filter(|_| layer != Layer::L0);
            let order = match (position, self.request.target_chapter) {
                (Some(position), _) if in_reading_order => (0, position, range.start),
                (Some(position), Some(target)) => {
                    (u32::from(position > target), position.abs_diff(target), 0)
                }
                (None, Some(_)) => (2, 0, 0),
                _ => (u32::from(in_reading_order), 0, 0),
            };
            let tokens = match *tokens == least_cost(item.evidence.bytes) {
                true => self.request.tokenizer.count(&item.evidence.excerpt),
                false => *tokens,
            };
            blocks.push((
                (layer, *priority, order),
                Block { item, layer, tokens, required: layer == Layer::L0 },
            ));
        }
        blocks.sort_by_key(|(order, _)| *order);
        let status =
            if self.omitted.is_empty() { PacketStatus::Complete } else { PacketStatus::Truncated };
        let blocks: Vec<Block> = blocks.into_iter().map(|(_, block)| block).collect();
        let used_tokens = blocks.iter().map(|block| block.tokens).sum();
        let is_held_back = self.is_filled() && !self.fills(used_tokens);
        let held_back = is_held_back.then(|| {
            let message = format!("The estimate runs low on text without spaces, so the packet was held to {MOST_BYTES_OF_A_TOKEN} bytes a token. An exact `tokenizer` counts it truly.");
            Notice::new(Code::ResponseTruncated, message)
        });
        Ok(Packet {
            used_tokens,
            diagnostics: Vec::from_iter(held_back),
            blocks,
            omitted: self.omitted,
            ..Packet::empty(self.request, status)
        })
    }
}
