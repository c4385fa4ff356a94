//! Family and other ties.

use super::Reader;
use crate::english::phrases::{Form, Phrase, is_verb, opening, sex_of};
use crate::english::tokens::Shape;
use crate::english::words::*;
use crate::record::{Facet, Party, Role, TieCue};

impl Reader<'_> {
    /// Notes who is whose, where this word names a tie.
    pub(super) fn tie(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let is_in_law = tokens[at + 1].shape == Shape::Hyphen && tokens[at + 4].is_any(["law"]);
        let last = if is_in_law { at + 4 } else { at };
        let has_prefix = tokens[at - 1].shape == Shape::Hyphen
            && tokens[at - 2].is_any(["half", "step", "great", "grand", "god", "foster"]);
        let first = if has_prefix { at - 2 } else { at };
        let (token, next, own) = (&tokens[at], &tokens[last + 1], parsed.phrase_at(at));
        if next.shape == Shape::Hyphen || token.is_any(["related"]) && !next.is_any(["to"]) {
            return;
        }
        let possessor = self.possessor(at);
        let start = possessor.map(|it| it.1).or(opening(tokens, at)).unwrap_or(at);
        let is_name = |it: &&Phrase| {
            let is_other_sex =
                sex_of(&tokens[it.first]).zip(sex_of(token)).is_some_and(|(a, b)| a != b);
            it.form == Form::Name
                && !matches!(it.role, Role::Addressed | Role::Owner)
                && !is_other_sex
        };
        let named = match own {
            Some(own) if own.form == Form::Name => {
                Some(own).filter(|own| own.first == at && own.end > at + 1)
            }
            _ => parsed
                .phrase_at(last + 1 + usize::from(next.is_comma()))
                .filter(is_name)
                .filter(|it| !next.is_comma() || !tokens[it.end].is_word()),
        };
        let is_closed = next.shape != Shape::Possessive
            && !is_verb(parsed.text, next)
            && (next.shape != Shape::Quote || token.is_spoken);
        let apposed = parsed
            .phrase_at(start - 2)
            .filter(is_name)
            .filter(|_| tokens[start - 1].is_comma() && is_closed);
        let linked = self
            .subject(start)
            .filter(|it| it.1 && is_closed && !self.is_unreal(start))
            .map(|it| it.0);
        let stated = next.is(COPULA).then(|| parsed.phrase_at(last + 2)).flatten().filter(is_name);
        let relative = linked.or(named).or(apposed).or(stated).map(|phrase| self.party(phrase));
        let is_call = token.is_spoken
            && token.is(KIN)
            && !token.is_any(["child", "son", "brother", "sister"])
            && own.map_or(!tokens[at - 1].is_word() && !next.is_word(), |own| {
                own.role == Role::Addressed
            });
        let (holder, relative) = match (self.owner(last).or(possessor.map(|it| it.0)), relative) {
            _ if is_call => (Party::Speaker, relative.unwrap_or(Party::Listener)),
            (Some(holder), Some(relative)) => (holder, relative),
            (Some(holder), None) if token.is(KIN) => {
                // What is told of somebody's kin is told of them.
                let told = tokens[last + 1..last + 7]
                    .iter()
                    .take_while(|it| it.is_word() || it.shape == Shape::Possessive);
                let least = if self.tokens[at].is_any(["child"]) {
                    0
                } else if token.is_spoken {
                    1
                } else {
                    2
                };
                let weight = told.fold(least, |weight, it| {
                    weight.max(
                        if it.is(DIES | KILLS | MARRIES) || it.is(KIN | TRADE) && next.is(COPULA) {
                            7
                        } else {
                            0
                        },
                    )
                });
                let is_stated = tokens[start - 1].is(COPULA) || last > first;
                let weight = weight.max(if is_stated { 6 } else { 0 });
                let is_addressed = own.is_some_and(|it| it.role == Role::Addressed);
                if self.is_unreal(start) || is_addressed || weight == 0 {
                    return;
                }
                return self.note([at, last], Facet::Kin, holder, weight, parsed.word(at), None);
            }
            (None, Some(relative))
                if token.is(KIN) && (!token.is_any(["child"]) || next.is_any(["of"])) =>
            {
                let weight = if linked.or(apposed).is_some() { 6 } else { 3 };
                return self.note([at, last], Facet::Kin, relative, weight, parsed.word(at), None);
            }
            (None, None) if token.is(KIN) && next.is_any(["of", "to"]) && !token.is_spoken => {
                return self.note(
                    [at, last + 1],
                    Facet::Kin,
                    Party::Topic,
                    5,
                    parsed.word(at),
                    None,
                );
            }
            _ => return,
        };
        let span = parsed.span(first, last + 1);
        let spelled = parsed.text[span.range()].to_lowercase();
        let word = self.recorder.word(&spelled);
        self.recorder.tie(TieCue { span, word, holder, relative });
        if !is_call {
            let weight = if token.is(KIN) { 7 } else { 3 } + 2 * u8::from(linked.is_some());
            self.note([at, last], Facet::Kin, holder, weight - 1, &spelled, None);
            self.note([start, last], Facet::Kin, relative, weight, &format!("{spelled} of"), None);
        }
    }
}
