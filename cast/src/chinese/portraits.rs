//! Finds the sentences that present somebody, whatever their words: what follows an introduction, and
//! what says who a person is.

use super::grammar::{clause, is_pause, is_stop, last_clause};
use super::introductions::Introduction;
use super::lexicon::{ends, starts};
use super::read::Mark;
use super::text::{BREAK, Text};
use super::words::*;
use crate::extract::Recorder;
use crate::record::{Facet, FactCue, Party};

/// A topic for each sentence of a portrait, so that none hides the next.
const SENTENCES: [&str; 4] = ["传一", "传二", "传三", "传四"];
/// Verbs that say who somebody is.
const COPULAS: [&[char]; 7] =
    [&['乃'], &['本', '是'], &['原', '是'], &['本', '系'], &['原', '系'], &['现', '是'], &['是']];

/// Notes the portraits of a chapter.
pub fn read(text: &Text, marks: &[Mark], introductions: &[Introduction], recorder: &mut Recorder) {
    let chars = &text.chars;
    let names: Vec<_> = marks.iter().filter(|mark| mark.name().is_some()).collect();
    let mut introductions = introductions.iter().filter(|it| !it.is_further).peekable();
    for (number, mark) in names.iter().enumerate() {
        let owner = Party::At(text.offset(mark.range.start));
        let mut note = |at: usize, facet, weight, topic| {
            let (span, topic) = (text.span(at..at + 1), recorder.phrase(topic));
            recorder.fact(FactCue { span, facet, owner, weight, topic, value: None });
        };
        let place = text.place(mark.range.clone());
        let lead = last_clause(place.before);
        let given =
            std::iter::from_fn(|| introductions.next_if(|it| it.name.start < mark.range.end));
        let is_introduced = given.last().is_some_and(|it| it.name.end == mark.range.end)
            || matches!(lead, ['我' | '这' | '那', '是'] | ['这' | '那', '位', '是']);
        let is_pointed_at = matches!(lead, [.., '这' | '那'] | ['原', '来']);
        let copula = COPULAS.iter().find(|it| place.after.starts_with(it));
        let own = clause(place.after);
        let names_kind = (0..own.len())
            .any(|at| own[at] == '人' || starts(&own[at..], SOMEBODY).is_some_and(|it| it > 1));
        let is_defined = copula.is_some() && names_kind && place.opens_clause() && !place.is_spoken;
        // The rest of the sentence is what tells something.
        let rest = chars[mark.range.end..].iter().take(60).take_while(|&&it| !is_stop(it)).count();
        let focus = mark.range.end + rest.min(12).saturating_sub(1);
        if is_introduced && rest > 3 {
            note(focus, Facet::Role, if place.is_spoken { 6 } else { 9 }, "名");
        } else if is_defined && rest > 4 {
            let is_plain = copula.is_some_and(|it| *it == ['是']) && !is_pointed_at;
            note(focus, Facet::Role, if is_plain { 4 } else { 7 }, "是");
        } else if ends(lead, OFFICE).is_some() {
            note(mark.range.start - 1, Facet::Role, 5, "衔");
        }
        if place.is_spoken || !(is_introduced || is_defined && is_pointed_at) {
            continue;
        }
        let mut at = mark.range.end + rest;
        for topic in SENTENCES {
            if chars[at] != '。' || chars[at + 1] == BREAK {
                break;
            }
            let start = at + 1;
            at = start + chars[start..].iter().take_while(|&&it| !is_stop(it)).count();
            let mut within = names[number..].iter().take_while(|it| it.range.start < at);
            // A relative is named as a part of the portrait; anybody else who acts ends it.
            let is_kin = starts(&chars[start..], KIN).is_some();
            let is_over = within.any(|it| {
                it.range.start >= start && it.role.is_subject() && it.name() != mark.name()
            });
            if is_over && !is_kin
                || chars[at] != '。'
                || is_pause(chars[start])
                || starts(&chars[start..], OPENS_SCENE).is_some()
            {
                break;
            }
            note(start, if is_kin { Facet::Kin } else { Facet::Role }, 6, topic);
        }
    }
}
