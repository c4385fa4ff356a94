//! Makes a set of each writing tool's manifest: works out its parts, chapters and scenes.

use foldhash::HashSet;
use inkdex_formats::EntryKind;
use inkdex_storage::{DocumentKind, FileIndex};
use inkdex_text::numerals::arabic;
use inkdex_text::paths::{and_above, covers, folder_of, join, name_of, stem_of};
use itertools::Itertools;

use crate::arrange::is_matter;
use crate::cues::Cues;
use crate::files::Files;
use crate::lists::{Finder, Lists};
use crate::role::Reason;
use crate::set::{Heading, Member, Origin, Set, Share, texture_of};
use crate::texture::Texture;
use crate::{Facts, Role, names};

/// Manifests may include manifests this deep.
const MOST_NESTING: usize = 8;
/// A group with more text of its own than this is a chapter, and what it holds are its sections.
const MOST_PAGE_BYTES: u64 = 2 << 10;
/// A few groups whose files average more than this are parts, and the files chapters.
const MOST_SCENE_BYTES: u64 = 8 << 10;

/// An entry of a manifest, with its file found.
struct Item {
    file: Option<FileIndex>,
    title: Option<String>,
    depth: usize,
    kind: EntryKind,
}

/// What the manifests of a work say.
#[derive(Default)]
pub(crate) struct Manifests {
    pub sets: Vec<Set>,
    /// The files that they name as sheets.
    pub sheets: Vec<(FileIndex, DocumentKind)>,
    /// The titles that they give to files.
    pub titles: Vec<(FileIndex, String)>,
}

pub(crate) fn read(files: &mut Files, lists: &Lists) -> Manifests {
    read_partial(files);
    let finder = Finder::new(files);
    let expand = |file: FileIndex| {
        let mut items = Vec::new();
        Expander { files, finder: &finder, seen: HashSet::default() }
            .manifest(file, 0, 0, &mut items);
        (file, items)
    };
    let manifests = files
        .indexes()
        .filter(|&file| files.facts(file).manifest.as_ref().is_some_and(|it| !it.is_partial));
    let mut all: Vec<(FileIndex, Vec<Item>)> = manifests.map(expand).collect();
    all.extend(
        lists.0.iter().filter_map(|(list, named)| Some((*list, contents(files, *list, named)?))),
    );
    // A sample, or one part of the book, names some of the files that the whole book does.
    all.sort_by_key(|(_, items)| std::cmp::Reverse(items.iter().flat_map(|it| it.file).count()));

    let (mut found, mut taken) = (Manifests::default(), HashSet::default());
    for (manifest, mut items) in all {
        let text = || items.iter().filter(|it| is_text(it.kind)).filter_map(|it| it.file);
        let length: u64 = text().map(|file| files.length(file)).sum();
        if taken.contains(&manifest)
            || files.chapters(manifest) > 0 && length < files.length(manifest)
        {
            continue;
        }
        if text().all(|file| file != manifest) {
            files.settle(manifest, Role::Notes, Reason::Manifest);
        }
        if text().any(|file| taken.contains(&file)) {
            continue;
        }
        found.titles.extend(items.iter().filter_map(|it| it.file.zip(it.title.clone())));
        set_aside(files, &mut items);
        for item in &mut items {
            let Some(file) = item.file else { continue };
            let (role, kind) = match item.kind {
                EntryKind::Character => (Role::Notes, Some(DocumentKind::Character)),
                EntryKind::Notes => (Role::Notes, None),
                EntryKind::Plan => (Role::Plan, Some(DocumentKind::Outline)),
                EntryKind::Copy => (Role::Copy, None),
                _ => {
                    if files.entries[file].skipped {
                        files.settle(file, Role::Manuscript, Reason::Chapter);
                    }
                    item.file.take_if(|_| files.roles[file].is_some() || !taken.insert(file));
                    continue;
                }
            };
            found.sheets.extend(kind.map(|kind| (file, kind)));
            files.settle(file, role, Reason::ListedIn(manifest));
        }
        items.retain(|item| is_text(item.kind));
        let books = items.chunk_by(|_, next| next.kind != EntryKind::Book);
        found.sets.extend(books.filter_map(|items| set(files, manifest, items)));
    }
    found
}

