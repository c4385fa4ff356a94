//! Which note a link leads to. Links are stored as written and joined to notes at read time.
//!
//! Invariant: the answers depend on the set of notes alone, not on the order in which they came
//! and went, and adding or removing a note costs that note, not the vault.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use inkdex_formats::is_markdown;
use inkdex_storage::{Link, LinkKind, Note};
use inkdex_text::paths::{
    extension_of, folder_of, join, name_key, name_of, slug, without_markdown_extension,
};

use crate::settings::Dialect;

/// The parts of a link that say where it leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address<'a> {
    /// The syntax of the link, which decides where a target is looked for first.
    pub kind: LinkKind,
    /// The name or path of a file. Empty in a link to a part of the same note.
    pub target: &'a str,
    /// The heading or block, without its `#`.
    pub anchor: Option<&'a str>,
}

impl<'a> Address<'a> {
    /// Where a stored link leads.
    pub fn of(link: &'a Link, dialect: Dialect) -> Self {
        Self { kind: link.kind, target: &link.target, anchor: link.anchor.as_deref() }
            .read_as(dialect, link.label.as_deref())
    }

    /// The address of `[[target]]`.
    pub fn wiki(target: &'a str) -> Self {
        Self { kind: LinkKind::Wiki, target, anchor: None }
    }

    /// This address, or the one that `dialect` keeps in `label`.
    pub fn read_as(self, dialect: Dialect, label: Option<&'a str>) -> Self {
        let Self { kind, target, anchor } = match label.filter(|_| dialect == Dialect::Dendron) {
            None => self,
            Some(label) => match label.split_once('#') {
                Some((target, anchor)) => {
                    Self { anchor: Some(anchor), ..Self::wiki(target.trim()) }
                }
                None => Self::wiki(label),
            },
        };
        let in_vault = target.strip_prefix("dendron://").and_then(|rest| rest.split_once('/'));
        Self { kind, target: in_vault.map_or(target, |(_, name)| name), anchor }
    }

    /// Whether a target that leads to no note is meant for another kind of file. In a wikilink
    /// only known extensions count, since the name of a note may have dots in it.
    pub fn is_attachment(&self) -> bool {
        const EXTENSIONS: &str = "3gp avif base bmp canvas csv docx epub excalidraw flac gif heic \
            html jpeg jpg json m4a mkv mov mp3 mp4 ogg ogv pdf png pptx svg tiff txt wav webm webp xlsx zip";
        match self.kind {
            LinkKind::Wiki => self.target.rsplit_once('.').is_some_and(|(_, extension)| {
                EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
            }),
            _ => {
                let extension = extension_of(self.target);
                extension.len() <= 10
                    && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
                    && extension.contains(char::is_alphabetic)
                    && !is_markdown(self.target)
            }
        }
    }

    /// Whether the target is meant from the folder of the linking note, and from there alone.
    pub fn is_relative(&self) -> bool {
        self.target.starts_with("./") || self.target.starts_with("../")
    }
}

/// What every link to the note at `path` ends in, and so what a link's target can be filed under.
pub fn link_key(path: &str) -> String {
    name_key(without_markdown_extension(name_of(path)))
}

