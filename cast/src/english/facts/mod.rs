//! Finds what English sentences tell of people: looks, age, trade, kin, belongings and fate.

mod age;
mod fate;
mod kin;
mod looks;
mod role;

use super::phrases::{Form, Phrase, is_stranger, is_verb, opening};
use super::read::Parsed;
use super::tokens::{Shape, Token};
use super::words::*;
use crate::extract::Recorder;
use crate::record::{Attribute, Facet, FactCue, Party, Role};

/// Notes the facts and ties of a chapter.
pub fn read(parsed: &Parsed, recorder: &mut Recorder) {
    let mut reader = Reader { parsed, tokens: &parsed.tokens, recorder };
    for (at, token) in parsed.tokens.iter().enumerate() {
        if token.is(KIN | BOND) {
            reader.tie(at);
        }
        if token.shape == Shape::Lower
            && (token.classes & !GRAMMAR != 0 || token.is_any(looks::WOUNDS))
        {
            reader.looks(at);
            reader.fate(at);
            reader.belongings(at);
        }
        if token.is_word() {
            reader.age(at);
        }
    }
    parsed.phrases.iter().for_each(|phrase| reader.role(phrase));
}

struct Reader<'a> {
    parsed: &'a Parsed<'a>,
    tokens: &'a [Token],
    recorder: &'a mut Recorder,
}

impl<'a> Reader<'a> {
    fn note(
        &mut self,
        tokens: [usize; 2],
        facet: Facet,
        owner: Party,
        weight: u8,
        topic: &str,
        value: Option<(Attribute, &str)>,
    ) {
        let (mut span, topic) =
            (self.parsed.span(tokens[0], tokens[1] + 1), self.recorder.word(topic));
        if let Party::At(offset) = owner {
            (span.start, span.end) = (span.start.min(offset), span.end.max(offset));
        }
        let value = value.map(|(attribute, value)| (attribute, self.recorder.word(value)));
        self.recorder.fact(FactCue { span, facet, owner, weight, topic, value });
    }

    fn party(&self, phrase: &Phrase) -> Party {
        Party::At(self.tokens[phrase.first].span.start)
    }

