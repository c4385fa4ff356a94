//! Tells which sets hold the same book, and chooses one of each.

use inkdex_storage::FileIndex;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use inkdex_text::natural_cmp;
use inkdex_text::paths::{extension_of, folder_of, name_of, stem_of};
use itertools::Itertools;

use crate::cues::{Cues, without_variant};
use crate::files::Files;
use crate::names::{self, means_chapters};
use crate::set::{Origin, Set, Share, texture_of};
use crate::texture::Texture;

/// How many of a set's commonest names stand for its people.
const PEOPLE: usize = 8;
/// The strongest sign that two sets hold one book.
pub(crate) const SAME_TEXT: &str = "the same text";

/// What one set is compared with others by.
pub(crate) struct Profile<'a> {
    pub set: &'a Set,
    pub texture: Texture,
    pub length: u64,
    /// How many different chapters it has.
    pub chapters: u32,
    /// How many further states of those chapters lie among them.
    repeats: u32,
    /// The mean length of its chapters.
    average: u64,
    is_unnumbered: bool,
    pub first_number: Option<u32>,
    /// The cues of the names on its path that say nothing else, and of its own name.
    pub cues: Cues,
    is_export: bool,
    people: Vec<u16>,
    sentences: HashSet<u32>,
    titles: HashSet<u64>,
}

impl<'a> Profile<'a> {
    pub fn new(files: &Files, set: &'a Set) -> Self {
        let title = |file: FileIndex| names::own_title(&files.entries[file].title);
        let first_number = set.members.iter().filter_map(|member| member.number(files)).min();
        let own = if set.origin == Origin::File { stem_of(&set.path) } else { name_of(&set.path) };
        let is_export = |file| ["epub", "docx", "txt"].contains(&extension_of(files.path(file)));
        let claim = |file: FileIndex| {
            let label = files.label(file).filter(|label| label.number.is_some())?;
            Some((folder_of(files.path(file)), label.volume, label.number))
        };
        let is_repeat = |&(a, b): &(FileIndex, FileIndex)| {
            let part = |file: FileIndex| names::part_mark(&files.entries[file]);
            claim(a).is_some() && claim(a) == claim(b) && part(a) == part(b)
        };
        let chapters = set.members.iter().filter(|it| it.share == Share::Chapters);
        let repeats = chapters.map(|it| it.file).tuple_windows().filter(is_repeat).count() as u32;
        let length: u64 = set.files().map(|file| files.length(file)).sum();
        Self {
            set,
            texture: texture_of(files, set.files()),
            length,
            average: length / u64::from(set.chapters(files).max(1)),
            chapters: set.chapters(files).saturating_sub(repeats),
            repeats: repeats + set.twins as u32,
            is_unnumbered: set.files().all(|file| files.facts(file).last_number.is_none()),
            first_number,
            cues: folder_of(&set.path).split('/').map(Cues::of_label).collect::<Cues>()
                | Cues::of(own),
            is_export: set.files().all(is_export),
            people: people(files, set.files()),
            sentences: set.files().flat_map(|file| files.facts(file).sentences()).collect(),
            titles: set
                .files()
                .filter_map(title)
                .map(|it| FixedState::default().hash_one(it))
                .collect(),
        }
    }

    /// Whether it is one file, or a few that each hold many chapters.
    pub fn is_file(&self) -> bool {
        self.set.members.len() == 1 || self.chapters as usize >= 4 * self.set.members.len()
    }

    /// Whether it tells of the people of `other`.
    pub fn shares_people(&self, other: &Self) -> bool {
        are_same_people(&self.people, &other.people)
    }

    /// Whether its chapters are so much shorter than those of `book` that they only sum them up.
    pub fn is_sketch_of(&self, book: &Self) -> bool {
        self.average * 8 < book.average && !self.shares_text(book)
    }

    /// Whether it is one long text that numbers no chapter.
    pub fn is_loose(&self) -> bool {
        self.is_file() && self.is_unnumbered
    }

    /// Whether a quarter of the sentences of one are in the other.
    fn shares_text(&self, other: &Self) -> bool {
        let least = self.sentences.len().min(other.sentences.len());
        let shared = self.sentences.intersection(&other.sentences).count();
        shared >= 2 && shared * 4 >= least
    }

