//! Lists the files of a work without reading them.
//!
//! Invariant: a walk of some paths gives exactly the part of the full walk that lies under them.

mod disk;
mod rules;
mod stamp;
mod walk;

use std::fs;
use std::io;
use std::path::PathBuf;

use cap_std::fs::Dir;
use inkdex_layout::{Verdict, inkos};
use inkdex_storage::{Notice, Preset, Stamp};
use inkdex_text::paths::name_of;

pub use self::disk::OnDisk;
use self::rules::Rules;
use self::walk::{Entry, Place, Walk};
use crate::Settings;

/// Where a work's files are, and how they are read.
#[derive(Clone, Debug)]
pub struct Sources {
    /// The work's folder.
    pub root: PathBuf,
    /// The name of the one file in `root` that is the work.
    pub only: Option<String>,
    /// The work's settings.
    pub settings: Settings,
}

/// A source file that a walk has found, and has not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its path from the root, with `/`.
    pub path: String,
    /// Its size and times when it was found.
    pub stamp: Stamp,
    /// What its place in the work says about it.
    pub preset: Preset,
    /// Where in the work the file really is, if `path` leads through a symbolic link.
    pub real_path: Option<PathBuf>,
}

/// What a walk of a work has found.
#[derive(Debug, Default)]
pub struct Listing {
    /// The source files, in natural order.
    pub files: Vec<Found>,
    /// Why some files or folders were left out.
    pub problems: Vec<Notice>,
    /// Sources and folders that an ignore rule or an InkOS layout left out. A folder counts once.
    pub ignored: u64,
    /// Symbolic and hard links: what they hold can change with no event under their own name.
    pub links: Vec<String>,
}

impl Listing {
    fn problem(notice: Notice) -> Self {
        Self { problems: vec![notice], ..Self::default() }
    }

    /// Makes room once: a list of half a million files that doubles leaves its copies in memory.
    fn joined(mut self, mut later: Vec<Self>) -> Self {
        if let ([], [only]) = (&self.files[..], &mut later[..]) {
            std::mem::swap(&mut self.files, &mut only.files);
        }
        self.files.reserve(later.iter().map(|part| part.files.len()).sum());
        for mut part in later {
            self.files.append(&mut part.files);
            self.problems.append(&mut part.problems);
            self.ignored += part.ignored;
            self.links.append(&mut part.links);
        }
        self
    }
}

/// Lists the work, or only the files and folders `under`; those that are absent yield nothing.
pub fn discover(sources: &Sources, under: Option<&[String]>) -> io::Result<Listing> {
    list(sources, under, None)
}

/// One source from each folder at the top of the work, then the sources beside those folders: `most`
/// in all. It tells what a work holds at a cost that does not grow with the work.
pub fn sample(sources: &Sources, most: usize) -> io::Result<Listing> {
    list(sources, None, Some(most))
}

fn list(sources: &Sources, under: Option<&[String]>, most: Option<usize>) -> io::Result<Listing> {
    let root = fs::canonicalize(&sources.root)?;
    let dir = Dir::open_ambient_dir(&root, cap_std::ambient_authority())?;
    let mut under: Option<Vec<&str>> =
        under.map(|paths| paths.iter().map(|path| path.trim_matches('/')).collect());
    under.take_if(|paths| paths.contains(&""));
    under.iter_mut().for_each(|paths| paths.sort_unstable());
    let walk = Walk { root, dir, settings: &sources.settings, under, most };
    match &sources.only {
        Some(name) => walk.single_file(name),
        None => {
            let top = Place { path: String::new(), real_path: None, whole: walk.under.is_none() };
            walk.folder(&top, &Rules::default())
        }
    }
}

/// The preset that a file at `path` has or would have, or `None` if a walk would leave it out.
pub fn preset_at(sources: &Sources, dir: &Dir, path: &str) -> io::Result<Option<Preset>> {
    let walk = Walk {
        root: sources.root.clone(),
        dir: dir.try_clone()?,
        settings: &sources.settings,
        under: None,
        most: None,
    };
    let mut rules = Rules::default().enter(&walk, "", None, &mut Vec::new());
    for folder in path.match_indices('/').map(|(end, _)| &path[..end]) {
        let Verdict::Take(_) = rules.judge(&walk, folder, true) else { return Ok(None) };
        rules = rules.enter(&walk, folder, None, &mut Vec::new());
    }
    Ok(match rules.judge(&walk, path, false) {
        Verdict::Take(preset) if !is_hidden(path) => Some(preset),
        _ => None,
    })
}

/// Whether a change to `path` can change how other files are listed, so that only a walk of the
/// whole work is sure to see all that follows from it.
pub fn affects_other_files(path: &str) -> bool {
    let name = name_of(path);
    name == "inkdex.toml" || rules::IGNORE_FILES.contains(&name) || inkos::shapes_layout(path)
}

/// Whether no walk would list `path`, going by its names alone.
pub fn is_hidden(path: &str) -> bool {
    // `~$` marks the lock file of an open Word document.
    path.split('/').any(|name| {
        name.starts_with('.')
            || name.starts_with("~$")
            || matches!(name, "node_modules" | "__MACOSX")
    })
}
