//! Takes pieces of text while the budget lasts, and keeps the reason for each that it does not.
//!
//! Invariant: `used` is the sum of the blocks' own costs and never passes the budget. Blocks that
//! the caller did not name share no text with any other, nor with anything excluded.

mod blocks;

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;
use inkdex_storage::{DocumentIndex, DocumentKind, FileIndex, Place};

use super::packet::*;
use super::sentences::{Cutter, MOST_BYTES_OF_A_TOKEN};

use inkdex_query::{OpenFile, QueryError, View};

use crate::model::{EntityId, Site, Story};

/// Omissions of what the caller did not name are listed up to this many for each reason.
const OMISSIONS_LISTED: usize = 8;
/// Less of a record than this says nothing.
const LEAST_GIST_TOKENS: usize = 16;
/// Until this share of the budget is used, a sentence too long for the rest is cut at a word.
const LEAST_FILL: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Span(Place),
    Entity(EntityId),
    /// A stretch by its file and its start, and whom it is about.
    Excerpt(FileIndex, u64, Option<EntityId>),
    /// A file and one of its documents.
    Document(FileIndex, DocumentIndex),
}

/// Text that might be taken. Ranges are in its file's text.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub subject: Subject,
    pub file: FileIndex,
    pub bounds: Range<u64>,
    /// What a cut must keep.
    pub core: Range<u64>,
    pub score: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
    Required,
    Pinned,
    Chosen,
}

struct Taken {
    piece: Piece,
    range: Range<u64>,
    tokens: usize,
    priority: Priority,
    /// The ref as the caller gave it, which for an entity may be that of an alias.
    given_ref: Option<String>,
}

pub(super) struct Filler<'a> {
    view: &'a View<'a>,
    story: Option<&'a Story>,
    request: &'a ContextRequest,
    pub used: usize,
    taken: Vec<Taken>,
    /// By file and start, the end of each stretch that is taken or excluded, and which it is.
    closed: BTreeMap<(FileIndex, u64), (u64, OmissionReason)>,
    /// Subjects that are taken, or whose omission is listed.
    decided: HashSet<Subject>,
    texts: HashSet<String>,
    omitted: Vec<Omission>,
    refusals: usize,
}

impl<'a> Filler<'a> {
    pub fn new(view: &'a View<'a>, story: Option<&'a Story>, request: &'a ContextRequest) -> Self {
        let (taken, closed, decided, texts, omitted) = Default::default();
        Self { view, story, request, used: 0, taken, closed, decided, texts, omitted, refusals: 0 }
    }

    pub fn left(&self) -> usize {
        self.request.budget_tokens.saturating_sub(self.used)
    }

    fn is_filled(&self) -> bool {
        self.fills(self.used)
    }

    fn fills(&self, tokens: usize) -> bool {
        tokens as f64 >= LEAST_FILL * self.request.budget_tokens as f64
    }

    /// Several pieces have not fitted, or one has not and only crumbs are left, so it is not worth
    /// looking for more.
    pub fn is_full(&self) -> bool {
        self.refusals >= 4 || self.refusals > 0 && self.left() < self.request.budget_tokens / 40
    }

    pub fn span(
        &self,
        place: Place,
        core: Option<Range<u64>>,
        score: f64,
    ) -> Result<Piece, QueryError> {
        let bounds = self.view.open(place.file)?.detail.passage_range(place.passage);
        let core = core.unwrap_or(bounds.start..bounds.start);
        Ok(Piece { subject: Subject::Span(place), file: place.file, bounds, core, score })
    }

    pub fn at_site(&self, story: &Story, site: Site, score: f64) -> Result<Piece, QueryError> {
        let file = story.part(site.part).file;
        let passage = self.view.open(file)?.detail.passage_at(site.start);
        self.span(Place { file, passage }, Some(site.start..site.end), score)
    }

    pub fn entity(&self, story: &Story, id: EntityId, site: Site) -> Result<Piece, QueryError> {
        let near = Piece { subject: Subject::Entity(id), ..self.at_site(story, site, 1.0)? };
        Ok(match site.is_whole {
            true => self.stretch(near.subject, &self.view.open(near.file)?, site.start..site.end),
            false => near,
        })
    }

