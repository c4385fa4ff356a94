//! Makes a set of a group: drops what is no chapter, chooses among twins, and finds the order.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use inkdex_storage::{DocumentKind, FileIndex};
use inkdex_text::numerals::arabic;
use inkdex_text::paths::{extension_of, folder_of, name_of};
use itertools::Itertools;

use crate::cues::{Cues, without_variant};
use crate::files::Files;
use crate::gather::{Group, is_extra, without_scenes};
use crate::lists::Lists;
use crate::role::Reason;
use crate::set::{Heading, Member, Origin, Set, Share};
use crate::texture::Texture;
use crate::{Role, names, roles};

/// A file with more rivals for its number than this is compared with the first of them alone.
const MOST_TWINS: usize = 16;

/// A chapter's file, a folder's scenes, or a file of several chapters.
struct Slot<'a> {
    files: Vec<FileIndex>,
    folder: Option<&'a str>,
    number: Option<u32>,
    volume: Option<u32>,
}

pub(crate) struct Arranger<'a, 'b> {
    pub files: &'b mut Files<'a>,
    pub chapter_folders: &'b HashSet<&'a str>,
    pub lists: &'b Lists,
    /// Whether files may be found to be something else than they were read as.
    pub is_project: bool,
}

impl<'a> Arranger<'a, '_> {
    pub fn arrange(&mut self, group: Group<'a>) -> Set {
        let first = group.files[0];
        let mut origin = match () {
            _ if self.files.named_book(first) == Some(group.path) => Origin::Setting,
            _ if self.files.entries[first].preset.kind == Some(DocumentKind::Chapter) => {
                Origin::Preset
            }
            _ if group.path == self.files.path(first) => Origin::File,
            _ => Origin::Folder,
        };
        let mut inside = group.files;
        let list = self.lists.best_for(&inside);
        let (mut twins, mut matter) = (0, Vec::new());
        // Files that are named as chapters one by one all count, in the order of their paths.
        let is_settled = origin == Origin::Preset;
        if self.is_project && inside.len() > 1 && !is_settled {
            (matter, inside) = inside.iter().partition(|&&file| self.is_matter(file));
            self.drop_apparatus(&mut inside, group.texture);
            twins = self.drop_twins(&mut inside, list.as_ref().map(|(_, places)| places));
        }
        let mut slots = self.slots(&inside);
        if !is_settled
            && !self.sort_by_own_evidence(&mut slots)
            && let Some((list, places)) = list
        {
            slots.sort_by_key(|slot| places.get(&slot.files[0]).copied().unwrap_or(usize::MAX));
            origin = if origin == Origin::Folder { Origin::List(list) } else { origin };
        }
        let mut members: Vec<Member> = slots.into_iter().flat_map(|it| self.members(it)).collect();
        let front = matter.partition_point(|&file| Some(&file) < inside.first());
        let of_matter = |&file: &FileIndex| Member { file, share: Share::Nothing };
        members.splice(..0, matter[..front].iter().map(of_matter));
        members.extend(matter[front..].iter().map(of_matter));
        Set { path: group.path.to_owned(), title: None, origin, members, twins }
    }

    fn chapter_folder(&self, file: FileIndex) -> Option<&'a str> {
        let is_any = !self.chapter_folders.is_empty();
        let folder = is_any.then(|| without_scenes(folder_of(self.files.path(file))))?;
        self.chapter_folders.contains(folder).then_some(folder)
    }

    fn is_matter(&self, file: FileIndex) -> bool {
        self.chapter_folder(file).is_none()
            && !self.files.is_declared(file)
            && is_matter(self.files, file, None)
    }

    /// Drops the notes, plans and reviews that lie among the chapters. An outline that stands in
    /// for a chapter, and is named as the chapters are, stays.
    fn drop_apparatus(&mut self, inside: &mut Vec<FileIndex>, texture: Texture) {
        let files = &*self.files;
        let is_story = |file: FileIndex| files.texture(file) == Texture::Narrative;
        let is_unnumbered = |file: FileIndex| {
            self.place(file) == (None, None, None) && names::in_run(files.stem(file)).is_none()
        };
        let unnumbered = inside.iter().filter(|&&file| is_unnumbered(file)).count();
        if texture != Texture::Narrative || unnumbered == 0 && inside.iter().all(|&it| is_story(it))
        {
            return;
        }
        let prefix = |file: FileIndex| {
            let stem = files.stem(file);
            stem.find(|c: char| c.is_numeric() || c == '第').map(|at| &stem[..at])
        };
        let told = || inside.iter().copied().filter(|&file| is_story(file));
        let prefixes: HashSet<_> = told().filter_map(prefix).collect();
        let places: HashSet<_> = told().map(|file| self.place(file)).collect();
        let is_apparatus = |&file: &FileIndex| {
            let is_named = || Cues::of(files.stem(file)).intersects(Cues::APPARATUS);
            let is_taken =
                self.place(file) != (None, None, None) && places.contains(&self.place(file));
            match files.texture(file) {
                _ if files.is_declared(file) => false,
                // Notes on a story are full of its people, and may read like it.
                Texture::Narrative => {
                    unnumbered * 5 <= inside.len()
                        && is_unnumbered(file)
                        && is_named()
                        && !is_extra(files, file)
                }
                Texture::Unclear => {
                    is_taken && is_named()
                        || names::is_about_folder(files.stem(file))
                        || !files.facts(file).listed.is_empty()
                }
                Texture::Exposition => is_named(),
                Texture::Lists => {
                    is_taken
                        || is_named()
                        || self.chapter_folder(file).is_none()
                            && (files.number(file) == Some(0)
                                || !prefix(file).is_some_and(|own| prefixes.contains(own)))
                }
            }
        };
        let dropped: Vec<FileIndex>;
        (dropped, *inside) = inside.iter().copied().partition(is_apparatus);
        dropped.into_iter().for_each(|file| roles::settle_apparatus(self.files, file));
    }

    /// The place in the book that a file claims: its chapter's folder, or its volume and number.
    fn place(&self, file: FileIndex) -> (Option<&'a str>, Option<u32>, Option<u32>) {
        match (self.chapter_folder(file), self.files.label(file)) {
            (None, Some(label)) if label.number.is_some() => (None, label.volume, label.number),
            (folder, _) => (folder, None, None),
        }
    }

    /// Keeps one of the files that hold the same chapter, and returns how many it dropped.
    fn drop_twins(
        &mut self,
        inside: &mut Vec<FileIndex>,
        listed: Option<&HashMap<FileIndex, usize>>,
    ) -> usize {
        let mut claims: IndexMap<_, Vec<FileIndex>, foldhash::fast::RandomState> =
            IndexMap::default();
        for &file in inside.iter() {
            let mut place = self.place(file);
            // Files of several chapters each may be volumes, which all start at 1.
            if self.files.chapters(file) > 1 && place.1.is_none() {
                place.1 = names::volume_of_folder(self.files.stem(file));
            }
            let name = (place == (None, None, None)).then(|| {
                (folder_of(self.files.path(file)), without_variant(self.files.stem(file)))
            });
            claims.entry((place, name)).or_default().push(file);
        }
        let mut dropped = 0;
        for mut rivals in claims.into_values().filter(|rivals| rivals.len() > 1) {
            let is_listed =
                |file: FileIndex| listed.is_some_and(|listed| listed.contains_key(&file));
            let is_wanted = |file: FileIndex| self.files.is_declared(file) || is_listed(file);
            let wanted: HashSet<FileIndex> =
                rivals.iter().copied().filter(|&it| is_wanted(it)).collect();
            let is_listed = |file: FileIndex| wanted.contains(&file);
            rivals
                .sort_by_cached_key(|&file| std::cmp::Reverse((is_listed(file), self.merit(file))));
            let mut kept: Vec<FileIndex> = Vec::new();
            for file in rivals {
                let extra = |kept: FileIndex| {
                    Cues::of(self.files.stem(file)) - Cues::of(self.files.stem(kept))
                };
                let mut earlier = kept.iter().copied().take(MOST_TWINS);
                if earlier.clone().any(|kept| self.is_about(file, kept, extra(kept))) {
                    roles::settle_apparatus(self.files, file);
                } else if let Some(twin) = earlier.find(|&kept| {
                    !(is_listed(kept) && is_listed(file)) && self.are_twins(kept, file)
                }) {
                    self.files.settle(file, Role::Copy, Reason::TwinOf(twin));
                    dropped += 1;
                } else {
                    kept.push(file);
                }
            }
        }
        inside.retain(|&file| self.files.roles[file].is_none());
        dropped
    }

    /// Whether `file` is named as a summary or a review of `chapter`, whose place it claims.
    fn is_about(&self, file: FileIndex, chapter: FileIndex, extra: Cues) -> bool {
        let stem = self.files.stem(file);
        extra.intersects(Cues::APPARATUS)
            && (!Cues::of_label(stem).is_empty()
                || stem.contains(self.files.stem(chapter))
                || self.files.length(file) * 3 < self.files.length(chapter))
    }

    /// Orders the states of one chapter: the best last.
    fn merit(&self, file: FileIndex) -> impl Ord + use<> {
        let (path, stem) = (self.files.path(file), self.files.stem(file));
        let cues = Cues::of(stem) | Cues::of_label(name_of(folder_of(path)));
        let version = stem.rsplit(['v', 'V']).next().and_then(arabic).map(|(version, _)| version);
        (
            !cues.intersects(Cues::APPARATUS),
            !cues.intersects(Cues::DISCARDED | Cues::TRANSLATED),
            ["md", "tex", "org"].contains(&extension_of(path)),
            cues.contains(Cues::REVISED),
            version.filter(|_| cues.contains(Cues::VERSION)).unwrap_or(1),
            !cues.contains(Cues::DRAFT),
            self.files.chapters(file) == 1,
            // `ch3.md` before `ch3 (1).md`, and of equal names the later: `ch3 draft 2.md`.
            std::cmp::Reverse(stem.len()),
            file,
        )
    }

    fn are_twins(&self, a: FileIndex, b: FileIndex) -> bool {
        let stems = [a, b].map(|file| self.files.stem(file));
        if self.files.facts(a).shares_text_with(self.files.facts(b)) {
            return true;
        }
        let folders = [a, b].map(|file| folder_of(self.files.path(file)));
        let parts = [a, b].map(|file| names::part_mark(&self.files.entries[file]));
        let bare = stems.map(without_variant);
        // A title may end in `中` by chance, so names that agree outweigh it.
        let are_namesakes = bare[0] == bare[1] && !bare[0].is_empty();
        if folders[0] != folders[1] || parts[0] != parts[1] && !are_namesakes {
            return false;
        }
        let cues = stems.map(|stem| Cues::of(stem) & Cues::VARIANT);
        let sorting = stems.map(|stem| arabic(stem).map(|(number, _)| number));
        bare[0] == bare[1]
            || self.chapter_folder(a).is_none()
                && cues[0] != cues[1]
                && (sorting[0] == sorting[1] || sorting.contains(&None))
    }

    fn slots(&self, inside: &[FileIndex]) -> Vec<Slot<'a>> {
        let mut slots: Vec<Slot> = Vec::with_capacity(inside.len());
        for &file in inside {
            let (folder, label) = (self.chapter_folder(file), self.files.label(file));
            let (number, volume) = match label {
                Some(label) => (label.number, label.volume),
                None => {
                    let place = names::in_run(self.files.stem(file)).map(|(_, place)| place);
                    let volume = names::volume_of_path(self.files.path(file));
                    (place.map(|it| it.number), volume.or(place.and_then(|it| it.volume)))
                }
            };
            let is_next_scene = |last: &Slot| match folder {
                None if self.files.entries[file].preset.kind.is_some() => false,
                Some(_) => last.folder == folder,
                None => {
                    number.is_some()
                        && (last.number, last.volume) == (number, volume)
                        && Cues::of(self.files.stem(file)).contains(Cues::SCENE)
                }
            };
            match slots.last_mut().filter(|last| is_next_scene(last)) {
                Some(last) => last.files.push(file),
                None => {
                    let named = folder.and_then(|folder| names::of_chapter_folder(name_of(folder)));
                    let number = named.map_or(number, |name| name.number);
                    let volume = volume.or_else(|| names::volume_of_path(folder?));
                    slots.push(Slot { files: vec![file], folder, number, volume });
                }
            }
        }
        slots
    }

    /// Sorts by what the files state, and says whether that settles the order.
    fn sort_by_own_evidence(&self, slots: &mut Vec<Slot<'a>>) -> bool {
        let files = &*self.files;
        let path = |slot: &Slot<'a>| slot.folder.unwrap_or(files.path(slot.files[0]));
        let stated = || slots.iter().map(|slot| files.facts(slot.files[0]).order);
        if stated().all(|order| order.is_some()) && stated().all_unique() {
            slots.sort_by_key(|slot| files.facts(slot.files[0]).order);
            return true;
        }
        let is_one_folder = slots.iter().map(|slot| folder_of(path(slot))).all_equal();
        let names = || slots.iter().map(|slot| name_of(path(slot)));
        let counted = || names().map(names::counted);
        let count_up = || {
            counted().map(|it| it.map(|(prefix, _)| prefix)).all_equal()
                && counted().flatten().unique().count() == slots.len()
        };
        // Then the names are in the author's order, whatever a heading says.
        if is_one_folder && (names().all(|name| arabic(name).is_some()) || count_up()) {
            return true;
        }
        let numbered = || slots.iter().filter(|slot| slot.number.is_some());
        let is_distinct = |in_volume: bool| {
            let key = |slot: &Slot| (slot.volume.filter(|_| in_volume), slot.number);
            let part = |slot: &Slot| names::part_mark(&files.entries[slot.files[0]]);
            numbered().map(key).all_unique()
                || numbered().map(|it| (key(it), part(it))).all_unique()
        };
        let by_number = is_distinct(false);
        let by_volume =
            !by_number && numbered().all(|slot| slot.volume.is_some()) && is_distinct(true);
        let is_settled = (by_number || by_volume) && numbered().count() * 2 > slots.len();
        // A chapter with no number stays behind the one that its name puts it behind.
        let mut last = (None, None);
        let keyed = slots.drain(..).map(|slot| {
            let own = path(&slot);
            let cues = match slot.number {
                Some(_) if is_one_folder => Cues::empty(),
                _ if slot.volume.is_some() && !is_one_folder => Cues::empty(),
                Some(_) => Cues::of_label(name_of(folder_of(own))),
                None => {
                    Cues::of(name_of(own))
                        | Cues::of(&files.entries[slot.files[0]].title)
                        | Cues::of_label(name_of(folder_of(own)))
                }
            };
            let rank =
                i8::from(cues.contains(Cues::CLOSING)) - i8::from(cues.contains(Cues::OPENING));
            if is_settled && slot.number.is_some() {
                last = (slot.volume.filter(|_| by_volume), slot.number);
            }
            ((rank, if rank == 0 { last } else { (None, None) }), slot)
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by_key(|(key, _)| *key);
        slots.extend(keyed.into_iter().map(|(_, slot)| slot));
        is_settled
    }

    fn members(&self, slot: Slot) -> impl Iterator<Item = Member> + use<> {
        let Slot { files, folder, number, volume } = slot;
        let entry = &self.files.entries[files[0]];
        let opening = |title: &str, prologue| {
            Share::Opening(Box::new(Heading::new(title, number, volume, prologue)))
        };
        let mut first = Some(match folder.map(name_of) {
            None if entry.first_chapter.is_some() => Share::Chapters,
            None => opening(&entry.title, false),
            Some(_) if number.is_some() && names::number_of(&entry.title) == number => {
                opening(&entry.title, number == Some(0))
            }
            Some(name) => {
                opening(name, names::of_chapter_folder(name).is_some_and(|name| name.prologue))
            }
        });
        files
            .into_iter()
            .map(move |file| Member { file, share: first.take().unwrap_or(Share::Scene) })
    }
}

/// Whether a file is front or back matter, or the page that opens a part. A manifest may give it
/// another `title`.
pub(crate) fn is_matter(files: &Files, file: FileIndex, title: Option<&str>) -> bool {
    /// A part's own page is shorter than this.
    const MOST_PAGE_BYTES: u64 = 1500;
    let names = [title.unwrap_or(&files.entries[file].title), files.stem(file)];
    // Most files are numbered chapters, and the name of one starts with that number.
    let is_long = files.length(file) > MOST_PAGE_BYTES;
    if files.chapters(file) > 1
        || is_long && files.number(file) > Some(0) && files.texture(file) == Texture::Narrative
        || names.into_iter().any(|name| names::number_of(name).is_some())
    {
        return false;
    }
    names.into_iter().any(|name| names::is_matter(name) || !is_long && names::is_part(name))
        || files.length(file) == 0 && files.number(file).is_none()
}