    /// The person whose phrase holds this token, or starts just after its "the" or "old".
    fn person_from(&self, at: usize) -> Option<&'a Phrase> {
        let lead = self.tokens[at..]
            .iter()
            .take(2)
            .take_while(|it| it.is(ENDEARMENT) || it.is_any(["the", "that"]))
            .count();
        self.parsed.phrase_at(at + lead)
    }

    /// The possessive before a noun and its adjectives, and where it stands.
    fn possessor(&self, noun: usize) -> Option<(Party, usize)> {
        for at in (noun - 7..noun).rev() {
            let token = &self.tokens[at];
            if token.is(POSSESSIVE) || token.shape == Shape::Possessive {
                let phrase =
                    self.parsed.phrase_at(at - usize::from(token.shape == Shape::Possessive));
                // Whatever else owns it, the person in view does not.
                return Some(
                    phrase
                        .map_or((Party::At(token.span.start), at), |it| (self.party(it), it.first)),
                );
            }
            let joins = (token.is_comma() || token.is_any(["and"]))
                && self.tokens[at - 1].is(COLOUR | SHAPE | BUILD);
            let modifies = token.shape == Shape::Lower
                && !token.is(GRAMMAR | PERSON | VERB | REMOTE)
                || token.is_any(["only", "good"]);
            if !(joins || modifies || token.shape == Shape::Hyphen) {
                break;
            }
        }
        None
    }

    /// Whose a noun is: "Ann's eyes", "the eyes of Ann".
    fn owner(&self, noun: usize) -> Option<Party> {
        let of = self.tokens[noun + 1]
            .is_any(["of", "to"])
            .then(|| self.person_from(noun + 2))
            .flatten();
        self.possessor(noun).map(|it| it.0).or(of.map(|phrase| self.party(phrase)))
    }

    /// Whom a phrase tells of. In "Ann was a tall girl" and "Ann, a tall girl", the girl is Ann.
    fn told_of(&self, phrase: &Phrase) -> Party {
        let is_description = matches!(phrase.form, Form::Description(_));
        let start = opening(self.tokens, phrase.first).filter(|_| is_description);
        let linked = start.and_then(|it| self.subject(it)).filter(|it| it.1).map(|it| it.0);
        let apposed =
            start.filter(|&it| self.tokens[it - 1].is_comma() && !phrase.role.is_subject());
        let apposed = apposed.and_then(|it| self.parsed.phrase_at(it - 2));
        self.party(linked.or(apposed).unwrap_or(phrase))
    }

    /// The name or description that an adjective goes with: "a white-haired old man".
    fn modified(&self, adjective: usize) -> Option<&'a Phrase> {
        let is_modifier = |&at: &usize| {
            let token = &self.tokens[at];
            !token.is_stop() && !token.is(GRAMMAR) && !is_verb(self.parsed.text, token)
                || self.tokens[at - 1].shape == Shape::Hyphen
        };
        (adjective + 1..adjective + 8)
            .take_while(is_modifier)
            .find_map(|at| self.parsed.phrase_at(at))
    }

    /// Whose a feature is: its owner's, the man's in "a white-haired man" and "a man with a scar", or
    /// the subject's in "she had grey eyes".
    fn bearer(&self, feature: usize) -> Option<Party> {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let is_compound = tokens[feature - 1].shape == Shape::Hyphen;
        if let Some(phrase) = self.modified(feature).filter(|_| is_compound) {
            return Some(self.told_of(phrase));
        }
        let clause = || (0..feature).rev().take(40).take_while(|&at| !tokens[at].is_stop());
        let is_predicate = |&at: &usize| {
            tokens[at].is(COPULA | REMOTE | VERB | WEARS | SPEAKS) || tokens[at].is_any(["at"])
        };
        let described = clause()
            .take_while(|at| !is_predicate(at))
            .filter(|&at| tokens[at].is_any(["with"]))
            .filter_map(|at| parsed.phrase_at(at - 1 - usize::from(tokens[at - 1].is_comma())))
            .find(|it| matches!(it.form, Form::Description(_)));
        // A fragment goes on about the subject of the sentence before.
        let is_subjects = clause().find(is_predicate).map(|at| &tokens[at]).map_or_else(
            || described.is_some_and(|it| !it.role.is_subject()),
            |it| it.is(COPULA | WEARS) || it.is_any(["had", "has", "have"]),
        );
        let described = described.filter(|it| !is_subjects || is_stranger(parsed.text, tokens, it));
        let described = described.map(|it| self.told_of(it));
        self.owner(feature).or(described).or(is_subjects.then_some(Party::Topic))
    }

    /// The subject of the verb or predicate here, and whether "is" or "was" lies between.
    fn subject(&self, predicate: usize) -> Option<(&'a Phrase, bool)> {
        let mut is_linked = false;
        for at in (predicate - 6..predicate).rev() {
            let token = &self.tokens[at];
            let is_contracted =
                token.shape == Shape::Possessive && self.tokens[at - 1].is_any(["he", "she"]);
            if token.is(COPULA) || is_contracted {
                is_linked = true;
            } else if let Some(phrase) = self.parsed.phrase_at(at) {
                return (phrase.role != Role::Owner
                    && !self.tokens[phrase.first - 1].is_any(["of"]))
                .then_some((phrase, is_linked));
            } else if !(token.is(ADVERB) && !token.is(UNREAL)
                || token.is_any([
                    "had", "has", "have", "who", "very", "quite", "rather", "about", "nearly",
                    "struck", "found", "fell", "lay",
                ])
                || token.is_comma() && self.tokens[at + 1].is_any(["who"])
                || token.is_word() && self.parsed.word(at).ends_with("ly"))
            {
                break;
            }
        }
        None
    }

    /// Whether the clause before this token denies, wishes or supposes, or its sentence asks.
    fn is_unreal(&self, at: usize) -> bool {
        let mut clause = self.tokens[at - 8..at]
            .iter()
            .rev()
            .take_while(|it| it.is_word() || it.shape == Shape::Possessive);
        let stop = self.tokens[at..].iter().take(24).find(|it| it.is_stop());
        // "He seems to have died" tells that he has.
        let is_perfect = self.tokens[at - 1].is_any(["have"]) && self.tokens[at - 2].is_any(["to"]);
        let supposes = |it: &Token| it.is(UNREAL) && !(is_perfect && it.is_any(["to"]));
        clause.any(|it| supposes(it) || it.is_any(["thought", "believed", "feared"]))
            || stop.is_some_and(|it| it.shape == Shape::Mark(b'?'))
    }
}
