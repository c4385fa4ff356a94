//! The writes that span notes: moves, renamings, deletions, splits, and taking a write back.

use serde::Serialize;

use super::write::DIFF_BYTES;
use super::{Naming, Session, cursor};
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::hash;
use crate::history::journal::Step;
use crate::history::trail::Action;
use crate::note::retag::Retag;
use crate::session::cursor::Window;
use crate::session::recent::FileDiff;
use crate::session::reply::{Paged, Reply};
use crate::write::commit::{Writer, Written};
use crate::write::plan::{Lines, Plan};

/// What `rename` can give another name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renamed {
    /// A tag, with the tags nested under it.
    Tag,
    /// A heading.
    Heading,
}

/// A renaming that a caller asks for.
#[derive(Clone, Copy, Debug)]
pub struct Rename<'a> {
    /// What is renamed.
    pub kind: Renamed,
    /// Its name now.
    pub from: &'a str,
    /// Its new name.
    pub to: &'a str,
    /// The note or folder whose tag or heading it is. By default, the whole vault.
    pub path: Option<&'a str>,
}

/// What a renaming changed, or would.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RenameReport {
    /// Whether nothing was written.
    pub dry_run: bool,
    /// How many files changed, or would.
    pub changed: usize,
    /// The hash of this set of changes. As `expected_hash`, it applies these and no others.
    pub hash: String,
    /// The id of the write, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write: Option<String>,
    /// The lines of the links that could not follow, by file.
    #[serde(skip_serializing_if = "Lines::is_empty")]
    pub dead_links: Lines,
    /// A page of the files, each with its diff.
    #[serde(flatten)]
    pub notes: Paged<FileDiff>,
}

type Outcome<T = Written> = Result<Reply<T>, WikiError>;

