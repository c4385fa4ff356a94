//! A set: files in reading order that may be a book.

use inkdex_storage::{ChapterLabel, FileIndex};
use serde::{Deserialize, Serialize};

use crate::files::Files;
use crate::texture::Texture;

/// A candidate for a book.
pub(crate) struct Set {
    /// Its file or folder in the work.
    pub path: String,
    /// The title that its manifest gives it.
    pub title: Option<String>,
    pub origin: Origin,
    pub members: Vec<Member>,
    /// How many other states of its chapters lay among them.
    pub twins: usize,
}

/// What made a set of its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// `manuscript` in `inkdex.toml`.
    Setting,
    /// `[kinds]` in `inkdex.toml`, or the layout of InkOS.
    Preset,
    /// The manifest in this file.
    Manifest(FileIndex),
    /// Their folder, in the order of the list in this file.
    List(FileIndex),
    Folder,
    /// It is one file.
    File,
}

pub(crate) struct Member {
    pub file: FileIndex,
    pub share: Share,
}

/// What a file gives to its book.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Share {
    /// The chapters that it was read with.
    Chapters,
    /// The same, and its text before them ends the chapter before.
    RunOn,
    /// All of it is the start of a chapter with this heading.
    Opening(Box<Heading>),
    /// All of it continues the chapter before.
    Scene,
    /// No chapter.
    #[default]
    Nothing,
}

/// What a folder or a manifest says of a chapter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Heading {
    pub title: String,
    pub label: ChapterLabel,
}

impl Heading {
    pub fn new(title: &str, number: Option<u32>, volume: Option<u32>, prologue: bool) -> Self {
        let label = ChapterLabel { number, volume, prologue, ..ChapterLabel::default() };
        Self { title: title.to_owned(), label }
    }
}

impl Member {
    /// How many chapters start in it.
    pub fn chapters(&self, files: &Files) -> u32 {
        match self.share {
            Share::Chapters | Share::RunOn => files.chapters(self.file),
            Share::Opening(_) => 1,
            Share::Scene | Share::Nothing => 0,
        }
    }

    /// The number of the first chapter that starts in it.
    pub fn number(&self, files: &Files) -> Option<u32> {
        match &self.share {
            Share::Chapters | Share::RunOn => files.number(self.file),
            Share::Opening(heading) => heading.label.number,
            Share::Scene | Share::Nothing => None,
        }
    }
}

impl Set {
    pub fn files(&self) -> impl Iterator<Item = FileIndex> + Clone {
        self.members.iter().map(|member| member.file)
    }

    pub fn chapters(&self, files: &Files) -> u32 {
        self.members.iter().map(|member| member.chapters(files)).sum()
    }

    /// Whether the author, or a tool for them, says that it is a manuscript.
    pub fn is_stated(&self) -> bool {
        matches!(self.origin, Origin::Setting | Origin::Preset | Origin::Manifest(_))
    }
}

/// How some files read on the whole: `Narrative` if a third of those that can be told do.
pub(crate) fn texture_of(files: &Files, some: impl Iterator<Item = FileIndex>) -> Texture {
    let mut counts = [0; 4];
    // A long text that is unclear is in a language for which only dialogue would show a story.
    let texture = |file: FileIndex| match files.texture(file) {
        Texture::Unclear if files.length(file) > 2 << 10 && files.chapters(file) > 0 => {
            Texture::Narrative
        }
        texture => texture,
    };
    some.for_each(|file| counts[texture(file) as usize] += 1);
    let [narrative, exposition, lists, unclear] = counts;
    match () {
        _ if narrative > 0 && narrative * 2 >= exposition + lists => Texture::Narrative,
        _ if unclear > exposition + lists => Texture::Unclear,
        _ if lists >= exposition => Texture::Lists,
        _ => Texture::Exposition,
    }
}
