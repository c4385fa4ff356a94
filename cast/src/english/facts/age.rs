//! Ages and births.

use inkdex_text::numerals;

use super::Reader;
use crate::english::tokens::{Shape, Token};
use crate::english::words::*;
use crate::record::{Attribute, Facet, Party};

/// Words that may stand between "was" and an age.
const HEDGES: [&str; 12] = [
    "but", "only", "just", "now", "barely", "scarcely", "nearly", "almost", "about", "not", "yet",
    "quite",
];

impl Reader<'_> {
    /// Notes an age or a birth that starts at this word.
    pub(super) fn age(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let (token, before) = (&tokens[at], &tokens[at - 1]);
        if token.word == const { Word::of("born") } {
            if let Some((phrase, true)) =
                self.subject(at).filter(|_| tokens[at + 1].is_any(["in", "at", "on"]))
            {
                self.note([at, at + 1], Facet::Age, self.party(phrase), 6, "born", None);
            }
            return;
        }
        let is_hedge = |it: &Token| it.is_any(HEDGES);
        let start = at - tokens[at - 3..at].iter().rev().take_while(|it| is_hedge(it)).count();
        let (lead, earlier) = (&tokens[start - 1], &tokens[start - 2]);
        let is_compound = tokens[at + 1].shape == Shape::Hyphen && tokens[at + 2].is_any(["and"]);
        // "She was so young, not quite sixteen."
        let is_young =
            start < at && tokens[start - 3..start].iter().any(|it| it.is_any(["young", "old"]));
        let may_count = lead.is(COPULA)
            || lead.shape == Shape::Possessive
            || is_compound
            || tokens[at + 1..at + 5].iter().any(|it| it.is_any(["years", "year"]))
            || lead.is_any(["aged", "turned"])
            || is_young
            || lead.is(PREPOSITION) && (earlier.is(PERSON) || earlier.is_any(["age"]));
        if !may_count || before.shape == Shape::Hyphen {
            return;
        }
        let Some((years, after)) = number(&parsed.text[token.span.start as usize..]) else {
            return;
        };
        let length = tokens[at..]
            .iter()
            .take(6)
            .take_while(|it| {
                it.shape != Shape::Edge
                    && (it.span.start as usize) < parsed.text.len() - after.len()
            })
            .count();
        let words: Vec<_> = (at + length..at + length + 5)
            .filter(|&it| tokens[it].shape != Shape::Hyphen)
            .collect();
        let [unit, next, third] =
            [0, 1, 2].map(|it| words.get(it).map_or(Token::default(), |&it| tokens[it]));
        let has_unit = unit.is_any(["years", "year"]);
        let is_age =
            has_unit && (next.is_any(["old"]) || next.is_any(["of"]) && third.is_any(["age"]));
        let is_relative =
            has_unit && (next.is_any(["older", "younger"]) || third.is_any(["senior", "junior"]));
        let subject = self.subject(start).filter(|it| it.1 || lead.is_any(["turned"]));
        // "A man of forty", "a ten-year-old girl".
        let noun = start - 2 - usize::from(earlier.is_comma());
        let described = parsed.phrase_at(noun).filter(|_| lead.is_any(["of", "aged"]));
        let is_attribute = is_age && tokens[at + length].shape == Shape::Hyphen;
        let described = described.or(is_attribute.then(|| self.modified(words[1])).flatten());
        let ends = !unit.is_word() && tokens[at + length].shape != Shape::Hyphen
            || unit.is(CONJUNCTION) && !unit.is_any(["and"])
            || unit.is_any(["now", "then", "here", "at", "last", "next"]);
        let is_bare = ends
            && years > 3
            && (subject.is_some()
                || is_young
                || lead.is_any(["aged"])
                || lead.is_any(["of"]) && earlier.is(MALE_NOUN | FEMALE_NOUN)
                || lead.is_any(["at"]) && is_compound)
            || lead.is_any(["of"]) && earlier.is_any(["age"]);
        if (is_age || is_bare || is_relative) && years < 1000 {
            let is_exact =
                tokens[start..at].iter().all(|it| it.is_any(["but", "only", "just", "now"]));
            let value = years.to_string();
            let value = (subject.is_some() && is_exact && !is_relative && !self.is_unreal(at))
                .then_some((Attribute::Age, value.as_str()));
            let last = if is_bare { at + length.max(1) - 1 } else { words[1] };
            let owner = subject.map(|it| self.party(it.0)).or(described.map(|it| self.told_of(it)));
            let weight = if owner.is_some() { 9 } else { 7 };
            self.note([at, last], Facet::Age, owner.unwrap_or(Party::Topic), weight, "age", value);
        }
    }
}

/// The number that starts a text, also in the older form "six-and-twenty", and the text after it.
fn number(text: &str) -> Option<(u64, &str)> {
    let (first, after) = numerals::arabic(text).or_else(|| numerals::english(text))?;
    let tens = after.strip_prefix("-and-").and_then(numerals::english).filter(|_| first < 10);
    Some(tens.map_or((first, after), |(tens, after)| (first + tens, after)))
}
