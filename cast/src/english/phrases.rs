//! Finds the names, pronouns and descriptions among a chapter's tokens, and the role of each.

use super::tokens::{Shape, Token};
use super::words::*;
use crate::record::{Role, Sex};

/// The most words of a name, its titles included.
const LONGEST_NAME: usize = 6;

/// Tokens that may stand for somebody.
#[derive(Clone, Copy, Debug)]
pub struct Phrase {
    pub first: usize,
    /// The token after its last.
    pub end: usize,
    pub form: Form,
    pub role: Role,
}

/// What kind of words a [`Phrase`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Name,
    Third(Sex),
    First,
    Second,
    /// Its last word is its noun.
    Description(Option<Sex>),
}

pub fn sex_of(token: &Token) -> Option<Sex> {
    let male = token.is(MALE_NOUN | MALE_TITLE).then_some(Sex::Male);
    male.or(token.is(FEMALE_NOUN | FEMALE_TITLE).then_some(Sex::Female))
}

/// The phrases of a chapter, in order and without overlap. `is_common` tells whether a word that has
/// its capital from its place is an ordinary one.
pub fn find(text: &str, tokens: &[Token], is_common: impl Fn(&Token) -> bool) -> Vec<Phrase> {
    let (mut phrases, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let found = match token.shape {
            Shape::Lower if token.classes == 0 => None,
            Shape::Lower => pronoun(tokens, at).or_else(|| description(tokens, at)),
            Shape::Capital | Shape::Upper => pronoun(tokens, at)
                .or_else(|| name(tokens, at, &is_common))
                .or_else(|| description(tokens, at)),
            _ => None,
        };
        let Some((end, form)) = found else {
            at += 1;
            continue;
        };
        let role = role(text, tokens, at, end, form);
        phrases.push(Phrase { first: at, end, form, role });
        at = end;
    }
    let openings =
        (1..tokens.len()).filter(|&at| tokens[at].is_spoken && !tokens[at - 1].is_spoken);
    openings.for_each(|at| mark_announcer(tokens, at, &mut phrases));
    phrases
}

/// Gives the role of speaker to the subject of a verb of speech that leads into the quotation at
/// `opening`, however far back it stands: "Ann laid down her book, and said,".
fn mark_announcer(tokens: &[Token], opening: usize, phrases: &mut [Phrase]) {
    let is_narration = |at: &usize| !tokens[*at].is_stop() && !tokens[*at].is_spoken;
    let speaks = |&at: &usize| tokens[at].is(SPEAKS) || tokens[at].is(SPEAKING);
    let Some(verb) = (opening - 12..opening).rev().take_while(is_narration).find(speaks) else {
        return;
    };
    let start = (0..verb).rev().take(120).take_while(is_narration).last().unwrap_or(verb);
    let (from, to) = (
        phrases.partition_point(|it| it.first < start),
        phrases.partition_point(|it| it.first < verb),
    );
    let is_relative = |it: &Phrase| tokens[it.end].is_comma() && tokens[it.end + 1].is_any(["who"]);
    // The subject of a clause that ends in a comma before the verb is not the verb's.
    let is_aside = |it: &Phrase| {
        let before = &tokens[it.first - 1];
        !before.is_any(["and", "but", "then", "for", "so"])
            && before.is_word()
            && tokens[it.end..verb].iter().any(Token::is_comma)
    };
    let subjects = || {
        (from..to).rev().filter(|&at| phrases[at].role.is_subject() || is_relative(&phrases[at]))
    };
    if let Some(at) = subjects().find(|&at| !is_aside(&phrases[at])).or(subjects().next()) {
        phrases[at].role = Role::Speaker;
    }
}

fn pronoun(tokens: &[Token], at: usize) -> Option<(usize, Form)> {
    let token = &tokens[at];
    let form = match () {
        () if !token.is(NEVER_NAME | POSSESSIVE) => return None,
        () if token.is_any(["he", "him", "his"]) => Form::Third(Sex::Male),
        () if token.is_any(["she", "her"]) => Form::Third(Sex::Female),
        () if token.is_any(["i", "me", "my"]) => Form::First,
        () if token.is_spoken && token.is_any(["you", "your", "thou", "thy"]) => Form::Second,
        () => return None,
    };
    Some((at + 1, form))
}

