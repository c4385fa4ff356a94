//! Reading a vault: notes, lists of them, and links.

use inkdex_query::QueryError;
use inkdex_query::wiki::{Backlink, NoteFilter, Stub};
use inkdex_storage::{Notice, link_key};
use inkdex_text::paths::name_key;
use inkdex_wiki::{NoteFile, NoteText, Split, WikiError};
use serde::Serialize;

use super::reply::Listing;
use super::{Naming, Paged, Reply, Vault, VaultView, Window, cursor, find};
use crate::{Caller, IndexMode, IndexReport, LibraryError};

const SPLITS_SHOWN: usize = 100;

#[derive(Clone, Debug, Serialize)]
pub struct Titled {
    pub path: String,
    pub title: String,
}

/// Where a page of backlinks ended.
#[derive(Default)]
struct LinkPlace<'a> {
    source: &'a str,
    /// `u32::MAX` if the page had all of the note's links.
    line: u32,
    version: u32,
}

impl<'a> LinkPlace<'a> {
    fn parse(place: &'a str) -> Result<Self, QueryError> {
        let mut fields = place.splitn(3, ':');
        let [line, version] = [(); 2].map(|()| fields.next()?.parse().ok());
        match (line, version, fields.next()) {
            (Some(line), Some(version), Some(source)) => Ok(Self { source, line, version }),
            _ => Err(QueryError::BadCursor),
        }
    }
}

impl Vault {
    pub fn note(&self, path: &str, caller: &dyn Caller) -> Result<NoteFile, LibraryError> {
        self.read(&self.wiki()?, path, Naming::Link, caller)
    }

    pub fn get_note(
        &self,
        path: &str,
        section: Option<&str>,
        cursor: Option<&str>,
        caller: &dyn Caller,
    ) -> Result<Reply<NoteText>, LibraryError> {
        let text = self.note(path, caller)?.read(section, cursor)?;
        let cut = text.next_cursor.as_ref().map(|_| {
            Notice::new(
                "NOTE_CONTINUES",
                "More follows. Repeat the call with nextCursor as cursor.",
            )
        });
        Ok(self.told(Reply::new(text).with(cut)))
    }

    pub fn list_notes(
        &self,
        filter: &NoteFilter,
        window: Window,
        caller: &dyn Caller,
    ) -> Listing<Titled> {
        self.view(caller, |view| {
            let folder =
                filter.folder.as_deref().map(|folder| view.wiki.folder(folder)).transpose()?;
            let filter = NoteFilter { folder, ..filter.clone() };
            let notes = view
                .graph
                .in_order()
                .filter(|(path, node)| filter.admits_path(path) && filter.admits(&node.note));
            let paths: Vec<&str> = notes.map(|(path, _)| path).collect();
            Ok(Reply::new(window.of_paths("notes", &filter, &paths)?.map(|path| view.titled(path))))
        })
    }

    pub fn backlinks(&self, asked: &str, window: Window, caller: &dyn Caller) -> Listing<Backlink> {
        self.view(caller, |view| {
            let path = view.wiki.relative(asked)?;
            let found = find(view.graph, &path, Naming::Link)?;
            let target = found.as_ref().unwrap_or(&path);
            let place = window.place(target)?.map(LinkPlace::parse).transpose()?;
            if found.is_none()
                && place.is_none()
                && view.graph.links_to(target, "").next().is_none()
            {
                return Err(WikiError::NotFound { path: asked.to_owned() }.into());
            }
            let LinkPlace { source: first, line, version } = place.unwrap_or_default();
            // An edit may have moved the lines of a note that the last page ended in the middle of.
            let line = if line == u32::MAX || version == view.version_of(first) { line } else { 0 };
            let links = view.graph.links_to(target, first);
            let mut links = links.filter(|(source, link)| *source != first || link.line > line);
            let shown = links.by_ref().take(window.limit);
            let items: Vec<Backlink> = shown
                .map(|(source, link)| view.graph.backlink(view.snapshot, source, link))
                .collect::<Result<_, _>>()?;
            let next_cursor = items.last().zip(links.next()).map(|(last, (next, _))| {
                let line = if next == last.path { last.line } else { u32::MAX };
                cursor::at(target, &format!("{line}:{}:{}", view.version_of(&last.path), last.path))
            });
            let missing = found.is_none().then(|| {
                Notice::new("NOTE_MISSING", "There is no such note yet; these links ask for it.")
            });
            Ok(Reply::new(Paged { key: "backlinks", items, total: None, next_cursor })
                .with(missing)
                .with(view.tie_notice(&path)))
        })
    }

    pub fn stubs(&self, window: Window, caller: &dyn Caller) -> Listing<Stub> {
        self.view(caller, |view| {
            let name = |stub: &Stub| cursor::id(name_key(&stub.target));
            Ok(Reply::new(window.of_ranked("stubs", &self.name, view.graph.stubs(), name)?))
        })
    }

    pub fn orphans(&self, window: Window, caller: &dyn Caller) -> Listing<Titled> {
        self.view(caller, |view| {
            Ok(Reply::new(
                window.of_paths("orphans", (), &view.orphans())?.map(|path| view.titled(path)),
            ))
        })
    }

    pub fn suggest_split(
        &self,
        path: &str,
        cursor: Option<&str>,
        caller: &dyn Caller,
    ) -> Result<Split, LibraryError> {
        let (file, window) = (self.note(path, caller)?, Window::new(cursor, SPLITS_SHOWN));
        let (lines, limit) = (file.page.note().body_lines, self.work.config()?.wiki.max_lines);
        let points = file.page.split_points(limit).into_iter().enumerate().collect();
        // Any edit makes other suggestions, so the cursor holds for this text alone.
        let page = window.of_ranked("splits", file.hash(), points, |(at, _)| cursor::id(at))?;
        let Paged { items: splits, next_cursor, .. } = page.map(|(_, point)| point);
        Ok(Split { path: file.path, lines, limit, over_limit: lines > limit, splits, next_cursor })
    }

    pub fn reindex(&self, full: bool, caller: &dyn Caller) -> Result<IndexReport, LibraryError> {
        self.work.index(if full { IndexMode::Rebuild } else { IndexMode::Incremental }, caller)
    }
}

impl VaultView<'_> {
    /// The notes that only catalogues link to, or nothing does, in reading order.
    pub fn orphans(&self) -> Vec<&str> {
        let settings = self.wiki.settings();
        let mut orphans = self.graph.orphans(|from, to| {
            !settings.catalogues.contains(from) || settings.catalogued.contains(to)
        });
        orphans.retain(|path| !settings.exempt.contains(path));
        orphans
    }

    /// Says so if a link by name alone could be meant for another note than that at `path`.
    fn tie_notice(&self, path: &str) -> Option<Notice> {
        let name = link_key(path);
        let namesakes = self.graph.resolver().namesakes(&name).iter();
        namesakes.filter(|other| link_key(other) == name).nth(1).map(|_| {
            let message = "Several notes have this name. A link by name alone leads to the one at \
                the root, else the one beside it, else the shallowest and alphabetically first.";
            Notice::new("LINK_AMBIGUOUS", message)
        })
    }

    /// Changes when the links of a note do, or their lines.
    fn version_of(&self, path: &str) -> u32 {
        let links = self.graph.get(path).into_iter().flat_map(|node| &node.note.links);
        cursor::id(Vec::from_iter(links.map(|link| (link.line, &link.target)))) as u32
    }

    fn titled(&self, path: &str) -> Titled {
        let title = self.graph.get(path).map(|node| node.title.clone()).unwrap_or_default();
        Titled { path: path.to_owned(), title }
    }
}
