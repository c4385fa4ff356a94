//! Reads a question: whom it is about, what it asks, and in which words prose may answer it.

mod topics;

use std::ops::Range;

use inkdex_storage::Place;
use inkdex_text::{Class, TokenKind, fold, tokens, word_term};

pub use self::topics::Topic;
use self::topics::{ASKINGS, Asking, FILLERS, MARKERS, OPENERS, SYNONYMS};
use super::parse::{Origin, Query, QueryTerm, SEPARATOR, is_contracted};
use super::stop_words::is_stop_word;
use super::weights;

/// What a query asks, if it is a question.
#[derive(Default)]
pub struct Question {
    /// What it wants to know.
    pub topics: Vec<Topic>,
    /// What an answer should hold.
    pub(super) ideas: Vec<Idea>,
    pub(super) background: Background,
}

/// One thing that an answer should hold, in any of its words.
pub(super) struct Idea {
    pub kind: IdeaKind,
    /// The query's term for the word that was typed.
    pub own: Option<usize>,
    /// Its terms for other words that will do.
    pub others: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IdeaKind {
    /// One of the background's subjects.
    Subject(usize),
    /// A word with a capital that the background does not know.
    Name,
    Word,
    /// Two characters of an unspaced script, which may or may not be a word.
    Pair,
    Single,
    /// A kind of word that an answer has, such as a colour.
    Cue,
}

/// What a book's memory knows that bears on a question.
#[derive(Default)]
pub struct Background {
    /// The people, places and things that it names.
    pub subjects: Vec<Subject>,
    /// Text that may answer it without having its words.
    pub leads: Vec<Lead>,
}

/// Somebody or something that a question names.
pub struct Subject {
    /// The name as it was typed.
    pub typed: String,
    /// All of its names.
    pub names: Vec<String>,
    /// About how many passages name it.
    pub holders: u32,
    /// Where it stands in the book.
    pub presence: Box<dyn Presence>,
}

/// Where a subject stands in a book. Ranges are of a file's text.
pub trait Presence {
    /// Which of its mentions lie in a passage, counted in reading order, and how many it has in all.
    fn mentions_in(&self, place: Place) -> (Range<usize>, usize);

    /// Where a passage names it.
    fn named_in(&self, place: Place) -> Vec<Range<u64>>;

    /// What it says in a passage.
    fn speeches_in(&self, place: Place) -> Vec<Range<u64>>;
}

/// Text that is worth a look, whatever its words.
pub struct Lead {
    /// Its passage.
    pub place: Place,
    /// A place in it, in bytes of its file's text.
    pub offset: u64,
    /// How likely the sentence there is to answer, from 0 to 1.
    pub promise: f32,
}

impl Question {
    /// The question in a folded text, with its topics and nothing else yet.
    pub(super) fn of(folded: &str) -> Option<Self> {
        let opener = tokens(folded).first().map(|token| &folded[token.range.clone()]);
        let is_question = folded.trim_end_matches([' ', ';']).ends_with('?')
            || OPENERS.split('|').any(|word| Some(word) == opener)
            || has_any(folded, MARKERS);
        let text = folded.replace(SEPARATOR, " ");
        let asked = asked_in(&text);
        is_question.then(|| Self { topics: asked.map(|it| it.topic).collect(), ..Self::default() })
    }

    /// Whether it wants to know this.
    pub fn asks(&self, topic: Topic) -> bool {
        self.topics.contains(&topic)
    }

    /// Whether it names somebody or something that the book knows. Its best sentences are then
    /// found surely enough that a few of them say more than their whole passages.
    pub fn has_subjects(&self) -> bool {
        !self.background.subjects.is_empty()
    }

    /// Works out its ideas from `text`, and adds their words to `query`.
    pub(super) fn understand(&mut self, query: &mut Query, text: &str, background: Background) {
        let mut rest = fold(text).replace(SEPARATOR, " ");
        for (index, subject) in background.subjects.iter().enumerate() {
            rest = rest.replace(&fold(&subject.typed), SEPARATOR);
            self.ideas.push(Idea { kind: IdeaKind::Subject(index), own: None, others: Vec::new() });
        }
        self.background = background;
        let asked = asked_in(&rest);
        for asking in asked.collect::<Vec<_>>() {
            rest = without(&rest, asking.phrases);
            for cues in asking.cues {
                let others = add_words(query, cues, 0.0);
                self.ideas.push(Idea { kind: IdeaKind::Cue, own: None, others });
            }
        }
        for words in SYNONYMS.iter().filter(|words| !words.is_ascii()) {
            if let Some(typed) =
                words.split('|').find(|it| it.chars().count() > 1 && rest.contains(it))
            {
                rest = rest.replace(typed, SEPARATOR);
                let own = add_words(query, typed, 1.0).pop();
                let others = add_words(query, words, weights::SYNONYM);
                self.ideas.push(Idea { kind: IdeaKind::Word, own, others });
            }
        }
        self.add_typed_words(query, text, &without(&rest, FILLERS));
    }

