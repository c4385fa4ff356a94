//! Finds names in a script with capitals.
//!
//! A run of capitalised words is a candidate. A capital that only opens sentences is dropped from
//! it, and what is left is weighed by its neighbours: people speak, own things and bear titles,
//! while places follow "in" and things follow "the".

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::english_words::*;
use super::matcher::is_in_word;
use super::{Cues, FoundName, english_families, tally};

pub const SEEN: usize = 0;
const OPENS: usize = 1;
const SAYS: usize = 2;
const DOES: usize = 3;
const OWNS: usize = 4;
const PLACE: usize = 5;
const THING: usize = 6;
const COMPANY: usize = 7;
pub const MALE: usize = 8;
pub const FEMALE: usize = 9;
/// The word in lower case: counted in the same table, under its own spelling.
const LOWER: usize = 10;

/// One way of writing a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form<'a> {
    pub title: Option<&'a str>,
    pub words: Vec<&'a str>,
}

impl<'a> Form<'a> {
    pub fn last_word(&self) -> &'a str {
        self.words[self.words.len() - 1]
    }

    fn ends_like_a_place(&self) -> bool {
        self.words.len() > 1 && class_of(self.last_word()) & ENDS_PLACE != 0
    }

    pub fn text(&self) -> String {
        let name = self.words.join(" ").replace("St ", "St. ");
        match self.title {
            Some(title) if class_of(title) & ABBREVIATED != 0 => format!("{title}. {name}"),
            Some(title) => format!("{title} {name}"),
            None => name,
        }
    }
}

#[derive(Clone, Copy)]
struct Word<'a> {
    /// What stands between this word and the one before.
    gap: &'a str,
    start: usize,
    text: &'a str,
}

impl Word<'_> {
    fn is_capitalised(&self) -> bool {
        let mut letters = self.text.chars();
        match letters.next() {
            Some('d') => matches!(letters.next(), Some('\'' | '’')),
            first => first.is_some_and(char::is_uppercase) && letters.any(char::is_lowercase),
        }
    }

    fn follows_space(&self) -> bool {
        is_space(self.gap)
    }
}

/// White space that does not end a paragraph.
fn is_space(gap: &str) -> bool {
    gap == " " || gap.chars().all(char::is_whitespace) && gap.matches('\n').count() < 2
}

/// How much of `rest` is still the name that starts with `word`: O'Brien, d'Arcy, Mary-Anne,
/// Pont-de-Mer and Em'ry are one word each, but Mary's and Mary-like are two.
fn continuation(word: &str, rest: &str) -> Option<usize> {
    let after = rest.strip_prefix(['\'', '’', '-'])?;
    let next = &after[..after.find(|c| !is_in_word(c)).unwrap_or(after.len())];
    let joins = match (word.starts_with(char::is_uppercase), rest.starts_with('-')) {
        (false, is_hyphen) => word == "d" && !is_hyphen && next.starts_with(char::is_uppercase),
        _ if next.starts_with(char::is_uppercase) => true,
        (true, true) => class_of(next) & PARTICLE != 0,
        (true, false) => {
            word.len() > 1 && !["", "s", "t", "d", "ll", "re", "ve", "m", "n"].contains(&next)
        }
    };
    joins.then_some(rest.len() - after.len() + next.len())
}

fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::with_capacity(text.len() / 5);
    let (mut end, mut rest) = (0, text);
    while let Some(gap) = rest.find(is_in_word) {
        let tail = &rest[gap..];
        let mut length = tail.find(|c| !is_in_word(c)).unwrap_or(tail.len());
        while let Some(more) = continuation(&tail[..length], &tail[length..]) {
            length += more;
        }
        words.push(Word { gap: &rest[..gap], start: end + gap, text: &tail[..length] });
        end += gap + length;
        rest = &tail[length..];
    }
    words
}