/// Finds what an author keeps inside a tool's manuscript without meaning it: a folder of outlines
/// or of discarded scenes, and a pasted copy of the whole.
fn set_aside(files: &Files, items: &mut [Item]) {
    let text = items.iter().filter(|item| is_text(item.kind)).filter_map(|item| item.file);
    let sentences = text.flat_map(|file| files.facts(file).sentences()).counts();
    for at in 0..items.len() {
        let (item, after) = (&items[at], &items[at + 1..]);
        let end = at + 1 + after.iter().take_while(|inner| inner.depth > item.depth).count();
        let cues = item.title.as_deref().map(Cues::of_label).unwrap_or_default();
        let texture = || texture_of(files, items[at..end].iter().filter_map(|item| item.file));
        let is_whole_book = |file: FileIndex| {
            let shared =
                files.facts(file).sentences().filter(|hash| sentences.get(hash) > Some(&1));
            files.chapters(file) > 1 && (cues.contains(Cues::OUTPUT) || shared.count() >= 4)
        };
        let is_group = end > at + 1;
        let kind = match () {
            _ if !is_text(item.kind) || item.kind == EntryKind::Book => continue,
            _ if item.file.is_some_and(is_whole_book) => EntryKind::Copy,
            _ if is_group && cues.contains(Cues::DISCARDED) => EntryKind::Copy,
            _ if !cues.intersects(Cues::APPARATUS | Cues::REFERENCE) => continue,
            _ if cues.contains(Cues::PLAN) && (is_group || texture() != Texture::Narrative) => {
                EntryKind::Plan
            }
            _ if texture() != Texture::Narrative => EntryKind::Notes,
            _ => continue,
        };
        items[at..end].iter_mut().filter(|it| is_text(it.kind)).for_each(|it| it.kind = kind);
    }
}

/// Settles the files that state their own role, or their folder's.
fn read_partial(files: &mut Files) {
    for file in files.indexes() {
        let Some(partial) = files.facts(file).manifest.as_ref().filter(|it| it.is_partial) else {
            continue;
        };
        let Some(entry) = partial.entries.first() else { continue };
        let path = join(folder_of(files.path(file)), entry.path.as_deref().unwrap_or_default());
        if entry.kind == EntryKind::Copy {
            files.under(&path).for_each(|it| files.settle(it, Role::Copy, Reason::ListedIn(file)));
        } else if path != files.path(file) {
            files.settle(file, Role::Plan, Reason::Manifest);
        }
    }
}

/// The set of one book's `items`.
fn set(files: &Files, manifest: FileIndex, items: &[Item]) -> Option<Set> {
    let (title, items) = match items {
        [book, inner @ ..] if book.kind == EntryKind::Book => (book.title.clone(), inner),
        _ => (None, items),
    };
    let members = Builder::new(files, items).members;
    let holds_all = |folder: &&str| members.iter().all(|it| covers(folder, files.path(it.file)));
    let path = and_above(folder_of(files.path(manifest))).find(holds_all).unwrap_or_default();
    let is_named = files.named_book(members.first()?.file) == Some(path);
    Some(Set {
        path: path.to_owned(),
        title: files
            .facts(manifest)
            .manifest
            .as_ref()
            .and_then(|it| it.title.clone())
            .filter(|_| title.as_deref().is_none_or(|it| it == "Novel"))
            .or(title),
        origin: if is_named { Origin::Setting } else { Origin::Manifest(manifest) },
        members,
        twins: 0,
    })
}

fn is_text(kind: EntryKind) -> bool {
    use EntryKind::{Book, Chapter, Matter, Part, Scene, Text};
    matches!(kind, Book | Text | Part | Chapter | Scene | Matter)
}

/// A contents page as a manifest, if what it lists are stories that nothing else calls chapters.
fn contents(files: &Files, list: FileIndex, named: &[FileIndex]) -> Option<Vec<Item>> {
    let stories = named
        .iter()
        .filter(|&&file| files.chapters(file) == 0 && files.texture(file) == Texture::Narrative);
    let is_book = names::is_contents(files.stem(list))
        && files.facts(list).manifest.is_none()
        && named.len() >= 3
        && stories.count() * 3 >= named.len() * 2;
    let item =
        |&file: &FileIndex| Item { file: Some(file), title: None, depth: 0, kind: EntryKind::Text };
    is_book.then(|| named.iter().map(item).collect())
}

struct Expander<'a, 'b> {
    files: &'b Files<'a>,
    finder: &'b Finder<'a, 'b>,
    seen: HashSet<FileIndex>,
}

impl Expander<'_, '_> {
    fn manifest(&mut self, file: FileIndex, depth: usize, nesting: usize, items: &mut Vec<Item>) {
        let files = self.files;
        let Some(manifest) = files.facts(file).manifest.as_ref().filter(|it| !it.is_partial) else {
            return;
        };
        if nesting > MOST_NESTING || !self.seen.insert(file) {
            return;
        }
        for entry in &manifest.entries {
            let path = entry.path.as_deref().map(|path| join(folder_of(files.path(file)), path));
            // LaTeX reads every path from the folder of the main file.
            let from_above = || {
                let above = folder_of(folder_of(files.path(file)));
                self.finder.at(&join(above, entry.path.as_deref()?)).filter(|_| nesting > 0)
            };
            let found = path.as_deref().and_then(|path| self.finder.at(path)).or_else(from_above);
            let (depth, kind) = (depth + usize::from(entry.depth), entry.kind);
            match (found, path) {
                (None, Some(folder)) if self.folder(&folder, depth, kind, items) => {}
                // A list inside a list names itself if it has text of its own.
                (Some(inner), _) if inner != file && is_text(kind) && self.is_list(inner) => {}
                _ => items.push(Item { file: found, title: entry.title.clone(), depth, kind }),
            }
            if let Some(inner) = found.filter(|_| is_text(kind)) {
                self.manifest(inner, depth, nesting + 1, items);
            }
        }
    }