/// A noun for a person, or whatever a speech tag gives as its speaker: "said the old badger".
fn description(tokens: &[Token], at: usize) -> Option<(usize, Form)> {
    let token = &tokens[at];
    let follows_speech =
        tokens[at - 1].is_spoken && !token.is_spoken && token.shape == Shape::Lower;
    if token.is(ARTICLE) && (follows_speech || is_inverted_tag(tokens, at)) {
        let words = tokens[at + 1..].iter().take(4);
        let words = words
            .take_while(|it| it.shape == Shape::Lower && !it.is(GRAMMAR | PERSON | SPEAKS))
            .count();
        let next = &tokens[at + 1 + words];
        let ends =
            if follows_speech { next.is(SPEAKS) } else { !next.is_word() || next.is(GRAMMAR) };
        return (words > 0 && ends && tokens[at + 1 + words].shape != Shape::Hyphen)
            .then_some((at + 1 + words, Form::Description(None)));
    }
    let is_tag = token.is_any(["they", "we", "someone", "somebody"])
        && (tokens[at + 1].is(SPEAKS) || is_inverted_tag(tokens, at));
    let next = &tokens[at + 1];
    let is_head = !(next.is(PERSON)
        || next.shape == Shape::Hyphen
        || next.shape == Shape::Capital && !next.is(GRAMMAR));
    let is_noun = token.is(PERSON | PET_KIN) && is_head && !token.is_any(["related"]);
    (is_tag || is_noun && opening(tokens, at).is_some())
        .then(|| (at + 1, Form::Description(sex_of(token))))
}

/// The article or possessive that opens the phrase of a noun, or the noun itself if it needs none.
pub fn opening(tokens: &[Token], noun: usize) -> Option<usize> {
    // Commas and hyphens show a long run of words to be adjectives.
    let mut reach = 5;
    for at in (noun - 11..noun).rev() {
        if noun - at > reach {
            break;
        }
        let token = &tokens[at];
        if token.is(ARTICLE | POSSESSIVE) || token.shape == Shape::Possessive {
            return Some(at);
        }
        let is_link = token.shape == Shape::Hyphen
            || token.is_comma()
                && (tokens[at - 1].is(COLOUR | SHAPE | BUILD | ENDEARMENT)
                    || tokens[at - 2].shape == Shape::Hyphen && at + 1 < noun);
        reach += 2 * usize::from(is_link);
        let is_modifier = is_link
            || token.is_word() && !token.is(GRAMMAR | SPEAKS | REMOTE)
            || token.is_any(["good", "only", "very", "first"]);
        if !is_modifier {
            break;
        }
    }
    (tokens[noun].shape == Shape::Capital || tokens[noun].is(PET_KIN)).then_some(noun)
}

/// Whether a description brings somebody new into the narration, as in "she met a tall man". In "he
/// was a tall man" and "like a man" it does not.
pub fn is_stranger(text: &str, tokens: &[Token], phrase: &Phrase) -> bool {
    let noun = &tokens[phrase.end - 1];
    let Some(start) = opening(tokens, phrase.first) else { return false };
    let (before, earlier) = (&tokens[start - 1], &tokens[start - 2]);
    let comes_in = match () {
        () if before.is(COPULA) => earlier.is_any(["there", "it"]),
        // "The voice was that of a man."
        () if before.is_any(["of"]) => earlier.is_any(["that"]),
        () if !before.is_word()
            || before.is(CONJUNCTION) && !before.is_any(["as", "if", "for"]) =>
        {
            verb_after(text, tokens, phrase.end).is_some_and(|verb| !tokens[verb].is(REMOTE))
        }
        () => {
            is_verb(text, before) && !before.is(REMOTE)
                || before.is_any(["by", "with", "her", "him"])
        }
    };
    comes_in
        && !noun.is_spoken
        && phrase.role != Role::Owner
        && tokens[start].is_any(["a", "an", "another"])
        && (noun.is(ANYBODY) || noun.is_any(["stranger", "visitor", "person", "figure", "youth"]))
}

