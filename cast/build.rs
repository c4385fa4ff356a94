//! Makes a table of Chinese words from jieba's dictionary, so that start-up loads none.
//!
//! The dictionary cannot be listed, so every pair of its commoner characters is looked up. Words of
//! two characters are enough to tell where most words end. `src/chinese/dictionary.rs` reads the table.

use std::error::Error;
use std::path::PathBuf;

use jieba_rs::Jieba;

/// How many characters are paired.
const CHARACTERS: usize = 4200;
/// Rarer entries are mostly names and chance pairs.
const LEAST_FREQUENCY: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let jieba = Jieba::new();
    let block = '\u{4E00}'..='\u{9FFF}';
    let mut common: Vec<String> = block.clone().map(String::from).collect();
    common.sort_by_cached_key(|it| std::cmp::Reverse(jieba.suggest_freq(it)));
    common.truncate(CHARACTERS);
    common.sort();
    // For each first character, where its row starts; for each word, its second character, the
    // number of bits in its frequency, and a letter for its part of speech.
    let (mut starts, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    for first in block.map(String::from) {
        starts.extend((words.len() as u32 / 4).to_le_bytes());
        let seconds = if common.binary_search(&first).is_ok() { &common[..] } else { &[] };
        let mut row = Vec::new();
        for second in seconds {
            word.clone_from(&first);
            word.push_str(second);
            let frequency = if jieba.has_word(&word) { jieba.suggest_freq(&word) } else { 0 };
            if frequency < LEAST_FREQUENCY {
                continue;
            }
            let class = match jieba.tag(&word, false)[..] {
                [ref only] if only.tag.starts_with("nr") => b'r',
                [ref only] if only.tag == "ns" => b's',
                [ref only] if !only.tag.starts_with('n') => b'x',
                _ => b'n',
            };
            let second = second.encode_utf16().next().ok_or("an empty character")?;
            row.push((second, [frequency.ilog2() as u8 + 1, class]));
        }
        words.extend(hashed(&row).into_iter().flatten());
    }
    starts.extend((words.len() as u32 / 4).to_le_bytes());
    let folder = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(folder.join("word-starts"), starts)?;
    Ok(std::fs::write(folder.join("words"), words)?)
}

/// The words of one first character as a hash table, at most half full, with zeros in its free
/// slots. A word is in the first free slot from that of its second character's low bits on.
fn hashed(row: &[(u16, [u8; 2])]) -> Vec<[u8; 4]> {
    let size = if row.is_empty() { 0 } else { (2 * row.len()).next_power_of_two() };
    let mut slots = vec![[0; 4]; size];
    for &(second, [commonness, class]) in row {
        let mut slot = usize::from(second) % size;
        while slots[slot] != [0; 4] {
            slot = (slot + 1) % size;
        }
        let [low, high] = second.to_le_bytes();
        slots[slot] = [low, high, commonness, class];
    }
    slots
}
