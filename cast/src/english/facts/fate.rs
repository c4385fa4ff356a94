//! Deaths, illnesses, marriages and other turns of fate.

use super::Reader;
use crate::english::tokens::Shape;
use crate::english::words::*;
use crate::record::{Attribute, Facet, Party, Role, TieCue};

impl Reader<'_> {
    /// Notes what the word here says has become of somebody.
    pub(super) fn fate(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let (token, next) = (&tokens[at], &tokens[at + 1]);
        let limb = at + 2 + usize::from(tokens[at + 2].is_any(["left", "right"]));
        let is_broken = token.is_any(["broke", "broken", "lost"])
            && next.is(POSSESSIVE)
            && tokens[limb].is_any([
                "neck", "leg", "arm", "wrist", "ankle", "back", "life", "sight", "hand", "eye",
            ]);
        if (token.is(MISHAP) || is_broken) && !self.is_unreal(at) {
            let noun = if is_broken { limb } else { at };
            let cause = tokens[at - 2..at]
                .iter()
                .any(|it| it.is_any(["of", "by", "with", "from"]))
                .then_some(Party::Topic)
                .filter(|_| {
                    !token.is_any(["accident", "injury", "complaint", "stroke"])
                        || tokens[at - 1].is_any(["an"])
                });
            let sufferer = (at - 3..at)
                .rfind(|&it| tokens[it].is_any(["had", "has", "have", "caught", "contracted"]))
                .filter(|_| tokens[at - 1].is_word() && !token.is_any(["stroke", "poison"]));
            if let Some(owner) = self.owner(noun).or(cause).or(sufferer.map(|_| Party::Topic)) {
                self.note(
                    [at, noun],
                    Facet::Fate,
                    owner,
                    if is_broken { 8 } else { 5 },
                    parsed.word(noun),
                    None,
                );
            }
        }
        if !token.is(DIES | KILLS | DEATH | BEFALLS | MARRIES)
            || next.shape == Shape::Hyphen
            || self.is_unreal(at)
        {
            return;
        }
        let subject = self.subject(at).map(|(phrase, is_linked)| (self.party(phrase), is_linked));
        let object = self
            .person_from(at + 1 + usize::from(next.is_any(["to"])))
            .filter(|it| it.role != Role::Owner)
            .map(|it| self.party(it));
        let word = parsed.word(at);
        let has_cause = next.is_any(["of", "by", "in", "from"]);
        if token.is(MARRIES) {
            if token.is_any(["engaged"]) && !next.is_any(["to"]) {
                return;
            }
            let weight = if object.is_some() { 8 } else { 5 };
            let parties = [subject.map(|it| it.0).or(object.map(|_| Party::Topic)), object];
            parties
                .into_iter()
                .flatten()
                .for_each(|it| self.note([at, at], Facet::Fate, it, weight, "marriage", None));
            if let (Some((holder, _)), Some(relative)) = (subject, object) {
                let word = self.recorder.word(if token.is_any(["engaged", "betrothed"]) {
                    "betrothed"
                } else {
                    "spouse"
                });
                self.recorder.tie(TieCue { span: token.span, word, holder, relative });
            }
        } else if token.is(DEATH) {
            if let Some(owner) = self.owner(at) {
                self.note([at, at], Facet::Fate, owner, 5, "death", None);
            }
        } else {
            let is_own_doing = next.is_any(["himself", "herself"]);
            let is_active = token.is(KILLS) && !is_own_doing
                || token.is(BEFALLS) && !token.is_any(["emigrated", "fled", "escaped"]);
            // Speech is also arrested, and attention captured, so it takes a person to do it to one.
            let object = object.filter(|_| {
                !token.is_any(["escaped", "fled"]) && (subject.is_some() || token.is(KILLS))
            });
            let victim = subject
                .filter(|it| it.1 || !is_active || token.is_any(["disappeared", "vanished"]))
                .map(|it| it.0)
                .or(object.filter(|_| is_active));
            let is_figure =
                token.is_any(["dead"]) && next.shape == Shape::Lower && !next.is(GRAMMAR)
                    || next.is_any(["away", "down", "out"])
                    || token.is_any(["buried", "shot"])
                        && subject.is_none_or(|it| !it.1)
                        && (!is_own_doing || token.is_any(["buried"]));
            let is_fatal =
                token.is(DIES | KILLS) && !token.is_any(["shot", "stabbed", "poisoned", "buried"]);
            match victim {
                _ if is_figure => {}
                Some(victim) if is_fatal => {
                    // "The rumour that Ann was dead" does not say that she is.
                    let is_reported = tokens[at - 6..at]
                        .iter()
                        .rev()
                        .take_while(|it| it.is_word())
                        .any(|it| it.is_any(["that"]));
                    let value = (!is_reported && !token.is_any(["starved"]))
                        .then_some((Attribute::Death, word));
                    self.note(
                        [at, at],
                        Facet::Fate,
                        victim,
                        8 + u8::from(has_cause),
                        if has_cause { "cause" } else { "death" },
                        value,
                    );
                }
                Some(victim) => {
                    let is_passing = token.is_any(["disappeared", "vanished", "escaped", "fled"]);
                    let weight = if is_own_doing {
                        8
                    } else if is_passing {
                        3
                    } else {
                        5
                    };
                    self.note([at, at], Facet::Fate, victim, weight, word, None);
                }
                None if token.is(DIES) && tokens[at - 1].is_any(["and", "finally", "then"]) => {
                    self.note([at, at], Facet::Fate, Party::Topic, 7, "death", None);
                }
                // "He lay on the floor, dead."
                None if token.is_any(["dead"]) && tokens[at - 1].is_comma() && !next.is_word() => {
                    self.note([at, at], Facet::Fate, Party::Topic, 7, "death", None);
                }
                None => {}
            }
            if let Some((killer, false)) =
                subject.filter(|_| is_fatal && token.is(KILLS) && object.is_some())
            {
                self.note([at, at + 1], Facet::Fate, killer, 5, "killing", None);
            }
        }
    }
}