    fn is_list(&self, file: FileIndex) -> bool {
        self.files.facts(file).manifest.as_ref().is_some_and(|it| !it.is_partial)
    }

    /// Adds everything in a folder, with a group for each folder inside it; false if it is empty.
    fn folder(&self, folder: &str, depth: usize, kind: EntryKind, items: &mut Vec<Item>) -> bool {
        let (files, before) = (self.files, items.len());
        let mut open: Vec<&str> = Vec::new();
        for file in files.under(folder) {
            let path = files.path(file);
            let ends =
                path.match_indices('/').map(|(end, _)| end).filter(|&end| end > folder.len());
            let inner: Vec<&str> = ends.map(|end| &path[..end]).collect();
            let shared = open.iter().zip(&inner).take_while(|(a, b)| a == b).count();
            for (level, &group) in inner.iter().enumerate().skip(shared) {
                let described = files.find(&join(group, "folder.txt"));
                let title =
                    described.map(|file| &*files.entries[file].title).filter(|it| *it != "folder");
                let title = title.unwrap_or(names::without_sorting_prefix(name_of(group)));
                items.push(Item {
                    file: None,
                    title: Some(title.to_owned()),
                    depth: depth + level,
                    kind,
                });
            }
            items.push(Item { file: Some(file), title: None, depth: depth + inner.len(), kind });
            open = inner;
        }
        items.len() > before
    }
}

struct Builder<'a, 'b> {
    files: &'b Files<'a>,
    members: Vec<Member>,
    volume: Option<u32>,
    /// The heading of a chapter that has no file yet.
    waiting: Option<Heading>,
    /// Where chapters start at headings and not with each file: which files have such a heading.
    opens_chapter: Option<fn(&Facts) -> bool>,
    /// The manifest has opened a chapter, to which the scenes that follow belong.
    is_in_chapter: bool,
    /// Most of its items are called chapters.
    is_numbered: bool,
    /// The middle length of the files.
    usual_length: u64,
}

impl<'a, 'b> Builder<'a, 'b> {
    fn new(files: &'b Files<'a>, items: &[Item]) -> Self {
        let all = || items.iter().filter_map(|item| item.file);
        let mut lengths: Vec<u64> = all().map(|file| files.length(file)).collect();
        lengths.sort_unstable();
        let is_usual = |is: &dyn Fn(&Facts) -> bool| {
            all().filter(|&it| is(files.facts(it))).count() * 3 >= lengths.len()
        };
        let divided: fn(&Facts) -> bool = |facts| facts.last_heading.is_some();
        let headed: fn(&Facts) -> bool =
            |facts| facts.last_heading.is_some() || facts.opens_with_heading;
        let is_untitled = items.iter().all(|item| item.title.is_none());
        let mut builder = Self {
            files,
            members: Vec::new(),
            volume: None,
            waiting: None,
            is_in_chapter: false,
            is_numbered: false,
            opens_chapter: [divided, headed].into_iter().find(|is| is_untitled && is_usual(is)),
            usual_length: lengths.get(lengths.len() / 2).copied().unwrap_or(0),
        };
        let called = items.iter().filter(|item| builder.is_called_chapter(item));
        builder.is_numbered = called.count() * 2 > items.len();
        builder.level(items);
        builder
    }

    fn title<'i>(&'i self, item: &'i Item) -> &'i str {
        let own = item.file.map(|file| &*self.files.entries[file].title);
        item.title.as_deref().or(own).unwrap_or_default()
    }

    /// Whether the tool, its title or its file's name calls an item a chapter.
    fn is_called_chapter(&self, item: &Item) -> bool {
        let stem = item.file.map(|file| stem_of(self.files.path(file)));
        let is_called = |name| names::of_file_name(name).is_some_and(|name| !name.bare);
        item.kind == EntryKind::Chapter || stem.into_iter().chain([self.title(item)]).any(is_called)
    }

