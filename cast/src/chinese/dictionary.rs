//! The words of two characters in a general dictionary, which tell words from names and show where
//! a word ends. `build.rs` makes the table.

static STARTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/word-starts"));
static WORDS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/words"));

/// What the dictionary takes a word for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A name. So are many plain words that start with a surname, such as 明白.
    Name,
    Place,
    Noun,
    /// A verb, adjective, adverb or any other word.
    Other,
}

/// A word of the dictionary.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// The number of bits in its frequency: from 3, rare, to about 18.
    pub commonness: u8,
    pub class: Class,
}

/// The word that the two characters make.
pub fn word(first: char, second: char) -> Option<Word> {
    let row = (first as usize).checked_sub(0x4E00)?;
    let &[start, end] = STARTS.as_chunks().0.get(row..)?.first_chunk()?;
    let [start, end] = [start, end].map(|bytes| u32::from_le_bytes(bytes) as usize);
    let words = &WORDS.as_chunks::<4>().0[start..end];
    let second_of = |word: &[u8; 4]| u32::from(u16::from_le_bytes([word[0], word[1]]));
    let mask = words.len().checked_sub(1)?;
    let probed = (second as usize..).map(|slot| &words[slot & mask]);
    let &[.., commonness, class] = probed
        .take_while(|word| second_of(word) != 0)
        .find(|word| second_of(word) == u32::from(second))?;
    let class = match class {
        b'r' => Class::Name,
        b's' => Class::Place,
        b'n' => Class::Noun,
        _ => Class::Other,
    };
    Some(Word { commonness, class })
}

/// The word that `text` is, if it has two characters.
pub fn whole(text: &[char]) -> Option<Word> {
    word(*text.first()?, *text.get(1).filter(|_| text.len() == 2)?)
}

/// How common the word of the first two characters is; 0 if they make none.
pub fn commonness(text: &[char]) -> u8 {
    text.get(..2).and_then(whole).map_or(0, |word| word.commonness)
}
