//! Walks a work's folders, in reading order.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, FileType, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use inkdex_formats::unreadable;
use inkdex_formats::{format_of, unsupported};
use inkdex_layout::Verdict;
use inkdex_storage::{Notice, Preset};
use inkdex_text::paths::child;
use inkdex_text::{Code, natural_key};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::rules::Rules;
use super::stamp::{has_other_names, stamp};
use super::{Found, Listing, is_hidden};
use crate::Settings;

/// Deeper folders are reported and left out.
const MAX_DEPTH: usize = 100;
/// Fewer entries than this, or folders, are not worth waking other threads for.
const ENTRIES_PER_TASK: usize = 512;
const FOLDERS_PER_TASK: usize = 4;

pub(super) struct Walk<'a> {
    pub root: PathBuf,
    pub dir: Dir,
    pub settings: &'a Settings,
    pub under: Option<Vec<&'a str>>,
    /// The size of a [`super::sample`].
    pub most: Option<usize>,
}

pub(super) struct Place {
    pub path: String,
    pub real_path: Option<PathBuf>,
    /// All of it is wanted, not just some path inside it.
    pub whole: bool,
}

pub(super) struct Entry {
    pub name: String,
    pub kind: FileType,
    /// Absent if the entry was looked up by name.
    handle: Option<DirEntry>,
}

