//! Takes a revision's files through the steps of the layout, the strongest evidence first.

use foldhash::{HashMap, HashSet};
use inkdex_storage::{DocumentKind, FileIndex};
use inkdex_text::paths::{and_above, covers, folder_of, stem_of};

use itertools::Itertools;

use crate::arrange::Arranger;
use crate::books::Standing;
use crate::cues::Cues;
use crate::files::Files;
use crate::gather::{Gathered, Group, gather};
use crate::lists::Lists;
use crate::rivals::{self, Profile};
use crate::role::Reason;
use crate::set::{Origin, Set, texture_of};
use crate::texture::Texture;
use crate::{Role, Shape, manifests, names, roles};

/// A work with more unrelated stories than this is a library, whatever else it holds.
const MOST_STORIES: usize = 12;
/// A set is compared with this many of the sets that are known to hold one book.
const MOST_COMPARED: usize = 6;

/// What the files amount to.
pub(crate) struct Decision {
    pub shape: Shape,
    /// In the order of their first files.
    pub books: Vec<(Set, Standing)>,
    /// The files that a manifest names as sheets.
    pub sheets: Vec<(FileIndex, DocumentKind)>,
    /// The titles that a manifest gives to files.
    pub titles: Vec<(FileIndex, String)>,
}

pub(crate) fn decide(files: &mut Files) -> Decision {
    let lists = Lists::new(files);
    let manifests::Manifests { mut sets, sheets, titles } = manifests::read(files, &lists);
    let listed: HashSet<FileIndex> = sets.iter().flat_map(Set::files).collect();
    let Gathered { mut groups, chapter_folders } =
        gather(files, |file| files.roles[file].is_none() && !listed.contains(&file));
    gather_named(files, &sets, &listed, &mut groups);
    let shape = shape(files, &sets, &groups);
    let is_project = shape == Shape::Project;
    if shape == Shape::Vault {
        // The pages that a site's manifest lists are still a wiki's notes.
        sets.clear();
    }
    if is_project {
        groups.retain(|group| !drop_group(files, &sets, group));
    }
    let mut arranger =
        Arranger { files, chapter_folders: &chapter_folders, lists: &lists, is_project };
    sets.extend(groups.into_iter().map(|group| arranger.arrange(group)));
    sets.retain(|set| set.chapters(files) > 0);
    sets.sort_by_key(|set| set.files().min());
    // A book is chosen by its path, so each needs its own.
    let mut paths = HashSet::default();
    for set in sets.iter_mut().filter(|set| !paths.insert(set.path.clone())) {
        set.path = files.path(set.members[0].file).to_owned();
    }
    let standings = match is_project {
        true => choose(files, &sets),
        false => vec![Standing::Current; sets.len()],
    };
    Decision { shape, books: sets.into_iter().zip(standings).collect(), sheets, titles }
}

/// Makes a group of all the text under each path that `manuscript` names, unless it is one already.
fn gather_named<'a>(
    files: &Files<'a>,
    sets: &[Set],
    listed: &HashSet<FileIndex>,
    groups: &mut Vec<Group<'a>>,
) {
    for path in files.indexes().filter_map(|file| files.named_book(file)).dedup().unique() {
        if sets.iter().any(|set| set.path == path) || groups.iter().any(|group| group.path == path)
        {
            continue;
        }
        let is_text = |&file: &FileIndex| {
            files.named_book(file) == Some(path)
                && files.roles[file].is_none()
                && !files.entries[file].skipped
                && !listed.contains(&file)
        };
        let inside: Vec<FileIndex> = files.under(path).filter(is_text).collect();
        groups
            .iter_mut()
            .for_each(|it| it.files.retain(|file| inside.binary_search(file).is_err()));
        groups.push(Group {
            path,
            texture: texture_of(files, inside.iter().copied()),
            files: inside,
        });
        groups.retain(|group| !group.files.is_empty());
    }
}