    /// Takes the items of one level of parts.
    fn level(&mut self, items: &[Item]) {
        let mut trees = Vec::new();
        let mut rest = items;
        while let Some((item, after)) = rest.split_first() {
            let held = after.iter().take_while(|inner| inner.depth > item.depth).count();
            trees.push((item, &after[..held]));
            rest = &after[held..];
        }
        let are_parts = self.are_parts(&trees);
        for (item, inner) in trees {
            let title = self.title(item);
            let is_part = item.kind == EntryKind::Part
                || !inner.is_empty()
                    && !self.is_called_chapter(item)
                    && (are_parts
                        || names::is_part(title)
                        || inner
                            .iter()
                            .any(|it| it.depth > inner[0].depth || self.is_called_chapter(it)));
            if item.kind == EntryKind::Matter || item.file.is_none() && names::is_matter(title) {
                [item].into_iter().chain(inner).for_each(|item| self.push(item, Share::Nothing));
            } else if is_part {
                self.volume = names::volume_of_folder(title).or(self.volume);
                self.push(item, Share::Nothing);
                self.level(inner);
            } else if inner.is_empty()
                && item.file.is_some()
                && (item.kind != EntryKind::Chapter || names::is_untitled(title))
            {
                self.leaf(item);
            } else if !inner.is_empty() || item.kind == EntryKind::Chapter {
                (self.waiting, self.is_in_chapter) = (Some(self.heading(item)), true);
                [item].into_iter().chain(inner).for_each(|item| self.push(item, Share::Scene));
            }
        }
    }

    /// Whether groups that no word describes hold chapters, and not scenes.
    fn are_parts(&self, trees: &[(&Item, &[Item])]) -> bool {
        let groups: Vec<_> = trees.iter().filter(|(_, inner)| !inner.is_empty()).collect();
        let inner = || groups.iter().flat_map(|(_, inner)| *inner);
        let length = |item: &Item| item.file.map_or(0, |file| self.files.length(file));
        if groups.iter().any(|(item, _)| length(item) > MOST_PAGE_BYTES)
            || inner().any(|it| {
                it.kind == EntryKind::Scene || Cues::of(self.title(it)).contains(Cues::SCENE)
            })
        {
            return false;
        }
        let number = |item: &Item| {
            Some(arabic(self.title(item).trim_start_matches(|c: char| !c.is_ascii_digit()))?.0)
        };
        let counts_on =
            groups.len() > 1 && groups[1..].iter().all(|(_, inner)| number(&inner[0]) > Some(1));
        let are_long = inner().map(length).sum::<u64>() > MOST_SCENE_BYTES * inner().count() as u64;
        groups.len() == 1 && trees.len() <= 2 || groups.len() <= 6 && (counts_on || are_long)
    }

    fn leaf(&mut self, item: &Item) {
        let Some(file) = item.file else { return };
        let (files, is_called) = (self.files, self.is_called_chapter(item));
        let has_begun =
            self.waiting.is_some() || self.members.iter().any(|it| it.share != Share::Nothing);
        let is_epigraph = !has_begun && !is_called && files.length(file) * 20 < self.usual_length;
        let is_divided = files.facts(file).last_heading.is_some();
        let goes_on = self.opens_chapter.is_some_and(|opens| !opens(files.facts(file)));
        let is_story = files.texture(file) != Texture::Lists;
        // Among numbered chapters, a document that still has the tool's own title is a scrap.
        let is_scrap = self.is_numbered
            && item.kind != EntryKind::Scene
            && names::is_untitled(self.title(item));
        let share = if is_epigraph || is_scrap || is_matter(files, file, item.title.as_deref()) {
            Share::Nothing
        } else if is_divided {
            if has_begun && self.opens_chapter.is_some() { Share::RunOn } else { Share::Chapters }
        } else if has_begun && item.kind == EntryKind::Scene && self.is_in_chapter
            || has_begun && goes_on && is_story && !is_called
        {
            Share::Scene
        } else {
            self.waiting = None;
            Share::Opening(Box::new(self.heading(item)))
        };
        self.push(item, share);
    }

    fn heading(&self, item: &Item) -> Heading {
        let title = self.title(item);
        let label = item.file.and_then(|file| self.files.label(file));
        let named = names::of_file_name(title).filter(|name| !name.bare);
        // A number that only sorts the files is no chapter's.
        let label = label.filter(|_| self.is_called_chapter(item));
        Heading::new(
            title,
            named.map_or(label.and_then(|it| it.number), |name| name.number),
            self.volume.or(label.and_then(|it| it.volume)),
            named.is_some_and(|it| it.prologue) || label.is_some_and(|it| it.prologue),
        )
    }

    fn push(&mut self, item: &Item, share: Share) {
        let Some(file) = item.file else { return };
        let opening = self.waiting.take_if(|_| share == Share::Scene);
        let share = opening.map_or(share, |heading| Share::Opening(Box::new(heading)));
        self.members.push(Member { file, share });
    }
}
