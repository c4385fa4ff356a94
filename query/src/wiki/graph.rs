//! The notes of a vault and who mentions whom, kept in step with the index file by file.
//!
//! Links are filed under the name that they end in and resolved when asked for. So a note that
//! comes, goes or changes costs its own links, even though it may redirect those of others.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use inkdex_storage::{
    Catalog, Dialect, FileDetail, LinkKind, Note, Resolver, Snapshot, Stamp, link_key,
};

use crate::QueryError;

#[derive(Clone, Debug)]
pub struct Node {
    pub title: String,
    pub stamp: Stamp,
    pub note: Note,
}

#[derive(Default)]
pub struct Graph {
    catalog: Arc<Catalog>,
    nodes: HashMap<Arc<str>, Node>,
    mentions: HashMap<String, BTreeSet<Arc<str>>>,
    resolver: Resolver,
    /// Paths that were set ahead of the index.
    ahead: BTreeSet<String>,
}

impl Graph {
    /// Whether these are what it last followed.
    pub fn stands_on(&self, snapshot: &Snapshot, declared: Option<Dialect>) -> bool {
        self.catalog.version() == snapshot.version() && self.resolver.declared == declared
    }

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
        let changed: Vec<(&str, Option<usize>)> = if old.version().0 == snapshot.version().0 {
            let paths = old.differences(snapshot).chain(ahead.iter().map(String::as_str));
            paths.map(|path| (path, snapshot.find(path))).collect()
        } else {
            // Ids mean nothing from one build of the index to the next.
            *self = Self::default();
            self.nodes.reserve(snapshot.files().len());
            snapshot.files().iter().enumerate().map(|(at, file)| (&*file.path, Some(at))).collect()
        };
        let mut nodes = Vec::with_capacity(changed.len());
        for (path, found) in changed {
            let file = found.map(|at| &snapshot.files()[at]).filter(|file| !file.skipped);
            let detail: Option<FileDetail> =
                file.map(|file| snapshot.uncached_detail(file)).transpose()?;
            let note = file.zip(detail.and_then(|detail| detail.note));
            nodes.push((
                path,
                note.map(|(file, note)| Node {
                    title: file.title.clone(),
                    stamp: file.stamp,
                    note,
                }),
            ));
        }
        nodes.into_iter().for_each(|(path, node)| self.set(path, node));
        self.catalog = snapshot.catalog().clone();
        self.ahead.clear();
        self.resolver.declared = declared;
        Ok(())
    }

    /// Takes in a note that the index has yet to read, until the next [`Self::follow`].
    pub fn set_ahead(&mut self, path: &str, node: Option<Node>) {
        self.ahead.insert(path.to_owned());
        self.set(path, node);
    }

    pub fn resolver(&self) -> &Resolver {
        &self.resolver
    }

    pub fn get(&self, path: &str) -> Option<&Node> {
        self.nodes.get(path)
    }

    /// In no order.
    pub fn nodes(&self) -> &HashMap<Arc<str>, Node> {
        &self.nodes
    }

    /// The notes of the revision last followed, in reading order.
    pub fn in_order(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.catalog.files().iter().filter_map(|file| Some((&*file.path, self.get(&file.path)?)))
    }

    /// The notes with a link that ends in the name of `path`, wherever that link leads.
    pub fn mentioning(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.mentions.get(&link_key(path)).into_iter().flatten().map(|path| &**path)
    }

    fn set(&mut self, path: &str, node: Option<Node>) {
        if let Some((path, old)) = self.nodes.remove_entry(path) {
            self.resolver.remove(&path, &old.title, &old.note);
            for name in names_in(&old.note) {
                if self
                    .mentions
                    .get_mut(&name)
                    .is_some_and(|notes| notes.remove(&path) && notes.is_empty())
                {
                    self.mentions.remove(&name);
                }
            }
        }
        if let Some(node) = node {
            let path: Arc<str> = path.into();
            self.resolver.insert(&path, &node.title, &node.note);
            for name in names_in(&node.note) {
                self.mentions.entry(name).or_default().insert(path.clone());
            }
            self.nodes.insert(path, node);
        }
    }
}

/// Both sides of a pipe, since which is the target depends on the rest of the vault.
fn names_in(note: &Note) -> impl Iterator<Item = String> {
    note.links.iter().flat_map(|link| {
        let is_piped = link.kind == LinkKind::Wiki && link.label.is_some();
        let dialects =
            std::iter::once(Dialect::Obsidian).chain(is_piped.then_some(Dialect::Dendron));
        dialects.map(|dialect| link_key(link.address(dialect).target))
    })
}
