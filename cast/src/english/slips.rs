//! Finds capitalised words that are nearly a word of a known name, and given names whose surname has
//! changed.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use inkdex_text::fold;

use super::given_names::{is_given, may_be_one, sex_of};
use super::names::Parts;
use super::words::{self, *};
use crate::record::{Record, Referent, Role, Span};
use crate::slips::{KnownName, Slip, SlipKind};

/// The words before a name that bring in somebody new.
const INTRODUCING: [&str; 9] =
    ["named", "certain", "christened", "name is", "name was", "name's", "i'm", "i am", "call me"];
/// What makes a family, a people or an adjective of a name.
const ENDINGS: [&str; 9] = ["s", "es", "d", "ed", "n", "an", "ns", "ian", "ish"];

struct Words<'a> {
    text: &'a str,
    record: &'a Record,
    spans: Vec<Span>,
    /// Each folded word of a known name, with its spelling and the first name that has it.
    known: IndexMap<String, (&'a str, usize)>,
}

pub fn find(text: &str, record: &Record, names: &[KnownName]) -> Vec<Slip> {
    let mut known = IndexMap::new();
    for (number, name) in names.iter().enumerate() {
        for word in name.spelling.split(|c: char| !c.is_alphabetic()).filter(|it| is_name_word(it))
        {
            known.entry(fold(word)).or_insert((word, number));
        }
    }
    let prose = &text[record.start as usize..];
    let spans = prose.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Span::from(start..start + word.len())
    });
    let words = Words { text, record, spans: spans.collect(), known };
    [words.misspelt(), words.renamed(names)].concat()
}

fn is_name_word(word: &str) -> bool {
    word.len() > 2
        && word.starts_with(char::is_uppercase)
        && word.contains(char::is_lowercase)
        && Word::of(word).classes() & !(TRADE | COLOUR | SEASON | REMOTE | UNREAL | PARTICLE) == 0
}

/// A word's consonants as they sound, which spellings of one name share.
fn sound(word: &str) -> String {
    let word =
        word.replace("ph", "f").replace("ck", "k").replace(['c', 'q'], "k").replace('z', "s");
    let mut letters: Vec<char> = word.chars().collect();
    letters.dedup();
    let is_heard = |&(at, letter): &(usize, &char)| at == 0 || !"aeiouyh".contains(*letter);
    letters.iter().enumerate().filter(is_heard).map(|(_, letter)| letter).collect()
}

/// How one folded word misses another, if it comes near.
fn difference(word: &str, known: &str) -> Option<SlipKind> {
    let [length, known_length] = [word, known].map(|it| it.chars().count());
    let is_made_from =
        |long: &str, short| long.strip_prefix(short).is_some_and(|it| ENDINGS.contains(&it));
    if length.abs_diff(known_length) > 2 || is_made_from(word, known) || is_made_from(known, word) {
        return None;
    }
    let (distance, shortest) = (strsim::osa_distance(word, known), length.min(known_length));
    if distance > 1 + usize::from(shortest >= 6) {
        return None;
    }
    let sounds_alike = sound(word) == sound(known);
    let is_substituted = length == known_length && strsim::levenshtein(word, known) == 1;
    let starts_alike = word.chars().next() == known.chars().next();
    let are_two =
        is_given(word) && is_given(known) && (!sounds_alike || sex_of(word) != sex_of(known));
    let ends_fondly = |name: &str| name.ends_with('y') || name.ends_with("ie");
    let is_pet =
        may_be_one(word, known) && (is_given(word) || ends_fondly(word) && !ends_fondly(known));
    match () {
        () if are_two
            || word.replace("men", "man") == known
            || is_pet
            || distance > 1 && !sounds_alike =>
        {
            None
        }
        () if !starts_alike && !sounds_alike && shortest < 5 => None,
        () if distance > 1 || is_substituted && (!sounds_alike || shortest < 5) => {
            Some(SlipKind::Likeness)
        }
        () => Some(SlipKind::Spelling),
    }
}

