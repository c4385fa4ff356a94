//! Questions about links: who leads here, what is missing, and what nobody leads to.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use inkdex_query::{QueryError, excerpt};
use inkdex_storage::{Link, LinkKind, Note, Notice, PassageIndex, Snapshot};
use inkdex_text::Code;
use inkdex_text::paths::{folder_of, join, name_key, name_of, without_markdown_extension};
use rayon::prelude::*;
use serde::Serialize;

use super::anchors::{Anchors, has_anchor};
use crate::links::graph::{Graph, Node};
use crate::links::resolver::Address;

const SNIPPET_BYTES: usize = 160;
const SOURCES_SHOWN: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Backlink {
    pub path: String,
    pub line: u32,
    pub snippet: String,
}

/// A note that links ask for and that does not exist.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Stub {
    pub target: String,
    /// How many notes link to it.
    pub count: usize,
    /// The first of them.
    pub from: Vec<String>,
    /// The one note that has the target as its title or alias.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkState {
    Dead,
    /// It names an image or another such file, and no note.
    NoAttachment,
    /// The tie rule chose this note among several.
    Ambiguous(String),
    /// This note lacks the heading or block.
    NoAnchor(String),
}

#[derive(Clone, Debug)]
pub struct LinkFault<'a> {
    pub line: u32,
    pub address: Address<'a>,
    pub state: LinkState,
}