fn count_runs<'a>(text: &'a str, table: &mut HashMap<&'a str, Cues>) {
    let words = words(text);
    let class_at = |at: usize| words.get(at).map_or(0, |word| class_of(word.text));
    let mut at = 0;
    while let Some(first) = words.get(at) {
        if !first.is_capitalised() {
            at += 1;
            continue;
        }
        let joins = |next: usize| {
            let Some(word) = words.get(next) else { return false };
            let after_stop = word.gap.strip_prefix('.').is_some_and(is_space);
            word.follows_space() || after_stop && class_at(next - 1) & ABBREVIATED != 0
        };
        let continues = |next: usize| joins(next) && words[next].is_capitalised();
        let mut end = at + 1;
        while continues(end) || joins(end) && continues(end + 1) && class_at(end) & PARTICLE != 0 {
            end += 1;
        }
        let last = words[end - 1];
        let opens = at == 0 || !is_space(first.gap.trim_start_matches([',', ';']));
        let before = if at > 0 && first.follows_space() { class_at(at - 1) } else { 0 };
        let next = words.get(end);
        let after = if next.is_some_and(Word::follows_space) { class_at(end) } else { 0 };
        let apostrophe = next.filter(|word| matches!(word.gap, "'" | "’"));
        if apostrophe.is_none_or(|word| word.text != "t") {
            let sentence =
                words[end..].iter().take(10).take_while(|word| !word.gap.contains(['"', '“', '”']));
            let pronoun = sentence
                .take_while(|word| !word.is_capitalised() || word.text.len() < 4)
                .filter(|word| word.text.starts_with(['h', 's', 'H', 'S']))
                .map(|word| class_of(word.text))
                .find(|class| class & (HE | SHE) != 0);
            let cues = table.entry(&text[first.start..last.start + last.text.len()]).or_default();
            cues.add(SEEN, true);
            cues.add(OPENS, opens);
            cues.add(SAYS, (before | after) & SPEAKS != 0);
            cues.add(DOES, after & ACTS != 0);
            cues.add(OWNS, apostrophe.is_some_and(|word| word.text == "s"));
            cues.add(PLACE, before & LEADS_PLACE != 0 && apostrophe.is_none());
            cues.add(THING, before & DETERMINER != 0);
            cues.add(COMPANY, before & LEADS_PERSON != 0);
            cues.add(MALE, pronoun.is_some_and(|class| class & HE != 0));
            cues.add(FEMALE, pronoun.is_some_and(|class| class & SHE != 0));
        }
        at = end;
    }
    for word in words.iter().filter(|word| word.text.starts_with(char::is_lowercase)) {
        table.entry(word.text).or_default().add(LOWER, true);
    }
}

