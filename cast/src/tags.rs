//! Which references stand by a quotation: its speech tag, its action beat, and whom it addresses.

use std::ops::Range;

use crate::language::Script;
use crate::record::{Lead, Link, LinkKind, Record, Reference, Referent, Role, Span};

/// A tag that follows its quotation starts within this many bytes of it.
const TAG_REACH: u32 = 48;
/// The most bytes between two paragraphs: line ends and an indent.
const LINE_BREAK: u32 = 12;
/// With more bytes of narration between them, two quotations are not an exchange.
const EXCHANGE_REACH: u32 = 160;

/// What stands by one quotation, as positions in a list of references.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clues {
    pub paragraph: usize,
    /// The subject of its verb of speech.
    pub tag: Option<usize>,
    /// Who acts next to it, in its paragraph.
    pub beat: Option<usize>,
    /// Who last acts in the narration of the paragraph before.
    pub lead_in: Option<usize>,
    /// The one whom its tag says that it is spoken to.
    pub listener: Option<usize>,
    /// The references within it.
    pub inside: Range<usize>,
}

/// The number of the stretch that holds `offset`, given where each starts.
pub(crate) fn stretch_at(starts: &[u32], offset: u32) -> usize {
    starts.partition_point(|&start| start <= offset).saturating_sub(1)
}

/// The clues of each quotation. `references` are in order.
pub(crate) fn clues(record: &Record, references: &[Reference]) -> Vec<Clues> {
    let between = |start: u32, end: u32| {
        let from = |offset| references.partition_point(|it| it.span.start < offset);
        from(start)..from(end.max(start))
    };
    let has = |role: Role| move |&at: &usize| references[at].role == role;
    let acts = |&at: &usize| references[at].role.is_subject();
    let sentence_start = |offset| record.sentences[stretch_at(&record.sentences, offset)];
    let sentence_end = |offset| {
        let next = record.sentences.get(stretch_at(&record.sentences, offset) + 1);
        next.copied().unwrap_or(u32::MAX)
    };
    // The subject of the last sentence of a stretch that has one.
    let last_actor = |start: u32, end: u32| {
        let last = between(start, end).rfind(acts)?;
        between(sentence_start(references[last].span.start).max(start), end).find(acts)
    };
    let quotations = &record.quotations;
    let of = |number: usize| {
        let quotation = quotations[number];
        let Span { start, end } = quotation.span;
        let paragraph = stretch_at(&record.paragraphs, start);
        let paragraph_start = record.paragraphs[paragraph];
        let paragraph_end = record.paragraphs.get(paragraph + 1).copied().unwrap_or(u32::MAX);
        let last_end = number.checked_sub(1).map_or(0, |last| quotations[last].span.end);
        let next = quotations.get(number + 1);
        let after_end = next.map_or(u32::MAX, |next| next.span.start).min(paragraph_end);

        let lead_start = sentence_start(start.saturating_sub(1)).max(last_end);
        let leading = between(lead_start, if quotation.lead == Lead::None { 0 } else { start });
        let tag_before = leading.clone().rfind(has(Role::Speaker)).or_else(|| {
            let is_announced = quotation.lead == Lead::Colon;
            leading.clone().find(acts).filter(|_| is_announced)
        });

        // Chinese often gives the tag a paragraph of its own.
        let below = record.paragraphs.get(paragraph + 1).filter(|&&below| {
            let limit = next.map_or(u32::MAX, |next| next.span.start);
            record.script == Script::Han
                && below - end <= LINE_BREAK
                && sentence_end(below) <= limit
                && between(below, sentence_end(below))
                    .find(acts)
                    .is_some_and(|at| has(Role::Speaker)(&at))
        });
        let trail_end = below.map_or(sentence_end(end + 2).min(after_end), |&it| sentence_end(it));
        let announces_next = next.is_some_and(|next| {
            next.lead == Lead::Colon && next.span.start <= trail_end && !quotation.runs_on
        });
        let trailing = between(end, if announces_next { 0 } else { trail_end });
        let tag_after = trailing.clone().find(acts).filter(|at| {
            let is_near = references[*at].span.start <= end + TAG_REACH;
            is_near && (has(Role::Speaker)(at) || quotation.runs_on)
        });

        let (tag, clause) = match (tag_before, tag_after) {
            (Some(_), Some(after))
                if quotation.runs_on
                    && quotation.lead != Lead::Colon
                    && has(Role::Speaker)(&after) =>
            {
                (tag_after, trailing.clone())
            }
            (Some(_), _) => (tag_before, leading),
            _ => (tag_after, trailing.clone()),
        };
        let before = last_actor(paragraph_start.max(last_end), start);
        let paragraph_before = record.paragraphs[paragraph.saturating_sub(1)];
        Clues {
            paragraph,
            tag,
            beat: before.or_else(|| trailing.clone().find(acts)),
            lead_in: last_actor(paragraph_before.max(last_end), paragraph_start)
                .filter(|_| last_end <= paragraph_before),
            listener: tag.and_then(|_| clause.clone().find(has(Role::Listener))),
            inside: between(start, end),
        }
    };
    (0..quotations.len()).map(of).collect()
}

