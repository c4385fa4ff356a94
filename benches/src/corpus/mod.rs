//! Seeded corpora of any size, dealt from a pool of real or invented paragraphs.
//!
//! Each book gets its own names, so no two files are equal and the vocabulary keeps growing.

pub mod invent;
pub mod notes;
mod pool;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;
use inkdex_baselines::Language;

use self::pool::Pool;

const BOOK_BYTES: u64 = 600_000;
const CHAPTER_BYTES: u64 = 20_000;
const FILES_PER_FOLDER: u64 = 1_000;
/// Past this size, invented paragraphs are dealt again like real ones.
const MOST_INVENTED_BYTES: u64 = 100_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// The folder to make.
    output: PathBuf,
    #[command(flatten)]
    recipe: Recipe,
}

#[derive(Clone, clap::Args)]
pub struct Recipe {
    /// The size of a made corpus.
    #[arg(long, default_value_t = 80)]
    pub megabytes: u64,
    /// The size of each of its files.
    #[arg(long, default_value_t = BOOK_BYTES / 1_000, value_parser = clap::value_parser!(u64).range(1..))]
    pub file_kilobytes: u64,
    /// Recombine the paragraphs of this folder's UTF-8 text files instead of inventing prose.
    #[arg(long, value_name = "FOLDER")]
    pub from: Option<PathBuf>,
    /// The language of invented prose.
    #[arg(long, value_enum, default_value_t = Language::English, conflicts_with = "from")]
    pub language: Language,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(!options.output.exists(), "{} exists; name a new folder", options.output.display());
    options.recipe.write(&options.output)
}

impl Recipe {
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut rng = Rng::with_seed(self.seed);
        let bytes = self.megabytes * 1_000_000;
        let mut pool = match &self.from {
            Some(real) => Pool::read(real)?,
            None => {
                Pool::new(invent::prose(self.language, bytes.min(MOST_INVENTED_BYTES), &mut rng))?
            }
        };
        let file_bytes = (self.file_kilobytes * 1_000).min(bytes).max(1);
        let (mut paragraph, mut written) = (String::new(), 0);
        for number in 0..bytes / file_bytes {
            let shelf = folder.join(format!("shelf-{}", number / FILES_PER_FOLDER));
            fs::create_dir_all(&shelf)?;
            let mut file = BufWriter::new(File::create(shelf.join(format!("book-{number}.txt")))?);
            let mut chapters = 0;
            let mut in_file = 0;
            // A file that ran over is made up for by the next, but none is empty.
            while in_file == 0 || written < (number + 1) * file_bytes {
                paragraph.clear();
                if in_file == 0 {
                    paragraph = format!("No. {number}\n\n");
                }
                if file_bytes > CHAPTER_BYTES && in_file >= chapters * CHAPTER_BYTES {
                    chapters += 1;
                    paragraph += &match pool.language {
                        Language::English => format!("Chapter {chapters}\n\n"),
                        Language::Chinese => format!("第{chapters}章\n\n"),
                    };
                }
                pool.deal(
                    self.seed.rotate_left(32) ^ (written / BOOK_BYTES),
                    &mut rng,
                    &mut paragraph,
                );
                file.write_all(paragraph.as_bytes())?;
                in_file += paragraph.len() as u64;
                written += paragraph.len() as u64;
            }
            file.flush()?;
        }
        // Or the first engine to commit would wait for the corpus to reach the disk.
        _ = std::process::Command::new("sync").status();
        Ok(())
    }
}

pub fn is_han(character: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&character)
}

/// Chinese if Han characters take most of the bytes.
pub fn language_of(text: &str) -> Language {
    let han_bytes: usize = text.chars().filter(|&c| is_han(c)).map(char::len_utf8).sum();
    if han_bytes * 2 > text.len() { Language::Chinese } else { Language::English }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn texts(recipe: &Recipe) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        recipe.write(folder.path()).unwrap();
        let files = crate::lab::files(folder.path()).unwrap();
        files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
    }

    #[test]
    fn a_seed_gives_the_same_distinct_files_in_the_language_asked_for() {
        for language in [Language::English, Language::Chinese] {
            let recipe = Recipe { megabytes: 1, file_kilobytes: 50, from: None, language, seed: 7 };
            let files = texts(&recipe);
            assert_eq!(files, texts(&recipe));
            assert_eq!(files.iter().collect::<HashSet<_>>().len(), 20);
            assert_eq!(files.concat().len() / 10_000, 100);
            assert_eq!(language_of(&files[0]), language);
        }
    }

    #[test]
    fn recombining_gives_each_book_its_own_names() {
        let real = tempfile::tempdir().unwrap();
        let paragraph = "At dusk the keeper called Marta to the lamp room.\n\n";
        fs::write(real.path().join("a.txt"), paragraph).unwrap();
        let from = Some(real.path().into());
        let recipe = Recipe {
            megabytes: 3,
            file_kilobytes: 600,
            from,
            language: Language::English,
            seed: 1,
        };
        let text = texts(&recipe).concat();
        let variants: HashSet<_> =
            text.lines().filter(|line| line.starts_with("At dusk")).collect();
        assert_eq!(variants.len(), 5);
    }
}
