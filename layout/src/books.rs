//! A book: chapters that are read in order.

use inkdex_storage::FileIndex;
use std::ops::Range;

use crate::cues::Cues;
use crate::files::Files;
use crate::names::means_chapters;
use crate::set::{Heading, Origin, Set, Share};

/// Chapters that are read in order, in one file or in many.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    /// Its file or folder in the work; empty for the work's own folder.
    pub path: String,
    /// Its title; empty if only the work's own folder could name it.
    pub title: String,
    /// Indexes into the catalog's files, in reading order.
    pub files: Vec<FileIndex>,
    /// How many chapters it has.
    pub chapters: u32,
    /// The position of its first chapter: 0 for a prologue, else 1.
    pub first_position: u32,
    pub(crate) origin: Origin,
    pub(crate) standing: Standing,
    /// The headings that its documents do not bear themselves, by ascending position.
    headings: Vec<(u32, Heading)>,
}

/// How a set of chapters came out of the choice among sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Current,
    /// It holds the same book as the set `of`, which is preferred.
    Rival {
        of: usize,
        shared: &'static str,
        advantage: &'static str,
    },
    /// It lies in the project without being one of its books.
    Aside,
}

impl Book {
    pub(crate) fn new(files: &Files, set: &Set, standing: Standing) -> Self {
        let mut opening = set.members.iter().filter(|member| member.chapters(files) > 0);
        let is_prologue = opening.next().is_some_and(|first| match &first.share {
            Share::Opening(heading) => heading.label.prologue,
            _ => files.label(first.file).is_some_and(|label| label.prologue),
        });
        let first_position = u32::from(!is_prologue);
        let (mut next, mut headings) = (first_position, Vec::new());
        for (index, member) in set.members.iter().enumerate() {
            next += member.chapters(files);
            let mut later = set.members[index + 1..].iter().map(|it| &it.share);
            let heading = match &member.share {
                Share::Opening(heading) => Some(Heading::clone(heading)),
                Share::Chapters | Share::RunOn => later
                    .find(|share| **share != Share::Nothing)
                    .filter(|share| matches!(share, Share::Scene | Share::RunOn))
                    .and_then(|_| files.last_heading(member.file)),
                Share::Scene | Share::Nothing => None,
            };
            headings.extend(heading.map(|heading| (next - 1, heading)));
        }
        let title = match set.origin {
            Origin::File => &files.entries[set.members[0].file].title,
            _ => title_of_folder(set.path.split('/')),
        };
        Self {
            path: set.path.clone(),
            title: set.title.as_deref().unwrap_or(title).to_owned(),
            files: set.files().collect(),
            chapters: next - first_position,
            first_position,
            origin: set.origin,
            standing,
            headings,
        }
    }

    /// The positions of its chapters.
    pub fn positions(&self) -> Range<u32> {
        self.first_position..self.first_position + self.chapters
    }

    /// Whether it is a book of the work. If not, it is an older or other form of one, or a source,
    /// and only its own path chooses it.
    pub fn is_current(&self) -> bool {
        self.standing == Standing::Current
    }

    pub(crate) fn heading_at(&self, position: u32) -> Option<&Heading> {
        let at = self.headings.binary_search_by_key(&position, |it| it.0).ok()?;
        Some(&self.headings[at].1)
    }
}

/// The title of the folder with these names on its path: `Saltmarsh/chapters` is Saltmarsh, and so
/// is `Saltmarsh/drafts`.
pub fn title_of_folder<'a>(mut names: impl DoubleEndedIterator<Item = &'a str>) -> &'a str {
    let is_state = |name| Cues::of_label(name).intersects(Cues::DRAFT | Cues::REVISED);
    names.rfind(|name| !means_chapters(name) && !is_state(*name)).unwrap_or_default()
}
