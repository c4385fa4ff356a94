//! What the neighbours of a name say: where words end, and what the name does in its clause.

use super::dictionary::{self, commonness};
use super::lexicon::{ends, is, is_han, is_word, skip, skip_back, starts};
use super::text::{BREAK, CLOSE, DOT, OPEN, Place};
use super::words::*;
use crate::record::Role;

/// How likely a word is to end at one side of some characters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    /// Punctuation, grammar or another word lies beyond.
    Free,
    Unknown,
    /// The characters on both sides make a word.
    Bound,
}

/// Whether the character ends a sentence, or a stretch of narration.
pub fn is_stop(character: char) -> bool {
    matches!(character, '。' | '!' | '?' | '.' | BREAK | OPEN | CLOSE)
}

/// Whether the character divides clauses.
pub fn is_pause(character: char) -> bool {
    !inkdex_text::Class::of(character).is_in_words() && character != DOT
}

fn pauses(next: Option<&char>) -> bool {
    next.is_none_or(|&it| is_pause(it))
}

/// The start of `text`, up to its first pause.
pub fn clause(text: &[char]) -> &[char] {
    &text[..text.iter().position(|&it| is_pause(it)).unwrap_or(text.len())]
}

/// The end of `text`, from its last pause.
pub fn last_clause(text: &[char]) -> &[char] {
    &text[text.iter().rposition(|&it| is_pause(it)).map_or(0, |at| at + 1)..]
}

/// Whether a clause ends in a verb of speech.
fn ends_saying(clause: &[char]) -> bool {
    let clause = clause.strip_suffix(&['着']).or(clause.strip_suffix(&['了'])).unwrap_or(clause);
    // Some verbs go on with the listener, or with "a word": 问他, 骂了一句.
    let has_object = |end: usize| {
        let (verb, object) = clause.split_at(end);
        let is_counted =
            matches!(object, ['了', '一', '句' | '声', ..] | ['了' | '一', '句' | '声']);
        let takes_listener = ends(verb, SAYS_TO).is_some()
            && (1..=4).contains(&object.len())
            && !matches!(object[0], '题' | '候' | '过');
        (takes_listener || is_counted && ends(verb, SAYS).is_some())
            && ends(verb, SAYS_NOTHING).is_none()
    };
    ends(clause, SAYS).is_some() && ends(clause, SAYS_NOTHING).is_none()
        || matches!(clause, [.., '说', '完' | '罢'])
        || (1..clause.len()).any(has_object)
}