    /// Whether half of some sentences are in this set.
    pub fn holds(&self, sentences: impl Iterator<Item = u32>) -> bool {
        sentences.filter(|hash| self.sentences.contains(hash)).count() >= 4
    }

    fn shares_titles(&self, other: &Self) -> bool {
        let shared = self.titles.intersection(&other.titles).count();
        shared >= 2 && shared * 2 >= self.titles.len().min(other.titles.len())
    }

    /// The names on its path below the folder that it shares with `other`.
    fn own_names(&self, other: &Self) -> Vec<&'a str> {
        let path: &'a str = &self.set.path;
        let shared =
            path.split('/').zip(other.set.path.split('/')).take_while(|(a, b)| a == b).count();
        let mut names: Vec<&str> =
            path.split('/').skip(shared).filter(|it| !it.is_empty()).collect();
        if let Some(last) = names.last_mut().filter(|_| self.set.origin == Origin::File) {
            *last = stem_of(last);
        }
        names
    }

    /// Why the two are states of one book, if they are. Otherwise they are two books.
    pub fn same_book(&self, other: &Self) -> Option<&'static str> {
        let names = [self.own_names(other), other.own_names(self)];
        let is_apart = |names: &Vec<&str>| names.iter().any(|name| names::is_numbered_book(name));
        if self.set.origin == Origin::Setting && other.set.origin == Origin::Setting {
            return None;
        }
        if self.shares_text(other) {
            return Some(SAME_TEXT);
        }
        if self.shares_titles(other) {
            return Some("the same chapter titles");
        }
        let is_marked = |names: &Vec<&str>| {
            names.first().is_some_and(|name| {
                Cues::of_label(name).intersects(Cues::VARIANT | Cues::APPARATUS)
            })
        };
        if names.iter().all(is_apart) && !names.iter().any(is_marked) {
            return None;
        }
        let bare = |names: &Vec<&str>| {
            let mut names = names.iter().map(|it| names::without_language(it).unwrap_or(it));
            without_variant(&names.join(" "))
        };
        let are_variants = names.iter().any(is_marked) || bare(&names[0]) == bare(&names[1]);
        if !self.shares_people(other) {
            let are_known = self.people.len().min(other.people.len()) >= PEOPLE / 2;
            if (self.cues | other.cues).contains(Cues::REFERENCE) {
                return None;
            }
            let is_translation = (self.cues | other.cues).contains(Cues::TRANSLATED)
                || names.iter().flatten().any(|name| names::without_language(name).is_some());
            let is_discarded = (self.cues ^ other.cues).contains(Cues::DISCARDED);
            return (is_translation && !names.iter().any(is_apart)
                || are_variants && (!are_known || is_discarded))
                .then_some("the same place in the project");
        }
        let (short, long) = if self.length < other.length { (self, other) } else { (other, self) };
        let are_parallel = names[0].len() == names[1].len() && self.is_file() == other.is_file();
        let has_variant = |names: &Vec<&str>| {
            names.iter().any(|it| Cues::of(it).intersects(Cues::VARIANT - Cues::OUTPUT))
        };
        let is_piece = short.first_number > Some(1) && short.first_number <= Some(long.chapters)
            || short.length * 8 < long.length
                && (!are_parallel || short.is_file() && short.chapters == 1)
            || short.average * 3 < long.average && !short.is_file();
        let is_whole_in_one =
            long.is_file() != short.is_file() && (self.cues | other.cues).contains(Cues::OUTPUT);
        (are_variants
            || names.iter().any(has_variant)
            || is_whole_in_one
            || is_piece && !names.iter().any(is_apart))
        .then_some("the same people")
    }

    /// Its points against `rivals`, which include it, each with what they are given for.
    fn points(&self, rivals: &[&Self]) -> [(i64, &'static str); 9] {
        let most = rivals.iter().map(|it| it.chapters).max().unwrap_or(1).max(1);
        let mut averages: Vec<u64> =
            rivals.iter().filter(|it| !it.is_unnumbered).map(|it| it.average).collect();
        averages.sort_unstable();
        let usual = averages.get(averages.len() / 2).copied().unwrap_or(0);
        let named: [(Cues, i64); 7] = [
            (Cues::DISCARDED, -45),
            (Cues::APPARATUS | Cues::REFERENCE, -45),
            (Cues::OUTPUT, -20),
            (Cues::TRANSLATED, -25),
            (Cues::DRAFT, -5),
            (Cues::REVISED, 8),
            (Cues::VERSION, 1),
        ];
        let by_name =
            named.iter().filter(|(cue, _)| self.cues.intersects(*cue)).map(|it| it.1).sum::<i64>()
                + 8 * i64::from(self.set.path.split('/').any(means_chapters))
                - i64::from(names::without_language(name_of(&self.set.path)).is_some());
        let numbered = |it: &Self| it.set.path.replace(|c: char| c.is_ascii_digit(), "");
        let is_superseded = rivals.iter().any(|other| {
            numbered(other) == numbered(self)
                && natural_cmp(&other.set.path, &self.set.path).is_gt()
        });
        let stated = match self.set.origin {
            Origin::Setting => (10_000, "inkdex.toml names it"),
            Origin::Preset | Origin::Manifest(_) if !self.cues.contains(Cues::DISCARDED) => {
                (100, "the project's own files name it")
            }
            _ => (0, ""),
        };
        [
            stated,
            (i64::from(30 * self.chapters / most), "it has more chapters"),
            (
                10 * i64::from(self.first_number <= Some(1) && !self.is_loose()),
                "it starts at the first chapter",
            ),
            (20 * i64::from(!self.is_file()), "it keeps the chapters in separate files"),
            (-25 * i64::from(self.average * 3 < usual), "its chapters are written out"),
            (
                -20 * i64::from(self.repeats) / i64::from(self.repeats + self.chapters.max(1)),
                "it holds each chapter once",
            ),
            (-4 * i64::from(self.is_export), "its format is one that is written in"),
            (-12 * i64::from(is_superseded), "its name has the later number"),
            (by_name, "its name suggests the current text"),
        ]
    }
}

