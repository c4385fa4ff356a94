//! Whom some words tell of. Chinese leaves out a subject for clauses on end, so words belong to the
//! last one referred to unless somebody else has come in since; where that is unclear, to nobody.

use std::ops::Range;

use foldhash::HashSet;

use super::grammar::{clause, is_pause, is_stop, last_clause};
use super::lexicon::{is, skip, starts};
use super::read::Mark;
use super::text::{BREAK, Text};
use super::words::*;
use crate::record::{Facet, Party, Referent, Role};

/// How far back a subject is looked for, in characters.
const SUBJECT_REACH: usize = 120;
/// How many characters after a stranger's description the name may come: if it is given as a name, if
/// it is called out, and if it is only used.
const NAMING_REACH: usize = 300;
const CALLING_REACH: usize = 120;
const ACTING_REACH: usize = 40;
/// The most characters that may stand between a person and the words in one clause.
const CLAUSE_REACH: usize = 8;

/// Whom words tell of.
pub enum Owner {
    Person(Party),
    /// A relative of this person, who has no name there: 他父亲去世了.
    RelativeOf(Party),
}

/// A chapter's references, as the owners of facts.
pub struct Owners<'a> {
    text: &'a Text<'a>,
    marks: &'a [Mark],
    /// Where each name first stands, in order.
    entrances: Vec<usize>,
}

/// Whether some words hold a word of the sets, of at least this length.
fn holds(words: &[char], set: u64, least: usize) -> bool {
    (0..words.len()).any(|at| starts(&words[at..], set).is_some_and(|length| length >= least))
}

/// Whether some words bring in another person.
fn brings_stranger(words: &[char]) -> bool {
    holds(words, PERSON | KIN | TITLE, 2)
        || words
            .windows(2)
            .any(|pair| matches!(pair, ['那' | '这', '是'] | ['一', '人' | '将' | '员' | '位']))
}

impl<'a> Owners<'a> {
    pub fn new(text: &'a Text, marks: &'a [Mark]) -> Self {
        let mut seen = HashSet::default();
        let first = marks.iter().filter(|mark| mark.name().is_some_and(|name| seen.insert(name)));
        Self { text, marks, entrances: first.map(|mark| mark.range.start).collect() }
    }

    fn at(&self, position: usize) -> Owner {
        Owner::Person(Party::At(self.text.offset(position)))
    }

    fn before(&self, position: usize) -> &[Mark] {
        &self.marks[..self.marks.partition_point(|it| it.range.end <= position)]
    }

    /// The one to whom a deed is done: 杀了某某, 把某某杀了, 某某被杀了.
    pub fn victim(&self, deed: Range<usize>) -> Option<Owner> {
        let (chars, earlier) = (&self.text.chars, self.before(deed.start));
        let lead = last_clause(self.text.place(deed.clone()).before);
        let mut own =
            earlier.iter().rev().take_while(|it| it.range.start + lead.len() >= deed.start);
        match own.find(|it| "把将".contains(chars[it.range.start - 1])) {
            Some(object) => Some(self.at(object.range.start)),
            None if lead.contains(&'被') => {
                let subject = earlier.iter().rev().take(3).find(|it| it.role.is_subject())?;
                Some(self.at(subject.range.start))
            }
            None => Some(self.at(deed.end)),
        }
    }

