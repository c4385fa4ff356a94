//! What a caller can do with a vault.
//!
//! Reading a note and editing it need no index. Whatever spans notes brings the index up to date
//! first, as any query does, and the graph then follows it by the files that changed.

pub mod browse;
pub mod conventions;
pub mod cursor;
pub mod health;
pub mod lint;
pub mod listing;
pub mod reading;
pub mod recent;
pub mod reply;
pub mod reshaping;
pub mod search;
pub mod write;

use inkdex_formats::is_markdown;
use inkdex_pipeline::{Sources, discover};
use inkdex_query::Engine;
use inkdex_storage::{Notice, Snapshot};
use inkdex_text::Code;
use parking_lot::{Mutex, RwLock, RwLockWriteGuard};

use crate::error::WikiError;
use crate::folder::attachments::Attachments;
use crate::folder::{Wiki, WikiOptions};
use crate::links::graph::{Graph, Node};
use crate::links::resolver::Address;
use crate::note::file::NoteFile;
use crate::session::reply::Reply;
use crate::settings::WikiSettings;
use crate::write::commit::Writer;
use crate::write::sight::Sight;

/// How many changed notes a write reads itself, rather than wait for the index.
const MOST_NOTES_AHEAD: usize = 32;

/// A vault's index and settings, which whoever opened the vault keeps up to date for one caller.
pub trait VaultIndex {
    /// Where the notes are, and the vault's present settings.
    fn settings(&self) -> Result<(Sources, WikiSettings), WikiError>;
    /// The revision that a query reads, which during a long update is the last one, and what the
    /// caller should know of it.
    fn current(&self) -> Result<(Snapshot, Vec<Notice>), WikiError>;
    /// A revision that has every save, however long that takes.
    fn fresh(&self) -> Result<Snapshot, WikiError>;
    /// The latest revision, and the paths that have changed since, if a watcher knows them.
    fn backlog(&self) -> Result<(Snapshot, Option<Vec<String>>), WikiError>;
    /// Whether the index has turned out damaged, so that the next revision asked for is built anew.
    fn is_lost(&self) -> bool;
    /// The size of the index on disk.
    fn bytes(&self) -> u64;
    /// A notice if files of `snapshot` could not be read.
    fn left_out(&self, snapshot: &Snapshot) -> Option<Notice>;
    /// The engine that ranks the notes.
    fn engine(&self) -> &Engine;
}

/// What a process keeps of a vault from one call to the next.
#[derive(Default)]
pub struct VaultState {
    name: String,
    options: WikiOptions,
    graph: RwLock<Graph>,
    sight: Sight,
    /// What became of a dead writer's work, until a reply has told of it.
    recovered: Mutex<Vec<Notice>>,
}

impl VaultState {
    /// The state of a vault that nothing has been asked of yet.
    pub fn new(name: String, options: WikiOptions) -> Self {
        Self { name, options, ..Self::default() }
    }

    /// The name by which calls choose the vault.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The vault as one caller uses it. `author` goes into the audit trail, and into new notes.
    pub fn session<'a>(
        &'a self,
        index: impl VaultIndex + 'a,
        author: Option<&'a str>,
    ) -> Session<'a> {
        Session { vault: self, index: Box::new(index), author }
    }
}

/// One caller's use of a vault. Each of the wiki's tools is a method of it.
pub struct Session<'a> {
    vault: &'a VaultState,
    index: Box<dyn VaultIndex + 'a>,
    author: Option<&'a str>,
}

/// One revision of a vault.
pub struct VaultView<'a> {
    /// Its folder.
    pub wiki: &'a Wiki,
    /// Its notes and their links.
    pub graph: &'a Graph,
    snapshot: &'a Snapshot,
    attachments: Attachments<'a>,
}

/// How loosely a path may name a note.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    /// The whole path, in any case, with or without its extension.
    Path,
    /// Anything that a wikilink leads to without doubt, or else a title or an alias.
    Link,
}