impl Walk<'_> {
    pub fn single_file(&self, name: &str) -> io::Result<Listing> {
        if self.under.as_ref().is_some_and(|paths| !paths.contains(&name)) {
            return Ok(Listing::default());
        }
        if format_of(name).is_none() {
            let problem = unsupported(name).map(|notice| notice.at(name));
            return Ok(problem.map(Listing::problem).unwrap_or_default());
        }
        let mut place = Place { path: name.to_owned(), real_path: None, whole: true };
        let mut metadata = match fs::symlink_metadata(self.root.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Listing::default()),
            other => other?,
        };
        if metadata.is_symlink() {
            match self.follow(&mut place) {
                Ok(target) => metadata = target,
                Err(notice) => return Ok(Listing::problem(notice.at(name))),
            }
        }
        Ok(match source(place, &metadata, Preset::default()) {
            Ok(found) => Listing { files: vec![found], ..Listing::default() },
            Err(notice) => Listing::problem(notice),
        })
    }

    pub fn folder(&self, place: &Place, outer: &Rules) -> io::Result<Listing> {
        let mut listing = Listing::default();
        let named = if place.whole { None } else { self.wanted_entries(&place.path) };
        let is_listed = named.is_none();
        let mut entries = named.map_or_else(|| self.entries(place, &mut listing), Ok)?;
        let rules =
            outer.enter(self, &place.path, is_listed.then_some(&entries), &mut listing.problems);
        if !place.whole {
            listing.problems.clear();
            entries.retain(|entry| self.leads_to_wanted(&child(&place.path, &entry.name)));
        }
        entries.retain(|entry| !is_hidden(&entry.name));
        let visit = |entries: &[Entry]| {
            let mut listing = Listing::default();
            entries.iter().for_each(|entry| self.entry(entry, place, &rules, &mut listing));
            listing
        };
        put_in_order(&mut entries);
        if let Some(most) = self.most {
            let most = if place.path.is_empty() { most } else { 1 };
            entries.sort_by_key(|entry| !entry.kind.is_dir());
            let mut entries = entries.iter();
            while let Some(entry) = entries.next().filter(|_| listing.files.len() < most) {
                self.entry(entry, place, &rules, &mut listing);
            }
            return Ok(listing);
        }
        let folders = entries.iter().filter(|entry| entry.kind.is_dir()).count();
        let tasks = entries.len().div_ceil(ENTRIES_PER_TASK).max(folders / FOLDERS_PER_TASK);
        let parts = match tasks {
            ..=1 => vec![visit(&entries)],
            _ => entries.par_chunks(entries.len().div_ceil(tasks)).map(visit).collect(),
        };
        drop(entries);
        Ok(listing.joined(parts))
    }

    fn entries(&self, place: &Place, listing: &mut Listing) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for handle in fs::read_dir(self.root.join(&place.path))? {
            let handle = handle?;
            // An entry that has no type any more was deleted during the walk.
            let Ok(kind) = handle.file_type() else { continue };
            match handle.file_name().into_string() {
                Ok(name) => entries.push(Entry { name, kind, handle: Some(handle) }),
                Err(name) => {
                    let name = name.to_string_lossy();
                    if !is_hidden(&name) && (kind.is_dir() || format_of(&name).is_some()) {
                        let message = "the name is not valid Unicode; rename it";
                        let path = child(&place.path, &name);
                        listing.problems.push(Notice::new(Code::FileNameInvalid, message).at(path));
                    }
                }
            }
        }
        Ok(entries)
    }

    /// The entries that lead to wanted paths, found by name so that a large folder costs nothing.
    /// `None` where the disk may ignore case: only a listing tells how a name is spelt there.
    fn wanted_entries(&self, folder: &str) -> Option<Vec<Entry>> {
        let inside = child(folder, "");
        let paths = self.under.as_deref()?;
        let below = paths[paths.partition_point(|wanted| *wanted < inside.as_str())..].iter();
        let names = below.map_while(|wanted| wanted.strip_prefix(&inside)?.split('/').next());
        let look_up = |name: &str| fs::symlink_metadata(self.root.join(folder).join(name));
        let mut entries = Vec::new();
        for name in names.filter(|name| !is_hidden(name)).collect::<BTreeSet<_>>() {
            let kind = match look_up(name) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                found => found.ok()?.file_type(),
            };
            let respelt = [
                name.to_uppercase(),
                name.to_lowercase(),
                name.nfd().collect(),
                name.nfc().collect(),
            ];
            let is_plain = Path::new(name).file_name() == Some(name.as_ref());
            if !is_plain || respelt.iter().any(|other| other != name && look_up(other).is_ok()) {
                return None;
            }
            entries.push(Entry { name: name.to_owned(), kind, handle: None });
        }
        Some(entries)
    }

    fn is_wanted(&self, path: &str) -> bool {
        self.under.as_ref().is_none_or(|paths| paths.binary_search(&path).is_ok())
    }

    fn leads_to_wanted(&self, path: &str) -> bool {
        let inside = format!("{path}/");
        let paths = self.under.as_deref().unwrap_or_default();
        let next = paths.get(paths.partition_point(|wanted| *wanted < inside.as_str()));
        self.is_wanted(path) || next.is_some_and(|wanted| wanted.starts_with(&inside))
    }

    fn entry(&self, entry: &Entry, parent: &Place, rules: &Rules, listing: &mut Listing) {
        let path = child(&parent.path, &entry.name);
        let mut place = Place {
            whole: parent.whole || self.is_wanted(&path),
            real_path: parent.real_path.as_ref().map(|real| real.join(&entry.name)),
            path,
        };
        let is_link = entry.kind.is_symlink();
        let is_folder = entry.kind.is_dir() || is_link && self.root.join(&place.path).is_dir();
        listing.links.extend(is_link.then(|| place.path.clone()));
        let preset = match rules.judge(self, &place.path, is_folder) {
            Verdict::Take(preset) if is_folder || place.whole => preset,
            Verdict::Ignored => return listing.ignored += u64::from(place.whole),
            Verdict::Reported(notice) if place.whole => {
                return listing.problems.push(notice.at(place.path));
            }
            _ => return,
        };
        let target = match is_link.then(|| self.follow(&mut place)).transpose() {
            Ok(target) => target,
            Err(notice) => return listing.problems.push(notice.at(place.path)),
        };
        if is_folder {
            // A visible folder is listed under its own name; and one link at a time cannot loop.
            let real = place.real_path.as_ref().filter(|_| is_link);
            if real.is_some_and(|real| parent.real_path.is_some() || !is_hidden_path(real)) {
                return listing.ignored += u64::from(place.whole);
            }
            return self.descend(&place, rules, listing);
        }
        let look_up = || fs::symlink_metadata(self.root.join(&place.path));
        match target
            .map_or_else(|| entry.handle.as_ref().map_or_else(look_up, DirEntry::metadata), Ok)
        {
            Ok(metadata) => match source(place, &metadata, preset) {
                Ok(found) => {
                    listing.links.extend(has_other_names(&metadata).then(|| found.path.clone()));
                    listing.files.push(found);
                }
                Err(notice) => listing.problems.push(notice),
            },
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => listing.problems.push(unreadable(error).at(place.path)),
        }
    }

    fn descend(&self, place: &Place, rules: &Rules, listing: &mut Listing) {
        let inside = if place.path.matches('/').count() >= MAX_DEPTH {
            let message = format!("folders nest more than {MAX_DEPTH} deep; move this one up");
            Listing::problem(Notice::new(Code::FolderTooDeep, message).at(&place.path))
        } else {
            match self.folder(place, rules) {
                Ok(inside) => inside,
                Err(error) if error.kind() == io::ErrorKind::NotFound => return,
                Err(error) => Listing::problem(unreadable(error).at(&place.path)),
            }
        };
        *listing = std::mem::take(listing).joined(vec![inside]);
    }

    /// Resolves a symbolic link, which cap-std would refuse if it were absolute.
    fn follow(&self, link: &mut Place) -> Result<Metadata, Notice> {
        let broken = |error| {
            Notice::new(
                Code::LinkBroken,
                format!("the link leads nowhere ({error}); mend or remove it"),
            )
        };
        let real = fs::canonicalize(self.root.join(&link.path)).map_err(broken)?;
        let refused = |cause| Notice::new(Code::PathNotAllowed, cause);
        let inside = real.strip_prefix(&self.root).map_err(|_| {
            refused("the link leads out of the work; copy its target in, or index a folder that holds both")
        })?;
        let metadata = fs::metadata(&real).map_err(broken)?;
        if !metadata.is_dir()
            && inside.file_name().is_some_and(|name| is_hidden_path(name.as_ref()))
        {
            return Err(refused("the link leads to a hidden file; rename that file to index it"));
        }
        link.real_path = Some(inside.to_owned());
        Ok(metadata)
    }
}

fn put_in_order(entries: &mut Vec<Entry>) {
    // The second sort is stable, so that ties go by the bytes of the names.
    let by_name = |a: &Entry, b: &Entry| a.name.cmp(&b.name);
    let key = |entry: &Entry| natural_key(&entry.name);
    if entries.len() <= ENTRIES_PER_TASK {
        entries.sort_unstable_by(by_name);
        entries.sort_by_cached_key(key);
    } else {
        entries.par_sort_unstable_by(by_name);
        entries.par_sort_by_cached_key(key);
    }
    // A folder that changes while it is read may name an entry twice.
    entries.dedup_by(|a, b| a.name == b.name);
}

fn is_hidden_path(path: &Path) -> bool {
    path.iter().any(|name| is_hidden(&name.to_string_lossy()))
}

fn source(place: Place, metadata: &Metadata, preset: Preset) -> Result<Found, Notice> {
    if !metadata.is_file() {
        return Err(crate::reading::not_a_file().at(place.path));
    }
    Ok(Found { path: place.path, stamp: stamp(metadata), preset, real_path: place.real_path })
}
