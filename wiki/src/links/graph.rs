//! The notes of a vault and who mentions whom, kept in step with the index file by file.
//!
//! Links are filed under the name that they end in and resolved when asked for. So a note that
//! comes, goes or changes costs its own links, even though it may redirect those of others.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use inkdex_layout::Layout;
use inkdex_query::QueryError;
use inkdex_storage::{Catalog, FileIndex, LinkKind, Note, Preset, Snapshot, Stamp};
use rayon::prelude::*;

use super::anchors::Anchors;
use crate::filter::Columns;
use crate::links::resolver::{Address, Resolver, link_key};
use crate::settings::Dialect;

/// Fewer notes are taken in sooner than another thread would start.
const MANY_NOTES: usize = 500;

/// What the graph keeps of one note.
#[derive(Clone, Debug)]
pub struct Node {
    pub title: String,
    pub stamp: Stamp,
    pub note: Note,
    /// Whether its file may name others in HTML, comments or queries. The first move finds out.
    pub has_asides: OnceLock<bool>,
    /// Whether the index found a chapter in it or a setting for it, or has yet to read it.
    pub may_be_chapter: bool,
    pub(super) anchors: Anchors,
}

impl Node {
    pub fn new(title: String, stamp: Stamp, note: Note) -> Self {
        Self {
            title,
            stamp,
            note,
            has_asides: OnceLock::new(),
            may_be_chapter: true,
            anchors: Anchors::default(),
        }
    }
}

/// By the name that a link ends in, the notes that have such a link.
type Mentions = HashMap<String, BTreeSet<Arc<str>>>;
type Filed = (Arc<str>, Node);

/// The notes of one revision of a vault, and the links between them.
#[derive(Default)]
pub struct Graph {
    catalog: Arc<Catalog>,
    /// Mostly in the order of their memory, which makes a pass over all of them quick.
    nodes: IndexMap<Arc<str>, Node, foldhash::fast::RandomState>,
    mentions: Mentions,
    resolver: Resolver,
    /// Paths that were set ahead of the index.
    ahead: BTreeSet<String>,
    pub(crate) columns: Columns,
    /// The files that the layout puts in a book, worked out when a write first asks.
    placed: OnceLock<HashSet<Box<str>>>,
}

impl Graph {
    /// Whether this revision and dialect are what it last followed.
    pub fn is_at(&self, snapshot: &Snapshot, declared: Option<Dialect>) -> bool {
        self.catalog.version() == snapshot.version() && self.resolver.declared == declared
    }

    /// The paths that were set ahead of the index.
    pub fn ahead(&self) -> &BTreeSet<String> {
        &self.ahead
    }

    /// Becomes the graph of `snapshot`, reading only the notes that differ.
    pub fn follow(
        &mut self,
        snapshot: &Snapshot,
        declared: Option<Dialect>,
    ) -> Result<(), QueryError> {
        let old = self.catalog.clone();
        let ahead = self.ahead.clone();
        let changed: Vec<(&str, Option<FileIndex>)> = if old.version().0 == snapshot.version().0 {
            let paths: BTreeSet<&str> =
                old.differences(snapshot).chain(ahead.iter().map(String::as_str)).collect();
            paths.into_iter().map(|path| (path, snapshot.find(path))).collect()
        } else {
            // Ids mean nothing from one build of the index to the next.
            *self = Self::default();
            snapshot.numbered_files().map(|(at, file)| (&*file.path, Some(at))).collect()
        };
        let mut new = Vec::with_capacity(changed.len());
        let files = changed.iter().filter_map(|&(_, at)| Some(&snapshot.files()[at?]));
        for file in files.filter(|file| !file.skipped) {
            let node = |note| {
                (
                    Arc::from(&*file.path),
                    Node {
                        may_be_chapter: file.first_chapter.is_some()
                            || file.preset != Preset::default(),
                        ..Node::new(file.title.to_string(), file.stamp, note)
                    },
                )
            };
            new.extend(snapshot.uncached_detail(file)?.note.map(node));
        }
        self.replace(changed.iter().map(|&(path, _)| path), new);
        self.catalog = snapshot.catalog().clone();
        self.ahead.clear();
        self.columns = Columns::default();
        self.placed.take();
        self.resolver.declared = declared;
        Ok(())
    }