impl Graph {
    /// Each other note's first link on a line that leads to `path`, or would if it existed.
    /// The notes come in the order of their paths' bytes, from `first` on.
    pub fn links_to<'a>(
        &'a self,
        path: &'a str,
        first: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a Link)> {
        self.links_to_file(path, first, |_, _| None)
    }

    /// As [`Self::links_to`], where `attachment` tells which other file a link leads to.
    pub(crate) fn links_to_file<'a>(
        &'a self,
        path: &'a str,
        first: &'a str,
        attachment: impl Fn(&str, Address) -> Option<Arc<str>> + 'a,
    ) -> impl Iterator<Item = (&'a str, &'a Link)> {
        let (resolver, wanted) = (self.resolver(), name_key(without_markdown_extension(path)));
        let is_missing = self.get(path).is_none();
        self.mentioning(path).filter(move |&source| source != path && source >= first).flat_map(
            move |source| {
                let links = self.get(source).map_or(&[][..], |node| &node.note.links);
                let leads_here = |link: &&Link| {
                    let address = Address::of(link, resolver.dialect());
                    let note = resolver.resolve(source, address).map(|found| found.path);
                    match note.or_else(|| attachment(source, address)) {
                        Some(found) => *found == *path,
                        None => is_missing && name_key(&wanted_by(source, address)) == wanted,
                    }
                };
                let mut found: Vec<&Link> = links.iter().filter(leads_here).collect();
                found.dedup_by_key(|link| link.line);
                found.into_iter().map(move |link| (source, link))
            },
        )
    }

    /// `snapshot` is the one that the graph follows.
    pub fn backlink(
        &self,
        snapshot: &Snapshot,
        source: &str,
        link: &Link,
    ) -> Result<Backlink, QueryError> {
        let file = snapshot.find(source).ok_or_else(|| QueryError::NoSuchPath(source.into()))?;
        let detail = snapshot.detail(&snapshot.files()[file])?;
        let line = u64::from(link.line);
        // A very long line is spread over several passages.
        let first =
            detail.passages.partition_point(|passage| passage.line < line).saturating_sub(1);
        let last =
            detail.passages.partition_point(|passage| passage.line <= line).saturating_sub(1);
        let text = snapshot.text(
            &detail,
            detail.passages[first].offset..detail.passage_range(PassageIndex::new(last)).end,
        )?;
        let text =
            text.split('\n').nth((line - detail.passages[first].line) as usize).unwrap_or_default();
        let opening = if link.kind == LinkKind::Wiki {
            format!("[[{}", link.target)
        } else {
            name_of(&link.target).to_owned()
        };
        let start = text.find(&opening).unwrap_or(0);
        let end = text[start..]
            .find("]]")
            .filter(|&end| end < SNIPPET_BYTES)
            .map_or(start, |end| start + end + 2);
        let shown = excerpt::around(text, 0..text.len(), start..end, SNIPPET_BYTES);
        Ok(Backlink {
            path: source.to_owned(),
            line: link.line,
            snippet: text[shown].trim().to_owned(),
        })
    }

    /// The links of `note`, were it at `path`, that lead to no note, are ambiguous or miss their
    /// anchor. The graph knows no attachments, so links to those are among them.
    pub(crate) fn link_faults<'a>(
        &'a self,
        path: &'a str,
        note: &'a Note,
    ) -> impl Iterator<Item = LinkFault<'a>> {
        let (dialect, own) = (self.resolver().dialect(), Anchors::default());
        note.links.iter().chain(&note.inner_links).filter_map(move |link| {
            let address = Address::of(link, dialect);
            let lacks_anchor = |target: Option<&Node>| {
                let (note, anchors) =
                    target.map_or((note, &own), |node| (&node.note, &node.anchors));
                address.anchor.is_some_and(|anchor| !has_anchor(note, anchors, anchor, dialect))
            };
            let state = match self.resolver().resolve(path, address) {
                None if address.target.is_empty() => {
                    lacks_anchor(None).then(|| LinkState::NoAnchor(path.into()))?
                }
                None if address.is_attachment() => LinkState::NoAttachment,
                None => LinkState::Dead,
                Some(found)
                    if address.anchor.is_some()
                        && lacks_anchor(if *found.path == *path {
                            None
                        } else {
                            Some(self.get(&found.path)?)
                        }) =>
                {
                    LinkState::NoAnchor(found.path.to_string())
                }
                Some(found) => {
                    found.ambiguous.then(|| LinkState::Ambiguous(found.path.to_string()))?
                }
            };
            Some(LinkFault { line: link.line, address, state })
        })
    }

    /// The links, each with its note, to a heading or block that the note at `path` had `before`
    /// an edit and lacks `after` it.
    pub fn links_broken_by<'a>(
        &'a self,
        path: &'a str,
        before: &Note,
        after: &'a Note,
    ) -> Vec<(&'a str, LinkFault<'a>)> {
        let (resolver, old, new) = (self.resolver(), Anchors::default(), Anchors::default());
        let others = self.mentioning(path).filter(|&source| source != path);
        let sources = others.filter_map(|source| Some((source, &self.get(source)?.note)));
        let links = sources.chain([(path, after)]).flat_map(|(source, note)| {
            note.links.iter().chain(&note.inner_links).map(move |link| (source, link))
        });
        let broken = links.filter_map(|(source, link)| {
            let (dialect, address) = (resolver.dialect(), Address::of(link, resolver.dialect()));
            let anchor = address.anchor?;
            let leads_here = match address.target {
                "" => source == path,
                _ => *resolver.resolve(source, address)?.path == *path,
            };
            let is_broken = leads_here
                && has_anchor(before, &old, anchor, dialect)
                && !has_anchor(after, &new, anchor, dialect);
            let state = is_broken.then(|| LinkState::NoAnchor(path.into()))?;
            Some((source, LinkFault { line: link.line, address, state }))
        });
        broken.collect()
    }

    /// A faulty link as a notice.
    pub fn notice(&self, fault: &LinkFault) -> Notice {
        let code = match fault.state {
            LinkState::Dead => Code::LinkDead,
            LinkState::NoAttachment => Code::AttachmentMissing,
            LinkState::Ambiguous(_) => Code::LinkAmbiguous,
            LinkState::NoAnchor(_) => Code::AnchorMissing,
        };
        Notice::new(code, format!("line {}: {}", fault.line, self.describe(fault)))
    }

    /// What is wrong with a link, in words.
    pub fn describe(&self, fault: &LinkFault) -> String {
        let target = fault.address.target;
        match &fault.state {
            LinkState::Dead => match self.suggestion(target) {
                Some(note) => format!(
                    "no file is named {target:?}; link to {note} by its file name, or let format_note do it"
                ),
                None => format!("{target:?} leads to no note yet"),
            },
            LinkState::NoAttachment => format!("there is no file {target:?}"),
            LinkState::Ambiguous(chosen) => {
                format!("several notes are named {target:?}; it leads to {chosen}")
            }
            LinkState::NoAnchor(note) => {
                let note = if note.is_empty() { "this note" } else { note };
                format!(
                    "{note} has no heading or block {:?}",
                    fault.address.anchor.unwrap_or_default()
                )
            }
        }
    }

    /// The notes that links ask for and that do not exist, most wanted first. `is_file` tells
    /// whether a link leads to another kind of file.
    pub(crate) fn stubs(&self, is_file: &(impl Fn(&str, Address) -> bool + Sync)) -> Vec<Stub> {
        let (resolver, dialect) = (self.resolver(), self.resolver().dialect());
        let mut dead: Vec<(&str, Cow<str>)> = self
            .par_nodes()
            .flat_map_iter(|(path, node)| {
                let addresses = node.note.links.iter().map(move |link| Address::of(link, dialect));
                addresses
                    .filter(move |address| {
                        !address.target.is_empty() && resolver.resolve(path, *address).is_none()
                    })
                    .filter(move |address| !address.is_attachment() && !is_file(path, *address))
                    .map(move |address| (path, wanted_by(path, address)))
            })
            .collect();
        dead.par_sort_unstable();
        let mut wanted: HashMap<String, (Cow<str>, Vec<&str>)> = HashMap::default();
        for (source, target) in dead {
            let (_, sources) = wanted.entry(name_key(&target)).or_insert((target, Vec::new()));
            sources.extend(Some(source).filter(|source| sources.last() != Some(source)));
        }
        let mut stubs: Vec<Stub> = wanted
            .into_values()
            .map(|(target, sources)| Stub {
                suggestion: self.suggestion(&target).map(str::to_owned),
                target: target.into_owned(),
                count: sources.len(),
                from: sources.into_iter().take(SOURCES_SHOWN).map(str::to_owned).collect(),
            })
            .collect();
        stubs.sort_unstable_by(|a, b| {
            (Reverse(a.count), &a.target).cmp(&(Reverse(b.count), &b.target))
        });
        stubs
    }

    /// Whether one of a note's links is dead, and has a [`Self::suggestion`].
    pub fn has_mendable_link(&self, path: &str, note: &Note) -> bool {
        let resolver = self.resolver();
        note.links.iter().map(|link| Address::of(link, resolver.dialect())).any(|address| {
            resolver.resolve(path, address).is_none() && self.suggestion(address.target).is_some()
        })
    }

    /// The one note that has a dead link's target as its name, title or alias.
    pub fn suggestion(&self, target: &str) -> Option<&str> {
        match self.resolver().namesakes(name_of(target)) {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The notes, in reading order, that no other leads to by a link that `counts(from, to)`.
    pub fn orphans(&self, counts: impl Fn(&str, &str) -> bool + Sync) -> Vec<&str> {
        let (resolver, counts) = (self.resolver(), &counts);
        let linked: HashSet<_> = self
            .par_nodes()
            .flat_map_iter(|(path, node)| {
                let links = node.note.links.iter();
                let found = links.filter_map(|link| {
                    resolver.resolve(path, Address::of(link, resolver.dialect()))
                });
                found.map(|found| found.path).filter(move |to| **to != *path && counts(path, to))
            })
            .collect();
        self.in_order().map(|(path, _)| path).filter(|&path| !linked.contains(path)).collect()
    }
}

/// The note that a dead link asks for, as it would be named from anywhere.
fn wanted_by<'a>(source: &str, address: Address<'a>) -> Cow<'a, str> {
    let target = without_markdown_extension(address.target);
    match target.strip_prefix('/') {
        Some(rooted) => rooted.into(),
        None if address.is_relative() || address.kind != LinkKind::Wiki => {
            join(folder_of(source), target).into()
        }
        None => target.into(),
    }
}