pub fn find(texts: &[&str]) -> Vec<FoundName> {
    let runs = tally(texts, |text, table| {
        // No script from U+3000 on has both capitals and spaces, so its text need not be decoded.
        let mut starts =
            text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'A'..=b'Z' | 0xC2..=0xE2));
        if starts.any(|(at, _)| text[at..].starts_with(char::is_uppercase)) {
            count_runs(text, table);
        }
    });
    let split = |run| {
        let words = str::split(run, |c: char| c == '.' || c.is_whitespace());
        words.filter(|word| !word.is_empty()).collect::<Vec<&str>>()
    };
    // How often each word has a capital that no sentence start explains.
    let mut inside: HashMap<&str, u32> = HashMap::default();
    for (run, cues) in runs.iter().filter(|(_, cues)| cues.0[SEEN] > 0) {
        for (at, word) in split(run).into_iter().enumerate() {
            *inside.entry(word).or_default() +=
                cues.0[SEEN] - if at == 0 { cues.0[OPENS] } else { 0 };
        }
    }
    let count = |run: &str, cue: usize| runs.get(run).map_or(0, |cues| cues.0[cue]);
    let lower = |word: &str| count(&word.to_lowercase(), LOWER);
    let inside = |word: &str| inside.get(word).copied().unwrap_or(0);
    let is_ordinary = |word: &str| {
        let says = count(word, SAYS);
        class_of(word) & NEVER_NAME != 0
            || lower(word) > 4 * inside(word) && says * 4 <= lower(word)
            || inside(word) == 0 && word.ends_with("ly") && says == 0
    };

    let mut forms: BTreeMap<Form, Cues> = BTreeMap::new();
    for (run, cues) in runs.iter().filter(|(_, cues)| cues.0[SEEN] > 0) {
        let (words, mut cues) = (split(run), *cues);
        let (first, last, seen) = (words[0], words[words.len() - 1], cues.0[SEEN]);
        let title = words[..words.len() - 1].iter().rposition(|word| class_of(word) & TITLE != 0);
        // "Then Ann", "Poor Ann": the first word is no part of the name.
        let is_opener = cues.0[OPENS] * 2 >= seen && is_ordinary(first)
            || words.len() > 1
                && count(words[1], SEEN) > 3 * seen
                && (inside(first) == 0 || lower(first) > inside(first));
        let name = &words[title.map_or(usize::from(is_opener), |at| at + 1)..];
        if title.is_none() && is_opener {
            cues.0[THING] = seen * u32::from(class_of(first) & DETERMINER != 0);
            cues.0[PLACE] = seen * u32::from(class_of(first) & LEADS_PLACE != 0);
        }
        let form = Form { title: title.map(|at| words[at]), words: name.to_vec() };
        let is_name = match name {
            [] | [_, _, _, _, _, ..] => false,
            _ if name.iter().any(|word| class_of(word) & NEVER_NAME != 0) => false,
            [_, _, ..] if title.is_some() => !is_ordinary(last) || name.len() == 2,
            _ if title.is_some() => true,
            [word] => class_of(word) & (TITLE | ABBREVIATED) == 0,
            // Two names side by side by chance, or a name and a noun.
            [first, ..] if seen == 1 && count(first, SEEN).min(count(last, SEEN)) > 9 => false,
            _ if is_ordinary(last) && (lower(last) > 9 || count(first, SEEN) > 9 * seen) => {
                weigh(&form, &cues) > 0.0 || is_place(&form, &cues)
            }
            _ => true,
        };
        if is_name {
            *forms.entry(form).or_default() += cues;
        }
    }
    english_families::group(&forms)
}

pub fn short_forms(words: &[&str]) -> (Option<String>, Option<String>) {
    let class = |word: &str| class_of(word.trim_end_matches('.'));
    let is_name = |word: &&&str| {
        word.chars().count() > 1
            && !word.starts_with(char::is_lowercase)
            && class(word) & (TITLE | NEVER_NAME | LEADS_PERSON) == 0
    };
    let name = &words[words.iter().take_while(|word| class(word) & TITLE != 0).count()..];
    let given = name
        .first()
        .filter(is_name)
        .filter(|_| name.len() > 1 && class(words[0]) & FEMALE_TITLE == 0);
    (
        given.map(|word| (*word).to_owned()),
        name.last().filter(is_name).map(|word| (*word).to_owned()),
    )
}

/// The evidence that a name is a person's; 0 is a toss-up.
pub fn weigh(form: &Form, cues: &Cues) -> f64 {
    let ends_place = form.ends_like_a_place();
    let mut weight = -1.2 + 4.0 * f64::from(form.title.is_some()) - 3.0 * f64::from(ends_place);
    weight += 0.5 * f64::from(form.words.len() == 2);
    weight += 3.5 * cues.strength(SAYS, 0.08) + 1.5 * cues.strength(DOES, 0.12);
    weight += 1.5 * cues.strength(OWNS, 0.06) + 0.7 * cues.strength(COMPANY, 0.05);
    weight -= 4.0 * cues.strength(PLACE, 0.35) + 3.5 * cues.strength(THING, 0.5);
    // Never seen with a capital of its own: only speech can show that it is a name.
    weight - 2.0 * f64::from(cues.0[OPENS] == cues.0[SEEN] && form.words.len() == 1)
}

pub fn is_place(form: &Form, cues: &Cues) -> bool {
    form.ends_like_a_place() || cues.strength(PLACE, 0.25) >= 1.0
}