    /// Makes an idea of each word that is left of the question.
    fn add_typed_words(&mut self, query: &mut Query, text: &str, rest: &str) {
        let words = text.split(|c: char| !c.is_alphanumeric()).skip(1);
        let names: Vec<_> =
            words.filter(|word| word.starts_with(char::is_uppercase)).map(fold).collect();
        for token in tokens(rest) {
            let word = &rest[token.range.clone()];
            let kind = match token.kind {
                TokenKind::Single(_) => IdeaKind::Single,
                TokenKind::Pair(..) => IdeaKind::Pair,
                _ if is_stop_word(word) || is_contracted(rest, &token) => continue,
                _ if names.iter().any(|name| name == word) => IdeaKind::Name,
                _ => IdeaKind::Word,
            };
            let term = token.term(rest).into_owned();
            let own = query.add(QueryTerm::of(term.clone(), 0.0, Origin::Related));
            if self.ideas.iter().any(|idea| idea.own == Some(own)) {
                continue;
            }
            let stands_in = |it: &QueryTerm| matches!(it.origin, Origin::Variant(of) | Origin::Guess(of) if of == own);
            let mut others: Vec<_> =
                (0..query.terms.len()).filter(|&at| stands_in(&query.terms[at])).collect();
            // Stemming changes no word's first letter, and is slow.
            let is_it =
                |word: &str| word.bytes().next() == term.bytes().next() && word_term(word) == term;
            for words in
                SYNONYMS.iter().filter(|words| words.is_ascii() && words.split('|').any(is_it))
            {
                others.extend(add_words(query, words, weights::SYNONYM));
            }
            self.ideas.push(Idea { kind, own: Some(own), others });
        }
    }
}

impl Query {
    /// Whether it asks who somebody is, or where something first happens, as a question or not.
    pub fn asks_for_a_beginning(&self) -> bool {
        asked_in(&fold(&self.text)).any(|asking| asking.topic == Topic::Beginning)
    }
}

/// The ways of asking that a folded text has.
fn asked_in(text: &str) -> impl Iterator<Item = &'static Asking> {
    ASKINGS.iter().filter(|it| has_any(text, it.phrases) || has_any(text, it.words))
}

/// Adds the words of a list to a query, and gives the index of each one's term.
fn add_words(query: &mut Query, list: &str, boost: f32) -> Vec<usize> {
    let term = |word: &str| QueryTerm {
        word: word.into(),
        ..QueryTerm::of(word_term(word).into(), boost, Origin::Related)
    };
    list.split('|').map(|word| query.add(term(word))).collect()
}

/// Where a phrase stands in a text, and not inside a longer word: "met" is not in "metal".
fn places<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let joins = |left: &str, right: &str| {
        Class::of_last(left) == Class::Letter && Class::of_first(right) == Class::Letter
    };
    let found = text.match_indices(phrase).map(|(at, _)| at..at + phrase.len());
    found.filter(move |at| !joins(&text[..at.start], phrase) && !joins(phrase, &text[at.end..]))
}

fn phrases_for<'a>(text: &str, list: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let is_ascii = text.is_ascii();
    list.split('|').filter(move |phrase| !phrase.is_empty() && (phrase.is_ascii() || !is_ascii))
}

fn has_any(text: &str, list: &str) -> bool {
    phrases_for(text, list).any(|phrase| places(text, phrase).next().is_some())
}

fn without(text: &str, list: &str) -> String {
    let mut text = text.to_owned();
    for phrase in phrases_for(&text, list) {
        let found: Vec<_> = places(&text, phrase).collect();
        found.into_iter().rev().for_each(|at| text.replace_range(at, SEPARATOR));
    }
    text
}
