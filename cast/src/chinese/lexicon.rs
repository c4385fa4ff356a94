//! Looks words up in the lists of [`super::words`]. With no spaces to go by, the question is always
//! whether a text starts or ends with a word of some set.

use std::sync::LazyLock;

use foldhash::HashMap;
use inkdex_text::fold_char;

use super::words::{CHARACTERS, WORDS};

/// One or more of the lists, a bit for each.
pub type Set = u64;

/// No listed word is longer.
const LONGEST: usize = 4;
const FIRST_HAN: char = '\u{3400}';
const LAST_HAN: char = '\u{9FFF}';

/// Whether it is a Chinese character.
pub fn is_han(character: char) -> bool {
    (FIRST_HAN..=LAST_HAN).contains(&character)
}

/// The text as the rules compare it: simplified, and with narrow punctuation.
pub fn folded(text: &str) -> Vec<char> {
    text.chars().filter_map(fold_char).collect()
}

/// The sets that one character is in.
#[derive(Clone, Copy, Default)]
struct Uses {
    alone: Set,
    first: Set,
    second: Set,
    last_but_one: Set,
    last: Set,
}

struct Lexicon {
    /// For each Chinese character, its position in `uses`, which is 0 if no list has it.
    positions: Vec<u16>,
    uses: Vec<Uses>,
    words: HashMap<u64, Set>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon {
        positions: vec![0; (FIRST_HAN..=LAST_HAN).count()],
        uses: vec![Uses::default()],
        words: HashMap::default(),
    };
    for (set, characters) in CHARACTERS {
        folded(characters).into_iter().for_each(|it| lexicon.uses_mut(it).alone |= set);
    }
    for (set, words) in WORDS {
        for word in folded(words).split(|&it| it == ' ') {
            match *word {
                [] => {}
                [only] => lexicon.uses_mut(only).alone |= set,
                [first, .., last] => {
                    lexicon.uses_mut(first).first |= set;
                    lexicon.uses_mut(word[1]).second |= set;
                    lexicon.uses_mut(word[word.len() - 2]).last_but_one |= set;
                    lexicon.uses_mut(last).last |= set;
                    *lexicon.words.entry(key(word)).or_default() |= set;
                }
            }
        }
    }
    lexicon
});

impl Lexicon {
    fn uses_mut(&mut self, character: char) -> &mut Uses {
        let position = &mut self.positions[character as usize - FIRST_HAN as usize];
        if *position == 0 {
            *position = self.uses.len() as u16;
            self.uses.push(Uses::default());
        }
        &mut self.uses[usize::from(*position)]
    }

    fn uses(&self, character: char) -> &Uses {
        let position = self.positions.get((character as usize).wrapping_sub(FIRST_HAN as usize));
        &self.uses[position.map_or(0, |&it| it.into())]
    }

    fn has(&self, word: &[char], set: Set) -> bool {
        self.words.get(&key(word)).is_some_and(|sets| sets & set != 0)
    }
}

/// A word of up to four characters as one number.
pub fn key(word: &[char]) -> u64 {
    word.iter().fold(0, |key, &it| key << 16 | u64::from(it).min(0xFFFF))
}

/// Whether the character is in one of the sets.
pub fn is(character: char, set: Set) -> bool {
    LEXICON.uses(character).alone & set != 0
}

/// Whether the whole of `word` is in one of the sets.
pub fn is_word(word: &[char], set: Set) -> bool {
    starts(word, set) == Some(word.len())
}

/// The length of the longest word of the sets that `text` starts with.
pub fn starts(text: &[char], set: Set) -> Option<usize> {
    let lexicon = &*LEXICON;
    let uses = lexicon.uses(*text.first()?);
    let possible = uses.first & set & text.get(1).map_or(0, |&it| lexicon.uses(it).second);
    let longest = if possible == 0 { 0 } else { text.len().min(LONGEST) };
    let found = (2..=longest).rfind(|&length| lexicon.has(&text[..length], set));
    found.or((uses.alone & set != 0).then_some(1))
}

/// The length of the longest word of the sets that `text` ends with.
pub fn ends(text: &[char], set: Set) -> Option<usize> {
    let (lexicon, (&last, rest)) = (&*LEXICON, text.split_last()?);
    let uses = lexicon.uses(last);
    let possible = uses.last & set & rest.last().map_or(0, |&it| lexicon.uses(it).last_but_one);
    let longest = if possible == 0 { 0 } else { text.len().min(LONGEST) };
    let found = (2..=longest).rfind(|&length| lexicon.has(&text[text.len() - length..], set));
    found.or((uses.alone & set != 0).then_some(1))
}

/// `text` without up to `most` words of the sets at its start.
pub fn skip(mut text: &[char], set: Set, most: usize) -> &[char] {
    for _ in 0..most {
        let Some(length) = starts(text, set) else { break };
        text = &text[length..];
    }
    text
}

/// `text` without up to `most` words of the sets at its end.
pub fn skip_back(mut text: &[char], set: Set, most: usize) -> &[char] {
    for _ in 0..most {
        let Some(length) = ends(text, set) else { break };
        text = &text[..text.len() - length];
    }
    text
}
