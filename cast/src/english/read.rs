//! Reads one English chapter: its candidate names with their cues, and the links between them.

use foldhash::HashSet;

use super::names::Cue;
use super::phrases::{self, Form, Phrase};
use super::tokens::{self, MARGIN, Shape, Token};
use super::words::*;
use super::{facts, given_names};
use crate::chapter::Chapter;
use crate::extract::Recorder;
use crate::language::Reason;
use crate::record::{LinkKind, PhraseId, Referent, Role, Sex, Span};

/// How a paragraph starts that moves on to another time or place.
const SCENE_OPENINGS: [&str; 16] = [
    "the next morning",
    "the next day",
    "the next evening",
    "next morning",
    "next day",
    "the following",
    "on the following",
    "early the next",
    "early next",
    "that evening",
    "that night",
    "later that",
    "meanwhile",
    "one morning",
    "one evening",
    "on the morrow",
];

/// A chapter's tokens and phrases.
pub struct Parsed<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub phrases: Vec<Phrase>,
}

impl Parsed<'_> {
    pub fn span(&self, first: usize, end: usize) -> Span {
        Span { start: self.tokens[first].span.start, end: self.tokens[end - 1].span.end }
    }

    pub fn word(&self, at: usize) -> &str {
        &self.text[self.tokens[at].span.range()]
    }

    /// The phrase that holds a token.
    pub fn phrase_at(&self, at: usize) -> Option<&Phrase> {
        self.phrases
            .get(self.phrases.partition_point(|it| it.end <= at))
            .filter(|it| it.first <= at)
    }

    /// A name in its usual spelling: single spaces, "Mr." with its stop, and no word all in capitals.
    fn spell(&self, first: usize, end: usize, name: &mut String) {
        name.clear();
        for at in first..end {
            let (token, word) = (&self.tokens[at], self.word(at));
            if at > first && token.shape != Shape::Hyphen && !name.ends_with('-') {
                name.push(' ');
            }
            let mut letters = word.chars();
            name.extend(letters.next());
            if token.shape == Shape::Upper
                && (token.is_initial || end > first + 1 || word.len() > 4)
            {
                name.extend(letters.flat_map(char::to_lowercase));
            } else {
                name.extend(letters);
            }
            if token.is(ABBREVIATED) && !word.ends_with('.') {
                name.push('.');
            }
        }
    }
}

pub fn read(chapter: &Chapter, recorder: &mut Recorder) {
    let text = chapter.text;
    let quotations: Vec<_> = chapter.quotations.iter().map(|it| it.span).collect();
    let mut tokens = Vec::with_capacity(text.len() / 4);
    tokens.extend([Token::default(); MARGIN]);
    let mut blocks = [&chapter.paragraphs[..], &chapter.headings].concat();
    blocks.sort_unstable();
    for block in blocks {
        let (from, words) = (tokens.len(), &text[block.range()]);
        let passed = quotations.partition_point(|it| it.end <= block.start);
        tokens::cut(text, block, &quotations[passed..], &mut tokens);
        let last = tokens[tokens.len() - MARGIN - 1];
        if words.starts_with('#') || last.is_word() && words.len() < 80 && !last.is_spoken {
            // In a heading every word may have a capital.
            tokens[from..].iter_mut().for_each(|token| token.is_initial = true);
        } else if opens_scene(words, &tokens[from..]) {
            recorder.scene_break(block.start);
        }
    }
    let capitals = || tokens.iter().filter(|it| matches!(it.shape, Shape::Capital | Shape::Upper));
    let medial: HashSet<Word> = capitals().filter(|it| !it.is_initial).map(|it| it.word).collect();
    let capitals: HashSet<Word> =
        capitals().filter(|it| !it.is(GRAMMAR)).map(|it| it.word).collect();
    let lower = tokens.iter().filter(|it| it.shape == Shape::Lower && capitals.contains(&it.word));
    let lower: HashSet<Word> = lower.map(|it| it.word).collect();
    let is_common = |token: &Token| {
        let word = &text[token.span.range()];
        let looks_common =
            token.classes != 0 || word.len() > 6 && (word.ends_with("ly") || word.ends_with("ing"));
        !medial.contains(&token.word)
            && (lower.contains(&token.word) || looks_common && !given_names::is_given(word))
    };
    let phrases = phrases::find(text, &tokens, is_common);
    let parsed = Parsed { text, tokens, phrases };

    let (mut name, mut last_name) = (String::new(), None);
    for (number, phrase) in parsed.phrases.iter().enumerate() {
        let (span, token) = (parsed.span(phrase.first, phrase.end), &parsed.tokens[phrase.first]);
        let referent = match phrase.form {
            Form::Third(sex) => Referent::Third(Some(sex)),
            Form::First => Referent::First,
            Form::Second => Referent::Second,
            Form::Description(Some(sex))
                if token.is(ANYBODY)
                    && phrase.role != Role::Speaker
                    && phrases::opening(&parsed.tokens, phrase.first)
                        .is_some_and(|at| parsed.tokens[at].is_any(["the"])) =>
            {
                Referent::Third(Some(sex))
            }
            Form::Description(sex) if phrases::is_stranger(text, &parsed.tokens, phrase) => {
                Referent::Stranger(sex)
            }
            Form::Description(sex) => {
                Referent::Description(recorder.word(parsed.word(phrase.end - 1)), sex)
            }
            Form::Name => {
                let is_doubtful = token.is_initial && !token.is(TITLE | ABBREVIATED);
                let is_common = is_doubtful && is_common(token);
                // "Presently Ann came" may hold the name "Ann".
                let tail = phrase.first + 1;
                if tail < phrase.end && parsed.tokens[tail].is_initial {
                    refer_in_heading(&parsed, phrase, recorder);
                    continue;
                }
                if is_doubtful
                    && !medial.contains(&token.word)
                    && tail < phrase.end
                    && parsed.tokens[tail].shape == token.shape
                {
                    parsed.spell(tail, phrase.end, &mut name);
                    let id = recorder.phrase(&name);
                    if is_common {
                        count_cues(&parsed, number, tail, id, recorder);
                    }
                    recorder.refer(parsed.span(tail, phrase.end), Referent::Name(id), phrase.role);
                }
                if is_common
                    && tail == phrase.end
                    && !phrase.role.is_subject()
                    && phrase.role != Role::Owner
                {
                    // Its capital says nothing, but it may be a name that other chapters show.
                    if phrase.role == Role::Addressed {
                        let id = recorder.phrase(parsed.word(phrase.first));
                        recorder.cue(id, Cue::Common as u8);
                    }
                    continue;
                }
                parsed.spell(phrase.first, phrase.end, &mut name);
                let id = recorder.phrase(&name);
                count_cues(&parsed, number, phrase.first, id, recorder);
                if is_common || tail == phrase.end && lower.contains(&token.word) {
                    recorder.cue(id, Cue::Common as u8);
                }
                if let Some((last, last_id)) = last_name.replace((phrase, id)) {
                    link(&parsed, [last, phrase], [last_id, id], recorder);
                }
                Referent::Name(id)
            }
        };
        recorder.refer(span, referent, phrase.role);
    }
    facts::read(&parsed, recorder);
}

