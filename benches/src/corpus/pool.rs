//! Paragraphs with their names marked, dealt in shuffled passes.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use inkdex_baselines::Language;
use regex::Regex;

use super::{invent, language_of};

/// A capitalised word inside a sentence, or the character after a common surname.
const NAME: &str = r"[a-z,] ([A-Z][a-z]{2,})|[王李张刘陈杨赵黄周吴徐孙胡朱林何郭罗宋贾曹](\p{Han})";
/// Leaves out headings and scene breaks.
const SHORTEST_PARAGRAPH: usize = 40;
/// A block of text past this size has a paragraph on each line.
const LONGEST_WRAPPED_PARAGRAPH: usize = 4_000;

/// How many names a book may have.
const CAST: u64 = 256;

pub struct Pool {
    pub language: Language,
    paragraphs: Vec<Paragraph>,
    undealt: usize,
}

struct Paragraph {
    text: String,
    names: Vec<Range<usize>>,
}

impl Pool {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut paragraphs = Vec::new();
        for file in crate::lab::files(folder)? {
            if file.extension().is_some_and(|extension| extension == "txt" || extension == "md") {
                let text = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
                for block in text.replace("\r\n", "\n").split("\n\n") {
                    if block.len() > LONGEST_WRAPPED_PARAGRAPH {
                        paragraphs.extend(block.lines().map(String::from));
                    } else {
                        paragraphs.push(block.into());
                    }
                }
            }
        }
        Self::new(paragraphs)
    }

    pub fn new(mut texts: Vec<String>) -> Result<Self> {
        texts.retain(|text| text.len() >= SHORTEST_PARAGRAPH);
        ensure!(!texts.is_empty(), "there are no paragraphs to make a corpus from");
        let language =
            language_of(&texts.iter().step_by(50).map(String::as_str).collect::<String>());
        let name = Regex::new(NAME)?;
        let mark = |text: String| {
            let groups =
                name.captures_iter(&text).filter_map(|found| found.get(1).or(found.get(2)));
            Paragraph { names: groups.map(|group| group.range()).collect(), text }
        };
        Ok(Self { language, paragraphs: texts.into_iter().map(mark).collect(), undealt: 0 })
    }

    /// Appends the next paragraph. Within one `book`, a name always gets the same replacement.
    pub fn deal(&mut self, book: u64, rng: &mut Rng, output: &mut String) {
        if self.undealt == 0 {
            rng.shuffle(&mut self.paragraphs);
            self.undealt = self.paragraphs.len();
        }
        self.undealt -= 1;
        let Paragraph { text, names } = &self.paragraphs[self.undealt];
        let mut copied = 0;
        for name in names {
            output.push_str(&text[copied..name.start]);
            copied = name.end;
            let mut hasher = DefaultHasher::new();
            // A book has a limited cast, however many books its paragraphs come from.
            text[name.clone()].hash(&mut hasher);
            let mut rng =
                Rng::with_seed(book.wrapping_mul(CAST).wrapping_add(hasher.finish() % CAST));
            output.push_str(&invent::name(self.language, &mut rng));
        }
        output.push_str(&text[copied..]);
        output.push_str("\n\n");
    }
}