    /// The one of whom the words at `range` tell.
    pub fn of(&self, range: Range<usize>, facet: Facet) -> Option<Owner> {
        let (chars, place) = (&self.text.chars, self.text.place(range.clone()));
        let lead = last_clause(place.before);
        let earlier = self.before(range.start);
        // An attribute stands before its noun: 穿红衣的某某.
        let tail = range.end..range.end + clause(place.after).len();
        let next = self.marks[earlier.len()..].iter().find(|it| it.range.start >= range.end);
        if let Some(next) =
            next.filter(|it| it.range.start < tail.end && chars[it.range.start - 1] == '的')
        {
            return self.named(next, range.end, facet);
        }
        let last = earlier.last().filter(|it| range.start - it.range.end < SUBJECT_REACH);
        if let Some(last) = last.filter(|it| it.range.end + lead.len() >= range.start) {
            let between = &chars[last.range.end..range.start];
            let noun = between.strip_prefix(&['的']).unwrap_or(between);
            return match facet {
                _ if starts(noun, KIN).is_some() => {
                    Some(Owner::RelativeOf(Party::At(self.text.offset(last.range.start))))
                }
                _ if holds(between, PERCEIVES | TAKES_PERSON, 1) && facet == Facet::Looks => None,
                Facet::Role => self.named(last, range.end, facet),
                Facet::Fate if between.contains(&'的') && starts(noun, BODY).is_none() => None,
                _ if between.len() > CLAUSE_REACH
                    || brings_stranger(&[between, &chars[tail]].concat()) =>
                {
                    None
                }
                _ => self.named(last, range.end, facet),
            };
        }
        let is_described = matches!(facet, Facet::Looks | Facet::Age);
        let is_grammar =
            |it: &char| is(*it, NEVER_IN_NAME | SELDOM_IN_NAME | ADVERB) || it.is_ascii_digit();
        let has_own_subject = facet == Facet::Fate
            && !skip(lead, CONNECTIVE | OPENS_SCENE | RECALLS, 2).iter().all(is_grammar);
        let from = last.map_or(range.start.saturating_sub(SUBJECT_REACH), |it| it.range.end);
        if brings_stranger(&chars[from..tail.end])
            || is_described && matches!(lead, ['那' | '这', ..])
        {
            return self.stranger(range.end).filter(|_| is_described);
        }
        // A portrait in verse starts a paragraph, and the name comes after it.
        if facet == Facet::Looks
            && chars[from..range.start].windows(2).any(|pair| pair == [':', BREAK])
        {
            let shown = last.filter(|it| {
                chars[it.range.end..range.start].iter().take(CLAUSE_REACH).any(|&it| it == ':')
            });
            return self.stranger(range.end).or_else(|| shown.map(|it| self.at(it.range.start)));
        }
        let last = last.filter(|_| !has_own_subject && !holds(lead, PERCEIVES, 1))?;
        let between = &chars[from..range.start];
        if between.contains(&BREAK) || self.text.spoken[last.range.start] != place.is_spoken {
            return (place.is_spoken && facet == Facet::Age && lead.contains(&'今'))
                .then_some(Owner::Person(Party::Speaker));
        }
        let is_shown =
            between.first().is_some_and(|&it| is_pause(it) && !is_stop(it)) && is_described;
        match last.role {
            role if role.is_subject() || role == Role::Addressed || is_shown => {
                self.named(last, range.end, facet)
            }
            _ if between.iter().any(|&it| is_stop(it)) && !is_described => None,
            _ => Some(Owner::Person(Party::Topic)),
        }
    }

    /// The one whom a reference stands for, or for a stranger the name that soon follows.
    fn named(&self, mark: &Mark, after: usize, facet: Facet) -> Option<Owner> {
        // Two characters make 其人, which may be somebody just met.
        let is_stranger = mark.range.len() > 1
            && match mark.referent {
                Referent::Third(_) => !self.text.place(mark.range.clone()).opens_clause(),
                referent => matches!(referent, Referent::Description(..)),
            };
        match self.stranger(after) {
            _ if !is_stranger || !matches!(facet, Facet::Looks | Facet::Age) => {}
            None if matches!(mark.referent, Referent::Description(..)) => {}
            later => return later,
        }
        Some(self.at(mark.range.start))
    }

    /// The name that is new to the chapter soon after a stranger was described.
    fn stranger(&self, after: usize) -> Option<Owner> {
        let entrance = *self.entrances.get(self.entrances.partition_point(|&it| it < after))?;
        let mark = self.marks.get(self.before(entrance).len())?;
        // A name that is not given as somebody's may well be that of a lead who has yet to come in.
        let reach = match mark.role {
            _ if "是叫我唤名姓做乃曰".contains(self.text.chars[entrance - 1]) => {
                NAMING_REACH
            }
            Role::Addressed => CALLING_REACH,
            _ if self.text.spoken[entrance] => 0,
            _ => ACTING_REACH,
        };
        (entrance - after < reach).then(|| self.at(entrance))
    }
}