    /// Takes in a note that the index has yet to read, until the next [`Self::follow`].
    pub fn set_ahead(&mut self, path: &str, node: Option<Node>) {
        self.ahead.insert(path.to_owned());
        self.replace([path], Vec::from_iter(node.map(|node| (path.into(), node))));
    }

    /// The files of the revision last followed.
    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Whether the index leaves it open that a note is part of a manuscript.
    pub(crate) fn may_be_manuscript(&self, path: &str) -> bool {
        let placed = || {
            let layout = Layout::new(self.catalog.files());
            let files = layout.books().iter().flat_map(|book| &book.files);
            files.map(|&file| self.catalog.files()[file].path.clone()).collect()
        };
        self.get(path).is_none_or(|node| node.may_be_chapter)
            || self.placed.get_or_init(placed).contains(path)
    }

    /// What tells where a link leads.
    pub fn resolver(&self) -> &Resolver {
        &self.resolver
    }

    /// The note at exactly this path.
    pub fn get(&self, path: &str) -> Option<&Node> {
        self.nodes.get(path)
    }

    /// Every note, in no order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (&str, &Node)> + Clone {
        self.nodes.iter().map(|(path, node)| (&**path, node))
    }

    /// As [`Self::nodes`], on all cores.
    pub fn par_nodes(&self) -> impl ParallelIterator<Item = (&str, &Node)> {
        let nodes = (0..self.nodes.len()).into_par_iter().filter_map(|at| self.nodes.get_index(at));
        nodes.map(|(path, node)| (&**path, node))
    }

    /// The notes of the revision last followed, in reading order.
    pub fn in_order(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.catalog.files().iter().filter_map(|file| Some((&*file.path, self.get(&file.path)?)))
    }

    /// The notes with a link that ends in the name of `path`, wherever that link leads.
    pub fn mentioning(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.mentions.get(&link_key(path)).into_iter().flatten().map(|path| &**path)
    }

    /// Drops the notes at `paths`, and takes in `new`, each of which is at one of them.
    fn replace<'a>(&mut self, paths: impl IntoIterator<Item = &'a str>, new: Vec<Filed>) {
        let Self { nodes, mentions, resolver, .. } = self;
        let old: Vec<Filed> =
            paths.into_iter().filter_map(|path| nodes.swap_remove_entry(path)).collect();
        let mut name = || {
            old.iter().for_each(|(path, node)| resolver.remove(path, &node.title, &node.note));
            new.iter().for_each(|(path, node)| resolver.insert(path, &node.title, &node.note));
        };
        let mut link = || refile(mentions, &old, &new);
        if new.len() < MANY_NOTES {
            name();
            link();
        } else {
            rayon::join(name, link);
        }
        nodes.extend(new);
    }
}

fn refile(mentions: &mut Mentions, old: &[Filed], new: &[Filed]) {
    for (path, node) in old {
        for name in names_in(&node.note) {
            if mentions.get_mut(&name).is_some_and(|notes| notes.remove(path) && notes.is_empty()) {
                mentions.remove(&name);
            }
        }
    }
    mentions.reserve(new.len());
    for (path, node) in new {
        for name in names_in(&node.note) {
            mentions.entry(name).or_default().insert(path.clone());
        }
    }
}

/// Both sides of a pipe, since which is the target depends on the rest of the vault.
fn names_in(note: &Note) -> impl Iterator<Item = String> {
    note.links.iter().flat_map(|link| {
        let is_piped = link.kind == LinkKind::Wiki && link.label.is_some();
        let dialects =
            std::iter::once(Dialect::Obsidian).chain(is_piped.then_some(Dialect::Dendron));
        dialects.map(|dialect| link_key(Address::of(link, dialect).target))
    })
}
