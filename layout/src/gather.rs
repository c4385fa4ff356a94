//! Gathers the files that no manifest lists into groups that may each be a book.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use inkdex_storage::{DocumentKind, FileIndex};
use inkdex_text::paths::{folder_of, name_of};
use itertools::Itertools;

use crate::cues::Cues;
use crate::files::Files;
use crate::names::{self, RunPlace, means_chapters};
use crate::rivals;
use crate::set::texture_of;
use crate::shelf;
use crate::texture::Texture;

/// A folder with more files than this is a part or a book, unless its name says "chapter".
const MOST_SCENES: usize = 12;

/// Files that may be one book, in the catalog's order.
pub(crate) struct Group<'a> {
    pub path: &'a str,
    pub files: Vec<FileIndex>,
    pub texture: Texture,
}

/// The groups, and the folders that are each one chapter.
pub(crate) struct Gathered<'a> {
    pub groups: Vec<Group<'a>>,
    pub chapter_folders: HashSet<&'a str>,
}

/// `is_free` says which files are still to be placed.
pub(crate) fn gather<'a>(files: &Files<'a>, is_free: impl Fn(FileIndex) -> bool) -> Gathered<'a> {
    let shelved = shelf::shelved(files.entries);
    let mut folders: IndexMap<&str, Vec<FileIndex>, foldhash::fast::RandomState> =
        IndexMap::default();
    let mut units: Vec<(&str, Vec<FileIndex>)> = Vec::new();
    for file in files.indexes().filter(|&file| is_free(file)) {
        let (entry, path) = (&files.entries[file], files.path(file));
        let is_book = || shelf::is_whole_book(entry) && !is_long_chapter(files, file);
        if files.chapters(file) > 0 && (is_book() || shelved.contains(path)) {
            units.push((path, vec![file]));
        } else if files.chapters(file) > 0 || may_be_scene(files, file) {
            folders.entry(without_scenes(folder_of(path))).or_default().push(file);
        }
    }
    let chapter_folders = chapter_folders(files, &folders);
    let mut of_scenes: IndexMap<&str, Vec<FileIndex>> = IndexMap::new();
    for (folder, mut inside) in folders {
        if chapter_folders.contains(folder) {
            of_scenes.entry(folder_of(folder)).or_default().append(&mut inside);
            continue;
        }
        let run = unnamed_chapters(files, folder, &inside);
        inside.retain(|&file| {
            files.chapters(file) > 0 || files.is_declared(file) || run.binary_search(&file).is_ok()
        });
        units.extend((!inside.is_empty()).then_some((folder, inside)));
    }
    units.extend(of_scenes);

    let mut homes: IndexMap<&str, Vec<FileIndex>> = IndexMap::new();
    for (path, mut inside) in units {
        let home = home(files, path, &inside);
        homes.entry(home).or_default().append(&mut inside);
    }
    let group = |(path, mut inside): (&'a str, Vec<FileIndex>)| {
        inside.sort_unstable();
        Group { path, texture: texture_of(files, inside.iter().copied()), files: inside }
    };
    let groups = join_runs(files, homes.into_iter().map(group).collect());
    let mut groups = join_extras(files, join_days(files, groups));
    groups.sort_by_key(|group| group.files[0]);
    Gathered { groups, chapter_folders }
}

/// Whether a file of several chapters is named as the first of them, and holds at most the next
/// too: `ch4.md` with 4.1 and 4.2, or with the start of chapter 5.
fn is_long_chapter(files: &Files, file: FileIndex) -> bool {
    let (first, last) = (files.number(file), files.facts(file).last_number);
    first.zip(last).is_some_and(|(first, last)| {
        last.checked_sub(first).is_some_and(|more| more <= 1)
            && names::number_of(files.stem(file)) == Some(first)
    })
}

/// Whether a file is a prologue, an epilogue, an interlude or a side story.
pub(crate) fn is_extra(files: &Files, file: FileIndex) -> bool {
    let names =
        [files.stem(file), &files.entries[file].title, name_of(folder_of(files.path(file)))];
    files.chapters(file) == 1 && names.into_iter().any(names::is_extra)
}