fn name(
    tokens: &[Token],
    first: usize,
    is_common: impl Fn(&Token) -> bool,
) -> Option<(usize, Form)> {
    let token = &tokens[first];
    let is_part = |at: usize| {
        let is_titled = tokens[at - 1].is(TITLE | ABBREVIATED)
            && tokens[at].is(NEVER_NAME | ADVERB)
            && tokens[at].span.range().len() > 3
            && !tokens[at].is_initial;
        tokens[at].shape == token.shape
            && (!tokens[at].is(GRAMMAR | PET_KIN) || is_titled && at > first)
    };
    let is_plain = token.is_initial
        && !token.is(TITLE | ABBREVIATED)
        && is_common(token)
        && is_part(first + 1);
    let is_endearment =
        token.is(ENDEARMENT) && (token.is_initial || !token.is_any(["old", "little", "young"]));
    if !is_part(first)
        || is_endearment
        || is_plain && tokens[first + 1].is(TITLE)
        || tokens[first - 1].shape == Shape::Hyphen
    {
        return None;
    }
    let mut end = first + 1;
    while end - first < LONGEST_NAME {
        let (last, next) = (&tokens[end - 1], &tokens[end]);
        let particles = tokens[end..]
            .iter()
            .take(2)
            .take_while(|it| it.is(PARTICLE) && it.shape == Shape::Lower)
            .count();
        let is_of = next.is_any(["of"])
            && last.is(ENDS_ORGANIZATION | ENDS_ITEM | TITLE)
            && end == first + 1;
        let link = if next.shape == Shape::Hyphen || is_of { 1 } else { particles };
        // "Told Ann Mr. Lee was here" names two.
        let starts_another = next.is(TITLE)
            && (next.is(ABBREVIATED) || next.is_any(["miss"]))
            && (!last.is(TITLE) || last.word == next.word);
        if !is_part(end + link) || starts_another {
            break;
        }
        end += link + 1;
    }
    let is_bare_title =
        tokens[first..end].iter().all(|it| it.is(TITLE | ABBREVIATED) || it.span.range().len() < 2);
    let has_article = tokens[first - 1].is_any(["the"])
        || tokens[first - 2].is_any(["the"]) && tokens[first - 1].is(ENDEARMENT);
    let is_compound = tokens[end].shape == Shape::Hyphen && token.is_initial;
    (!is_compound && (!is_bare_title || has_article && token.shape == Shape::Capital))
        .then_some((end, Form::Name))
}

/// Whether the phrase that starts here follows the verb of a speech tag: `," said Ann`.
fn is_inverted_tag(tokens: &[Token], first: usize) -> bool {
    let particle = usize::from(tokens[first - 1].is_any(["in", "out", "on", "up", "back"]));
    let verb = first - 1 - particle;
    let before = verb
        - 1
        - usize::from(
            tokens[verb - 1].shape == Shape::Lower
                && !tokens[verb - 1].is(GRAMMAR)
                && tokens[verb - 2].shape == Shape::Quote,
        );
    let before = before - usize::from(matches!(tokens[before].shape, Shape::Mark(b',' | b'-')));
    let before = before - usize::from(tokens[before].is(ADVERB));
    let follows_speech = tokens[before].is_spoken
        && tokens[verb].shape == Shape::Lower
        && !tokens[verb].is(GRAMMAR | REMOTE);
    let is_said = tokens[verb].is_any(["said", "says", "quoth"]) && !tokens[verb - 1].is_word();
    !tokens[first].is_spoken
        && (follows_speech && (before + 2 >= verb || tokens[verb].is(SPEAKS)) || is_said)
}

pub fn is_verb(text: &str, token: &Token) -> bool {
    token.shape == Shape::Lower
        && (token.is(SPEAKS | VERB | COPULA | REMOTE | AUXILIARY)
            || text[token.span.range()].ends_with("ed") && !token.is(GRAMMAR))
}

/// The verb of which the phrase that ends here is the subject.
pub fn verb_after(text: &str, tokens: &[Token], end: usize) -> Option<usize> {
    let is_adverb = |it: &&Token| {
        it.is(ADVERB) || it.shape == Shape::Lower && text[it.span.range()].ends_with("ly")
    };
    let at = end + tokens[end..].iter().take(2).take_while(is_adverb).count();
    is_verb(text, &tokens[at]).then_some(at)
}

