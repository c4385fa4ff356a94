//! The rules of English, which serve other languages that give names a capital as far as they can.

mod aliases;
mod facts;
mod given_names;
mod names;
mod phrases;
mod read;
pub(crate) mod slips;
mod tokens;
mod words;

use std::ops::Range;

use crate::candidates::{Candidate, Candidates};
use crate::chapter::Chapter;
use crate::extract::Recorder;
use crate::language::{Language, Proposal, Verdict};
use crate::record::{Role, Sex, Span};
use names::Parts;
use tokens::{MARGIN, Token};

/// The role of a name follows from this many bytes on each side of it.
const CONTEXT: usize = 60;

pub(crate) struct English;

impl Language for English {
    fn read(&self, chapter: &Chapter, recorder: &mut Recorder) {
        read::read(chapter, recorder);
    }

    /// A dash opens the speech, and a tag such as ", said Ann" ends it.
    fn unmarked_speech(&self, paragraph: &str) -> Option<Range<usize>> {
        ["—", "―", "–", "--"].iter().find(|dash| paragraph.starts_with(**dash))?;
        let is_tag = |&(at, _): &(usize, &str)| {
            let clause = paragraph[at + 1..].split([',', '.', '!', '?']).next().unwrap_or_default();
            let mut words = clause.split_whitespace().take(3).peekable();
            words.peek().is_some_and(|first| !["I", "you"].contains(first))
                && words.any(|word| words::is(word, words::SPEAKS))
        };
        let tag = paragraph.match_indices([',', '!', '?']).find(is_tag);
        Some(0..tag.map_or(paragraph.len(), |(at, _)| at + 1))
    }

    fn misses_names(&self) -> bool {
        false
    }

    fn role_at(&self, text: &str, name: Range<usize>, is_spoken: bool) -> Option<Role> {
        let around = text.floor_char_boundary(name.start.saturating_sub(CONTEXT))
            ..text.ceil_char_boundary(name.end + CONTEXT);
        let around = Span::from(around);
        let mut tokens = vec![Token::default(); MARGIN];
        tokens::cut(
            text,
            around,
            if is_spoken { std::slice::from_ref(&around) } else { &[] },
            &mut tokens,
        );
        let within = |token: &Token| token.is_word() && name.contains(&(token.span.start as usize));
        let found = tokens.iter().position(within).zip(tokens.iter().rposition(within));
        Some(found.map_or(Role::Other, |(first, last)| {
            phrases::role(text, &tokens, first, last + 1, phrases::Form::Name)
        }))
    }

    fn judge(&self, candidate: &Candidate, all: &Candidates) -> Option<Verdict> {
        names::judge(candidate, all)
    }

    fn propose(&self, all: &Candidates) -> Vec<Proposal> {
        aliases::propose(all)
    }

    fn conflict(&self, one: &Candidate, other: &Candidate) -> bool {
        names::conflict(one, other)
    }

    fn short_forms(&self, name: &str) -> Vec<String> {
        let parts = Parts::of(name);
        let is_plain = |word: &&str| {
            word.starts_with(char::is_uppercase)
                && word.len() > 2
                && !words::is(word, words::GRAMMAR | words::ENDEARMENT)
        };
        let given = parts.words.first().copied().filter(is_plain);
        given
            .filter(|_| parts.words.len() > 1 && !name.starts_with("The ") && !parts.is_wife_of())
            .map(str::to_owned)
            .into_iter()
            .collect()
    }

    fn describes(&self, description: &str, owner: Option<&[String]>, names: &[String]) -> bool {
        let wanted: &[&str] = match description {
            "wife" | "mother" | "lady" => &["Mrs", "Lady"],
            "husband" | "father" => &["Mr", "Sir", "Dr"],
            _ => &[],
        };
        let surnames = |names: &'_ [String], surname: &str| {
            names.iter().any(|it| Parts::of(it).words.last() == Some(&surname))
        };
        let title = Parts::of(description).title().map(str::to_owned);
        names.iter().map(|name| Parts::of(name)).any(|parts| match owner {
            Some(owner) if !wanted.is_empty() => {
                parts.title().is_some_and(|title| wanted.contains(&title))
                    && parts.words.last().is_some_and(|it| surnames(owner, it))
            }
            _ if description == "lady" || description == "master" || description == "sir" => false,
            _ => {
                let is_it = |word: &&str| word.eq_ignore_ascii_case(description);
                parts.titles.iter().any(is_it)
                    || parts.words.last().is_some_and(is_it)
                    || description == "doctor" && parts.title() == Some("Dr")
                    || title.is_some() && parts.title() == title.as_deref()
            }
        })
    }

    fn sex_of_tie(&self, word: &str) -> Option<Sex> {
        let classes = word.split('-').fold(0, |all, part| all | words::Word::of(part).classes());
        phrases::sex_of(&Token { classes, ..Token::default() })
    }

    fn is_title(&self, word: &str) -> bool {
        words::is(word, words::TITLE)
    }

    fn fullness(&self, name: &Candidate) -> u32 {
        let parts = Parts::of(name.name);
        let is_rare_and_long = parts.words.len() > 2 && name.count() < 3;
        match parts.words.len() {
            _ if is_rare_and_long => 1,
            2.. if name.count() < 2 && name.verdict.is_some_and(|it| it.sex.is_none()) => 1,
            2.. if matches!(parts.title(), Some("Mr" | "Miss"))
                || parts.titles.len() > parts.title().iter().len() =>
            {
                3
            }
            2.. => 4,
            1 if !parts.titles.is_empty()
                && !given_names::is_given(parts.words[0])
                && name.count() > 2 =>
            {
                2
            }
            1 => 1 + u32::from(parts.titles.is_empty() && name.count() > 2),
            _ => 0,
        }
    }
}