impl Session<'_> {
    /// The vault's folder under its present settings, with no dead writer's work half done.
    pub fn wiki(&self) -> Result<Wiki, WikiError> {
        let (sources, settings) = self.index.settings()?;
        let wiki = Wiki::open(sources, settings, self.vault.options.clone())?;
        if wiki.has_abandoned_write() {
            let settled = Writer::new(&wiki, None)
                .map_or_else(|error| vec![error.notice()], |writer| writer.notices);
            let mut recovered = self.vault.recovered.lock();
            recovered.retain(|notice| !settled.contains(notice));
            recovered.extend(settled);
        }
        Ok(wiki)
    }

    /// Answers from the vault as it is now.
    pub fn view<T>(
        &self,
        answer: impl Fn(&VaultView) -> Result<Reply<T>, WikiError>,
    ) -> Result<Reply<T>, WikiError> {
        let wiki = self.wiki()?;
        let attempt = || {
            let (snapshot, notices) = self.revision(&wiki)?;
            let reply = self.view_of(&wiki, &snapshot, &answer)?;
            Ok(reply.with(notices).with(self.recovery_notices()))
        };
        attempt().or_else(|error| match error {
            WikiError::Query(_) if self.index.is_lost() => attempt(),
            error => Err(error),
        })
    }

    /// The revision that a query reads. While a write changes many files, that is the one from
    /// before it: catching up would take as long as the write, and show it half done.
    fn revision(&self, wiki: &Wiki) -> Result<(Snapshot, Vec<Notice>), WikiError> {
        if wiki.has_bulk_write()
            && let (snapshot, _) = self.index.backlog()?
            && snapshot.revision() > 0
        {
            let message = "A write is changing many notes. This answer is from the last revision; ask again shortly.";
            return Ok((snapshot, vec![Notice::new(Code::IndexSourceChanged, message)]));
        }
        self.index.current()
    }

    /// For a write, which must not go by the last revision as a query may: it would miss links.
    fn exact_view<T>(
        &self,
        wiki: &Wiki,
        answer: impl FnOnce(&VaultView) -> Result<T, WikiError>,
    ) -> Result<T, WikiError> {
        self.view_of(wiki, &self.index.fresh()?, answer)
    }

    /// An exact graph, without a new revision if only a few notes have changed: they are read
    /// straight into it. So a run of writes costs the same in a vault of any size.
    fn exact_graph<T>(
        &self,
        wiki: &Wiki,
        answer: impl FnOnce(&Graph) -> Result<T, WikiError>,
    ) -> Result<T, WikiError> {
        let (snapshot, backlog) = self.index.backlog()?;
        let are_few_notes = |paths: &Vec<String>| {
            paths.len() <= MOST_NOTES_AHEAD && paths.iter().all(|path| is_markdown(path))
        };
        let Some(changed) = backlog.filter(|paths| snapshot.revision() > 0 && are_few_notes(paths))
        else {
            drop(snapshot);
            return self.exact_view(wiki, |view| answer(view.graph));
        };
        let mut graph = self.vault.graph.write();
        // A note that came and went again leaves the backlog without a new revision.
        let has_leftovers = graph.ahead().iter().any(|path| !changed.contains(path));
        if has_leftovers || !graph.is_at(&snapshot, wiki.dialect()) {
            graph.follow(&snapshot, wiki.dialect())?;
        }
        drop(snapshot);
        let listing =
            discover(&wiki.sources, Some(&changed)).map_err(WikiError::io("the vault"))?;
        for path in &changed {
            let found = listing.files.iter().find(|found| found.path == *path);
            if found.map(|found| found.stamp) != graph.get(path).map(|node| node.stamp) {
                let node = found.and_then(|found| {
                    let reading =
                        inkdex_pipeline::read(&wiki.dir, found, &wiki.sources.settings).ok()?;
                    Some(Node::new(reading.title, found.stamp, reading.note?))
                });
                graph.set_ahead(path, node);
            }
        }
        answer(&RwLockWriteGuard::downgrade(graph))
    }

    fn view_of<T>(
        &self,
        wiki: &Wiki,
        snapshot: &Snapshot,
        answer: impl FnOnce(&VaultView) -> Result<T, WikiError>,
    ) -> Result<T, WikiError> {
        let dialect = wiki.dialect();
        let graph = Some(self.vault.graph.read())
            .filter(|graph| graph.is_at(snapshot, dialect) && graph.ahead().is_empty());
        let graph = match graph {
            Some(graph) => graph,
            None => {
                let mut graph = self.vault.graph.write();
                graph.follow(snapshot, dialect)?;
                RwLockWriteGuard::downgrade(graph)
            }
        };
        answer(&VaultView {
            wiki,
            graph: &graph,
            snapshot,
            attachments: Attachments::new(wiki, &graph),
        })
    }

    /// Reads a note from the disk, and asks the graph only if there is none by that spelling.
    fn read(&self, wiki: &Wiki, asked: &str, naming: Naming) -> Result<NoteFile, WikiError> {
        let error = match wiki.read(asked) {
            Err(error @ (WikiError::NotFound { .. } | WikiError::PathRefused { .. })) => error,
            read => return read,
        };
        let path = wiki.relative(asked)?;
        let found = self.exact_graph(wiki, |graph| {
            if let Some(found) = find(graph, &path, naming)? {
                return Ok(Some(found));
            }
            let daily = wiki.daily_note(&path, graph)?.map(|daily| daily.path);
            match graph.resolver().namesakes(&path) {
                _ if daily.is_some() => Ok(daily),
                [only] if naming == Naming::Link => Ok(Some(only.to_string())),
                [_, _, ..] if naming == Naming::Link => Err(ambiguous(graph, &path)),
                _ => Ok(None),
            }
        })?;
        match (found, error) {
            (Some(path), _) if naming == Naming::Link && inkdex_formats::is_canvas(&path) => {
                wiki.read_canvas(&path)
            }
            (Some(path), _) => Ok(wiki.read(&path)?),
            (None, WikiError::PathRefused { path, .. }) if !asked.contains('.') => {
                Err(WikiError::NotFound { path })
            }
            (None, error) => Err(error),
        }
    }

    fn recovery_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut *self.vault.recovered.lock())
    }
}

fn find(graph: &Graph, path: &str, naming: Naming) -> Result<Option<String>, WikiError> {
    let target = if naming == Naming::Path { format!("/{path}") } else { path.to_owned() };
    match graph.resolver().resolve("", Address::wiki(&target)) {
        Some(found) if found.ambiguous => Err(ambiguous(graph, path)),
        found => Ok(found.map(|found| found.path.to_string())),
    }
}

fn ambiguous(graph: &Graph, asked: &str) -> WikiError {
    let namesakes = graph.resolver().namesakes(asked).iter().take(10);
    WikiError::AmbiguousNote {
        asked: asked.to_owned(),
        candidates: namesakes.map(ToString::to_string).collect(),
    }
}