    /// As much of `range` as one excerpt can hold and the budget could.
    pub fn stretch(&self, subject: Subject, file: &OpenFile, range: Range<u64>) -> Piece {
        let reach = range.start + (self.request.budget_tokens * MOST_BYTES_OF_A_TOKEN) as u64;
        let reach = file
            .detail
            .passages
            .get(file.detail.passage_at(reach).get() + 1)
            .map_or(u64::MAX, |next| next.offset);
        let end = range.end.min(reach).min(file.detail.contiguous_range(range.start).end);
        Piece {
            subject,
            file: file.index,
            bounds: range.start..end,
            core: range.start..range.start,
            score: 1.0,
        }
    }

    pub fn exclude(&mut self, subject: Subject, file: FileIndex, range: Range<u64>) {
        self.decided.extend(matches!(subject, Subject::Entity(_)).then_some(subject));
        self.close(file, range, OmissionReason::Excluded);
    }

    fn close(&mut self, file: FileIndex, mut range: Range<u64>, mut reason: OmissionReason) {
        while let Some((&key, &(end, old))) = self
            .closed
            .range((file, 0)..(file, range.end))
            .next_back()
            .filter(|(_, (end, _))| *end > range.start)
        {
            self.closed.remove(&key);
            range = range.start.min(key.1)..range.end.max(end);
            reason = if old == OmissionReason::Excluded { old } else { reason };
        }
        self.closed
            .extend((!range.is_empty()).then_some(((file, range.start), (range.end, reason))));
    }

    /// The part of a piece around its core that is neither taken nor excluded.
    fn open_part(&self, piece: &Piece) -> Result<Range<u64>, OmissionReason> {
        let at = piece
            .core
            .start
            .clamp(piece.bounds.start, piece.bounds.end.saturating_sub(1).max(piece.bounds.start));
        let before = self.closed.range((piece.file, 0)..=(piece.file, at)).next_back();
        let after = self.closed.range((piece.file, at + 1)..(piece.file, u64::MAX)).next();
        match before {
            Some((_, &(end, reason))) if end > at => Err(reason),
            _ => Ok(before.map_or(0, |(_, (end, _))| *end).max(piece.bounds.start)
                ..after.map_or(u64::MAX, |((_, start), _)| *start).min(piece.bounds.end)),
        }
    }

    /// `range` without the start of it that is taken or excluded.
    pub fn untaken(&self, file: FileIndex, range: Range<u64>) -> Range<u64> {
        let before = self.closed.range((file, 0)..=(file, range.start)).next_back();
        before.map_or(0, |(_, (end, _))| *end).clamp(range.start, range.end.max(range.start))
            ..range.end
    }

    pub fn has_blocks(&self) -> bool {
        !self.taken.is_empty()
    }

    pub fn is_excluded(&self, piece: &Piece) -> bool {
        self.open_part(piece) == Err(OmissionReason::Excluded)
    }

    /// The most of `open`, up to about `size` bytes around `core`, that has at most `room` tokens,
    /// and its count; or else the count of the least that could be taken.
    fn fit(
        &self,
        piece: &Piece,
        open: Range<u64>,
        size: usize,
        room: usize,
    ) -> Result<Result<(Range<u64>, usize), usize>, QueryError> {
        let file = self.view.open(piece.file)?;
        let text = self.view.snapshot.text(&file.detail, open.clone())?;
        let within = |offset: u64| (offset.clamp(open.start, open.end) - open.start) as usize;
        let core = within(piece.core.start)..within(piece.core.end);
        let kind = self.view.kind(&file, file.detail.document_at(open.start));
        let is_sheet = !matches!(kind, DocumentKind::Chapter | DocumentKind::Document);
        let cutter = Cutter { text: &text, core, room, tokenizer: self.request.tokenizer };
        let (mut range, mut tokens) = cutter.at_sentences(size, is_sheet);
        if tokens > room.max(self.left())
            && room >= LEAST_GIST_TOKENS.min(self.left())
            && !self.is_filled()
        {
            (range, tokens) = cutter.at_words(&range).unwrap_or((range, tokens));
        }
        let range = open.start + range.start as u64..open.start + range.end as u64;
        Ok(if tokens <= room { Ok((range, tokens)) } else { Err(tokens) })
    }

