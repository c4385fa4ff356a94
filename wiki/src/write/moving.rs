//! Moving a note, an attachment or a folder, with every link that leads to it.

use inkdex_formats::is_markdown;
use inkdex_text::paths::{
    extension_of, folder_of, join, name_key, name_of, without_markdown_extension,
};

use crate::disk::path::{self, Move};
use crate::disk::{self, optional};
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::links::graph::Graph;
use crate::links::relink::Fate;
use crate::note::file::NoteFile;
use crate::write::commit::Writer;
use crate::write::plan::{Plan, Planner, Rearrangement};

impl Writer<'_> {
    /// Plans to send a note `to` a path, a bare name or a folder.
    pub(crate) fn plan_note_move(
        &self,
        file: &NoteFile,
        to: &str,
        graph: &Graph,
    ) -> Result<Plan, WikiError> {
        self.wiki.check_writable(file)?;
        let to = self.wiki.destination(&file.path, to)?;
        if to == file.path {
            return Ok(Plan::default());
        }
        let to = match self.free_place(&to, Some(&file.path), graph.resolver())? {
            // Where the disk ignores case, a change of case leads back to the note itself.
            place if place == file.path && name_key(&place) == name_key(&to) => {
                join(folder_of(&place), name_of(&to))
            }
            place => place,
        };
        if to == file.path {
            return Ok(Plan::default());
        }
        let changes = Rearrangement {
            moved: Some(Move { from: &file.path, to: &to }),
            ..Rearrangement::default()
        };
        Planner::with(self.wiki, graph, changes, &|_, _| Fate::Same, |planner| {
            let mut plan = planner.edit(file, &file.page)?;
            let edited = plan.steps[0].after.clone().unwrap_or_default();
            plan.name_broken_anchors(graph, file, &self.wiki.parse(&file.path, edited).page);
            planner.finish(plan, &[])
        })
    }

    /// Plans to send the folder or the attachment that a caller names as `asked` to a new place.
    pub(crate) fn plan_move(
        &self,
        asked: &str,
        to: &str,
        graph: &Graph,
    ) -> Result<Plan, WikiError> {
        let wiki = self.wiki;
        let from = path::in_own_case(&wiki.dir, wiki.relative(asked)?);
        let to = match wiki.dir.is_dir(&from) {
            true => wiki.folder_destination(asked, &from, to)?,
            false => wiki.destination(&from, to)?,
        };
        if to == from {
            return Ok(Plan::default());
        }
        let moved = Move { from: &from, to: &path::followed_above(&wiki.dir, &to)? };
        wiki.check_move(moved)?;
        for path in wiki.attachments_in(&from).iter().chain([&from]) {
            wiki.check_no_manuscript(path)?;
        }
        path::check_portable(&wiki.dir, moved.to)?;
        let changes = Rearrangement { moved: Some(moved), ..Rearrangement::default() };
        Planner::with(wiki, graph, changes, &|_, _| Fate::Same, |planner| {
            planner.finish(Plan::default(), &[])
        })
    }
}

impl Wiki {
    /// Whether `asked` names a folder, or a file that is not a note.
    pub(crate) fn is_folder_or_attachment(&self, asked: &str) -> bool {
        let is_it = |path: String| {
            // A note `a.md` beside a folder `a` is what the bare name has always meant.
            let is_note_too = !asked.ends_with('/') && self.dir.is_file(format!("{path}.md"));
            !is_note_too
                && (self.dir.is_dir(&path) || self.dir.is_file(&path) && !is_markdown(&path))
        };
        self.relative(asked).is_ok_and(is_it)
    }

    /// Refuses to move a file or folder onto another, or from or to a place that is set aside.
    pub(crate) fn check_move(&self, Move { from, to }: Move) -> Result<(), WikiError> {
        let refused =
            |path: &str, reason| Err(WikiError::PathRefused { path: path.to_owned(), reason });
        let is_itself = name_key(from) == name_key(to) && disk::is_same_file(&self.dir, from, to);
        if optional(self.dir.symlink_metadata(to)).map_err(WikiError::io(to))?.is_some()
            && !is_itself
        {
            return Err(WikiError::Exists { path: to.to_owned() });
        }
        if (Move { from, to }).of(to).is_some() {
            return refused(to, "lies inside the folder that is to move");
        }
        if path::followed(&self.dir, from)? != from {
            return refused(from, "leads through a link");
        }
        [from, to].into_iter().try_for_each(|path| self.check_movable(path))
    }

    /// Where a file goes that is sent `to` a path, a bare name or a folder. It keeps its kind.
    fn destination(&self, from: &str, to: &str) -> Result<String, WikiError> {
        let (path, extension) = (self.folder(to)?, extension_of(from));
        let is_note = is_markdown(from);
        let has_extension = !extension.is_empty()
            && extension_of(&path).eq_ignore_ascii_case(extension)
            || is_note && without_markdown_extension(&path) != path;
        Ok(match extension {
            _ if has_extension && !to.ends_with('/') => path,
            _ if path.is_empty() || to.ends_with('/') || self.dir.is_dir(&path) => {
                join(&path, name_of(from))
            }
            _ if is_note => path + ".md",
            _ if extension_of(&path).starts_with(char::is_alphabetic)
                && !extension_of(&path).contains(' ') =>
            {
                return Err(WikiError::argument(
                    "a move keeps a file's extension; end `to` with it",
                ));
            }
            "" => path,
            _ => format!("{path}.{extension}"),
        })
    }

    /// A folder goes into `to` if that exists or is marked as a folder, and else takes that name.
    /// If both are marked, as in `img/` to `pictures/`, only the first counts.
    fn folder_destination(&self, asked: &str, from: &str, to: &str) -> Result<String, WikiError> {
        let path = self.folder(to)?;
        let is_itself = disk::is_same_file(&self.dir, from, &path);
        let is_marked = to.ends_with('/') && !asked.ends_with('/');
        let is_parent = path.is_empty() || !is_itself && (is_marked || self.dir.is_dir(&path));
        Ok(if is_parent { join(&path, name_of(from)) } else { path })
    }
}
