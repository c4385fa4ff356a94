//! Works out a write that spans notes: its steps, and the links that it cannot keep alive.
//!
//! A plan is made while the graph is held and committed after it is let go, so that no read waits
//! for the disk.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use inkdex_formats::{is_canvas, is_markdown};
use inkdex_storage::{Note, Notice};
use inkdex_text::Code;
use inkdex_text::paths::{extension_of, folder_of};
use rayon::prelude::*;

use crate::disk::path::{self, Move};
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::history::journal::Step;
use crate::history::trail::EntryId;
use crate::limits::apart;
use crate::links::canvas;
use crate::links::graph::Graph;
use crate::links::relink::{Fates, Relinker};
use crate::links::resolver::Resolver;
use crate::note::file::NoteFile;
use crate::note::page::Page;

/// How many comments and queries of one note a write names.
const MOST_ASIDES_NAMED: usize = 20;

/// Lines of files, by path.
pub type Lines = BTreeMap<String, BTreeSet<u32>>;

/// A write that has yet to be committed.
#[derive(Default)]
pub(crate) struct Plan {
    /// A move's own step comes first.
    pub steps: Vec<Step>,
    /// How many links the steps rewrite.
    pub links: usize,
    /// The links that work now and will not.
    pub dead: Lines,
    /// Where an undo leaves a later edit in place of the earlier text.
    pub unmerged: Lines,
    pub notices: Vec<Notice>,
    /// The write that this one takes back.
    pub undoes: Option<EntryId>,
    /// Folders to remove if the steps leave them empty, the deepest last.
    pub spare_folders: Vec<String>,
}

impl Plan {
    /// The plans of `items`, made on all cores and joined in their order.
    pub fn of_each<T: Sync>(
        items: &[T],
        plan: impl Fn(&T) -> Result<Self, WikiError> + Sync,
    ) -> Result<Self, WikiError> {
        let plans = items.par_iter().with_min_len(16).map(&plan);
        apart(items.len(), || plans.try_reduce(Self::default, |all, one| Ok(all.and(one))))
    }

    /// This plan and then another.
    pub fn and(mut self, other: Self) -> Self {
        self.steps.extend(other.steps);
        self.links += other.links;
        for (own, more) in [(&mut self.dead, other.dead), (&mut self.unmerged, other.unmerged)] {
            more.into_iter().for_each(|(path, lines)| own.entry(path).or_default().extend(lines));
        }
        self.notices.extend(other.notices);
        self
    }

    /// Lists the links at these offsets of `page` as dead.
    pub fn name_dead(&mut self, path: &str, page: &Page, offsets: &[usize]) {
        if !offsets.is_empty() {
            self.dead.entry(path.to_owned()).or_default().extend(page.lines_at(offsets));
        }
    }

    /// Names the comments and queries of a note for which `is_stale(text, is_query)`. Nothing can
    /// tell whether a comment is meant to follow, or how a query uses a name.
    pub fn name_asides(&mut self, path: &str, page: &Page, is_stale: impl Fn(&str, bool) -> bool) {
        let asides = page.asides();
        let comments = asides.comments.into_iter().map(|range| (range, "comment"));
        let all = comments.chain(asides.queries.into_iter().map(|range| (range, "query")));
        let stale =
            all.filter(|(range, kind)| is_stale(&page.text[range.clone()], *kind == "query"));
        for (range, kind) in stale.take(MOST_ASIDES_NAMED) {
            let line = page.line_at(range.start);
            self.name_unmended(
                path,
                format!("line {line}: a {kind} keeps the old name; mend it if it should follow"),
            );
        }
    }

    /// Names a file that keeps a name which the write changes.
    pub fn name_unmended(&mut self, path: &str, message: String) {
        self.notices.push(Notice::new(Code::LinksNotRewritten, message).at(path));
    }

    /// Lists the links to headings that an edit of `file` changes in passing, by changing a link or
    /// a tag in them.
    pub fn name_broken_anchors(&mut self, graph: &Graph, file: &NoteFile, edited: &Page) {
        let titles = |page: &Page| {
            Vec::from_iter(
                page.markdown
                    .headings
                    .iter()
                    .map(|heading| page.text[heading.text.clone()].to_owned()),
            )
        };
        if titles(&file.page) != titles(edited) {
            for (source, fault) in
                graph.links_broken_by(&file.path, &file.page.note(), &edited.note())
            {
                self.dead.entry(source.to_owned()).or_default().insert(fault.line);
            }
        }
    }
}