pub fn role(text: &str, tokens: &[Token], first: usize, end: usize, form: Form) -> Role {
    let (token, next) = (&tokens[first], &tokens[end]);
    let is_pronoun = matches!(form, Form::Third(_) | Form::First | Form::Second);
    let is_nominative = is_pronoun && token.is_any(["he", "she", "i"]);
    let owns = if is_pronoun {
        token.is(POSSESSIVE) && (!token.is_any(["her"]) || next.is_word() && !next.is(GRAMMAR))
    } else {
        next.shape == Shape::Possessive
    };
    if owns {
        return Role::Owner;
    }
    // The start of the whole phrase, with "the", "her old" or "poor".
    let mut start = match form {
        Form::Description(_) if !token.is(ARTICLE) => opening(tokens, first).unwrap_or(first),
        Form::Name
            if tokens[first - 1].is(PERSON | ENDEARMENT | ARTICLE)
                && !tokens[first - 1].is(CONJUNCTION) =>
        {
            opening(tokens, first).filter(|&at| at < first).unwrap_or(first - 1)
        }
        _ => first,
    };
    while tokens[start].shape == Shape::Possessive
        || start < first
            && tokens[start].shape == Shape::Capital
            && tokens[start - 1].shape == Shape::Capital
            && !tokens[start].is(GRAMMAR)
    {
        start -= 1;
    }
    let before = &tokens[start - 1];
    if token.is_spoken && !is_pronoun && is_addressed(tokens, start, end) {
        return Role::Addressed;
    }
    if is_inverted_tag(tokens, start) && (is_nominative || !is_pronoun) {
        return Role::Speaker;
    }
    let is_object =
        before.is(PREPOSITION) && !before.is(CONJUNCTION) && !before.is_any(["after", "before"]);
    if !is_nominative && !token.is_spoken {
        let is_spoken_to = before.is_any(["to"])
            && tokens[start - 5..start]
                .iter()
                .any(|it| it.is(SPEAKS) || it.is_any(["turning", "turned"]));
        if is_spoken_to
            || before.is_any([
                "asked",
                "told",
                "addressing",
                "answered",
                "assured",
                "tells",
                "asks",
            ])
        {
            return Role::Listener;
        }
    }
    if is_object && !is_nominative || is_pronoun && token.is_any(["him", "her", "me"]) {
        return Role::Other;
    }
    let opens_clause = !before.is_word() && !before.is_comma() || before.is(CONJUNCTION);
    match verb_after(text, tokens, end).map(|at| (&tokens[at], &tokens[at + 1])) {
        Some((verb, _)) if verb.is(REMOTE) || before.is(REMOTE) => Role::Recalled,
        Some((verb, after))
            if !token.is_spoken
                && (verb.is(SPEAKS) || verb.is_any(["went"]) && after.is_any(["on"])) =>
        {
            // "Thought of", "returned home" and "began to" tell of no speech.
            let is_plain = verb.is_any(["said", "says", "asked", "replied"])
                || !after.is_word()
                || before.is_spoken && !tokens[start - 2].is_stop()
                || after.is_any(["on"])
                || text[after.span.range()].ends_with("ly");
            if is_plain { Role::Speaker } else { Role::Subject }
        }
        // The sentence goes on after the quotation: `"No!" he bellowed`.
        Some(_) if before.is_spoken && !token.is_spoken && tokens[start].shape == Shape::Lower => {
            Role::Speaker
        }
        Some(_) => Role::Subject,
        None if is_nominative => Role::Subject,
        None if opens_clause && (next.is_comma() || next.is_any(["and"])) && !token.is_spoken => {
            Role::Subject
        }
        None => Role::Other,
    }
}

/// Whether the phrase is set off as a call: "Come here, Ann."
fn is_addressed(tokens: &[Token], start: usize, end: usize) -> bool {
    let lead = tokens[..start]
        .iter()
        .rev()
        .take(3)
        .take_while(|it| it.is(ENDEARMENT) || it.is_any(["my", "oh", "o"]))
        .count();
    let (before, next) = (&tokens[start - lead - 1], &tokens[end]);
    let is_described = tokens[start].is(ARTICLE | POSSESSIVE) && !tokens[start].is_any(["my"]);
    if before.is_word() || next.is_word() || next.shape == Shape::Hyphen || is_described {
        return false;
    }
    let (earlier, later) = (&tokens[start - lead - 2], &tokens[end + 1]);
    let is_name = |it: &Token| it.shape == Shape::Capital && !it.is_initial && !it.is(GRAMMAR);
    let is_listed = before.is_comma()
        && (is_name(earlier) || earlier.is(KIN | BOND | TRADE) && next.is_comma())
        || next.is_comma()
            && (is_name(later) || later.is_any(["who", "whom", "whose"]) && before.is_comma());
    // A name by itself may be an answer or an echo.
    let is_alone =
        before.is_stop() && next.is_stop() && next.shape != Shape::Mark(b'!') && lead == 0;
    // "Mr. Lee, my tutor, is away."
    let is_explained =
        next.is_comma() && later.is(ARTICLE | POSSESSIVE) && tokens[end + 2].is(TRADE);
    !is_listed && !is_alone && !is_explained
}
