//! Finds what English sentences tell of people: looks, age, trade, kin, belongings and fate.

use inkdex_text::numerals;

use super::phrases::{Form, Phrase, is_verb, opening};
use super::read::Parsed;
use super::tokens::{Shape, Token};
use super::words::*;
use crate::extract::Recorder;
use crate::record::{Attribute, Facet, FactCue, Party, Role, TieCue};

/// Notes the facts and ties of a chapter.
pub fn read(parsed: &Parsed, recorder: &mut Recorder) {
    let mut reader = Reader { parsed, tokens: &parsed.tokens, recorder };
    for (at, token) in parsed.tokens.iter().enumerate() {
        if token.is(KIN | BOND) {
            reader.tie(at);
        }
        if token.shape == Shape::Lower && token.classes & !GRAMMAR != 0 {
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
        clause.any(|it| it.is(UNREAL) || it.is_any(["thought", "believed", "feared"]))
            || stop.is_some_and(|it| it.shape == Shape::Mark(b'?'))
    }

    fn looks(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let token = &tokens[at];
        if token.is(EYES | HAIR | BODY) {
            let describes = |it: &Token| it.is(COLOUR | SHAPE | BUILD);
            let lead = tokens[at - 4..at].iter().rev().take_while(|it| {
                it.shape == Shape::Hyphen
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
                tokens[it + 1].shape != Shape::Hyphen || it + 2 == at || tokens[it + 2].is(COLOUR)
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
                () if token.is(HAIR) => ("hair", Some(Attribute::Hair)),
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
            let owner = self.owner(at).unwrap_or(Party::Topic);
            self.note([far.min(at), far.max(at)], Facet::Looks, owner, weight, topic, value);
        } else if token.is(MARK) && !self.is_unreal(at) && !tokens[at + 1].is_any(["to"]) {
            let is_lasting =
                ["scar", "tatt", "birth"].iter().any(|it| parsed.word(at).starts_with(it));
            let weight = if is_lasting { 8 } else { 4 };
            self.note(
                [at, at],
                Facet::Looks,
                self.owner(at).unwrap_or(Party::Topic),
                weight,
                &parsed.word(at)[..4],
                None,
            );
        } else if token.is(BUILD) {
            let noun = (at + 1..at + 5)
                .take_while(|&it| !tokens[it].is_stop() && !tokens[it].is(PREPOSITION))
                .find(|&it| tokens[it].is(PERSON));
            let start =
                (at - 3..at).rfind(|&it| tokens[it].is_any(["a", "an"])).filter(|_| noun.is_some());
            let subject = self.subject(start.unwrap_or(at)).filter(|it| {
                it.1 && (start.is_some()
                    || !tokens[at + 1].is_word()
                    || tokens[at + 1].is(CONJUNCTION))
            });
            let apposed = start
                .filter(|&it| tokens[it - 1].is_comma())
                .and_then(|it| parsed.phrase_at(it - 2));
            if let Some(phrase) = subject.map(|it| it.0).or(apposed) {
                self.note(
                    [at, noun.unwrap_or(at)],
                    Facet::Looks,
                    self.party(phrase),
                    7,
                    "build",
                    None,
                );
            }
        } else if token.is(WEARS) {
            let owner = self.subject(at).map_or(Party::Topic, |it| self.party(it.0));
            if tokens[at + 1].is(ARTICLE | COLOUR | POSSESSIVE) || tokens[at + 1].is_any(["in"]) {
                self.note([at, at + 1], Facet::Looks, owner, 4, "dress", None);
            }
        }
    }

    fn age(&mut self, at: usize) {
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
        let may_count = before.is(COPULA)
            || before.shape == Shape::Possessive
            || [1, 2, 3, 4].iter().any(|it| {
                [const { Word::of("years") }, const { Word::of("year") }]
                    .contains(&tokens[at + it].word)
            })
            || before.word == const { Word::of("aged") }
            || before.is(PREPOSITION) && tokens[at - 2].is(PERSON | COPULA);
        if !may_count || before.shape == Shape::Hyphen {
            return;
        }
        let rest = &parsed.text[token.span.start as usize..];
        let Some((years, after)) = numerals::arabic(rest).or_else(|| numerals::english(rest))
        else {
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
        let subject = self.subject(at).filter(|it| it.1).map(|it| self.party(it.0));
        let is_bare = (!unit.is_word() && unit.shape != Shape::Hyphen
            || unit.is(CONJUNCTION) && !unit.is_any(["and", "or"]))
            && years > 3
            && (subject.is_some()
                || before.is_any(["aged"])
                || before.is_any(["of"]) && tokens[at - 2].is(MALE_NOUN | FEMALE_NOUN));
        if (is_age || is_bare || is_relative) && years < 1000 {
            let value = years.to_string();
            let value = (subject.is_some() && !is_relative && !self.is_unreal(at))
                .then_some((Attribute::Age, value.as_str()));
            let last = if is_bare { at } else { words[1] };
            self.note(
                [at, last],
                Facet::Age,
                subject.unwrap_or(Party::Topic),
                if is_bare { 8 } else { 9 },
                "age",
                value,
            );
        }
    }

    /// What a phrase's person is said to be: "Ann, the miller's cook", "she was a nurse".
    fn role(&mut self, phrase: &Phrase) {
        let (tokens, parsed, owner) = (self.tokens, self.parsed, self.party(phrase));
        let (next, is_name) = (&tokens[phrase.end], phrase.form == Form::Name);
        let is_apposed = is_name && next.is_comma() && phrase.role != Role::Addressed;
        let is_relative = is_apposed && tokens[phrase.end + 1].is_any(["who"]);
        let verb = phrase.end + if is_relative { 2 } else { 0 };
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
                tokens[at].is(TRADE)
                    || at + 1 == end
                        && word.len() > 6
                        && ["er", "or", "ist", "ian", "man", "ess"]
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

    fn tie(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let is_in_law = tokens[at + 1].shape == Shape::Hyphen && tokens[at + 4].is_any(["law"]);
        let last = if is_in_law { at + 4 } else { at };
        let (token, next, own) = (&tokens[at], &tokens[last + 1], parsed.phrase_at(at));
        if next.shape == Shape::Hyphen || token.is_any(["related"]) && !next.is_any(["to"]) {
            return;
        }
        let possessor = self.possessor(at);
        let start = possessor.map(|it| it.1).or(opening(tokens, at)).unwrap_or(at);
        let is_name = |it: &&Phrase| {
            it.form == Form::Name && !matches!(it.role, Role::Addressed | Role::Owner)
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
                let weight = told.fold(1, |weight, it| {
                    weight.max(
                        if it.is(DIES | KILLS | MARRIES) || it.is(KIN | TRADE) && next.is(COPULA) {
                            7
                        } else {
                            0
                        },
                    )
                });
                let weight =
                    weight.max(if tokens[start - 1].is(COPULA) || is_in_law { 6 } else { 0 });
                return self.note([at, last], Facet::Kin, holder, weight, parsed.word(at), None);
            }
            (None, Some(relative)) if token.is(KIN) && linked.or(apposed).is_some() => {
                return self.note([at, last], Facet::Kin, relative, 5, parsed.word(at), None);
            }
            _ => return,
        };
        let span = parsed.span(at, last + 1);
        let spelled = parsed.text[span.range()].to_lowercase();
        let word = self.recorder.word(&spelled);
        self.recorder.tie(TieCue { span, word, holder, relative });
        if !is_call {
            let weight = if token.is(KIN) { 7 } else { 3 } + 2 * u8::from(linked.is_some());
            self.note([at, last], Facet::Kin, holder, weight - 1, &spelled, None);
            self.note([start, last], Facet::Kin, relative, weight, &format!("{spelled} of"), None);
        }
    }

    fn belongings(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let token = &tokens[at];
        if token.is(MONEY)
            && (tokens[at - 1].shape == Shape::Digits
                || numerals::english(parsed.word(at - 1)).is_some()
                || tokens[at - 1].is_any(["hundred", "thousand"]))
        {
            let is_regular = tokens[at + 1].is_any(["a", "per"]);
            self.note(
                [at - 1, at],
                Facet::Has,
                Party::Topic,
                if is_regular { 7 } else { 4 },
                "money",
                None,
            );
        } else if token.is(OWNS) {
            let owner = self.owner(at).or(self.subject(at).map(|it| self.party(it.0)));
            self.note([at, at], Facet::Has, owner.unwrap_or(Party::Topic), 4, "means", None);
        } else if token.is(BELONGING) {
            let had = opening(tokens, at).filter(|&it| {
                tokens[it].is_any(["a", "an"])
                    && tokens[it - 1].is_any(["had", "has", "carried", "kept", "bought"])
            });
            let had = had.and_then(|it| self.subject(it - 1)).map(|it| (self.party(it.0), 4));
            let owned = self
                .possessor(at)
                .map(|(owner, start)| (owner, if at - start > 1 { 3 } else { 2 }));
            if let Some((owner, weight)) = had.or(owned) {
                self.note([at, at], Facet::Has, owner, weight, parsed.word(at), None);
            }
        }
    }

    fn fate(&mut self, at: usize) {
        let (tokens, parsed) = (self.tokens, self.parsed);
        let (token, next) = (&tokens[at], &tokens[at + 1]);
        let is_broken = token.is_any(["broke", "broken", "lost"])
            && next.is(POSSESSIVE)
            && tokens[at + 2]
                .is_any(["neck", "leg", "arm", "back", "life", "sight", "hand", "eye"]);
        if (token.is(MISHAP) || is_broken) && !self.is_unreal(at) {
            let noun = if is_broken { at + 2 } else { at };
            let cause = tokens[at - 2..at]
                .iter()
                .any(|it| it.is_any(["of", "by", "with", "from"]))
                .then_some(Party::Topic);
            if let Some(owner) = self.owner(noun).or(cause) {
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
            let is_active = token.is(KILLS) || token.is(BEFALLS) && object.is_some();
            let victim = subject
                .filter(|it| it.1 || !is_active)
                .map(|it| it.0)
                .or(object.filter(|_| is_active));
            let is_figure =
                token.is_any(["dead"]) && next.shape == Shape::Lower && !next.is(GRAMMAR)
                    || next.is_any(["away", "down", "out"])
                    || token.is_any(["buried", "shot"]) && subject.is_none_or(|it| !it.1);
            let is_fatal =
                token.is(DIES | KILLS) && !token.is_any(["shot", "stabbed", "poisoned", "buried"]);
            match victim {
                _ if is_figure => {}
                Some(victim) if is_fatal => {
                    self.note(
                        [at, at],
                        Facet::Fate,
                        victim,
                        8 + u8::from(has_cause),
                        if has_cause { "cause" } else { "death" },
                        Some((Attribute::Death, word)),
                    );
                }
                Some(victim) => self.note([at, at], Facet::Fate, victim, 5, word, None),
                None if token.is(DIES) && subject.is_none() && tokens[at - 1].is_any(["and"]) => {
                    self.note([at, at], Facet::Fate, Party::Topic, 7, "death", None)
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
