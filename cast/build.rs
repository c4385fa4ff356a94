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
    // For each first character, where its words start; for each word, its second character, the
    // number of bits in its frequency, and a letter for its part of speech.
    let (mut starts, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    for first in block.map(String::from) {
        starts.extend((words.len() as u32 / 4).to_le_bytes());
        let seconds = if common.binary_search(&first).is_ok() { &common[..] } else { &[] };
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
            words.extend(second.encode_utf16().flat_map(u16::to_le_bytes));
            words.extend([frequency.ilog2() as u8 + 1, class]);
        }
    }
    starts.extend((words.len() as u32 / 4).to_le_bytes());
    let folder = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(folder.join("word-starts"), starts)?;
    Ok(std::fs::write(folder.join("words"), words)?)
}