/// The files that a write moves, removes and adds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rearrangement<'a> {
    pub moved: Option<Move<'a>>,
    pub removed: &'a [&'a str],
    pub added: &'a [&'a str],
}

/// Makes every link in a vault follow one write.
pub(crate) struct Planner<'a> {
    wiki: &'a Wiki,
    graph: &'a Graph,
    pub relinker: Relinker<'a>,
    attachments: &'a [String],
    /// The files that go or come, by which the notes with links to mend are found.
    names: Vec<String>,
}

impl Planner<'_> {
    /// Calls `plan` with a planner for these changes.
    pub fn with<T>(
        wiki: &Wiki,
        graph: &Graph,
        Rearrangement { moved, removed, added }: Rearrangement,
        fates: Fates,
        plan: impl FnOnce(&Planner) -> Result<T, WikiError>,
    ) -> Result<T, WikiError> {
        let (attachments, mut files) = (wiki.attachments(), Resolver::default());
        attachments.iter().for_each(|path| files.insert(&(&**path).into(), "", &Note::default()));
        let moves = |paths: &mut dyn Iterator<Item = &str>| -> (Vec<String>, Vec<String>) {
            paths.filter_map(|path| moved?.of(path).map(|to| (path.to_owned(), to))).unzip()
        };
        let (mut gone, mut new) = moves(&mut graph.nodes().map(|(path, _)| path));
        gone.extend(removed.iter().map(|&path| path.to_owned()));
        new.extend(added.iter().map(|&path| path.to_owned()));
        let (files_gone, files_new) = moves(&mut attachments.iter().map(String::as_str));
        let resolvers = [
            (graph.resolver(), graph.resolver().renaming(&gone, &new)),
            (&files, files.renaming(&files_gone, &files_new)),
        ];
        let exists = |path: &str| wiki.dir.exists(path);
        let relinker = Relinker { resolvers, moved, fates, exists: &exists };
        let mut names = [gone, new, files_gone, files_new].concat();
        names.extend(moved.map(|moved| moved.from.to_owned()));
        plan(&Planner { wiki, graph, relinker, attachments: &attachments, names })
    }

    /// The step that gives `file` the text of `page` with its links mended.
    pub fn edit(&self, file: &NoteFile, page: &Page) -> Result<Plan, WikiError> {
        let mut plan = Plan::default();
        let page = self.mend(&mut plan, &file.path, &self.relinker.after(&file.path), page)?;
        plan.steps.push(self.moved(file.step_to(&page)?));
        Ok(plan)
    }

    /// `page`, which is taken from `origin` to `home`, with its links mended.
    pub fn mend(
        &self,
        plan: &mut Plan,
        origin: &str,
        home: &str,
        page: &Page,
    ) -> Result<Page, WikiError> {
        let relinked = self.relinker.relinked(origin, home, page)?;
        plan.name_asides(home, page, |text, is_query| {
            self.relinker.is_stale(origin, text, is_query)
        });
        plan.name_dead(home, page, &relinked.lost);
        plan.links += relinked.mended.len();
        Ok(relinked.page.unwrap_or_else(|| page.clone()))
    }

    /// `step`, which edits a file where it is, with the move of that file.
    pub fn moved(&self, step: Step) -> Step {
        match self.relinker.moved.and_then(|moved| moved.of(&step.path)) {
            Some(path) => Step { from: Some(step.path), path, ..step },
            None => step,
        }
    }

    /// Adds to `plan` the move, and the steps for every file that it has no step for yet. `changed`
    /// names the notes whose headings or blocks go elsewhere.
    pub fn finish(&self, plan: Plan, changed: &[&str]) -> Result<Plan, WikiError> {
        let Self { wiki, graph, .. } = *self;
        let mut paths = BTreeSet::new();
        for name in self.names.iter().map(String::as_str).chain(changed.iter().copied()) {
            paths.extend(graph.mentioning(name).chain(graph.get(name).map(|_| name)));
        }
        add_notes_with_asides(wiki, graph, &mut paths);
        let can_name_files = |path: &&str| {
            ["canvas", "base", "html", "htm"].contains(&&*extension_of(path).to_ascii_lowercase())
        };
        let attachments = self.attachments.iter().map(String::as_str);
        paths.extend(attachments.filter(can_name_files).filter(|path| !wiki.is_ignored(path)));
        for step in &plan.steps {
            paths.remove(&**step.from.as_ref().unwrap_or(&step.path));
        }
        let linked = linked_folders(wiki, &paths);
        let paths = Vec::from_iter(paths);
        let mut plan = plan.and(Plan::of_each(&paths, |path| {
            self.follow(path, linked.contains(folder_of(path)))
        })?);
        if let Some(Move { from, to }) = self.relinker.moved {
            let own = plan.steps.iter().position(|step| step.from.as_deref() == Some(from));
            let own = own.map_or_else(|| Step::rename(from, to), |at| plan.steps.remove(at));
            plan.steps.insert(0, own);
        }
        Ok(plan)
    }

    /// The plan for one file that the write changes only for the sake of its links.
    fn follow(&self, path: &str, is_behind_link: bool) -> Result<Plan, WikiError> {
        let (mut plan, home) = (Plan::default(), self.relinker.after(path));
        let listed = self.wiki.read_listed(path).and_then(|file| match file {
            // A symbolic link may lead to where no write can follow it.
            None if is_markdown(path) => self.wiki.place(path).map(|_| None),
            file => Ok(file),
        });
        let file = match listed {
            Ok(Some(file)) => file,
            Ok(None) => return Ok(plan),
            Err(error) => {
                plan.name_unmended(&home, format!("its links were not looked at: {error}"));
                return Ok(plan);
            }
        };
        let page = &file.page;
        if !(is_markdown(path) || is_canvas(path) && canvas::cards(page.text()).is_some()) {
            if self.relinker.is_stale(path, page.text(), true) {
                plan.name_unmended(
                    &home,
                    "it has the old name, and cannot be rewritten safely".into(),
                );
            }
            return Ok(plan);
        }
        let relinked = self.relinker.relinked(path, &home, page)?;
        plan.name_asides(&home, page, |text, is_query| {
            self.relinker.is_stale(path, text, is_query)
        });
        plan.name_dead(&home, page, &relinked.lost);
        if relinked.page.is_none() && !relinked.is_affected && home == path {
            return Ok(plan);
        }
        let step = || {
            if is_behind_link {
                return Err(WikiError::PathRefused {
                    path: path.into(),
                    reason: "leads through a link",
                });
            }
            self.wiki.check_rewritable(&file, self.graph)?;
            relinked
                .page
                .as_ref()
                .map_or_else(|| Ok(file.step_to_itself()), |page| file.step_to(page))
        };
        match (step(), &relinked.page) {
            (Ok(step), edited) => {
                edited
                    .iter()
                    .for_each(|edited| plan.name_broken_anchors(self.graph, &file, edited));
                plan.links = relinked.mended.len();
                plan.steps.push(self.moved(step));
            }
            (Err(error), _) if home != path && !is_behind_link => return Err(error),
            (Err(_), None) => {}
            (Err(error), Some(_)) => {
                let count = relinked.mended.len();
                plan.name_unmended(
                    &home,
                    format!("{count} link(s) keep the old name, since {error}"),
                );
                plan.name_dead(&home, page, &relinked.mended);
            }
        }
        Ok(plan)
    }
}