fn path_key(path: &str) -> String {
    name_key(without_markdown_extension(path))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resolved {
    pub path: Arc<str>,
    /// Other notes fit too, so the tie rule chose.
    pub ambiguous: bool,
}

/// What a write that has not happened yet will change in a [`Resolver`].
#[derive(Debug, Default)]
pub struct Renaming {
    /// Stands in for the resolver's own lists.
    by_ending: Paths,
}

/// Each list has the shallowest path first, then goes alphabetically.
type Paths = HashMap<String, Vec<Arc<str>>>;

/// The names of a vault's notes, arranged to tell where a link leads.
#[derive(Debug, Default)]
pub struct Resolver {
    /// `a/b.md` is under `a/b` and `b`.
    by_ending: Paths,
    /// Under the slugs of a note's name, title and aliases.
    by_slug: Paths,
    top_folders: BTreeMap<String, i64>,
    link_folders: BTreeMap<String, i64>,
    outer_folder: OnceLock<Option<String>>,
    /// How much more often a name stands after the pipe of a wikilink than before it.
    after_pipe: HashMap<String, i64>,
    /// The sum of `after_pipe` over the names that notes have.
    dendron_lean: i64,
    /// Overrules what the links suggest.
    pub declared: Option<Dialect>,
}

impl Resolver {
    pub fn insert(&mut self, path: &Arc<str>, title: &str, note: &Note) {
        self.count(path, title, note, 1);
    }

    /// Takes the same arguments as the note's `insert` did.
    pub fn remove(&mut self, path: &Arc<str>, title: &str, note: &Note) {
        self.count(path, title, note, -1);
    }

    pub fn dialect(&self) -> Dialect {
        let seen = if self.dendron_lean > 0 { Dialect::Dendron } else { Dialect::Obsidian };
        self.declared.unwrap_or(seen)
    }

    pub fn resolve(&self, from: &str, address: Address) -> Option<Resolved> {
        self.resolve_after(None, from, address)
    }

    /// A path from the root wins; then one from the linking note's folder, which a Markdown link
    /// tries first; then the shallowest path that ends in the target.
    pub fn resolve_after(
        &self,
        renaming: Option<&Renaming>,
        from: &str,
        address: Address,
    ) -> Option<Resolved> {
        // A link within a note is none to a note that is named like its folder.
        if address.target.is_empty() {
            return None;
        }
        let key = path_key(address.target);
        let written = without_markdown_extension(name_of(address.target));
        let exactly = |key: &str| {
            let candidates = self.ending_in(key, renaming);
            first(candidates, written).filter(|path| depth(path) == depth(key))
        };
        let beside = || exactly(&join(&name_key(folder_of(from)), &key));
        let sure = |path| Resolved { path, ambiguous: false };
        if address.is_relative() {
            return beside().map(sure);
        }
        if let Some(rooted) = key.strip_prefix('/') {
            return exactly(rooted).map(sure);
        }
        if address.kind != LinkKind::Wiki
            && let Some(path) = beside()
        {
            return Some(sure(path));
        }
        match self.ending_in(&key, renaming) {
            [] if key.contains('/') => {
                exactly(key.strip_prefix(self.outer_folder()?)?.strip_prefix('/')?).map(sure)
            }
            [] => None,
            [only] => Some(sure(only.clone())),
            several => exactly(&key).map(sure).or_else(|| {
                let path = beside().or_else(|| first(several, written))?;
                Some(Resolved { path, ambiguous: true })
            }),
        }
    }

    /// The notes whose name, title or alias is `name` but for case, spacing and punctuation.
    /// No link resolves this way: it is for suggestions, and for refusing twins.
    pub fn namesakes(&self, name: &str) -> &[Arc<str>] {
        self.by_slug.get(&slug(without_markdown_extension(name))).map_or(&[], Vec::as_slice)
    }

    /// Where this vault lay in a larger one, if its links start with a folder that it lacks.
    pub fn outer_folder(&self) -> Option<&str> {
        let is_ours = |path: &str| self.top_folders.contains_key(top_name(path));
        let most_used = || {
            let mut uses = BTreeMap::new();
            for (folder, count) in self.link_folders.iter().filter(|(folder, _)| !is_ours(folder)) {
                let mut cuts = folder.match_indices('/').map(|(at, _)| at);
                if let Some(at) = cuts.find(|at| is_ours(&folder[at + 1..])) {
                    *uses.entry(&folder[..at]).or_insert(0) += count;
                }
            }
            uses.into_iter().max_by_key(|&(_, count)| count).map(|(outer, _)| outer.to_owned())
        };
        self.outer_folder.get_or_init(most_used).as_deref()
    }

    /// The change that the going and coming of these files will make.
    pub fn renaming(&self, gone: &[String], new: &[String]) -> Renaming {
        let mut by_ending = Paths::default();
        for (paths, sign) in [(gone, -1), (new, 1)] {
            for path in paths.iter().map(|path| Arc::<str>::from(&**path)) {
                for ending in endings(&path_key(&path)) {
                    let now = || self.ending_in(ending, None).to_vec();
                    place(by_ending.entry(ending.to_owned()).or_insert_with(now), &path, sign);
                }
            }
        }
        Renaming { by_ending }
    }

    fn ending_in<'a>(&'a self, key: &str, renaming: Option<&'a Renaming>) -> &'a [Arc<str>] {
        let renamed = renaming.and_then(|renaming| renaming.by_ending.get(key));
        renamed.or_else(|| self.by_ending.get(key)).map_or(&[], Vec::as_slice)
    }

    fn count(&mut self, path: &Arc<str>, title: &str, note: &Note, sign: i64) {
        let key = path_key(path);
        let name = name_of(&key);
        let was_named = self.by_ending.contains_key(name);
        for ending in endings(&key) {
            file(&mut self.by_ending, ending.to_owned(), path, sign);
        }
        if was_named != self.by_ending.contains_key(name) {
            self.dendron_lean += sign * self.after_pipe.get(name).unwrap_or(&0);
        }
        for name in [name, title].into_iter().chain(note.aliases.iter().map(String::as_str)) {
            file(&mut self.by_slug, slug(name), path, sign);
        }
        let mut folders_changed = false;
        if key.contains('/') {
            folders_changed = tally(&mut self.top_folders, top_name(&key).to_owned(), sign);
        }
        for link in note.links.iter().filter(|link| link.kind == LinkKind::Wiki) {
            let [before, after] =
                [Dialect::Obsidian, Dialect::Dendron].map(|as_| Address::of(link, as_));
            let folder = folder_of(before.target);
            if folder.contains('/') && !folder.starts_with(['.', '/']) {
                tally(&mut self.link_folders, name_key(folder), sign);
                folders_changed = true;
            }
            if link.label.is_some() {
                self.lean(before.target, -sign);
                // A label may happen to name a note; Dendron also shows in its ids and dotted names.
                if note.has_key("id") || after.target.contains('.') {
                    self.lean(after.target, sign);
                }
            }
        }
        if folders_changed {
            self.outer_folder.take();
        }
    }

    fn lean(&mut self, target: &str, by: i64) {
        let name = link_key(target);
        if self.by_ending.contains_key(&name) {
            self.dendron_lean += by;
        }
        *self.after_pipe.entry(name).or_default() += by;
    }
}

fn depth(path: &str) -> usize {
    path.bytes().filter(|&byte| byte == b'/').count()
}

fn top_name(path: &str) -> &str {
    path.split_once('/').map_or(path, |(top, _)| top)
}

fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.split_once('/').map(|(_, rest)| rest))
}

