//! From a path, or from the roots alone, to the works that are there.

use std::collections::HashSet;
use std::path::Path;

use inkdex_formats::format_of;
use inkdex_layout::{Layout, Report as LayoutReport};
use inkdex_pipeline::{Listing, preview, sample, stated_title};
use inkdex_storage::Notice;
use inkdex_text::Code;
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::{LoadedConfig, open_folder};
use crate::roots::canonical;
use crate::{Adapter, Library, LibraryError, Location, WorkRef, inkos};

const MOST_CANDIDATES: usize = 100;

/// The works at a path, as `writing_resolve` gives them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Resolution {
    /// How many were found.
    pub status: ResolveStatus,
    /// The work, if there is just one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work_ref: Option<WorkRef>,
    /// Every work that was found.
    pub candidates: Vec<Candidate>,
    /// The books of the one work in brief, if it is small enough to read in passing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<LayoutReport>,
    /// What could not be looked at.
    pub diagnostics: Vec<Notice>,
}

/// How many works a path holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ResolveStatus {
    /// One.
    Resolved,
    /// Several.
    Ambiguous,
    /// None.
    Unsupported,
}

/// One work that a path holds.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    /// The ref that names it.
    pub work_ref: WorkRef,
    /// Its own title, or else its name.
    pub title: String,
    /// The folder that its evidence paths start from.
    pub root_path: String,
    /// Its file or folder, unless it is an InkOS book.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_path: Option<String>,
    /// How it is read.
    pub adapter: Adapter,
    /// The kinds of thing that it has.
    pub capabilities: Vec<&'static str>,
}

impl Library {
    /// The works at `source`; with none, each root and what lies directly in it.
    pub fn resolve(
        &self,
        source: Option<&str>,
        hint: Option<Adapter>,
    ) -> Result<Resolution, LibraryError> {
        let paths = match source {
            Some(source) => self.roots().confine(Path::new(source))?,
            None if self.roots().is_empty() => return Err(LibraryError::NoRoots),
            None => self.roots().folders().map(Path::to_owned).collect(),
        };
        let mut works = Vec::new();
        let mut problems = Vec::from_iter(self.roots().missing().filter(|_| source.is_none()));
        for path in &paths {
            let found = Location::all_at(path, hint);
            let is_inkos = found.iter().any(|work| work.adapter == Adapter::Inkos);
            if is_inkos {
                works.extend(found);
                continue;
            }
            let whole = Location::generic(path);
            // The hint passes most folders over, so none may be left out before it.
            let most = if hint == Some(Adapter::Inkos) { usize::MAX } else { MOST_CANDIDATES + 1 };
            let listing = LoadedConfig::default().reload(&whole.root).and_then(|config| {
                sample(&whole.sources(&config), most).map_err(LibraryError::at(path))
            });
            let listing = match listing {
                // One root with bad settings, or on a drive that is gone, must not hide the others.
                Err(error) if source.is_none() && paths.len() > 1 => {
                    problems.push(error.notice().at(self.roots().relative(path)));
                    continue;
                }
                listing => listing?,
            };
            let unread = listing
                .files
                .iter()
                .map(|it| Some(inkdex_formats::unsupported(&it.path)?.at(&it.path)));
            if let Some(unread) = unread.collect::<Option<Vec<_>>>() {
                problems.extend(unread);
                problems.extend(listing.problems);
                continue;
            }
            works.extend(found);
            if source.is_none() {
                works.extend(works_directly_in(path, &listing, hint));
            }
        }
        let mut seen = HashSet::new();
        works
            .retain(|work| self.roots().contains(&work.root) && seen.insert(work.work_ref.clone()));

        let mut diagnostics = Notice::bounded(&problems);
        if works.len() > MOST_CANDIDATES {
            works.truncate(MOST_CANDIDATES);
            let message =
                "Only the first 100 works are listed. Give sourcePath to reach any other.";
            diagnostics.push(Notice::new(Code::ResponseTruncated, message));
        }
        works.iter().for_each(|work| self.known().remember(work));
        let (status, work_ref) = match works.as_slice() {
            [work] => (ResolveStatus::Resolved, Some(work.work_ref.clone())),
            [] => {
                diagnostics.push(unsupported(source.unwrap_or("."), hint));
                (ResolveStatus::Unsupported, None)
            }
            _ => (ResolveStatus::Ambiguous, None),
        };
        let layout = works.first().filter(|_| works.len() == 1).and_then(brief_layout);
        let candidates = works.iter().map(Candidate::from).collect();
        Ok(Resolution { status, work_ref, candidates, layout, diagnostics })
    }
}

/// The short form of a small work's layout, read from its files so that no index is made.
fn brief_layout(work: &Location) -> Option<LayoutReport> {
    let files = preview(&work.sources(&*LoadedConfig::default().reload(&work.root).ok()?))?;
    Some(Layout::new(&files).brief(&files, &work.name()))
}

/// One more than can be shown is enough.
fn works_directly_in(root: &Path, sample: &Listing, hint: Option<Adapter>) -> Vec<Location> {
    let names = sample.files.iter().filter_map(|file| file.path.split('/').next());
    names
        .filter_map(|name| canonical(&root.join(name)).ok())
        .flat_map(|real| Location::all_at(&real, hint))
        .take(MOST_CANDIDATES + 1)
        .collect()
}

fn unsupported(source: &str, hint: Option<Adapter>) -> Notice {
    let mut notice = LibraryError::NoSources(source.into()).notice().at(source);
    if hint == Some(Adapter::Inkos) {
        notice.message = format!("{source} holds no InkOS book. Leave out adapterHint.");
    }
    notice
}

impl From<&Location> for Candidate {
    fn from(location: &Location) -> Self {
        let path = location.path();
        let name = if location.only.is_some() { path.file_stem() } else { path.file_name() };
        let file = location.only.as_deref().and_then(|name| Some((name, format_of(name)?)));
        let (title, capabilities) =
            match (location.adapter, file.filter(|(_, format)| format.is_book())) {
                (Adapter::Inkos, _) => (
                    inkos::title(&location.root),
                    vec!["chapters", "characters", "outline", "state", "foreshadow"],
                ),
                (Adapter::Generic, Some((name, format))) => (
                    open_folder(&location.root).ok().and_then(|folder| stated_title(&folder, name)),
                    vec!["documents", "full_text", format.name()],
                ),
                (Adapter::Generic, None) => (None, vec!["documents", "full_text"]),
            };
        Self {
            work_ref: location.work_ref.clone(),
            title: title.unwrap_or_else(|| name.unwrap_or_default().to_string_lossy().into_owned()),
            root_path: location.root.display().to_string(),
            source_path: (location.adapter == Adapter::Generic).then(|| path.display().to_string()),
            adapter: location.adapter,
            capabilities,
        }
    }
}
