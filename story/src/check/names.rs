//! `name`: a near miss of a known name, or a changed surname.
//!
//! The language finds what looks like a slip. It is one if the rest of the book and its notes hardly
//! have those words, and do have the name.

use indexmap::IndexMap;
use inkdex_cast::{Cast, Declarations, Kind, KnownName, Slip, SlipKind, slips};
use inkdex_query::{QueryError, phrase_candidates, starts_in};
use inkdex_storage::Selection;
use inkdex_text::{Phrase, Strictness, fold, word_term};

use super::checker::{Checker, Fault, Source, Sureness};
use super::finding::FindingKind;
use super::ledger::Name;
use super::units::on_one_line;

/// A name is known once other chapters have used it this often.
const LEAST_USES: u32 = 2;
/// The same slip in one other passage is forgiven for a name with this many uses.
const USES_PER_SLIP: u32 = 25;
/// Within one text, the right spelling is the one that is used this many times as often.
const MAJORITY: usize = 4;
/// A less certain entry of the cast may be no name at all.
const LEAST_CONFIDENCE: f32 = 0.6;

pub(super) fn find(checker: &Checker) -> Result<Vec<Fault>, QueryError> {
    let mut faults = of_known_names(checker)?;
    faults.extend(of_new_names(checker)?);
    Ok(faults)
}

/// How often a name is used before the checked text, and after it.
fn uses(checker: &Checker, name: &Name) -> [u32; 2] {
    let from = |chapter| {
        name.uses[name.uses.partition_point(|it| it.0 < chapter)..]
            .iter()
            .map(|it| it.1)
            .sum::<u32>()
    };
    [name.total - from(checker.own.start), from(checker.own.end)]
}

fn of_known_names(checker: &Checker) -> Result<Vec<Fault>, QueryError> {
    let (cast, text) = (&checker.story.book.cast, checker.prose.text);
    let is_known = |name: &&Name| {
        let is_used = || {
            name.uses.len() >= checker.own.len() + LEAST_USES as usize
                || uses(checker, name).iter().sum::<u32>() >= LEAST_USES
        };
        name.is_declared || cast.entry(name.entry).confidence >= LEAST_CONFIDENCE && is_used()
    };
    let names: Vec<&Name> = checker.ledger.names.iter().filter(is_known).collect();
    let known = names.iter().map(|name| KnownName {
        spelling: &name.spelling,
        is_person: cast.entry(name.entry).kind == Kind::Character
            && (name.is_declared
                || name.total >= USES_PER_SLIP
                || checker.ledger.speakers.contains(&name.entry)),
    });
    let mut faults = Vec::new();
    for (word, found) in slips_by_word(checker, &known.collect::<Vec<_>>()) {
        let (Slip { kind, meant, .. }, name) = (&found[0], names[found[0].name]);
        let ([earlier, later], here) = (uses(checker, name), text.matches(meant.as_str()).count());
        let is_settled = name.is_declared
            || earlier > 0
            || *kind == SlipKind::Spelling && later as usize + here >= MAJORITY * found.len();
        let is_lately =
            checker.story.book.chapters_with(name.entry).any(|it| it + 1 == checker.own.start);
        let is_on_stage =
            here > 0 || checker.prose.mentions.iter().any(|it| it.entry == name.entry);
        // Somebody who stands beside the bearer of the name again and again is somebody else.
        let is_plausible = match kind {
            SlipKind::Spelling => true,
            SlipKind::Surname => (is_on_stage || is_lately) && (here == 0 || found.len() <= 2),
            SlipKind::Likeness if here > 0 => found.len() <= 2 && here >= found.len(),
            SlipKind::Likeness => is_lately && word.chars().count() > 2,
        };
        let forgiven = usize::from(*kind == SlipKind::Spelling && earlier + later >= USES_PER_SLIP);
        if !is_settled || !is_plausible || is_used_elsewhere(checker, &word, meant, forgiven)? {
            continue;
        }
        let used = name.uses.iter().find(|it| !checker.own.contains(&it.0));
        let source = match used {
            Some(&(chapter, _, sentence)) if chapter < checker.own.start || !name.is_declared => {
                Source::Chapter(chapter, sentence)
            }
            _ => Source::Sheet(checker.story.introduction(checker.story.entity_of(name.entry))),
        };
        faults.push(fault(checker, word, &found, source));
    }
    Ok(faults)
}