fn shape(files: &Files, sets: &[Set], groups: &[Group]) -> Shape {
    let is_told = |group: &&Group| {
        let names = || group.path.split('/');
        let is_called = group.texture != Texture::Lists && names().any(names::means_chapters);
        (group.texture == Texture::Narrative || is_called)
            && !files.facts(group.files[0]).is_wiki_page
    };
    let is_own = |group: &&&Group| {
        !folder_of(group.path)
            .split('/')
            .any(|name| Cues::of_label(name).intersects(Cues::REFERENCE | Cues::DISCARDED))
    };
    let is_preset = |group: &Group| files.entries[group.files[0]].preset.kind.is_some();
    if files
        .entries
        .iter()
        .any(|entry| entry.preset.role.is_some() || entry.preset.named_book.is_some())
    {
        return Shape::Project;
    }
    let wiki_notes = files.indexes().filter(|&file| files.is_wiki_note(file)).count();
    let is_wiki = wiki_notes * 2 > files.entries.len();
    let is_in_vault = |set: &Set| {
        matches!(set.origin, Origin::Manifest(file)
            if files.facts(file).manifest.as_ref().is_some_and(|it| it.is_in_vault))
    };
    let stated = sets.iter().filter(|set| {
        !is_wiki || is_in_vault(set) || texture_of(files, set.files()) == Texture::Narrative
    });
    let stated = stated.count() + groups.iter().filter(|group| is_preset(group)).count();
    let told: Vec<&Group> = groups.iter().filter(is_told).collect();
    if stated == 0 && told.is_empty() {
        let in_books: usize = groups.iter().map(|group| group.files.len()).sum();
        return if is_wiki || in_books * 10 <= files.entries.len() {
            Shape::Vault
        } else {
            Shape::Library
        };
    }
    let mut stories: Vec<Vec<u16>> = Vec::new();
    for group in told.iter().filter(is_own) {
        let people = rivals::people(files, group.files.iter().copied());
        if !stories.iter().any(|story| rivals::are_same_people(story, &people)) {
            stories.push(people);
        }
        if stories.len() > MOST_STORIES {
            return Shape::Library;
        }
    }
    let are_files =
        stated == 0 && told.iter().all(|group| group.path == files.path(group.files[0]));
    let has_sheets = files.entries.iter().any(|entry| {
        entry.count_of(DocumentKind::Chapter) + entry.count_of(DocumentKind::Document)
            < entry.document_count()
    });
    let has_variants = || {
        told.iter().any(|it| {
            it.path
                .split('/')
                .any(|name| Cues::of(stem_of(name)).intersects(Cues::VERSION | Cues::DRAFT))
        })
    };
    match stories.len() {
        0 if are_files && !has_sheets && told.len() > 1 => Shape::Library,
        2 | 3 if are_files && !has_sheets && !has_variants() => Shape::Library,
        4.. if are_files => Shape::Library,
        _ => Shape::Project,
    }
}

/// Settles the files of a group that tells no story, or that a manifest leaves out, and says so.
fn drop_group(files: &mut Files, sets: &[Set], group: &Group) -> bool {
    let first = group.files[0];
    if files.is_declared(first)
        || files.named_book(first) == Some(group.path)
        || files.entries[first].preset.kind.is_some()
    {
        return false;
    }
    let is_among = |set: &&Set| set.files().any(|file| folder_of(files.path(file)) == group.path);
    let manifest = sets.iter().filter(is_among).find_map(|set| match set.origin {
        Origin::Manifest(file) => Some(file),
        _ => None,
    });
    let cues = || group.path.split('/').chain([files.stem(first)]).map(Cues::of).collect::<Cues>();
    let is_apparatus = match group.texture {
        Texture::Narrative => {
            group.files.iter().all(|&file| names::is_apparatus(files.stem(file)))
                && !group.path.split('/').any(names::means_chapters)
        }
        Texture::Unclear => cues().intersects(Cues::APPARATUS),
        // A book of essays may lie beside a novel, but not in one file with no chapter numbered.
        Texture::Exposition => {
            cues().intersects(Cues::APPARATUS | Cues::REFERENCE)
                || !group.path.split('/').any(names::means_chapters)
        }
        Texture::Lists => true,
    };
    for &file in &group.files {
        match manifest {
            Some(manifest) if files.texture(file) == Texture::Narrative => {
                files.settle(file, Role::Copy, Reason::NotListedIn(manifest));
            }
            _ if is_apparatus || manifest.is_some() => roles::settle_apparatus(files, file),
            _ => {}
        }
    }
    is_apparatus || manifest.is_some()
}