    fn take(
        &mut self,
        piece: Piece,
        (range, tokens): (Range<u64>, usize),
        priority: Priority,
        given_ref: Option<&str>,
    ) -> Result<(), QueryError> {
        self.used += tokens;
        self.decided.insert(piece.subject);
        self.texts.insert(self.text(piece.file, &range)?);
        self.close(piece.file, range.clone(), OmissionReason::DuplicateEvidence);
        self.taken.push(Taken {
            piece,
            range,
            tokens,
            priority,
            given_ref: given_ref.map(str::to_owned),
        });
        Ok(())
    }

    fn text(&self, file: FileIndex, range: &Range<u64>) -> Result<String, QueryError> {
        Ok(self.view.snapshot.text(&self.view.open(file)?.detail, range.clone())?.to_string())
    }

    /// Takes about `size` bytes of a piece whatever they cost; the caller checks the sum.
    pub fn require(
        &mut self,
        piece: Piece,
        size: usize,
        given_ref: &str,
    ) -> Result<(), QueryError> {
        if let Ok(fitted) = self.fit(&piece, piece.bounds.clone(), size, usize::MAX)? {
            self.take(piece, fitted, Priority::Required, Some(given_ref))?;
        }
        Ok(())
    }

    /// Takes as much of a piece as fits in `room`, even if another block has some of its text.
    pub fn pin(&mut self, piece: Piece, room: usize, given_ref: &str) -> Result<(), QueryError> {
        let excluded = self.closed.range(
            (piece.file, piece.bounds.start)
                ..(piece.file, piece.bounds.end.max(piece.bounds.start + 1)),
        );
        let end = excluded
            .filter(|(_, (_, reason))| *reason == OmissionReason::Excluded)
            .map(|((_, start), _)| *start)
            .next();
        let open = piece.bounds.start..end.unwrap_or(piece.bounds.end);
        match self.fit(&piece, open, usize::MAX, room.min(self.left()))? {
            Ok(fitted) => self.take(piece, fitted, Priority::Pinned, Some(given_ref))?,
            Err(tokens) => self.omit_named(given_ref, OmissionReason::BudgetLimit, tokens),
        }
        Ok(())
    }

    pub fn omit_named(&mut self, reference: &str, reason: OmissionReason, tokens: usize) {
        self.omitted.push(Omission { reference: reference.to_owned(), reason, tokens });
    }

    /// Takes `gist`, or as much from its start as `limit` allows, and leaves the rest of the piece
    /// for when there is room to widen it. False if none of it was taken.
    pub fn offer_gist(
        &mut self,
        piece: Piece,
        gist: Range<u64>,
        limit: usize,
    ) -> Result<bool, QueryError> {
        let start = Piece { bounds: gist.clone(), core: gist.start..gist.start, ..piece.clone() };
        let (Ok(open), false) = (self.open_part(&start), self.decided.contains(&piece.subject))
        else {
            return Ok(false);
        };
        let room = limit.saturating_sub(self.used).min(self.left());
        let fitted = match self.fit(&start, open.clone(), usize::MAX, room)? {
            Ok(fitted) => Some(fitted),
            Err(_) if room < LEAST_GIST_TOKENS => None,
            Err(_) => {
                let text = self.text(piece.file, &open)?;
                let cutter =
                    Cutter { text: &text, core: 0..0, room, tokenizer: self.request.tokenizer };
                let place = |offset: usize| open.start + offset as u64;
                cutter
                    .at_words(&(0..text.len()))
                    .map(|(cut, tokens)| (place(cut.start)..place(cut.end), tokens))
            }
        };
        let Some(fitted) = fitted else { return Ok(false) };
        let text = self.text(piece.file, &fitted.0)?;
        // A heading alone says nothing, unless it is all that there is, as of a plan.
        let mut lines = text.lines().filter(|line| !line.is_empty());
        let says_something = lines.any(|line| !line.starts_with('#') || fitted.0 == piece.bounds);
        let is_taken = says_something && !self.texts.contains(&text);
        if is_taken {
            self.take(piece, fitted, Priority::Chosen, None)?;
        }
        Ok(is_taken)
    }

