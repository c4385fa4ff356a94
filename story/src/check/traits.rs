//! `trait`: eyes, hair, age or kin against what the book or a card says.
//!
//! A card outweighs the prose. Without one, a claim stands if anything earlier agrees with it.

use inkdex_cast::{Attribute, EntryId, Span};
use inkdex_query::QueryError;

use super::checker::{Checker, Fault, Prose, Source, Sureness};
use super::claims::{Claim, Statement};
use super::cues::TIME_PASSES;
use super::finding::FindingKind;
use super::kin::Relation;
use crate::sheets::Words;

/// The sentence tells of a change, a disguise or a trick of the light.
const CHANGES: &str = "dye*|wig|bleach*|lenses|contacts|disguis*|no longer|once|turned grey|turned gray|turned white|\
    turning|gone grey|gone gray|gone white|went black|glow*|streak*|now|染|假发|美瞳|易容|变成|变得|变为|化作|化为|泛|已|熬|急白";
/// A person may be older by this much with no word of it, and by this much for each chapter that says
/// that years go by.
const GROWTH: (u32, u32) = (1, 10);

pub(super) fn find(checker: &Checker) -> Result<Vec<Fault>, QueryError> {
    let mut faults = Vec::new();
    let mut reported = Vec::new();
    for statement in &checker.statements {
        let Source::Own(sentence) = statement.source else { continue };
        let Some((earlier, message)) = conflict(checker, statement, sentence)? else { continue };
        if reported.contains(&(statement.entry, earlier)) {
            continue;
        }
        reported.push((statement.entry, earlier));
        let sureness = match (&statement.claim, earlier) {
            (_, Source::Sheet(_)) => Sureness::Sure,
            (Claim::Colour(..), _) => Sureness::Likely,
            _ => Sureness::Possible,
        };
        let message = format!("{message} {}.", checker.place(earlier));
        let mut fault = checker.fault(FindingKind::Trait, sureness, sentence, message, earlier);
        // One sentence may be wrong twice.
        let same = faults.iter().filter(|it: &&Fault| it.text == fault.text).count();
        fault.key.extend(std::iter::repeat_n('+', same));
        faults.push(fault);
    }
    Ok(faults)
}

/// Of earlier values and whether each agrees, the one to cite if the new one cannot stand.
fn against<T>(earlier: impl Iterator<Item = (Source, T, bool)>) -> Option<(Source, T)> {
    let (cards, prose): (Vec<_>, Vec<_>) = earlier.partition(|it| matches!(it.0, Source::Sheet(_)));
    let mut values = if cards.is_empty() { prose } else { cards };
    let stands = values.iter().any(|it| it.2);
    values.pop().filter(|_| !stands).map(|(source, value, _)| (source, value))
}

/// What a statement contradicts, and a message up to that place.
fn conflict(
    checker: &Checker,
    statement: &Statement,
    sentence: Span,
) -> Result<Option<(Source, String)>, QueryError> {
    let (prose, name) = (&checker.prose, checker.name(statement.entry));
    let earlier = checker.said_before(statement.entry, sentence.start);
    Ok(match &statement.claim {
        Claim::Colour(attribute, colours, word) => {
            let values = earlier.filter_map(|it| match &it.claim {
                Claim::Colour(of, old, word) if of == attribute => {
                    Some((it.source, word, old.agree(*colours)))
                }
                _ => None,
            });
            let is_explained = || {
                prose.has(sentence.start, sentence.end, CHANGES)
                    || *attribute == Attribute::Hair && prose.recalls(sentence)
            };
            let feature = if *attribute == Attribute::Eyes { "eyes are" } else { "hair is" };
            let found = against(values).filter(|_| !is_explained());
            found.map(|(source, old)| {
                (source, format!("{name}'s {feature} {word} here, but \"{old}\""))
            })
        }
        &Claim::Age(years) => {
            let ages = earlier.filter_map(|it| match it.claim {
                Claim::Age(old) => {
                    Some((it.source, old, old.abs_diff(years) <= GROWTH.0 && old <= years))
                }
                _ => None,
            });
            // People outgrow their cards, so here a card counts no more than the prose.
            let ages: Vec<_> = ages.collect();
            match ages
                .last()
                .filter(|_| ages.iter().all(|it| !it.2) && !prose.is_elsewhen(sentence))
            {
                Some(&(source, old, _))
                    if old > years || !has_aged(checker, source, sentence, years - old)? =>
                {
                    Some((source, format!("{name} is {years} here, but {old}")))
                }
                _ => None,
            }
        }
        &Claim::Kin(relative, relation) => {
            let ties = relations(checker, [statement.entry, relative], sentence);
            let other = checker.name(relative);
            against(ties.map(|(source, old)| (source, old.word, old.agrees(relation)))).map(
                |(source, old)| {
                    (
                        source,
                        format!(
                            "{other} is {name}'s {} here, but the word for the two is \"{old}\"",
                            relation.word
                        ),
                    )
                },
            )
        }
        Claim::Dead(_) => None,
    })
}

/// What the second has been said to be to the first, from either side.
fn relations<'a>(
    checker: &'a Checker,
    [one, other]: [EntryId; 2],
    sentence: Span,
) -> impl Iterator<Item = (Source, Relation)> + 'a {
    let of = move |holder, relative| {
        checker.said_before(holder, sentence.start).filter_map(move |it| match it.claim {
            Claim::Kin(whom, relation) if whom == relative => Some((it.source, relation)),
            _ => None,
        })
    };
    of(other, one).map(|(source, relation)| (source, relation.reversed())).chain(of(one, other))
}

/// Whether the story lets this many years go by between a source and a sentence.
fn has_aged(
    checker: &Checker,
    since: Source,
    sentence: Span,
    years: u32,
) -> Result<bool, QueryError> {
    let (chapters, own_start) = match since {
        Source::Chapter(chapter, _) => (chapter..checker.own.start, 0),
        Source::Sheet(_) => (0..checker.own.start, 0),
        Source::Own(span) => (0..0, span.end),
    };
    let mut allowed =
        GROWTH.0 + GROWTH.1 * u32::from(checker.prose.has(own_start, sentence.end, TIME_PASSES));
    for chapter in chapters.rev() {
        if allowed >= years {
            break;
        }
        allowed += GROWTH.1
            * u32::from(Words::of(&Prose::text_of(checker.view, chapter)?).has(TIME_PASSES));
    }
    Ok(allowed >= years)
}
