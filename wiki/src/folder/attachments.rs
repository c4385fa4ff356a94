//! The files of a vault that are not notes, such as images, and the links that lead to them.

use std::sync::{Arc, OnceLock};

use inkdex_formats::is_markdown;
use inkdex_pipeline::is_hidden;
use inkdex_text::paths::{folder_of, join, name_key};
use inkdex_text::{LinkKind, Note};

use crate::folder::Wiki;
use crate::links::graph::Graph;
use crate::links::queries::{LinkFault, LinkState};
use crate::links::resolver::{Address, Resolver};
use crate::rules::obsidian::{Obsidian, Placement};

impl Wiki {
    /// The visible files that are not notes, in order. Links are not followed.
    ///
    /// It uses no thread pool, since workers of one may be waiting for the list.
    pub(crate) fn attachments(&self) -> Vec<String> {
        self.attachments_in("")
    }

    /// Those in one folder.
    pub(crate) fn attachments_in(&self, folder: &str) -> Vec<String> {
        let (mut paths, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            let entries = std::fs::read_dir(self.sources.root.join(&folder)).into_iter().flatten();
            for entry in entries.flatten() {
                let name = entry.file_name();
                let Some(name) = name.to_str().filter(|name| !is_hidden(name)) else { continue };
                match entry.file_type() {
                    Ok(kind) if kind.is_dir() => folders.push(join(&folder, name)),
                    Ok(kind) if kind.is_file() && !is_markdown(name) => {
                        paths.push(join(&folder, name))
                    }
                    _ => {}
                }
            }
        }
        paths.sort_unstable();
        paths
    }
}

/// Finds attachments for one call. The index does not list them, so the vault is walked, but only
/// once, and only for a link that the usual places do not answer.
pub(crate) struct Attachments<'a> {
    wiki: &'a Wiki,
    graph: &'a Graph,
    placement: OnceLock<Placement>,
    /// Holds every attachment in place of the notes.
    all: OnceLock<Resolver>,
}

impl<'a> Attachments<'a> {
    pub fn new(wiki: &'a Wiki, graph: &'a Graph) -> Self {
        Self { wiki, graph, placement: OnceLock::new(), all: OnceLock::new() }
    }

    /// The attachment that a link in the note at `from` leads to, by the rules for notes.
    pub fn resolve(&self, from: &str, address: Address) -> Option<Arc<str>> {
        let all = self.all.get_or_init(|| {
            let (mut all, blank) = (Resolver::default(), Note::default());
            self.wiki
                .attachments()
                .into_iter()
                .for_each(|path| all.insert(&path.into(), "", &blank));
            all
        });
        let found = all.resolve(from, address).or_else(|| {
            let (target, outer) = (name_key(address.target), self.graph.resolver().outer_folder()?);
            all.resolve(
                from,
                Address::wiki(target.strip_prefix(outer).filter(|rest| rest.starts_with('/'))?),
            )
        });
        Some(found?.path)
    }

    /// Whether a link that leads to no note leads to another file, or to a folder.
    pub fn holds(&self, from: &str, address: Address) -> bool {
        let target = address.target;
        if is_markdown(target) || address.kind == LinkKind::Wiki && !target.contains('.') {
            return false;
        }
        // What lies outside the vault cannot be told missing.
        let is_there = |path: &str| {
            path.is_empty()
                || path.starts_with("..") && address.is_attachment()
                || self.wiki.dir.exists(path)
        };
        is_there(&join(folder_of(from), target))
            || !address.is_relative() && is_there(&join("", target))
            || address.is_attachment()
                && (!target.contains('/') && is_there(&join(&self.folder_for(from), target))
                    || self.resolve(from, address).is_some())
    }

    /// Where Obsidian puts the attachments of the note at `path`.
    pub fn folder_for(&self, path: &str) -> String {
        self.placement.get_or_init(|| Obsidian::read(&self.wiki.dir).attachments).folder_for(path)
    }

    /// The links of `note`, were it at `path`, that lead nowhere, are ambiguous or miss their anchor.
    pub fn link_faults<'n>(
        &'n self,
        path: &'n str,
        note: &'n Note,
    ) -> impl Iterator<Item = LinkFault<'n>> {
        self.graph.link_faults(path, note).filter(move |fault| {
            !matches!(fault.state, LinkState::Dead | LinkState::NoAttachment)
                || !self.holds(path, fault.address)
        })
    }
}
