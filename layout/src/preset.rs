//! What a file's place in the work says about it before it is read: the settings, InkOS's layout,
//! and folders that are volumes.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use inkdex_formats::{format_of, is_book, unsupported};
use inkdex_storage::{DocumentKind, Notice, Preset};
use inkdex_text::composed;
use inkdex_text::paths::{and_above, extension_of, folder_of, name_of, stem_of};
use serde::Deserialize;

use crate::Role;
use crate::inkos::{self, InkosBook};
use crate::names::{means_chapters, of_file_name, volume_of_folder};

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
    /// `manuscript` in its settings: the files and folders that are its books.
    pub manuscript: &'a [FolderName],
    /// `[roles]` in its settings.
    pub roles: &'a ByPath<Role>,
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
        let mut preset = match verdict {
            Some(Verdict::Take(preset)) => preset,
            Some(verdict) => return verdict,
            None if !is_folder && format_of(path).is_none() && !may_be_manuscript(path) => {
                return unsupported(path).map_or(Verdict::Unrelated, Verdict::Reported);
            }
            None => {
                let inkos = self.inkos.as_ref().map(|book| book.folder.as_str());
                let is_part = is_numbered_part(path) && !is_book(path);
                let joined = self.joined.as_deref().or(is_part.then(|| folder_of(path)));
                // In an InkOS book, nothing outside `chapters/` is a chapter.
                let other = inkos.map(|_| kind_of_sheet(path).unwrap_or(DocumentKind::Document));
                let (kind, book) =
                    (work.kinds.of(path).or(other), inkos.or(joined).map(Into::into));
                Preset { kind, book, ..Preset::default() }
            }
        };
        let mut above = and_above(path).take_while(|_| !work.manuscript.is_empty());
        let named = above.find(|above| work.manuscript.contains(&String::from(*above).into()));
        preset.named_book = named.and_then(|path| path.len().try_into().ok());
        preset.role = work.roles.of(path).map(|role| role as u8);
        Verdict::Take(preset)
    }
}

/// Whether a file that cannot be read may hold a book's text, so that replies must name it. Most
/// PDFs and e-books beside a text are made from it, or are somebody else's.
fn may_be_manuscript(path: &str) -> bool {
    let is_typed =
        ["doc", "pages", "wps"].iter().any(|it| extension_of(path).eq_ignore_ascii_case(it));
    let is_chapter = || of_file_name(stem_of(path)).is_some_and(|name| !name.bare);
    unsupported(path).is_some() && (is_typed || is_chapter())
}

fn kind_of_sheet(path: &str) -> Option<DocumentKind> {
    crate::names::of_path(path, || None).filter(|kind| *kind != DocumentKind::Chapter)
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
