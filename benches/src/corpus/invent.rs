//! Prose of made-up words whose frequencies follow Zipf's law, as those of real words do.

use fastrand::Rng;
use inkdex_baselines::Language;

const VOCABULARY: usize = 100_000;
const HAN_CHARACTERS: usize = 6_000;
const COMMON_ENGLISH: &str = "the and of to a in he was that it his her with as had you for she \
    not at but be on is him they by all so this have from which were said one there no when";
const COMMON_CHINESE: &str = "了 不 的 一 道 来 人 是 我 他 有 说 这 你 去 在 上 见 王 李 张";

pub fn prose(language: Language, bytes: u64, rng: &mut Rng) -> Vec<String> {
    let (common, space, comma, stop) = match language {
        Language::English => (COMMON_ENGLISH, " ", ", ", ". "),
        Language::Chinese => (COMMON_CHINESE, "", "，", "。"),
    };
    let mut words: Vec<String> = common.split(' ').map(String::from).collect();
    words.resize_with(VOCABULARY, || word(language, rng));
    let (mut paragraphs, mut written) = (Vec::new(), 0);
    while written < bytes {
        let mut paragraph = String::new();
        for _ in 0..rng.usize(2..8) {
            for remaining in (0..rng.usize(6..28)).rev() {
                paragraph += &words[zipf(VOCABULARY, rng)];
                paragraph += if remaining == 0 {
                    stop
                } else if rng.u8(..8) == 0 {
                    comma
                } else {
                    space
                };
            }
        }
        written += paragraph.len() as u64;
        paragraphs.push(paragraph.trim_end().into());
    }
    paragraphs
}

pub fn name(language: Language, rng: &mut Rng) -> String {
    match language {
        Language::English => {
            let mut name = syllables(3, rng);
            name[..1].make_ascii_uppercase();
            name
        }
        Language::Chinese => han(rng.usize(..HAN_CHARACTERS)).into(),
    }
}

fn word(language: Language, rng: &mut Rng) -> String {
    match language {
        Language::English if rng.u8(..30) == 0 => name(language, rng),
        Language::English => {
            syllables(rng.usize(1..4), rng) + ["", "", "", "s", "ed", "ing", "ly"][rng.usize(..7)]
        }
        Language::Chinese => (0..rng.usize(1..3)).map(|_| han(zipf(HAN_CHARACTERS, rng))).collect(),
    }
}

fn syllables(count: usize, rng: &mut Rng) -> String {
    let mut word = String::new();
    for _ in 0..count {
        word.extend(rng.choice(b"bcdfghklmnprstvw").map(|&letter| char::from(letter)));
        word.extend(rng.choice(b"aeiou").map(|&letter| char::from(letter)));
        // Half of the syllables are closed.
        word.extend(b"lnrs".get(rng.usize(..8)).map(|&letter| char::from(letter)));
    }
    word
}

fn han(rank: usize) -> char {
    ('\u{4e00}'..).nth(rank * 3).unwrap_or('\u{4e00}')
}

/// A rank below `count`, drawn with a chance inverse to the rank.
pub fn zipf(count: usize, rng: &mut Rng) -> usize {
    const SHIFT: f64 = 2.0;
    let rank = SHIFT * (count as f64 / SHIFT + 1.0).powf(rng.f64()) - SHIFT;
    (rank as usize).min(count - 1)
}
