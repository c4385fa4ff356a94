//! A folder of invented chapters, and seeded edits to it.

use std::fs;

use fastrand::Rng;

use crate::common::Sandbox;

const WORDS: [&str; 12] = [
    "the",
    "tide",
    "keeper",
    "lamp",
    "grey",
    "heron",
    "ledger",
    "harbour",
    "fog",
    "灯塔",
    "起雾了",
    "oar",
];

pub const QUESTIONS: [(&str, &str); 5] = [
    ("search", "keeper of the grey ledger"),
    ("search", "灯塔 w17 w404"),
    ("search", "\"grey heron\" -w3"),
    ("quote", "tide lamp"),
    ("stats", ""),
];

pub struct Manuscript {
    pub sandbox: Sandbox,
    pub rng: Rng,
    chapter_bytes: usize,
    paths: Vec<String>,
    named: usize,
}

impl Manuscript {
    pub fn new(seed: u64, chapters: usize, chapter_bytes: usize) -> Self {
        let (sandbox, rng) = (Sandbox::new(), Rng::with_seed(seed));
        let mut manuscript = Self { sandbox, rng, chapter_bytes, paths: Vec::new(), named: 0 };
        (0..chapters).for_each(|_| manuscript.add());
        manuscript
    }

    /// Rewrites a chapter, or now and then renames one or puts a new one in its place.
    pub fn edit(&mut self) {
        let chosen = self.rng.usize(..self.paths.len());
        let old = self.sandbox.root.join(&self.paths[chosen]);
        match self.rng.u8(..10) {
            0 => {
                fs::remove_file(old).unwrap();
                self.paths.swap_remove(chosen);
                self.add();
            }
            1 => {
                self.paths[chosen] = self.new_path();
                fs::rename(old, self.sandbox.root.join(&self.paths[chosen])).unwrap();
            }
            _ => fs::write(old, self.prose()).unwrap(),
        }
    }

    fn add(&mut self) {
        let (path, text) = (self.new_path(), self.prose());
        self.sandbox.write(&path, text);
        self.paths.push(path);
    }

    fn new_path(&mut self) -> String {
        self.named += 1;
        format!("chapter-{}.md", self.named)
    }

    fn prose(&mut self) -> String {
        let mut text = String::new();
        while text.len() < self.chapter_bytes {
            match self.rng.usize(..WORDS.len() * 2) {
                common if common < WORDS.len() => text += WORDS[common],
                _ => text += &format!("w{}", self.rng.u32(1..70).pow(2) / self.rng.u32(1..9)),
            }
            text += if self.rng.u8(..60) == 0 { ".\n\n" } else { " " };
        }
        text
    }
}