impl Session<'_> {
    /// Moves or renames a note, an attachment or a folder, and rewrites the links that would break.
    pub fn move_note(&self, path: &str, to: &str, expected: Option<&str>) -> Outcome {
        self.edit(|wiki, writer| {
            if wiki.is_folder_or_attachment(path) {
                if expected.is_some() {
                    return Err(WikiError::argument(
                        "only a note has a hash; leave out expected_hash",
                    ));
                }
                let plan = self.exact_graph(wiki, |graph| writer.plan_move(path, to, graph))?;
                let written = self.carry_out(writer, Action::Move, plan)?;
                return Ok(
                    written.unwrap_or(Written { path: wiki.relative(path)?, ..Written::default() })
                );
            }
            let file = self.read(wiki, path, Naming::Path)?;
            file.check_seen(expected, None)?;
            let plan = self.exact_graph(wiki, |graph| writer.plan_note_move(&file, to, graph))?;
            Ok(self
                .carry_out(writer, Action::Move, plan)?
                .unwrap_or_else(|| Written::unchanged(&file)))
        })
    }

    /// Removes a note. Links to it go to the note `redirect_to`, or are listed as dead.
    pub fn delete_note(
        &self,
        path: &str,
        redirect_to: Option<&str>,
        expected: Option<&str>,
    ) -> Outcome {
        self.edit(|wiki, writer| {
            let file = self.read(wiki, path, Naming::Path)?;
            file.check_seen(expected, Some(0..file.page.text.len()))?;
            let heir = redirect_to.map(|heir| self.read(wiki, heir, Naming::Link)).transpose()?;
            let plan =
                self.exact_graph(wiki, |graph| wiki.plan_deletion(&file, heir.as_ref(), graph))?;
            Ok(self.carry_out(writer, Action::Delete, plan)?.unwrap_or_default())
        })
    }

    /// Moves sections of a note into new notes, and makes the links to them follow.
    pub fn split_note(&self, path: &str, sections: &[String], expected: Option<&str>) -> Outcome {
        self.edit(|wiki, writer| {
            let file = self.read(wiki, path, Naming::Path)?;
            file.check_seen(expected, None)?;
            let plan = self.exact_graph(wiki, |graph| writer.plan_split(&file, sections, graph))?;
            let new = plan.steps.iter().filter(|step| step.before.is_none());
            let created = new.map(|step| step.path.clone()).collect();
            Ok(Written {
                created,
                ..self.carry_out(writer, Action::Split, plan)?.unwrap_or_default()
            })
        })
    }

    /// Takes back all of the write with this id, and keeps what has been edited since.
    pub fn undo(&self, write: &str) -> Outcome {
        self.edit(|wiki, writer| {
            let entry = wiki.entry(write)?;
            let plan = self.exact_graph(wiki, |graph| wiki.plan_undo(&entry, graph))?;
            let unmerged = plan.unmerged.clone();
            let path = entry.changes.first().map(|change| change.path.clone()).unwrap_or_default();
            let written = self.carry_out(writer, Action::Undo, plan)?;
            Ok(Written { unmerged, ..written.unwrap_or(Written { path, ..Written::default() }) })
        })
    }

    /// Renames a tag or a heading, and every use of it. `window` chooses the diffs that are shown,
    /// never what is changed.
    pub fn rename(
        &self,
        asked: Rename,
        dry_run: bool,
        window: Window,
        expected: Option<&str>,
    ) -> Outcome<RenameReport> {
        self.unless_dry(dry_run, |wiki, writer| {
            let mut plan = self.plan_renaming(wiki, asked)?;
            plan.steps.retain(|step| step.before != step.after);
            plan.steps.sort_by(|one, other| inkdex_text::natural_cmp(&one.path, &other.path));
            let hash = hash_of(&plan.steps);
            let own_hash = || wiki.read(asked.path?).ok().map(|file| file.hash());
            if expected
                .is_some_and(|expected| expected != hash && own_hash().as_deref() != Some(expected))
            {
                return Err(WikiError::Stale { path: asked.path.unwrap_or("the vault").into() });
            }
            let question = ("rename", asked.from, asked.to, asked.path);
            let mut notes = wiki.diffs(&plan.steps, &question, window)?;
            let (changed, dead_links) = (plan.steps.len(), plan.dead.clone());
            let (mut write, mut notices) = (None, Vec::new());
            match writer {
                Some(writer) => {
                    write = self
                        .carry_out(writer, Action::Rename, plan)?
                        .and_then(|written| written.write);
                    notes.next_cursor = None;
                }
                None => notices = plan.notices,
            }
            Ok(Reply::new(RenameReport { dry_run, changed, hash, write, dead_links, notes })
                .with(notices))
        })
    }

    fn plan_renaming(
        &self,
        wiki: &Wiki,
        Rename { kind, from, to, path }: Rename,
    ) -> Result<Plan, WikiError> {
        let folder = wiki.folder(path.unwrap_or_default())?;
        let is_folder = folder.is_empty() || wiki.is_folder_or_attachment(path.unwrap_or_default());
        let note = (!is_folder).then(|| self.read(wiki, &folder, Naming::Path)).transpose()?;
        let plan = self.exact_graph(wiki, |graph| match (kind, note) {
            (Renamed::Tag, note) => wiki.plan_tag_renaming(
                Retag::new(from, to)?,
                note.as_ref().map_or(&folder, |note| &note.path),
                graph,
            ),
            (Renamed::Heading, Some(note)) => wiki.plan_heading_renaming(note, from, to, graph),
            (Renamed::Heading, None) => wiki.plan_headings_renaming(&folder, from, to, graph),
        })?;
        match kind {
            _ if !plan.steps.is_empty() || !plan.notices.is_empty() || from == to => Ok(plan),
            Renamed::Tag => Err(WikiError::NothingToRename { kind: "tag", name: from.to_owned() }),
            Renamed::Heading => {
                Err(WikiError::NothingToRename { kind: "heading", name: from.to_owned() })
            }
        }
    }

    fn carry_out(
        &self,
        writer: &mut Writer,
        action: Action,
        plan: Plan,
    ) -> Result<Option<Written>, WikiError> {
        if crate::disk::swap::is_bulk(plan.steps.len()) {
            // Queries read the last revision while so many files change, so it must have every save.
            self.index.fresh()?;
        }
        writer.commit_plan(action, plan)
    }
}

impl Wiki {
    /// A page of the diffs of `steps`, which are in reading order.
    pub(super) fn diffs(
        &self,
        steps: &[Step],
        question: &impl std::hash::Hash,
        window: Window,
    ) -> Result<Paged<FileDiff>, WikiError> {
        let rest = window.after_path(question, steps, |step| &step.path)?;
        let mut room = if window.limit == Window::ALL.limit { usize::MAX } else { DIFF_BYTES };
        let shown = rest.iter().take(window.limit).map_while(|step| {
            let shown = (room > 0).then(|| FileDiff::of(step, self))?;
            room = room.saturating_sub(shown.diff.len());
            Some(shown)
        });
        let items = Vec::from_iter(shown);
        let last = items.last().filter(|_| items.len() < rest.len());
        let next_cursor = last.map(|last| cursor::at(question, &last.path));
        Ok(Paged { key: "notes", items, total: None, next_cursor })
    }
}

fn hash_of(steps: &[Step]) -> String {
    let parts = steps.iter().flat_map(|step| {
        [
            step.path.as_bytes(),
            step.before.as_deref().unwrap_or_default(),
            step.after.as_deref().unwrap_or_default(),
        ]
    });
    hash::of_file(parts.map(hash::of_file).collect::<String>().as_bytes())
}
