//! Trade, home and belongings.

use inkdex_text::numerals;

use super::Reader;
use crate::english::phrases::{Form, Phrase, is_verb, opening};
use crate::english::tokens::{Shape, Token};
use crate::english::words::*;
use crate::record::{Facet, Party, Role};

impl Reader<'_> {
    /// What a phrase's person is said to be: "Ann, the miller's cook", "she was a nurse".
    pub(super) fn role(&mut self, phrase: &Phrase) {
        let (tokens, parsed, owner) = (self.tokens, self.parsed, self.party(phrase));
        let is_name = phrase.form == Form::Name;
        // An aside in brackets is passed over.
        let reach = if tokens[phrase.end].shape == Shape::Mark(b'(') { 24 } else { 0 };
        let aside =
            tokens[phrase.end..].iter().take(reach).position(|it| it.shape == Shape::Mark(b')'));
        let after = phrase.end + aside.map_or(0, |last| last + 1);
        let next = &tokens[after];
        let is_apposed = is_name && next.is_comma() && phrase.role != Role::Addressed;
        let is_relative = is_apposed && tokens[after + 1].is_any(["who"]);
        let verb = after + if is_relative { 2 } else { 0 };
        let start = verb + 1 + usize::from(tokens[verb + 1].is(COPULA) && tokens[verb].is(REMOTE));
        let is_linked = (phrase.role.is_subject() || is_relative) && tokens[start - 1].is(COPULA);
        if (is_apposed || is_linked)
            && (tokens[start].is_any(["a", "an", "the"]) || tokens[start].is(POSSESSIVE))
        {
            let is_within = |it: &&Token| {
                it.is_word() && !it.is(PREPOSITION | CONJUNCTION | COPULA | REMOTE | VERB)
                    || it.is_any(["to"]) && parsed.text[it.span.end as usize..].starts_with('-')
                    || matches!(it.shape, Shape::Hyphen | Shape::Possessive)
            };
            let end = start + 1 + tokens[start + 1..start + 8].iter().take_while(is_within).count();
            let is_trade = |&at: &usize| {
                let word = parsed.word(at);
                tokens[at].is(TRADE) && (at + 1 == end || tokens[at + 1].is(PERSON))
                    || at + 1 == end
                        && word.len() > 6
                        && ["er", "or", "ist", "ian", "man", "ess", "wright", "smith"]
                            .iter()
                            .any(|it| word.ends_with(it))
                        && !tokens[at].is(PERSON)
            };
            let is_closed = !tokens[end].is_word() || tokens[end].is(PREPOSITION | CONJUNCTION);
            if let Some(trade) = (start + 1..end)
                .rfind(is_trade)
                .filter(|_| is_closed && !self.is_unreal(phrase.first))
            {
                self.note(
                    [start, trade],
                    Facet::Role,
                    owner,
                    if tokens[trade].is(TRADE) { 8 } else { 6 },
                    "trade",
                    None,
                );
            } else if is_closed
                && end > start + 1
                && (is_apposed && phrase.role != Role::Speaker || tokens[end - 1].is(PERSON))
            {
                self.note([start, end - 1], Facet::Role, owner, 3, "nature", None);
            }
        }
        // "Lee the miller", "Lee, miller,".
        let trade = after + usize::from(next.is_comma() || next.is_any(["the"]));
        if is_name
            && trade > after
            && tokens[trade].is(TRADE)
            && tokens[trade].shape == Shape::Lower
            && !tokens[trade + 1].is(PERSON)
            && phrase.role != Role::Addressed
            && !is_verb(parsed.text, &tokens[phrase.first - 1])
        {
            self.note([trade, trade], Facet::Role, owner, 7, "trade", None);
        }
        let before = phrase.first - 1 - usize::from(tokens[phrase.first - 1].is_comma());
        if is_name
            && tokens[before].is(TRADE)
            && phrase.role != Role::Addressed
            && opening(tokens, before).is_some_and(|it| it < before)
        {
            self.note([before, before], Facet::Role, owner, 6, "trade", None);
        }
        if phrase.role.is_subject()
            && next.is_any(["lived", "lives", "worked", "works"])
            && !self.is_unreal(phrase.first)
            && tokens[phrase.end + 1].is_any(["in", "at", "with", "as", "for"])
        {
            self.note(
                [phrase.end, phrase.end + 1],
                Facet::Role,
                owner,
                5,
                &parsed.word(phrase.end)[..4],
                None,
            );
        }
        let naming = phrase.end + usize::from(next.shape == Shape::Possessive);
        let naming =
            naming + usize::from(tokens[naming].is_any(["real", "true", "maiden", "full"]));
        if phrase.role == Role::Owner
            && tokens[naming].is_any(["name"])
            && tokens[naming + 1].is(COPULA)
            && tokens[naming + 2].shape == Shape::Capital
        {
            self.note([naming, naming + 2], Facet::Role, owner, 6, "name", None);
        }
    }

    /// Notes the money or the belonging that this word names.
    pub(super) fn belongings(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let token = &tokens[at];
        if token.is(MONEY)
            && (tokens[at - 1].shape == Shape::Digits
                || numerals::english(parsed.word(at - 1)).is_some()
                || tokens[at - 1].is_any(["hundred", "thousand"]))
        {
            let is_regular = tokens[at + 1].is_any(["a", "per"]);
            // A sum is somebody's only if its sentence is about somebody.
            let mut sentence = (0..at)
                .rev()
                .take(24)
                .take_while(|&it| !tokens[it].is_stop() && !tokens[it].is_any(["which"]));
            if !is_regular
                && !sentence.any(|it| {
                    parsed
                        .phrase_at(it)
                        .is_some_and(|it| it.role.is_subject() || it.role == Role::Owner)
                })
            {
                return;
            }
            self.note(
                [at - 1, at],
                Facet::Has,
                Party::Topic,
                if is_regular { 7 } else { 3 },
                "money",
                None,
            );
        } else if token.is(OWNS) {
            let owner = self.owner(at).or(self.subject(at).map(|it| self.party(it.0)));
            self.note([at, at], Facet::Has, owner.unwrap_or(Party::Topic), 4, "means", None);
        } else if token.is(BELONGING)
            && !tokens[at + 1].is(BODY)
            && !tokens[at - 1].is_any(["good", "ill"])
        {
            let had = opening(tokens, at).filter(|&it| {
                tokens[it].is_any(["a", "an"])
                    && tokens[it - 1].is_any(["had", "has", "carried", "kept", "bought"])
            });
            let had = had.and_then(|it| self.subject(it - 1)).map(|it| (self.party(it.0), 4));
            let owned = self
                .possessor(at)
                .map(|(owner, start)| (owner, if at - start > 1 { 2 } else { 1 }));
            if let Some((owner, weight)) = had.or(owned) {
                self.note([at, at], Facet::Has, owner, weight, parsed.word(at), None);
            }
        }
    }
}
