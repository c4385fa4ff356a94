//! A vault: a work with a schema, a link graph and write tools.
//!
//! Reading a note and editing it need no index. Whatever spans notes brings the index up to date
//! first, as any query does, and the graph then follows it by the files that changed.

mod browse;
mod cursor;
mod health;
mod lint;
mod recent;
mod reply;
mod search;
mod write;

use std::path::Path;
use std::sync::Arc;

use inkdex_pipeline::{discover, is_markdown};
use inkdex_query::wiki::{Graph, Node};
use inkdex_storage::{Address, Notice, Snapshot};
use inkdex_wiki::{NoteFile, Sight, Wiki, WikiError, WikiOptions};
use parking_lot::{Mutex, RwLock, RwLockWriteGuard};

pub use self::cursor::Window;
pub use self::health::{Counted, Health};
pub use self::lint::Findings;
pub use self::reply::{Paged, Reply};
pub use self::search::SearchRequest;
pub use self::write::{FormatReport, WriteCall};
use crate::config::open_folder;
use crate::{Caller, Library, LibraryError, Location, VaultSpec, Vaults, Work};

/// Each is looked at on every write, until the index has caught up.
const MOST_NOTES_AHEAD: usize = 32;

pub struct Vault {
    name: String,
    work: Arc<Work>,
    options: WikiOptions,
    graph: RwLock<Graph>,
    sight: Sight,
    /// What became of a dead writer's work, until a reply has told of it.
    recovered: Mutex<Vec<Notice>>,
}

/// One revision of a vault.
pub struct VaultView<'a> {
    pub wiki: &'a Wiki,
    pub graph: &'a Graph,
    pub snapshot: &'a Snapshot,
}

/// How loosely a path may name a note.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    /// The whole path, in any case, with or without its extension.
    Path,
    /// Anything that a wikilink leads to without doubt.
    Link,
}