    /// Keeps out a stretch that says what a block says already.
    pub fn close_twin(&mut self, file: FileIndex, range: Range<u64>) {
        self.close(file, range, OmissionReason::DuplicateEvidence);
    }

    /// Takes about `size` bytes of a piece, or less so as to have used at most `limit` tokens.
    pub fn offer(&mut self, piece: Piece, size: usize, limit: usize) -> Result<(), QueryError> {
        if self.decided.contains(&piece.subject) {
            return Ok(());
        }
        let room = limit.saturating_sub(self.used).min(self.left());
        let open = self.open_part(&piece);
        let (reason, tokens) =
            match (open.clone(), self.fit(&piece, open.unwrap_or(0..0), size, room)?) {
                (Err(reason), _) => (reason, 0),
                (_, Ok((range, _))) if range.is_empty() => return Ok(()),
                (_, Ok((range, tokens)))
                    if self.texts.contains(&self.text(piece.file, &range)?) =>
                {
                    (OmissionReason::DuplicateEvidence, tokens)
                }
                (_, Ok(fitted)) => return self.take(piece, fitted, Priority::Chosen, None),
                // Only its share of the budget is spent: it may be offered again.
                (_, Err(tokens)) if tokens <= self.left() => return Ok(()),
                (_, Err(tokens)) => (OmissionReason::BudgetLimit, tokens),
            };
        let is_refusal = reason == OmissionReason::BudgetLimit && self.is_filled();
        self.refusals += usize::from(is_refusal || self.left() < 2);
        self.decided.insert(piece.subject);
        if self.omitted.iter().filter(|omission| omission.reason == reason).count()
            < OMISSIONS_LISTED
        {
            let reference = self.item(&piece, piece.bounds.start..piece.bounds.start)?.reference;
            self.omit_named(&reference, reason, tokens);
        }
        Ok(())
    }

    /// Spends what is left on the rest of the blocks that were cut, in the order of their taking.
    pub fn widen(&mut self) -> Result<(), QueryError> {
        for index in 0..self.taken.len() {
            let Taken { piece, range, tokens, priority, .. } = &self.taken[index];
            let (piece, range, tokens) =
                (Piece { core: range.clone(), ..piece.clone() }, range.clone(), *tokens);
            let beside = |at: u64| self.open_part(&Piece { core: at..at, ..piece.clone() }).ok();
            let start = (range.start > piece.bounds.start)
                .then(|| beside(range.start - 1))
                .flatten()
                .map_or(range.start, |open| open.start);
            let end = (range.end < piece.bounds.end)
                .then(|| beside(range.end))
                .flatten()
                .map_or(range.end, |open| open.end);
            let open =
                if *priority == Priority::Required { piece.bounds.clone() } else { start..end };
            if self.left() > 0
                && open != range
                && let Ok((wider, count)) =
                    self.fit(&piece, open, usize::MAX, tokens + self.left())?
                && wider.start <= range.start
                && wider.end >= range.end
            {
                self.used = self.used - tokens + count;
                self.close(piece.file, wider.clone(), OmissionReason::DuplicateEvidence);
                (self.taken[index].range, self.taken[index].tokens) = (wider, count);
            }
        }
        Ok(())
    }

    /// The passages taken so far.
    pub fn places(&self) -> Vec<Place> {
        let place = |taken: &Taken| {
            if let Subject::Span(place) = taken.piece.subject { Some(place) } else { None }
        };
        self.taken.iter().filter_map(place).collect()
    }
}
