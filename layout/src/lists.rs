//! Plain lists of files: a contents page, a table of chapters. One orders chapters whose own
//! numbers do not, and says which of two states of a chapter counts.

use foldhash::HashMap;
use inkdex_storage::FileIndex;
use inkdex_text::paths::{folder_of, join, name_key, name_of, stem_of};
use itertools::Itertools;

use crate::files::Files;
use crate::names;

/// Finds the file that a list or a manifest means.
pub(crate) struct Finder<'a, 'b> {
    files: &'b Files<'a>,
    /// By the key of their stems.
    by_stem: std::cell::OnceCell<HashMap<String, Vec<FileIndex>>>,
}

impl<'a, 'b> Finder<'a, 'b> {
    pub fn new(files: &'b Files<'a>) -> Self {
        Self { files, by_stem: Default::default() }
    }

    /// The file at `path`, which may lack its extension and be in another case.
    pub fn at(&self, path: &str) -> Option<FileIndex> {
        let key = name_key(path);
        let is_meant = |&file: &FileIndex| {
            let own = name_key(self.files.path(file));
            own == key || own.rsplit_once('.').is_some_and(|(bare, _)| bare == key)
        };
        self.files.find(path).or_else(|| self.namesakes(path).find(is_meant))
    }

    fn namesakes(&self, path: &str) -> impl Iterator<Item = FileIndex> {
        let by_stem = self.by_stem.get_or_init(|| {
            let stems = self.files.indexes().map(|file| (name_key(self.files.stem(file)), file));
            stems.into_group_map().into_iter().collect()
        });
        let found = [name_of(path), stem_of(path)].map(|stem| by_stem.get(&name_key(stem)));
        found.into_iter().flatten().flatten().copied().unique()
    }

    /// The file that `written` names in the list `from`: beside it, from the top, or by its name.
    fn named(&self, from: FileIndex, written: &str) -> Option<FileIndex> {
        let beside = join(folder_of(self.files.path(from)), written);
        (self.at(&beside).or_else(|| self.at(&join("", written))))
            .or_else(|| self.namesakes(written).exactly_one().ok())
    }
}

/// Each list's own file, with the files that it names in order.
pub(crate) struct Lists(pub Vec<(FileIndex, Vec<FileIndex>)>);

impl Lists {
    pub fn new(files: &Files) -> Self {
        let finder = Finder::new(files);
        let lists = files.indexes().filter(|&file| !files.facts(file).listed.is_empty());
        let resolve = |list: FileIndex| {
            let named = files.facts(list).listed.iter().filter_map(|it| finder.named(list, it));
            (list, named.unique().collect())
        };
        let mut lists: Vec<_> = lists.map(resolve).collect();
        // Of lists that are equally full, the last wins, and that is a contents page.
        lists.sort_by_key(|&(list, _)| names::is_contents(files.stem(list)));
        Self(lists)
    }

    /// The list that names the most of `some`, ascending files, if that is over half, with the
    /// place that it gives each.
    pub fn best_for(&self, some: &[FileIndex]) -> Option<(FileIndex, HashMap<FileIndex, usize>)> {
        let among = |named: &'_ [FileIndex]| -> Vec<FileIndex> {
            named.iter().copied().filter(|file| some.binary_search(file).is_ok()).collect()
        };
        let long_enough = self.0.iter().filter(|(_, named)| named.len() * 2 > some.len());
        let (list, named) = (long_enough.filter(|_| some.len() > 1))
            .map(|(list, named)| (*list, among(named)))
            .max_by_key(|(_, named)| named.len())?;
        (named.len() * 2 > some.len()).then(|| (list, named.into_iter().zip(0..).collect()))
    }
}