impl Words<'_> {
    fn word(&self, at: usize) -> &str {
        self.spans.get(at).map_or("", |span| &self.text[span.range()])
    }

    /// Whether only white space lies between the word and the next.
    fn runs_on(&self, at: usize) -> bool {
        let gap = self
            .spans
            .get(at + 1)
            .map(|next| &self.text[self.spans[at].end as usize..next.start as usize]);
        gap.is_some_and(|gap| gap.trim().is_empty() && gap.matches('\n').count() < 2)
    }

    /// Whether the word would have its capital even if it were no name.
    fn opens_sentence(&self, at: usize) -> bool {
        let is_titled = at > 0 && words::is(self.word(at - 1), ABBREVIATED);
        let before = self.text[..self.spans[at].start as usize].trim_end_matches([' ', '\r']);
        let before = before.strip_suffix('\n').unwrap_or(before);
        !is_titled && !before.ends_with(|c: char| c.is_alphabetic() || c == ',')
    }

    /// Whether the word stands where only somebody's name would.
    fn is_used_as_name(&self, at: usize) -> bool {
        let (references, span) = (&self.record.references, self.spans[at]);
        let here = &references[references.partition_point(|it| it.span.start < span.start)..];
        let mut here = here.iter().take_while(|it| it.span.start == span.start);
        here.any(|it| matches!(it.referent, Referent::Name(_)) && it.role != Role::Other)
    }

    fn is_introduced(&self, at: usize) -> bool {
        let before = &self.text
            [self.spans[at.saturating_sub(3)].start as usize..self.spans[at].start as usize];
        let before = fold(before);
        INTRODUCING.iter().any(|words| before.trim_end().ends_with(words))
    }

    /// Whether the word is part of a longer name whose other word the book does not know either.
    fn has_strange_neighbour(&self, at: usize) -> bool {
        let is_strange =
            |at| is_name_word(self.word(at)) && !self.known.contains_key(&fold(self.word(at)));
        self.runs_on(at) && is_strange(at + 1)
            || at > 0 && self.runs_on(at - 1) && is_strange(at - 1) && !self.opens_sentence(at - 1)
    }

    fn misspelt(&self) -> Vec<Slip> {
        let (mut uses, mut ordinary) = (IndexMap::<&str, Vec<usize>>::new(), HashSet::default());
        for (at, word) in (0..self.spans.len()).map(|at| (at, self.word(at))) {
            if word.starts_with(char::is_lowercase) {
                ordinary.insert(word);
            } else if is_name_word(word) {
                uses.entry(word).or_default().push(at);
            }
        }
        let mut slips = Vec::new();
        for (word, uses) in uses {
            let folded = fold(word);
            if self.known.contains_key(&folded) || ordinary.contains(&*word.to_lowercase()) {
                continue;
            }
            let near =
                self.known.iter().filter_map(|(known, it)| Some((difference(&folded, known)?, it)));
            let Some((kind, &(meant, name))) = near.min_by_key(|it| it.0) else { continue };
            let is_name = |&at: &usize| {
                !self.opens_sentence(at)
                    || self.is_used_as_name(at)
                    || kind == SlipKind::Spelling && word.len() > 5
            };
            let is_other = |&at: &usize| {
                let sentence = &self.text[self.record.sentence_at(self.spans[at].start).range()];
                let has_both = sentence.split(|c: char| !c.is_alphabetic()).any(|it| it == meant);
                let before = &self.text[..self.spans[at].start as usize];
                let is_elided =
                    before.ends_with(['\'', '’']) && meant.to_lowercase().ends_with(&folded);
                is_elided
                    || self.is_introduced(at)
                    || self.has_strange_neighbour(at)
                    || has_both && uses.len() > 1
            };
            if uses.iter().any(is_name) && !uses.iter().any(is_other) {
                slips.extend(uses.iter().map(|&at| Slip {
                    span: self.spans[at],
                    name,
                    meant: meant.into(),
                    kind,
                }));
            }
        }
        slips
    }

    fn renamed(&self, names: &[KnownName]) -> Vec<Slip> {
        // For each given name that one full name alone has: that name, and its other words.
        let mut bearers: HashMap<&str, Option<(usize, Vec<&str>)>> = HashMap::default();
        for (number, name) in names.iter().enumerate().filter(|(_, name)| name.is_person) {
            let parts = Parts::of(name.spelling);
            let Some((&given, rest @ [_, ..])) = parts.words.split_first() else { continue };
            if is_name_word(given) && !parts.is_wife_of() {
                let bearer = bearers.entry(given).or_insert_with(|| Some((number, rest.to_vec())));
                bearer.take_if(|(_, known)| known.last() != rest.last());
            }
        }
        let mut slips = Vec::new();
        let mut others = HashSet::default();
        for at in (0..self.spans.len()).filter(|&at| self.runs_on(at)) {
            let Some(Some((name, rest))) = bearers.get(self.word(at)) else { continue };
            let surname = self.word(at + 1);
            let goes_on = self.runs_on(at + 1) && is_name_word(self.word(at + 2));
            let is_begun = at > 0
                && self.runs_on(at - 1)
                && is_name_word(self.word(at - 1))
                && !self.opens_sentence(at - 1);
            let is_known = |known: &&str| {
                known.contains(surname)
                    || difference(&fold(surname), &fold(known)).is_some()
                    || surname.starts_with(known)
            };
            if !is_name_word(surname) || goes_on || is_begun || rest.iter().any(is_known) {
                continue;
            }
            let span = Span { start: self.spans[at].start, end: self.spans[at + 1].end };
            let is_described =
                [", a ", ", an "].iter().any(|it| self.text[span.end as usize..].starts_with(it));
            if self.is_introduced(at) || is_described {
                others.insert(surname);
            } else if !others.contains(surname) {
                slips.push(Slip {
                    span,
                    name: *name,
                    meant: names[*name].spelling.into(),
                    kind: SlipKind::Surname,
                });
            }
        }
        slips
    }
}
