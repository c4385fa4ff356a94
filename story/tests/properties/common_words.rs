//! Quotes of common words, which the index counts by itself, against a scan of the text.

use fastrand::Rng;
use inkdex_text::{Phrase, PhraseMatch, Strictness, fold, joined_words};

use crate::work::{Operation, Request, Work, request};

const COMMON: [&str; 7] = ["of", "the", "it", "said", "a", "again", "t"];
/// Words that share a term with a common one, or that hold one.
const LOOKALIKES: [&str; 12] = [
    "its",
    "says",
    "The",
    "a-gain",
    "don't",
    "ofThe",
    "lamp",
    "incomprehensible",
    "灯",
    "it's",
    "out-of-the",
    "other",
];
const SPACES: [&str; 5] = [" ", " ", " ", "\n", "\n   "];
const GAPS: [&str; 9] = [", ", ". ", " -- ", "\n\n", "\n> ", "[^7] ", " <br> ", "&nbsp;", "! "];
const MARKED: [&str; 9] = [
    "_the_",
    "**of**",
    "t*he*",
    "o*f*",
    "sa-\nid",
    "[[of the|it]]",
    "<i>a</i>",
    "of*the*",
    "_of the_",
];

fn text(random: &mut Rng, words: usize, rarity: u8) -> String {
    let mut piece = |at: usize| {
        let pieces: &[&str] = match (at % 2, random.u8(..rarity)) {
            (0, 0) => &MARKED,
            (0, 1..=3) => &LOOKALIKES,
            (0, _) => &COMMON,
            (_, 0 | 1) => &GAPS,
            _ => &SPACES,
        };
        pieces[random.usize(..pieces.len())]
    };
    (0..2 * words).map(&mut piece).collect()
}

fn scan(phrase: &Phrase, folded: &str) -> u64 {
    let (joined, mut from, mut count) = (joined_words(folded), 0, 0);
    while let Some(PhraseMatch::Whole(found)) = phrase.find(folded, from..folded.len(), &joined) {
        (from, count) = (found.end, count + 1);
    }
    count
}

#[test]
fn counts_of_common_words_equal_a_scans() {
    let (mut random, work) = (Rng::with_seed(31), Work::empty());
    let mut texts: Vec<_> = (0..300).map(|_| text(&mut random, 12, 14)).collect();
    // These are cut into passages, some between two common words.
    texts.extend((0..4).map(|_| text(&mut random, 3_000, 250)));
    // More occurrences in a passage than the index counts.
    texts.push("a ".repeat(1_250));
    for (number, text) in texts.iter().enumerate() {
        work.write(&format!("n{number}.txt"), text);
    }
    work.update(2);
    let texts: Vec<_> = texts.iter().map(|text| fold(text)).collect();
    let mut quotes = COMMON.map(String::from).to_vec();
    quotes.extend(COMMON.iter().flat_map(|a| COMMON.map(|b| format!("{a} {b}"))));
    let mut word = || COMMON[random.usize(..COMMON.len())];
    quotes.extend((0..15).map(|_| [word(), word(), word()].join(" ")));
    quotes.extend(["of the lamp", "don't said", "it, of"].map(String::from));
    for quote in quotes {
        let phrase = Phrase::new(&quote, Strictness::Verbatim).unwrap();
        let expected: u64 = texts.iter().map(|text| scan(&phrase, text)).sum();
        let answer = work.ask(&Request { limit: 1, ..request(Operation::Quote, &quote) });
        assert!(expected > 0, "{quote}");
        assert_eq!(answer.metrics.candidate_count, expected, "{quote}");
    }
}
