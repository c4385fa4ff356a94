//! Seeded queries: runs of eight different terms, cut from random passages.
//!
//! In English a term is a word, common ones included; in Chinese it is a pair of characters.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use fastrand::Rng;
use inkdex_baselines::{Language, Queries};

use crate::corpus::is_han;

const TERMS: usize = 8;

#[derive(Clone, Copy, clap::Args)]
pub struct QueryOptions {
    /// How many queries are timed. A fifth as many others warm each engine up.
    #[arg(long, default_value_t = 500)]
    pub queries: usize,
    #[arg(long, default_value_t = 1)]
    pub query_seed: u64,
}

/// The first words or characters of a query.
pub fn opening(language: Language, query: &str, length: usize) -> String {
    match language {
        Language::English => query.split(' ').take(length).collect::<Vec<_>>().join(" "),
        Language::Chinese => query.chars().take(length).collect(),
    }
}

/// Cuts queries from passages that `passage` draws with the given generator.
pub fn sample(
    options: QueryOptions,
    language: Language,
    mut passage: impl FnMut(&mut Rng) -> Result<String>,
) -> Result<Queries> {
    let wanted = options.queries + options.queries / 5;
    let mut rng = Rng::with_seed(options.query_seed);
    let (mut seen, mut timed) = (HashSet::new(), Vec::new());
    for _ in 0..wanted * 50 {
        if timed.len() == wanted {
            break;
        }
        let runs = runs(language, &passage(&mut rng)?);
        timed.extend(rng.choice(runs).filter(|run| seen.insert(run.clone())));
    }
    ensure!(timed.len() == wanted, "the corpus is too small for {wanted} different queries");
    Ok(Queries { warm_up: timed.split_off(options.queries), timed })
}

fn runs(language: Language, passage: &str) -> Vec<String> {
    match language {
        Language::English => {
            let text = passage.to_lowercase();
            let words: Vec<&str> = text.split_whitespace().collect();
            // The engines cut `don't` and `well-known` differently, so no run holds punctuation.
            let plain = |word: &&str| word.bytes().all(|b| b.is_ascii_lowercase());
            let comparable = |run: &&[&str]| run.iter().all(plain) && distinct(run.iter());
            words.windows(TERMS).filter(comparable).map(|run| run.join(" ")).collect()
        }
        Language::Chinese => {
            let characters: Vec<char> = passage.chars().collect();
            let comparable =
                |run: &&[char]| run.iter().copied().all(is_han) && distinct(run.windows(2));
            characters.windows(TERMS + 1).filter(comparable).map(String::from_iter).collect()
        }
    }
}

fn distinct<T: Eq + std::hash::Hash>(terms: impl Iterator<Item = T>) -> bool {
    terms.collect::<HashSet<_>>().len() == TERMS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_has_eight_different_plain_terms() {
        let english = "Don't go. Now the tide had turned and every\nboat lay the";
        assert_eq!(
            runs(Language::English, english),
            [
                "now the tide had turned and every boat",
                "the tide had turned and every boat lay",
                "tide had turned and every boat lay the"
            ]
        );
        assert_eq!(runs(Language::Chinese, "起雾了，她点亮灯塔向海求救。"), ["她点亮灯塔向海求救"]);
    }
}