/// The index of the best of `rivals`, and for each what the best has over it.
pub(crate) fn choose(rivals: &[&Profile]) -> (usize, Vec<&'static str>) {
    let points: Vec<_> = rivals.iter().map(|rival| rival.points(rivals)).collect();
    let merit = |&index: &usize| {
        let (rival, total) = (rivals[index], points[index].iter().map(|it| it.0).sum::<i64>());
        let depth = rival.set.path.matches('/').count();
        (total, std::cmp::Reverse(depth), rival.length, std::cmp::Reverse(index))
    };
    let best = (0..rivals.len()).max_by_key(merit).unwrap_or(0);
    let advantage = |other: &[(i64, &'static str); 9]| {
        let margins = points[best].iter().zip(other).map(|(own, other)| (own.0 - other.0, own.1));
        let widest = margins.rev().max_by_key(|it| it.0).filter(|it| it.0 > 0);
        widest.map_or("it is nearer the top of the project, or longer", |it| it.1)
    };
    (best, points.iter().map(advantage).collect())
}

/// The commonest names in some files, the commonest first.
pub(crate) fn people(files: &Files, some: impl Iterator<Item = FileIndex>) -> Vec<u16> {
    let mut votes: HashMap<u16, usize> = HashMap::default();
    for (rank, name) in some.flat_map(|file| files.facts(file).people.into_iter().enumerate()) {
        *votes.entry(name).or_default() += PEOPLE - rank;
    }
    let mut people: Vec<u16> = votes.keys().copied().filter(|&name| name != 0).collect();
    people.sort_by_cached_key(|name| (std::cmp::Reverse(votes[name]), *name));
    people.truncate(PEOPLE);
    people
}

/// Whether two lists of [`people`] are of one story: the fewer they share, the nearer the top.
pub(crate) fn are_same_people(a: &[u16], b: &[u16]) -> bool {
    let shared =
        |top: usize| a.iter().take(top).filter(|it| b.iter().take(top).contains(it)).count();
    shared(PEOPLE) >= 3 || shared(PEOPLE) == 2 && shared(3) > 0 || shared(1) == 1
}