/// Adds to `paths` the notes that may name a file or tag where the index does not see it.
pub(crate) fn add_notes_with_asides<'a>(
    wiki: &Wiki,
    graph: &'a Graph,
    paths: &mut BTreeSet<&'a str>,
) {
    let notes = graph.par_nodes().filter(|(path, node)| {
        !paths.contains(path) && *node.has_asides.get_or_init(|| wiki.may_have_asides(path))
    });
    let more: Vec<&str> = apart(graph.nodes().len(), || notes.map(|(path, _)| path).collect());
    paths.extend(more);
}

/// The folders of `paths` that are reached through a symbolic link.
pub(crate) fn linked_folders<'a>(wiki: &Wiki, paths: &BTreeSet<&'a str>) -> HashSet<&'a str> {
    let mut folders: HashSet<&str> = paths.iter().map(|path| folder_of(path)).collect();
    folders.retain(|folder| !path::followed(&wiki.dir, folder).is_ok_and(|real| real == *folder));
    folders
}

impl Wiki {
    /// Refuses a note or canvas that no write may change. The index knows most to be no manuscript.
    pub(crate) fn check_rewritable(&self, file: &NoteFile, graph: &Graph) -> Result<(), WikiError> {
        match graph.may_be_manuscript(&file.path) && is_markdown(&file.path) {
            true => self.check_writable(file),
            false => self.check_unprotected(&file.path),
        }
    }
}