fn may_be_scene(files: &Files, file: FileIndex) -> bool {
    let entry = &files.entries[file];
    // A run is judged as a whole, since a sample of one of its files may show no story.
    let may_be_in_run = || {
        names::in_run(files.stem(file)).is_some()
            && names::of_chapter_folder(name_of(folder_of(&entry.path))).is_none()
    };
    files.is_declared(file) && !entry.skipped
        || entry.count_of(DocumentKind::Document) == 1
            && entry.preset.kind.is_none()
            && !files.is_wiki_note(file)
            && (matches!(files.texture(file), Texture::Narrative | Texture::Unclear)
                || may_be_in_run())
}

/// `Chapter 3/scenes` is `Chapter 3`.
pub(crate) fn without_scenes(folder: &str) -> &str {
    let (above, name) = (folder_of(folder), name_of(folder));
    let is_wrapper = name.eq_ignore_ascii_case("scenes") || name == "正文";
    if is_wrapper && names::of_chapter_folder(name_of(above)).is_some() { above } else { folder }
}

/// The folders whose files are the scenes of one chapter, and not chapters.
fn chapter_folders<'a, S: std::hash::BuildHasher>(
    files: &Files,
    folders: &IndexMap<&'a str, Vec<FileIndex>, S>,
) -> HashSet<&'a str> {
    let (mut found, mut doubtful) = (HashSet::default(), HashMap::<&str, Vec<&str>>::default());
    for (&folder, inside) in folders {
        let Some(name) = names::of_chapter_folder(name_of(folder)) else { continue };
        // `Chapters 1-10` holds files that call themselves chapters.
        let called = inside.iter().filter_map(|&file| {
            let is_called = |name: &str| names::of_file_name(name).is_some_and(|name| !name.bare);
            let names = [files.stem(file), &files.entries[file].title];
            files.number(file).filter(|_| names.into_iter().any(is_called))
        });
        if called.collect::<HashSet<u32>>().len() > 1
            || inside.iter().any(|&file| files.entries[file].preset.kind.is_some())
        {
            continue;
        }
        let has_scenes =
            inside.iter().any(|&file| Cues::of(files.stem(file)).contains(Cues::SCENE));
        let starts_anew = inside.iter().filter_map(|&file| files.number(file)).min() <= Some(1);
        if !name.bare || has_scenes {
            found.insert(folder);
        } else if inside.len() <= MOST_SCENES
            && (starts_anew || inside.len() == 1)
            && !Cues::of_label(name_of(folder)).intersects(Cues::VARIANT | Cues::APPARATUS)
            && !means_chapters(name_of(folder))
        {
            doubtful.entry(folder_of(folder)).or_default().push(folder);
        }
    }
    // A few numbered folders are parts or books; many, each with a little story, are chapters.
    doubtful.retain(|above, siblings| {
        let inside = || siblings.iter().filter_map(|sibling| folders.get(sibling));
        let least = if means_chapters(name_of(above)) { 3 } else { 5 };
        siblings.len() >= least
            && texture_of(files, inside().flatten().copied()) == Texture::Narrative
    });
    found.extend(doubtful.into_values().flatten());
    found
}

