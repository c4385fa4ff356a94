//! What a file's place in the work says about it before it is read: the settings, InkOS's layout,
//! and folders that are volumes.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use inkdex_formats::{format_of, is_book, unsupported};
use inkdex_storage::{DocumentKind, Notice, Preset};
use inkdex_text::composed;
use inkdex_text::paths::{and_above, folder_of, name_of};
use serde::Deserialize;

use crate::inkos::{self, InkosBook};
use crate::names::{means_chapters, volume_of_folder};

/// A folder on disk, as far as the layout looks at it. Paths are relative to it, with `/`.
pub trait Disk {
    /// Whether a file or folder is there.
    fn exists(&self, path: &str) -> bool;
    /// Whether a folder is there.
    fn is_folder(&self, path: &str) -> bool;
    /// The text of a small file.
    fn text(&self, path: &str) -> Option<String>;
    /// The names in a folder, in no order.
    fn names(&self, folder: &str) -> Vec<String>;
}

/// A work, as the presets of its files depend on it.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// Its folder.
    pub disk: &'a dyn Disk,
    /// The real path of that folder.
    pub root: &'a std::path::Path,
    /// `join` in its settings: the folders that each hold the volumes of one book.
    pub join: &'a [FolderName],
    /// `[kinds]` in its settings.
    pub kinds: &'a ByPath<DocumentKind>,
}

/// What becomes of a file or folder that a walk meets.
pub enum Verdict {
    /// It is read, or walked.
    Take(Preset),
    /// It is left out by a rule, and counted.
    Ignored,
    /// It is left out, and the user is told why.
    Reported(Notice),
    /// It is not prose: an image, a program.
    Unrelated,
}

/// What holds for everything inside one folder. The default holds above the work.
#[derive(Clone, Default)]
pub struct Presets {
    joined: Option<String>,
    inkos: Option<Arc<InkosBook>>,
}

impl Presets {
    /// What holds inside `folder`, which lies where these hold and `has` some names.
    pub fn enter(&self, work: Work, folder: &str, has: impl Fn(&str) -> bool) -> Self {
        let joined = || {
            let own = FolderName::from(folder.to_owned());
            let is_volume = volume_of_folder(name_of(folder)).is_some() || is_numbered_part(folder);
            (work.join.contains(&own).then_some(folder)).or(is_volume.then(|| folder_of(folder)))
        };
        Self {
            joined: self.joined.clone().or_else(|| joined().map(String::from)),
            inkos: self.inkos.clone().or_else(|| InkosBook::at(work, folder, has).map(Arc::new)),
        }
    }

    /// What is amiss in `folder`, which lies where these hold and has these `names`.
    pub fn problems<'a>(
        &self,
        work: Work,
        folder: &str,
        names: impl Iterator<Item = &'a str>,
    ) -> Vec<Notice> {
        self.inkos.as_ref().map(|book| book.problems(work.disk, folder, names)).unwrap_or_default()
    }

    /// What becomes of the file or folder at `path`, which lies where these hold.
    pub fn judge(&self, work: Work, path: &str, is_folder: bool) -> Verdict {
        let verdict = match &self.inkos {
            Some(book) => book.judge(work.disk, path, is_folder),
            None if is_folder => inkos::judge_project_folder(work.disk, path),
            None => None,
        };
        verdict.unwrap_or_else(|| {
            if !is_folder && format_of(path).is_none() {
                return unsupported(path).map_or(Verdict::Unrelated, Verdict::Reported);
            }
            let inkos = self.inkos.as_ref().map(|book| book.folder.as_str());
            let is_part = is_numbered_part(path) && !is_book(path);
            let joined = self.joined.as_deref().or(is_part.then(|| folder_of(path)));
            Verdict::Take(Preset {
                kind: work.kinds.of(path),
                book: inkos.or(joined).map(Into::into),
            })
        })
    }
}

/// As `chapters/02-the-north`, `chapters/04-06.md` and `正文/第二卷.txt` are.
fn is_numbered_part(path: &str) -> bool {
    name_of(path).starts_with(|c: char| c.is_ascii_digit() || c == '第')
        && means_chapters(name_of(folder_of(path)))
}

/// A folder or file of the work as the settings name it, in lower case; empty for the work itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "String")]
pub struct FolderName(String);

impl From<String> for FolderName {
    fn from(name: String) -> Self {
        let parts = name.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        Self(composed(&parts.collect::<Vec<_>>().join("/")).to_lowercase())
    }
}

/// A setting for some files, or the files in some folders. The longest path that matches wins.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct ByPath<T>(BTreeMap<FolderName, T>);

impl<T: Copy> ByPath<T> {
    fn of(&self, path: &str) -> Option<T> {
        let mut paths = and_above(path).take_while(|_| !self.0.is_empty());
        paths.find_map(|path| self.0.get(&path.to_owned().into()).copied())
    }
}

impl<T> Default for ByPath<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

/// Such a setting is part of a file's preset, so a change must not have every other file read again.
impl<T> Hash for ByPath<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
