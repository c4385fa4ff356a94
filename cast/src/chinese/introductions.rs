//! Finds where the text gives somebody's name: 姓某名某, 名叫, 字, 绰号, 人称.

use std::ops::Range;

use super::form::{self, fits};
use super::grammar::{Edge, clause, is_pause, last_clause};
use super::lexicon::{is, is_word, starts};
use super::text::{OPEN, Text};
use super::words::*;

/// How far after 姓某 the given name may come, in characters.
const SURNAME_REACH: usize = 8;

/// Words that give a name.
pub struct Introduction {
    /// Where the words start.
    pub start: usize,
    /// A surname that stands apart from the name, as in 姓某，名某.
    pub surname: Option<Range<usize>>,
    pub name: Range<usize>,
    /// It is a further name of somebody.
    pub is_further: bool,
    /// It takes the place of the given name, after the surname.
    pub takes_surname: bool,
}

/// The introductions of a chapter, in order.
pub fn find(text: &Text) -> Vec<Introduction> {
    let (chars, mut found) = (&text.chars, Vec::new());
    let (mut at, mut surname) = (1, None::<Range<usize>>);
    while at < chars.len() {
        if chars[at] == '姓' && chars[at - 1] != '百' {
            let length = form::surname(&chars[at + 1..]).unwrap_or(1);
            surname = Some(at + 1..at + 1 + length).filter(|it| fits(&chars[it.clone()]));
            at = surname.as_ref().map_or(at + 1, |it| it.end);
        }
        let Some(length) = starts(&chars[at..], NAMES | RENAMES) else {
            at += 1;
            continue;
        };
        let verb = &chars[at..at + length];
        let is_further = is_word(verb, RENAMES);
        let surname = surname.clone().filter(|it| !is_further && at - it.end <= SURNAME_REACH);
        // 名, 字 and 号 end many other words.
        let lead = last_clause(&chars[at.saturating_sub(8)..at]);
        let follows_name = found.last().is_some_and(|last: &Introduction| at <= last.name.end + 1);
        let is_verb = match verb {
            _ if surname.is_some() || follows_name => true,
            ['字'] => {
                lead.is_empty() || lead.len() < 5 && text.place(at..at + 1).left() != Edge::Bound
            }
            [_] | ['一', '名'] => lead.is_empty() && verb != ['一', '名'],
            _ => true,
        };
        let name = name_at(text, at + length, surname.is_some()).filter(|_| is_verb);
        let takes_surname = verb.iter().any(|it| "字法改".contains(*it));
        match name.filter(|name| name.len() > 1 || surname.is_some()) {
            Some(name) if verb != ['字'] || name.len() == 2 => {
                let start = surname.as_ref().map_or(at, |it| it.start - 1);
                let repeats =
                    |it: &Range<usize>| chars[name.clone()].starts_with(&chars[it.clone()]);
                let surname = surname.filter(|it| !repeats(it) && name.len() < 3);
                at = name.end;
                found.push(Introduction { start, surname, name, is_further, takes_surname });
            }
            _ => at += length,
        }
    }
    found
}

/// The name that follows a verb of naming.
fn name_at(text: &Text, mut at: usize, is_given_name: bool) -> Option<Range<usize>> {
    let chars = &text.chars;
    let is_filler = |it: char| "叫唤做作为是曰:\"".contains(it) || it == OPEN;
    at += starts(&chars[at..], RENAMES).filter(|&length| length > 1).unwrap_or(0);
    at += chars[at..].iter().take(4).take_while(|&&it| is_filler(it)).count();
    // 单名一个某字.
    if let ['一', '个', _, '字', ..] = chars[at..] {
        return Some(at + 2..at + 3);
    }
    let words = clause(&chars[at..chars.len().min(at + 16)]);
    let goes_on = |&end: &usize| {
        "的者也便是".contains(words[end])
            || starts(&words[end..], RENAMES).is_some_and(|it| it > 1 || words[end] == '字')
    };
    let length = (1..words.len()).find(goes_on).unwrap_or(words.len());
    let name = &words[..length];
    let longest = match () {
        () if name.iter().all(|&it| form::is_foreign(it)) => 15,
        () if is_given_name => 3,
        () => 5,
    };
    let is_name = (1..=longest).contains(&length)
        && name.iter().all(|&it| !is_pause(it) && (is(it, FOREIGN) || !is(it, NEVER_IN_NAME)))
        && (is_given_name || !form::is_plain_word(name) && !is_word(name, SOMEBODY));
    is_name.then_some(at..at + length)
}