/// The stories in a folder that are chapters though no word calls them so, in ascending order:
/// those whose names count up, as `Day 1` and `Day 2` do, or else all of a volume's. Where the
/// folder has chapters, they must be among them.
fn unnamed_chapters(files: &Files, folder: &str, inside: &[FileIndex]) -> Vec<FileIndex> {
    if inside.iter().all(|&file| files.chapters(file) > 0) {
        return Vec::new();
    }
    let mut runs: HashMap<&str, Vec<(RunPlace, FileIndex)>> = HashMap::default();
    for &file in inside {
        if let Some((prefix, place)) = names::in_run(files.stem(file)) {
            runs.entry(prefix).or_default().push((place, file));
        }
    }
    runs.values_mut().for_each(|run| run.sort_unstable());
    let is_chapter = |file: FileIndex| files.number(file) > Some(0);
    let is_about = |file: FileIndex| Cues::of(files.stem(file)).intersects(Cues::APPARATUS);
    let has_chapters = inside.iter().any(|&file| is_chapter(file));
    let counts_up = |(prefix, run): &(&str, Vec<(RunPlace, FileIndex)>)| {
        let steps = run.windows(2).filter(|pair| pair[1].0.follows(pair[0].0)).count();
        (if has_chapters { run.iter().any(|it| is_chapter(it.1)) } else { run[0].0.number <= 1 })
            && steps >= 2
            && run.iter().filter(|it| is_about(it.1)).count() * 2 <= run.len()
            && steps * 2 >= run.len()
            && texture_of(files, run.iter().map(|it| it.1)) == Texture::Narrative
            && !Cues::of(prefix).intersects(Cues::VARIANT | Cues::APPARATUS)
            && (!prefix.ends_with(['v', 'V']) || run[0].0.volume.is_some())
    };
    match runs.into_iter().filter(counts_up).max_by_key(|(prefix, run)| (run.len(), *prefix)) {
        Some((_, run)) => run.into_iter().map(|it| it.1).sorted().collect(),
        None if !has_chapters && names::volume_of_folder(name_of(folder)).is_some() => {
            let is_story =
                |&file: &FileIndex| files.texture(file) == Texture::Narrative && !is_about(file);
            let stories: Vec<FileIndex> = inside.iter().copied().filter(is_story).collect();
            if stories.len() * 2 > inside.len() { stories } else { Vec::new() }
        }
        None => Vec::new(),
    }
}

/// The book that a file or folder lies in: the one that its place puts it in, unless it holds
/// something else than that book's text.
fn home<'a>(files: &Files<'a>, path: &'a str, inside: &[FileIndex]) -> &'a str {
    let preset = &files.entries[inside[0]].preset;
    let Some(book) = preset.book.as_deref() else {
        let stem = files.stem(inside[0]);
        let is_volume = names::volume_of_folder(stem).is_some() && !names::is_apparatus(stem);
        let is_file = path == files.path(inside[0]) && !path.ends_with(".epub");
        return if is_file && is_volume { folder_of(path) } else { path };
    };
    if preset.kind.is_some() {
        return book;
    }
    let below = path.strip_prefix(book).unwrap_or_default();
    let is_aside = below.split('/').any(|name| {
        Cues::of_label(name).intersects(Cues::DISCARDED | Cues::OUTPUT | Cues::APPARATUS)
    });
    let is_lists = texture_of(files, inside.iter().copied()) == Texture::Lists;
    if is_aside || is_lists { path } else { book }
}

impl Group<'_> {
    /// From its least number to its greatest.
    fn numbers(&self, files: &Files) -> Option<RangeInclusive<u32>> {
        let first = self.files.iter().filter_map(|&file| files.number(file)).min()?;
        let last = self.files.iter().filter_map(|&file| files.facts(file).last_number).max()?;
        Some(first..=last)
    }

    fn is_file(&self, files: &Files) -> bool {
        self.path == files.path(self.files[0])
    }

    fn may_join(&self, files: &Files) -> bool {
        let name = name_of(self.path);
        matches!(self.texture, Texture::Narrative | Texture::Unclear)
            && files.entries[self.files[0]].preset.kind.is_none()
            && !Cues::of_label(name).intersects(Cues::DISCARDED | Cues::OUTPUT | Cues::APPARATUS)
    }

    fn absorb(&mut self, other: &mut Self) {
        self.files.append(&mut other.files);
        self.files.sort_unstable();
    }
}

