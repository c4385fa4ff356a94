//! Face, body and dress.

use super::Reader;
use crate::english::phrases::{Form, opening};
use crate::english::tokens::{Shape, Token};
use crate::english::words::*;
use crate::record::{Attribute, Facet, Party};

/// Each is a lasting mark where it lies on a part of the body.
pub(super) const WOUNDS: [&str; 5] = ["cut", "gash", "mark", "patch", "burn"];

impl Reader<'_> {
    /// Notes what the word here tells of somebody's looks.
    pub(super) fn looks(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let token = &tokens[at];
        let is_wound = token.is_any(WOUNDS)
            && tokens[at + 1].is_any(["on", "upon", "across", "over"])
            && opening(tokens, at).is_some()
            && tokens[at + 2..at + 5].iter().any(|it| it.is(BODY | EYES));
        let is_hair = token.is(HAIR) || token.is_any(["headed"]) && tokens[at - 2].is(COLOUR);
        if is_hair || token.is(EYES | BODY) && !token.is_any(["headed"]) {
            let describes = |it: &Token| it.is(COLOUR | SHAPE | BUILD);
            let lead = tokens[at - 4..at].iter().rev().take_while(|it| {
                it.shape == Shape::Hyphen
                    || it.is_any(["of"])
                        && token.is(EYES | HAIR)
                        && it.span.end + 1 == token.span.start
                    || it.is_comma()
                    || describes(it)
                    || it.shape == Shape::Lower && !it.is(GRAMMAR | EYES | HAIR | BODY)
            });
            let before = at - if tokens[at - 1].is_comma() { 0 } else { lead.count() }..at;
            let link = (at + 1..at + 4)
                .take_while(|&it| !tokens[it].is_stop())
                .find(|&it| tokens[it].is(COPULA));
            let link = link.filter(|&it| {
                it == at + 1 || tokens[at + 2].is(EYES | HAIR) || tokens[it - 1].is_any(["which"])
            });
            let after = link.map_or(0..0, |link| {
                link + 1
                    ..link
                        + 1
                        + tokens[link + 1..link + 7]
                            .iter()
                            .take_while(|it| {
                                (it.is_word() || it.shape == Shape::Hyphen)
                                    && !it.is(EYES | HAIR | BODY | PREPOSITION)
                                    || it.is_any(["of"])
                            })
                            .count()
            });
            // In "black-lashed eyes" the lashes are black.
            let is_own = |it: usize| {
                tokens[it + 1].shape != Shape::Hyphen
                    || it + 2 == at
                    || tokens[it + 2].is(COLOUR)
                    || tokens[it + 2].is_any(["coloured", "colored", "hued", "tinted"])
            };
            let adjectives = || {
                before
                    .clone()
                    .rev()
                    .chain(after.clone())
                    .filter(|&it| describes(&tokens[it]) && is_own(it))
            };
            let Some(nearest) = adjectives().next() else { return };
            let colour = adjectives().find(|&it| tokens[it].is(COLOUR));
            let (topic, attribute) = match () {
                () if token.is(EYES) => ("eyes", Some(Attribute::Eyes)),
                () if is_hair => ("hair", Some(Attribute::Hair)),
                () => (parsed.word(at), None),
            };
            let is_passing = tokens[nearest].is_any(["left", "right"]) && after.is_empty()
                || token.is_any(["hands", "head", "arm", "lips", "mouth"]);
            let weight = match (attribute, colour) {
                (Some(_), Some(colour)) => {
                    if tokens[colour].is_any(["dark"]) {
                        7
                    } else {
                        9
                    }
                }
                _ if !after.is_empty() && tokens[nearest].is_any(["left", "right"]) => 6,
                _ if is_passing => 1,
                _ => 3 + adjectives().count().min(2) as u8,
            };
            let value = attribute.zip(colour.and_then(|it| shade(parsed.word(it), token.is(EYES))));
            let far = colour.unwrap_or(nearest);
            let topic = if attribute.is_some() && colour.is_none() { "face" } else { topic };
            let owner = self.bearer(at);
            let (weight, value) =
                if owner.is_some() { (weight, value) } else { (weight.div_ceil(3), None) };
            let is_injury = tokens[nearest].is_any(["broken"])
                && token.is_any(["wrist", "arm", "leg", "legs", "neck"]);
            self.note(
                [far.min(at), far.max(at)],
                if is_injury { Facet::Fate } else { Facet::Looks },
                owner.unwrap_or(Party::Topic),
                weight,
                topic,
                value,
            );
        } else if (token.is(MARK) || is_wound)
            && !self.is_unreal(at)
            && !tokens[at + 1].is_any(["to"])
        {
            let word = if is_wound { "scar" } else { parsed.word(at) };
            let is_lasting = ["scar", "tatt", "birth"].iter().any(|it| word.starts_with(it));
            // "A scar on her lip" is hers.
            let place = Some(at + 2)
                .filter(|&it| tokens[at + 1].is(PREPOSITION) && tokens[it].is(POSSESSIVE));
            let placed = place.and_then(|it| parsed.phrase_at(it)).map(|it| self.party(it));
            let owner = placed.or(self.bearer(at)).or(is_lasting.then_some(Party::Topic));
            let Some(owner) = owner else { return };
            self.note(
                [at, at],
                Facet::Looks,
                owner,
                if is_lasting { 8 } else { 4 },
                &word[..4],
                None,
            );
        } else if token.is(INFIRM) {
            let is_plain = !tokens[at + 1].is_any(["to", "with"]) && !self.is_unreal(at);
            if let Some((phrase, true)) = self.subject(at).filter(|_| is_plain) {
                self.note([at, at], Facet::Looks, self.party(phrase), 6, parsed.word(at), None);
            }
        } else if token.is(BUILD) {
            let is_predicate = !tokens[at + 1].is_word() || tokens[at + 1].is(CONJUNCTION);
            let subject = self.subject(at).filter(|it| it.1 && is_predicate).map(|it| it.0);
            let described = self.modified(at).filter(|it| {
                let start = opening(tokens, it.first).filter(|&start| start < at);
                matches!(it.form, Form::Description(_))
                    && start.is_some_and(|start| tokens[start].is_any(["a", "an"]))
            });
            if let Some(phrase) = described.or(subject) {
                let last = (phrase.end - 1).max(at);
                let weight = if token.is_spoken { 5 } else { 7 };
                self.note([at, last], Facet::Looks, self.told_of(phrase), weight, "build", None);
            }
        } else if token.is(WEARS) {
            let owner = self.subject(at).map_or(Party::Topic, |it| self.party(it.0));
            if tokens[at + 1].is(ARTICLE | COLOUR) || tokens[at + 1].is_any(["in", "his", "her"]) {
                self.note([at, at + 1], Facet::Looks, owner, 4, "dress", None);
            }
        }
    }
}

/// A colour in its normal form, unless it says too little to conflict with another.
fn shade(colour: &str, of_eyes: bool) -> Option<&str> {
    match colour {
        "dark" => None,
        "red" | "white" | "fair" if of_eyes => None,
        "gray" | "silver" | "grizzled" => Some("grey"),
        "gold" | "golden" if of_eyes => Some("golden"),
        "gold" | "golden" | "yellow" | "blonde" | "fair" | "flaxen" | "sandy" if !of_eyes => {
            Some("blond")
        }
        "auburn" | "copper" | "ginger" => Some("red"),
        "chestnut" => Some("brown"),
        "raven" => Some("black"),
        _ => Some(colour),
    }
}
