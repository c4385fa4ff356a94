//! What prose says of a person that can later be contradicted.

use inkdex_cast::{Attribute, EntryId, Fact, Mention, Span};

use super::beside;
use super::checker::{Prose, Source};
use super::kin::Relation;
use super::looks::Colours;
use super::units::on_one_line;
use crate::sheets::Words;

/// Whose fact or tie it is must be at least this certain.
const LEAST_CERTAINTY: f32 = 0.7;
/// Before an age, these put it in another time.
const AT_THE_TIME: &str = "when|since|until|till|before|after|than|if|would|时|那年";
/// A death that is only feared, feigned or rumoured.
pub(super) const DOUBTED: &str = "rumour*|rumor*|presumed|supposed|pretend*|feign*|fake*|perhaps|maybe|thought|believed|feared|\
    as good as|以为|传言|谣言|据说|诈|假|装|只道|莫非|难道";

/// A name at most this many bytes from the words of a death says whose it is.
const NAME_REACH: u32 = 36;

/// Something that is so of a person.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Claim {
    /// The colour of the eyes or of the hair, and the word for it.
    Colour(Attribute, Colours, String),
    /// The age in years.
    Age(u32),
    /// What somebody else is to the person.
    Kin(EntryId, Relation),
    /// The person is dead.
    Dead(Death),
}

/// How a death is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Death {
    /// The narration tells it.
    Told,
    /// Somebody says so.
    Reported,
    /// The narration has a killing, a body or a grave, or tells it of "he" or "she".
    Implied,
    /// The words may be about somebody else, or may be a threat.
    Hinted,
    /// A sheet says so, as of the chapter at this position if it gives one.
    Noted(Option<u32>),
}

/// A claim, and where it is made.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub entry: EntryId,
    pub claim: Claim,
    pub source: Source,
}

/// The claims of a chapter. `source` places each one's sentence.
pub(super) fn read(prose: &Prose, source: impl Fn(Span) -> Source) -> Vec<Statement> {
    let mut statements = Vec::new();
    for fact in prose.reading.facts.iter().filter(|fact| fact.certainty >= LEAST_CERTAINTY) {
        let state = |claim| Statement { entry: fact.entry, claim, source: source(fact.sentence) };
        statements.extend(claim(prose, fact).map(state));
    }
    for tie in prose.reading.ties.iter().filter(|tie| tie.certainty >= LEAST_CERTAINTY) {
        let Some(relation) = Relation::named(&tie.word) else { continue };
        if prose.has(tie.span.start.saturating_sub(24), tie.span.end + 8, Relation::QUALIFIED) {
            continue;
        }
        let source = source(tie.sentence);
        statements.push(Statement {
            entry: tie.holder,
            claim: Claim::Kin(tie.relative, relation),
            source,
        });
    }
    let features = prose
        .mentions
        .iter()
        .flat_map(|it| beside::features(prose, it).into_iter().map(move |claim| (it, claim)));
    let ties = prose.mentions.array_windows().filter_map(|pair| beside::tie(prose, pair));
    for (Mention { entry, span, .. }, claim) in features.chain(ties) {
        statements.push(Statement {
            entry: *entry,
            claim,
            source: source(prose.record.sentence_at(span.start)),
        });
    }
    statements
}

fn claim(prose: &Prose, fact: &Fact) -> Option<Claim> {
    let (Fact { span, sentence, .. }, is_death) = (*fact, fact.is_of_death(prose.record));
    match fact.value(prose.record) {
        Some((attribute @ (Attribute::Eyes | Attribute::Hair), value)) => {
            // A neighbour may be part of the colour, as in "grey-green".
            let near = prose.between(
                span.start.saturating_sub(8).max(sentence.start),
                (span.end + 8).min(sentence.end),
            );
            let colours = Colours::named_in(value).with(Colours::named_in(near));
            let is_bruise = on_one_line(near).contains("black eye")
                && !near.contains("eyes")
                && !near.contains("eyed");
            (!colours.is_empty() && !is_bruise)
                .then(|| Claim::Colour(attribute, colours, value.into()))
        }
        Some((Attribute::Age, years)) => {
            let is_past = prose.has(
                span.start.saturating_sub(24).max(sentence.start),
                span.end + 6,
                AT_THE_TIME,
            );
            years.parse().ok().filter(|_| !is_past && !prose.recalls(sentence)).map(Claim::Age)
        }
        _ if !is_death || prose.has(sentence.start, span.end, DOUBTED) => None,
        Some(_) if !is_named_by(prose, fact) && is_in_view(prose, fact) => {
            Some(Claim::Dead(Death::Implied))
        }
        _ if !is_named_by(prose, fact) => Some(Claim::Dead(Death::Hinted)),
        None if fact.is_spoken => Some(Claim::Dead(Death::Hinted)),
        Some(_) if fact.is_spoken => Some(Claim::Dead(Death::Reported)),
        Some(_) => Some(Claim::Dead(Death::Told)),
        None => Some(Claim::Dead(Death::Implied)),
    }
}

/// Whether the person's own name stands by the words of a fact, with no relative of theirs between.
fn is_named_by(prose: &Prose, fact: &Fact) -> bool {
    let from = prose.mentions.partition_point(|it| it.span.start < fact.sentence.start);
    let here = prose.mentions[from..].iter().take_while(|it| it.span.start < fact.sentence.end);
    here.filter(|it| it.entry == fact.entry).any(|Mention { span, .. }| {
        let between = Words::of(prose.between(span.end, fact.span.start));
        // To kill somebody's horse is not to kill them.
        let is_owner = span.start > fact.span.start
            && prose.between(span.end, fact.sentence.end).starts_with(['\'', '’', '的', '之']);
        !is_owner
            && span.end + NAME_REACH >= fact.span.start
            && span.start <= fact.span.end + NAME_REACH / 2
            && Relation::all().all(|kin| !between.has(kin.word))
    })
}

/// Whether the narration's pronoun can hardly mean anybody but the person, who was just named.
fn is_in_view(prose: &Prose, fact: &Fact) -> bool {
    let before =
        &prose.mentions[..prose.mentions.partition_point(|it| it.span.start < fact.span.start)];
    let is_near =
        |it: &Mention| it.entry == fact.entry && it.span.end + NAME_REACH * 4 >= fact.span.start;
    !fact.is_spoken && fact.certainty >= 0.9 && before.last().is_some_and(is_near)
}