/// Joins neighbours whose numbering runs on, whatever their names: chapters 1 to 10 in one file or
/// folder, and 11 to 20 in the next.
fn join_runs<'a>(files: &Files<'a>, mut groups: Vec<Group<'a>>) -> Vec<Group<'a>> {
    let numbered = groups.iter().enumerate().filter(|(_, group)| group.may_join(files));
    let mut numbered: Vec<_> =
        numbered.filter_map(|(index, group)| Some((group.numbers(files)?, index))).collect();
    numbered.sort_by_key(|(numbers, index)| (*numbers.start(), *index));
    // For a folder and a number, the group in or of that folder which goes on with that number.
    let mut open: HashMap<(&str, u32), usize> = HashMap::default();
    for (numbers, index) in numbered {
        let (own, is_file) = (groups[index].path, groups[index].is_file(files));
        let places = [Some(folder_of(own)), (!is_file).then_some(own)];
        let before = places.into_iter().flatten().find_map(|place| {
            Some((place, open.remove(&(place, *numbers.start()))?)).filter(|_| *numbers.start() > 1)
        });
        let next = numbers.end().saturating_add(1);
        match before
            .and_then(|(place, at)| Some((place, at, groups.get_disjoint_mut([at, index]).ok()?)))
        {
            Some((place, at, [earlier, later])) if !earlier.files.is_empty() => {
                earlier.absorb(later);
                earlier.path = place;
                open.insert((place, next), at);
            }
            _ => places
                .into_iter()
                .flatten()
                .for_each(|place| _ = open.entry((place, next)).or_insert(index)),
        }
    }
    groups.retain(|group| !group.files.is_empty());
    groups
}

/// Joins neighbouring folders that are named by their dates, if they tell of the same people in
/// different words. Backups are dated too, but they repeat each other.
fn join_days<'a>(files: &Files<'a>, mut groups: Vec<Group<'a>>) -> Vec<Group<'a>> {
    let is_day = |group: &mut Group| names::is_date(name_of(group.path)) && group.may_join(files);
    let days = groups.extract_if(.., is_day).into_group_map_by(|group| folder_of(group.path));
    for (path, mut days) in days.into_iter().sorted_by_key(|(path, _)| *path) {
        let all = || days.iter().flat_map(|day| day.files.iter().copied());
        let sentences = all().flat_map(|file| files.facts(file).sentences()).counts();
        let is_new = sentences.len() * 10 > sentences.values().sum::<usize>() * 9;
        let people: Vec<_> =
            days.iter().map(|day| rivals::people(files, day.files.iter().copied())).collect();
        let days_of = people.iter().flatten().counts();
        let linked = people.iter().filter(|day| day.iter().any(|name| days_of[name] > 1)).count();
        if days.len() >= 3 && is_new && linked * 3 >= days.len() * 2 {
            let texture = texture_of(files, all());
            days = vec![Group { path, texture, files: all().sorted().collect() }];
        }
        groups.append(&mut days);
    }
    groups
}

/// Joins a prologue, an epilogue or a folder of side stories to the one book beside or around them.
fn join_extras<'a>(files: &Files<'a>, mut groups: Vec<Group<'a>>) -> Vec<Group<'a>> {
    let (extras, books): (Vec<usize>, Vec<usize>) = (0..groups.len())
        .filter(|&index| groups[index].may_join(files) && !groups[index].is_file(files))
        .partition(|&index| groups[index].files.iter().all(|&file| is_extra(files, file)));
    for extra in extras {
        let path = groups[extra].path;
        let inside = |&&book: &&usize| {
            folder_of(groups[book].path) == path && means_chapters(name_of(groups[book].path))
        };
        let around = |&&book: &&usize| {
            let other = groups[book].path;
            names::is_extra(name_of(path))
                && (other == folder_of(path) || folder_of(other) == folder_of(path))
        };
        let near: Vec<usize> =
            books.iter().filter(|book| inside(book) || around(book)).copied().collect();
        if let [book] = near[..]
            && let Ok([book, extra]) = groups.get_disjoint_mut([book, extra])
        {
            book.path = if book.path.len() > path.len() && folder_of(book.path) == path {
                path
            } else {
                book.path
            };
            book.absorb(extra);
        }
    }
    groups.retain(|group| !group.files.is_empty());
    groups
}