/// Chooses the current books among `sets`, and settles the role of every file.
fn choose(files: &mut Files, sets: &[Set]) -> Vec<Standing> {
    let profiles: Vec<Profile> = sets.iter().map(|set| Profile::new(files, set)).collect();
    let mut by_size: Vec<usize> = (0..sets.len()).collect();
    by_size.sort_by_key(|&set| {
        (
            sets[set].origin != Origin::Setting,
            profiles[set].is_file(),
            std::cmp::Reverse(profiles[set].length),
        )
    });
    // Each holds the sets of one book, each with why it is taken for the same book.
    let mut families: Vec<Vec<(usize, &'static str)>> = Vec::new();
    for set in by_size {
        let matches =
            families.iter().enumerate().take(MOST_STORIES * 4).filter_map(|(family, known)| {
                let mut known = known.iter().take(MOST_COMPARED);
                Some((
                    family,
                    known.find_map(|&(other, _)| profiles[set].same_book(&profiles[other]))?,
                ))
            });
        match matches.min_by_key(|&(_, why)| why != rivals::SAME_TEXT) {
            Some((family, why)) => families[family].push((set, why)),
            None => families.push(vec![(set, "")]),
        }
    }
    let mut standings = vec![Standing::Current; sets.len()];
    while let Some(family) = families.pop() {
        let rivals: Vec<_> = family.iter().map(|it| &profiles[it.0]).collect();
        let (best, advantages) = rivals::choose(&rivals);
        let (of, mut others) = (family[best].0, Vec::new());
        for (&(set, known), advantage) in family.iter().zip(advantages).filter(|it| it.0.0 != of) {
            match profiles[set].same_book(&profiles[of]) {
                // One file may hold a whole series, whose books are still no rivals of each other.
                None if !profiles[set].is_file()
                    && !profiles[set].cues.intersects(Cues::VARIANT)
                    || sets[set].origin == Origin::Setting =>
                {
                    others.push((set, known))
                }
                shared => {
                    let shared =
                        shared.unwrap_or(if known.is_empty() { family[best].1 } else { known });
                    standings[set] = Standing::Rival { of, shared, advantage };
                }
            }
        }
        families.extend(Some(others).filter(|others| others.len() > 1));
    }
    set_aside(&profiles, &mut standings);

    let (mut homes, mut copies) = (HashSet::default(), HashMap::default());
    for (index, (profile, standing)) in profiles.iter().zip(&standings).enumerate() {
        let (set, book) = (profile.set, index as u32);
        let role = match standing {
            Standing::Current => {
                homes.extend(and_above(&set.path));
                continue;
            }
            _ if profile.cues.contains(Cues::DISCARDED) => Role::Copy,
            Standing::Aside => {
                roles::suggested(profile.cues - Cues::REFERENCE).unwrap_or_else(|| {
                    let mut books =
                        profiles.iter().zip(&standings).filter(|it| *it.1 == Standing::Current);
                    let is_draft =
                        !profile.is_loose() && books.any(|(book, _)| book.shares_people(profile));
                    if is_draft { Role::Copy } else { Role::Notes }
                })
            }
            Standing::Rival { of, .. } => {
                let is_sketch =
                    profile.is_sketch_of(&profiles[*of]) && !profile.cues.intersects(Cues::VARIANT);
                let role = if is_sketch { Role::Notes } else { Role::Copy };
                roles::suggested(profile.cues - Cues::REFERENCE).unwrap_or(role)
            }
        };
        copies.extend((role == Role::Copy).then_some((&*set.path, book)));
        set.files().for_each(|file| files.settle(file, role, Reason::Rival(book)));
    }
    let current = || {
        profiles
            .iter()
            .zip(0..)
            .filter(|(_, index)| standings[*index as usize] == Standing::Current)
    };
    for file in current().flat_map(|(profile, _)| profile.set.files()) {
        files.settle(file, Role::Manuscript, Reason::Chapter);
    }
    roles::settle_rest(files, &homes, &copies, |files, file| {
        current().find(|(profile, _)| profile.holds(files.facts(file).sentences())).map(|it| it.1)
    });
    standings
}

/// Sets aside what lies in a project without being one of its books: a source, a sample, a scrap.
fn set_aside(profiles: &[Profile], standings: &mut [Standing]) {
    let is_marked = |it: &Profile| {
        it.set.path.split('/').any(|name| {
            Cues::of_label(stem_of(name))
                .intersects(Cues::DISCARDED | Cues::REFERENCE | Cues::APPARATUS)
        })
    };
    let current = (0..profiles.len()).filter(|&set| standings[set] == Standing::Current);
    let merit = |&set: &usize| {
        let it = &profiles[set];
        (
            it.set.origin == Origin::Setting,
            !is_marked(it),
            it.set.is_stated(),
            !it.is_loose(),
            it.length,
        )
    };
    let Some(main) = current.clone().max_by_key(merit) else { return };
    let aside = current.filter(|&set| set != main).filter(|&set| {
        let (it, main) = (&profiles[set], &profiles[main]);
        let is_inside = covers(folder_of(&main.set.path), &it.set.path);
        let is_tiny = it.length * 20 < main.length;
        let is_astray = it.first_number != Some(1) && it.length < main.length;
        let is_scrap = (it.chapters <= 2 && (is_tiny || is_astray)
            || is_tiny && it.is_file() && it.is_sketch_of(main))
            && !it
                .set
                .path
                .split('/')
                .any(|name| names::is_numbered_book(name) || names::means_chapters(name));
        match it.set.origin {
            Origin::Setting => false,
            _ if main.set.origin == Origin::Setting || is_marked(it) && !is_marked(main) => true,
            _ if it.set.is_stated() => {
                it.texture != Texture::Narrative
                    && main.texture == Texture::Narrative
                    && ![Origin::Preset, main.set.origin].contains(&it.set.origin)
            }
            _ => is_inside && (it.is_loose() && !main.is_loose() || is_scrap),
        }
    });
    aside.collect::<Vec<_>>().into_iter().for_each(|set| standings[set] = Standing::Aside);
}
