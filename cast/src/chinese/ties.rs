//! Finds what one person is said to be to another: 甲的师父, 乙是甲之妹, 其父丙.

use std::ops::Range;

use super::dictionary::commonness;
use super::grammar::{Edge, clause, is_stop, last_clause};
use super::lexicon::{is_word, starts};
use super::read::Mark;
use super::text::Text;
use super::words::*;
use crate::extract::Recorder;
use crate::record::{Facet, FactCue, Party, Referent, Role, TieCue};

/// How far before 是 its subject may stand, in characters.
const SUBJECT_REACH: usize = 24;

/// The length of the word for a relative that starts at `at`. 子 and 女 are such only after 之 or 其.
fn kin_at(text: &Text, at: usize) -> Option<usize> {
    let (last, rest) = (text.chars[at - 1], &text.chars[at..]);
    let is_classical =
        matches!(last, '之' | '其' | '一') && matches!(rest[0], '子' | '女' | '孙' | '夫');
    let length = starts(rest, KIN).or(is_classical.then_some(1))?;
    let place = text.place(at..at + length);
    (length > 1 || commonness(rest) == 0 && (is_classical || place.left() != Edge::Bound))
        .then_some(length)
}

/// Whether the word for a relative ends a clause that says what somebody is.
fn is_predicate(text: &Text, word: &Range<usize>) -> bool {
    let place = text.place(word.clone());
    clause(place.after).len() < 2
        && last_clause(place.before).iter().any(|it| "是乃系".contains(*it))
}

/// Notes each tie, and its sentence for the profiles of both people.
pub fn read(text: &Text, marks: &[Mark], recorder: &mut Recorder) {
    let chars = &text.chars;
    let ending_at = |end: usize| {
        marks[..marks.partition_point(|it| it.range.end <= end)]
            .last()
            .filter(|it| it.range.end == end)
    };
    let party = |mark: &Mark| Party::At(text.offset(mark.range.start));
    let mut at = 1;
    while at < chars.len() - 1 {
        let Some(length) = kin_at(text, at) else {
            at += 1;
            continue;
        };
        let word = at..at + length;
        at = word.end;
        let next = marks.partition_point(|it| it.range.end <= word.start);
        let covering = marks.get(next).filter(|it| it.range.start <= word.start);
        if covering.is_some_and(|it| it.name().is_some()) {
            continue;
        }
        let lead = &chars[word.start.saturating_sub(6)..word.start];
        let filler = lead
            .iter()
            .rev()
            .take_while(|it| "的之亲大小二三长次幼那这个位有一两生他她".contains(**it));
        let holder = (0..=filler.count()).rev().find_map(|back| ending_at(word.start - back));
        let is_named = |mark: &&Mark| mark.name().is_some();
        let is_apposed = |mark: &&Mark| match &chars[word.end..mark.range.start] {
            [] | ['是' | '乃'] => true,
            [',', verb @ ..] | verb => {
                is_word(verb, NAMES | RENAMES) || verb == ['叫'] || verb == ['姓']
            }
        };
        let apposed = marks.get(marks.partition_point(|it| it.range.start < word.end));
        let apposed = apposed.filter(is_named).filter(is_apposed);
        // In 乙是甲的妹妹, the relative is the subject.
        let subject = holder.and_then(|holder| {
            let verb = chars[..holder.range.start].strip_suffix(&['是']);
            let verb = verb.or(chars[..holder.range.start].strip_suffix(&['乃']));
            let verb = verb.or(chars[..holder.range.start].strip_suffix(&['即']))?;
            let subject = marks[..marks.partition_point(|it| it.range.end <= verb.len())].last()?;
            let between = &chars[subject.range.end..verb.len()];
            let is_own =
                between.len() < 3 || subject.role.is_subject() && between.len() < SUBJECT_REACH;
            let is_denied = between.ends_with(&['不']) || between.ends_with(&['像']);
            (is_own
                && !is_denied
                && chars[word.end] != '的'
                && !between.iter().any(|&it| is_stop(it)))
            .then_some(subject)
        });
        let is_called = covering.is_some_and(|it| it.role == Role::Addressed);
        let (holder_party, relative) = match (holder, apposed.or(subject)) {
            (Some(holder), relative) => (party(holder), relative.map(party)),
            // 两人是堂兄弟 tells of the last two who were named.
            (None, None) if matches!(lead, [.., '人' | '们' | '俩', '是' | '乃']) => {
                let mut named = marks[..next].iter().rev().take(8).filter(is_named);
                let Some(one) = named.next() else { continue };
                let Some(other) = named.find(|it| it.name() != one.name()) else { continue };
                (party(other), Some(party(one)))
            }
            (None, Some(relative)) if text.spoken[word.start] => {
                (Party::Speaker, Some(party(relative)))
            }
            (None, Some(relative)) => (Party::Topic, Some(party(relative))),
            // Strangers are called brother, sister and uncle too.
            (None, None)
                if is_called
                    && !is_word(&chars[word.clone()], TITLE)
                    && chars[word.start] != '大'
                    || is_called && chars[word.start] == '师' =>
            {
                (Party::Speaker, Some(Party::Listener))
            }
            // 甲是某家的女儿, 甲与乙是表兄弟: the sentence tells of its first subject at least.
            (None, None) if length > 1 && !text.spoken[word.start] && is_predicate(text, &word) => {
                (Party::Topic, None)
            }
            (None, None) => continue,
        };
        let (span, topic) =
            (text.span(word.clone()), recorder.phrase(&text.spelling(word.clone())));
        if let Some(relative) = relative {
            recorder.tie(TieCue { span, word: topic, holder: holder_party, relative });
        }
        let is_plain = holder.is_some_and(|it| matches!(it.referent, Referent::Name(_)));
        let weight = match relative {
            Some(Party::Listener) => continue,
            Some(_) => 7 + u8::from(is_plain),
            None if is_predicate(text, &word) || lead.contains(&'有') => {
                if text.spoken[word.start] && !is_plain { 3 } else { 6 }
            }
            None if length > 1 && is_plain => 3,
            None => continue,
        };
        for owner in [Some(holder_party), relative].into_iter().flatten() {
            recorder.fact(FactCue { span, facet: Facet::Kin, owner, weight, topic, value: None });
        }
    }
}