impl Place<'_> {
    pub fn left(&self) -> Edge {
        let Some(&last) = self.before.last().filter(|&&it| is_han(it)) else { return Edge::Free };
        let across = commonness(&[last, self.word[0]]);
        let behind = commonness(&self.before[self.before.len().saturating_sub(2)..]);
        Self::edge(across, behind, is(last, NEVER_IN_NAME | TAKES_PERSON | TAKES_PLACE | AND))
    }

    pub fn right(&self) -> Edge {
        let Some(&next) = self.after.first().filter(|&&it| is_han(it)) else { return Edge::Free };
        let across = commonness(&[self.word[self.word.len() - 1], next]);
        let is_grammar = is(next, NEVER_IN_NAME | ACTS | ADVERB | SAYS | AND | TAKES_PERSON);
        Self::edge(across, commonness(self.after), is_grammar)
    }

    /// Weighs the word across an edge against the word or the grammar beyond it.
    fn edge(across: u8, beyond: u8, is_grammar: bool) -> Edge {
        match beyond.max(if is_grammar { 7 } else { 0 }) {
            beyond if across > beyond => Edge::Bound,
            0 => Edge::Unknown,
            _ => Edge::Free,
        }
    }

    /// Whether a known name here is only the end of one word and the start of the next.
    pub fn is_chance(&self) -> bool {
        if self.word.len() > 2 || !self.word.iter().all(|&it| is_han(it)) {
            return false;
        }
        let is_also_word = || dictionary::whole(self.word).is_some();
        match (self.left(), self.right()) {
            (Edge::Bound, Edge::Free) => self.word.len() == 1,
            (Edge::Bound, _) => true,
            (Edge::Unknown, Edge::Bound) => self.word.len() == 1 || is_also_word(),
            (_, right) => right == Edge::Bound && self.word.len() == 1,
        }
    }

    /// Whether nothing but connectives stands before it in its clause.
    pub fn opens_clause(&self) -> bool {
        let before = skip_back(self.before, CONNECTIVE, 2);
        pauses(before.last()) && before.last() != Some(&'、')
    }

    /// Whether a verb of speech follows at once, and ends the clause.
    pub fn says(&self) -> bool {
        let clause = clause(self.after);
        let is_verb = |most| is_word(skip(clause, ADVERB, most), SAYS);
        let leads_speech = self.after.get(clause.len()).is_some_and(|&it| it == ':' || it == OPEN);
        let follows_speech = self.before.last() == Some(&CLOSE);
        (leads_speech || follows_speech) && (0..3).any(is_verb)
    }

    /// Whether something follows that only a person does or has.
    pub fn acts(&self) -> bool {
        (0..2).any(|most| starts(skip(self.after, ADVERB, most), ACTS).is_some())
    }

    /// Whether a part of the body follows.
    pub fn has_body(&self) -> bool {
        starts(self.after.strip_prefix(&['的']).unwrap_or(self.after), BODY).is_some()
    }

    /// Whether it is called out.
    pub fn is_called(&self) -> bool {
        let before = self.before.strip_suffix(&['好']).unwrap_or(self.before);
        let after = match self.after {
            ['啊' | '呀', after @ ..] => after,
            after => after,
        };
        let is_set_off = after.first().is_some_and(|it| ",!?。—~”".contains(*it));
        self.is_spoken
            && match before.last() {
                Some(&OPEN) => is_set_off || starts(after, FOLLOWS_CALL).is_some(),
                last => is_set_off && last.is_some_and(|it| ",!?。—".contains(*it)),
            }
    }

    /// What a name or a pronoun does here.
    pub fn role(&self) -> Role {
        if self.is_called() {
            return Role::Addressed;
        }
        let is_narrated = !self.is_spoken;
        let own = clause(self.after);
        let tags = is_narrated && (ends_saying(own) || self.after.get(own.len()) == Some(&':'));
        let is_perceived = ends(self.before, PERCEIVES).is_some_and(|length| {
            last_clause(&self.before[..self.before.len() - length]).len() < 2
        });
        let opens = self.opens_clause() || self.follows_attribute();
        let kin = self.after.strip_prefix(&['他']).unwrap_or(self.after);
        if matches!(own.first(), Some('的' | '之'))
            || starts(kin, KIN).is_some()
                && (kin.len() < self.after.len()
                    || self.word.len() == 1
                    || starts(kin, TITLE).is_none())
        {
            let is_beat = is_narrated && opens && self.has_body();
            return if is_beat { Role::Subject } else { Role::Owner };
        }
        if !opens && !is_perceived {
            let lead = last_clause(self.before);
            let is_object =
                (1..=lead.len()).any(|end| ends(&lead[..end], TAKES_PERSON | AND).is_some());
            return match ends(self.before, TAKES_LISTENER) {
                Some(_) if tags || is_narrated && own.is_empty() && lead.ends_with(&['问']) => {
                    Role::Listener
                }
                _ if is_narrated
                    && !is_object
                    && self.left() == Edge::Free
                    && self.says()
                    && lead.len() > 5 =>
                {
                    Role::Speaker
                }
                _ if ends(self.before, RECALLS).is_some() => Role::Recalled,
                _ => Role::Other,
            };
        }
        match () {
            () if own.is_empty() && !tags && self.after.first() != Some(&'、') => Role::Other,
            () if tags && (opens || self.says() || last_clause(self.before).contains(&'听')) => {
                Role::Speaker
            }
            () if starts(own, RECALLS).or(ends(self.before, RECALLS)).is_some() => Role::Recalled,
            () if is_narrated && opens && self.goes_on_to_speak() => Role::Speaker,
            () => Role::Subject,
        }
    }

    /// Whether only an attribute stands before it in its clause: 一旁的某某, 队长某某.
    fn follows_attribute(&self) -> bool {
        let lead = last_clause(self.before);
        let is_object = |lead: &[char]| {
            (1..=lead.len()).any(|end| ends(&lead[..end], TAKES_PERSON | AND).is_some())
                || lead.iter().any(|it| "了是他她我把".contains(*it))
        };
        match lead {
            [rest @ .., '的'] => {
                let goes_on =
                    ends(clause(self.after), SAYS).is_some() || self.acts() || self.has_body();
                let is_spoken_to = (1..=rest.len())
                    .any(|end| ends(&rest[..end], TAKES_PERSON | TAKES_LISTENER).is_some());
                let speaks = ends_saying(clause(self.after))
                    || starts(self.after, ADVERB).is_some() && self.goes_on_to_speak();
                !is_object(rest) && goes_on || speaks && !is_spoken_to
            }
            [.., '的' | '之' | '他' | '她', _] | [.., '的' | '之' | '他' | '她', _, _]
                if ends(lead, KIN).is_some() =>
            {
                lead.len() < 8 && !is_object(&lead[1..])
            }
            _ => ends(lead, SOMEBODY).is_some_and(|length| {
                let rest = skip_back(&lead[..lead.len() - length], CONNECTIVE, 1);
                length > 1 && rest.len() < 8 && !is_object(rest) && self.word.len() > 1
            }),
        }
    }

    /// Whether a later clause of its sentence leads into speech.
    fn goes_on_to_speak(&self) -> bool {
        let Some(end) = self.after.iter().position(|&it| is_stop(it)) else { return false };
        match (&self.after[..end], self.after[end]) {
            ([.., ':'], OPEN | BREAK) => true,
            ([sentence @ .., ','] | sentence, _) => ends_saying(sentence),
        }
    }
}