/// The first of `paths`; but of `Port.md` and `port.md` in one folder, the one as `written`.
fn first(paths: &[Arc<str>], written: &str) -> Option<Arc<str>> {
    let head = paths.first()?;
    let mut twins = paths[1..].iter().take_while(|path| folder_of(path) == folder_of(head));
    let spelt = twins.find(|path| without_markdown_extension(name_of(path)) == written);
    Some(spelt.unwrap_or(head).clone())
}

fn place(paths: &mut Vec<Arc<str>>, path: &Arc<str>, sign: i64) {
    match paths.binary_search_by_key(&(depth(path), path), |known| (depth(known), known)) {
        Err(at) if sign > 0 => paths.insert(at, path.clone()),
        Ok(at) if sign < 0 => _ = paths.remove(at),
        _ => {}
    }
}

fn file(table: &mut Paths, key: String, path: &Arc<str>, sign: i64) {
    use std::collections::hash_map::Entry;
    match table.entry(key) {
        Entry::Occupied(mut paths) => {
            place(paths.get_mut(), path, sign);
            if paths.get().is_empty() {
                paths.remove();
            }
        }
        Entry::Vacant(free) if sign > 0 && !free.key().is_empty() => {
            free.insert(vec![path.clone()]);
        }
        Entry::Vacant(_) => {}
    }
}

/// Returns whether the key came or went.
fn tally(counts: &mut BTreeMap<String, i64>, key: String, by: i64) -> bool {
    match counts.get_mut(&key) {
        None => counts.insert(key, by).is_none(),
        Some(count) => {
            *count += by;
            *count == 0 && counts.remove(&key).is_some()
        }
    }
}

#[cfg(test)]
mod tests;
