//! The links of a vault: who leads to a file, what is missing, and what nobody leads to.

use inkdex_query::QueryError;
use inkdex_storage::Notice;
use inkdex_text::Code;
use inkdex_text::paths::{name_key, without_markdown_extension};
use serde::Serialize;

use super::reply::Listing;
use super::{Naming, Session, VaultView, cursor, find};
use crate::error::WikiError;
use crate::links::queries::{Backlink, Stub};
use crate::links::resolver::{Address, link_key};
use crate::note::section::Split;
use crate::rules::Rules;
use crate::session::cursor::Window;
use crate::session::reply::{Paged, Reply};

const SPLITS_SHOWN: usize = 100;

#[derive(Clone, Debug, Serialize)]
pub struct NoteTitle {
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

impl Session<'_> {
    /// The lines of other notes that link to a note, which need not exist.
    pub fn backlinks(&self, asked: &str, window: Window) -> Listing<Backlink> {
        self.view(|view| {
            let path = view.wiki.relative(asked)?;
            let mut found = find(view.graph, &path, Naming::Link)?;
            let is_attachment =
                found.is_none() && without_markdown_extension(&path) == path && path.contains('.');
            let attachment = |from: &str, address: Address| {
                is_attachment.then(|| view.attachments.resolve(from, address)).flatten()
            };
            if is_attachment {
                found = attachment("", Address::wiki(&path)).map(|path| path.to_string());
            }
            let target = found.as_ref().unwrap_or(&path);
            let place = window.place(target)?.map(LinkPlace::parse).transpose()?;
            if found.is_none()
                && place.is_none()
                && view.graph.links_to(target, "").next().is_none()
            {
                return Err(WikiError::NotFound { path: asked.to_owned() });
            }
            let LinkPlace { source: first, line, version } = place.unwrap_or_default();
            // An edit may have moved the lines of a note that the last page ended in the middle of.
            let line = if line == u32::MAX || version == view.version_of(first) { line } else { 0 };
            let links = view.graph.links_to_file(target, first, &attachment);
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
                Notice::new(Code::NoteMissing, "There is no such note yet; these links ask for it.")
            });
            Ok(Reply::new(Paged { key: "backlinks", items, total: None, next_cursor })
                .with(missing)
                .with(view.tie_notice(&path)))
        })
    }

    /// The notes that links ask for and that do not exist, most wanted first.
    pub fn stubs(&self, window: Window) -> Listing<Stub> {
        self.view(|view| {
            let name = |stub: &Stub| cursor::id(name_key(&stub.target));
            Ok(Reply::new(window.of_ranked("stubs", &self.vault.name, view.stubs(), name)?))
        })
    }

    /// The notes that no other links to.
    pub fn orphans(&self, window: Window) -> Listing<NoteTitle> {
        self.view(|view| {
            Ok(Reply::new(
                window
                    .of_paths("orphans", (), &view.orphans(&view.wiki.rules()?))?
                    .map(|path| view.titled(path)),
            ))
        })
    }

    /// Where a note that is over the line limit could be cut.
    pub fn suggest_split(&self, path: &str, cursor: Option<&str>) -> Result<Split, WikiError> {
        let (file, window) = (self.note(path)?, Window::new(cursor, SPLITS_SHOWN));
        let (lines, limit) = (file.page.note().body_lines, self.wiki()?.settings.max_lines);
        let points = file.page.split_points(limit).into_iter().enumerate().collect();
        // Any edit makes other suggestions, so the cursor holds for this text alone.
        let page = window.of_ranked("splits", file.hash(), points, |(at, _)| cursor::id(at))?;
        let Paged { items: splits, next_cursor, .. } = page.map(|(_, point)| point);
        Ok(Split { path: file.path, lines, limit, over_limit: lines > limit, splits, next_cursor })
    }
}

impl VaultView<'_> {
    /// The notes that links ask for and that do not exist, most wanted first.
    pub fn stubs(&self) -> Vec<Stub> {
        self.graph.stubs(&|from, address| self.attachments.holds(from, address))
    }

    /// The notes that only catalogues link to, or nothing does, in reading order.
    pub fn orphans(&self, rules: &Rules) -> Vec<&str> {
        let settings = &self.wiki.settings;
        let mut orphans = self.graph.orphans(|from, to| {
            !settings.catalogues.contains(from) || settings.catalogued.contains(to)
        });
        orphans.retain(|path| !rules.exempts(path));
        orphans
    }

    /// Says so if a link by name alone could be meant for another note than that at `path`.
    fn tie_notice(&self, path: &str) -> Option<Notice> {
        let name = link_key(path);
        let namesakes = self.graph.resolver().namesakes(&name).iter();
        namesakes.filter(|other| link_key(other) == name).nth(1).map(|_| {
            let message = "Several notes have this name. A link by name alone leads to the one at \
                the root, else the one beside it, else the shallowest and alphabetically first.";
            Notice::new(Code::LinkAmbiguous, message)
        })
    }

    /// Changes when the links of a note do, or their lines.
    fn version_of(&self, path: &str) -> u32 {
        let links = self.graph.get(path).into_iter().flat_map(|node| &node.note.links);
        cursor::id(Vec::from_iter(links.map(|link| (link.line, &link.target)))) as u32
    }

    fn titled(&self, path: &str) -> NoteTitle {
        let title = self.graph.get(path).map(|node| node.title.clone()).unwrap_or_default();
        NoteTitle { path: path.to_owned(), title }
    }
}
