//! `gone`: somebody acts or speaks after their death.
//!
//! The rules misread some deaths, and stories take others back. So a death counts only if the book
//! bears it out: the person has not been on a scene since.

use indexmap::IndexSet;
use inkdex_cast::{EntryId, Kind, Mention, Span};
use inkdex_query::QueryError;

use super::checker::{Checker, Fault, Prose, Source, Sureness};
use super::claims::{Claim, Death, Statement};
use super::finding::FindingKind;
use super::units::{self, Unit};
use crate::sheets::Words;

/// What the dead may be the subject of: how they lie, and what they were and did in life.
const OF_THE_DEAD: &str = "was|is|were|lay|lies|lying|died|dies|perished|rest*|sleeps|seemed|remained|hung|floated|\
    loved|liked|hated|knew|believed|used|lived|wrote|writes|taught|left|gave|wanted|meant|deserved|owned|built|made|\
    told|called|thought|did|never|always|once|often|gone|dead|killed|murdered|and|or|\
    死|亡|尸|葬|墓|坟|灵|遗|故|殁|逝|丧|生前|已|既|是|乃|被|曾|留|说过|说的|所|在世|在日|在时|虽|不|没|未|一生|一家|\
    的话|当|待|有|与|和|等|家|部|手下|那|这|写|教|也是";
/// Before a name, these make its clause one about another time or about a thing.
const SUBORDINATE: &str = "when|since|before|after|until|till|if|that|which|what|where|how|why|way|like|than|because|\
    whom|though|unless|day|night|time|自|自从|因|因为|若|如果|像|闻|知|听说|听得|想|原来|可怜|可惜";
/// An act this many bytes after one in a dream or a memory lies in the same.
const SAME_DREAM: u32 = 1500;
/// This many sentences that only hint at a death are taken to tell it.
const HINTS: usize = 3;
/// If this many later chapters have the person on a scene, the story means them to be alive.
const LATER_CHAPTERS: usize = 2;

pub(super) fn find(checker: &Checker) -> Result<Vec<Fault>, QueryError> {
    let (prose, mut faults) = (&checker.prose, Vec::new());
    let actors =
        prose.mentions.iter().filter(|it| prose.record.speaks(it) || prose.record.acts(it));
    for entry in actors.map(|mention| mention.entry).collect::<IndexSet<_>>() {
        let deaths =
            checker.said_before(entry, u32::MAX).filter(|it| matches!(it.claim, Claim::Dead(_)));
        let deaths: Vec<_> = deaths.collect();
        if deaths.is_empty() || checker.story.book.cast.entry(entry).kind != Kind::Character {
            continue;
        }
        let acts = acts(prose, entry);
        if acts.is_empty() {
            continue;
        }
        let last_seen = last_seen(checker, entry)?;
        let found = acts
            .iter()
            .find_map(|act| Some((act, death_before(checker, &deaths, last_seen, &acts, act)?)));
        let Some((act, death)) = found else { continue };
        if returns_for_good(checker, entry)? {
            continue;
        }
        let (name, place) = (checker.name(entry), checker.place(death.source));
        let verb = if prose.record.speaks(act) { "speaks" } else { "acts" };
        let message = format!("{name} {verb} here, but is dead {place}.");
        let is_told = matches!(death.claim, Claim::Dead(Death::Told | Death::Noted(_)));
        let sureness = if is_told { Sureness::Sure } else { Sureness::Possible };
        let sentence = prose.record.sentence_at(act.span.start);
        faults.push(checker.fault(FindingKind::Gone, sureness, sentence, message, death.source));
    }
    Ok(faults)
}

/// The mentions at which somebody does what only the living do, outside any memory or dream.
fn acts<'a>(prose: &Prose<'a>, entry: EntryId) -> Vec<&'a Mention> {
    let (mut acts, mut dream_end) = (Vec::new(), 0);
    for mention in prose.mentions.iter().filter(|it| it.entry == entry) {
        let (start, speaks) = (mention.span.start, prose.record.speaks(mention));
        if !speaks && !prose.record.acts(mention) {
            continue;
        }
        let sentence = prose.record.sentence_at(start);
        if start < dream_end || prose.is_elsewhen(sentence) {
            dream_end = (start + SAME_DREAM).min(prose.scene_at(start).end);
        } else if is_alive_in(prose, mention.span, sentence, speaks) {
            acts.push(mention);
        }
    }
    acts
}

