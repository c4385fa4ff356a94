//! The works that are timed: each made from a seed, or copied from a real one, as jobs edit it.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use clap::ValueEnum;
use inkdex_baselines::Language::{self, Chinese, English};

use crate::corpus::Recipe;
use crate::corpus::notes::{self, NoteSize};
use crate::formats;
use crate::lab::{self, Lab};

/// The note that edits go to: it is exempt from the rules, so it may grow.
pub const LOG: &str = "log.md";

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Kind {
    Story,
    File,
    Library,
    Epubs,
    Gb18030,
    Japanese,
    Russian,
    Vault,
    Notes,
}

impl Kind {
    pub fn is_vault(self) -> bool {
        matches!(self, Self::Vault | Self::Notes)
    }
}

#[derive(Clone)]
pub struct Input {
    pub kind: Kind,
    real: Option<PathBuf>,
}

impl FromStr for Input {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        let (name, real) =
            given.split_once('=').map_or((given, None), |(name, path)| (name, Some(path.into())));
        Ok(Self { kind: Kind::from_str(name, true)?, real })
    }
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.real.as_deref().and_then(Path::file_name) {
            Some(name) => write!(out, "{:?}, from {}", self.kind, name.display()),
            None => write!(out, "{:?}, invented", self.kind),
        }
    }
}

impl Input {
    pub fn made(kind: Kind) -> Self {
        Self { kind, real: None }
    }

    /// Returns the work's folder.
    pub fn prepare(&self, lab: &Lab, shrink: u64) -> Result<PathBuf> {
        let folder = lab.empty_folder("work")?;
        match &self.real {
            Some(real) => copy(real, &folder)?,
            None => make(self.kind, shrink, &folder)?,
        }
        if self.kind.is_vault() {
            fs::write(folder.join(LOG), "# Log\n")?;
        }
        Ok(folder)
    }
}

fn copy(real: &Path, folder: &Path) -> Result<()> {
    let base = if real.is_dir() { real } else { real.parent().context("a file in no folder")? };
    for file in lab::files(real)? {
        let copy = folder.join(file.strip_prefix(base)?);
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        fs::write(copy, fs::read(file)?)?;
    }
    Ok(())
}

fn make(kind: Kind, shrink: u64, folder: &Path) -> Result<()> {
    let books = |language: Language, megabytes: u64, file_kilobytes| {
        let megabytes = megabytes.div_ceil(shrink);
        Recipe { megabytes, file_kilobytes, from: None, language, seed: 1 }.write(folder)
    };
    let resave = |extension, save: fn(&str) -> Result<Vec<u8>>| {
        lab::files(folder)?.iter().try_for_each(|file| {
            let saved = save(&fs::read_to_string(file)?)?;
            fs::remove_file(file)?;
            Ok(fs::write(file.with_extension(extension), saved)?)
        })
    };
    match kind {
        Kind::Story => {
            books(English, 1, 30)?;
            Ok(lab::files(folder)?.iter().skip(1).try_for_each(fs::remove_file)?)
        }
        Kind::File => books(English, 200, 200_000),
        Kind::Library => books(English, 80, 300),
        Kind::Epubs => books(English, 20, 300).and_then(|()| resave("epub", formats::epub)),
        Kind::Gb18030 => books(Chinese, 20, 300).and_then(|()| resave("txt", formats::gb18030)),
        Kind::Japanese => books(Chinese, 20, 300).and_then(|()| resave("txt", with_kana)),
        Kind::Russian => books(English, 10, 300).and_then(|()| resave("txt", in_cyrillic)),
        Kind::Vault => notes::write(folder, 200, NoteSize::Small).map(drop),
        Kind::Notes => {
            notes::write(folder, (100_000 / shrink as usize).max(200), NoteSize::Tiny).map(drop)
        }
    }
}

/// Invented Chinese with over half of its characters turned to kana, as in Japanese prose.
fn with_kana(text: &str) -> Result<Vec<u8>> {
    let respell = |character: char| match u32::from(character) {
        code @ 0x4e00..0x5000 => char::from_u32(0x3042 + code % 82).unwrap_or(character),
        _ if character == '，' => '、',
        _ => character,
    };
    Ok(text.chars().map(respell).collect::<String>().into())
}

/// Invented English, letter for letter.
fn in_cyrillic(text: &str) -> Result<Vec<u8>> {
    let letters: Vec<char> =
        "абцдефгхижклмнопярстувшщызАБЦДЕФГХИЖКЛМНОПЯРСТУВШЩЫЗ".chars().collect();
    let respell = |character: char| match character {
        'a'..='z' => letters[character as usize - 'a' as usize],
        'A'..='Z' => letters[character as usize - 'A' as usize + 26],
        _ => character,
    };
    let chapters = text.split("Chapter ").map(|text| text.chars().map(respell).collect());
    Ok(chapters.collect::<Vec<String>>().join("Глава ").into())
}