/// Slips for the names that the text itself brings in.
fn of_new_names(checker: &Checker) -> Result<Vec<Fault>, QueryError> {
    let prose = &checker.prose;
    let cast = Cast::join(&[prose.record], &Declarations::default());
    let people = cast
        .entries
        .iter()
        .filter(|it| it.kind == Kind::Character && it.confidence >= LEAST_CONFIDENCE);
    let count = |name: &str| prose.text.matches(name).count();
    let names = people.flat_map(|entry| &entry.names).filter(|name| count(name) >= MAJORITY);
    let known: Vec<_> = names.map(|spelling| KnownName { spelling, is_person: true }).collect();
    let mut faults = Vec::new();
    for (word, found) in slips_by_word(checker, &known) {
        let Slip { kind, meant, .. } = &found[0];
        if *kind == SlipKind::Spelling
            && count(meant) >= MAJORITY * found.len()
            && !is_used_elsewhere(checker, &word, meant, 0)?
        {
            let first = prose.text.find(meant.as_str()).unwrap_or_default();
            let source = Source::Own(prose.record.sentence_at(first as u32));
            faults
                .push(Fault { sureness: Sureness::Likely, ..fault(checker, word, &found, source) });
        }
    }
    Ok(faults)
}

fn slips_by_word(checker: &Checker, names: &[KnownName]) -> IndexMap<String, Vec<Slip>> {
    let (prose, mut by_word) = (&checker.prose, IndexMap::<_, Vec<_>>::new());
    for slip in slips(prose.text, prose.record, prose.mentions, names) {
        by_word.entry(on_one_line(prose.words(slip.span))).or_default().push(slip);
    }
    by_word
}

/// Whether more than `forgiven` passages of other chapters have a word in any form, or any note has.
fn is_used_elsewhere(
    checker: &Checker,
    word: &str,
    meant: &str,
    forgiven: usize,
) -> Result<bool, QueryError> {
    let (view, story) = (checker.view, checker.story);
    let Some(phrase) = Phrase::new(word, Strictness::Words) else { return Ok(true) };
    let parts =
        story.parts.iter().flat_map(|part| view.snapshot.numbers(part.file, part.passages.clone()));
    let others = parts.collect::<Selection>().without(&checker.passages(checker.own.clone()));
    let [term, meant] = [word, meant].map(|it| word_term(&fold(it)).into_owned());
    // "Tones" is no slip for "Jones" in a book that has "tone".
    let is_inflected = word.chars().all(|it| it.is_ascii_alphabetic()) && term != meant;
    let passages = match is_inflected {
        true => view.snapshot.postings(&term)?.select(&others)?,
        false => phrase_candidates(view, &phrase, &others)?,
    };
    let mut count = 0;
    for place in passages.iter().map(|passage| view.snapshot.place(passage)) {
        if is_inflected || starts_in(view, &phrase, place)? {
            let is_prose = story.part_at(place).is_some_and(|part| story.part(part).is_prose);
            // A draft may be saved among the notes, and does not vouch for itself.
            if !is_prose
                && checker
                    .prose
                    .text
                    .contains(view.passage_text(&view.open(place.file)?, place.passage)?.trim())
            {
                continue;
            }
            count += 1;
            if count > forgiven || !is_prose {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn fault(checker: &Checker, word: String, found: &[Slip], source: Source) -> Fault {
    let (Slip { kind, meant, span, .. }, place) = (&found[0], checker.place(source));
    let (sureness, mut message) = match kind {
        SlipKind::Spelling => {
            (Sureness::Sure, format!("\"{word}\" is spelled \"{meant}\" {place}."))
        }
        SlipKind::Surname => {
            (Sureness::Likely, format!("\"{word}\" has another surname {place}: \"{meant}\"."))
        }
        SlipKind::Likeness => (
            Sureness::Possible,
            format!("\"{word}\" is not introduced, and is very like \"{meant}\" {place}."),
        ),
    };
    if found.len() > 1 {
        message += &format!(" It stands here {} times.", found.len());
    }
    Fault { key: word, ..checker.fault(FindingKind::Name, sureness, *span, message, source) }
}