/// Whether the words beside a name, which is the subject of its clause, need its bearer alive.
fn is_alive_in(prose: &Prose, name: Span, sentence: Span, speaks: bool) -> bool {
    let (before, after) =
        (prose.between(sentence.start, name.start), prose.between(name.end, sentence.end));
    let joined = |text: &str, units: &[Unit]| Words::of(&text[units::span(units).range()]);
    let reach = |units: &[Unit], characters| {
        if units.first().is_some_and(|it| it.is_character) { characters } else { 1 }
    };
    let (lead, tail) = (units::cut(before), units::cut(after));
    let is_joined = before.trim_end().ends_with(char::is_alphanumeric);
    let lead = &lead[lead.len().saturating_sub(if is_joined { reach(&lead, 2) } else { 0 })..];
    let verb = joined(after, &tail[..reach(&tail, 2).min(tail.len())]);
    let is_busy = verb.is("was|is")
        && tail.get(1).is_some_and(|it| {
            let next = &after[it.span.range()];
            next.ends_with("ing")
                && !["lying", "missing", "being", "nothing", "dying"].contains(&next)
        });
    let clause = tail.iter().skip(1).take_while(|it| !it.opens_clause).count() + 1;
    let dies = joined(after, &tail[..clause.min(tail.len())])
        .has("dead|died|dying|死|亡|尸|的时候|以后|之后");
    // After a comma may come a list, or an aside and then "had".
    let is_aside = after.starts_with(',')
        && (Words::of(after).has("had|was|were")
            || after[1..].trim_start().starts_with(char::is_uppercase));
    let is_listed = !speaks && (is_aside || after.starts_with(['、', '的']));
    let is_busy = is_busy || after.trim_start().starts_with("left the ");
    !is_listed
        && !joined(before, lead).has(SUBORDINATE)
        && !dies
        && (is_busy || !verb.has(OF_THE_DEAD) || speaks && verb.has("called|told|与|和|不"))
}

/// Whether a saved chapter has somebody on a scene, and if so where it last does.
fn last_act(checker: &Checker, chapter: usize, entry: EntryId) -> Result<Option<u32>, QueryError> {
    let text = Prose::text_of(checker.view, chapter)?;
    let prose = Prose::saved(checker.story, chapter, &text);
    let acts = acts(&prose, entry);
    // One act alone is too often the rules' mistake.
    let is_seen = acts.len() > 1 || acts.iter().any(|it| prose.record.speaks(it));
    Ok(acts.last().filter(|_| is_seen).map(|act| prose.scene_at(act.span.start).start))
}

/// The last earlier chapter that has somebody on a scene, and where that scene starts.
fn last_seen(checker: &Checker, entry: EntryId) -> Result<Option<(usize, u32)>, QueryError> {
    for chapter in
        checker.story.book.chapters_with(entry).rev().filter(|&it| it < checker.own.start)
    {
        if let Some(scene) = last_act(checker, chapter, entry)? {
            return Ok(Some((chapter, scene)));
        }
    }
    Ok(None)
}

fn returns_for_good(checker: &Checker, entry: EntryId) -> Result<bool, QueryError> {
    let mut count = 0;
    for chapter in checker.story.book.chapters_with(entry).filter(|&it| it >= checker.own.end) {
        count += usize::from(last_act(checker, chapter, entry)?.is_some());
        if count == LATER_CHAPTERS {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The best evidence that somebody is dead by `act`, among the deaths since they were last seen.
fn death_before<'a>(
    checker: &Checker,
    deaths: &[&'a Statement],
    last_seen: Option<(usize, u32)>,
    acts: &[&Mention],
    act: &Mention,
) -> Option<&'a Statement> {
    let is_last = checker.own.end == checker.story.book.chapter_count();
    let holds = |death: &&Statement| match (death.source, &death.claim) {
        (Source::Chapter(chapter, sentence), _) => last_seen <= Some((chapter, sentence.start)),
        // The dying often speak after the words that tell their end, and the mourned come home.
        (Source::Own(sentence), claim) => {
            *claim == Claim::Dead(Death::Told)
                && sentence.start < checker.prose.scene_at(act.span.start).start
                && acts.iter().filter(|it| it.span.start > sentence.end).count() <= 2
                && !checker.prose.is_elsewhen(sentence)
        }
        (Source::Sheet(_), Claim::Dead(Death::Noted(Some(position)))) => {
            let is_later = |chapter| checker.position(chapter) > Some(*position);
            let before = checker.own.start.checked_sub(1).and_then(|it| checker.position(it));
            before >= Some(*position) && !last_seen.is_some_and(|it| is_later(it.0))
        }
        // A card tells how things stand now, or how the book is to end.
        (Source::Sheet(_), _) => is_last && checker.is_draft() && checker.own.is_empty(),
    };
    let deaths: Vec<_> = deaths.iter().copied().filter(holds).collect();
    let first = |test: fn(Death) -> bool| {
        deaths.iter().copied().find(|it| matches!(it.claim, Claim::Dead(how) if test(how)))
    };
    let hinted = deaths
        .first()
        .copied()
        .filter(|_| deaths.chunk_by(|a, b| a.source == b.source).count() >= HINTS);
    first(|how| how == Death::Told).or(first(|how| how != Death::Hinted)).or(hinted)
}