/// A heading's capitals do not show where a name ends, so any run of them may be one.
fn refer_in_heading(parsed: &Parsed, phrase: &Phrase, recorder: &mut Recorder) {
    let mut name = String::new();
    for first in phrase.first..phrase.end {
        for end in first + 1..=phrase.end.min(first + 3) {
            parsed.spell(first, end, &mut name);
            let id = recorder.phrase(&name);
            recorder.refer(parsed.span(first, end), Referent::Name(id), Role::Other);
        }
    }
}

fn opens_scene(paragraph: &str, tokens: &[Token]) -> bool {
    let starts = |opening: &&str| {
        paragraph.get(..opening.len()).is_some_and(|it| it.eq_ignore_ascii_case(opening))
    };
    let is_later = tokens[..6].array_windows().any(|[unit, later]| {
        later.is_any(["later", "afterwards", "passed"])
            && unit.is_any([
                "hour", "hours", "days", "week", "weeks", "month", "months", "year", "years",
            ])
    });
    !tokens[0].is_spoken && (is_later || SCENE_OPENINGS.iter().any(starts))
}

/// Counts what one sighting of a name shows. The name is the phrase from its token `first` on.
fn count_cues(
    parsed: &Parsed,
    number: usize,
    first: usize,
    name: PhraseId,
    recorder: &mut Recorder,
) {
    let (phrase, tokens) = (&parsed.phrases[number], &parsed.tokens);
    let (token, before, next) = (&tokens[first], &tokens[first - 1], &tokens[phrase.end]);
    let verb = phrases::verb_after(parsed.text, tokens, phrase.end).map(|at| &tokens[at]);
    let acts = phrase.role.is_subject() && verb.is_some_and(|verb| !verb.is(COPULA));
    let is_attribute = next.shape == Shape::Lower
        && next.classes & (GRAMMAR | REMOTE) == 0
        && verb.is_none()
        && phrase.role == Role::Other;
    let pronoun = parsed.phrases[number + 1..]
        .iter()
        .take(2)
        .take_while(|it| matches!(it.form, Form::Third(_) | Form::First));
    let sex = pronoun
        .filter(|it| {
            phrase.role.is_subject()
                && it.first < phrase.end + 14
                && tokens[it.first].is_spoken == token.is_spoken
        })
        .find_map(|it| match it.form {
            Form::Third(sex) if it.role == Role::Owner || it.role.is_subject() => Some(sex),
            _ => None,
        });
    let cues = [
        (Cue::Seen, true),
        (Cue::Medial, !token.is_initial && token.shape == Shape::Capital),
        (Cue::Acronym, !token.is_initial && token.shape == Shape::Upper),
        (Cue::Speaks, phrase.role == Role::Speaker),
        (Cue::Acts, acts || next.is_comma() && tokens[phrase.end + 1].is_any(["who"])),
        (Cue::Owns, phrase.role == Role::Owner),
        (Cue::Addressed, phrase.role == Role::Addressed && !token.is_initial),
        (
            Cue::Met,
            phrase.role == Role::Listener
                || before.is(ENDEARMENT | KIN)
                || before.is_any(["with", "tell", "ask", "named"]),
        ),
        (
            Cue::Place,
            before.is(LEADS_PLACE)
                && phrase.role != Role::Owner
                && !tokens[first - 2].is_any(["looked", "glanced", "looking", "smiled", "stared"]),
        ),
        (Cue::Way, before.is_any(["to", "from", "of"]) && phrase.role == Role::Other),
        (Cue::Definite, before.is_any(["the"])),
        (Cue::Indefinite, before.is(ARTICLE | POSSESSIVE) && !before.is_any(["the", "that"])),
        (Cue::Attribute, is_attribute),
        (
            Cue::Vessel,
            before.is(VESSEL)
                || before.is_any(["the"])
                    && (tokens[first - 2].is(VESSEL) || tokens[first - 2].is_any(["board"])),
        ),
        (Cue::He, sex == Some(Sex::Male)),
        (Cue::She, sex == Some(Sex::Female)),
    ];
    cues.into_iter().filter(|cue| cue.1).for_each(|(cue, _)| recorder.cue(name, cue as u8));
}