impl Vault {
    pub fn open(library: &Library, spec: VaultSpec) -> Result<Self, LibraryError> {
        let location = Location::folder(&spec.folder)?;
        let folder_name = location.root.file_name().map(|name| name.to_string_lossy().into_owned());
        let vault = Self {
            name: spec.name.or(folder_name).unwrap_or_else(|| "wiki".into()),
            work: library.open_with_index(location, spec.index_file)?,
            options: spec.options,
            graph: RwLock::default(),
            sight: Sight::default(),
            recovered: Mutex::default(),
        };
        vault.wiki()?.check_options()?;
        Ok(vault)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// What each author has been shown, for a front end to record its replies in.
    pub fn sight(&self) -> &Sight {
        &self.sight
    }

    pub fn root(&self) -> &Path {
        &self.work.location().root
    }

    /// The vault's folder under its present settings, with no dead writer's work half done.
    pub fn wiki(&self) -> Result<Wiki, LibraryError> {
        let config = self.work.config()?;
        self.work.root.confirm(false)?;
        let sources = self.work.location().sources(&config);
        let wiki = Wiki::open(sources, config.wiki.clone(), self.options.clone())?;
        if wiki.has_abandoned_write() {
            let settled = wiki
                .writer(None)
                .map_or_else(|error| vec![error.notice()], |writer| writer.notices);
            let mut recovered = self.recovered.lock();
            recovered.retain(|notice| !settled.contains(notice));
            recovered.extend(settled);
        }
        Ok(wiki)
    }

    /// Answers from the vault as it is now.
    pub fn view<T>(
        &self,
        caller: &dyn Caller,
        answer: impl Fn(&VaultView) -> Result<Reply<T>, LibraryError>,
    ) -> Result<Reply<T>, LibraryError> {
        let wiki = self.wiki()?;
        self.work.read(caller, |current| {
            Ok(self.told(self.view_of(&wiki, &current.snapshot, &answer)?.with(current.notices)))
        })
    }

    /// For a write, which must not go by the last revision as a query may: it would miss links.
    fn exact_view<T>(
        &self,
        wiki: &Wiki,
        caller: &dyn Caller,
        answer: impl FnOnce(&VaultView) -> Result<T, LibraryError>,
    ) -> Result<T, LibraryError> {
        self.view_of(wiki, &self.work.fresh(caller)?, answer)
    }

    /// An exact graph, without a new revision if only a few notes have changed: they are read
    /// straight into it. So a run of writes costs the same in a vault of any size.
    fn exact_graph<T>(
        &self,
        wiki: &Wiki,
        caller: &dyn Caller,
        answer: impl FnOnce(&Graph) -> Result<T, LibraryError>,
    ) -> Result<T, LibraryError> {
        self.work.watch.barrier();
        let (backlog, snapshot) = (self.work.watch.backlog(), self.work.latest()?);
        let are_few_notes = |paths: &Vec<String>| {
            paths.len() <= MOST_NOTES_AHEAD && paths.iter().all(|path| is_markdown(path))
        };
        let Some(changed) =
            backlog.under.filter(|paths| snapshot.revision() > 0 && are_few_notes(paths))
        else {
            drop(snapshot);
            return self.exact_view(wiki, caller, |view| answer(view.graph));
        };
        let mut graph = self.graph.write();
        // A note that came and went again leaves the backlog without a new revision.
        let has_leftovers = graph.ahead().iter().any(|path| !changed.contains(path));
        if has_leftovers || !graph.stands_on(&snapshot, wiki.dialect()) {
            graph.follow(&snapshot, wiki.dialect())?;
        }
        drop(snapshot);
        let (root, sources) = (self.root(), self.work.location().sources(&*self.work.config()?));
        let (dir, listing) = (
            open_folder(root)?,
            discover(&sources, Some(&changed)).map_err(LibraryError::at(root))?,
        );
        for path in &changed {
            let found = listing.files.iter().find(|found| found.path == *path);
            if found.map(|found| found.stamp) != graph.get(path).map(|node| node.stamp) {
                let node = found.and_then(|found| {
                    let reading = inkdex_pipeline::read(&dir, found, &sources.settings).ok()?;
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
        answer: impl FnOnce(&VaultView) -> Result<T, LibraryError>,
    ) -> Result<T, LibraryError> {
        let dialect = wiki.dialect();
        let graph = Some(self.graph.read())
            .filter(|graph| graph.stands_on(snapshot, dialect) && graph.ahead().is_empty());
        let graph = match graph {
            Some(graph) => graph,
            None => {
                let mut graph = self.graph.write();
                graph.follow(snapshot, dialect)?;
                RwLockWriteGuard::downgrade(graph)
            }
        };
        answer(&VaultView { wiki, graph: &graph, snapshot })
    }

    /// Reads a note from the disk, and asks the graph only if there is none by that spelling.
    fn read(
        &self,
        wiki: &Wiki,
        asked: &str,
        naming: Naming,
        caller: &dyn Caller,
    ) -> Result<NoteFile, LibraryError> {
        let error = match wiki.read(asked) {
            Err(error @ (WikiError::NotFound { .. } | WikiError::PathRefused { .. })) => error,
            read => return Ok(read?),
        };
        let path = wiki.relative(asked)?;
        let found = self.exact_graph(wiki, caller, |graph| find(graph, &path, naming))?;
        match (found, error) {
            (Some(path), _) => Ok(wiki.read(&path)?),
            (None, WikiError::PathRefused { path, .. }) if !asked.contains('.') => {
                Err(WikiError::NotFound { path }.into())
            }
            (None, error) => Err(error.into()),
        }
    }

    fn told<T>(&self, reply: Reply<T>) -> Reply<T> {
        reply.with(std::mem::take(&mut *self.recovered.lock()))
    }
}

fn find(graph: &Graph, path: &str, naming: Naming) -> Result<Option<String>, LibraryError> {
    let target = if naming == Naming::Path { format!("/{path}") } else { path.to_owned() };
    match graph.resolver().resolve("", Address::wiki(&target)) {
        Some(found) if found.ambiguous => {
            let namesakes = graph.resolver().namesakes(path).iter().take(10);
            let candidates = namesakes.map(ToString::to_string).collect();
            Err(WikiError::AmbiguousNote { asked: path.to_owned(), candidates }.into())
        }
        found => Ok(found.map(|found| found.path.to_string())),
    }
}