/// The links that tagged speech shows: who speaks to whom, and who answers to a name.
pub(crate) fn links(record: &Record) -> Vec<Link> {
    let references = &record.references;
    let name = |at: usize| match references[at].referent {
        Referent::Name(name) => Some(name),
        _ => None,
    };
    let clues = clues(record, references);
    // Candidates overlap, and any of them may turn out to be the name.
    let speakers = |number: usize| {
        let tag = clues[number].tag.into_iter().flat_map(|tag| {
            let span = references[tag].span;
            (tag.saturating_sub(3)..references.len().min(tag + 4)).filter(move |&at| {
                let other = references[at];
                other.role == Role::Speaker
                    && other.span.start < span.end
                    && span.start < other.span.end
            })
        });
        tag.filter_map(name)
    };
    let called = |number: usize| {
        let inside = clues[number].inside.clone();
        inside.filter(|&at| references[at].role == Role::Addressed).filter_map(name)
    };
    let is_alike = |one, other| {
        let [one, other] = [one, other].map(|name| record.phrases.get(name));
        let last_word = |name: &'_ str| name.rsplit(' ').next().unwrap_or_default().len();
        other.contains(&one[one.len() - last_word(one)..]) || one.contains(other)
    };
    let mut links = Vec::new();
    for (number, quotation) in record.quotations.iter().enumerate() {
        let tag = clues[number].tag.map(|at| references[at].referent);
        let called_before = number.checked_sub(1).into_iter().flat_map(called);
        for name in called_before
            .filter(|&it| [Some(Referent::Name(it)), Some(Referent::First)].contains(&tag))
        {
            links.push(Link { names: [name; 2], kind: LinkKind::Claimed, span: quotation.span });
        }
        let mut add = |names: [_; 2], kind, span| {
            links.extend((names[0] != names[1]).then_some(Link { names, kind, span }));
        };
        for speaker in speakers(number) {
            for listener in called(number).take(4).chain(clues[number].listener.and_then(name)) {
                add([speaker, listener], LinkKind::Addresses, quotation.span);
            }
            let told_of =
                clues[number].inside.clone().filter(|&at| references[at].role != Role::Addressed);
            for other in told_of.filter_map(name).take(3).filter(|&other| !is_alike(speaker, other))
            {
                add([speaker, other], LinkKind::SpeaksOf, quotation.span);
            }
            let Some(last) = number.checked_sub(1) else { continue };
            let before = record.quotations[last].span;
            let is_reply = clues[last].paragraph != clues[number].paragraph && !quotation.continues
                || quotation.lead == Lead::Colon && clues[last].tag != clues[number].tag;
            if is_reply && quotation.span.start - before.end <= EXCHANGE_REACH {
                let span = Span { start: before.start, end: quotation.span.end };
                speakers(last).for_each(|other| add([other, speaker], LinkKind::Addresses, span));
                called(last).take(4).for_each(|name| add([name, speaker], LinkKind::Answers, span));
            }
        }
    }
    links
}