fn is_alike(parsed: &Parsed, one: &Phrase, other: &Phrase) -> bool {
    parsed.tokens[one.end - 1].word == parsed.tokens[other.end - 1].word
}

/// Notes what the words between two neighbouring names say of them.
fn link(
    parsed: &Parsed,
    [one, other]: [&Phrase; 2],
    names: [PhraseId; 2],
    recorder: &mut Recorder,
) {
    let between = &parsed.tokens[one.end..other.first];
    let is_spoken = |phrase: &Phrase| parsed.tokens[phrase.first].is_spoken;
    if between.len() > 30
        || between.iter().any(|it| it.is_stop() && it.shape != Shape::Quote)
        || between.len() > 9 && is_spoken(one) != is_spoken(other)
    {
        return;
    }
    let words: Vec<_> = between.iter().filter(|it| it.is_word() && !it.is_any(["the"])).collect();
    let is_filler = |it: &&Token| {
        it.is(COPULA)
            || it.is_any([
                "or",
                "who",
                "whom",
                "better",
                "also",
                "commonly",
                "otherwise",
                "usually",
                "always",
                "familiarly",
                "as",
                "they",
                "we",
                "everyone",
                "everybody",
                "he",
                "she",
            ])
    };
    let after = &parsed.tokens[other.end..];
    let kind = match words[..] {
        [and] if and.is_any(["and", "nor"]) && between.len() <= 2 && !between[0].is_comma() => {
            LinkKind::Together
        }
        [alias] if alias.is_any(["alias", "aka", "née", "nee", "nicknamed"]) => {
            LinkKind::Alias(Reason::Stated)
        }
        [or] if or.is_any(["or"])
            && after[..7].iter().any(|it| it.is_any(["called", "short", "known"])) =>
        {
            LinkKind::Alias(Reason::Stated)
        }
        [ref lead @ .., verb] | [ref lead @ .., verb, _]
            if verb.is_any(["called", "known", "nicknamed", "call"])
                && (!lead.is_empty() || between[0].is_comma())
                && between
                    .iter()
                    .take_while(|it| it.word != verb.word)
                    .all(|it| it.shape != Shape::Quote)
                && phrases::verb_after(parsed.text, &parsed.tokens, one.end)
                    .is_none_or(|at| parsed.tokens[at].is(COPULA))
                && !(between[0].is_any(["he", "she", "they", "we"])
                    || lead.last().is_some_and(|it| it.is_any(["who", "he", "she"])))
                && words.iter().all(|it| it.word == verb.word || is_filler(it))
                && one.role != Role::Owner
                && other.role != Role::Owner =>
        {
            LinkKind::Alias(Reason::Stated)
        }
        // One does something to the other: "Ann kissed Beth", "Ann looked at Beth".
        [verb] | [verb, _]
            if one.role.is_subject()
                && !verb.is(COPULA | REMOTE)
                && between.len() == words.len()
                && phrases::is_verb(parsed.text, verb)
                && words.get(1).is_none_or(|it| it.is(PREPOSITION))
                && !verb.is(SPEAKS)
                && other.role == Role::Other =>
        {
            LinkKind::Together
        }
        _ if words.len() > 2
            && !is_alike(parsed, one, other)
            && !words.iter().any(|it| it.is_any(["name", "called", "call", "known"])) =>
        {
            LinkKind::SpeaksOf
        }
        _ => return,
    };
    recorder.link(names, kind, parsed.span(one.first, other.end));
}
